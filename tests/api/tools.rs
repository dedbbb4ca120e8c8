//! The tools, their wrapper, and what the model is told of artifacts.

use serde_json::{Value, json};

use crate::harness::{Gate, call, chat, named, text};

fn chart(title: &str, data: Value) -> Value {
    json!({"chart_type": "line", "title": title, "data": data})
}

#[tokio::test]
async fn an_artifact_is_announced_once_mid_turn_and_its_payload_stays_out_of_the_prompt() {
    let (app, user, thread) = chat().await;
    user.turn(&thread, "Hello").await;
    let rows: Vec<_> = (0..500).map(|row| json!({"name": format!("label-{row}"), "value": 7_000_000 + row})).collect();
    let gate = Gate::default();
    app.model
        .reply([call("chart_generator", chart("Q1 <&> \"Q2\"", json!(rows)))])
        .reply([gate.wait(), text("Drawn.")]);

    let mut stream = user.start_turn(&thread, json!({"text": "Chart it"})).await;
    let announced = stream.through("artifact").await.pop().unwrap().data;
    let id = &announced["artifact_id"];
    let stored = user.get(&format!("/artifacts/{id}")).await.ok();
    assert_eq!(
        [&stored["turn_index"], &stored["version"], &stored["artifact_type"]],
        [&json!(2), &json!(1), &json!("line_chart")]
    );
    assert_eq!((&announced["payload"], &stored["payload"]["data"]), (&stored["payload"], &json!(rows)));
    gate.open();
    assert!(named(&stream.through("complete").await, "artifact").is_empty());
    assert_eq!(user.last_message(&thread).await["artifacts"][0]["artifact_id"], *id);

    let envelope = json!({
        "success": true, "summary": "Created a line chart titled 'Q1 <&> \"Q2\"' with 500 data points.",
        "artifact": {"artifact_type": "line_chart", "title": "Q1 <&> \"Q2\""}, "artifact_id": id, "version": 1,
    });
    assert_eq!(app.model.tool_results(), [envelope]);

    user.turn(&thread, "Thanks").await;
    let pointer = format!(
        r#"<latest_artifact id="{id}" type="line_chart" turn_index="2" title="Q1 &lt;&amp;&gt; &quot;Q2&quot;"/>"#
    );
    assert!(app.model.last_messages().last().unwrap().1.contains(&pointer));
    let requests = app.model.requests();
    let sent = requests.last().unwrap().to_string();
    assert!(!sent.contains("label-") && !sent.contains("7000"));
    assert_eq!(
        [&requests[0]["messages"][0], &requests[0]["tools"]],
        [&requests[3]["messages"][0], &requests[3]["tools"]]
    );
}

