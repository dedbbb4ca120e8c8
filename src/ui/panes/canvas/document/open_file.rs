//! Making a file the document, and saying what could not be kept.

use icondata_lu as icons;
use leptos::prelude::*;
use leptos_router::location::Url;
use serde_json::Value;

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::domain::source::SourceKind;
use crate::ui::browser;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{EditorHandle, FileDialog, FileInput, IconButton};

/// Markdown replaces the text as typing would, so Undo leads back too. The server reads any other kind.
#[component]
pub fn FileToOpen(editor: EditorHandle, dialog: FileDialog) -> impl IntoView {
    let (workspace, news) = (Workspace::of_page(), RwSignal::new(None::<String>));
    let open = move |file: web_sys::File| async move {
        if matches!(SourceKind::named(&file.name()), None | Some(SourceKind::Markdown | SourceKind::Text)) {
            let text = text_of(&file).await?;
            if let Some(editor) = editor.get_untracked() {
                editor.load(&text);
            }
            return Ok(());
        }
        news.set(Some(format!("Reading {}…", file.name())));
        let outcome = import(workspace, &file).await;
        news.set(outcome.clone().ok());
        outcome.map(drop)
    };
    let chosen =
        move |files: Vec<web_sys::File>| files.into_iter().for_each(|file| workspace.tasks.attempt(open(file)));
    view! {
        <FileInput dialog label="File to open" accept=".docx,.odt,.html,.htm,.md,.markdown,.txt,text/markdown,text/plain" on_choose=chosen />
        <Show when=move || news.read().is_some()>
            <div class="opened-file" role="status">
                <p>{news}</p>
                <IconButton icon=icons::LuX label="Dismiss" on_press=move |()| news.set(None) />
            </div>
        </Show>
    }
}

async fn import(workspace: Workspace, file: &web_sys::File) -> AppResult<String> {
    limits::SOURCE.check(file.size() as usize)?;
    let autosave = workspace.document.get_value();
    autosave.sync().await?;
    let earlier = if autosave.text.read_untracked().is_empty() { "" } else { " The earlier text is in History." };
    let url = format!(
        "/api/app/threads/{}/document/import?name={}",
        workspace.ensure_thread().await?,
        Url::escape(&file.name())
    );
    let answer: Value = browser::post(&url, file, ArcRwSignal::default()).await?;
    let warnings: String = answer["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .flat_map(|warning| ["\n• ", warning])
        .collect();
    Ok(format!("{} is now the document.{earlier}{warnings}", file.name()))
}

async fn text_of(file: &web_sys::File) -> AppResult<String> {
    limits::DOCUMENT.check(file.size() as usize)?;
    let refused = |why: &str| AppError::Invalid(format!("{} {why} The document was not changed.", file.name()));
    match browser::read_text(file).await.ok().and_then(|text| text.as_string()) {
        None => Err(refused("could not be read.")),
        Some(text) if text.contains(['\0', '\u{fffd}']) => {
            Err(refused("is not UTF-8 text. Save it as UTF-8, and open it again."))
        }
        Some(text) if text.trim().is_empty() => Err(refused("is empty.")),
        Some(text) => Ok(text),
    }
}
