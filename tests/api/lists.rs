//! Listing, searching and paging: artifacts, chats, messages and the library.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, chat, text};

/// One field of every item, through all the pages; and how many pages there were.
async fn walk(user: &Client, path: &str, list: &str, field: &str) -> (Vec<Value>, usize) {
    let (mut values, mut cursor) = (Vec::new(), String::new());
    for pages in 1.. {
        let page = user.get(&format!("{path}&cursor={cursor}")).await.ok();
        values.extend(page[list].as_array().unwrap().iter().map(|item| item[field].clone()));
        match page["next"].as_str() {
            Some(next) => cursor = next.into(),
            None => return (values, pages),
        }
    }
    unreachable!()
}

#[tokio::test]
async fn artifacts_are_filtered_searched_and_sorted() {
    let (_app, user, thread) = chat().await;
    let script =
        user.artifact(&thread, "code", "beta", json!({"content": "draw_circle(src/main.rs)", "language": "py"})).await;
    user.artifact(&thread, "html", "Alpha", json!({"content": "<script>四半期の売上高</script>"})).await;
    user.artifact(&user.thread().await, "bar_chart", "Gamma", json!({"data": [{"name": "Größe", "value": 1}]})).await;
    let titles = async |query: &str| walk(&user, &format!("/artifacts?{query}"), "artifacts", "title").await.0;
    assert_eq!(titles("").await, ["Gamma", "Alpha", "beta"]);
    assert_eq!(titles("sort=title").await, ["Alpha", "beta", "Gamma"]);
    for (query, found) in [
        ("type=html", "Alpha"),
        ("language=python", "beta"),
        ("q=CIRC+main", "beta"),
        ("q=売上", "Alpha"),
        ("q=größ", "Gamma"),
        ("q=gam", "Gamma"),
    ] {
        assert_eq!(titles(query).await, [found], "{query}");
    }
    for query in ["q=circle+gamma", "q=%25", "q=%27%3A*%26%00", "type=code&language=rust"] {
        assert!(titles(query).await.is_empty(), "{query}");
    }
    assert_eq!(user.artifacts(&thread).await.len(), 2);
    assert!(user.artifacts(&thread).await[0].get("payload").is_none());

    user.post(&format!("{script}/versions"), json!({"payload": {"content": "square"}})).await.ok();
    assert_eq!((titles("q=square").await, titles("q=circle").await), (vec![json!("beta")], vec![]));
    user.send(Method::DELETE, &script, json!({})).await.ok();
    assert_eq!(titles("").await, ["Gamma", "Alpha"]);
    user.get("/artifacts?cursor=zz").await.refused(422, "cursor");
    user.get("/artifacts?sort=size").await.refused(422, "sort");
}

#[tokio::test]
async fn long_lists_page_with_nothing_repeated_or_skipped() {
    let (_app, user, thread) = chat().await;
    for nth in 0..205 {
        user.artifact(&thread, "note", ["Same", "same", "Other"][nth % 3], json!({})).await;
    }
    for sort in ["recent", "title"] {
        let (mut ids, pages) = walk(&user, &format!("/artifacts?sort={sort}"), "artifacts", "id").await;
        ids.sort_by_key(Value::as_i64);
        assert_eq!((ids, pages), ((1..=205).map(Value::from).collect(), 2));
    }
    assert_eq!(user.artifacts(&thread).await.len(), 205);

    for _ in 0..104 {
        user.thread().await;
    }
    let (ids, pages) = walk(&user, "/threads?q=", "threads", "id").await;
    assert_eq!((ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len(), pages), (105, 105, 2));

    for nth in 1..=52 {
        user.turn(&thread, &format!("m{nth}")).await;
    }
    let newest = user.get(&thread).await.ok()["messages"].as_array().unwrap().clone();
    assert_eq!((newest.len(), &newest[0]["text"]), (100, &json!("m3")));
    let earlier =
        user.get(&format!("{thread}?before={}", newest[0]["id"])).await.ok()["messages"].as_array().unwrap().clone();
    assert_eq!(earlier.iter().map(|message| &message["text"]).collect::<Vec<_>>(), ["m1", "Done.", "m2", "Done."]);
    let jumped = user
        .server_fn("open_workspace", json!({"thread": newest[0]["thread_id"], "message": earlier[3]["id"]}))
        .await
        .ok();
    assert_eq!(jumped["messages"][0]["message"]["text"], "m2");
}

#[tokio::test]
async fn chats_are_titled_pinned_and_found_and_their_messages_starred() {
    let (app, user, first) = chat().await;
    app.model.reply([text("<think>unsearchable</think>Try the custard tarts.")]);
    user.turn(&first, "Plan a trip to Lisbon\nin May").await;
    let named = user.post("/threads", json!({"title": "Taxes"})).await.ok();
    user.turn(&format!("/threads/{}", named["id"].as_str().unwrap()), "What is owed?").await;

    let titles = async |q: &str| walk(&user, &format!("/threads?q={q}"), "threads", "title").await.0;
    assert_eq!(titles("").await, ["Taxes", "Plan a trip to Lisbon"]);
    user.send(Method::PATCH, &first, json!({"pinned": true, "title": "Portugal"})).await.ok();
    assert_eq!(titles("").await, ["Portugal", "Taxes"]);
    assert_eq!(
        [titles("portu").await, titles("custard").await, titles("owed").await],
        [["Portugal"], ["Portugal"], ["Taxes"]]
    );
    assert!(titles("unsearchable").await.is_empty());
    user.send(Method::PATCH, &first, json!({"title": " "})).await.refused(422, "empty");

    let star = format!("/messages/{}/star", user.last_message(&first).await["id"]);
    let starred = async |q: &str| walk(&user, &format!("/library?q={q}"), "messages", "text").await.0;
    user.send(Method::PUT, &star, json!({})).await.ok();
    assert_eq!((starred("tart").await, starred("lisbon").await), (vec![json!("Try the custard tarts.")], vec![]));
    user.send(Method::DELETE, &star, json!({})).await.ok();
    assert!(starred("").await.is_empty());
}

#[tokio::test]
async fn a_field_is_heeded_or_refused() {
    let (_app, user, thread) = chat().await;
    assert_eq!(user.post("/threads", json!({"pinned": true})).await.ok()["pinned"], true);
    for (path, body, field) in [
        (format!("{thread}/document/review"), json!({"change_id": 1, "keep": false}), "change_id"),
        (format!("{thread}/document/shares"), json!({"expires": "2099-01-01T00:00:00Z"}), "expires"),
        ("/projects".into(), json!({"name": "A", "instructions": "B"}), "instructions"),
    ] {
        user.post(&path, body).await.refused(422, field);
    }
}
