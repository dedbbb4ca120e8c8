//! The commands that work on the data without serving it.

use std::path::PathBuf;

use clap::Subcommand;

use super::database::Database;
use super::settings::{Settings, Storage};
use super::store::Db;
use super::{accounts, backup, doctor, logging};
use crate::domain::text::counted;

const ABOUT_THE_KEY: &str = "Model keys in a backup are sealed with secret.key, which is not in it.";

#[derive(Subcommand)]
pub enum Maintenance {
    /// Check the data folder, Postgres and the models, and say how to mend them
    Doctor(Box<Settings>),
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
        logging::start();
        match self {
            Self::Doctor(settings) => doctor::examine(&settings).await,
            Self::Backup { file, storage } => {
                Database::reach(&storage).await?.once(async |database| backup::back_up(database, &file).await).await?;
                let folder = storage.data_folder()?;
                Ok(format!(
                    "Wrote {}.\n{ABOUT_THE_KEY} Keep a copy of that file from {}.",
                    file.display(),
                    folder.display()
                ))
            }
            Self::Restore { file, overwrite, storage } => {
                let restore = async |database: &Database| backup::restore(database, &file, overwrite).await;
                let accounts = counted(Database::start(&storage).await?.once(restore).await?.try_into()?, "account");
                let folder = storage.data_folder()?;
                Ok(format!(
                    "Restored {accounts}.\n{ABOUT_THE_KEY} Put that file in {}, or enter them again.",
                    folder.display()
                ))
            }
            Self::User(UserCommand::ResetPassword { email, storage }) => {
                let reset = async |database: &Database| {
                    Ok(accounts::reset_password(&Db::open(database.options()?).await?, &email).await?)
                };
                Ok(format!("The new password is {}", Database::reach(&storage).await?.once(reset).await?))
            }
        }
    }
}
