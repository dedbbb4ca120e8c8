//! Pandoc numbers footnotes from one count with comments and bookmarks. LibreOffice before 7.5 takes them by their
//! distance from the first, and so would give a claim another's source.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::server::export::package::Package;

const NOTES: &str = "word/footnotes.xml";

/// From 1 on. The separators have lower numbers, and a type before them.
pub fn renumber(package: &mut Package) {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(<w:footnote(?:Reference)? w:id=")([0-9]+)"#).expect("it is valid"));
    let notes = package.text(NOTES);
    let numbers: HashMap<_, _> = ID.captures_iter(&notes).map(|found| found[2].to_owned()).zip(1..).collect();
    let next = |found: &Captures| format!("{}{}", &found[1], numbers.get(&found[2]).unwrap_or(&0));
    for part in [super::BODY, NOTES] {
        package.change(part, |xml| ID.replace_all(&xml, next).into());
    }
}
