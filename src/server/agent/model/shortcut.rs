//! A way round the client library for Chat Completions events that hold nothing but text, which is
//! nearly all of them. The library builds several JSON trees for each event, and that would be most
//! of a token's cost. It is given the same text later, as one event, so its answer is whole.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Default)]
pub struct Shortcut(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Whether the library has been given whole events, and at least one.
    between_events: bool,
    /// Text that the library has not been given yet, and how much of it has been taken from here.
    held: String,
    taken: usize,
    /// How much of the text that the library tells next has been taken already.
    repeated: usize,
}

/// `Option<()>` fits only a null or a missing field, so an event with any more in it fails to parse.
#[derive(Deserialize)]
#[expect(dead_code)]
struct TextEvent {
    choices: [Choice; 1],
    error: Option<()>,
    usage: Option<()>,
}

#[derive(Deserialize)]
#[expect(dead_code)]
struct Choice {
    #[serde(default)]
    index: u8,
    delta: Delta,
    finish_reason: Option<()>,
    error: Option<()>,
    usage: Option<()>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code)]
struct Delta {
    content: String,
    role: Option<serde::de::IgnoredAny>,
    reasoning: Option<()>,
    reasoning_content: Option<()>,
    tool_calls: Option<()>,
    refusal: Option<()>,
}

/// The first event's text, if that is all it has, and its length.
fn text_event(bytes: &[u8]) -> Option<(String, usize)> {
    let end = bytes.iter().position(|byte| *byte == b'\n').filter(|end| bytes.get(end + 1) == Some(&b'\n'))?;
    let TextEvent { choices: [choice], .. } = serde_json::from_slice(bytes[..end].strip_prefix(b"data: ")?).ok()?;
    (choice.index == 0).then_some((choice.delta.content, end + 2))
}

impl Shortcut {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Holds back the text that the bytes start with, and gives what is left for the library.
    pub fn sift(&self, mut bytes: &[u8]) -> Option<Bytes> {
        let mut state = self.state();
        while let Some((text, length)) = state.between_events.then(|| text_event(bytes)).flatten() {
            state.held += &text;
            bytes = &bytes[length..];
        }
        if bytes.is_empty() {
            return None;
        }
        state.between_events = bytes.ends_with(b"\n\n");
        drop(state);
        Some([&self.release(), bytes].concat().into())
    }

    pub fn release(&self) -> Bytes {
        let mut state = self.state();
        state.repeated += std::mem::take(&mut state.taken);
        match std::mem::take(&mut state.held) {
            text if text.is_empty() => Bytes::new(),
            text => {
                let choices = json!([{"index": 0, "delta": {"content": text}}]);
                format!("data: {}\n\n", json!({"object": "chat.completion.chunk", "choices": choices})).into()
            }
        }
    }

    /// The text that has come since the last call. Call it when the library has nothing more to tell.
    pub fn take(&self) -> Option<String> {
        let mut state = self.state();
        let text = state.held[state.taken..].to_owned();
        state.taken = state.held.len();
        Some(text).filter(|text| !text.is_empty())
    }

    /// Of text that the library tells, the part that has not been taken already.
    pub fn unheard(&self, mut text: String) -> String {
        let mut state = self.state();
        let repeated = text.floor_char_boundary(state.repeated);
        state.repeated -= repeated;
        text.split_off(repeated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_event_of_text_alone_takes_the_shortcut() {
        for (event, takes) in [
            (
                r#"{"id": "a", "choices": [{"index": 0, "delta": {"content": "é"}, "logprobs": null, "finish_reason": null}], "usage": null}"#,
                true,
            ),
            (
                r#"{"choices": [{"delta": {"role": "assistant", "content": "é", "reasoning_content": null, "tool_calls": null}}]}"#,
                true,
            ),
            (r#"{"choices": [{"delta": {"content": "é"}, "finish_reason": "length"}]}"#, false),
            (r#"{"choices": [{"delta": {"content": "é", "reasoning": "Hm"}}]}"#, false),
            (r#"{"choices": [{"delta": {"content": "é", "tool_calls": [{}]}}]}"#, false),
            (r#"{"choices": [{"delta": {"content": "é", "anything": 1}}]}"#, false),
            (r#"{"choices": [{"delta": {"content": "é"}}], "usage": {}}"#, false),
            (r#"{"choices": [{"delta": {"content": "é"}}], "error": {}}"#, false),
            (r#"{"choices": [{"index": 1, "delta": {"content": "é"}}]}"#, false),
        ] {
            assert_eq!(
                text_event(format!("data: {event}\n\n").as_bytes()).map(|(text, _)| text),
                takes.then(|| "é".into()),
                "{event}"
            );
        }
    }
}
