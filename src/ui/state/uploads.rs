//! Sending files as datasets or sources, one of each at a time.

use std::sync::Arc;
use std::time::Duration;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos_router::location::Url;
use wasm_bindgen::prelude::*;

use super::layout::SideTab;
use super::workspace::Workspace;
use crate::api::sources::reading_progress;
use crate::domain::data::dataset::{Dataset, is_spreadsheet};
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::domain::source::{Progress, Source};
use crate::ui::browser;

const ASK_EVERY: Duration = Duration::from_millis(700);

#[derive(Clone, Copy, PartialEq)]
pub enum As {
    Dataset,
    Source,
}

impl As {
    /// For a file that was dropped on no place in particular.
    pub fn fitting(name: &str) -> Self {
        if is_spreadsheet(name) { Self::Dataset } else { Self::Source }
    }
}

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
    /// Whether it is shown by the composer, and not in its tab.
    pub in_chat: bool,
    pub sent: ArcRwSignal<f64>,
    pub read: ArcRwSignal<Option<Progress>>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Default)]
pub struct Uploads {
    pub listed: RwSignal<Vec<Upload>>,
    last_key: StoredValue<usize>,
    line: StoredValue<Arc<Mutex<()>>>,
}

pub enum Stored {
    Dataset(Box<Dataset>),
    Source(Source),
}

/// `holder` is the path of a chat or a project. A failure names the file.
pub async fn send_file(
    holder: &str,
    kind: As,
    name: &str,
    body: &JsValue,
    sent: ArcRwSignal<f64>,
) -> AppResult<Stored> {
    let (limit, route) = if kind == As::Dataset { (limits::DATASET, "datasets") } else { (limits::SOURCE, "sources") };
    let url = format!("/api/app/{holder}/{route}?name={}", Url::escape(name));
    let stored = async {
        limit.check(body.dyn_ref::<web_sys::File>().map_or(0, |file| file.size() as usize))?;
        match kind {
            As::Dataset => browser::post(&url, body, sent).await.map(Stored::Dataset),
            As::Source => browser::post(&url, body, sent).await.map(Stored::Source),
        }
    };
    let named = |error: AppError| match error.to_string().contains(name) {
        true => error,
        false => AppError::Invalid(format!("{name}: {error}")),
    };
    stored.await.map_err(named)
}

impl Workspace {
    pub fn uploads(self, kind: As) -> Uploads {
        if kind == As::Dataset { self.data.uploads } else { self.sources.uploads }
    }

    /// `body` is a file, or pasted text.
    pub fn upload(self, kind: As, name: String, body: JsValue, in_chat: bool) {
        let uploads = self.uploads(kind);
        let (key, sent, read) = (uploads.last_key.get_value() + 1, ArcRwSignal::default(), ArcRwSignal::default());
        let upload = Upload { key, name, in_chat, sent, read, stage: Stage::Sending };
        uploads.last_key.set_value(key);
        uploads.listed.write().push(upload.clone());
        if !in_chat {
            self.show_in_side(kind);
        }
        let (slot, line) = (self.slot.get_value(), uploads.line.get_value());
        if kind == As::Source {
            self.watch_reading(upload.clone());
        }
        let sending = async move {
            let _line = line.lock().await;
            let holder = format!("threads/{}", slot.ensure().await?);
            send_file(&holder, kind, &upload.name, &body, upload.sent).await
        };
        self.tasks.see_through(sending, move |stored| {
            let stage = match stored.map(|stored| self.take_stored(stored)) {
                Err(error) => Stage::Failed(error.to_string()),
                Ok(_) if !in_chat => return uploads.dismiss(key),
                Ok(size) => {
                    self.show_in_side(kind);
                    Stage::Stored(size)
                }
            };
            uploads
                .listed
                .write()
                .iter_mut()
                .filter(|upload| upload.key == key)
                .for_each(|upload| upload.stage = stage.clone());
        });
    }

    fn show_in_side(self, kind: As) {
        self.side_tab.set(if kind == As::Dataset { SideTab::Data } else { SideTab::Sources });
    }

    /// Gives its size, in words.
    fn take_stored(self, stored: Stored) -> String {
        match stored {
            Stored::Dataset(dataset) => {
                self.data.take((*dataset).clone());
                dataset.size()
            }
            Stored::Source(source) => {
                self.sources.take(source.clone());
                source.size()
            }
        }
    }

    fn watch_reading(self, upload: Upload) {
        let ask = async move {
            let is_going = |listed: &Upload| listed.key == upload.key && listed.stage == Stage::Sending;
            if !self.sources.uploads.listed.read_untracked().iter().any(is_going) {
                return;
            }
            if let Some(thread) = self.thread.get_untracked().filter(|_| upload.sent.get_untracked() >= 1.0) {
                upload.read.set(reading_progress(thread, upload.name.clone()).await.unwrap_or_default());
            }
            self.watch_reading(upload);
        };
        set_timeout(move || self.tasks.spawn(ask), ASK_EVERY);
    }

    /// A message waits for the files that it is about: any dataset, and a source that is shown by the composer.
    pub(super) async fn uploads_settled(self) {
        for kind in [As::Dataset, As::Source] {
            let Uploads { listed, line, .. } = self.uploads(kind);
            if kind == As::Dataset
                || listed.read_untracked().iter().any(|upload| upload.in_chat && upload.stage == Stage::Sending)
            {
                drop(line.get_value().lock().await);
            }
            listed.write().retain(|upload| !matches!(upload.stage, Stage::Stored(_)));
        }
    }
}

impl Uploads {
    pub fn dismiss(self, key: usize) {
        self.listed.write().retain(|upload| upload.key != key);
    }
}
