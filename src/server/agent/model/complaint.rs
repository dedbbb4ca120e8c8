//! Reads an error's body, whichever provider wrote it.

use std::time::Duration;

use serde_json::Value;

/// What comes just before the window's size, in the words of llama.cpp, OpenAI and vLLM, Anthropic, Gemini and
/// LM Studio, and before a limit of tokens a minute.
const WINDOW_IS: [&str; 8] = [
    "\"n_ctx\":",
    "maximum context length is",
    "tokens >",
    "tokens allowed (",
    "n_ctx (",
    "n_ctx:",
    "context length of only",
    "(tpm): limit",
];

pub struct Complaint {
    /// Its `error`, or all of it.
    error: Value,
    lower: String,
    /// Its words. A proxy's HTML page has none worth showing.
    pub said: String,
}

impl Complaint {
    pub fn read(body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini may wrap it in a list, and Responses in the response that failed.
        let outer = json.get(0).or(json.get("response")).unwrap_or(&json);
        let error = outer.get("error").filter(|error| !error.is_null()).unwrap_or(outer).clone();
        let message = [&error["message"], &error, &error["detail"]].into_iter().find_map(Value::as_str);
        let mut said = message.unwrap_or(if body.trim_start().starts_with('<') { "" } else { body }).to_owned();
        // OpenRouter's own message is often just "Provider returned error".
        let passed_on = match &error["metadata"]["raw"] {
            Value::Null => None,
            Value::String(raw) => Some(Self::read(raw).said),
            raw => Some(Self::read(&raw.to_string()).said),
        };
        let reasons = error["metadata"]["reasons"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for more in passed_on.as_deref().into_iter().chain(reasons) {
            if !said.contains(more) {
                said = format!("{}: {more}", said.trim_end_matches('.'));
            }
        }
        // A failed response repeats the prompt, whose words must not count.
        let lower = if error.is_null() { body.to_lowercase() } else { error.to_string().to_lowercase() };
        Self { error, lower, said }
    }

    pub fn says(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.lower.contains(sign))
    }

    /// For one that came inside a stream: the HTTP status that it stands for, or 0.
    pub fn status(&self) -> u16 {
        let code = &self.error["code"];
        let number = code.as_u64().or_else(|| code.as_str()?.parse().ok()).filter(|code| (400..600).contains(code));
        match number {
            Some(code) => code as u16,
            None if self.says(&["rate_limit"]) => 429,
            None if self.says(&["overloaded"]) => 529,
            None if self.says(&["\"api_error\"", "\"server_error\"", "service_unavailable"]) => 500,
            None => 0,
        }
    }

    pub fn window(&self) -> Option<usize> {
        let after = WINDOW_IS.iter().find_map(|sign| Some(self.lower.split_once(sign)?.1))?;
        after.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// Gemini's `retryDelay`, or OpenAI's and Groq's "try again in 1m2.5s".
    pub fn wait(&self) -> Option<Duration> {
        let mut rest =
            ["\"retrydelay\":\"", "try again in "].iter().find_map(|sign| Some(self.lower.split_once(sign)?.1))?;
        let mut seconds = None;
        while let Some(end) = rest.find(|c: char| !c.is_ascii_digit() && c != '.') {
            let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
            let unit = units.iter().find(|(unit, _)| rest[end..].starts_with(unit));
            let Some((count, (unit, size))) = rest[..end].parse::<f64>().ok().zip(unit) else { break };
            (seconds, rest) = (Some(seconds.unwrap_or(0.0) + count * size), &rest[end + unit.len()..]);
        }
        Duration::try_from_secs_f64(seconds?).ok()
    }
}
