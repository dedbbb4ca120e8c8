//! The log: JSON lines, or plain ones on a terminal. It never holds what a user or a model wrote.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

use crate::domain::error::AppError;

/// Libraries' own logs stay off unless `RUST_LOG` names them: they can hold prompts and keys.
pub fn start() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "tandem=info".into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr).with_target(false);
    // A program that embeds the server may have a log of its own.
    let _ = match stderr().is_terminal() {
        true => log.try_init(),
        false => log.json().flatten_event(true).with_span_list(false).try_init(),
    };
    std::panic::set_hook(Box::new(|panic| {
        let (at, cause) = (panic.location().map(ToString::to_string), panic.payload_as_str().unwrap_or_default());
        tracing::error!(at, cause = unquoted(cause), "panic");
    }));
}

/// Logs a fault of ours, and gives the caller an error that does not expose it.
pub fn internal(cause: impl std::fmt::Display) -> AppError {
    tracing::error!(cause = unquoted(&cause.to_string()), "internal error");
    AppError::Internal("Something went wrong on the server. Its log has the cause.".into())
}

/// Postgres, serde and the standard library all quote the value that they complain of.
fn unquoted(cause: &str) -> &str {
    cause.split(['"', '`', '“']).next().unwrap_or_default().trim_end()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cause_is_logged_without_the_text_that_it_quotes() {
        let of_serde = serde_json::from_str::<u8>("\"private\"").unwrap_err().to_string();
        let of_a_slice = std::panic::catch_unwind(|| "é private"[std::hint::black_box(1)..].len()).unwrap_err();
        for cause in [&of_serde, of_a_slice.downcast_ref::<String>().unwrap()] {
            assert!(!super::unquoted(cause).contains("private") && super::unquoted(cause).len() > 10, "{cause}");
        }
    }
}
