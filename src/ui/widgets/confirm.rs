//! Asks before something is lost for good.

use futures::channel::oneshot;
use leptos::prelude::*;

use super::modal;

#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    pub detail: String,
    /// The label of the button that says yes.
    pub action: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct Confirmations {
    question: RwSignal<Option<Question>>,
    agree: StoredValue<Option<oneshot::Sender<()>>>,
}

impl Confirmations {
    pub fn of_page() -> Self {
        use_context().unwrap_or_default()
    }

    pub async fn ask(self, question: Question) -> bool {
        let (agree, agreed) = oneshot::channel();
        self.agree.set_value(Some(agree));
        self.question.set(Some(question));
        agreed.await.is_ok()
    }

    fn answer(self, yes: bool) {
        let agree = self.agree.try_update_value(Option::take).flatten();
        agree.filter(|_| yes).map(|agree| agree.send(()));
        self.question.set(None);
    }
}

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
