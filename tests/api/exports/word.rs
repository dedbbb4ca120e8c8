//! Word files that need no tidying, and their templates.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};

use super::{holds, parts_of, report};
use crate::harness::{Answer, Client, chat, unzip, zipped};

const WORD: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\"";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

async fn word(user: &Client, thread: &str, choices: &str) -> BTreeMap<String, String> {
    parts_of(&user.download(&format!("{thread}/export?format=docx{choices}")).await.1)
}

async fn body_of(text: &str) -> String {
    let (_app, user, thread) = chat().await;
    user.save(&thread, text, 0).await.ok();
    word(&user, &thread, "").await.remove("word/document.xml").unwrap()
}

/// The words of each of its elements of this name.
fn texts(xml: &str, name: &str) -> Vec<String> {
    let xml = roxmltree::Document::parse(xml).unwrap();
    let words = |node: roxmltree::Node| {
        node.descendants().filter(|inner| inner.tag_name().name() == "t").filter_map(|inner| inner.text()).collect()
    };
    xml.descendants().filter(|node| node.tag_name().name() == name).map(words).collect()
}

/// As a German Word saves one, with a logo in its header. `header_names` is what that header points at.
fn letterhead(header_names: &str) -> Vec<u8> {
    let relations = |inner: &str| {
        format!(
            "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">{inner}</Relationships>"
        )
    };
    let style = |id: &str, name: &str, look: &str| {
        format!(
            "<w:style w:type=\"paragraph\" w:styleId=\"{id}\"><w:name w:val=\"{name}\"/><w:rPr>{look}</w:rPr></w:style>"
        )
    };
    let styles = style("Standard", "Normal", "") + &style("berschrift1", "heading 1", "<w:color w:val=\"AA0011\"/>");
    let section = "<w:sectPr><w:headerReference w:type=\"default\" r:id=\"rId7\"/><w:pgSz w:w=\"8391\" w:h=\"11906\"/></w:sectPr>";
    zipped([
        (
            "_rels/.rels",
            relations(&format!(
                "<Relationship Id=\"a\" Type=\"{RELATIONS}/officeDocument\" Target=\"word/document.xml\"/>"
            )),
        ),
        (
            "word/document.xml",
            format!(
                "<w:document {WORD} xmlns:r=\"{RELATIONS}\"><w:body><w:p><w:r><w:t>Last year's secret</w:t></w:r></w:p>{section}</w:body></w:document>"
            ),
        ),
        (
            "word/_rels/document.xml.rels",
            relations(&format!("<Relationship Id=\"rId7\" Type=\"{RELATIONS}/header\" Target=\"header2.xml\"/>")),
        ),
        ("word/styles.xml", format!("<w:styles {WORD}>{styles}</w:styles>")),
        ("word/header2.xml", format!("<w:hdr {WORD}><w:p><w:r><w:t>Harbour Board</w:t></w:r></w:p></w:hdr>")),
        (
            "word/_rels/header2.xml.rels",
            relations(&format!("<Relationship Id=\"rId1\" Type=\"{RELATIONS}/image\" {header_names}/>")),
        ),
        ("word/media/logo.png", "the logo".into()),
        ("word/media/old.png", "Last year's secret".into()),
    ])
}

pub fn template() -> Vec<u8> {
    letterhead("Target=\"media/logo.png\"")
}

pub async fn put_template(user: &Client, holder: &str, file: Vec<u8>) -> Answer {
    Answer::to(user.request(Method::POST, &format!("{holder}/template?name=Letterhead.docx")).body(file)).await
}

