//! A last look at the document or an artifact, before it is exported or shared.

use std::collections::BTreeSet;
use std::ops::Range;

use comrak::{Arena, Node};

use super::embeds::{self, For};
use super::{derived, numbers, refresh};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::slides::Deck;
use crate::domain::artifact::{Artifact, Pick, data};
use crate::domain::concern::{Concern, Lead};
use crate::domain::document::number::plain::{self, Cells};
use crate::domain::document::number::{self, Number};
use crate::domain::document::{Document, embed, review};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::limits::DOCUMENT_FIGURES;
use crate::domain::share::Shared;
use crate::domain::source::citation::{self, InTree};
use crate::domain::text::markdown::{self, Places};
use crate::domain::text::{counted, one_line, shorten};
use crate::server::app::Caller;
use crate::server::render::{Embeds, Placed, Shown, slides};
use crate::server::store::{Tx, artifacts, comments, datasets, documents};

/// An artifact's `version` is its latest unless given. The document is looked at as it is now.
pub async fn of(caller: &Caller, work: Shared, version: Option<i32>) -> AppResult<Vec<Concern>> {
    let mut tx = caller.snapshot().await?;
    let (thread, text, mut concerns, artifact) = match work {
        Shared::Document(thread) => {
            let document = documents::get(&mut tx, thread).await?;
            let concerns = undecided(&mut tx, thread, &document).await?;
            (thread, document.content, concerns, None)
        }
        Shared::Artifact(id) => {
            let artifact = artifacts::get(&mut tx, Pick { id, version }).await?;
            let behind = derived::then_and_now(&mut tx, &artifact).await?.map(|_| Concern {
                text: "The document has changed since this was made from it".into(),
                lead: Lead::Drawn(".behind".into(), 0),
            });
            let goes_along = |(name, table)| Concern {
                text: format!("Its data “{name}” goes with it, whether shown or not: {}", data::describe(table)),
                lead: Lead::Drawn(".data-source".into(), 0),
            };
            let concerns = behind.into_iter().chain(data::tables(&artifact).into_iter().map(goes_along)).collect();
            (artifact.thread_id, artifact.prose().unwrap_or_default().into(), concerns, Some(artifact))
        }
    };
    let mut picks = [embed::picks(&text, false), embed::picks(&text, true)].concat();
    picks.extend(artifact.as_ref().map(|artifact| Pick::at(artifact.id, artifact.version)));
    concerns.extend(about_their_data(&mut tx, thread, picks.clone()).await?);
    drop(tx);
    let cells = numbers::cells_behind(caller, thread, &picks).await?;
    let embeds = embeds::of(caller, thread, &text, For::App).await?;
    let in_text = move || {
        let is_deck = artifact.as_ref().and_then(Artifact::kind) == Some(Kind::Slides);
        if is_deck {
            concerns.extend(of_slides(&text, &embeds, &cells));
        } else {
            concerns.extend(unsound(&text, &embeds, artifact.is_none()));
            concerns.extend(typed_out(&text, &cells, artifact.is_none()));
        }
        concerns
    };
    caller.compute(in_text).await
}

async fn undecided(tx: &mut Tx, thread: ThreadId, document: &Document) -> AppResult<Vec<Concern>> {
    let mut suggested = comments::of_thread(tx, thread).await?;
    suggested.retain(|comment| !comment.resolved && comment.remarks().any(|remark| remark.is_undecided()));
    let suggested: Vec<_> = suggested.iter().filter_map(|comment| comment.passage(document)).collect();
    let offered = document.offers.first().map(|offer| offer.conflict.from..offer.conflict.to);
    let all: [(Option<Range<usize>>, String); 3] = [
        (
            document.pending.first().map(|change| change.range()),
            format!("{} by the model, not reviewed", counted(review::count(&document.pending), "change")),
        ),
        (offered, format!("{} changed twice, not settled", counted(document.offers.len(), "passage"))),
        (suggested.first().cloned(), format!("{}, not decided", counted(suggested.len(), "suggestion"))),
    ];
    Ok(all.into_iter().filter_map(|(place, text)| Some(Concern { text, lead: Lead::Document(place?) })).collect())
}

/// Those that are behind their files, and what their queries noted: a live number shows nothing of that.
async fn about_their_data(tx: &mut Tx, thread: ThreadId, picks: Vec<Pick>) -> AppResult<Vec<Concern>> {
    let (held, mut concerns, mut noted) = (datasets::of_thread(tx, thread).await?, Vec::new(), BTreeSet::new());
    for pick in picks.into_iter().take(2 * DOCUMENT_FIGURES + 1) {
        let Some(artifact) = artifacts::within(tx, thread, pick).await? else { continue };
        let (name, lead) = (artifact.name(), Lead::Artifact(Pick { id: artifact.id, ..pick }));
        let behind = refresh::why_behind(&artifact, &held).map(|why| format!("“{name}” {why}"));
        let notes = refresh::warnings(&artifact).into_iter().filter(|note| noted.insert(note.clone()));
        for text in behind.into_iter().chain(notes.map(|note| format!("“{name}”: {note}"))) {
            let concern = Concern { text, lead: lead.clone() };
            concerns.extend((!concerns.contains(&concern)).then_some(concern));
        }
    }
    Ok(concerns)
}

