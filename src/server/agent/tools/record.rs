//! What a step keeps of its call, for its reader and for the model's next turn.

use serde_json::Value;

use super::{Envelope, read_back};
use crate::domain::text::{cut, shorten};

const ARGUMENT_BYTES: usize = 1_500;
const RESULT_BYTES: usize = 4_000;
const TEXT_CHARS: usize = 300;
const ITEMS: usize = 20;
/// The arguments that an artifact is made of. No copy of them may outlive it.
const PAYLOAD: [&str; 8] = ["content", "files", "data", "datasets", "series", "labels", "edits", "options"];

pub struct Record {
    pub arguments: Option<Value>,
    pub result: Option<Value>,
}

impl Record {
    pub fn of(tool: &str, mut arguments: Option<Value>, envelope: &Envelope) -> Self {
        let made_artifact = envelope.artifact_id.is_some();
        let fields = arguments.iter_mut().filter_map(Value::as_object_mut).flatten();
        for (_, value) in fields.filter(|(name, _)| made_artifact && PAYLOAD.contains(&name.as_str())) {
            *value = "(in the artifact)".into();
        }
        let result = envelope.data.as_ref().filter(|_| !made_artifact && tool != read_back::GET.name);
        Self {
            arguments: arguments.map(|arguments| within(&arguments, ARGUMENT_BYTES)),
            result: result.map(|data| within(data, RESULT_BYTES)),
        }
    }
}

fn within(value: &Value, bytes: usize) -> Value {
    if value.to_string().len() <= bytes {
        return value.clone();
    }
    let clipped = clipped(value);
    match clipped.to_string() {
        json if json.len() > bytes => cut(&json, bytes / 2).into(),
        _ => clipped,
    }
}

fn clipped(value: &Value) -> Value {
    match value {
        Value::String(text) => shorten(text, TEXT_CHARS).into(),
        Value::Array(items) => {
            let more = (items.len() > ITEMS).then(|| format!("… and {} more", items.len() - ITEMS).into());
            items.iter().take(ITEMS).map(clipped).chain(more).collect()
        }
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), clipped(field))).collect(),
        other => other.clone(),
    }
}