#[tokio::test]
async fn pages_and_figures_are_numbered_and_charts_are_described() {
    let (_app, user, thread) = report().await;
    let parts = word(&user, &thread, "").await;
    let body = &parts["word/document.xml"];
    holds(&parts["word/footer-default.xml"], &[" PAGE "]);
    holds(body, &["w:w=\"11906\"", " SEQ Figure ", "North, 3; South, 4", "<w:cantSplit/><w:tblHeader"]);
    let paragraphs = texts(body, "p");
    assert!(
        ["Figure 1. Sales by région", "Table 1. Stock"]
            .iter()
            .all(|caption| paragraphs.iter().any(|own| own == caption)),
        "{paragraphs:?}"
    );
    holds(&parts["docProps/core.xml"], &["Umsätze &amp; plan"]);

    let asked =
        user.request(Method::GET, &format!("{thread}/export?format=docx")).header("accept-language", "en-US,en;q=0.9");
    holds(&parts_of(&asked.send().await.unwrap().bytes().await.unwrap())["word/document.xml"], &["w:w=\"12240\""]);
}

#[tokio::test]
async fn a_wide_table_turns_its_page_and_a_wider_one_goes_on_with_its_first_column() {
    let table = |columns: usize| {
        let row = |cell: &dyn Fn(usize) -> String| {
            (0..columns).map(|nth| format!("| {} ", cell(nth))).collect::<String>() + "|\n"
        };
        [
            row(&|nth| format!("C{nth}")),
            row(&|_| "---".into()),
            row(&|nth| if nth == 0 { "North".into() } else { format!("{nth},250") }),
        ]
        .concat()
    };
    let body = body_of(&format!("Before.\n\n## Wide\n\n{}\nAfter.", table(20))).await;
    let sections: Vec<_> =
        body.split_inclusive("</w:sectPr>").map(|part| (part.contains("landscape"), part.contains(">Wide<"))).collect();
    assert_eq!((&sections[..3], texts(&body, "tbl").len()), (&[(false, false), (true, true), (false, false)][..], 1));
    assert_eq!(body.matches("<w:jc w:val=\"right\"").count(), 2 * 19);

    let body = body_of(&table(70)).await;
    let (tables, cells) = (texts(&body, "tbl"), texts(&body, "tc"));
    assert!(tables.len() > 2 && tables.iter().all(|table| table.starts_with("C0") && table.contains("North")));
    assert!((1..70).all(|nth| cells.contains(&format!("{nth},250"))));
    assert_eq!(body.matches("<w:sectPr>").count(), 1);
}

#[tokio::test]
async fn each_paragraph_runs_its_own_way_and_an_address_keeps_its_lines() {
    let body = body_of("ارتفعت مبيعات Tandem Pro هذا العام.\n\nHarbour Board\n1 Quay Street\n\n| المنطقة | العدد |\n|---|---|\n| الشمال | 3 |").await;
    let paragraphs: Vec<_> = body.split("</w:p>").collect();
    assert!(paragraphs[0].contains("<w:bidi") && !paragraphs[1].contains("<w:bidi") && paragraphs[1].contains("<w:br"));
    let is_rtl =
        |words: &str| paragraphs[0].split("</w:r>").find(|run| run.contains(words)).unwrap().contains("<w:rtl");
    assert_eq!([is_rtl("ارتفعت"), is_rtl(">Tandem Pro<")], [true, false]);
    holds(&body, &["<w:bidiVisual/>"]);
}

