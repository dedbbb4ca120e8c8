//! Charts as SVG. Text cannot be measured here, so it is estimated generously and laid out by hand.

mod axes;
mod guides;
mod hover;
mod labels;
mod marks;
mod pie;
mod png;
mod scale;
mod sheet;
mod thin;
mod ticks;

use std::borrow::Cow;

use labels::{fit, width, wrap};
pub use png::{png, png_at};
use scale::Scale;
use sheet::{Anchor, Font, Ink, Plotted, Sheet};

use crate::domain::artifact::Pick;
use crate::domain::data::chart::{Chart, ChartKind, Look, Positions, Series};
use crate::domain::text::escape_html;

/// Text does not survive scaling, so the page gets a layout for each width and shows one.
const LAYOUTS: [(&str, f64); 3] = [("wide", 760.0), ("medium", 520.0), ("narrow", 340.0)];
const TITLE_LINE: f64 = 24.0;
const MARGIN: f64 = 16.0;
const LINE: f64 = 16.0;
const SWATCH: f64 = 10.0;

/// What is drawn of a chart.
struct Figure<'a> {
    look: &'a Look,
    labels: Cow<'a, [String]>,
    /// One that is switched off has no values, and keeps its colour.
    series: Vec<Series>,
    positions: Option<Positions>,
    /// Whether a label names its point, and does not place it.
    named_points: bool,
    /// The series that the legend leaves out.
    unnamed: &'a [usize],
}

impl<'a> Figure<'a> {
    fn of(chart: &'a Chart, hidden: &[usize]) -> Self {
        let shown = |(index, series): (usize, &Series)| match hidden.contains(&index) {
            true => Series { name: series.name.clone(), values: vec![None; series.values.len()] },
            false => Series {
                name: series.name.clone(),
                values: series.values.iter().map(|value| value.map(|value| chart.look.scaled(value))).collect(),
            },
        };
        let positions = chart.look.has_points().then(|| chart.positions()).flatten();
        let positions = positions.filter(|positions| chart.look.kind == ChartKind::Scatter || !positions.wrap());
        let series = chart.drawn().enumerate().map(shown).collect();
        let labels = labels::as_months(&chart.labels).map_or(Cow::from(&chart.labels), Cow::from);
        Self { look: &chart.look, labels, series, positions, named_points: chart.x_series().is_some(), unnamed: &[] }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.values.iter().flatten().copied())
    }

    /// Each with its place in the legend.
    fn shown(&self) -> impl Iterator<Item = (usize, &Series)> {
        self.series.iter().enumerate().filter(|(_, series)| series.values.iter().any(Option::is_some))
    }

    /// The axis's own title, or else the name of a lone series, where that says anything new.
    fn value_title(&self) -> String {
        let Look { title, y_axis_title, .. } = self.look;
        let is_telling =
            |name: &str| !matches!(name, "value" | "y") && !title.to_lowercase().starts_with(&name.to_lowercase());
        let name = match &*self.series {
            [only] if y_axis_title.is_empty() && is_telling(&only.name) => &only.name,
            _ => y_axis_title,
        };
        let unit = self.look.unit_by_axis().filter(|_| !self.look.is_histogram());
        remarked(name, [unit, self.look.is_log().then_some("log scale")])
    }

    fn row_title(&self) -> String {
        remarked(&self.look.x_axis_title, [self.look.unit_by_axis().filter(|_| self.look.is_histogram())])
    }

    /// It has room for the reference line too.
    fn scale(&self, values: impl Iterator<Item = f64>, intervals: f64) -> Scale {
        let values = values.chain(self.look.reference());
        match self.look.is_log() {
            true => Scale::logarithmic(values, intervals),
            false => Scale::covering(values, !self.look.has_points() || self.look.is_area(), intervals),
        }
    }

    fn tick_labels(&self, scale: &Scale) -> Vec<String> {
        scale.labels().iter().map(|label| self.look.with_unit(label)).collect()
    }

    /// Writes the values that stand on its marks.
    fn writer(&self) -> impl Fn(f64) -> String + use<'a> {
        let (look, written) = (self.look, scale::alike(self.reaches().collect::<Vec<_>>().into_iter()));
        move |value| look.with_unit(&written(value))
    }

    /// Where a bar starts: on those before it that have its sign.
    fn base(&self, nth: usize, row: usize) -> f64 {
        let own = self.series[nth].values[row].unwrap_or(0.0);
        let under = self.series[..nth].iter().filter_map(|series| series.values[row]);
        if self.look.is_stacked() { under.filter(|value| (*value < 0.0) == (own < 0.0)).sum() } else { 0.0 }
    }

    /// Where a mark ends on the value axis.
    fn reach(&self, nth: usize, row: usize) -> Option<f64> {
        Some(self.series[nth].values[row]? + self.base(nth, row))
    }

    fn reaches(&self) -> impl Iterator<Item = f64> {
        (0..self.series.len()).flat_map(move |nth| (0..self.labels.len()).filter_map(move |row| self.reach(nth, row)))
    }
}

