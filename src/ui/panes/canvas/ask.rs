//! Select and ask: a bar for a request about the text that is selected in the canvas.

use std::time::Duration;

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use crate::domain::artifact::Pick;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::document::selection::Selection;
use crate::ui::browser;
use crate::ui::state::kept::Kept;
use crate::ui::state::layout::Pane;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::IconButton;

const REQUESTS: [(&str, &str); 4] = [
    ("Shorter", "Make this shorter."),
    ("Clearer", "Make this clearer."),
    ("Fix", "Fix any mistakes in this."),
    ("Explain", "Explain this. Do not change it."),
];

/// What can be selected in, beside the editor: a listing, or rendered markdown.
const RENDERED: &str = ".canvas-pane .panel :is(.source code, .reading .prose)";
/// A selection is read once it has stopped growing.
const SETTLES_IN: Duration = Duration::from_millis(150);

#[component]
pub fn AskBar() -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { selection, viewer, layout, tasks, canvas, .. } = workspace;
    let changes = StoredValue::new(0_u32);
    browser::on_selection_change(move || {
        let mine = changes.get_value() + 1;
        changes.set_value(mine);
        set_timeout(
            move || _ = (changes.try_get_value() == Some(mine)).then(|| read_rendered_selection(workspace)),
            SETTLES_IN,
        );
    });
    let shown = Memo::new(move |_| (viewer.pick.get(), viewer.editing.get()));
    Effect::new(move |_| shown.with(|_| selection.set(None)));

    let (field, sending) = (NodeRef::<html::Input>::new(), RwSignal::new(false));
    // The bar goes whenever nothing is selected, as it does between two selections.
    let kept = Kept::new(move || format!("{}.ask", workspace.storage_name()));
    kept.guard();
    Effect::new(move |_| field.get().zip(kept.get()).map(|(field, text)| field.set_value(&text)));
    let dismiss = move |()| {
        kept.clear();
        selection.set(None);
    };
    let busy = Signal::from(sending);
    let ask = move |text: String, answered_in_chat: bool| {
        if text.trim().is_empty() || busy.get_untracked() {
            return;
        }
        sending.set(true);
        tasks.attempt(async move {
            let sent = workspace
                .send(TurnRequest {
                    text: text.clone(),
                    selection: selection.get_untracked(),
                    ..TurnRequest::default()
                })
                .await;
            sending.set(false);
            if sent.is_ok() && kept.get() == Some(text) {
                kept.clear();
            }
            sent.map(|()| _ = answered_in_chat.then(|| layout.go_to(Pane::Chat)))
        });
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        field.get_untracked().inspect(|field| ask(field.value(), false));
    };
    let quick = move |(name, request): (&'static str, &'static str)| {
        view! {
            <button
                type="button"
                class="button small"
                disabled=busy
                on:click=move |_| ask(request.into(), name == "Explain")
            >
                {name}
            </button>
        }
    };
    Effect::new(move |_| selection.read().is_none().then(|| canvas.is_asking.set(false)));
    // The editor has a bar of its own, whose Ask opens this one.
    let is_for_this = move |made: &Selection| made.artifact_id.is_some() || canvas.is_asking.get();
    let wanted = Memo::new(move |_| {
        workspace.has_model && workspace.team.can_edit() && selection.read().as_ref().is_some_and(is_for_this)
    });
    view! {
        <Show when=move || wanted.get()>
            <form class="ask-bar" aria-label="Ask about the selection" on:submit=submit>
                <q dir="auto">{move || selection.read().as_ref().map(Selection::excerpt)}</q>
                <IconButton icon=icons::LuX label="Dismiss" on_press=dismiss />
                <input aria-label="Change to ask for" placeholder="Ask for a change…" dir="auto" node_ref=field on:input=move |event| kept.set(event_target_value(&event)) />
                <div class="quick-requests">{REQUESTS.map(quick)}</div>
            </form>
        </Show>
    }
}

/// A selection elsewhere on the page, as in the bar's own field, changes nothing.
fn read_rendered_selection(workspace: Workspace) -> Option<()> {
    let element = document().query_selector(RENDERED).ok()??;
    let made: Selection = serde_json::from_str(&browser::selection_in(&element)).ok()?;
    let (artifact_id, revision, source) =
        match (workspace.viewer.pick.get_untracked(), &*workspace.viewer.shown.read_untracked()) {
            (Some(Pick { id, .. }), Some(Ok(view))) if Pick::latest(id).is(&view.artifact) => {
                (Some(id), Some(view.artifact.version), view.artifact.content()?.to_owned())
            }
            _ => return None,
        };
    workspace.selection.set(Selection { artifact_id, revision, ..made }.behind(&element.text_content()?, &source));
    Some(())
}
