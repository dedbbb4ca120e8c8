//! The document's comments, in the side pane, in the order of their passages.

mod card;
mod form;

use icondata_lu as icons;
use leptos::prelude::*;

use card::Card;
use form::{Form, Said};

use crate::api::comments::add_comment;
use crate::api::projects::{count_notices, see_notices};
use crate::domain::chat::comment::{Comment, Errand, NewComment};
use crate::domain::document::with_line_feeds;
use crate::domain::error::AppResult;
use crate::domain::text::{markdown, one_line, shorten};
use crate::ui::state::comments::Begun;
use crate::ui::state::layout::Pane;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Empty, Icon, IconButton, Tabs, remounting};

#[component]
pub fn CommentsPanel() -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { comments, layout, .. } = workspace;
    let (stored, shows_resolved) = (workspace.document.read_value().stored.clone(), RwSignal::new(false));
    Effect::new(move |_| {
        let (active, is_writing) = (comments.active.get(), comments.begun.read().is_some());
        let is_resolved =
            comments.listed.read_untracked().iter().any(|comment| Some(comment.id()) == active && comment.resolved);
        (active.is_some() || is_writing).then(|| shows_resolved.set(is_resolved))
    });
    let ids = Memo::new(move |_| {
        let (listed, document) = (comments.listed.read(), stored.read());
        let mut ids: Vec<_> = listed
            .iter()
            .filter(|comment| {
                comment.resolved == shows_resolved.get() || comments.answering.read().contains(&comment.id())
            })
            .map(Comment::id)
            .collect();
        ids.sort_by_key(|id| document.anchor(*id).map(|place| place.start));
        ids
    });
    see_their_notices(workspace);
    let close = move |()| {
        comments.is_open.set(false);
        layout.go_to(Pane::Canvas);
    };
    let nothing = move || {
        let (title, hint) = match shows_resolved.get() {
            true => ("Nothing is resolved", "A comment that has been dealt with is kept here."),
            false => ("No open comments", "Select words in the document, and choose Comment or Suggest."),
        };
        (ids.read().is_empty() && comments.begun.read().is_none())
            .then(|| view! { <Empty icon=icons::LuMessageSquareText title hint /> })
    };
    view! {
        <section class="comments" aria-label="Comments">
            <header class="source-head">
                <h2>"Comments"</h2>
                <Tabs
                    label="Show"
                    options=vec!["Open", "Resolved"]
                    chosen=Signal::derive(move || usize::from(shows_resolved.get()))
                    on_choose=move |index: usize| shows_resolved.set(index == 1)
                />
                <IconButton icon=icons::LuX label="Close the comments" on_press=close />
            </header>
            <div class="comment-list">
                {remounting(move || comments.begun.get().map(|begun| untrack(|| view! { <New begun /> })))}
                <For each=move || ids.get() key=|id| *id children=|id| view! { <Card id /> } />
                {nothing}
            </div>
            {workspace.has_model.then(|| view! { <Errands /> })}
        </section>
    }
}

/// While the comments are in view, none of them is news.
fn see_their_notices(Workspace { comments, thread, team, .. }: Workspace) {
    Effect::new(move |_| {
        comments.listed.track();
        let thread = thread.get().filter(|_| team.inbox.get_untracked().is_some())?;
        Tasks::new().spawn(async move {
            if let Ok(left) = async { see_notices(None, Some(thread)).await.and(count_notices().await) }.await {
                team.inbox.set(left);
            }
        });
        Some(())
    });
}

#[component]
fn Errands() -> impl IntoView {
    let workspace = Workspace::of_page();
    let has_none = move || !workspace.comments.listed.read().iter().any(Comment::is_to_address);
    view! {
        <footer class="comment-errands edits">
            <button type="button" class="button small" disabled=has_none on:click=move |_| workspace.send_on_errand(Errand::AddressAll)>
                <Icon icon=icons::LuSparkles />
                "Address all comments"
            </button>
            <button type="button" class="button small" on:click=move |_| workspace.send_on_errand(Errand::Review)>
                <Icon icon=icons::LuListChecks />
                "Review against the brief"
            </button>
        </footer>
    }
}

fn excerpt(passage: &str) -> String {
    let words = markdown::plain_text(markdown::parse(&comrak::Arena::new(), passage));
    shorten(&one_line(if words.trim().is_empty() { passage } else { &words }), 140)
}

#[component]
fn New(begun: Begun) -> impl IntoView {
    let workspace = Workspace::of_page();
    let Begun { revision, place, quote, is_suggestion } = begun;
    let (from, to) = (Some(place.start), Some(place.end));
    let send = move |Said { text, suggestion }| async move {
        let model = workspace.model.get_untracked();
        let new = NewComment { text, from, to, revision: Some(revision), suggestion, model };
        workspace.comments.active.set(Some(add_comment(workspace.ensure_thread().await?, new).await?));
        AppResult::Ok(())
    };
    view! {
        <article class="comment active" aria-label=if is_suggestion { "New suggestion" } else { "New comment" }>
            <p class="comment-quote" dir="auto">{excerpt(&quote)}</p>
            <Form
                name="new".into()
                label="Comment"
                action=if is_suggestion { "Suggest" } else { "Comment" }
                passage=is_suggestion.then(|| with_line_feeds(&quote))
                send
                on_end=move |()| workspace.comments.begun.set(None)
            />
        </article>
    }
}