fn remarked<const N: usize>(title: &str, remarks: [Option<&str>; N]) -> String {
    let is_new = |remark: &&str| !title.split([' ', '(', ')', ',']).any(|word| word == *remark);
    match remarks.into_iter().flatten().filter(is_new).collect::<Vec<_>>().join(", ") {
        remarks if title.is_empty() || remarks.is_empty() => format!("{title}{remarks}"),
        remarks => format!("{title} ({remarks})"),
    }
}

/// A chart in each form in which it is shown.
pub struct Drawn {
    pub title: String,
    /// One for each width, in the colours of the page's theme.
    pub layouts: String,
    pub thumbnail: String,
    wide: Plotted,
    /// With larger labels for its size, for a slide.
    medium: Plotted,
}

impl Drawn {
    /// `hidden` are the places in its legend that are switched off.
    pub fn of(chart: &Chart, hidden: &[usize]) -> Self {
        let figure = Figure::of(chart, hidden);
        let sheets = LAYOUTS.map(|(name, width)| (name, draw(&figure, width)));
        let [(_, wide), (_, medium), _] = &sheets;
        Self {
            title: chart.look.title.clone(),
            layouts: sheets.iter().map(|(name, sheet)| layout(name, sheet)).collect(),
            thumbnail: medium.themed(),
            wide: wide.plotted(),
            medium: medium.plotted(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.layouts.len() + self.thumbnail.len() + self.wide.bytes() + self.medium.bytes()
    }

    /// Where a drawing starts, which is below its title if it is to have none.
    fn top(&self, plotted: &Plotted, is_titled: bool) -> f64 {
        if is_titled { 0.0 } else { MARGIN + title_lines(&self.title, plotted.width).len() as f64 * TITLE_LINE }
    }

    /// A file of its own, dark on white.
    pub fn standalone(&self, is_titled: bool) -> String {
        self.wide.on_white(self.top(&self.wide, is_titled))
    }

    /// The same for a slide, at a width that [`Self::size_on_slide`] gave.
    pub fn on_slide(&self, is_titled: bool, width: f64) -> String {
        let plotted = if width >= self.wide.width { &self.wide } else { &self.medium };
        plotted.on_white(self.top(plotted, is_titled))
    }

    /// The width and height that it takes of this room. The wide drawing is used only where it need not shrink.
    pub fn size_on_slide(&self, is_titled: bool, (across, down): (f64, f64)) -> (f64, f64) {
        let fitted = |plotted: &Plotted, across: f64| {
            let tallness = (plotted.height - self.top(plotted, is_titled)).ceil() / plotted.width;
            let width = across.min(down / tallness);
            (width, width * tallness)
        };
        let wide = Some(fitted(&self.wide, across)).filter(|(width, _)| *width >= self.wide.width);
        wide.unwrap_or_else(|| fitted(&self.medium, across.min(self.wide.width - 1.0)))
    }

    pub fn is_titled(&self, title: &str) -> bool {
        title.trim() == self.title.trim()
    }

    /// `js/chart/element.ts` brings it to life. The legend of one that is `stored` can switch series off.
    pub fn responsive(&self, stored: Option<Pick>) -> String {
        let place =
            stored.map(|Pick { id, version }| format!(" artifact-id=\"{id}\" version=\"{}\"", version.unwrap_or(1)));
        format!(
            "<tandem-chart{}><div class=\"chart\" role=\"img\" aria-label=\"Chart: {}\">{}</div></tandem-chart>",
            place.unwrap_or_default(),
            escape_html(&self.title),
            self.layouts
        )
    }
}

fn layout(name: &str, sheet: &Sheet) -> String {
    // JSON is full of double quotes, so single ones keep it short.
    let marks = serde_json::json!(sheet.marks).to_string();
    let marks = marks.replace('\'', "\\u0027").replace('&', "\\u0026").replace('<', "\\u003c");
    format!("<div class=\"chart-{name}\" data-marks='{marks}'>{}</div>", sheet.themed())
}

/// A file that goes out with no caption, so it has its source's notes under it.
pub fn standalone(chart: &Chart, hidden: &[usize]) -> String {
    let mut sheet = draw(&Figure { unnamed: hidden, ..Figure::of(chart, hidden) }, LAYOUTS[0].1);
    let notes = chart.source.iter().flat_map(|source| &source.notes);
    for line in notes.flat_map(|note| wrap(note, LAYOUTS[0].1 - 2.0 * MARGIN, Font::LABEL, 6)) {
        sheet.text(&line, (MARGIN, sheet.height - LINE / 2.0), Font::LABEL, Anchor::Start);
        sheet.height += LINE;
    }
    sheet.plotted().on_white(0.0)
}

fn title_lines(title: &str, width: f64) -> Vec<String> {
    wrap(title, width - 2.0 * MARGIN, Font::TITLE, 3)
}

fn draw(figure: &Figure, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width);
    let mut top = MARGIN;
    for line in title_lines(&figure.look.title, width) {
        sheet.text(&line, (MARGIN, top + 11.0), Font::TITLE, Anchor::Start);
        top += TITLE_LINE;
    }
    let bottom = match figure.look.kind {
        ChartKind::Pie => pie::draw(&mut sheet, figure, top + 12.0),
        ChartKind::Line | ChartKind::Bar | ChartKind::Scatter => {
            let top = legend(&mut sheet, figure, top + 4.0);
            let top = guides::legend(&mut sheet, figure, top);
            axes::draw(&mut sheet, figure, top)
        }
    };
    sheet.height = bottom + MARGIN;
    sheet
}

/// Flows the series' names into rows, and gives where they end. A lone series is named by its axis.
fn legend(sheet: &mut Sheet, figure: &Figure, top: f64) -> f64 {
    if figure.series.len() == 1 {
        return top;
    }
    let (mut x, mut y) = (MARGIN, top + 10.0);
    for (index, series) in figure.series.iter().enumerate().filter(|(index, _)| !figure.unnamed.contains(index)) {
        let name = fit(&series.name, (sheet.width - 2.0 * MARGIN - 20.0).min(260.0), Font::LEGEND);
        let needs = SWATCH + 6.0 + width(&name, Font::LEGEND);
        if x > MARGIN && x + needs > sheet.width - MARGIN {
            (x, y) = (MARGIN, y + 24.0);
        }
        let is_shown = figure.shown().any(|(shown, _)| shown == index);
        key(sheet, (x, y), if is_shown { Ink::Series(index) } else { Ink::Grid }, &name);
        sheet.marks.legend.push([x - 5.0, y - 12.0, x + needs + 5.0, y + 12.0].map(f64::round));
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
