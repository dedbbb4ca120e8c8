//! The user's chats: pinned ones first, the rest by date. It is only ever drawn in the browser.

use crate::api::projects::list_projects;
use crate::domain::ids::SpaceId;
use crate::domain::project::{Project, Role};
use chrono::Local;
use icondata_lu as icons;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::api::threads::{change_thread, delete_thread, list_threads, remains_of_thread};
use crate::domain::chat::branch::Remains;
use crate::domain::chat::thread::{self, Thread, ThreadChange};
use crate::domain::page::Page;
use crate::domain::text::counted;
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, Icon, IconButton, Loaded, RenameField, SearchField, ShowMore, passage, select};

#[component]
pub fn ChatList() -> impl IntoView {
    let search = RwSignal::new(String::new());
    // It may stay open while a chat is made or named.
    let workspace = use_context::<Workspace>();
    let open_chat = move || workspace.map(|workspace| (workspace.thread.get(), workspace.title.get()));
    let (only, projects) = (RwSignal::new(None), RwSignal::new(Vec::<Project>::new()));
    let in_project =
        move || workspace.map(|workspace| workspace.team.project.read().as_ref().map(|project| project.id));
    let first_page = Resource::new(
        move || (only.get(), search.get(), open_chat(), in_project()),
        |(only, q, ..)| list_threads(only, q, None),
    );
    // Without them the list is only less exact.
    Effect::new(move |_| Tasks::new().spawn(async move { projects.set(list_projects().await.unwrap_or_default()) }));
    let narrowing = move || {
        let each = projects.get().into_iter().map(|project| (Some(project.id), project.name));
        let options: Vec<_> = [(None, "All chats".into())].into_iter().chain(each).collect();
        (options.len() > 1).then(|| select("Project", options, move || only.get(), move |chosen| only.set(chosen)))
    };
    view! {
        <SearchField label="Search chats" value=search on_search=move |q| search.set(q) />
        {narrowing}
        <div class="chat-list">
            <Loaded resource=first_page children=move |page| view! { <Groups page q=search.get_untracked() only=only.get_untracked() projects /> } />
        </div>
    }
}

fn group_of(thread: &Thread) -> String {
    let day = thread.updated_at.with_timezone(&Local).date_naive();
    if thread.pinned { "Pinned".into() } else { thread::date_group(day, Local::now().date_naive()) }
}

#[component]
fn Groups(page: Page<Thread>, q: String, only: Option<SpaceId>, projects: RwSignal<Vec<Project>>) -> impl IntoView {
    let threads = RwSignal::new(page.items);
    let names = move || {
        threads.read().chunk_by(|a, b| group_of(a) == group_of(b)).map(|group| group_of(&group[0])).collect::<Vec<_>>()
    };
    let group = move |name: String| {
        let heading = name.clone();
        let members = move || threads.get().into_iter().filter(|thread| group_of(thread) == name).collect::<Vec<_>>();
        view! {
            <h2>{heading.clone()}</h2>
            <ul aria-label=heading>
                <For each=members key=|thread| (thread.id, thread.title.clone()) let:thread>
                    <Row thread threads projects />
                </For>
            </ul>
        }
    };
    let (title, hint) = if q.is_empty() {
        ("No chats yet", "Your chats will be listed here.")
    } else {
        ("No chats match", "Try other words.")
    };
    view! {
        <For each=names key=String::clone children=group />
        <Show when=move || threads.read().is_empty()>
            <Empty icon=icons::LuMessageSquare title hint />
        </Show>
        <ShowMore items=threads next=page.next fetch=move |cursor| list_threads(only, q.clone(), Some(cursor)) />
    }
}

