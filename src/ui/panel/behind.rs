//! The note on something that was made from the document, once the document has changed.

use leptos::prelude::*;

use crate::api::exports::{confirm_current, load_changes_since};
use crate::domain::artifact::{Pick, derived};
use crate::domain::chat::thread::TurnRequest;
use crate::ui::history::Difference;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::viewer::Viewer;
use crate::ui::state::workspace::Workspace;

#[component]
pub fn Behind(viewer: Viewer, pick: Pick, name: String) -> impl IntoView {
    let (workspace, changes, shows_them) =
        (use_context::<Workspace>(), RwSignal::new(Vec::new()), RwSignal::new(false));
    let stored = workspace.map(|workspace| workspace.document.read_value().stored.clone());
    let (revision, seen) =
        (Memo::new(move |_| stored.as_ref().map(|stored| stored.read().revision)), StoredValue::new(None));
    Effect::new(move |is_again: Option<()>| {
        let (tasks, revision) = (Tasks::new(), revision.get());
        let load = async move {
            if let Ok(now) = load_changes_since(pick).await {
                changes.set(now);
                seen.set_value(revision);
            }
        };
        // Typing is saved many times a second.
        if is_again.is_some() { tasks.after_pause(load) } else { tasks.spawn(load) }
    });
    let name = StoredValue::new(name);
    let actions = move || {
        let workspace = workspace?;
        let update = move |_| {
            let text = derived::update_message(&name.read_value());
            workspace.tasks.attempt_alone(workspace.send(TurnRequest { text, ..TurnRequest::default() }));
        };
        let confirm = move |_| {
            let Some(revision) = seen.get_value() else { return };
            viewer.tasks.attempt_alone(async move {
                confirm_current(pick.id, revision).await?;
                viewer.show_latest(pick.id).await
            });
        };
        Some(view! {
            <button type="button" class="button small edits" on:click=confirm>"It is still right"</button>
            <button type="button" class="button small primary edits" hidden=!workspace.has_model disabled=move || workspace.is_running() on:click=update>
                "Update"
            </button>
        })
    };
    view! {
        <Show when=move || !changes.read().is_empty() && !viewer.editing.get()>
            <div class="panel-note behind" role="group" aria-label="Behind the document">
                <p>"The document has changed since this was made."</p>
                <button type="button" class="button small" aria-expanded=move || shows_them.get().to_string() on:click=move |_| *shows_them.write() ^= true>
                    "What changed"
                </button>
                {actions}
                {move || shows_them.get().then(|| view! { <div class="behind-changes" tabindex="0"><Difference pieces=changes.get() /></div> })}
            </div>
        </Show>
    }
}
