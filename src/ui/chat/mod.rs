//! The left pane: the transcript and the composer.

mod branching;
mod composer;
mod message;
mod running;
mod scroll;
mod step;

use icondata_lu as icons;
use leptos::prelude::*;

use composer::Composer;
pub use message::MessageBody;
use message::MessageItem;
use running::RunningMessage;
use scroll::Follower;

use super::widgets::{Empty, IconButton, UrlQuery, remounting};
use super::workspace::Workspace;
use crate::api::messages::earlier_messages;

#[component]
pub fn ChatPane() -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { messages, reply, thread, tasks, .. } = workspace;
    let target = untrack(|| UrlQuery::new().parse("message"));
    let follower = Follower::new(target);

    let oldest = Memo::new(move |_| {
        messages.read().first().filter(|first| first.message.turn_index > 1).map(|first| first.message.id)
    });
    let show_earlier = move |_| {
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
    // Ids only: cloning every message for each new one would grow with the chat.
    let ids = move || messages.read().iter().map(|view| view.message.id).collect::<Vec<_>>();
    let item = move |id| {
        let view = messages.read_untracked().iter().rfind(|view| view.message.id == id).cloned();
        view.map(|view| view! { <MessageItem view targeted=target == Some(id) /> })
    };
    view! {
        <section class="pane chat-pane" aria-label="Chat">
            <div class="transcript" node_ref=follower.scroller on:scroll=move |_| follower.scrolled()>
                <div class="messages" node_ref=follower.content>
                    <Show when=move || oldest.read().is_some()>
                        <button type="button" class="button show-more" on:click=show_earlier>
                            "Show earlier messages"
                        </button>
                    </Show>
                    <Show when=move || messages.read().is_empty()>
                        <Empty
                            icon=icons::LuMessageSquare
                            title="What shall we make?"
                            hint="Ask for a document, a chart, some code or a page. It appears on the canvas, where you can work on it too."
                        />
                    </Show>
                    <For each=ids key=|id| *id children=item />
                    {remounting(move || reply.id.get().map(|_| view! { <RunningMessage /> }))}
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
                <Composer on_sent=move |()| follower.follow() />
            </div>
        </section>
    }
}
