//! Line and bar charts: the axes, and the marks between them.

use super::labels::{fit, is_cut, width, wrap};
use super::scale::{self, Scale};
use super::sheet::{Anchor, Font, Ink, Point, Shape, Sheet};
use super::{LINE, MARGIN};
use crate::domain::chart::{Chart, ChartKind};

/// Bars whose labels do not fit under them lie on their side, up to this many.
const MAX_SIDEWAYS_ROWS: usize = 40;
const MAX_DOTTED_POINTS: usize = 40;
const GAP: f64 = 8.0;

/// The plotting area. Categories run along one side in equal bands, and values along the other.
struct Plot<'a> {
    chart: &'a Chart,
    scale: Scale,
    sideways: bool,
    /// The part of each band that its label takes, where that stands above its bars.
    lead: f64,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

/// Gives where the drawing ends.
pub fn draw(sheet: &mut Sheet, chart: &Chart, top: f64) -> f64 {
    // A bar below zero needs room under it for its value.
    let is_bars = chart.kind == ChartKind::Bar;
    let top_value = chart.values().fold(0.0, f64::max);
    let under = |value: f64| if is_bars && value < 0.0 { value - (top_value - value) * 0.11 } else { value };
    let scale = Scale::covering(chart.values().map(under), is_bars, 7.0);
    let left = MARGIN + widest(&scale.labels(), Font::LABEL) + GAP;
    let band = (sheet.width - MARGIN - left) / chart.labels.len() as f64;
    let wrapped: Option<Vec<_>> = (chart.labels.iter())
        .map(|label| {
            Some(wrap(label, band - GAP, Font::LABEL, if band > 60.0 { 3 } else { 1 })).filter(|lines| !is_cut(lines))
        })
        .collect();
    let sideways = wrapped.is_none() && is_bars && chart.labels.len() <= MAX_SIDEWAYS_ROWS;
    let (side_title, foot_title) =
        if sideways { (&chart.x_axis_title, &chart.y_axis_title) } else { (&chart.y_axis_title, &chart.x_axis_title) };

    let room = sheet.width - 2.0 * MARGIN;
    let mut top = top + GAP;
    if !side_title.is_empty() {
        sheet.text(&fit(side_title, room, Font::LABEL), (MARGIN, top + 4.0), Font::LABEL, Anchor::Start);
        top += LINE;
    }
    let (plot, mut bottom) = if sideways {
        lay_sideways(sheet, chart, top)
    } else {
        stand_upright(sheet, chart, scale, (left, top + LINE), wrapped)
    };
    match chart.kind {
        ChartKind::Bar => plot.bars(sheet),
        _ => plot.lines(sheet),
    }
    if !foot_title.is_empty() {
        let middle = (plot.left + plot.right) / 2.0;
        let title = fit(foot_title, 2.0 * (middle.min(sheet.width - middle) - MARGIN), Font::LABEL);
        sheet.text(&title, (middle, bottom + 14.0), Font::LABEL, Anchor::Middle);
        bottom += 22.0;
    }
    bottom
}

fn widest(texts: &[String], font: Font) -> f64 {
    texts.iter().map(|text| width(text, font)).fold(0.0, f64::max)
}

/// `wrapped` has every label's lines, when they all fit. Otherwise only some labels are shown.
fn stand_upright<'a>(
    sheet: &mut Sheet,
    chart: &'a Chart,
    scale: Scale,
    (left, top): Point,
    wrapped: Option<Vec<Vec<String>>>,
) -> (Plot<'a>, f64) {
    let bottom = top + (sheet.width * 0.52).max(220.0).round();
    let mut plot = Plot { chart, scale, sideways: false, lead: 0.0, left, right: sheet.width - MARGIN, top, bottom };
    let shown = match wrapped {
        Some(wrapped) => wrapped.into_iter().enumerate().collect(),
        None => plot.thinned_labels(sheet.width),
    };
    plot.grid(sheet);
    let mut lines_used = 1;
    for (index, lines) in &shown {
        let x = plot.along(*index as f64 + 0.5);
        if shown.len() < chart.labels.len() {
            sheet.line(vec![(x, bottom), (x, bottom + 4.0)], 1.0, Ink::Axis);
        }
        for (row, line) in lines.iter().enumerate() {
            sheet.text(line, (x, bottom + 15.0 + row as f64 * LINE), Font::LABEL, Anchor::Middle);
        }
        lines_used = lines_used.max(lines.len());
    }
    (plot, bottom + GAP + lines_used as f64 * LINE)
}

