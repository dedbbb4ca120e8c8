//! Editing a text artifact by hand. Saving adds a version, merged with any that came meanwhile.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::artifacts::{load_artifact, save_artifact};
use crate::domain::artifact::files::Files;
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Pick, SavedEdit};
use crate::domain::document::blocks::Syntax;
use crate::domain::document::merge::merge;
use crate::domain::document::{with_endings_of, with_line_feeds};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::counted;
use crate::ui::browser;
use crate::ui::renderers::Preview;
use crate::ui::state::later::Later;
use crate::ui::state::left_edit::LeftEdit;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::{Banner, Editor, EditorHandle, IconButton, InsertButton, Spinner, remounting, select};

/// The text that an edit starts with, and what there is to say about it.
#[derive(Clone)]
struct Start {
    text: String,
    note: String,
}

#[component]
pub fn Edit(viewer: Viewer, artifact: Artifact) -> impl IntoView {
    let version = artifact.version;
    let start = RwSignal::new(None);
    match LeftEdit::of(artifact.id).filter(|left| left.version <= version) {
        None => start.set(Some(Ok(Start {
            text: with_line_feeds(&artifact.source()),
            note: format!("Editing version {version}"),
        }))),
        Some(left) if left.version == version => start
            .set(Some(Ok(Start { text: left.text, note: format!("Resumed your unsaved edit of version {version}") }))),
        Some(left) => {
            let latest = artifact.clone();
            Tasks::new().spawn(async move { start.set(Some(merged_into(&latest, left).await)) });
        }
    }
    move || match start.get() {
        None => view! { <Spinner /> }.into_any(),
        Some(Err(error)) => view! { <Banner message=format!("{error} Your edit is still kept.") /> }.into_any(),
        Some(Ok(start)) => view! { <Editing viewer artifact=artifact.clone() start /> }.into_any(),
    }
}

async fn merged_into(latest: &Artifact, left: LeftEdit) -> AppResult<Start> {
    let base = load_artifact(Pick::at(latest.id, left.version)).await?.artifact.source();
    let merged = merge(&base, &left.text, &with_line_feeds(&latest.source()), latest.syntax());
    if browser::remember(&LeftEdit::key(latest.id, latest.version), Some(&merged.text)) {
        browser::remember(&LeftEdit::key(latest.id, left.version), None);
    }
    let note = format!("Resumed your unsaved edit, merged with version {}", latest.version);
    Ok(Start { text: merged.text, note: [note, yours_stands(merged.conflicts.len())].concat() })
}

fn yours_stands(conflicts: usize) -> String {
    match conflicts {
        0 => String::new(),
        _ => format!(". In {} that both changed, yours stands.", counted(conflicts, "place")),
    }
}

