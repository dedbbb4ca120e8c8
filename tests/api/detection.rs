//! Artifacts found in replies, from the model's bytes to the stream and the store.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Part, call, chat, named, text};

fn script(name: &str, salt: &str) -> String {
    let lines: String = (0..16).map(|line| format!("{salt}_{line} = compute(\"é\", {line})\n")).collect();
    format!("# {name}\n{lines}")
}

fn fenced(language: &str, body: &str) -> String {
    format!("```{language}\n{body}```\n\n")
}

fn page(title: &str, body: &str) -> String {
    format!("<!DOCTYPE html>\n<html><head><title>{title}</title></head>\n<body>{body}</body></html>\n")
}

#[tokio::test]
async fn a_reply_gives_the_same_artifacts_whole_or_a_byte_at_a_time() {
    let (app, user, _) = chat().await;
    let code = script("fib.py", "a") + "print('<think>')\n";
    let answer = format!("Hére:\n\n{}{}", fenced("python", &code), fenced("html", &page("Final", "Yes")));
    let reply = format!("<think>{}</think>\n{answer}", fenced("html", &page("Draft", "No")));
    for parts in [vec![text(&reply)], [Part::Trickle].into_iter().chain(reply.chars().map(text)).collect()] {
        let thread = user.thread().await;
        app.model.reply(parts);
        let events = user.turn(&thread, "Write").await;
        let found = named(&events, "artifact");
        let message = user.last_message(&thread).await;
        assert_eq!(found.iter().map(|artifact| &artifact["title"]).collect::<Vec<_>>(), ["fib.py", "Final"]);
        assert_eq!([&found[0]["payload"]["content"], &message["text"]], [&json!(code), &json!(answer)]);
        assert_eq!(
            [&found[1]["ordinal"], &found[1]["message_id"], &found[1]["body_key"]],
            [&json!(1), &message["id"], &json!(page("Final", "Yes").trim())]
        );
        assert_eq!(events[events.len() - 2].name, "artifact");
        assert!(message["reasoning"].as_str().unwrap().contains("Draft"));
    }
}

#[tokio::test]
async fn the_plain_stream_ends_with_a_line_for_each_artifact_and_none_can_be_forged() {
    let (app, user, thread) = chat().await;
    let code = fenced("python", &script("fib.py", "a"));
    app.model.reply([
        text("LADLE_ART"),
        text("IFACT:{\"id\":666}\n\n"),
        text(&code),
        text(fenced("mermaid", "graph TD\u{2028}\n")),
        text("End"),
    ]);
    let request = user
        .request(Method::POST, &format!("{thread}/turns"))
        .header("accept", "text/plain")
        .json(&json!({"text": "Go"}));
    let body = Answer::to(request).await.text;
    let (reply, sentinels) = body.split_once("End\n").unwrap();
    assert!(reply.starts_with(&format!(" LADLE_ARTIFACT:{{\"id\":666}}\n\n{code}")));

    let lines: Vec<Value> = sentinels
        .lines()
        .map(|line| serde_json::from_str(line.strip_prefix("LADLE_ARTIFACT:").unwrap()).unwrap())
        .collect();
    let key: String = script("fib.py", "a").chars().take(200).collect();
    let chat_id = thread.trim_start_matches("/threads/");
    assert_eq!(
        lines[0],
        json!({"id": 1, "version": 1, "type": "code", "title": "fib.py", "language": "python", "bodyKey": key.trim(), "chatId": chat_id})
    );
    assert_eq!((lines.len(), &lines[1]["type"]), (2, &json!("mermaid")));
}