#[tokio::test]
async fn contents_and_open_comments_are_choices_that_change_no_word() {
    let (_app, user, thread) = chat().await;
    let text = "# Plan\n\n## Coal & gas\n\nCoal **fell sharply**, says [the board](https://example.com).\n\n### Detail\n\n- `x` and \\*y";
    user.save(&thread, text, 0).await.ok();
    let comment = async |words: &str, said: &str| {
        let from = text.find(words).unwrap();
        let new = json!({"text": said, "from": from, "to": from + words.len(), "revision": 1});
        format!("/comments/{}", user.post(&format!("{thread}/comments"), new).await.ok()["id"])
    };
    let first = comment("fell", "By <how> much?").await;
    user.post(&format!("{first}/replies"), json!({"text": "A third."})).await.ok();
    for words in ["## Coal", "**fell sharply**, says [the", "example", "- `x` and \\", text] {
        comment(words, "Awkward").await;
    }
    user.send(Method::PATCH, &comment("Plan", "Settled").await, json!({"resolved": true})).await.ok();

    let (plain, commented) = (word(&user, &thread, "").await, word(&user, &thread, "&comments=true").await);
    assert!(!plain["word/document.xml"].contains("comment") && !plain["word/document.xml"].contains(" TOC "));
    let body = &commented["word/document.xml"];
    assert_eq!(texts(body, "p"), texts(&plain["word/document.xml"], "p"));
    assert_eq!([body.matches("<w:commentRangeStart").count(), body.matches("<w:commentRangeEnd").count()], [6, 6]);
    let said = texts(&commented["word/comments.xml"], "comment");
    assert!(
        said.iter().any(|said| said.starts_with("By <how> much?") && said.ends_with(": A third.")) && said.len() == 6,
        "{said:?}"
    );
    let marked = body
        .split("<w:commentRangeStart w:id=\"1000000\"")
        .nth(1)
        .unwrap()
        .split("<w:commentRangeEnd w:id=\"1000000\"")
        .next()
        .unwrap();
    assert!(marked.contains(">fell<") && !marked.contains("sharply"));

    let body = word(&user, &thread, "&contents=true").await.remove("word/document.xml").unwrap();
    assert_eq!(texts(&body, "p")[..4], ["Plan", "Contents", "Coal & gas", "Detail"]);
    holds(&body, &[" TOC \\o \"2-4\"", " PAGEREF _Toc1000001 ", "w:name=\"_Toc1000001\""]);
}

#[tokio::test]
async fn a_template_gives_its_styles_page_and_header_and_none_of_its_text() {
    let (app, user, own) = chat().await;
    let (project, colleague) = (user.project("Board").await, app.user_with("colleague@example.com").await);
    user.add_member(&project, "colleague@example.com", "commenter").await;
    let shared = user.thread_in(&project).await;
    for thread in [&own, &shared] {
        user.save(thread, "# Title\n\n| a |\n|---|\n| 1 |", 0).await.ok();
    }
    let has_header =
        async |user: &Client, thread: &str| word(user, thread, "").await.contains_key("word/header-default.xml");
    put_template(&user, "/account", template()).await.ok();
    assert_eq!(
        [has_header(&user, &own).await, has_header(&user, &shared).await, has_header(&colleague, &shared).await],
        [true, true, false]
    );
    user.send(Method::DELETE, "/account/template", json!({})).await.ok();
    put_template(&user, &project, template()).await.ok();
    assert!(!has_header(&user, &own).await);

    let file = colleague.download(&format!("{shared}/export?format=docx")).await.1;
    let parts = parts_of(&file);
    holds(&parts["word/document.xml"], &["w:val=\"berschrift1\"", "w:w=\"8391\""]);
    holds(&parts["word/styles.xml"], &["AA0011", "Table Head", "basedOn w:val=\"Standard\""]);
    holds(&parts["word/header-default.xml"], &["Harbour Board"]);
    holds(&parts["word/footer-default.xml"], &[" PAGE "]);
    let held = |words: &str| unzip(&file).values().any(|bytes| String::from_utf8_lossy(bytes).contains(words));
    assert_eq!([held("the logo"), held("secret")], [true, false]);
}

#[tokio::test]
async fn a_templates_pictured_bullets_and_fills_leave_no_loose_ends() {
    let (_app, user, thread) = chat().await;
    let theme = format!(
        r#"<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{RELATIONS}" name="Slate">
        <a:blipFill rotWithShape="1"><a:blip r:embed="rId1"/><a:stretch/></a:blipFill></a:theme>"#
    );
    let lists = format!(
        r#"<w:numbering {WORD} xmlns:r="{RELATIONS}" xmlns:v="urn:schemas-microsoft-com:vml">
        <w:numPicBullet w:numPicBulletId="0"><w:pict><v:shape><v:imagedata r:id="rId1"/></v:shape></w:pict></w:numPicBullet>
        <w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:lvlText w:val="»"/><w:lvlPicBulletId w:val="0"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num></w:numbering>"#
    );
    let mut file = unzip(&template());
    file.extend([("word/theme/theme1.xml".into(), theme.into()), ("word/numbering.xml".into(), lists.into())]);
    put_template(&user, "/account", zipped(file)).await.ok();
    user.save(&thread, "- Tea", 0).await.ok();
    let parts = word(&user, &thread, "").await;
    let kept = [&*parts["word/theme/theme1.xml"], &parts["word/numbering.xml"]].concat();
    holds(&kept, &["Slate", "solidFill", "»"]);
    assert!(!kept.contains("rId1") && !kept.contains("PicBullet"), "{kept}");
}

