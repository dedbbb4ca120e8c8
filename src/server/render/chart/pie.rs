//! Pie charts. The legend carries every label and number, so that none can collide on the pie.

use std::f64::consts::TAU;

use super::hover::{Nearest, Stop};
use super::labels::{fit, width};
use super::scale::{alike, full};
use super::sheet::{Anchor, Font, Ink, Point, Shape, Sheet};
use super::{Figure, MARGIN, SWATCH, key};

/// More colours than this cannot be told apart. The smallest slices are then joined in a grey one.
const MAX_ENTRIES: usize = 12;
const ROW: f64 = 23.0;

/// Gives where the drawing ends.
pub fn draw(sheet: &mut Sheet, chart: &Figure, top: f64) -> f64 {
    let values = chart.series.iter().flat_map(|series| &series.values);
    let mut slices: Vec<_> =
        chart.labels.iter().zip(values).filter_map(|(label, value)| Some((label, (*value)?))).collect();
    let named = if slices.len() > MAX_ENTRIES { MAX_ENTRIES - 1 } else { slices.len() };
    if named < slices.len() {
        slices.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    let ink = |index: usize| if index < named { Ink::Series(index) } else { Ink::Other };
    let total: f64 = slices.iter().map(|(_, value)| value).sum();

    let mut entries: Vec<_> = slices[..named].iter().map(|(label, value)| ((*label).clone(), *value)).collect();
    let rest = &slices[named..];
    entries.extend(
        (!rest.is_empty()).then(|| (format!("{} others", rest.len()), rest.iter().map(|(_, value)| value).sum())),
    );

    let beside = sheet.width > 600.0;
    let radius = if beside { 150.0 } else { 120.0 };
    let legend_height = entries.len() as f64 * ROW;
    let (centre, legend_corner) = if beside {
        (
            (MARGIN + 14.0 + radius, top + radius),
            (MARGIN + 2.0 * radius + 64.0, top + (radius - legend_height / 2.0).max(0.0)),
        )
    } else {
        ((sheet.width / 2.0, top + radius), (MARGIN, top + 2.0 * radius + 18.0))
    };

    if total > 0.0 {
        (sheet.marks.by, sheet.marks.area) =
            (Nearest::Angle, [centre.0 - radius, centre.1 - radius, centre.0 + radius, centre.1 + radius]);
        let mut end = 0.0;
        for (index, (label, value)) in entries.iter().enumerate() {
            end += value / total;
            let angle = (end - value / total / 2.0) * TAU;
            let middle = (centre.0 + radius * 0.7 * angle.sin(), centre.1 - radius * 0.7 * angle.cos());
            sheet.marks.stops.push(Stop::new(
                label,
                end,
                [(index, middle, format!("{} ({})", chart.look.with_unit(&full(*value)), share(*value, total)))],
            ));
        }
        wedges(
            sheet,
            centre,
            radius,
            entries.iter().enumerate().map(|(index, (_, value))| (value / total, ink(index))),
        );
    } else {
        sheet.shapes.push(Shape::Dot(centre, radius, Ink::Grid));
        sheet.text("Every value is zero", centre, Font::LABEL, Anchor::Middle);
    }
    legend(sheet, chart, legend_corner, &entries, total, ink);
    (top + 2.0 * radius).max(legend_corner.1 + legend_height)
}

/// Clockwise from the top.
fn wedges(sheet: &mut Sheet, centre: Point, radius: f64, shares: impl Iterator<Item = (f64, Ink)>) {
    let rim = |turn: f64| (centre.0 + radius * (turn * TAU).sin(), centre.1 - radius * (turn * TAU).cos());
    let mut start = 0.0;
    let mut edges = Vec::new();
    for (share, ink) in shares.filter(|(share, _)| *share > 0.0) {
        let steps = (share * 180.0).ceil() as u32;
        let arc = (0..=steps).map(|step| rim(start + share * f64::from(step) / f64::from(steps)));
        sheet.shapes.push(Shape::Polygon(arc.chain([centre]).collect(), ink));
        // An edge would cover the whole of a sliver.
        if (0.004..1.0).contains(&share) {
            edges.push(rim(start));
        }
        start += share;
    }
    for edge in edges {
        sheet.line(vec![centre, edge], 1.5, Ink::Paper);
    }
}

fn legend(
    sheet: &mut Sheet,
    chart: &Figure,
    (left, top): Point,
    entries: &[(String, f64)],
    total: f64,
    ink: impl Fn(usize) -> Ink,
) {
    let right = sheet.width - MARGIN;
    let values_end = right - width("100.0%", Font::LABEL) - 12.0;
    let bare = alike(entries.iter().map(|(_, value)| *value));
    let written = |value| chart.look.with_unit(&bare(value));
    let values_width = entries.iter().map(|(_, value)| width(&written(*value), Font::LEGEND)).fold(0.0, f64::max);
    for (index, (label, value)) in entries.iter().enumerate() {
        let y = top + (index as f64 + 0.5) * ROW;
        if index > 0 {
            sheet.line(vec![(left, y - ROW / 2.0), (right, y - ROW / 2.0)], 1.0, Ink::Grid);
        }
        key(sheet, (left, y), ink(index), &fit(label, values_end - values_width - left - SWATCH - 16.0, Font::LEGEND));
        sheet.text(&written(*value), (values_end, y), Font::LEGEND, Anchor::End);
        if total > 0.0 {
            sheet.text(&share(*value, total), (right, y), Font::LABEL, Anchor::End);
        }
    }
}

fn share(value: f64, total: f64) -> String {
    crate::domain::data::table::with_decimals(value / total * 100.0, 1) + "%"
}
