//! One streaming request to a model, heard piece by piece.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use parking_lot::Mutex;
use rig_core::streaming::{CompletionStream, Item, Part, StreamEvent};
use tokio::time::{Instant, Sleep, sleep};

use super::line::Line;
use super::{Answer, Conversation, Failure, Model, Shape, plain_text};
use crate::domain::model::Provider;

/// Ollama and Gemini send nothing while the model writes a tool call, which may be a whole document.
const WRITING_PATIENCES: u32 = 12;

pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A call to this tool has begun.
    ToolCall(String),
    /// More of the nth call's arguments.
    Arguments(usize, String),
}

/// `None` is the end of the answer.
type Next = Result<Option<Piece>, Failure>;

/// What has come and is not yet passed on, in its order. The line adds plain text, and the library all else.
#[derive(Clone, Default)]
pub(super) struct Heard(Arc<Mutex<VecDeque<Next>>>);

impl Heard {
    pub fn add(&self, next: Next) {
        let mut waiting = self.0.lock();
        match (waiting.back_mut(), next) {
            (Some(Ok(Some(Piece::Text(text)))), Ok(Some(Piece::Text(more))))
            | (Some(Ok(Some(Piece::Reasoning(text)))), Ok(Some(Piece::Reasoning(more)))) => *text += &more,
            (_, next) => waiting.push_back(next),
        }
    }

    fn take(&self) -> Option<Next> {
        self.0.lock().pop_front()
    }

    fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    fn has_ended(&self) -> bool {
        matches!(self.0.lock().back(), Some(Ok(None) | Err(_)))
    }
}

/// Dropping it hangs up.
pub struct Call<'a> {
    model: &'a Model,
    stream: CompletionStream,
    line: Line,
    heard: Heard,
    text: String,
    calls: Vec<Part>,
    patience: Duration,
    silence: Pin<Box<Sleep>>,
}

impl Model {
    pub fn call(&self, conversation: &Conversation, shape: Shape) -> Result<Call<'_>, Failure> {
        let may_write_in_silence =
            matches!((self.spec.provider, &shape), (Provider::Ollama | Provider::Gemini, Shape::Tools(_)));
        let patience = self.patience.saturating_mul(if may_write_in_silence { WRITING_PATIENCES } else { 1 });
        let heard = Heard::default();
        let line = Line::to(self, &heard);
        let stream = self.stream(conversation, shape, line.clone()).map_err(|error| self.failure(&error))?;
        let silence = Box::pin(sleep(patience));
        Ok(Call { model: self, stream, line, heard, text: String::new(), calls: Vec::new(), patience, silence })
    }
}

impl Call<'_> {
    pub async fn next(&mut self) -> Next {
        if self.heard.is_empty() {
            self.wait_anew();
            poll_fn(|context| self.poll_piece(context)).await;
        }
        let piece = self.heard.take().expect("something was gathered")?;
        if let Some(Piece::Text(more)) = &piece {
            self.text += more;
        }
        Ok(piece)
    }

    pub async fn finish(self) -> Result<Answer, Failure> {
        let mut response = self.stream.finish().await.map_err(|error| self.model.failure(&error))?;
        if self.model.takes_chat_completions() {
            plain_text::put_back(&mut response, self.text);
        }
        self.model.judge(response)
    }

    fn wait_anew(&mut self) {
        self.silence.as_mut().reset(Instant::now() + self.patience);
    }

    fn poll_piece(&mut self, context: &mut Context) -> Poll<()> {
        self.read(context);
        if self.heard.is_empty() {
            if self.line.was_active() {
                self.wait_anew();
            }
            ready!(self.silence.as_mut().poll(context));
            self.heard.add(Err(self.model.silence(self.patience)));
        }
        Poll::Ready(())
    }

    /// As far as it can without waiting. The library's stream is also what reads the line.
    fn read(&mut self, context: &mut Context) {
        while !self.heard.has_ended()
            && let Poll::Ready(item) = self.stream.poll_next_unpin(context)
        {
            match item {
                Some(Ok(Item::Event(event))) => self.hear(event),
                Some(Ok(_)) => {}
                Some(Err(error)) => self.heard.add(Err(self.model.failure(&error))),
                None => self.heard.add(Ok(None)),
            }
        }
    }

    fn hear(&mut self, event: StreamEvent) {
        let piece = match event {
            StreamEvent::Text { text, .. } => Piece::Text(text),
            StreamEvent::Reasoning { text, .. } => Piece::Reasoning(text),
            StreamEvent::Start { part, name: Some(name), .. } => {
                self.calls.push(part);
                Piece::ToolCall(name.as_str().into())
            }
            StreamEvent::Arguments { part, json } => match self.calls.iter().position(|call| *call == part) {
                Some(nth) => Piece::Arguments(nth, json),
                None => return,
            },
            _ => return,
        };
        self.heard.add(Ok(Some(piece)));
    }
}
