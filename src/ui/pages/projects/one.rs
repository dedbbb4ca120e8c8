//! `/projects/{project}`: its chats, instructions, files, members and links.

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use super::files::Files;
use super::members::Members;
use crate::api::projects::{change_project, delete_project, open_project, remove_member, start_in_project};
use crate::api::shares::list_shares;
use crate::api::threads::list_threads;
use crate::domain::chat::thread::Thread;
use crate::domain::error::AppError;
use crate::domain::ids::{SpaceId, UserId};
use crate::domain::page::Page;
use crate::domain::project::{Overview, Project, ProjectChange, Role};
use crate::domain::share::Share;
use crate::ui::browser;
use crate::ui::pages::PlainPage;
use crate::ui::pages::word_template::WordTemplate;
use crate::ui::share::ShareList;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::kept::Kept;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::{Ago, Banner, Icon, IconButton, Loaded, RenameField, ShowMore};

#[component]
pub fn ProjectPage() -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get_str("project").and_then(|id| id.parse::<SpaceId>().ok()));
    let opened = Resource::new(
        move || id.get(),
        |id| async move {
            let id = id.ok_or_else(|| AppError::not_found("project"))?;
            futures::try_join!(
                open_project(id),
                list_threads(Some(id), String::new(), None),
                list_shares(Some(id), None, None)
            )
        },
    );
    view! {
        <PlainPage title="Project">
            // What was typed before the page is ready would be lost.
            <fieldset class="until-ready" disabled=browser::not_ready()>
                <Loaded resource=opened children=|(overview, chats, links)| view! { <Sections overview chats links /> } />
            </fieldset>
        </PlainPage>
    }
}

#[component]
fn Sections(overview: Overview, chats: Page<Thread>, links: Page<Share>) -> impl IntoView {
    let (id, user, project) = (overview.project.id, overview.user, RwSignal::new(overview.project));
    let role = Memo::new(move |_| project.read().role);
    let (sources, datasets) = (RwSignal::new(overview.sources), RwSignal::new(overview.datasets));
    let (tasks, shares, next_links) = (Tasks::new(), RwSignal::new(links.items), links.next);
    // In parts, so that what is being typed in another section stays.
    let reload = Callback::new(move |()| {
        tasks.attempt(async move {
            let (now, links) = futures::try_join!(open_project(id), list_shares(Some(id), None, None))?;
            project.set(now.project);
            sources.set(now.sources);
            datasets.set(now.datasets);
            shares.set(links.items);
            Ok(())
        });
    });
    view! {
        <Head project />
        <Chats id chats />
        <Instructions project />
        <Files id role sources datasets reload />
        <WordTemplate project=Some(id) may_change=Signal::derive(move || role.get() >= Role::Editor) />
        <Members project user reload />
        <section class="setting" aria-label="Share links" hidden=move || shares.read().is_empty()>
            <h2>"Share links"</h2>
            <p class="hint">"Anyone who has one of these can see what it points at. Owners see every link in the project."</p>
            <ShareList shares next=next_links of=None only=id />
        </section>
        <Leaving project user />
    }
}

#[component]
fn Head(project: RwSignal<Project>) -> impl IntoView {
    let (tasks, url, is_renaming, id) =
        (Tasks::new(), UrlQuery::new(), RwSignal::new(false), project.read_untracked().id);
    let renamed = move |name: Option<String>| {
        is_renaming.set(false);
        let change = ProjectChange { name, ..ProjectChange::default() };
        if change.name.is_some() {
            tasks.attempt(async move { change_project(id, change).await.map(|now| project.set(now)) });
        }
    };
    let start = move |_| {
        tasks.attempt_alone(async move { start_in_project(id).await.map(|thread| url.visit(format!("/c/{thread}"))) })
    };
    let name = move || project.read().name.clone();
    view! {
        <header class="project-head">
            <Show when=move || !is_renaming.get() fallback=move || view! { <RenameField label="Project name" name=untrack(name) on_done=renamed /> }>
                <h2 dir="auto">{name}</h2>
            </Show>
            <Show when=move || { project.read().role >= Role::Editor }>
                <IconButton icon=icons::LuPencil label="Rename the project" on_press=move |()| is_renaming.set(true) />
                <button type="button" class="button primary" on:click=start>
                    <Icon icon=icons::LuSquarePen />
                    "New chat here"
                </button>
            </Show>
        </header>
    }
}

