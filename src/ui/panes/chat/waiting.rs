//! The messages that wait for the running turn to end.

use crate::ui::browser;
use icondata_lu as icons;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::attachments::Tray;
use super::message::sender;
use crate::api::threads::withdraw_message;
use crate::domain::chat::thread::Waiting;
use crate::domain::project::Role;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Icon};

/// One's own goes back into the composer's `field`, with its files.
#[component]
pub fn WaitingMessages(field: NodeRef<Textarea>) -> impl IntoView {
    let Workspace { waiting, team, thread, tasks, .. } = Workspace::of_page();
    let tray = expect_context::<Tray>();
    let item = move |Waiting { id, by, text, files, error }| {
        let (is_own, words) =
            (by.as_ref().is_none_or(|person| Some(person.id) == team.me), StoredValue::new(text.clone()));
        let withdraw = move |_| {
            let (Some(thread), words) = (thread.get_untracked(), words.get_value()) else { return };
            tasks.attempt(async move {
                tray.put_back(withdraw_message(thread, id).await?);
                if let Some(field) = field.get_untracked().filter(|_| is_own) {
                    browser::type_into(&field, [words, field.value()].join("\n\n").trim());
                }
                Ok(())
            });
        };
        view! {
            <article class="message from-user waiting" aria-label="Waiting message">
                {by.map(sender)}
                <p class="bubble" dir="auto">{[text].into_iter().chain(files).collect::<Vec<_>>().join("\n").trim().to_owned()}</p>
                {error.clone().map(|why| view! { <Banner message=format!("This was not sent. {why}") /> })}
                <p class="hint">
                    {error.is_none().then(|| view! { <Icon icon=icons::LuClock /> "Waiting for its turn" })}
                    <button type="button" class="link" hidden=move || !is_own && team.role() < Role::Owner on:click=withdraw>
                        {if is_own { "Take back" } else { "Remove" }}
                    </button>
                </p>
            </article>
        }
    };
    // One that could not be sent is its sender's to take back.
    let is_for_me =
        move |message: &Waiting| message.error.is_none() || message.by.as_ref().is_none_or(|by| Some(by.id) == team.me);
    let shown = move || waiting.get().into_iter().filter(is_for_me).collect::<Vec<_>>();
    view! { <For each=shown key=|message| (message.id, message.error.is_some()) children=item /> }
}
