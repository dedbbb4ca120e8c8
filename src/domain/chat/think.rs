//! Separates a leading `<think>` block, which some models write as text, from the answer. Where the server's
//! template has opened the block, only its end is written, and so it is known only afterwards.

use super::event::Reply;
use crate::domain::text::markdown::lines;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default)]
enum State {
    #[default]
    Undecided,
    Thinking,
    /// Dropping the blank lines between the block and the answer.
    Closed,
    Answering,
}

/// Gives the same result however the text is cut into pieces.
#[derive(Default)]
pub struct ThinkSplitter {
    state: State,
    /// What may yet turn out to be a tag.
    held: String,
}

impl ThinkSplitter {
    pub fn push(&mut self, piece: &str) -> Reply {
        let mut out = Reply::default();
        let only_space = self.held.ends_with(char::is_whitespace) && piece.trim().is_empty();
        self.held.push_str(piece);
        // Without this, a model stuck on white space would have all of it read again for each token.
        if only_space && matches!(self.state, State::Undecided) {
            return out;
        }
        if matches!(self.state, State::Undecided) {
            let start = self.held.trim_start();
            if let Some(thought) = start.strip_prefix(OPEN) {
                (self.held, self.state) = (thought.to_owned(), State::Thinking);
            } else if !OPEN.starts_with(start) {
                self.state = State::Answering;
            }
        }
        if matches!(self.state, State::Thinking) {
            if let Some((thought, answer)) = self.held.split_once(CLOSE) {
                out.reasoning = thought.to_owned();
                (self.held, self.state) = (answer.to_owned(), State::Closed);
            } else {
                let partial = (1..CLOSE.len()).find(|length| self.held.ends_with(&CLOSE[..*length]));
                out.reasoning = self.held.drain(..self.held.len() - partial.unwrap_or(0)).collect();
            }
        }
        if matches!(self.state, State::Closed) {
            self.held = self.held.trim_start().to_owned();
            if !self.held.is_empty() {
                self.state = State::Answering;
            }
        }
        if matches!(self.state, State::Answering) {
            out.text = std::mem::take(&mut self.held);
        }
        out
    }

    /// What was held back, once no more will come.
    pub fn finish(&mut self) -> Reply {
        let held = std::mem::take(&mut self.held);
        match self.state {
            State::Thinking => Reply { reasoning: held, ..Reply::default() },
            _ => Reply { text: held, ..Reply::default() },
        }
    }
}

/// A whole text without its leading block.
pub fn answer(text: &str) -> &str {
    match text.trim_start().strip_prefix(OPEN) {
        Some(thought) => thought.split_once(CLOSE).map_or("", |(_, answer)| answer.trim_start()),
        None => unopened(text).map_or(text, |(_, answer)| answer),
    }
}

/// The reasoning and the answer, of a text that ends a block which it never opened. A tag in code or in a
/// sentence is being talked about.
pub fn unopened(text: &str) -> Option<(&str, &str)> {
    let (mut at, mut in_fence) = (text.contains(CLOSE).then_some(0)?, false);
    for line in lines(text) {
        in_fence ^= line.trim_start().starts_with("```");
        if let Some((before, _)) = line.split_once(CLOSE).filter(|_| !in_fence) {
            let is_quoted = before.matches('`').count() % 2 == 1 || before.ends_with([' ', '"', '\'', '“', '(']);
            if before.trim().is_empty() || !is_quoted {
                let (thought, answer) = text.split_at(at + before.len());
                return (!thought.contains(OPEN)).then(|| (thought, answer[CLOSE.len()..].trim_start()));
            }
        }
        at += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_that_was_never_opened_ends_at_its_tag() {
        assert_eq!(unopened("Hm.\n```html\n<p>\n```\n</think>\n\nHi"), Some(("Hm.\n```html\n<p>\n```\n", "Hi")));
        assert_eq!(unopened("Hm.</think>Hi"), Some(("Hm.", "Hi")));
        for text in ["It ends with </think>", "Use `</think>`.", "```\n</think>\n```", "As in\n<think>\na\n</think>"] {
            assert_eq!(unopened(text), None, "{text}");
        }
    }

    #[test]
    fn the_split_does_not_depend_on_the_pieces() {
        for (whole, reasoning, text) in [
            ("\n<think>é </th in</think>\n\nHi <think>x</think>", "é </th in", "Hi <think>x</think>"),
            ("```\n<think>a</think>\n```", "", "```\n<think>a</think>\n```"),
            ("<think>cut </thi", "cut </thi", ""),
            (" <thin", "", " <thin"),
        ] {
            let chars: Vec<char> = whole.chars().collect();
            for size in 1..=chars.len() {
                let mut splitter = ThinkSplitter::default();
                let mut parts: Vec<_> =
                    chars.chunks(size).map(|piece| splitter.push(&String::from_iter(piece))).collect();
                parts.push(splitter.finish());
                assert_eq!(parts.iter().map(|part| &*part.reasoning).collect::<String>(), reasoning);
                assert_eq!(parts.iter().map(|part| &*part.text).collect::<String>(), text);
            }
            assert_eq!(answer(whole), text);
        }
    }
}
