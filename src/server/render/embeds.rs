//! Fills a rendered document's embeds with the charts, tables and pictures of its own chat.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::*;

use super::{Audience, Citations, Drawing, Figure, markdown};
use crate::domain::artifact::{Head, Pick};
use crate::domain::chat::attachment::File;
use crate::domain::document::{embed, picture};
use crate::domain::error::AppResult;
use crate::domain::ids::PictureId;
use crate::domain::limits::{DOCUMENT_DRAWINGS, DOCUMENT_FIGURES, EXPORTED_PICTURES, MB};
use crate::domain::text::escape_html;
use crate::domain::text::markdown::parse;

/// Text cannot forge it: in text the bracket is escaped, and in an attribute the quote.
const OPENING: &str = "<span data-embed=\"";

/// What an embed points at.
pub enum Embedded {
    Figure(Head, Arc<Figure>),
    /// An artifact that is no chart or table.
    Other(Head),
    Missing,
    /// It was not drawn, since those before it had used up the document's room.
    Crowded,
}

/// A picture that the chat holds.
pub enum Picture {
    /// For a page, by its address.
    At(String),
    /// For a file.
    Whole(File),
}

impl Picture {
    pub fn url(&self) -> String {
        match self {
            Self::At(url) => url.clone(),
            Self::Whole(file) => format!("data:{};base64,{}", file.media_type, BASE64_STANDARD.encode(&file.bytes)),
        }
    }
}

/// By what the document calls them.
#[derive(Default)]
pub struct Embeds {
    /// The first [`DOCUMENT_FIGURES`] different ones.
    pub figures: HashMap<Pick, Embedded>,
    pub pictures: HashMap<PictureId, Picture>,
    pub citations: Citations,
}

/// What stands in one embed's place.
pub enum Shown<'a> {
    Figure(&'a Head, &'a Figure),
    Other(&'a Head),
    Missing,
    /// A sentence that names the limit.
    PastLimit(String),
}

/// Counts a document's embeds against its limits, in the order in which they come.
pub struct Tally<'a> {
    embeds: &'a Embeds,
    count: usize,
    bytes: usize,
}

impl<'a> Tally<'a> {
    pub fn next(&mut self, pick: Pick) -> Shown<'a> {
        self.count += 1;
        let embedded = self.embeds.figures.get(&pick);
        if self.count > DOCUMENT_FIGURES || (embedded.is_none() && self.embeds.figures.len() >= DOCUMENT_FIGURES) {
            return Shown::PastLimit(format!(
                "Not drawn: a document draws at most {DOCUMENT_FIGURES} charts and tables."
            ));
        }
        match embedded {
            None | Some(Embedded::Missing) => Shown::Missing,
            Some(Embedded::Other(head)) => Shown::Other(head),
            Some(Embedded::Figure(head, figure)) if self.bytes + figure.page_bytes() <= DOCUMENT_DRAWINGS.bytes => {
                self.bytes += figure.page_bytes();
                Shown::Figure(head, figure)
            }
            Some(Embedded::Figure(..) | Embedded::Crowded) => Shown::PastLimit(format!(
                "Not drawn: a document's charts and tables can take at most {} MB together.",
                DOCUMENT_DRAWINGS.bytes / MB
            )),
        }
    }
}

impl Embeds {
    pub fn tally(&self) -> Tally<'_> {
        Tally { embeds: self, count: 0, bytes: 0 }
    }

    /// A file holds a picture once for each place that shows it.
    pub fn check_pictures_fit(&self, text: &str) -> AppResult<()> {
        let size = |id| match self.pictures.get(&id) {
            Some(Picture::Whole(file)) => file.bytes.len(),
            Some(Picture::At(_)) | None => 0,
        };
        let arena = comrak::Arena::new();
        let shown = (!self.pictures.is_empty()).then(|| parse(&arena, text).descendants().filter_map(picture::at));
        EXPORTED_PICTURES.check(shown.into_iter().flatten().map(size).sum())
    }

    pub fn document(&self, text: &str, audience: Audience) -> String {
        let html = markdown::cited_document(text, audience, &self.citations);
        let (mut parts, mut tally) = (html.split(OPENING), self.tally());
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let Some((target, title, rest)) = read(part) else {
                filled.extend([OPENING, part]);
                continue;
            };
            let alone = rest.strip_prefix("</p>").filter(|_| filled.ends_with("<p>"));
            if alone.is_some() {
                filled.truncate(filled.len() - "<p>".len());
            }
            let html = match target {
                Target::Artifact(pick) => in_place(tally.next(pick), pick, title, audience),
                Target::Picture(id) => pictured(self.pictures.get(&id), title, alone.is_some()),
            };
            filled.extend([&html, alone.unwrap_or(rest)]);
        }
        filled
    }
}

