//! What Word shows, and does not keep among a file's words.

use super::drafts::import;
use super::{added, pandoc, text};
use crate::harness::{chat, unzip, zipped};

const BY: &str = r#"w:id="1" w:author="A""#;

fn run(words: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{words}</w:t></w:r>"#)
}

fn item(list: u8, level: u8, more: &str, runs: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>{more}</w:pPr>{runs}</w:p>"#
    )
}

/// It begins with "Start". List 7 counts as 1., 1.1 and (a), and list 8 starts it again.
fn file(body: &str) -> Vec<u8> {
    let mut parts = unzip(&pandoc(b"Start", &["--from=markdown", "--to=docx"]));
    let levels = [(0, "decimal", "%1."), (1, "decimal", "%1.%2"), (2, "lowerLetter", "(%3)")].map(|(nth, format, label)| {
        format!(r#"<w:lvl w:ilvl="{nth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{label}"/></w:lvl>"#)
    });
    let lists = format!(
        r#"<w:abstractNum w:abstractNumId="7">{}</w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="7"/></w:num>
        <w:num w:numId="8"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"#,
        levels.concat()
    );
    let style = r#"<w:style w:type="paragraph" w:styleId="Clause"><w:name w:val="Clause"/>
        <w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="7"/></w:numPr></w:pPr></w:style>
        <w:style w:type="character" w:styleId="Hint"><w:name w:val="Hint"/><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:type="paragraph" w:styleId="Advice"><w:name w:val="Advice"/><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:type="paragraph" w:styleId="Tip"><w:name w:val="Tip"/><w:basedOn w:val="Advice"/></w:style>"#;
    for (name, end, added) in
        [("document", "<w:sectPr", body), ("numbering", "</w:numbering>", &lists), ("styles", "</w:styles>", style)]
    {
        let name = format!("word/{name}.xml");
        let xml = String::from_utf8(parts[&name].clone()).unwrap().replacen(end, &[added, end].concat(), 1);
        parts.insert(name, xml.into());
    }
    zipped(parts)
}

/// The text after its first line, and the warnings.
async fn opened(body: &str) -> (String, String) {
    let (_app, user, thread) = chat().await;
    let answer = import(&user, &thread, "a.docx", file(body)).await.ok();
    (answer["content"].as_str().unwrap()["Start\n".len()..].trim().into(), answer["warnings"].to_string())
}

fn heading(list: u8, words: &str) -> String {
    item(list, 0, r#"<w:pStyle w:val="Heading1"/>"#, &run(words))
}

#[tokio::test]
async fn clauses_keep_the_numbers_that_word_gives_them() {
    let body = [
        heading(7, "Term"),
        item(7, 1, "", &run("A year")),
        item(7, 2, "", &run("or less")),
        heading(7, "Rent"),
        item(7, 1, "", &run("Monthly")),
        format!("<w:p>{}</w:p>", run("Aside")),
        format!(r#"<w:p><w:pPr><w:pStyle w:val="Clause"/></w:pPr>{}</w:p>"#, run("In advance")),
        heading(8, "Annex"),
    ];
    let (text, warnings) = opened(&body.concat()).await;
    assert_eq!(
        (&*text.replace('\\', "").replace("\n\n", "/"), &*warnings),
        ("# 1. Term/1.1 A year/(a) or less/# 2. Rent/2.1 Monthly/Aside/2.2 In advance/# 1. Annex", "[]")
    );
}

#[tokio::test]
async fn headings_alone_keep_their_numbers_in_a_source_and_not_in_the_document() {
    let body = heading(7, "Term") + &format!("<w:p>{}</w:p>", run("A year"));
    let (draft, warnings) = opened(&body).await;
    assert!(draft.starts_with("# Term") && warnings.contains("numbers of headings"), "{draft} {warnings}");
    let (_app, user, thread) = chat().await;
    let id = added(&user, &thread, "a.docx", file(&body)).await;
    assert!(text(&user, &thread, id, 2).await.replace('\\', "").contains("1. Term"));
}

#[tokio::test]
async fn a_deleted_item_takes_no_number() {
    let words = format!("<w:del {BY}><w:r><w:delText>x</w:delText></w:r></w:del>");
    let gone = item(7, 0, &format!("<w:rPr><w:del {BY}/></w:rPr>"), &words);
    assert_eq!(
        opened(&[item(7, 0, "", &run("one")), gone, item(7, 0, "", &run("two"))].concat()).await.0,
        "1. one\n2. two"
    );
}

#[tokio::test]
async fn signs_answers_readings_and_changed_formulas_are_as_they_are_seen() {
    let field = |data: &str, code: &str| {
        let mark = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
        let begin = format!(r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>"#);
        format!("{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{}{}", mark("separate"), mark("end"))
    };
    let ticked = field(r#"<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>"#, "FORMCHECKBOX");
    let choices = r#"<w:ddList><w:result w:val="1"/><w:listEntry w:val="Low"/><w:listEntry w:val="High"/></w:ddList>"#;
    let paragraphs = [
        run("SSO ") + r#"<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>"#,
        ticked + &run(" Risk: ") + &field(choices, "FORMDROPDOWN"),
        format!(
            "<w:r><w:ruby><w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
            run("とうきょう"),
            run("東京")
        ),
        format!(
            "<m:oMath><m:r><m:t>y=</m:t></m:r><m:r><w:del {BY}><m:t>2</m:t></w:del></m:r>\
             <m:r><w:ins {BY}><m:t>3</m:t></w:ins></m:r><m:r><m:t>x</m:t></m:r></m:oMath>"
        ),
    ];
    let body = paragraphs.map(|runs| format!("<w:p>{runs}</w:p>")).concat();
    assert_eq!(opened(&body).await.0, "SSO ✓\n\n☒ Risk: High\n\n東京\n\n$y = 3x$");
}

#[tokio::test]
async fn a_row_that_starts_late_keeps_its_columns() {
    let cell = |words| format!("<w:tc><w:p>{}</w:p></w:tc>", run(words));
    let body = format!(
        r#"<w:tbl><w:tblPr/><w:tblGrid>{}</w:tblGrid><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{}</w:tr><w:tr>{}</w:tr></w:tbl>"#,
        r#"<w:gridCol w:w="900"/>"#.repeat(3),
        ["2023", "2024"].map(cell).concat(),
        ["Sales", "5", "6"].map(cell).concat()
    );
    assert!(opened(&body).await.0.starts_with("|  | 2023 | 2024 |"));
}

#[tokio::test]
async fn text_that_was_hidden_before_a_tracked_change_is_read() {
    let change = r#"w:id="1" w:author="A""#;
    let paragraph =
        format!(r#"<w:pPr><w:pPrChange {change}><w:pPr><w:pStyle w:val="Advice"/></w:pPr></w:pPrChange></w:pPr>"#);
    let look = format!("<w:r><w:rPr><w:rPrChange {change}><w:rPr><w:vanish/></w:rPr></w:rPrChange></w:rPr>");
    let body = format!("<w:p>{paragraph}{}</w:p><w:p>{}</w:p>", run("One"), run("Two").replace("<w:r>", &look));
    assert_eq!(opened(&body).await.0, "One\n\nTwo");
}

#[tokio::test]
async fn text_that_a_style_hides_is_left_out() {
    let with = |look: &str, words: &str| run(words).replace("<w:r>", &format!("<w:r><w:rPr>{look}</w:rPr>"));
    let styled = |style: &str, runs: &str| format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>"#);
    let hidden = [r#"<w:rStyle w:val="Hint"/>"#, r#"<w:vanish w:val="true" />"#].map(|look| with(look, "secret"));
    let body = [
        styled("Tip", &run("Name the lowest price here.")),
        styled("Normal", &(run("We offer 900.") + &hidden.concat())),
        styled("Advice", &(run("secret") + &with(r#"<w:vanish w:val="0"/>"#, "Shown."))),
    ];
    assert_eq!(
        opened(&body.concat()).await,
        ("We offer 900.\n\nShown.".into(), r#"["Hidden text was left out."]"#.into())
    );
}
