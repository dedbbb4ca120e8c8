//! What any part of the server may use to run its work: threads, turns, memory and temporary files. It knows
//! nothing of chats.

pub mod cache;
pub mod child;
pub mod permits;
pub mod spool;

use crate::domain::error::{AppError, AppResult};

/// Runs work that would stall other users' streams on the blocking pool.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(internal)
}

/// The same for one pass over a text. For a short one, changing threads would cost more than the work.
pub async fn over_text<T: Send + 'static>(text: &str, work: fn(&str) -> T) -> AppResult<T> {
    const SHORT: usize = 16 << 10;
    if text.len() <= SHORT {
        return Ok(work(text));
    }
    let text = text.to_owned();
    off_thread(move || work(&text)).await
}

/// Logs a fault of ours, and gives the caller an error that does not expose it.
pub fn internal(cause: impl std::fmt::Display) -> AppError {
    tracing::error!(cause = unquoted(&cause.to_string()), "internal error");
    AppError::Internal("Something went wrong on the server. Its log has the cause.".into())
}

/// Postgres, serde and the standard library all quote the value that they complain of.
pub fn unquoted(cause: &str) -> &str {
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
