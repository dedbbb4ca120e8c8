//! Checking citations. No outcome is stored: each is worked out from the sources that the chat has now.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::limits::CHECKED_CITATIONS;
use crate::domain::source::Page;
use crate::domain::source::citation::{self, Check, Checked, Citation};
use crate::domain::source::quote::{self, Found, Quote};
use crate::domain::text::shorten;
use crate::server::app::Caller;
use crate::server::render::{Citations, Outcome};
use crate::server::store::documents;
use crate::server::store::sources::{self, Stored};

/// A page, and the heading of its section.
type Location = Option<(i32, String)>;

/// In order.
pub async fn of_document(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Checked>> {
    let text = documents::get(&mut caller.snapshot().await?, thread).await?.content;
    listed(caller, thread, caller.compute(move || citation::all(&text)).await?).await
}

pub async fn listed(caller: &Caller, thread: ThreadId, cited: Vec<Citation>) -> AppResult<Vec<Checked>> {
    let checked = check(caller, thread, &cited).await?;
    Ok(cited
        .into_iter()
        .map(|citation| Checked { check: checked.outcome(&citation).check.clone(), citation })
        .collect())
}

pub async fn in_text(caller: &Caller, thread: ThreadId, text: &str) -> AppResult<Citations> {
    if !text.contains(citation::SCHEME) {
        return Ok(Citations { thread: Some(thread), ..Citations::default() });
    }
    let text = text.to_owned();
    check(caller, thread, &caller.compute(move || citation::all(&text)).await?).await
}

/// Call it with no transaction open.
pub async fn check(caller: &Caller, thread: ThreadId, cited: &[Citation]) -> AppResult<Citations> {
    let mut seen = HashSet::new();
    let mut left: Vec<_> = cited.iter().filter(|citation| seen.insert(*citation)).take(CHECKED_CITATIONS).collect();
    let held =
        if left.is_empty() { Vec::new() } else { sources::of_thread(&mut caller.snapshot().await?, thread).await? };
    let mut outcomes = HashMap::new();
    for stored in held {
        let own: Vec<_> = left.extract_if(.., |citation| citation.source_id == stored.source.id).collect();
        let lost = lost_runs(caller, &stored, &own).await?;
        for (location, citation) in locations(caller, &stored, &own).await?.into_iter().zip(own) {
            let (page, heading) = location.unzip();
            let mut check = Check::of(citation, &stored.source, page);
            let misquoted = citation.shown.iter().find(|run| lost.contains(*run)).cloned();
            if let Some(words) = &misquoted {
                let (words, name) = (shorten(words, 300), &stored.source.name);
                check = Check::missing(format!("The text quotes “{words}”, and those words were not found in {name}."));
            }
            let (source, heading) = (Some(stored.source.clone()), heading.unwrap_or_default());
            outcomes.insert(citation.clone(), Outcome { check, source, heading, misquoted });
        }
    }
    let unknown = Outcome::missing("Its source is not in this chat.");
    outcomes.extend(left.into_iter().map(|citation| (citation.clone(), unknown.clone())));
    Ok(Citations { thread: Some(thread), outcomes, ..Citations::default() })
}

/// The words that the text quotes at these citations, and that are nowhere in the source.
async fn lost_runs(caller: &Caller, stored: &Stored, cited: &[&Citation]) -> AppResult<HashSet<String>> {
    let runs = cited.iter().flat_map(|at| at.shown.iter().map(|run| Citation::new(at.source_id, at.page, run.clone())));
    let runs: Vec<_> = runs.take(CHECKED_CITATIONS).collect();
    let found = locations(caller, stored, &runs.iter().collect::<Vec<_>>()).await?;
    Ok(runs.into_iter().zip(found).filter(|(_, found)| found.is_none()).map(|(run, _)| run.quote).collect())
}

async fn locations(caller: &Caller, stored: &Stored, cited: &[&Citation]) -> AppResult<Vec<Location>> {
    let caches = &caller.app.caches;
    let key = |citation: &Citation| caches.hasher.hash_one((stored.text_id, citation.page, &citation.quote));
    let known: Vec<_> = cited.iter().map(|citation| caches.quotes.get(&key(citation))).collect();
    let new: Vec<_> =
        cited.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(new, _)| (*new).clone()).collect();
    let looked_up = if new.is_empty() { Vec::new() } else { look_up(caller, stored, new.clone()).await? };
    new.iter().zip(&looked_up).for_each(|(citation, location)| caches.quotes.put(key(citation), location.clone()));
    let mut looked_up = looked_up.into_iter();
    Ok(known.into_iter().map(|known| known.or_else(|| looked_up.next()).flatten()).collect())
}

pub(super) fn with_neighbours(page: i32) -> [i32; 3] {
    [page.saturating_sub(1), page, page.saturating_add(1)]
}

/// On the cited pages first. The whole source is read only for those that are not there.
async fn look_up(caller: &Caller, stored: &Stored, cited: Vec<Citation>) -> AppResult<Vec<Location>> {
    let at =
        |pages: &[Page], number: i32| Some((number, pages.iter().find(|page| page.number == number)?.heading.clone()));
    let near: Vec<_> = cited.iter().filter_map(|citation| citation.page).flat_map(with_neighbours).collect();
    let permit = caller.app.permits.computing.take(caller.user).await?;
    let pages = sources::pages(&mut caller.snapshot().await?, stored.text_id, Some(&near)).await?;
    let on_its_page = move |citation: &Citation| {
        let quote = Quote::new(&citation.quote);
        let place =
            citation.page.zip(quote.as_ref()).filter(|(page, quote)| quote::find_on(&pages, *page, quote).is_some());
        let location = place.and_then(|(page, _)| at(&pages, page));
        (quote.filter(|_| location.is_none()), location)
    };
    let (lost, mut locations): (Vec<_>, Vec<_>) = permit.run(move || cited.iter().map(on_its_page).unzip()).await?;
    if lost.iter().all(Option::is_none) {
        return Ok(locations);
    }
    let permit = caller.app.permits.computing.take(caller.user).await?;
    let pages = sources::pages(&mut caller.snapshot().await?, stored.text_id, None).await?;
    let anywhere = move || {
        let found = quote::find_all(&pages, &lost.iter().flatten().collect::<Vec<_>>());
        let open = locations.iter_mut().zip(&lost).filter(|(_, quote)| quote.is_some());
        for ((location, _), found) in open.zip(found) {
            *location = found.and_then(|found: Found| at(&pages, found.first()?.0));
        }
        locations
    };
    permit.run(anywhere).await
}
