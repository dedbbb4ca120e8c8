//! Asks before something is lost for good.

use leptos::prelude::*;

use super::modal;
use crate::ui::state::dialogs::{Confirmations, Question};

#[component]
pub fn ConfirmDialog() -> impl IntoView {
    let confirmations = Confirmations::of_page();
    let dialog = modal(move || confirmations.question.read().is_some(), move || confirmations.answer(false));
    let part = move |read: fn(Question) -> String| move || confirmations.question.get().map(read);
    view! {
        <dialog class="confirm" node_ref=dialog aria-labelledby="confirm-title">
            <h2 id="confirm-title">{part(|question| question.title.into())}</h2>
            <p>{part(|question| question.detail)}</p>
            <div class="actions">
                <button type="button" class="button" on:click=move |_| confirmations.answer(false)>
                    "Cancel"
                </button>
                <button type="button" class="button danger" on:click=move |_| confirmations.answer(true)>
                    {part(|question| question.action.into())}
                </button>
            </div>
        </dialog>
    }
}
