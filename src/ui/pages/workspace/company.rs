//! What the top bar has for someone with a project: the chat's project, who else is here, and the inbox.

use std::time::Duration;

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::projects::count_notices;
use crate::domain::project::Member;
use crate::domain::text::listed;
use crate::ui::state::team::Team;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Avatar, Icon};

const FACES: usize = 4;
const LOOK_EVERY: Duration = Duration::from_secs(30);

#[component]
pub fn ProjectLink(team: Team) -> impl IntoView {
    let named = Memo::new(move |_| team.project.read().as_ref().map(|project| (project.path(), project.name.clone())));
    move || {
        let (path, name) = named.get()?;
        Some(view! {
            <a class="project-link" href=path title=format!("Project: {name}")>
                <Icon icon=icons::LuFolder />
                <span dir="auto">{name.clone()}</span>
            </a>
        })
    }
}

#[component]
pub fn Present(team: Team) -> impl IntoView {
    let present = Memo::new(move |_| team.present());
    move || {
        let present = Some(present.get()).filter(|present| !present.is_empty())?;
        let label =
            format!("Here now: {}", listed(&present.iter().map(|member| member.name.clone()).collect::<Vec<_>>()));
        let face = |member: &Member| view! { <Avatar person=member.person() colour=team.colour_of(member.user_id) /> };
        Some(view! {
            <div class="present" role="img" aria-label=label.clone() title=label>
                {present.iter().take(FACES).map(face).collect_view()}
                {(present.len() > FACES).then(|| format!("+{}", present.len() - FACES))}
            </div>
        })
    }
}

#[component]
pub fn InboxLink(workspace: Workspace) -> impl IntoView {
    let Workspace { team: Team { inbox, project, .. }, comments, tasks, .. } = workspace;
    let look = move || {
        if !document().hidden() {
            tasks.spawn(async move {
                if let Ok(count) = count_notices().await {
                    inbox.set(count);
                }
            });
        }
    };
    let has_inbox = Memo::new(move |_| inbox.read().is_some());
    Effect::new(move |_| {
        has_inbox.get().then_some(())?;
        let timer = set_interval_with_handle(look, LOOK_EVERY).ok()?;
        on_cleanup(move || timer.clear());
        Some(())
    });
    let may_have_news = move || (project.track(), comments.listed.track());
    Effect::watch(
        may_have_news,
        move |_, _, _| (project.read_untracked().is_some() && !comments.is_open.get_untracked()).then(look),
        false,
    );
    move || {
        let count = inbox.get()?;
        Some(view! {
            <a
                class="icon-button counted"
                href="/inbox"
                title="Inbox"
                aria-label=format!("Inbox, {count} new")
                data-count=(count > 0).then_some(count)
            >
                <Icon icon=icons::LuInbox />
            </a>
        })
    }
}
