//! The command line.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tandem::{Maintenance, Settings};

/// glibc's allocator keeps the 19 MB of a password hash, for each thread that has made one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "Examples:
  tandem                                          start on this machine, with a private Postgres
  tandem --provider ollama --model llama3.2       the same, with a local model
  tandem --public-url https://tandem.example.com  behind a proxy
  tandem doctor                                   find out why it does not start";

/// A workspace where a person and a language model build things together.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Start the app and print its URL (the default)
    Serve(Box<Settings>),
    #[command(flatten)]
    Maintain(Maintenance),
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Maintain(command)) => command.run().await.map(|said| println!("{said}")),
        Some(Command::Serve(settings)) => tandem::serve(*settings).await,
        None => tandem::serve(cli.settings).await,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tandem: {error:#}");
            ExitCode::FAILURE
        }
    }
}
