//! A message that the page sends while a turn runs.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{Team, each, id, team, team_in};
use crate::harness::{Client, Gate, TestApp, eventually, named, text};

async fn waiting(user: &Client, thread: &str) -> Value {
    user.server_fn("list_waiting", json!({"thread": id(thread)})).await.ok()
}

#[tokio::test]
async fn messages_wait_in_view_and_go_in_their_order_as_their_senders() {
    let Team { app, thread, owner, editor, commenter, .. } = team().await;
    let gate = Gate::default();
    app.model.reply([text("One"), gate.wait()]);
    let mut events = commenter.follow(&thread, "").await;
    owner.send_from_page(&thread, "First").await.ok();
    editor.post(&format!("{thread}/turns"), json!({"text": "By REST"})).await.refused(409, "still being written");
    editor.send_from_page(&thread, " ").await.refused(422, "Write a message");
    for (user, words) in [(&editor, "Second"), (&owner, "Never mind"), (&owner, "Third")] {
        user.send_from_page(&thread, words).await.ok();
    }
    let listed = waiting(&commenter, &thread).await;
    assert_eq!(each(&listed, "/by/name"), json!(["editor", "owner", "owner"]));
    let withdrawal = json!({"thread": id(&thread), "waiting": listed[1]["id"]});
    editor.server_fn("withdraw_message", withdrawal.clone()).await.refused(403, "owner");
    owner.server_fn("withdraw_message", withdrawal).await.ok();

    gate.open();
    let heard = events.until(|events| named(events, "complete").len() == 3).await;
    let starts: Vec<_> =
        named(&heard, "start").iter().map(|start| json!([start["by"]["name"], start["text"]])).collect();
    assert_eq!(json!(starts), json!([["owner", "First"], ["editor", "Second"], ["owner", "Third"]]));
    assert_eq!(waiting(&owner, &thread).await, json!([]));
    assert!(app.model.last_prompt().contains("editor: Second"));
}

#[tokio::test]
async fn a_waiting_message_outlasts_a_restart_and_one_that_is_refused_says_why() {
    let Team { mut app, project, thread, mut owner, editor, .. } = team_in(TestApp::alone(&[]).await).await;
    app.model.reply([text("One"), Gate::default().wait()]);
    owner.start_turn(&thread, json!({"text": "First"})).await.through("text").await;
    editor.send_from_page(&thread, "Refused").await.ok();
    owner.send_from_page(&thread, "Second").await.ok();
    owner.add_member(&project, "editor@example.com", "commenter").await;
    app.restart(Signal::SIGKILL, &mut owner);
    eventually(async || owner.last_message(&thread).await["text"] == "Done.").await;
    let left = waiting(&owner, &thread).await;
    assert_eq!(each(&left, "/text"), json!(["Refused"]));
    assert!(left[0]["error"].as_str().unwrap().contains("commenter"));
}

#[tokio::test]
async fn a_waiting_message_moves_with_its_chat_if_its_sender_does() {
    let Team { app, project, thread, owner, editor, .. } = team().await;
    let (gate, other) = (Gate::default(), owner.project("Other").await);
    owner.add_member(&other, "editor@example.com", "editor").await;
    app.model.reply([text("One"), gate.wait()]);
    owner.start_turn(&thread, json!({"text": "First"})).await.through("text").await;
    editor.send_from_page(&thread, "Long in the writing").await.ok();
    owner.add_member(&project, "editor@example.com", "commenter").await;
    gate.open();
    eventually(async || waiting(&owner, &thread).await[0]["error"].is_string()).await;
    owner.move_to(&thread, Some(&other)).await.ok();
    assert_eq!(each(&waiting(&editor, &thread).await, "/text"), json!(["Long in the writing"]));

    let warning = owner.server_fn("move_statement", json!({"thread": id(&thread), "project": null})).await.ok();
    assert!(warning.to_string().contains("1 waiting message of theirs will be deleted."), "{warning}");
    owner.move_to(&thread, None).await.ok();
    assert_eq!(waiting(&owner, &thread).await, json!([]));
}
