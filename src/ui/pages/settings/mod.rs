//! `/settings`, a file for each section.

mod account;
mod data;
mod mcp;
mod model_form;
mod models;
mod people;
mod tokens;

use leptos::prelude::*;

use super::PlainPage;
use super::word_template::WordTemplate;
use crate::api::account::load_account;
use crate::domain::account::Account;
use crate::ui::browser;
use crate::ui::panes::side::StandingPreferences;
use crate::ui::share::ShareList;
use crate::ui::widgets::{CopyButton, Loaded};

#[component]
pub fn SettingsPage() -> impl IntoView {
    let account = Resource::new(|| (), |()| load_account());
    let reload = Callback::new(move |()| account.refetch());
    view! {
        <PlainPage title="Settings">
            // What was typed before the page is ready would be lost.
            <fieldset class="until-ready" disabled=browser::not_ready()>
                <Loaded resource=account children=move |account| view! { <Sections account reload /> } />
            </fieldset>
        </PlainPage>
    }
}

#[component]
fn Sections(account: Account, reload: Callback<()>) -> impl IntoView {
    let Account { email, name, people, origin, shares, import, models, tokens, standing } = account;
    let (next, shares) = (shares.next, RwSignal::new(shares.items));
    let (tokens, is_admin) = (RwSignal::new(tokens), people.is_some());
    view! {
        <models::Models models is_admin />
        <account::OwnAccount email name tokens />
        <section class="setting" aria-label="Preferences">
            <h2>"Preferences for all chats"</h2>
            <p class="hint">"The model reads these with every message, beside each chat's own brief."</p>
            <StandingPreferences standing=RwSignal::new(standing) />
        </section>
        <section class="setting" aria-label="Share links">
            <h2>"Share links"</h2>
            <p class="hint">
                {move || match shares.read().is_empty() {
                    true => "You have shared nothing. The document and each artifact have a Share button.",
                    false => "Anyone who has one of these can see what it points at.",
                }}
            </p>
            <ShareList shares next of=None />
        </section>
        <WordTemplate project=None may_change=true />
        <data::YourData import />
        <tokens::Tokens tokens origin />
        {people.map(|people| view! { <people::Members people reload /> })}
    }
}

#[component]
fn ShownOnce(secret: String, label: &'static str) -> impl IntoView {
    view! {
        <div class="new-token" role="status">
            <p>"Copy it now. It is not shown again."</p>
            <code>{secret.clone()}</code>
            <CopyButton label text=move |()| secret.clone() />
        </div>
    }
}
