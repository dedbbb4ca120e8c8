//! A project's members, whom its owners add, change and remove.

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use crate::api::projects::{put_member, remove_member};
use crate::domain::ids::UserId;
use crate::domain::project::{Member, Project, Role};
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Avatar, Banner, IconButton, choice, remounting, select};

fn roles() -> Vec<(Role, String)> {
    Role::ALL.map(|role| (role, role.name().into())).into()
}

#[component]
pub fn Members(project: RwSignal<Project>, user: UserId, reload: Callback<()>) -> impl IntoView {
    let (tasks, confirmations, id) = (Tasks::new(), Confirmations::of_page(), project.read_untracked().id);
    let (field, role, error) =
        (NodeRef::<html::Input>::new(), RwSignal::new(Role::Editor), RwSignal::new(None::<String>));
    let put = move |email: String, role: Role, is_new: bool| {
        tasks.attempt(async move {
            let outcome = put_member(id, email, role).await;
            field.get_untracked().filter(|_| is_new && outcome.is_ok()).inspect(|field| field.set_value(""));
            error.set(outcome.err().map(|refusal| refusal.to_string()));
            reload.run(());
            Ok(())
        });
    };
    let row = move |(member, project): (Member, &Project)| {
        let (person, Member { user_id, name, email, role }) = (member.person(), member);
        let detail = format!(
            "{name} will lose access at once, and the links that they made will stop working. Their work stays."
        );
        let remove = move |()| {
            let question = Question { title: "Remove this member?", detail: detail.clone(), action: "Remove" };
            tasks.attempt(async move {
                if confirmations.ask(question).await {
                    remove_member(id, user_id).await.map(|()| reload.run(()))
                } else {
                    Ok(())
                }
            });
        };
        let (address, manages) = (email.clone(), project.role == Role::Owner);
        let control = match manages {
            true => {
                select(format!("Role of {name}"), roles(), move || role, move |role| put(address.clone(), role, false))
            }
            false => view! { <span class="hint">{role.name()}</span> }.into_any(),
        };
        view! {
            <li class="setting-row member-row">
                <div>
                    <Avatar person colour=Project::colour_of(Some(project), user_id) />
                    <span dir="auto">{name.clone()} {(user_id == user).then_some(" (you)")}</span>
                    <span class="hint">{email}</span>
                </div>
                {control}
                {manages.then(|| view! { <IconButton class=if user_id == user { "unseen" } else { "" } icon=icons::LuUserMinus label=format!("Remove {name}") on_press=remove /> })}
            </li>
        }
        .into_any()
    };
    let rows = remounting(move || {
        let project = project.get();
        untrack(|| project.members.iter().map(|member| row((member.clone(), &project))).collect::<Vec<_>>())
    });
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        put(field.get_untracked().map(|field| field.value()).unwrap_or_default(), role.get_untracked(), true);
    };
    view! {
        <section class="setting" aria-label="Members">
            <h2>"Members"</h2>
            <p class="hint">
                "Every member sees all that is in the project. A commenter reads, comments and suggests. An editor also writes, asks the model and shares. An owner also manages members, and moves or deletes chats."
            </p>
            <ul class="setting-list">{rows}</ul>
            <form class="setting-form" hidden=move || { project.read().role < Role::Owner } on:submit=add>
                <label class="field">"Email of their account" <input type="email" required node_ref=field /></label>
                {choice("Role", roles(), move || role.get(), move |chosen| role.set(chosen))}
                <button type="submit" class="button">"Add member"</button>
            </form>
            {move || error.get().map(|message| view! { <Banner message /> })}
        </section>
    }
}
