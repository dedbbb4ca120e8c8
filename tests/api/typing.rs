//! Saves as splices, saves that come twice, and what the history keeps of typing.

use std::io::Read;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Gate, TestApp, call, chat, eventually, named};

pub const GARDEN: &str = "# Garden proposal

We want to turn the empty lot on Elm Street into a garden. The lot has been unused for six years.

The budget is 4,000 euros. Most of it goes to soil, timber and a water tank.

Volunteers will meet every Saturday. The school has offered to help in spring.";

const RESTRUCTURED: &str = "# Garden proposal

## Why

The empty lot on Elm Street has been unused for six years, and we want to make it a garden.

## Who

Volunteers will meet every Saturday, and the school has offered to help in spring.

## Cost

The budget is 4,000 euros, most of it for soil, timber and a water tank.

## Next steps

Ask the council.";

#[tokio::test]
async fn splices_are_mapped_over_what_came_since_and_reach_readers() {
    let (_app, user, thread) = chat().await;
    let mut stream = user.follow(&thread, "0").await;
    assert_eq!(user.edit(&thread, 0, "a", &[(0, 0, "Votes: é")]).await.ok(), json!({"revision": 1}));
    user.edit(&thread, 1, "b", &[(0, 5, "Ballots"), (9, 0, "\n- yes")]).await.ok();
    assert_eq!(user.edit(&thread, 1, "c", &[(9, 0, "\n- yes from Bo")]).await.ok()["revision"], 3);
    assert_eq!(user.text(&thread).await, "Ballots: é\n- yes from Bo\n- yes");
    let events = stream.until(|events| events.len() == 3).await;
    assert_eq!(named(&events, "document")[2]["splices"], json!([{"at": 11, "remove": 0, "insert": "\n- yes from Bo"}]));

    user.edit(&thread, 4, "d", &[(0, 0, "x")]).await.refused(409, "no revision 4");
    user.edit(&thread, 3, "", &[(0, 0, "x")]).await.refused(422, "save_id");
    user.edit(&thread, 3, "d", &[(0, 0, &"x".repeat(4 << 20))]).await.refused(413, "4 MB");
    for misfits in [&[(8, 0, "x")][..], &[(10, 0, "x")], &[(3, 1, ""), (0, 1, "")], &[(1, usize::MAX, "")]] {
        user.edit(&thread, 1, "d", misfits).await.refused(422, "do not fit revision 1");
    }
    assert_eq!(user.document(&thread).await["revision"], 3);
}

#[tokio::test]
async fn a_save_that_comes_again_changes_nothing() {
    let (_app, user, thread) = chat().await;
    let fix = |find: &str, replace: &str| {
        user.tool(&thread, "edit_document", json!({"edits": [{"find": find, "replace": replace}]}))
    };
    let named_save =
        json!({"content": "We ship the new release.\n\nSoon.\n\nOn Mondya.", "base_revision": 4, "save_id": "whole"});
    for round in 0..2 {
        user.save(&thread, "We ship teh new release.", 0).await.ok();
        fix("teh", "the").await;
        assert_eq!(user.edit(&thread, 2, "typed", &[(24, 0, "\n\nSono.")]).await.ok()["revision"], 3);
        fix("Sono", "Soon").await;
        user.send(Method::PUT, &format!("{thread}/document"), named_save.clone()).await.ok();
        fix("Mondya", "Monday").await;
        let document = user.document(&thread).await;
        assert_eq!(document["content"], "We ship the new release.\n\nSoon.\n\nOn Monday.", "round {round}");
        assert_eq!(document["revision"], 6);
    }
}

#[tokio::test]
async fn two_whole_saves_that_start_alike_both_land() {
    let (_app, user, thread) = chat().await;
    user.save(&thread, "Votes:\n", 0).await.ok();
    user.save(&thread, "Votes:\n- yes\n", 1).await.ok();
    let text = user.save(&thread, "Votes:\n- yes from Bo\n", 1).await.ok()["content"].clone();
    let mut lines: Vec<_> = text.as_str().unwrap().lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["- yes", "- yes from Bo", "Votes:"]);
}

#[tokio::test]
async fn size_and_line_ends_cause_no_conflict() {
    let (_app, user, thread) = chat().await;
    let rows: String = (0..3_000).map(|nth| format!("| Acme | order {nth} | shipped today |\n")).collect();
    let table = format!("Our orders.\n\n| Who | What | When |\n|---|---|---|\n{rows}");
    user.save(&thread, &table, 0).await.ok();
    user.tool(&thread, "edit_document", json!({"edits": [{"find": "order 1500 |", "replace": "order 1500 late |"}]}))
        .await;
    let saved = user.save(&thread, &table.replace("Acme", "Apex").replace('\n', "\r\n"), 1).await.ok();
    let both = table.replace("Acme", "Apex").replace("order 1500 |", "order 1500 late |").replace('\n', "\r\n");
    assert!(saved["content"] == both && saved["conflicts"] == json!([]), "{}", saved["conflicts"]);
}

