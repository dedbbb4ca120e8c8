//! What can be done with words that are selected on a source's page.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;

use crate::api::sources::quote_source;
use crate::domain::document::selection::Selection;
use crate::domain::source::citation::Citation;
use crate::domain::source::{PageView, Place, Source};
use crate::domain::text::markdown::literal;
use crate::ui::browser;
use crate::ui::state::canvas::Insertion;
use crate::ui::state::layout::Pane;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::Icon;

#[component]
pub fn QuoteBar(shown: Memo<Option<PageView>>, body: NodeRef<html::Div>) -> impl IntoView {
    let (workspace, selected) = (Workspace::of_page(), RwSignal::new(String::new()));
    browser::on_selection_change(move || {
        let made =
            body.get_untracked().and_then(|body| serde_json::from_str::<Selection>(&browser::selection_in(&body)).ok());
        selected.set(made.map(|made| made.text).unwrap_or_default());
    });
    Effect::new(move |_| shown.with(|_| selected.set(String::new())));
    let with_quote = move |then: fn(Workspace, Source, Citation)| {
        move |_| {
            let Some((thread, PageView { source, page, .. })) =
                workspace.thread.get_untracked().zip(shown.get_untracked())
            else {
                return;
            };
            let asked = quote_source(thread, Place { source_id: source.id, page }, selected.get_untracked());
            workspace.tasks.attempt_alone(async move { asked.await.map(|citation| then(workspace, source, citation)) });
        }
    };
    let is_idle = move || selected.read().trim().is_empty();
    view! {
        // A press would otherwise end the selection.
        <footer class="source-actions" on:mousedown=|event| event.prevent_default()>
            <span class="hint" hidden=move || !is_idle()>"Select words to quote them."</span>
            <button type="button" class="button small primary" hidden=is_idle on:click=with_quote(into_document)>
                <Icon icon=icons::LuQuote />
                "Quote in the document"
            </button>
            <button type="button" class="button small" hidden=move || is_idle() || !workspace.has_model on:click=with_quote(into_message)>
                "Ask about this"
            </button>
        </footer>
    }
}

fn into_document(workspace: Workspace, source: Source, citation: Citation) {
    workspace.show_document();
    workspace.canvas.to_insert.set(Some(Insertion::Block(format!(
        "> “{}” {}",
        literal(&citation.quote),
        citation.markdown(source.title())
    ))));
}

fn into_message(workspace: Workspace, _: Source, Citation { source_id, page, quote, .. }: Citation) {
    let source = page.map(|page| Place { source_id, page });
    workspace.selection.set(Some(Selection { text: quote, source, ..Selection::default() }));
    workspace.layout.reveal(Pane::Chat);
    browser::focus_soon(document().document_element(), ".composer textarea");
}
