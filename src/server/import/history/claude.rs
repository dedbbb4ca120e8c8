//! Claude's `conversations.json`: each chat lists `chat_messages`, whose `content` is a list of blocks.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::chat::{Chat, FILES, OTHER_BRANCHES, TOOL_CALLS, items, path, text, time};

pub fn read(given: &Value) -> Chat {
    let mut chat = Chat::new("Claude", &given["uuid"], &given["name"], &given["created_at"]);
    let all = items(&given["chat_messages"]);
    let mut shown: Vec<_> = all.iter().collect();
    // Older exports name no parents, and are one line.
    if all.iter().skip(1).all(|message| message["parent_message_uuid"].is_string()) {
        let by_id: HashMap<_, _> = all.iter().map(|message| (text(&message["uuid"]), message)).collect();
        let newest =
            all.iter().max_by_key(|message| time(&message["created_at"])).map_or("", |message| text(&message["uuid"]));
        let last = given["current_leaf_message_uuid"].as_str().filter(|id| by_id.contains_key(id)).unwrap_or(newest);
        shown = path(last, |id| by_id.get(id).map(|message| (*message, text(&message["parent_message_uuid"]))));
        let parents: HashSet<_> = all.iter().map(|message| text(&message["parent_message_uuid"])).collect();
        chat.leave_out(OTHER_BRANCHES, by_id.keys().filter(|id| !parents.contains(*id) && **id != last).count());
    }
    for message in shown {
        match items(&message["content"]) {
            _ if message["sender"] == "human" => ask(&mut chat, message),
            [] => answer(&mut chat, text(&message["text"])),
            blocks => blocks.iter().for_each(|block| match text(&block["type"]) {
                "text" => answer(&mut chat, text(&block["text"])),
                "thinking" => chat.think(text(&block["thinking"])),
                "tool_use" => use_tool(&mut chat, text(&block["name"]), &block["input"]),
                _ => {}
            }),
        }
    }
    chat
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
