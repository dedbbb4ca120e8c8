//! Fills a rendered document's embeds with the charts and tables of its own chat.

use super::{Size, draw, markdown};
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::embed;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::kind::Kind;
use crate::domain::query::Source;
use crate::domain::text::escape_html;
use crate::server::store::artifacts;
use crate::server::{Caller, off_thread};

/// Text cannot forge it: in text the bracket is escaped, and in an attribute the quote.
const OPENING: &str = "<span data-embed=\"";
const MOST_EMBEDS: usize = 100;

/// `scope` is as for [`markdown::document`]. A new chat has no thread yet.
pub async fn document(
    caller: &Caller,
    thread: Option<ThreadId>,
    text: String,
    scope: &'static str,
) -> AppResult<String> {
    let html = off_thread(move || markdown::document(&text, scope)).await?;
    let mut parts = html.split(OPENING);
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for (nth, part) in parts.enumerate() {
        let Some((pick, title, mut rest)) = read(part).filter(|_| nth < MOST_EMBEDS) else {
            filled.extend([OPENING, part]);
            continue;
        };
        let artifact = match thread {
            Some(thread) => artifacts::within(&mut caller.begin().await?, thread, pick).await?,
            None => None,
        };
        if let Some(after) = rest.strip_prefix("</p>").filter(|_| filled.ends_with("<p>")) {
            filled.truncate(filled.len() - "<p>".len());
            rest = after;
        }
        filled.extend([&*off_thread(move || figure(artifact, pick, &title)).await?, rest]);
    }
    Ok(filled)
}

/// What it points at, its title as HTML, and what comes after it.
fn read(part: &str) -> Option<(Pick, String, &str)> {
    let (target, rest) = part.split_once("\">")?;
    let (title, rest) = rest.split_once("</span>")?;
    Some((embed::target(target)?, title.into(), rest))
}

fn figure(artifact: Option<Artifact>, pick: Pick, title: &str) -> String {
    let Some(artifact) = artifact else {
        let version = pick.version.map(|version| format!(" with a version {version}")).unwrap_or_default();
        return format!(
            "<figure class=\"embed missing\"><figcaption><b>{title}</b> This chat has no artifact {}{version}.</figcaption></figure>",
            pick.id
        );
    };
    let drawn = artifact
        .kind()
        .filter(|kind| kind.is_data())
        .map(|_| draw(&artifact, Size::Embedded).unwrap_or_else(|why| escape_html(&why)));
    let name = if title.is_empty() { escape_html(&artifact.name()) } else { title.into() };
    let facts = [
        Source::of(&artifact.payload).map(|source| source.caption()),
        pick.version.map(|version| format!("version {version}")),
    ];
    let facts = escape_html(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    format!(
        "<figure class=\"embed{}\">{}<figcaption><button type=\"button\" data-artifact=\"{}\" data-version=\"{}\">{name}</button> {facts}</figcaption></figure>",
        if artifact.kind() == Some(Kind::Table) { " of-table" } else { "" },
        drawn.unwrap_or_default(),
        artifact.id,
        artifact.version
    )
}
