//! What the model is told at the start of a turn. Payloads stay out: it gets pointers, and asks.

mod datasets;
mod hand_edits;
mod replay;
mod workspace;

use replay::{Files, Question};

use super::model::Conversation;
use super::tools::{self, Envelope, Sight};
use crate::domain::archive::Seen;
use crate::domain::error::AppResult;
use crate::domain::message::{Message, Role, Status};
use crate::domain::model::{ModelSpec, ToolMode};
use crate::domain::thread::TurnRequest;
use crate::server::Caller;
use crate::server::store::messages::{self, Window};
use crate::server::store::turns::Turn;
use crate::server::store::{Tx, artifact_list, attachments, briefs, documents};

const SYSTEM_PROMPT: &str = include_str!("system_prompt.md");
/// The instructions, then example messages from the user and the model in turn.
const TEXT_MODE_PROMPT: &str = include_str!("text_mode_prompt.md");
const EXAMPLE_BREAK: &str = "\n=====\n";

/// No tokenizer fits every model. This errs on the safe side for English, and is near for CJK.
pub const BYTES_PER_TOKEN: usize = 3;
const ROOMY_WINDOW: usize = 16_000;

/// All that a prompt can be made from, as it was when the turn began.
pub struct Context {
    spec: ModelSpec,
    request: TurnRequest,
    turn_index: i32,
    /// Up to and including this turn's question.
    history: Vec<Message>,
    files: Files,
    state: workspace::State,
}

pub struct Fitted {
    pub bytes: usize,
    pub dropped_through: i32,
    pub whole_document: bool,
    pub read_limit: usize,
    pub seen: Seen,
}

impl Context {
    pub async fn load(caller: &Caller, turn: Turn, request: TurnRequest, spec: ModelSpec) -> AppResult<Self> {
        let (mut tx, thread) = (caller.snapshot().await?, turn.thread_id);
        let mut history = messages::list(&mut tx, thread, Window::default()).await?;
        history.retain(|message| message.id != turn.message_id);
        let last_answer = history
            .iter()
            .rfind(|message| message.role == Role::Assistant && !(message.text.is_empty() && message.steps.is_empty()));
        let state = workspace::State {
            document: documents::get(&mut tx, thread).await?,
            brief: briefs::get(&mut tx, thread).await?,
            standing: briefs::standing(&mut tx).await?,
            artifacts: artifact_list::of_thread(&mut tx, thread).await?,
            datasets: datasets::block(&mut tx, thread).await?,
            hand_edits: match last_answer {
                Some(answer) => hand_edits::since(&mut tx, thread, answer.turn_index).await?,
                None => String::new(),
            },
        };
        let files = load_files(&mut tx, &history, &spec).await?;
        Ok(Self { spec, request, turn_index: turn.turn_index, history, files, state })
    }

    pub fn sight(&self) -> Sight {
        Sight {
            document: Some(self.state.document.content.clone()),
            design: self.request.is_design(),
            brief: Some(self.state.brief.clone()),
            ..Sight::default()
        }
    }

    /// Without a dataset, only a model that has room to spare is told how to query one.
    pub fn offers_queries(&self, window: usize) -> bool {
        !self.state.datasets.is_empty() || (self.spec.tools == ToolMode::Native && window >= ROOMY_WINDOW)
    }

    /// Gives the conversation the opening that fits `window` tokens, beside the rounds that it has.
    pub fn fit(&self, conversation: &mut Conversation, window: usize) -> Fitted {
        let (prompt, tool_bytes) = match self.spec.tools {
            ToolMode::Native => (SYSTEM_PROMPT, tools::definitions_bytes(self.offers_queries(window))),
            ToolMode::Text => (TEXT_MODE_PROMPT, 0),
        };
        let mut parts = prompt.split(EXAMPLE_BREAK);
        conversation.open(parts.next().unwrap_or_default());
        while let (Some(question), Some(answer)) = (parts.next(), parts.next()) {
            conversation.add_user(question.into(), &[]);
            conversation.add_assistant(answer.trim_end().into());
        }

        let (asked, earlier) =
            self.history.split_last().map_or((None, &[][..]), |(asked, earlier)| (Some(asked), earlier));
        let question = asked.map(|asked| Question::of(asked, &self.files)).unwrap_or_default();
        let fixed = prompt.len() + tool_bytes + question.bytes();
        // A quarter of the window is kept for the answer.
        let budget = (window.saturating_mul(BYTES_PER_TOKEN) / 4 * 3).saturating_sub(fixed + conversation.round_bytes);
        let whole_document = self.state.document.content.len() <= budget * 2 / 3;
        let seen = workspace::block(&self.state, whole_document, &self.request);
        let document = if seen.revision.is_some() { &*self.state.document.content } else { "" };
        let block = [&*seen.before, document, &seen.after].concat();

        let kept = replay::newest(earlier, &self.files, &question, budget.saturating_sub(block.len()));
        let fitted = Fitted {
            bytes: fixed + block.len() + kept.bytes,
            dropped_through: kept.first_turn.unwrap_or(self.turn_index) - 1,
            whole_document,
            read_limit: (budget / 2).max(2_000),
            seen,
        };
        kept.add_to(conversation, &block, question);
        fitted
    }
}

/// The new message's files, and earlier ones while they could fit. Those of a turn that failed stay
/// out, because they may be why it did.
async fn load_files(tx: &mut Tx, history: &[Message], spec: &ModelSpec) -> AppResult<Files> {
    let (mut files, mut bytes) = (Files::new(), 0);
    for (age, turn) in history.chunk_by(|a, b| a.turn_index == b.turn_index).rev().enumerate() {
        let failed = turn.iter().any(|message| message.status == Status::Failed);
        for listed in turn.iter().flat_map(|message| &message.attachments) {
            let room = bytes / BYTES_PER_TOKEN < spec.context_tokens && files.len() < replay::MOST_FILES;
            if age == 0 || (room && !failed && (spec.images || !listed.is_image())) {
                let file = attachments::get(tx, listed.id).await?;
                bytes += file.text().map_or(0, str::len);
                files.insert(listed.id, file);
            }
        }
    }
    Ok(files)
}

/// What the model is told of its fenced calls.
pub fn text_results(results: &[Envelope]) -> String {
    let next = match results.iter().all(|envelope| envelope.success) {
        true => "If that was all, say so in one sentence.",
        false => "Write the call again, put right.",
    };
    let results: Vec<_> = results.iter().map(Envelope::for_model).collect();
    format!("<result>\n{}\n</result>\n{next}", results.join("\n"))
}
