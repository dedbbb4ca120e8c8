//! What Export and Share say before work leaves.

use serde_json::{Value, json};

use crate::harness::chat;

#[tokio::test]
async fn a_quotation_that_was_edited_apart_from_its_citation_is_not_found() {
    let (_app, user, thread) = chat().await;
    let text = "It is not true that slate leaks. We measured 412 roofs.";
    let source = user.source(&thread, "survey.txt", text).await.ok()["id"].clone();
    let cite = format!("[Survey](source:{source} \"It is not true that slate leaks\")");
    let content = format!("> “It is true that slate leaks” {cite}\n\n“We measured 412 roofs” {cite}");
    user.save(&thread, &content, 0).await.ok();
    let shared = json!({"shared": {"Document": thread.trim_start_matches("/threads/")}});
    let concerns = user.server_fn("list_concerns", shared).await.ok();
    assert_eq!(concerns.as_array().unwrap().len(), 1, "{concerns}");
    assert_eq!(concerns[0]["text"], "A quote was not found: “It is true that slate leaks”");
    let exported = String::from_utf8(user.download(&format!("{thread}/export?format=md")).await.1).unwrap();
    assert_eq!(exported.matches("Survey (quote not found)").count(), 1, "{exported}");
    assert!(exported.contains("“It is true that slate leaks” **These words were not found there.**"), "{exported}");
}

