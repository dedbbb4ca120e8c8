//! `/settings`: the account, the models and API tokens.

mod model_form;
mod models;

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use models::Models;

use super::PlainPage;
use crate::api::account::{Account, create_token, load_account, revoke_token, sign_out};
use crate::domain::account::Token;
use crate::ui::browser;
use crate::ui::side::StandingPreferences;
use crate::ui::tasks::Tasks;
use crate::ui::widgets::{Ago, Confirmations, CopyButton, Icon, IconButton, Loaded, Question};

#[component]
pub fn SettingsPage() -> impl IntoView {
    let account = Resource::new(|| (), |()| load_account());
    view! {
        <PlainPage title="Settings">
            <Loaded resource=account children=|account| view! { <Sections account /> } />
        </PlainPage>
    }
}

#[component]
fn Sections(account: Account) -> impl IntoView {
    let (tasks, navigate) = (Tasks::new(), use_navigate());
    let leave = move |_| {
        let navigate = navigate.clone();
        tasks.attempt(async move { sign_out().await.map(|()| navigate("/login", Default::default())) });
    };
    view! {
        <Models models=account.models is_admin=account.is_admin />
        <section class="setting" aria-label="Account">
            <h2>"Account"</h2>
            <div class="setting-row">
                <p>{account.email}</p>
                <button type="button" class="button" on:click=leave>
                    <Icon icon=icons::LuLogOut />
                    "Sign out"
                </button>
            </div>
        </section>
        <section class="setting" aria-label="Preferences">
            <h2>"Preferences for all chats"</h2>
            <p class="hint">"The model reads these with every message, beside each chat's own brief."</p>
            <StandingPreferences standing=RwSignal::new(account.standing) />
        </section>
        <Tokens tokens=account.tokens />
    }
}

#[component]
fn Tokens(tokens: Vec<Token>) -> impl IntoView {
    let (tasks, confirmations) = (Tasks::new(), Confirmations::of_page());
    let (tokens, secret) = (RwSignal::new(tokens), RwSignal::new(None::<String>));
    let name = NodeRef::<html::Input>::new();
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(name) = name.get_untracked() else { return };
        tasks.attempt(async move {
            let new = create_token(name.value()).await?;
            name.set_value("");
            tokens.write().insert(0, new.details);
            secret.set(Some(new.token));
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
                    secret.set(None);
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
    let reveal = |secret: String| {
        view! {
            <div class="new-token" role="status">
                <p>"Copy it now. It is not shown again."</p>
                <code>{secret.clone()}</code>
                <CopyButton label="Copy token" text=move |()| secret.clone() />
            </div>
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
            {move || secret.get().map(reveal)}
            <ul class="setting-list">
                <For each=move || tokens.get() key=|token| token.id children=row />
            </ul>
            <Show when=move || tokens.read().is_empty()>
                <p class="hint">"You have no tokens."</p>
            </Show>
        </section>
    }
}
