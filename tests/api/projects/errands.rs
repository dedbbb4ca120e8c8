//! The model in comments.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::comments::{TEXT, all, change, comment, passages};
use super::{Team, delete, each, prefer, team, team_in};
use crate::harness::{Client, Gate, Part, TestApp, call, eventually, refuse, text};

async fn settled(user: &Client, thread: &str) -> Value {
    eventually(async || !all(user, thread).await.to_string().contains(r#""awaited":true"#)).await;
    all(user, thread).await
}

async fn aim(user: &Client, thread: &str) {
    let changes = json!([{"change": "set_objective", "text": "Convince the board"}, {"change": "add_preference", "text": "No vague words"}]);
    user.post(&format!("{thread}/brief"), json!({"changes": changes})).await.ok();
}

#[tokio::test]
async fn the_model_answers_in_the_comment_while_people_type_and_changes_nothing_itself() {
    let Team { app, project, thread, owner, editor, commenter, .. } = team().await;
    owner.save(&thread, TEXT, 0).await.ok();
    prefer(&editor, "My private habit").await;
    owner.source(&project, "log.txt", "Releases take two days.").await.ok();
    let (first, gate) =
        (comment(&commenter, &thread, "very fast", json!({"text": "How fast?"})).await, Gate::default());
    // It gives the whole sentence, and tries a tool that it was not offered.
    let answer = "<think>Hm.</think>Two days. <suggestion>We ship in two days, and test later.</suggestion>";
    app.model.reply([gate.wait(), text(answer), call("update_document", json!({"content": "Gone"}))]);
    editor.post(&format!("{first}/replies"), json!({"text": "@model, say how fast"})).await.ok();
    editor.post(&format!("{first}/answer"), json!({})).await.refused(409, "already");
    eventually(async || !app.model.requests().is_empty()).await;
    owner.type_after(&thread, "Plän", " B").await;
    gate.open();

    let reply = settled(&commenter, &thread).await[0]["replies"][1].clone();
    assert_eq!(
        json!([reply["author"], reply["text"], reply["suggestion"]]),
        json!(["agent", "Two days.", "in two days"])
    );
    let prompt = app.model.last_prompt();
    assert!(
        ["commenter: How fast?", "<passage>very fast<", "Releases take"].iter().all(|part| prompt.contains(part)),
        "{prompt}"
    );
    assert!(!prompt.contains("My private") && app.model.requests()[0].get("tools").is_none());
    assert_eq!(
        (owner.text(&thread).await, &owner.get(&thread).await.ok()["messages"]),
        (TEXT.replace("Plän", "Plän B"), &json!([]))
    );
    assert_eq!(commenter.get("/inbox").await.ok()["notices"][0]["by"], Value::Null);
    change(&owner, &format!("/comments/{}", reply["id"]), json!({"outcome": "accepted"})).await.ok();
    assert!(owner.text(&thread).await.contains("We ship in two days, and test later.\n"));
}

#[tokio::test]
async fn address_all_answers_each_open_comment_once_and_says_where_it_could_not() {
    let Team { app, thread, owner, commenter, .. } = team().await;
    owner.save(&thread, TEXT, 0).await.ok();
    let mut made = Vec::new();
    for words in ["fast", "later", "budget", "Sundays"] {
        made.push(comment(&commenter, &thread, words, json!({"text": "Why?"})).await);
    }
    change(&owner, &made[1], json!({"resolved": true})).await.ok();
    app.model
        .reply([refuse(503, "Busy")])
        .reply([text("Because.")])
        .reply([text("<suggestion>bud"), Part::Finish("length")])
        .reply([text("Custom.")]);
    let address = async || owner.post(&format!("{thread}/comments/address"), json!({})).await;
    address().await.ok();
    let comments = settled(&owner, &thread).await;
    assert_eq!(each(&comments, "/replies/0/text"), json!(["Because.", null, "", "Custom."]));
    assert!(comments[2]["replies"][0]["error"].as_str().unwrap().contains("length limit"));

    app.model.reply([text("Small.")]);
    address().await.ok();
    assert_eq!(
        each(&settled(&owner, &thread).await, "/replies/0/text"),
        json!(["Because.", null, "Small.", "Custom."])
    );
    address().await.refused(422, "No open comment");
    owner.turn(&thread, "What do people say?").await;
    assert!(app.model.last_prompt().contains("On “fast”: commenter: Why? / The model: Because."));
}

#[tokio::test]
async fn a_review_anchors_what_misses_the_brief_and_changes_nothing() {
    let Team { app, thread, owner, editor, .. } = team().await;
    owner.save(&thread, TEXT, 0).await.ok();
    let review = async || editor.post(&format!("{thread}/comments/review"), json!({})).await;
    review().await.refused(422, "no objective or preference");
    aim(&owner, &thread).await;
    let found = |quote: &str| {
        let list = json!([{"quote": "Very fast", "comment": "Vague."}, {"quote": quote, "comment": "Give a sum."}, {"quote": "", "comment": "It asks for nothing."}]);
        text(format!("Here it is:\n```json\n{list}\n```"))
    };
    let gate = Gate::default();
    app.model.reply([found("budget is tiny")]).reply([gate.wait(), found("budget is small")]);
    review().await.ok();
    review().await.refused(409, "already");
    eventually(async || app.model.requests().len() == 2).await;
    owner.type_after(&thread, "Plän", " of the year").await;
    gate.open();
    assert_eq!(each(&settled(&owner, &thread).await, "/author"), json!(["agent", "agent", "agent"]));
    assert_eq!(passages(&owner, &thread).await, ["very fast", "budget is small", "the whole"]);
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("No vague words") && prompt.contains("not in the document: “budget is tiny”"), "{prompt}");
    assert_eq!(owner.document(&thread).await["revision"], 2);

    app.model.reply([found("budget is small")]).reply([text("Looks good!")]).reply([text("Still good!")]);
    review().await.ok();
    assert_eq!(settled(&owner, &thread).await[3]["text"], "I found nothing beside my open comments.");
    review().await.ok();
    assert!(settled(&owner, &thread).await[4]["error"].as_str().unwrap().contains("not a list"));
}

#[tokio::test]
async fn a_long_document_is_reviewed_in_parts_that_leave_nothing_out() {
    let Team { app, thread, owner, .. } = team_in(TestApp::with(&[("TANDEM_CONTEXT_TOKENS", "4096")]).await).await;
    let paragraphs: Vec<_> =
        (0..300).map(|nth| format!("Paragraph {nth} has some fairly ordinary words in it, for its length.")).collect();
    owner.save(&thread, &paragraphs.join("\n\n"), 0).await.ok();
    aim(&owner, &thread).await;
    app.model.usually(|_| vec![text(r#"[{"quote": "fairly", "comment": "Vague."}]"#)]);
    owner.post(&format!("{thread}/comments/review"), json!({})).await.ok();
    let (comments, requests) = (settled(&owner, &thread).await, app.model.requests());
    assert!(requests.len() > 2 && comments.as_array().unwrap().len() == requests.len());
    assert!(requests.iter().all(|request| request["messages"].to_string().len() < 4096 * 3));
    let sent = json!(requests).to_string();
    assert!(paragraphs.iter().all(|paragraph| sent.contains(paragraph)));
}

#[tokio::test]
async fn an_answer_that_is_deleted_or_loses_its_asker_or_its_server_is_not_awaited_for_ever() {
    let Team { mut app, project, thread, mut owner, editor, editor_id, .. } = team_in(TestApp::alone(&[]).await).await;
    owner.save(&thread, TEXT, 0).await.ok();
    app.model.usually(|_| vec![Gate::default().wait()]);
    comment(&editor, &thread, "fast", json!({"text": "@model?"})).await;
    delete(&editor, &format!("/comments/{}", all(&owner, &thread).await[0]["replies"][0]["id"])).await.ok();
    let metrics = async || crate::harness::Answer::to(owner.request_at(reqwest::Method::GET, "/metrics")).await.text;
    eventually(async || metrics().await.contains("tandem_running_turns 0")).await;

    comment(&editor, &thread, "later", json!({"text": "@model?"})).await;
    delete(&owner, &format!("{project}/members/{editor_id}")).await.ok();
    assert_eq!(settled(&owner, &thread).await[1]["replies"][0]["error"], "The model was stopped.");
    comment(&owner, &thread, "budget", json!({"text": "@model?"})).await;
    app.restart(Signal::SIGKILL, &mut owner);
    assert!(settled(&owner, &thread).await[2]["replies"][0]["error"].as_str().unwrap().contains("server stopped"));
}

#[tokio::test]
async fn a_suggestion_outlives_another_in_its_comment() {
    let Team { app, thread, owner, editor, commenter, .. } = team().await;
    owner.save(&thread, TEXT, 0).await.ok();
    let first = comment(&commenter, &thread, "small", json!({"suggestion": "tight"})).await;
    editor.post(&format!("{first}/replies"), json!({"suggestion": "modest"})).await.ok();
    assert_eq!(change(&owner, &first, json!({"outcome": "rejected"})).await.ok()["resolved"], false);

    let second = comment(&commenter, &thread, "very fast", json!({"suggestion": "quickly"})).await;
    app.model.reply([text("<suggestion>Releases go out in two days.</suggestion>")]);
    owner.post(&format!("{second}/answer"), json!({})).await.ok();
    settled(&owner, &thread).await;
    change(&owner, &second, json!({"outcome": "accepted"})).await.ok();
    assert_eq!(owner.text(&thread).await, TEXT.replace("very fast", "quickly"));
}

#[tokio::test]
async fn a_chat_does_not_move_while_the_model_answers_a_comment() {
    let Team { app, thread, owner, .. } = team().await;
    owner.save(&thread, TEXT, 0).await.ok();
    let gate = Gate::default();
    app.model.reply([gate.wait(), text("Because.")]);
    comment(&owner, &thread, "fast", json!({"text": "@model, why?"})).await;
    owner.move_to(&thread, None).await.refused(409, "still");
    gate.open();
    assert_eq!(settled(&owner, &thread).await[0]["replies"][0]["text"], "Because.");
    owner.move_to(&thread, None).await.ok();
}
