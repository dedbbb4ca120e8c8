//! Running one call. The tool reads and computes with no lock, and says what it would change. Only that is
//! done under the thread's lock.

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{Envelope, Output, Revised, Scope, Sight, Tool, arguments};
use crate::domain::artifact::{Author, Pick};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::text::{one_line, shorten};
use crate::server::store::artifacts::{self, Origin};
use crate::server::store::threads::{self, Locked};
use crate::server::store::{NextWriter, Tx, briefs, turns};
use crate::server::{Caller, work};

const MOST_NAMED: usize = 20;
/// A tool is run again when what it would change has changed under it. After this many tries the chat's other
/// writers wait for it, so that steady typing cannot keep it out.
const FREE_TRIES: usize = 2;
const TRIES: usize = 8;

pub struct Call<'a> {
    pub caller: &'a Caller,
    pub thread: ThreadId,
    pub tool: &'a Tool,
    pub arguments: Value,
}

impl Call<'_> {
    /// For a script, which has seen nothing.
    pub async fn run_alone(self) -> AppResult<Envelope> {
        threads::get(&mut self.caller.snapshot().await?, self.thread).await?;
        self.run(&mut Sight::default(), &CancellationToken::new()).await
    }

    /// A call that the caller can put right gives an envelope with `success: false`, and stores nothing.
    pub async fn run(self, sight: &mut Sight, stop: &CancellationToken) -> AppResult<Envelope> {
        match self.until_stored(sight, stop).await {
            Err(error) if !error.is_passing() => Ok(Envelope::failure(error)),
            outcome => outcome,
        }
    }

    async fn until_stored(&self, sight: &mut Sight, stop: &CancellationToken) -> AppResult<Envelope> {
        let (db, mut ahead) = (&self.caller.app.db, None);
        for tried in 0..TRIES {
            if tried == FREE_TRIES {
                ahead = Some(db.next_writer(self.caller.user, self.thread).await?);
            }
            let mut seen = sight.clone();
            let scope = Scope { caller: self.caller, thread: self.thread, sight: &mut seen };
            let output = stop.run_until_cancelled((self.tool.run)(scope, self.arguments.clone())).await;
            let output =
                output.ok_or_else(|| AppError::Conflict("The turn was stopped during this step.".into()))??;
            if let Some(envelope) = self.store(output, sight.turn, ahead.clone()).await? {
                *sight = seen;
                return Ok(envelope);
            }
        }
        Err(AppError::Conflict(
            "The work kept changing while this was being done, so nothing was changed. Try again.".into(),
        ))
    }

    /// `None` if it was made from something that has changed since.
    async fn store(
        &self,
        mut output: Output,
        turn: Option<i32>,
        ahead: Option<NextWriter>,
    ) -> AppResult<Option<Envelope>> {
        let mut envelope = self.envelope(&mut output);
        if output.document.is_none() && output.brief.is_none() && output.artifact.is_none() {
            return Ok(Some(envelope));
        }
        let (mut tx, thread) = self.lock(turn, ahead).await?;
        if !is_current(&mut tx, thread, &output).await? {
            return Ok(None);
        }
        if let Some(rewrite) = output.document {
            rewrite.store(&mut tx, thread).await?;
        }
        if let Some(edit) = &output.brief {
            work::brief::store(&mut tx, thread, edit).await?;
        }
        if let Some(draft) = output.artifact {
            let revises = output.revises.map(|earlier| earlier.id);
            let stored = artifacts::write(&mut tx, thread, revises, draft, Origin::By(Author::Agent)).await?;
            (envelope.artifact_id, envelope.version) = (Some(stored.id), Some(stored.version));
            envelope.artifact = Some(stored.into_draft());
        }
        tx.commit_with(Some(envelope)).await
    }

    async fn lock(&self, turn: Option<i32>, ahead: Option<NextWriter>) -> AppResult<(Tx, Locked)> {
        let db = &self.caller.app.db;
        let mut tx = match ahead {
            Some(writer) => db.begin_as(writer).await?,
            None => db.begin_in(self.caller.user, self.thread).await?,
        };
        let thread = Locked { turn, ..threads::lock(&mut tx, self.thread).await? };
        if turn.is_some() && turns::running(&mut tx, self.thread).await?.map(|running| running.turn) != turn {
            return Err(AppError::Conflict("The turn has already ended.".into()));
        }
        Ok((tx, thread))
    }

    /// All but what storing adds.
    fn envelope(&self, output: &mut Output) -> Envelope {
        let mut ignored = std::mem::take(&mut output.ignored);
        ignored.extend(arguments::unknown(self.tool, &self.arguments));
        ignored.truncate(MOST_NAMED);
        let mut summary = std::mem::take(&mut output.summary);
        if !ignored.is_empty() {
            let names: Vec<_> = ignored.iter().map(|name| format!("`{}`", shorten(&one_line(name), 40))).collect();
            summary += &format!(" Not done, since the tool does not take it here: {}.", names.join(", "));
        }
        let (data, undo) = (output.data.take(), std::mem::take(&mut output.undo));
        Envelope { success: true, summary, data, undo, ignored, ..Envelope::default() }
    }
}

async fn is_current(tx: &mut Tx, thread: Locked, output: &Output) -> AppResult<bool> {
    let mut is_current = true;
    if let Some(rewrite) = &output.document {
        is_current &= rewrite.is_current(tx, thread).await?;
    }
    if let Some(edit) = &output.brief {
        is_current &= briefs::get(tx, thread.id).await? == edit.before;
    }
    if let Some(Revised { id, made_from: Some((version, title)) }) = &output.revises {
        let latest = artifacts::head(tx, Pick::latest(*id)).await?;
        is_current &= (latest.version, &latest.title) == (*version, title);
    }
    Ok(is_current)
}
