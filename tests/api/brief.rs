//! The brief, which both sides edit.

use serde_json::json;

use crate::harness::{Gate, call, chat, eventually, named};

#[tokio::test]
async fn neither_side_overwrites_the_other_and_every_prompt_has_it() {
    let (app, user, thread) = chat().await;
    let change = async |changes| user.post(&format!("{thread}/brief"), json!({"changes": changes})).await;
    change(json!([{"change": "set_objective", "text": "First"}, {"change": "add_todo", "text": "Draft"}])).await.ok();
    user.server_fn(
        "change_standing",
        json!({"item": {"change": "add_preference", "text": "British spelling", "strength": "must"}}),
    )
    .await
    .ok();

    let gate = Gate::default();
    let inferred = json!([{"text": "Short lines", "inferred": true}]);
    app.model.reply([
        gate.wait(),
        call("update_brief", json!({"objective": "The model's", "complete_todos": [1], "add_preferences": inferred})),
    ]);
    let mut stream = user.start_turn(&thread, json!({"text": "Go"})).await;
    eventually(async || !app.model.requests().is_empty()).await;
    change(json!([{"change": "set_objective", "text": "Mine"}, {"change": "add_todo", "text": "Check"}])).await.ok();
    gate.open();
    let events = stream.through("complete").await;

    let brief = user.get(&thread).await.ok()["brief"].clone();
    assert_eq!([&brief["objective"], &named(&events, "brief")[1]["objective"]], ["Mine"; 2]);
    assert_eq!(
        brief["todos"],
        json!([{"id": 1, "text": "Draft", "done": true}, {"id": 2, "text": "Check", "done": false}])
    );
    assert_eq!(
        brief["preferences"],
        json!([{"id": 3, "text": "Short lines", "strength": "prefer", "suggested": true}])
    );

    change(json!([{"change": "accept", "id": 3}, {"change": "set_done", "id": 9, "done": true}]))
        .await
        .refused(404, "no such item");
    assert_eq!(user.get(&thread).await.ok()["brief"], brief);
    change(json!([{"change": "accept", "id": 3}])).await.ok();
    user.turn(&thread, "Next").await;
    let prompt = app.model.last_prompt();
    assert!(
        ["Objective: Mine", "Prefer (id 3): Short lines", "Must, in all chats: British spelling"]
            .iter()
            .all(|line| prompt.contains(line)),
        "{prompt}"
    );
}

#[tokio::test]
async fn a_preference_may_be_a_bare_string() {
    let (_app, user, thread) = chat().await;
    user.tool(&thread, "update_brief", json!({"add_preferences": ["Be brief"]})).await;
    assert_eq!(user.get(&thread).await.ok()["brief"]["preferences"][0]["text"], "Be brief");
}

#[tokio::test]
async fn what_the_model_takes_away_is_named_and_can_be_brought_back() {
    let (app, user, thread) = chat().await;
    let own = json!([
        {"change": "set_objective", "text": "Win the grant"},
        {"change": "add_preference", "text": "No jargon", "strength": "must"},
    ]);
    user.post(&format!("{thread}/brief"), json!({"changes": own})).await.ok();
    app.model.reply([call("update_brief", json!({"objective": "Write a poem", "remove": [1]}))]);
    user.turn(&thread, "Go").await;
    let step = user.last_message(&thread).await["steps"][0].clone();
    assert_eq!(
        step["summary"],
        "Updated the brief. Replaced the objective “Win the grant”. Removed the Must preference “No jargon”."
    );
    let brief = user.post(&format!("{thread}/brief"), json!({"changes": step["undo"]})).await.ok();
    let back = &brief["preferences"][0];
    assert_eq!([&brief["objective"], &back["text"], &back["strength"]], ["Win the grant", "No jargon", "must"]);
}

#[tokio::test]
async fn a_preference_that_is_given_again_as_a_must_becomes_one_and_stays_one() {
    let (_app, user, thread) = chat().await;
    let again = [json!({"text": "No jargon", "strength": "must"}), json!({"text": "No jargon"})];
    for given in [json!({"text": "No jargon", "inferred": true})].into_iter().chain(again) {
        user.tool(&thread, "update_brief", json!({"add_preferences": [given]})).await;
    }
    assert_eq!(
        user.get(&thread).await.ok()["brief"]["preferences"],
        json!([{"id": 1, "text": "No jargon", "strength": "must", "suggested": false}])
    );
}

#[tokio::test]
async fn a_finished_todo_comes_back_finished() {
    let (app, user, thread) = chat().await;
    let change = async |changes| user.post(&format!("{thread}/brief"), json!({"changes": changes})).await.ok();
    change(json!([{"change": "add_todo", "text": "Draft"}, {"change": "set_done", "id": 1, "done": true}])).await;
    app.model.reply([call("update_brief", json!({"remove": [1]}))]);
    user.turn(&thread, "Tidy up").await;
    let undo = user.last_message(&thread).await["steps"][0]["undo"].clone();
    change(undo.clone()).await;
    assert_eq!(change(undo).await["todos"], json!([{"id": 2, "text": "Draft", "done": true}]));
}
