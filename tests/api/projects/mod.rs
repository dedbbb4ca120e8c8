//! Projects: what they hold for their chats, and who is in them.

mod comments;
mod errands;
mod moving;
mod together;
mod waiting;

use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Answer, Client, Gate, PASSWORD, TestApp, call, eventually, named, text};

/// A project with one chat, and a member in each role, named after it.
pub struct Team {
    pub app: TestApp,
    pub project: String,
    pub thread: String,
    pub owner: Client,
    pub editor: Client,
    pub commenter: Client,
    pub editor_id: String,
}

pub async fn team() -> Team {
    team_in(TestApp::start().await).await
}

pub async fn team_in(app: TestApp) -> Team {
    let owner = app.user_with("owner@example.com").await;
    let (editor, commenter) = (app.user_with("editor@example.com").await, app.user_with("commenter@example.com").await);
    let project = owner.project("Atlas").await;
    let editor_id = owner.add_member(&project, " Editor@example.com", "editor").await;
    owner.add_member(&project, "commenter@example.com", "commenter").await;
    Team { thread: owner.thread_in(&project).await, app, project, owner, editor, commenter, editor_id }
}

fn id(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

/// One field of each item of a list.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

async fn delete(user: &Client, path: &str) -> Answer {
    user.send(Method::DELETE, path, json!({})).await
}

async fn opens(app: &TestApp, link: &Value) -> bool {
    Answer::to(app.nobody().request_at(Method::GET, &link["url"].as_str().unwrap().replace(&app.url, ""))).await.status
        == 200
}

async fn prefer(user: &Client, text: &str) {
    user.server_fn("change_standing", json!({"item": {"change": "add_preference", "text": text}})).await.ok();
}

#[tokio::test]
async fn every_chat_has_the_projects_files_and_instructions_and_none_of_a_members_own() {
    let Team { app, project, thread, owner, editor, commenter, .. } = team().await;
    let mut events = commenter.follow(&thread, "").await;
    let source = editor.source(&project, "notes.txt", "Tides rise twice a day.").await.ok()["id"].clone();
    let dataset = editor.upload(&project, "sales.csv", "k,n\na,2\nb,3\n").await.ok()["id"].clone();
    editor.send(Method::PATCH, &project, json!({"instructions": "Use metres.\nBe brief."})).await.ok();
    assert_eq!(
        events.through("project").await.iter().map(|event| &*event.name).collect::<Vec<_>>(),
        ["sources", "datasets", "project"]
    );

    prefer(&editor, "My private habit").await;
    let own = editor.thread().await;
    let private = editor.artifact(&own, "markdown", "Diary", json!({"content": "My private diary"})).await;
    app.model.reply([call("get_artifact", json!({"artifact_id": id(&private)}))]);
    let second = editor.thread_in(&project).await;
    editor.turn(&second, "Go").await;
    let prompt = app.model.last_prompt();
    assert!(["In this project: Be brief.", "Tides rise", "sales"].iter().all(|part| prompt.contains(part)), "{prompt}");
    assert!(!prompt.contains("My private"), "{prompt}");

    owner.save(&thread, &format!("[Notes](source:{source}#page=1 \"rise twice\")"), 0).await.ok();
    assert_eq!(commenter.get(&format!("{thread}/citations")).await.ok()["citations"][0]["status"], "found");
    let chart = owner
        .tool(&thread, "chart_generator", json!({"chart_type": "bar", "query": {"sql": "SELECT k, n FROM sales"}}))
        .await;
    delete(&owner, &format!("{thread}/datasets/{dataset}")).await.refused(409, "whole project");
    delete(&owner, &format!("{thread}/sources/{source}")).await.refused(409, "whole project");

    // An archive stands alone, and Refresh follows the project's next edition.
    let copy =
        path(&commenter.import(commenter.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    assert_eq!(commenter.get(&format!("{copy}/citations")).await.ok()["citations"][0]["status"], "found");
    assert_eq!(each(&commenter.get(&format!("{copy}/datasets")).await.ok()["datasets"], "/name"), json!(["sales.csv"]));
    editor.upload(&project, "sales.csv", "k,n\na,7\n").await.ok();
    let chart = format!("/artifacts/{}", chart["artifact_id"]);
    owner.post(&format!("{chart}/refresh"), json!({})).await.ok();
    assert_eq!(owner.get(&chart).await.ok()["version"], 2);

    delete(&editor, &format!("{project}/sources/{source}")).await.ok();
    assert_eq!(owner.get(&format!("{thread}/citations")).await.ok()["citations"][0]["status"], "missing");
    // The shelf is no chat, and a chat is no project.
    owner.get(&format!("/threads/{}", id(&project))).await.refused(404, "chat");
    owner.post(&format!("/threads/{}/turns", id(&project)), json!({"text": "Go"})).await.refused(404, "chat");
    delete(&owner, &format!("/threads/{}", id(&project))).await.refused(404, "chat");
    delete(&owner, &format!("/projects/{}", id(&thread))).await.refused(404, "project");
}

#[tokio::test]
async fn lists_and_search_cover_every_project_and_can_be_narrowed() {
    let Team { app: _app, project, thread, owner, commenter, .. } = team().await;
    let own = commenter.thread().await;
    for (user, thread) in [(&owner, &thread), (&commenter, &own), (&owner, &owner.thread().await)] {
        user.save(thread, "# Walrus", 0).await.ok();
        user.artifact(thread, "markdown", "Walrus", json!({"content": "x"})).await;
    }
    let found = async |path: &str, key: &str, field: &str| each(&commenter.get(path).await.ok()[key], field);
    let only = format!("project_id={}", id(&project));
    assert_eq!(found("/threads?q=walrus", "threads", "/project_id").await, json!([null, id(&project)]));
    assert_eq!(found(&format!("/threads?q=walrus&{only}"), "threads", "/id").await, json!([id(&thread)]));
    assert_eq!(found("/artifacts?q=walrus", "artifacts", "/thread_id").await, json!([id(&own), id(&thread)]));
    assert_eq!(found(&format!("/artifacts?{only}"), "artifacts", "/thread_id").await, json!([id(&thread)]));
    commenter.get(&format!("/threads?project_id={}", id(&owner.project("Other").await))).await.refused(404, "project");
}

#[tokio::test]
async fn removal_ends_streams_turns_and_links_at_once_and_the_work_stays() {
    let Team { app, project, thread, owner, editor, editor_id, .. } = team().await;
    editor.save(&thread, "The editor's words.", 0).await.ok();
    let share = async |user: &Client| user.post(&format!("{thread}/document/shares"), json!({})).await.ok();
    let (theirs, owners) = (share(&editor).await, share(&owner).await);
    assert_eq!(each(&owner.get("/shares").await.ok()["shares"], "/by/name"), json!(["owner", "editor"]));
    assert_eq!(each(&editor.get("/shares").await.ok()["shares"], "/id"), json!([theirs["id"]]));
    app.model.reply([text("Half"), Gate::default().wait()]);
    let (mut turn, mut watching) =
        (editor.start_turn(&thread, json!({"text": "Go"})).await, editor.watch(&thread).await);
    turn.through("text").await;
    editor.send_from_page(&thread, "Next").await.ok();

    delete(&owner, &format!("{project}/members/{editor_id}")).await.ok();
    owner.type_after(&thread, "words.", " Secret.").await;
    for stream in [&mut turn, &mut watching] {
        while let Some(event) = stream.next().await {
            assert!(!event.data.to_string().contains("Secret"));
        }
    }
    editor.get(&thread).await.refused(404, "chat");
    assert!(!opens(&app, &theirs).await && opens(&app, &owners).await);
    let messages = &owner.get(&thread).await.ok()["messages"];
    assert_eq!((each(messages, "/text"), &messages[1]["status"]), (json!(["Go", "Half"]), &json!("stopped")));
    assert_eq!(messages[0]["by"]["name"], "editor");

    // Coming back revives no link, and a commenter keeps none.
    owner.add_member(&project, "editor@example.com", "editor").await;
    let again = share(&editor).await;
    owner.add_member(&project, "editor@example.com", "commenter").await;
    assert!(!opens(&app, &theirs).await && !opens(&app, &again).await);
}

#[tokio::test]
async fn a_project_keeps_an_owner_and_an_account_takes_no_colleagues_work() {
    let Team { app, project, thread, owner, editor, editor_id, .. } = team().await;
    let owner_id = owner.get(&project).await.ok()["members"][0]["user_id"].as_str().unwrap().to_owned();
    delete(&owner, &format!("{project}/members/{owner_id}")).await.refused(409, "always has an owner");
    let members = format!("{project}/members");
    owner
        .post(&members, json!({"email": "owner@example.com", "role": "editor"}))
        .await
        .refused(409, "always has an owner");
    owner.post(&members, json!({"email": "nobody@example.com", "role": "editor"})).await.refused(422, "no account");

    let theirs = editor.project("Theirs").await;
    editor.add_member(&theirs, "owner@example.com", "editor").await;
    let (shared, alone) = (owner.thread_in(&theirs).await, editor.project("Alone").await);
    editor.save(&editor.thread_in(&alone).await, "Alone.", 0).await.ok();
    editor.save(&thread, "By the editor.", 0).await.ok();
    editor.source(&thread, "a.txt", "Words.").await.ok();
    let leave = async || editor.send(Method::DELETE, "/account", json!({"password": PASSWORD})).await;
    leave().await.refused(409, "only owner of “Theirs”");
    editor.add_member(&theirs, "owner@example.com", "owner").await;
    leave().await.ok();

    owner.get(&shared).await.ok();
    assert_eq!(owner.text(&thread).await, "By the editor.");
    assert_eq!(each(&owner.get(&format!("{thread}/sources")).await.ok()["sources"], "/name"), json!(["a.txt"]));
    let entry = &owner.get(&format!("{thread}/history")).await.ok()["turns"][0]["entries"][0];
    assert_eq!(entry["by"], json!({"id": editor_id, "name": "A deleted account"}));
    let left = "SELECT count(*) FROM spaces WHERE name = 'Alone'";
    assert_eq!(sqlx::query_scalar::<_, i64>(left).fetch_one(&mut app.database().await).await.unwrap(), 0);

    // Two owners cannot leave at once.
    let other = owner.add_member(&project, "commenter@example.com", "owner").await;
    let [one, two] = [&other, &owner_id].map(|user| format!("{members}/{user}"));
    let (one, two) = tokio::join!(delete(&owner, &one), delete(&owner, &two));
    assert!((one.status == 204) != (two.status == 204), "{one:?} {two:?}");
}

#[tokio::test]
async fn deleting_a_project_stops_its_turns_and_leaves_no_row() {
    let Team { app, project, thread, owner, editor, .. } = team().await;
    editor.upload(&project, "a.csv", "a\n1\n").await.ok();
    editor.turn(&thread, "First").await;
    editor.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok();
    app.model.reply([text("Half"), Gate::default().wait()]);
    let mut turn = editor.start_turn(&thread, json!({"text": "Go"})).await;
    turn.through("text").await;
    delete(&owner, &project).await.ok();
    while turn.next().await.is_some() {}
    let db = &mut app.database().await;
    for (table, column) in crate::isolation::tables(db).await {
        let select = sqlx::AssertSqlSafe(format!("SELECT FROM {table} WHERE {column} = '{}'", id(&project)));
        assert_eq!(sqlx::query(select).execute(&mut *db).await.unwrap().rows_affected(), 0, "{table}");
    }
}

#[tokio::test]
async fn a_project_counts_against_its_first_owners_quota_and_a_turn_against_its_sender() {
    let app = TestApp::with(&[("TANDEM_QUOTA_MB", "1"), ("TANDEM_MAX_USER_TURNS", "1")]).await;
    let Team { app, project, thread, owner, editor, .. } = team_in(app).await;
    let large = |sign: &str| sign.repeat(600_000);
    editor.source(&thread, "a.txt", large("a")).await.ok();
    editor.source(&editor.thread().await, "b.txt", large("b")).await.ok();
    editor.source(&project, "c.txt", large("c")).await.refused(413, "project owner's storage quota");
    owner.source(&owner.thread().await, "d.txt", large("d")).await.refused(413, "your storage quota");

    let (gate, second) = (Gate::default(), owner.thread_in(&project).await);
    app.model.reply([text("One"), gate.wait()]);
    editor.start_turn(&thread, json!({"text": "Go"})).await.through("text").await;
    editor.post(&format!("{second}/turns"), json!({"text": "Go"})).await.refused(429, "You have 1 turn");
    assert_eq!(named(&owner.turn(&second, "Go").await, "complete")[0]["status"], "done");
    gate.open();
    eventually(async || owner.last_message(&thread).await["status"] == "done").await;
}

#[tokio::test]
async fn a_name_or_instructions_that_are_too_long_or_outdated_are_refused() {
    let Team { app: _app, project, owner, editor, .. } = team().await;
    let rename = async |name: &str| editor.send(Method::PUT, "/account/name", json!({"name": name})).await;
    rename(&"é".repeat(61)).await.refused(422, "at most 60 characters, and this has 61");
    rename("Model").await.refused(422, "mistaken");
    rename(" The\n Editor ").await.ok();
    assert_eq!(each(&owner.get(&project).await.ok()["members"], "/name"), json!(["owner", "The Editor", "commenter"]));
    owner.post("/projects", json!({"name": "x".repeat(256)})).await.refused(422, "255");
    let change = async |body| owner.send(Method::PATCH, &project, body).await;
    change(json!({"instructions": "x".repeat(8_001)})).await.refused(422, "8,000");
    change(json!({"instructions": "One", "base_instructions": ""})).await.ok();
    change(json!({"instructions": "Two", "base_instructions": ""})).await.refused(409, "meanwhile");
}

#[tokio::test]
async fn a_deleted_accounts_name_is_in_no_event() {
    let Team { app: _app, thread, owner, editor, .. } = team().await;
    editor.turn(&thread, "Hi").await;
    editor.send(Method::DELETE, "/account", json!({"password": PASSWORD})).await.ok();
    let events = owner.follow(&thread, "0").await.through("start").await;
    assert_eq!(crate::harness::named(&events, "start")[0]["by"]["name"], "A deleted account");
}
