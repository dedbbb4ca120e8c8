//! Share links, as a stranger opens them.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, TestApp, chat, named};

pub async fn open(app: &TestApp, share: &Value) -> Answer {
    Answer::to(app.nobody().request_at(Method::GET, share["url"].as_str().unwrap().strip_prefix(&app.url).unwrap()))
        .await
}

pub async fn share(user: &Client, path: &str, terms: Value) -> Value {
    user.post(&format!("{path}/shares"), terms).await.ok()
}

#[tokio::test]
async fn a_link_shows_its_version_and_nothing_else() {
    let (app, user, thread) = chat().await;
    user.turn(&thread, "confidential question").await;
    user.save(&thread, "confidential document", 0).await.ok();
    let page = user.artifact(&thread, "html", "<b>Page", json!({"content": "<h1>first</h1>"})).await;
    user.send(Method::PUT, &format!("{page}/storage"), json!({"items": {"a": "confidential"}})).await.ok();
    let (pinned, following) =
        (share(&user, &page, json!({"version": 1})).await, share(&user, &page, json!({"follow": true})).await);
    user.post(&format!("{page}/versions"), json!({"payload": {"content": "<h1>second</h1>"}})).await.ok();

    for (link, shown, hidden) in [(&pinned, "first", "second"), (&following, "second", "first")] {
        let answer = open(&app, link).await;
        assert!(
            answer.text.contains(&format!("&lt;h1&gt;{shown}")) && answer.text.contains("&lt;b&gt;Page"),
            "{answer:?}"
        );
        for private in
            [hidden, "confidential", "artifact-id", "example.com", "wasm", thread.trim_start_matches("/threads/")]
        {
            assert!(!answer.text.contains(private), "{private}");
        }
        assert_eq!(
            [answer.header("x-robots-tag"), answer.header("referrer-policy")],
            ["noindex, nofollow", "no-referrer"]
        );
    }
    assert_eq!(user.get("/shares").await.ok()["shares"], json!([following, pinned]));
    user.post(&format!("{page}/shares"), json!({"version": 3})).await.refused(404, "version");
}

#[tokio::test]
async fn a_pinned_document_keeps_its_charts_as_they_were() {
    let (app, user, thread) = chat().await;
    let chart = |label: &str, id: &Value| json!({"chart_type": "bar", "data": {label: 1}, "artifact_id": id});
    let id = user.tool(&thread, "chart_generator", chart("Apples", &json!(0))).await["artifact_id"].clone();
    let elsewhere =
        user.tool(&user.thread().await, "chart_generator", chart("confidential", &json!(0))).await["artifact_id"]
            .clone();
    let code = user
        .artifact(&thread, "code", "confidential", json!({"content": "confidential"}))
        .await
        .replace("/artifacts/", "");
    let embeds = format!("![a](artifact:{id})\n\n![b](artifact:{elsewhere}) ![](artifact:{code})");
    user.save(&thread, &format!("# Draft\n\n{embeds}"), 0).await.ok();
    let document = format!("{thread}/document");
    let (pinned, following) =
        (share(&user, &document, json!({"revision": 1})).await, share(&user, &document, json!({"follow": true})).await);
    user.save(&thread, &format!("# Final\n\n{embeds}"), 1).await.ok();
    user.tool(&thread, "chart_generator", chart("Pears", &id)).await;

    for (link, expected) in [(&pinned, [true, true, false, false]), (&following, [false, false, true, true])] {
        let page = open(&app, link).await.text;
        assert_eq!(["<title>Draft", "Apples", "<title>Final", "Pears"].map(|word| page.contains(word)), expected);
        assert!(!page.contains("confidential") && !page.contains("data-artifact"));
    }
}

#[tokio::test]
async fn a_link_ends_when_revoked_expired_or_its_work_is_deleted() {
    let (app, user, thread) = chat().await;
    let (document, note) =
        (format!("{thread}/document"), user.artifact(&thread, "markdown", "Note", json!({"content": "Hi"})).await);
    let revoked = share(&user, &note, json!({})).await;
    let expired = share(&user, &note, json!({"expires_at": "2999-01-01T00:00:00Z"})).await;
    let (of_note, of_document) = (share(&user, &note, json!({})).await, share(&user, &document, json!({})).await);
    let statuses = async || {
        let mut statuses = Vec::new();
        for link in [&revoked, &expired, &of_note, &of_document] {
            statuses.push(open(&app, link).await.status);
        }
        statuses
    };
    assert_eq!(statuses().await, [200; 4]);
    user.send(Method::DELETE, &format!("/shares/{}", revoked["id"]), json!({})).await.ok();
    sqlx::query("UPDATE shares SET expires_at = now() WHERE expires_at IS NOT NULL")
        .execute(&mut app.database().await)
        .await
        .unwrap();
    assert_eq!(statuses().await, [404, 404, 200, 200]);
    // A branch keeps the deleted thread's row alive.
    user.post(&format!("{thread}/branch"), json!({"turn_index": 0})).await.ok();
    user.send(Method::DELETE, &thread, json!({})).await.ok();
    assert_eq!(statuses().await, [404; 4]);
    assert_eq!(user.get("/shares").await.ok()["shares"], json!([]));
    user.post(&format!("{}/document/shares", user.thread().await), json!({"expires_at": "2001-01-01T00:00:00Z"}))
        .await
        .refused(422, "past");
}

