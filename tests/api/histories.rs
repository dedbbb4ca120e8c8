//! Importing ChatGPT's, Claude's and Open WebUI's exports.

use serde_json::{Map, Value, json};

use crate::harness::{Client, TestApp, zipped};

fn listing(first: u8) -> String {
    let lines: String = (0..20).map(|line| format!("value_{line} = {}\n", if line == 0 { first } else { 0 })).collect();
    format!("```python\n{lines}```")
}

fn said(role: &str, words: &str) -> Value {
    json!({"author": {"role": role}, "create_time": 1_700_000_000.5, "content": {"content_type": "text", "parts": [words]}, "recipient": "all"})
}

fn to_tool(recipient: &str, arguments: Value) -> Value {
    json!({"author": {"role": "assistant"}, "recipient": recipient, "content": {"content_type": "code", "text": arguments.to_string()}})
}

/// One line of messages, with an abandoned reply beside the second.
fn chatgpt(id: &str, messages: &[Value]) -> Value {
    let node = |(nth, message): (usize, &Value)| {
        (format!("n{}", nth + 1), json!({"message": message, "parent": format!("n{nth}")}))
    };
    let mut mapping: Map<_, _> = messages.iter().enumerate().map(node).collect();
    mapping.insert("n0".into(), json!({"message": null, "parent": null}));
    mapping.insert("old".into(), json!({"message": said("assistant", "Abandoned"), "parent": "n1"}));
    json!({"conversation_id": id, "title": id, "create_time": 1_700_000_000, "mapping": mapping, "current_node": format!("n{}", messages.len())})
}

fn short(id: &str) -> Value {
    chatgpt(id, &[said("user", "Hi"), said("assistant", "Grüße")])
}

/// The thread's path, and its messages.
async fn first_chat(user: &Client, report: &Value) -> (String, Vec<Value>) {
    let thread = format!("/threads/{}", report["id"].as_str().unwrap());
    let messages = user.get(&thread).await.ok()["messages"].as_array().unwrap().clone();
    (thread, messages)
}

/// Each artifact's title, type and latest text, by title.
async fn made(user: &Client, thread: &str) -> Value {
    let mut made = Vec::new();
    for listed in user.artifacts(thread).await {
        let artifact = user.get(&format!("/artifacts/{}", listed["id"])).await.ok();
        let start: String = artifact["payload"]["content"].as_str().unwrap().chars().take(11).collect();
        made.push(json!([artifact["artifact_type"], artifact["version"], start]));
    }
    made.sort_by_key(Value::to_string);
    made.into()
}

