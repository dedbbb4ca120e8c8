//! Regenerate, Edit and the switch between takes undo what the turns did, and nothing else.

use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::attachments::file;
use crate::harness::{Client, Gate, TestApp, call, chat, named, text};

fn note(title: &str, content: &str) -> crate::harness::Part {
    call("create_artifact", json!({"artifact_type": "markdown", "title": title, "content": content}))
}

fn append(content: &str) -> crate::harness::Part {
    call("append_to_document", json!({"content": content}))
}

fn texts(things: &Value, field: &str) -> Vec<String> {
    things.as_array().into_iter().flatten().map(|thing| thing[field].as_str().unwrap().to_owned()).collect()
}

async fn titles(user: &Client, thread: &str) -> Vec<String> {
    let mut titles = texts(&user.artifacts(thread).await.into(), "title");
    titles.sort();
    titles
}

async fn marked(user: &Client, thread: &str) -> Vec<String> {
    let document = user.document(thread).await;
    let words = |piece: &Value| {
        let [from, to] = ["from", "to"].map(|end| piece[end].as_u64().unwrap() as usize);
        document["content"].as_str().unwrap()[from..to].trim().to_owned()
    };
    document["pending"].as_array().into_iter().flatten().map(words).collect()
}

async fn count(app: &TestApp, rows: &'static str) -> i64 {
    sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {rows}")))
        .fetch_one(&mut app.database().await)
        .await
        .unwrap()
}

#[tokio::test]
async fn what_a_person_or_a_script_did_stays_through_every_take() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "# Plan", 0).await.ok();
    app.model.reply([append("Apples come first.")]);
    user.turn(&thread, "One").await;
    user.send(Method::PUT, &format!("/messages/{}/star", user.last_message(&thread).await["id"]), json!({})).await.ok();
    let brief = json!({"objective": "The model's aim", "add_todos": ["By the model"]});
    app.model.reply([append("Bananas are second."), note("Draft", "Words"), call("update_brief", brief)]);
    user.turn(&thread, "Two").await;
    user.type_after(&thread, "second.", "\n\nTyped by hand.").await;
    user.post(&format!("{thread}/brief"), json!({"changes": [{"change": "add_todo", "text": "By hand"}]})).await.ok();
    user.upload(&thread, "data.csv", "n\n1\n").await.ok();
    user.tool(&thread, "append_to_document", json!({"content": "From a script."})).await;
    user.tool(&thread, "create_artifact", json!({"artifact_type": "markdown", "title": "Scripted", "content": "x"}))
        .await;
    let first_take = user.text(&thread).await;

    app.model.reply([append("Cherries end it.")]);
    let events = user.retake(&thread, 2, Some("Two, reworded")).await;
    assert_eq!(events[0].data["takes"], json!({"take": 2, "count": 2, "reworded": true}));
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("Typed by hand") && !prompt.contains("Bananas") && !prompt.contains("Two\n"), "{prompt}");
    let kept = "# Plan\n\nApples come first.\n\nTyped by hand.\n\nFrom a script.";
    assert_eq!(user.text(&thread).await, format!("{kept}\n\nCherries end it."));
    assert_eq!(
        marked(&user, &thread).await.join(" ").replace("\n\n", " "),
        "Apples come first. From a script. Cherries end it."
    );
    let opened = user.get(&thread).await.ok();
    assert_eq!(texts(&opened["messages"], "text"), ["One", "Done.", "Two, reworded", "Done."]);
    assert_eq!(
        (texts(&opened["brief"]["todos"], "text"), &opened["brief"]["objective"]),
        (vec!["By hand".into()], &json!(""))
    );
    assert_eq!(opened["messages"][1]["starred"], true);
    assert_eq!(titles(&user, &thread).await, ["Scripted"]);
    assert_eq!(user.get("/threads").await.ok()["threads"].as_array().unwrap().len(), 1);

    // It was there when this take's second turn started.
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    assert_eq!((user.text(&branch).await, titles(&user, &branch).await), (kept.into(), vec!["Scripted".into()]));
    assert_eq!(texts(&user.get(&format!("{branch}/datasets")).await.ok()["datasets"], "name"), ["data.csv"]);

    user.switch(&thread, 2, 1).await.ok();
    let brief = user.get(&thread).await.ok()["brief"].clone();
    assert_eq!(user.text(&thread).await, first_take);
    assert!(marked(&user, &thread).await.concat().contains("Bananas"));
    assert_eq!(texts(&brief["todos"], "text"), ["By the model", "By hand"]);
    assert_eq!(titles(&user, &thread).await, ["Draft", "Scripted"]);
    let authors = user.server_fn("load_authors", json!({"thread": opened["id"], "revision": 999})).await.ok();
    let by_user = authors["spans"].as_array().unwrap().iter().filter(|span| span["author"] == "user");
    let by_user: String = by_user
        .map(|span| &first_take[span["from"].as_u64().unwrap() as usize..span["to"].as_u64().unwrap() as usize])
        .collect();
    assert_eq!(by_user.replace('\n', ""), "# PlanTyped by hand.");
}

