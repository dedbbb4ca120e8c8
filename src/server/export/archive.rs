//! Writing one thread's archive, or all of a user's, to a temporary file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::domain::archive::{ENDING, MAIN_FILE};
use crate::domain::error::{AppError, AppResult};
use crate::domain::file_name;
use crate::domain::ids::{AttachmentId, ThreadId};
use crate::server::store::{archive, attachments, briefs, datasets, threads, users};
use crate::server::{Caller, internal, off_thread};

/// Each step runs off the async threads.
struct Zip(ZipWriter<BufWriter<File>>);

impl Zip {
    fn new() -> AppResult<Self> {
        Ok(Self(ZipWriter::new(BufWriter::new(tempfile::tempfile().map_err(internal)?)).set_auto_large_file()))
    }

    async fn add(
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

    async fn finish(self) -> AppResult<File> {
        let finish = move || {
            let mut file = self.0.finish()?.into_inner()?;
            file.rewind().map(|()| file)
        };
        off_thread(finish).await?.map_err(internal)
    }
}

/// With its name.
pub async fn of_thread(caller: &Caller, thread: ThreadId) -> AppResult<(String, File)> {
    let _permit = caller.app.permits.exports.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let name = file_name::of_thread(&threads::get(&mut tx, thread).await?, ENDING);
    let whole = archive::read(&mut tx, thread).await?;
    let attached: Vec<_> = whole
        .all_turns()
        .into_iter()
        .flat_map(|turn| &turn.question.attachments)
        .map(|file| (file.path(), AttachmentId(file.id)))
        .collect();
    let mut uploads = HashSet::new();
    let data: Vec<_> = whole
        .datasets
        .iter()
        .filter(|data| uploads.insert(data.upload_id))
        .map(|data| (data.path(), data.id))
        .collect();

    let mut zip = Zip::new()?.add(MAIN_FILE.into(), move |out| Ok(serde_json::to_writer(out, &whole)?)).await?;
    for (path, id) in attached {
        let bytes = attachments::get(&mut tx, id).await?.bytes;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    for (path, id) in data {
        let bytes = datasets::file(&mut tx, id).await?;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    Ok((name, zip.finish().await?))
}

pub async fn of_user(caller: &Caller) -> AppResult<(String, File)> {
    let mut tx = caller.begin().await?;
    let account =
        json!({"email": users::email(&mut tx).await?, "preferences": briefs::standing(&mut tx).await?.preferences});
    let all = archive::threads(&mut tx).await?;
    drop(tx);
    let mut zip = Zip::new()?.add("account.json".into(), move |out| writeln!(out, "{account:#}")).await?;
    for thread in all {
        match of_thread(caller, thread).await {
            // It has been deleted meanwhile.
            Err(AppError::NotFound(_)) => {}
            Err(error) => return Err(error),
            Ok((name, mut file)) => zip = zip.add(name, move |out| io::copy(&mut file, out).map(drop)).await?,
        }
    }
    Ok((format!("tandem-{}.zip", chrono::Utc::now().date_naive()), zip.finish().await?))
}
