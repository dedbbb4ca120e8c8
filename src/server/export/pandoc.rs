//! Pandoc's own tree, and running pandoc on it.
//!
//! Pandoc embeds any local file that an image names, and passes raw blocks through. So it is never given a user's
//! markdown: the tree is ours, has none of their text as markup, and names only the pictures that we have put in its folder.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde_json::{Value, json};

use super::package::{Package, clean};
use crate::domain::error::AppResult;
use crate::server::render;
use crate::server::runtime::child::Program;
use crate::server::runtime::internal;

pub const PANDOC: Program = Program {
    name: "pandoc",
    package: "pandoc",
    job: "Writing a Word file, or slides with equations,",
    seconds: 120,
    megabytes: 2048,
};

pub fn convert(folder: &Path, blocks: Vec<Value>, options: &[&str]) -> AppResult<Vec<u8>> {
    // It reads only a tree that says its own version.
    static EMPTY: OnceLock<Value> = OnceLock::new();
    if EMPTY.get().is_none() {
        _ = EMPTY
            .set(serde_json::from_slice(&PANDOC.run(folder, &["--from=commonmark", "--to=json"])?).map_err(internal)?);
    }
    let mut whole = EMPTY.get().cloned().unwrap_or_default();
    whole["blocks"] = blocks.into();
    std::fs::write(folder.join("tree.json"), whole.to_string()).map_err(internal)?;
    drop(whole);
    PANDOC.run(folder, &[&["tree.json", "--from=json", "--output=-", "--data-dir=.", "--quiet"], options].concat())
}

pub fn tag(name: &str, content: Value) -> Value {
    json!({"t": name, "c": content})
}

pub fn bare(name: &str) -> Value {
    json!({"t": name})
}

pub fn no_attributes() -> Value {
    json!(["", [], []])
}

pub fn words(text: &str) -> Vec<Value> {
    let lines = text.split('\n').flat_map(|line| [bare("LineBreak"), tag("Str", clean(line).into())]);
    lines.skip(1).filter(|inline| inline["c"] != "").collect()
}

pub fn formula(latex: &str, is_display: bool) -> Value {
    // LibreOffice draws a question mark in place of a sign that has nothing before it in its cell.
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([^\\]&)\s*([=<>+]|\\(?:approx|equiv|[lg]eq?|neq?|sim|to)\b)").expect("it is valid")
    });
    // The page's typesetter knows these, and pandoc would leave the whole formula as text for one of them.
    static UNKNOWN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\\\|\\(?:text)?color\{\w+\}|\\([a-zA-Z]+)").expect("it is valid"));
    let known = |found: &regex::Captures| match found.get(1).map(|name| name.as_str()) {
        Some("degree") => r"{}^\circ ".into(),
        Some("cfrac") => r"\dfrac".into(),
        Some(name @ ("argmax" | "argmin")) => format!(r"\operatorname*{{{name}}}"),
        Some(name @ ("N" | "Z" | "Q" | "R")) => format!(r"\mathbb{{{name}}}"),
        None if found[0].ends_with('}') => String::new(),
        _ => found[0].to_owned(),
    };
    let latex = render::with_known_commands(latex.trim());
    let latex = clean(&SIGN.replace_all(&UNKNOWN.replace_all(&latex, known), r"$1\text{}$2"));
    tag("Math", json!([bare(if is_display { "DisplayMath" } else { "InlineMath" }), latex]))
}

pub struct Equation {
    /// In Office's markup, unless pandoc cannot read it.
    pub markup: Option<String>,
    /// As near as plain text comes.
    pub plain: String,
}

/// One for each of the [`formula`]s.
pub fn equations(formulas: Vec<Value>) -> AppResult<Vec<Equation>> {
    const BETWEEN: &str = "\u{fdd3}";
    if formulas.is_empty() {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir().map_err(internal)?;
    let blocks: Vec<_> = formulas.into_iter().map(|formula| tag("Para", json!([words(BETWEEN)[0], formula]))).collect();
    let plain = convert(folder.path(), blocks.clone(), &["--to=plain", "--wrap=none"])?;
    let word = Package::read(&convert(folder.path(), blocks, &["--to=docx"])?).map_err(internal)?;
    let equation = |(xml, plain): (&str, &str)| Equation {
        markup: xml
            .find("<m:oMath>")
            .zip(xml.rfind("</m:oMath>"))
            .map(|(from, to)| format!("{}</m:oMath>", &xml[from..to])),
        plain: plain.trim().trim_matches('$').into(),
    };
    let (xml, plain) = (word.text("word/document.xml"), String::from_utf8_lossy(&plain));
    Ok(xml.split(BETWEEN).zip(plain.split(BETWEEN)).skip(1).map(equation).collect())
}
