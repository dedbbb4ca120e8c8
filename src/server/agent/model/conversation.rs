//! What the model is sent: an opening, which can be fitted again, and this turn's rounds, which stay exact.

use base64::prelude::*;
use rig_core::message::{ImageMediaType, Message, MimeType, ToolResultContent, UserContent};

use super::Answer;
use crate::domain::attachment::File;

#[derive(Default)]
pub struct Conversation {
    opening: Vec<Message>,
    rounds: Vec<Message>,
    /// About how much of the window the rounds take.
    pub round_bytes: usize,
}

impl Conversation {
    /// Drops the opening, for another to be added.
    pub fn open(&mut self, system: &str) {
        self.opening = vec![Message::system(system)];
    }

    pub fn add_user(&mut self, text: String, images: &[&File]) {
        let image = |file: &&File| {
            let media_type = ImageMediaType::from_mime_type(&file.media_type);
            UserContent::image_base64(BASE64_STANDARD.encode(&file.bytes), media_type, None)
        };
        self.opening
            .push(Message::User { content: images.iter().map(image).chain([UserContent::text(text)]).collect() });
    }

    pub fn add_assistant(&mut self, text: String) {
        self.opening.push(Message::assistant(text));
    }

    /// An answer exactly as it came, signatures included, and one result for each of its tool calls.
    pub fn add_round(&mut self, answer: &Answer, results: Vec<String>) {
        let called = answer.0.tool_calls().map(|call| serde_json::json!(call.function.arguments).to_string().len());
        self.round_bytes += called.chain(results.iter().map(String::len)).sum::<usize>();
        let results =
            answer.0.tool_calls().zip(results).map(|(call, result)| call.result(vec![ToolResultContent::text(result)]));
        self.rounds.extend(answer.0.message());
        self.rounds.push(Message::tool_results(results.collect()));
    }

    /// The same in text mode, where the results come as the user's words.
    pub fn add_text_round(&mut self, said: String, results: String) {
        self.round_bytes += said.len() + results.len();
        self.rounds.extend([Message::assistant(said), Message::user(results)]);
    }

    pub(super) fn messages(&self) -> Vec<Message> {
        [&self.opening[..], &self.rounds].concat()
    }
}
