//! The artifact types that Tandem can draw. Any other type is stored, and shown as JSON.

use icondata_core::Icon;
use icondata_lu as icons;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::data::chart::ChartKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Chart(ChartKind),
    Table,
    Code,
    Markdown,
    Document,
    Slides,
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
    pub form: Form,
}

/// What a kind's payload is, which decides how it is edited, merged, embedded and run.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Text that is shown as a listing.
    Source,
    /// Markdown.
    Prose,
    /// Markup that the frame shows as it is.
    Markup,
    /// Text that the frame compiles or draws.
    Program,
    Rows,
    /// JSON that only its own renderer understands.
    Other,
}

/// One list gives both the kinds and their facts, so the compiler finds a kind that is missing from it.
macro_rules! kinds {
    ($($name:ident $(($inner:path))? => $artifact_type:literal, $label:literal, $icon:ident, $language:literal, $form:ident;)*) => {
        pub const ALL: &[Self] = &[$(Self::$name $(($inner))?),*];

        pub fn facts(self) -> Facts {
            match self {
                $(Self::$name $(($inner))? => {
                    Facts { artifact_type: $artifact_type, label: $label, icon: icons::$icon, language: $language, form: Form::$form }
                })*
            }
        }
    };
}

impl Kind {
    kinds! {
        Code => "code", "Code", LuCode, "text", Source;
        Markdown => "markdown", "Markdown", LuFileText, "markdown", Prose;
        Document => "document", "Article", LuFileText, "markdown", Prose;
        Slides => "slides", "Slides", LuPresentation, "markdown", Prose;
        Html => "html", "Page", LuGlobe, "html", Markup;
        Design => "design", "Design", LuPalette, "html", Markup;
        Svg => "svg", "SVG", LuImage, "svg", Markup;
        Mermaid => "mermaid", "Diagram", LuWorkflow, "mermaid", Program;
        React => "react", "React app", LuAtom, "jsx", Program;
        Options => "options", "Options", LuColumns3, "json", Other;
        Chart(ChartKind::Line) => "line_chart", "Line chart", LuChartLine, "json", Rows;
        Chart(ChartKind::Bar) => "bar_chart", "Bar chart", LuChartColumn, "json", Rows;
        Chart(ChartKind::Pie) => "pie_chart", "Pie chart", LuChartPie, "json", Rows;
        Chart(ChartKind::Scatter) => "scatter_chart", "Scatter chart", LuChartScatter, "json", Rows;
        Table => "table", "Table", LuTable, "json", Rows;
    }

    pub fn of(artifact_type: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.facts().artifact_type == artifact_type)
    }

    /// Whether its payload is a [`Text`].
    pub fn is_text(self) -> bool {
        match self.facts().form {
            Form::Source | Form::Prose | Form::Markup | Form::Program => true,
            Form::Rows | Form::Other => false,
        }
    }

    /// Whether it holds rows, which the document can embed and a spreadsheet can open.
    pub fn is_data(self) -> bool {
        self.facts().form == Form::Rows
    }

    /// Whether it is markup that a browser shows as it is.
    pub fn is_page(self) -> bool {
        self.facts().form == Form::Markup
    }

    /// Whether it can have several files, and data.
    pub fn is_app(self) -> bool {
        matches!(self, Self::Html | Self::Design | Self::React)
    }

    /// Whether it runs in the sandboxed frame.
    pub fn is_framed(self) -> bool {
        matches!(self.facts().form, Form::Markup | Form::Program)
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
    match language
        .map(super::language::label)
        .filter(|language| *language != kind && Kind::of(artifact_type) != Some(Kind::Slides))
    {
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

/// The frame's code is TypeScript, where the compiler then finds what a new kind needs.
#[test]
fn the_frame_knows_each_kind_that_runs_in_it() {
    let list = include_str!("../../../js/frame/protocol.ts").split("KINDS = ").nth(1).unwrap();
    let mut known: Vec<&str> = serde_json::from_str(list.split(" as const").next().unwrap()).unwrap();
    let mut framed: Vec<_> =
        Kind::ALL.iter().filter(|kind| kind.is_framed()).map(|kind| kind.facts().artifact_type).collect();
    known.sort_unstable();
    framed.sort_unstable();
    assert_eq!(known, framed, "KINDS in js/frame/protocol.ts");
}
