//! Markdown, against the HTML that reaches the page.

use comrak::nodes::NodeValue;
use serde_json::{Value, json};

use super::*;
use crate::domain::detect::detect;

#[track_caller]
fn check(markdown: &str, has: &[&str], lacks: &[&str]) {
    let html = document(markdown, Audience::Owner("x-"));
    assert!(has.iter().all(|part| html.contains(part)) && !lacks.iter().any(|part| html.contains(part)), "{html}");
}

#[test]
fn tables_tasks_footnotes_and_math_are_drawn() {
    check("| a |\n|--:|\n| 1 |\n\n- [x] done", &["<td align=\"right\">1</td>", "type=\"checkbox\"", "disabled"], &[]);
    check("Said[^a]\n\n[^a]: Source", &["href=\"#fn-x-a\"", "id=\"fn-x-a\""], &[]);
    check("$x^2$ and \\(y_1\\)\n\n$$\\frac{a}{b}$$", &["<msup>", "<msub>", "<math display=\"block\"><mfrac>"], &["$"]);
    check("$\\boxed{42}$", &["<mn>42</mn>"], &["boxed"]);
    check("$\\nonsense{<b>$", &["<code class=\"math-source\">\\nonsense{&lt;b&gt;</code>"], &[]);
    check(
        "Lunch $14, dinner $22. From $5-$10, or US$3/US$4.",
        &["Lunch $14, dinner $22. From $5-$10, or US$3/US$4."],
        &["<math"],
    );
}

#[test]
fn prices_variables_and_ranges_stay_as_written() {
    for text in ["Set $HOME/bin:$PATH first", "US$5 or A$ 6", "From $$ - $$$", "$a/$b", "5~10 or 20~30"] {
        check(text, &[text], &["<math", "<del"]);
    }
    check("The $n$th is ~not~ ~~gone~~", &["<mi>n</mi>", "<del>not</del> <del>gone</del>"], &[]);
}

#[test]
fn markup_stays_text_but_for_a_few_plain_tags() {
    check("A Vec<String> <img src=x onerror=alert(1)>", &["Vec&lt;String&gt; &lt;img"], &["<img"]);
    check(
        "<script>alert(1)</script>\n\n<div data-card=\"0\"></div>",
        &["&lt;script&gt;", "&lt;div"],
        &["<script", "<div"],
    );
    check("H<sub>2</sub>O<br/><b onclick=x>", &["H<sub>2</sub>O<br>&lt;b onclick"], &[]);
    check("<details>\n<summary>More</summary>\n\n*x*", &["<summary>More</summary>", "</details>"], &[]);
    check("[a](javascript:alert(1)) [b](JAVA&#9;SCRIPT:x) [c](data:text/html,x)", &["a</a>"], &["href"]);
    check("```\"><b>\nx\n```", &["&gt;&lt;b&gt;"], &["<b>"]);
    check("$\\text{<img src=x>}$", &["&lt;img"], &["<img"]);
}

#[test]
fn a_remote_image_waits_for_a_click() {
    check(
        "![Cat](https://example.com/c.png?q=secret)",
        &["data-image=\"https://example.com/c.png?q=secret\"", "from example.com"],
        &["<img"],
    );
    check("![a](//example.com/c.png) ![b](/api/app/threads)", &["a b"], &["<img", "example.com"]);
    check("![Dot](data:image/png;base64,AAAA)", &["<img src=\"data:image/png;base64,AAAA\""], &[]);
}

#[test]
fn deep_nesting_is_flattened_with_its_text() {
    let html = document(&format!("{}deep", "> ".repeat(20_000)), Audience::Owner(""));
    assert!(html.contains("deep") && html.matches("<blockquote").count() < 50);
    check(&"<details>\n".repeat(1000), &["&lt;details"], &["<details"]);
    check(&format!("${}x{}$", "{".repeat(1500), "}".repeat(1500)), &["math-source"], &[]);
    for opening in ["\\sqrt", "{", "\\left(", "\\frac1", "\\text"] {
        check(&format!("${} x$", opening.repeat(MAX_FORMULA_GROUPS)), &["x"], &[]);
    }
}

