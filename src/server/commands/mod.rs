//! The command line's door: the commands that work on the data without serving it.

mod doctor;

use std::path::PathBuf;

use clap::Subcommand;

use crate::domain::text::counted;
use crate::server::auth::vault::Vault;
use crate::server::ops::database::Database;
use crate::server::ops::settings::{Settings, Storage};
use crate::server::ops::{backup, logging};
use crate::server::work::{self, accounts};

const ABOUT_THE_KEY: &str = "Model keys and share links in a backup are sealed with secret.key, which is not in it.";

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
    /// Give an account a random password, print it, and end its sign-ins and API tokens
    ResetPassword {
        email: String,
        /// Leave its API tokens working
        #[arg(long)]
        keep_tokens: bool,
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
                    "Restored {accounts}.\n{ABOUT_THE_KEY} Put that file in {}, or else enter the keys again; links go on working, but are not shown again.",
                    folder.display()
                ))
            }
            Self::User(UserCommand::ResetPassword { email, keep_tokens, storage }) => {
                let vault = Vault { folder: storage.data_folder()? };
                let reset = async |database: &Database| {
                    Ok(accounts::reset_password(&work::open_database(database, &vault).await?, &email, keep_tokens)
                        .await?)
                };
                Ok(format!("The new password is {}", Database::reach(&storage).await?.once(reset).await?))
            }
        }
    }
}