#[tokio::test]
async fn templates_leave_with_all_of_a_persons_data() {
    let (_app, user, _) = chat().await;
    let (project, _) = (user.project("Board").await, user.project("Bare").await);
    for holder in ["/account", &project] {
        put_template(&user, holder, template()).await.ok();
    }
    let everything = user.download("/export").await.1;
    let mut files = unzip(&everything);
    files.retain(|name, _| name.contains("template/"));
    let names = [format!("{}/template/Letterhead.docx", &project[1..]), "template/Letterhead.docx".into()];
    assert!(files.keys().eq(&names), "{:?}", files.keys());
    assert!(files.values().all(|file| unzip(file) == unzip(&template())));
    let skipped = user.import(everything).await.ok()["skipped"].to_string();
    assert!(names.iter().all(|name| skipped.contains(name)), "an import says that it left them out: {skipped}");
}

#[tokio::test]
async fn a_charts_picture_has_its_title_only_where_the_caption_says_something_else() {
    let (_app, user, thread) = chat().await;
    let chart = json!({"chart_type": "bar", "title": "Landings", "data": [{"name": "Cod", "value": 3}]});
    let id = &user.tool(&thread, "chart_generator", chart).await["artifact_id"];
    let mut heights = Vec::new();
    for (revision, caption) in (0..).zip(["Landings", "By species"]) {
        user.save(&thread, &format!("![{caption}](artifact:{id})"), revision).await.ok();
        let files = unzip(&user.download(&format!("{thread}/export?format=docx")).await.1);
        let (_, picture) = files.iter().find(|(name, _)| name.ends_with(".png")).unwrap();
        heights.push(imagesize::blob_size(picture).unwrap().height);
    }
    assert!(heights[0] < heights[1], "{heights:?}");
}

#[tokio::test]
async fn a_file_that_cannot_be_the_template_is_refused_with_its_cause() {
    let (app, user, _) = chat().await;
    put_template(&user, "/account", template()).await.ok();
    let changed = |name: &str, bytes: Vec<u8>| {
        zipped(unzip(&template()).into_iter().filter(|part| part.0 != name).chain([(name.into(), bytes)]))
    };
    for (file, status, cause) in [
        (b"%PDF-1.7".to_vec(), 422, "not a Word file"),
        (std::fs::read("tests/fixtures/book.xlsx").unwrap(), 422, "not a Word file"),
        (changed("word/styles.xml", b"<w:styles".to_vec()), 422, "styles.xml is damaged"),
        (
            letterhead(&format!("Target=\"{}/logo.png\" TargetMode=\"External\"", app.model.url)),
            422,
            "links to a file outside",
        ),
        (letterhead("Target=\"../../etc/hostname\""), 422, "is missing"),
        (changed("word/media/logo.png", vec![0; 41 << 20]), 413, "40 MB"),
    ] {
        put_template(&user, "/account", file).await.refused(status, cause);
    }
    assert_eq!(user.server_fn("load_template", json!({})).await.ok(), "Letterhead.docx");
}

