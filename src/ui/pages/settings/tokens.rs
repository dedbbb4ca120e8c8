//! API tokens.

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use super::ShownOnce;
use super::mcp::Mcp;
use crate::api::account::{create_token, revoke_token};
use crate::domain::account::Token;
use crate::domain::ids::TokenId;
use crate::ui::browser;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Ago, IconButton};

#[component]
pub fn Tokens(tokens: RwSignal<Vec<Token>>, origin: String) -> impl IntoView {
    let (tasks, confirmations) = (Tasks::new(), Confirmations::of_page());
    let newest = RwSignal::new(None::<(TokenId, String)>);
    // It is shown for as long as its own token lasts.
    let secret = Memo::new(move |_| {
        let (id, secret) = newest.get()?;
        tokens.read().iter().any(|token| token.id == id).then_some(secret)
    });
    let name = NodeRef::<html::Input>::new();
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(name) = name.get_untracked() else { return };
        tasks.attempt(async move {
            let new = create_token(name.value()).await?;
            name.set_value("");
            newest.set(Some((new.details.id, new.token)));
            tokens.write().insert(0, new.details);
            Ok(())
        });
    };
    let row = move |Token { id, name, created_at }| {
        let detail = format!("Scripts that use “{name}” will stop working.");
        let revoke = move |()| {
            let question = Question { title: "Revoke this token?", detail: detail.clone(), action: "Revoke" };
            tasks.attempt(async move {
                if confirmations.ask(question).await {
                    revoke_token(id).await?;
                    tokens.write().retain(|token| token.id != id);
                }
                Ok(())
            });
        };
        view! {
            <li class="setting-row">
                <p>{name.clone()}</p>
                <Ago time=created_at />
                <IconButton icon=icons::LuTrash2 label=format!("Revoke {name}") on_press=revoke />
            </li>
        }
    };
    view! {
        <section class="setting" aria-label="API tokens">
            <h2>"API tokens"</h2>
            <p class="hint">"A script that sends one as a bearer token acts as you."</p>
            <form class="setting-row" on:submit=create>
                <input aria-label="Token name" placeholder="What it is for" required node_ref=name />
                <button type="submit" class="button primary" disabled=browser::not_ready()>
                    "Create token"
                </button>
            </form>
            {move || secret.get().map(|secret| view! { <ShownOnce secret label="Copy token" /> })}
            <ul class="setting-list">
                <For each=move || tokens.get() key=|token| token.id children=row />
            </ul>
            <Show when=move || tokens.read().is_empty()>
                <p class="hint">"You have no tokens."</p>
            </Show>
        </section>
        <Mcp origin token=secret />
    }
}
