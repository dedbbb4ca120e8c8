//! Fills a rendered document's embeds with the charts and tables of its own chat.

use chrono::{DateTime, Utc};

use super::artifact::{Size, draw};
use super::{Audience, markdown};
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::kind::Kind;
use crate::domain::query::Source;
use crate::domain::text::escape_html;
use crate::domain::{embed, limits};
use crate::server::store::{Tx, artifacts, threads};
use crate::server::{Caller, off_thread};

/// Text cannot forge it: in text the bracket is escaped, and in an attribute the quote.
const OPENING: &str = "<span data-embed=\"";
pub const MOST_EMBEDS: usize = 100;

/// The artifacts that a document points at.
#[derive(Default)]
pub struct Embeds(Vec<(Pick, Option<Artifact>)>);

/// For the app. `scope` keeps footnote ids apart from others on the page. A new chat has no thread yet.
pub async fn document(
    caller: &Caller,
    thread: Option<ThreadId>,
    text: String,
    scope: &'static str,
) -> AppResult<String> {
    limits::DOCUMENT.check(text.len())?;
    let embeds = match thread {
        Some(thread) => {
            let mut tx = caller.begin().await?;
            threads::get(&mut tx, thread).await?;
            Embeds::load(&mut tx, thread, &text, None).await?
        }
        None => Embeds::default(),
    };
    off_thread(move || embeds.document(&text, Audience::Owner(scope))).await
}

impl Embeds {
    /// An embed that names no version gets the latest, or the one that was the latest at `as_of`.
    pub async fn load(tx: &mut Tx, thread: ThreadId, text: &str, as_of: Option<DateTime<Utc>>) -> AppResult<Self> {
        let mut loaded = Vec::new();
        for (_, pick) in embed::links(text) {
            if loaded.len() < MOST_EMBEDS && loaded.iter().all(|(known, _)| *known != pick) {
                let artifact = match (artifacts::within(tx, thread, pick).await?, as_of) {
                    (Some(latest), Some(time)) if pick.version.is_none() => {
                        artifacts::as_of(tx, latest.id, time).await?
                    }
                    (found, _) => found,
                };
                loaded.push((pick, artifact));
            }
        }
        Ok(Self(loaded))
    }

    pub fn get(&self, pick: Pick) -> Option<&Artifact> {
        self.0.iter().find(|(known, _)| *known == pick)?.1.as_ref()
    }

    pub fn document(&self, text: &str, audience: Audience) -> String {
        let html = markdown::document(text, audience);
        let mut parts = html.split(OPENING);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for (nth, part) in parts.enumerate() {
            let Some((pick, title, mut rest)) = read(part).filter(|_| nth < MOST_EMBEDS) else {
                filled.extend([OPENING, part]);
                continue;
            };
            if let Some(after) = rest.strip_prefix("</p>").filter(|_| filled.ends_with("<p>")) {
                filled.truncate(filled.len() - "<p>".len());
                rest = after;
            }
            filled.extend([&*figure(self.get(pick), pick, title, audience), rest]);
        }
        filled
    }
}

/// What it points at, its title as HTML, and what comes after it.
fn read(part: &str) -> Option<(Pick, &str, &str)> {
    let (target, rest) = part.split_once("\">")?;
    let (title, rest) = rest.split_once("</span>")?;
    Some((embed::target(target)?, title, rest))
}

fn figure(artifact: Option<&Artifact>, pick: Pick, title: &str, audience: Audience) -> String {
    let is_owner = matches!(audience, Audience::Owner(_));
    // Others are shown charts and tables, and learn nothing of any other artifact.
    let Some(artifact) = artifact.filter(|artifact| is_owner || artifact.kind().is_some_and(Kind::is_data)) else {
        let version = pick.version.map(|version| format!(" with a version {version}")).unwrap_or_default();
        let why = if is_owner {
            format!("This chat has no artifact {}{version}.", pick.id)
        } else {
            "This cannot be shown.".into()
        };
        return format!("<figure class=\"embed missing\"><figcaption><b>{title}</b> {why}</figcaption></figure>");
    };
    let size = if is_owner { Size::Embedded } else { Size::Outside };
    let drawn = artifact
        .kind()
        .filter(|kind| kind.is_data())
        .map(|_| draw(artifact, size).unwrap_or_else(|why| escape_html(&why)));
    let name = if title.is_empty() { escape_html(&artifact.name()) } else { title.into() };
    let name = match is_owner {
        true => format!(
            "<button type=\"button\" data-artifact=\"{}\" data-version=\"{}\">{name}</button>",
            artifact.id, artifact.version
        ),
        false => format!("<b>{name}</b>"),
    };
    let facts = [
        Source::of(&artifact.payload).map(|source| source.caption_with_notes()),
        pick.version.filter(|_| is_owner).map(|version| format!("version {version}")),
    ];
    let facts = escape_html(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    format!(
        "<figure class=\"embed{}\">{}<figcaption>{name} {facts}</figcaption></figure>",
        if artifact.kind() == Some(Kind::Table) { " of-table" } else { "" },
        drawn.unwrap_or_default(),
    )
}
