//! Where a sheet's tables are, when it has several under or beside each other. It sees every row, so it
//! judges a cell by its first characters alone.

use std::collections::{HashSet, VecDeque};
use std::ops::{ControlFlow, Range};

use super::row::{Row, Rows, Visitor};
use super::{cell, number};
use crate::domain::error::AppResult;
use crate::domain::text::{one_line, shorten, without_nul};

/// How many rows can stand between a table and the gap above it.
const TITLE_ROWS: usize = 4;
const MOST_TABLES: usize = 200;
const PAGE_WORDS: [&str; 6] = ["page", "seite", "página", "pagina", "continued", "cont"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Words,
    Date,
    Year(u16),
    Number,
}

impl Kind {
    fn of(text: &str) -> Self {
        match text.parse::<u16>() {
            Ok(year) if cell::is_year(year.into()) => Self::Year(year),
            _ if number::is_missing(text) => Self::Blank,
            _ if !text.is_ascii() && cell::folded(text) != text => Self::of(&cell::folded(text)),
            _ if !cell::may_be_number(text) => Self::Words,
            _ if text.bytes().skip(1).filter(|byte| matches!(byte, b'-' | b'/')).count() > 1 => Self::Date,
            _ if !text.bytes().any(|byte| byte.is_ascii_alphabetic()) => Self::Number,
            _ if [b'.', b','].iter().any(|mark| number::tagged(text, *mark).is_some()) => Self::Number,
            _ => Self::Words,
        }
    }

    fn is_value(self) -> bool {
        !matches!(self, Self::Blank | Self::Words)
    }
}

/// A table, with its titles and notes.
#[derive(Clone)]
pub struct Area {
    pub name: String,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// What a column of a section holds.
#[derive(Clone, Default)]
struct Use {
    rows: Range<usize>,
    first_text: String,
    labels: usize,
    values: usize,
    numbers: usize,
}

/// A table, or several side by side.
#[derive(Default)]
struct Section {
    start: usize,
    title: String,
    /// Empty until a row of words has values under it.
    header: Vec<String>,
    /// Under the header: how many rows have values, and how many have words where the first had them.
    data_rows: usize,
    odd_rows: usize,
    columns: Vec<Use>,
    /// The fewest empty rows between two of its rows.
    spacing: Option<usize>,
}

/// A row that may be a title or a header, and waits for the next to tell.
struct Held {
    row: Row,
    kinds: Vec<Kind>,
    /// The empty rows above it.
    gap: usize,
}

impl Held {
    fn filled(&self) -> usize {
        self.kinds.iter().filter(|kind| **kind != Kind::Blank).count()
    }

    fn is_title_over(&self, header: &Self) -> bool {
        self.filled() == 1 || (self.filled() * 2 <= header.filled() && !self.kinds.contains(&Kind::Number))
    }

    /// The columns that it names and that have values in the row under it.
    fn heads(&self, under: &[Kind]) -> impl Iterator<Item = usize> {
        let are_years =
            self.kinds.windows(2).any(|pair| matches!(pair, [Kind::Year(a), Kind::Year(b)] if a.abs_diff(*b) == 1));
        let names = move |(column, (own, under)): (usize, (&Kind, &Kind))| match own {
            Kind::Words => under.is_value().then_some(column),
            Kind::Year(_) => (are_years && *under == Kind::Number).then_some(column),
            _ => None,
        };
        self.kinds.iter().zip(under).enumerate().filter_map(names)
    }
}

#[derive(Default)]
pub struct Layout {
    done: Vec<Section>,
    section: Section,
    held: VecDeque<Held>,
    kinds: Vec<Kind>,
    last_row: usize,
    is_complete: bool,
}

impl Section {
    fn add(&mut self, row: &Row, kinds: &[Kind], gap: usize) {
        self.columns.resize(self.columns.len().max(kinds.len()), Use::default());
        let (mut has_values, mut is_odd) = (false, false);
        for (index, (column, kind)) in self.columns.iter_mut().zip(kinds).enumerate() {
            if *kind == Kind::Blank {
                continue;
            } else if column.rows.is_empty() {
                (column.rows.start, column.first_text) = (row.number, row.cell(index).text.into());
            }
            column.rows.end = row.number + 1;
            if !self.header.is_empty() {
                has_values |= kind.is_value();
                is_odd |= !kind.is_value() && column.values > column.labels;
                column.labels += usize::from(matches!(kind, Kind::Words));
                column.values += usize::from(kind.is_value());
                column.numbers += usize::from(matches!(kind, Kind::Number | Kind::Year(_)));
            }
        }
        if has_values {
            self.data_rows += 1;
            self.spacing = Some(self.spacing.map_or(gap, |spacing| spacing.min(gap)));
        }
        self.odd_rows += usize::from(is_odd || (!self.header.is_empty() && row.cell(0).text.ends_with(':')));
    }