#[tokio::test]
async fn what_a_person_undid_or_kept_stays_so_when_its_take_is_entered_again() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "The sky is grey today.\n\nMy tea has gone cold.", 0).await.ok();
    app.model.reply([call("update_document", json!({"content": "The sky is blue today.\n\nMy tea has gone warm."}))]);
    user.turn(&thread, "Cheer up").await;
    let review = format!("{thread}/document/review");
    user.post(&review, json!({"id": user.document(&thread).await["pending"][0]["id"], "keep": false})).await.ok();
    user.post(&review, json!({"keep": true})).await.ok();
    for _ in 0..2 {
        user.retake(&thread, 1, None).await;
        assert_eq!(user.text(&thread).await, "The sky is grey today.\n\nMy tea has gone cold.");
        user.switch(&thread, 1, 1).await.ok();
        assert_eq!(user.text(&thread).await, "The sky is grey today.\n\nMy tea has gone warm.");
        assert_eq!(marked(&user, &thread).await, [""; 0]);
    }
}

#[tokio::test]
async fn an_artifact_goes_with_its_take_unless_a_person_has_worked_with_it() {
    let (app, user, thread) = chat().await;
    let old = user.artifact(&thread, "markdown", "Old", json!({"content": "Alpha stays.\n\nBeta stays."})).await;
    let edit =
        call("edit_artifact", json!({"artifact_id": 1, "edits": [{"find": "Alpha stays", "replace": "Alpha goes"}]}));
    let names = ["Edited", "Embedded", "Shared", "Renamed", "Deleted", "Untouched"];
    app.model.reply(names.map(|name| note(name, name)).into_iter().chain([edit]));
    user.turn(&thread, "Make some").await;
    user.post("/artifacts/2/versions", json!({"payload": {"content": "Mine"}})).await.ok();
    user.save(&thread, "![x](artifact:3)", 0).await.ok();
    user.post("/artifacts/4/shares", json!({})).await.ok();
    let mut other_tab = user.follow(&thread, "").await;
    user.send(Method::PATCH, "/artifacts/5", json!({"title": "Named anew"})).await.ok();
    user.send(Method::DELETE, "/artifacts/6", json!({})).await.ok();
    user.send(Method::PATCH, &thread, json!({"title": "The chat"})).await.ok();
    let heard: Vec<_> = other_tab.through("title").await.into_iter().map(|event| event.name).collect();
    assert_eq!(heard, ["artifacts", "artifacts", "title"]);
    user.post(&format!("{old}/versions"), json!({"payload": {"content": "Alpha goes.\n\nBeta is mine."}})).await.ok();
    let content = async || user.get(&old).await.ok()["payload"]["content"].clone();

    app.model.reply([call("get_artifact", json!({"artifact_id": 7}))]);
    user.retake(&thread, 1, None).await;
    assert_eq!(app.model.tool_results()[0]["success"], false);
    assert_eq!(titles(&user, &thread).await, ["Edited", "Embedded", "Named anew", "Old", "Shared"]);
    assert_eq!(user.get("/artifacts").await.ok()["artifacts"].as_array().unwrap().len(), 5);
    assert_eq!(content().await, "Alpha stays.\n\nBeta is mine.");

    user.switch(&thread, 1, 1).await.ok();
    assert_eq!(titles(&user, &thread).await, ["Edited", "Embedded", "Named anew", "Old", "Shared", "Untouched"]);
    assert_eq!(content().await, "Alpha goes.\n\nBeta is mine.");
    assert_eq!(count(&app, "artifact_versions WHERE title = 'Deleted'").await, 0);
}

#[tokio::test]
async fn a_take_cannot_change_while_a_reply_runs_or_to_one_that_is_not_there() {
    let (app, user, thread) = chat().await;
    app.model.reply([append("Words")]);
    user.turn(&thread, "One").await;
    let retake = |body| async { user.post(&format!("{thread}/retake"), body).await };
    retake(json!({"turn_index": 1, "text": " "})).await.refused(422, "Write a message");
    retake(json!({"turn_index": 1, "model": "none such"})).await.refused(422, "model");
    for turn_index in [0, 2] {
        retake(json!({"turn_index": turn_index})).await.refused(404, "turn");
        user.switch(&thread, turn_index, 1).await.refused(404, "turn");
    }
    for take in [0, 2] {
        user.switch(&thread, 1, take).await.refused(404, "take");
    }
    assert_eq!(user.document(&thread).await, json!({"content": "Words", "revision": 1}));

    user.retake(&thread, 1, None).await;
    app.model.reply([text("Half"), Gate::default().wait()]);
    let seen = user.start_turn(&thread, json!({"text": "Two"})).await.through("text").await;
    retake(json!({"turn_index": 1})).await.refused(409, "still being written");
    user.switch(&thread, 1, 1).await.refused(409, "still being written");
    // A reader resumes in the right reply, though its number is not its index.
    let mut resumed = user.follow(&thread, &seen[0].id).await;
    user.post(&format!("{thread}/stop"), json!({})).await.ok();
    assert_eq!(named(&resumed.through("complete").await, "text")[0]["delta"], "Half");
}

