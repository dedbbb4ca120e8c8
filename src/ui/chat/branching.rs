//! Taking a chat another way from one of its messages: edit, regenerate, branch, and the switcher between takes.

use icondata_lu as icons;
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;

use super::composer::sends;
use crate::api::history::{branch_thread, retake_turn};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::message::Role;
use crate::ui::widgets::{Icon, IconButton, UrlQuery};
use crate::ui::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Fork {
    workspace: Workspace,
    url: UrlQuery,
    thread: ThreadId,
    turn_index: i32,
    busy: RwSignal<bool>,
}

impl Fork {
    pub fn at(thread: ThreadId, turn_index: i32) -> Self {
        Self { workspace: Workspace::of_page(), url: UrlQuery::new(), thread, turn_index, busy: RwSignal::new(false) }
    }

    /// Saves the document, makes the branch and goes there.
    fn go(self, make: impl Future<Output = AppResult<ThreadId>> + 'static) {
        if self.busy.try_update(|busy| std::mem::replace(busy, true)) != Some(false) {
            return;
        }
        let document = self.workspace.document.get_value();
        self.workspace.tasks.attempt(async move {
            let made = async { document.sync().await.map(|()| make)?.await }.await;
            made.map(|id| self.url.visit(format!("/c/{id}"))).inspect_err(|_| _ = self.busy.try_set(false))
        });
    }

    fn retake(self, text: Option<String>) {
        self.go(retake_turn(self.thread, self.turn_index, text, self.workspace.model.get_untracked()));
    }
}

#[component]
pub fn ReplyForks(fork: Fork) -> impl IntoView {
    let regenerate = fork.workspace.has_model.then(
        || view! { <IconButton icon=icons::LuRefreshCw label="Regenerate" on_press=move |()| fork.retake(None) /> },
    );
    view! {
        {regenerate}
        <IconButton
            icon=icons::LuGitBranch
            label="Branch from here"
            on_press=move |()| fork.go(branch_thread(fork.thread, fork.turn_index))
        />
    }
}

#[component]
pub fn EditMessage(fork: Fork, text: String, editing: RwSignal<bool>) -> impl IntoView {
    let field = NodeRef::<html::Textarea>::new();
    Effect::new(move |_| field.get().map(|field| (field.set_value(&text), field.focus())).map(drop));
    let send = move || _ = field.get_untracked().map(|field| fork.retake(Some(field.value())));
    let cancel = move || {
        let message = field.get_untracked().and_then(|field| field.closest("article").ok()?);
        crate::ui::browser::focus_soon(message, "[aria-label='Edit message']");
        editing.set(false);
    };
    let key = move |event: KeyboardEvent| {
        if sends(&event) || (event.key() == "Escape" && !event.is_composing()) {
            event.prevent_default();
            if sends(&event) { send() } else { cancel() }
        }
    };
    view! {
        <div class="message-editor">
            <textarea aria-label="Edited message" rows="2" node_ref=field on:keydown=key></textarea>
            <div class="actions">
                <p class="hint">"The original stays, one click away."</p>
                <button type="button" class="button small" on:click=move |_| cancel()>
                    "Cancel"
                </button>
                <button type="button" class="button small primary" disabled=fork.busy on:click=move |_| send()>
                    "Send"
                </button>
            </div>
        </div>
    }
}

/// `‹ 2/3 ›`, under the message in which the takes first differ.
#[component]
pub fn Takes(fork: Fork, role: Role) -> impl IntoView {
    let family = fork.workspace.family.read_value();
    let takes = family
        .takes(fork.thread, fork.turn_index)
        .filter(|(takes, _)| family.any_reworded(takes) == (role == Role::User));
    takes.map(|(takes, shown)| {
        let step = |to: Option<usize>, label: &'static str, icon: icondata_core::Icon| {
            let take = to.and_then(|to| takes.get(to)).copied();
            let go = move |_| _ = take.map(|take| fork.url.visit(format!("/c/{take}")));
            view! {
                <button
                    type="button"
                    class="icon-button"
                    aria-label=label
                    title=label
                    disabled=take.is_none()
                    on:click=go
                >
                    <Icon icon />
                </button>
            }
        };
        view! {
            <div class="takes" role="group" aria-label="Takes">
                {step(shown.checked_sub(1), "Previous take", icons::LuChevronLeft)}
                <span>{format!("{}/{}", shown + 1, takes.len())}</span>
                {step(Some(shown + 1), "Next take", icons::LuChevronRight)}
            </div>
        }
    })
}