fn of_slides(text: &str, embeds: &Embeds, cells: &Cells) -> Vec<Concern> {
    let (deck, overflowing, mut concerns) = (Deck::read(text), slides::overflowing(text, embeds), Vec::new());
    let mut footnotes: BTreeSet<_> = deck.definitions.into_values().collect();
    for (number, slide) in (1..).zip(deck.slides) {
        footnotes.extend(slide.definitions.into_values());
        let whole = [slide.body, slide.notes].join("\n\n");
        let found = unsound(&whole, embeds, false).into_iter().chain(typed_out(&whole, cells, false));
        let too_much = overflowing.contains(&number).then(|| format!("Slide {number} has too much on it"));
        let said = found.map(|concern| format!("Slide {number}: {}", concern.text)).chain(too_much);
        concerns.extend(said.map(|text| Concern { text, lead: Lead::Drawn(".slide".into(), number - 1) }));
    }
    concerns.extend(unsound(&Vec::from_iter(footnotes).join("\n\n"), embeds, false));
    concerns
}

fn typed_out(text: &str, cells: &Cells, is_document: bool) -> Vec<Concern> {
    let concern = |(figure, place)| Concern {
        text: format!("{figure} is typed out, and is a figure from before its table changed"),
        lead: if is_document { Lead::Document(place) } else { Lead::Drawn(".panel-body".into(), 0) },
    };
    plain::outdated(text, cells).into_iter().map(concern).collect()
}

/// Citations that were not found, live numbers that are in doubt or not as they were written, charts that are gone, and
/// links that are broken.
fn unsound(text: &str, embeds: &Embeds, is_document: bool) -> Vec<Concern> {
    let (mended, arena) = (markdown::mended(text), Arena::new());
    let (places, mut concerns, mut counts) = (Places::new(&mended), Vec::new(), [0; 4]);
    let mut tally = embeds.tally();
    // Mending keeps every line, and may move what is in it.
    let lines = (mended != text).then(|| Places::new(text));
    let root = markdown::parse_for_places(&arena, &mended);
    let cited = InTree::within(root);
    let concern = |node: Node, text, selector: &str, nth| {
        let line = node.data().sourcepos.start.line;
        let place =
            lines.as_ref().map_or_else(|| places.of(node), |lines| lines.line_start(line - 1)..lines.line_start(line));
        Concern { text, lead: if is_document { Lead::Document(place) } else { Lead::Drawn(selector.into(), nth) } }
    };
    for node in root.descendants() {
        let (said, nth, selector) = if let Some(citation) = cited.at(node) {
            let outcome = embeds.citations.outcome(citation);
            if outcome.check.status != citation::Status::Missing {
                continue;
            }
            let quoted = outcome.misquoted.clone().unwrap_or_else(|| citation.quote.clone());
            let words = if quoted.is_empty() { markdown::plain_text(node) } else { quoted };
            (format!("A quote was not found: “{}”", shorten(&one_line(&words), 60)), 0, ".citation.missing")
        } else if let Some(number) = Number::at(node) {
            let reading = &embeds.citations.numbers.get(&number).reading;
            if let Some(likelier) = &reading.likelier {
                let said = format!("{} may mean {likelier}: its column has no format", reading.shown);
                concerns.push(concern(node, said, ".live-number", counts[3]));
            }
            counts[3] += 1;
            let said = match reading.status {
                number::Status::Same => continue,
                number::Status::Gone => format!("The figure that was {} is missing", number.written),
                number::Status::Changed | number::Status::Mistyped => {
                    let names: Vec<_> =
                        [&*number.row, &*number.column].into_iter().filter(|name| !name.is_empty()).collect();
                    let cell = if names.is_empty() {
                        "A number".into()
                    } else {
                        format!("“{}”", shorten(&names.join(", "), 60))
                    };
                    format!("{cell} was {}, and is now {}", number.written, reading.shown)
                }
            };
            (said, 1, ".live-number:not(.same)")
        } else if let Some(Shown::Missing) = Placed::pick(node).map(|pick| tally.next(pick)) {
            let title = shorten(&one_line(&markdown::plain_text(node)), 60);
            (format!("The chart or table “{title}” is no longer in this chat"), 2, ".embed.missing")
        } else if let Some(words) = markdown::broken::at(node) {
            concerns.push(concern(node, format!("A link is broken, so nothing checks it: {words}"), ".panel-body", 0));
            continue;
        } else if let Some(mark) = markdown::broken::lone_mark(node).filter(|_| is_document) {
            concerns.push(concern(node, format!("The footnote {mark} has no text"), ".panel-body", 0));
            continue;
        } else {
            continue;
        };
        concerns.push(concern(node, said, selector, counts[nth]));
        counts[nth] += 1;
    }
    concerns
}
