//! The three panes: side by side, collapsible and resizable, or as tabs on a narrow screen.

use super::company::{InboxLink, Present, ProjectLink};
use crate::ui::deferred::deferred;
use icondata_lu as icons;
use leptos::ev::DragEvent;
use leptos::prelude::*;
use leptos_meta::Title;

use super::live_links::LiveLinks;
use super::splitter::Splitter;
use crate::ui::browser;
use crate::ui::data::DatasetDialog;
use crate::ui::nav::TopBar;
use crate::ui::panes::canvas::CanvasPane;
use crate::ui::panes::chat::ChatPane;
use crate::ui::panes::side::SidePane;
use crate::ui::state::layout::Pane;
use crate::ui::state::uploads::As;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, IconButton};

#[component]
pub fn Panes(workspace: Workspace) -> impl IntoView {
    let Workspace { layout, title, connected, is_deleted, canvas, team, .. } = workspace;

    let toggle = move |(pane, icon): (Pane, icondata_core::Icon)| {
        let press = move |()| {
            layout.toggle(pane);
            // Or its artifact would slide straight back in.
            if pane == Pane::Canvas && untrack(|| layout.is_collapsed(pane)) {
                canvas.show_document();
            }
        };
        view! {
            <IconButton
                icon
                label=format!("{} pane", pane.name())
                pressed=Signal::derive(move || !layout.is_collapsed(pane))
                on_press=press
            />
        }
    };
    let tab = move |pane: Pane| {
        view! {
            <button
                type="button"
                aria-pressed=move || (layout.tab.get() == pane).to_string()
                on:click=move |_| layout.go_to(pane)
            >
                {pane.name()}
                <Show when=move || pane == Pane::Canvas && layout.canvas_has_news.get()>
                    <span class="badge">"New"</span>
                </Show>
            </button>
        }
    };
    let dropping = RwSignal::new(false);
    let drag = move |event: DragEvent| {
        let has_files = browser::drags_files(&event);
        dropping.set(has_files && event.type_() == "dragover");
        if has_files && event.type_() == "drop" {
            take_dropped(workspace, &event);
        }
        has_files.then(|| event.prevent_default());
    };
    view! {
        <Title text=move || title.get() />
        <div class="app workspace" class:dropping=dropping class:commenting=move || !team.can_edit() on:dragover=drag on:dragleave=drag on:drop=drag on:drop:capture=move |_| dropping.set(false)>
            <TopBar>
                <ProjectLink team />
                <h1 class="page-title" dir="auto">
                    {title}
                </h1>
                <Show when=move || !connected.get()>
                    <span class="offline" role="status">
                        {move || match (is_deleted.get(), team.is_in_project()) {
                            (true, true) => "You no longer have this chat",
                            (true, false) => "This chat has been deleted",
                            (false, _) => "Reconnecting…",
                        }}
                    </span>
                </Show>
                <LiveLinks workspace />
                <Present team />
                <InboxLink workspace />
                <div class="pane-toggles" role="group" aria-label="Panes">
                    {Pane::ALL
                        .into_iter()
                        .zip([icons::LuPanelLeft, icons::LuFileText, icons::LuPanelRight])
                        .map(toggle)
                        .collect_view()}
                </div>
            </TopBar>
            <Show when=move || is_deleted.get()>
                <Banner message="Nothing that you change here is saved any more.">
                    <a class="button small" href="/" rel="external">"Start a new chat"</a>
                </Banner>
            </Show>
            <nav class="pane-tabs" aria-label="Panes">
                {Pane::ALL.map(tab)}
            </nav>
            <main
                class="panes"
                class:no-chat=move || layout.is_collapsed(Pane::Chat)
                class:no-canvas=move || layout.is_collapsed(Pane::Canvas)
                class:no-side=move || layout.is_collapsed(Pane::Side)
                class:with-source=move || workspace.sources.open.read().is_some()
                class:with-comments=move || workspace.comments.is_open.get()
                data-tab=move || layout.tab.get().name()
            >
                <ChatPane />
                <Splitter pane=Pane::Chat />
                <CanvasPane />
                <Splitter pane=Pane::Side />
                <SidePane />
            </main>
            <DatasetDialog />
            {move || workspace.thread.get().filter(|_| team.is_moving.get()).map(|thread| deferred(move |parts| (parts.move_dialog)(thread)))}
        </div>
    }
}

/// What the chat and the Data tab have not taken. The editor takes its pictures, and leaves the rest.
fn take_dropped(workspace: Workspace, event: &DragEvent) {
    for file in browser::dropped_files(event) {
        if !(event.default_prevented() && file.type_().starts_with("image/")) {
            workspace.show_side_tabs();
            workspace.upload(As::fitting(&file.name()), file.name(), file.into(), false);
        }
    }
}
