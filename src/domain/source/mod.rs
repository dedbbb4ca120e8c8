//! Sources: files that are read by page, searched, and cited.

pub mod citation;
pub mod quote;
pub mod shown;

use serde::{Deserialize, Serialize};

use super::ids::SourceId;
use super::text::{counted, counted_large};
use citation::Check;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Pdf,
    Word,
    OpenDocument,
    Epub,
    Html,
    Markdown,
    Text,
}

impl SourceKind {
    /// What a file's name says that it is.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*name.rsplit_once('.')?.1.to_lowercase() {
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" | "doc" => Self::Word,
            "odt" | "ott" => Self::OpenDocument,
            "epub" => Self::Epub,
            "html" | "htm" | "xhtml" => Self::Html,
            "md" | "markdown" => Self::Markdown,
            "txt" | "text" => Self::Text,
            _ => return None,
        })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pdf => "PDF",
            Self::Word => "Word file",
            Self::OpenDocument => "OpenDocument file",
            Self::Epub => "EPUB",
            Self::Html => "Web page",
            Self::Markdown => "Markdown",
            Self::Text => "Text",
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Html | Self::Markdown | Self::Text)
    }

    pub fn can_be_the_document(self) -> bool {
        !matches!(self, Self::Pdf | Self::Epub)
    }

    /// What a reader calls one of its pages. Only a PDF has pages that anyone else would count alike.
    pub fn unit(self) -> &'static str {
        if self == Self::Pdf { "page" } else { "section" }
    }

    /// `p. 3`, or `§ 3`.
    pub fn short_place(self, page: i32) -> String {
        format!("{} {page}", if self == Self::Pdf { "p." } else { "§" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub kind: SourceKind,
    /// A file with no pages of its own has one for each section.
    pub pages: i32,
    /// What could not be read.
    pub warnings: Vec<String>,
    /// It is the project's, and every chat there has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub of_project: bool,
}

impl Source {
    pub fn size(&self) -> String {
        counted_large(self.pages as usize, self.kind.unit())
    }

    /// Its name without the ending.
    pub fn title(&self) -> &str {
        let parts = self.name.rsplit_once('.').filter(|_| SourceKind::named(&self.name).is_some());
        parts.map(|(title, _)| title).filter(|title| !title.is_empty()).unwrap_or(&self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Place {
    pub source_id: SourceId,
    pub page: i32,
}

/// Offsets are bytes of `text`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "ssr", derive(sqlx::FromRow))]
pub struct Page {
    /// From 1.
    pub number: i32,
    /// That of its section, in a file with no pages.
    pub heading: String,
    pub text: String,
    /// The body is the page less its running head, its notes and its foot.
    pub body_from: i32,
    pub body_to: i32,
}

/// A search's find, as a person is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub source: Source,
    pub page: i32,
    /// The whole passage.
    pub text: String,
    /// A part of it in three pieces, of which the second is a word that was searched for.
    pub excerpt: [String; 3],
}

/// One page, drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageView {
    pub source: Source,
    pub page: i32,
    pub html: String,
    /// Of the citation by which it was opened.
    pub check: Option<Check>,
}

/// Where a source is cited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Cited {
    /// The citations in the document.
    pub document: usize,
    /// How many replies cite it.
    pub replies: usize,
    /// The titles of the artifacts that cite it.
    pub artifacts: Vec<String>,
}

impl Cited {
    /// What removing the source would do.
    pub fn consequence(&self, name: &str) -> String {
        let mut places = Vec::new();
        let times = if self.document == 1 { "once".into() } else { counted(self.document, "time") };
        places.extend((self.document > 0).then(|| format!("{times} in the document")));
        places.extend(self.artifacts.iter().take(5).map(|title| format!("in “{title}”")));
        let more = self.artifacts.len().saturating_sub(5);
        places.extend((more > 0).then(|| format!("in {}", counted(more, "more artifact"))));
        places.extend(
            (self.replies > 0)
                .then(|| format!("in {} {}", self.replies, if self.replies == 1 { "reply" } else { "replies" })),
        );
        if places.is_empty() {
            return format!("Nothing in this chat cites {name}.");
        }
        format!(
            "{name} is cited {}. Those citations will be marked as not found, also in exports and on share pages, \
             until the same file is added again.",
            super::text::listed(&places)
        )
    }
}

/// How far the reading of a file has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub read: usize,
    pub pages: usize,
}