    fn has_header_like(&self, row: &Row) -> bool {
        let same = self.header.iter().zip(row.texts()).filter(|(own, text)| !own.is_empty() && own == text).count();
        same * 4 >= row.filled().count() * 3
    }

    /// Above a file's one table, lines such as `Account, 1234` look like a small one.
    fn is_preamble_to(&self, header: &Held) -> bool {
        let width = self.columns.iter().filter(|column| !column.rows.is_empty()).count();
        let is_mixed = self.columns.iter().any(|column| column.values > 0 && column.labels > 0);
        let has_dates_and_numbers = self.columns.iter().any(|column| (1..column.values).contains(&column.numbers));
        let is_narrower = width <= 3 && width < header.filled();
        (width == 2 || is_narrower)
            && self.data_rows < 10
            && (is_mixed || has_dates_and_numbers || self.odd_rows > 0 || (self.data_rows < 2 && is_narrower))
    }

    /// An empty column is often just a margin. It parts two tables where the right one has labels of its own
    /// and another length, or starts with the same name.
    fn blocks(&self) -> Vec<Range<usize>> {
        let mut blocks: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        for run in self.columns.chunk_by(|one, other| one.rows.is_empty() == other.rows.is_empty()) {
            let own = start..start + run.len();
            start = own.end;
            match blocks.last_mut() {
                _ if run[0].rows.is_empty() => {}
                Some(left) if !self.stands_apart(&self.columns[left.clone()], left.start, run, own.start) => {
                    left.end = own.end
                }
                _ => blocks.push(own),
            }
        }
        blocks
    }

    fn stands_apart(&self, left: &[Use], left_start: usize, right: &[Use], right_start: usize) -> bool {
        let is_table = |block: &[Use]| block[1..].iter().any(|column| column.numbers > 1);
        let end = |block: &[Use]| block.iter().map(|column| column.rows.end).max();
        let has_labels = right[0].labels + right[0].values > 2 * right[0].numbers;
        let name = |column: usize| self.header.get(column).filter(|name| !name.is_empty());
        let repeats_name = name(left_start).is_some() && name(left_start) == name(right_start);
        is_table(left) && is_table(right) && (repeats_name || (has_labels && end(left) != end(right)))
    }
}

impl Layout {
    fn add(&mut self, row: &Row) {
        let gap = row.number - std::mem::replace(&mut self.last_row, row.number) - 1;
        let mut kinds = std::mem::take(&mut self.kinds);
        kinds.clear();
        kinds.extend(row.texts().map(Kind::of));
        if self.held.back().is_some_and(|above| above.filled() > 1 && above.heads(&kinds).next().is_some()) {
            self.meet_header(&kinds);
        }
        let filled = kinds.iter().filter(|kind| **kind != Kind::Blank).count();
        let values = kinds.iter().filter(|kind| matches!(kind, Kind::Number | Kind::Date)).count();
        let may_head = gap + self.held.len() > 0 || self.section.header.is_empty();
        if values == 0 || (values * 8 < filled && may_head) {
            self.held.push_back(Held { row: row.clone(), kinds: kinds.clone(), gap });
            self.release(self.held.len().saturating_sub(TITLE_ROWS + 1));
        } else {
            self.release(self.held.len());
            self.section.add(row, &kinds, gap);
        }
        self.kinds = kinds;
    }

    /// The oldest rows that are held turn out to be the present section's.
    fn release(&mut self, count: usize) {
        for Held { row, kinds, gap } in self.held.drain(..count) {
            self.section.add(&row, &kinds, gap);
        }
    }

    /// The last row that is held has values under its words.
    fn meet_header(&mut self, under: &[Kind]) {
        let Some(header) = self.held.pop_back() else { return };
        let spacing = self.section.spacing.unwrap_or(0);
        let narrow = self.held.iter().rev().take_while(|above| above.is_title_over(&header)).count();
        let first_narrow = self.held.len() - narrow;
        let after_gap = self.held.range(first_narrow..).rposition(|title| title.gap > spacing);
        // Narrow rows right under a table, with a gap after them, are its notes.
        let start = match after_gap {
            _ if self.section.header.is_empty() => first_narrow,
            Some(nth) => first_narrow + nth,
            None if header.gap > spacing => self.held.len(),
            None => first_narrow,
        };
        self.release(start);
        let is_first = self.section.header.is_empty();
        let corner = self.section.columns.first().filter(|_| is_first).map(|column| &*column.first_text);
        let title = self.held.front().and_then(|title| title.row.filled().next()).or(corner);
        let title = title.unwrap_or_default().to_owned();
        let first_row = self.held.front().unwrap_or(&header).row.number;
        let is_next = !is_first && self.starts_table(&header, under, &title, header.gap > spacing);
        if is_next && self.done.is_empty() && self.section.is_preamble_to(&header) {
            self.section = Section::default();
        } else if is_next {
            self.done.push(std::mem::replace(&mut self.section, Section { start: first_row, ..Section::default() }));
        }
        self.release(self.held.len());
        self.section.add(&header.row, &header.kinds, header.gap);
        if is_first || is_next {
            (self.section.title, self.section.header) = (title, header.row.texts().map(str::to_owned).collect());
        }
    }

