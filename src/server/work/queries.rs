//! Going through a dataset's cells. They never change, so each chunk is fetched by itself, and no connection or
//! lock is held while it is worked on.

use crate::domain::data::cells::{Cells, chunk_rows};
use crate::domain::data::dataset::Shape;
use crate::domain::data::query::Query;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::server::app::Caller;
use crate::server::dataset::query::{self, Outcome, Run};
use crate::server::runtime::off_thread;
use crate::server::runtime::permits::Permit;
use crate::server::store::datasets::{self, CellsId};

/// A query starts again if its dataset is read again under it.
const TRIES: usize = 3;

/// `finish` works on the outcome under the same permit.
pub async fn run<T: Send + 'static>(
    caller: &Caller,
    thread: ThreadId,
    query: Query,
    finish: impl FnOnce(Outcome) -> AppResult<T> + Send + 'static,
) -> AppResult<T> {
    let permit = caller.app.permits.queries.take(caller.user).await?;
    for _ in 0..TRIES {
        let mut tx = caller.snapshot().await?;
        let dataset = query::meant(&datasets::of_thread(&mut tx, thread).await?, &query)?.clone();
        let cells = datasets::cells_of(&mut tx, dataset.id).await?;
        drop(tx);
        let run = Run::plan(&dataset, query.clone())?;
        let scan = Scan { cells, shape: &dataset.shape, wanted: run.wanted() };
        if let Some(run) = scan.fold(caller, &permit, run, |run, chunk| run.feed(&chunk)).await? {
            return permit.run(move || finish(run.finish()?)).await?;
        }
    }
    Err(AppError::Conflict("The dataset keeps being read again. Try again shortly.".into()))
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
