//! Says in a sentence why a model call failed, and what to check.

use rig_core::error::ProviderError;
use serde_json::Value;

use super::Model;
use crate::domain::error::AppError;
use crate::domain::text::{counted, one_line, shorten};

impl Model {
    pub(super) fn failure(&self, error: &ProviderError) -> AppError {
        let said = error.provider_response_body().map(server_message).unwrap_or_default();
        let too_long =
            ["context length", "context size", "context window", "too long"].iter().any(|sign| said.contains(sign));
        let cause = match (error, error.provider_response_status().map(|status| status.as_u16())) {
            (ProviderError::Http(_), _) => format!(
                "The model server at {} could not be reached, or dropped the connection. Check that it is running.",
                self.base_url.origin().ascii_serialization()
            ),
            (ProviderError::Truncated, _) => {
                "The model server closed the connection before the reply was complete.".into()
            }
            (_, Some(401 | 403)) => "The model server refused the API key. Check TANDEM_API_KEY.".into(),
            (_, Some(404)) => {
                "The model server has no such model or route. Check TANDEM_MODEL, and that TANDEM_BASE_URL ends in /v1."
                    .into()
            }
            (_, Some(429)) => "The model server is limiting requests, or the quota is used up.".into(),
            _ if too_long => {
                "The chat does not fit the model's window. Send less, or set TANDEM_CONTEXT_TOKENS to the real size."
                    .into()
            }
            (_, Some(status @ 400..500)) => format!("The model server refused the request (HTTP {status})."),
            (_, Some(status @ 500..)) => format!("The model server failed (HTTP {status})."),
            _ if said.is_empty() => {
                return self.quoting("The model server's answer could not be read.", &error.to_string());
            }
            _ => "The model server reported an error.".into(),
        };
        self.quoting(&cause, &said)
    }

    pub(super) fn silence(&self) -> AppError {
        let waited = counted(self.patience.as_secs() as usize, "second");
        AppError::Unavailable(format!(
            "The model sent nothing for {waited}. If it is only slow, raise TANDEM_MODEL_TIMEOUT."
        ))
    }

    /// Some servers repeat the key that they were sent, which is not for the user's eyes.
    pub(super) fn quoting(&self, cause: &str, said: &str) -> AppError {
        let said = if self.api_key.is_empty() { said.to_owned() } else { said.replace(&self.api_key, "[key]") };
        AppError::Unavailable(match shorten(&one_line(&said), 300) {
            said if said.is_empty() => cause.to_owned(),
            said => format!("{cause} It said: {said}"),
        })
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
