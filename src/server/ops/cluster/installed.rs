//! Finding PostgreSQL's programs, of which several versions may be installed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Debian keeps each major version here, off `PATH`.
const DEBIAN: &str = "/usr/lib/postgresql";

pub struct Installed {
    pub major: u32,
    pub folder: PathBuf,
}

/// The folders that have this program: Debian's, the newest first, and then those on `PATH`.
pub fn installed(program: &str) -> impl Iterator<Item = Installed> {
    let of_debian = |entry: std::fs::DirEntry| {
        Some(Installed { major: entry.file_name().to_str()?.parse().ok()?, folder: entry.path().join("bin") })
    };
    let mut debian: Vec<_> = std::fs::read_dir(DEBIAN).into_iter().flatten().flatten().filter_map(of_debian).collect();
    debian.retain(|programs| programs.folder.join(program).is_file());
    debian.sort_by_key(|programs| Reverse(programs.major));
    let path: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = move |folder: PathBuf| Some(Installed { major: major(&folder.join(program))?, folder });
    debian.into_iter().chain(path.into_iter().filter_map(on_path))
}

fn major(program: &Path) -> Option<u32> {
    let said = String::from_utf8(Command::new(program).arg("--version").output().ok()?.stdout).ok()?;
    said.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
