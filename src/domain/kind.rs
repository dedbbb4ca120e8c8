//! The artifact types that Tandem can draw. Any other type is stored, and shown as JSON.

use icondata_core::Icon;
use icondata_lu as icons;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chart::ChartKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Chart(ChartKind),
    Table,
    Code,
    Markdown,
    Document,
    Html,
    Design,
    Svg,
    Mermaid,
    React,
    Options,
}

pub struct Facts {
    pub artifact_type: &'static str,
    pub label: &'static str,
    pub icon: Icon,
    /// The language of its source, where the payload names none. It gives the file extension.
    pub language: &'static str,
}

impl Kind {
    pub const ALL: [Self; 14] = [
        Self::Code,
        Self::Markdown,
        Self::Document,
        Self::Html,
        Self::Design,
        Self::Svg,
        Self::Mermaid,
        Self::React,
        Self::Options,
        Self::Chart(ChartKind::Line),
        Self::Chart(ChartKind::Bar),
        Self::Chart(ChartKind::Pie),
        Self::Chart(ChartKind::Scatter),
        Self::Table,
    ];

    pub fn facts(self) -> Facts {
        let (artifact_type, label, icon, language) = match self {
            Self::Chart(ChartKind::Line) => ("line_chart", "Line chart", icons::LuChartLine, "json"),
            Self::Chart(ChartKind::Bar) => ("bar_chart", "Bar chart", icons::LuChartColumn, "json"),
            Self::Chart(ChartKind::Pie) => ("pie_chart", "Pie chart", icons::LuChartPie, "json"),
            Self::Chart(ChartKind::Scatter) => ("scatter_chart", "Scatter chart", icons::LuChartScatter, "json"),
            Self::Table => ("table", "Table", icons::LuTable, "json"),
            Self::Code => ("code", "Code", icons::LuCode, "text"),
            Self::Markdown => ("markdown", "Markdown", icons::LuFileText, "markdown"),
            Self::Document => ("document", "Document", icons::LuFileText, "markdown"),
            Self::Html => ("html", "Page", icons::LuGlobe, "html"),
            Self::Design => ("design", "Design", icons::LuPalette, "html"),
            Self::Svg => ("svg", "SVG", icons::LuImage, "svg"),
            Self::Mermaid => ("mermaid", "Diagram", icons::LuWorkflow, "mermaid"),
            Self::React => ("react", "React component", icons::LuAtom, "jsx"),
            Self::Options => ("options", "Options", icons::LuColumns3, "json"),
        };
        Facts { artifact_type, label, icon, language }
    }

    pub fn of(artifact_type: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.facts().artifact_type == artifact_type)
    }

    /// Whether its payload is a [`Text`].
    pub fn is_text(self) -> bool {
        !self.is_data() && self != Self::Options
    }

    /// Whether it holds rows, which the document can embed and a spreadsheet can open.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Chart(_) | Self::Table)
    }

    /// Whether it is markup that a browser shows as it is.
    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Design | Self::Svg)
    }

    /// Whether it runs in the sandboxed frame.
    pub fn is_framed(self) -> bool {
        self.is_page() || matches!(self, Self::Mermaid | Self::React)
    }
}

pub fn label(artifact_type: &str) -> &str {
    Kind::of(artifact_type).map_or(artifact_type, |kind| kind.facts().label)
}

pub fn icon(artifact_type: &str) -> Icon {
    Kind::of(artifact_type).map_or(icons::LuBraces, |kind| kind.facts().icon)
}

/// `Code · Python`: the type, and the language where it adds something.
pub fn describe(artifact_type: &str, language: Option<&str>) -> String {
    let kind = label(artifact_type);
    match language.map(super::language::label).filter(|language| *language != kind) {
        Some(language) => format!("{kind} · {language}"),
        None => kind.to_owned(),
    }
}

/// The payload of every text kind.
#[derive(Debug, Serialize, Deserialize)]
pub struct Text {
    pub content: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The reply ended before its fence was closed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_off: bool,
}

/// What search finds an artifact by: its title, and every string in its payload.
pub fn search_text(title: Option<&str>, payload: &Value) -> String {
    let mut text = title.unwrap_or_default().to_owned();
    add_strings(payload, &mut text);
    text
}

fn add_strings(payload: &Value, out: &mut String) {
    match payload {
        Value::String(text) => out.extend([" ", text]),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, out)),
        Value::Object(fields) => fields.values().for_each(|field| add_strings(field, out)),
        _ => {}
    }
}
