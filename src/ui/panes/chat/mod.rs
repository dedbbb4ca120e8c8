//! The left pane: the transcript and the composer.

mod attachments;
mod branching;
mod composer;
mod message;
mod report;
mod running;
mod scroll;
mod starters;
mod step;
mod unsent;
mod waiting;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use icondata_lu as icons;
use leptos::ev::DragEvent;
use leptos::prelude::*;

use attachments::Tray;
use composer::Composer;
pub use message::MessageBody;
use message::MessageItem;
pub use report::ModelSaw;
pub use running::RunningMessage;
use scroll::Follower;
use starters::Starters;
pub use waiting::WaitingMessages;

use crate::api::messages::earlier_messages;
use crate::domain::chat::message::{MessageView, Role};
use crate::domain::document::embed;
use crate::domain::source::citation;
use crate::ui::browser;
use crate::ui::deferred::deferred;
use crate::ui::state::url::UrlQuery;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{IconButton, remounting};

#[component]
pub fn ChatPane() -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { messages, reply, .. } = workspace;
    let target = untrack(|| UrlQuery::new().parse("message"));
    let follower = Follower::new(target);

    // Ids only: cloning every message for each new one would grow with the chat. Only one that has a citation
    // or a live number is drawn again.
    let key = |MessageView { message, html }: &MessageView| {
        let can_change = message.text.contains(citation::SCHEME) || message.text.contains(embed::SCHEME);
        (message.id, can_change.then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(html)))
    };
    let ids = move || messages.read().iter().map(key).collect::<Vec<_>>();
    let window_starts = Memo::new(move |_| first_turn_seen(&messages.read()));
    let item = move |(id, _)| {
        let view = messages.read_untracked().iter().rfind(|view| view.message.id == id).cloned()?;
        let opens = (view.message.role == Role::User).then_some(view.message.turn_index);
        Some(view! {
            <Show when=move || opens.is_some() && window_starts.get() == opens>
                <p class="window-mark" role="note">
                    "Messages above no longer fit the model's window, so it gets a summary of them"
                </p>
            </Show>
            <MessageItem view targeted=target == Some(id) />
        })
    };
    let (field, tray, dropping) = (NodeRef::new(), Tray::new(), RwSignal::new(false));
    provide_context(tray);
    let drag_over = move |event: DragEvent| {
        if workspace.has_model && browser::drags_files(&event) {
            event.prevent_default();
            event.stop_propagation();
            dropping.set(true);
        }
    };
    let dropped = move |event: DragEvent| {
        dropping.set(false);
        if workspace.has_model && tray.add(browser::dropped_files(&event), true) {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    view! {
        <section
            class="pane chat-pane"
            class:dropping=dropping
            aria-label="Chat"
            on:dragover=drag_over
            on:dragleave=move |_| dropping.set(false)
            on:drop=dropped
        >
            <div
                class="transcript"
                class:to-message=target.is_some()
                node_ref=follower.scroller
                on:scroll=move |_| follower.scrolled()
            >
                <div class="messages" node_ref=follower.content>
                    <Earlier follower />
                    <Show when=move || messages.read().is_empty()>
                        <Starters field />
                    </Show>
                    <For each=ids key=|id| *id children=item />
                    {remounting(move || reply.id.get().map(|_| deferred(|parts| (parts.running_message)())))}
                    <Show when=move || !workspace.waiting.read().is_empty()>{deferred(move |parts| (parts.waiting_messages)(field))}</Show>
                </div>
            </div>
            <div class="composer-dock">
                <Show when=move || !follower.following.get()>
                    <IconButton
                        class="to-latest"
                        icon=icons::LuArrowDown
                        label="Go to the latest message"
                        on_press=move |()| follower.follow()
                    />
                </Show>
                <Composer field tray on_sent=move |()| follower.follow() />
                <Show when=move || !workspace.team.can_edit()>
                    <p class="hint commenter-note" role="note">
                        "You are a commenter in this project. Select words in the document to comment on them or suggest a change."
                    </p>
                </Show>
            </div>
            <p class="visually-hidden" aria-live="polite" aria-atomic="true">
                {reply.announcement}
            </p>
        </section>
    }
}

/// The first turn that the model saw in the latest reply, where that is not the first of all.
fn first_turn_seen(messages: &[MessageView]) -> Option<i32> {
    let dropped = messages.iter().rev().find_map(|view| Some(view.message.report.as_ref()?.dropped_through))?;
    (dropped > 0).then_some(dropped + 1)
}

#[component]
fn Earlier(follower: Follower) -> impl IntoView {
    let Workspace { messages, thread, tasks, .. } = Workspace::of_page();
    let oldest = Memo::new(move |_| {
        messages.read().first().filter(|first| first.message.turn_index > 1).map(|first| first.message.id)
    });
    let show = move |_| {
        let (Some(thread), Some(before)) = (thread.get_untracked(), oldest.get_untracked()) else { return };
        tasks.attempt(async move {
            let earlier = earlier_messages(thread, before).await?;
            if oldest.get_untracked() == Some(before) {
                follower.keep_place();
                messages.write().splice(..0, earlier);
            }
            Ok(())
        });
    };
    view! {
        <Show when=move || oldest.read().is_some()>
            <button type="button" class="button show-more" on:click=show>
                "Show earlier messages"
            </button>
        </Show>
    }
}
