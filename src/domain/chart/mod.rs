//! A chart's data, and the payload that stores it.

mod normalise;
mod number;
mod records;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChartKind {
    Line,
    Bar,
    Pie,
}

impl ChartKind {
    pub fn parse(name: &str) -> Result<Self, String> {
        let lower = name.trim().to_lowercase();
        match lower.trim_end_matches("chart").trim_end_matches("graph").trim_end_matches(['_', '-', ' ']) {
            "line" => Ok(Self::Line),
            "bar" | "column" => Ok(Self::Bar),
            "pie" | "donut" | "doughnut" => Ok(Self::Pie),
            _ => Err(format!("There is no chart_type {name:?}. Use \"line\", \"bar\" or \"pie\".")),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    /// One for each label. `None` is a gap.
    pub values: Vec<Option<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub kind: ChartKind,
    pub title: String,
    pub x_axis_title: String,
    pub y_axis_title: String,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
}

impl Chart {
    /// Reads a stored payload or a model's arguments. The error says how to put them right.
    pub fn read(kind: ChartKind, source: &Value) -> Result<Self, String> {
        let text = |names: &[&str]| {
            let is_named = |key: &str| names.contains(&&*key.replace('_', "").to_lowercase());
            let given = source
                .as_object()
                .into_iter()
                .flatten()
                .find_map(|(key, value)| value.as_str().filter(|_| is_named(key)));
            super::text::one_line(given.unwrap_or_default())
        };
        let (labels, series) = normalise::table(source)?;
        if kind == ChartKind::Pie {
            check_slices(&labels, &series)?;
        }
        Ok(Self {
            kind,
            title: text(&["title"]),
            x_axis_title: text(&["xaxistitle", "xaxislabel", "xlabel", "xtitle"]),
            y_axis_title: text(&["yaxistitle", "yaxislabel", "ylabel", "ytitle"]),
            labels,
            series,
        })
    }

    pub fn payload(&self) -> Value {
        let row = |(index, label): (usize, &String)| {
            let values = self.series.iter().map(|series| (series.name.clone(), number::to_json(series.values[index])));
            Map::from_iter([("name".into(), json!(label))].into_iter().chain(values))
        };
        json!({
            "title": self.title,
            "x_axis_title": self.x_axis_title,
            "y_axis_title": self.y_axis_title,
            "data": self.labels.iter().enumerate().map(row).collect::<Vec<_>>(),
            // JSONB reorders keys.
            "series": self.series.iter().map(|series| &series.name).collect::<Vec<_>>(),
        })
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.values.iter().flatten().copied())
    }
}

fn check_slices(labels: &[String], series: &[Series]) -> Result<(), String> {
    let [only] = series else {
        return Err("A pie chart takes one value in each row. Keep one series, or use a bar chart.".into());
    };
    match labels.iter().zip(&only.values).find(|(_, value)| value.is_some_and(|value| value < 0.0)) {
        Some((label, _)) => Err(format!("A pie chart cannot show the negative value of {label:?}. Use a bar chart.")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests;
