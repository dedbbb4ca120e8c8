//! What a tool call is still writing.

use serde_json::json;

use crate::harness::{Event, Gate, Part, chat, named};

fn draft_of(events: &[Event]) -> String {
    named(events, "draft").iter().map(|data| data["delta"].as_str().unwrap()).collect()
}

fn opening() -> Part {
    Part::Call("update_document".into(), r##"{"content": "# Plan\nFirst"##.into())
}

#[tokio::test]
async fn a_draft_grows_before_anything_is_stored_and_resumes_exactly() {
    let (app, user, thread) = chat().await;
    let (writing, ending) = (Gate::default(), Gate::default());
    app.model.reply([opening(), writing.wait(), Part::Arguments(r#" caf\u00e9"}"#.into())]).reply([ending.wait()]);
    let before = user.start_turn(&thread, json!({"text": "Go"})).await.through("draft").await;
    assert_eq!(draft_of(&before), "# Plan\nFirst");
    assert_eq!(named(&before, "draft")[0]["step_id"], named(&before, "step")[0]["step_id"]);
    assert_eq!(user.document(&thread).await["revision"], 0);

    let reloaded = user.get(&thread).await.ok()["last_event_id"].as_str().unwrap().to_owned();
    writing.open();
    let resumed = user.follow(&thread, &before.last().unwrap().id).await.through("document").await;
    assert_eq!(draft_of(&resumed), " café");
    assert_eq!(draft_of(&user.follow(&thread, &reloaded).await.through("document").await), "# Plan\nFirst café");
}

#[tokio::test]
async fn a_call_that_never_finishes_changes_nothing_and_keeps_its_draft() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Intact", 0).await.ok();
    for (ending, cause) in [(Part::Finish("length"), "length limit"), (Part::Raw(Vec::new()), "ended before")] {
        app.model.reply([opening(), ending]);
        user.turn(&thread, "Go").await;
        let step = user.last_message(&thread).await["steps"][0].clone();
        assert_eq!([&step["status"], &step["draft"]], ["failed", "# Plan\nFirst"]);
        assert!(step["summary"].as_str().unwrap().contains(cause), "{step}");
        assert_eq!(user.document(&thread).await["content"], "Intact");
    }
}
