//! Running another program on a user's data: with limits on its time, memory and output, at a low priority, with no
//! environment and a folder of its own.

use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{Resource, setrlimit};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;

use super::internal;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::MB;

const OUTPUT_MB: usize = 200;
const COMPLAINT_BYTES: u64 = 16 << 10;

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
        self.attempt(folder, arguments).await?.map_err(|_| internal(format!("{} failed", self.name)))
    }

    /// For input that it may refuse: what it prints, or else its complaint. Dropping the future ends it.
    pub async fn attempt(&self, folder: &Path, arguments: &[&str]) -> AppResult<Result<Vec<u8>, String>> {
        let (_, nothing) = mpsc::channel(1);
        self.fed(folder, arguments, nothing).await
    }

    /// The same, with `input` as its standard input.
    pub async fn fed(
        &self,
        folder: &Path,
        arguments: &[&str],
        mut input: mpsc::Receiver<Vec<u8>>,
    ) -> AppResult<Result<Vec<u8>, String>> {
        let Self { name, package, job, seconds, megabytes } = self;
        let mut command = tokio::process::Command::from(self.command(folder, arguments));
        let mut child = command.kill_on_drop(true).spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => AppError::Unavailable(format!(
                "{job} needs the program {name}, which this server lacks. Its admin can install the package {package}."
            )),
            _ => internal(error),
        })?;
        let (out, mut errors) = child.stdout.take().zip(child.stderr.take()).ok_or_else(|| internal("no pipes"))?;
        let (mut printed, mut complaint) = (Vec::new(), Vec::new());
        let read_output = async {
            let length = out.take((OUTPUT_MB * MB + 1) as u64).read_to_end(&mut printed).await.map_err(internal)?;
            if length > OUTPUT_MB * MB { Err(self.too_much(format!("{OUTPUT_MB} MB of output"))) } else { Ok(()) }
        };
        let mut sink = child.stdin.take().ok_or_else(|| internal("no pipe"))?;
        let write_input = async move {
            // One that stops reading has ended, and says why itself.
            while let Some(part) = input.recv().await
                && sink.write_all(&part).await.is_ok()
            {}
            Ok(())
        };
        let read_complaint = async {
            (&mut errors).take(COMPLAINT_BYTES).read_to_end(&mut complaint).await.map_err(internal)?;
            tokio::io::copy(&mut errors, &mut tokio::io::sink()).await.map_err(internal)
        };
        let ending = async {
            tokio::try_join!(write_input, read_output, read_complaint, async { child.wait().await.map_err(internal) })
        };
        let ended = tokio::time::timeout(Duration::from_secs(*seconds), ending).await;
        let (.., status) = ended.map_err(|_| self.too_much(format!("{seconds} seconds")))??;
        let complaint = String::from_utf8_lossy(&complaint).to_lowercase();
        if status.success() {
            Ok(Ok(printed))
        } else if ["memory", "bad_alloc"].iter().any(|sign| complaint.contains(sign)) {
            Err(self.too_much(format!("{megabytes} MB of memory")))
        } else {
            Ok(Err(complaint))
        }
    }

    pub fn too_much(&self, what: String) -> AppError {
        AppError::TooLarge(format!("{} would take more than {what}, which is the limit.", self.job))
    }

    fn command(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.name);
        command.args(arguments).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let bytes = (self.megabytes * MB) as u64;
        // SAFETY: these are plain system calls, which may be made between fork and exec.
        unsafe {
            command.pre_exec(move || {
                nix::libc::nice(10);
                setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
                setrlimit(Resource::RLIMIT_DATA, bytes, bytes).map_err(io::Error::from)
            })
        };
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_program_that_hangs_floods_or_swells_is_stopped() {
        let mut cases = vec![("sleep", &["60"][..], 1, "1 seconds"), ("yes", &[], 60, "200 MB of output")];
        if cfg!(target_os = "linux") {
            cases.push(("dd", &["if=/dev/zero", "of=/dev/null", "bs=500M", "count=1"], 60, "64 MB of memory"));
        }
        for (name, arguments, seconds, limit) in cases {
            let program = Program { name, package: "coreutils", job: "It", seconds, megabytes: 64 };
            let refusal = program.attempt(&std::env::temp_dir(), arguments).await.unwrap_err();
            assert_eq!(refusal, AppError::TooLarge(format!("It would take more than {limit}, which is the limit.")));
        }
    }
}
