//! The functions of one row.

use sqlparser::ast::Expr;

use super::expressions::{cast, joined};
use super::operators::{IN_DAYS, moved, span};
use super::scope::Scope;
use super::types::{DAY, MOMENT, Type, Typed, quoted, unified};
use super::{Compiler, aggregates, refusal, shown};
use crate::domain::data::date;
use crate::domain::error::{AppError, AppResult};
use crate::server::dataset::engine::{DATE_PARTS, DATE_UNITS};

use Type::{Number as N, Text as T};

/// Its names, the function that it is in SQLite, its arguments' types, the values of those that may be left out, and
/// its result. Any value serves as text.
type Plain = (&'static [&'static str], &'static str, &'static [Type], &'static [&'static str], Type);

const PLAIN: [Plain; 28] = [
    (&["abs"], "abs", &[N], &[], N),
    (&["sign"], "sign", &[N], &[], N),
    (&["round"], "rounded", &[N, N], &["0"], N),
    (&["trunc"], "truncated", &[N, N], &["0"], N),
    (&["ceil", "ceiling"], "rounded_up", &[N], &[], N),
    (&["floor"], "rounded_down", &[N], &[], N),
    (&["sqrt"], "raised", &[N, N], &["0.5"], N),
    (&["power", "pow"], "raised", &[N, N], &[], N),
    (&["exp"], "exponential", &[N], &[], N),
    (&["ln"], "natural_log", &[N], &[], N),
    (&["log10"], "log_to_base", &[N, N], &["10"], N),
    (&["log2"], "log_to_base", &[N, N], &["2"], N),
    (&["mod"], "remainder", &[N, N], &[], N),
    (&["lower"], "lowered", &[T], &[], T),
    (&["upper"], "uppered", &[T], &[], T),
    (&["length", "char_length"], "length", &[T], &[], N),
    (&["substr", "substring"], "substr", &[T, N, N], &["1000000000"], T),
    (&["left"], "left_part", &[T, N], &[], T),
    (&["right"], "right_part", &[T, N], &[], T),
    (&["split_part"], "split_part", &[T, T, N], &[], T),
    (&["replace"], "replace", &[T, T, T], &[], T),
    (&["strpos", "instr"], "instr", &[T, T], &[], N),
    (&["trim", "btrim"], "trim", &[T, T], &["' '"], T),
    (&["ltrim"], "ltrim", &[T, T], &["' '"], T),
    (&["rtrim"], "rtrim", &[T, T], &["' '"], T),
    (&["make_date"], "make_date", &[N, N, N], &[], DAY),
    (&["hours"], "hours", &[T], &[], N),
    (&["lpad"], "padded", &[T, N, T], &["' '"], T),
];
const OTHERS: [&str; 12] = [
    "coalesce",
    "nullif",
    "greatest",
    "least",
    "concat",
    "log",
    "date_trunc",
    "date_part",
    "to_char",
    "date",
    "strftime",
    "current_date",
];

pub fn wrong_count(name: &str, given: usize) -> AppError {
    refusal(format!("{name} does not take {}.", crate::domain::text::counted(given, "argument")))
}

fn unknown(name: &str) -> AppError {
    let mut known: Vec<_> = PLAIN.iter().map(|plain| plain.0[0]).chain(OTHERS).chain(aggregates::names()).collect();
    known.sort_by(|a, b| strsim::jaro_winkler(b, name).total_cmp(&strsim::jaro_winkler(a, name)));
    refusal(format!(
        "Tandem's SQL has no function {}. It has most of PostgreSQL's; the nearest are {}.",
        shown(&name),
        known[..5].join(", ")
    ))
}

