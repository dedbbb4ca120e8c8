//! A model that is down, slow, refusing or odd.

use serde_json::{Value, json};

use crate::harness::{Client, Gate, Part, call, chat, chat_with, named, refuse, text, text_of};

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
    for (reply, cause) in [
        (vec![refuse(401, "Bad key sk-secret")], "refused the API key. Check TANDEM_API_KEY. It said: Bad key [key]"),
        (vec![refuse(404, "No model")], "no such model"),
        (vec![refuse(429, "insufficient_quota")], "quota or credit is used up"),
        (vec![refuse(400, "tiny does not support tools")], "Set TANDEM_TOOLS to text"),
        (vec![Part::Limit("3600")], "limiting requests. It asks for a wait of 60 minutes"),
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
    for (ending, cause) in [
        ("data: {\"error\": {\"message\": \"Overloaded\"}}\n\n", "Overloaded"),
        ("error: {\"code\": 500, \"message\": \"Context shift is disabled\"}\n\ndata: [DONE]\n\n", "Context shift"),
        ("", "before the reply was complete"),
    ] {
        app.model.reply([text("Partial"), Part::Raw(ending.into())]);
        let error = failure(&user, &thread).await;
        assert!(error.contains(cause), "{error}");
        assert_eq!(user.last_message(&thread).await["text"], "Partial");
    }
    assert_eq!(app.model.requests().len(), 3, "nothing is tried again after output");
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
async fn a_model_that_repeats_a_failing_call_is_stopped() {
    let (app, user, thread) = chat().await;
    (0..3).for_each(|_| _ = app.model.reply([call("no_such_tool", json!({}))]));
    assert!(failure(&user, &thread).await.contains("failed 3 times: There is no tool"));
    assert!(app.model.tool_results()[0]["summary"].as_str().unwrap().contains("chart_generator"));
    assert_eq!(text_of(&user.turn(&thread, "Again").await), "Done.");
}

#[tokio::test]
async fn a_busy_server_is_tried_again_visibly_and_then_given_up_on() {
    let (app, user, thread) = chat().await;
    app.model.reply([refuse(503, "Loading model")]).reply([Part::Limit("Wed, 21 Oct 2015 07:28:00 GMT")]);
    let events = user.turn(&thread, "Go").await;
    let notices: Vec<_> = named(&events, "notice").iter().map(|notice| notice["message"].as_str().unwrap()).collect();
    assert_eq!(
        notices,
        [
            "Retry 1 of 3 in 1 s. The model server failed (HTTP 503). It said: Loading model",
            "Retry 2 of 3 in 0 s. The model server is limiting requests."
        ]
    );
    assert_eq!(text_of(&events), "Done.");

    (0..4).for_each(|_| _ = app.model.reply([Part::Limit("0")]));
    assert!(failure(&user, &thread).await.contains("limiting requests"));
    assert_eq!(app.model.requests().len(), 3 + 4);
}

#[tokio::test]
async fn stop_ends_the_wait_for_a_retry() {
    let (app, user, thread) = chat().await;
    app.model.reply([Part::Limit("59")]);
    let mut events = user.start_turn(&thread, json!({"text": "Go"})).await;
    events.through("notice").await;
    user.post(&format!("{thread}/stop"), json!({})).await.ok();
    assert_eq!(user.last_message(&thread).await["status"], "stopped");
    assert_eq!(app.model.requests().len(), 1);
}

#[tokio::test]
async fn an_overlong_prompt_is_trimmed_and_tried_once_more() {
    let (app, user, thread) = chat().await;
    for nth in 1..=6 {
        user.turn(&thread, &format!("Turn {nth}. {}", "word ".repeat(1_000))).await;
    }
    assert_eq!(user.last_message(&thread).await["report"]["dropped_through"], 0);
    let too_long =
        || Part::Refuse(400, json!({"error": {"message": "exceeds the available context size", "n_ctx": 8192}}));
    app.model.reply([too_long()]);
    assert_eq!(text_of(&user.turn(&thread, "Go").await), "Done.");
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("Turn 5.") && !prompt.contains("Turn 4."));
    assert_eq!(user.last_message(&thread).await["report"]["dropped_through"], 4);

    app.model.usually(|_| vec![refuse(400, "exceeds the available context size")]);
    assert!(failure(&user, &thread).await.contains("does not fit the model's window"));
}

#[tokio::test]
async fn a_message_too_long_for_any_window_does_not_block_the_next() {
    let (app, user, thread) = chat().await;
    user.turn(&thread, "Remember this").await;
    (0..2).for_each(|_| _ = app.model.reply([refuse(400, "prompt is too long")]));
    user.turn(&thread, &"huge ".repeat(50_000)).await;
    user.turn(&thread, "Next").await;
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("Remember this") && !prompt.contains("huge"));
}

#[tokio::test]
async fn a_reply_cut_by_length_says_so() {
    let (app, user, thread) = chat().await;
    app.model.reply([text("Half a sen"), Part::Finish("length")]);
    user.turn(&thread, "Go").await;
    let reply = user.last_message(&thread).await;
    assert_eq!([&reply["status"], &reply["report"]["cut_off"]], [&json!("done"), &json!(true)]);
}

#[tokio::test]
async fn a_retry_of_continue_still_sees_where_the_reply_stopped() {
    let (app, user, thread) = chat().await;
    let code: String = (0..40).map(|nth| format!("note_{nth} = 'one of the many notes'\n")).collect();
    app.model.reply([text(format!("```python\n{code}last = ")), Part::Finish("length")]).reply([refuse(400, "No")]);
    for said in ["Write it", "Continue", "Continue"] {
        user.turn(&thread, said).await;
    }
    assert!(app.model.last_prompt().contains("note_39"));
}
