//! A markdown text with the charts, tables, pictures and sources that it names. Only those of its own chat are found.

use chrono::{DateTime, Utc};

use super::sources::citations;
use super::{drawings, numbers};
use crate::domain::artifact::slides::{self, Deck};
use crate::domain::artifact::{Head, Pick};
use crate::domain::document::{embed, picture};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{PictureId, ThreadId};
use crate::domain::limits::{self, DOCUMENT_DRAWINGS};
use crate::domain::source::citation;
use crate::server::app::Caller;
use crate::server::render::{Audience, Embedded, Embeds, Picture};
use crate::server::store::{Tx, artifacts, pictures, sources, threads};

/// What a text points at, with nothing drawn or read yet.
#[derive(Clone, Hash)]
pub struct Named {
    thread: ThreadId,
    /// In their order.
    pub figures: Vec<(Pick, Option<Head>)>,
    /// What its live numbers read.
    cells: Vec<(Pick, Option<Head>)>,
    /// With their sizes.
    pictures: Vec<(PictureId, i32)>,
    /// What its citations are checked against, which a page that is kept depends on.
    sources: Vec<sources::Stored>,
}

/// Where the text is going, which decides how its pictures get there.
#[derive(Clone, Copy)]
pub enum For {
    App,
    Link,
    File,
}

/// An embed that names no version gets the latest, or the one that was the latest at `as_of`.
pub async fn named(tx: &mut Tx, thread: ThreadId, text: &str, as_of: Option<DateTime<Utc>>) -> AppResult<Named> {
    let (picks, cells) = (embed::picks(text, false), numbers::named(tx, thread, text, as_of).await?);
    let heads = if picks.is_empty() { Vec::new() } else { artifacts::heads_within(tx, thread, &picks, as_of).await? };
    let pictures = pictures::among(tx, thread, picture::links(text).into_iter().map(|id| id.0).collect()).await?;
    let sources = if text.contains(citation::SCHEME) { sources::of_thread(tx, thread).await? } else { Vec::new() };
    Ok(Named { thread, figures: picks.into_iter().zip(heads).collect(), cells, pictures, sources })
}

pub async fn load(caller: &Caller, text: &str, named: Named, purpose: For) -> AppResult<Embeds> {
    let Named { thread, figures, cells, pictures, .. } = named;
    if matches!(purpose, For::File) {
        limits::EXPORTED_PICTURES.check(pictures.iter().map(|(_, size)| *size as usize).sum())?;
    }
    let mut embeds = draw(caller, figures).await?;
    // Slides show what markdown takes for HTML or a fence: their notes, their columns, or the whole deck.
    let text = &match slides::TAGS.iter().any(|tag| text.contains(tag)) || text.trim_start().starts_with("```") {
        true => {
            let text = text.to_owned();
            let with_slides = move || {
                let parts = Deck::read(&text).slides.into_iter().flat_map(|slide| [slide.body, slide.notes]);
                [text].into_iter().chain(parts).collect::<Vec<_>>().join("\n\n")
            };
            caller.compute(with_slides).await?
        }
        false => text.into(),
    };
    embeds.citations = citations::in_text(caller, thread, text, numbers::read(caller, text, cells).await?).await?;
    for (id, _) in pictures {
        let picture = match purpose {
            For::App => Picture::At(format!("/api/app/threads/{thread}/files/{id}")),
            // Under the link's own address, so that one page serves every link to the same text.
            For::Link => Picture::At(format!("?file={id}")),
            For::File => Picture::Whole(super::pictures::get(caller, thread, id).await?),
        };
        embeds.pictures.insert(id, picture);
    }
    Ok(embeds)
}

/// As many as a document has room for.
async fn draw(caller: &Caller, figures: Vec<(Pick, Option<Head>)>) -> AppResult<Embeds> {
    let (mut embeds, mut bytes) = (Embeds::default(), 0);
    for (pick, head) in figures {
        let found = match head {
            None => Embedded::Missing,
            Some(head) if !head.is_data() => Embedded::Other(head),
            Some(_) if bytes > DOCUMENT_DRAWINGS.bytes => Embedded::Crowded,
            Some(head) => match drawings::drawn_once(caller, head.pick()).await {
                Ok(figure) => {
                    bytes += figure.page_bytes();
                    Embedded::Figure(head, figure)
                }
                Err(AppError::NotFound(_)) => Embedded::Missing,
                Err(error) => return Err(error),
            },
        };
        embeds.figures.insert(pick, found);
    }
    Ok(embeds)
}

/// All that a text embeds, as it is now.
pub async fn of(caller: &Caller, thread: ThreadId, text: &str, purpose: For) -> AppResult<Embeds> {
    let mut tx = caller.snapshot().await?;
    threads::get(&mut tx, thread).await?;
    let named = named(&mut tx, thread, text, None).await?;
    drop(tx);
    load(caller, text, named, purpose).await
}

/// As HTML for the app. `scope` keeps footnote ids apart from others on the page. A new chat has no thread yet.
pub async fn rendered(caller: &Caller, thread: Option<ThreadId>, text: String, scope: String) -> AppResult<String> {
    limits::DOCUMENT.check(text.len())?;
    let embeds = match thread {
        Some(thread) => of(caller, thread, &text, For::App).await?,
        None => Embeds::default(),
    };
    caller.compute(move || embeds.document(&text, Audience::Owner(&scope))).await
}
