//! Slides: in the panel, as PowerPoint, behind a link, and behind the document that they came from.

use reqwest::Method;
use serde_json::{Value, json};

use super::{holds, parts_of};
use crate::archives::path;
use crate::harness::{Answer, Client, call, chat, text, unzip};
use crate::pictures;

const MAKE: &str = "Make slides from this document.";
const UPDATE: &str = "Update “Deck” to match the document.";
const DECK: &str = "# Harbour\n\nFor the board\n\nNotes: Welcome.\n\n---\n\n# Landings\n\n- Landings rose by 10% last year\n- Prices held\n\n---\n\n# Fuel\n\n- Fuel cost more";

fn pick(artifact: &str) -> Value {
    json!({"pick": {"id": artifact.trim_start_matches("/artifacts/").parse::<i64>().unwrap()}})
}

async fn deck_of(user: &Client, thread: &str) -> String {
    let listed = user.artifacts(thread).await;
    format!("/artifacts/{}", listed.iter().find(|artifact| artifact["artifact_type"] == "slides").unwrap()["id"])
}

async fn added_since(user: &Client, artifact: &str) -> Vec<String> {
    let pieces = user.server_fn("load_changes_since", pick(artifact)).await.ok();
    pieces.as_array().unwrap().iter().filter_map(|piece| piece["Added"].as_str().map(Into::into)).collect()
}

#[tokio::test]
async fn powerpoint_has_a_slide_for_each_slide_with_its_title_text_chart_sources_and_notes() {
    let (app, user, thread) = chat().await;
    let chart = user
        .tool(
            &thread,
            "chart_generator",
            json!({"chart_type": "bar", "title": "Sales", "data": {"North": 3, "South": 4}}),
        )
        .await["artifact_id"]
        .clone();
    let source = user.source(&thread, "survey.txt", "Slate lasts a century.").await.ok()["id"].clone();
    let picture = pictures::add(&user, &thread, &pictures::png(1)).await.ok()["id"].clone();
    let content = format!(
        "# R&D <plan>\nFor the board\n---\n# Sales\n- South sold [4](artifact:{chart}?row=South&column=value)\n- ![Sales](artifact:{chart})\n\
         - [Slate](source:{source}#page=1 \"Slate lasts\") is **best**\n\nNotes: Keep this private.\n---\n# Stock\n| Item | Left |\n|---|---|\n| Slate | 7 |\n\nAfter the table, $x^2$.\n\
         ---\n![A roof](file:{picture})"
    );
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
    let (name, file) = user.download(&format!("{deck}/download?format=pptx")).await;
    let parts = parts_of(&file);
    let slide = |number: usize| &parts[&format!("ppt/slides/slide{number}.xml")];
    assert!(name.ends_with(".pptx") && parts["ppt/presentation.xml"].matches("<p:sldId ").count() == 4);
    holds(slide(1), &["type=\"ctrTitle\"", "R&amp;D ", "&lt;plan&gt;", "type=\"subTitle\""]);
    holds(
        slide(2),
        &["type=\"title\"", "South sold 4", "<p:pic>", "North, 3; South, 4", "survey.txt", "“Slate lasts”"],
    );
    assert_eq!(slide(2).matches("<a:buChar").count(), 2);
    holds(slide(3), &["<a:tbl>", "algn=\"r\"", "After the table", "<m:sSup>"]);
    holds(slide(4), &["descr=\"A roof\""]);
    holds(&parts["ppt/notesSlides/notesSlide2.xml"], &["Keep this private."]);
    user.get(&format!("{deck}/download?format=docx")).await.refused(422, "docx");

    holds(
        &user.server_fn("load_artifact", pick(&deck)).await.text,
        &["Keep this private.", "citation found", "live-number same"],
    );
    let link =
        user.post(&format!("{deck}/shares"), json!({})).await.ok()["url"].as_str().unwrap().replace(&app.url, "");
    let print = deck.replace("/artifacts", "/print/artifact");
    for page in [
        app.nobody().request_at(Method::GET, &link),
        user.request_at(Method::GET, &print),
        user.request(Method::GET, &format!("{deck}/download?format=html")),
    ] {
        let page = Answer::to(page).await.text;
        holds(&page, &["aria-label=\"Slide 4\"", "South sold 4", "<svg", "R&amp;D &lt;plan&gt;"]);
        assert!(!page.contains("Keep this private"));
    }
}

