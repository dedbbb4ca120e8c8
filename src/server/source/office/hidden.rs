//! Text that Word does not show, such as a template's advice to its writers. Pandoc would read it.

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::clauses::{attribute, by, child, value};
use super::readable::{pattern, without};

const LONGEST_DESCENT: usize = 10;

/// The ids of the styles that hide their text.
pub fn styles(xml: &str) -> HashSet<String> {
    let Ok(tree) = Document::parse(xml) else { return HashSet::new() };
    let all = by(&tree, "style", "styleId");
    let hides = |style: Node| {
        let descent = std::iter::successors(Some(style), |own| all.get(value(*own, "basedOn")?).copied());
        let said = descent.take(LONGEST_DESCENT).find_map(|own| child(child(own, "rPr")?, "vanish"));
        said.is_some_and(|said| is_on(attribute(said, "val")))
    };
    all.iter().filter(|(_, style)| hides(**style)).map(|(id, _)| (*id).to_owned()).collect()
}

fn is_on(value: Option<&str>) -> bool {
    !matches!(value, Some("0" | "false" | "off"))
}

pub fn left_out(xml: &str, styles: &HashSet<String>) -> String {
    let has_style = |xml: &str, tag: &str| {
        let id = xml.split_once(&format!("<w:{tag} w:val=\"")).and_then(|(_, rest)| rest.split('"').next());
        id.is_some_and(|id| styles.contains(id))
    };
    let paragraph = |xml: &str| {
        let is_hidden_whole = !styles.is_empty() && has_style(xml, "pStyle");
        without(xml, "w:r", |run| {
            let said = pattern!(r#"<w:vanish(?: w:val="(\w+)")? ?/>"#).captures(run);
            let said = said.map(|said| is_on(said.get(1).map(|value| value.as_str())));
            let is_plain = run.contains("</w:t>") && !run.contains("<w:fldChar");
            is_plain && said.unwrap_or_else(|| is_hidden_whole || (!styles.is_empty() && has_style(run, "rStyle")))
        })
    };
    // The paragraphs of a text box lie inside another.
    xml.split_inclusive("</w:p>").flat_map(|part| part.split_inclusive("<w:txbxContent")).map(paragraph).collect()
}
