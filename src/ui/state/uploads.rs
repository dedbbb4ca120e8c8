//! Sending files, one at a time.

use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos_router::location::Url;
use wasm_bindgen::prelude::*;

use super::layout::SideTab;
use super::workspace::Workspace;
use crate::domain::data::dataset::Dataset;
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::ui::browser;

#[derive(Clone, PartialEq)]
pub enum Stage {
    Sending,
    Failed(String),
    /// With its size.
    Stored(String),
}

#[derive(Clone)]
pub struct Upload {
    pub key: usize,
    pub name: String,
    /// Whether it is shown by the composer, and not in the Data tab.
    pub in_chat: bool,
    pub sent: ArcRwSignal<f64>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Default)]
pub struct Uploads {
    pub listed: RwSignal<Vec<Upload>>,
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

    pub fn dismiss(self, key: usize) {
        self.listed.write().retain(|upload| upload.key != key);
    }
}

async fn send(workspace: Workspace, name: &str, body: &JsValue, sent: ArcRwSignal<f64>) -> AppResult<Dataset> {
    limits::DATASET.check(body.dyn_ref::<web_sys::File>().map_or(0, |file| file.size() as usize))?;
    let url = format!("/api/app/threads/{}/datasets?name={}", workspace.ensure_thread().await?, Url::escape(name));
    browser::post(&url, body, sent).await
}
