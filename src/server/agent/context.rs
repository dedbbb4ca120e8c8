//! What the model is told at the start of a turn. Payloads stay out: it gets pointers, and asks.

use std::fmt::Write;

use super::model::Conversation;
use super::tools::{self, Seen};
use crate::domain::artifact::ArtifactSummary;
use crate::domain::detect::cards;
use crate::domain::document::Document;
use crate::domain::error::AppResult;
use crate::domain::message::{Message, Role, StepStatus};
use crate::domain::text::{escape_html, shorten};
use crate::domain::thread::TurnRequest;
use crate::server::store::messages::{self, Window};
use crate::server::store::turns::Turn;
use crate::server::store::{artifact_list, documents};
use crate::server::{Caller, off_thread};

const SYSTEM_PROMPT: &str = include_str!("system_prompt.md");
const DESIGN_MODE: &str = "<design_mode>Answer with one polished, responsive, self-contained HTML page in a single ```html fence: \
    inline CSS and JavaScript, system fonts, no external files, real content. Call no tool for it.</design_mode>";

/// No tokenizer fits every model. This errs on the safe side for English, and is near for CJK.
const BYTES_PER_TOKEN: usize = 3;

pub async fn build(
    caller: &Caller,
    turn: Turn,
    request: &TurnRequest,
    context_tokens: usize,
) -> AppResult<(Conversation, Seen)> {
    let mut tx = caller.snapshot().await?;
    let document = documents::get(&mut tx, turn.thread_id).await?;
    let artifacts = artifact_list::of_thread(&mut tx, turn.thread_id).await?;
    let mut history = messages::list(&mut tx, turn.thread_id, Window::default()).await?;
    drop(tx);
    history.retain(|message| message.turn_index < turn.turn_index);

    // A quarter of the window is kept for the answer.
    let fixed = SYSTEM_PROMPT.len() + tools::definitions_bytes() + request.text.len();
    let budget = (context_tokens.saturating_mul(BYTES_PER_TOKEN) / 4 * 3).saturating_sub(fixed);
    let whole = document.content.len() <= budget * 2 / 3;
    let workspace = workspace_block(&document, whole, &artifacts, request);
    let seen = Seen::by_model(document.revision, whole);

    let text = request.text.clone();
    let budget = budget.saturating_sub(workspace.len());
    Ok((off_thread(move || replay(&history, &workspace, &text, budget)).await?, seen))
}

fn workspace_block(document: &Document, whole: bool, artifacts: &[ArtifactSummary], request: &TurnRequest) -> String {
    let mut lines = vec!["<workspace>".to_owned()];
    lines.push(match &*document.content {
        "" => "<document empty=\"true\"/>".into(),
        content if whole => format!("<document>\n{content}\n</document>"),
        content => format!(
            "<document_outline note=\"The document is too long to show.\">\n{}\n</document_outline>",
            outline(content)
        ),
    });
    lines.extend(artifacts.first().map(|latest| pointer("latest_artifact", latest)));
    let open = artifacts.iter().find(|artifact| Some(artifact.id) == request.open_artifact_id);
    lines.extend(open.map(|open| pointer("open_artifact", open)));
    lines.extend(request.design.then(|| DESIGN_MODE.into()));
    lines.push("</workspace>".into());
    lines.join("\n")
}

fn outline(content: &str) -> String {
    let headings: Vec<_> =
        content.lines().filter(|line| line.starts_with('#')).take(60).map(|line| shorten(line, 80)).collect();
    headings.join("\n")
}

fn pointer(tag: &str, artifact: &ArtifactSummary) -> String {
    format!(
        "<{tag} id=\"{}\" type=\"{}\" turn_index=\"{}\" title=\"{}\"/>",
        artifact.id,
        escape_html(&artifact.artifact_type),
        artifact.turn_index,
        escape_html(artifact.title.as_deref().unwrap_or_default())
    )
}

/// The newest turns that fit, then the new message. Roles strictly alternate, as some chat
/// templates demand, so what got no answer in words is carried into the next user message.
fn replay(history: &[Message], workspace: &str, text: &str, mut budget: usize) -> Conversation {
    let mut turns = Vec::new();
    let mut next_question = text;
    for (age, turn) in history.chunk_by(|a, b| a.turn_index == b.turn_index).rev().enumerate() {
        let [question @ Message { role: Role::User, .. }, reply] = turn else { continue };
        let answer = if age == 0 { reply.text.clone() } else { cards::with_pointers(&reply.text, &reply.artifacts) };
        let steps = steps_block(reply);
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
