//! One comment, with its replies and suggestions.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;

use super::excerpt;
use super::form::{Form, Said};
use crate::api::comments::{change_comment, delete_comment, reply_to_comment};
use crate::domain::artifact::Author;
use crate::domain::chat::comment::{self, Comment, CommentChange, Decision, Errand, NewComment, Remark};
use crate::domain::document::diff::{self, Piece};
use crate::domain::document::with_line_feeds;
use crate::domain::ids::CommentId;
use crate::domain::project::{Member, Role};
use crate::ui::state::dialogs::{Confirmations, Question};
use crate::ui::state::layout::Pane;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Ago, Avatar, Banner, Icon, IconButton, remounting};

const CONTEXT_BYTES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Writing {
    Reply,
    Suggestion,
}

#[component]
pub fn Card(id: CommentId) -> impl IntoView {
    let workspace = Workspace::of_page();
    let Workspace { comments, tasks, .. } = workspace;
    let comment = Memo::new(move |last: Option<&Option<Comment>>| {
        comments.listed.read().iter().find(|comment| comment.id() == id).cloned().or_else(|| last?.clone())
    });
    let stored = RwSignal::from(workspace.document.read_value().stored.clone());
    // `None` once it has gone, and for a comment on the whole document.
    let passage = Memo::new(move |_| {
        let document = stored.read();
        document
            .anchor(id)
            .and_then(|place| document.content.get(place))
            .filter(|words| !words.is_empty())
            .map(str::to_owned)
    });
    // Its suggestions whose words are still as they were.
    let acceptable = Memo::new(move |_| {
        let (document, comment) = (stored.read(), comment.read());
        let Some(comment) = comment.as_ref() else { return Vec::new() };
        let fits = |remark: &&Remark| comment.place_of(remark, &document).is_some();
        comment.remarks().filter(fits).map(|remark| remark.id).collect()
    });
    let (is_active, card, writing) =
        (Memo::new(move |_| comments.active.get() == Some(id)), NodeRef::<html::Article>::new(), RwSignal::new(None));
    Effect::new(move |_| card.get().filter(|_| is_active.get()).map(|card| crate::ui::browser::bring_into_view(&card)));

    Effect::new(move |_| {
        writing.get()?;
        comments.answering.write().push(id);
        on_cleanup(move || _ = comments.answering.try_update(|all| all.retain(|other| *other != id)));
        Some(())
    });
    let show_passage = move |_| {
        comments.active.set(Some(id));
        workspace.canvas.show_document();
        workspace.layout.go_to(Pane::Canvas);
        workspace.canvas.sought.set(stored.read_untracked().anchor(id));
    };
    let quote = move || {
        let quote = comment.read().as_ref().map(|comment| excerpt(&comment.quote)).filter(|quote| !quote.is_empty())?;
        Some(match passage.get() {
            Some(now) => view! {
                <button type="button" class="comment-quote" dir="auto" title="Show in the document" on:click=show_passage>{excerpt(&now)}</button>
            }
            .into_any(),
            None => view! {
                <p class="comment-quote gone" dir="auto"><s>{quote}</s></p>
                <p class="hint">"This passage is no longer in the document."</p>
            }
            .into_any(),
        })
    };
    let remarks = move || comment.read().iter().flat_map(Comment::remarks).cloned().collect::<Vec<_>>();
    let key = |remark: &Remark| {
        (remark.id, remark.text.clone(), remark.awaited, remark.outcome.is_some(), remark.author_name().to_owned())
    };
    let is_resolved = Memo::new(move |_| comment.read().as_ref().is_some_and(|comment| comment.resolved));
    let is_awaited = Memo::new(move |_| remarks().iter().any(|remark| remark.awaited));
    let resolve = move |_| {
        tasks.attempt(change_comment(
            id,
            CommentChange { resolved: Some(!is_resolved.get_untracked()), ..CommentChange::default() },
        ))
    };
    let form = move |kind: Writing| {
        let send = move |Said { text, suggestion }| {
            reply_to_comment(
                id,
                NewComment { text, suggestion, model: workspace.model.get_untracked(), ..NewComment::default() },
            )
        };
        let passage = passage.get().filter(|_| kind == Writing::Suggestion).map(|words| with_line_feeds(&words));
        let action = if passage.is_some() { "Suggest" } else { "Reply" };
        view! { <Form name=id.to_string() label="Reply" action passage send on_end=move |()| writing.set(None) /> }
    };
    view! {
        <article class="comment" class:active=is_active aria-label="Comment" node_ref=card on:focusin=move |_| comments.active.set(Some(id))>
            {quote}
            <For each=remarks key=key let:remark>
                <Spoken remark of=id acceptable />
            </For>
            {remounting(move || writing.get().map(|kind| untrack(|| form(kind))))}
            <div class="comment-actions" hidden=move || writing.read().is_some()>
                <button type="button" class="link" on:click=move |_| writing.set(Some(Writing::Reply))>"Reply"</button>
                <button type="button" class="link" hidden=move || passage.read().is_none() || is_resolved.get() on:click=move |_| writing.set(Some(Writing::Suggestion))>
                    "Suggest"
                </button>
                <button
                    type="button"
                    class="link edits"
                    hidden=move || !workspace.has_model || is_awaited.get() || is_resolved.get()
                    on:click=move |_| workspace.send_on_errand(Errand::Answer(id))
                >
                    "Ask the model"
                </button>
                <button type="button" class="link" on:click=resolve>{move || if is_resolved.get() { "Reopen" } else { "Resolve" }}</button>
            </div>
        </article>
    }
}

