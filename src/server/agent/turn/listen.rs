//! Streams one model call into the reply, and gathers its tool calls: native, fenced or in its own syntax.

use serde_json::Value;

use super::narrator::{Narrator, StepKey};
use crate::domain::chat::calls::{CallSplitter, FenceSplitter, Heard, Written, read_arguments};
use crate::domain::chat::event::Reply;
use crate::domain::chat::think::{self, ThinkSplitter};
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::domain::model::ToolMode;
use crate::domain::text::without_nul;
use crate::server::agent::model::{Answer, Conversation, Failure, Model, Piece, Shape, ToolRequest};
use crate::server::agent::tools::{self, Tool};

pub struct Round {
    pub answer: Answer,
    /// Its text, with the calls still in it.
    pub said: String,
    /// The native ones come first.
    pub calls: Vec<Asked>,
}

pub struct Asked {
    pub step: StepKey,
    pub request: ToolRequest,
    /// It was written in reasoning, which showed only afterwards.
    pub is_draft: bool,
}

/// A call that was written as text.
struct InText {
    step: StepKey,
    /// With none, it is the next of the fenced ones.
    request: Option<ToolRequest>,
    /// How much had been said by then.
    at: usize,
}

struct Listener<'a> {
    narrator: &'a mut Narrator,
    written: CallSplitter,
    /// In text mode.
    fences: Option<FenceSplitter>,
    said: String,
    native: Vec<StepKey>,
    in_text: Vec<InText>,
}

/// `retrying` is the tool whose call has just failed. `None` when the turn is halted meanwhile.
pub async fn call(
    model: &Model,
    conversation: &Conversation,
    shape: Shape,
    retrying: Option<&Tool>,
    narrator: &mut Narrator,
) -> Result<Option<Round>, Failure> {
    let retrying = retrying.map(|tool| tool.name);
    // Arguments that were asked for go the way of a fence, which shows them as a draft.
    let expected = retrying.filter(|_| matches!(shape, Shape::Json(_)));
    let mut call = model.call(conversation, shape)?;
    let fences = (model.spec.tools == ToolMode::Text).then(|| FenceSplitter::new(tools::names(), expected));
    narrator.begin_call();
    let written = CallSplitter::new(tools::names(), retrying);
    let (said, native, in_text) = Default::default();
    let mut listener = Listener { narrator, written, fences, said, native, in_text };
    let mut thinking = ThinkSplitter::default();
    let live = listener.narrator.live.clone();
    let mut halting = std::pin::pin!(live.halting().cancelled());
    let outcome = loop {
        let piece = tokio::select! {
            biased;
            () = &mut halting => break Ok(None),
            piece = call.next() => piece,
        };
        match piece {
            Ok(Some(Piece::Text(text))) => listener.hear(thinking.push(&text)).await?,
            Ok(Some(Piece::Reasoning(reasoning))) => listener.narrator.reason(reasoning)?,
            // No tools were offered, and a result could not be sent back.
            Ok(Some(_)) if listener.fences.is_some() => {}
            Ok(Some(Piece::ToolCall(name))) => listener.native.push(listener.narrator.start_step(&name).await?),
            Ok(Some(Piece::Arguments(nth, json))) => listener.narrator.arguments(listener.native[nth], &json)?,
            Ok(None) => break call.finish().await.map(Some),
            Err(failure) => break Err(failure),
        }
    };
    listener.hear(thinking.finish()).await?;
    let last = listener.fences.as_mut().map(FenceSplitter::finish);
    listener.pass_on(last.unwrap_or_default()).await?;
    let last = listener.written.finish(!matches!(&outcome, Ok(Some(answer)) if !answer.hit_length_limit()));
    listener.tell(last).await?;
    match outcome? {
        Some(answer) => Ok(Some(listener.round(answer).await?)),
        None => Ok(None),
    }
}

impl Listener<'_> {
    async fn hear(&mut self, Reply { text, reasoning }: Reply) -> AppResult<()> {
        self.narrator.reason(reasoning)?;
        // By line, so that a call's place is known however much comes at once.
        for line in text.split_inclusive('\n') {
            self.said += line;
            limits::REPLY.check(self.said.len())?;
            let heard = self.fences.as_mut().map_or_else(|| vec![Heard::Text(line.into())], |fences| fences.push(line));
            self.pass_on(heard).await?;
        }
        Ok(())
    }

    async fn pass_on(&mut self, heard: Vec<Heard>) -> AppResult<()> {
        for heard in heard {
            match (heard, self.in_text.last()) {
                (Heard::Text(text), _) => {
                    let written = self.written.push(&text);
                    self.tell(written).await?;
                }
                (Heard::Opened(tool), _) => self.open(tool, None).await?,
                (Heard::Body(body), Some(call)) => self.narrator.arguments(call.step, &body)?,
                (Heard::Body(_), None) => {}
            }
        }
        Ok(())
    }

    async fn tell(&mut self, written: Vec<Written>) -> AppResult<()> {
        for written in written {
            match written {
                Written::Text(text) => self.narrator.say(text)?,
                Written::Call { name, arguments } => {
                    let arguments = arguments
                        .map(|given| tools::find(&name).into_iter().fold(given, |given, tool| tool.typed(given)));
                    self.open(&name.clone(), Some(ToolRequest { name, arguments })).await?;
                }
            }
        }
        Ok(())
    }

    async fn open(&mut self, tool: &str, request: Option<ToolRequest>) -> AppResult<()> {
        let step = self.narrator.start_step(tool).await?;
        self.in_text.push(InText { step, request, at: self.said.len() });
        Ok(())
    }

    async fn round(mut self, answer: Answer) -> AppResult<Round> {
        let native = if self.fences.is_some() { Vec::new() } else { answer.tool_requests() };
        for request in native.iter().skip(self.native.len()) {
            self.native.push(self.narrator.start_step(&request.name).await?);
        }
        let asked = |(step, request)| Asked { step, request, is_draft: false };
        let mut calls: Vec<_> = self.native.into_iter().zip(native).map(asked).collect();
        let mut fenced = self.fences.into_iter().flat_map(|fences| fences.calls).map(|call| {
            let sole = tools::find(call.tool).and_then(Tool::sole_argument);
            ToolRequest {
                name: call.tool.into(),
                arguments: read_arguments(&call, sole.as_deref(), answer.hit_length_limit()),
            }
        });
        let thought = think::unopened(&self.said).map_or(0, |(thought, _)| thought.len());
        for InText { step, request, at } in self.in_text {
            let request = request.or_else(|| fenced.next());
            calls.extend(request.map(|request| Asked { step, request, is_draft: at <= thought }));
        }
        for Asked { request, .. } in &mut calls {
            request.arguments = request.arguments.take().map(storable);
        }
        let said = think::answer(&self.said).to_owned();
        Ok(Round { said: if said.trim().is_empty() { self.said } else { said }, answer, calls })
    }
}

fn storable(value: Value) -> Value {
    match value {
        Value::String(text) => without_nul(&text).into(),
        Value::Array(items) => items.into_iter().map(storable).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, field)| (without_nul(&key), storable(field))).collect(),
        other => other,
    }
}
