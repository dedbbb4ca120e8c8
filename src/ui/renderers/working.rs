//! How a chart or a table is worked out: its SQL, which can be changed, its datasets, and its rows.

use icondata_lu as icons;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use crate::api::datasets::{load_working, save_query, try_query};
use crate::domain::artifact::Pick;
use crate::domain::data::query::{Tried, Working};
use crate::domain::error::AppResult;
use crate::domain::ids::DatasetId;
use crate::domain::text::counted_large;
use crate::ui::state::data::Face;
use crate::ui::state::kept::Kept;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::viewer::Viewer;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Grid, Icon, IconButton, Spinner, Tabs, modal, notes, remounting};

#[component]
pub fn QueryButton(viewer: Viewer, pick: Pick, is_latest: bool) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let dialog = modal(move || is_open.get(), move || is_open.set(false));
    view! {
        <button type="button" class="button small" title="See how it is worked out" on:click=move |_| is_open.set(true)>
            <Icon icon=icons::LuCode />
            "Query"
        </button>
        <dialog class="dataset-dialog" aria-label="Query" node_ref=dialog>
            <Show when=move || is_open.get()>
                <OpenWorking viewer pick is_latest is_open />
            </Show>
        </dialog>
    }
}

#[component]
fn OpenWorking(viewer: Viewer, pick: Pick, is_latest: bool, is_open: RwSignal<bool>) -> impl IntoView {
    // What is typed outlives the dialog, and the version that it was typed in.
    let kept = Kept::new(move || {
        format!("query.{}{}", pick.id, if is_latest { String::new() } else { format!(".{:?}", pick.version) })
    });
    kept.guard();
    let typed = RwSignal::new(kept.edit());
    let (working, tried) = (RwSignal::new(None::<Working>), RwSignal::new(None::<AppResult<Tried>>));
    let (face, runs, is_saving, tasks) = (RwSignal::new(0), Trigger::new(), RwSignal::new(false), Tasks::new());
    let stored = move || working.read().as_ref().map(|working| working.sql.clone()).unwrap_or_default();
    let sql = move || typed.get().map_or_else(stored, |[_, text]| text);
    let is_outdated = move || typed.get().is_some_and(|[was, text]| was != stored() && text != stored());
    let set_typed = move |text: String| {
        let stored = untrack(stored);
        let next = (text != stored).then(|| [typed.get_untracked().map_or(stored, |[was, _]| was), text]);
        kept.set_edit(next.as_ref());
        typed.set(next);
    };
    let field = NodeRef::<leptos::html::Textarea>::new();
    tasks.spawn(async move {
        match load_working(pick).await {
            Ok(loaded) => working.set(Some(loaded)),
            Err(error) => tried.set(Some(Err(error))),
        }
    });
    Effect::new(move |_| {
        runs.track();
        let request = working.read().is_some().then(|| try_query(pick, untrack(sql), face.get() == 1))?;
        tried.set(None);
        Tasks::new().spawn(async move { tried.set(Some(request.await)) });
        Some(())
    });
    let save = move |_| {
        is_saving.set(true);
        // The new version may take this dialog's place before the answer comes.
        let (request, forget) = (save_query(pick, untrack(sql)), kept.clearing());
        tasks.see_through(async move { request.await.map(|()| forget()) }, move |saved| match saved {
            Ok(()) => {
                is_open.set(false);
                viewer.tasks.attempt(viewer.show_latest(pick.id));
            }
            Err(error) => {
                is_saving.set(false);
                tried.set(Some(Err(error)));
            }
        });
    };
    let discard = move |_| {
        set_typed(untrack(stored));
        field.get_untracked().map(|field| field.focus());
        runs.notify();
    };
    let key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            runs.notify();
        }
    };
    let data = use_context::<Workspace>().map(|workspace| workspace.data);
    let dataset = move |(table, title, id): (String, String, Option<DatasetId>)| {
        let title = match id.zip(data) {
            Some((id, data)) => {
                let open = move |_| data.open.set(Some((id, Face::Rows)));
                view! { <button type="button" class="button small" dir="auto" on:click=open>{title}</button> }
                    .into_any()
            }
            None => view! { <span dir="auto">{title} {id.is_none().then_some(" (no longer in this chat)")}</span> }
                .into_any(),
        };
        view! { <li><code>{table}</code> {title}</li> }
    };
    let result = remounting(move || {
        Some(match tried.get() {
            None => view! { <Spinner /> }.into_any(),
            Some(Err(error)) => view! { <Banner message=error.to_string() /> }.into_any(),
            Some(Ok(Tried { table, total, notes: mut remarks })) => {
                let shown = table.rows.len();
                remarks.extend(
                    (total > shown).then(|| format!("These are the first {shown} of {}.", counted_large(total, "row"))),
                );
                view! { <Grid table /> {notes(remarks)} }.into_any()
            }
        })
    });
    view! {
        <header class="panel-head">
            <Icon icon=icons::LuCode />
            <div class="panel-name">
                <h2>"Query"</h2>
            </div>
            <IconButton icon=icons::LuX label="Close" on_press=move |()| is_open.set(false) />
        </header>
        <div class="query-editor" hidden=move || working.read().is_none()>
            <Show when=is_outdated>
                <Banner message="The query has changed since you typed this, perhaps to a newer file. Discard your changes to see it." />
            </Show>
            <textarea
                node_ref=field
                aria-label="SQL"
                spellcheck="false"
                autocapitalize="off"
                prop:value=sql
                on:input=move |event| set_typed(event_target_value(&event))
                on:keydown=key
            ></textarea>
            {move || working.get()?.afterwards.map(|said| view! { <p class="hint">{said}</p> })}
            <ul aria-label="Datasets">
                {move || working.get().map(|working| working.datasets.into_iter().map(dataset).collect_view())}
            </ul>
            <button type="button" class="link" hidden=move || sql() == stored() on:click=discard>
                "Discard changes"
            </button>
            <div class="query-bar">
                <Tabs label="Show" options=vec!["Result", "Rows behind it"] chosen=face on_choose=move |nth| face.set(nth) />
                <button type="button" class="button" title="Ctrl+Enter" on:click=move |_| runs.notify()>
                    "Run"
                </button>
                <button
                    type="button"
                    class="button primary"
                    hidden=!is_latest
                    disabled=move || is_saving.get() || sql() == stored()
                    on:click=save
                >
                    "Save version"
                </button>
            </div>
        </div>
        {result}
    }
}
