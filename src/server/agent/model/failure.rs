//! Says in a sentence why a model call failed and what to check, and whether to try again.

use std::time::Duration;

use chrono::{DateTime, Utc};
use rig_core::error::ProviderError;
use serde_json::Value;

use super::Model;
use crate::domain::error::AppError;
use crate::domain::model::Provider;
use crate::domain::text::{counted, one_line, shorten};

const TOO_LONG: [&str; 7] = [
    "context length",
    "context_length",
    "context size",
    "context window",
    "prompt is too long",
    "input token count",
    "maximum model length",
];
/// What comes just before the window's size, in llama.cpp's, OpenAI's and vLLM's, Anthropic's and Gemini's words.
const WINDOW_IS: [&str; 4] = ["\"n_ctx\":", "maximum context length is", "tokens >", "tokens allowed ("];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Unreachable,
    BadKey,
    NotFound,
    /// It may work later; perhaps the server has said when.
    Busy(Option<Duration>),
    /// Perhaps the server has said how many tokens fit.
    TooLong(Option<usize>),
    /// The request as it is will not be taken.
    Refused,
    Other,
}

#[derive(Debug)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

impl From<Failure> for AppError {
    fn from(failure: Failure) -> Self {
        Self::Unavailable(failure.message)
    }
}

impl From<AppError> for Failure {
    fn from(error: AppError) -> Self {
        Self { cause: Cause::Other, message: error.to_string() }
    }
}

impl Model {
    pub(super) fn failure(&self, error: &ProviderError) -> Failure {
        let body = error.provider_response_body().unwrap_or_default();
        let (said, lower) = (server_message(body), body.to_lowercase());
        let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        let name = |field: &str, variable: &str| {
            if self.in_settings { format!("the {field} in Settings") } else { variable.into() }
        };
        let status = error.provider_response_status().map_or(0, |status| status.as_u16());
        let (cause, sentence) = match (error, status) {
            (ProviderError::Http(_), _) => return self.unreachable(),
            (ProviderError::Truncated, _) => {
                (Cause::Other, "The model server closed the connection before the reply was complete.".into())
            }
            // Gemini refuses a key with a 400.
            _ if matches!(status, 401 | 403) || says(&["api key not valid"]) => (
                Cause::BadKey,
                format!("The model server refused the API key. Check {}.", name("key", "TANDEM_API_KEY")),
            ),
            (_, 404) => {
                let lacks_v1 = self.spec.provider == Provider::Openai && !self.base_url().ends_with("/v1");
                let check = match lacks_v1 {
                    true => format!("whether {} should end in /v1", name("base URL", "TANDEM_BASE_URL")),
                    false => name("model's name", "TANDEM_MODEL"),
                };
                (Cause::NotFound, format!("The model server has no such model or route. Check {check}."))
            }
            _ if status == 402 || says(&["insufficient_quota"]) => {
                (Cause::Other, "The model's quota or credit is used up.".into())
            }
            (_, 429) => (Cause::Busy(retry_after(error)), "The model server is limiting requests.".into()),
            _ if status == 413 || says(&TOO_LONG) => (
                Cause::TooLong(stated_window(&lower)),
                format!(
                    "The chat does not fit the model's window. Send less, or check {}.",
                    name("window", "TANDEM_CONTEXT_TOKENS")
                ),
            ),
            _ if says(&["support tools", "tool choice requires", "requires --jinja", "support tool use"]) => (
                Cause::Refused,
                format!("The model does not take tool calls. Set {} to text.", name("tool mode", "TANDEM_TOOLS")),
            ),
            (_, 300..400) => {
                (Cause::Other, format!("The model server redirects. Check {}.", name("base URL", "TANDEM_BASE_URL")))
            }
            (_, 408 | 500..) => (Cause::Busy(retry_after(error)), format!("The model server failed (HTTP {status}).")),
            (_, 400..) => (Cause::Refused, format!("The model server refused the request (HTTP {status}).")),
            _ if said.is_empty() => {
                return self.quoting(Cause::Other, "The model server's answer could not be read.", &error.to_string());
            }
            _ => (Cause::Other, "The model server reported an error.".into()),
        };
        self.quoting(cause, &sentence, &said)
    }

    pub(super) fn unreachable(&self) -> Failure {
        let origin = url::Url::parse(self.base_url()).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        let message = format!(
            "The model server at {origin} could not be reached, or dropped the connection. Check that it is running."
        );
        Failure { cause: Cause::Unreachable, message }
    }

    pub(super) fn silence(&self) -> Failure {
        let waited = counted(self.transport.patience.as_secs() as usize, "second");
        let message = format!("The model sent nothing for {waited}. If it is only slow, raise TANDEM_MODEL_TIMEOUT.");
        Failure { cause: Cause::Other, message }
    }

    /// Some servers repeat the key that they were sent, which is not for the user's eyes.
    pub(super) fn quoting(&self, cause: Cause, sentence: &str, said: &str) -> Failure {
        let said = if self.api_key.is_empty() { said.to_owned() } else { said.replace(&self.api_key, "[key]") };
        let message = match shorten(&one_line(&said), 300) {
            said if said.is_empty() => sentence.to_owned(),
            said => format!("{sentence} It said: {said}"),
        };
        Failure { cause, message }
    }
}

/// The words in an error body. A proxy's HTML page has none worth showing.
fn server_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let message = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    message.unwrap_or(if body.trim_start().starts_with('<') { "" } else { body }).to_owned()
}

fn stated_window(body: &str) -> Option<usize> {
    let after = WINDOW_IS.iter().find_map(|sign| Some(body.split_once(sign)?.1))?;
    after.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The header holds seconds or a date.
fn retry_after(error: &ProviderError) -> Option<Duration> {
    let value = error.provider_response_headers()?.get("retry-after")?.to_str().ok()?;
    let until = || Some((DateTime::parse_from_rfc2822(value).ok()?.to_utc() - Utc::now()).to_std().unwrap_or_default());
    value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until)
}
