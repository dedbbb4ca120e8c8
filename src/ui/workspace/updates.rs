//! What each event does to the open workspace.

use std::time::Duration;

use chrono::Utc;
use leptos::prelude::*;

use super::{Workspace, stream};
use crate::domain::artifact::{Artifact, ArtifactSummary, Author};
use crate::domain::event::{Event, Reply};
use crate::domain::message::{Message, MessageView, Role, Status, upsert_step};

/// Tokens are drawn in batches: more often would cost the main thread and show nothing more.
const PAINT_EVERY: Duration = Duration::from_millis(50);

pub fn follow(workspace: Workspace, cursor: String) {
    let unpainted = StoredValue::new(Reply::default());
    let paint = move || {
        let Some(Reply { text, reasoning }) = unpainted.try_update_value(std::mem::take) else { return };
        for (signal, delta) in [(workspace.reply.text, text), (workspace.reply.reasoning, reasoning)] {
            if !delta.is_empty() {
                signal.write().push_str(&delta);
            }
        }
    };
    let gather = move |text: &str, reasoning: &str| {
        let mut unpainted = unpainted.write_value();
        if unpainted.is_empty() {
            set_timeout(paint, PAINT_EVERY);
        }
        unpainted.text.push_str(text);
        unpainted.reasoning.push_str(reasoning);
    };
    stream::listen(workspace.thread.into(), cursor, workspace.connected, move |event| match event {
        Event::Text { delta } => gather(&delta, ""),
        Event::Reasoning { delta } => gather("", &delta),
        event => {
            paint();
            apply(workspace, event);
        }
    });
}

fn apply(workspace: Workspace, event: Event) {
    let Workspace { reply, canvas, messages, .. } = workspace;
    match event {
        Event::Start { turn_index, text, design, selection, title, user_message_id, message_id } => {
            let Some(thread_id) = workspace.thread.get_untracked() else { return };
            let message = Message {
                id: user_message_id,
                thread_id,
                role: Role::User,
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
            };
            messages.write().push(MessageView { message, html: Vec::new() });
            workspace.title.set(title);
            reply.begin(message_id, String::new(), String::new(), Vec::new());
            canvas.turn_started();
        }
        Event::Step(step) => upsert_step(&mut reply.steps.write(), step),
        Event::Artifact { view: Some(view), .. } => {
            list_artifact(workspace, &view.artifact);
            canvas.artifact_arrived(*view);
        }
        Event::Document { revision, author } => {
            workspace.document.read_value().heard_of(Some(revision));
            if author == Author::Agent {
                canvas.document_written();
            }
        }
        Event::Review => workspace.document.read_value().heard_of(None),
        Event::Brief(brief) => workspace.take_brief(brief),
        Event::Complete { view, .. } => {
            messages.write().extend(view.map(|view| *view));
            reply.id.set(None);
            canvas.turn_ended();
        }
        Event::Artifact { view: None, .. } | Event::Text { .. } | Event::Reasoning { .. } => {}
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
