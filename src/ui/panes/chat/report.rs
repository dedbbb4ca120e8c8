//! How a reply came about: its model, its tokens, and what the model was shown.

use leptos::prelude::*;

use crate::api::messages::load_workspace_block;
use crate::domain::chat::message::Report;
use crate::domain::ids::ThreadId;
use crate::ui::widgets::Loaded;

fn tokens(count: u64) -> String {
    if count < 10_000 { count.to_string() } else { format!("{:.1}k", count as f64 / 1000.0) }
}

#[component]
pub fn ReportLine(report: Report, open: RwSignal<bool>) -> impl IntoView {
    let counts = [(report.input_tokens, "read"), (report.output_tokens, "written")];
    let counts = counts.into_iter().filter_map(|(count, way)| Some((tokens(count?), way)));
    let phrase = |(nth, (count, way))| match nth {
        0 => format!(" · {count} tokens {way}"),
        _ => format!(", {count} {way}"),
    };
    let usage: String = counts.enumerate().map(phrase).collect();
    view! {
        <button
            type="button"
            class="report"
            title="What the model saw"
            aria-expanded=move || open.get().to_string()
            on:click=move |_| open.set(!open.get_untracked())
        >
            <span>{report.model}</span>
            <span>{usage}</span>
        </button>
    }
}

#[component]
pub fn ModelSaw(thread: ThreadId, turn_index: i32) -> impl IntoView {
    let block = Resource::new(|| (), move |()| load_workspace_block(thread, turn_index));
    view! {
        <section class="model-saw" aria-label="What the model saw">
            <h2>"What the model saw"</h2>
            <Loaded resource=block children=|block| view! { <pre tabindex="0">{block}</pre> } />
        </section>
    }
}