    fn starts_table(&self, header: &Held, under: &[Kind], title: &str, is_after_gap: bool) -> bool {
        let section = &self.section;
        if section.data_rows == 0 || self.done.len() + 1 == MOST_TABLES {
            return false;
        } else if section.has_header_like(&header.row) {
            // With no title of its own, it is the next page, or the next of several files that were joined.
            let is_page =
                title.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| PAGE_WORDS.contains(&word));
            return !title.is_empty() && title != section.title && !is_page;
        }
        // `pending` in one column of numbers, in a row that is otherwise like the rest, names nothing.
        let has_numbers =
            |column: &usize| section.columns.get(*column).is_some_and(|column| column.values > column.labels);
        let is_row_of_data = header
            .kinds
            .iter()
            .enumerate()
            .any(|(column, kind)| matches!(kind, Kind::Number | Kind::Date) && has_numbers(&column));
        (is_after_gap || !title.is_empty()) && !is_row_of_data && header.heads(under).next().is_some()
    }

    /// Goes through the rows that it has not seen.
    pub fn tables(mut self, rows: &mut dyn Rows) -> AppResult<Vec<Area>> {
        if !self.is_complete {
            Watched { rows, layout: &mut self }.each(&mut |_| Ok(ControlFlow::Continue(())))?;
        }
        self.release(self.held.len());
        self.done.push(self.section);
        let ends = self.done.iter().skip(1).map(|next| next.start).chain([usize::MAX]);
        let (mut areas, mut names) = (Vec::new(), HashSet::new());
        for (section, end) in self.done.iter().zip(ends) {
            let blocks = section.blocks();
            for (nth, block) in blocks.iter().enumerate() {
                let corner = &section.columns[block.start];
                let is_title = blocks.len() > 1 && section.header.get(block.start) != Some(&corner.first_text);
                let title = if is_title {
                    &*corner.first_text
                } else if nth == 0 {
                    &section.title
                } else {
                    ""
                };
                let stem = match shorten(&one_line(&without_nul(title)), 60) {
                    untitled if untitled.is_empty() => format!("Table {}", areas.len() + 1),
                    title => title,
                };
                let mut candidates = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem} ({count})")));
                let name = candidates.find(|name| names.insert(name.clone())).unwrap_or_default();
                let columns =
                    if nth == 0 { 0 } else { block.start }..blocks.get(nth + 1).map_or(usize::MAX, |next| next.start);
                areas.push(Area { name, rows: section.start..end, columns });
            }
        }
        Ok(areas)
    }
}

/// Shows each row to a layout on its way, so that a file with one table needs no pass for that.
pub struct Watched<'a> {
    pub rows: &'a mut dyn Rows,
    pub layout: &'a mut Layout,
}

impl Rows for Watched<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let mut is_cut_short = false;
        self.rows.each(&mut |row| {
            if row.number > self.layout.last_row {
                self.layout.add(row);
            }
            visitor(row).inspect(|flow| is_cut_short = flow.is_break())
        })?;
        self.layout.is_complete |= !is_cut_short;
        Ok(())
    }
}

/// The rows of one area.
pub struct Within<'a> {
    pub rows: &'a mut dyn Rows,
    pub area: Area,
}

impl Rows for Within<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let (Area { rows, columns, .. }, mut part) = (&self.area, Row::default());
        self.rows.each(&mut |row| match row.number {
            number if number >= rows.end => Ok(ControlFlow::Break(())),
            number if number < rows.start => Ok(ControlFlow::Continue(())),
            _ if *columns == (0..usize::MAX) => visitor(row),
            number => {
                part.start(number);
                for index in columns.start..columns.end.min(row.cells.len()) {
                    part.put(index - columns.start, &row.cells[index], row.cell(index).origin);
                }
                part.visit(visitor)
            }
        })
    }
}