impl Compiler<'_> {
    fn word(&mut self, expr: &Expr, scope: &Scope) -> AppResult<String> {
        self.expr(expr, scope)?
            .literal
            .ok_or_else(|| refusal(format!("{} must be text in 'single quotes'.", shown(expr))))
    }

    pub(super) fn scalar(&mut self, name: &str, arguments: &[&Expr], scope: &Scope) -> AppResult<Typed> {
        if let Some((_, function, kinds, usual, result)) = PLAIN.iter().find(|plain| plain.0.contains(&name)) {
            let left_out = kinds.len().checked_sub(arguments.len()).filter(|count| *count <= usual.len());
            let left_out = left_out.ok_or_else(|| wrong_count(name, arguments.len()))?;
            let (mut written, noted) = (Vec::new(), self.notes.len());
            for (argument, kind) in arguments.iter().zip(*kinds) {
                written.push(if *kind == T {
                    self.expr(argument, scope)?.as_text()
                } else {
                    self.typed(argument, *kind, scope)?.sql
                });
            }
            if ["rounded_up", "rounded_down", "truncated"].contains(function) {
                self.forget_fractions(noted);
            }
            written.extend(usual[..left_out].iter().map(|value| (*value).to_owned()));
            return Ok(Typed::new(format!("{function}({})", written.join(", ")), *result));
        }
        match (name, arguments) {
            ("coalesce" | "ifnull" | "greatest" | "least", [_, ..]) | ("nullif", [_, _]) => {
                let (values, kind) = unified(self.each(arguments.iter().copied(), scope)?)?;
                let sql = if name == "nullif" {
                    format!("nullif({})", joined(&values))
                } else {
                    format!("{}({}, NULL)", name.replace("ifnull", "coalesce"), joined(&values))
                };
                Ok(Typed::new(sql, kind))
            }
            ("concat", [_, ..]) => {
                let parts: Vec<_> =
                    self.each(arguments.iter().copied(), scope)?.iter().map(|(part, _)| part.as_text()).collect();
                Ok(Typed::new(format!("concat({})", parts.join(", ")), T))
            }
            ("log", [_]) => self.scalar("log10", arguments, scope),
            ("log", [base, of]) => self.scalar("log10", &[of, base], scope),
            _ => self.of_dates(name, arguments, scope),
        }
    }

    /// PostgreSQL's, and those of SQLite that models write by habit.
    fn of_dates(&mut self, name: &str, arguments: &[&Expr], scope: &Scope) -> AppResult<Typed> {
        match (name, arguments) {
            ("date_part", [part, of]) => self.word(part, scope).and_then(|part| self.date_part(&part, of, scope)),
            ("year" | "quarter" | "month" | "day" | "hour", [of]) => self.date_part(name, of, scope),
            ("date_trunc", [unit, of]) => {
                self.word(unit, scope).and_then(|unit| start_of(&unit, &self.typed(of, DAY, scope)?))
            }
            ("to_char", [of, pattern]) | ("strftime", [pattern, of]) => {
                let value = self.expr(of, scope)?;
                if value.kind == N && name == "to_char" {
                    return Err(refusal(
                        "to_char writes only dates. Leave a number as it is, and give its column a format.",
                    ));
                }
                let (of, pattern) = (value.into_a(DAY, of)?, self.word(pattern, scope)?);
                let pattern = if name == "to_char" { as_strftime(&pattern)? } else { pattern };
                chrono::format::StrftimeItems::new(&pattern)
                    .parse()
                    .map_err(|_| refusal(format!("{} is no format of a date.", shown(&pattern))))?;
                Ok(Typed::new(format!("date_written({}, {})", of.sql, quoted(&pattern)), T))
            }
            ("date", [of, changes @ ..]) => {
                let mut day = cast(self.expr(of, scope)?, of, "date", false)?;
                for change in changes {
                    let words = self.word(change, scope)?;
                    day = match (words.strip_prefix("start of "), span(&words)) {
                        (Some(unit), _) => start_of(unit, &day)?,
                        (_, Some(by)) => moved(&day, by),
                        _ => {
                            return Err(refusal(format!(
                                "{} is no change to a date. Add an INTERVAL, or use date_trunc.",
                                shown(change)
                            )));
                        }
                    };
                }
                Ok(day)
            }
            ("julianday", [of]) => {
                Ok(Typed::new(format!("({} / 86400.0 + 2440587.5)", self.typed(of, DAY, scope)?.sql), N))
            }
            ("current_date" | "now" | "current_timestamp", []) => {
                let now = Typed::number(date::seconds(chrono::Utc::now().naive_utc()).floor(), MOMENT);
                if name == "current_date" { start_of("day", &now) } else { Ok(now) }
            }
            ("age" | "datediff" | "date_diff" | "timestampdiff", _) => Err(refusal(format!(
                "Tandem's SQL has no {name}. later - earlier gives the days. For calendar months, write (year(later) - year(earlier)) * 12 + month(later) - month(earlier)."
            ))),
            _ if OTHERS.contains(&name) => Err(wrong_count(name, arguments.len())),
            _ => Err(unknown(name)),
        }
    }

    pub(super) fn date_part(&mut self, part: &str, of: &Expr, scope: &Scope) -> AppResult<Typed> {
        let (part, value) = (among(&DATE_PARTS, part)?, self.expr(of, scope)?);
        // To PostgreSQL, the time between two dates is an interval.
        let sql = match (part, value.kind == N && value.sql.ends_with(IN_DAYS)) {
            ("day", true) => format!("truncated({}, 0)", value.sql),
            ("epoch", true) => format!("({} * 86400.0)", value.sql),
            _ => format!("date_part('{part}', {})", value.into_a(DAY, of)?.sql),
        };
        Ok(Typed::new(sql, N))
    }
}