enum Target {
    Artifact(Pick),
    Picture(PictureId),
}

/// What it points at, its title as HTML, and what comes after it.
fn read(part: &str) -> Option<(Target, &str, &str)> {
    let (target, rest) = part.split_once("\">")?;
    let (title, rest) = rest.split_once("</span>")?;
    Some((picture::target(target).map(Target::Picture).or(embed::target(target).map(Target::Artifact))?, title, rest))
}

/// One that is alone in its paragraph has its caption under it.
fn pictured(picture: Option<&Picture>, caption: &str, is_alone: bool) -> String {
    let Some(picture) = picture else {
        return if is_alone { missing(caption, "This picture is not in this chat.") } else { caption.into() };
    };
    let image = format!("<img src=\"{}\" alt=\"{}\">", picture.url(), caption.replace('"', "&quot;"));
    match (is_alone, caption) {
        (false, _) => image,
        (true, "") => format!("<figure class=\"picture\">{image}</figure>"),
        (true, _) => {
            format!("<figure class=\"picture\">{image}<figcaption aria-hidden=\"true\">{caption}</figcaption></figure>")
        }
    }
}

fn missing(title: &str, why_not: &str) -> String {
    format!("<figure class=\"embed missing\"><figcaption><b>{title}</b> {why_not}</figcaption></figure>")
}

fn in_place(shown: Shown, pick: Pick, title: &str, audience: Audience) -> String {
    let is_owner = matches!(audience, Audience::Owner(_));
    let why_not = match shown {
        Shown::Figure(head, figure) => return captioned(head, Some(figure), pick, title, is_owner),
        Shown::Other(head) if is_owner => return captioned(head, None, pick, title, is_owner),
        Shown::PastLimit(limit) => limit,
        Shown::Missing if is_owner => {
            let version = pick.version.map(|version| format!(" with a version {version}")).unwrap_or_default();
            format!("This chat has no artifact {}{version}.", pick.id)
        }
        // Others are shown charts and tables, and learn nothing of any other artifact.
        Shown::Other(_) | Shown::Missing => "This cannot be shown.".into(),
    };
    missing(title, &why_not)
}

fn captioned(head: &Head, figure: Option<&Figure>, pick: Pick, title: &str, is_owner: bool) -> String {
    let is_drawn = matches!(figure.map(|figure| &figure.drawing), Some(Drawing::Chart { drawn, .. }) if drawn.is_titled(&head.name()));
    let name = if title.is_empty() { escape_html(&head.name()) } else { title.into() };
    let is_repeated =
        is_drawn && name == escape_html(&head.name()) && figure.is_some_and(|figure| figure.caption.is_some());
    let name = match is_owner {
        true => format!(
            "<button type=\"button\" data-artifact=\"{}\" data-version=\"{}\">{name}</button>",
            head.id, head.version
        ),
        false if is_repeated => String::new(),
        false => format!("<b>{name}</b>"),
    };
    let facts = [
        figure.and_then(|figure| figure.caption.clone()),
        pick.version.filter(|_| is_owner).map(|version| format!("version {version}")),
    ];
    let facts = escape_html(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let is_table = figure.is_some_and(|figure| matches!(figure.drawing, Drawing::Table { .. }));
    format!(
        "<figure class=\"embed{}\">{}<figcaption>{name} {facts}</figcaption></figure>",
        if is_table { " of-table" } else { "" },
        figure.map(|figure| figure.embedded(is_owner.then(|| head.pick()))).unwrap_or_default(),
    )
}
