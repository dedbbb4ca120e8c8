//! A slide's text as paragraphs and its tables as cells, with the room that they take. `style/slides.css` and the
//! PowerPoint writer set them by the same numbers.

use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node};

use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown;
use crate::server::render::measure::{self, Column};

/// These are in ems.
pub const LINE: f64 = 1.2;
pub const GAP: f64 = 0.5;
pub const INDENT: f64 = 1.3;
pub const CODE: f64 = 0.75;
pub const CELL_PADDING: (f64, f64) = (0.5, 0.3);
/// For bold words, and for a font that stands in for Arial.
const ALLOWANCE: f64 = 1.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    None,
    Bullet,
    /// With the number that its list starts at.
    Number(usize),
    Task(bool),
}

pub struct Paragraph<'a> {
    pub node: Node<'a>,
    /// How many lists and quotes it is in.
    pub depth: usize,
    pub marker: Marker,
    pub is_quoted: bool,
}

pub fn paragraphs(root: Node<'_>) -> Vec<Paragraph<'_>> {
    fn add<'a>(all: &mut Vec<Paragraph<'a>>, parent: Node<'a>, depth: usize, mut marker: Marker, is_quoted: bool) {
        for node in parent.children() {
            match &node.data().value {
                NodeValue::BlockQuote if depth < MARKDOWN_DEPTH => add(all, node, depth + 1, Marker::None, true),
                NodeValue::List(list) if depth < MARKDOWN_DEPTH => {
                    for item in node.children() {
                        let marker = match (&item.data().value, list.list_type) {
                            (NodeValue::TaskItem(task), _) => Marker::Task(task.symbol.is_some()),
                            (_, ListType::Bullet) => Marker::Bullet,
                            (_, ListType::Ordered) => Marker::Number(list.start),
                        };
                        add(all, item, depth + 1, marker, is_quoted);
                    }
                }
                NodeValue::Table(_) => {
                    all.extend(node.children().map(|node| Paragraph { node, depth, marker, is_quoted }))
                }
                NodeValue::ThematicBreak(_) | NodeValue::LinkReferenceDefinition(_) => {}
                _ => all.push(Paragraph { node, depth, marker, is_quoted }),
            }
            marker = Marker::None;
        }
    }
    let mut all = Vec::new();
    add(&mut all, root, 0, Marker::None, false);
    all
}

/// What a part's height depends on, so that it can be tried at many sizes.
pub enum Measured {
    /// Each paragraph's words, its depth, and whether it is code.
    Text(Vec<(String, usize, bool)>),
    Table {
        rows: Vec<Vec<String>>,
        columns: Vec<Column>,
    },
}

impl Measured {
    pub fn text(text: &str) -> Self {
        let measured = |Paragraph { node, depth, .. }| {
            let is_code = matches!(node.data().value, NodeValue::CodeBlock(_));
            let words = measure::lines_of(node);
            // Every letter of code is as wide as a digit.
            (if is_code { words.replace(|c: char| c.is_ascii() && c != '\n', "0") } else { words }, depth, is_code)
        };
        Self::Text(paragraphs(markdown::parse(&Arena::new(), text)).into_iter().map(measured).collect())
    }

    pub fn table(text: &str) -> Self {
        let arena = Arena::new();
        let rows = markdown::parse(&arena, text).children().flat_map(|table| table.children());
        let rows: Vec<Vec<_>> = rows.map(|row| row.children().map(measure::lines_of).collect()).collect();
        let column = |nth: usize| Column::of(rows.iter().filter_map(|row| row.get(nth)).map(String::as_str));
        Self::Table { columns: (0..rows.first().map_or(0, Vec::len)).map(column).collect(), rows }
    }

    /// Whether no word has to be broken.
    pub fn fits_across(&self, size: f64, width: f64) -> bool {
        let Self::Table { columns, .. } = self else { return true };
        columns.iter().map(|column| (column.least + 2.0 * CELL_PADDING.0) * size).sum::<f64>() <= width
    }

    /// A table's, of which there are none for a text.
    pub fn widths(&self, size: f64, width: f64) -> Vec<f64> {
        let Self::Table { columns, .. } = self else { return Vec::new() };
        measure::stretched(&measure::widths(columns, size, CELL_PADDING.0 * size, width), width)
    }

    /// Of each paragraph or row.
    pub fn heights(&self, size: f64, width: f64) -> Vec<f64> {
        let height = |words: &str, size: f64, width: f64| measure::lines(words, width / size) * LINE * size;
        match self {
            Self::Text(paragraphs) => {
                let of_one = |(nth, (words, depth, is_code)): (usize, &(String, usize, bool))| {
                    let width = (width - *depth as f64 * INDENT * size) / ALLOWANCE;
                    let own =
                        if *is_code { height(words, size * CODE, width / 1.07) } else { height(words, size, width) };
                    own + if nth > 0 { GAP * size } else { 0.0 }
                };
                paragraphs.iter().enumerate().map(of_one).collect()
            }
            Self::Table { rows, .. } => {
                let widths = self.widths(size, width);
                let of_cell =
                    |(words, width): (&String, &f64)| height(words, size, width - 2.0 * CELL_PADDING.0 * size);
                let of_row = |row: &Vec<String>| row.iter().zip(&widths).map(of_cell).fold(0.0, f64::max);
                rows.iter().map(|row| of_row(row) + 2.0 * CELL_PADDING.1 * size + 1.0).collect()
            }
        }
    }

    pub fn height(&self, size: f64, width: f64) -> f64 {
        self.heights(size, width).into_iter().sum()
    }
}
