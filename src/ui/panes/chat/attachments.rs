//! Files for the next message, and those that a message was sent with.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::chat::attachment::{Attachment, Upload};
use crate::domain::data::dataset::is_spreadsheet;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::domain::source::SourceKind;
use crate::ui::browser;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::uploads::As;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{FileDialog, FileInput, Icon, IconButton};

#[derive(Clone)]
struct Staged {
    key: usize,
    name: String,
    /// A `data:` URL, once the file is read.
    url: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Tray {
    files: RwSignal<Vec<Staged>>,
    last_key: StoredValue<usize>,
    tasks: Tasks,
    workspace: Workspace,
}

impl Tray {
    pub fn new() -> Self {
        Self {
            files: RwSignal::default(),
            last_key: StoredValue::new(0),
            tasks: Tasks::new(),
            workspace: Workspace::of_page(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.files.read_untracked().is_empty()
    }

    /// Says whether there were any. A spreadsheet becomes a dataset, and a PDF or the like a source. So does a text
    /// that `is_dropped`, as anywhere in the workspace.
    pub fn add(self, files: Vec<web_sys::File>, is_dropped: bool) -> bool {
        let any = !files.is_empty();
        for file in files {
            let is_source = SourceKind::named(&file.name()).is_some_and(|kind| is_dropped || !kind.is_text());
            if is_source || is_spreadsheet(&file.name()) {
                self.workspace.upload(As::fitting(&file.name()), file.name(), file.into(), true);
                continue;
            }
            let key = self.stage(file.name(), None);
            self.tasks.attempt(async move {
                let url = read(&file).await.inspect_err(|_| self.remove(&[key]))?;
                self.files
                    .write()
                    .iter_mut()
                    .filter(|staged| staged.key == key)
                    .for_each(|staged| staged.url = Some(url.clone()));
                Ok(())
            });
        }
        any
    }

    /// Those of a message that was taken back.
    pub fn put_back(self, files: Vec<Upload>) {
        for file in files {
            if let Upload::New { name, data } = file {
                self.stage(name, Some(format!("data:;base64,{data}")));
            }
        }
    }

    fn stage(self, name: String, url: Option<String>) -> usize {
        self.last_key.update_value(|key| *key += 1);
        let key = self.last_key.get_value();
        self.files.write().push(Staged { key, name, url });
        key
    }

    pub fn remove(self, keys: &[usize]) {
        self.files.write().retain(|staged| !keys.contains(&staged.key));
    }

    /// Each with its key. `None` while one is still being read.
    pub fn uploads(self) -> Option<(Vec<usize>, Vec<Upload>)> {
        let upload = |staged: &Staged| {
            let data = staged.url.as_ref()?.split_once(',').map_or("", |(_, data)| data).into();
            Some((staged.key, Upload::New { name: staged.name.clone(), data }))
        };
        self.files.read_untracked().iter().map(upload).collect()
    }
}

async fn read(file: &web_sys::File) -> AppResult<String> {
    // A large image is scaled down as it is read.
    if !file.type_().starts_with("image/") {
        limits::ATTACHMENT.check(file.size() as usize)?;
    }
    let url = browser::read_attachment(file).await.ok().and_then(|url| url.as_string());
    url.ok_or_else(|| AppError::Invalid(format!("“{}” could not be read.", file.name())))
}

#[component]
pub fn AttachButton(tray: Tray) -> impl IntoView {
    let dialog = FileDialog::default();
    view! {
        <IconButton icon=icons::LuPaperclip label="Attach files" on_press=move |()| dialog.open() />
        <FileInput dialog label="Files to attach" multiple=true on_choose=move |files| _ = tray.add(files, false) />
    }
}

#[component]
pub fn StagedFiles(tray: Tray) -> impl IntoView {
    let chip = move |Staged { key, name, url }| {
        let face = match url {
            None => view! { <Icon icon=icons::LuLoaderCircle /> }.into_any(),
            Some(url) if url.starts_with("data:image/") => view! { <img src=url alt="" /> }.into_any(),
            Some(_) => view! { <Icon icon=icons::LuFileText /> }.into_any(),
        };
        let label = format!("Remove {name}");
        view! {
            <li class="file-chip">
                {face} <span dir="auto">{name}</span>
                <IconButton icon=icons::LuX label on_press=move |()| tray.remove(&[key]) />
            </li>
        }
    };
    view! {
        <ul class="files" aria-label="Attached files">
            <For each=move || tray.files.get() key=|staged| (staged.key, staged.url.is_some()) children=chip />
        </ul>
    }
}

#[component]
pub fn SentFiles(files: Vec<Attachment>) -> impl IntoView {
    let link = |file: Attachment| {
        let url = format!("/api/app/attachments/{}", file.id);
        let (class, face) = match file.is_image() {
            true => ("file-image", view! { <img src=url.clone() alt=file.name loading="lazy" /> }.into_any()),
            false => (
                "file-chip",
                view! {
                    <Icon icon=icons::LuFileText />
                    <span dir="auto">{file.name}</span>
                }
                .into_any(),
            ),
        };
        view! {
            <li>
                <a class=class href=url download="">
                    {face}
                </a>
            </li>
        }
    };
    (!files.is_empty()).then(|| {
        view! {
            <ul class="files" aria-label="Files">
                {files.into_iter().map(link).collect_view()}
            </ul>
        }
    })
}
