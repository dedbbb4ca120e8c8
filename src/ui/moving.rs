//! The dialog that moves a chat into a project or out of one, once it has said who will see what.

use leptos::prelude::*;

use crate::api::projects::{list_projects, move_statement};
use crate::api::threads::change_thread;
use crate::domain::chat::thread::ThreadChange;
use crate::domain::ids::{SpaceId, ThreadId};
use crate::domain::project::{Project, Role};
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Loaded, choice, modal};

#[component]
pub fn MoveDialog(thread: ThreadId) -> impl IntoView {
    let is_moving = Workspace::of_page().team.is_moving;
    let (dialog, projects) = (modal(|| true, move || is_moving.set(false)), Resource::new(|| (), |()| list_projects()));
    view! {
        <dialog class="confirm move-dialog" aria-labelledby="move-title" node_ref=dialog>
            <h2 id="move-title">"Move this chat"</h2>
            <Loaded resource=projects children=move |projects| view! { <Destinations thread projects /> } />
        </dialog>
    }
}

#[component]
fn Destinations(thread: ThreadId, projects: Vec<Project>) -> impl IntoView {
    let (workspace, tasks) = (Workspace::of_page(), Tasks::new());
    let (is_moving, here) =
        (workspace.team.is_moving, workspace.team.project.get_untracked().map(|project| project.id));
    let cancel =
        view! { <button type="button" class="button" on:click=move |_| is_moving.set(false)>"Cancel"</button> };
    let open = projects
        .into_iter()
        .filter(|project| project.role >= Role::Editor)
        .map(|project| (Some(project.id), project.name));
    let places: Vec<(Option<SpaceId>, String)> =
        open.chain([(None, "My own chats".into())]).filter(|(id, _)| *id != here).collect();
    let Some((first, _)) = places.first() else {
        return view! {
            <p>"A project holds chats that share sources, datasets and instructions, for you alone or with colleagues. You can edit in none yet."</p>
            <div class="actions">{cancel} <a class="button primary" href="/projects">"Start a project"</a></div>
        }
        .into_any();
    };
    let (to, statement, error) =
        (RwSignal::new(*first), RwSignal::new(Vec::<String>::new()), RwSignal::new(None::<String>));
    Effect::new(move |_| {
        let asking = move_statement(thread, to.get());
        statement.set(Vec::new());
        Tasks::new().spawn(async move {
            error.set(asking.await.map(|said| statement.set(said)).err().map(|why| why.to_string()))
        });
    });
    let go = move |_| {
        let change = ThreadChange { project_id: Some(to.get_untracked()), ..ThreadChange::default() };
        tasks.attempt_alone(async move {
            workspace.settle().await?;
            match change_thread(thread, change).await {
                Ok(_) => is_moving.set(false),
                Err(refusal) => error.set(Some(refusal.to_string())),
            }
            Ok(())
        });
    };
    view! {
        {choice("To", places, move || to.get(), move |chosen| to.set(chosen))}
        <div class="move-statement" role="status">
            {move || statement.get().into_iter().map(|sentence| view! { <p dir="auto">{sentence}</p> }).collect_view()}
        </div>
        {move || error.get().map(|message| view! { <Banner message /> })}
        <div class="actions">
            {cancel}
            <button type="button" class="button primary" disabled=move || statement.read().is_empty() on:click=go>"Move"</button>
        </div>
    }
    .into_any()
}
