//! What a failure of the database means to the user. Its own words never reach them.

use sqlx::Error;

use crate::domain::error::AppError;
use crate::server::runtime::internal;

impl From<Error> for AppError {
    fn from(error: Error) -> Self {
        let away = || Self::Unavailable("The database is not answering. Try again shortly.".into());
        let database = match &error {
            Error::Database(database) => database,
            Error::Io(_) | Error::Tls(_) | Error::PoolTimedOut | Error::PoolClosed => return away(),
            _ => return internal(error),
        };
        let (constraint, code) = (database.constraint().unwrap_or_default(), database.code().unwrap_or_default());
        match (constraint, &*code) {
            ("users_email_taken", _) => Self::Conflict("There is already an account with that email.".into()),
            ("models_label_taken", _) => Self::Conflict("There is already a model with that label.".into()),
            ("threads_imported_once", _) => Self::Conflict("That chat has been imported already.".into()),
            ("turns_one_running", _) => super::turns::still_running(),
            ("members_keep_an_owner", _) => {
                Self::Conflict("A project always has an owner. Make someone else an owner first.".into())
            }
            (_, "42501") => Self::Forbidden("Your role in this project does not allow that.".into()),
            ("artifact_versions_detected_once", _) => {
                Self::Conflict("That reply's artifacts are already stored.".into())
            }
            (_, "22021" | "22P05") => Self::invalid("Text cannot hold the NUL character (U+0000)."),
            // A row that it refers to has gone.
            (_, "23503") => {
                Self::NotFound("This was not saved, because what it belongs to has just been deleted.".into())
            }
            (_, "40P01") => {
                tracing::warn!("a deadlock was broken");
                Self::Busy("This met another change that was being saved, and was not saved. Try again.".into())
            }
            (_, "53100") => Self::Unavailable(
                "The database's disk is full, so this was not saved. Ask the admin to make room.".into(),
            ),
            // As hosted ones become when they are full, and a standby is after a failover.
            (_, "25006") => {
                Self::Unavailable("The database is read-only, so this was not saved. Tell the admin.".into())
            }
            // Lost connections, exhausted resources, and a server that is stopping or starting.
            (_, code) if ["08", "53", "57P"].iter().any(|class| code.starts_with(class)) => away(),
            _ => internal(format!("Postgres {code} {constraint}: {}", database.message())),
        }
    }
}
