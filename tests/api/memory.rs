//! What the model still knows of earlier turns, files and data.

use serde_json::{Value, json};

use crate::attachments::file;
use crate::harness::{Part, call, chat, chat_with, is_for_summary, refuse, text};

/// Its summary has every word that starts with `fact`.
fn sums_up(request: &Value) -> Vec<Part> {
    let asked = request["messages"][1].to_string().replace("\\n", " ");
    let facts: Vec<_> = asked.split_whitespace().filter(|word| word.starts_with("fact")).collect();
    vec![text(if is_for_summary(request) { format!("Known: {} and no more", facts.join(" ")) } else { "Done.".into() })]
}

#[tokio::test]
async fn turns_that_no_longer_fit_are_summed_up_now_and_then_and_follow_the_take() {
    let (app, user, thread) = chat_with(&[("TANDEM_CONTEXT_TOKENS", "8000")]).await;
    app.model.usually(sums_up);
    for nth in 1..=20 {
        user.turn(&thread, &format!("{} fact{nth}. {}", "word ".repeat(100), "word ".repeat(100))).await;
    }
    let prompt = app.model.last_prompt();
    assert!(
        (1..=20).all(|nth| prompt.contains(&format!("fact{nth}."))) && prompt.contains("Known: fact1."),
        "{prompt}"
    );
    let summaries = app.model.requests().into_iter().filter(is_for_summary).count();
    assert!((2..=5).contains(&summaries), "{summaries}");
    assert!(app.model.requests().iter().all(|request| request.to_string().len() < 8000 * 3));

    user.retake(&thread, 2, Some("Another way")).await;
    assert!(!app.model.last_prompt().contains("fact2"));
}

#[tokio::test]
async fn without_a_summary_the_model_is_told_how_those_turns_began() {
    let (app, user, thread) = chat_with(&[("TANDEM_CONTEXT_TOKENS", "8000")]).await;
    app.model.usually(|request| vec![if is_for_summary(request) { refuse(400, "No") } else { text("Done.") }]);
    for nth in 1..=6 {
        user.turn(&thread, &format!("fact{nth} {}", "word ".repeat(600))).await;
    }
    let reply = user.last_message(&thread).await;
    assert!(reply["status"] == "done" && reply["report"]["dropped_through"] != 0, "{reply}");
    assert!(app.model.last_prompt().contains("User: fact1 word"));
}

#[tokio::test]
async fn a_large_file_does_not_push_out_a_small_one() {
    let (app, user, thread) = chat_with(&[("TANDEM_CONTEXT_TOKENS", "8000")]).await;
    let attachments = [file("large.txt", "large ".repeat(9_000).as_bytes()), file("small.txt", b"Caf\xe9 at nine")];
    user.start_turn(&thread, json!({"text": "Read", "attachments": attachments})).await.through("complete").await;
    assert!(user.last_message(&thread).await["error"].as_str().unwrap().contains("“large.txt” does not fit"));
    for _ in 0..6 {
        let prompt = app.model.last_prompt();
        assert!(
            prompt.contains("Café at nine") && prompt.contains("large.txt") && !prompt.contains("large large"),
            "{prompt}"
        );
        user.turn(&thread, &"word ".repeat(600)).await;
    }
    assert_ne!(user.last_message(&thread).await["report"]["dropped_through"], 0);
}

#[tokio::test]
async fn it_knows_the_date_the_artifacts_the_columns_and_what_it_found_last() {
    let (app, user, thread) = chat().await;
    let rows = "Day,Shop,Sales\n2026-01-05,A,1000\n2026-01-06,A,\n2026-01-07,A,234\n2026-03-09,Zed,4321\n";
    user.upload(&thread, "sales.csv", rows).await.ok();
    user.artifact(&thread, "code", "Older one", json!({"content": "x"})).await;
    let sum = json!([{"fn": "sum", "column": "Sales"}]);
    let chart = json!({"chart_type": "bar", "title": "By shop", "query": {"group_by": ["Shop"], "aggregates": sum}});
    app.model.reply([call("query_dataset", json!({"aggregates": sum})), call("chart_generator", chart)]);
    user.turn(&thread, "Go").await;
    assert_eq!(app.model.tool_results()[1]["data"]["rows"].to_string().matches("1234").count(), 1);

    let before = chrono::Utc::now().format("%F").to_string();
    user.turn(&thread, "And?").await;
    let prompt = app.model.last_prompt();
    for known in [
        "[[5555]]",
        "1 code: Older one",
        r#""2026-01-05" to "2026-03-09""#,
        r#""A" ×3, "Zed" ×1"#,
        "234 to 4321; 1 empty",
    ] {
        assert!(prompt.contains(known), "{known}: {prompt}");
    }
    assert!(prompt.contains(&before) || prompt.contains(&chrono::Utc::now().format("%F").to_string()));
    assert!(!prompt.contains("1234"));
    user.turn(&thread, "And then?").await;
    assert!(!app.model.last_prompt().contains("5555"));
}

#[tokio::test]
async fn a_message_that_fills_the_window_does_not_shrink_the_summary_for_good() {
    let (app, user, thread) = chat().await;
    app.model.usually(sums_up);
    let fact = |nth| format!("fact{nth}-{}", "x".repeat(24));
    for nth in 1..=30 {
        user.turn(&thread, &fact(nth)).await;
    }
    user.turn(&thread, &"word ".repeat(14_800)).await;
    user.turn(&thread, "And now?").await;
    let prompt = app.model.last_prompt();
    assert!((1..=30).all(|nth| prompt.contains(&fact(nth))), "{prompt}");
}

#[tokio::test]
async fn a_long_russian_chat_keeps_its_first_file_and_the_end_of_its_summary() {
    let (app, user, thread) = chat().await;
    app.model.usually(|request| {
        let asked = request["messages"][1].to_string();
        let words = asked.rsplit_once("at most ").and_then(|(_, rest)| rest.split(' ').next()?.parse::<usize>().ok());
        let summary = words.filter(|_| is_for_summary(request)).map(|words| "выбор ".repeat(words - 1) + "итог");
        vec![text(summary.unwrap_or("Done.".into()))]
    });
    let body = json!({"text": "Keep to this", "attachments": [file("style.txt", b"Never say utilise")]});
    user.start_turn(&thread, body).await.through("complete").await;
    for _ in 2..=53 {
        user.turn(&thread, &"решение ".repeat(20)).await;
    }
    let prompt = app.model.last_prompt();
    assert!(prompt.contains("Never say utilise") && prompt.contains("итог"), "{prompt}");
    assert!(!prompt.contains("Keep to this"), "{prompt}");
}

#[tokio::test]
async fn a_text_file_outlives_a_reply_that_broke_off() {
    let (app, user, thread) = chat().await;
    app.model.reply([text("It says"), Part::Raw(Vec::new())]);
    let body = json!({"text": "Read", "attachments": [file("notes.txt", b"Meet at nine")]});
    user.start_turn(&thread, body).await.through("complete").await;
    user.turn(&thread, "Go on").await;
    assert!(app.model.last_prompt().contains("Meet at nine"));
}
