//! What each event does to the open workspace.

use std::collections::HashMap;
use std::time::Duration;

use chrono::Utc;
use leptos::prelude::*;

use super::stream;
use super::tasks::Tasks;
use super::workspace::Workspace;
use crate::api::shares::followed_work;
use crate::api::threads::{list_waiting, load_thread};
use crate::domain::artifact::{Artifact, ArtifactSummary, Author};
use crate::domain::chat::event::{Event, Reply};
use crate::domain::chat::message::{Message, MessageView, Role, Status, StepStatus, upsert_step};
use crate::domain::error::AppError;
use crate::domain::text::counted;
use crate::domain::text::markdown::streaming::LongFence;
use crate::ui::browser;

/// Tokens are drawn in batches: more often would cost the main thread and show nothing more.
const PAINT_EVERY: Duration = Duration::from_millis(90);
/// A long open block is painted less often, so that its share of the main thread stays the same.
const PAUSE_PER_OPEN_BYTE: Duration = Duration::from_micros(9);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// What has come since the last paint.
#[derive(Default)]
struct Unpainted {
    reply: Reply,
    /// The step whose draft grew last.
    drafting: Option<String>,
}

pub fn follow(workspace: Workspace, cursor: String) {
    let unpainted = StoredValue::new(None::<Unpainted>);
    let drafts = StoredValue::new(HashMap::<String, String>::new());
    let paint = move || {
        let Some(Unpainted { reply, drafting }) = unpainted.try_update_value(Option::take).flatten() else { return };
        for (signal, delta) in [(workspace.reply.text, reply.text), (workspace.reply.reasoning, reply.reasoning)] {
            if !delta.is_empty() {
                signal.write().push_str(&delta);
            }
        }
        let steps = workspace.reply.steps.read_untracked();
        if let Some(step) =
            steps.iter().find(|step| Some(&step.step_id) == drafting.as_ref() && step.status == StepStatus::Running)
        {
            let code = drafts.read_value().get(&step.step_id).cloned().unwrap_or_default();
            workspace
                .canvas
                .draft_grew(LongFence { language: step.tool.contains("document").then(|| "markdown".into()), code });
        }
    };
    let gather = move |add: &dyn Fn(&mut Unpainted)| {
        add(unpainted.write_value().get_or_insert_with(|| {
            let pause = PAINT_EVERY + PAUSE_PER_OPEN_BYTE * workspace.reply.open_bytes.get_value() as u32;
            set_timeout(paint, pause.min(LONGEST_PAUSE));
            Unpainted::default()
        }));
    };
    notice_deletion(workspace);
    let followed = Signal::derive(move || workspace.thread.get().filter(|_| !workspace.is_deleted.get()));
    stream::listen(followed, cursor, workspace.connected, move |event| {
        if !matches!(event, Event::Presence(_) | Event::Document { .. }) {
            workspace.reply.notice.maybe_update(|notice| notice.take().is_some());
        }
        match event {
            Event::Text { delta } => gather(&|unpainted| unpainted.reply.text.push_str(&delta)),
            Event::Reasoning { delta } => gather(&|unpainted| unpainted.reply.reasoning.push_str(&delta)),
            Event::Draft { step_id, delta } => {
                gather(&|unpainted| unpainted.drafting = Some(step_id.clone()));
                drafts.write_value().entry(step_id).or_default().push_str(&delta);
            }
            event => {
                paint();
                if let Event::Step(step) = &event
                    && drafts.write_value().remove(&step.step_id).is_some()
                {
                    workspace.canvas.draft_ended();
                }
                apply(workspace, event);
            }
        }
    });
}

/// A stream ends in the same way whether the server or the chat has gone.
fn notice_deletion(Workspace { thread, connected, is_deleted, .. }: Workspace) {
    // Each failed attempt sets it again.
    let connected = Memo::new(move |_| connected.get());
    Effect::new(move |_| {
        let (false, Some(thread)) = (connected.get(), thread.get_untracked()) else { return };
        let tasks = Tasks::new();
        let check = move || async move {
            match load_thread(thread).await {
                Err(AppError::NotFound(_)) => is_deleted.set(true),
                Err(error) if error.can_wait() => return Err(error),
                _ => {}
            }
            Ok(())
        };
        // By then the tab that deleted it has left, and a stream that only faltered is back.
        set_timeout(move || tasks.insist(check), std::time::Duration::from_secs(2));
    });
}

