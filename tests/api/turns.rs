//! A turn and its stream.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Event, Gate, Part, call, chat, chat_with, eventually, named, text, text_of};

fn numbers(range: std::ops::RangeInclusive<u32>) -> impl Iterator<Item = String> {
    range.map(|number| format!("{number}é "))
}

/// The stream with no trace of how its text was cut into events.
fn told(events: &[Event]) -> String {
    let tell = |event: &Event| match &*event.name {
        "text" => event.data["delta"].as_str().unwrap().to_owned(),
        // A draft is told only while its step runs.
        "draft" => String::new(),
        _ => event.data.to_string(),
    };
    events.iter().map(tell).collect()
}

#[tokio::test]
async fn a_turn_streams_and_is_stored() {
    let (app, user, thread) = chat_with(&[("TANDEM_API_KEY", "key-1")]).await;
    app.model.reply([Part::Delta(json!({"reasoning_content": "Hmm"})), text("Hello, "), text("wor\0ld")]);
    let mut stream = user.start_turn(&thread, json!({"text": "Say hello"})).await;
    let events = stream.through("complete").await;
    assert!(stream.next().await.is_none());
    assert_eq!(
        (&*events[0].name, &events[0].data["turn_index"], &events[0].data["text"]),
        ("start", &json!(1), &json!("Say hello"))
    );
    assert_eq!(text_of(&events), "Hello, wor\u{fffd}ld");

    let stored = user.get(&thread).await.ok();
    let (reply, complete) = (&stored["messages"][1], events.last().unwrap());
    assert_eq!(stored["title"], "Say hello");
    assert_eq!(stored["last_event_id"], complete.id);
    assert_eq!(stored["messages"][0]["text"], "Say hello");
    assert_eq!(
        [&reply["id"], &reply["role"], &reply["text"], &reply["reasoning"], &reply["status"]],
        [&complete.data["message_id"], &json!("assistant"), &json!(text_of(&events)), &json!("Hmm"), &json!("done")]
    );
    let request = &app.model.requests()[0];
    assert_eq!(
        [&request["model"], &request["stream"], &request["authorization"]],
        [&json!("scripted"), &json!(true), &json!("Bearer key-1")]
    );
}

