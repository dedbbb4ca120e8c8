//! Reading a page of a source, showing it, and quoting from it.

use std::ops::Range;

use super::citations::{self, with_neighbours};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::source::citation::Citation;
use crate::domain::source::quote::{self, Quote};
use crate::domain::source::{Page, PageView, Place, Source, SourceKind};
use crate::domain::text::one_line;
use crate::server::app::Caller;
use crate::server::render::source_page;
use crate::server::runtime::internal;
use crate::server::source::{Held, pdf};
use crate::server::store::files;
use crate::server::store::sources::{self, Stored};

/// The page with its neighbours, and its place among them.
async fn around(
    caller: &Caller,
    thread: ThreadId,
    Place { source_id, page }: Place,
) -> AppResult<(Stored, Vec<Page>, usize)> {
    let mut tx = caller.snapshot().await?;
    let stored = sources::get(&mut tx, thread, source_id).await?;
    let pages = sources::pages(&mut tx, stored.text_id, Some(&with_neighbours(page))).await?;
    let Source { name, pages: count, .. } = &stored.source;
    let nth = pages.iter().position(|held| held.number == page);
    let nth =
        nth.ok_or_else(|| AppError::NotFound(format!("{name} has no page {page}. Its pages are 1 to {count}.")))?;
    Ok((stored, pages, nth))
}

pub async fn read(caller: &Caller, thread: ThreadId, place: Place) -> AppResult<(Source, Page)> {
    let (stored, mut pages, nth) = around(caller, thread, place).await?;
    Ok((stored.source, pages.swap_remove(nth)))
}

async fn on_disk(caller: &Caller, stored: &Stored) -> AppResult<Held> {
    let held = Held::empty()?;
    let mut file = tokio::fs::File::create(held.path()).await.map_err(internal)?;
    files::copy_to(&mut caller.snapshot().await?, &stored.hash, &mut file).await.map(|()| held)
}

pub async fn picture(caller: &Caller, thread: ThreadId, place: Place) -> AppResult<Vec<u8>> {
    let (stored, ..) = around(caller, thread, place).await?;
    if stored.source.kind != SourceKind::Pdf {
        return Err(AppError::invalid("Only a PDF has pictures of its pages."));
    }
    let _permit = caller.app.permits.pages.take(caller.user).await?;
    pdf::png(&on_disk(caller, &stored).await?, place.page).await
}

fn marked(pages: &[Page], number: i32, words: &str) -> Range<usize> {
    let found = Quote::new(words).and_then(|quote| quote::find_on(pages, number, &quote));
    found.into_iter().flatten().find(|(page, _)| *page == number).map_or(0..0, |(_, bytes)| bytes)
}

/// With the citation's words marked. Without a `page`, it is the one that they are on.
pub async fn view(
    caller: &Caller,
    thread: ThreadId,
    citation: Citation,
    page: Option<i32>,
    as_text: bool,
) -> AppResult<PageView> {
    let source = sources::get(&mut caller.snapshot().await?, thread, citation.source_id).await?.source;
    let check = citations::listed(caller, thread, vec![citation.clone()]).await?.pop().map(|checked| checked.check);
    let found = check.as_ref().and_then(|check| check.found_page);
    let page = page.or(found).or(citation.page).unwrap_or(1).clamp(1, source.pages);
    let (stored, pages, nth) = around(caller, thread, Place { source_id: source.id, page }).await?;
    if as_text || source.kind != SourceKind::Pdf {
        let is_pdf = source.kind == SourceKind::Pdf;
        let draw = move || {
            let reflowed = is_pdf.then(|| source_page::reflowed(&pages[nth].text));
            source_page::as_text(reflowed.as_ref().unwrap_or(&pages[nth].text), marked(&pages, page, &citation.quote))
        };
        return Ok(PageView { source, page, html: caller.compute(draw).await?, check });
    }

    // The places of the words are not stored, so the page is laid out again.
    let permit = caller.app.permits.pages.take(caller.user).await?;
    let file = on_disk(caller, &stored).await?;
    let mut laid = pdf::laid_out(&file, pages[0].number as usize..=pages[pages.len() - 1].number as usize).await?;
    if pdf::is_on_its_side(&file, page).await? {
        laid[nth].size = (laid[nth].size.1, laid[nth].size.0);
    }
    let picture = format!("/api/app/threads/{thread}/sources/{}/pages/{page}/picture", source.id);
    let draw = move || {
        let pages: Vec<_> = laid.iter().map(|laid| laid.page.clone()).collect();
        source_page::over_picture(&laid[nth], &picture, marked(&pages, page, &citation.quote))
    };
    Ok(PageView { source, page, html: permit.run(draw).await?, check })
}

/// The words that were selected on a page, as its text has them but for its footnotes' marks, and whole where the selection cut one.
pub async fn quote(caller: &Caller, thread: ThreadId, place: Place, selected: String) -> AppResult<Citation> {
    let (_, page) = read(caller, thread, place).await?;
    let words = caller
        .compute(move || quote::whole_words(&page.text, &selected).map(|words| one_line(&quote::without_notes(words))))
        .await?;
    let quote = words.ok_or_else(|| AppError::invalid("Select some words of the page, in one run."))?;
    Ok(Citation::new(place.source_id, Some(place.page), quote))
}
