//! Reads the Chat Completions events that hold nothing but text, which is nearly all of them. The client library
//! builds several JSON trees for each event, and that would be most of a token's cost.

use axum::body::Bytes;
use futures::Stream;
use rig_core::completion::CompletionResponse;
use rig_core::http_client::Result;
use rig_core::message::AssistantContent;
use serde::Deserialize;

/// Gives each plain event's text to `hear`, and leaves the other events for the library. The first text is left too,
/// so that the library's answer has a place for text.
pub fn take_out(body: impl Stream<Item = Result<Bytes>>, hear: impl Fn(String)) -> impl Stream<Item = Result<Bytes>> {
    async_stream::try_stream! {
        let (mut event, mut has_begun) = (Vec::new(), false);
        for await bytes in body {
            for line in bytes?.split_inclusive(|byte| *byte == b'\n') {
                event.extend_from_slice(line);
                if !event.ends_with(b"\n\n") && !event.ends_with(b"\n\r\n") {
                    continue;
                }
                // llama.cpp before September 2025 names its errors so, and the library would pass over them.
                if let Some(error) = event.strip_prefix(b"error:") {
                    event = [b"data: {\"error\":", error.trim_ascii(), b"}\n\n"].concat();
                }
                match text_of(&event) {
                    Some(text) if has_begun => hear(text),
                    text => {
                        has_begun |= text.is_some_and(|text| !text.is_empty());
                        yield Bytes::copy_from_slice(&event);
                    }
                }
                event.clear();
            }
        }
        yield event.into();
    }
}

/// Puts the whole text where the library's answer has the part that it was left.
pub fn put_back(response: &mut CompletionResponse, whole: String) {
    let mut whole = Some(whole);
    response.choice.retain_mut(|part| match part {
        AssistantContent::Text(left) => whole.take().map(|whole| left.text = whole).is_some(),
        _ => true,
    });
}

fn text_of(event: &[u8]) -> Option<String> {
    let TextEvent { choices: [choice], .. } = serde_json::from_slice(event.strip_prefix(b"data:")?).ok()?;
    (choice.index == 0).then_some(choice.delta.content)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_event_of_text_alone_is_plain() {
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
            assert_eq!(text_of(format!("data: {event}\n\n").as_bytes()), takes.then(|| "é".into()), "{event}");
        }
    }
}