#[tokio::test]
async fn a_turn_outlives_its_connection_and_a_reload_misses_nothing() {
    let (app, user, thread) = chat().await;
    let (first, second) = (Gate::default(), Gate::default());
    app.model.reply(
        numbers(1..=80)
            .map(text)
            .chain([first.wait()])
            .chain(numbers(81..=199).map(text))
            .chain([second.wait(), text("200é ")]),
    );
    let mut stream = user.start_turn(&thread, json!({"text": "Count"})).await;
    stream.until(|events| text_of(events).contains("80")).await;
    drop(stream);
    eventually(async || user.last_message(&thread).await["text"] != "").await;
    user.post(&format!("{thread}/turns"), json!({"text": "Too soon"})).await.refused(409, "still being written");

    first.open();
    let reloaded = user.get(&thread).await.ok();
    assert_eq!(reloaded["messages"][1]["status"], "running");
    let mut rest = user.follow(&thread, reloaded["last_event_id"].as_str().unwrap()).await;
    second.open();
    let seen = reloaded["messages"][1]["text"].as_str().unwrap().to_owned() + &text_of(&rest.through("complete").await);
    assert_eq!(seen, numbers(1..=200).collect::<String>());
    assert_eq!(user.get(&thread).await.ok()["messages"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn resuming_from_any_event_repeats_and_skips_nothing() {
    let (app, user, thread) = chat().await;
    let gates: Vec<_> = (0..6).map(|_| Gate::default()).collect();
    let words = |range: std::ops::Range<usize>| {
        range.flat_map(|nth| [text(format!("wörd{nth} ")), gates[nth].wait()]).collect::<Vec<_>>()
    };
    let chart = call("chart_generator", json!({"chart_type": "pie", "title": "P", "data": {"a": 1}}));
    app.model
        .reply(words(0..3).into_iter().chain([call("append_to_document", json!({"content": "x"})), chart]))
        .reply(words(3..6));

    let mut stream = user.start_turn(&thread, json!({"text": "Go"})).await;
    let (mut events, mut resumed_live) = (Vec::new(), Vec::new());
    for (nth, gate) in gates.iter().enumerate() {
        events.extend(stream.until(|new| text_of(new).contains(&format!("wörd{nth}"))).await);
        let from = events.len() / 2;
        resumed_live.push((from, user.follow(&thread, &events[from].id).await));
        gate.open();
    }
    events.extend(stream.through("complete").await);
    let names: Vec<_> = events.iter().map(|event| &*event.name).filter(|name| *name != "draft").collect();
    assert_eq!(names.join(" "), "start text text text step step document step artifact step text text text complete");

    for (from, mut stream) in resumed_live {
        assert_eq!(told(&stream.through("complete").await), told(&events[from + 1..]), "live, after event {from}");
    }
    for from in 0..events.len() - 1 {
        let replayed = user.follow(&thread, &events[from].id).await.through("complete").await;
        assert_eq!(told(&replayed), told(&events[from + 1..]), "after event {from}");
    }
    user.get(&format!("{thread}/events?after=nonsense")).await.refused(422, "event id");
}

#[tokio::test]
async fn stop_keeps_the_partial_reply_and_runs_no_half_written_call() {
    let (app, user, thread) = chat().await;
    app.model.reply([
        text("So far"),
        Part::Call("update_document".into(), r#"{"content": "cut"#.into()),
        Gate::default().wait(),
    ]);
    let mut stream = user.start_turn(&thread, json!({"text": "Go"})).await;
    stream.through("step").await;
    user.post(&format!("{thread}/stop"), json!({})).await.ok();

    let reply = user.last_message(&thread).await;
    assert_eq!([&reply["text"], &reply["status"], &reply["steps"][0]["status"]], ["So far", "stopped", "failed"]);
    assert_eq!(named(&stream.through("complete").await, "complete")[0]["status"], "stopped");
    assert_eq!(user.document(&thread).await["revision"], 0);
    assert_eq!(text_of(&user.turn(&thread, "Next").await), "Done.");
}

#[tokio::test]
async fn deleting_a_chat_ends_its_turn_and_its_streams() {
    let (app, user, thread) = chat().await;
    app.model.reply([text("a"), Gate::default().wait()]);
    user.start_turn(&thread, json!({"text": "Go"})).await;
    let mut follower = user.follow(&thread, "").await;
    assert_eq!(follower.through("text").await[0].name, "start");
    user.send(Method::DELETE, &thread, json!({})).await.ok();
    while follower.next().await.is_some() {}
    user.get(&thread).await.refused(404, "chat");
}

#[tokio::test]
async fn a_bad_message_is_refused_and_stores_nothing() {
    let (_app, user, thread) = chat().await;
    let turns = format!("{thread}/turns");
    user.post(&turns, json!({"text": " \n"})).await.refused(422, "Write a message");
    user.post(&turns, json!({"text": "a\0b"})).await.refused(422, "NUL");
    user.post(&turns, json!({"text": 7})).await.refused(422, "text");
    user.post(&turns, json!({"text": "a".repeat(3 << 20)})).await.refused(413, "2 MB");
    user.post("/threads/7/turns", json!({"text": "a"})).await.refused(404, "no such");
    assert_eq!(user.get(&thread).await.ok()["messages"], json!([]));
}

#[tokio::test]
async fn with_no_model_the_rest_works() {
    let (_app, user, thread) =
        chat_with(&[("TANDEM_PROVIDER", ""), ("TANDEM_BASE_URL", ""), ("TANDEM_MODEL", "")]).await;
    user.post(&format!("{thread}/turns"), json!({"text": "Hi"})).await.refused(503, "TANDEM_MODEL");
    assert_eq!(user.save(&thread, "Mine", 0).await.ok()["revision"], 1);
    assert_eq!(
        user.tool(&thread, "chart_generator", json!({"chart_type": "bar", "data": {"a": 1}})).await["success"],
        true
    );
}

#[tokio::test]
async fn the_oldest_turns_leave_a_full_window_and_the_roles_alternate() {
    let (app, user, thread) = chat_with(&[("TANDEM_CONTEXT_TOKENS", "4096")]).await;
    for nth in 0..8 {
        user.turn(&thread, &format!("question{nth} {}", "x".repeat(1500))).await;
    }
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("question6") && !prompt.contains("question0") && prompt.len() < 4096 * 3);
    let roles: String = app.model.last_messages().iter().map(|(role, _)| &role[..1]).collect();
    assert_eq!(roles.replace("ua", ""), "su");
}
