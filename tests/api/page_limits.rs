//! The page's own calls take all that the limits allow, and name the limit past it.

use serde_json::{Value, json};

use crate::attachments::file;
use crate::harness::chat;

const MB: usize = 1 << 20;

/// With characters that JSON writes twice as long.
fn text(bytes: usize) -> String {
    let line = "\"A\" line of text.\n\n";
    line.repeat(bytes / line.len() + 1)[..bytes].into()
}

#[tokio::test]
async fn a_document_and_an_artifact_are_saved_up_to_their_limits() {
    let (_app, user, thread) = chat().await;
    let id = thread.trim_start_matches("/threads/");
    let typing = async |base: i32, at: usize, insert: String| {
        let save = json!({"save_id": base.to_string(), "splices": [{"at": at, "remove": 0, "insert": insert}]});
        user.server_fn("save_typing", json!({"thread": id, "base": base, "save": save})).await
    };
    typing(0, 0, text(4 * MB)).await.ok();
    typing(1, 4 * MB, "x".into()).await.refused(413, "The document can be at most 4 MB");
    assert_eq!(user.text(&thread).await.len(), 4 * MB);
    let plain = "word ".repeat(4 * MB / 5);
    user.server_fn("render_document", json!({"thread": id, "content": plain})).await.ok();
    user.server_fn("render_document", json!({"thread": id, "content": text(4 * MB + 1)})).await.refused(413, "4 MB");

    let artifact = user.artifact(&thread, "code", "Code", json!({"content": ""})).await;
    let artifact: i64 = artifact.trim_start_matches("/artifacts/").parse().unwrap();
    let edit = async |content: String| {
        user.server_fn("save_artifact", json!({"artifact": artifact, "content": content, "base_version": 1})).await
    };
    edit("a".repeat(4 * MB)).await.refused(413, "An artifact can be at most 4 MB");
    edit("a".repeat(4 * MB - r#"{"content":""}"#.len())).await.ok();
    edit("a".repeat(16 * MB)).await.refused(413, "A request can be at most 16 MB");
}

#[tokio::test]
async fn a_message_is_sent_with_all_the_attachments_that_it_may_have() {
    let (_app, user, thread) = chat().await;
    let picture = |nth: u8, bytes| file("a.png", &[b"\x89PNG".to_vec(), vec![nth; bytes - 4]].concat());
    let send = async |text: String, attachments: Vec<Value>| {
        let request = json!({"text": text, "attachments": attachments});
        user.server_fn("send_message", json!({"thread": thread.trim_start_matches("/threads/"), "request": request}))
            .await
    };
    send(text(2 * MB + 1), vec![]).await.refused(413, "A message can be at most 2 MB");
    send("x".into(), vec![picture(0, 5 * MB + 1)]).await.refused(413, "An attachment can be at most 5 MB");
    send("x".into(), vec![picture(0, 10); 11]).await.refused(413, "at most 10 attachments");
    send(text(2 * MB), (0..10).map(|nth| picture(nth, 5 * MB)).collect()).await.ok();
    let sent = &user.get(&thread).await.ok()["messages"][0];
    assert_eq!((sent["text"].as_str().unwrap().len(), sent["attachments"].as_array().unwrap().len()), (2 * MB, 10));
}

#[tokio::test]
async fn a_name_and_the_brief_are_saved_up_to_their_limits() {
    let (_app, user, thread) = chat().await;
    let id = thread.trim_start_matches("/threads/");
    let rename = async |chars| {
        user.server_fn("change_thread", json!({"thread": id, "change": {"title": "é".repeat(chars)}})).await
    };
    rename(255).await.ok();
    rename(256).await.refused(422, "255 characters");
    let add = async |nth: usize, chars: usize| {
        let item = json!({"change": "add_todo", "text": format!("{nth:03}{}", "é".repeat(chars - 3))});
        user.server_fn("change_brief", json!({"thread": id, "item": item})).await
    };
    assert!(add(0, 1_001).await.text.contains("1000 characters"));
    for nth in 0..100 {
        add(nth, 1_000).await.ok();
    }
    assert!(add(100, 10).await.text.contains("100 items"));
}
