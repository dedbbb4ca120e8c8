//! Finding out what a server has, and whether a model on it works.

use std::time::Duration;

use serde_json::{Value, json};

use super::line::Line;
use super::{Cause, Conversation, Failure, Model, Piece, Shape, ToolSpec, reader};
use crate::domain::error::{AppError, AppResult};
use crate::domain::model::{OfferedModel, Provider, ToolMode, Verdict};

const LIST_TIMEOUT: Duration = Duration::from_secs(15);
/// A person is waiting, so a test gives up far sooner than a turn does.
const TEST_SILENCE: Duration = Duration::from_secs(30);
const TEST_TIMEOUT: Duration = Duration::from_secs(120);
/// A model that has said this much in place of a call is not about to make one.
const ENOUGH_TEXT: usize = 300;

impl Model {
    pub async fn offered(&self) -> AppResult<Vec<OfferedModel>> {
        match self.list().await {
            Ok(models) => Ok(models),
            Err(failure) => Err(self.diagnose(failure).await),
        }
    }

    pub async fn test(&self) -> AppResult<Verdict> {
        tokio::time::timeout(TEST_TIMEOUT, self.try_tools()).await.map_err(|_| self.too_slow(TEST_TIMEOUT))?
    }

    fn too_slow(&self, waited: Duration) -> AppError {
        AppError::Unavailable(format!(
            "The server took the connection, but gave no answer in {} seconds. If it is still loading the model, test again. \
             Otherwise check that {} is a model server.",
            waited.as_secs(),
            self.base_url()
        ))
    }

    async fn try_tools(&self) -> AppResult<Verdict> {
        let tool = ToolSpec {
            name: "save_note",
            description: "Save a note.",
            schema: json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}),
        };
        let (tools, message) = match self.calls_tool(Shape::Tools(vec![tool])).await {
            Ok(true) => (ToolMode::Native, "Connected, and tool calls work."),
            Ok(false) => {
                (ToolMode::Text, "Connected. The model did not call the tool that it was given, so it needs text mode.")
            }
            Err(failure) => {
                let over_tools = failure.cause == Cause::Refused || failure.message.to_lowercase().contains("tool");
                if !over_tools || self.calls_tool(Shape::Free).await.is_err() {
                    return Err(self.diagnose(failure).await);
                }
                (ToolMode::Text, "Connected. The server refuses tool calls for this model, so it needs text mode.")
            }
        };
        Ok(Verdict { tools, message: message.into() })
    }

    async fn calls_tool(&self, shape: Shape) -> Result<bool, Failure> {
        let mut conversation = Conversation::default();
        conversation.open("Use the tools that you are given.");
        conversation.add_user("Call save_note with the text \"hello\". Do not answer in words.".into(), &[]);
        let (mut call, mut said) = (self.call(&conversation, shape)?, String::new());
        let patience = TEST_SILENCE.min(self.patience);
        let silent = |_| Failure { cause: Cause::Unreachable, message: self.too_slow(patience).to_string() };
        while let Some(piece) = tokio::time::timeout(patience, call.next()).await.map_err(silent)?? {
            if let Piece::Text(text) = piece {
                said += &text;
            }
            if crate::domain::chat::think::answer(&said).len() > ENOUGH_TEXT {
                return Ok(false);
            }
        }
        Ok(call.finish().await?.tool_requests().iter().any(|call| call.name == "save_note" && call.arguments.is_some()))
    }

    /// A 404 can mean a wrong URL or a wrong name. The server's list tells them apart.
    async fn diagnose(&self, failure: Failure) -> AppError {
        if !matches!(failure.cause, Cause::NotFound | Cause::Refused | Cause::Other) {
            return failure.into();
        }
        let mut other = self.clone();
        other.spec.base_url = match self.base_url().strip_suffix("/v1") {
            Some(bare) => bare.into(),
            None => format!("{}/v1", self.base_url()),
        };
        match self.list().await {
            Ok(models) if !models.is_empty() && models.iter().all(|offered| offered.model != self.spec.model) => {
                let names: Vec<_> = models.iter().take(8).map(|offered| &*offered.model).collect();
                AppError::Invalid(format!(
                    "The server has no model {:?}. Its list has {}.",
                    self.spec.model,
                    names.join(", ")
                ))
            }
            Err(_) if other.list().await.err().is_none_or(|failure| failure.cause == Cause::BadKey) => {
                let fault = if other.base_url().ends_with("/v1") { "is missing /v1" } else { "should not end in /v1" };
                AppError::Invalid(format!("The base URL {fault}. Use {}", other.base_url()))
            }
            _ => failure.into(),
        }
    }

    async fn list(&self) -> Result<Vec<OfferedModel>, Failure> {
        let list = async {
            let listed = match self.spec.provider {
                Provider::Openai | Provider::Anthropic => return self.list_with_windows().await,
                Provider::Gemini => self.gemini(Line::to(self, &Default::default())).list_models().await,
                Provider::Ollama => self.ollama(Line::to(self, &Default::default())).list_models().await,
            };
            let listed = listed.map_err(|error| self.failure(&error))?.data.into_iter();
            let tokens = |length: Option<u32>| length.map(|length| length as usize);
            Ok(listed
                .map(|info| OfferedModel { context_tokens: tokens(info.context_length), model: info.id })
                .collect())
        };
        let mut models = tokio::time::timeout(LIST_TIMEOUT, list).await.map_err(|_| self.unreachable(None))??;
        models.sort_by(|a, b| a.model.cmp(&b.model));
        Ok(models)
    }

    /// The library does not read the window as llama.cpp, vLLM and Anthropic give it.
    async fn list_with_windows(&self) -> Result<Vec<OfferedModel>, Failure> {
        let get = |path: &str| self.http.get(format!("{}{path}", self.base_url()));
        let request = match self.spec.provider {
            Provider::Anthropic => get("/v1/models?limit=1000")
                .header("x-api-key", &self.api_key)
                .header("anthropic-version", "2023-06-01"),
            _ if self.api_key.is_empty() => get("/models"),
            _ => get("/models").bearer_auth(&self.api_key),
        };
        let response = reader::run(request.send()).await.map_err(|error| self.unreachable(Some(&error)))?;
        let status = response.status().as_u16();
        let body = response.text().await.map_err(|error| self.unreachable(Some(&error)))?;
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        let listed = json["data"].as_array().ok_or_else(|| self.answered(Some(status), &body, None))?;
        let offered = |model: &Value| {
            let names = ["context_length", "context_window", "max_model_len", "max_input_tokens"];
            let mut windows = names.into_iter().map(|name| &model[name]).chain([&model["meta"]["n_ctx"]]);
            let context_tokens = windows.find_map(|window| window.as_u64()?.try_into().ok());
            Some(OfferedModel { model: model["id"].as_str()?.into(), context_tokens })
        };
        Ok(listed.iter().filter_map(offered).collect())
    }
}
