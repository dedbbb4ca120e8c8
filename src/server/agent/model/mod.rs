//! The model client. The client library's types stay inside this module.

mod complaint;
mod conversation;
mod ending;
mod failure;
mod line;
mod probe;
mod protocol;
mod shortcut;

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use rig_core::completion::CompletionResponse;
use rig_core::streaming::{CompletionStream, Item, Part, StreamEvent};
use rig_reqwest::reqwest;
use serde_json::Value;
use tokio::time::{Instant, Sleep, sleep};

pub use conversation::Conversation;
pub use failure::{Cause, Failure};
use line::Line;
use shortcut::Shortcut;

use crate::domain::model::{ModelSpec, Provider};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Ollama sends nothing while its model writes a tool call, which may be a whole document.
const OLLAMA_PATIENCES: u32 = 12;

/// What all models share.
#[derive(Clone)]
pub struct Transport {
    http: reqwest::Client,
    patience: Duration,
}

impl Transport {
    /// It follows no redirect, which could take a key to another host.
    pub fn new(patience_seconds: u64) -> anyhow::Result<Self> {
        let http =
            reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(reqwest::redirect::Policy::none());
        Ok(Self { http: http.build()?, patience: Duration::from_secs(patience_seconds) })
    }
}

#[derive(Clone)]
pub struct Model {
    pub spec: ModelSpec,
    api_key: String,
    /// Whether it is set on the Settings page, and not by variables.
    in_settings: bool,
    transport: Transport,
}

#[derive(Clone)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

/// What a call may answer with, beside text.
pub enum Shape {
    Free,
    Tools(Vec<ToolSpec>),
    /// Nothing but JSON of this schema, where the server can see to that.
    Json(Value),
}

impl Model {
    pub fn new(spec: ModelSpec, api_key: String, in_settings: bool, transport: Transport) -> Self {
        Self { spec, api_key, in_settings, transport }
    }

    pub fn call(&self, conversation: &Conversation, shape: Shape) -> Result<Call<'_>, Failure> {
        let may_write_in_silence = self.spec.provider == Provider::Ollama && matches!(shape, Shape::Tools(_));
        let patience = self.transport.patience.saturating_mul(if may_write_in_silence { OLLAMA_PATIENCES } else { 1 });
        let line = Line::to(self);
        let stream = self.stream(conversation, shape, line.clone()).map_err(|error| self.failure(&error))?;
        Ok(Call { model: self, stream, line, patience, silence: Box::pin(sleep(patience)), calls: Vec::new() })
    }
}

pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A call to this tool has begun.
    ToolCall(String),
    /// More of the nth call's arguments.
    Arguments(usize, String),
}

/// One streaming request. Dropping it hangs up.
pub struct Call<'a> {
    model: &'a Model,
    stream: CompletionStream,
    line: Line,
    patience: Duration,
    silence: Pin<Box<Sleep>>,
    calls: Vec<Part>,
}

impl Call<'_> {
    pub async fn next(&mut self) -> Result<Option<Piece>, Failure> {
        self.wait_anew();
        std::future::poll_fn(|context| self.poll_next(context)).await
    }

    fn wait_anew(&mut self) {
        self.silence.as_mut().reset(Instant::now() + self.patience);
    }

    fn poll_next(&mut self, context: &mut Context) -> Poll<Result<Option<Piece>, Failure>> {
        loop {
            let Poll::Ready(item) = self.stream.poll_next_unpin(context) else {
                if let Some(text) = self.line.shortcut.as_ref().and_then(Shortcut::take) {
                    return Poll::Ready(Ok(Some(Piece::Text(text))));
                }
                if self.line.was_active() {
                    self.wait_anew();
                }
                ready!(self.silence.as_mut().poll(context));
                return Poll::Ready(Err(self.model.silence(self.patience)));
            };
            self.wait_anew();
            let event = match item.transpose().map_err(|error| self.model.failure(&error))? {
                None => return Poll::Ready(Ok(None)),
                Some(Item::Event(event)) => event,
                Some(_) => continue,
            };
            return Poll::Ready(Ok(Some(match event {
                StreamEvent::Text { text, .. } => Piece::Text(match &self.line.shortcut {
                    Some(shortcut) => shortcut.unheard(text),
                    None => text,
                }),
                StreamEvent::Reasoning { text, .. } => Piece::Reasoning(text),
                StreamEvent::Start { part, name: Some(name), .. } => {
                    self.calls.push(part);
                    Piece::ToolCall(name.as_str().into())
                }
                StreamEvent::Arguments { part, json } => match self.calls.iter().position(|call| *call == part) {
                    Some(nth) => Piece::Arguments(nth, json),
                    None => continue,
                },
                _ => continue,
            })));
        }
    }

    pub async fn finish(self) -> Result<Answer, Failure> {
        self.model.judge(self.stream.finish().await.map_err(|error| self.model.failure(&error))?)
    }
}

pub struct Answer {
    response: CompletionResponse,
    is_cut: bool,
}

pub struct ToolRequest {
    pub name: String,
    /// `None` when they were cut off or malformed, even if the library could patch them.
    pub arguments: Option<Value>,
}

impl Answer {
    pub fn tool_requests(&self) -> Vec<ToolRequest> {
        let request = |call: &rig_core::message::ToolCall| ToolRequest {
            name: call.function.name.as_str().into(),
            arguments: call.function.invalid_arguments.is_none().then(|| call.function.arguments.clone().into()),
        };
        self.response.tool_calls().map(request).collect()
    }

    pub fn hit_length_limit(&self) -> bool {
        self.is_cut
    }

    /// In and out.
    pub fn tokens(&self) -> [Option<u64>; 2] {
        [self.response.usage.input_tokens, self.response.usage.output_tokens]
    }
}

#[cfg(test)]
mod tests;
