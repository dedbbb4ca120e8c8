//! Running another program on a user's data: with a time limit, a memory limit, no environment and a folder of its own.

use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{Resource, setrlimit};

use super::internal;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::MB;

pub struct Program {
    pub name: &'static str,
    /// Debian's.
    pub package: &'static str,
    /// What cannot be done without it.
    pub job: &'static str,
    pub seconds: u64,
    pub megabytes: usize,
}

impl Program {
    /// Gives what it prints. It blocks, so it is for the blocking pool.
    pub fn run(&self, folder: &Path, arguments: &[&str]) -> AppResult<Vec<u8>> {
        tokio::runtime::Handle::current().block_on(self.output(folder, arguments))
    }

    pub async fn output(&self, folder: &Path, arguments: &[&str]) -> AppResult<Vec<u8>> {
        let Self { name, package, job, seconds, megabytes } = self;
        let mut command = tokio::process::Command::from(self.command(folder, arguments));
        let ended = tokio::time::timeout(Duration::from_secs(*seconds), command.kill_on_drop(true).output()).await;
        let too_much =
            |what: String| AppError::TooLarge(format!("{job} would take more than {what}, which is the limit."));
        match ended.map_err(|_| too_much(format!("{seconds} seconds")))? {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(output) if String::from_utf8_lossy(&output.stderr).to_lowercase().contains("memory") => {
                Err(too_much(format!("{megabytes} MB of memory")))
            }
            Ok(output) => Err(internal(format!("{name} ended with {}", output.status))),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(AppError::Unavailable(format!(
                "{job} needs the program {name}, which this server lacks. Its admin can install the package {package}."
            ))),
            Err(error) => Err(internal(error)),
        }
    }

    fn command(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.name);
        command.args(arguments).current_dir(folder).stdin(Stdio::null());
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let bytes = (self.megabytes * MB) as u64;
        // SAFETY: `setrlimit` is one system call, which may be made between fork and exec.
        unsafe { command.pre_exec(move || setrlimit(Resource::RLIMIT_DATA, bytes, bytes).map_err(io::Error::from)) };
        command
    }
}
