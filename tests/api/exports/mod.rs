//! The document and the transcript as files.

mod last_look;
mod slides;
pub mod word;

use std::collections::BTreeMap;

use serde_json::json;

use crate::harness::{Client, Part, TestApp, call, chat, chat_with, text, unzip};

async fn report() -> (TestApp, Client, String) {
    let (app, user, thread) = chat().await;
    let chart = user
        .tool(
            &thread,
            "chart_generator",
            json!({"chart_type": "bar", "title": "Sales", "data": {"North": 3, "South": 4}}),
        )
        .await;
    let table =
        user.artifact(&thread, "table", "Stock", json!({"columns": ["Item", "Left"], "rows": [["a|b <i>", 7]]})).await;
    let document = format!(
        "# Umsätze & plan\n\nSee [the site](https://example.com/?a=1&b=2)[^n] and <script>x</script>\u{1}.\n\n3. three\n   - inner\n4. four\n\n\
         ![Sales by région](artifact:{})\n\n> é ![Stock](artifact:{}) quoted\n\n`![code](artifact:1)` ![Gone](artifact:999)\n\n| A | B |\n|---|--:|\n| x | 1 |\n\n[^n]: A note.\n",
        chart["artifact_id"],
        table.trim_start_matches("/artifacts/")
    );
    user.save(&thread, &document, 0).await.ok();
    (app, user, thread)
}

async fn exported(user: &Client, thread: &str, format: &str) -> String {
    String::from_utf8(user.download(&format!("{thread}/export?format={format}")).await.1).unwrap()
}

/// The XML of an Office file. Each part is well formed and has a type, and what a part names is there.
#[track_caller]
fn parts_of(file: &[u8]) -> BTreeMap<String, String> {
    let all = unzip(file);
    let is_xml = |name: &String| name.ends_with(".xml") || name.ends_with(".rels");
    let parts: BTreeMap<_, _> = all
        .iter()
        .filter(|(name, _)| is_xml(name))
        .map(|(name, bytes)| (name.clone(), String::from_utf8(bytes.clone()).unwrap()))
        .collect();
    for name in all.keys().filter(|name| !is_xml(name)) {
        assert!(parts["[Content_Types].xml"].contains(name), "{name} has no type");
    }
    for (name, xml) in &parts {
        let xml = roxmltree::Document::parse(xml).unwrap_or_else(|error| panic!("{name}: {error}"));
        let base = url::Url::parse(&format!("file:///{name}")).unwrap().join("..").unwrap();
        for target in xml
            .descendants()
            .filter(|node| !node.has_attribute("TargetMode"))
            .filter_map(|node| node.attribute("Target"))
        {
            assert!(all.contains_key(&base.join(target).unwrap().path()[1..]), "{name} names {target}");
        }
    }
    parts
}

#[track_caller]
fn holds(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no {part:?} in {text:.3000}");
    }
}

#[tokio::test]
async fn markdown_keeps_the_text_and_writes_embeds_out() {
    let (_app, user, thread) = report().await;
    let markdown = exported(&user, &thread, "md").await;
    holds(
        &markdown,
        &[
            "4. four\n\n![Sales by région][tandem-chart-1]\n\n| ",
            "| North | 3 |\n",
            "> é **Stock** quoted\n\n| Item | Left |\n| --- | ---: |\n| a\\|b \\<i> | 7 |\n\n`![code](artifact:1)` **Gone**\n",
            "\n[tandem-chart-1]: data:image/png;base64,iVBOR",
        ],
    );
    let plain = user.thread().await;
    user.save(&plain, "Just  *text*\r\n", 0).await.ok();
    assert_eq!(exported(&user, &plain, "md").await, "Just  *text*\r\n");
}

#[tokio::test]
async fn html_needs_nothing_else_and_runs_nothing() {
    let (_app, user, thread) = report().await;
    let html = exported(&user, &thread, "html").await;
    let body = html.split_once("</head>").unwrap().1;
    holds(body, &["<h1>Umsätze &amp; plan</h1>", "<svg", "North", "a|b &lt;i&gt;", "&lt;script&gt;"]);
    for foreign in ["<script", "<link", "<button", " src=", "artifact-id"] {
        assert!(!html.contains(foreign) || (foreign == "artifact-id" && !body.contains(foreign)), "{foreign}");
    }
}

#[tokio::test]
async fn word_has_its_own_headings_lists_tables_links_and_pictures() {
    let (_app, user, thread) = report().await;
    let parts = unzip(&user.download(&format!("{thread}/export?format=docx")).await.1);
    let part = |name: &str| String::from_utf8(parts[&format!("word/{name}")].clone()).unwrap();
    let body = part("document.xml");
    holds(
        &body,
        &[
            "w:val=\"Heading1\"",
            "Umsätze &amp; plan",
            "<w:ilvl w:val=\"1\"",
            "<w:hyperlink",
            "<w:drawing>",
            "a|b &lt;i&gt;",
            "&lt;script&gt;",
        ],
    );
    assert!(body.matches("<w:tbl>").count() == 2 && !body.contains('\u{1}'));
    holds(&part("_rels/document.xml.rels"), &["https://example.com/?a=1&amp;b=2\""]);
    holds(&part("numbering.xml"), &["<w:start w:val=\"3\""]);
    holds(&part("footnotes.xml"), &["A note."]);
    assert_eq!(
        parts.iter().filter(|(name, bytes)| name.starts_with("word/media/") && bytes.starts_with(b"\x89PNG")).count(),
        1
    );
}

