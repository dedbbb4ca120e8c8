//! Who changed what in which turn, newest first.

use crate::domain::project::Person;
use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::artifact::{self, Author, kind};
use crate::domain::chat::history::{Changed, Entry, Point, TurnHistory};
use crate::domain::document::Cause;
use crate::domain::ids::ThreadId;
use crate::ui::widgets::{Ago, Icon};

pub fn turn_name(turn_index: i32) -> String {
    if turn_index == 0 { "Before the first message".into() } else { format!("Turn {turn_index}") }
}

pub fn describe(entry: &Entry) -> String {
    let person = Person::name_or(entry.by.as_ref(), "You");
    let who = if entry.author == Author::User { person } else { "The model" };
    match &entry.changed {
        Changed::Document { cause: Some(Cause::Undo), .. } => format!("{person} undid a change"),
        Changed::Document { cause: Some(Cause::Restore), .. } => format!("{person} restored the document"),
        Changed::Document { cause: Some(Cause::Import), .. } => format!("{person} opened a file as the document"),
        Changed::Document { cause: Some(Cause::Pick), .. } => format!("{person} picked an option"),
        Changed::Document { cause: Some(Cause::Suggestion), .. } => {
            format!("{who} suggested a change that was accepted")
        }
        Changed::Document { cause: Some(Cause::Branch), .. } => {
            "The document's charts and tables followed the branch".into()
        }
        Changed::Document { cause: Some(Cause::Take), .. } => "The document followed the take".into(),
        Changed::Document { cause: None, .. } => format!("{who} edited the document"),
        Changed::Artifact(made) => match (made.version, artifact::name(made.title.as_deref(), &made.artifact_type)) {
            (1, name) => format!("{who} made {name}"),
            (version, name) => format!("{who} made version {version} of {name}"),
        },
    }
}

#[component]
pub fn Timeline(
    thread: ThreadId,
    turns: Vec<TurnHistory>,
    #[prop(optional, into)] shown: MaybeProp<Point>,
) -> impl IntoView {
    let is_shown = move |point| move || shown.get().is_some_and(|shown| Some(shown) == point);
    let entry = move |entry: Entry| {
        let (icon, href, point) = match &entry.changed {
            Changed::Document { from, revision, .. } => (
                icons::LuFileText,
                format!("/history/{thread}?revision={revision}&against={from}"),
                Some(Point::Revision(*revision)),
            ),
            Changed::Artifact(made) => (
                kind::icon(&made.artifact_type),
                format!("/c/{thread}?artifact={}&version={}", made.artifact_id, made.version),
                None,
            ),
        };
        view! {
            <li>
                <a
                    class="timeline-entry"
                    class:by-agent=entry.author == Author::Agent
                    class:shown=is_shown(point)
                    href=href
                >
                    <Icon icon />
                    <span>{describe(&entry)}</span>
                    <Ago time=entry.created_at />
                </a>
            </li>
        }
    };
    let turn = move |TurnHistory { turn_index, question, brief_changed, entries, .. }| {
        let brief = brief_changed.then(|| {
            view! {
                <li class="timeline-entry">
                    <Icon icon=icons::LuListChecks />
                    <span>"The brief changed"</span>
                </li>
            }
        });
        view! {
            <li>
                <a
                    class="timeline-turn"
                    class:shown=is_shown(Some(Point::Turn(turn_index)))
                    href=format!("/history/{thread}?turn={turn_index}")
                >
                    <strong>{turn_name(turn_index)}</strong>
                    <span dir="auto">{question}</span>
                </a>
                <ul>{entries.into_iter().rev().map(entry).collect_view()} {brief}</ul>
            </li>
        }
    };
    let only_one = turns.len() == 1;
    let tells = |turn: &TurnHistory| only_one || turn.turn_index > 0 || turn.brief_changed || !turn.entries.is_empty();
    view! {
        <ol class="timeline" aria-label="Timeline">
            {turns.into_iter().rev().filter(tells).map(turn).collect_view()}
        </ol>
    }
}
