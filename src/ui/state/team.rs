//! An open chat's project, and who else has the chat open.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::{DateTime, Utc};
use leptos::prelude::*;

use super::workspace::Workspace;
use crate::api::projects::project_of_thread;
use crate::api::threads::tell_presence;
use crate::domain::chat::presence::{Caret, Carets, HEARTBEAT, LASTS, Presence};
use crate::domain::document::typing::Step;
use crate::domain::error::AppResult;
use crate::domain::ids::UserId;
use crate::domain::project::{Member, Project, Role};
use crate::ui::browser;

const TELL_AFTER: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Default)]
pub struct Team {
    pub me: Option<UserId>,
    /// `None` for one of the user's own chats.
    pub project: RwSignal<Option<Project>>,
    /// How many notices are new, for someone who shares a project.
    pub inbox: RwSignal<Option<usize>>,
    /// The others who are here, with when each was last heard of.
    heard: RwSignal<BTreeMap<UserId, DateTime<Utc>>>,
    pub carets: RwSignal<Carets>,
    pub is_moving: RwSignal<bool>,
    /// The user has put the cursor in the document.
    has_cursor: StoredValue<bool>,
    will_tell: StoredValue<bool>,
}

impl Team {
    pub fn new(me: Option<UserId>, project: Option<Project>, inbox: Option<usize>) -> Self {
        Self { me, project: RwSignal::new(project), inbox: RwSignal::new(inbox), ..Self::default() }
    }

    pub fn role(self) -> Role {
        self.project.read().as_ref().map(|project| project.role).unwrap_or_default()
    }

    pub fn can_edit(self) -> bool {
        self.role() >= Role::Editor
    }

    pub fn is_in_project(self) -> bool {
        self.project.read().is_some()
    }

    pub fn members(self) -> Vec<Member> {
        self.project.read().iter().flat_map(|project| project.members.clone()).collect()
    }

    pub fn colour_of(self, user: UserId) -> usize {
        Project::colour_of(self.project.read().as_ref(), user)
    }

    pub fn present(self) -> Vec<Member> {
        let heard = self.heard.read();
        self.members().into_iter().filter(|member| heard.contains_key(&member.user_id)).collect()
    }

    /// Of a revision, from the stream.
    pub(super) fn follow(self, step: &Step, saved_by: Option<UserId>) {
        if untrack(|| self.is_in_project()) {
            let is_typist = |user: &UserId| step.save_id.is_some() && step.typed && Some(*user) != self.me;
            self.carets.write().follow(step, saved_by.filter(is_typist));
        }
    }
}

impl Workspace {
    pub(super) fn keep_company(self) {
        let Self { team, connected, .. } = self;
        let has_company = Memo::new(move |_| !team.heard.read().is_empty());
        Effect::new(move |_| self.document.read_value().set_company(has_company.get()));
        let is_shared = Memo::new(move |_| team.project.read().as_ref().is_some_and(Project::is_shared));
        Effect::new(move |_| {
            (is_shared.get() && connected.get()).then_some(())?;
            self.tell_soon();
            let beat = move || {
                let is_recent = |at: &DateTime<Utc>| (Utc::now() - *at).to_std().unwrap_or_default() < LASTS;
                team.heard.write().retain(|_, at| is_recent(at));
                self.tell_soon();
            };
            let heartbeat = set_interval_with_handle(beat, HEARTBEAT).ok()?;
            on_cleanup(move || heartbeat.clear());
            Some(())
        });
        browser::on_window(leptos::ev::Custom::<web_sys::Event>::new("visibilitychange"), move |_| self.tell_soon());
    }

    /// By other means than typing, which tells the others by itself.
    pub fn cursor_moved(self) {
        self.team.has_cursor.set_value(true);
        if !self.team.heard.read_untracked().is_empty() {
            self.tell_soon();
        }
    }

    fn tell_soon(self) {
        let Self { team, tasks, .. } = self;
        let is_shared = team.project.read_untracked().as_ref().is_some_and(Project::is_shared);
        if !is_shared || team.will_tell.try_update_value(|will| std::mem::replace(will, true)) != Some(false) {
            return;
        }
        let tell = async move {
            // A caret is a place in a stored revision.
            let _ = self.document.get_value().sync().await;
            team.will_tell.set_value(false);
            let caret: Option<Caret> = self.document.read_value().caret().filter(|_| team.has_cursor.get_value());
            if let Some(thread) = self.thread.get_untracked().filter(|_| !document().hidden()) {
                // The next heartbeat says it again.
                let _ = tell_presence(thread, caret).await;
            }
        };
        set_timeout(move || tasks.spawn(tell), TELL_AFTER);
    }

    pub(super) fn see(self, Presence { user_id, is_here, caret }: Presence) {
        let Team { me, heard, carets, .. } = self.team;
        if Some(user_id) == me {
            // Another of the user's pages has closed, or this one's stream has been away.
            if !is_here {
                self.tell_soon();
            }
            return;
        }
        if caret.is_some() || !is_here {
            carets.write().set(user_id, caret);
        }
        if !is_here {
            heard.write().remove(&user_id);
        } else if heard.write().insert(user_id, Utc::now()).is_none() {
            // They may not know of us.
            self.tell_soon();
        }
    }

    pub(super) async fn reload_project(self) -> AppResult<()> {
        let Some(thread) = self.thread.get_untracked() else { return Ok(()) };
        self.team.project.set(project_of_thread(thread).await?);
        Ok(())
    }
}