#[tokio::test]
async fn typing_stays_with_its_paragraph_whether_it_arrives_before_a_rewrite_or_after() {
    let (app, user, _) = chat().await;
    let typed = " Ana will donate the tools.";
    for arrives_first in [true, false] {
        let (thread, gate) = (user.thread().await, Gate::default());
        user.save(&thread, GARDEN, 0).await.ok();
        let asked = app.model.requests().len();
        app.model.reply([gate.wait(), call("update_document", json!({"content": RESTRUCTURED}))]);
        let mut stream = user.start_turn(&thread, json!({"text": "Restructure it"})).await;
        eventually(async || app.model.requests().len() > asked).await;
        let splices = [(GARDEN.find("water tank.").unwrap() + 11, 0, typed)];
        if arrives_first {
            user.edit(&thread, 1, "typed", &splices).await.ok();
        }
        gate.open();
        stream.through("complete").await;
        user.edit(&thread, 1, "typed", &splices).await.ok();
        assert_eq!(user.text(&thread).await, RESTRUCTURED.replace("water tank.", &format!("water tank.{typed}")));

        user.retake(&thread, 1, None).await;
        assert_eq!(user.text(&thread).await, GARDEN.replace("water tank.", &format!("water tank.{typed}")));
    }
}

async fn revisions_in_history(user: &Client, thread: &str) -> Vec<i64> {
    let history = user.get(&format!("{thread}/history")).await.ok();
    let entries = history["turns"][0]["entries"].as_array().unwrap();
    entries.iter().map(|entry| entry["changed"]["revision"].as_i64().unwrap()).collect()
}

#[tokio::test]
async fn a_large_deletion_and_a_long_session_start_new_entries() {
    let (app, user, thread) = chat().await;
    let sentence = "A paragraph that took some thought to write.";
    let saves: [(usize, usize, &str); 8] = [
        (0, 0, "A paragraph"),
        (11, 0, &sentence[11..]),
        (0, sentence.len(), "x"),
        (1, 0, sentence),
        (30, 15, ""),
        (15, 15, ""),
        (10, 5, ""),
        (10, 0, "s"),
    ];
    for (base, splice) in (0..).zip(saves) {
        user.edit(&thread, base, &base.to_string(), &[splice]).await.ok();
    }
    assert_eq!(revisions_in_history(&user, &thread).await, [2, 4, 8]);

    let thread = user.thread().await;
    for base in 0..10 {
        user.edit(&thread, base, &base.to_string(), &[(0, 0, "word ")]).await.ok();
    }
    let spread =
        "UPDATE document_revisions SET created_at = '2026-01-01'::timestamptz + revision * interval '2 minutes'";
    sqlx::query(spread).execute(&mut app.database().await).await.unwrap();
    assert_eq!(revisions_in_history(&user, &thread).await, [8, 10]);
}

/// A trace has transactions of patches, which count characters. Runs of them go in one save, as when typing
/// does not pause.
async fn replay(user: &Client, trace: &Value, per_save: usize) {
    let thread = user.thread().await;
    let (mut text, mut revision) = (String::new(), 0);
    for (nth, transactions) in trace["txns"].as_array().unwrap().chunks(per_save).enumerate() {
        let mut splices = Vec::new();
        for patch in transactions.iter().flat_map(|transaction| transaction["patches"].as_array().unwrap()) {
            let [at, remove] = [0, 1].map(|field| patch[field].as_u64().unwrap() as usize);
            let bytes = |text: &str, chars| match text.is_ascii() {
                true => chars,
                false => text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at),
            };
            let (from, insert) = (bytes(&text, at), patch[2].as_str().unwrap());
            let range = from..from + bytes(&text[from..], remove);
            splices = tandem::benchmarked::then_typed(splices, range.clone(), insert);
            text.replace_range(range, insert);
        }
        let edits = json!({"base_revision": revision, "save_id": nth.to_string(), "splices": splices});
        revision = user.post(&format!("{thread}/document/edits"), edits).await.ok()["revision"].as_i64().unwrap();
    }
    assert!(user.text(&thread).await == trace["endContent"].as_str().unwrap());
}

#[tokio::test]
async fn recorded_typing_replays_to_its_end_text() {
    let (_app, user, _) = chat().await;
    let patches = [json!([[0, 0, "Grüße 😀"]]), json!([[7, 0, "!"], [2, 2, "uss"]]), json!([[0, 1, "g"]])];
    replay(&user, &json!({"txns": patches.map(|patches| json!({"patches": patches})), "endContent": "grusse 😀!"}), 2)
        .await;
}

#[tokio::test]
#[ignore = "needs TANDEM_CORPUS"]
async fn recorded_typing_ends_in_its_text() {
    let (app, corpus) = (TestApp::start().await, std::env::var("TANDEM_CORPUS").unwrap());
    let user = app.user().await;
    let files: Vec<_> =
        std::fs::read_dir(format!("{corpus}/traces")).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let mut json = String::new();
        flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap()).read_to_string(&mut json).unwrap();
        let trace: Value = serde_json::from_str(&json).unwrap();
        replay(&user, &trace, trace["txns"].as_array().unwrap().len().div_ceil(1_500)).await;
    }
}