#[tokio::test]
async fn a_chatgpt_zip_gives_the_branch_in_view_with_its_canvas_pictures_and_artifacts() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let mut asked = said("user", "");
    asked["content"]["parts"] =
        json!([{"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-AB"}, "Look"]);
    let mut cited = said("assistant", &format!("True.\u{e200}cite\u{e202}turn0\u{e201}\n\n{}", listing(1)));
    cited["metadata"] = json!({"model_slug": "gpt-5", "content_references": [{"matched_text": "\u{e200}cite\u{e202}turn0\u{e201}", "alt": " ([a](https://example.com))"}]});
    let messages = [
        asked,
        json!({"author": {"role": "assistant"}, "content": {"content_type": "thoughts", "thoughts": [{"content": "Hmm"}]}}),
        to_tool("web.run", json!({})),
        said("tool", "Results"),
        cited,
        said("user", "Again"),
        to_tool("canmore.create_textdoc", json!({"name": "Letter", "type": "document", "content": "Dear\nall"})),
        to_tool("canmore.update_textdoc", json!({"updates": [{"pattern": ".*", "replacement": "Hi $1 all"}]})),
        to_tool("canmore.update_textdoc", json!({"updates": [{"pattern": "(Hi)", "replacement": "\\1!"}]})),
        said("assistant", &listing(2)),
    ];
    let list = json!([chatgpt("Rich", &messages), {"title": "Empty", "mapping": {}}, 7]).to_string();
    let zip = zipped([
        ("conversations-000.json", list.as_bytes()),
        ("conversations-001.json", json!([short("Second")]).to_string().as_bytes()),
        ("__MACOSX/._conversations-000.json", b"\0"),
        ("file-AB-sketch.png", b"\x89PNG"),
    ]);
    let report = user.import(zip.clone()).await.ok();
    let (thread, messages) = first_chat(&user, &report).await;
    assert_eq!([&report["imported"], &report["artifacts"], &report["skipped_count"]], [2, 2, 3]);
    for left_out in ["Imported without 1 tool call.", "no messages", "not a chat"] {
        assert!(report["skipped"].to_string().contains(left_out), "{report}");
    }
    assert_eq!([&messages[0]["text"], &messages[0]["attachments"][0]["media_type"]], ["Look", "image/png"]);
    assert!(messages[1]["text"].as_str().unwrap().starts_with("True. ([a](https://example.com))\n\n```python"));
    assert_eq!([&messages[1]["reasoning"], &messages[1]["report"]["model"]], ["Hmm", "gpt-5"]);
    assert_eq!(made(&user, &thread).await, json!([["code", 2, "value_0 = 2"], ["markdown", 3, "Hi! $1 all"]]));
    assert_eq!(messages[3]["artifacts"].as_array().unwrap().len(), 4);
    assert!(user.get(&thread).await.ok()["updated_at"].as_str().unwrap().starts_with("2023-11-14"));
    assert_eq!(user.get("/artifacts?q=value_7").await.ok()["artifacts"].as_array().unwrap().len(), 1);

    let again = user.import(zip).await.ok();
    assert_eq!([&again["imported"], &again["already_here"]], [0, 2]);
    assert_eq!(user.get("/import").await.ok(), again);
    let grown = chatgpt("Second", &[said("user", "Hi"), said("assistant", "Hello"), said("user", "More")]);
    assert!(user.import(json!([grown]).to_string()).await.text.contains("has 1 turn more now"));
    assert_eq!(user.get("/threads").await.ok()["threads"].as_array().unwrap().len(), 2);
    assert_eq!(user.turn(&thread, "Go on").await.pop().unwrap().data["status"], "done");
}

#[tokio::test]
async fn claudes_artifacts_come_with_their_versions() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let tool = |name: &str, input: Value| json!({"type": "tool_use", "name": name, "input": input});
    let export = json!([{"uuid": "a", "name": "", "created_at": "2025-02-03T04:05:06.789012Z", "chat_messages": [
        {"sender": "human", "text": "Make a page", "attachments": [{"file_name": "brief.pdf", "extracted_content": "Blue"}], "files": [{"file_name": "logo.png"}]},
        {"sender": "assistant", "text": "This block is not supported", "content": [
            {"type": "thinking", "thinking": "Hmm"},
            {"type": "text", "text": "Here."},
            tool("artifacts", json!({"command": "create", "id": "p", "title": "Page", "type": "text/html", "content": "<p>Red</p>"})),
            tool("artifacts", json!({"command": "update", "id": "p", "old_str": "Red", "new_str": "Blue"})),
            tool("artifacts", json!({"command": "update", "id": "p", "old_str": "Green", "new_str": "Grey"})),
            tool("create_file", json!({"path": "/outputs/App.jsx", "file_text": "<App />"})),
        ]},
        {"sender": "human", "text": "A script"},
        {"sender": "assistant", "content": [], "text":
            "<antThinking>Yes</antThinking>\n<antArtifact identifier=\"s\" type=\"application/vnd.ant.code\" language=\"python\" title=\"S\">\nprint(1)</antArtifact>Run it."},
    ]}]);
    let report = user.import(export.to_string()).await.ok();
    let (thread, messages) = first_chat(&user, &report).await;
    assert_eq!(report["skipped"], json!([{"chat": "Make a page", "why": "Imported without 1 artifact edit, 1 file."}]));
    assert_eq!([&messages[1]["text"], &messages[1]["reasoning"], &messages[3]["text"]], ["Here.", "Hmm", "Run it."]);
    assert_eq!(messages[0]["attachments"][0]["name"], "brief.pdf");
    assert_eq!(
        made(&user, &thread).await,
        json!([["code", 1, "print(1)"], ["html", 2, "<p>Blue</p>"], ["react", 1, "<App />"]])
    );
}

