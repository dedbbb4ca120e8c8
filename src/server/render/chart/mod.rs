//! Charts as SVG. Text cannot be measured here, so it is estimated generously and laid out by hand.

mod axes;
mod labels;
mod pie;
mod scale;
mod sheet;

use labels::{fit, width, wrap};
use sheet::{Anchor, Font, Ink, Sheet};

use crate::domain::chart::{Chart, ChartKind};
use crate::domain::text::escape_html;

/// Text does not survive scaling, so the page gets a layout for each width and shows one.
const LAYOUTS: [(&str, f64); 3] = [("wide", 760.0), ("medium", 520.0), ("narrow", 340.0)];
const MARGIN: f64 = 16.0;
const LINE: f64 = 16.0;
const SWATCH: f64 = 10.0;

/// For the page, in the colours of its theme.
pub fn responsive(chart: &Chart) -> String {
    let layout =
        |(name, width): (&str, f64)| format!("<div class=\"chart-{name}\">{}</div>", draw(chart, width).themed());
    let title = escape_html(&chart.title);
    format!("<div class=\"chart\" role=\"img\" aria-label=\"Chart: {title}\">{}</div>", LAYOUTS.map(layout).concat())
}

pub fn thumbnail(chart: &Chart) -> String {
    draw(chart, LAYOUTS[1].1).themed()
}

/// A file of its own, dark on white.
pub fn standalone(chart: &Chart) -> String {
    draw(chart, LAYOUTS[0].1).on_white()
}

fn draw(chart: &Chart, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width);
    let mut top = MARGIN;
    for line in wrap(&chart.title, width - 2.0 * MARGIN, Font::TITLE, 3) {
        sheet.text(&line, (MARGIN, top + 11.0), Font::TITLE, Anchor::Start);
        top += 24.0;
    }
    let bottom = match chart.kind {
        ChartKind::Pie => pie::draw(&mut sheet, chart, top + 12.0),
        ChartKind::Line | ChartKind::Bar => {
            let top = legend(&mut sheet, chart, top + 4.0);
            axes::draw(&mut sheet, chart, top)
        }
    };
    sheet.height = bottom + MARGIN;
    sheet
}

/// Flows the series' names into rows, and gives where they end. A lone `value` needs no naming.
fn legend(sheet: &mut Sheet, chart: &Chart, top: f64) -> f64 {
    if matches!(&*chart.series, [only] if only.name == "value" || !chart.y_axis_title.is_empty()) {
        return top;
    }
    let (mut x, mut y) = (MARGIN, top + 10.0);
    for (index, series) in chart.series.iter().enumerate() {
        let name = fit(&series.name, (sheet.width - 2.0 * MARGIN - 20.0).min(260.0), Font::LEGEND);
        let needs = SWATCH + 6.0 + width(&name, Font::LEGEND);
        if x > MARGIN && x + needs > sheet.width - MARGIN {
            (x, y) = (MARGIN, y + 20.0);
        }
        key(sheet, (x, y), Ink::Series(index), &name);
        x += needs + 14.0;
    }
    y + 14.0
}

fn key(sheet: &mut Sheet, (x, y): (f64, f64), ink: Ink, name: &str) {
    sheet.rect((x, y - SWATCH / 2.0), (x + SWATCH, y + SWATCH / 2.0), ink);
    sheet.text(name, (x + SWATCH + 6.0, y), Font::LEGEND, Anchor::Start);
}

#[cfg(test)]
mod tests;
