//! Numbers as models write them: `"$1,200"`, `"45%"`, `"(12)"`, `"1.5M"`.

use serde_json::Value;

/// Past this, the arithmetic of an axis overflows.
const LARGEST: f64 = 1e100;

pub enum Cell {
    Number(f64),
    Gap,
    Other,
}

pub fn read(value: &Value) -> Cell {
    let number = match value {
        Value::Null => return Cell::Gap,
        Value::Number(number) => number.as_f64(),
        Value::String(text) => match &*text.trim().to_lowercase() {
            "" | "-" | "–" | "—" | "?" | "n/a" | "na" | "null" | "none" | "tbd" | "unknown" => return Cell::Gap,
            _ => parse(text),
        },
        _ => None,
    };
    number.filter(|number| number.abs() <= LARGEST).map_or(Cell::Other, Cell::Number)
}

/// Where one cell shows that points group the thousands, as `1.200.000` does, `1.200` is read so too.
pub fn with_one_notation(cells: &mut [Value]) {
    let groups_by_points = |text: &str| {
        parse(text).is_some()
            && (text.matches('.').count() > 1 || (text.contains('.') && text.rfind(',') > text.rfind('.')))
    };
    if cells.iter().filter_map(Value::as_str).any(groups_by_points) {
        for cell in cells {
            let plain =
                cell.as_str().map(|text| text.replace('.', " ").replace(',', ".")).filter(|text| parse(text).is_some());
            plain.into_iter().for_each(|text| *cell = text.into());
        }
    }
}

/// Whole numbers stay whole in JSON.
pub fn to_json(value: Option<f64>) -> Value {
    match value {
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => (whole as i64).into(),
        other => other.into(),
    }
}

fn parse(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let (text, sign) = match text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
        Some(inner) => (inner, -1.0),
        None => (&*text, 1.0),
    };
    let bare = text.replace(|c| "$€£¥₹₩%".contains(c), "");
    let bare = bare.trim();
    let suffixes = [
        ("thousand", "e3"),
        ("million", "e6"),
        ("billion", "e9"),
        ("trillion", "e12"),
        ("bn", "e9"),
        ("k", "e3"),
        ("K", "e3"),
        ("M", "e6"),
        ("B", "e9"),
    ];
    // Except on money, a small `m` may be metres or minutes.
    let of_money = text.contains(['$', '€', '£']).then_some([("m", "e6"), ("b", "e9")]);
    let (digits, exponent) = (suffixes.into_iter().chain(of_money.into_iter().flatten()))
        .find_map(|(suffix, exponent)| Some((bare.strip_suffix(suffix)?.trim_end(), exponent)))
        .unwrap_or((bare, ""));
    let number: f64 = (ungrouped(digits)? + exponent).parse().ok()?;
    Some(sign * number)
}

/// Drops thousands marks and makes a decimal comma a point. `1,200` is 1200 and `1.200` is 1.2.
fn ungrouped(digits: &str) -> Option<String> {
    let last_mark = digits.rfind([',', '.']);
    let decimal = last_mark.filter(|at| {
        let (whole, mark, fraction) = (&digits[..*at], &digits[*at..=*at], &digits[at + 1..]);
        let groups = mark == ","
            && fraction.len() == 3
            && !whole.contains('.')
            && !whole.trim_start_matches(['-', '0']).is_empty();
        !whole.contains(mark) && !groups
    });
    let (whole, fraction) = decimal.map_or((digits, None), |at| (&digits[..at], Some(&digits[at + 1..])));
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    // Groups of three, or of two before the last as in India. `1,2,3` is a list, not a number.
    let regular = groups[1..]
        .iter()
        .rev()
        .enumerate()
        .all(|(from_end, group)| group.len() == 3 || (from_end > 0 && group.len() == 2));
    regular.then(|| fraction.map_or_else(|| groups.concat(), |fraction| format!("{}.{fraction}", groups.concat())))
}
