//! Images and text files that are sent with a message.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::harness::{chat, chat_with, refuse};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n pixels";

pub fn file(name: &str, bytes: &[u8]) -> Value {
    json!({"name": name, "data": BASE64_STANDARD.encode(bytes)})
}

#[tokio::test]
async fn images_go_as_images_and_text_as_text_and_both_follow_a_branch() {
    let (app, user, thread) = chat().await;
    let utf16: Vec<u8> = "\u{feff}x = 'é'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let attachments = [file("sketch.txt", PNG), file("a\"b.py", &utf16)];
    user.start_turn(&thread, json!({"text": "Build this", "attachments": attachments})).await.through("complete").await;
    let branch = user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok();
    let branch = format!("/threads/{}", branch["id"].as_str().unwrap());
    user.send(reqwest::Method::DELETE, &thread, json!({})).await.ok();

    user.turn(&branch, "Make it blue").await;
    for request in app.model.requests() {
        let parts = &request["messages"][1]["content"];
        assert_eq!(parts[0]["image_url"]["url"], format!("data:image/png;base64,{}", BASE64_STANDARD.encode(PNG)));
        assert!(
            parts[1]["text"].as_str().unwrap().contains("<file name=\"a&quot;b.py\">\nx = 'é'\n</file>"),
            "{parts}"
        );
    }
    let listed = user.get(&branch).await.ok()["messages"][0]["attachments"].clone();
    let download = user.get(&format!("/attachments/{}", listed[1]["id"])).await;
    assert_eq!([&*download.text, download.header("content-type")], ["x = 'é'", "text/plain; charset=utf-8"]);

    let other = app.user().await;
    let stolen = json!({"text": "x", "attachments": [{"id": listed[0]["id"]}]});
    other.post(&format!("{}/turns", other.thread().await), stolen).await.refused(404, "attachment");
}

#[tokio::test]
async fn what_cannot_be_sent_is_refused_by_name_and_starts_no_turn() {
    let (_app, user, thread) = chat_with(&[("TANDEM_IMAGES", "false")]).await;
    for (attachments, status, cause) in [
        (vec![file("a.png", PNG)], 422, "scripted does not take images"),
        (vec![file("a.pdf", b"%PDF-1.7 plain")], 422, "“a.pdf” is not a PNG"),
        (vec![file("a.zip", b"PK\x03\x04\xe9")], 422, "is not a PNG"),
        (vec![file("none.txt", b"")], 422, "is empty"),
        (vec![file("big.txt", &vec![b'x'; 6 << 20])], 413, "at most 5 MB"),
        (vec![file("a.txt", b"x"); 11], 413, "at most 10 attachments"),
    ] {
        user.post(&format!("{thread}/turns"), json!({"text": "Go", "attachments": attachments}))
            .await
            .refused(status, cause);
    }
    assert_eq!(user.get(&thread).await.ok()["messages"], json!([]));
}

#[tokio::test]
async fn an_image_that_the_server_refused_is_not_sent_again() {
    let (app, user, thread) = chat().await;
    app.model.reply([refuse(400, "image input is not supported")]);
    user.start_turn(&thread, json!({"text": "", "attachments": [file("a.png", PNG)]})).await.through("complete").await;
    user.turn(&thread, "Never mind").await;
    let [first, second] = [0, 1].map(|nth| app.model.requests()[nth].to_string().contains("image_url"));
    assert!(first && !second);
    assert_eq!(user.get(&thread).await.ok()["title"], "a.png");
}