#[component]
fn Spoken(remark: Remark, of: CommentId, acceptable: Memo<Vec<CommentId>>) -> impl IntoView {
    let (Workspace { team, tasks, .. }, confirmations) = (Workspace::of_page(), Confirmations::of_page());
    let Remark { id, author, awaited, edited, created_at, .. } = remark;
    let (is_own, is_editing) = (team.me.is_some_and(|me| remark.is_by(me)), RwSignal::new(false));
    let may_delete = move || is_own || team.role() >= if author == Author::Agent { Role::Editor } else { Role::Owner };
    let is_blank = awaited || remark.error.is_some();
    let delete = move |()| {
        let detail =
            if id == of { "It will be deleted for good, with its replies." } else { "It will be deleted for good." };
        let question = Question { title: "Delete this comment?", detail: detail.into(), action: "Delete" };
        tasks.attempt(async move {
            if is_blank || confirmations.ask(question).await { delete_comment(id).await } else { Ok(()) }
        });
    };
    let face = match (author, remark.by.clone()) {
        (Author::Agent, _) => view! { <span class="avatar of-model"><Icon icon=icons::LuSparkles /></span> }.into_any(),
        (Author::User, person) => person
            .map(|person| {
                let id = person.id;
                view! { <Avatar person colour=Signal::derive(move || team.colour_of(id)) /> }
            })
            .into_any(),
    };
    let text = remark.text.clone();
    let words = move || match is_editing.get() {
        true => {
            let send = move |Said { text, .. }| {
                change_comment(id, CommentChange { text: Some(text), ..CommentChange::default() })
            };
            let text = text.clone();
            untrack(|| {
                view! { <Form name=format!("edit-{id}") label="Comment" action="Save" text passage=None send on_end=move |()| is_editing.set(false) /> }.into_any()
            })
        }
        false => (!text.is_empty())
            .then(|| view! { <p class="comment-text" dir="auto">{with_mentions(&text, &team.members())}</p> })
            .into_any(),
    };
    view! {
        <div class="remark">
            <header>
                {face}
                <b dir="auto">{remark.author_name().to_owned()}</b>
                <span class="hint"><Ago time=created_at /> {edited.then_some(" · edited")}</span>
                {is_own.then(|| view! { <IconButton icon=icons::LuPencil label="Edit this comment" on_press=move |()| is_editing.set(true) /> })}
                <Show when=may_delete>
                    <IconButton
                        icon=if awaited { icons::LuSquare } else { icons::LuTrash2 }
                        label=if awaited { "Stop the model" } else { "Delete this comment" }
                        on_press=delete
                    />
                </Show>
            </header>
            {awaited.then(|| view! { <p class="hint awaited" role="status">{if id == of { "Reviewing against the brief…" } else { "Answering…" }}</p> })}
            {remark.error.clone().map(|message| view! { <Banner message /> })}
            {words}
            {remark.replaces.zip(remark.suggestion).map(|(old, new)| view! { <Suggested id old new outcome=remark.outcome acceptable /> })}
        </div>
    }
}

fn with_mentions(text: &str, members: &[Member]) -> Vec<AnyView> {
    let (mut parts, mut reached) = (Vec::new(), 0);
    for (place, _) in comment::mentions(text, &comment::handles(members)) {
        parts.push(text[reached..place.start].to_owned().into_any());
        parts.push(view! { <b class="mention">{text[place.clone()].to_owned()}</b> }.into_any());
        reached = place.end;
    }
    parts.push(text[reached..].to_owned().into_any());
    parts
}

#[component]
fn Suggested(
    id: CommentId,
    old: String,
    new: String,
    outcome: Option<Decision>,
    acceptable: Memo<Vec<CommentId>>,
) -> impl IntoView {
    let workspace = Workspace::of_page();
    let piece = |piece| match piece {
        Piece::Same(text) => text.into_any(),
        Piece::Removed(text) => view! { <del>{text}</del> }.into_any(),
        Piece::Added(text) => view! { <ins>{text}</ins> }.into_any(),
        Piece::Skipped => "…".into_any(),
    };
    let pieces = diff::pieces(&old, &new, CONTEXT_BYTES).into_iter().map(piece).collect_view();
    let is_outdated = Memo::new(move |_| !acceptable.read().contains(&id));
    let verdict = match outcome {
        Some(Decision::Accepted) => view! { <p class="hint">"Accepted"</p> }.into_any(),
        Some(Decision::Rejected) => view! { <p class="hint">"Rejected"</p> }.into_any(),
        None => view! {
            <p class="hint" hidden=move || !is_outdated.get()>"The passage has changed since, so this cannot be accepted."</p>
            <div class="actions edits">
                <button type="button" class="button small primary" disabled=is_outdated on:click=move |_| workspace.decide(id, Decision::Accepted)>
                    "Accept"
                </button>
                <button type="button" class="button small" on:click=move |_| workspace.decide(id, Decision::Rejected)>"Reject"</button>
            </div>
        }
        .into_any(),
    };
    view! {
        <p class="suggested" dir="auto">{pieces}</p>
        {verdict}
    }
}
