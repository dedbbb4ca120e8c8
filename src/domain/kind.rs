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

/// One list gives both the kinds and their facts, so the compiler finds a kind that is missing from it.
macro_rules! kinds {
    ($($name:ident $(($inner:path))? => $artifact_type:literal, $label:literal, $icon:ident, $language:literal;)*) => {
        pub const ALL: &[Self] = &[$(Self::$name $(($inner))?),*];

        pub fn facts(self) -> Facts {
            match self {
                $(Self::$name $(($inner))? => {
                    Facts { artifact_type: $artifact_type, label: $label, icon: icons::$icon, language: $language }
                })*
            }
        }
    };
}

impl Kind {
    kinds! {
        Code => "code", "Code", LuCode, "text";
        Markdown => "markdown", "Markdown", LuFileText, "markdown";
        Document => "document", "Document", LuFileText, "markdown";
        Html => "html", "Page", LuGlobe, "html";
        Design => "design", "Design", LuPalette, "html";
        Svg => "svg", "SVG", LuImage, "svg";
        Mermaid => "mermaid", "Diagram", LuWorkflow, "mermaid";
        React => "react", "React component", LuAtom, "jsx";
        Options => "options", "Options", LuColumns3, "json";
        Chart(ChartKind::Line) => "line_chart", "Line chart", LuChartLine, "json";
        Chart(ChartKind::Bar) => "bar_chart", "Bar chart", LuChartColumn, "json";
        Chart(ChartKind::Pie) => "pie_chart", "Pie chart", LuChartPie, "json";
        Chart(ChartKind::Scatter) => "scatter_chart", "Scatter chart", LuChartScatter, "json";
        Table => "table", "Table", LuTable, "json";
    }

    pub fn of(artifact_type: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.facts().artifact_type == artifact_type)
    }

    /// Whether its payload is a [`Text`].
    pub fn is_text(self) -> bool {
        self.is_framed() || matches!(self, Self::Code | Self::Markdown | Self::Document)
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

pub fn icon_html(icon: icondata_core::Icon) -> String {
    format!("<svg class=\"icon\" viewBox=\"0 0 24 24\" aria-hidden=\"true\">{}</svg>", icon.data)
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