#[component]
fn Chats(id: SpaceId, chats: Page<Thread>) -> impl IntoView {
    let items = RwSignal::new(chats.items);
    let row = |chat: Thread| {
        view! { <li><a class="listed-link" href=chat.path()><span dir="auto">{chat.title.clone()}</span><Ago time=chat.updated_at /></a></li> }
    };
    view! {
        <section class="setting" aria-label="Chats in this project">
            <h2>"Chats"</h2>
            <p class="hint" hidden=move || !items.read().is_empty()>
                "There are none yet. Start one here, or move one in from its document's More menu."
            </p>
            <ul class="setting-list">
                <For each=move || items.get() key=|chat| chat.id children=row />
            </ul>
            <ShowMore items next=chats.next fetch=move |cursor| list_threads(Some(id), String::new(), Some(cursor)) />
        </section>
    }
}

#[component]
fn Instructions(project: RwSignal<Project>) -> impl IntoView {
    let (tasks, field, id) = (Tasks::new(), NodeRef::<html::Textarea>::new(), project.read_untracked().id);
    let (base, is_changed) = (StoredValue::new(String::new()), RwSignal::new(false));
    let outcome = RwSignal::new(None::<Result<(), String>>);
    // With the text that it was typed over, so that it cannot replace what someone has saved since.
    let kept = Kept::new(move || format!("instructions.{id}"));
    kept.guard();
    let typed = move || field.get_untracked().map(|field| field.value()).unwrap_or_default();
    let keep = move || {
        let has_changed = typed().trim() != base.read_value().trim();
        is_changed.set(has_changed);
        kept.set_edit(has_changed.then(|| [base.get_value(), typed()]).as_ref());
    };
    let show = move |left: Option<[String; 2]>| {
        let Project { instructions, role, .. } = project.get_untracked();
        let left = left.filter(|[_, text]| role >= Role::Editor && text.trim() != instructions.trim());
        let [was, text] = left.unwrap_or_else(|| [instructions.clone(), instructions]);
        base.set_value(was);
        field.get_untracked().inspect(|field| field.set_value(&text));
        outcome.set(None);
        keep();
    };
    Effect::new(move |_| field.get().map(|_| show(kept.edit())));
    let discard = move |_| {
        field.get_untracked().map(|field| field.focus());
        tasks.attempt_alone(
            async move { open_project(id).await.map(|now| project.set(now.project)).map(|()| show(None)) },
        )
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let change =
            ProjectChange { name: None, instructions: Some(typed()), base_instructions: Some(base.get_value()) };
        tasks.attempt_alone(async move {
            let saved = change_project(id, change).await.map(|now| {
                base.set_value(now.instructions.clone());
                project.set(now);
            });
            keep();
            outcome.set(Some(saved.map_err(|refusal| refusal.to_string())));
            Ok(())
        });
    };
    let may_not = move || project.read().role < Role::Editor;
    view! {
        <section class="setting" aria-label="Instructions">
            <h2>"Instructions"</h2>
            <p class="hint">"The model reads these with every message in the project. Members' own preferences for all chats do not apply here."</p>
            <form class="comment-form" on:submit=save>
                <textarea aria-label="Instructions for the model" dir="auto" rows="3" readonly=may_not node_ref=field on:input=move |_| keep()></textarea>
                {move || outcome.get().and_then(Result::err).map(|message| view! { <Banner message /> })}
                <div class="actions" hidden=may_not>
                    <span class="hint" role="status">{move || if is_changed.get() { Some("Not saved") } else { (outcome.get() == Some(Ok(()))).then_some("Saved") }}</span>
                    <button type="button" class="button" hidden=move || !is_changed.get() on:click=discard>"Discard"</button>
                    <button type="submit" class="button" class:primary=is_changed disabled=move || !is_changed.get()>"Save instructions"</button>
                </div>
            </form>
        </section>
    }
}

#[component]
fn Leaving(project: RwSignal<Project>, user: UserId) -> impl IntoView {
    let (tasks, confirmations, url) = (Tasks::new(), Confirmations::of_page(), UrlQuery::new());
    let go = move |deletes: bool| {
        let Project { id, name, .. } = project.get_untracked();
        let question = match deletes {
            true => Question {
                title: "Delete this project?",
                detail: format!(
                    "“{name}” will be deleted for good, for every member, with all of its chats, comments, files and links."
                ),
                action: "Delete everything",
            },
            false => Question {
                title: "Leave this project?",
                detail: format!(
                    "You will no longer see “{name}”. Your work stays in it, and the links that you made stop working."
                ),
                action: "Leave",
            },
        };
        tasks.attempt(async move {
            if confirmations.ask(question).await {
                if deletes {
                    delete_project(id).await?
                } else {
                    remove_member(id, user).await?
                }
                url.visit("/projects".into());
            }
            Ok(())
        });
    };
    view! {
        <div class="actions">
            <button type="button" class="button" hidden=move || !project.read().is_shared() on:click=move |_| go(false)>"Leave the project"</button>
            <button type="button" class="button danger" hidden=move || { project.read().role < Role::Owner } on:click=move |_| go(true)>"Delete the project"</button>
        </div>
    }
}
