//! A thread as an archive, and back.

use std::collections::HashMap;

use fastrand::Rng;
use regex::{Captures, Regex};
use reqwest::Method;
use serde_json::{Value, json};

use crate::attachments::file;
use crate::harness::{Client, Gate, TestApp, call, chat, eventually, text, unzip, zipped};

const WORDS: [&str; 8] = ["plan", "Umsätze", "東京", "😀", "it's", "a\\b", "\"q\"", "\n\n"];

fn words(rng: &mut Rng) -> String {
    (0..rng.usize(1..8)).fold("w".into(), |text, _| format!("{text} {}", WORDS[rng.usize(..WORDS.len())]))
}

pub fn path(answer: &Value) -> String {
    format!("/threads/{}", answer["id"].as_str().unwrap())
}

/// One random thing. A fork gives another thread to go on in.
pub async fn step(rng: &mut Rng, app: &TestApp, user: &Client, thread: &mut String) {
    let (said, artifacts, document) = (words(rng), user.artifacts(thread).await, user.document(thread).await);
    let artifact = rng.choice(&artifacts).map(|artifact| artifact["id"].clone());
    let chart = json!({"chart_type": "bar", "title": said, "data": {"a": rng.u8(..)}});
    let write = async |addition: String| {
        let content = format!("{addition}\n\n{}", document["content"].as_str().unwrap());
        user.save(thread, &content, document["revision"].as_i64().unwrap() as i32).await.ok();
    };
    let turns = user.get(&format!("{thread}/history")).await.ok()["turns"].as_array().unwrap().len();
    match (rng.usize(..16), artifact) {
        (0, _) => {
            let lines: String =
                (0..20).map(|line| format!("value_{line} = {}\n", if line == 0 { rng.u8(..) } else { 0 })).collect();
            app.model.reply([text(format!("<think>{said}</think>Here:\n\n```python\n{lines}```\n"))]);
            user.start_turn(thread, json!({"text": said, "attachments": [file("notes.txt", said.as_bytes())]}))
                .await
                .through("complete")
                .await;
        }
        (1, _) => {
            app.model.reply([
                text("Drawing."),
                call("chart_generator", chart),
                call("append_to_document", json!({"content": said})),
            ]);
            user.turn(thread, &said).await;
            user.send(Method::PUT, &format!("/messages/{}/star", user.last_message(thread).await["id"]), json!({}))
                .await
                .ok();
        }
        (2, _) => {
            let id =
                user.upload(thread, "data.csv", format!("k;n\nx;1.200\ny;{}\n", rng.u8(..))).await.ok()["id"].clone();
            user.send(Method::PUT, &format!("/datasets/{id}"), json!({"formats": {"n": "number_comma"}})).await.ok();
            user.tool(
                thread,
                "chart_generator",
                json!({"chart_type": "pie", "query": {"dataset_id": id, "group_by": "k"}}),
            )
            .await;
        }
        (3, _) => _ = user.tool(thread, "update_brief", json!({"objective": said, "add_todos": [said]})).await,
        (4, _) => {
            let turn_index = turns - 1 - rng.usize(..turns.min(2));
            *thread = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": turn_index})).await.ok());
        }
        (5, _) => {
            _ = user.artifact(thread, "odd kind", &said, [json!(null), json!([said])][rng.usize(..2)].clone()).await
        }
        (6 | 7, Some(id)) => write(format!("![x](artifact:{id}{})", ["", "@1"][rng.usize(..2)])).await,
        (8, Some(id)) => {
            _ = user.tool(thread, "append_to_document", json!({"content": format!("![y](artifact:{id})")})).await
        }
        (9, Some(id)) => {
            _ = user.post(&format!("/artifacts/{id}/versions"), json!({"payload": {"content": said}})).await.ok()
        }
        (10, Some(id)) => _ = user.send(Method::PATCH, &format!("/artifacts/{id}"), json!({"title": said})).await.ok(),
        (11, Some(id)) => {
            _ = user
                .send(Method::PUT, &format!("/artifacts/{id}/storage"), json!({"items": {"k": format!("\0{said}")}}))
                .await
                .ok()
        }
        (12 | 13, _) if turns > 1 => {
            app.model.reply([call("chart_generator", chart), call("append_to_document", json!({"content": said}))]);
            user.retake(thread, rng.usize(1..turns), rng.bool().then_some(&said)).await;
        }
        (14, _) if turns > 1 => _ = user.switch(thread, rng.usize(1..turns), 1).await.ok(),
        _ => write(said).await,
    }
}