#[tokio::test]
async fn the_model_hears_which_slides_overflow_and_a_deck_has_a_limit() {
    let (_app, user, thread) = chat().await;
    let content = format!("{DECK}\n---\n# All of it\n{}", "- One more point that has to be made\n".repeat(25));
    let made = user
        .tool(&thread, "create_artifact", json!({"artifact_type": "PowerPoint", "title": "Deck", "content": content}))
        .await;
    assert!(made["summary"].as_str().unwrap().ends_with("There is too much on slide 4."), "{made}");
    assert_eq!(
        user.server_fn("load_artifact", pick(&deck_of(&user, &thread).await))
            .await
            .text
            .matches("slide-overflow")
            .count(),
        1
    );
    let long = json!({"artifact_type": "slides", "payload": {"content": "# A\n---\n".repeat(301)}});
    user.post(&format!("{thread}/artifacts"), long).await.refused(413, "300");
}

#[tokio::test]
async fn slides_know_when_the_document_has_moved_on_and_an_update_keeps_hand_edits() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Landings rose by 10% last year. Prices held. Fuel cost more.", 0).await.ok();
    // It guesses the type, and says nothing of the document.
    app.model.reply([call("create_artifact", json!({"artifact_type": "markdown", "title": "Deck", "content": DECK}))]);
    user.turn(&thread, MAKE).await;
    let deck = deck_of(&user, &thread).await;
    assert!(added_since(&user, &deck).await.is_empty());
    let by_hand = DECK.replace("Prices held", "Prices held, to our relief") + "\n- Ask about diesel";
    user.post(&format!("{deck}/versions"), json!({"payload": {"content": by_hand}})).await.ok();

    let content = async || user.get(&deck).await.ok()["payload"]["content"].clone();
    for (round, figure) in [(0, "12%"), (1, "15%")] {
        let document = user.document(&thread).await;
        let revised = format!("Landings rose by {figure} last year. Prices held. Fuel cost more.");
        user.save(&thread, &revised, document["revision"].as_i64().unwrap() as i32).await.ok();
        assert!(added_since(&user, &deck).await.concat().contains(&figure[..2]));
        // It writes the whole deck again from the document: by a tool, and then in its reply.
        let anew = DECK.replace("10%", figure);
        app.model.reply([match round {
            0 => call(
                "create_artifact",
                json!({"artifact_type": "slides", "title": "Harbour, updated", "content": anew}),
            ),
            _ => text(format!("```markdown\n{anew}\n```")),
        }]);
        user.turn(&thread, UPDATE).await;
        assert!(app.model.last_prompt().contains("<document_changes"));
        assert_eq!(content().await.as_str().unwrap().trim(), by_hand.replace("10%", figure));
        assert!(added_since(&user, &deck).await.is_empty());
    }

    app.model.reply([text("Nothing to do.")]);
    user.retake(&thread, 3, None).await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 3})).await.ok());
    let imported = path(&user.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    for copy in [&thread, &branch, &imported] {
        assert!(added_since(&user, &deck_of(&user, copy).await).await.concat().contains("15"));
    }
    let revision = user.document(&thread).await["revision"].clone();
    user.server_fn("confirm_current", json!({"artifact": pick(&deck)["pick"]["id"], "revision": revision})).await.ok();
    assert!(added_since(&user, &deck).await.is_empty());
}