#[test]
fn each_card_stands_in_for_its_own_fence() {
    let page =
        |ending| format!("```html\n<!DOCTYPE html>\n<html><!-- {} -->{ending}</html>\n```\n", "same ".repeat(50));
    let text = format!(
        "One:\n{}Two:\n{}- Three:\n  ```mermaid\n  pie\n  ```\n\n```sh\nls\n```\n",
        page("first"),
        page("second")
    );
    let stored = |(ordinal, found): (usize, &crate::domain::detect::Found)| json!({"artifact_id": 10 + ordinal, "version": 1, "artifact_type": "html", "title": "<i>", "ordinal": ordinal, "body_key": found.body_key});
    let artifacts: Vec<_> = detect(&text, false).iter().enumerate().map(stored).rev().collect();
    assert_eq!(artifacts[1]["body_key"], artifacts[2]["body_key"]);
    let message = json!({
        "id": 1, "thread_id": uuid::Uuid::nil(), "role": "assistant", "turn_index": 1, "text": text, "reasoning": "",
        "status": "done", "design": false, "starred": false, "steps": [], "artifacts": artifacts,
    });
    let html = reply(&serde_json::from_value(message).unwrap()).concat();
    let order = [
        "One:",
        "data-artifact=\"10\"",
        "Two:",
        "data-artifact=\"11\"",
        "Three:",
        "data-artifact=\"12\"",
        "</li>",
        "code-block",
    ];
    assert!(order.map(|part| html.find(part).unwrap()).is_sorted(), "{html}");
    assert!(!html.contains("same") && !html.contains("<i>"));
}

/// The HTML without what we add on purpose: the frame around code, colours, and how links open.
fn essence(html: &str) -> String {
    let mut html = html.to_owned();
    while let Some(start) = html.find("<div class=\"code-head\">") {
        html.replace_range(start..start + html[start..].find("</div>").unwrap(), "");
    }
    let mut plain = Builder::default();
    plain.rm_tags(["div", "span"]).add_tags(["input"]).add_tag_attributes("input", ["checked"]).link_rel(None);
    plain.url_schemes(["http", "https", "mailto"].into()).clean(&html).to_string()
}

#[test]
fn the_specifications_examples_differ_only_on_purpose() {
    let Some(corpus) = std::env::var_os("TANDEM_CORPUS") else {
        return eprintln!("skipped: TANDEM_CORPUS is not set");
    };
    let (mut same, mut wrong) = (0, Vec::new());
    for file in ["commonmark-0.31.2.json", "gfm-extensions.json"] {
        let examples = std::fs::read(std::path::Path::new(&corpus).join("markdown").join(file)).unwrap();
        for example in serde_json::from_slice::<Vec<Value>>(&examples).unwrap() {
            let [markdown, expected] = ["markdown", "html"].map(|field| example[field].as_str().unwrap());
            let html = document(markdown, Audience::Owner(""));
            let arena = comrak::Arena::new();
            let on_purpose = comrak::parse_document(&arena, markdown, &crate::domain::markdown::options())
                .descendants()
                .any(|node| {
                    match &node.data().value {
                        NodeValue::HtmlBlock(_)
                        | NodeValue::HtmlInline(_)
                        | NodeValue::Image(_)
                        | NodeValue::Math(_) => true,
                        // What may be a scheme, and is not one of ours, is not linked.
                        NodeValue::Link(link) if link.url.contains(':') && !html.contains("href") => true,
                        // CommonMark alone leaves a bare address unlinked.
                        NodeValue::Link(_) => example["extension"].is_null() && !expected.contains("<a "),
                        _ => false,
                    }
                });
            if essence(&html) == essence(expected) {
                same += 1;
            } else if !on_purpose {
                wrong.push(format!("{file} {}: {markdown:?} gave {html:?}", example["example"]));
            }
        }
    }
    println!("{same} examples are the same");
    assert!(same > 0 && wrong.is_empty(), "{wrong:#?}");
}
