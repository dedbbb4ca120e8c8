//! ChatGPT's `conversations.json`: each chat is a tree in `mapping`, and `current_node` is the leaf in view.

use serde_json::Value;

use super::chat::{Chat, FILES, TOOL_CALLS, items, text, time};
use super::tree::{self, Node};
use super::{Packed, canvas_update};
use crate::domain::limits;
use crate::domain::text::markdown::literal;

pub fn read(given: &Value, zip: Option<&Packed>) -> Chat {
    let id = given.get("conversation_id").filter(|id| id.is_string()).unwrap_or(&given["id"]);
    let mut chat = Chat::new("ChatGPT", id, &given["title"], &given["create_time"]);
    let nodes = given["mapping"].as_object().into_iter().flatten().map(|(id, node)| {
        let message = &node["message"];
        Node { id, parent: text(&node["parent"]), message, at: time(&message["create_time"]), asks: asks(message) }
    });
    tree::walk(&mut chat, nodes.collect(), text(&given["current_node"]), |chat, turn| read_turn(chat, turn, zip));
    chat
}

fn is_hidden(message: &Value) -> bool {
    message["metadata"]["is_visually_hidden_from_conversation"] == true
}

fn asks(message: &Value) -> bool {
    message["author"]["role"] == "user"
        && message["content"]["content_type"] != "user_editable_context"
        && !is_hidden(message)
}

fn read_turn(chat: &mut Chat, messages: &[&Value], zip: Option<&Packed>) {
    for (nth, message) in messages.iter().enumerate() {
        // The tool's answer says which canvas a call was for.
        let canvas = messages.get(nth + 1).and_then(|answer| answer["metadata"]["canvas"]["textdoc_id"].as_str());
        let (content, metadata) = (&message["content"], &message["metadata"]);
        let pictures = || items(&content["parts"]).iter().filter_map(|part| part["asset_pointer"].as_str());
        match (text(&message["author"]["role"]), message["recipient"].as_str().unwrap_or("all")) {
            ("assistant", "canmore.create_textdoc") => create_canvas(chat, canvas, &words(content)),
            ("assistant", "canmore.update_textdoc") => update_canvas(chat, canvas, &words(content)),
            _ if is_hidden(message) => {}
            _ if asks(message) => {
                chat.ask(&words(content), time(&message["create_time"]));
                pictures().for_each(|pointer| attach(chat, pointer, metadata, zip));
                chat.leave_out(FILES, items(&metadata["attachments"]).len().saturating_sub(pictures().count()));
            }
            ("assistant", "all") => {
                items(&content["thoughts"]).iter().for_each(|thought| chat.think(text(&thought["content"])));
                if content["content_type"] != "model_editable_context" {
                    chat.answer(&with_citations(&words(content), metadata));
                    chat.by_model(text(&metadata["model_slug"]));
                }
                chat.leave_out(FILES, pictures().count());
            }
            ("assistant", _) => chat.leave_out(TOOL_CALLS, 1),
            _ => chat.leave_out(FILES, pictures().count()),
        }
    }
}

/// A part is text, a picture, or the transcript of something said.
fn words(content: &Value) -> String {
    let parts = items(&content["parts"]).iter().filter_map(|part| part.as_str().or(part["text"].as_str()));
    parts.chain(content["text"].as_str()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A citation is a run from U+E200 to U+E201. Its reference has the Markdown that stands for it.
fn with_citations(words: &str, metadata: &Value) -> String {
    let mut parts = words.split('\u{e200}');
    let mut cited = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, rest) = part.split_once('\u{e201}').unwrap_or(("", part));
        let marker = format!("\u{e200}{inside}\u{e201}");
        let reference =
            items(&metadata["content_references"]).iter().find(|reference| reference["matched_text"] == marker);
        let entity: Value =
            inside.strip_prefix("entity\u{e202}").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        cited.extend([reference.and_then(|reference| reference["alt"].as_str()).unwrap_or(text(&entity[1])), rest]);
    }
    // An older citation is `【12†L3】`, and its source says where it starts, in characters.
    for source in items(&metadata["citations"]) {
        let marker = source["start_ix"].as_u64().and_then(|at| words.char_indices().nth(at as usize));
        let marker =
            marker.filter(|(_, first)| *first == '【').and_then(|(at, _)| words[at..].split_inclusive('】').next());
        if let Some((marker, url)) = marker.zip(source["metadata"]["url"].as_str()) {
            cited = cited.replace(
                marker,
                &format!(" ([{}](<{url}>))", literal(source["metadata"]["title"].as_str().unwrap_or(url))),
            );
        }
    }
    cited.replace(|c| ('\u{e200}'..='\u{e206}').contains(&c), "")
}

/// The zip has an upload under a name that starts with its id.
fn attach(chat: &mut Chat, pointer: &str, metadata: &Value, zip: Option<&Packed>) {
    let id = pointer.rsplit('/').next().unwrap_or_default();
    let bytes = zip.filter(|_| !id.is_empty()).and_then(|zip| {
        let mut bytes = Vec::new();
        zip.copy(&zip.named(|name| name.starts_with(id)).next()?, limits::ATTACHMENT, &mut bytes).ok().map(|()| bytes)
    });
    let listed = items(&metadata["attachments"]).iter().find(|file| file["id"] == id);
    chat.attach(listed.map_or("Image", |file| text(&file["name"])), bytes);
}

fn create_canvas(chat: &mut Chat, id: Option<&str>, arguments: &str) {
    let canvas: Value = serde_json::from_str(arguments).unwrap_or_default();
    let (name, kind) = (text(&canvas["name"]), text(&canvas["type"]).trim_start_matches("code/"));
    match canvas["content"].as_str() {
        Some(content) => chat.create(id.unwrap_or(name), name, kind, content),
        None => chat.leave_out(TOOL_CALLS, 1),
    }
}

fn update_canvas(chat: &mut Chat, id: Option<&str>, arguments: &str) {
    let call: Value = serde_json::from_str(arguments).unwrap_or_default();
    let key = id.map_or_else(|| chat.last_key(), str::to_owned);
    chat.revise(&key, |content| call["updates"].as_array()?.iter().try_fold(content.to_owned(), canvas_update::apply));
}
