//! What is laid over the marks to read them by: trend lines, a reference line, and values.

use super::axes::Plot;
use super::labels::{fit, width};
use super::scale::full;
use super::sheet::{Anchor, Font, Ink, Point, Sheet};
use super::{Figure, MARGIN};

const DASH: f64 = 6.0;
const KEY: f64 = 18.0;
const VALUE_HEIGHT: f64 = 14.0;
/// More than this could not be read.
const MOST_LABELLED: usize = 400;

fn dashed(sheet: &mut Sheet, from: Point, to: Point, ink: Ink, keeps: impl Fn(Point) -> bool) {
    let steps = ((to.0 - from.0).hypot(to.1 - from.1) / DASH).clamp(1.0, 1_000.0) as usize | 1;
    let at = |step: usize| {
        let share = step as f64 / steps as f64;
        (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
    };
    for dash in (0..steps).step_by(2).map(|step| vec![at(step), at(step + 1)]) {
        if dash.iter().copied().all(&keeps) {
            sheet.line(dash, 1.5, ink);
        }
    }
}

fn has_trend(figure: &Figure) -> bool {
    figure.look.trend_line && figure.look.has_points()
}

/// The lines are named above the plot, where no mark can be in the way. Gives where the names end.
pub fn legend(sheet: &mut Sheet, figure: &Figure, mut top: f64) -> f64 {
    let room = sheet.width - 2.0 * MARGIN - KEY - 6.0;
    let reference = figure.look.reference().map(|value| {
        let (value, label) = (figure.look.with_unit(&full(value)), &figure.look.reference_label);
        let label = if label.is_empty() || *label == value { "Reference" } else { label };
        (Ink::Text, format!("{}: {value}", fit(label, room - width(&value, Font::LEGEND) - 10.0, Font::LEGEND)))
    });
    let fitted = if figure.look.is_log() { "Exponential trend" } else { "Linear trend" };
    let trend =
        has_trend(figure).then(|| (if figure.series.len() == 1 { Ink::Series(0) } else { Ink::Muted }, fitted.into()));
    for (ink, name) in reference.into_iter().chain(trend) {
        dashed(sheet, (MARGIN, top + 10.0), (MARGIN + KEY, top + 10.0), ink, |_| true);
        sheet.text(&name, (MARGIN + KEY + 6.0, top + 10.0), Font::LEGEND, Anchor::Start);
        top += 20.0;
    }
    top
}

/// By least squares, from the first point to the last. The axes are linear in the sheet, so it is fitted there.
fn trend(points: &[Point]) -> Option<[Point; 2]> {
    let mean = |of: fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(|point| point.0), mean(|point| point.1));
    let spread: f64 = points.iter().map(|point| (point.0 - x).powi(2)).sum();
    let slope = points.iter().map(|point| (point.0 - x) * (point.1 - y)).sum::<f64>() / spread;
    let along = || points.iter().map(|point| point.0);
    let ends = [along().reduce(f64::min)?, along().reduce(f64::max)?];
    (spread > 1e-9).then(|| ends.map(|end| (end, y + slope * (end - x))))
}

impl Plot<'_> {
    pub fn guides(&self, sheet: &mut Sheet) {
        let (chart, rows) = (self.chart, 0..self.chart.labels.len());
        if let Some(value) = chart.look.reference() {
            let [from, to] = [0, rows.end].map(|row| self.point(self.along(row as f64), value));
            dashed(sheet, from, to, Ink::Text, |_| true);
        }
        for (nth, _) in chart.shown().filter(|_| has_trend(chart)) {
            if let Some([from, to]) = trend(&rows.clone().filter_map(|row| self.end(nth, row)).collect::<Vec<_>>()) {
                dashed(sheet, from, to, Ink::Series(nth), |(_, y)| (self.top - 0.5..=self.bottom + 0.5).contains(&y));
            }
        }
        if chart.look.value_labels && chart.look.has_points() {
            let (written, mut labels) = (chart.writer(), Vec::new());
            // The latest matter most.
            for row in rows.rev().step_by(chart.labels.len() * chart.series.len() / MOST_LABELLED + 1) {
                let label = |nth: usize| Some((self.end(nth, row)?, written(chart.series[nth].values[row]?), false));
                labels.extend((0..chart.series.len()).filter_map(label));
            }
            self.label_where_free(sheet, labels);
        }
    }

    /// Each text over its point, or under it if so marked. One that would touch another, or hide a point, is left out.
    pub fn label_where_free(&self, sheet: &mut Sheet, labels: Vec<(Point, String, bool)>) {
        let mut taken: Vec<(Point, f64)> = Vec::new();
        for &((x, y), ref text, is_under) in &labels {
            let half = width(text, Font::VALUE) / 2.0 + 2.0;
            let at = (x.max(self.left + half).min(sheet.width - half), if is_under { y + 10.0 } else { y - 11.0 });
            let is_apart = |(other, its_half): &(Point, f64)| {
                (other.0 - at.0).abs() >= half + its_half || (other.1 - at.1).abs() >= VALUE_HEIGHT
            };
            let covers = |((x, y), ..): &(Point, _, _)| (x - at.0).abs() < half + 3.0 && (y - at.1).abs() < 9.5;
            if taken.iter().all(is_apart) && !labels.iter().any(covers) && at.1 < self.bottom {
                sheet.text(text, at, Font::VALUE, Anchor::Middle);
                taken.push((at, half));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_trend_is_the_least_squares_line_and_needs_two_places() {
        assert_eq!(super::trend(&[(0.0, 1.0), (2.0, 6.0), (4.0, 5.0)]), Some([(0.0, 2.0), (4.0, 6.0)]));
        assert_eq!(super::trend(&[(1.0, 1.0), (1.0, 6.0)]), None);
    }
}
