//! The text that a message is about, in the document or in a text artifact.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::mapping::Mapping;
use super::offsets::editor_offsets;
use super::words;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ArtifactId;
use crate::domain::source::Place;
use crate::domain::text::{one_line, shorten};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Selection {
    pub text: String,
    /// Where it starts, as the editor counts. It tells equal passages apart.
    pub start: Option<usize>,
    /// With none, it is in the document.
    pub artifact_id: Option<ArtifactId>,
    /// The revision or version that it was made in, from which it moves with the text. With none, the latest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<i32>,
    /// It is an element that was pointed at in a preview, which guides the model and fences nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pointed: bool,
    /// It is in a source, which nothing changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Place>,
}

impl Selection {
    pub fn of(content: &str, range: Range<usize>) -> Self {
        Self { start: Some(editor_offsets(content)(range.start)), text: content[range].to_owned(), ..Self::default() }
    }

    /// Whether it is in the document, and not yet tied to a revision.
    pub fn is_in_the_editor(&self) -> bool {
        self.artifact_id.is_none() && self.revision.is_none() && self.source.is_none()
    }

    pub fn excerpt(&self) -> String {
        shorten(&one_line(&without_addresses(&shorten(&self.text, 1_000))), 140)
    }

    /// The part of `source` behind this selection, which was made in `shown`: its rendering.
    pub fn behind(&self, shown: &str, source: &str) -> Option<Self> {
        let pieces = Mapping::of(&words::rewording(shown, source).splices).pieces(self.locate(shown).ok()?);
        let (mut start, mut end) = (pieces.first()?.start, pieces.last()?.end);
        // Emphasis that opens or closes inside the selection is taken whole.
        for mark in ["**", "`", "~~", "*"] {
            if source[start..end].matches(mark).count() % 2 == 1 {
                if source[end..].starts_with(mark) {
                    end += mark.len();
                } else if source[..start].ends_with(mark) {
                    start -= mark.len();
                }
            }
        }
        Some(Self { artifact_id: self.artifact_id, revision: self.revision, ..Self::of(source, start..end) })
    }

    /// The occurrence nearest to `start`, less the white space at its ends, which is not to change.
    pub fn locate(&self, content: &str) -> AppResult<Range<usize>> {
        if self.text.trim().is_empty() {
            return Err(AppError::invalid("The selection is empty."));
        }
        let text = if content.contains(&self.text) { self.text.clone() } else { self.text.replace('\n', "\r\n") };
        // From the place itself first: in a repeating text, a search from the top can step over it.
        let mut offset = editor_offsets(content);
        let place = self.start.map(|start| {
            content.char_indices().map(|(at, _)| at).find(|at| offset(*at) >= start).unwrap_or(content.len())
        });
        let mut found = content.match_indices(&text).map(|(at, _)| at);
        let at = match place {
            Some(place) if content[place..].starts_with(&text) => Some(place),
            Some(place) => found.min_by_key(|at| at.abs_diff(place)),
            None if found.clone().nth(1).is_some() => {
                return Err(AppError::invalid("The selected text occurs more than once. Give its `start` too."));
            }
            None => found.next(),
        };
        let at =
            at.ok_or_else(|| AppError::Conflict("The selected text has changed since. Select it again.".into()))?;
        Ok(at + text.len() - text.trim_start().len()..at + text.trim_end().len())
    }
}

/// Citations and live numbers as their words. It does without the markdown parser, which would add a sixth to a page's first wasm.
fn without_addresses(mut text: &str) -> String {
    let mut words = String::new();
    while let Some(at) = ["](source:", "](artifact:"].iter().filter_map(|opening| text.find(opening)).min() {
        let (before, address) = text.split_at(at);
        let (earlier, label) = before.rsplit_once('[').unwrap_or(("", before));
        words.extend([earlier.trim_end_matches('!'), &label.replace('\\', "")]);
        let has_quote = address.split(')').next().is_some_and(|target| target.contains(" \""));
        let mut ends = address.match_indices(if has_quote { "\")" } else { ")" });
        let end = ends.find(|(at, _)| !address[..*at].ends_with('\\'));
        text = end.map_or("", |(at, mark)| &address[at + mark.len()..]);
    }
    words + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_tells_equal_passages_apart() {
        let locate = |content, text: &str, start| {
            Selection { text: text.into(), start, ..Selection::default() }.locate(content).ok()
        };
        assert_eq!(locate("😀 a\r\nb\r\na\r\nb", "a\nb", Some(7)), Some(11..15));
        assert_eq!(locate("xx same same", " same", Some(6)), Some(8..12));
        assert_eq!(locate("aaa", "aa", Some(1)), Some(1..3));
        assert_eq!([locate("a a", "a", None), locate("a", "b", Some(0))], [None, None]);
    }

    #[test]
    fn a_selection_in_the_rendering_is_traced_to_its_source() {
        let (source, shown) =
            ("# Plan\n\nA **bold** step.\n\nA **bold** step.\n", "Plan\nA bold step.\nA bold step.\n");
        let behind = |range| Selection::of(shown, range).behind(shown, source).map(|found| (found.start, found.text));
        assert_eq!(behind(18..24), Some((Some(26), "A **bold**".into())));
        assert_eq!(behind(7..11), Some((Some(12), "bold".into())));
    }

    #[test]
    fn an_excerpt_has_a_links_words_and_not_its_address() {
        for (text, excerpt) in [
            (r#"So [Act](source:7#page=3 "the firm (\"Acme\") pays (all)") says."#, "So Act says."),
            (r"From [\$12](artifact:3#row=a) to [14](artifact:3#row=b) (net)", "From $12 to 14 (net)"),
            (r#"Act](source:7) and [Law](source:8 "cut o"#, "Act and Law"),
            ("![Sales](artifact:3) and rows[0]", "Sales and rows[0]"),
        ] {
            assert_eq!(Selection::of(text, 0..text.len()).excerpt(), excerpt);
        }
    }
}
