//! The model client. The client library's types stay inside this module.

mod failure;

use std::time::Duration;

use anyhow::bail;
use futures::StreamExt;
use rig_core::completion::{CompletionRequest, CompletionResponse, FinishReason, ToolDefinition};
use rig_core::message::{Message, StopReason, ToolName, ToolResultContent};
use rig_core::providers::openai::OpenAIConfig;
use rig_core::providers::openai::wire::{Auth, Chat, OPENAI};
use rig_core::streaming::{CompletionStream, Item, StreamEvent};
use serde_json::Value;
use url::Url;

use super::tools::Tool;
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::without_nul;
use crate::server::internal;
use crate::server::settings::{ModelSettings, Provider};
use crate::server::store::turns::Usage;

pub struct Model {
    pub name: String,
    pub context_tokens: usize,
    client: rig_core::Model<Chat>,
    base_url: Url,
    api_key: String,
    patience: Duration,
}

impl Model {
    /// `None` when no model is set. Half a configuration is an error.
    pub fn from_settings(settings: &ModelSettings) -> anyhow::Result<Option<Self>> {
        let name = match (settings.provider, &settings.model) {
            (Some(Provider::Openai), Some(name)) => name.clone(),
            (None, None) if settings.base_url.is_none() => return Ok(None),
            (None, _) => bail!("set TANDEM_PROVIDER=openai too, to say which protocol the model server speaks"),
            (_, None) => bail!("set TANDEM_MODEL too, to the model's name on its server"),
        };
        let base_url = settings.base_url.clone().map_or_else(|| OPENAI.base_url.parse(), Ok)?;
        let api_key = settings.api_key.clone().unwrap_or_default();

        // Compatible servers may need no key, and may end a stream without saying why.
        let mut dialect = OPENAI;
        dialect.quirks.auth = Auth::OptionalBearer;
        dialect.quirks.done_without_finish_reason = true;
        let config =
            OpenAIConfig::with_key(&dialect, api_key.clone()).with_base_url(base_url.as_str().trim_end_matches('/'));
        Ok(Some(Self {
            client: config.client().chat(&name),
            name,
            context_tokens: settings.context_tokens,
            base_url,
            api_key,
            patience: Duration::from_secs(settings.model_timeout),
        }))
    }

    pub fn call(&self, conversation: &Conversation, tools: &[Tool]) -> AppResult<Call<'_>> {
        let define = |tool: &Tool| {
            Ok(ToolDefinition::new(ToolName::new(tool.name).map_err(internal)?, tool.description, (tool.schema)()))
        };
        let mut request = CompletionRequest::new("")
            .tools(tools.iter().map(define).collect::<AppResult<_>>()?)
            .accept_unknown_finish_reasons(true);
        request.chat_history.clone_from(&conversation.0);
        let stream = self.client.stream(request).map_err(|error| self.failure(&error))?;
        Ok(Call { model: self, stream })
    }
}

/// What the model is sent.
pub struct Conversation(Vec<Message>);

impl Conversation {
    pub fn new(system: &str) -> Self {
        Self(vec![Message::system(system)])
    }

    pub fn add_user(&mut self, text: String) {
        self.0.push(Message::user(text));
    }

    pub fn add_assistant(&mut self, text: String) {
        self.0.push(Message::assistant(text));
    }

    /// An answer exactly as it came, and one result for each of its tool calls.
    pub fn add_round(&mut self, answer: &Answer, results: Vec<String>) {
        let results =
            answer.0.tool_calls().zip(results).map(|(call, result)| call.result(vec![ToolResultContent::text(result)]));
        self.0.extend(answer.0.message());
        self.0.push(Message::tool_results(results.collect()));
    }
}

pub enum Piece {
    Text(String),
    Reasoning(String),
    /// A call to this tool has begun; its arguments are still to come.
    ToolCall(String),
}

/// One streaming request. Dropping it hangs up.
pub struct Call<'a> {
    model: &'a Model,
    stream: CompletionStream,
}

impl Call<'_> {
    pub async fn next(&mut self) -> AppResult<Option<Piece>> {
        loop {
            let item = tokio::time::timeout(self.model.patience, self.stream.next())
                .await
                .map_err(|_| self.model.silence())?;
            return Ok(Some(match item.transpose().map_err(|error| self.model.failure(&error))? {
                None => return Ok(None),
                Some(Item::Event(StreamEvent::Text { text, .. })) => Piece::Text(text),
                Some(Item::Event(StreamEvent::Reasoning { text, .. })) => Piece::Reasoning(text),
                Some(Item::Event(StreamEvent::Start { name: Some(name), .. })) => Piece::ToolCall(name.as_str().into()),
                Some(_) => continue,
            }));
        }
    }

    pub async fn finish(self) -> AppResult<Answer> {
        let response = self.stream.finish().await.map_err(|error| self.model.failure(&error))?;
        match (response.finish_reason(), response.stop()) {
            (Some(FinishReason::ContentFilter), _) => {
                Err(AppError::Unavailable("The model's content filter refused this reply.".into()))
            }
            (_, StopReason::Error(reason) | StopReason::Aborted(reason)) => {
                Err(self.model.quoting("The model server reported an error.", &reason))
            }
            _ => Ok(Answer(response)),
        }
    }
}

pub struct Answer(CompletionResponse);

pub struct ToolRequest {
    pub name: String,
    /// `None` when they were cut off or malformed, even if the library could patch them.
    pub arguments: Option<Value>,
}

impl Answer {
    pub fn tool_requests(&self) -> Vec<ToolRequest> {
        let request = |call: &rig_core::message::ToolCall| ToolRequest {
            name: call.function.name.as_str().into(),
            arguments: call
                .function
                .invalid_arguments
                .is_none()
                .then(|| storable(Value::Object(call.function.arguments.clone()))),
        };
        self.0.tool_calls().map(request).collect()
    }

    pub fn hit_length_limit(&self) -> bool {
        self.0.finish_reason() == Some(FinishReason::Length)
    }

    pub fn usage(&self) -> Usage {
        let count = |tokens: Option<u64>| tokens?.try_into().ok();
        Usage { input_tokens: count(self.0.usage.input_tokens), output_tokens: count(self.0.usage.output_tokens) }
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