/// Labels stand beside their bars, or above them where that would cut one short.
fn lay_sideways<'a>(sheet: &mut Sheet, chart: &'a Chart, top: f64) -> (Plot<'a>, f64) {
    let wrapped = |room: f64| chart.labels.iter().map(|label| wrap(label, room, Font::LABEL, 2)).collect::<Vec<_>>();
    let beside = wrapped(sheet.width * 0.36);
    let above = beside.iter().any(|lines| is_cut(lines));
    let labels = if above { wrapped(sheet.width - 2.0 * MARGIN - GAP) } else { beside };
    let text_height = labels.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE;
    let bars_height = chart.series.len() as f64 * 18.0 + GAP;
    let (lead, band) =
        if above { (text_height, text_height + bars_height) } else { (0.0, bars_height.max(text_height + 10.0)) };
    let label_edge = if above { MARGIN + 4.0 } else { MARGIN + widest(&labels.concat(), Font::LABEL) };

    // The last value stands beyond its bar, and the last tick's label straddles the edge.
    let values: Vec<_> = chart.values().map(scale::short).collect();
    let value_room = widest(&values, Font::VALUE) + 4.0;
    let left = if above { MARGIN } else { label_edge + GAP }
        + if chart.values().any(|value| value < 0.0) { value_room } else { 0.0 };
    let scale = Scale::covering(chart.values(), true, ((sheet.width - left) / 90.0).clamp(2.0, 6.0));
    let right = sheet.width - MARGIN - value_room.max(widest(&scale.labels(), Font::LABEL) / 2.0);
    let plot = Plot { chart, scale, sideways: true, lead, left, right, top, bottom: top + band * labels.len() as f64 };
    plot.grid(sheet);
    for (index, lines) in labels.iter().enumerate() {
        let height = lines.len() as f64 * LINE;
        let (start, anchor) = if above {
            (plot.along(index as f64) + lead + 2.0 - height, Anchor::Start)
        } else {
            (plot.along(index as f64 + 0.5) - height / 2.0, Anchor::End)
        };
        for (row, line) in lines.iter().enumerate() {
            sheet.text(line, (label_edge, start + (row as f64 + 0.5) * LINE), Font::LABEL, anchor);
        }
    }
    let bottom = plot.bottom + GAP + LINE;
    (plot, bottom)
}