#[tokio::test]
async fn open_webuis_reasoning_is_kept_apart() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let reply =
        "<details type=\"reasoning\" done=\"true\">\n<summary>Thought</summary>\n&gt; 1 &lt; 2\n</details>\nYes.";
    let history = json!({"currentId": "b", "messages": {
        "a": {"parentId": null, "childrenIds": ["b"], "role": "user", "content": "Is it?", "timestamp": 1_700_000_000},
        "b": {"parentId": "a", "childrenIds": [], "role": "assistant", "content": reply, "model": "qwen3"},
    }});
    let export = json!([{"id": "x", "title": "Asked", "pinned": true, "chat": {"history": history}}, {"title": "Older", "history": history}]);
    let report = user.import(export.to_string()).await.ok();
    let (thread, messages) = first_chat(&user, &report).await;
    assert_eq!(
        [&messages[1]["text"], &messages[1]["reasoning"], &messages[1]["report"]["model"]],
        ["Yes.", "1 < 2", "qwen3"]
    );
    assert_eq!(user.get(&thread).await.ok()["pinned"], true);
    assert_eq!(user.import(export.to_string()).await.ok()["already_here"], 2);
}

#[tokio::test]
async fn a_file_as_people_save_it_reads_the_same_and_a_cut_one_says_so() {
    let app = TestApp::start().await;
    let list = json!([short("One"), short("Two")]).to_string();
    let utf16: Vec<u8> = format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, text) in [
        (format!("\u{feff}\r\n{list}").into_bytes(), "Grüße"),
        (utf16, "Grüße"),
        (format!("{}\n{}\n", short("One"), short("Two")).into(), "Grüße"),
        (list.replace("Grüße", r"\ud83d\ude00 \ud83d \u0000 \\u0000").into(), "😀 \u{fffd} \u{fffd} \\u0000"),
    ] {
        let user = app.user().await;
        let report = user.import(file).await.ok();
        assert_eq!((&report["imported"], &first_chat(&user, &report).await.1[1]["text"]), (&json!(2), &json!(text)));
    }
    let user = app.user().await;
    user.import(list[..list.len() - 20].to_owned())
        .await
        .refused(422, "cut short. Download it again. Before that, 1 chat came in");
    assert_eq!(user.import(list).await.ok()["imported"], 1);
    user.import(r#"[{"name": "not a chat"}]"#).await.refused(422, "ChatGPT, Claude or Open WebUI");
}

#[tokio::test]
async fn chatgpts_edits_reach_their_own_canvas_and_older_citations_become_links() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let done = |id: &str| json!({"author": {"role": "tool"}, "metadata": {"canvas": {"textdoc_id": id}}});
    let mut cited = said("assistant", "É【3†L1】 in \u{e200}entity\u{e202}[\"city\",\"Zürich\"]\u{e201}");
    cited["metadata"] =
        json!({"citations": [{"start_ix": 1, "metadata": {"title": "T", "url": "https://example.com"}}]});
    let messages = [
        said("user", "Go"),
        to_tool("canmore.create_textdoc", json!({"name": "A", "type": "code/css", "content": "p {}"})),
        done("a"),
        to_tool("canmore.create_textdoc", json!({"name": "B", "type": "document", "content": "p {}"})),
        done("b"),
        to_tool("canmore.update_textdoc", json!({"updates": [{"pattern": "p{1} {", "replacement": "a {"}]})),
        done("a"),
        cited,
    ];
    let (thread, messages) = first_chat(&user, &user.import(chatgpt("Two", &messages).to_string()).await.ok()).await;
    assert_eq!(made(&user, &thread).await, json!([["code", 2, "a {}"], ["markdown", 1, "p {}"]]));
    assert_eq!(messages[1]["text"], "É ([T](<https://example.com>)) in Zürich");
}

