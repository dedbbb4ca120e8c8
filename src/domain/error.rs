//! The one error that every door reports. Its message is written for the person who reads it.

use serde::{Deserialize, Serialize};

pub type AppResult<T> = Result<T, AppError>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(tag = "code", content = "message", rename_all = "snake_case")]
pub enum AppError {
    #[error("{0}")]
    SignedOut(String),
    #[error("{0}")]
    Forbidden(String),
    /// Missing, or someone else's.
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    WrongMethod(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Invalid(String),
    /// The server, or this user's share of it, is full for the moment.
    #[error("{0}")]
    Busy(String),
    /// Too many wrong passwords.
    #[error("{0}")]
    TooFast(String),
    /// Something that the request needs is away: the server, the database or a model.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Internal(String),
}

/// How an error travels: `{"error": {"code", "message"}}`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ErrorBody {
    pub error: AppError,
}

impl AppError {
    pub fn signed_out() -> Self {
        Self::SignedOut("Sign in first.".into())
    }

    pub fn not_found(what: &str) -> Self {
        Self::NotFound(format!("There is no such {what}."))
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn status(&self) -> u16 {
        match self {
            Self::SignedOut(_) => 401,
            Self::Forbidden(_) => 403,
            Self::NotFound(_) => 404,
            Self::WrongMethod(_) => 405,
            Self::Conflict(_) => 409,
            Self::TooLarge(_) => 413,
            Self::Invalid(_) => 422,
            Self::Busy(_) | Self::TooFast(_) => 429,
            Self::Internal(_) => 500,
            Self::Unavailable(_) => 503,
        }
    }

    /// Whether the same request may work later, with nothing changed.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Busy(_) | Self::Unavailable(_) | Self::Internal(_))
    }

    /// Whether a save that met it is worth sending again.
    pub fn can_wait(&self) -> bool {
        self.is_passing() || matches!(self, Self::SignedOut(_))
    }
}
