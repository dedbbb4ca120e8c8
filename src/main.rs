//! The command line.

mod embedded;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tandem::{Assets, Maintenance, Settings};

/// glibc's allocator keeps the 19 MB of a password hash, for each thread that has made one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `cargo install --git` builds without `erase_components`, and a chat page then needs more than the
/// usual 2 MB. Only what is used takes memory.
const STACK_BYTES: usize = 16 << 20;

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
    /// The server runs this for each query
    #[command(name = tandem::ENGINE_COMMAND, hide = true)]
    Engine,
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let runtime = || tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    match cli.command {
        Some(Command::Engine) => tandem::answer_query(),
        Some(Command::Maintain(command)) => runtime()?.block_on(command.run()).map(|said| println!("{said}")),
        Some(Command::Serve(settings)) => runtime()?.block_on(tandem::serve(*settings, Assets(embedded::get))),
        None => runtime()?.block_on(tandem::serve(cli.settings, Assets(embedded::get))),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tandem: {error:#}");
            ExitCode::FAILURE
        }
    }
}
