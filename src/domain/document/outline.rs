//! A document's headings, and reading a long one a part at a time.

use comrak::Arena;
use comrak::nodes::NodeValue;

use crate::domain::error::{AppError, AppResult};
use crate::domain::text::markdown::{self, lines, plain_text};
use crate::domain::text::shorten;

/// How much one read gives.
const EXCERPT_BYTES: usize = 6_000;
const MAX_HEADINGS: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub level: u8,
    pub text: String,
    /// Where its line starts, in bytes.
    pub at: usize,
}

pub fn headings(content: &str) -> Vec<Heading> {
    let starts: Vec<_> = lines(content).scan(0, |at, line| Some(std::mem::replace(at, *at + line.len()))).collect();
    let arena = Arena::new();
    let heading = |node: comrak::Node| {
        let data = node.data();
        let NodeValue::Heading(heading) = &data.value else { return None };
        Some(Heading { level: heading.level, text: plain_text(node), at: *starts.get(data.sourcepos.start.line - 1)? })
    };
    markdown::parse(&arena, content).children().filter_map(heading).collect()
}

/// For the model. Where there are too many headings, the deepest go first.
pub fn for_model(content: &str) -> String {
    let mut headings = headings(content);
    for level in (2..=6).rev() {
        if headings.len() > MAX_HEADINGS {
            headings.retain(|heading| heading.level < level || level == 2);
        }
    }
    let line = |heading: &Heading| {
        format!("{} {} (offset {})\n", "#".repeat(heading.level.into()), shorten(&heading.text, 60), heading.at)
    };
    headings.iter().step_by(headings.len().div_ceil(MAX_HEADINGS).max(1)).map(line).collect()
}

/// The range to read: a section by its heading, the text around some words, or from an offset on. With whether
/// it stops short of that.
pub fn excerpt(
    content: &str,
    section: Option<&str>,
    search: Option<&str>,
    offset: usize,
) -> AppResult<(std::ops::Range<usize>, bool)> {
    let offset = content.floor_char_boundary(offset);
    let (start, end) = match (section, search) {
        (Some(section), _) => {
            let wanted = section.trim_start_matches('#').trim().to_lowercase();
            let headings = headings(content);
            let end_of = |nth: usize| {
                let next = headings[nth + 1..].iter().find(|next| next.level <= headings[nth].level);
                next.map_or(content.len(), |next| next.at)
            };
            let position = |test: &dyn Fn(&str) -> bool| {
                (0..headings.len()).find(|nth| test(&headings[*nth].text.to_lowercase()) && end_of(*nth) > offset)
            };
            let index = position(&|text| text == wanted).or_else(|| position(&|text| text.contains(&wanted)));
            let index = index.ok_or_else(|| {
                AppError::Invalid(format!("No heading matches {section:?}. Use one from the outline, or `search`."))
            })?;
            (headings[index].at.max(offset), end_of(index))
        }
        (None, Some(words)) => {
            let found = content[offset..].to_ascii_lowercase().find(&words.to_ascii_lowercase());
            let at = offset
                + found
                    .ok_or_else(|| AppError::Invalid(format!("{words:?} does not occur from offset {offset} on.")))?;
            (content.floor_char_boundary(at.saturating_sub(EXCERPT_BYTES / 8)), at + words.len() + EXCERPT_BYTES / 8)
        }
        (None, None) => (offset, content.len()),
    };
    Ok((start..content.floor_char_boundary(end.min(start + EXCERPT_BYTES)), end > start + EXCERPT_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_runs_to_the_next_heading_of_its_level() {
        let content = "# Plan\n\n## Cöst\n\nTen\n\n```sh\n# not one\n```\n\n### Detail\n\nx\n\nRisks\n-----\n\nNone";
        assert_eq!(
            headings(content).iter().map(|heading| &*heading.text).collect::<Vec<_>>(),
            ["Plan", "Cöst", "Detail", "Risks"]
        );
        let section = &content[excerpt(content, Some("## cöst"), None, 0).unwrap().0];
        assert!(section.starts_with("## Cöst") && section.ends_with("x\n\n"));
        assert!(excerpt(content, Some("not one"), None, 0).is_err());
    }

    #[test]
    fn a_long_section_is_read_on() {
        let content = format!("## Methods\n\n{}\n\n## Methods appendix\n\nx", "word ".repeat(2000));
        let (first, is_cut) = excerpt(&content, Some("Methods"), None, 0).unwrap();
        let rest = first.end..content.find("## Methods appendix").unwrap();
        assert_eq!((is_cut, excerpt(&content, Some("Methods"), None, first.end).unwrap()), (true, (rest, false)));
    }
}
