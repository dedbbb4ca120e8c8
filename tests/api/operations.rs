//! Security headers, the log, the metrics and the assets.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, PASSWORD, TestApp, chat, chat_with, refuse, text};
use crate::isolation::{SECRET, doors, knock, seed};

async fn get(client: &Client, path: &str) -> Answer {
    Answer::to(client.request_at(Method::GET, path)).await
}

#[tokio::test]
async fn every_answer_has_the_security_headers_and_every_cookie_its_flags() {
    let app = TestApp::with(&[("TANDEM_PUBLIC_URL", "https://tandem.example.com")]).await;
    let setup = app.printed.split("setup=").nth(1).unwrap().lines().next().unwrap();
    let first = json!({"email": "admin@example.com", "password": PASSWORD, "setup_token": setup});
    let mut answers = vec![("sign-up".to_owned(), app.nobody().post("/signup", first.clone()).await)];
    answers.push(("sign-in".into(), app.nobody().post("/login", first.clone()).await));
    answers.push(("sign-in".into(), app.nobody().server_fn("sign_in", json!({"credentials": first})).await));

    let user = app.user().await;
    let things = seed(&user).await;
    let change = json!({"password": PASSWORD, "new_password": "a longer password"});
    answers.push(("new password".into(), app.user().await.post("/account/password", change).await));
    for client in [&app.nobody(), &user] {
        for page in
            ["/", "/login", "/settings", "/nowhere", "/api/app/nowhere", "/assets/any/boot.js", "/assets/any/none"]
        {
            answers.push((page.into(), get(client, page).await));
        }
        let mut doors = doors(&app).await;
        doors.sort_by_key(|door| door.path.ends_with("out"));
        for door in doors {
            answers.push((door.path.clone(), knock(client, &door, &things).await));
        }
    }
    answers.push((
        "another host".into(),
        Answer::to(user.request_at(Method::GET, "/").header("host", "other.example")).await,
    ));

    let mut cookies = 0;
    for (name, answer) in &answers {
        let header = |header: &str| answer.headers.get(header).map_or("", |value| value.to_str().unwrap());
        let policy = header("content-security-policy");
        assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors '"), "{name}: {policy}");
        assert!(policy.contains("sandbox") || !policy.contains("script-src 'unsafe"), "{name}: {policy}");
        assert_eq!(header("x-content-type-options"), "nosniff", "{name}");
        assert!(["same-origin", "no-referrer"].contains(&header("referrer-policy")), "{name}");
        assert!(
            header("permissions-policy").contains("camera=()")
                && header("strict-transport-security").starts_with("max-age"),
            "{name}"
        );
        let caching = header("cache-control");
        assert!(
            name.starts_with("/assets")
                || ["no-store", "no-cache", "private"].iter().any(|word| caching.contains(word)),
            "{name}: {caching}"
        );
        assert_eq!(header("x-request-id").len(), 16, "{name}");
        if !header("set-cookie").is_empty() {
            assert!(header("set-cookie").ends_with("HttpOnly; SameSite=Lax; Secure"), "{name}");
            cookies += 1;
        }
    }
    assert!(answers.len() > 250 && cookies >= 6, "{} answers, {cookies} cookies", answers.len());
}

#[tokio::test]
async fn the_log_is_json_with_request_ids_and_holds_no_text_or_secret() {
    let (app, user, thread) = chat_with(&[("TANDEM_API_KEY", "sk-very-private")]).await;
    app.model.reply([text(SECRET)]);
    let things = seed(&user).await;
    let token = user.post("/tokens", json!({"name": "Script"})).await.ok()["token"].as_str().unwrap().to_owned();
    Answer::to(app.nobody().request(Method::GET, &format!("/threads?q={SECRET}")).bearer_auth(&token)).await.ok();
    app.model.reply([refuse(400, &format!("No {SECRET} with sk-very-private"))]);
    let turn = Answer::to(user.request(Method::POST, &format!("{thread}/turns")).json(&json!({"text": SECRET}))).await;
    // A fault of ours, of which Postgres tells with the user's text.
    let fault = "ALTER TABLE threads ADD CHECK (title::integer > 0) NOT VALID";
    sqlx::query(fault).execute(&mut app.database().await).await.unwrap();
    let failed = user.post("/threads", json!({"title": SECRET})).await;
    failed.refused(500, "Its log has the cause");
    for door in doors(&app).await.iter().filter(|door| !door.path.ends_with("out")) {
        knock(&user, door, &things).await;
    }

    let log = app.log();
    for secret in
        [SECRET, PASSWORD, &token, "sk-very-private", user.cookie.as_ref().unwrap().split('=').nth(1).unwrap()]
    {
        assert!(!log.contains(secret), "the log holds {secret}");
    }
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = |answer: &Answer, message: &str| {
        let fits =
            |line: &&Value| line["span"]["request_id"] == answer.header("x-request-id") && line["message"] == message;
        lines.iter().find(fits).unwrap_or_else(|| panic!("no line says {message}")).clone()
    };
    assert_eq!(line(&turn, "answered")["route"], "/api/app/threads/{thread}/turns");
    assert_eq!(line(&turn, "turn ended")["status"], "Failed");
    assert!(line(&failed, "internal error")["cause"].as_str().unwrap().contains("22P02"));
}

