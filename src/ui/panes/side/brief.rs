//! The brief: what the work is for, how it should be, and what is left to do.

use leptos::html;
use leptos::prelude::*;

use super::items::{Editable, Preferences, Todos};
use crate::api::brief::change_standing;
use crate::domain::chat::brief::{Brief, BriefChange};
use crate::domain::limits::BRIEF_TEXT_CHARS;
use crate::domain::text::{counted, shorten};
use crate::ui::browser;
use crate::ui::state::outbox::Outbox;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Banner;

#[component]
pub fn BriefView() -> impl IntoView {
    let workspace = Workspace::of_page();
    let of = Editable::new(workspace.brief, move |change| workspace.outbox.change(change));
    let project = Memo::new(move |_| {
        workspace.team.project.read().as_ref().map(|project| (project.path(), project.instructions.clone()))
    });
    view! {
        <Unsaved outbox=workspace.outbox />
        <h2>"Objective"</h2>
        <Objective of />
        <h2>"Preferences"</h2>
        <fieldset class="until-ready" disabled=move || !workspace.team.can_edit()>
            <Preferences of label="Preferences" add_label="Add a preference" />
        </fieldset>
        <h2>"To do"</h2>
        <fieldset class="until-ready" disabled=move || !workspace.team.can_edit()>
            <Todos of />
        </fieldset>
        {move || match project.get() {
            Some((path, instructions)) => view! {
                <h2>"In this project"</h2>
                <p class="project-instructions" dir="auto">{instructions}</p>
                <p class="hint"><a href=path>"The project's instructions"</a>" apply here, in place of your preferences for all chats."</p>
            }
            .into_any(),
            None => view! {
                <h2>"Preferences for all chats"</h2>
                <StandingPreferences standing=workspace.standing />
            }
            .into_any(),
        }}
        <p class="hint">"The model reads the brief with every message, and can update it."</p>
    }
}

#[component]
fn Unsaved(outbox: Outbox) -> impl IntoView {
    let message = Memo::new(move |_| {
        let (cause, waiting) = (outbox.trouble.get()?, outbox.waiting.read());
        let typed: Vec<_> =
            waiting.iter().filter_map(BriefChange::text).map(|text| format!("“{}”", shorten(text, 80))).collect();
        let what = if typed.len() == waiting.len() { typed.join(", ") } else { counted(waiting.len(), "change") };
        Some(format!("Not saved yet: {what}. {cause} Tandem keeps trying."))
    });
    move || message.get().map(|message| view! { <Banner message /> })
}

#[component]
pub fn StandingPreferences(standing: RwSignal<Brief>) -> impl IntoView {
    let of = Editable::new(standing, move |change| async move {
        change_standing(change).await.map(|changed| standing.set(changed))
    });
    view! { <Preferences of label="Preferences for all chats" add_label="Add one for all chats" /> }
}

/// It is saved when the field is left. The model's changes wait while the user is writing in it.
#[component]
fn Objective(of: Editable) -> impl IntoView {
    let (field, team) = (NodeRef::<html::Textarea>::new(), Workspace::of_page().team);
    let objective = Memo::new(move |_| of.brief.read().objective.clone());
    let typed_in = StoredValue::new(false);
    Effect::new(move |_| {
        let (objective, field) = (objective.get(), field.get());
        field.filter(|_| !typed_in.get_value()).map(|field| field.set_value(&objective))
    });
    let save = move |event| {
        if typed_in.try_update_value(std::mem::take) == Some(true) {
            of.change(BriefChange::SetObjective { text: event_target_value(&event) });
        }
    };
    browser::guard_unload(move || typed_in.get_value());
    view! {
        <textarea
            class="objective"
            aria-label="Objective"
            placeholder="What is this work for?"
            rows="2"
            maxlength=BRIEF_TEXT_CHARS
            readonly=move || !team.can_edit()
            disabled=browser::not_ready()
            node_ref=field
            on:input=move |_| typed_in.set_value(true)
            on:blur=save
        ></textarea>
    }
}
