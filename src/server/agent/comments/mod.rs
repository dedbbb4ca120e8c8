//! The model answers comments, and reviews the document. Neither is a turn: the chat goes on meanwhile, and is not added to.

mod reading;

use std::time::Duration;

use tokio::time::sleep;
use tracing::Instrument;

use super::context::commenting::{self, Asking};
use super::model::{Cause, Conversation, Failure, Model, Piece, Shape};
use crate::domain::chat::comment::{Comment, Errand, NewComment};
use crate::domain::chat::think;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{CommentId, SpaceId, ThreadId};
use crate::domain::text::without_nul;
use crate::server::app::Caller;
use crate::server::runtime::internal;
use crate::server::store::comments::Words;
use crate::server::work::comments as work;
use crate::server::work::comments::errands::{self, Begun};

const RENEW_EVERY: Duration = Duration::from_secs(2);
const RETRIES: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// With its reasoning. A small model may never stop.
const ANSWER_BYTES: usize = 200_000;

/// A comment that mentions the model has it answer.
pub async fn add(caller: &Caller, thread: ThreadId, new: NewComment) -> AppResult<Comment> {
    let comment = work::add(caller, thread, new.clone()).await?;
    answer_if_asked(caller, comment, &new).await
}

pub async fn reply(caller: &Caller, to: CommentId, new: NewComment) -> AppResult<Comment> {
    let comment = work::reply(caller, to, new.clone()).await?;
    answer_if_asked(caller, comment, &new).await
}

async fn answer_if_asked(caller: &Caller, comment: Comment, new: &NewComment) -> AppResult<Comment> {
    if new.asks_the_model()
        && let Err(refusal) = answer(caller, comment.id(), new.model.as_deref()).await
    {
        // The comment is stored, so sending it again would be wrong.
        errands::note_refusal(caller, comment.id(), &refusal).await?;
    }
    Ok(comment)
}

pub async fn answer(caller: &Caller, comment: CommentId, model: Option<&str>) -> AppResult<()> {
    start(caller, errands::thread_of(caller, comment).await?, Errand::Answer(comment), model).await
}

/// Returns once it has begun. Its remarks arrive as `comments` events.
pub async fn start(caller: &Caller, thread: ThreadId, errand: Errand, model: Option<&str>) -> AppResult<()> {
    let (caller, model) = (caller.clone(), model.map(str::to_owned));
    let starting = async move {
        let Begun { space, awaited, model, permit } = errands::begin(&caller, thread, errand, model.as_deref()).await?;
        let helper =
            Helper { model: Model::of(model, &caller.app.settings), caller: caller.within(space), space, thread };
        let running = async move {
            helper.run(errand, &awaited).await;
            drop(permit);
        };
        tokio::spawn(running.in_current_span());
        Ok(())
    };
    tokio::spawn(starting.in_current_span()).await.map_err(internal)?
}

struct Helper {
    caller: Caller,
    model: Model,
    space: SpaceId,
    thread: ThreadId,
}

impl Helper {
    async fn run(&self, errand: Errand, awaited: &[CommentId]) {
        for (nth, id) in awaited.iter().enumerate() {
            let doing =
                async { if errand == Errand::Review { self.review(*id).await } else { self.answer(*id).await } };
            let outcome = tokio::select! {
                outcome = doing => outcome,
                ended = self.while_awaited(&awaited[nth..]) => ended,
            };
            let (why, is_for_all) = match outcome {
                Ok(()) => continue,
                // It has been deleted, or its asker removed.
                Err(AppError::NotFound(_)) => ("The model was stopped.".into(), false),
                Err(error) => (error.to_string(), !matches!(error, AppError::Invalid(_))),
            };
            let failed = if is_for_all { &awaited[nth..] } else { &awaited[nth..=nth] };
            // Failing this too, their leases run out.
            let _ = errands::fail(&self.caller.app.db, (self.space, self.thread), failed, &why).await;
            if is_for_all {
                return;
            }
        }
    }

    /// Renews their leases, and fails once the first is no longer awaited.
    async fn while_awaited(&self, left: &[CommentId]) -> AppResult<()> {
        loop {
            sleep(RENEW_EVERY).await;
            match errands::renew(&self.caller, left).await {
                _ if self.caller.app.admission.is_closed() => {
                    return Err(AppError::Unavailable(errands::INTERRUPTED.into()));
                }
                Ok(still) if !still.contains(&left[0]) => return Err(AppError::not_found("comment")),
                Err(refusal) if !refusal.is_passing() => return Err(refusal),
                _ => {}
            }
        }
    }

    async fn answer(&self, awaited: CommentId) -> AppResult<()> {
        let Asking { conversation, document, passage } =
            commenting::to_answer(&self.caller, self.thread, awaited, &self.model.spec).await?;
        let (text, suggestion) = reading::answer(&self.ask(&conversation).await?, &document.content, passage.clone())?;
        let wider = suggestion.as_ref().map(|(_, place)| place.clone()).filter(|place| Some(place) != passage.as_ref());
        let suggestion = suggestion.as_ref().map(|(new, place)| (&document.content[place.clone()], &**new));
        let words = Words { text: &text, suggestion, ..Words::default() };
        errands::answer(&self.caller, self.thread, awaited, words, wider.map(|place| (document.revision, place))).await
    }

    async fn review(&self, awaited: CommentId) -> AppResult<()> {
        let (document, requests) = commenting::to_review(&self.caller, self.thread, &self.model.spec).await?;
        let mut findings = Vec::new();
        for (part, mut conversation) in requests {
            let said = self.ask(&conversation).await?;
            let mut read = reading::review(&said, &document.content, part.clone());
            if let Some(complaint) = read.complaint() {
                conversation.add_text_round(said, complaint);
                let again = reading::review(&self.ask(&conversation).await?, &document.content, part);
                read = if again.has_no_fewer_than(&read) { again } else { read };
            }
            findings.extend(read.findings()?);
        }
        errands::report(&self.caller, self.thread, awaited, (document.revision, findings)).await
    }

    /// The whole answer, without its reasoning.
    async fn ask(&self, conversation: &Conversation) -> AppResult<String> {
        for retry in 0.. {
            match self.listen(conversation).await {
                Err(Failure { cause: Cause::Busy(wait), .. })
                    if retry < RETRIES && wait.is_none_or(|wait| wait <= LONGEST_WAIT) =>
                {
                    sleep(wait.unwrap_or(Duration::from_secs(1 << retry))).await;
                }
                Err(failure) => return Err(failure.into()),
                Ok(None) => break,
                Ok(Some(said)) => return Ok(without_nul(think::answer(&said).trim())),
            }
        }
        Err(AppError::invalid("The model reached its length limit before it had finished."))
    }

    /// `None` if it is cut off.
    async fn listen(&self, conversation: &Conversation) -> Result<Option<String>, Failure> {
        let (mut call, mut said) = (self.model.call(conversation, Shape::Free)?, String::new());
        while let Some(piece) = call.next().await? {
            if let Piece::Text(text) = piece {
                said += &text;
            }
            if said.len() > ANSWER_BYTES {
                return Ok(None);
            }
        }
        Ok((!call.finish().await?.hit_length_limit()).then_some(said))
    }
}