/// Each run of letters that the web page shows, less its formulas, is in the Word file and in the slides too.
#[tokio::test]
#[ignore = "needs TANDEM_CORPUS"]
async fn every_real_reply_is_exported_with_all_its_words() {
    let replies = std::fs::read_to_string(
        std::path::Path::new(&std::env::var("TANDEM_CORPUS").unwrap()).join("replies/replies.jsonl"),
    )
    .unwrap();
    let (_app, user, thread) = chat().await;
    let (markup, mut faults) = (regex::Regex::new(r#"(?s)<math.*?</math>|<div class="code-head">.*?</div>|<code class="math-source">.*?</code>|<tandem-deck>|</?(?:span|b|strong|em|i|sub|sup|u)\b[^>]*>"#).unwrap(), Vec::new());
    let others = regex::Regex::new(r"<[^>]*>|&#?\w+;").unwrap();
    for (nth, line) in replies.lines().enumerate() {
        let reply = serde_json::from_str::<Value>(line).unwrap()["reply"].as_str().unwrap().replace('\0', "");
        for (kind, format) in [("markdown", "docx"), ("slides", "pptx")] {
            let artifact = user.artifact(&thread, kind, "Reply", json!({"content": reply})).await;
            let page = String::from_utf8(user.download(&format!("{artifact}/download?format=html")).await.1).unwrap();
            let shown =
                others.replace_all(&markup.replace_all(page.split_once("</head>").unwrap().1, " "), " ").into_owned();
            let parts = parts_of(&user.download(&format!("{artifact}/download?format={format}")).await.1);
            let wanted = parts.iter().filter(|(name, _)| {
                name.ends_with(".xml")
                    && ["word/document", "word/footnotes", "ppt/slides/"].iter().any(|start| name.starts_with(start))
            });
            let written: String = wanted.flat_map(|(_, xml)| texts(xml, "p")).collect();
            let lost = shown.split(|c: char| !c.is_alphabetic()).find(|word| !written.contains(word));
            faults.extend(lost.map(|word| format!("reply {nth} as {format} lacks {word:?}")));
        }
    }
    assert!(faults.is_empty() && replies.lines().count() > 100, "{faults:#?}");
}

#[tokio::test]
async fn a_comment_beside_a_bare_address_leaves_the_link_as_it_is() {
    let (_app, user, thread) = chat().await;
    let text = "See https://example.com/a.";
    user.save(&thread, text, 0).await.ok();
    let comment = json!({"text": "Is it live?", "from": 0, "to": text.len(), "revision": 1});
    user.post(&format!("{thread}/comments"), comment).await.ok();
    let parts = word(&user, &thread, "&comments=true").await;
    holds(&parts["word/_rels/document.xml.rels"], &["Target=\"https://example.com/a\""]);
    assert_eq!(texts(&parts["word/document.xml"], "p"), [text]);
    holds(&parts["word/document.xml"], &["<w:commentRangeEnd"]);
}

#[tokio::test]
async fn a_live_number_after_a_bar_in_code_is_current() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    user.save(&thread, "| What | n |\n|---|---|\n| `a|b` | [37](artifact:1?column=n) |", 0).await.ok();
    assert_eq!(texts(&word(&user, &thread, "").await["word/document.xml"], "tc"), ["What", "n", "a|b", "58"]);
}

#[tokio::test]
async fn a_caption_with_its_own_number_gets_no_other() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Stock", json!({"columns": ["n"], "rows": [[7]]})).await;
    user.save(&thread, "![Table 2: Stock](artifact:1)", 0).await.ok();
    assert_eq!(texts(&word(&user, &thread, "").await["word/document.xml"], "p")[0], "Table 2: Stock");
}

#[tokio::test]
async fn formulas_with_commands_that_pandoc_lacks_are_still_formulas() {
    let (_app, user, thread) = chat().await;
    let formulas = r"$30\degree$, $\cfrac{1}{2}$, $x \in \R \Rightarrow y$, $\argmax_x f$ and $\color{red}{a}$";
    user.save(&thread, formulas, 0).await.ok();
    assert_eq!(texts(&word(&user, &thread, "").await["word/document.xml"], "oMath").len(), 5);
}

