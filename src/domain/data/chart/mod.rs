//! A chart's data, and the payload that stores it.

mod look;
mod normalise;
mod number;
mod positions;
mod records;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use look::{Look, number_in};
pub use normalise::{passed_over, reads};
pub use number::to_json as number_json;
pub use positions::{NO_LABEL, Positions};

use super::query::{Query, Source};
use super::table::Table;
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Draft, Pick};
use crate::domain::limits::TITLE_CHARS;
use crate::domain::text::shorten;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChartKind {
    Line,
    #[default]
    Bar,
    Pie,
    Scatter,
}

impl ChartKind {
    pub fn parse(name: &str) -> Result<Self, String> {
        let lower = name.trim().to_lowercase();
        match lower.trim_end_matches("chart").trim_end_matches("graph").trim_end_matches(['_', '-', ' ']) {
            "line" | "area" => Ok(Self::Line),
            "bar" | "column" | "histogram" => Ok(Self::Bar),
            "pie" | "donut" | "doughnut" => Ok(Self::Pie),
            "scatter" | "scatter plot" | "scatterplot" => Ok(Self::Scatter),
            _ => Err(format!(
                "There is no chart_type {name:?}. Use \"line\", \"bar\", \"pie\", \"scatter\", \"area\" or \"histogram\"."
            )),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    /// One for each label. `None` is a gap.
    pub values: Vec<Option<f64>>,
}

/// Where the numbers of a chart that is made by hand come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChartData {
    Query(Box<Query>),
    /// Another chart, of which it is to be the next version.
    Of(Pick),
}

/// A chart that is being made by hand.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChartPreview {
    pub series: Vec<String>,
    pub notes: Vec<String>,
    /// Or why these series cannot be drawn that way.
    pub html: Result<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub look: Look,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
    pub source: Option<Source>,
}

impl Chart {
    /// Reads a stored payload or a model's arguments. The error says how to put them right.
    pub fn read(kind: ChartKind, given: &Value) -> Result<Self, String> {
        let (labels, series) = normalise::table(given, kind == ChartKind::Scatter)?;
        Self { look: Look::read(kind, given), labels, series, source: Source::of(given) }.checked()
    }

    pub fn of(artifact: &Artifact) -> Result<Self, String> {
        match artifact.kind() {
            Some(Kind::Chart(kind)) => Self::read(kind, &artifact.payload),
            _ => Err(format!("Artifact {} is not a chart.", artifact.id)),
        }
    }

    /// Whether these numbers can be drawn in this look.
    pub fn checked(self) -> Result<Self, String> {
        let drawn: Vec<_> = self.drawn().collect();
        match (self.look.kind, &drawn[..]) {
            (_, []) => return Err("A chart needs at least one series.".into()),
            (ChartKind::Pie, [only]) => check_slices(&self.labels, only)?,
            (ChartKind::Pie, _) => {
                return Err("A pie chart takes one value in each row. Keep one series, or use a bar chart.".into());
            }
            (ChartKind::Scatter, _) if self.positions().is_none() => {
                return Err(r#"A scatter chart needs numbers or dates on both axes, as in {"x": 1, "y": 2}."#.into());
            }
            _ => {}
        }
        let mut values =
            drawn.iter().flat_map(|series| series.values.iter().flatten()).chain(&self.look.reference_value);
        if self.look.is_log() && self.look.is_area() {
            return Err("An area starts at zero, which a log axis does not have. Use lines.".into());
        } else if let Some(value) = values.find(|value| self.look.is_log() && **value <= 0.0) {
            return Err(format!(
                "A log axis cannot show {value}. Filter the values to those above zero, or use a plain axis."
            ));
        }
        Ok(self)
    }

    /// The series that get marks.
    pub fn drawn(&self) -> impl Iterator<Item = &Series> {
        self.kept().skip(usize::from(self.x_series().is_some()))
    }

    /// Without the series at these places in its legend.
    pub fn without(mut self, hidden: &[usize]) -> Result<Self, String> {
        let drawn = self.drawn().enumerate().filter(|(nth, _)| hidden.contains(nth));
        let names: Vec<_> = drawn.map(|(_, series)| series.name.clone()).collect();
        self.look.omitted.extend(names);
        self.checked()
    }

    fn kept(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| !self.look.omitted.contains(&series.name))
    }

    pub fn payload(&self) -> Value {
        let row = |(index, label): (usize, &String)| {
            let values = self.series.iter().map(|series| (series.name.clone(), number_json(series.values[index])));
            Map::from_iter([("name".into(), json!(label))].into_iter().chain(values))
        };
        let mut payload = self.look.payload();
        payload["data"] = self.labels.iter().enumerate().map(row).map(Value::from).collect();
        // JSONB reorders keys.
        payload["series"] = self.series.iter().map(|series| &*series.name).collect();
        self.source.iter().for_each(|source| payload["source"] = json!(source));
        payload
    }

    pub fn draft(&self) -> Draft {
        let title = (!self.look.title.is_empty()).then(|| shorten(&self.look.title, TITLE_CHARS));
        Draft {
            artifact_type: Kind::Chart(self.look.kind).facts().artifact_type.into(),
            title,
            payload: self.payload(),
        }
    }

    /// The numbers that it shows.
    pub fn table(&self) -> Table {
        let is_titled = !self.look.x_axis_title.is_empty() && self.x_series().is_none();
        let first = if is_titled { &self.look.x_axis_title } else { "Name" };
        let by_number = self
            .labels
            .iter()
            .all(|label| label.parse().is_ok_and(|number| *label == super::table::text(&number_json(Some(number)))));
        let row = |(index, label): (usize, &String)| {
            let label = if by_number { number_json(label.parse().ok()) } else { json!(label) };
            [label].into_iter().chain(self.kept().map(|series| number_json(series.values[index]))).collect()
        };
        let columns = [first.to_owned()].into_iter().chain(self.kept().map(|series| series.name.clone())).collect();
        Table::new(columns, self.labels.iter().enumerate().map(row).collect())
    }
}

fn check_slices(labels: &[String], series: &Series) -> Result<(), String> {
    match labels.iter().zip(&series.values).find(|(_, value)| value.is_some_and(|value| value < 0.0)) {
        Some((label, _)) => Err(format!("A pie chart cannot show the negative value of {label:?}. Use a bar chart.")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests;
