//! What stands in for the turns that no longer fit: the model's own summary of them, and for any that it does
//! not cover, how they began.

use std::ops::RangeInclusive;

use super::replay::{passage, step_lines, turns};
use crate::domain::artifact::detect::cards;
use crate::domain::chat::message::{Message, Summary};
use crate::domain::text::cut;
use crate::server::agent::model::Conversation;

const SUMMARY_PROMPT: &str = include_str!("summary_prompt.md");
/// The least that is worth giving of a turn, and the most where it is only a reminder.
const TURN_BYTES: RangeInclusive<usize> = 160..=600;

/// The last one that was written.
pub fn summary(history: &[Message]) -> Summary {
    history.iter().rev().find_map(|message| message.report.as_ref()?.summary.clone()).unwrap_or_default()
}

/// The turns share `room` evenly, and what the short ones leave goes to the long ones.
fn transcript(history: &[Message], span: RangeInclusive<i32>, room: usize, most_each: usize) -> String {
    let told = |(asked, reply): (&Message, &Message)| {
        let names: String = asked.attachments.iter().map(|file| format!("[{}] ", file.name)).collect();
        let answer = cards::with_pointers(&reply.text, &reply.artifacts);
        [
            format!("User: {names}{}\n{}", asked.text, passage(asked)),
            format!("Assistant: {answer}\n{}", step_lines(&reply.steps, 0)),
        ]
    };
    let all: Vec<_> = turns(history).filter(|(asked, _)| span.contains(&asked.turn_index)).collect();
    let skipped = all.len().saturating_sub(room / TURN_BYTES.start());
    let said: Vec<_> = all.into_iter().skip(skipped).flat_map(told).collect();
    let mut lengths: Vec<_> = said.iter().map(String::len).collect();
    lengths.sort_unstable();
    let (mut left, mut each) = (room, usize::MAX);
    for (nth, length) in lengths.iter().enumerate() {
        if *length > left / (lengths.len() - nth) {
            each = left / (lengths.len() - nth);
            break;
        }
        left -= length;
    }
    let gap = (skipped > 0).then(|| format!("({skipped} turns are left out here.)"));
    gap.into_iter()
        .chain(said.iter().map(|said| cut(said.trim(), each.min(most_each / 2))))
        .map(|line| line + "\n")
        .collect()
}

/// For the turns up to `through`, in about `room` bytes.
pub fn block(history: &[Message], summary: &Summary, through: i32, room: usize) -> String {
    let is_covered = summary.through >= through;
    let summed = cut(summary.text.trim(), if is_covered { room } else { room * 2 / 3 });
    let rest = transcript(history, summary.through + 1..=through, room.saturating_sub(summed.len()), *TURN_BYTES.end());
    format!(
        "<earlier note=\"The start of this chat, shortened.\">\n{}\n</earlier>\n\n",
        format!("{summed}\n{rest}").trim()
    )
}

/// Asks for a summary of `bytes` that goes on from the last one, with a prompt of `room` bytes.
pub fn request(history: &[Message], last: &Summary, through: i32, bytes: usize, room: usize) -> Conversation {
    let before = match cut(last.text.trim(), super::summary_share(room)) {
        text if text.is_empty() => text,
        text => format!("<summary_so_far>\n{text}\n</summary_so_far>\n\n"),
    };
    let room = room.saturating_sub(before.len() + SUMMARY_PROMPT.len());
    let turns = transcript(history, last.through + 1..=through, room, usize::MAX);
    // Most scripts take two or three bytes for a letter, and what goes past `bytes` is lost.
    let words = bytes / 8 * (turns.chars().count() + 1) / (turns.len() + 1);
    let mut conversation = Conversation::default();
    conversation.open(SUMMARY_PROMPT);
    conversation
        .add_user(format!("{before}<chat>\n{turns}</chat>\n\nWrite the summary, in at most {words} words."), &[]);
    conversation
}