fn among(known: &[&'static str], given: &str) -> AppResult<&'static str> {
    let found = known.iter().find(|word| word.eq_ignore_ascii_case(given.trim_end_matches(['s', 'S'])));
    found
        .copied()
        .ok_or_else(|| refusal(format!("{} is no part of a date. There are {}.", shown(&given), known.join(", "))))
}

fn start_of(unit: &str, of: &Typed) -> AppResult<Typed> {
    let unit = among(&DATE_UNITS, unit)?;
    Ok(Typed::new(
        format!("date_start('{unit}', {})", of.sql),
        if ["hour", "minute"].contains(&unit) { MOMENT } else { DAY },
    ))
}

/// Names are not padded with spaces, as PostgreSQL's are.
fn as_strftime(mut pattern: &str) -> AppResult<String> {
    const FIELDS: [(&str, &str); 17] = [
        ("YYYY", "%Y"),
        ("IYYY", "%G"),
        ("YY", "%y"),
        ("MONTH", "%B"),
        ("MON", "%b"),
        ("FMMM", "%-m"),
        ("FMDD", "%-d"),
        ("MM", "%m"),
        ("DD", "%d"),
        ("DAY", "%A"),
        ("DY", "%a"),
        ("IW", "%V"),
        ("HH24", "%H"),
        ("MI", "%M"),
        ("SS", "%S"),
        ("Q", "%q"),
        ("FM", ""),
    ];
    let mut written = String::new();
    while let Some(first) = pattern.chars().next() {
        let field = FIELDS
            .iter()
            .find(|(name, _)| pattern.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)));
        let (text, rest) = match (field, pattern.strip_prefix('"').and_then(|rest| rest.split_once('"'))) {
            (Some((name, field)), _) => ((*field).to_owned(), &pattern[name.len()..]),
            (_, Some((text, rest))) => (text.replace('%', "%%"), rest),
            _ if first.is_ascii_alphabetic() => {
                return Err(refusal(format!(
                    "to_char has no field {}. Use YYYY, MM, DD, Q, Mon or IW, and \"double quotes\" around other letters.",
                    shown(&pattern)
                )));
            }
            _ => (first.to_string().replace('%', "%%"), &pattern[first.len_utf8()..]),
        };
        written += &text;
        pattern = rest;
    }
    Ok(written)
}
