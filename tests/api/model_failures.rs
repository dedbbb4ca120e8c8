//! A model that is down, slow, refusing or odd.

use serde_json::{Value, json};

use crate::harness::{Client, Gate, Part, call, chat, chat_with, named, text, text_of};

async fn failure(user: &Client, thread: &str) -> String {
    let events = user.turn(thread, "My question").await;
    let complete = &events.last().unwrap().data;
    assert_eq!(complete["status"], "failed", "{complete}");
    assert_eq!(user.last_message(thread).await["error"], complete["error"]);
    complete["error"].as_str().unwrap().into()
}

#[tokio::test]
async fn each_failure_names_its_cause_and_a_retry_asks_once() {
    let (app, user, thread) = chat_with(&[("TANDEM_API_KEY", "sk-secret"), ("TANDEM_MODEL_TIMEOUT", "3")]).await;
    let refuse = |status, message: &str| vec![Part::Refuse(status, json!({"error": {"message": message}}))];
    for (reply, cause) in [
        (refuse(401, "Bad key sk-secret"), "refused the API key. Check TANDEM_API_KEY. It said: Bad key [key]"),
        (refuse(404, "No model"), "no such model"),
        (refuse(429, "Slow down"), "limiting requests"),
        (refuse(400, "request exceeds the available context size"), "does not fit the model's window"),
        (refuse(503, "Loading model"), "failed (HTTP 503). It said: Loading model"),
        (vec![Gate::default().wait()], "sent nothing for 3 seconds"),
        (vec![Part::Finish("content_filter")], "content filter"),
        (vec![], "empty reply"),
    ] {
        app.model.reply(reply);
        let error = failure(&user, &thread).await;
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(text_of(&user.turn(&thread, "My question").await), "Done.");
    assert_eq!(app.model.last_prompt().matches("My question").count(), 1);
}

#[tokio::test]
async fn a_server_that_is_down_is_named_and_the_text_is_kept() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (_app, user, thread) = chat_with(&[("TANDEM_BASE_URL", &format!("http://{closed}/v1"))]).await;
    assert!(failure(&user, &thread).await.contains(&format!("http://{closed} could not be reached")));
    assert_eq!(user.get(&thread).await.ok()["messages"][0]["text"], "My question");
}

#[tokio::test]
async fn a_reply_that_breaks_off_keeps_its_text() {
    let (app, user, thread) = chat().await;
    for (ending, cause) in
        [("data: {\"error\": {\"message\": \"Overloaded\"}}\n\n", "Overloaded"), ("", "before the reply was complete")]
    {
        app.model.reply([text("Partial"), Part::Raw(ending.into())]);
        let error = failure(&user, &thread).await;
        assert!(error.contains(cause), "{error}");
        assert_eq!(user.last_message(&thread).await["text"], "Partial");
    }
}

#[tokio::test]
async fn cut_off_arguments_are_never_run_or_replayed() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Intact", 0).await.ok();
    for reason in ["length", "tool_calls"] {
        app.model.reply([
            Part::Call("update_document".into(), r#"{"content": "Half of the new te"#.into()),
            Part::Finish(reason),
        ]);
        let events = user.turn(&thread, "Rewrite").await;
        assert!(named(&events, "step")[1]["summary"].as_str().unwrap().contains("cut off"));
        assert_eq!(user.document(&thread).await["content"], "Intact");
        assert_eq!(app.model.tool_results()[0]["success"], false);
        let messages = app.model.requests().pop().unwrap()["messages"].as_array().unwrap().clone();
        let replayed =
            messages[messages.len() - 2]["tool_calls"][0]["function"]["arguments"].as_str().unwrap().to_owned();
        assert!(serde_json::from_str::<Value>(&replayed).is_ok(), "{replayed}");
    }
}

#[tokio::test]
async fn a_turn_ends_after_twelve_calls() {
    let (app, user, thread) = chat().await;
    (0..13).for_each(|_| _ = app.model.reply([call("no_such_tool", json!({}))]));
    assert!(failure(&user, &thread).await.contains("12 calls"));
    assert_eq!(app.model.requests().len(), 12);
    assert!(app.model.tool_results()[0]["summary"].as_str().unwrap().contains("chart_generator"));
}

#[tokio::test]
async fn recorded_streams_of_compatible_servers_give_their_text_calls_and_errors() {
    let Some(corpus) = std::env::var_os("TANDEM_CORPUS") else {
        return eprintln!("skipped: TANDEM_CORPUS is not set");
    };
    let folder = std::path::Path::new(&corpus).join("streams");
    let index: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.join("index.json")).unwrap()).unwrap();
    let (app, user, _) = chat().await;
    let recordings: Vec<_> = index.iter().filter(|recording| recording["protocol"] == "openai-chat").collect();
    assert!(!recordings.is_empty());
    for recording in recordings {
        let file = recording["file"].as_str().unwrap();
        let calls: Vec<_> = recording["tool_calls"].as_array().unwrap().iter().map(|call| &call["name"]).collect();
        app.model.reply([Part::Raw(std::fs::read(folder.join(file)).unwrap())]);
        calls.first().inspect(|_| _ = app.model.reply([]));
        let thread = user.thread().await;
        user.turn(&thread, "Go").await;
        let reply = user.last_message(&thread).await;
        assert_eq!([&reply["text"], &reply["reasoning"]], [&recording["text"], &recording["reasoning"]], "{file}");
        assert_eq!(
            reply["steps"].as_array().unwrap().iter().map(|step| &step["tool"]).collect::<Vec<_>>(),
            calls,
            "{file}"
        );
        assert_eq!(reply["status"] == "failed", !recording["error"].is_null(), "{file}: {}", reply["error"]);
    }
}
