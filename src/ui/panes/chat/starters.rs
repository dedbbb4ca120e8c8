//! An empty chat: a few things to ask for, and the example.

use icondata_lu as icons;
use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::browser;
use crate::ui::nav::open_example;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, Icon};

/// Each shows something that a plain chat cannot do: its icon, its name, and the message.
const STARTERS: [(icondata_core::Icon, &str, &str); 4] = [
    (
        icons::LuFileText,
        "Draft a document together",
        "Draft a one-page plan for a team offsite in the document. I will edit as you write.",
    ),
    (
        icons::LuChartColumn,
        "Report on a spreadsheet",
        "Write a short report on my spreadsheet, with a chart, and link each figure to its cell.",
    ),
    (icons::LuQuote, "Write from your sources", "Sum up my sources in the document, and back each claim with a quote."),
    (
        icons::LuAppWindow,
        "Build a small app",
        "Build a one-page app that splits a restaurant bill and remembers the last one.",
    ),
];

/// A starter is put in the composer, where it can be changed before it is sent.
#[component]
pub fn Starters(field: NodeRef<Textarea>) -> impl IntoView {
    let (Workspace { has_model, thread, tasks, team, .. }, url) = (Workspace::of_page(), UrlQuery::new());
    let starter = move |(icon, name, message): (icondata_core::Icon, &'static str, &'static str)| {
        let fill = move |_| {
            if let Some(field) = field.get_untracked() {
                let typed = field.value();
                let is_own = !STARTERS.iter().any(|starter| starter.2 == typed);
                browser::type_into(&field, format!("{}\n\n{message}", if is_own { &typed } else { "" }).trim_start());
            }
        };
        view! {
            <button type="button" class="starter" title=message on:click=fill>
                <Icon icon />
                {name}
            </button>
        }
    };
    let under_way = move || {
        let (title, hint) = match team.can_edit() {
            true => ("What next?", "Ask a question, or ask for a draft, a change, slides or an app."),
            false => ("No messages yet", "What the editors ask of the model will appear here."),
        };
        view! { <Empty icon=icons::LuMessageSquare title hint /> }
    };
    view! {
        <div class="starters">
            <Show when=move || thread.read().is_none() fallback=under_way>
                <Empty
                    icon=icons::LuMessageSquare
                    title="What shall we make?"
                    hint="Drop in your spreadsheets and PDFs, and ask for a report, slides or an app."
                />
                {has_model.then(|| STARTERS.map(starter))}
                <button
                    type="button"
                    class="link"
                    disabled=browser::not_ready()
                    on:click=move |_| open_example(tasks, url)
                >
                    "Open the example"
                </button>
            </Show>
        </div>
    }
}