#[tokio::test]
async fn an_update_may_go_on_from_a_hand_edit_and_one_that_clashes_with_it_stays_behind() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "Landings rose by 10% last year.", 0).await.ok();
    let write = |content: &str| {
        app.model
            .reply([call("create_artifact", json!({"artifact_type": "slides", "title": "Deck", "content": content}))]);
    };
    write(DECK);
    user.turn(&thread, MAKE).await;
    let deck = deck_of(&user, &thread).await;
    let edit = async |content: &str| {
        user.post(&format!("{deck}/versions"), json!({"payload": {"content": content}})).await.ok();
        user.type_after(&thread, "last year.", " More.").await;
    };
    let content = async || user.get(&deck).await.ok()["payload"]["content"].clone();

    let reworded = DECK.replace("rose by 10% last year", "grew a healthy 10%").replace("held", "held, to our relief");
    edit(&reworded).await;
    let updated = reworded.replace("10%", "25%").replace("Prices held", "Prices fell");
    write(&updated);
    user.turn(&thread, UPDATE).await;
    assert_eq!(content().await, updated);
    assert!(added_since(&user, &deck).await.is_empty());

    edit(&updated.replace("25%", "26%")).await;
    write(&updated.replace("25%", "30%"));
    user.turn(&thread, UPDATE).await;
    assert_eq!(content().await, updated.replace("25%", "26%"));
    holds(&app.model.last_prompt(), &["was kept", "26", "in place of", "30"]);
    assert!(!added_since(&user, &deck).await.is_empty());
}

