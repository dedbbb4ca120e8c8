//! Further questions to the data, whose answers are notes on a result: what a join dropped or repeated, what a limit
//! cut, and what a filter missed for its capitals.

use serde_json::Value;

use super::scope::Relation;
use super::types::quoted;
use crate::domain::text::{counted_large, grouped, shorten};

/// How a note about a limit begins.
pub const OF_A_LIMIT: &str = "The limit";

pub struct Probe {
    pub sql: String,
    /// It is asked only if the result has this many rows.
    pub at_rows: Option<usize>,
    pub about: About,
}

pub enum About {
    Join(Join),
    Limit(usize),
    /// With the column's name.
    Capitals(String),
}

pub struct Join {
    pub left: String,
    pub right: String,
    pub kind: &'static str,
    /// Not where each aggregate takes cells of the right side alone.
    pub may_sum_left: bool,
    pub is_right_summed: bool,
    /// The datasets' columns that the right side has as they are.
    pub right_origins: Vec<(usize, usize)>,
}

impl Probe {
    pub(super) fn of_limit(whole: &str, limit: usize) -> Self {
        Self { sql: format!("SELECT count(*) FROM ({whole})"), at_rows: Some(limit), about: About::Limit(limit) }
    }

    /// `left` is the `FROM` up to it.
    pub(super) fn of_join(
        left: &str,
        Relation { sql, alias, is_stored, .. }: &Relation,
        condition: &str,
        join: Join,
    ) -> Self {
        let numbered =
            if *is_stored { sql.clone() } else { format!("(SELECT *, row_number() OVER () AS rowid FROM {sql})") };
        let sql = format!(
            "SELECT (SELECT count(*){left}), (SELECT count(*) FROM {sql}), count(*), count({alias}.rowid), count(DISTINCT {alias}.rowid)\
             {left} LEFT JOIN {numbered} AS {alias} ON {condition}"
        );
        Self { sql, at_rows: None, about: About::Join(join) }
    }

    pub(super) fn of_capitals((dataset, column): (usize, usize), name: &str, wanted: &[&str]) -> Self {
        let list =
            |change: fn(&str) -> String| wanted.iter().map(|text| quoted(&change(text))).collect::<Vec<_>>().join(", ");
        // SQLite's own is much quicker, and knows only ASCII.
        let folded = if wanted.iter().all(|text| text.is_ascii()) {
            format!("c{column} COLLATE NOCASE")
        } else {
            format!("lowered(c{column})")
        };
        let (exact, lowered) = (list(str::to_owned), list(str::to_lowercase));
        let sql = format!(
            "SELECT c{column} FROM d{dataset} WHERE {folded} IN ({lowered}) AND c{column} NOT IN ({exact}) LIMIT 1"
        );
        Self { sql, at_rows: None, about: About::Capitals(name.into()) }
    }

    /// `answer` is its first row, or `None` if it took too long.
    pub fn notes(&self, answer: Option<&[Value]>) -> Vec<String> {
        let counts: Vec<_> = answer.into_iter().flatten().map(|count| count.as_f64().unwrap_or(0.0) as usize).collect();
        match (&self.about, answer, &counts[..]) {
            (About::Join(join), _, &[left, right, rows, matches, right_used]) => {
                join.notes([left, right, rows, matches, right_used])
            }
            (About::Join(Join { left, right, .. }), None, _) => {
                vec![format!("There was no time to count whether joining {left} and {right} drops or repeats rows.")]
            }
            (About::Limit(limit), _, &[all]) if all > *limit => {
                vec![format!("{OF_A_LIMIT} keeps {} of {}.", grouped(&limit.to_string()), counted_large(all, "row"))]
            }
            (About::Limit(_), None, _) => vec![format!("{OF_A_LIMIT} may leave out rows.")],
            (About::Capitals(column), Some([Value::String(cell)]), _) => vec![format!(
                "“{column}” also has “{}”, which the filter takes for another value because of its capitals.",
                shorten(cell, 40)
            )],
            _ => Vec::new(),
        }
    }
}

impl Join {
    /// `rows` are those of a left join. The counts are from before any `WHERE`.
    fn notes(&self, [left_rows, right_rows, rows, matches, right_used]: [usize; 5]) -> Vec<String> {
        let Self { left, right, kind, is_right_summed, .. } = self;
        let mut notes = Vec::new();
        let sides = [
            (rows - matches, left_rows, left, right, ["LEFT", "FULL"]),
            (right_rows - right_used, right_rows, right, left, ["RIGHT", "FULL"]),
        ];
        for (lost, of, own, other, keeps) in sides.into_iter().filter(|side| side.0 > 0) {
            let share = format!("{} of the {} of {own}", grouped(&lost.to_string()), counted_large(of, "row"));
            if keeps.contains(kind) {
                notes.push(format!("The join finds no match in {other} for {share}."));
            } else if *kind == "INNER" {
                notes.push(format!("The join drops {share}, for lack of a match in {other}."));
            }
        }
        let repeats = |own: &str, matched: usize| {
            let (matched, made) = (counted_large(matched, "row"), counted_large(matches, "row"));
            format!(
                "The join repeats rows of {own}: {matched} became {made}, so a sum of its columns counts them more than once."
            )
        };
        notes.extend((rows > left_rows && self.may_sum_left).then(|| repeats(left, left_rows - (rows - matches))));
        notes.extend((matches > right_used && *is_right_summed).then(|| repeats(right, right_used)));
        notes
    }
}
