//! Earlier turns, replayed as what was said. What was done in them is noted on the user's side.

use std::collections::HashMap;
use std::fmt::Write;

use crate::domain::attachment::File;
use crate::domain::detect::cards;
use crate::domain::ids::AttachmentId;
use crate::domain::message::{Message, Role, StepStatus};
use crate::domain::text::{escape_html, shorten};
use crate::server::agent::model::Conversation;

pub type Files = HashMap<AttachmentId, File>;

/// Hosted providers cap a request's size and its number of images.
pub const MOST_FILES: usize = 12;
/// About what providers count for a large image.
const IMAGE_BYTES: usize = 1_600 * super::BYTES_PER_TOKEN;

/// A user's message with its files. One that is not at hand is named in its place.
#[derive(Default)]
pub struct Question<'a> {
    text: String,
    images: Vec<&'a File>,
}

impl<'a> Question<'a> {
    pub fn of(message: &Message, files: &'a Files) -> Self {
        let mut question = Self::default();
        for listed in &message.attachments {
            let name = escape_html(&listed.name);
            question.text += &match files.get(&listed.id).map(|file| (file, file.text())) {
                Some((_, Some(text))) => format!("<file name=\"{name}\">\n{text}\n</file>\n\n"),
                Some((image, None)) => {
                    question.images.push(image);
                    format!("<image name=\"{name}\"/>\n\n")
                }
                None => format!("<file name=\"{name}\" note=\"Not shown.\"/>\n\n"),
            };
        }
        question.text += &message.text;
        question
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.images.len() * IMAGE_BYTES
    }
}

#[derive(Default)]
pub struct Kept<'a> {
    /// Newest first: the question, the answer and its steps.
    turns: Vec<(Question<'a>, String, String)>,
    pub bytes: usize,
    pub first_turn: Option<i32>,
}

/// The newest turns that fit in `budget` bytes.
pub fn newest<'a>(history: &[Message], files: &'a Files, asking: &Question, budget: usize) -> Kept<'a> {
    static NO_FILES: std::sync::LazyLock<Files> = std::sync::LazyLock::new(Files::new);
    let mut kept = Kept::default();
    let mut next_text = None;
    for (age, turn) in history.chunk_by(|a, b| a.turn_index == b.turn_index).rev().enumerate() {
        let [asked @ Message { role: Role::User, .. }, reply] = turn else { continue };
        let (steps, left) = (steps_block(reply), budget - kept.bytes);
        let question = Some(Question::of(asked, files))
            .filter(|question| question.bytes() + steps.len() < left * 3 / 4)
            .unwrap_or_else(|| Question::of(asked, &NO_FILES));
        let room = left.saturating_sub(question.bytes() + steps.len());
        let mut answer = if age == 0 && reply.text.len() <= room {
            reply.text.clone()
        } else {
            cards::with_pointers(&reply.text, &reply.artifacts)
        };
        // A follow-up is about the latest turn, so part of that is better than none: its start, or
        // its end where that is to be continued.
        if age == 0 && answer.len() > room {
            answer = match reply.report.as_ref().is_some_and(|report| report.cut_off) {
                true => format!("…{}", &answer[answer.ceil_char_boundary(answer.len() - room * 2 / 3)..]),
                false => format!("{}…", &answer[..answer.floor_char_boundary(room * 2 / 3)]),
            };
        }
        let asked_again =
            next_text.replace(&asked.text).map_or(asking.text.ends_with(&asked.text), |next| *next == asked.text);
        let bytes = question.bytes() + answer.len() + steps.len();
        // A message that got nothing, such as one too long for any window, must not push the rest out.
        if !(answer.trim().is_empty() && steps.is_empty() && (asked_again || bytes > left)) {
            if bytes > left {
                break;
            }
            kept.bytes += bytes;
            kept.turns.push((question, answer, steps));
        }
        kept.first_turn = Some(asked.turn_index);
    }
    kept
}

impl<'a> Kept<'a> {
    /// Roles strictly alternate, as some chat templates demand, so what got no answer in words is
    /// carried into the next user message.
    pub fn add_to(self, conversation: &mut Conversation, workspace: &str, asking: Question<'a>) {
        let mut carried = Question::default();
        for (question, answer, steps) in self.turns.into_iter().rev() {
            carried.text += &question.text;
            carried.images.extend(question.images);
            if answer.trim().is_empty() {
                carried.text += "\n\n";
            } else {
                let Question { text, images } = std::mem::take(&mut carried);
                conversation.add_user(text, &images);
                conversation.add_assistant(answer);
            }
            carried.text += &steps;
        }
        carried.images.extend(asking.images);
        conversation.add_user(format!("{workspace}\n\n{}{}", carried.text, asking.text), &carried.images);
    }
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
