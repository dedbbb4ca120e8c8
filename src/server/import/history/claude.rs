//! Claude's `conversations.json`: each chat lists `chat_messages`, whose `content` is a list of blocks.

use std::collections::HashSet;

use serde_json::Value;

use super::chat::{Chat, FILES, TOOL_CALLS, items, short, text, time};
use super::tree::{self, Node};

pub fn read(given: &Value) -> Chat {
    let mut chat = Chat::new("Claude", &given["uuid"], &given["name"], &given["created_at"]);
    let all = items(&given["chat_messages"]);
    // Older exports name no parents, and are one line.
    if all.iter().skip(1).all(|message| message["parent_message_uuid"].is_string()) {
        let nodes = all.iter().map(|message| Node {
            id: text(&message["uuid"]),
            parent: text(&message["parent_message_uuid"]),
            message,
            at: time(&message["created_at"]),
            asks: message["sender"] == "human",
        });
        tree::walk(&mut chat, nodes.collect(), text(&given["current_leaf_message_uuid"]), read_messages);
    } else {
        read_messages(&mut chat, &Vec::from_iter(all));
    }
    chat
}

/// A newer export starts with a manifest, which only lists zips to download. Says which to bring.
pub fn manifest_advice(json: &str) -> Option<String> {
    let manifest: Value = serde_json::from_str(json).ok()?;
    let names = manifest["data_files"].as_array()?.iter().map(|file| text(&file["filename"]));
    let names: Vec<_> = names.filter(|name| name.starts_with("conversations")).take(5).map(short).collect();
    let names = if names.is_empty() { "the conversations zip".into() } else { names.join(", ") };
    Some(format!(
        "This is the manifest of a Claude export, which has links and no chats. Download {names} by the export_url in it, and import that."
    ))
}

fn read_messages(chat: &mut Chat, messages: &[&Value]) {
    for message in messages {
        match items(&message["content"]) {
            _ if message["sender"] == "human" => ask(chat, message),
            [] => answer(chat, text(&message["text"])),
            blocks => read_blocks(chat, blocks),
        }
    }
}

fn read_blocks(chat: &mut Chat, blocks: &[Value]) {
    let is_refusal = |block: &&Value| block["type"] == "tool_result" && block["is_error"] == true;
    let refused: HashSet<_> = blocks.iter().filter(is_refusal).filter_map(|it| it["tool_use_id"].as_str()).collect();
    for (nth, block) in blocks.iter().enumerate() {
        // In an older export a result has no id, and follows its call.
        let was_refused = refused.contains(text(&block["id"]))
            || blocks.get(nth + 1).filter(is_refusal).is_some_and(|result| result["tool_use_id"].is_null());
        match text(&block["type"]) {
            "text" => answer(chat, text(&block["text"])),
            "thinking" => chat.think(text(&block["thinking"])),
            "tool_use" if was_refused => chat.leave_out(TOOL_CALLS, 1),
            "tool_use" => use_tool(chat, text(&block["name"]), &block["input"]),
            _ => {}
        }
    }
    let cited = blocks.iter().flat_map(|block| items(&block["citations"]));
    chat.list_sources(cited.filter_map(|cited| cited["details"]["url"].as_str()).map(|url| (url, url)));
}

/// An export has the text of an attached document, and only the names of other files.
fn ask(chat: &mut Chat, message: &Value) {
    let blocks: Vec<_> = items(&message["content"]).iter().filter_map(|block| block["text"].as_str()).collect();
    chat.ask(
        &if blocks.is_empty() { text(&message["text"]).into() } else { blocks.join("\n\n") },
        time(&message["created_at"]),
    );
    let attachments = items(&message["attachments"]);
    for file in attachments {
        chat.attach(text(&file["file_name"]), file["extracted_content"].as_str().map(Into::into));
    }
    let is_other = |file: &&Value| attachments.iter().all(|read| read["file_name"] != file["file_name"]);
    chat.leave_out(FILES, items(&message["files"]).iter().filter(is_other).count());
}

/// Before there was a tool for them, artifacts were tags in the text.
fn answer(chat: &mut Chat, reply: &str) {
    let say = |chat: &mut Chat, words: &str| {
        let mut parts = words.split("<antThinking>");
        chat.answer(parts.next().unwrap_or_default());
        for (thought, rest) in parts.map(|part| part.split_once("</antThinking>").unwrap_or((part, ""))) {
            chat.think(thought);
            chat.answer(rest);
        }
    };
    let mut parts = reply.split("<antArtifact ");
    say(chat, parts.next().unwrap_or_default());
    for part in parts {
        let (tag, body) = part.split_once("\">").unwrap_or(("", part));
        let (content, rest) = body.split_once("</antArtifact>").unwrap_or((body, ""));
        let attribute = |name: &str| {
            tag.split_once(&format!("{name}=\"")).and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
        };
        create(chat, ["identifier", "title", "type", "language"].map(attribute), content.trim_start_matches('\n'));
        say(chat, rest);
    }
}

fn create(chat: &mut Chat, [key, title, media_type, language]: [&str; 4], content: &str) {
    chat.create(key, title, if media_type == "application/vnd.ant.code" { language } else { media_type }, content);
}

fn use_tool(chat: &mut Chat, tool: &str, input: &Value) {
    let field = |name: &str| text(&input[name]);
    let replace = |content: &str| {
        content.contains(field("old_str")).then(|| content.replacen(field("old_str"), field("new_str"), 1))
    };
    match (tool, field("command")) {
        ("artifacts", "create") => create(chat, ["id", "title", "type", "language"].map(field), field("content")),
        ("artifacts", "rewrite") => chat.revise(field("id"), |_| Some(field("content").into())),
        ("artifacts", "update") => chat.revise(field("id"), replace),
        ("create_file", _) => {
            let name = field("path").rsplit('/').next().unwrap_or_default();
            chat.create(
                field("path"),
                name,
                name.rsplit_once('.').map_or("", |(_, extension)| extension),
                field("file_text"),
            );
        }
        ("str_replace", _) => chat.revise(field("path"), replace),
        _ => chat.leave_out(TOOL_CALLS, 1),
    }
}