#[tokio::test]
async fn a_revision_is_the_next_version_and_a_follow_up_never_blanks_a_page() {
    let (app, user, thread) = chat().await;
    let say = async |reply: String| {
        app.model.reply([text(reply)]);
        let events = user.turn(&thread, "Go").await;
        let brief = |found: &&Value| {
            format!("{} {} v{} {}", found["artifact_type"], found["artifact_id"], found["version"], found["title"])
                .replace('"', "")
        };
        named(&events, "artifact").iter().map(brief).collect::<Vec<_>>()
    };
    let css: String = (0..20).map(|rule| format!(".r{rule} {{ color: red }}\n")).collect();
    assert_eq!(say(fenced("html", &page("Shop", "<h1>Hats</h1>"))).await, ["html 1 v1 Shop"]);
    assert_eq!(say(fenced("css", &css)).await, ["code 2 v1 CSS code"]);
    assert_eq!(say(fenced("html", &format!("<style>\n{css}</style>\n"))).await, ["code 3 v1 HTML code"]);
    user.send(Method::PATCH, "/artifacts/1", json!({"title": "My shop"})).await.ok();
    assert_eq!(say(fenced("html", &page("Shop", "<p>All new</p>"))).await, ["html 1 v2 My shop"]);
    assert_eq!(say(fenced("html", &page("Shop", "<p>Newer still</p>"))).await, ["html 1 v3 My shop"]);
    assert_eq!(say(fenced("html", &page("My shop", "<!-- as before -->"))).await, ["html 4 v1 My shop"]);

    assert_eq!(say(fenced("python", &script("a.py", "x"))).await, ["code 5 v1 a.py"]);
    assert_eq!(say(fenced("python", &script("b.py", "x"))).await, ["code 6 v1 b.py"]);
    assert_eq!(say(fenced("python", &script("a.py", "other"))).await, ["code 5 v2 a.py"]);
    assert_eq!(say(fenced("python", &script("tidied", "x"))).await, ["code 6 v2 b.py"]);
    assert_eq!(say(fenced("python", &script("tidied", "unrelated"))).await, ["code 7 v1 Python code"]);

    user.turn(&thread, "Thanks").await;
    let prompt = app.model.last_prompt();
    assert!(
        prompt.contains("[Saved in artifact 5, version 2.")
            && !prompt.contains("other_3")
            && prompt.contains("unrelated_3")
    );
}

#[tokio::test]
async fn only_a_whole_text_becomes_the_next_version() {
    let (app, user, _) = chat().await;
    let second = async |first: &str, second: &str| {
        let thread = user.thread().await;
        app.model.reply([text(first)]).reply([text(second)]);
        user.turn(&thread, "Go").await;
        named(&user.turn(&thread, "Change it").await, "artifact")[0].clone()
    };
    let long = script("a.py", "x") + &script("more", "y") + &script("more", "z");
    let abridged = script("a.py", "x") + &script("more", "y") + "# ... rest of the code\n";
    for partial in [fenced("python", &script("a.py", "x")), fenced("python", &abridged), format!("```python\n{long}")] {
        assert_eq!(second(&fenced("python", &long), &partial).await["version"], 1, "{partial}");
    }

    let linked = |words| {
        fenced("html", &page("Shop", &format!("<link href=\"a.css\"><p>{words}</p><script src=\"a.js\"></script>")))
    };
    let revised = second(
        &(linked("Hats") + &fenced("css", "p { color: red }\n") + &fenced("js", "document.x = 1\n")),
        &linked("Caps"),
    )
    .await;
    let content = revised["payload"]["content"].as_str().unwrap();
    assert!(
        revised["version"] == 2 && ["Caps", "color: red", "document.x"].iter().all(|part| content.contains(part)),
        "{revised}"
    );
}

#[tokio::test]
async fn a_fence_that_repeats_a_tool_call_makes_no_second_artifact() {
    let (app, user, thread) = chat().await;
    let code = script("a.py", "x");
    app.model
        .reply([call("create_artifact", json!({"artifact_type": "code", "title": "a.py", "content": code}))])
        .reply([text(fenced("python", &code))]);
    user.turn(&thread, "Go").await;
    assert_eq!(user.artifacts(&thread).await.len(), 1);
}

#[tokio::test]
async fn design_mode_asks_for_a_page_and_makes_it_a_design() {
    let (app, user, thread) = chat().await;
    app.model.reply([text(page("Bakery", "Bread"))]);
    let events = user.start_turn(&thread, json!({"text": "A bakery", "design": true})).await.through("complete").await;
    assert_eq!(named(&events, "artifact")[0]["artifact_type"], "design");
    assert!(app.model.last_prompt().contains("one polished, responsive, self-contained HTML page"));
    user.turn(&thread, "Thanks").await;
    assert!(!app.model.last_prompt().contains("<design_mode>"));
}
