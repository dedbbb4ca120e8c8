//! A true time or number axis along the foot of a chart.

use chrono::Datelike;

use super::scale::Scale;
use crate::domain::data::chart::Positions;
use crate::domain::data::date::{self, DAY};

const SECONDS: [u32; 14] = [1, 5, 15, 60, 300, 900, 1_800, 3_600, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800];
const MONTHS: [i32; 14] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1_200, 2_400, 6_000, 24_000];
const MONTH: f64 = 30.44 * DAY;

pub struct Ticks {
    low: f64,
    high: f64,
    /// Each with its lines of text.
    pub marked: Vec<(f64, Vec<String>)>,
}

impl Ticks {
    pub fn covering(positions: &Positions, intervals: f64) -> Self {
        let values = || positions.along.iter().flatten().copied();
        if !positions.is_time {
            let scale = Scale::covering(values(), false, intervals);
            let marked = scale.ticks.iter().zip(scale.labels()).map(|(at, label)| (*at, vec![label])).collect();
            let (low, high) = scale.ends();
            return Self { low, high, marked };
        }
        let (first, last) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        let margin = if first == last { DAY } else { (last - first) * 0.02 };
        let (low, high) = (first - margin, last + margin);
        // Dates are not marked with hours, nor years with months.
        let all = |holds: fn(f64) -> bool| values().all(holds);
        let finest = if !all(|at| at % DAY == 0.0) {
            0.0
        } else if first < last && all(|at| date::moment(at).ordinal() == 1) {
            12.0 * MONTH
        } else if first < last && all(|at| date::moment(at).day() == 1) {
            MONTH
        } else {
            DAY
        };
        let (moments, formats) = moments(low, high, ((high - low) / intervals).max(finest));
        let mut said = String::new();
        let lines = |at: f64| {
            let [small, large] = formats.map(|format| date::moment(at).format(format).to_string());
            let is_new = std::mem::replace(&mut said, large.clone()) != large;
            (at, [small].into_iter().chain(is_new.then_some(large)).collect())
        };
        Self { low, high, marked: moments.into_iter().filter(|at| (low..=high).contains(at)).map(lines).collect() }
    }

    pub fn share(&self, at: f64) -> f64 {
        (at - self.low) / (self.high - self.low)
    }
}

/// Round moments at least `step` apart, with the formats of a tick and of the larger unit under it.
fn moments(low: f64, high: f64, step: f64) -> (Vec<f64>, [&'static str; 2]) {
    if let Some(step) = SECONDS.map(f64::from).into_iter().find(|round| *round >= step) {
        let formats = if step >= DAY { ["%-d %b", "%Y"] } else { [if step < 60.0 { "%T" } else { "%R" }, "%-d %b"] };
        // 1970 began on a Thursday, and weeks are marked on Mondays.
        let steps = ((low - 4.0 * DAY) / step) as i64 - 1..=((high - 4.0 * DAY) / step) as i64 + 1;
        return (steps.map(|nth| nth as f64 * step + 4.0 * DAY).collect(), formats);
    }
    let months = MONTHS.into_iter().find(|round| f64::from(*round) * MONTH >= step).unwrap_or(24_000);
    let [first, last] =
        [low, high].map(|at| (date::moment(at).year() * 12 + date::moment(at).month0().cast_signed()) / months);
    let start = |nth: i32| date::start_of(nth * months / 12, (nth * months % 12 + 1).cast_unsigned(), 1);
    ((first..=last).filter_map(start).collect(), if months >= 12 { ["%Y", ""] } else { ["%b", "%Y"] })
}
