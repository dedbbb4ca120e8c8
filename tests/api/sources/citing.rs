//! Checking citations, and showing them in the app and outside it.

use reqwest::Method;
use serde_json::{Value, json};

use super::{added, cite, pandoc, statuses, study, write};
use crate::harness::{Answer, call, chat, text};

#[tokio::test]
async fn each_citation_is_found_elsewhere_or_missing() {
    let (_app, user, thread) = chat().await;
    let id = added(&user, &thread, "roofs.pdf", study()).await;
    let foreign = added(&user, &user.thread().await, "other.txt", "Tiles crack").await;
    let cases = [
        (cite(id, 1, "green roofs cut the runoff by 54% in the wet months."), "found"),
        (cite(id, 1, "the effect was confirmed in every district"), "found"),
        (cite(id, 2, "the effect was confirmed in every district"), "found"),
        (cite(id, 3, "the effect was confirmed in every district"), "elsewhere"),
        (cite(id, 99, "Slate lasts a century"), "elsewhere"),
        (cite(id, 1, "cut the runoff by 45%"), "missing"),
        (cite(id, 1, "A survey of 41"), "missing"),
        (cite(id, 1, ""), "missing"),
        (cite(foreign, 1, "Tiles crack"), "missing"),
    ];
    write(&user, &thread, &cases.iter().map(|(citation, _)| format!("{citation}\n\n")).collect::<String>()).await;
    assert_eq!(statuses(&user, &thread).await, cases.map(|(_, status)| status));
    let moved = &user.get(&format!("{thread}/citations")).await.ok()["citations"][4];
    assert_eq!(
        ["source_id", "page", "quote", "found_page"].map(|field| &moved[field]),
        [&json!(id), &json!(99), &json!("Slate lasts a century"), &json!(2)]
    );
}

#[tokio::test]
async fn the_model_is_told_in_the_same_turn_and_mends_them() {
    let (app, user, thread) = chat().await;
    let id = added(&user, &thread, "roofs.pdf", study()).await;
    let (wrong, right) = (cite(id, 2, "Slate lasts a whole century"), cite(id, 2, "Slate lasts a century"));
    let curled = format!("[Roofs](source:{id}#page=3 “Tiles crack”)");
    app.model.reply([call("update_document", json!({"content": format!("{wrong} {curled}")}))]);
    app.model.reply([call("edit_document", json!({"edits": [{"find": "a whole century", "replace": "a century"}]}))]);
    app.model.reply([call(
        "create_artifact",
        json!({"artifact_type": "markdown", "title": "Notes", "content": cite(id, 1, "Tiles crack")}),
    )]);
    app.model.reply([text(format!("It lasts {wrong}."))]).reply([text(format!("I mean {right}, and not {wrong}."))]);
    user.turn(&thread, "Write").await;

    let results = app.model.tool_results();
    let summaries: Vec<_> =
        results.iter().map(|result| result["summary"].as_str().unwrap().split("Checked ").nth(1).unwrap()).collect();
    assert_eq!(
        summaries,
        ["2 citations: 1 found, 1 not found.", "2 citations: 2 found.", "1 citation: 1 on another page."]
    );
    assert_eq!(results[0]["data"]["to_mend"]["citations"][0]["closest_words_on_that_page"], "Slate lasts a century.");
    assert_eq!(results[2]["data"]["to_mend"]["citations"][0]["found_page"], 3);
    assert_eq!(user.text(&thread).await, format!("{right} {}", cite(id, 3, "Tiles crack")));
    assert!(
        app.model.requests().len() == 5
            && app.model.last_messages().last().unwrap().1.contains("were not found in roofs.pdf")
    );

    let reply = user.last_message(&thread).await;
    let arguments = json!({"thread": thread.trim_start_matches("/threads/"), "from": reply["id"]});
    let drawn = user.server_fn("citing_messages", arguments).await.ok()[0]["html"].to_string();
    assert_eq!(["citation missing", "citation found"].map(|class| drawn.matches(class).count()), [2, 1], "{drawn}");
}

