//! All of a chart but its numbers.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ChartKind;
use super::number::{self, Cell};
use crate::domain::text::{one_line, shorten};

const UNIT_CHARS: usize = 10;
/// A longer unit is written once, by the axis.
const SHORT_UNIT_CHARS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub kind: ChartKind,
    pub title: String,
    pub x_axis_title: String,
    pub y_axis_title: String,
    pub stacked: bool,
    pub horizontal: bool,
    /// Series that are stored and not drawn.
    pub omitted: Vec<String>,
    /// Written with each value. A currency's sign goes before it.
    pub unit: String,
    /// 0.12 reads as 12%.
    pub fractions_as_percent: bool,
    pub log_axis: bool,
    pub trend_line: bool,
    pub value_labels: bool,
    pub reference_value: Option<f64>,
    pub reference_label: String,
    /// Lines are filled down to zero.
    pub area: bool,
    /// Bars count a query's numbers in equal ranges.
    pub histogram: bool,
}

const X_TITLE: [&str; 4] = ["xaxistitle", "xaxislabel", "xlabel", "xtitle"];
const Y_TITLE: [&str; 4] = ["yaxistitle", "yaxislabel", "ylabel", "ytitle"];

fn is_among(key: &str, names: &[&str]) -> bool {
    names.contains(&&*key.replace('_', "").to_lowercase())
}

fn is_on(value: &Value) -> bool {
    *value == true || *value == "true"
}

pub fn number_in(value: &Value) -> Option<f64> {
    if let Cell::Number(number) = number::read(value) { Some(number) } else { None }
}

impl Look {
    /// Whether a chart like this one shows that field of its arguments.
    pub fn shows(&self, key: &str, value: &Value) -> bool {
        let (has_axes, has_points) = (self.kind != ChartKind::Pie, self.has_points());
        match key {
            "stacked" => self.is_stacked(),
            "horizontal" | "histogram" => self.kind == ChartKind::Bar && is_on(value),
            "area" => self.is_area(),
            "log_axis" | "trend_line" => has_points && is_on(value),
            "fractions_as_percent" => self.is_percent(),
            "value_labels" => is_on(value),
            "reference_value" | "reference_label" => has_axes && self.reference().is_some(),
            "omitted" => value.is_array(),
            _ if is_among(key, &X_TITLE) || is_among(key, &Y_TITLE) => value.is_string() && has_axes,
            _ => value.is_string() && is_among(key, &["title", "unit"]),
        }
    }

    pub fn read(kind: ChartKind, given: &Value) -> Self {
        let text = |names: &[&str]| {
            let mut fields = given.as_object().into_iter().flatten();
            one_line(
                fields.find_map(|(key, value)| value.as_str().filter(|_| is_among(key, names))).unwrap_or_default(),
            )
        };
        let is_of_type =
            |name: &str| is_on(&given[name]) || text(&["charttype", "type"]).to_lowercase().starts_with(name);
        let reference_label = text(&["referencelabel"]);
        Self {
            kind,
            title: text(&["title"]),
            x_axis_title: text(&X_TITLE),
            y_axis_title: text(&Y_TITLE),
            stacked: is_on(&given["stacked"]),
            horizontal: is_on(&given["horizontal"]),
            omitted: Vec::deserialize(&given["omitted"]).unwrap_or_default(),
            unit: text(&["unit"]),
            fractions_as_percent: is_on(&given["fractions_as_percent"]),
            log_axis: is_on(&given["log_axis"]),
            trend_line: is_on(&given["trend_line"]),
            value_labels: is_on(&given["value_labels"]),
            // Some models fill every field, and write 0 for "none".
            reference_value: number_in(&given["reference_value"])
                .filter(|value| *value != 0.0 || !reference_label.is_empty()),
            reference_label,
            area: is_of_type("area"),
            histogram: is_of_type("histogram"),
        }
    }

    /// The titles, and all else that is set.
    pub(super) fn payload(&self) -> Value {
        let mut fields = json!(self).as_object().cloned().unwrap_or_default();
        // Without a name, it would be read back as none.
        if self.reference_value == Some(0.0) && self.reference_label.is_empty() {
            fields.insert("reference_label".into(), "Reference".into());
        }
        let unset = [json!(false), json!([]), json!(""), Value::Null];
        fields.retain(|key, value| key.ends_with("title") || (key != "kind" && !unset.contains(value)));
        fields.into()
    }

    pub fn has_points(&self) -> bool {
        matches!(self.kind, ChartKind::Line | ChartKind::Scatter)
    }

    pub fn is_area(&self) -> bool {
        self.area && self.kind == ChartKind::Line
    }

    pub fn is_stacked(&self) -> bool {
        self.stacked && (self.kind == ChartKind::Bar || self.is_area())
    }

    pub fn is_histogram(&self) -> bool {
        self.histogram && self.kind == ChartKind::Bar
    }

    pub fn is_log(&self) -> bool {
        self.log_axis && self.has_points()
    }

    /// A histogram's values are counts, which have no unit or line of their own.
    fn is_percent(&self) -> bool {
        self.fractions_as_percent && !self.is_histogram()
    }

    /// As the axis has it.
    pub fn reference(&self) -> Option<f64> {
        self.reference_value.filter(|_| !self.is_histogram()).map(|value| self.scaled(value))
    }

    /// A stored value as the axis has it.
    pub fn scaled(&self, value: f64) -> f64 {
        if self.is_percent() { crate::domain::data::table::tidy(value * 100.0) } else { value }
    }

    pub fn unit_by_axis(&self) -> Option<&str> {
        let is_long = self.unit.trim().chars().count() > SHORT_UNIT_CHARS;
        let is_long = is_long || (self.is_histogram() && !self.unit.trim().is_empty());
        (is_long && !self.is_percent() && self.kind != ChartKind::Pie).then(|| self.unit.trim())
    }

    /// A [`Self::scaled`] number, with its unit.
    pub fn with_unit(&self, number: &str) -> String {
        let unit = &*if self.is_percent() { "%".into() } else { shorten(self.unit.trim(), UNIT_CHARS) };
        let (sign, digits) = number.split_at(number.len() - number.trim_start_matches(['−', '-']).len());
        match unit {
            _ if self.unit_by_axis().is_some() => number.into(),
            _ if unit.ends_with(['$', '€', '£', '¥', '₹', '₩']) => format!("{sign}{unit}{digits}"),
            _ if unit.is_empty() || unit.starts_with(['%', '‰', '°', '×']) => format!("{number}{unit}"),
            _ => format!("{number} {unit}"),
        }
    }
}
