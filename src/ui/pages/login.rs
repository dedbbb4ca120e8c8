//! `/login`: sign in, or make an account.

use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use leptos_meta::Title;

use crate::api::account::{sign_in, sign_up, who_can_sign_up};
use crate::api::models::list_models;
use crate::domain::account::{Credentials, MIN_PASSWORD_CHARS, Password, SignUp};
use crate::ui::browser;
use crate::ui::state::sign_in as page;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::{Banner, Loaded};

#[component]
pub fn LoginPage() -> impl IntoView {
    let who = Resource::new(|| (), |()| who_can_sign_up());
    view! {
        <Title text="Sign in" />
        <main class="login">
            <Loaded resource=who children=|who| view! { <Form who /> } />
        </main>
    }
}

/// Only a path on this site.
fn destination(next: Option<String>) -> String {
    let stays_here = |next: &String| {
        next.starts_with('/') && !next.starts_with("//") && !next.contains(|c: char| c == '\\' || c.is_control())
    };
    next.filter(stays_here).unwrap_or_else(|| "/".into())
}

#[component]
fn Form(who: SignUp) -> impl IntoView {
    let (url, tasks) = (UrlQuery::new(), Tasks::new());
    let has_ended = untrack(|| url.get("ended")).is_some();
    let (setup_token, invite, next) = untrack(|| (url.get("setup"), url.get("invite"), destination(url.get("next"))));
    let lacks_link = who == SignUp::First { needs_link: true } && setup_token.is_none();
    let is_first = matches!(who, SignUp::First { .. });
    let is_invited = invite.is_some();
    let creating = RwSignal::new(is_first || is_invited);
    let (email, password) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let (busy, not_ready) = (RwSignal::new(false), browser::not_ready());
    let error = RwSignal::new(
        lacks_link.then(|| "The first account needs the link that Tandem printed when it started.".to_owned()),
    );

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let value = |input: NodeRef<html::Input>| input.get_untracked().map(|input| input.value()).unwrap_or_default();
        let credentials = Credentials {
            email: value(email),
            password: Password(value(password)),
            setup_token: setup_token.clone(),
            invite: invite.clone(),
        };
        let next = next.clone();
        busy.set(true);
        tasks.spawn(async move {
            let outcome =
                if creating.get_untracked() { sign_up(credentials).await } else { sign_in(credentials).await };
            let needs_model = outcome.is_ok() && is_first && list_models().await.is_ok_and(|models| models.is_empty());
            let next = if needs_model { "/settings".into() } else { next };
            match outcome {
                Ok(user) => page::enter(&user.to_string(), &next),
                Err(cause) => {
                    busy.set(false);
                    error.set(Some(cause.to_string()));
                }
            }
        });
    };
    let switch = move |_| {
        creating.set(!creating.get_untracked());
        error.set(None);
    };
    let either = move |when_creating: &'static str, otherwise: &'static str| {
        move || if creating.get() { when_creating } else { otherwise }
    };
    view! {
        <form class="login-card" method="post" on:submit=submit>
            <span class="brand">"Tandem"</span>
            <h1>{either(if is_first { "Create the first account" } else { "Create an account" }, "Sign in")}</h1>
            <p class:hint=!has_ended>
                {if is_first {
                    "It will be this server's admin."
                } else if has_ended {
                    "Your sign-in has ended. Sign in again to go on: anything you had typed is kept for you in this browser."
                } else {
                    "Build things together with a language model."
                }}
            </p>
            {move || error.get().map(|message| view! { <Banner message /> })}
            <label class="field">
                "Email"
                // Someone who was typing when the sign-in ended should not go on here.
                <input type="email" name="email" autocomplete="username" required autofocus=!has_ended node_ref=email />
            </label>
            <label class="field">
                "Password"
                <input
                    type="password"
                    name="password"
                    autocomplete=either("new-password", "current-password")
                    placeholder=move || creating.get().then(|| format!("At least {MIN_PASSWORD_CHARS} characters"))
                    required
                    node_ref=password
                />
            </label>
            <button type="submit" class="button primary" disabled=move || busy.get() || not_ready.get()>
                {either("Create account", "Sign in")}
            </button>
            {(who == SignUp::Open || is_invited)
                .then(|| {
                    view! {
                        <button type="button" class="link" on:click=switch>
                            {either("I already have an account", "I need an account")}
                        </button>
                    }
                })}
        </form>
    }
}
