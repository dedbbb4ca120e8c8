//! Running a query, and going through a dataset's cells. They never change, so each chunk is fetched by itself, and no
//! connection or lock is held while it is worked on.

use std::sync::LazyLock;

use futures::{StreamExt, TryStreamExt};
use tokio::sync::mpsc;

use crate::domain::data::cells::{Cells, chunk_rows};
use crate::domain::data::dataset::Shape;
use crate::domain::data::query::Query;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits::{QUERY_MEGABYTES, QUERY_SECONDS};
use crate::server::app::Caller;
use crate::server::dataset::engine::{self, Answer, wire};
use crate::server::dataset::query::{Outcome, Plan};
use crate::server::runtime::child::Program;
use crate::server::runtime::permits::Permit;
use crate::server::runtime::{internal, off_thread};
use crate::server::store::datasets::{self, CellsId};

/// A query starts again if a dataset is read again under it.
const TRIES: usize = 3;
const CHUNKS_AHEAD: usize = 2;

/// This very binary. On Linux that holds even after an upgrade has replaced its file.
static ENGINE: LazyLock<Program> = LazyLock::new(|| {
    let path =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe().unwrap_or_default() };
    let name = path.display().to_string().leak();
    Program { name, package: "tandem", job: "This query", seconds: QUERY_SECONDS as u64, megabytes: QUERY_MEGABYTES }
});

/// `finish` works on the outcome under the same permit. Dropping the future ends the engine.
pub async fn run<T: Send + 'static>(
    caller: &Caller,
    thread: ThreadId,
    query: Query,
    finish: impl FnOnce(Outcome) -> AppResult<T> + Send + 'static,
) -> AppResult<T> {
    let permit = caller.app.permits.queries.take(caller.user).await?;
    for _ in 0..TRIES {
        let mut tx = caller.snapshot().await?;
        let (held, cells) = (datasets::of_thread(&mut tx, thread).await?, datasets::cells_in(&mut tx, thread).await?);
        drop(tx);
        let query = query.clone();
        let plan = off_thread(move || Plan::new(&held, query)).await??;
        let cells: Vec<_> = plan.datasets.iter().filter_map(|dataset| cells.get(&dataset.id).copied()).collect();
        let ((sender, input), folder) = (mpsc::channel(CHUNKS_AHEAD), tempfile::tempdir().map_err(internal)?);
        let answering = ENGINE.fed(folder.path(), &[engine::COMMAND], input);
        let printed = match tokio::try_join!(feed(caller, &plan, cells, sender), answering) {
            Err(AppError::NotFound(_)) => continue,
            Err(AppError::TooLarge(limit)) => {
                return Err(AppError::TooLarge(format!(
                    "{limit} It was stopped. Check its joins, and filter or group earlier."
                )));
            }
            outcome => outcome?.1.map_err(internal)?,
        };
        let conclude = move || {
            let answer: Result<Answer, String> = serde_json::from_slice(&printed).map_err(internal)?;
            finish(plan.finish(answer.map_err(AppError::Invalid)?)?)
        };
        return permit.run(conclude).await?;
    }
    Err(AppError::Conflict("The dataset keeps being read again. Try again shortly.".into()))
}

/// The job, and then the cells that it reads. It fails as not found if they go meanwhile.
async fn feed(caller: &Caller, plan: &Plan, cells: Vec<CellsId>, engine: mpsc::Sender<Vec<u8>>) -> AppResult<()> {
    let mut fetches = Vec::new();
    for (place, ((table, dataset), cells)) in plan.job.tables.iter().zip(&plan.datasets).zip(cells).enumerate() {
        let width = dataset.shape.columns.len();
        for nth in 0..dataset.shape.row_count.div_ceil(chunk_rows(width)) {
            fetches.push(async move {
                let wanted: Vec<_> = table.columns.iter().map(|(nth, _)| *nth).collect();
                let chunk = datasets::chunk(&mut caller.snapshot().await?, cells, nth, width, &wanted).await?;
                let (chunk, table) = (chunk.ok_or_else(|| AppError::not_found("dataset"))?, table.clone());
                off_thread(move || wire::packed(place, &table, &chunk)).await
            });
        }
    }
    let job = serde_json::to_string(&plan.job).map_err(internal)? + "\n";
    let mut parts =
        futures::stream::iter([Ok(job.into_bytes())]).chain(futures::stream::iter(fetches).buffered(CHUNKS_AHEAD));
    while let Some(part) = parts.try_next().await?
        && engine.send(part).await.is_ok()
    {}
    Ok(())
}

pub struct Scan<'a> {
    pub cells: CellsId,
    pub shape: &'a Shape,
    /// The columns to fetch.
    pub wanted: Vec<usize>,
}

impl Scan<'_> {
    /// `None` if the cells go meanwhile, as they do when their dataset is removed or read again.
    pub async fn fold<S: Send + 'static>(
        self,
        caller: &Caller,
        _: &Permit,
        mut state: S,
        feed: fn(&mut S, Vec<Cells>) -> AppResult<()>,
    ) -> AppResult<Option<S>> {
        let columns = self.shape.columns.len();
        for nth in 0..self.shape.row_count.div_ceil(chunk_rows(columns)) {
            let chunk = datasets::chunk(&mut caller.snapshot().await?, self.cells, nth, columns, &self.wanted).await?;
            let Some(chunk) = chunk else { return Ok(None) };
            state = off_thread(move || feed(&mut state, chunk).map(|()| state)).await??;
        }
        Ok(Some(state))
    }
}
