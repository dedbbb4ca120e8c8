//! The model client. The client library's types stay inside this module.

mod call;
mod complaint;
mod conversation;
mod ending;
mod failure;
mod line;
mod plain_text;
mod probe;
mod protocol;
mod reader;

use std::sync::OnceLock;
use std::time::Duration;

use rig_core::completion::CompletionResponse;
use rig_reqwest::reqwest;
use serde_json::Value;

pub use call::Piece;
pub use conversation::Conversation;
pub use failure::{Cause, Failure};

use crate::domain::model::{ModelSpec, Provider};
use crate::server::ops::settings::Settings;
use crate::server::work::models::Chosen;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// All models share its connections. Its requests are made through [`reader`].
static CLIENT: OnceLock<reqwest::Client> = OnceLock::new();

/// It follows no redirect, which could take a key to another host.
pub fn prepare_client() -> anyhow::Result<()> {
    let http = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(reqwest::redirect::Policy::none());
    _ = CLIENT.set(http.build()?);
    Ok(())
}

#[derive(Clone)]
pub struct Model {
    pub spec: ModelSpec,
    api_key: String,
    /// Whether it is set on the Settings page, and not by variables.
    in_settings: bool,
    http: reqwest::Client,
    /// How long it may be silent.
    patience: Duration,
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
    pub fn of(Chosen { spec, api_key, in_settings }: Chosen, settings: &Settings) -> Self {
        let http = CLIENT.get().expect("the client is prepared at start").clone();
        Self { spec, api_key, in_settings, http, patience: Duration::from_secs(settings.model.model_timeout) }
    }

    fn takes_chat_completions(&self) -> bool {
        self.spec.provider == Provider::Openai && !self.takes_responses()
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
