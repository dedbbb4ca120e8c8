//! Accounts and what signs them in.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::error::{AppError, AppResult};
use super::ids::TokenId;

pub const MIN_PASSWORD_CHARS: usize = 8;
const MAX_PASSWORD_CHARS: usize = 1024;
const MAX_EMAIL_BYTES: usize = 254;

#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub email: String,
    pub password: String,
    /// From the link printed at start, where the first account needs it.
    #[serde(default)]
    pub setup_token: Option<String>,
}

/// Server functions need it, and no log may get the password.
impl std::fmt::Debug for Credentials {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}

impl Credentials {
    /// The address as it is stored and compared.
    pub fn address(&self) -> String {
        self.email.trim().to_lowercase()
    }

    pub fn check_for_sign_up(&self) -> AppResult<()> {
        let address = self.address();
        let shaped = address.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
        if !shaped || address.len() > MAX_EMAIL_BYTES || address.contains(char::is_whitespace) {
            return Err(AppError::invalid("Enter an email address, such as name@example.com."));
        }
        if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&self.password.chars().count()) {
            return Err(AppError::Invalid(format!(
                "A password needs {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters."
            )));
        }
        Ok(())
    }
}

/// Who can make an account now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SignUp {
    /// There is no account yet.
    First {
        needs_link: bool,
    },
    Open,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    pub created_at: DateTime<Utc>,
}

/// A token with its secret, which is shown this once.
#[derive(Clone, Serialize, Deserialize)]
pub struct NewToken {
    #[serde(flatten)]
    pub details: Token,
    pub token: String,
}
