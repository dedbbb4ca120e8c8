//! About how much room words take in Arial, for the formats that are laid out with no browser. Widths are in ems.

use comrak::Node;
use comrak::nodes::NodeValue;
use unicode_width::UnicodeWidthChar;

use crate::domain::text::markdown::html::plain_tag;

/// A longer word, such as an address, is broken, and a cell of more is wrapped.
const LONGEST_WORD: f64 = 11.0;
const LONGEST_CELL: f64 = 24.0;
/// Sentences are not squeezed to one word a line.
const LEAST_FOR_SENTENCES: f64 = 7.0;

fn of_char(c: char) -> f64 {
    match c {
        ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '|' | '/' => 0.28,
        'r' | '(' | ')' | '-' | '“' | '”' => 0.35,
        'm' | 'M' | 'W' | '%' | '@' | '—' | '…' => 0.92,
        _ if c.is_uppercase() || c == 'w' => 0.72,
        _ => [0.0, 0.56, 1.0][c.width().unwrap_or(0).min(2)],
    }
}

pub fn width(text: &str) -> f64 {
    text.chars().map(of_char).sum()
}

/// By its first letter.
pub fn is_rtl(text: &str) -> bool {
    unicode_bidi::get_base_direction_full(&*text.replace(|c| c > '\u{fffff}', "")) == unicode_bidi::Direction::Rtl
}

/// The pieces between which a line can break.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(|c: char| c == ' ' || c.width() == Some(2))
}

pub fn lines(text: &str, room: f64) -> f64 {
    let of_line = |line: &str| {
        let (mut lines, mut used) = (1.0, 0.0);
        for piece in pieces(line) {
            if used > 0.0 && used + width(piece.trim_end()) > room {
                (lines, used) = (lines + 1.0, 0.0);
            }
            let broken = ((width(piece.trim_end()) / room.max(1.0)).ceil() - 1.0).max(0.0);
            (lines, used) = (lines + broken, used + width(piece) - broken * room);
        }
        lines
    };
    text.split('\n').map(of_line).sum()
}

/// A node's words as they are shown, with their line ends.
pub fn lines_of(node: Node<'_>) -> String {
    let mut text = String::new();
    for inner in node.descendants() {
        match &inner.data().value {
            NodeValue::Text(words) => text += words,
            NodeValue::Code(code) => text += &code.literal,
            NodeValue::CodeBlock(code) => text += code.literal.trim_end(),
            NodeValue::HtmlBlock(html) => text += html.literal.trim_end(),
            NodeValue::HtmlInline(html) => {
                text += plain_tag(html).map_or(html, |(tag, _)| if tag == "br" { "\n" } else { "" })
            }
            NodeValue::Math(math) if math.display_math => {
                text += &"\n".repeat(1 + 2 * math.literal.matches(r"\\").count())
            }
            NodeValue::Math(math) => text.extend(math.literal.chars().filter(|c| !r"\{}^_".contains(*c))),
            NodeValue::LineBreak => text += "\n",
            _ => {}
        }
    }
    text
}

/// How wide a table's column must be, and would like to be.
#[derive(Clone, Copy, Default)]
pub struct Column {
    pub least: f64,
    wanted: f64,
}

impl Column {
    /// The first cell is the header, which is bold.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut column = Self { least: 1.0, wanted: 1.0 };
        for (nth, line) in cells.enumerate().flat_map(|(nth, cell)| cell.split('\n').map(move |line| (nth, line))) {
            let weight = if nth == 0 { 1.1 } else { 1.03 };
            let (whole, word) =
                (width(line) * weight, pieces(line).map(|piece| width(piece.trim_end())).fold(0.0, f64::max));
            let sentences = if nth == 0 { 0.0 } else { whole.min(LEAST_FOR_SENTENCES) };
            column.least = column.least.max((word * weight).min(LONGEST_WORD)).max(sentences);
            column.wanted = column.wanted.max(whole.min(LONGEST_CELL));
        }
        column
    }
}

/// In points, for type of `size`. A table that needs most of the `room` takes it all.
pub fn widths(columns: &[Column], size: f64, padding: f64, room: f64) -> Vec<f64> {
    let in_points = |of: fn(&Column) -> f64| columns.iter().map(move |column| of(column) * size + 2.0 * padding);
    let (least, wanted) = (in_points(|column| column.least), in_points(|column| column.wanted));
    let (all_least, all_wanted) = (least.clone().sum::<f64>(), wanted.clone().sum::<f64>());
    if all_wanted <= room {
        let stretch = (room / all_wanted).min(1.6);
        return wanted.map(|width| width * stretch).collect();
    } else if all_least >= room {
        return least.map(|width| width * room / all_least).collect();
    }
    let share = (room - all_least) / (all_wanted - all_least);
    least.zip(wanted).map(|(least, wanted)| least + (wanted - least) * share).collect()
}

pub fn stretched(widths: &[f64], room: f64) -> Vec<f64> {
    let all: f64 = widths.iter().sum();
    widths.iter().map(|width| width * room / all).collect()
}
