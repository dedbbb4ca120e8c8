//! Replies as models write them, from the stream to what is stored and exported.

use serde_json::json;

use crate::harness::{Part, call, chat, chat_with, text, text_of, unzip};

const TAGGED: &str = "<tool_call>\n<function=append_to_document>\n<parameter=content>\nBuy milk.\n</parameter>\n</function>\n</tool_call>";

#[tokio::test]
async fn a_call_written_as_text_is_run_unless_it_is_quoted() {
    for mode in ["native", "text"] {
        let (app, user, thread) = chat_with(&[("TANDEM_TOOLS", mode)]).await;
        let edit = "<tool_call>\n<function=edit_document>\n<parameter=edits>\n[{\"find\": \"milk\", \"replace\": \"42\"}]\n</parameter>\n</function>\n</tool_call>";
        let bare = json!({"name": "append_to_document", "arguments": {"content": "And tea."}}).to_string();
        for reply in [TAGGED, edit, &bare] {
            app.model.reply([Part::Trickle, text(reply)]);
            assert_eq!(text_of(&user.turn(&thread, "Go").await), "Done.", "{mode}");
            assert!(app.model.last_messages().pop().unwrap().1.contains("\"success\":true"));
        }
        let quoted = format!("Like this:\n```xml\n{TAGGED}\n```");
        app.model.reply([text(&quoted)]);
        assert_eq!(text_of(&user.turn(&thread, "How?").await), quoted);
        assert_eq!(user.text(&thread).await.split_whitespace().collect::<Vec<_>>(), ["Buy", "42.", "And", "tea."]);
    }
}

#[tokio::test]
async fn reasoning_that_was_never_opened_is_folded_and_its_drafts_do_nothing() {
    let (app, user, thread) = chat().await;
    let page = |title: &str| format!("```html\n<!DOCTYPE html>\n<html><title>{title}</title></html>\n```\n");
    app.model.reply([text(format!("Perhaps\n{TAGGED}\n</think>\n\nLooking.")), call("list_artifacts", json!({}))]);
    app.model.reply([text(format!("A try:\n{}</think>\n\n{}", page("Draft"), page("Final")))]);
    user.turn(&thread, "Go").await;
    let reply = user.last_message(&thread).await;
    assert_eq!(reply["text"], format!("Looking.\n\n{}", page("Final")));
    assert_eq!(reply["reasoning"], format!("Perhaps\n\nA try:\n{}", page("Draft").trim()));
    assert_eq!(user.artifacts(&thread).await.iter().map(|artifact| &artifact["title"]).collect::<Vec<_>>(), ["Final"]);

    app.model.reply([text(format!("Or {TAGGED}, but no.\n</think>\n\nFour."))]);
    user.turn(&thread, "And?").await;
    let reply = user.last_message(&thread).await;
    assert_eq!([&reply["text"], &reply["error"]], [&json!("Four."), &json!(null)]);
    assert_eq!(user.text(&thread).await, "");
}

#[tokio::test]
async fn a_turn_whose_every_step_failed_says_so_and_shows_no_json() {
    let (app, user, thread) = chat().await;
    let empty = json!({"chart_type": "bar", "title": "Empty", "data": []});
    app.model
        .reply([call("chart_generator", empty.clone())])
        .reply([text(empty.to_string())])
        .reply([text("Here it is.")]);
    user.turn(&thread, "Go").await;
    let reply = user.last_message(&thread).await;
    assert_eq!([&reply["status"], &reply["text"]], ["done", "Here it is."]);
    assert!(reply["error"].as_str().unwrap().starts_with("Every step of this reply failed"), "{reply}");
}

#[tokio::test]
async fn word_and_the_transcript_read_markdown_as_the_chat_does() {
    let (app, user, thread) = chat().await;
    let written = ":::writing{variant=\"email\" id=\"5\"}\nFrost\nthe dog (~$12) or (~$30)\n:::\n\n\\[\nA\n=\n- b\n\\]";
    user.save(&thread, written, 0).await.ok();
    let word = unzip(&user.download(&format!("{thread}/export?format=docx")).await.1);
    let body = String::from_utf8(word["word/document.xml"].clone()).unwrap();
    assert!(body.contains("<w:br") && body.contains("<m:oMathPara>") && body.contains("<m:t>−</m:t>"), "{body}");
    assert!([":::", "<w:strike", "Heading", "<w:numId"].iter().all(|wrong| !body.contains(wrong)), "{body}");

    app.model.reply([text(written)]);
    user.turn(&thread, "Go").await;
    let transcript = user.get(&format!("{thread}/export?format=transcript")).await.text;
    assert!(transcript.contains("Frost\nthe dog") && !transcript.contains(":::"), "{transcript}");
}