#[tokio::test]
async fn a_files_bytes_are_stored_once_and_go_with_their_last_use() {
    let (app, user, thread) = chat().await;
    let table = "k,n\na,1\n";
    let turn = json!({"text": "See", "attachments": [file("a.txt", table.as_bytes()), file("b.txt", b"Other")]});
    user.start_turn(&thread, turn).await.through("complete").await;
    let dataset = user.upload(&thread, "a.csv", table).await.ok()["id"].clone();
    user.retake(&thread, 1, None).await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    assert_eq!([count(&app, "attachments").await, count(&app, "file_parts").await], [6, 2]);

    user.send(Method::DELETE, &thread, json!({})).await.ok();
    user.send(Method::DELETE, &format!("{branch}/datasets/{dataset}"), json!({})).await.ok();
    let attached = &user.get(&branch).await.ok()["messages"][0]["attachments"][0]["id"];
    assert_eq!(user.download(&format!("/attachments/{attached}")).await.1, table.as_bytes());
    user.send(Method::DELETE, &branch, json!({})).await.ok();
    assert_eq!([count(&app, "files").await, count(&app, "file_parts").await], [0, 0]);
}

#[tokio::test]
async fn a_file_goes_when_its_chats_are_deleted_at_once() {
    let (app, user, first) = chat().await;
    let threads = [first, user.thread().await, user.thread().await];
    for thread in &threads {
        user.upload(thread, "a.csv", "k,n\na,1\n").await.ok();
    }
    // So that each has swept before any has committed.
    let slow_commits = "CREATE FUNCTION linger() RETURNS trigger AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END' LANGUAGE plpgsql;
        CREATE CONSTRAINT TRIGGER linger AFTER DELETE ON documents INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION linger()";
    sqlx::raw_sql(slow_commits).execute(&mut app.database().await).await.unwrap();
    let deletes = threads.iter().map(async |thread| user.send(Method::DELETE, thread, json!({})).await.ok());
    futures::future::join_all(deletes).await;
    assert_eq!([count(&app, "files").await, count(&app, "dataset_cells").await], [0, 0]);
}

#[tokio::test]
async fn an_artifact_stays_with_the_slides_that_embed_it_and_returns_with_a_text_that_does() {
    let (app, user, thread) = chat().await;
    let deck = json!({"artifact_type": "slides", "title": "Deck", "content": "# One\n![x](artifact:1)"});
    app.model.reply([
        note("On a slide", "A"),
        note("Pasted", "B"),
        note("Untouched", "C"),
        call("create_artifact", deck),
    ]);
    user.turn(&thread, "Make some").await;
    user.post("/artifacts/4/shares", json!({})).await.ok();
    user.retake(&thread, 1, None).await;
    assert_eq!(titles(&user, &thread).await, ["Deck", "On a slide"]);
    user.edit(&thread, 0, "paste", &[(0, 0, "![x](artifact:2)")]).await.ok();
    assert_eq!(titles(&user, &thread).await, ["Deck", "On a slide", "Pasted"]);
}

#[tokio::test]
async fn in_a_branch_an_artifact_stays_with_the_slides_that_embed_it() {
    let (app, user, thread) = chat().await;
    let deck = json!({"artifact_type": "slides", "title": "Deck", "content": "# One\n![x](artifact:1)"});
    app.model.reply([note("On a slide", "A"), call("create_artifact", deck)]);
    user.turn(&thread, "Make some").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    user.post("/artifacts/4/shares", json!({})).await.ok();
    user.retake(&branch, 1, None).await;
    assert_eq!(titles(&user, &branch).await, ["Deck", "On a slide"]);
}

#[tokio::test]
async fn an_artifact_returns_with_restored_slides_that_embed_it() {
    let (app, user, thread) = chat().await;
    let deck = json!({"artifact_type": "slides", "title": "Deck", "content": "# One\n\nWords"});
    app.model.reply([call("create_artifact", deck)]);
    user.turn(&thread, "Slides").await;
    let edit = json!({"artifact_id": 1, "edits": [{"find": "Words", "replace": "![x](artifact:2)"}]});
    app.model.reply([note("On a slide", "A"), call("edit_artifact", edit)]);
    user.turn(&thread, "Add one").await;
    user.retake(&thread, 2, None).await;
    assert_eq!(titles(&user, &thread).await, ["Deck"]);
    user.server_fn("restore_artifact", json!({"artifact": 1, "version": 2})).await.ok();
    assert_eq!(titles(&user, &thread).await, ["Deck", "On a slide"]);
}

#[tokio::test]
async fn in_a_branch_an_artifact_returns_with_a_text_from_before_the_fork() {
    let (app, user, thread) = chat().await;
    app.model.reply([note("Embedded", "A"), append("![x](artifact:1)")]);
    user.turn(&thread, "Make one").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    user.retake(&branch, 1, None).await;
    assert_eq!(titles(&user, &branch).await, [""; 0]);
    user.post(&format!("{branch}/document/restore"), json!({"revision": 1})).await.ok();
    assert_eq!(titles(&user, &branch).await, ["Embedded"]);
}
