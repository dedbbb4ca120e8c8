//! Artifacts by hand: any type, versions, downloads and the frame.

use futures::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::harness::{Answer, chat};

#[tokio::test]
async fn any_type_is_stored_and_announced_and_what_cannot_be_drawn_says_why() {
    let (_app, user, thread) = chat().await;
    let mut stream = user.follow(&thread, "").await;
    for (artifact_type, payload, why) in [
        ("hologram", json!([1, {"a": null}]), "no renderer for the type “hologram”"),
        ("bar_chart", json!({"data": "nonsense"}), "does not fit"),
        ("code", json!(7), "does not fit"),
    ] {
        user.artifact(&thread, artifact_type, "T", payload.clone()).await;
        let event = stream.next().await.unwrap().data;
        assert_eq!([&event["artifact_type"], &event["payload"]], [&json!(artifact_type), &payload]);
        let view = user.server_fn("load_artifact", json!({"pick": {"id": event["artifact_id"]}})).await.ok();
        assert!(view["html"]["Err"].as_str().unwrap().contains(why), "{view}");
    }

    let create = async |draft| user.post(&format!("{thread}/artifacts"), draft).await;
    create(json!({"artifact_type": "x".repeat(65), "payload": {}})).await.refused(422, "64");
    create(json!({"artifact_type": "x", "title": "t".repeat(256), "payload": {}})).await.refused(422, "255");
    create(json!({"artifact_type": "x", "payload": {"a": "\0"}})).await.refused(422, "NUL");
    create(json!({"artifact_type": "x", "payload": (0..100).fold(json!(1), |inner, _| json!([inner]))}))
        .await
        .refused(422, "nest");
    create(json!({"artifact_type": "x", "payload": "a".repeat(5 << 20)})).await.refused(413, "4 MB");
    assert_eq!(user.artifacts(&thread).await.len(), 3);
}

#[tokio::test]
async fn versions_only_grow() {
    let (_app, user, thread) = chat().await;
    let artifact = user.artifact(&thread, "code", "First", json!({"content": "one"})).await;
    let versions = format!("{artifact}/versions");
    let appended =
        join_all((0..12).map(|nth| user.post(&versions, json!({"payload": {"content": nth.to_string()}})))).await;
    let mut numbers: Vec<_> = appended.iter().map(|answer| answer.ok()["version"].as_i64().unwrap()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(2..=13));
    user.post(&versions, json!({"payload": {}, "base_version": 12})).await.refused(409, "version 13");

    let id = user.send(Method::PATCH, &artifact, json!({"title": "Renamed"})).await.ok()["id"].clone();
    user.server_fn("restore_artifact", json!({"artifact": id, "version": 1})).await.ok();
    let latest = user.get(&artifact).await.ok();
    assert_eq!(
        [&latest["version"], &latest["title"], &latest["payload"]["content"]],
        [&json!(14), &json!("Renamed"), &json!("one")]
    );
    assert_eq!(user.get(&format!("{artifact}?version=1")).await.ok()["title"], "First");
    assert_eq!(user.get(&versions).await.ok()["versions"].as_array().unwrap().len(), 14);
    user.get(&format!("{artifact}?version=15")).await.refused(404, "version");
}

#[tokio::test]
async fn downloads_have_safe_distinct_names_and_the_right_extension() {
    let (_app, user, thread) = chat().await;
    let download = async |artifact_type, title, payload| {
        user.get(&format!("{}/download", user.artifact(&thread, artifact_type, title, payload).await)).await
    };
    let text = |language: &str| json!({"content": "a\r\nb", "language": language});
    for (artifact_type, title, payload, name) in [
        ("table", "Q3/Umsätze", json!({"rows": []}), "Q3-Ums%C3%A4tze-1.json"),
        ("markdown", "Report", text("markdown"), "Report-2.md"),
        ("markdown", "Report", text("markdown"), "Report-3.md"),
        ("code", "../../src/fib.py", text("py"), "fib.py"),
        ("code", "run.exe", text("rust"), "run.exe-5.rs"),
        ("design", "a\"; b\r\nX: y", text("html"), "a-%3B%20b%20X-%20y-6.html"),
        ("pie_chart", "...", json!({"data": {"a": 1}}), "untitled-7.svg"),
    ] {
        let file = download(artifact_type, title, payload).await;
        let disposition = file.header("content-disposition");
        assert!(
            disposition.starts_with("attachment; ") && disposition.ends_with(&format!("filename*=UTF-8''{name}")),
            "{disposition}"
        );
        assert!(file.header("content-security-policy").starts_with("sandbox;"));
    }
    assert_eq!(user.get("/artifacts/4/download").await.text, "a\r\nb");
    assert!(user.get("/artifacts/7/download?format=svg").await.text.starts_with("<svg xmlns="));
    assert_eq!(user.get("/artifacts/7/download?format=json").await.ok(), json!({"data": {"a": 1}}));
    user.get("/artifacts/4/download?format=png").await.refused(422, "png");
}

#[tokio::test]
async fn a_page_is_served_bare_only_into_a_frame() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "html", "Page", json!({"content": "<script>run()</script>"})).await;
    for (destination, bare) in [("iframe", true), ("document", false), ("", false)] {
        let page = Answer::to(user.request_at(Method::GET, "/frame/1").header("sec-fetch-dest", destination)).await;
        assert!(
            page.header("content-security-policy")
                .starts_with("sandbox allow-scripts allow-forms; default-src 'none';")
        );
        assert_eq!(page.text.contains("<script type=\"application/json\""), bare);
        assert!(!page.text.contains("<script>run()"));
        assert!(page.text.contains("run()"));
    }
}