#[tokio::test]
async fn each_concern_leads_to_its_place_and_goes_when_it_is_dealt_with() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", "Region,Sold\nNorth,3\n").await.ok();
    let table = user
        .tool(&thread, "query_dataset", json!({"sql": "SELECT * FROM sales", "save_as_table": "Sold"}))
        .await["artifact_id"]
        .clone();
    let source = user.source(&thread, "survey.txt", "Slate lasts a century.").await.ok()["id"].clone();
    let (number, invented) =
        (format!("[3](artifact:{table}?row=North&column=Sold)"), format!("[Tin](source:{source} \"Tin lasts\")"));
    let content = format!("Größe: {number}. [Slate](source:{source} \"Slate lasts\"), {invented}.");
    user.save(&thread, "A draft.", 0).await.ok();
    user.tool(&thread, "update_document", json!({"content": content})).await;
    let deck = user
        .tool(
            &thread,
            "create_artifact",
            json!({"artifact_type": "slides", "title": "Deck", "content": content, "from_document": true}),
        )
        .await;
    let concerns = async |shared: Value| {
        user.server_fn("list_concerns", json!({"shared": shared})).await.ok().as_array().unwrap().clone()
    };
    let said = |concerns: &[Value]| {
        concerns.iter().map(|concern| concern["text"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let (document, not_found) =
        (json!({"Document": thread.trim_start_matches("/threads/")}), "A quote was not found: “Tin lasts”");

    user.upload(&thread, "sales.csv", "Region,Sold\nNorth,5\n").await.ok();
    let first = concerns(document.clone()).await;
    assert_eq!(
        said(&first),
        ["1 change by the model, not reviewed", "“Sold” is behind the newer sales.csv", not_found]
    );
    assert_eq!(first[1]["lead"]["Artifact"]["id"], table);
    user.download(&format!("{thread}/export?format=md")).await;

    user.post(&format!("{thread}/document/review"), json!({"keep": true})).await.ok();
    user.post(&format!("/artifacts/{table}/refresh"), json!({})).await.ok();
    let second = concerns(document.clone()).await;
    assert_eq!(said(&second), ["“North, Sold” was 3, and is now 5", not_found]);
    let place =
        |concern: &Value| ["start", "end"].map(|end| concern["lead"]["Document"][end].as_u64().unwrap() as usize);
    assert_eq!(second.iter().map(place).map(|[from, to]| &content[from..to]).collect::<Vec<_>>(), [&number, &invented]);

    let revision = user.document(&thread).await["revision"].as_i64().unwrap();
    user.save(&thread, &number.replace("[3]", "[5]"), revision as i32).await.ok();
    assert!(concerns(document).await.is_empty());
    let of_deck = said(&concerns(json!({"Artifact": deck["artifact_id"]})).await);
    assert_eq!(
        of_deck,
        [
            "The document has changed since this was made from it",
            "Slide 1: “North, Sold” was 3, and is now 5",
            &format!("Slide 1: {not_found}")
        ]
    );

    let shown = json!({"payload": {"content": format!("# One\n---\n![Sold](artifact:{table})")}});
    user.post(&format!("/artifacts/{}/versions", deck["artifact_id"]), shown).await.ok();
    user.send(reqwest::Method::DELETE, &format!("/artifacts/{table}"), json!({})).await.ok();
    let of_deck = said(&concerns(json!({"Artifact": deck["artifact_id"]})).await);
    assert_eq!(of_deck[1..], ["Slide 2: The chart or table “Sold” is no longer in this chat"]);
}

#[tokio::test]
async fn a_link_that_nothing_can_check_is_told_to_the_model_and_is_a_concern() {
    let (_app, user, thread) = chat().await;
    let content = "[15%](artifact:1#row=North&column=n)\n\n[A](source:7, p. 3 \"Tin lasts\")";
    let told = user
        .tool(&thread, "create_artifact", json!({"artifact_type": "markdown", "title": "A", "content": content}))
        .await;
    assert!(told["summary"].as_str().unwrap().contains("2 links could not be read"), "{told}");
    user.save(&thread, &format!("{content}\n\n<details>\n<summary>[5](artifact:1?column=n)</summary>\n</details>"), 0)
        .await
        .ok();
    let shared = json!({"shared": {"Document": thread.trim_start_matches("/threads/")}});
    let concerns = user.server_fn("list_concerns", shared).await.ok().to_string();
    assert_eq!(concerns.matches("A link is broken").count(), 3, "{concerns}");
}

#[tokio::test]
async fn a_quotation_is_checked_with_the_figure_that_its_live_number_shows() {
    let (_app, user, thread) = chat().await;
    let source = user.source(&thread, "survey.txt", "Roofs cut the runoff by 54% in a year.").await.ok()["id"].clone();
    for (revision, cell, status) in [(0, 54, "found"), (1, 60, "missing")] {
        let table = user.artifact(&thread, "table", "Runoff", json!({"columns": ["n"], "rows": [[cell]]})).await;
        let number = format!("[54](artifact:{}?column=n)", table.trim_start_matches("/artifacts/"));
        let content = format!("“cut the runoff by {number}%” [Survey](source:{source} \"cut the runoff by 54%\")");
        user.save(&thread, &content, revision).await.ok();
        assert_eq!(user.get(&format!("{thread}/citations")).await.ok()["citations"][0]["status"], status);
        let exported = super::exported(&user, &thread, "md").await;
        assert_eq!(exported.contains("(quote not found)"), status == "missing", "{exported}");
        let shared = json!({"shared": {"Document": thread.trim_start_matches("/threads/")}});
        let concerns = user.server_fn("list_concerns", shared).await.ok().to_string();
        assert_eq!(concerns.contains("not found: “cut the runoff by 60%”"), status == "missing", "{concerns}");
    }
}

#[tokio::test]
async fn a_footnote_that_has_lost_its_text_is_a_concern() {
    let (_app, user, thread) = chat().await;
    user.save(&thread, "So[^1] and so[^2], but `[^3]`.\n\n[^1]: Here.", 0).await.ok();
    let shared = json!({"shared": {"Document": thread.trim_start_matches("/threads/")}});
    let concerns = user.server_fn("list_concerns", shared).await.ok();
    assert_eq!([&concerns[0]["text"], &concerns[1]], [&json!("The footnote [^2] has no text"), &Value::Null]);
}