#[tokio::test]
async fn word_takes_in_no_file_of_the_servers_and_nothing_raw() {
    let (app, user, thread) = chat().await;
    let secret = app.data.path().join("secret.png");
    std::fs::write(&secret, crate::pictures::png(1)).unwrap();
    let document = format!(
        "![a]({0}) ![b](file://{0}) ![c](template.docx) ![d](tree.json) ![e]({1}/x.png)\n\n<img src=\"{0}\">\n\n\
         ```{{=openxml}}\n<w:raw/>\n```\n\n$x^2$ and H<sub>2</sub>O\n\n- [x] Done\n",
        secret.display(),
        app.model.url
    );
    user.save(&thread, &document, 0).await.ok();
    let parts = unzip(&user.download(&format!("{thread}/export?format=docx")).await.1);
    assert!(!parts.keys().any(|name| name.contains("media/")));
    let body = String::from_utf8(parts["word/document.xml"].clone()).unwrap();
    holds(&body, &["&lt;w:raw/&gt;", "&lt;img src=", "<m:oMath>", "w:val=\"subscript\"", "☑"]);
}

#[tokio::test]
async fn without_pandoc_only_word_is_refused_and_the_package_is_named() {
    let (app, user, thread) = chat_with(&[("PATH", "/nowhere")]).await;
    user.get(&format!("{thread}/export?format=docx")).await.refused(503, "package pandoc");
    assert_eq!(exported(&user, &thread, "md").await, "");
    let (is_ready, said) = app.run(&["doctor"], &[]).await;
    assert!(!is_ready && said.contains("FAIL  Pandoc"), "{said}");
}

#[tokio::test]
async fn a_transcript_has_the_messages_and_steps_and_no_reasoning() {
    let (app, user, thread) = chat().await;
    app.model.reply([text("<think>Private</think>On it."), call("update_document", json!({"content": "Hi"}))]);
    app.model.reply([text("```py\nprint(1"), Part::Finish("length")]);
    user.turn(&thread, "Write").await;
    user.turn(&thread, "Thanks").await;
    let transcript = exported(&user, &thread, "transcript").await;
    holds(
        &transcript,
        &["# Write\n\n## You\n\nWrite\n\n## scripted\n\nOn it.\n\n> ", "```py\nprint(1\n```\n\n## You\n\nThanks\n"],
    );
    assert!(!transcript.contains("Private"));
}

#[tokio::test]
async fn names_are_safe_distinct_and_end_as_their_format_does() {
    let (_app, user, _) = chat().await;
    let mut names = Vec::new();
    for _ in 0..2 {
        let id = user.post("/threads", json!({"title": "Q3/Umsätze"})).await.ok()["id"].as_str().unwrap().to_owned();
        for (format, ending) in [
            ("md", ".md"),
            ("html", ".html"),
            ("docx", ".docx"),
            ("archive", ".tandem"),
            ("transcript", "-transcript.md"),
        ] {
            names.push(user.download(&format!("/threads/{id}/export?format={format}")).await.0);
            assert_eq!(names.last().unwrap(), &format!("Q3-Umsätze-{id:.8}{ending}"));
        }
        user.get(&format!("/threads/{id}/export?format=pdf")).await.refused(422, "docx");
    }
    assert_ne!(names[0], names[5]);
}

#[tokio::test]
async fn each_reply_of_a_transcript_keeps_its_own_footnotes() {
    let (app, user, thread) = chat().await;
    for reply in ["A[^1]\n\n[^1]: Census", "B[^1] `[^1]`\n\n[^1]: Survey"] {
        app.model.reply([text(reply)]);
        user.turn(&thread, "Go").await;
    }
    let transcript = exported(&user, &thread, "transcript").await;
    holds(&transcript, &["A[^2.0-1]", "[^2.0-1]: Census", "B[^4.0-1] `[^1]`", "[^4.0-1]: Survey"]);
}

#[tokio::test]
async fn a_title_has_todays_figure_and_is_never_the_chats() {
    let (_app, user, thread) = chat().await;
    user.send(reqwest::Method::PATCH, &thread, json!({"title": "Between us"})).await.ok();
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    for (revision, (text, name, title)) in (0..).zip([
        ("Words", "Between us", "Document"),
        ("## Roofs", "Between us", "Roofs"),
        ("# Sold [37](artifact:1?column=n)", "Sold 58", "Sold 58"),
    ]) {
        user.save(&thread, text, revision).await.ok();
        let link =
            user.post(&format!("{thread}/document/shares"), json!({})).await.ok()["url"].as_str().unwrap().to_owned();
        let (named, word) = user.download(&format!("{thread}/export?format=docx")).await;
        assert!(named.starts_with(name), "{named}");
        holds(&parts_of(&word)["docProps/core.xml"], &[&format!("<dc:title>{title}</")]);
        holds(&exported(&user, &thread, "html").await, &[&format!("<title>{title}")]);
        holds(&reqwest::get(&link).await.unwrap().text().await.unwrap(), &[&format!("<title>{title}")]);
    }
}
