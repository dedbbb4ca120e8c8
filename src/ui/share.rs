//! The dialog that makes a share link, and the list of links.

use crate::domain::ids::SpaceId;
use chrono::{Days, Utc};
use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::shares::{create_share, list_shares, revoke_share};
use crate::domain::share::{Share, ShareTerms, Shared};
use crate::ui::deferred::deferred;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::sharing::Sharing;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{CopyButton, Icon, IconButton, ShowMore, choice, modal, remounting};

#[component]
pub fn ShareDialog() -> impl IntoView {
    let open = Sharing::of_page().open;
    let dialog = modal(move || open.read().is_some(), move || open.set(None));
    let form = remounting(move || {
        open.get().map(|(shared, version)| deferred(move |parts| (parts.share_form)(shared, version)))
    });
    view! {
        <dialog class="confirm share-dialog" aria-label="Share" node_ref=dialog>
            {form}
        </dialog>
    }
}

#[component]
pub fn ShareForm(shared: Shared, version: i32) -> impl IntoView {
    let (tasks, Sharing { open, .. }, shares) = (Tasks::new(), Sharing::of_page(), RwSignal::new(Vec::new()));
    let (pinned, days, next) = (RwSignal::new(true), RwSignal::new(None), RwSignal::new(None));
    tasks.attempt(async move {
        let page = list_shares(None, Some(shared), None).await?;
        // One may have been made meanwhile.
        let made = shares.get_untracked();
        shares.write().extend(page.items.into_iter().filter(|share| !made.contains(share)));
        next.set(page.next);
        Ok(())
    });
    let create = move |_| {
        let expires_at = days.get_untracked().map(|days| Utc::now() + Days::new(days));
        let follow = !pinned.get_untracked();
        let terms = ShareTerms { version: (!follow).then_some(version), follow, expires_at };
        tasks.attempt_alone(
            async move { create_share(shared, terms).await.map(|share| shares.write().insert(0, share)) },
        );
    };
    let (title, what, as_it_is) = match shared {
        Shared::Artifact(_) => ("Share this artifact", "it", format!("Version {version}")),
        Shared::Document(_) => ("Share the document", "it and the charts and tables in it", "As it is now".into()),
    };
    let shows = vec![(true, as_it_is), (false, "Always the latest".into())];
    let ends = [(None, "Never"), (Some(1), "In a day"), (Some(7), "In 7 days"), (Some(30), "In 30 days")];
    view! {
        <header>
            <h2>{title}</h2>
            <IconButton icon=icons::LuX label="Close" on_press=move |()| open.set(None) />
        </header>
        <p>
            {format!(
                "Anyone with the link can see {what} without signing in, and nothing else of the chat. A chart or table shows the line and the notes under it, which name its file.",
            )}
        </p>
        <div class="share-terms">
            {choice("Shows", shows, move || pinned.get(), move |chosen| pinned.set(chosen))}
            {choice(
                "Expires",
                ends.map(|(days, label)| (days, label.into())).into(),
                move || days.get(),
                move |chosen| days.set(chosen),
            )} <button type="button" class="button primary" on:click=create>
                <Icon icon=icons::LuLink />
                "Create link"
            </button>
        </div>
        <Show when=move || !pinned.get()>
            <p class="hint share-warning" role="status">
                "Readers will see every later change, yours and the model's, as soon as it is saved."
            </p>
        </Show>
        {deferred(move |parts| (parts.last_look)(shared, Some(version)))}
        {move || view! { <ShareList shares next=next.get() of=Some(shared) /> }}
    }
}

/// The links `of` one piece of work, or else all of them with their titles.
#[component]
pub fn ShareList(
    shares: RwSignal<Vec<Share>>,
    next: Option<String>,
    of: Option<Shared>,
    #[prop(optional)] only: Option<SpaceId>,
) -> impl IntoView {
    let (tasks, confirmations) = (Tasks::new(), Confirmations::of_page());
    let row = move |share: Share| {
        let (id, terms) = (share.id, share.terms(Utc::now()));
        let revoke = move |()| {
            let question = Question {
                title: "Revoke this link?",
                detail: "It will stop working for everyone who has it.".into(),
                action: "Revoke",
            };
            tasks.attempt(async move {
                if confirmations.ask(question).await {
                    revoke_share(id).await?;
                    shares.write().retain(|share| share.id != id);
                }
                Ok(())
            });
        };
        let chat = (of.is_none() && share.artifact_id.is_some()).then(|| format!(" · in “{}”", share.thread_title));
        let name = match (of, share.artifact_id) {
            (Some(_), _) => share.url.clone().unwrap_or_else(|| "A link".into()),
            (None, Some(_)) => share.title,
            (None, None) => format!("The document of “{}”", share.title),
        };
        let (name, lost) = match share.url.clone() {
            Some(href) => (
                view! {
                    <a href=href target="_blank" rel="external noopener" dir="auto">
                        {name}
                    </a>
                }
                .into_any(),
                "",
            ),
            None => (
                view! { <span dir="auto">{name}</span> }.into_any(),
                " · It still works, but this server can no longer show its address",
            ),
        };
        view! {
            <li class="setting-row share-row">
                <div>{name} <p class="hint">{terms} {chat} {share.by.map(|person| format!(" · made by {}", person.name))} {lost}</p></div>
                {share.url.map(|url| view! { <CopyButton label="Copy link" text=move |()| url.clone() /> })}
                <IconButton icon=icons::LuTrash2 label="Revoke link" on_press=revoke />
            </li>
        }
    };
    view! {
        <ul class="setting-list" aria-label="Links" aria-live="polite">
            <For each=move || shares.get() key=|share| share.id children=row />
        </ul>
        <ShowMore items=shares next fetch=move |cursor| list_shares(only, of, Some(cursor)) />
    }
}
