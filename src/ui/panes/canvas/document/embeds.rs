//! Charts and tables in the document: drawing them in the editor, and inserting one.

use icondata_lu as icons;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::api::document::render_document;
use crate::domain::artifact::kind::{self, Kind};
use crate::domain::artifact::{ArtifactSummary, Pick};
use crate::domain::document::embed;
use crate::domain::ids::ArtifactId;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{EditorHandle, Icon, Menu};

fn is_data(artifact: &ArtifactSummary) -> bool {
    Kind::of(&artifact.artifact_type).is_some_and(Kind::is_data)
}

/// It changes whenever an embed may have. Read it: a memo that is only tracked never runs.
pub fn versions(workspace: Workspace) -> Memo<Vec<(ArtifactId, i32)>> {
    Memo::new(move |_| {
        workspace
            .artifacts
            .read()
            .iter()
            .filter(|listed| is_data(listed))
            .map(|listed| (listed.id, listed.version))
            .collect()
    })
}

pub fn draw_in(editor: EditorHandle, workspace: Workspace) {
    let versions = versions(workspace);
    Effect::new(move |_| {
        versions.with(|_| ());
        let thread = workspace.thread.get();
        let draw = Closure::<dyn Fn(String) -> js_sys::Promise>::new(move |line| {
            wasm_bindgen_futures::future_to_promise(async move {
                render_document(thread, line).await.map(JsValue::from).map_err(|error| error.to_string().into())
            })
        });
        editor.get().map(|editor| editor.draw_embeds(&draw.into_js_value()))
    });
}

#[component]
pub fn InsertMenu(editor: EditorHandle) -> impl IntoView {
    let artifacts = Workspace::of_page().artifacts;
    let entry = move |artifact: ArtifactSummary| {
        let markdown = embed::markdown(&artifact.name(), Pick::latest(artifact.id));
        let insert = move |_| _ = editor.get_untracked().map(|editor| editor.insert_block(&markdown));
        view! {
            <button type="button" on:click=insert>
                <Icon icon=kind::icon(&artifact.artifact_type) />
                {artifact.name()}
            </button>
        }
    };
    let entries = move || {
        let entries: Vec<_> = artifacts.get().into_iter().filter(is_data).map(entry).collect();
        (
            entries
                .is_empty()
                .then(|| view! { <p class="hint">"This chat's charts and tables will be listed here."</p> }),
            entries,
        )
    };
    view! {
        <Menu name="insert-menu" icon=icons::LuChartColumn label="Insert a chart or table" list_label="Insert">
            {entries}
        </Menu>
    }
}