#[tokio::test]
async fn the_other_takes_come_too_each_with_its_own_artifacts() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let edit =
        |to: &str| to_tool("canmore.update_textdoc", json!({"updates": [{"pattern": "Dear", "replacement": to}]}));
    let nodes = [
        ("q1", "", said("user", "Write")),
        (
            "a1",
            "q1",
            to_tool("canmore.create_textdoc", json!({"name": "Letter", "type": "document", "content": "Dear all"})),
        ),
        ("old", "a1", said("user", "Ruder")),
        ("old-edit", "old", edit("Oi")),
        ("old-more", "old-edit", said("user", "Thanks")),
        ("old-end", "old-more", said("assistant", ":::writing{variant=\"email\" id=\"5\"}\nHello team,\n:::")),
        ("q2", "a1", said("user", "Warmer")),
        ("first", "q2", said("assistant", &listing(1))),
        ("second", "q2", edit("Hi")),
    ];
    let node = |(nth, (id, parent, mut message)): (usize, (&str, &str, Value))| {
        message["create_time"] = json!(1_700_000_000 + nth);
        (id.to_owned(), json!({"message": message, "parent": parent}))
    };
    let mapping: Map<_, _> = nodes.into_iter().enumerate().map(node).collect();
    let report = user.import(json!([{"id": "t", "mapping": mapping, "current_node": "second"}]).to_string()).await.ok();
    let (thread, messages) = first_chat(&user, &report).await;
    assert_eq!(
        (&report["skipped"], &messages[3]["takes"]),
        (&json!([]), &json!({"take": 3, "count": 3, "reworded": true}))
    );
    assert_eq!(made(&user, &thread).await, json!([["markdown", 2, "Hi all"]]));

    user.switch(&thread, 2, 1).await.ok();
    assert_eq!(user.last_message(&thread).await["text"], "Hello team,");
    assert_eq!(made(&user, &thread).await, json!([["markdown", 1, "Oi all"], ["markdown", 3, "Dear all"]]));
    user.switch(&thread, 2, 2).await.ok();
    assert_eq!(made(&user, &thread).await, json!([["code", 1, "value_0 = 1"], ["markdown", 3, "Dear all"]]));
    let archive = user.download(&format!("{thread}/export?format=archive")).await.1;
    assert_eq!(first_chat(&user, &user.import(archive).await.ok()).await.1[3]["takes"]["count"], 3);
}

#[tokio::test]
async fn an_export_opens_as_it_is_downloaded() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let inner = |id: &str| zipped([("conversations-000.json", json!([short(id)]).to_string().as_bytes())]);
    let outer = zipped([
        ("User Online Activity/Conversations__a-chatgpt-0001.zip", &*inner("One")),
        ("User Online Activity/Conversations__a-chatgpt-0002.zip", &*inner("Two")),
        ("User Online Activity/Files__a-files-0001.zip", &*zipped([("a.png", &b"\x89PNG"[..])])),
    ]);
    assert_eq!(user.import(outer).await.ok()["imported"], 2);
    let files = ["projects-000.zip", "conversations-000.zip"]
        .map(|name| json!({"filename": name, "export_url": "https://example.com"}));
    user.import(json!({"data_files": files}).to_string()).await.refused(422, "Download conversations-000.zip");
}

#[tokio::test]
async fn a_chat_of_too_many_turns_is_left_out_and_the_rest_comes_in() {
    let app = TestApp::start().await;
    let endless: Vec<_> = (0..10_001).flat_map(|_| [said("user", "Hi"), said("assistant", "Ho")]).collect();
    let list = json!([chatgpt("Endless", &endless), short("Short")]).to_string();
    let report = app.user().await.import(list.into_bytes()).await.ok();
    assert_eq!((&report["imported"], &report["skipped"][0]["chat"]), (&json!(1), &json!("Endless")));
    assert!(report["skipped"][0]["why"].as_str().unwrap().contains("10,000"), "{report}");
}

