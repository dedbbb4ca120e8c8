//! The log: JSON lines, or plain ones on a terminal. It never holds what a user or a model wrote.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

use crate::server::runtime::unquoted;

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
