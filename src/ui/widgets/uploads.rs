//! Picking files to add to a chat, and how far each upload has come.

use icondata_lu as icons;
use leptos::prelude::*;

use super::{Banner, FileDialog, FileInput, Icon, IconButton};
use crate::domain::source::Progress;
use crate::ui::state::uploads::{As, Stage, Upload};
use crate::ui::state::workspace::Workspace;

#[component]
pub fn FilePicker(kind: As, label: &'static str, accept: &'static str) -> impl IntoView {
    let (workspace, dialog) = (Workspace::of_page(), FileDialog::default());
    let upload = move |files: Vec<web_sys::File>| {
        files.into_iter().for_each(|file| workspace.upload(kind, file.name(), file.into(), false));
    };
    view! {
        <button type="button" class="button small edits" on:click=move |_| dialog.open()>
            <Icon icon=icons::LuUpload />
            "Add files"
        </button>
        <FileInput dialog label accept multiple=true on_choose=upload />
    }
}

#[component]
pub fn UploadList(kind: As, in_chat: bool) -> impl IntoView {
    let uploads = Workspace::of_page().uploads(kind);
    let icon = if kind == As::Dataset { icons::LuFileSpreadsheet } else { icons::LuBookOpen };
    let item = move |Upload { key, name, sent, read, stage, .. }| {
        let state = match stage {
            Stage::Failed(message) => {
                let dismiss = move |()| uploads.dismiss(key);
                return view! { <Banner message><IconButton icon=icons::LuX label="Dismiss" on_press=dismiss /></Banner> }.into_any();
            }
            Stage::Stored(size) => view! { <span class="hint" role="status">{size}</span> }.into_any(),
            Stage::Sending => progress(&name, sent.into(), read.into()),
        };
        view! {
            <div class="upload">
                <Icon icon />
                <span dir="auto">{name}</span>
                {state}
            </div>
        }
        .into_any()
    };
    let each = move || uploads.listed.get().into_iter().filter(move |upload| upload.in_chat == in_chat);
    view! { <For each key=|upload| (upload.key, upload.stage == Stage::Sending) children=item /> }
}

/// With no value, the bar shows that the server is at work on it.
fn progress(name: &str, sent: RwSignal<f64>, read: RwSignal<Option<Progress>>) -> AnyView {
    let of_pages = move || read.get().map(|Progress { read, pages }| read as f64 / pages.max(1) as f64);
    let words = move || match read.get() {
        Some(Progress { read, pages }) => format!("Read {read} of {pages} pages"),
        None if sent.get() >= 1.0 => "Reading…".into(),
        None => String::new(),
    };
    let share = move || of_pages().or(Some(sent.get())).filter(|share| *share < 1.0);
    view! {
        <progress aria-label=format!("Uploading {name}") value=share></progress>
        <small class="hint">{words}</small>
    }
    .into_any()
}
