//! The live document.

use serde_json::json;

use crate::harness::{Gate, call, chat, chat_with, eventually};

#[tokio::test]
async fn a_stale_save_is_refused_and_overwrites_nothing() {
    let (_app, user, thread) = chat().await;
    assert_eq!(user.document(&thread).await, json!({"content": "", "revision": 0}));
    assert_eq!(user.save(&thread, "One", 0).await.ok(), json!({"content": "One", "revision": 1, "conflicts": []}));
    user.save(&thread, "Stale", 0).await.refused(409, "revision 1");
    user.save(&thread, "a\0", 1).await.refused(422, "NUL");
    user.save(&thread, &"a".repeat(5 << 20), 1).await.refused(413, "4 MB");
    assert_eq!(
        user.tool(&thread, "update_document", json!({"content": "Stale", "base_revision": 0})).await["success"],
        false
    );
    assert_eq!(user.save(&thread, "One", 0).await.ok()["revision"], 1);

    let racers = futures::future::join_all(["a", "b", "c", "d"].map(|content| user.save(&thread, content, 1))).await;
    let saved: Vec<_> =
        racers.iter().filter(|answer| answer.status != 409).map(|answer| answer.ok()["content"].clone()).collect();
    assert_eq!(saved, [user.document(&thread).await["content"].clone()]);
}

#[tokio::test]
async fn the_agent_cannot_replace_what_was_typed_since_it_looked() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "The budget is 731", 0).await.ok();
    let gate = Gate::default();
    let blind = call("update_document", json!({"content": "Blind"}));
    app.model
        .reply([gate.wait(), blind.clone(), blind])
        .reply([call("update_document", json!({"content": "Typed, and polished"}))]);
    let mut stream = user.start_turn(&thread, json!({"text": "Polish it"})).await;
    eventually(async || !app.model.requests().is_empty()).await;
    assert!(app.model.last_prompt().contains("The budget is 731"));
    user.save(&thread, "Typed", 1).await.ok();
    gate.open();
    stream.through("complete").await;

    let results = app.model.tool_results();
    assert_eq!(results.iter().map(|result| result["success"] == true).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(results[0]["data"]["content"], "Typed");
    assert_eq!(user.document(&thread).await, json!({"content": "Typed, and polished", "revision": 3}));
}

#[tokio::test]
async fn a_document_seen_only_as_an_outline_can_be_extended_but_not_replaced() {
    let (app, user, thread) = chat_with(&[("TANDEM_CONTEXT_TOKENS", "4096")]).await;
    let long = format!("# Start\n\n{}\n\n## End", "filler ".repeat(3000));
    user.save(&thread, &long, 0).await.ok();
    app.model.reply([
        call("update_document", json!({"content": "Short"})),
        call("append_to_document", json!({"content": "More"})),
    ]);
    user.turn(&thread, "Go").await;
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("## End") && !prompt.contains("filler"));
    assert_eq!(user.document(&thread).await["content"], long + "\n\nMore");
}

#[tokio::test]
async fn the_document_can_be_read_as_of_any_turn() {
    let (_app, user, thread) = chat().await;
    let (mut content, mut as_of, mut rng) = (String::new(), Vec::new(), fastrand::Rng::with_seed(3));
    for revision in 0..130 {
        content.insert_str(
            content.floor_char_boundary(rng.usize(..=content.len())),
            ["a", "語\r\n", "😀"][rng.usize(..3)],
        );
        user.save(&thread, &content, revision).await.ok();
        if [5, 98, 99, 120].contains(&revision) {
            as_of.push(content.clone());
            user.turn(&thread, "Next").await;
        }
    }
    for (turn, expected) in as_of.iter().chain([&content]).enumerate() {
        assert_eq!(user.get(&format!("{thread}/document?turn_index={turn}")).await.ok()["content"], *expected);
    }
    user.get(&format!("{thread}/document?turn_index=5")).await.refused(404, "turn");
}