fn what_goes(title: &str, Remains { branches, links, lost_links }: Remains) -> String {
    let mut sentences = vec![format!("“{title}” will be deleted for good, with its takes, document and artifacts.")];
    if lost_links > 0 {
        sentences.push(format!("{} to it will stop working.", counted(lost_links, "share link")));
    }
    if !branches.is_empty() {
        let mut named: Vec<_> = branches.iter().take(5).map(|title| format!("“{title}”")).collect();
        named.extend((branches.len() > named.len()).then(|| format!("and {} more", branches.len() - 5)));
        let with_links = if links > 0 { format!(", with {}", counted(links, "share link")) } else { String::new() };
        sentences.push(format!("Its other branches will remain{with_links}: {}.", named.join(", ")));
        sentences.push("A branch keeps the messages and the document's history from before it began.".into());
    }
    sentences.join(" ")
}

#[component]
fn Row(thread: Thread, threads: RwSignal<Vec<Thread>>, projects: RwSignal<Vec<Project>>) -> impl IntoView {
    let path = StoredValue::new(thread.path());
    let Thread { id, title, pinned, updated_at, is_branch, passage: found, project_id } = thread;
    let project = Memo::new(move |_| {
        projects
            .read()
            .iter()
            .find(|project| Some(project.id) == project_id)
            .map(|project| (project.name.clone(), project.role))
    });
    let role = move || project.get().map(|(_, role)| role).unwrap_or_default();
    let found = StoredValue::new(found);
    let (tasks, confirmations) = (Tasks::new(), Confirmations::of_page());
    let open = use_context::<Workspace>().filter(|workspace| workspace.thread.get_untracked() == Some(id));
    let renaming = RwSignal::new(false);
    let title = StoredValue::new(title);

    let change = move |change| {
        tasks.attempt(async move {
            let changed = change_thread(id, change).await?;
            open.inspect(|workspace| workspace.title.set(changed.title.clone()));
            let mut threads = threads.write();
            threads.retain(|thread| thread.id != id);
            threads.push(Thread { updated_at, is_branch, passage: found.get_value(), ..changed });
            threads.sort_by_key(|thread| std::cmp::Reverse((thread.pinned, thread.updated_at)));
            Ok(())
        });
    };
    let renamed = move |title: Option<String>| {
        renaming.set(false);
        if title.is_some() {
            change(ThreadChange::of_title(title));
        }
    };
    let navigate = use_navigate();
    let delete = Callback::new(move |()| {
        let navigate = navigate.clone();
        tasks.attempt(async move {
            let detail = what_goes(&title.get_value(), remains_of_thread(id).await?);
            if confirmations.ask(Question { title: "Delete this chat?", detail, action: "Delete" }).await {
                delete_thread(id).await?;
                open.inspect(|_| navigate("/", Default::default()));
                threads.write().retain(|thread| thread.id != id);
            }
            Ok(())
        });
    });

    let action = move |verb: &str| format!("{verb} {}", title.get_value());
    view! {
        <li class="chat-row">
            <Show
                when=move || !renaming.get()
                fallback=move || view! { <RenameField label="Chat name" name=title.get_value() on_done=renamed /> }
            >
                <a href=path.get_value() dir="auto" aria-current=open.map(|_| "page") title=move || project.get().map(|(name, _)| format!("In {name}"))>
                    {project_id.map(|_| view! { <Icon icon=icons::LuFolder /> })}
                    {is_branch.then(|| view! { <Icon icon=icons::LuGitBranch /> })}
                    {title.get_value()}
                    {found.get_value().map(passage)}
                </a>
                <div class="row-actions" hidden=move || { role() < Role::Editor }>
                    <IconButton
                        icon=if pinned { icons::LuPinOff } else { icons::LuPin }
                        label=action(if pinned { "Unpin" } else { "Pin" })
                        on_press=move |()| change(ThreadChange {
                            pinned: Some(!pinned),
                            ..ThreadChange::default()
                        })
                    />
                    <IconButton icon=icons::LuPencil label=action("Rename") on_press=move |()| renaming.set(true) />
                    <IconButton icon=icons::LuTrash2 label=action("Delete") on_press=delete attr:hidden=move || { role() < Role::Owner } />
                </div>
            </Show>
        </li>
    }
}