#[tokio::test]
async fn a_link_to_the_latest_follows_its_chat_into_a_retake() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Early", 0).await.ok();
    let note = user.artifact(&thread, "markdown", "Note", json!({"content": "Early"})).await;
    user.turn(&thread, "Go").await;
    let document = format!("{thread}/document");
    let mut links = vec![
        share(&user, &document, json!({"follow": true})).await,
        share(&user, &note, json!({"follow": true})).await,
        share(&user, &document, json!({"version": 1})).await,
    ];
    user.retake(&thread, 1, None).await;
    user.save(&thread, "Later", 1).await.ok();
    user.post(&format!("{note}/versions"), json!({"payload": {"content": "Later"}})).await.ok();
    links.push(share(&user, &document, json!({"follow": true})).await);

    for (link, shown) in links.iter().zip(["Later", "Later", "Early", "Later"]) {
        assert!(open(&app, link).await.text.contains(&format!("<p>{shown}</p>")), "{link}");
    }
}

#[tokio::test]
async fn a_link_keeps_what_was_shown_unless_it_is_asked_to_follow() {
    let (app, user, thread) = chat().await;
    let chart = |id: &Value| json!({"chart_type": "bar", "title": "Fruit", "data": {"Apples": 1}, "artifact_id": id});
    let id = user.tool(&thread, "chart_generator", chart(&json!(0))).await["artifact_id"].clone();
    let (artifact, document) = (format!("/artifacts/{id}"), format!("{thread}/document"));
    user.save(&thread, &format!("Shown\n\n![](artifact:{id})\n\n![](artifact:{id}@2)"), 0).await.ok();
    let links = [share(&user, &artifact, json!({})).await, share(&user, &document, json!({})).await];
    assert_eq!([&links[0]["version"], &links[1]["version"]], [1, 1]);
    let pages = async || [open(&app, &links[0]).await.text, open(&app, &links[1]).await.text];
    let before = pages().await;
    assert!(before.iter().all(|page| page.contains("Apples")));

    user.send(Method::PATCH, &artifact, json!({"title": "confidential"})).await.ok();
    assert_eq!(pages().await, before);
    user.tool(&thread, "chart_generator", chart(&id)).await;
    user.save(&thread, "confidential", 1).await.ok();
    assert_eq!(pages().await, before);
    user.post(&format!("{document}/shares"), json!({"follow": true, "version": 1})).await.refused(422, "one of them");
    user.post(&format!("{document}/shares"), json!({"revision": 3})).await.refused(404, "revision");
}

#[tokio::test]
async fn a_chat_hears_of_the_links_that_follow_it() {
    let (_app, user, thread) = chat().await;
    let (document, id) = (format!("{thread}/document"), thread.trim_start_matches("/threads/"));
    let followed = async || user.server_fn("followed_work", json!({"thread": id})).await.ok();
    let mut events = user.follow(&thread, "0").await;
    share(&user, &document, json!({})).await;
    assert_eq!(followed().await, json!([]));
    let live = share(&user, &document, json!({"follow": true})).await;
    assert_eq!(named(&events.through("shares").await, "shares").len(), 1);
    assert_eq!(followed().await, json!([{"Document": id}]));
    user.send(Method::DELETE, &format!("/shares/{}", live["id"]), json!({})).await.ok();
    events.through("shares").await;
    assert_eq!(followed().await, json!([]));
}

#[tokio::test]
async fn many_links_come_in_pages() {
    let (_app, user, thread) = chat().await;
    let mut made = Vec::new();
    for _ in 0..205 {
        made.insert(0, share(&user, &format!("{thread}/document"), json!({})).await);
    }
    let (mut listed, mut cursor, mut sizes) = (Vec::new(), Some(String::new()), Vec::new());
    while let Some(from) = cursor {
        let page = user.get(&format!("/shares?cursor={from}")).await.ok();
        sizes.push(page["shares"].as_array().unwrap().len());
        listed.extend(page["shares"].as_array().unwrap().clone());
        cursor = page["next"].as_str().map(str::to_owned);
    }
    assert_eq!((sizes, listed), (vec![100, 100, 5], made));
}