#[tokio::test]
async fn a_comment_that_cannot_mark_its_passage_names_it_and_changes_no_word() {
    let (_app, user, thread) = chat().await;
    let text = "Costs rose.[^1]\n\n- **Budget:** We spend a lot here.\n\nLast line.\n\n[^1]: Survey of 1989.";
    user.save(&thread, text, 0).await.ok();
    for words in [" We spend", "1989"] {
        let from = text.find(words).unwrap();
        let new = json!({"text": "Check", "from": from, "to": from + words.len(), "revision": 1});
        user.post(&format!("{thread}/comments"), new).await.ok();
    }
    let (plain, commented) = (word(&user, &thread, "").await, word(&user, &thread, "&comments=true").await);
    assert_eq!(texts(&commented["word/document.xml"], "p"), texts(&plain["word/document.xml"], "p"));
    assert!(commented["word/comments.xml"].contains("1989"));
}

#[tokio::test]
async fn a_live_number_between_two_currencies_in_brackets_is_current() {
    let (_app, user, thread) = chat().await;
    user.artifact(&thread, "table", "Totals", json!({"columns": ["n"], "rows": [[58]]})).await;
    user.save(&thread, "Sales ($m) were [37](artifact:1?column=n) and costs ($m) fell.", 0).await.ok();
    let paragraphs = texts(&word(&user, &thread, "").await["word/document.xml"], "p");
    assert_eq!(paragraphs, ["Sales ($m) were 58 and costs ($m) fell."]);
}

#[tokio::test]
async fn the_cells_of_a_table_in_a_list_are_not_indented() {
    let body = body_of("1. Order:\n\n   | Item | Qty |\n   |---|---|\n   | Tea | 120 |\n\n2. Pay.").await;
    let (table, after) = body.split_once("<w:tbl>").unwrap().1.split_once("</w:tbl>").unwrap();
    assert_eq!([table, after].map(|xml| xml.contains("<w:numPr>")), [false, true]);
}

#[tokio::test]
async fn a_comment_on_any_sign_of_a_price_or_a_cell_changes_no_word() {
    let (_app, user, thread) = chat().await;
    let text = "Pay $5/month or US$50/year.\n\nFrom $5-$6.\n\nOr 5 $ and 6 $ each.\n\n| a | b |\n|---|---|\n| one `x|y` | two |";
    user.save(&thread, text, 0).await.ok();
    let places: Vec<_> = text.match_indices(['$', '5', '6', 'x', 'w']).map(|(at, _)| at).collect();
    for from in &places {
        let new = json!({"text": "Check", "from": from, "to": from + 1, "revision": 1});
        user.post(&format!("{thread}/comments"), new).await.ok();
    }
    let (plain, commented) = (word(&user, &thread, "").await, word(&user, &thread, "&comments=true").await);
    assert_eq!(texts(&commented["word/document.xml"], "p"), texts(&plain["word/document.xml"], "p"));
    assert_eq!(texts(&commented["word/comments.xml"], "comment").len(), places.len());
}

#[tokio::test]
async fn a_note_in_a_note_is_written_out_there() {
    let (_app, user, thread) = chat().await;
    user.save(&thread, "Pay[^c] costs[^a]\n\n[^c]: So[^b]\n\n[^a]: See[^b]\n\n[^b]: the *census*[^b]", 0).await.ok();
    let notes = texts(&word(&user, &thread, "").await["word/footnotes.xml"], "footnote");
    assert_eq!(notes.last().unwrap().trim(), "See (the census)");
}

#[tokio::test]
async fn comments_have_higher_ids_than_footnotes_as_libreoffice_needs() {
    let (_app, user, thread) = chat().await;
    user.save(&thread, "One[^a] and two\n\n# More\n\nThree[^b]\n\n[^a]: First\n\n[^b]: Second", 0).await.ok();
    user.post(&format!("{thread}/comments"), json!({"text": "Check", "from": 12, "to": 15, "revision": 1})).await.ok();
    let parts = word(&user, &thread, "&comments=true").await;
    let ids = |tag: &str| -> Vec<u32> {
        let all = parts["word/document.xml"].split(tag).skip(1);
        all.map(|rest| rest.split('"').nth(1).unwrap().parse().unwrap()).collect()
    };
    let (notes, comments) = (ids("<w:footnoteReference "), ids("<w:commentReference "));
    assert!(notes.len() == 2 && notes.iter().all(|note| *note < comments[0]), "{notes:?} and {comments:?}");
}
