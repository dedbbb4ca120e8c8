//! What the model is told at the start of a turn. Payloads stay out: it gets pointers, and asks.

mod hand_edits;
mod workspace;

use std::fmt::Write;

use super::model::Conversation;
use super::tools::{self, Sight};
use crate::domain::detect::cards;
use crate::domain::error::AppResult;
use crate::domain::message::{Message, Role, StepStatus};
use crate::domain::text::shorten;
use crate::domain::thread::TurnRequest;
use crate::server::store::messages::{self, Window};
use crate::server::store::turns::Turn;
use crate::server::store::{artifact_list, briefs, documents};
use crate::server::{Caller, off_thread};

const SYSTEM_PROMPT: &str = include_str!("system_prompt.md");

/// No tokenizer fits every model. This errs on the safe side for English, and is near for CJK.
const BYTES_PER_TOKEN: usize = 3;

pub async fn build(
    caller: &Caller,
    turn: Turn,
    request: &TurnRequest,
    context_tokens: usize,
) -> AppResult<(Conversation, Sight)> {
    let (mut tx, thread) = (caller.snapshot().await?, turn.thread_id);
    let mut history = messages::list(&mut tx, thread, Window::default()).await?;
    history.retain(|message| message.turn_index < turn.turn_index);
    let last_answer = history
        .iter()
        .rfind(|message| message.role == Role::Assistant && !(message.text.is_empty() && message.steps.is_empty()));
    let state = workspace::State {
        document: documents::get(&mut tx, thread).await?.content,
        brief: briefs::get(&mut tx, thread).await?,
        standing: briefs::standing(&mut tx).await?,
        artifacts: artifact_list::of_thread(&mut tx, thread).await?,
        hand_edits: match last_answer {
            Some(answer) => hand_edits::since(&mut tx, thread, answer.turn_index).await?,
            None => String::new(),
        },
    };
    drop(tx);

    let request = request.clone();
    off_thread(move || {
        // A quarter of the window is kept for the answer.
        let fixed = SYSTEM_PROMPT.len() + tools::definitions_bytes() + request.text.len();
        let budget = (context_tokens.saturating_mul(BYTES_PER_TOKEN) / 4 * 3).saturating_sub(fixed);
        let whole = state.document.len() <= budget * 2 / 3;
        let block = workspace::block(&state, whole, &request);
        let conversation = replay(&history, &block, &request.text, budget.saturating_sub(block.len()));
        let (document, brief) = (Some(state.document), Some(state.brief));
        (
            conversation,
            Sight {
                document,
                only_outline: !whole,
                design: turn.design,
                brief,
                selected: None,
                read_limit: Some((budget / 2).max(2_000)),
            },
        )
    })
    .await
}

/// The newest turns that fit, then the new message. Roles strictly alternate, as some chat
/// templates demand, so what got no answer in words is carried into the next user message.
fn replay(history: &[Message], workspace: &str, text: &str, mut budget: usize) -> Conversation {
    let mut turns = Vec::new();
    let mut next_question = text;
    for (age, turn) in history.chunk_by(|a, b| a.turn_index == b.turn_index).rev().enumerate() {
        let [question @ Message { role: Role::User, .. }, reply] = turn else { continue };
        let steps = steps_block(reply);
        let room = budget.saturating_sub(question.text.len() + steps.len());
        let mut answer = if age == 0 && reply.text.len() <= room {
            reply.text.clone()
        } else {
            cards::with_pointers(&reply.text, &reply.artifacts)
        };
        // A follow-up is about the latest turn, so the start of that is better than none of it.
        if age == 0 && answer.len() > room {
            answer.truncate(answer.floor_char_boundary(room * 2 / 3));
            answer.push('…');
        }
        let retried = answer.trim().is_empty() && steps.is_empty() && question.text == next_question;
        next_question = &question.text;
        if retried {
            continue;
        }
        let Some(left) = budget.checked_sub(question.text.len() + answer.len() + steps.len()) else { break };
        budget = left;
        turns.push((&question.text, answer, steps));
    }

    let mut conversation = Conversation::new(SYSTEM_PROMPT);
    let mut carried = String::new();
    for (question, answer, steps) in turns.into_iter().rev() {
        carried.push_str(question);
        if answer.trim().is_empty() {
            carried.push_str("\n\n");
        } else {
            conversation.add_user(std::mem::take(&mut carried));
            conversation.add_assistant(answer);
        }
        carried.push_str(&steps);
    }
    conversation.add_user(format!("{workspace}\n\n{carried}{text}"));
    conversation
}

/// One line a step, without arguments.
fn steps_block(reply: &Message) -> String {
    let mut lines = String::new();
    for step in &reply.steps {
        let outcome = if step.status == StepStatus::Done { "" } else { " failed" };
        let id = step.artifact.map(|pick| format!(" (artifact {})", pick.id)).unwrap_or_default();
        let _ = writeln!(lines, "{}{outcome}: {}{id}", step.tool, shorten(&step.summary, 200));
    }
    for found in cards::detected(&reply.artifacts) {
        let title = found.title.as_deref().unwrap_or_default();
        let _ = writeln!(
            lines,
            "Saved from your reply: {title:?} (artifact {}, version {})",
            found.artifact_id, found.version
        );
    }
    if lines.is_empty() { lines } else { format!("<steps>\n{lines}</steps>\n\n") }
}
