//! What differs between providers.

// The library's error is large, and becomes a `Failure` one call up.
#![allow(clippy::result_large_err)]

use rig_core::DynModel;
use rig_core::completion::{CompletionRequest, Effort, Reasoning, ToolDefinition};
use rig_core::error::ProviderError;
use rig_core::message::ToolName;
use rig_core::operation::Completion;
use rig_core::providers::anthropic::{Anthropic, AnthropicConfig};
use rig_core::providers::gemini::{Gemini, GeminiConfig};
use rig_core::providers::ollama::{Ollama, OllamaConfig};
use rig_core::providers::openai::wire::{Auth, DEEPSEEK, GROQ, MISTRAL, OPENAI, OPENROUTER};
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use rig_core::streaming::CompletionStream;
use rig_reqwest::ReqwestClient;
use serde_json::{Map, json};

use super::shortcut::{Shortcut, Sifted};
use super::{Conversation, Model, Shape, ToolSpec};
use crate::domain::model::Provider;

/// Anthropic demands a limit. This is for models that the library does not know.
const ANTHROPIC_MAX_TOKENS: u64 = 16_384;
const THINKING_BUDGET: u32 = 4_096;

impl Model {
    pub(super) fn base_url(&self) -> &str {
        self.spec.base_url.trim_end_matches('/')
    }

    fn http(&self) -> ReqwestClient {
        self.transport.http.clone().into()
    }

    fn openai(&self, shortcut: &Shortcut) -> OpenAI {
        let hosted = [OPENROUTER, DEEPSEEK, GROQ, MISTRAL]
            .into_iter()
            .find(|dialect| dialect.base_url.trim_end_matches("/v1") == self.base_url().trim_end_matches("/v1"));
        let config = match hosted {
            Some(dialect) => OpenAIConfig::with_key(&dialect, self.api_key.clone()),
            None => {
                // Compatible servers may need no key, and may end a stream without saying why.
                let mut dialect = OPENAI;
                dialect.quirks.auth = Auth::OptionalBearer;
                dialect.quirks.done_without_finish_reason = true;
                OpenAIConfig::with_key(&dialect, self.api_key.clone()).with_base_url(self.base_url())
            }
        };
        config.connect(Sifted(self.http(), shortcut.clone()))
    }

    pub(super) fn anthropic(&self) -> Anthropic {
        AnthropicConfig::new(self.api_key.clone()).with_base_url(self.base_url()).connect(self.http())
    }

    pub(super) fn gemini(&self) -> Gemini {
        GeminiConfig::new(self.api_key.clone()).with_base_url(self.base_url()).connect(self.http())
    }

    pub(super) fn ollama(&self) -> Ollama {
        OllamaConfig::new().with_api_key(self.api_key.clone()).with_base_url(self.base_url()).connect(self.http())
    }

    fn client(&self, shortcut: &Shortcut) -> DynModel<Completion> {
        let name = &self.spec.model;
        match self.spec.provider {
            Provider::Openai => self.openai(shortcut).chat(name).erase(),
            Provider::Gemini => self.gemini().completion(name).erase(),
            Provider::Ollama => self.ollama().native_completion(name).erase(),
            Provider::Anthropic => {
                let mut client = self.anthropic().completion(name);
                client.wire.default_max_tokens.get_or_insert(ANTHROPIC_MAX_TOKENS);
                client.wire = client.wire.with_prompt_caching();
                client.erase()
            }
        }
    }

    pub(super) fn stream(
        &self,
        conversation: &Conversation,
        shape: Shape,
        shortcut: &Shortcut,
    ) -> Result<CompletionStream, ProviderError> {
        let mut request = CompletionRequest::new("").accept_unknown_finish_reasons(true);
        request.chat_history = conversation.messages();
        let mut extra = Map::new();
        let mut set = |name: &str, value| _ = extra.insert(name.into(), value);
        let provider = self.spec.provider;
        match (shape, provider) {
            (Shape::Tools(tools), _) => request.tools = tools.into_iter().map(define).collect::<Result<_, _>>()?,
            // Not the library's `output_schema`, which makes every argument a required one.
            (Shape::Json(schema), Provider::Openai) => {
                set(
                    "response_format",
                    json!({"type": "json_schema", "json_schema": {"name": "arguments", "schema": schema}}),
                );
            }
            (Shape::Json(schema), Provider::Ollama) => set("format", schema),
            (Shape::Json(_) | Shape::Free, _) => {}
        }
        if provider == Provider::Ollama {
            // By default its window is small, and it drops in silence what does not fit.
            set("num_ctx", self.spec.context_tokens.into());
            set("truncate", false.into());
        }
        match provider {
            Provider::Ollama if self.spec.reasoning => set("think", true.into()),
            Provider::Gemini if self.spec.reasoning => {
                set("generationConfig", json!({"thinkingConfig": {"includeThoughts": true}}))
            }
            _ => {}
        }
        request.additional_params = (!extra.is_empty()).then(|| extra.into());

        let client = self.client(shortcut);
        if self.spec.reasoning && matches!(provider, Provider::Openai | Provider::Anthropic) {
            // A model takes an effort, a budget or neither, and the library says which before it sends.
            for reasoning in [Reasoning::Effort(Effort::Medium), Reasoning::Budget { tokens: THINKING_BUDGET }] {
                let mut request = request.clone();
                request.options.reasoning = Some(reasoning);
                match client.stream(request) {
                    Err(ProviderError::UnsupportedOption(_)) => {}
                    opened => return opened,
                }
            }
        }
        client.stream(request)
    }
}

fn define(tool: ToolSpec) -> Result<ToolDefinition, ProviderError> {
    Ok(ToolDefinition::new(ToolName::new(tool.name).map_err(ProviderError::request)?, tool.description, tool.schema))
}
