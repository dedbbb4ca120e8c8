//! What a preview tells the chat: its errors, a request to fix them, and the element that was pointed at.

use leptos::ev::Custom;
use leptos::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::viewer::Viewer;
use super::workspace::Workspace;
use crate::api::artifacts::report_preview;
use crate::domain::artifact::Pick;
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::preview::{PreviewReport, Started};
use crate::domain::chat::thread::TurnRequest;
use crate::domain::document::selection::Selection;
use crate::domain::error::AppError;
use crate::domain::ids::ArtifactId;
use crate::ui::browser;

/// For each message that the user sends from this tab.
const AUTO_FIXES: u8 = 2;

#[derive(Clone, Copy, Default)]
pub struct Previews {
    pub report: StoredValue<Option<PreviewReport>>,
    auto_fixes_left: StoredValue<u8>,
}

impl Previews {
    pub fn user_spoke(self) {
        self.auto_fixes_left.set_value(AUTO_FIXES);
    }
}

#[derive(Clone, Deserialize)]
struct Fix {
    #[serde(flatten)]
    report: PreviewReport,
    auto: bool,
}

#[derive(Deserialize)]
struct Pointed {
    artifact_id: ArtifactId,
    version: i32,
    start: usize,
    text: String,
}

fn on<T: DeserializeOwned>(name: &'static str, handler: impl Fn(T) + Clone + 'static) {
    browser::on_window(Custom::<web_sys::CustomEvent>::new(name), move |event| {
        event.detail().as_string().and_then(|json| serde_json::from_str(&json).ok()).map(&handler);
    });
}

/// A running turn waits to hear how its preview starts, so it is told too of one that will not be shown.
pub(super) fn arrived(workspace: Workspace, id: ArtifactId, version: i32, kind: Option<Kind>) {
    let Viewer { pick, editing, .. } = workspace.viewer;
    let is_shown = pick.get_untracked() == Some(Pick::latest(id)) && !editing.get_untracked();
    if !is_shown && kind.is_some_and(Kind::is_framed) {
        tell_turn(workspace, PreviewReport { artifact_id: id, version, problems: Vec::new() }, false);
    }
}

fn tell_turn(workspace: Workspace, report: PreviewReport, is_shown: bool) {
    let may_be_waiting = untrack(|| workspace.is_running() && workspace.team.can_edit());
    if let Some(thread) = workspace.thread.get_untracked().filter(|_| may_be_waiting) {
        workspace.tasks.spawn(async move { _ = report_preview(thread, Started { report, is_shown }).await });
    }
}

pub fn listen(workspace: Workspace) {
    let Workspace { previews, artifacts, tasks, .. } = workspace;
    let is_latest =
        move |id, version| artifacts.read_untracked().iter().any(|listed| (listed.id, listed.version) == (id, version));
    let earlier = || AppError::invalid("This is an earlier version. Restore it, or show the latest.");
    on("preview-problems", move |report| previews.report.set_value(Some(report)));
    on("preview-started", move |report| tell_turn(workspace, report, true));
    on("preview-pick", move |Pointed { artifact_id, version, start, text }| match is_latest(artifact_id, version) {
        true => workspace.selection.set(Some(Selection {
            source: None,
            text,
            start: Some(start),
            artifact_id: Some(artifact_id),
            revision: Some(version),
            pointed: true,
        })),
        false => tasks.attempt(async move { Err(earlier()) }),
    });

    // A page starts to run, and to fail, while the reply that made it is still going.
    let waiting = RwSignal::new(None::<Fix>);
    on("preview-fix", move |fix| waiting.set(Some(fix)));
    Effect::new(move |_| {
        let Fix { report, auto } = waiting.get().filter(|_| !workspace.is_running())?;
        waiting.set(None);
        let is_current = is_latest(report.artifact_id, report.version);
        if auto {
            let left = previews.auto_fixes_left.get_value().checked_sub(1).filter(|_| is_current)?;
            previews.auto_fixes_left.set_value(left);
        }
        previews.report.set_value(Some(report));
        let text = format!("Fix the errors in the preview.{}", if auto { " (Sent by auto-fix.)" } else { "" });
        let request = TurnRequest { text, ..TurnRequest::default() };
        tasks.attempt(async move {
            match (is_current, auto) {
                (false, _) => Err(earlier()),
                (true, true) => workspace.start_turn(request).await,
                (true, false) => workspace.send(request).await,
            }
        });
        Some(())
    });
}
