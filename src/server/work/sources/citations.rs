//! Checking citations. No outcome is stored: each is worked out from the sources that the chat has now.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::limits::CHECKED_CITATIONS;
use crate::domain::source::citation::{self, Check, Checked, Citation};
use crate::domain::source::quote::{self, Found, Quote};
use crate::domain::source::{Page, Source, shown};
use crate::domain::text::shorten;
use crate::server::app::Caller;
use crate::server::render::{Citations, Numbers, Outcome};
use crate::server::store::documents;
use crate::server::store::sources::{self, Stored};
use crate::server::work::numbers;

/// A page, and the heading of its section.
type Location = Option<(i32, String)>;

/// In order.
pub async fn of_document(caller: &Caller, thread: ThreadId) -> AppResult<Vec<Checked>> {
    let text = documents::get(&mut caller.snapshot().await?, thread).await?.content;
    let numbers = numbers::in_text(caller, thread, &text).await?;
    listed(caller, thread, caller.compute(move || citation::all(&numbers.as_shown(&text))).await?).await
}

pub async fn listed(caller: &Caller, thread: ThreadId, cited: Vec<Citation>) -> AppResult<Vec<Checked>> {
    let checked = check(caller, thread, &cited).await?;
    Ok(cited
        .into_iter()
        .map(|citation| Checked { check: checked.outcome(&citation).check.clone(), citation })
        .collect())
}

/// A quotation is checked with the figures that its live `numbers` show now.
pub async fn in_text(caller: &Caller, thread: ThreadId, text: &str, numbers: Numbers) -> AppResult<Citations> {
    if !text.contains(citation::SCHEME) {
        return Ok(Citations { thread: Some(thread), numbers, ..Citations::default() });
    }
    let text = text.to_owned();
    let (cited, numbers) = caller.compute(move || (citation::all(&numbers.as_shown(&text)), numbers)).await?;
    Ok(Citations { numbers, ..check(caller, thread, &cited).await? })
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
        let found = locations(caller, &stored, &own).await?;
        let pages = found.iter().map(|location| location.as_ref().map(|(page, _)| *page));
        let at: Vec<_> = own.iter().copied().zip(pages).collect();
        let (runs, denials) = (shown_runs(caller, &stored, &at).await?, denials(caller, &stored, &at).await?);
        for ((citation, location), runs) in own.into_iter().zip(found).zip(runs) {
            outcomes.insert(citation.clone(), outcome(citation, &stored.source, location, runs, &denials));
        }
    }
    let unknown = Outcome::missing("Its source is not in this chat.");
    outcomes.extend(left.into_iter().map(|citation| (citation.clone(), unknown.clone())));
    Ok(Citations { thread: Some(thread), outcomes, ..Citations::default() })
}

/// `runs` are where its `shown` words are. A reader is led to the words that they see.
fn outcome(
    citation: &Citation,
    source: &Source,
    own: Location,
    runs: Vec<Location>,
    denials: &HashSet<String>,
) -> Outcome {
    let (name, mut shown) = (&source.name, citation.shown.iter().zip(&runs));
    let lost = shown
        .clone()
        .find(|(_, at)| at.is_none())
        .map(|(words, _)| (words, format!("those words were not found in {name}")));
    let denied =
        || Some((citation.gapped.iter().find(|part| denials.contains(*part))?, "its gap hides a negation".into()));
    if let Some((words, fault)) = lost.or_else(denied) {
        let check = Check::missing(format!("The text quotes “{}”, and {fault}.", shorten(words, 300)));
        return Outcome { check, source: Some(source.clone()), heading: String::new(), misquoted: Some(words.clone()) };
    }
    // What follows a gap may well be on another page.
    let is_apart = |at: &Location| {
        citation.gapped.is_empty() && at.as_ref().zip(own.as_ref()).is_some_and(|(at, own)| at.0 != own.0)
    };
    let apart = shown.next().filter(|_| runs.iter().all(is_apart));
    let (page, heading) = apart.map_or(&own, |(_, at)| at).clone().unzip();
    let (check, misquoted) = (Check::of(citation, source, page), apart.map(|(words, _)| words.clone()));
    Outcome { check, source: Some(source.clone()), heading: heading.unwrap_or_default(), misquoted }
}

/// A citation, and the page on which its own quote was found.
type Placed<'a> = (&'a Citation, Option<i32>);

/// For each citation, where the words are that the text quotes at it. Those past the limit go unchecked.
async fn shown_runs(caller: &Caller, stored: &Stored, cited: &[Placed<'_>]) -> AppResult<Vec<Vec<Location>>> {
    let runs = cited
        .iter()
        .flat_map(|(at, page)| at.shown.iter().map(|run| Citation::new(at.source_id, page.or(at.page), run.clone())));
    let runs: Vec<_> = runs.take(CHECKED_CITATIONS).collect();
    let mut found = locations(caller, stored, &runs.iter().collect::<Vec<_>>()).await?.into_iter();
    Ok(cited.iter().map(|(citation, _)| found.by_ref().take(citation.shown.len()).collect()).collect())
}

/// The quotations whose gaps stand where their page has a negation.
async fn denials(caller: &Caller, stored: &Stored, cited: &[Placed<'_>]) -> AppResult<HashSet<String>> {
    let gapped = cited.iter().flat_map(|(at, page)| at.gapped.iter().filter_map(|part| Some(((*page)?, part.clone()))));
    let (numbers, parts): (Vec<_>, Vec<_>) = gapped.take(CHECKED_CITATIONS).unzip();
    if parts.is_empty() {
        return Ok(HashSet::new());
    }
    let pages = sources::pages(&mut caller.snapshot().await?, stored.text_id, Some(&numbers)).await?;
    let denies = move |(number, part): &(i32, String)| {
        pages.iter().any(|page| page.number == *number && shown::hides_a_denial_on(&page.text, part))
    };
    caller.compute(move || numbers.into_iter().zip(parts).filter(denies).map(|(_, part)| part).collect()).await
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
