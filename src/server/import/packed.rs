//! A zip on disk. What it declares may lie, so each entry is read up to a limit.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::NamedTempFile;
use zip::ZipArchive;

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{self, Limit};
use crate::server::runtime::{internal, off_thread};

pub fn broken(cause: impl std::fmt::Display) -> AppError {
    AppError::Invalid(format!("This zip is cut short or damaged ({cause}). Download it again."))
}

#[derive(Clone)]
pub struct Packed {
    zip: Arc<Mutex<ZipArchive<File>>>,
    pub names: Arc<[String]>,
}

impl Packed {
    pub async fn open(file: File) -> AppResult<Self> {
        let zip = off_thread(move || ZipArchive::new(file)).await?.map_err(broken)?;
        let mut names: Vec<String> = zip.file_names().flatten().map(Into::into).collect();
        names.sort();
        Ok(Self { zip: Arc::new(Mutex::new(zip)), names: names.into() })
    }

    /// The paths of those whose own name fits. macOS adds a hidden twin of each file.
    pub fn named(&self, fits: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        let fits =
            move |path: &&String| path.rsplit('/').next().is_some_and(|name| !name.starts_with("._") && fits(name));
        self.names.iter().filter(fits).cloned()
    }

    pub fn copy(&self, name: &str, limit: Limit, to: &mut impl std::io::Write) -> AppResult<()> {
        let mut zip = self.zip.lock();
        let entry = zip.by_name(name).map_err(|error| broken(format!("{name}: {error}")))?;
        limit.check(entry.size() as usize)?;
        limit.check(std::io::copy(&mut entry.take(limit.bytes as u64 + 1), to).map_err(broken)? as usize)
    }

    pub async fn read(&self, name: String, limit: Limit) -> AppResult<Vec<u8>> {
        let (zip, mut bytes) = (self.clone(), Vec::new());
        off_thread(move || zip.copy(&name, limit, &mut bytes).map(|()| bytes)).await?
    }

    pub async fn unpacked(&self, name: &str, limit: Limit) -> AppResult<NamedTempFile> {
        let (zip, name, mut file) = (self.clone(), name.to_owned(), NamedTempFile::new().map_err(internal)?);
        off_thread(move || zip.copy(&name, limit, &mut file).map(|()| file)).await?
    }

    pub async fn inner(&self, name: &str) -> AppResult<Self> {
        Self::open(self.unpacked(name, limits::IMPORT).await?.reopen().map_err(internal)?).await
    }
}
