//! Arithmetic on numbers and dates, and comparisons.

use sqlparser::ast::{BinaryOperator as Op, Expr, Interval};

use super::expressions::constant;
use super::probes::Probe;
use super::scope::Scope;
use super::types::{DAY, MOMENT, Type, Typed, quoted, unified};
use super::{Compiler, refusal, shown, unsupported};
use crate::domain::data::date;
use crate::domain::error::AppResult;
use crate::server::dataset::time;

/// How the SQL for the days between two dates ends.
pub const IN_DAYS: &str = " / 86400.0)";
/// How it starts where only one of them has a time of day.
const WITH_PART_DAYS: &str = "(0.0 + ";
const PART_DAYS: &str = "One of two dates has times of day, so the days between them have fractions, and 30.5 is in neither 0–30 nor 31–60. Cast it with ::date.";
const NO_QUARTERS: &str =
    "Division keeps the fraction, so this gives no quarters. Put floor around it, or use extract(quarter from …).";

/// As months and seconds.
pub fn interval(interval: &Interval) -> AppResult<(f64, f64)> {
    let unit = interval.leading_field.as_ref().map(ToString::to_string).unwrap_or_default();
    let text = format!("{} {unit}", interval.value.to_string().trim_matches('\''));
    span(&text)
        .ok_or_else(|| refusal(format!("{} is no interval. Write it like INTERVAL '3 months'.", shown(interval))))
}

/// `1 year 2 days`.
pub fn span(text: &str) -> Option<(f64, f64)> {
    let (text, mut whole) = (text.to_lowercase(), (0.0, 0.0));
    let words: Vec<_> = text.split_whitespace().collect();
    for pair in words.chunks(2) {
        let count = f64::from(pair[0].parse::<i32>().ok()?);
        match pair.get(1)?.trim_end_matches('s') {
            "year" => whole.0 += count * 12.0,
            "quarter" => whole.0 += count * 3.0,
            "month" | "mon" => whole.0 += count,
            "week" => whole.1 += count * 7.0 * date::DAY,
            "day" => whole.1 += count * date::DAY,
            "hour" => whole.1 += count * 3_600.0,
            "minute" | "min" => whole.1 += count * 60.0,
            "second" => whole.1 += count,
            _ => return None,
        }
    }
    (!words.is_empty()).then_some(whole)
}

pub fn moved(start: &Typed, (months, seconds): (f64, f64)) -> Typed {
    let sql = if months == 0.0 { start.sql.clone() } else { format!("add_months({}, {months:?})", start.sql) };
    Typed::new(format!("({sql} + {seconds:?})"), if seconds % date::DAY == 0.0 { start.kind } else { MOMENT })
}

