//! One's own account: signing out, the password, and leaving.

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::api::account::{change_password, delete_account, sign_out};
use crate::domain::account::{MIN_PASSWORD_CHARS, Password};
use crate::ui::browser;
use crate::ui::tasks::Tasks;
use crate::ui::widgets::{Confirmations, Icon, Question};

type Field = NodeRef<html::Input>;

fn typed(field: Field) -> Password {
    Password(field.get_untracked().map(|field| field.value()).unwrap_or_default())
}

fn password(label: &'static str, autocomplete: &'static str, field: Field) -> impl IntoView {
    let shortest = (autocomplete == "new-password").then_some(MIN_PASSWORD_CHARS);
    view! {
        <label class="field">
            {label} <input type="password" autocomplete=autocomplete minlength=shortest required node_ref=field />
        </label>
    }
}

#[component]
pub fn OwnAccount(email: String) -> impl IntoView {
    let (tasks, confirmations, navigate) = (Tasks::new(), Confirmations::of_page(), use_navigate());
    let to_login = Callback::new(move |()| {
        browser::forget("unsent.");
        navigate("/login", Default::default());
    });
    let leave = move |_| tasks.attempt(async move { sign_out().await.map(|()| to_login.run(())) });

    let (present, new, proof, changed) = (Field::new(), Field::new(), Field::new(), RwSignal::new(false));
    let change = move |event: SubmitEvent| {
        event.prevent_default();
        changed.set(false);
        tasks.attempt(async move {
            change_password(typed(present), typed(new)).await?;
            [present, new].iter().filter_map(Field::get_untracked).for_each(|field| field.set_value(""));
            changed.set(true);
            Ok(())
        });
    };
    let delete = move |event: SubmitEvent| {
        event.prevent_default();
        let detail = "All your chats, documents, artifacts, files and links will be deleted for good.".into();
        tasks.attempt(async move {
            if confirmations.ask(Question { title: "Delete your account?", detail, action: "Delete everything" }).await
            {
                delete_account(typed(proof)).await?;
                to_login.run(());
            }
            Ok(())
        });
    };
    view! {
        <section class="setting" aria-label="Account">
            <h2>"Account"</h2>
            <div class="setting-row">
                <p>{email}</p>
                <button type="button" class="button" on:click=leave>
                    <Icon icon=icons::LuLogOut />
                    "Sign out"
                </button>
            </div>
            <details class="setting-more">
                <summary>"Change password"</summary>
                <form class="setting-form" on:submit=change>
                    {password("Current password", "current-password", present)}
                    {password("New password", "new-password", new)}
                    <button type="submit" class="button primary" disabled=browser::not_ready()>
                        "Change"
                    </button>
                </form>
                <p class="hint" role="status">
                    {move || {
                        if changed.get() {
                            "Changed. You are signed out everywhere else."
                        } else {
                            "This signs you out everywhere else. API tokens keep working."
                        }
                    }}
                </p>
            </details>
            <details class="setting-more">
                <summary>"Delete account"</summary>
                <form class="setting-form" on:submit=delete>
                    {password("Your password", "current-password", proof)}
                    <button type="submit" class="button danger" disabled=browser::not_ready()>
                        "Delete my account"
                    </button>
                </form>
                <p class="hint">"This cannot be undone. Download your data first, if you want to keep it."</p>
            </details>
        </section>
    }
}
