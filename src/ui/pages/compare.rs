//! `/compare/{thread}/{other}`: two branches' documents and artifacts, side by side.

use icondata_lu as icons;
use leptos::prelude::*;

use super::{PlainPage, thread_in_path};
use crate::api::history::compare_threads;
use crate::domain::artifact::{Pick, kind};
use crate::domain::chat::branch::{Comparison, Relative, Side};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::ui::history::{Difference, branch_name};
use crate::ui::panel::SlideOver;
use crate::ui::renderers::Thumbnail;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::{Icon, Loaded};

#[component]
pub fn ComparePage() -> impl IntoView {
    let (one, other) = (thread_in_path("thread"), thread_in_path("other"));
    let threads = Memo::new(move |_| AppResult::Ok([one.get()?, other.get()?]));
    let viewer = Viewer::new(Signal::derive(move || threads.get().map(path).unwrap_or_default()), None);
    let comparison = Resource::new(
        move || threads.get(),
        |threads| async move {
            let [one, other] = threads?;
            Ok(([one, other], compare_threads(one, other).await?))
        },
    );
    view! {
        <PlainPage title="Compare branches">
            <Loaded
                resource=comparison
                children=move |(threads, comparison)| view! { <Sides threads comparison viewer /> }
            />
        </PlainPage>
        <SlideOver viewer />
    }
}

fn path([one, other]: [ThreadId; 2]) -> String {
    format!("/compare/{one}/{other}")
}

#[component]
fn Sides(threads: [ThreadId; 2], comparison: Comparison, viewer: Viewer) -> impl IntoView {
    let Comparison { difference, artifacts, family } = comparison;
    let url = UrlQuery::new();
    let chooser = |(side, label): (usize, &'static str)| {
        let option = |relative: &Relative| {
            let (name, origin) = branch_name(relative);
            view! {
                <option value=relative.id.to_string() selected=relative.id == threads[side]>
                    {format!("{origin} · {name}")}
                </option>
            }
        };
        let choose = move |event| {
            let mut threads = threads;
            threads[side] = event_target_value(&event).parse().unwrap_or(threads[side]);
            url.visit(path(threads));
        };
        let options = family.0.iter().filter(|relative| !relative.deleted).map(option).collect_view();
        view! {
            <div class="branch-choice">
                <select class="select" aria-label=label on:change=choose>
                    {options}
                </select>
                <a class="button" href=format!("/c/{}", threads[side])>
                    "Open"
                    <Icon icon=icons::LuArrowRight />
                </a>
            </div>
        }
    };
    let cell = move |side: Option<Side>| {
        let Some(Side { id, version, artifact_type, name, thumbnail }) = side else {
            return view! { <p class="compared absent">"Not in this branch"</p> }.into_any();
        };
        let facts = format!("Version {version}{}", if thumbnail.is_none() { " · the same in both" } else { "" });
        view! {
            <div class="compared">
                {thumbnail.map(|html| view! { <Thumbnail id version name=name.clone() html /> })}
                <button type="button" class="artifact-row" on:click=move |_| viewer.open(Pick::at(id, version))>
                    <Icon icon=kind::icon(&artifact_type) />
                    <span class="card-text">
                        <span class="card-title" dir="auto">
                            {name}
                        </span>
                        <span class="card-facts">{facts}</span>
                    </span>
                </button>
            </div>
        }
        .into_any()
    };
    view! {
        <div class="comparison">
            <div class="two-sides">{[(0, "Left branch"), (1, "Right branch")].map(chooser)}</div>
            <h2>"Document"</h2>
            <Difference pieces=difference split=true />
            <h2>"Artifacts"</h2>
            {artifacts.is_empty().then(|| view! { <p class="hint">"Neither branch has artifacts."</p> })}
            <div class="two-sides" role="group" aria-label="Artifacts">
                {artifacts.into_iter().flatten().map(cell).collect_view()}
            </div>
        </div>
    }
}
