//! Editing a text artifact by hand. Saving adds a version.

use leptos::prelude::*;

use super::Viewer;
use crate::api::artifacts::save_artifact;
use crate::domain::artifact::Artifact;
use crate::domain::document::{with_endings_of, with_line_feeds};
use crate::domain::error::AppError;
use crate::domain::kind::Kind;
use crate::ui::browser;
use crate::ui::renderers::Preview;
use crate::ui::widgets::{Banner, Editor};

#[component]
pub fn Edit(viewer: Viewer, artifact: Artifact) -> impl IntoView {
    let Artifact { id, version, .. } = artifact;
    let is_prose = matches!(artifact.kind(), Some(Kind::Markdown | Kind::Document));
    let language = (!is_prose).then(|| artifact.source_language().to_owned());
    let source = StoredValue::new(artifact.source());
    let original = StoredValue::new(with_line_feeds(&source.read_value()));
    // Back, or a link, can end an edit without asking. It then waits for the next one of this version.
    let key = StoredValue::new(format!("edit.{id}.{version}"));
    let text = RwSignal::new(browser::recall(&key.read_value()).unwrap_or_else(|| original.get_value()));
    let resumed = *text.read_untracked() != *original.read_value();
    let changed = Memo::new(move |_| *text.read() != *original.read_value());
    Effect::new(move || _ = browser::remember(&key.read_value(), changed.get().then_some(&text.read())));
    let (saving, error) = (RwSignal::new(false), RwSignal::new(None));
    Effect::new(move || viewer.unsaved_edit.set_value(changed.get().then(|| key.get_value())));
    browser::guard_unload(move || changed.get_untracked());

    let save = move |base_version: Option<i32>| {
        let (content, key) = (with_endings_of(&source.read_value(), &text.read_untracked()), key.get_value());
        saving.set(true);
        viewer.tasks.attempt(async move {
            match save_artifact(id, content, base_version).await {
                Ok(()) => {
                    browser::remember(&key, None);
                    return viewer.show_latest(id).await;
                }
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
            <span class="toolbar-note">
                {format!("{} version {version}", if resumed { "Resumed your unsaved edit of" } else { "Editing" })}
            </span>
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
        <div class="live-edit">
            <Editor label="Artifact text" language autofocus=true text on_change=move |typed| text.set(typed) />
            {artifact
                .kind()
                .is_some_and(Kind::is_framed)
                .then(|| view! { <Preview artifact mode="draft" source=text /> })}
        </div>
    }
}