impl Compiler<'_> {
    pub(super) fn binary(&mut self, left: &Expr, op: &Op, right: &Expr, scope: &Scope) -> AppResult<Typed> {
        let (sql, kind) = match op {
            Op::And | Op::Or => {
                (format!("({} {op} {})", self.condition(left, scope)?, self.condition(right, scope)?), Type::Boolean)
            }
            Op::Eq | Op::NotEq | Op::Lt | Op::LtEq | Op::Gt | Op::GtEq => {
                let sides = self.compared([left, right], &op.to_string(), scope)?;
                (format!("({} {op} {})", sides[0].sql, sides[1].sql), Type::Boolean)
            }
            Op::StringConcat => (
                format!("({} || {})", self.expr(left, scope)?.as_text(), self.expr(right, scope)?.as_text()),
                Type::Text,
            ),
            Op::PGRegexMatch | Op::PGRegexIMatch | Op::PGRegexNotMatch | Op::PGRegexNotIMatch => {
                let (text, pattern) = (self.expr(left, scope)?.as_text(), self.typed(right, Type::Text, scope)?.sql);
                let not = if matches!(op, Op::PGRegexNotMatch | Op::PGRegexNotIMatch) { "NOT " } else { "" };
                let flags = if matches!(op, Op::PGRegexIMatch | Op::PGRegexNotIMatch) { "'(?i)' || " } else { "" };
                (format!("({not}is_match({text}, {flags}{pattern}))"), Type::Boolean)
            }
            Op::Plus | Op::Minus | Op::Multiply | Op::Divide | Op::Modulo | Op::PGExp => {
                return self.arithmetic(left, op, right, scope);
            }
            other => return Err(unsupported(other)),
        };
        Ok(Typed::new(sql, kind))
    }

    fn arithmetic(&mut self, left: &Expr, op: &Op, right: &Expr, scope: &Scope) -> AppResult<Typed> {
        if let (Op::Plus | Op::Minus, Expr::Interval(by)) = (op, right) {
            let ((months, seconds), sign) = (interval(by)?, if *op == Op::Minus { -1.0 } else { 1.0 });
            return Ok(moved(&self.typed(left, DAY, scope)?, (sign * months, sign * seconds)));
        } else if self.check_is_no_column(right, scope).is_err() {
            self.check_is_no_column(left, scope)?;
        }
        let (one, other) = (self.expr(left, scope)?, self.expr(right, scope)?);
        let is_date = |value: &Typed| matches!(value.kind, Type::Date { .. });
        if is_date(&one) && matches!(op, Op::Plus | Op::Minus) && other.kind == Type::Number {
            return Ok(Typed::new(format!("({} {op} {} * 86400.0)", one.sql, other.sql), one.kind));
        } else if *op == Op::Minus && (is_date(&one) || is_date(&other)) {
            let [later, earlier] = [one.into_a(DAY, left)?, other.into_a(DAY, right)?];
            let has_part_days = later.kind != earlier.kind && [later.kind, earlier.kind].contains(&MOMENT);
            let start = if has_part_days { WITH_PART_DAYS } else { "(" };
            return Ok(Typed::new(format!("{start}({} - {}){IN_DAYS}", later.sql, earlier.sql), Type::Number));
        }
        let [one, other] = [one.into_a(Type::Number, left)?, other.into_a(Type::Number, right)?];
        // A factor of 100 in a query need not make a percentage, and a divisor such as 1200 has ended one.
        let is_files_percent = other.is_percent && !other.sql.contains("100") && !other.sql.contains("divided(");
        if matches!(op, Op::Plus | Op::Minus) && constant(left) == Some(1.0) && is_files_percent {
            return Err(refusal(format!("{} has 10 for 10%. Write 1 {op} {right} / 100.", shown(right))));
        }
        if *op == Op::Multiply && divisor(left).is_some_and(|by| Some(by) == constant(right)) {
            self.note(format!(
                "Division keeps the fraction, so this makes no bands. Write floor(… / {right}) * {right}."
            ));
        }
        let is_month = |sql: &str| {
            (sql.contains("date_part('month'") || sql.contains("'%m'"))
                && ["sum(", "count(", "CASE ", " FILTER "].iter().all(|part| !sql.contains(part))
        };
        if *op == Op::Divide && constant(right) == Some(3.0) && is_month(&one.sql) {
            self.note(NO_QUARTERS.into());
        }
        let written = |one: &str, other: &str| match op {
            Op::Minus if constant(right).is_none() => format!("difference({one}, {other})"),
            Op::Plus if constant(right).is_none() => format!("added({one}, {other})"),
            Op::Divide => format!("divided({one}, {other})"),
            Op::Modulo => format!("remainder({one}, {other})"),
            Op::PGExp => format!("raised({one}, {other})"),
            _ => format!("({one} {op} {other})"),
        };
        let plain = Typed::new(written(&one.sql, &other.sql), Type::Number);
        if constant(left).or(constant(right)).is_some() {
            return Ok(Typed { rests_on: one.lone_column().or(other.lone_column()), ..plain });
        }
        let watched = written(&self.watched(&one, &other), &self.watched(&other, &one));
        // What it is grouped by has to be written alike wherever it stands.
        Ok(if self.expects_gaps && !scope.keys.contains(&watched) { plain } else { Typed::new(watched, Type::Number) })
    }

    /// An empty cell takes the value `beside` it out of every sum, which gets a note.
    fn watched(&self, own: &Typed, beside: &Typed) -> String {
        // A factor such as `coalesce(rate, 1)` is no value that could be lost.
        let Some((dataset, nth)) = own.lone_column().filter(|_| !beside.sql.ends_with(", (1.0), NULL)")) else {
            return own.sql.clone();
        };
        let note = quoted(&format!(
            "“{}” is empty in some rows, so what is calculated from it is empty there, and counts in no sum.",
            self.datasets[dataset].shape.columns[nth].name
        ));
        let (own, beside) = (&own.sql, if beside.lone_column().is_some() { &beside.sql } else { "1" });
        format!("coalesce({own}, noted({beside}, {own} IS NULL, {note}))")
    }

    /// For a value that is cut to a whole number, whose fractions then surprise nobody. `from` notes were there before it.
    pub(super) fn forget_fractions(&mut self, from: usize) {
        let later = self.notes.split_off(from);
        self.notes.extend(later.into_iter().filter(|note| note != NO_QUARTERS));
    }

    /// The first is compared with the others. What is right by SQL's rules and still may surprise gets a note.
    pub(super) fn compared<'e>(
        &mut self,
        sides: impl IntoIterator<Item = &'e Expr>,
        op: &str,
        scope: &Scope,
    ) -> AppResult<Vec<Typed>> {
        let written = self.each(sides, scope)?;
        if let Some((_, null)) = written.iter().find(|(value, _)| value.sql == "NULL" && written.len() == 2) {
            return Err(refusal(format!(
                "Nothing is equal or unequal to {}. Write IS NULL or IS NOT NULL.",
                shown(null)
            )));
        }
        let (subject, name) = (written[0].0.clone(), shown(written[0].1).replace(['`', '"'], ""));
        let values: Vec<_> = written[1..].iter().filter_map(|(value, _)| value.literal.as_deref()).collect();
        let (is_equality, (last, last_written)) = (["=", "<>"].contains(&op), &written[written.len() - 1]);
        let is_a_day = last.kind == DAY || last.literal.as_ref().is_some_and(|day| !day.contains(':'));
        match (subject.kind, subject.origin, &values[..]) {
            (Type::Text, Some(origin), [_, ..]) if is_equality => {
                self.probes.push(Probe::of_capitals(
                    origin,
                    &self.datasets[origin.0].shape.columns[origin.1].name,
                    &values,
                ));
            }
            (Type::Text, Some(_), [first, ..]) if first.parse::<f64>().is_ok() => self.note(by_letters(&name)),
            (Type::Number, ..) if op == "<=" && written.len() == 3 && subject.sql.starts_with(WITH_PART_DAYS) => {
                self.note(PART_DAYS.into())
            }
            (MOMENT, ..) if is_a_day && !["<", ">="].contains(&op) => {
                let day = shown(last_written).replace('`', "");
                self.note(format!("“{name}” has times of day, and {day} means the midnight at which that day starts."));
            }
            _ => {}
        }
        // SQLite finds a join's rows by a bare column.
        let is_column = |(_, expr): &(_, &Expr)| matches!(expr, Expr::Identifier(_) | Expr::CompoundIdentifier(_));
        let may_join =
            op == "=" && (scope.relations.len() > 1 || scope.outer.is_some()) && written.iter().any(is_column);
        let is_computed = |(value, expr): &(Typed, &Expr)| {
            value.origin.is_none() && value.literal.is_none() && constant(expr).is_none()
        };
        let has_float_error = !may_join && written.iter().any(is_computed);
        let (mut sides, kind) = unified(written)?;
        for side in sides.iter_mut().filter(|_| has_float_error && kind == Type::Number) {
            side.sql = format!("tidied({})", side.sql);
        }
        // Against `'09'`, a time is only text.
        if !is_equality && sides.iter().filter_map(|side| side.literal.as_deref()).all(time::starts_with_one) {
            let collation = sides[0].collation();
            sides[0].sql += collation;
        }
        Ok(sides)
    }
}

/// The number, written out, by which an expression divides as its last step.
fn divisor(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Nested(inner) => divisor(inner),
        Expr::BinaryOp { op: Op::Divide, right, .. } => constant(right),
        _ => None,
    }
}

pub fn by_letters(column: &str) -> String {
    format!("“{column}” is text, so it was put in order letter by letter, where 10 comes before 9.")
}
