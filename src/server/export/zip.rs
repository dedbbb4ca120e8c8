//! Writing a zip to a temporary file.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use ::zip::write::SimpleFileOptions;
use ::zip::{CompressionMethod, ZipWriter};

use crate::domain::chat::archive::ENDING;
use crate::domain::error::AppResult;
use crate::server::runtime::{internal, off_thread};

/// Each step runs off the async threads.
pub struct Zip(ZipWriter<BufWriter<File>>);

impl Zip {
    pub fn new() -> AppResult<Self> {
        Ok(Self(ZipWriter::new(BufWriter::new(tempfile::tempfile().map_err(internal)?)).set_auto_large_file()))
    }

    pub async fn add(
        mut self,
        name: String,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> AppResult<Self> {
        let method = if name.ends_with(ENDING) { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let add = move || {
            self.0.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            let mut entry = BufWriter::new(&mut self.0);
            write(&mut entry).and_then(|()| entry.flush())?;
            drop(entry);
            io::Result::Ok(self)
        };
        off_thread(add).await?.map_err(internal)
    }

    pub async fn finish(self) -> AppResult<File> {
        let finish = move || {
            let mut file = self.0.finish()?.into_inner()?;
            file.rewind().map(|()| file)
        };
        off_thread(finish).await?.map_err(internal)
    }
}
