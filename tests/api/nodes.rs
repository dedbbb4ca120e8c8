//! Two apps on one database.

use nix::sys::signal::Signal;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use crate::harness::{Client, Gate, TestApp, call, eventually, named, text, text_of};

struct Pair {
    first: TestApp,
    second: TestApp,
    database: String,
    /// One user, at each node.
    here: Client,
    there: Client,
    thread: String,
    _host: TestApp,
}

/// They start at once, on an empty database.
async fn pair() -> Pair {
    let host = TestApp::alone(&[]).await;
    let database = host.lend_database().await;
    let settings = [("DATABASE_URL", &*database)];
    let (mut first, mut second) = (TestApp::unstarted(&settings).await, TestApp::unstarted(&settings).await);
    std::thread::scope(|scope| _ = (scope.spawn(|| first.launch()), scope.spawn(|| second.launch())));
    let here = first.user().await;
    let (there, thread) = (here.at(&second.url), here.thread().await);
    Pair { first, second, database, here, there, thread, _host: host }
}

#[tokio::test]
async fn colleagues_on_two_nodes_see_each_other_until_one_is_removed() {
    let Pair { second, here, thread, .. } = &pair().await;
    let (project, colleague) = (here.project("Atlas").await, second.user_with("colleague@example.com").await);
    let member = here.add_member(&project, "colleague@example.com", "editor").await;
    here.move_to(thread, Some(&project)).await.ok();
    let mut far = colleague.watch(thread).await;
    here.edit(thread, 0, "a", &[(0, 0, "Hi")]).await.ok();
    assert_eq!(named(&far.through("document").await, "document")[0]["splices"][0]["insert"], "Hi");
    here.server_fn("tell_presence", json!({"thread": thread.trim_start_matches("/threads/")})).await.ok();
    far.through("presence").await;
    here.send(reqwest::Method::DELETE, &format!("{project}/members/{member}"), json!({})).await.ok();
    assert!(far.next().await.is_none());
}

#[tokio::test]
async fn a_turn_on_one_node_is_followed_edited_and_stopped_on_the_other() {
    let pair = pair().await;
    let Pair { first, second, here, there, thread, .. } = &pair;
    let mut db = PgConnection::connect(&pair.database).await.unwrap();
    let applied: i64 = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations").fetch_one(&mut db).await.unwrap();
    assert_eq!(applied as usize, std::fs::read_dir("migrations").unwrap().count());

    let (mut far, gate) = (there.follow(thread, "").await, Gate::default());
    first.model.reply([
        text("Ünë, "),
        gate.wait(),
        text("two."),
        call("append_to_document", json!({"content": "By the model"})),
    ]);
    first.model.reply([text("Three"), Gate::default().wait()]);
    let mut near = here.start_turn(thread, json!({"text": "Count"})).await;
    let mut heard = far.through("text").await;
    assert_eq!(text_of(&heard), "Ünë, ");
    there.post(&format!("{thread}/turns"), json!({"text": "Me too"})).await.refused(409, "still being written");

    there.save(thread, "By hand", 0).await.ok();
    assert_eq!(named(&near.through("document").await, "document")[0]["revision"], 1);
    gate.open();
    heard.extend(far.until(|events| text_of(events).ends_with("Three")).await);
    there.post(&format!("{thread}/stop"), json!({})).await.ok();
    heard.extend(far.through("complete").await);
    assert_eq!(named(&near.through("complete").await, "complete")[0]["status"], "stopped");

    let reply = there.last_message(thread).await;
    assert_eq!((text_of(&heard), &reply["text"]), ("Ünë, two.\n\nThree".into(), &json!("Ünë, two.\n\nThree")));
    assert_eq!(here.document(thread).await["content"].as_str().unwrap().trim(), "By hand\n\nBy the model");
    // Only the node that ran the turn can have ended it with this line.
    assert!(first.log().contains("turn ended") && !second.log().contains("turn ended"));
    for (nth, event) in heard.iter().enumerate().take(heard.len() - 1) {
        let rest = there.follow(thread, &event.id).await.through("complete").await;
        assert_eq!(text_of(&rest), text_of(&heard[nth + 1..]));
    }
}

#[tokio::test]
async fn when_a_node_is_killed_the_other_ends_its_turn_and_keeps_what_it_made() {
    let mut pair = pair().await;
    let (there, thread) = (&pair.there, &pair.thread);
    pair.first
        .model
        .reply([call("create_artifact", json!({"artifact_type": "code", "title": "Made", "content": "x"}))]);
    pair.first.model.reply([text("Kept"), Gate::default().wait()]);
    let mut far = there.follow(thread, "").await;
    pair.here.start_turn(thread, json!({"text": "Go"})).await;
    far.through("text").await;

    pair.first.end(Signal::SIGKILL);
    let ended = tokio::time::timeout(std::time::Duration::from_secs(30), far.through("complete")).await.unwrap();
    assert_eq!(named(&ended, "complete")[0]["status"], "interrupted");
    let reply = there.last_message(thread).await;
    assert_eq!((&reply["text"], &reply["artifacts"][0]["title"]), (&json!("Kept"), &json!("Made")));
    assert_eq!(named(&there.turn(thread, "Again").await, "complete")[0]["status"], "done");
}

#[tokio::test]
async fn what_no_notice_told_of_is_found_in_the_tables() {
    let pair = pair().await;
    let (there, thread) = (&pair.there, &pair.thread);
    let mut far = there.follow(thread, "").await;
    pair.here.save(thread, "Told", 0).await.ok();
    far.through("document").await;

    // As a node would leave it that died between its commit and its notice.
    let mut db = PgConnection::connect(&pair.database).await.unwrap();
    let untold = r#"SET tandem.system = on;
        WITH thread AS (UPDATE threads SET last_seq = last_seq + 1 RETURNING id, last_seq, space_id)
        INSERT INTO events SELECT *, '{"event": "review"}', 0, 0 FROM thread"#;
    for _ in 0..2 {
        sqlx::raw_sql(untold).execute(&mut db).await.unwrap();
        far.through("review").await;
    }

    let listeners = "SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN%'";
    let cut = format!("SELECT pg_terminate_backend(pid, 5000) FROM ({listeners}) listening");
    assert_eq!(sqlx::query(sqlx::AssertSqlSafe(cut)).execute(&mut db).await.unwrap().rows_affected(), 2);
    let db = tokio::sync::Mutex::new(db);
    eventually(async || sqlx::query(listeners).execute(&mut *db.lock().await).await.unwrap().rows_affected() == 2)
        .await;
}

#[tokio::test]
async fn the_first_start_makes_the_key_that_other_nodes_are_given() {
    let first = TestApp::start().await;
    assert_eq!(std::fs::read(first.data.path().join("secret.key")).unwrap().len(), 32);
}