/// All that the API tells of a thread, with each id replaced by its thing's place.
pub async fn portrait(user: &Client, thread: &str) -> Value {
    let get = async |path: String| user.get(&path).await.ok();
    let (opened, document) = (get(thread.into()).await, user.document(thread).await);
    let mut listed = user.artifacts(thread).await;
    listed.sort_by_key(|artifact| artifact["id"].as_i64());
    let mut datasets = get(format!("{thread}/datasets")).await["datasets"].as_array().unwrap().clone();
    let places = |things: &[Value]| -> HashMap<_, _> {
        things.iter().enumerate().map(|(nth, thing)| (thing["id"].to_string(), nth)).collect()
    };
    let (artifact_places, dataset_places) = (places(&listed), places(&datasets));

    let mut parts = vec![opened.clone(), get(format!("{thread}/history")).await, json!(listed)];
    for artifact in &listed {
        let path = format!("/artifacts/{}", artifact["id"]);
        parts.extend([get(format!("{path}/versions")).await, get(format!("{path}/storage")).await]);
        for version in 1..=artifact["version"].as_i64().unwrap() {
            parts.push(get(format!("{path}?version={version}")).await);
        }
    }
    for dataset in &mut datasets {
        dataset["rows"] = get(format!("/datasets/{}/rows", dataset["id"])).await;
    }
    parts.extend(datasets);
    for attachment in
        opened["messages"].as_array().unwrap().iter().flat_map(|message| message["attachments"].as_array().unwrap())
    {
        parts.push(json!(user.download(&format!("/attachments/{}", attachment["id"])).await));
    }
    // Rendered, so that an embed from before a fork counts by what it draws.
    for revision in 0..=document["revision"].as_i64().unwrap() {
        let content = get(format!("{thread}/document?revision={revision}")).await["content"].clone();
        parts.push(user.server_fn("render_document", json!({"thread": opened["id"], "content": content})).await.ok());
    }
    let content = document["content"].as_str().unwrap();
    for change in document["pending"].as_array().into_iter().flatten() {
        let marked = &content[change["from"].as_u64().unwrap() as usize..change["to"].as_u64().unwrap() as usize];
        parts.push(json!([marked.replace(char::is_numeric, ""), change["before"]]));
    }

    let mut text = json!(parts).to_string();
    for (pattern, places) in [
        (r#"("artifact_id":|"artifact":\{"id":|data-artifact=\\"|artifact-id=\\")(\d+)"#, &artifact_places),
        (r#"("dataset_id":)(\d+)"#, &dataset_places),
        (r#"(\{"id":|"message_id":|"upload_id":|has no artifact )(\d+)"#, &HashMap::new()),
    ] {
        let place = |found: &Captures| {
            format!("{}{}", &found[1], places.get(&found[2]).map_or("-1".into(), |nth| format!("{nth}.5")))
        };
        text = Regex::new(pattern).unwrap().replace_all(&text, place).replace("-1.5", "-1");
    }
    let mut portrait: Value = serde_json::from_str(&text.replace(opened["id"].as_str().unwrap(), "thread")).unwrap();
    portrait[0]["last_event_id"].take();
    portrait
}

#[tokio::test]
async fn a_random_thread_is_the_same_on_another_server() {
    let ((app, user, _), (_other_app, other, elsewhere)) = tokio::join!(chat(), chat());
    for _ in 0..8 {
        other.artifact(&elsewhere, "code", "So that ids differ", json!({})).await;
    }
    for seed in 0..5 {
        let (mut rng, mut thread) = (Rng::with_seed(seed), user.thread().await);
        for _ in 0..22 {
            step(&mut rng, &app, &user, &mut thread).await;
        }
        let (before, archive) =
            (portrait(&user, &thread).await, user.download(&format!("{thread}/export?format=archive")).await.1);
        let copy = path(&other.import(archive).await.ok());
        let after = portrait(&other, &copy).await;
        assert_eq!(before.as_array().unwrap().len(), after.as_array().unwrap().len(), "seed {seed}");
        for (before, after) in before.as_array().unwrap().iter().zip(after.as_array().unwrap()) {
            assert!(before == after, "seed {seed}:\n{before}\n{after}");
        }
        other.post(&format!("{copy}/branch"), json!({"turn_index": 0})).await.ok();
        assert_eq!(other.turn(&copy, "Go on").await.pop().unwrap().data["status"], "done");
    }
}

#[tokio::test]
async fn an_archive_of_the_first_format_opens() {
    let (_app, user, _) = chat().await;
    let files = [
        ("thread.json", &include_bytes!("../fixtures/archive-1.json")[..]),
        ("attachments/9", b"Some notes"),
        ("datasets/4", b"Region;Revenue\nNorth;1.200\nSouth;900\n"),
    ];
    let thread = path(&user.import(zipped(files)).await.ok());
    let chart = user.artifacts(&thread).await[0]["id"].clone();
    assert_eq!(user.document(&thread).await["content"], format!("# Sales\n\n![Revenue](artifact:{chart})\n"));
    assert_eq!(user.last_message(&thread).await["artifacts"][0]["artifact_id"], chart);
    let refreshed = user.post(&format!("/artifacts/{chart}/refresh"), json!({})).await;
    assert!(refreshed.text.contains("1200"), "{refreshed:?}");
    assert_eq!(user.get("/threads?q=revenue").await.ok()["threads"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_bad_archive_is_refused_and_leaves_nothing() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Text", 0).await.ok();
    user.upload(&thread, "data.csv", "n\n1\n").await.ok();
    app.model.reply([text("Half"), Gate::default().wait()]);
    user.start_turn(&thread, json!({"text": "Go", "attachments": [file("a.txt", b"a")]})).await;
    eventually(async || user.last_message(&thread).await["text"] == "Half").await;
    let whole = user.download(&format!("{thread}/export?format=archive")).await.1;
    let changed = |place: &str, value: Value| {
        let mut files = unzip(&whole);
        let mut main: Value = serde_json::from_slice(&files["thread.json"]).unwrap();
        *main.pointer_mut(place).unwrap() = value;
        files.insert("thread.json".into(), main.to_string().into());
        zipped(files)
    };
    let mut oversized = unzip(&whole);
    oversized
        .iter_mut()
        .filter(|(name, _)| name.starts_with("attachments"))
        .for_each(|(_, bytes)| *bytes = vec![b'a'; 6 << 20]);

    let other = app.user().await;
    for (file, status, cause) in [
        (whole[..whole.len() / 2].to_vec(), 422, "cut short"),
        (changed("/version", json!(3)), 422, "newer Tandem"),
        (changed("/revisions/0/splices/0/at", json!(usize::MAX)), 422, "revision 1 does not fit"),
        (changed("/turns/0/revision_before", json!(7)), 422, "no revision"),
        (changed("/turns/0/parent", json!(1)), 422, "follows no turn"),
        (changed("/turns/0/chosen", json!(false)), 422, "no take of a turn is chosen"),
        (changed("/turns/0/effects", json!({"revisions": [2]})), 422, "no such revision"),
        (changed("/turns/0/status", json!("running")), 422, "still running"),
        (changed("/pending", json!([{"id": 1, "from": 2, "to": 9, "before": ""}])), 422, "outside the document"),
        (changed("/turns/0/question/attachments/0/id", json!(77)), 422, "attachments/77"),
        (zipped(oversized), 413, "5 MB"),
        (zipped([("readme.txt", "Hello")]), 422, "no conversations.json"),
        (b"Hello".to_vec(), 422, "not an archive"),
        (Vec::new(), 422, "empty"),
    ] {
        other.import(file).await.refused(status, cause);
    }
    let count = sqlx::query_scalar::<_, i64>("SELECT (SELECT count(*) FROM threads) + (SELECT count(*) FROM datasets)");
    assert_eq!(count.fetch_one(&mut app.database().await).await.unwrap(), 2);
    let reply = other.last_message(&path(&other.import(whole).await.ok())).await;
    assert_eq!((&reply["text"], &reply["status"]), (&json!("Half"), &json!("interrupted")));
}

#[tokio::test]
async fn all_my_data_is_every_threads_archive_and_comes_in_once() {
    let (app, user, thread) = chat().await;
    user.turn(&thread, "First").await;
    user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok();
    user.server_fn("change_standing", json!({"item": {"change": "add_preference", "text": "Be brief"}})).await.ok();
    let (other, everything) = (app.user().await, user.download("/export").await.1);
    assert_eq!(unzip(&everything).keys().filter(|name| name.ends_with(".tandem")).count(), 2);
    for (importer, expected) in [(&other, [2, 0]), (&other, [0, 2]), (&user, [0, 2])] {
        let report = importer.import(everything.clone()).await.ok();
        assert_eq!([&report["imported"], &report["already_here"]], expected);
    }
    assert_eq!(other.server_fn("load_account", json!({})).await.text.matches("Be brief").count(), 1);
    assert_eq!(other.import(other.download("/export").await.1).await.ok()["already_here"], 2);
}

#[tokio::test]
async fn live_numbers_in_replies_and_options_follow_an_import() {
    let (app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[37]]})).await;
    let sold = "We sold [37](artifact:1?column=n).";
    app.model.reply([text(sold)]);
    user.turn(&thread, "How many?").await;
    let options = json!([{"label": "A", "content": sold}, {"label": "B", "content": "b"}]);
    user.tool(&thread, "propose_options", json!({"title": "T", "options": options})).await;
    let copy = path(&user.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    let options = user.artifacts(&copy).await.into_iter().find(|own| own["artifact_type"] == "options").unwrap();
    user.server_fn("pick_option", json!({"artifact": options["id"], "index": 0})).await.ok();
    for format in ["transcript", "md"] {
        let said = user.get(&format!("{copy}/export?format={format}")).await.text;
        assert!(said.contains("We sold 37"), "{format}: {said}");
    }
}
