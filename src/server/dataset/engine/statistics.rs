//! PostgreSQL's statistical aggregates, which also work over windows. A row with an empty argument does not count.

use std::collections::VecDeque;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::Value;
use rusqlite::{Connection, Result};

use super::failure;
use super::scalars::compare;

/// Means, and sums of squares and products about them, by Welford's method.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    n: f64,
    y: f64,
    x: f64,
    yy: f64,
    xx: f64,
    xy: f64,
}

impl Moments {
    fn with(mut self, (y, x): (f64, f64)) -> Self {
        let (dy, dx) = (y - self.y, x - self.x);
        self.n += 1.0;
        self.y += dy / self.n;
        self.x += dx / self.n;
        self.yy += dy * (y - self.y);
        self.xx += dx * (x - self.x);
        self.xy += dx * (y - self.y);
        self
    }
}

/// Where it has no value it divides by zero, and that is given as NULL.
type Statistic = (&'static str, fn(Moments) -> f64);

pub const OF_ONE: [Statistic; 6] = [
    ("stddev", |m| (m.yy / (m.n - 1.0)).sqrt()),
    ("stddev_samp", |m| (m.yy / (m.n - 1.0)).sqrt()),
    ("stddev_pop", |m| (m.yy / m.n).sqrt()),
    ("variance", |m| m.yy / (m.n - 1.0)),
    ("var_samp", |m| m.yy / (m.n - 1.0)),
    ("var_pop", |m| m.yy / m.n),
];
/// Each takes y, and then x.
pub const OF_TWO: [Statistic; 12] = [
    ("corr", |m| m.xy / (m.xx * m.yy).sqrt()),
    ("covar_samp", |m| m.xy / (m.n - 1.0)),
    ("covar_pop", |m| m.xy / m.n),
    ("regr_slope", |m| m.xy / m.xx),
    ("regr_intercept", |m| m.y - m.x * (m.xy / m.xx)),
    ("regr_r2", |m| if m.yy == 0.0 && m.xx > 0.0 { 1.0 } else { m.xy * m.xy / (m.xx * m.yy) }),
    ("regr_count", |m| m.n),
    ("regr_avgx", |m| m.x),
    ("regr_avgy", |m| m.y),
    ("regr_sxx", |m| m.xx),
    ("regr_syy", |m| m.yy),
    ("regr_sxy", |m| m.xy),
];

#[derive(Clone, Copy)]
enum Of {
    Moments(Statistic),
    /// Its second argument is the share.
    Quantile {
        interpolates: bool,
    },
}

/// The rows in the window. Taking one out of a running sum would lose digits, so the sum is then made anew.
#[derive(Default)]
struct Held {
    rows: VecDeque<(f64, f64)>,
    moments: Moments,
    is_outdated: bool,
    result: Option<Option<f64>>,
}

fn row(call: &Context) -> Result<Option<(f64, f64)>> {
    Ok(call.get::<Option<f64>>(0)?.zip(call.get(call.len() - 1)?))
}

fn quantile(rows: &VecDeque<(f64, f64)>, interpolates: bool) -> Result<f64> {
    let (mut values, share): (Vec<_>, _) = (rows.iter().map(|row| row.0).collect(), rows[0].1);
    if !(0.0..=1.0).contains(&share) {
        return Err(failure(format!("A percentile is a share from 0 to 1, and not {share}.")));
    }
    let count = values.len() as f64;
    let place = if interpolates { share * (count - 1.0) } else { (share * count).ceil().max(1.0) - 1.0 };
    let (_, &mut low, higher) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    Ok(low + place.fract() * (higher.iter().copied().reduce(f64::min).unwrap_or(low) - low))
}

impl Aggregate<Held, Option<f64>> for Of {
    fn init(&self, _: &mut Context) -> Result<Held> {
        Ok(Held::default())
    }

    fn step(&self, call: &mut Context, held: &mut Held) -> Result<()> {
        if let Some(row) = row(call)? {
            held.rows.push_back(row);
            (held.moments, held.result) = (held.moments.with(row), None);
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, mut held: Option<Held>) -> Result<Option<f64>> {
        self.value(held.as_mut())
    }
}

impl WindowAggregate<Held, Option<f64>> for Of {
    fn value(&self, held: Option<&mut Held>) -> Result<Option<f64>> {
        let Some(held) = held.filter(|held| !held.rows.is_empty()) else {
            return Ok(matches!(self, Self::Moments(("regr_count", _))).then_some(0.0));
        };
        let result = match (held.result, self) {
            (Some(known), _) => return Ok(known),
            (None, Self::Quantile { interpolates }) => quantile(&held.rows, *interpolates)?,
            (None, Self::Moments((_, statistic))) => {
                if std::mem::take(&mut held.is_outdated) {
                    held.moments = held.rows.iter().copied().fold(Moments::default(), Moments::with);
                }
                statistic(held.moments)
            }
        };
        Ok(*held.result.insert(Some(result).filter(|result| result.is_finite())))
    }

    fn inverse(&self, call: &mut Context, held: &mut Held) -> Result<()> {
        if row(call)?.is_some() {
            held.rows.pop_front();
            (held.is_outdated, held.result) = (true, None);
        }
        Ok(())
    }
}

enum Pick {
    /// The one row of a subquery.
    Only,
    /// Of equals, the lowest.
    Commonest,
}

impl Aggregate<Vec<Value>, Value> for Pick {
    fn init(&self, _: &mut Context) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }

    fn step(&self, call: &mut Context, values: &mut Vec<Value>) -> Result<()> {
        values.push(call.get(0)?);
        match self {
            Self::Only if values.len() > 1 => {
                Err(failure("A subquery that stands for one value gives several rows. Filter or aggregate it.".into()))
            }
            Self::Only | Self::Commonest => Ok(()),
        }
    }

    fn finalize(&self, _: &mut Context, values: Option<Vec<Value>>) -> Result<Value> {
        let mut values = values.unwrap_or_default();
        values.retain(|value| *value != Value::Null);
        values.sort_unstable_by(|a, b| compare(b.into(), a.into()));
        Ok(values.chunk_by(Value::eq).max_by_key(|same| same.len()).map_or(Value::Null, |same| same[0].clone()))
    }
}

pub fn add(db: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_DETERMINISTIC;
    for (arguments, statistics) in [(1, &OF_ONE[..]), (2, &OF_TWO)] {
        statistics.iter().try_for_each(|statistic| {
            db.create_window_function(statistic.0, arguments, flags, Of::Moments(*statistic))
        })?;
    }
    db.create_window_function("quantile_cont", 2, flags, Of::Quantile { interpolates: true })?;
    db.create_window_function("quantile_disc", 2, flags, Of::Quantile { interpolates: false })?;
    db.create_aggregate_function("only", 1, flags, Pick::Only)?;
    db.create_aggregate_function("commonest", 1, flags, Pick::Commonest)
}
