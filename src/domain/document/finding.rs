//! A document as a search shows it: by its name, and by the passage that matches.

use comrak::Arena;
use serde::{Deserialize, Serialize};

use crate::domain::chat::thread::Thread;
use crate::domain::source::citation;
use crate::domain::text::markdown::{self, plain_text};
use crate::domain::text::{one_line, search, shorten};

const CHARS_BEFORE: usize = 40;
const CHARS_AFTER: usize = 120;
/// A name is looked for no further than this, and a passage is read no further from its word.
const NEARBY_BYTES: usize = 2_000;

/// Plain text around a word that was searched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Passage {
    pub before: String,
    pub word: String,
    pub after: String,
    /// Where the word is in the document, in bytes.
    pub from: usize,
    pub to: usize,
}

/// A document in the gallery.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Listed {
    #[cfg_attr(feature = "ssr", sqlx(flatten))]
    pub chat: Thread,
    pub name: String,
    /// The HTML of its opening.
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub thumbnail: Option<String>,
    /// Whether a share link shows it.
    #[cfg_attr(feature = "ssr", sqlx(skip))]
    pub is_shared: bool,
}

/// A line with no marks. A table's row is its cells.
fn plain(line: &str) -> String {
    let line = if line.starts_with('|') { line.trim_matches(['|', ' ']).replace('|', " · ") } else { line.into() };
    let line = line.split_once("]: ").filter(|_| line.starts_with("[^")).map_or(&*line, |(_, note)| note);
    one_line(&plain_text(markdown::parse(&Arena::new(), line.trim_start())))
}

/// Its first words, and whether they are a heading.
pub fn name(document: &str) -> Option<(String, bool)> {
    let mut lines = document[..document.floor_char_boundary(NEARBY_BYTES)].lines().map(|line| (plain(line), line));
    let (name, line) = lines.find(|(plain, _)| plain.contains(char::is_alphanumeric))?;
    Some((shorten(&name, 60), line.starts_with('#')))
}

/// In the first of the lines that have the most of the words.
pub fn passage(document: &str, wanted: &[String]) -> Option<Passage> {
    let (mut best, mut most, mut at) = (None, 0, 0);
    for line in document.split_inclusive('\n') {
        if let Some((word, count)) = search::find(line, wanted).filter(|(_, count)| *count > most) {
            (best, most) = (Some((at, line, word)), count);
        }
        if most == wanted.len() {
            break;
        }
        at += line.len();
    }
    let (at, line, word) = best?;
    let near = &line[line.floor_char_boundary(word.start.saturating_sub(NEARBY_BYTES))
        ..line.floor_char_boundary(word.end + NEARBY_BYTES)];
    let quotes: Vec<_> = citation::all(near).iter().map(|cited| format!("“{}”", cited.quote)).collect();
    // A word in a link's address is only in the line as it is written.
    let (found, text) = [plain(near), quotes.join(" "), one_line(near)]
        .into_iter()
        .find_map(|text| Some((search::find(&text, wanted)?.0, text)))?;
    let start = text[..found.start].char_indices().rev().nth(CHARS_BEFORE).map_or(0, |(start, _)| start);
    let before =
        if start == 0 { text[..found.start].into() } else { format!("…{}", whole_words(&text[start..found.start])) };
    let after: String = text[found.end..].chars().take(CHARS_AFTER).collect();
    let more = if found.end + after.len() < text.len() { "…" } else { "" };
    Some(Passage { before, word: text[found].into(), after: after + more, from: at + word.start, to: at + word.end })
}

/// Without the piece of a word that it may start with.
fn whole_words(text: &str) -> &str {
    text.split_once(' ').map_or(text, |(_, rest)| rest)
}
