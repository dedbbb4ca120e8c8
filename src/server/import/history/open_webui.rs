//! Open WebUI's export: each chat is a tree in `history.messages`, and `currentId` is the leaf in view.

use base64::prelude::*;
use serde_json::Value;

use super::chat::{Chat, FILES, TOOL_CALLS, items, text, time};
use super::tree::{self, Node};

pub fn read(given: &Value) -> Option<Chat> {
    // An older export has the chat itself, with nothing around it.
    let inner = given.get("chat").unwrap_or(given);
    let messages = inner["history"]["messages"].as_object()?;
    let either = |outer: &str, own: &str| given.get(outer).unwrap_or(&inner[own]);
    let mut chat =
        Chat::new("Open WebUI", either("id", "id"), either("title", "title"), either("created_at", "timestamp"));
    chat.pinned = given["pinned"] == true;
    let nodes = messages.iter().map(|(id, message)| Node {
        id,
        parent: text(&message["parentId"]),
        message,
        at: time(&message["timestamp"]),
        asks: message["role"] == "user",
    });
    tree::walk(&mut chat, nodes.collect(), text(&inner["history"]["currentId"]), read_turn);
    Some(chat)
}

fn read_turn(chat: &mut Chat, messages: &[&Value]) {
    for message in messages {
        match text(&message["role"]) {
            "user" => {
                chat.ask(text(&message["content"]), time(&message["timestamp"]));
                items(&message["files"]).iter().for_each(|file| chat.attach(text(&file["name"]), bytes(file)));
            }
            "assistant" => {
                match text(&message["content"]) {
                    "" => items(&message["output"]).iter().for_each(|item| output(chat, item)),
                    content => answer(chat, content),
                }
                chat.list_sources(items(&message["sources"]).iter().flat_map(passages));
                chat.by_model(message["modelName"].as_str().unwrap_or(text(&message["model"])));
                chat.leave_out(FILES, items(&message["files"]).len());
            }
            _ => {}
        }
    }
}

/// The id and the name of where each was found. A reply's `[1]` means the first of the different ids.
fn passages(source: &Value) -> impl Iterator<Item = (&str, &str)> {
    (0..items(&source["document"]).len()).map(|nth| {
        let field = |own: &str, outer: &str| source["metadata"][nth][own].as_str().or(source["source"][outer].as_str());
        let id = field("source", "id").unwrap_or("Unknown source");
        (id, if id.starts_with("http") { id } else { field("name", "name").unwrap_or(id) })
    })
}

/// A picture is a `data:` URL, and a document has its text.
fn bytes(file: &Value) -> Option<Vec<u8>> {
    match text(&file["url"]).strip_prefix("data:") {
        Some(url) => BASE64_STANDARD.decode(url.split_once(";base64,")?.1).ok(),
        None => file["file"]["data"]["content"].as_str().map(Into::into),
    }
}

/// Reasoning and tool calls are `<details>` blocks in the text.
fn answer(chat: &mut Chat, content: &str) {
    let mut rest = content;
    let opening = |rest: &str| {
        let kinds = ["reasoning", "tool_calls", "code_interpreter"];
        kinds.into_iter().filter_map(|kind| Some((rest.find(&format!("<details type=\"{kind}\""))?, kind))).min()
    };
    while let Some((at, kind)) = opening(rest) {
        chat.answer(&rest[..at]);
        let block;
        (block, rest) = rest[at..].split_once("</details>").unwrap_or((&rest[at..], ""));
        rest = rest.trim_start_matches('\n');
        if kind == "reasoning" {
            let quoted = block.split_once("</summary>").map_or("", |(_, body)| body);
            let lines: Vec<_> = quoted
                .lines()
                .map(|line| line.trim_start_matches("&gt;").trim_start_matches('>').trim_start())
                .collect();
            let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#x27;", "'"), ("&amp;", "&")];
            chat.think(
                &entities.into_iter().fold(lines.join("\n"), |text, (entity, plain)| text.replace(entity, plain)),
            );
        } else {
            chat.leave_out(TOOL_CALLS, 1);
        }
    }
    chat.answer(rest);
}

/// Newer versions keep a reply as a list of typed items.
fn output(chat: &mut Chat, item: &Value) {
    let words: String = items(&item["content"]).iter().map(|part| text(&part["text"])).collect();
    match text(&item["type"]) {
        "message" => chat.answer(&words),
        "reasoning" => chat.think(&words),
        "function_call" => chat.leave_out(TOOL_CALLS, 1),
        _ => {}
    }
}