#[tokio::test]
async fn what_is_damaged_in_a_persons_data_is_listed_before_their_projects_files() {
    let app = TestApp::start().await;
    let of_projects = (0..1_000).map(|nth| format!("projects/1/{nth}.csv"));
    let names = of_projects.chain(["account.json".into(), "Trip.tandem".into()]);
    let report = app.user().await.import(zipped(names.map(|name| (name, "{")))).await.ok();
    assert_eq!([0, 1].map(|nth| report["skipped"][nth]["chat"].clone()), ["Your preferences", "Trip.tandem"]);
    assert_eq!(report["skipped_count"], 1_002);
}

#[tokio::test]
async fn a_chat_that_was_moved_is_not_imported_again() {
    let app = TestApp::start().await;
    let (user, export) = (app.user().await, json!([short("First")]).to_string());
    let (thread, _) = first_chat(&user, &user.import(export.clone()).await.ok()).await;
    user.move_to(&thread, Some(&user.project("Atlas").await)).await.ok();
    let again = user.import(export).await.ok();
    assert_eq!([&again["imported"], &again["already_here"]], [0, 1]);
}

#[tokio::test]
async fn an_edit_that_claudes_tool_refused_is_not_made() {
    let app = TestApp::start().await;
    let user = app.user().await;
    for (chat, id) in [("new", json!("1")), ("old", Value::Null)] {
        let replace = |old: &str, new: &str| json!({"path": "a.py", "old_str": old, "new_str": new});
        let content = json!([
            {"type": "tool_use", "name": "create_file", "input": {"path": "a.py", "file_text": "a = 1\nb = 1"}},
            {"type": "tool_use", "id": id, "name": "str_replace", "input": replace("= 1", "= 2")},
            {"type": "tool_result", "tool_use_id": id, "is_error": true},
            {"type": "tool_use", "name": "str_replace", "input": replace("b = 1", "b = 2")},
            {"type": "tool_result", "is_error": false},
        ]);
        let messages = json!([{"sender": "human", "text": "Go"}, {"sender": "assistant", "content": content}]);
        let report = user.import(json!([{"uuid": chat, "chat_messages": messages}]).to_string()).await.ok();
        assert_eq!(made(&user, &first_chat(&user, &report).await.0).await, json!([["code", 2, "a = 1\nb = 2"]]));
    }
}

#[tokio::test]
async fn a_replys_sources_are_listed_under_it() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let cited = json!({"details": {"type": "web_search_citation", "url": "https://example.com/a b"}});
    let claude = json!({"uuid": "a", "chat_messages": [{"sender": "human", "text": "Rain?"},
        {"sender": "assistant", "content": [{"type": "text", "text": "Yes.", "citations": [cited, cited]}]}]});
    let sources = json!([
        {"source": {"id": "f", "name": "a_b.pdf"}, "document": ["x", "y"]},
        {"source": {"name": "search"}, "document": ["z"], "metadata": [{"source": "https://example.com/"}]},
    ]);
    let open_webui = json!({"history": {"currentId": "b", "messages": {
        "a": {"role": "user", "content": "Rain?"},
        "b": {"parentId": "a", "role": "assistant", "content": "Yes [2].", "sources": sources},
    }}});
    for (chat, reply) in [
        (claude, "Yes.\n\nSources:\n\n1. <https://example.com/a%20b>"),
        (open_webui, "Yes [2].\n\nSources:\n\n1. a\\_b.pdf\n2. <https://example.com/>"),
    ] {
        let report = user.import(json!([chat]).to_string()).await.ok();
        assert_eq!(first_chat(&user, &report).await.1[1]["text"], reply);
    }
}