fn apply(workspace: Workspace, event: Event) {
    let Workspace { reply, canvas, messages, .. } = workspace;
    match event {
        Event::Start {
            turn_index,
            takes,
            by,
            text,
            design,
            selection,
            attachments,
            title,
            user_message_id,
            message_id,
            ..
        } => {
            let Some(thread_id) = workspace.thread.get_untracked() else { return };
            let is_own = by.as_ref().is_none_or(|person| Some(person.id) == workspace.team.me);
            let message = Message {
                id: user_message_id,
                thread_id,
                role: Role::User,
                by,
                turn_index,
                text,
                reasoning: String::new(),
                status: Status::Done,
                error: None,
                design,
                selection,
                starred: false,
                steps: Vec::new(),
                artifacts: Vec::new(),
                attachments,
                report: None,
                takes,
            };
            messages.write().push(MessageView { message, html: Vec::new() });
            workspace.title.set(title);
            reply.begin(message_id, String::new(), String::new(), Vec::new());
            canvas.turn_started(is_own);
        }
        Event::Notice { message } => reply.notice.set(Some(message)),
        Event::Step(step) => upsert_step(&mut reply.steps.write(), step),
        Event::Artifact { view: Some(view), .. } => {
            list_artifact(workspace, &view.artifact);
            let (id, version, kind) = (view.artifact.id, view.artifact.version, view.artifact.kind());
            canvas.artifact_arrived(*view);
            super::previews::arrived(workspace, id, version, kind);
        }
        Event::Artifacts { view } => view.into_iter().for_each(|listed| relist_artifacts(workspace, listed)),
        Event::Take { turn_index, view, .. } => show_take(workspace, turn_index, view),
        Event::Title { title } => workspace.title.set(title),
        Event::Document { step, author, user_id, title } => {
            title.into_iter().for_each(|title| workspace.title.set(title));
            workspace.document.get_value().heard(&step);
            workspace.team.follow(&step, user_id);
            if author == Author::Agent && !step.typed {
                canvas.document_written();
            }
        }
        Event::Review => workspace.document.read_value().marks_changed(),
        Event::Brief(brief) => workspace.outbox.take(brief),
        Event::Datasets => workspace
            .thread
            .get_untracked()
            .into_iter()
            .for_each(|thread| workspace.tasks.insist(move || workspace.data.reload(thread))),
        Event::Sources => workspace.tasks.insist(move || workspace.reload_sources()),
        Event::Comments => workspace.tasks.insist(move || workspace.reload_comments()),
        Event::Project => workspace.tasks.insist(move || workspace.reload_project()),
        Event::Presence(presence) => workspace.see(presence),
        Event::Waiting => reload_waiting(workspace),
        Event::Shares => {
            let Some(thread) = workspace.thread.get_untracked() else { return };
            workspace
                .tasks
                .insist(move || async move { followed_work(thread).await.map(|now| workspace.followed.set(now)) });
        }
        Event::Complete { view, .. } => {
            reply.announcement.set(view.as_ref().map(|view| announcement(&view.message)).unwrap_or_default());
            reply.open_bytes.set_value(0);
            messages.write().extend(view.map(|view| *view));
            reply.id.set(None);
            canvas.draft_ended();
        }
        Event::Artifact { view: None, .. } | Event::Text { .. } | Event::Reasoning { .. } | Event::Draft { .. } => {}
    }
}

fn reload_waiting(Workspace { thread, waiting, waiting_asked, tasks, .. }: Workspace) {
    let Some(thread) = thread.get_untracked() else { return };
    tasks.insist(move || async move {
        waiting_asked.only(list_waiting(thread)).await.map_or(Ok(()), |now| now.map(|now| waiting.set(now)))
    });
}

fn show_take(Workspace { messages, .. }: Workspace, turn_index: i32, take: Vec<MessageView>) {
    // The switcher goes with its message, and the next one takes the focus from it.
    if browser::focused().is_some_and(|focused| focused.matches(".takes *").unwrap_or(false)) {
        browser::focus_soon(document().document_element(), format!(".takes[data-turn='{turn_index}'] :enabled"));
    }
    let mut messages = messages.write();
    messages.retain(|view| view.message.turn_index < turn_index);
    messages.extend(take);
}

fn relist_artifacts(Workspace { artifacts, viewer, .. }: Workspace, listed: Vec<ArtifactSummary>) {
    for earlier in artifacts.get_untracked() {
        match listed.iter().find(|artifact| artifact.id == earlier.id) {
            Some(artifact) if artifact.title != earlier.title => {
                viewer.renamed(artifact.id, artifact.version, artifact.name())
            }
            Some(_) => {}
            None => viewer.gone(earlier.id),
        }
    }
    artifacts.set(listed);
}

/// A failure is left to its banner, which is an alert.
fn announcement(reply: &Message) -> String {
    match reply.status {
        Status::Done => {
            let length = counted(reply.text.split_whitespace().count(), "word");
            let made =
                (!reply.artifacts.is_empty()).then(|| format!(" and {}", counted(reply.artifacts.len(), "artifact")));
            format!("The reply is complete: {length}{}.", made.unwrap_or_default())
        }
        Status::Stopped => "The reply was stopped.".into(),
        _ => String::new(),
    }
}

fn list_artifact(workspace: Workspace, artifact: &Artifact) {
    let mut artifacts = workspace.artifacts.write();
    artifacts.retain(|listed| listed.id != artifact.id);
    let summary = ArtifactSummary {
        id: artifact.id,
        thread_id: artifact.thread_id,
        thread_title: workspace.title.get_untracked(),
        turn_index: artifact.turn_index,
        artifact_type: artifact.artifact_type.clone(),
        title: artifact.title.clone(),
        language: artifact.language.clone(),
        version: artifact.latest_version,
        created_at: artifact.created_at,
        updated_at: Utc::now(),
    };
    artifacts.insert(0, summary);
}
