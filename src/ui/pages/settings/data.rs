//! Taking all of one's data out, and bringing chats in.

use std::time::Duration;

use icondata_lu as icons;
use leptos::prelude::*;

use crate::api::account::import_progress;
use crate::domain::chat::import::{ImportReport, Skipped};
use crate::domain::limits;
use crate::domain::text::counted_large;
use crate::ui::browser;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Banner, FileDialog, FileInput, Icon};

const POLL_EVERY: Duration = Duration::from_millis(500);

#[component]
pub fn YourData(import: ImportReport) -> impl IntoView {
    let (tasks, dialog, report) = (Tasks::new(), FileDialog::default(), RwSignal::new(import));
    let (posting, sent) = (RwSignal::new(false), RwSignal::new(0.0));
    let busy = Memo::new(move |_| posting.get() || report.read().running);
    Effect::new(move || {
        // Until the file has all arrived, the server still tells of the import before.
        let take = move |latest: ImportReport| {
            if busy.get_untracked() && (latest.running || !posting.get_untracked()) {
                report.set(latest);
            }
        };
        let polls = Tasks::new();
        let poll = move || {
            polls.spawn(async move {
                if let Ok(latest) = import_progress().await {
                    take(latest);
                }
            })
        };
        if let Some(timer) = busy.get().then(|| set_interval_with_handle(poll, POLL_EVERY).ok()).flatten() {
            on_cleanup(move || timer.clear());
        }
    });
    let upload = move |mut files: Vec<web_sys::File>| {
        let Some(file) = files.pop() else { return };
        report.set(ImportReport::default());
        sent.set(0.0);
        posting.set(true);
        tasks.spawn(async move {
            let post = async {
                limits::IMPORT.check(file.size() as usize)?;
                browser::post("/api/app/import", &file, sent.into()).await
            };
            let outcome = match post.await {
                Ok(done) => done,
                // A proxy may give up on a long import, which goes on.
                Err(error) if error.is_passing() && report.read_untracked().running => report.get_untracked(),
                Err(error) => {
                    let told = import_progress().await.ok().filter(|told| told.error == Some(error.to_string()));
                    told.unwrap_or(ImportReport { error: Some(error.to_string()), ..ImportReport::default() })
                }
            };
            report.set(outcome);
            posting.set(false);
        });
    };
    let state = move || match (busy.get(), report.get()) {
        (false, report) => outcome(report),
        (true, ImportReport { running, progress, imported, .. }) => {
            let said = if running {
                format!("Importing… {} so far", counted_large(imported, "chat"))
            } else {
                "Uploading…".into()
            };
            let share = move || if running { progress } else { sent.get() };
            view! {
                <div class="upload">
                    <span>{said}</span>
                    <progress aria-label="Import" value=share></progress>
                </div>
            }
            .into_any()
        }
    };
    view! {
        <section class="setting" aria-label="Your data">
            <h2>"Your data"</h2>
            <p class="hint">
                "Import an archive from Tandem, or your history from ChatGPT, Claude or Open WebUI: the file as you downloaded it."
            </p>
            <div class="actions">
                <button
                    type="button"
                    class="button"
                    disabled=busy
                    on:click=move |_| dialog.open()
                >
                    <Icon icon=icons::LuUpload />
                    "Import a file"
                </button>
                <a class="button" href="/api/app/export" download="">
                    <Icon icon=icons::LuDownload />
                    "Download all my data"
                </a>
            </div>
            <FileInput dialog label="File to import" accept=".tandem,.zip,.json" on_choose=upload />
            {state}
        </section>
    }
}

fn outcome(report: ImportReport) -> AnyView {
    let ImportReport { id, progress, imported, already_here, artifacts, skipped, skipped_count, error, .. } = report;
    let done = (progress > 0.0 && (error.is_none() || imported > 0)).then(|| {
        let again = if already_here > 0 {
            format!(" Already here: {}.", counted_large(already_here, "chat"))
        } else {
            String::new()
        };
        let link = match id {
            Some(id) if imported == 1 => Some((format!("/c/{id}"), "Open it")),
            _ => (artifacts > 0).then(|| ("/artifacts".into(), "See the artifacts")),
        };
        view! {
            <p class="import-done" role="status">
                {format!(
                    "Imported {} with {}.{again} ",
                    counted_large(imported, "chat"),
                    counted_large(artifacts, "artifact"),
                )}
                {link.map(|(href, label)| view! { <a href=href>{label}</a> })}
            </p>
        }
    });
    let left_out = (!skipped.is_empty()).then(|| {
        let item = |Skipped { chat, why }| {
            view! {
                <li>
                    <b dir="auto">{chat}</b>
                    " "
                    {why}
                </li>
            }
        };
        view! {
            <details class="setting-more">
                <summary>{format!("What was left out ({skipped_count})")}</summary>
                <ul class="import-skipped" tabindex="0">
                    {skipped.into_iter().map(item).collect_view()}
                </ul>
            </details>
        }
    });
    (error.map(|message| view! { <Banner message /> }), done, left_out).into_any()
}