impl Plot<'_> {
    fn band(&self) -> f64 {
        let length = if self.sideways { self.bottom - self.top } else { self.right - self.left };
        length / self.chart.labels.len() as f64
    }

    /// The coordinate that lies so many bands along the category side.
    fn along(&self, bands: f64) -> f64 {
        bands * self.band() + if self.sideways { self.top } else { self.left }
    }

    fn point(&self, along: f64, value: f64) -> Point {
        let share = self.scale.share(value);
        if self.sideways {
            (self.left + share * (self.right - self.left), along)
        } else {
            (along, self.bottom - share * (self.bottom - self.top))
        }
    }

    /// Labels at a regular interval, as close as they can stand. Moves the left edge to fit the first.
    fn thinned_labels(&mut self, sheet_width: f64) -> Vec<(usize, Vec<String>)> {
        let labels: Vec<_> = self
            .chart
            .labels
            .iter()
            .map(|label| wrap(label, (sheet_width * 0.25).min(120.0), Font::LABEL, 2))
            .collect();
        let half = widest(&labels.concat(), Font::LABEL) / 2.0;
        self.left = self.left.max(MARGIN + half - self.band() / 2.0);
        let needed = ((2.0 * half + 2.0 * GAP) / self.band()).ceil() as usize;
        let every = if needed > 6 { needed.next_multiple_of(if needed > 20 { 10 } else { 5 }) } else { needed.max(1) };
        let inside = |(index, _): &(usize, Vec<String>)| self.along(*index as f64 + 0.5) + half <= sheet_width;
        labels.into_iter().enumerate().step_by(every).filter(inside).collect()
    }

    fn grid(&self, sheet: &mut Sheet) {
        let (start, end) = (self.along(0.0), self.along(self.chart.labels.len() as f64));
        let labels = self.scale.labels();
        let spacing = (self.right - self.left) / (labels.len() - 1) as f64;
        let every = if self.sideways { ((widest(&labels, Font::LABEL) + 4.0) / spacing).ceil() as usize } else { 1 };
        let zero = self.scale.ticks.iter().position(|tick| *tick == 0.0).unwrap_or(0);
        for (index, (tick, label)) in self.scale.ticks.iter().zip(&labels).enumerate() {
            let (from, to) = (self.point(start, *tick), self.point(end, *tick));
            sheet.line(vec![from, to], 1.0, if *tick == 0.0 { Ink::Axis } else { Ink::Grid });
            if !self.sideways {
                sheet.text(label, (from.0 - GAP, from.1), Font::LABEL, Anchor::End);
            } else if index.abs_diff(zero) % every.max(1) == 0 {
                sheet.text(label, (to.0, to.1 + 14.0), Font::LABEL, Anchor::Middle);
            }
        }
    }

    fn bars(&self, sheet: &mut Sheet) {
        let count = self.chart.series.len() as f64;
        // Gaps between hair-thin bars would only shimmer.
        let filled = if self.band() < 4.0 { 1.0 } else { 0.74 };
        let slot = ((self.band() - self.lead) * filled / count).min(72.0);
        let inset = if count > 1.0 && slot > 6.0 { 1.0 } else { 0.0 };
        let label_room = if count > 1.0 { slot } else { self.band() - 2.0 };
        let labelled =
            self.sideways || self.chart.values().all(|value| width(&scale::short(value), Font::VALUE) <= label_room);
        for (nth, series) in self.chart.series.iter().enumerate() {
            for (index, value) in series.values.iter().enumerate() {
                let Some(value) = *value else { continue };
                let start = self.along(index as f64 + 0.5) + self.lead / 2.0 + (nth as f64 - count / 2.0) * slot;
                sheet.rect(
                    self.point(start + inset, 0.0),
                    self.point(start + slot.max(0.25) - inset, value),
                    Ink::Series(nth),
                );
                if labelled {
                    self.value_label(sheet, start + slot / 2.0, value);
                }
            }
        }
    }

    fn value_label(&self, sheet: &mut Sheet, along: f64, value: f64) {
        let (x, y) = self.point(along, value);
        let (at, anchor) = match (self.sideways, value < 0.0) {
            (true, false) => ((x + 4.0, y), Anchor::Start),
            (true, true) => ((x - 4.0, y), Anchor::End),
            (false, false) => ((x, y - 9.0), Anchor::Middle),
            (false, true) => ((x, y + 10.0), Anchor::Middle),
        };
        sheet.text(&scale::short(value), at, Font::VALUE, anchor);
    }

    fn lines(&self, sheet: &mut Sheet) {
        let dotted = self.chart.labels.len() <= MAX_DOTTED_POINTS && self.band() > 12.0;
        for (nth, series) in self.chart.series.iter().enumerate() {
            let point = |(index, value): (usize, &Option<f64>)| {
                value.map(|value| self.point(self.along(index as f64 + 0.5), value))
            };
            let points: Vec<_> = series.values.iter().enumerate().map(point).collect();
            for run in points.split(Option::is_none) {
                let run: Vec<_> = run.iter().flatten().copied().collect();
                // A point between two gaps has no line to show it.
                if dotted || run.len() == 1 {
                    sheet.shapes.extend(run.iter().map(|at| Shape::Dot(*at, 3.5, Ink::Series(nth))));
                }
                if run.len() > 1 {
                    sheet.line(run, if self.band() > 4.0 { 2.25 } else { 1.5 }, Ink::Series(nth));
                }
            }
        }
        if let [only] = self.chart.values().take(2).collect::<Vec<_>>()[..]
            && self.chart.labels.len() == 1
        {
            let (x, y) = self.point(self.along(0.5), only);
            sheet.text(&scale::short(only), (x, y - 13.0), Font::VALUE, Anchor::Middle);
        }
    }
}
