//! A text as blocks: paragraphs, headings, list items, table rows and fences, or the lines of code.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Markdown,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Paragraph,
    Heading,
    Item,
    /// A table's first row, with the line of dashes under it.
    TableHead,
    Row,
    Fence,
    Rule,
    Line,
}

/// From the start of its first line to the end of its last. What lies between two blocks is their gap.
#[derive(Clone, Debug)]
pub struct Block {
    pub range: Range<usize>,
    pub kind: Kind,
}

/// How many line ends keep two blocks what they are.
pub fn line_ends_between(above: Kind, below: Kind) -> usize {
    match (above, below) {
        (Kind::Item, Kind::Item) | (Kind::TableHead | Kind::Row, Kind::Row) | (Kind::Line, _) => 1,
        _ => 2,
    }
}

/// A text with its blocks.
pub struct Blocks<'a> {
    pub text: &'a str,
    pub list: Vec<Block>,
    pub syntax: Syntax,
}

impl<'a> Blocks<'a> {
    pub fn of(text: &'a str, syntax: Syntax) -> Self {
        let mut list: Vec<Block> = Vec::new();
        let (mut start, mut follows_directly) = (0, false);
        // One that an item opens also ends with the item, at the first line that is indented less.
        let (mut open_fence, mut item_indent) = (None::<&str>, 0);
        for whole_line in text.split_inclusive('\n') {
            let range = start..start + whole_line.trim_end_matches(['\r', '\n']).len();
            start += whole_line.len();
            let line = whole_line.trim();
            if line.is_empty() {
                follows_directly = false;
                continue;
            }
            let indent = whole_line.len() - whole_line.trim_start().len();
            if open_fence.is_some() && indent < item_indent && !whole_line[..indent].contains('\t') {
                open_fence = None;
            }
            let above = list.last().filter(|_| follows_directly);
            let is_in_formula = |above: &Block| {
                let source = text[above.range.clone()].trim_end();
                above.kind == Kind::Paragraph && source.starts_with("$$") && !source.ends_with("$$")
            };
            let kind = match syntax {
                Syntax::Code => Kind::Line,
                _ if line == "$$" && above.is_some_and(is_in_formula) => Kind::Paragraph,
                _ => kind_of(line),
            };
            let above = above.map(|above| above.kind);
            let joined_as = if open_fence.is_some() { Some(Kind::Fence) } else { joined(above, kind, line) };
            match list.last_mut().zip(joined_as) {
                Some((last, kind)) => *last = Block { range: last.range.start..range.end, kind },
                None => list.push(Block { range, kind }),
            }
            if open_fence.is_none() {
                item_indent = line.find(' ').filter(|_| kind == Kind::Item).map_or(0, |marker| indent + marker + 1);
            }
            open_fence = match open_fence {
                Some(mark) if fence_mark(line).is_some_and(|own| own == line && own.starts_with(mark)) => None,
                Some("$$") if line.trim_end_matches(['.', ',']).ends_with("$$") => None,
                None if kind == Kind::Fence => fence_mark(line),
                None if kind == Kind::Item => line.split_once(' ').and_then(|(_, rest)| fence_mark(rest.trim_start())),
                unchanged => unchanged,
            };
            follows_directly = true;
        }
        Self { text, list, syntax }
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, nth: usize) -> Kind {
        self.list[nth].kind
    }

    /// Where the blocks before the nth end.
    pub fn end_before(&self, nth: usize) -> usize {
        nth.checked_sub(1).map_or(0, |above| self.list[above].range.end)
    }

    /// The gap above the nth block. The one past the last block is the text's end.
    pub fn gap(&self, nth: usize) -> Range<usize> {
        self.end_before(nth)..self.list.get(nth).map_or(self.text.len(), |block| block.range.start)
    }

    /// The bytes of a run of blocks. An empty run is at the end of the block above it.
    pub fn span(&self, run: &Range<usize>) -> Range<usize> {
        let end = self.end_before(run.end);
        if run.is_empty() { end..end } else { self.list[run.start].range.start..end }
    }

    pub fn source(&self, run: &Range<usize>) -> &'a str {
        &self.text[self.span(run)]
    }

    pub fn block(&self, nth: usize) -> &'a str {
        &self.text[self.list[nth].range.clone()]
    }

    /// The blocks that share a byte with a range. For an empty one, the place after the block that it is in.
    pub fn overlapping(&self, bytes: &Range<usize>) -> Range<usize> {
        let end = self.list.partition_point(|block| block.range.start < bytes.end);
        if bytes.is_empty() {
            return end..end;
        }
        self.list.partition_point(|block| block.range.end <= bytes.start)..end
    }

    /// The kinds of its first and last block.
    pub fn ends(&self) -> Option<(Kind, Kind)> {
        Some((self.list.first()?.kind, self.list.last()?.kind))
    }

    pub fn line_end(&self) -> &'static str {
        line_end(self.text)
    }
}

/// That of its first line.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

fn kind_of(line: &str) -> Kind {
    let opens = |marks: &str, rest: &str| !marks.is_empty() && (rest.is_empty() || rest.starts_with([' ', '\t']));
    let (hashes, after_hashes) = line.split_at(line.len() - line.trim_start_matches('#').len());
    let (digits, after_digits) =
        line.split_at(line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len());
    let is_bullet = line.strip_prefix(['-', '*', '+']).is_some_and(|rest| opens(line, rest));
    let is_numbered = after_digits.strip_prefix(['.', ')']).is_some_and(|rest| opens(digits, rest));
    let is_rule = |mark| line.len() >= 3 && line.chars().all(|c| c == mark || c == ' ');
    if fence_mark(line).is_some() {
        Kind::Fence
    } else if hashes.len() <= 6 && opens(hashes, after_hashes) {
        Kind::Heading
    } else if ['-', '*', '_'].into_iter().any(is_rule) {
        Kind::Rule
    } else if is_bullet || is_numbered {
        Kind::Item
    } else if line.starts_with('|') {
        Kind::Row
    } else {
        Kind::Paragraph
    }
}

fn fence_mark(line: &str) -> Option<&str> {
    if line == "$$" {
        return Some(line);
    }
    let mark = line.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !(mark == '`' && info.contains('`'))).then_some(marks)
}

/// What the block above becomes, if the line is part of it.
fn joined(above: Option<Kind>, own: Kind, line: &str) -> Option<Kind> {
    match (above?, own) {
        (kind @ (Kind::Paragraph | Kind::Item), Kind::Paragraph) => Some(kind),
        (Kind::Paragraph, Kind::Rule) if line.starts_with('-') => Some(Kind::Heading),
        (Kind::Row, Kind::Row) if line.contains('-') && line.chars().all(|c| "|-: ".contains(c)) => {
            Some(Kind::TableHead)
        }
        _ => None,
    }
}

#[test]
fn a_fence_or_a_formula_ends_where_the_renderer_ends_it() {
    for first in ["1. ```sh\n   ls\n\n   ```", "- ```\n  never closed", "$$\nx = 1 $$", "$$x = 1\n$$", "$$\nx = 1\n$$"]
    {
        let text = format!("{first}\n\nA\n\nB");
        let blocks = Blocks::of(&text, Syntax::Markdown);
        assert_eq!((0..blocks.count()).map(|nth| blocks.block(nth)).collect::<Vec<_>>(), [first, "A", "B"]);
    }
}
