//! A database that is away or full.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::{Gate, TestApp, chat_alone, eventually, named, text, text_of};

#[tokio::test]
async fn while_postgres_is_away_writes_say_so_and_a_running_reply_waits_for_it() {
    let mut host = TestApp::alone(&[]).await;
    let (app, user, thread) = chat_alone(&[("DATABASE_URL", &host.lend_database().await)]).await;
    let gate = Gate::default();
    app.model.reply([text("Before, "), gate.wait(), text("and while it was away.")]);
    let mut stream = user.start_turn(&thread, json!({"text": "Go"})).await;
    let mut heard = stream.through("text").await;

    host.end(Signal::SIGTERM);
    user.save(&thread, "Typed", 0).await.refused(503, "database is not answering");
    gate.open();
    eventually(async || app.log().contains("turn ended")).await;

    host.launch();
    heard.extend(stream.through("complete").await);
    assert_eq!(named(&heard, "complete")[0]["status"], "done");
    assert_eq!(user.last_message(&thread).await["text"], "Before, and while it was away.");
    assert_eq!(text_of(&heard), "Before, and while it was away.");
    assert_eq!(user.save(&thread, "Typed", 0).await.ok()["revision"], 1);
}

/// A trigger raises the error that Postgres gives when it cannot extend a file.
#[tokio::test]
async fn a_full_disk_is_named_and_nothing_is_half_stored() {
    let (app, user, thread) = chat_alone(&[]).await;
    let db = &mut app.database().await;
    let fill = "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION no_room()";
    sqlx::raw_sql(fill).execute(&mut *db).await.unwrap();
    user.save(&thread, "Typed", 0).await.refused(503, "disk is full");
    user.post(&format!("{thread}/turns"), json!({"text": "Go"})).await.refused(503, "disk is full");
    assert_eq!(
        (&user.get(&thread).await.ok()["messages"], &user.document(&thread).await["revision"]),
        (&json!([]), &json!(0))
    );

    sqlx::query("DROP FUNCTION no_room CASCADE").execute(db).await.unwrap();
    user.save(&thread, "Typed", 0).await.ok();
    assert_eq!(named(&user.turn(&thread, "Go").await, "complete")[0]["status"], "done");
}
