//! Figures that are typed out beside live numbers, and so stay as they are when their table changes.

use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use crate::domain::data::style::Style;
use crate::domain::data::table::Table;
use crate::domain::text::markdown::{self, Places};

/// With fewer, a figure is a cell's value by chance too often.
const FEWEST_DIGITS: usize = 3;
const MOST_FIGURES: usize = 200;
/// A larger table has nearly any figure somewhere.
const MOST_CELLS: usize = 500;

/// The tables and charts that a text draws on.
#[derive(Default)]
pub struct Cells {
    now: Vec<Table>,
    earlier: Vec<Table>,
}

impl Cells {
    pub fn is_of_use(table: &Table) -> bool {
        table.rows.len() * table.columns.len() <= MOST_CELLS
    }

    /// One table's versions, the latest first. If that one cannot be compared, nothing is known of what has changed.
    pub fn add(&mut self, versions: Vec<Table>) {
        let mut versions = versions.into_iter().take_while(Self::is_of_use);
        self.now.extend(versions.next());
        self.earlier.extend(versions);
    }
}

/// The figures that were a cell's value and are none's now, each with the bytes of the words that it stands in.
pub fn outdated(text: &str, Cells { now, earlier }: &Cells) -> Vec<(String, Range<usize>)> {
    if earlier.is_empty() {
        return Vec::new();
    }
    let (arena, places) = (Arena::new(), Places::new(text));
    let is_linked = |node: &Node| {
        node.ancestors().any(|outer| matches!(outer.data().value, NodeValue::Link(_) | NodeValue::Image(_)))
    };
    let in_node = |node: Node| match &node.data().value {
        NodeValue::Text(words) => figures(words).map(|figure| (figure, places.of(node))).collect(),
        _ => Vec::new(),
    };
    let nodes = markdown::parse_for_places(&arena, text).descendants();
    let is_in = |tables: &[Table], figure: &str| tables.iter().any(|table| has(table, figure));
    let all = nodes.filter(|node| !is_linked(node)).flat_map(in_node).take(MOST_FIGURES);
    all.filter(|(figure, _)| is_in(earlier, figure) && !is_in(now, figure)).collect()
}

/// Each with the word after it where that scales it, as "million" does.
fn figures(words: &str) -> impl Iterator<Item = String> {
    let words: Vec<_> =
        words.split_whitespace().map(|word| word.trim_matches(|c| ".,;:!?()“”\"".contains(c))).collect();
    (0..words.len()).filter_map(move |nth| {
        let is_year = words[nth].parse().is_ok_and(|year: u32| (1900..2200).contains(&year));
        let is_figure = !is_year && words[nth].matches(|c: char| c.is_ascii_digit()).count() >= FEWEST_DIGITS;
        let scale = words.get(nth + 1).filter(|next| Style::is_scale(next));
        is_figure.then(|| scale.map_or(words[nth].into(), |scale| format!("{} {scale}", words[nth])))
    })
}

fn has(table: &Table, figure: &str) -> bool {
    (0..table.columns.len()).any(|column| {
        let styles = Style::of(figure, table, column);
        // A sentence may say "fell" in place of the sign.
        let fits = |value: f64| styles.iter().any(|style| style.fits(value) || style.fits(-value));
        table.rows.iter().filter_map(|row| row[column].as_f64()).any(fits)
    })
}

#[test]
fn a_figure_is_outdated_if_only_an_earlier_version_has_it() {
    let table = |cells: [f64; 4]| Table::new(vec!["N".into()], cells.map(|cell| vec![cell.into()]).into());
    let cells = Cells {
        now: vec![table([32_000.0, 500.0, 1.0, 2.0])],
        earlier: vec![table([32_524.0, 500.0, 2026.0, -0.125])],
    };
    let text = "Costs were €32,524 (32.5 thousand), or [32,524](artifact:1?column=N), in 2026. 500 shops fell by 12.5%, and 999 rose.";
    let found: Vec<_> = outdated(text, &cells).into_iter().map(|(figure, _)| figure).collect();
    assert_eq!(found, ["€32,524", "32.5 thousand", "12.5%"]);
}

#[test]
fn a_table_that_has_grown_too_large_outdates_nothing() {
    let table = |rows| Table::new(vec!["N".into()], vec![vec![32_524.into()]; rows]);
    let mut cells = Cells::default();
    cells.add(vec![table(MOST_CELLS + 1), table(1)]);
    assert_eq!(outdated("It is 32,524.", &cells), []);
}
