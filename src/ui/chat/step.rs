//! The parts of a reply that are not its text: tool steps and reasoning.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::message::{Step, StepStatus};
use crate::ui::panel::Viewer;
use crate::ui::widgets::Icon;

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
    view! {
        <div class="step" role="group" aria-label=format!("Step {}: {status}", step.tool) data-status=status>
            <Icon icon />
            <span class="step-summary">{step.summary}</span>
            {open}
        </div>
    }
}

#[component]
pub fn Reasoning(#[prop(into)] text: Signal<String>) -> impl IntoView {
    let any = Memo::new(move |_| !text.read().trim().is_empty());
    let open = RwSignal::new(false);
    view! {
        <Show when=move || any.get()>
            <details
                class="reasoning"
                on:toggle=move |event| open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
            >
                <summary>"Reasoning"</summary>
                <p dir="auto">{move || open.get().then(|| text.read().trim().to_owned())}</p>
            </details>
        </Show>
    }
}
