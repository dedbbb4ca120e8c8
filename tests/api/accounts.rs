//! Sign-up, sign-in, tokens, and the Host and Origin rules.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, PASSWORD, TestApp};

fn credentials(email: &str) -> Value {
    json!({"email": email, "password": PASSWORD})
}

#[tokio::test]
async fn by_default_only_one_of_several_racers_gets_an_account_and_is_admin() {
    let app = TestApp::with(&[("TANDEM_SIGNUP", "")]).await;
    let nobody = app.nobody();
    let answers = join_all((0..4).map(|nth| nobody.post("/signup", credentials(&format!("a{nth}@example.com"))))).await;
    let (admitted, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.status == 200);
    assert_eq!(admitted.len(), 1);
    refused.iter().for_each(|answer| answer.refused(403, "closed"));
    let admins: Vec<bool> =
        sqlx::query_scalar("SELECT is_admin FROM users").fetch_all(&mut app.database().await).await.unwrap();
    assert_eq!(admins, [true]);
}

#[tokio::test]
async fn signing_in_and_out() {
    let app = TestApp::start().await;
    let mut client = app.nobody();
    client.post("/signup", credentials("no at sign")).await.refused(422, "email");
    client.post("/signup", json!({"email": "a@example.com", "password": "short"})).await.refused(422, "8 to");
    client.post("/signup", json!({"email": "a@example.com"})).await.refused(422, "password");
    client.post("/signup", credentials("a@example.com")).await.ok();
    client.post("/signup", credentials("A@example.com")).await.refused(409, "already");
    client
        .post("/login", json!({"email": "a@example.com", "password": "not the password"}))
        .await
        .refused(401, "wrong");
    client.post("/login", credentials("b@example.com")).await.refused(401, "wrong");

    let signed_in = client.post("/login", credentials(" A@Example.com ")).await;
    assert!(signed_in.header("set-cookie").ends_with("HttpOnly; SameSite=Lax"));
    client.cookie = Some(signed_in.cookie());
    client.get("/threads").await.ok();
    assert!(client.post("/logout", json!({})).await.header("set-cookie").contains("Max-Age=0"));
    client.get("/threads").await.refused(401, "Sign in");

    client.cookie = Some(client.post("/login", credentials("a@example.com")).await.cookie());
    sqlx::query("UPDATE sessions SET expires_at = now()").execute(&mut app.database().await).await.unwrap();
    client.get("/threads").await.refused(401, "Sign in");
}

#[tokio::test]
async fn a_token_works_until_it_is_revoked_and_no_secret_is_stored() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let made = user.post("/tokens", json!({"name": "backup script"})).await.ok();
    let token = made["token"].as_str().unwrap();
    let write = || {
        Answer::to(
            app.nobody().request(Method::POST, "/threads").bearer_auth(token).header("origin", "https://example.com"),
        )
    };
    write().await.ok();
    let listed = user.get("/tokens").await;
    assert!(listed.text.contains("backup script") && !listed.text.contains(token));

    let stored: String = sqlx::query_scalar(
        "SELECT concat(u, encode(s.secret_hash, 'escape'), encode(t.secret_hash, 'escape')) FROM users u, sessions s, api_tokens t",
    )
    .fetch_one(&mut app.database().await)
    .await
    .unwrap();
    let session = user.cookie.as_ref().unwrap().split('=').nth(1).unwrap();
    assert!(stored.contains("$argon2id$") && [PASSWORD, token, session].iter().all(|secret| !stored.contains(secret)));

    user.send(Method::DELETE, &format!("/tokens/{}", made["id"]), json!({})).await.ok();
    write().await.refused(401, "token");
}

#[tokio::test]
async fn a_cookie_write_from_another_origin_is_refused() {
    let app = TestApp::start().await;
    let user = app.user().await;
    for path in ["/api/app/threads", "/api/fn/create_thread"] {
        let write =
            |name, value: &str| Answer::to(user.request_at(Method::POST, path).json(&json!({})).header(name, value));
        for origin in ["https://example.com", "null", "http://127.0.0.1:1"] {
            write("origin", origin).await.refused(403, "another site");
        }
        for site in ["cross-site", "same-site"] {
            write("sec-fetch-site", site).await.refused(403, "another site");
        }
        write("origin", &app.url).await.ok();
    }
    assert_eq!(user.get("/threads").await.ok()["threads"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn on_loopback_only_loopback_names_are_served() {
    let app = TestApp::start().await;
    let get = |host| Answer::to(app.nobody().request_at(Method::GET, "/healthz").header("host", host));
    for host in ["localhost:3000", "127.0.0.1", "[::1]:80"] {
        get(host).await.ok();
    }
    for host in ["example.com", "localhost.example.com", "127.0.0.1.example.com"] {
        get(host).await.refused(403, "TANDEM_PUBLIC_URL");
    }
}

#[tokio::test]
async fn with_a_public_url_the_first_account_needs_the_printed_link() {
    let app = TestApp::with(&[("TANDEM_PUBLIC_URL", "https://tandem.example.com")]).await;
    let link = app.printed.split("https://tandem.example.com/login?setup=").nth(1).unwrap().lines().next().unwrap();
    let sign_up = |token: Option<&str>, host, origin| {
        let body = json!({"email": "a@example.com", "password": PASSWORD, "setup_token": token});
        Answer::to(
            app.nobody().request(Method::POST, "/signup").json(&body).header("host", host).header("origin", origin),
        )
    };
    let (host, origin) = ("tandem.example.com", "https://tandem.example.com");
    sign_up(None, host, origin).await.refused(403, "link");
    sign_up(Some("guess"), host, origin).await.refused(403, "link");
    sign_up(Some(link), "other.example.com", origin).await.refused(403, "host name");
    sign_up(Some(link), host, "http://tandem.example.com").await.refused(403, "another site");
    assert!(sign_up(Some(link), host, origin).await.header("set-cookie").ends_with("; Secure"));
}

#[tokio::test]
async fn a_large_body_is_read_only_for_someone_who_is_signed_in() {
    let app = TestApp::start().await;
    let user = app.user().await;
    let padded = |mut body: Value| {
        body["padding"] = "x".repeat(100_000).into();
        body
    };
    let wrong = json!({"email": "nobody@example.com", "password": "not the right one"});
    for (path, body) in [("/api/app/login", wrong.clone()), ("/api/fn/sign_in", json!({"credentials": wrong}))] {
        let send = |client: &Client| Answer::to(client.request_at(Method::POST, path).json(&padded(body.clone())));
        send(&app.nobody()).await.refused(401, "Sign in");
        send(&user).await.refused(401, "password");
    }
}
