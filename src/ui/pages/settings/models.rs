//! The list of models, which the admin can change.

use icondata_lu as icons;
use leptos::prelude::*;

use super::model_form::ModelEditor;
use crate::api::models::remove_model;
use crate::domain::model::{ListedModel, ToolMode};
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Icon, IconButton, remounting};

#[derive(Clone)]
enum Editing {
    New,
    Saved(ListedModel),
}

#[component]
pub fn Models(models: Vec<ListedModel>, is_admin: bool) -> impl IntoView {
    let (tasks, confirmations, began_empty) = (Tasks::new(), Confirmations::of_page(), models.is_empty());
    let editing = RwSignal::new((is_admin && began_empty).then_some(Editing::New));
    let models = RwSignal::new(models);
    let row = move |listed: ListedModel| {
        let label = listed.label.clone();
        let detail = listed.spec.as_ref().map(|spec| {
            let mode = if spec.tools == ToolMode::Text { " · text mode" } else { "" };
            let origin = if listed.id.is_none() { " · set when Tandem starts" } else { "" };
            format!("{}{mode}{origin}", spec.base_url)
        });
        let actions = listed.id.filter(|_| is_admin).map(|id| {
            let detail = format!("Chats that used “{label}” stay, and go on with another model.");
            let remove = move |()| {
                let question = Question { title: "Remove this model?", detail: detail.clone(), action: "Remove" };
                tasks.attempt(async move {
                    if confirmations.ask(question).await {
                        remove_model(id).await?;
                        editing.set(None);
                        models.write().retain(|model| model.id != Some(id));
                    }
                    Ok(())
                });
            };
            view! {
                <IconButton
                    icon=icons::LuPencil
                    label=format!("Edit {label}")
                    on_press=move |()| editing.set(Some(Editing::Saved(listed.clone())))
                />
                <IconButton icon=icons::LuTrash2 label=format!("Remove {label}") on_press=remove />
            }
        });
        view! {
            <li class="setting-row">
                <div>
                    <p class="model-label" dir="auto">
                        {label}
                    </p>
                    <p class="hint">{detail}</p>
                </div>
                {actions}
            </li>
        }
    };
    let done = move |saved: Option<ListedModel>| {
        editing.set(None);
        let (Some(saved), mut models) = (saved, models.write()) else { return };
        match models.iter_mut().find(|model| model.id == saved.id) {
            Some(known) => *known = saved,
            None => models.push(saved),
        }
    };
    let editor = remounting(move || match editing.get() {
        Some(Editing::New) => view! { <ModelEditor saved=None on_done=done /> }.into_any(),
        Some(Editing::Saved(saved)) => view! { <ModelEditor saved=Some(saved) on_done=done /> }.into_any(),
        None => view! {
            <div class="actions">
                {is_admin
                    .then(|| {
                        view! {
                            <button type="button" class="button" on:click=move |_| editing.set(Some(Editing::New))>
                                <Icon icon=icons::LuPlus />
                                "Add a model"
                            </button>
                        }
                    })} <Show when=move || began_empty && !models.read().is_empty()>
                    <a class="button primary" href="/">
                        "Start a chat"
                    </a>
                </Show>
            </div>
        }
        .into_any(),
    });
    let hint = move || match (is_admin, models.read().is_empty()) {
        (true, true) => "Connect a model to chat with: a hosted one, or one on your own machine.",
        (true, false) => "Everyone on this server can use these. Keys are stored encrypted, and are not shown again.",
        (false, true) => "No model is connected. The admin can add one.",
        (false, false) => "The admin chooses these.",
    };
    view! {
        <section class="setting" aria-label="Models">
            <h2>"Models"</h2>
            <p class="hint">{hint}</p>
            <ul class="setting-list">
                <For each=move || models.get() key=|model| format!("{model:?}") children=row />
            </ul>
            {editor}
            <Show when=move || is_admin && models.read().is_empty()>
                <p class="hint">
                    "No model at hand? " <a href="/">"Look around first"</a>
                    ": the example and the document work without one."
                </p>
            </Show>
        </section>
    }
}
