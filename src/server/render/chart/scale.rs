//! A value axis with round ticks, and numbers as a chart writes them.

use crate::domain::data::table::with_decimals;
use crate::domain::text;

const UNITS: [(f64, &str); 4] = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")];

pub struct Scale {
    pub ticks: Vec<f64>,
    /// A log axis has none.
    step: Option<f64>,
}

impl Scale {
    /// Bars are read by length and need zero. A line gets it when it is near.
    pub fn covering(values: impl Iterator<Item = f64>, with_zero: bool, intervals: f64) -> Self {
        let (mut low, mut high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (span, size) = (high - low, low.abs().max(high.abs()));
        if with_zero || span <= size * 1e-12 || span >= size / 2.0 {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        if high - low < 1e-100 {
            return Self { ticks: vec![0.0, 1.0], step: Some(1.0) };
        }
        let rough = (high - low) / intervals;
        let power = 10_f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| power * factor >= rough * 0.999).unwrap_or(10.0);
        // The slack keeps a rounding error from adding a tick.
        let (first, last) = ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
        Self { ticks: (first..=last.max(first + 1)).map(|index| index as f64 * step).collect(), step: Some(step) }
    }

    /// Of values above zero: powers of ten, with 2 and 5 between them where there is room.
    pub fn logarithmic(values: impl Iterator<Item = f64>, intervals: f64) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low <= high { (low.max(1e-100), high.max(1e-100)) } else { (1.0, 1.0) };
        let (first, last) = (low.log10().floor() as i32 - 1, high.log10().ceil() as i32 + 1);
        let every = ((high / low).log10() / intervals).ceil().max(1.0) as i32;
        let factors: &[f64] = if (high / low).log10() * 3.0 <= intervals { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (first.div_euclid(every)..=last.div_euclid(every) + 1).map(|nth| 10_f64.powi(nth * every));
        let all: Vec<_> = powers.flat_map(|power| factors.iter().map(move |factor| factor * power)).collect();
        let from = all.partition_point(|tick| *tick <= low * (1.0 + 1e-9)).saturating_sub(1);
        let to = all.partition_point(|tick| *tick < high * (1.0 - 1e-9)).max(from + 1);
        Self { ticks: all[from..=to].to_vec(), step: None }
    }

    pub fn ends(&self) -> (f64, f64) {
        (self.ticks[0], self.ticks[self.ticks.len() - 1])
    }

    /// From 0 at the lowest tick to 1 at the highest.
    pub fn share(&self, value: f64) -> f64 {
        let (low, high) = self.ends();
        if self.step.is_some() { (value - low) / (high - low) } else { (value / low).ln() / (high / low).ln() }
    }

    /// Every tick in one unit, with just the decimals that tell them apart.
    pub fn labels(&self) -> Vec<String> {
        let Some(step) = self.step else { return self.ticks.iter().copied().map(short).collect() };
        let (low, high) = self.ends();
        let size = low.abs().max(high.abs());
        let decimals = |unit: f64| (-((step / unit).log10() + 1e-9).floor()).max(0.0) as usize;
        let unit = UNITS.into_iter().find(|(unit, _)| size >= unit.max(1e4) && decimals(*unit) <= 2);
        let label = |tick: &f64| match unit {
            _ if *tick == 0.0 => "0".into(),
            _ if is_extreme(size) => scientific(*tick, decimals(10_f64.powf(size.log10().floor()))),
            Some((unit, suffix)) => grouped(tick / unit, decimals(unit)) + suffix,
            None => grouped(*tick, decimals(1.0)),
        };
        self.ticks.iter().map(label).collect()
    }
}

fn is_extreme(size: f64) -> bool {
    size != 0.0 && !(1e-4..1e15).contains(&size)
}

/// One value, short enough to stand on a bar.
pub fn short(value: f64) -> String {
    let size = value.abs();
    if is_extreme(size) {
        return scientific(value, 2);
    }
    let (unit, suffix) = UNITS.into_iter().find(|(unit, _)| size >= unit.max(1e5)).unwrap_or((1.0, ""));
    let digits = if suffix.is_empty() { 3.0 } else { 2.0 };
    let decimals = if size == 0.0 { 0.0 } else { digits - (size / unit).log10().floor() };
    trimmed(&grouped(value / unit, decimals.max(0.0) as usize)).to_owned() + suffix
}

/// Writes values that stand side by side with one count of decimals, where that loses none of them.
pub fn alike(values: impl Iterator<Item = f64>) -> impl Fn(f64) -> String {
    let sizes: Vec<_> = values.map(f64::abs).filter(|size| *size > 0.0).collect();
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    let most = (3.0 - largest.log10().floor()).clamp(0.0, 4.0) as i32;
    let is_exact = |size: &f64, decimals| {
        let scaled = size * 10_f64.powi(decimals);
        scaled >= 0.5 && (scaled - scaled.round()).abs() < 1e-6
    };
    let decimals = (0..most).find(|decimals| sizes.iter().all(|size| is_exact(size, *decimals))).unwrap_or(most);
    let fits =
        largest < 1e5 && sizes.iter().all(|size| is_exact(size, decimals) || size * 10_f64.powi(decimals) >= 100.0);
    move |value| if fits { grouped(value, decimals as usize) } else { short(value) }
}

/// One value with all its digits, or four decimals.
pub fn full(value: f64) -> String {
    if value.abs() < 1.0 || is_extreme(value.abs()) { short(value) } else { trimmed(&grouped(value, 4)).into() }
}

fn scientific(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("{}×10{}", trimmed(mantissa).replace('-', "−"), exponent.chars().map(raised).collect::<String>())
}

fn trimmed(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

fn grouped(value: f64, decimals: usize) -> String {
    let digits = with_decimals(value.abs(), decimals);
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{}{}{fraction}", if value < 0.0 { "−" } else { "" }, text::grouped(whole))
}

#[test]
fn a_half_is_rounded_as_a_live_number_is() {
    assert_eq!([grouped(299.25, 1), grouped(-1_002.5, 0)], ["299.3", "−1,003"]);
}
