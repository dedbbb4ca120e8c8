//! Passwords, invitations, disabled accounts and leaving.

use reqwest::Method;
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::harness::{Answer, Client, Gate, PASSWORD, TestApp, chat, text};
use crate::isolation::{seed, tables};

async fn log_in(app: &TestApp, member: &Value, password: &str) -> Answer {
    app.nobody().post("/login", json!({"email": member["email"], "password": password})).await
}

fn signed_in(app: &TestApp, answer: &Answer) -> Client {
    let mut client = app.nobody();
    client.cookie = Some(answer.cookie());
    client
}

async fn member(admin: &Client, nth: usize) -> Value {
    admin.get("/users").await.ok()["users"][nth].clone()
}

async fn act(admin: &Client, member: &Value, action: &str) -> Answer {
    admin.post(&format!("/users/{}", member["id"].as_str().unwrap()), json!({"action": action})).await
}

#[tokio::test]
async fn a_new_password_ends_other_sign_ins_and_their_streams() {
    let (app, user, thread) = chat().await;
    let me = member(&user, 0).await;
    let elsewhere = signed_in(&app, &log_in(&app, &me, PASSWORD).await);
    let mut stream = elsewhere.follow(&thread, "").await;
    let change =
        async |new: &str| user.post("/account/password", json!({"password": PASSWORD, "new_password": new})).await;
    change("short").await.refused(422, "8 to");
    signed_in(&app, &change("a better one").await).get(&thread).await.ok();
    assert!(stream.next().await.is_none());
    elsewhere.get(&thread).await.refused(401, "Sign in");
    log_in(&app, &me, PASSWORD).await.refused(401, "wrong");
    log_in(&app, &me, "a better one").await.ok();
}

#[tokio::test]
async fn an_invitation_lets_one_person_in() {
    let app = TestApp::with(&[("TANDEM_SIGNUP", "first")]).await;
    let admin = app.user().await;
    let join = async |name: &str, invite: &Value| {
        let secret = invite["url"].as_str().unwrap().split("/login?invite=").nth(1).unwrap();
        app.nobody()
            .post("/signup", json!({"email": format!("{name}@example.com"), "password": PASSWORD, "invite": secret}))
            .await
    };
    let mut invites = Vec::new();
    for _ in 0..3 {
        invites.push(admin.post("/invites", json!({})).await.ok());
    }
    let both = tokio::join!(join("a", &invites[0]), join("b", &invites[0]));
    assert_eq!(both.0.status + both.1.status, 200 + 403);
    admin.send(Method::DELETE, &format!("/invites/{}", invites[1]["id"]), json!({})).await.ok();
    join("c", &invites[1]).await.refused(403, "revoked");
    sqlx::query("UPDATE invites SET expires_at = now()").execute(&mut app.database().await).await.unwrap();
    join("c", &invites[2]).await.refused(403, "expired");
    assert_eq!(member(&admin, 1).await["is_admin"], false);
}

#[tokio::test]
async fn a_disabled_account_is_shut_out_and_keeps_its_work() {
    let app = TestApp::start().await;
    let (admin, user) = (app.user().await, app.user().await);
    let (thread, them) = (user.thread().await, member(&admin, 1).await);
    let token = user.post("/tokens", json!({"name": "script"})).await.ok()["token"].as_str().unwrap().to_owned();
    let link = user.post(&format!("{thread}/document/shares"), json!({})).await.ok()["url"]
        .as_str()
        .unwrap()
        .replace(&app.url, "");
    let statuses = async || {
        let by_token = Answer::to(app.nobody().request(Method::GET, &thread).bearer_auth(&token)).await;
        [by_token.status, Answer::to(app.nobody().request_at(Method::GET, &link)).await.status]
    };
    admin.get(&thread).await.refused(404, "chat");
    app.model.reply([Gate::default().wait()]);
    let mut turn = user.start_turn(&thread, json!({"text": "Go"})).await;
    user.send_from_page(&thread, "And then this").await.ok();

    act(&admin, &them, "disable").await.ok();
    assert_eq!(turn.through("complete").await.pop().unwrap().data["status"], "stopped");
    user.get(&thread).await.refused(401, "Sign in");
    log_in(&app, &them, PASSWORD).await.refused(403, "disabled");
    assert_eq!(statuses().await, [401, 404]);
    let waiting = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM waiting_messages WHERE error IS NULL");
    assert_eq!(waiting.fetch_one(&mut app.database().await).await.unwrap(), 1, "their next message is not sent");
    act(&admin, &them, "enable").await.ok();
    assert_eq!(statuses().await, [200, 200]);
    act(&admin, &member(&admin, 0).await, "disable").await.refused(422, "own account");
}

#[tokio::test]
async fn a_project_goes_on_while_its_only_owner_is_disabled() {
    let app = TestApp::start().await;
    let (admin, owner) = (app.user().await, app.user().await);
    let (editor, project) = (app.user_with("editor@example.com").await, owner.project("Report").await);
    owner.add_member(&project, "editor@example.com", "editor").await;
    let thread = owner.thread_in(&project).await;
    act(&admin, &member(&admin, 1).await, "disable").await.ok();

    editor.save(&thread, "Still ours", 0).await.ok();
    editor.upload(&thread, "a.csv", "k,n\na,1\n").await.ok();
    app.model.reply([text("Yes")]);
    assert_eq!(editor.turn(&thread, "Is anyone there?").await.pop().unwrap().data["status"], "done");
    editor.send(Method::DELETE, &project, json!({})).await.refused(403, "owner");
    act(&admin, &member(&admin, 1).await, "enable").await.ok();
    let owner = signed_in(&app, &log_in(&app, &member(&admin, 1).await, PASSWORD).await);
    assert_eq!(owner.text(&thread).await, "Still ours");
}

#[tokio::test]
async fn leaving_deletes_every_row_and_the_admin_hands_over_first() {
    let app = TestApp::start().await;
    let (admin, other) = (app.user().await, app.user().await);
    seed(&admin).await;
    admin.post("/models", json!({"base_url": app.model.url, "model": "kept"})).await.ok();
    let (me, theirs) = (member(&admin, 0).await, other.thread().await);
    let leave = async || admin.send(Method::DELETE, "/account", json!({"password": PASSWORD})).await;
    leave().await.refused(409, "admin");
    act(&admin, &member(&admin, 1).await, "make_admin").await.ok();
    leave().await.ok();

    let db = &mut app.database().await;
    for (table, column) in tables(db).await {
        let count = format!("SELECT count(*) FROM {table} WHERE {column} = '{}'", me["id"].as_str().unwrap());
        assert_eq!(sqlx::query_scalar::<_, i64>(AssertSqlSafe(count)).fetch_one(&mut *db).await.unwrap(), 0, "{table}");
    }
    other.get(&theirs).await.ok();
    assert!(other.get("/models").await.text.contains("kept") && member(&other, 0).await["is_admin"] == true);
}

#[tokio::test]
async fn the_command_line_resets_a_password_while_the_app_runs() {
    let (app, user, thread) = chat().await;
    let me = member(&user, 0).await;
    let reset = |email: &str| app.command().args(["user", "reset-password", email]).output().unwrap();
    assert!(String::from_utf8_lossy(&reset("nobody@example.com").stderr).contains("no account with the email"));
    let printed = String::from_utf8(reset(&me["email"].as_str().unwrap().to_uppercase()).stdout).unwrap();
    user.get(&thread).await.refused(401, "Sign in");
    signed_in(&app, &log_in(&app, &me, printed.split_whitespace().last().unwrap()).await).get(&thread).await.ok();
}
