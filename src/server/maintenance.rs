//! The commands that work on the data without serving it.

use std::path::PathBuf;

use clap::Subcommand;

use super::database::Database;
use super::settings::Storage;
use super::store::Db;
use super::{accounts, backup};
use crate::domain::text::counted;

const ABOUT_THE_KEY: &str = "Model keys in a backup are sealed with secret.key, which is not in it.";

#[derive(Subcommand)]
pub enum Maintenance {
    /// Write everyone's data to a file, also while the app is running
    Backup {
        file: PathBuf,
        #[command(flatten)]
        storage: Storage,
    },
    /// Put a backup's data in place. Stop the app first
    Restore {
        file: PathBuf,
        /// Replace the data that is there
        #[arg(long)]
        overwrite: bool,
        #[command(flatten)]
        storage: Storage,
    },
    /// Look after accounts
    #[command(subcommand)]
    User(UserCommand),
}

#[derive(Subcommand)]
pub enum UserCommand {
    /// Give an account a random password, print it, and end its sign-ins
    ResetPassword {
        email: String,
        #[command(flatten)]
        storage: Storage,
    },
}

impl Maintenance {
    /// Does it, and says what came of it.
    pub async fn run(self) -> anyhow::Result<String> {
        let database = match &self {
            Self::Restore { storage, .. } => Database::start(storage).await?,
            Self::Backup { storage, .. } | Self::User(UserCommand::ResetPassword { storage, .. }) => {
                Database::reach(storage).await?
            }
        };
        let said = self.on(&database).await;
        database.stop().await;
        said
    }

    async fn on(self, database: &Database) -> anyhow::Result<String> {
        Ok(match self {
            Self::Backup { file, storage } => {
                backup::back_up(database, &file).await?;
                format!(
                    "Wrote {}.\n{ABOUT_THE_KEY} Keep a copy of that file from {}.",
                    file.display(),
                    storage.data_folder()?.display()
                )
            }
            Self::Restore { file, overwrite, storage } => {
                let accounts = counted(backup::restore(database, &file, overwrite).await?.try_into()?, "account");
                let folder = storage.data_folder()?;
                format!(
                    "Restored {accounts}.\n{ABOUT_THE_KEY} Put that file in {}, or enter them again.",
                    folder.display()
                )
            }
            Self::User(UserCommand::ResetPassword { email, .. }) => {
                let password = accounts::reset_password(&Db::open(database.options()?).await?, &email).await?;
                format!("The new password is {password}")
            }
        })
    }
}
