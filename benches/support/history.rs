//! Generated chats, in ChatGPT's export format.

use fastrand::Rng;
use serde_json::{Map, Value, json};

pub fn prose(rng: &mut Rng, words: usize) -> String {
    (0..words).map(|_| format!("w{} ", rng.u32(..20_000))).collect()
}

/// From 15 lines on, it is an artifact.
pub fn listing(rng: &mut Rng, lines: usize) -> String {
    let lines: String = (0..lines).map(|line| format!("value_{line} = '{}'\n", prose(rng, 4))).collect();
    format!("\n\n```python\n{lines}```\n")
}

/// `code` gives how many lines of code the nth reply ends with.
pub fn chat(rng: &mut Rng, id: usize, turns: usize, code: impl Fn(usize) -> usize) -> Value {
    let mut mapping = Map::new();
    for nth in 0..2 * turns {
        let (role, mut text) = if nth % 2 == 0 { ("user", prose(rng, 40)) } else { ("assistant", prose(rng, 400)) };
        if nth % 2 == 1 && code(nth / 2) > 0 {
            text += &listing(rng, code(nth / 2));
        }
        let message = json!({"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}});
        let parent = nth.checked_sub(1).map(|parent| parent.to_string());
        mapping.insert(nth.to_string(), json!({"message": message, "parent": parent}));
    }
    json!({"id": id.to_string(), "title": prose(rng, 4), "mapping": mapping, "current_node": (2 * turns - 1).to_string()})
}
