//! The centre pane: the document, one artifact, or a draft that is still being written.

mod ask;
mod document;

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::artifact::{ArtifactSummary, Pick, kind, language};
use crate::ui::deferred::deferred;
use crate::ui::state::canvas::Canvas;
use crate::ui::state::layout::Pane;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{CopyButton, Icon, IconButton};
use ask::AskBar;
use document::DocumentView;

/// The switcher has the newest few. The right pane has them all.
const ARTIFACT_TABS: usize = 3;
const DRAFT_RUN_LINES: usize = 40;

#[component]
pub fn CanvasPane() -> impl IntoView {
    let Workspace { canvas, viewer, layout, sources, .. } = Workspace::of_page();
    let on_document = Memo::new(move |_| canvas.is_on_document());
    let on_artifact = Memo::new(move |_| viewer.pick.read().is_some() && !canvas.on_draft.get());
    // With the canvas away there is room for an artifact or a source, and the later one has it.
    let close_source = move |pick: &Option<_>, _: Option<&_>, _| {
        if pick.is_some() && untrack(|| layout.is_collapsed(Pane::Canvas)) {
            sources.open.set(None);
        }
    };
    Effect::watch(move || viewer.pick.get(), close_source, false);
    view! {
        // With the canvas collapsed, an artifact slides in over the chat.
        <section
            class="pane canvas-pane"
            class:slide-over=move || layout.is_collapsed(Pane::Canvas) && !on_document.get() && sources.open.read().is_none()
            aria-label="Canvas"
        >
            <Switcher />
            // Only hidden, so that its cursor and undo history wait for the user's return.
            <DocumentView hidden=Signal::derive(move || !on_document.get()) />
            <Show when=move || on_artifact.get()>{deferred(move |parts| (parts.artifact_panel)(viewer))}</Show>
            <Show when=move || canvas.on_draft.get()>
                <DraftView canvas />
            </Show>
            <AskBar />
        </section>
    }
}

#[component]
fn Switcher() -> impl IntoView {
    let Workspace { canvas, viewer, artifacts, .. } = Workspace::of_page();
    let open_id = Memo::new(move |_| viewer.pick.get().filter(|_| !canvas.on_draft.get()).map(|pick| pick.id));
    let tabs = move || {
        let artifacts = artifacts.read();
        let wanted =
            |(nth, artifact): &(usize, &ArtifactSummary)| *nth < ARTIFACT_TABS || open_id.get() == Some(artifact.id);
        let mut tabs: Vec<_> =
            artifacts.iter().enumerate().filter(wanted).map(|(_, artifact)| artifact.clone()).collect();
        tabs.sort_by_key(|artifact| artifact.id);
        tabs
    };
    let has_draft = Memo::new(move |_| canvas.draft.read().is_some());
    view! {
        <nav class="switcher" aria-label="Show in the canvas">
            <Tab
                icon=icons::LuFileText
                name="Document"
                current=Signal::derive(move || canvas.is_on_document())
                news=canvas.document_unseen
                on_press=move |()| canvas.show_document()
            />
            <For
                each=tabs
                key=|artifact| (artifact.id, artifact.title.clone(), artifact.artifact_type.clone())
                let:artifact
            >
                <Tab
                    icon=kind::icon(&artifact.artifact_type)
                    name=artifact.name()
                    current=Signal::derive(move || open_id.get() == Some(artifact.id))
                    news=Signal::derive(move || canvas.unseen.read().contains(&artifact.id))
                    on_press=move |()| viewer.open(Pick::latest(artifact.id))
                />
            </For>
            <Show when=move || has_draft.get()>
                <Tab
                    icon=icons::LuCode
                    name="Writing…"
                    current=canvas.on_draft
                    news=false
                    on_press=move |()| canvas.show_draft()
                />
            </Show>
        </nav>
    }
}

#[component]
fn Tab(
    icon: icondata_core::Icon,
    #[prop(into)] name: String,
    #[prop(into)] current: Signal<bool>,
    #[prop(into)] news: Signal<bool>,
    #[prop(into)] on_press: Callback<()>,
) -> impl IntoView {
    view! {
        <button
            type="button"
            title=name.clone()
            aria-current=move || current.get().then_some("true")
            on:click=move |_| on_press.run(())
        >
            <Icon icon />
            <span class="tab-name" dir="auto">
                {name.clone()}
            </span>
            <Show when=move || news.get()>
                <span class="badge">"New"</span>
            </Show>
        </button>
    }
}

#[component]
fn DraftView(canvas: Canvas) -> impl IntoView {
    let language =
        move || canvas.draft.read().as_ref()?.language.as_deref().map(|name| language::label(name).to_owned());
    let code = move || canvas.draft.read().as_ref().map(|draft| draft.code.clone()).unwrap_or_default();
    // In runs of lines, so that the browser lays out only the run that grows.
    let runs = Memo::new(move |_| {
        let draft = canvas.draft.read();
        let lines: Vec<_> = draft.iter().flat_map(|draft| draft.code.split_inclusive('\n')).collect();
        lines.chunks(DRAFT_RUN_LINES).map(<[_]>::concat).collect::<Vec<_>>()
    });
    let run = move |nth: usize| view! { <span>{Memo::new(move |_| runs.read().get(nth).cloned())}</span> };
    view! {
        <section class="panel draft" aria-label="Being written">
            <header class="panel-head">
                <Icon icon=icons::LuLoaderCircle />
                <div class="panel-name">
                    <h2>"Writing…"</h2>
                    <span class="panel-kind">{language}</span>
                </div>
                <CopyButton label="Copy draft" text=move |()| untrack(code) />
                <IconButton icon=icons::LuX label="Close" on_press=move |()| canvas.show_document() />
            </header>
            <div class="draft-scroll" tabindex="0">
                <pre class="draft-code">
                    <For each=move || 0..runs.read().len() key=|nth| *nth children=run />
                </pre>
            </div>
        </section>
    }
}
