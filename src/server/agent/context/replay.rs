//! Earlier turns, replayed as what was said. What was done in them is noted on the user's side.

use super::files::{Question, Shown};
use super::sources::defused;
use crate::domain::artifact::detect::cards;
use crate::domain::chat::message::{Message, Role, Step, StepStatus};
use crate::domain::text::{cut, shorten};
use crate::server::agent::model::Conversation;

/// What an attachment's tags take.
const TAG_BYTES: usize = 100;
const PASSAGE_BYTES: usize = 1_000;

/// Each question with its reply, oldest first.
pub fn turns(history: &[Message]) -> impl DoubleEndedIterator<Item = (&Message, &Message)> {
    history.chunk_by(|a, b| a.turn_index == b.turn_index).filter_map(|turn| match turn {
        [asked @ Message { role: Role::User, .. }, reply] => Some((asked, reply)),
        _ => None,
    })
}

#[derive(Default)]
pub struct Kept<'a> {
    /// Newest first: the question, the answer and its steps.
    turns: Vec<(&'a Message, String, String)>,
    /// Without their files.
    pub bytes: usize,
    pub first_turn: Option<i32>,
}

/// The newest turns, up to `most`, that fit in `budget` bytes. `asking` is the new message.
pub fn newest<'a>(history: &'a [Message], asking: &'a str, budget: usize, most: usize) -> Kept<'a> {
    let (mut kept, mut next_text) = (Kept::default(), asking);
    for (asked, reply) in turns(history).rev().take(most) {
        let (left, is_latest) = (budget - kept.bytes, kept.turns.is_empty());
        let steps = steps_block(reply, if is_latest { left / 3 } else { 0 });
        let fixed = passage(asked).len() + asked.text.len() + asked.attachments.len() * TAG_BYTES + steps.len();
        let answer = answer(reply, is_latest.then(|| left.saturating_sub(fixed)));
        let asked_again = std::mem::replace(&mut next_text, &asked.text) == asked.text;
        let bytes = fixed + answer.len();
        // A message that got nothing, such as one too long for any window, must not push the rest out.
        if !(answer.trim().is_empty() && steps.is_empty() && (asked_again || bytes > left)) {
            if bytes > left {
                break;
            }
            kept.bytes += bytes;
            kept.turns.push((asked, answer, steps));
        }
        kept.first_turn = Some(asked.turn_index);
    }
    kept
}

/// The words that were selected for a message, without which its "this" means nothing.
pub fn passage(asked: &Message) -> String {
    let quoted = asked.selection.as_ref().map(|selection| defused(&cut(selection.text.trim(), PASSAGE_BYTES)));
    quoted.map(|quoted| format!("<was_selected>\n{quoted}\n</was_selected>\n\n")).unwrap_or_default()
}

/// The latest has `room`. A follow-up is about it, so part of it is better than none: its start, or its end
/// where that is to be continued.
fn answer(reply: &Message, room: Option<usize>) -> String {
    if room.is_some_and(|room| reply.text.len() <= room) {
        return reply.text.clone();
    }
    let answer = cards::with_pointers(&reply.text, &reply.artifacts);
    let Some(part) = room.filter(|room| answer.len() > *room).map(|room| room * 2 / 3) else { return answer };
    match reply.report.as_ref().is_some_and(|report| report.cut_off || report.out_of_calls) {
        true => format!("…{}", &answer[answer.ceil_char_boundary(answer.len() - part)..]),
        false => cut(&answer, part),
    }
}

impl Kept<'_> {
    /// `carried` comes before the first of them. Roles strictly alternate, as some chat templates demand, so
    /// what got no answer in words is carried into the next user message. Gives what is left over for the last.
    pub fn add_to<'a>(
        self,
        conversation: &mut Conversation,
        files: &Shown<'a>,
        mut carried: Question<'a>,
    ) -> Question<'a> {
        for (asked, answer, steps) in self.turns.into_iter().rev() {
            carried.text += &passage(asked);
            files.add_message(asked, &mut carried);
            if answer.trim().is_empty() {
                carried.text += "\n\n";
            } else {
                let Question { text, images } = std::mem::take(&mut carried);
                conversation.add_user(text, &images);
                conversation.add_assistant(answer);
            }
            carried.text += &steps;
        }
        carried
    }
}

/// One line a step. The latest have their arguments and results too, as far as `room` bytes go.
pub fn step_lines(steps: &[Step], mut room: usize) -> String {
    let mut lines = Vec::new();
    for step in steps.iter().rev() {
        let outcome = if step.status == StepStatus::Done { "" } else { " failed" };
        let id = step.artifact.map(|pick| format!(" (artifact {})", pick.id)).unwrap_or_default();
        let found = step.arguments.as_ref().zip(step.result.as_ref());
        let found = found.map(|(arguments, result)| format!("  {arguments} gave {result}\n").replace('<', "\\u003c"));
        let found = found.filter(|found| found.len() <= room).unwrap_or_default();
        room -= found.len();
        lines.push(format!("{}{outcome}: {}{id}\n{found}", step.tool, shorten(&step.summary, 200)));
    }
    lines.into_iter().rev().collect()
}

fn steps_block(reply: &Message, room: usize) -> String {
    let mut lines = step_lines(&reply.steps, room);
    for found in cards::detected(&reply.artifacts) {
        let title = found.title.as_deref().unwrap_or_default();
        lines +=
            &format!("Saved from your reply: {title:?} (artifact {}, version {})\n", found.artifact_id, found.version);
    }
    if lines.is_empty() { lines } else { format!("<steps>\n{lines}</steps>\n\n") }
}
