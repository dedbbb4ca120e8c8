//! `/history/{thread}`: the workspace as it was at any point.

use icondata_lu as icons;
use leptos::prelude::*;

use super::{PlainPage, thread_in_path};
use crate::api::history::{branch_thread, load_history, load_past, restore_document};
use crate::domain::artifact::{self, ArtifactRef, Pick, kind};
use crate::domain::chat::brief::{Brief, Strength};
use crate::domain::chat::history::{Changed, History, Past, Point, TurnHistory};
use crate::domain::ids::ThreadId;
use crate::ui::history::{BranchTree, Difference, Timeline, describe, turn_name};
use crate::ui::panel::SlideOver;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::{Icon, Loaded, Prose};

#[component]
pub fn HistoryPage() -> impl IntoView {
    let thread = thread_in_path("thread");
    let viewer =
        Viewer::new(Signal::derive(move || thread.get().map(|id| format!("/history/{id}")).unwrap_or_default()), None);
    let history = Resource::new(
        move || thread.get(),
        |thread| async move { Ok((thread.clone()?, load_history(thread?).await?)) },
    );
    view! {
        <PlainPage title="History">
            <Loaded resource=history children=|(thread, history)| view! { <Browser thread history /> } />
        </PlainPage>
        <SlideOver viewer />
    }
}

#[component]
fn Browser(thread: ThreadId, history: History) -> impl IntoView {
    let History { title, turns, family } = history;
    let url = UrlQuery::new();
    let latest = Point::Turn(turns.last().map_or(0, |turn| turn.turn_index));
    let point = Memo::new(move |_| {
        url.parse("revision").map(Point::Revision).or(url.parse("turn").map(Point::Turn)).unwrap_or(latest)
    });
    let against = Memo::new(move |_| url.parse::<i32>("against"));
    let past =
        Resource::new(move || (point.get(), against.get()), move |(point, against)| load_past(thread, point, against));
    let points = points(&turns);
    let show = move |past| view! { <Moment thread point=point.get_untracked() against=against.get_untracked() past points=points.clone() /> };
    view! {
        <div class="history">
            <nav class="history-side" aria-label="Points in time">
                <a class="back-link" href=format!("/c/{thread}")>
                    <Icon icon=icons::LuArrowLeft />
                    <span dir="auto">{title}</span>
                </a>
                <BranchTree thread family />
                <Timeline thread turns shown=point />
            </nav>
            <section class="history-main" aria-label="Workspace at this point">
                <Loaded resource=past children=show />
            </section>
        </div>
    }
}

/// Each state of the document that the timeline shows, newest first, with its name.
fn points(turns: &[TurnHistory]) -> Vec<(i32, String)> {
    let mut points = vec![(0, "The empty document".to_owned())];
    for turn in turns {
        for entry in &turn.entries {
            if let Changed::Document { revision, .. } = entry.changed {
                points.push((
                    revision,
                    format!("Revision {revision} · {} · {}", turn_name(turn.turn_index), describe(entry)),
                ));
            }
        }
    }
    points.reverse();
    points
}

#[component]
fn Moment(
    thread: ThreadId,
    point: Point,
    against: Option<i32>,
    past: Past,
    points: Vec<(i32, String)>,
) -> impl IntoView {
    let (url, tasks) = (UrlQuery::new(), Tasks::new());
    let Past { revision, latest_revision, html, difference, brief, artifacts } = past;
    let restore = move |_| {
        tasks.attempt(
            async move { restore_document(thread, revision).await.map(|()| url.visit(format!("/c/{thread}"))) },
        )
    };
    let (heading, turn_index) = match point {
        Point::Turn(0) => (turn_name(0), Some(0)),
        Point::Turn(turn_index) => (format!("As of turn {turn_index}"), Some(turn_index)),
        Point::Revision(revision) => (format!("Revision {revision}"), None),
    };
    let branch = turn_index.map(|turn_index| {
        let branch = move |_| {
            tasks
                .attempt(async move { branch_thread(thread, turn_index).await.map(|id| url.visit(format!("/c/{id}"))) })
        };
        view! {
            <button type="button" class="button" on:click=branch>
                <Icon icon=icons::LuGitBranch />
                "Branch from here"
            </button>
        }
    });
    let option = |(revision, name): (i32, String)| {
        view! {
            <option value=revision selected=against == Some(revision)>
                {name}
            </option>
        }
    };
    let document = match difference {
        Some(pieces) => view! { <Difference pieces /> }.into_any(),
        None if html.is_empty() => view! { <p class="hint">"The document was empty."</p> }.into_any(),
        None => view! { <Prose html /> }.into_any(),
    };
    view! {
        <header class="history-head">
            <h2>{heading}</h2>
            {branch}
            <button type="button" class="button primary" disabled=revision == latest_revision on:click=restore>
                <Icon icon=icons::LuRotateCcw />
                "Restore this document"
            </button>
        </header>
        <label class="history-against">
            "Show changes since"
            <select class="select" on:change=move |event| url.set("against", event_target_value(&event))>
                <option value="">"No comparison"</option>
                {points.into_iter().map(option).collect_view()}
            </select>
        </label>
        <div class="history-document">{document}</div>
        {brief.filter(|brief| !brief.is_empty()).map(past_brief)}
        {(!artifacts.is_empty()).then(|| past_artifacts(artifacts))}
    }
}

fn past_brief(brief: Brief) -> impl IntoView {
    let mut lines = Vec::from_iter((!brief.objective.is_empty()).then_some(("Objective", brief.objective)));
    lines.extend(
        brief
            .preferences
            .into_iter()
            .map(|item| (if item.strength == Strength::Must { "Must" } else { "Prefer" }, item.text)),
    );
    lines.extend(brief.todos.into_iter().map(|item| (if item.done { "Done" } else { "To do" }, item.text)));
    view! {
        <h2>"Brief"</h2>
        <dl class="past-brief">
            {lines
                .into_iter()
                .map(|(kind, text)| {
                    view! {
                        <dt>{kind}</dt>
                        <dd dir="auto">{text}</dd>
                    }
                })
                .collect_view()}
        </dl>
    }
}

fn past_artifacts(artifacts: Vec<ArtifactRef>) -> impl IntoView {
    let viewer = expect_context::<Viewer>();
    let card = move |ArtifactRef { artifact_id, version, artifact_type, title, language, .. }| {
        view! {
            <button type="button" class="card" on:click=move |_| viewer.open(Pick::at(artifact_id, version))>
                <Icon icon=kind::icon(&artifact_type) />
                <span class="card-text">
                    <span class="card-title" dir="auto">
                        {artifact::name(title.as_deref(), &artifact_type)}
                    </span>
                    <span class="card-facts">
                        {format!("{} · Version {version}", kind::describe(&artifact_type, language.as_deref()))}
                    </span>
                </span>
            </button>
        }
    };
    view! {
        <h2>"Artifacts"</h2>
        <div class="past-artifacts">{artifacts.into_iter().map(card).collect_view()}</div>
    }
}