#[tokio::test]
async fn the_admins_token_reads_the_metrics() {
    let (app, admin, thread) = chat().await;
    admin.turn(&thread, "Go").await;
    let token = admin.post("/tokens", json!({"name": "Prometheus"})).await.ok()["token"].clone();
    let metrics =
        Answer::to(app.nobody().request_at(Method::GET, "/metrics").bearer_auth(token.as_str().unwrap())).await;
    for line in [
        "tandem_turns_total{status=\"done\"} 1",
        "tandem_reply_bytes_total 5",
        "tandem_running_turns 0",
        "tandem_requests_total{route=\"/api/app/threads/{thread}/turns\",status=\"200\"} 1",
    ] {
        assert!(metrics.text.lines().any(|given| given == line), "{line}\n{}", metrics.text);
    }
    get(&app.user().await, "/metrics").await.refused(403, "admin");
}

#[tokio::test]
async fn assets_come_compressed_and_are_cached_under_their_hash() {
    let app = TestApp::start().await;
    let (client, page) = (app.nobody(), get(&app.nobody(), "/login").await.text);
    if page.contains("no browser half") {
        return eprintln!("skipped: this build has no browser half");
    }
    let build = get(&client, "/healthz").await.header("tandem-build").to_owned();
    let path = format!("/assets/{build}/app.css");
    let plain = get(&client, &path).await;
    assert!(page.contains(&path) && plain.header("cache-control").contains("immutable"));
    for (accepted, encoding) in [("gzip, deflate, br, zstd", "br"), ("gzip, deflate", "gzip")] {
        let packed = client.request_at(Method::GET, &path).header("accept-encoding", accepted).send().await.unwrap();
        assert_eq!([&packed.headers()["content-encoding"], &packed.headers()["vary"]], [encoding, "accept-encoding"]);
        assert!(packed.bytes().await.unwrap().len() < plain.text.len() / 2);
    }
    assert_eq!(get(&client, "/assets/earlier/app.css").await.header("cache-control"), "no-cache");
    get(&client, "/assets/earlier/split_rest.wasm").await.refused(404, "file");
}

#[tokio::test]
async fn the_markdown_parser_comes_with_the_second_wasm_file() {
    let app = TestApp::start().await;
    if get(&app.nobody(), "/login").await.text.contains("no browser half") {
        return eprintln!("skipped: this build has no browser half");
    }
    let build = get(&app.nobody(), "/healthz").await.header("tandem-build").to_owned();
    let has_parser = async |file: &str| {
        let wasm = app.nobody().request_at(Method::GET, &format!("/assets/{build}/{file}")).send().await.unwrap();
        // From its table of HTML's entities.
        String::from_utf8_lossy(&wasm.bytes().await.unwrap()).contains("CounterClockwiseContourIntegral")
    };
    assert_eq!([has_parser("tandem_bg.wasm").await, has_parser("split_rest.wasm").await], [false, true]);
}

#[tokio::test]
async fn a_page_does_not_depend_on_the_default_size_of_a_stack() {
    let app = TestApp::with(&[("RUST_MIN_STACK", "131072")]).await;
    let page = get(&app.user().await, "/").await;
    assert!(page.text.contains("</html>"), "{}", page.text);
}
