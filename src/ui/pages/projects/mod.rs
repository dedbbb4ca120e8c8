//! `/projects`, and each project's own page.

mod files;
mod members;
mod one;

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

pub use one::ProjectPage;

use super::PlainPage;
use crate::api::projects::{create_project, list_projects};
use crate::domain::project::Project;
use crate::domain::text::{counted, listed};
use crate::ui::browser;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::{Icon, Loaded};

const NAMED: usize = 4;

#[component]
pub fn ProjectsPage() -> impl IntoView {
    let (projects, field) = (Resource::new(|| (), |()| list_projects()), NodeRef::<html::Input>::new());
    let (tasks, url) = (Tasks::new(), UrlQuery::new());
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        let name = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        tasks.attempt_alone(async move { create_project(name).await.map(|project| url.visit(project.path())) });
    };
    let list = |projects: Vec<Project>| {
        view! { <ul class="setting setting-list link-list" aria-label="Projects">{projects.into_iter().map(row).collect_view()}</ul> }
    };
    view! {
        <PlainPage title="Projects">
            <Loaded resource=projects children=list />
            <section class="setting" aria-label="New project">
                <h2>"Start a project"</h2>
                <p class="hint">
                    "Its chats share sources, datasets and instructions. It is yours alone until you add colleagues, who can then write and comment with you."
                </p>
                <form class="setting-form" on:submit=create>
                    <label class="field">"Name" <input dir="auto" required disabled=browser::not_ready() node_ref=field /></label>
                    <button type="submit" class="button primary" disabled=browser::not_ready()>"Create project"</button>
                </form>
            </section>
        </PlainPage>
    }
}

fn row(project: Project) -> impl IntoView {
    let who = match project.members.len() {
        1 => "Only you".into(),
        ..=NAMED => listed(&project.members.iter().map(|member| member.name.clone()).collect::<Vec<_>>()),
        count => counted(count, "member"),
    };
    view! {
        <li>
            <a class="listed-link" href=project.path()>
                <b dir="auto"><Icon icon=icons::LuFolder /> {project.name.clone()}</b>
                <small>{project.role.name()}</small>
                <span class="hint" dir="auto">{who}</span>
            </a>
        </li>
    }
}