#[component]
fn Editing(viewer: Viewer, artifact: Artifact, start: Start) -> impl IntoView {
    let Artifact { id, version, .. } = artifact;
    let language = (artifact.syntax() == Syntax::Code).then(|| artifact.source_language().to_owned());
    let is_prose = language.is_none();
    let source = StoredValue::new(artifact.source());
    let original = StoredValue::new(with_line_feeds(&source.read_value()));
    let (text, editor) = (RwSignal::new(start.text), EditorHandle::default());
    let changed = Memo::new(move |_| *text.read() != *original.read_value());
    let (saving, error, is_kept) = (RwSignal::new(false), RwSignal::new(None::<AppError>), RwSignal::new(true));
    let later = Later::new();
    later.hurry_on_leaving();
    Effect::new(move || {
        let (key, edit) = (LeftEdit::key(id, version), changed.get().then(|| text.get()));
        viewer.unsaved_edit.set_value(edit.as_ref().map(|_| key.clone()));
        later.ask(move || {
            let is_discarded = viewer.unsaved_edit.try_get_value() == Some(None);
            let edit = edit.filter(|_| !is_discarded);
            is_kept.try_set(browser::remember(&key, edit.as_deref()) || edit.is_none());
        });
    });
    browser::guard_unload_keeping(move || changed.get_untracked(), move || is_kept.get_untracked());

    let save = move |_| {
        let content = with_endings_of(&source.read_value(), &text.read_untracked());
        saving.set(true);
        viewer.tasks.attempt(async move {
            let SavedEdit { merged_with, conflicts } = match save_artifact(id, content, version).await {
                Ok(saved) => saved,
                Err(cause) => {
                    _ = (error.try_set(Some(cause)), saving.try_set(false));
                    return Ok(());
                }
            };
            later.cancel();
            LeftEdit::forget(id);
            viewer.show_latest(id).await?;
            match merged_with.filter(|_| conflicts > 0) {
                Some(other) => Err(AppError::Conflict(format!(
                    "Saved, and merged with version {other}{} Compare versions shows the other side.",
                    yours_stands(conflicts)
                ))),
                None => Ok(()),
            }
        });
    };
    let note = move || match &*viewer.shown.read() {
        Some(Ok(view)) if view.artifact.latest_version > version => {
            format!("Editing version {version}. Saving merges it with version {}.", view.artifact.latest_version)
        }
        _ => start.note.clone(),
    };
    let typed = move |_| editor.get_untracked().into_iter().for_each(|editor| text.set(editor.text()));
    let files = artifact.kind().and_then(|kind| Files::of(kind, &text.read_untracked())).filter(Files::are_several);
    let field = match files {
        Some(files) => view! { <FileEditor files text /> }.into_any(),
        None => {
            view! { <Editor label="Artifact text" language thread=artifact.thread_id autofocus=true text editor on_change=typed /> }
                .into_any()
        }
    };
    view! {
        <div class="toolbar">
            <span class="toolbar-note">{note}</span>
            {is_prose.then(|| view! { <InsertButton editor /> <SourceSwitch editor /> })}
            <button type="button" class="button small" on:click=move |_| viewer.after_edit(|| ())>
                "Cancel"
            </button>
            <button
                type="button"
                class="button small primary"
                disabled=move || saving.get() || !changed.get()
                on:click=save
            >
                "Save version"
            </button>
        </div>
        {move || error.get().map(|error| view! { <Banner message=error.to_string() /> })}
        <Show when=move || !is_kept.get()>
            <Banner message="The browser has no room to keep this edit. Save it before you leave the page." />
        </Show>
        // The editor closes once it is saved, so what was typed meanwhile would be lost.
        <div class="live-edit" inert=saving>
            {field}
            {artifact
                .kind()
                .is_some_and(Kind::is_framed)
                .then(|| view! { <Preview artifact mode="draft" source=text /> })}
        </div>
    }
}

/// One file at a time. `text` follows, with all of them.
#[component]
fn FileEditor(files: Files, text: RwSignal<String>) -> impl IntoView {
    let paths = files.all.iter().map(|file| file.path.clone()).enumerate().collect();
    let (files, chosen) = (StoredValue::new(files), RwSignal::new(0));
    let field = remounting(move || {
        let (nth, editor) = (chosen.get(), EditorHandle::default());
        let file = files.read_value().all[nth].clone();
        let typed = move |_| {
            editor.get_untracked().into_iter().for_each(|editor| files.write_value().all[nth].text = editor.text());
            text.set(files.with_value(Files::content));
        };
        view! { <Editor label="Artifact text" language=Some(file.language()) text=file.text editor on_change=typed /> }
    });
    view! {
        <div class="file-editor">
            <div class="toolbar">{select("File", paths, move || chosen.get(), move |nth| chosen.set(nth))}</div>
            {field}
        </div>
    }
}

#[component]
fn SourceSwitch(editor: EditorHandle) -> impl IntoView {
    let is_on = RwSignal::new(false);
    Effect::new(move |_| editor.get().map(|editor| editor.show_source(is_on.get())));
    view! { <IconButton icon=icons::LuCodeXml label="Markdown source" pressed=is_on on_press=move |()| *is_on.write() ^= true /> }
}
