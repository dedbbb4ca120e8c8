//! Editing a text artifact by hand. Saving adds a version.

use leptos::prelude::*;

use super::Viewer;
use crate::api::artifacts::save_artifact;
use crate::domain::artifact::Artifact;
use crate::domain::error::AppError;
use crate::domain::kind::Kind;
use crate::ui::browser;
use crate::ui::widgets::{Banner, Editor};

#[component]
pub fn Edit(viewer: Viewer, artifact: Artifact) -> impl IntoView {
    let Artifact { id, version, .. } = artifact;
    let prose = matches!(artifact.kind(), Some(Kind::Markdown | Kind::Document));
    // The editor works in line feeds. A file that came with CRLF goes back with it.
    let crlf = artifact.source().contains("\r\n");
    let text = RwSignal::new(artifact.source().replace("\r\n", "\n"));
    let original = StoredValue::new(text.get_untracked());
    let changed = Memo::new(move |_| *text.read() != *original.read_value());
    let (saving, error) = (RwSignal::new(false), RwSignal::new(None));
    Effect::new(move || viewer.has_unsaved_edit.set_value(changed.get()));
    browser::guard_unload(move || changed.get_untracked());

    let save = move |base_version: Option<i32>| {
        let content = if crlf { text.read_untracked().replace('\n', "\r\n") } else { text.get_untracked() };
        saving.set(true);
        viewer.tasks.attempt(async move {
            match save_artifact(id, content, base_version).await {
                Ok(()) => return viewer.show_latest(id).await,
                Err(cause) => _ = (error.try_set(Some(cause)), saving.try_set(false)),
            }
            Ok(())
        });
    };
    let trouble = move || {
        match error.get()? {
        AppError::Conflict(_) => Some(
            view! {
                <Banner message="A newer version was saved while you were editing. It stays in the history if you save yours.">
                    <button type="button" class="button" on:click=move |_| save(None)>
                        "Save anyway"
                    </button>
                </Banner>
            }
            .into_any(),
        ),
        other => Some(view! { <Banner message=other.to_string() /> }.into_any()),
    }
    };
    view! {
        <div class="toolbar">
            <span class="toolbar-note">{format!("Editing version {version}")}</span>
            <button type="button" class="button small" on:click=move |_| viewer.after_edit(|| ())>
                "Cancel"
            </button>
            <button
                type="button"
                class="button small primary"
                disabled=move || saving.get() || !changed.get()
                on:click=move |_| save(Some(version))
            >
                "Save version"
            </button>
        </div>
        {trouble}
        <Editor label="Artifact text" prose autofocus=true text on_change=move |typed| text.set(typed) />
    }
}
