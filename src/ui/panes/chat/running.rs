//! The reply that is being written.

use leptos::prelude::*;

use super::step::{FoldLine, Reasoning, StepRow, tally};
use crate::domain::chat::message::{folded_runs, segments};
use crate::domain::text::markdown::streaming::Growing;
use crate::ui::browser;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Prose;

#[component]
pub fn RunningMessage() -> impl IntoView {
    let Workspace { reply, canvas, .. } = Workspace::of_page();
    // The latest step stays in view.
    let runs = Memo::new(move |_| {
        let steps = reply.steps.read();
        folded_runs(&reply.text.read_untracked(), &steps[..steps.len().saturating_sub(1)])
    });
    let is_open = RwSignal::new(false);
    let part = move |index: usize| {
        let run = Memo::new(move |_| runs.read().iter().find(|run| run.contains(&index)).cloned());
        let starts_run = Memo::new(move |_| run.read().as_ref().is_some_and(|run| run.start == index));
        let is_folded = Memo::new(move |_| run.read().is_some() && !is_open.get());
        let step = Memo::new(move |_| reply.steps.read().get(index).cloned().filter(|_| !is_folded.get()));
        let label = Signal::derive(move || {
            tally(run.get().and_then(|run| Some(reply.steps.read().get(run)?.to_vec())).as_deref().unwrap_or_default())
        });
        view! {
            <Segment index hidden=Signal::derive(move || is_folded.get() && !starts_run.get()) />
            {move || starts_run.get().then(|| view! { <FoldLine label is_open /> })}
            {move || step.get().map(|step| view! { <StepRow step /> })}
        }
    };
    // A pending card is redrawn as it grows, so it may not last from press to click.
    let open_draft = move |event: &web_sys::Event| {
        if event_target::<web_sys::Element>(event).matches("[data-draft], [data-draft] *").unwrap_or(false) {
            canvas.show_draft();
        }
    };
    view! {
        <article
            class="message from-model running"
            aria-label="Reply"
            aria-busy="true"
            on:pointerdown=move |event| open_draft(&event)
            on:click=move |event| open_draft(&event)
        >
            <div class="said">
                <Reasoning text=reply.reasoning milliseconds=None />
                <For each=move || 0..=reply.steps.read().len() key=|index| *index children=part />
            </div>
            {move || {
                reply
                    .notice
                    .get()
                    .map(|notice| {
                        view! {
                            <p class="message-note" role="status">
                                {notice}
                            </p>
                        }
                    })
            }}
            <div class="working" role="status" aria-label="Writing a reply"></div>
        </article>
    }
}

/// The text before step `index`. Its complete blocks are added once; only the last is redrawn.
#[component]
fn Segment(index: usize, hidden: Signal<bool>) -> impl IntoView {
    let Workspace { reply, canvas, .. } = Workspace::of_page();
    let settled = RwSignal::new(Vec::new());
    let open = RwSignal::new(String::new());
    let (mut growing, mut read) = (Growing::default(), 0);
    let mut catch_up = move || {
        let (text, steps) = (reply.text.read(), reply.steps.read());
        let new = segments(&text, &steps).get(index)?.get(read..).filter(|new| !new.is_empty())?;
        read += new.len();
        let rendered = growing.push(new);
        reply.open_bytes.set_value(growing.open_bytes());
        if !rendered.settled.is_empty() {
            settled.write().push(rendered.settled);
        }
        if *open.read_untracked() != rendered.open {
            open.set(rendered.open);
        }
        rendered.long_fence
    };
    // Once now, for the server's page; the canvas hears of a fence only in the browser.
    let mut first = untrack(&mut catch_up);
    Effect::new(move |_| catch_up().or(first.take()).map(|fence| canvas.draft_grew(fence)));
    let last = NodeRef::<leptos::html::Div>::new();
    Effect::new(move |_| last.get().map(|last| browser::patch(&last, &open.read())));
    // Not left to a style rule, since Safari does not notice when `:has(:empty)` stops matching.
    let is_hidden = Memo::new(move |_| hidden.get() || (settled.read().is_empty() && open.read().is_empty()));
    view! {
        <div class="segment" class:folded=is_hidden>
            <For each=move || 0..settled.read().len() key=|nth| *nth let:nth>
                <Prose html=settled.read_untracked()[nth].clone() />
            </For>
            <Prose html=open.get_untracked() node_ref=last />
        </div>
    }
}
