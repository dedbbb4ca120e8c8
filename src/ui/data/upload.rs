//! How far each upload has come.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::ui::state::uploads::{Stage, Upload};
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Icon, IconButton};

#[component]
pub fn UploadList(in_chat: bool) -> impl IntoView {
    let uploads = Workspace::of_page().data.uploads;
    let item = move |Upload { key, name, sent, stage, .. }| {
        let dismiss =
            move || view! { <IconButton icon=icons::LuX label="Dismiss" on_press=move |()| uploads.dismiss(key) /> };
        let (label, sent) = (format!("Uploading {name}"), RwSignal::from(sent));
        let state = match stage {
            Stage::Failed(message) => return view! { <Banner message>{dismiss()}</Banner> }.into_any(),
            Stage::Stored(size) => view! {
                <span class="hint" role="status">
                    {size}
                </span>
            }.into_any(),
            // With no value, the bar shows that the server is reading it.
            Stage::Sending => view! { <progress aria-label=label value=move || Some(sent.get()).filter(|sent| *sent < 1.0)></progress> }.into_any(),
        };
        view! {
            <div class="upload">
                <Icon icon=icons::LuFileSpreadsheet />
                <span dir="auto">{name}</span>
                {state}
            </div>
        }
        .into_any()
    };
    let each = move || uploads.listed.get().into_iter().filter(move |upload| upload.in_chat == in_chat);
    view! { <For each key=|upload| (upload.key, upload.stage == Stage::Sending) children=item /> }
}
