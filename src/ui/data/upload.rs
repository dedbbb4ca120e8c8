//! Sending files, one at a time, and showing how far each has come.

use std::sync::Arc;

use futures::lock::Mutex;
use icondata_lu as icons;
use leptos::prelude::*;
use leptos_router::location::Url;
use wasm_bindgen::prelude::*;

use crate::domain::dataset::Dataset;
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::ui::browser;
use crate::ui::side::SideTab;
use crate::ui::widgets::{Banner, Icon, IconButton};
use crate::ui::workspace::Workspace;

#[derive(Clone, PartialEq)]
enum Stage {
    Sending,
    Failed(String),
    /// With its size.
    Stored(String),
}

#[derive(Clone)]
struct Upload {
    key: usize,
    name: String,
    /// Whether it is shown by the composer, and not in the Data tab.
    in_chat: bool,
    sent: ArcRwSignal<f64>,
    stage: Stage,
}

#[derive(Clone, Copy, Default)]
pub struct Uploads {
    listed: RwSignal<Vec<Upload>>,
    last_key: StoredValue<usize>,
    line: StoredValue<Arc<Mutex<()>>>,
}

impl Uploads {
    /// `body` is a file, or pasted text.
    pub fn start(self, workspace: Workspace, name: String, body: JsValue, in_chat: bool) {
        let (key, sent) = (self.last_key.get_value() + 1, ArcRwSignal::new(0.0));
        self.last_key.set_value(key);
        self.listed.write().push(Upload {
            key,
            name: name.clone(),
            in_chat,
            sent: sent.clone(),
            stage: Stage::Sending,
        });
        workspace.tasks.spawn(async move {
            let _line = self.line.get_value().lock_owned().await;
            let stage = match send(workspace, &name, &body, sent).await {
                Err(error) => Stage::Failed(format!("{name}: {error}")),
                Ok(dataset) => {
                    let size = dataset.size();
                    workspace.data.take(dataset);
                    workspace.side_tab.set(SideTab::Data);
                    if in_chat { Stage::Stored(size) } else { return self.dismiss(key) }
                }
            };
            self.listed
                .write()
                .iter_mut()
                .filter(|upload| upload.key == key)
                .for_each(|upload| upload.stage = stage.clone());
        });
    }

    /// A message waits for this, so that the model sees the files that it is about.
    pub async fn settled(self) {
        drop(self.line.get_value().lock().await);
        self.listed.write().retain(|upload| !matches!(upload.stage, Stage::Stored(_)));
    }

    fn dismiss(self, key: usize) {
        self.listed.write().retain(|upload| upload.key != key);
    }
}

async fn send(workspace: Workspace, name: &str, body: &JsValue, sent: ArcRwSignal<f64>) -> AppResult<Dataset> {
    limits::DATASET.check(body.dyn_ref::<web_sys::File>().map_or(0, |file| file.size() as usize))?;
    let url = format!("/api/app/threads/{}/datasets?name={}", workspace.ensure_thread().await?, Url::escape(name));
    browser::post(&url, body, sent).await
}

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
