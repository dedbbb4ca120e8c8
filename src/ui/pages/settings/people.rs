//! The admin's list of accounts and invitations.

use icondata_lu as icons;
use leptos::prelude::*;

use super::ShownOnce;
use crate::api::people::{change_user, create_invite, revoke_invite};
use crate::domain::account::{INVITE_DAYS, Invite, Member, MemberChange, People};
use crate::domain::data::date;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Icon, IconButton};

fn question(email: &str, change: MemberChange) -> Option<Question> {
    let (title, detail, action) = match change {
        MemberChange::Enable => return None,
        MemberChange::Disable => (
            "Disable this account?",
            "will be signed out, and their tokens and links will stop working. Their work is kept.",
            "Disable",
        ),
        MemberChange::MakeAdmin => {
            ("Hand over?", "will look after the models and the accounts, and you no longer will.", "Make admin")
        }
    };
    Some(Question { title, detail: format!("{email} {detail}"), action })
}

/// `reload` is for when the user is the admin no more.
#[component]
pub fn Members(people: People, reload: Callback<()>) -> impl IntoView {
    let (tasks, confirmations) = (Tasks::new(), Confirmations::of_page());
    let (invites, link) = (RwSignal::new(people.invites), RwSignal::new(None));
    let member = move |Member { id, email, is_admin, disabled, .. }| {
        let (disabled, address) = (RwSignal::new(disabled), StoredValue::new(email.clone()));
        let change = move |change| {
            tasks.attempt(async move {
                if let Some(question) = question(&address.get_value(), change)
                    && !confirmations.ask(question).await
                {
                    return Ok(());
                }
                change_user(id, change).await?;
                if change == MemberChange::MakeAdmin {
                    reload.run(())
                } else {
                    disabled.set(change == MemberChange::Disable)
                }
                Ok(())
            });
        };
        let switch =
            move |_| change(if disabled.get_untracked() { MemberChange::Enable } else { MemberChange::Disable });
        let actions = (!is_admin).then(|| {
            view! {
                <button
                    type="button"
                    class="button small"
                    hidden=disabled
                    on:click=move |_| change(MemberChange::MakeAdmin)
                >
                    "Make admin"
                </button>
                <button type="button" class="button small" on:click=switch>
                    {move || if disabled.get() { "Enable" } else { "Disable" }}
                </button>
            }
        });
        let state = move || if is_admin { Some("Admin") } else { disabled.get().then_some("Disabled") };
        view! {
            <li class="setting-row">
                <p>{email}</p>
                <span class="hint">{state}</span>
                {actions}
            </li>
        }
    };
    let invitation = move |Invite { id, expires_at, .. }| {
        let revoke = move |()| {
            tasks.attempt(async move {
                revoke_invite(id).await?;
                invites.write().retain(|invite| invite.id != id);
                link.update(|link| _ = link.take_if(|(shown, _)| *shown == id));
                Ok(())
            });
        };
        view! {
            <li class="setting-row">
                <p class="hint">{format!("An invitation, good until {}", expires_at.format(date::WRITTEN))}</p>
                <IconButton icon=icons::LuTrash2 label="Revoke invitation" on_press=revoke />
            </li>
        }
    };
    let invite = move |_| {
        tasks.attempt(async move {
            let new = create_invite().await?;
            link.set(Some((new.details.id, new.url)));
            invites.write().insert(0, new.details);
            Ok(())
        });
    };
    view! {
        <section class="setting" aria-label="People">
            <h2>"People"</h2>
            <p class="hint">
                {format!(
                    "An invitation is a link that lets one person sign up within {INVITE_DAYS} days. You cannot read anyone's work.",
                )}
            </p>
            <ul class="setting-list">
                {people.users.into_iter().map(member).collect_view()}
                <For each=move || invites.get() key=|invite| invite.id children=invitation />
            </ul>
            {move || link.get().map(|(_, secret)| view! { <ShownOnce secret label="Copy invitation" /> })}
            <div class="actions">
                <button type="button" class="button" on:click=invite>
                    <Icon icon=icons::LuUserPlus />
                    "Invite someone"
                </button>
            </div>
        </section>
    }
}
