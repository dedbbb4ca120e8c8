//! Accounts and what signs them in.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::domain::chat::brief::Brief;
use crate::domain::chat::import::ImportReport;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{InviteId, TokenId, UserId};
use crate::domain::model::ListedModel;
use crate::domain::page::Page;
use crate::domain::share::Share;

pub const MIN_PASSWORD_CHARS: usize = 8;
pub const INVITE_DAYS: i32 = 7;
const MAX_PASSWORD_CHARS: usize = 1024;
const MAX_EMAIL_BYTES: usize = 254;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Password(pub String);

/// Server functions need it, and no log may get the password.
impl std::fmt::Debug for Password {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Password").finish_non_exhaustive()
    }
}

impl Password {
    /// For one that is being set.
    pub fn check(&self) -> AppResult<()> {
        if (MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&self.0.chars().count()) {
            return Ok(());
        }
        Err(AppError::Invalid(format!("A password needs {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters.")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Credentials {
    pub email: String,
    pub password: Password,
    /// From the link printed at start, where the first account needs it.
    #[serde(default)]
    pub setup_token: Option<String>,
    /// From the link that the admin sent.
    #[serde(default)]
    pub invite: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PasswordChange {
    pub password: Password,
    pub new_password: Password,
    /// Without it, every API token is revoked.
    #[serde(default)]
    pub keep_tokens: bool,
}

/// An email address as it is stored and compared.
pub fn address(email: &str) -> String {
    email.trim().to_lowercase()
}

impl Credentials {
    pub fn address(&self) -> String {
        address(&self.email)
    }

    pub fn check_for_sign_up(&self) -> AppResult<()> {
        let address = self.address();
        let shaped = address.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
        if !shaped || address.len() > MAX_EMAIL_BYTES || address.contains(char::is_whitespace) {
            return Err(AppError::invalid("Enter an email address, such as name@example.com."));
        }
        self.password.check()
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
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    pub created_at: DateTime<Utc>,
}

/// A token with its secret, which is shown this once.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct NewToken {
    #[serde(flatten)]
    pub details: Token,
    pub token: String,
}

/// All that the admin sees of an account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Member {
    pub id: UserId,
    pub email: String,
    pub is_admin: bool,
    pub disabled: bool,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MemberChange {
    Disable,
    Enable,
    /// In place of the present one, with the models.
    MakeAdmin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Invite {
    pub id: InviteId,
    pub created_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
}

/// An invitation with its link, which is shown this once.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct NewInvite {
    #[serde(flatten)]
    pub details: Invite,
    pub url: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct People {
    pub users: Vec<Member>,
    /// Those that can still be used.
    pub invites: Vec<Invite>,
}

/// All that the Settings page shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub email: String,
    pub name: String,
    /// For the admin.
    pub people: Option<People>,
    pub origin: String,
    pub shares: Page<Share>,
    pub import: ImportReport,
    pub models: Vec<ListedModel>,
    pub tokens: Vec<Token>,
    pub standing: Brief,
}
