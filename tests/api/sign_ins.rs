//! What ends a sign-in, what ends with it, and who can still sign in while a stranger guesses.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, Events, Gate, PASSWORD, TestApp, text};

const EMAIL: &str = "one@example.com";

/// With every cookie that the answer sets, as a browser keeps them.
fn keeping(app: &TestApp, answer: &Answer) -> Client {
    answer.ok();
    let cookies =
        answer.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap().split(';').next().unwrap());
    let mut client = app.nobody();
    client.cookie = Some(cookies.collect::<Vec<_>>().join("; "));
    client
}

async fn signed_up(app: &TestApp, email: &str) -> Client {
    keeping(app, &app.nobody().post("/signup", json!({"email": email, "password": PASSWORD})).await)
}

async fn sign_in(browser: &Client, password: &str) -> Answer {
    browser.post("/login", json!({"email": EMAIL, "password": password})).await
}

async fn token_of(user: &Client) -> String {
    user.post("/tokens", json!({"name": "Script"})).await.ok()["token"].as_str().unwrap().into()
}

async fn status_with(app: &TestApp, token: &str) -> u16 {
    Answer::to(app.nobody().request(Method::GET, "/threads").bearer_auth(token)).await.status
}

async fn ends(mut events: Events) {
    let to_the_end = async { while events.next().await.is_some() {} };
    tokio::time::timeout(std::time::Duration::from_secs(30), to_the_end).await.expect("the stream stayed open");
}

#[tokio::test]
async fn a_new_password_ends_the_tokens_unless_they_are_kept() {
    let app = TestApp::start().await;
    let mut user = signed_up(&app, EMAIL).await;
    for (keep_tokens, status) in [(Some(true), 200), (None, 401)] {
        let token = token_of(&user).await;
        let mut change = json!({"password": PASSWORD, "new_password": PASSWORD});
        change.as_object_mut().unwrap().extend(keep_tokens.map(|keep| ("keep_tokens".to_owned(), Value::from(keep))));
        let next = keeping(&app, &user.post("/account/password", change).await);
        assert_eq!((status_with(&app, &token).await, user.get("/threads").await.status), (status, 401));
        user = next;
    }
    assert_eq!(user.get("/tokens").await.ok()["tokens"], json!([]));
}

#[tokio::test]
async fn a_reset_ends_the_tokens_and_their_open_streams() {
    let app = TestApp::start().await;
    let user = signed_up(&app, EMAIL).await;
    let (thread, token) = (user.thread().await, token_of(&user).await);
    let by_token = app.nobody().request(Method::GET, &format!("{thread}/events")).bearer_auth(&token);
    let (by_token, by_cookie) = (Events::try_of(by_token).await.unwrap(), user.follow(&thread, "").await);
    assert!(app.run(&["user", "reset-password", "--keep-tokens", EMAIL], &[]).await.0);
    ends(by_cookie).await;
    assert_eq!(status_with(&app, &token).await, 200);
    assert!(app.run(&["user", "reset-password", EMAIL], &[]).await.0);
    ends(by_token).await;
    assert_eq!(status_with(&app, &token).await, 401);
}

#[tokio::test]
async fn a_turns_stream_ends_with_its_account() {
    let app = TestApp::start().await;
    let (user, gate) = (signed_up(&app, EMAIL).await, Gate::default());
    app.model.reply([text("So far"), gate.wait(), text(" and no more")]);
    let thread = user.thread().await;
    let (mut turn, following) = (user.start_turn(&thread, json!({"text": "Go"})).await, user.follow(&thread, "").await);
    turn.through("text").await;
    user.send(Method::DELETE, "/account", json!({"password": PASSWORD})).await.ok();
    ends(turn).await;
    ends(following).await;
}

#[tokio::test]
async fn a_strangers_guesses_do_not_keep_out_a_browser_that_has_signed_in() {
    let app = TestApp::start().await;
    let (signed_in, guesser) = (signed_up(&app, EMAIL).await, signed_up(&app, "two@example.com").await);
    // It has only a session, as one from an earlier release does, until it signs out.
    let mut earlier = app.nobody();
    earlier.cookie = Some(sign_in(&app.nobody(), PASSWORD).await.cookie());
    let signed_out = keeping(&app, &earlier.post("/logout", json!({})).await);
    for _ in 0..10 {
        assert_eq!(sign_in(&guesser, "a guess").await.status, 401);
    }
    for stranger in [&guesser, &app.nobody()] {
        sign_in(stranger, PASSWORD).await.refused(429, "a browser that has signed in before");
    }
    sign_in(&signed_out, PASSWORD).await.ok();
    signed_in.post("/account/password", json!({"password": PASSWORD, "new_password": "another one"})).await.ok();
    sign_in(&signed_out, "another one").await.ok();

    for _ in 0..10 {
        assert_eq!(sign_in(&signed_out, "a guess").await.status, 401);
    }
    sign_in(&signed_out, "another one").await.refused(429, "10 wrong passwords");
    sign_in(&signed_in, "another one").await.ok();
}
