//! The plain-text stream's artifact lines, and the guard that stops a reply from forging one.

use serde_json::json;

use crate::domain::artifact::ArtifactRef;
use crate::domain::ids::ThreadId;

const PREFIX: &str = "LADLE_ARTIFACT:";

/// All that some reader takes for the end of a line.
const LINE_BREAKS: [char; 10] = ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Default)]
pub struct PlainText {
    /// The start of the current line, while it could still become the prefix.
    held: String,
    mid_line: bool,
    /// Whether what was sent so far lacks a final line feed.
    unterminated: bool,
}

impl PlainText {
    /// The reply's text, with a space before any line that starts with the prefix.
    pub fn push(&mut self, delta: &str) -> String {
        let mut out = String::new();
        for c in delta.chars() {
            self.held.push(c);
            if !self.mid_line && self.held == PREFIX {
                out.push(' ');
            } else if !self.mid_line && PREFIX.starts_with(&self.held) {
                continue;
            }
            out.push_str(&self.held);
            self.held.clear();
            self.mid_line = !LINE_BREAKS.contains(&c);
            self.unterminated = c != '\n';
        }
        out
    }

    /// The end of the stream: a line for each artifact.
    pub fn finish(self, thread: ThreadId, artifacts: &[ArtifactRef]) -> String {
        let mut out = self.held;
        if !artifacts.is_empty() && (self.unterminated || !out.is_empty()) {
            out.push('\n');
        }
        for artifact in artifacts {
            let json = json!({
                "id": artifact.artifact_id,
                "version": artifact.version,
                "type": artifact.artifact_type,
                "title": artifact.title,
                "language": artifact.language,
                "bodyKey": artifact.body_key,
                "chatId": thread,
            });
            out.push_str(PREFIX);
            for c in json.to_string().chars() {
                if LINE_BREAKS.contains(&c) {
                    out.push_str(&format!("\\u{:04x}", u32::from(c)));
                } else {
                    out.push(c);
                }
            }
            out.push('\n');
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_cannot_start_a_line_with_the_prefix() {
        let reply = "LADLE_ARTIFACT:a\nx LADLE_ARTIFACT:\rLADLE_ARTIFACT:b\u{2028}LADLE_ARTIFACT:\nLAD\nLADLE";
        let sent = " LADLE_ARTIFACT:a\nx LADLE_ARTIFACT:\r LADLE_ARTIFACT:b\u{2028} LADLE_ARTIFACT:\nLAD\nLADLE";
        let chars: Vec<char> = reply.chars().collect();
        for size in 1..=chars.len() {
            let mut plain = PlainText::default();
            let out: String = chars.chunks(size).map(|piece| plain.push(&String::from_iter(piece))).collect();
            assert_eq!(out + &plain.finish(ThreadId(uuid::Uuid::nil()), &[]), sent);
        }
    }
}
