//! Streams one model call into the reply, and gathers its tool calls, native or fenced.

use serde_json::Value;

use super::narrator::{Narrator, StepKey};
use crate::domain::calls::{FenceSplitter, Heard, read_arguments};
use crate::domain::error::AppResult;
use crate::domain::event::Reply;
use crate::domain::model::ToolMode;
use crate::domain::text::without_nul;
use crate::domain::think::ThinkSplitter;
use crate::server::agent::model::{Answer, Conversation, Failure, Model, Piece, Shape, ToolRequest};
use crate::server::agent::tools::{self, Tool};

pub struct Round {
    pub answer: Answer,
    /// In text mode, its text with the fences still in it.
    pub said: String,
    pub calls: Vec<(StepKey, ToolRequest)>,
}

struct Listener<'a> {
    narrator: &'a mut Narrator,
    /// In text mode.
    fences: Option<FenceSplitter>,
    said: String,
    steps: Vec<StepKey>,
}

/// `None` when the turn is halted meanwhile.
pub async fn call(
    model: &Model,
    conversation: &Conversation,
    shape: Shape,
    expecting: Option<&Tool>,
    narrator: &mut Narrator,
) -> Result<Option<Round>, Failure> {
    let mut call = model.call(conversation, shape)?;
    let names = || tools::TOOLS.iter().map(|tool| tool.name).collect();
    let fences =
        (model.spec.tools == ToolMode::Text).then(|| FenceSplitter::new(names(), expecting.map(|tool| tool.name)));
    narrator.begin_call();
    let mut listener = Listener { narrator, fences, said: String::new(), steps: Vec::new() };
    let mut thinking = ThinkSplitter::default();
    let live = listener.narrator.live.clone();
    let mut halting = std::pin::pin!(live.halting());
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
            Ok(Some(Piece::ToolCall(name))) => listener.steps.push(listener.narrator.start_step(&name).await?),
            Ok(Some(Piece::Arguments(nth, json))) => listener.narrator.arguments(listener.steps[nth], &json)?,
            Ok(None) => break call.finish().await.map(Some),
            Err(failure) => break Err(failure),
        }
    };
    listener.hear(thinking.finish()).await?;
    let last = listener.fences.as_mut().map(FenceSplitter::finish);
    listener.pass_on(last.unwrap_or_default()).await?;
    match outcome? {
        Some(answer) => Ok(Some(listener.round(answer).await?)),
        None => Ok(None),
    }
}

impl Listener<'_> {
    async fn hear(&mut self, Reply { text, reasoning }: Reply) -> AppResult<()> {
        self.narrator.reason(reasoning)?;
        let Some(fences) = &mut self.fences else { return self.narrator.say(text) };
        self.said += &text;
        let heard = fences.push(&text);
        self.pass_on(heard).await
    }

    async fn pass_on(&mut self, heard: Vec<Heard>) -> AppResult<()> {
        for heard in heard {
            match (heard, self.steps.last()) {
                (Heard::Text(text), _) => self.narrator.say(text)?,
                (Heard::Opened(tool), _) => self.steps.push(self.narrator.start_step(tool).await?),
                (Heard::Body(body), Some(step)) => self.narrator.arguments(*step, &body)?,
                (Heard::Body(_), None) => {}
            }
        }
        Ok(())
    }

    async fn round(mut self, answer: Answer) -> AppResult<Round> {
        let fenced = |call: &crate::domain::calls::FencedCall| {
            let sole = tools::find(call.tool).and_then(Tool::sole_argument);
            ToolRequest {
                name: call.tool.into(),
                arguments: read_arguments(call, sole.as_deref(), answer.hit_length_limit()),
            }
        };
        let mut requests =
            self.fences.map_or_else(|| answer.tool_requests(), |fences| fences.calls.iter().map(fenced).collect());
        for request in &mut requests {
            request.arguments = request.arguments.take().map(storable);
        }
        for request in requests.iter().skip(self.steps.len()) {
            self.steps.push(self.narrator.start_step(&request.name).await?);
        }
        Ok(Round { answer, said: self.said, calls: self.steps.into_iter().zip(requests).collect() })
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