#[tokio::test]
async fn citations_leave_as_footnotes_and_a_link_never_gives_the_file() {
    let (app, user, thread) = chat().await;
    let id = added(&user, &thread, "<b>roofs.pdf", study()).await;
    let content = format!(
        "Own note.[^a] {} and {}.\n\n[^a]: Mine.",
        cite(id, 1, "Tiles crack"),
        cite(id, 1, "Tiles never crack")
    );
    write(&user, &thread, &content).await;
    let artifact = user.artifact(&thread, "markdown", "Notes", json!({"content": content})).await;
    app.model.reply([text(cite(id, 3, "Tiles crack"))]);
    user.turn(&thread, "Say it").await;

    let (mut pages, mut links) = (Vec::new(), Vec::new());
    for base in [format!("{thread}/export"), format!("{artifact}/download")] {
        for (format, reader) in [("docx", "docx"), ("md", "gfm+footnotes"), ("html", "html")] {
            pages.push((user.download(&format!("{base}?format={format}")).await.1, reader));
        }
    }
    for shared in [format!("{thread}/document"), artifact] {
        links.push(
            user.post(&format!("{shared}/shares"), json!({})).await.ok()["url"].as_str().unwrap().replace(&app.url, ""),
        );
        pages.push((Answer::to(app.nobody().request_at(Method::GET, links.last().unwrap())).await.text.into(), "html"));
    }
    pages.push((
        Answer::to(user.request_at(Method::GET, &thread.replace("/threads", "/print"))).await.text.into(),
        "html",
    ));
    for (file, reader) in pages {
        let read =
            String::from_utf8(pandoc(&file, &["--sandbox", "--from", reader, "--to=plain", "--wrap=none"])).unwrap();
        let notes = [
            "Roofs (quote not found)",
            "Mine.",
            "<b>roofs.pdf, p. 3: “Tiles crack”",
            "p. 1: “Tiles never crack” These words were not found",
        ];
        assert!(
            notes.map(|note| read.find(note).unwrap_or_else(|| panic!("{reader} lacks {note}: {read}"))).is_sorted(),
            "{read}"
        );
        assert!(!String::from_utf8_lossy(&file).contains(&id.to_string()) && !read.contains("Slate"));
    }
    let transcript = String::from_utf8(user.download(&format!("{thread}/export?format=transcript")).await.1).unwrap();
    assert!(transcript.contains("roofs.pdf, p. 3: “Tiles crack”"), "{transcript}");
    assert_eq!(Answer::to(app.nobody().request_at(Method::GET, &format!("{}?file={id}", links[0]))).await.status, 404);

    let affected = user.send(Method::DELETE, &format!("{thread}/sources/{id}"), Value::Null).await.ok();
    assert_eq!(affected, json!({"document": 2, "replies": 1, "artifacts": ["Notes"]}));
    assert_eq!(statuses(&user, &thread).await, ["missing", "missing"]);
    let page = Answer::to(app.nobody().request_at(Method::GET, &links[0])).await.text;
    assert!(page.matches("quote not found").count() == 2 && !page.contains("roofs.pdf"), "{page}");
    added(&user, &thread, "again.pdf", study()).await;
    assert_eq!(statuses(&user, &thread).await, ["elsewhere", "missing"]);
}

#[tokio::test]
async fn a_quotation_leads_to_its_own_page_and_its_gap_is_checked_against_the_source() {
    let (_app, user, thread) = chat().await;
    let pages = [
        "There is a zone. There is no evidence that it moved traffic.\nThere is, by and large, support for the scheme.",
        "It raised two million in a year.",
    ];
    let id = added(&user, &thread, "zone.pdf", super::pdf(&pages.map(super::page))).await;
    let cases = [
        ("there is … evidence that it moved traffic", "evidence that it moved traffic", "missing"),
        ("there is … support for the scheme", "support for the scheme", "found"),
        ("support for the scheme … raised two million", "support for the scheme", "found"),
        ("There is a zone", "support for the scheme", "found"),
        ("raised two million in a year", "support for the scheme", "elsewhere"),
    ];
    let text: String = cases.iter().map(|(shown, quote, _)| format!("“{shown}” {}\n\n", cite(id, 1, quote))).collect();
    write(&user, &thread, &text).await;
    assert_eq!(statuses(&user, &thread).await, cases.map(|(.., status)| status));
    let exported = user.get(&format!("{thread}/export?format=md")).await.text;
    assert!(exported.ends_with("zone.pdf, p. 2: “raised two million in a year”\n"), "{exported}");
}

#[tokio::test]
async fn a_quote_runs_on_past_notes_that_have_the_pages_number_right_under_them() {
    let (_app, user, thread) = chat().await;
    let mut first = super::page(
        "A survey of 412 houses in the town.\nGreen roofs cut the runoff, and the\neffect was confirmed in",
    );
    let notes = [(730, "Funded by the council."), (740, "See the annex."), (750, "So the survey.")];
    first.extend(notes.map(|(top, words)| (72, top, 7, words.into())));
    first.push((100, 763, 10, "211".into()));
    let id = added(&user, &thread, "roofs.pdf", super::pdf(&[first, super::page("every district of the town.")])).await;
    write(&user, &thread, &cite(id, 1, "was confirmed in every district")).await;
    assert_eq!(statuses(&user, &thread).await, ["found"]);
}