#[tokio::test]
async fn the_model_is_told_which_artifact_is_open() {
    let (app, user, thread) = chat().await;
    let first = user.tool(&thread, "chart_generator", chart("A", json!({"a": 1}))).await["artifact_id"].clone();
    user.tool(&thread, "chart_generator", chart("B", json!({"a": 1}))).await;
    user.start_turn(&thread, json!({"text": "Change this", "open_artifact_id": first})).await.through("complete").await;
    assert!(
        app.model
            .last_prompt()
            .contains(&format!(r#"<open_artifact id="{first}" type="line_chart" turn_index="0" title="A"/>"#))
    );
}

#[tokio::test]
async fn read_back_tools_see_this_thread_only() {
    let (_app, user, thread) = chat().await;
    let old = user.tool(&thread, "chart_generator", chart("Old", json!([{"label": "a", "value": "$1,200"}]))).await;
    assert_eq!(old["artifact"]["payload"]["data"], json!([{"name": "a", "value": 1200}]));
    user.tool(&thread, "chart_generator", chart("New", json!({"a": 1}))).await;

    let listed = user.tool(&thread, "list_artifacts", json!({})).await["data"]["artifacts"].clone();
    assert_eq!(
        [&listed[0]["title"], &listed[1]["title"], &listed[0]["payload"]],
        [&json!("New"), &json!("Old"), &Value::Null]
    );
    let by_string = json!({"artifact_id": old["artifact_id"].to_string()});
    assert_eq!(
        user.tool(&thread, "get_artifact", by_string.clone()).await["data"]["payload"],
        old["artifact"]["payload"]
    );

    let elsewhere = user.tool(&user.thread().await, "get_artifact", by_string).await;
    assert!(elsewhere["success"] == false && elsewhere["summary"].as_str().unwrap().contains("list_artifacts"));
    user.post(&format!("{thread}/tools/nonsense"), json!({})).await.refused(404, "chart_generator");
}

#[tokio::test]
async fn a_refused_call_says_why_and_stores_nothing() {
    let (_app, user, thread) = chat().await;
    for (tool, arguments, cause) in [
        ("chart_generator", chart("T", json!([{"name": "a", "value": "lots"}])), "not a number"),
        ("chart_generator", json!({"title": "T"}), "chart_type"),
        ("chart_generator", json!([1]), "do not fit"),
        ("create_artifact", json!({"artifact_type": "bar_chart", "title": "T", "content": "x"}), "chart_generator"),
        ("create_artifact", json!({"artifact_type": "code", "title": "T", "content": "a\0"}), "NUL"),
        ("edit_artifact", json!({"artifact_id": 999, "edits": []}), "no artifact 999"),
        ("update_document", json!({"text": "x"}), "content"),
    ] {
        let envelope = user.tool(&thread, tool, arguments).await;
        assert!(envelope["success"] == false && envelope["summary"].as_str().unwrap().contains(cause), "{envelope}");
    }
    assert_eq!(user.get(&thread).await.ok()["last_event_id"], "0.0.0.0.0");
    assert!(user.artifacts(&thread).await.is_empty());
}

#[tokio::test]
async fn a_chart_gets_its_next_version_by_id() {
    let (_app, user, thread) = chat().await;
    let id = user.tool(&thread, "chart_generator", chart("T", json!({"a": 1}))).await["artifact_id"].clone();
    let again = |kind| {
        user.tool(
            &thread,
            "chart_generator",
            json!({"chart_type": kind, "title": "T", "data": {"a": 2}, "artifact_id": id}),
        )
    };
    let revised = again("line").await;
    assert_eq!([&revised["artifact_id"], &revised["version"]], [&id, &json!(2)]);
    let retyped = again("bar").await;
    assert_eq!([&retyped["artifact_id"], &retyped["artifact"]["artifact_type"]], [&id, &json!("bar_chart")]);
    let first = user.get(&format!("/artifacts/{id}?version=1")).await.ok();
    assert_eq!([&first["artifact_type"], &first["payload"]["data"][0]["value"]], [&json!("line_chart"), &json!(1)]);
    user.server_fn("restore_artifact", json!({"artifact": id, "version": 1})).await.ok();
    assert_eq!(user.artifacts(&thread).await[0]["artifact_type"], "line_chart");
}

#[tokio::test]
async fn one_colour_in_600_lines_is_a_short_call_and_a_one_line_diff() {
    let (app, user, thread) = chat().await;
    let css: String = (0..600).map(|line| format!(".c{line} {{ color: #{line:06}; }}\n")).collect();
    let made = user
        .tool(&thread, "create_artifact", json!({"artifact_type": "code", "title": "site.css", "content": css}))
        .await;
    let id = &made["artifact_id"];
    app.model
        .reply([call("edit_artifact", json!({"artifact_id": id, "edits": [{"find": "#000300", "replace": "teal"}]}))]);
    let events = user.turn(&thread, "Make it teal").await;
    let revised = named(&events, "artifact")[0];
    assert_eq!(
        [&revised["version"], &revised["language"], &revised["payload"]["content"]],
        [&json!(2), &json!("css"), &json!(css.replace("#000300", "teal"))]
    );
    assert!(!app.model.last_prompt().contains(".c12 "));

    let hunks = user.server_fn("diff_versions", json!({"artifact": id, "from": 1, "to": 2})).await.ok();
    let lines = hunks.as_array().unwrap().iter().flat_map(|hunk| hunk.as_array().unwrap());
    let changed: Vec<_> = lines.filter(|line| line["old"] != line["new"]).map(|line| &line["text"]).collect();
    assert_eq!(changed, [".c300 { color: #000300; }", ".c300 { color: teal; }"]);
}

#[tokio::test]
async fn an_argument_that_had_no_effect_is_named() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "One", 0).await.ok();
    user.upload(&thread, "a.csv", "k,n,m\na,1,2\n").await.ok();
    let rows = json!([{"name": "a", "value": 1}]);
    for (tool, arguments, ignored) in [
        (
            "chart_generator",
            json!({"chart_type": "line", "data": rows, "trendline": true, "stacked": true}),
            json!(["trendline", "stacked"]),
        ),
        (
            "chart_generator",
            json!({"chart_type": "bar", "query": {"group_by": "k"}, "data": rows, "limit": 1}),
            json!(["data", "limit"]),
        ),
        (
            "chart_generator",
            json!({"chart_type": "bar", "data": [{"name": "a", "value": 1, "color": "red"}]}),
            json!(["data.color"]),
        ),
        (
            "chart_generator",
            json!({"type": "bar", "labels": ["a"], "values": [1], "xLabel": "x", "legend": null}),
            Value::Null,
        ),
        ("query_dataset", json!({"group_by": "k", "columns": ["m"]}), json!(["columns"])),
        (
            "edit_document",
            json!({"edits": [{"find": "One", "replace": "Two", "all": true}], "base_revision": 1}),
            json!(["edits.all"]),
        ),
        ("append_to_document", json!({"content": "Three", "after": "Intro"}), json!(["after"])),
        ("list_artifacts", json!({"type": "html"}), json!(["type"])),
        ("update_brief", json!({"todos": ["One"], "deadline": "Friday", "objective": ""}), json!(["deadline"])),
    ] {
        let envelope = user.tool(&thread, tool, arguments.clone()).await;
        assert_eq!((&envelope["success"], &envelope["ignored"]), (&json!(true), &ignored), "{arguments}: {envelope}");
    }
    assert_eq!(user.tool(&thread, "update_brief", json!({"remove": [99]})).await["success"], false);

    app.model.reply([call("chart_generator", json!({"chart_type": "line", "data": rows, "trendline": "linear"}))]);
    user.turn(&thread, "With a trend").await;
    assert!(app.model.last_prompt().contains("Not done, since the tool does not take it here: `trendline`."));
}
