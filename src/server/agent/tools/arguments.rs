//! Finds the arguments that a tool does not have, so that its caller is told what was not done.

use serde_json::Value;

use super::{Tool, chart, dataset};

/// Taken beside those in the schemas: other spellings, and what only scripts send.
const ALSO_TAKEN: [(&str, &[&str]); 7] = [
    ("update_document", &["base_revision"]),
    ("append_to_document", &["base_revision"]),
    ("edit_document", &["base_revision"]),
    ("create_artifact", &["type", "files.name", "files.filename", "files.code", "files.language"]),
    ("edit_artifact", &["base_version"]),
    ("update_brief", &["preferences", "todos"]),
    ("propose_options", &["question"]),
];

/// Some models fill every field that they can think of, with nothing.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty() || text == "false",
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(|field| is_blank(field) || *field == 0),
        Value::Bool(true) | Value::Number(_) => false,
    }
}

pub fn unknown(tool: &Tool, arguments: &Value) -> Vec<String> {
    // A query refuses what it does not know, and a chart's data has many shapes.
    if [chart::GENERATE.name, dataset::QUERY.name].contains(&tool.name) {
        return Vec::new();
    }
    let mut found = Vec::new();
    collect(&(tool.schema)(), arguments, "", &mut found);
    let also = ALSO_TAKEN.iter().find(|(name, _)| *name == tool.name).map_or(&[][..], |(_, also)| also);
    found.retain(|name| !also.contains(&&**name));
    found
}

fn collect(schema: &Value, given: &Value, path: &str, found: &mut Vec<String>) {
    for item in given.as_array().into_iter().flatten() {
        collect(&schema["items"], item, path, found);
    }
    let is_open = schema["additionalProperties"].is_object() || !schema["properties"].is_object();
    for (key, value) in given.as_object().into_iter().flatten().filter(|_| !is_open) {
        let name = format!("{path}{key}");
        match schema["properties"].get(key) {
            Some(inner) => collect(inner, value, &format!("{name}."), found),
            None if is_blank(value) || found.contains(&name) => {}
            None => found.push(name),
        }
    }
}