#[tokio::test]
async fn a_figure_that_was_only_checked_is_no_hand_edit_when_slides_are_updated() {
    let (app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    user.save(&thread, "Landings rose by 10% last year.", 0).await.ok();
    let link = |figure: &str| format!("[{figure}](artifact:1?column=n)");
    let turn = async |message: &str, line: String| {
        let content = DECK.replace("Prices held", &line);
        let deck = json!({"artifact_type": "slides", "title": "Deck", "content": content});
        app.model.reply([call("create_artifact", deck)]);
        user.turn(&thread, message).await;
        assert_eq!(user.get("/artifacts/2").await.ok()["payload"]["content"], content);
    };
    turn(MAKE, format!("We sold {}", link("37"))).await;
    let check = json!({"artifact": 2, "version": 1, "link": link("37"), "copy": [0, 1], "words": "58"});
    user.server_fn("rewrite_number", check).await.ok();
    user.post("/artifacts/1/versions", json!({"payload": {"columns": ["n"], "rows": [[71]]}})).await.ok();
    user.type_after(&thread, "last year.", " More.").await;
    turn(UPDATE, format!("{} went in all", link("71"))).await;
    let told = app.model.last_prompt();
    assert!(told.contains("now version 3") && !told.contains("leaves out") && !told.contains("was kept"), "{told}");
}

#[tokio::test]
async fn only_what_was_made_from_the_document_can_be_behind_it() {
    let (app, user, thread) = chat().await;
    user.save(&thread, "One.", 0).await.ok();
    for (message, title, kind, said) in [
        ("Make a summary of this document, as a separate text.", "Summary", "markdown", None),
        ("Sum it up", "Abstract", "markdown", Some(true)),
        ("A poem", "Poem", "markdown", None),
        ("Slides on owls", "Owls", "slides", Some(false)),
    ] {
        app.model.reply([call(
            "create_artifact",
            json!({"artifact_type": kind, "title": title, "content": title, "from_document": said}),
        )]);
        user.turn(&thread, message).await;
    }
    user.type_after(&thread, "One.", " Two.").await;
    let mut behind = Vec::new();
    for artifact in user.artifacts(&thread).await {
        let is_behind = !added_since(&user, &format!("/artifacts/{}", artifact["id"])).await.is_empty();
        behind.extend(is_behind.then(|| artifact["title"].clone()));
    }
    assert_eq!(behind, ["Abstract", "Summary"]);
}

#[tokio::test]
async fn no_format_takes_in_a_file_of_the_servers_or_fetches_one() {
    let (app, user, thread) = chat().await;
    let (secret, listener) = (app.data.path().join("secret.png"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    std::fs::write(&secret, [pictures::png(1), b"zanzibar".to_vec()].concat()).unwrap();
    listener.set_nonblocking(true).unwrap();
    let names = [
        secret.display().to_string(),
        format!("file://{}", secret.display()),
        format!("http://{}/x.png", listener.local_addr().unwrap()),
    ];
    let naming = |name: &String| {
        format!(
            "![a]({name})\n\n![b][r]\n\n[r]: {name}\n\n<img src=\"{name}\"> <iframe src=\"{name}\"></iframe>\n\n$\\includegraphics{{{name}}} \\input{{{name}}}$\n\nNotes: ![c]({name})\n\n---\n\n"
        )
    };
    let content: String = names.iter().map(naming).collect();
    for (kind, office) in [("markdown", "docx"), ("slides", "pptx")] {
        let artifact = user.artifact(&thread, kind, "Named", json!({"content": content})).await;
        let parts = unzip(&user.download(&format!("{artifact}/download?format={office}")).await.1);
        assert!(
            parts.iter().all(|(name, bytes)| !name.contains("media/")
                && !String::from_utf8_lossy(bytes).contains("relationships/image"))
        );
        assert_eq!(user.download(&format!("{artifact}/download?format=md")).await.1, content.as_bytes());
        let print =
            Answer::to(user.request_at(Method::GET, &artifact.replace("/artifacts", "/print/artifact"))).await.text;
        for page in [print, user.get(&format!("{artifact}/download?format=html")).await.text] {
            assert!(!page.contains("<img") && !page.contains("<iframe") && !page.contains("zanzibar"));
        }
    }
    assert!(listener.accept().is_err());
}

#[tokio::test]
async fn brackets_in_a_table_and_in_code_stay_as_they_are_on_a_slide() {
    let (_app, user, thread) = chat().await;
    let payload = json!({"columns": ["Region", "Growth [%]"], "rows": [["North", 3]]});
    let table = user.artifact(&thread, "table", "Growth", payload).await.replace("/artifacts/", "");
    let content = format!(
        "# Table\n![Growth](artifact:{table})\n---\n# Code\nSee [this][1].\n\n```\ngrid[0][1]\n```\n\n[1]: https://example.com"
    );
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
    let parts = parts_of(&user.download(&format!("{deck}/download?format=pptx")).await.1);
    holds(&parts["ppt/slides/slide1.xml"], &["[%]"]);
    assert!(!parts["ppt/slides/slide1.xml"].contains("<m:oMath"));
    holds(&parts["ppt/slides/slide2.xml"], &["grid[0][1]", "hlinkClick"]);
}

#[tokio::test]
async fn code_under_a_step_does_not_restart_the_numbers_and_a_lone_tag_is_not_printed() {
    let (_app, user, thread) = chat().await;
    let content = "# Steps\n1. Install\n   ```\n   npm i\n   ```\n2. Run\n\n<br>\n\nDone";
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
    let slide = &parts_of(&user.download(&format!("{deck}/download?format=pptx")).await.1)["ppt/slides/slide1.xml"];
    holds(slide.split("<a:p>").find(|paragraph| paragraph.contains("npm i")).unwrap(), &["lvl=\"1\""]);
    assert!(!slide.contains("&lt;br"));
}

#[tokio::test]
async fn numbers_citations_and_pictures_in_columns_are_read() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    let source = user.source(&thread, "survey.txt", "Slate lasts a century.").await.ok()["id"].clone();
    let shown = pictures::add(&user, &thread, &pictures::png(1)).await.ok()["id"].clone();
    let private = pictures::add(&user, &thread, &pictures::png(2)).await.ok()["id"].clone();
    let content = format!(
        "# A\n<div>\n- Sold [58](artifact:1?column=n)\n- [Slate](source:{source}#page=1 \"Slate lasts\")\n![Roof](file:{shown})\n</div>\n\nNotes: ![](file:{private})"
    );
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
    let parts = parts_of(&user.download(&format!("{deck}/download?format=pptx")).await.1);
    holds(&parts["ppt/slides/slide1.xml"], &["Sold 58", "survey.txt"]);
    let link = user.post(&format!("{deck}/shares"), json!({})).await.ok()["url"].as_str().unwrap().to_owned();
    for (id, status) in [(shown, 200), (private, 404)] {
        assert_eq!(reqwest::get(format!("{link}?file={id}")).await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn each_slide_has_its_own_footnotes_and_so_have_its_notes() {
    let (_app, user, thread) = chat().await;
    let content =
        "A[^1] and [2]\n\n[^1]: Census\n---\nB[^1]\nNotes: See[^1]\n\n[^1]: Survey\n[2]: https://example.com/tides";
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
    let parts = parts_of(&user.download(&format!("{deck}/download?format=pptx")).await.1);
    holds(&parts["ppt/slides/slide1.xml"], &["Census", "[2]"]);
    holds(&parts["ppt/slides/_rels/slide1.xml.rels"], &["https://example.com/tides"]);
    holds(&parts["ppt/slides/slide2.xml"], &["Survey"]);
    holds(&parts["ppt/notesSlides/notesSlide2.xml"], &["See (Survey)"]);
}

/// A deck as HTML, where `ID` stands for a bar chart with the title "Sales".
async fn page_with_chart(slides: &str) -> String {
    let (_app, user, thread) = chat().await;
    let made = json!({"chart_type": "bar", "title": "Sales", "data": {"North": 3, "South": 4}});
    let chart = user.tool(&thread, "chart_generator", made).await["artifact_id"].to_string();
    let deck = user.artifact(&thread, "slides", "Deck", json!({"content": slides.replace("ID", &chart)})).await;
    user.get(&format!("{deck}/download?format=html")).await.text
}

#[tokio::test]
async fn a_chart_does_not_repeat_its_slides_title() {
    let page = page_with_chart("# Sales\n![](artifact:ID)\n---\n# South leads\n![w:800](artifact:ID)").await;
    let from_the_top: Vec<_> = page.split("viewBox=\"0 ").skip(1).map(|rest| rest.starts_with("0 ")).collect();
    assert_eq!(from_the_top, [false, true]);
    assert_eq!(page.matches("aria-label=\"Chart: Sales\"").count(), 2);
}

#[tokio::test]
async fn slides_are_behind_again_when_an_update_is_regenerated_after_a_hand_edit() {
    let (app, user, thread) = chat().await;
    let write = |content: &str| {
        app.model
            .reply([call("create_artifact", json!({"artifact_type": "slides", "title": "Deck", "content": content}))]);
    };
    user.save(&thread, "Landings rose by 10% last year.", 0).await.ok();
    write(DECK);
    user.turn(&thread, MAKE).await;
    let deck = deck_of(&user, &thread).await;
    user.save(&thread, "Landings rose by 12% last year.", 1).await.ok();
    let updated = DECK.replace("10%", "12%");
    write(&updated);
    user.turn(&thread, UPDATE).await;
    let by_hand = updated.replace("Fuel cost more", "Fuel cost far more");
    user.post(&format!("{deck}/versions"), json!({"payload": {"content": by_hand}})).await.ok();

    user.retake(&thread, 2, None).await;
    assert!(user.get(&deck).await.text.contains("10%"));
    assert!(added_since(&user, &deck).await.concat().contains("12"));
    user.switch(&thread, 2, 1).await.ok();
    assert!(added_since(&user, &deck).await.is_empty());
}

#[tokio::test]
async fn a_decks_markdown_has_todays_figures_in_its_notes_and_columns() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    let slides = "# A <!-- Say @ -->\n<div class=\"columns\">\n- Sold @\n</div>\nIn all @\n\n<!--\nAnd @\n-->\n";
    for around in ["#", "```markdown\n#```"] {
        let content = around.replace('#', &slides.replace('@', "[37](artifact:1?column=n)"));
        let deck = user.artifact(&thread, "slides", "Deck", json!({"content": content})).await;
        assert_eq!(user.get(&format!("{deck}/download?format=md")).await.text, slides.replace('@', "58"));
    }
}

#[tokio::test]
async fn a_chart_that_is_alone_takes_the_slides_width() {
    let page = page_with_chart("# Sales\n![](artifact:ID)\n---\n# Sales\n- South leads\n\n![](artifact:ID)").await;
    let drawn_at: Vec<_> = page.split("viewBox=\"").skip(1).map(|rest| rest.split(' ').nth(2).unwrap()).collect();
    assert_eq!(drawn_at, ["3040", "2080"], "the wide drawing and the medium one, in quarters of a pixel");
}
