//! Before a turn ends, the sender's tab says how the pages that it wrote have started, and the model may mend them.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Runner;
use crate::domain::artifact::Pick;
use crate::domain::artifact::preview::{PreviewReport, Started};
use crate::domain::chat::message::PREVIEW_STEP;
use crate::domain::error::AppResult;
use crate::domain::text::{counted, one_line, shorten};
use crate::server::agent::tools::Envelope;
use crate::server::work::turns::detected::{self, Part};

const TRIES: usize = 2;
pub const OPENING: Duration = Duration::from_secs(2);
/// For a tab that is slow, asleep, or showing something else of the artifact.
const PATIENCE: Duration = Duration::from_secs(8);

impl Runner {
    /// Only the latest version of each is asked about.
    pub(super) fn wrote_preview(&mut self, pick: Pick) {
        self.unchecked.retain(|other| other.id != pick.id);
        self.unchecked.push(pick);
    }

    pub(super) async fn asks_to_mend_preview(&mut self, said: &str) -> AppResult<bool> {
        let turn = self.live.turn;
        let is_opening = self.page_opens_by.is_some_and(|by| Instant::now() < by);
        let tabs = self.caller.app.hub.pages(turn.thread_id, turn.user_id).max(is_opening.into());
        if tabs == 0 || self.narrator.steps().filter(|step| step.tool == PREVIEW_STEP).count() >= TRIES {
            return Ok(false);
        }
        self.store_previews().await?;
        let failed = self.failed_previews(tabs).await;
        let Some(first) = failed.first().and_then(|report| report.problems.first()) else { return Ok(false) };
        let errors = counted(failed.iter().map(|report| report.problems.len()).sum(), "error");
        let summary = format!("The preview has {errors}: {}", shorten(&one_line(&first.message), 120));
        let told = failed.iter().map(PreviewReport::for_model).collect::<Vec<_>>().join("\n");
        let step = self.narrator.start_step(PREVIEW_STEP).await?;
        let mut outcome = Envelope::told(summary, json!({"errors": told}));
        outcome.success = false;
        self.narrator.end_step(step, None, &outcome).await?;
        self.round_ends.push(self.narrator.steps().len());
        let ask = "It failed as it started. Mend it now, with edit_artifact or by writing again the whole file that is wrong.";
        self.conversation.add_text_round(said.into(), format!("<result>\n{told}\n</result>\n{ask}"));
        Ok(true)
    }

    /// Those in the reply's text, which would otherwise be stored as it ends. Then, too, a failure is told.
    async fn store_previews(&mut self) -> AppResult<()> {
        let (db, text) = (&self.caller.app.db, self.live.reply().text.clone());
        let part = Part::of(self.live.turn, text, &self.narrator.steps().cloned().collect::<Vec<_>>()).await?;
        if part.findings.may_run() {
            self.live.flush(db).await?;
            let stored = detected::store(db, self.live.turn, part).await.unwrap_or_default();
            // Where nothing was stored, the end of the turn finds the same to say.
            self.notes.extend(stored.note().filter(|_| stored.has_written));
            stored.framed.into_iter().for_each(|pick| self.wrote_preview(pick));
        }
        Ok(())
    }

    async fn failed_previews(&mut self, tabs: usize) -> Vec<PreviewReport> {
        let (written, mut heard) = (std::mem::take(&mut self.unchecked), self.live.previews.subscribe());
        let is_known = |heard: &[Started], pick: &Pick| {
            let mut of_it = heard.iter().filter(|started| started.report.pick() == *pick);
            of_it.clone().count() >= tabs || of_it.any(|started| started.is_shown)
        };
        let all_known =
            async { heard.wait_for(|heard| written.iter().all(|pick| is_known(heard, pick))).await.is_ok() };
        self.live.halting().run_until_cancelled(tokio::time::timeout(PATIENCE, all_known)).await;
        let heard = heard.borrow();
        let failure = |pick: &Pick| {
            heard
                .iter()
                .map(|started| &started.report)
                .find(|report| report.pick() == *pick && !report.problems.is_empty())
        };
        written.iter().filter(|_| self.live.halted_as().is_none()).filter_map(failure).cloned().collect()
    }
}
