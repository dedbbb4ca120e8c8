//! The parts of a reply that are not its text: tool steps and reasoning.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::brief::BriefChange;
use crate::domain::message::{Step, StepStatus};
use crate::ui::panel::Viewer;
use crate::ui::widgets::{CopyButton, Icon};
use crate::ui::workspace::Workspace;

#[component]
pub fn StepRow(step: Step) -> impl IntoView {
    let viewer = use_context::<Viewer>();
    let (status, icon) = match step.status {
        StepStatus::Running => ("running", icons::LuLoaderCircle),
        StepStatus::Done => ("done", icons::LuCheck),
        StepStatus::Failed => ("failed", icons::LuCircleAlert),
    };
    let open = step.artifact.zip(viewer).map(|(pick, viewer)| {
        view! {
            <button type="button" class="button small" on:click=move |_| viewer.open(pick)>
                "Open"
            </button>
        }
    });
    let show = use_context::<Workspace>().filter(|_| step.wrote_document()).map(|workspace| {
        view! {
            <button
                type="button"
                class="button small"
                aria-label="Show the text"
                on:click=move |_| workspace.show_document()
            >
                "Show"
            </button>
        }
    });
    let undo = use_context::<Workspace>().filter(|_| !step.undo.is_empty());
    let undo = undo.map(|workspace| view! { <UndoLoss workspace changes=step.undo /> });
    let draft = step.draft.map(|draft| view! { <CopyButton label="Copy draft" text=move |()| draft.clone() /> });
    view! {
        <div class="step" role="group" aria-label=format!("Step {}: {status}", step.tool) data-status=status>
            <Icon icon />
            <span class="step-summary">{step.summary}</span>
            {open}
            {show}
            {undo}
            {draft}
        </div>
    }
}

/// Brings back what a step took from the brief, while the brief lacks it.
#[component]
fn UndoLoss(workspace: Workspace, changes: Vec<BriefChange>) -> impl IntoView {
    let lacking = Memo::new(move |_| {
        let brief = workspace.brief.read();
        changes.iter().filter(|change| brief.is_changed_by(change)).cloned().collect::<Vec<_>>()
    });
    let undo = move |_| {
        for change in lacking.get_untracked() {
            workspace.tasks.attempt(workspace.outbox.change(change));
        }
    };
    view! {
        <Show when=move || !lacking.read().is_empty()>
            <button type="button" class="button small" on:click=undo>
                "Undo"
            </button>
        </Show>
    }
}

#[component]
pub fn Reasoning(#[prop(into)] text: Signal<String>, milliseconds: Option<u64>) -> impl IntoView {
    let duration = milliseconds.map(|ms| match ms.div_ceil(1000).max(1) {
        seconds @ ..60 => format!(" · {seconds} s"),
        seconds => format!(" · {} min {} s", seconds / 60, seconds % 60),
    });
    let any = Memo::new(move |_| !text.read().trim().is_empty());
    let open = RwSignal::new(false);
    view! {
        <Show when=move || any.get()>
            <details
                class="reasoning"
                on:toggle=move |event| open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
            >
                <summary>"Reasoning" {duration.clone()}</summary>
                <p dir="auto" tabindex="0">
                    {move || open.get().then(|| text.read().trim().to_owned())}
                </p>
            </details>
        </Show>
    }
}
