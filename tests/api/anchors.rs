//! A selection stays on its passage, and keeps the model out of every other text.

use serde_json::{Value, json};

use crate::harness::{Client, Part, call, chat, named, refuse, text};

const TERMS: &str = "# Terms\n\n## Goods\n\nPayment is due in 30 days.\n\n## Services\n\nPayment is due in 30 days.\n";
const LONGER: &str = " and conditions for all of our customers";

fn second_payment() -> Value {
    json!({"text": "Payment is due in 30 days.", "start": TERMS.rfind("Payment")})
}

fn with_second(payment: &str) -> String {
    format!("# Terms{LONGER}\n\n## Goods\n\nPayment is due in 30 days.\n\n## Services\n\n{payment}\n")
}

fn replace(content: &str) -> [Part; 1] {
    [call("replace_selection", json!({"content": content}))]
}

async fn ask(user: &Client, thread: &str, selection: Value) -> Vec<crate::harness::Event> {
    user.start_turn(thread, json!({"text": "Change it", "selection": selection})).await.through("complete").await
}

#[tokio::test]
async fn a_retry_and_a_retake_change_the_passage_that_was_selected() {
    let (app, user, thread) = chat().await;
    user.save(&thread, TERMS, 0).await.ok();
    app.model.reply([refuse(400, "No")]);
    let stored = ask(&user, &thread, second_payment()).await[0].data["selection"].clone();
    user.type_after(&thread, "# Terms", LONGER).await;

    app.model.reply(replace("Pay in a week."));
    ask(&user, &thread, stored.clone()).await;
    assert_eq!(user.text(&thread).await, with_second("Pay in a week."));
    app.model.reply(replace("Pay now."));
    user.retake(&thread, 2, None).await;
    assert_eq!(user.text(&thread).await, with_second("Pay now."));

    user.save(&thread, "Payment is due in 30 days.", user.document(&thread).await["revision"].as_i64().unwrap() as i32)
        .await
        .ok();
    let gone = json!({"text": "Change it", "selection": {"text": "## Services", "revision": 1}});
    user.post(&format!("{thread}/turns"), gone).await.refused(409, "Select it again");
}

#[tokio::test]
async fn an_option_takes_the_place_of_the_passage_that_was_selected() {
    let (app, user, thread) = chat().await;
    user.save(&thread, TERMS, 0).await.ok();
    let options =
        json!([{"label": "Same", "content": "Payment is due in 30 days."}, {"label": "Soon", "content": "Pay soon."}]);
    app.model.reply([call("propose_options", json!({"title": "Terms", "options": options}))]);
    let id = named(&ask(&user, &thread, second_payment()).await, "artifact")[0]["artifact_id"].clone();
    let pick = |index: usize| user.server_fn("pick_option", json!({"artifact": id, "index": index}));
    pick(0).await.ok();
    user.type_after(&thread, "# Terms", LONGER).await;
    pick(1).await.ok();
    assert_eq!(user.text(&thread).await, with_second("Pay soon."));

    user.type_after(&thread, "Pay s", "o s").await;
    pick(0).await.refused(409, "has changed since");
}

#[tokio::test]
async fn while_a_selection_stands_no_other_text_is_written() {
    let (app, user, thread) = chat().await;
    let notes: String = (0..20).map(|nth| format!("note_{nth} = 'one of the many notes'\n")).collect();
    user.save(&thread, "The document", 0).await.ok();
    let artifact = user.artifact(&thread, "code", "notes.py", json!({"content": notes, "language": "python"})).await;
    user.artifact(&thread, "markdown", "Other", json!({"content": "Some words"})).await;
    let rewrite = json!({"artifact_type": "code", "title": "notes.py", "content": "gone = 1"});
    let to_notes = [
        call("edit_artifact", json!({"artifact_id": 1, "edits": [{"find": "note_0 ", "replace": "x "}]})),
        call("create_artifact", rewrite),
    ];
    let to_document = [
        call("update_document", json!({"content": "All"})),
        call("append_to_document", json!({"content": "More"})),
        call("edit_document", json!({"edits": [{"find": "The", "replace": "A"}]})),
    ];
    for (selection, calls) in [
        (json!({"text": "words", "artifact_id": 2}), [&to_document[..], &to_notes].concat()),
        (json!({"text": "document"}), to_notes.to_vec()),
    ] {
        app.model.reply(calls.clone()).reply([text(format!("notes.py:\n\n```python\n{notes}more = 1\n```"))]);
        ask(&user, &thread, selection).await;
        let refusals = app
            .model
            .tool_results()
            .into_iter()
            .filter(|result| result["summary"].to_string().contains("replace_selection"));
        assert_eq!(refusals.count(), calls.len());
    }
    assert_eq!(user.text(&thread).await, "The document");
    assert_eq!(user.get(&artifact).await.ok()["version"], 1);
}

#[tokio::test]
async fn an_element_that_is_pointed_at_guides_and_does_not_fence() {
    let (app, user, thread) = chat().await;
    let page = "<style>b{}</style><i>Go</i><button>Go</button>";
    let artifact = user.artifact(&thread, "html", "Page", json!({"content": page})).await;
    let edit = |find: &str, replace: &str| {
        call("edit_artifact", json!({"artifact_id": 1, "edits": [{"find": find, "replace": replace}]}))
    };
    app.model.reply([edit("b{}", "button:hover{color:red}"), edit("Go", "Stop")]);
    ask(&user, &thread, json!({"text": "<button>Go</button>", "artifact_id": 1, "pointed": true})).await;
    assert!(app.model.last_prompt().contains("pointed at this element"));
    assert_eq!(
        user.get(&artifact).await.ok()["payload"]["content"],
        "<style>button:hover{color:red}</style><i>Go</i><button>Stop</button>"
    );
}

#[tokio::test]
async fn a_follow_up_still_knows_the_passage() {
    let (app, user, thread) = chat().await;
    user.artifact(&thread, "markdown", "Terms", json!({"content": "Intro. Force majeure applies."})).await;
    ask(&user, &thread, json!({"text": "Force majeure applies.", "artifact_id": 1})).await;
    user.turn(&thread, "Say it more simply").await;
    assert!(app.model.last_prompt().contains("Force majeure applies."));
}
