//! Seals model keys and share links with AES-256-GCM, under a key that is in the data folder and not in the database.

use std::io::{self, Write};
use std::path::PathBuf;

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};

use crate::domain::error::{AppError, AppResult};
use crate::server::runtime::internal;

const KEY_FILE: &str = "secret.key";

#[derive(Clone)]
pub struct Vault {
    pub folder: PathBuf,
}

impl Vault {
    /// It opens again only for the same `purpose`. A model key's is its server, so it cannot be pointed at another.
    pub fn seal(&self, secret: &str, purpose: &str) -> AppResult<Vec<u8>> {
        let key = self.create_key().and_then(|()| self.key()).map_err(|error| {
            let path = self.folder.join(KEY_FILE);
            AppError::Unavailable(format!(
                "API keys and share links cannot be sealed, because {} cannot be used: {error}.",
                path.display()
            ))
        })?;
        let mut sealed = secret.as_bytes().to_vec();
        let nonce = key.seal_in_place_append_tag(Aad::from(purpose), &mut sealed).map_err(internal)?;
        Ok([&nonce.as_ref()[..], &sealed].concat())
    }

    pub fn open(&self, sealed: &[u8], purpose: &str) -> Option<String> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE_LEN>()?;
        let mut sealed = sealed.to_vec();
        let secret = self.key().ok()?.open_in_place(Nonce::from(nonce), Aad::from(purpose), &mut sealed).ok()?;
        String::from_utf8(secret.to_vec()).ok()
    }

    fn key(&self) -> io::Result<RandomizedNonceKey> {
        let bytes = std::fs::read(self.folder.join(KEY_FILE))?;
        RandomizedNonceKey::new(&AES_256_GCM, &bytes).map_err(|_| io::Error::other("it is damaged"))
    }

    /// Whole or not at all, readable by its owner alone, and never over one that is there.
    pub fn create_key(&self) -> io::Result<()> {
        let path = self.folder.join(KEY_FILE);
        if path.exists() {
            return Ok(());
        }
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
        std::fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&key)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
            _ => Ok(()),
        }
    }
}
