//! Paragraphs, lists and tables as markdown.

use super::Writer;
use super::inlines::fence_for;
use super::tree::{Block, Cell, Inline, Row, Table};

const MOST_COLUMNS: usize = 100;

/// The text after a marker, with its other lines indented.
pub fn hanging(marker: &str, indent: usize, text: &str) -> String {
    let line = |line: &str| if line.is_empty() { String::new() } else { " ".repeat(indent) + line };
    let mut lines = text.lines();
    let first = format!("{marker}{}", lines.next().unwrap_or_default());
    [first].into_iter().chain(lines.map(line)).collect::<Vec<_>>().join("\n")
}

impl Writer {
    pub(super) fn blocks(&mut self, blocks: &[Block]) -> String {
        self.joined(blocks, "\n\n")
    }

    /// `before_list` is what parts a list from the paragraph before it.
    fn joined(&mut self, blocks: &[Block], before_list: &str) -> String {
        let (mut text, mut lists) = (String::new(), 0);
        for block in blocks {
            let is_list = matches!(block, Block::BulletList(_) | Block::OrderedList(..));
            // Two lists in a row would be one, unless their markers differ.
            let written = self.block(block, is_list && lists % 2 == 1);
            if written.trim().is_empty() {
                continue;
            }
            let can_follow = matches!(block, Block::BulletList(_) | Block::OrderedList((1, ..), _));
            if !text.is_empty() {
                text += if can_follow { before_list } else { "\n\n" };
            }
            text += &written;
            lists = if is_list { lists + 1 } else { 0 };
        }
        text
    }

    fn block(&mut self, block: &Block, follows_list: bool) -> String {
        match block {
            Block::Para(words) => self.paragraph(words),
            Block::Lines(lines) => lines.iter().map(|line| self.paragraph(line)).collect::<Vec<_>>().join("\n"),
            Block::Header(level, _, words) => match self.line(words, " ") {
                words if words.is_empty() => words,
                words => format!("{} {words}", "#".repeat((*level).clamp(1, 6))),
            },
            Block::Code((_, classes, _), code) => {
                let language = classes.first().filter(|name| name.chars().all(char::is_alphanumeric));
                let (fence, code) = (fence_for(code, 3), code.replace('\0', ""));
                format!("{fence}{}\n{code}\n{fence}", language.map_or("", String::as_str))
            }
            Block::Quote(blocks) => self
                .blocks(blocks)
                .lines()
                .map(|line| format!("> {line}").trim_end().to_owned())
                .collect::<Vec<_>>()
                .join("\n"),
            Block::BulletList(items) => self.list(items, |_| if follows_list { "* " } else { "- " }.into()),
            Block::OrderedList((start, style, _), items) => {
                if !["Decimal", "DefaultStyle"].contains(&&*style.t) {
                    self.changed.insert("Lists with letters or Roman numerals now have numbers.");
                }
                self.list(items, |nth| {
                    format!("{}{} ", start.saturating_add(nth), if follows_list { ')' } else { '.' })
                })
            }
            Block::DefinitionList(entries) => {
                let mut parts = Vec::new();
                for (term, meanings) in entries {
                    parts.push(self.paragraph(term));
                    parts.extend(meanings.iter().map(|meaning| self.blocks(meaning)));
                }
                parts.join("\n\n")
            }
            Block::Table(table) => self.table(table),
            Block::Figure(_, (_, caption), content) => self.figure(caption, content),
            Block::Div(_, blocks) => self.blocks(blocks),
            Block::HorizontalRule => "---".into(),
            Block::Raw(_) | Block::Null => String::new(),
        }
    }

    fn figure(&mut self, caption: &[Block], content: &[Block]) -> String {
        if let ([Block::Para(words)], [Block::Para(shown)]) = (caption, content)
            && let [Inline::Image(_, _, target)] = &shown[..]
        {
            return self.image(words, target);
        }
        [self.blocks(content), self.blocks(caption)].join("\n\n").trim().into()
    }

    fn list(&mut self, items: &[Vec<Block>], marker: impl Fn(usize) -> String) -> String {
        let item = |(nth, blocks): (usize, &Vec<Block>)| {
            let (marker, text) = (marker(nth), self.joined(blocks, "\n"));
            let boxed = [("☐ ", "[ ] "), ("☒ ", "[x] ")]
                .iter()
                .find_map(|(sign, mark)| Some(format!("{mark}{}", text.strip_prefix(sign)?)));
            hanging(&marker, marker.len(), &boxed.unwrap_or(text))
        };
        items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n")
    }

    /// Markdown has one row of headings, so that is the first.
    fn table(&mut self, Table(_, (_, caption), columns, (_, head), bodies, (_, foot)): &Table) -> String {
        let rows = head.iter().chain(bodies.iter().flat_map(|body| body.2.iter().chain(&body.3))).chain(foot);
        let mut covered = Vec::new();
        let grid: Vec<_> = rows.map(|row| self.row(row, &mut covered)).collect();
        let rule = |nth: usize| match columns.get(nth).map(|(alignment, _)| &*alignment.t) {
            Some("AlignRight") => "---:".to_owned(),
            Some("AlignCenter") => ":---:".into(),
            _ => "---".into(),
        };
        let line = |mut cells: Vec<String>| {
            cells.resize(covered.len(), String::new());
            format!("| {} |", cells.join(" | "))
        };
        let mut lines: Vec<_> = grid.into_iter().filter(|_| !covered.is_empty()).map(line).collect();
        if !lines.is_empty() {
            lines.insert(1, line((0..covered.len()).map(rule).collect()));
        }
        [self.blocks(caption), lines.join("\n")].join("\n\n").trim().into()
    }

    /// `covered` has, for each column, how many more rows a merged cell from above takes.
    fn row(&mut self, (_, cells): &Row, covered: &mut Vec<usize>) -> Vec<String> {
        let mut row = Vec::new();
        for Cell(_, _, height, width, content) in cells {
            while covered.get(row.len()).is_some_and(|rows| *rows > 0) {
                row.push(String::new());
            }
            if *height > 1 || *width > 1 {
                self.changed.insert("Merged table cells were split, with their text in the first.");
            }
            let (first, end) = (row.len(), row.len() + (*width).clamp(1, MOST_COLUMNS));
            row.push(self.cell(content).replace('|', "\\|"));
            row.resize(end, String::new());
            covered.resize(covered.len().max(end), 0);
            covered[first..end].fill(*height);
        }
        covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        row
    }

    fn cell(&mut self, blocks: &[Block]) -> String {
        let mut lines = Vec::new();
        for block in blocks {
            match block {
                Block::Para(words) | Block::Header(_, _, words) => lines.push(self.line(words, "<br>")),
                Block::Div(_, blocks) | Block::Quote(blocks) => lines.push(self.cell(blocks)),
                other => {
                    self.changed.insert("Lists and tables inside a table's cell became lines of text.");
                    let written = self.block(other, false);
                    let is_content = |line: &&str| !line.chars().all(|c| "|-: `".contains(c));
                    lines.extend(written.lines().filter(is_content).map(|line| line.trim().replace("\\|", "|")));
                }
            }
        }
        lines.retain(|line| !line.is_empty());
        lines.join("<br>")
    }
}
