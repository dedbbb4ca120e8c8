//! One open chat: its state, which the stream keeps current.

use super::comments::Comments;
use super::latest::Latest;
use super::team::Team;
use leptos::prelude::*;

use super::autosave::Autosave;
use super::canvas::Canvas;
use super::data::Data;
use super::layout::{Layout, Pane, SideTab};
use super::outbox::Outbox;
use super::previews::{self, Previews};
use super::sharing::Sharing;
use super::sources::Sources;
use super::tasks::Tasks;
use super::thread_slot::ThreadSlot;
use super::viewer::Viewer;
use super::{sign_in, updates};
use crate::api::document::place_of_change;
use crate::api::threads::{send_message, stop_turn};
use crate::domain::artifact::ArtifactSummary;
use crate::domain::chat::brief::Brief;
use crate::domain::chat::message::{MessageView, Status, Step};
use crate::domain::chat::opening::Opening;
use crate::domain::chat::thread::{TurnRequest, UNTITLED, Waiting};
use crate::domain::concern::Lead;
use crate::domain::document::selection::Selection;
use crate::domain::error::AppResult;
use crate::domain::ids::{MessageId, ThreadId};
use crate::domain::share::Shared;

#[derive(Clone, Copy)]
pub struct Workspace {
    /// None until a new chat has something to keep.
    pub thread: RwSignal<Option<ThreadId>>,
    pub(super) slot: StoredValue<ThreadSlot>,
    pub title: RwSignal<String>,
    pub has_model: bool,
    /// The labels of those on offer, and of the one that the next message goes to.
    pub models: StoredValue<Vec<String>>,
    pub model: RwSignal<Option<String>>,
    /// All but the running reply.
    pub messages: RwSignal<Vec<MessageView>>,
    pub reply: RunningReply,
    /// Messages that wait for it to end.
    pub waiting: RwSignal<Vec<Waiting>>,
    pub(super) waiting_asked: Latest,
    pub team: Team,
    pub comments: Comments,
    pub artifacts: RwSignal<Vec<ArtifactSummary>>,
    /// What share links show as it changes.
    pub followed: RwSignal<Vec<Shared>>,
    pub data: Data,
    pub sources: Sources,
    pub side_tab: RwSignal<SideTab>,
    pub document: StoredValue<Autosave>,
    /// The text in the canvas that the next message is about.
    pub selection: RwSignal<Option<Selection>>,
    pub brief: RwSignal<Brief>,
    pub standing: RwSignal<Brief>,
    pub outbox: Outbox,
    pub(super) previews: Previews,
    pub viewer: Viewer,
    pub canvas: Canvas,
    pub layout: Layout,
    pub connected: RwSignal<bool>,
    /// In another tab or by a script. To someone who is removed from its project, it looks the same.
    pub is_deleted: RwSignal<bool>,
    pub tasks: Tasks,
}

/// In separate signals, so that a token wakes only the text.
#[derive(Clone, Copy, Default)]
pub struct RunningReply {
    pub id: RwSignal<Option<MessageId>>,
    pub text: RwSignal<String>,
    pub reasoning: RwSignal<String>,
    pub steps: RwSignal<Vec<Step>>,
    /// Why nothing is coming just now.
    pub notice: RwSignal<Option<String>>,
    /// What a screen reader says, once, when the reply is complete.
    pub announcement: RwSignal<String>,
    /// The size of the block that each paint parses again.
    pub open_bytes: StoredValue<usize>,
}

impl RunningReply {
    pub(super) fn begin(self, id: MessageId, text: String, reasoning: String, steps: Vec<Step>) {
        self.id.set(Some(id));
        self.announcement.set(String::new());
        self.text.set(text);
        self.reasoning.set(reasoning);
        self.steps.set(steps);
    }
}

impl Workspace {
    /// `on_created` hears of a new chat's id just before the URL takes it.
    pub fn open(mut opening: Opening, on_created: impl Fn(ThreadId) + 'static) -> Self {
        let id = opening.thread.as_ref().map(|thread| thread.id);
        let slot = ThreadSlot::new(id, opening.user);
        Effect::new(move |_| opening.user.map(|user| sign_in::is_of(&user.to_string())));
        let thread = RwSignal::from(slot.id.clone());
        let last_used =
            opening.messages.last().and_then(|last| last.message.report.as_ref()).map(|report| &report.model);
        let model = last_used.filter(|last| opening.models.contains(last)).or(opening.models.first()).cloned();
        let reply = RunningReply::default();
        if let Some(MessageView { message, .. }) =
            opening.messages.pop_if(|last| last.message.status == Status::Running)
        {
            reply.begin(message.id, message.text, message.reasoning, message.steps);
        }

        // The URL follows this, and not `thread`, so that `on_created` comes first.
        let path = RwSignal::new(id.map_or("/".into(), |id| format!("/c/{id}")));
        Effect::new(move || {
            if let Some(created) = thread.get().filter(|_| id.is_none()) {
                on_created(created);
                path.set(format!("/c/{created}"));
            }
        });
        let viewer = Viewer::new(path.into(), opening.open_artifact);
        let layout = Layout::new(viewer);
        let document = StoredValue::new(Autosave::new(slot.clone(), opening.document));
        let (slot, brief) = (StoredValue::new(slot), RwSignal::new(opening.brief));
        let workspace = Self {
            thread,
            title: RwSignal::new(opening.thread.map_or(UNTITLED.into(), |thread| thread.title)),
            has_model: model.is_some(),
            models: StoredValue::new(opening.models),
            model: RwSignal::new(model),
            messages: RwSignal::new(opening.messages),
            reply,
            waiting: RwSignal::new(opening.waiting),
            waiting_asked: Latest::default(),
            team: Team::new(opening.user, opening.project, opening.inbox),
            comments: Comments::new(opening.comments),
            artifacts: RwSignal::new(opening.artifacts),
            followed: RwSignal::new(opening.followed),
            data: Data::new(opening.datasets),
            sources: Sources::new(opening.sources),
            side_tab: SideTab::remembered(),
            document,
            slot,
            selection: RwSignal::new(None),
            brief,
            standing: RwSignal::new(opening.standing),
            outbox: Outbox::new(slot, brief),
            previews: Previews::default(),
            viewer,
            canvas: Canvas::new(viewer, layout),
            layout,
            connected: RwSignal::new(true),
            is_deleted: RwSignal::new(false),
            tasks: Tasks::new(),
        };
        provide_context(workspace);
        updates::follow(workspace, opening.cursor);
        previews::listen(workspace);
        workspace.open_cited_in_url();
        workspace.open_comment_in_url();
        workspace.follow_live_numbers();
        workspace.keep_company();
        Sharing::of_page().on_lead(move |lead| {
            if let Lead::Document(place) = lead {
                workspace.show_document();
                workspace.canvas.sought.set(Some(place));
            }
        });
        workspace
    }

    pub fn of_page() -> Self {
        expect_context()
    }

    pub async fn ensure_thread(self) -> AppResult<ThreadId> {
        self.slot.get_value().ensure().await
    }

    pub fn storage_name(self) -> String {
        self.slot.read_value().storage_name()
    }

    pub fn is_running(self) -> bool {
        self.reply.id.read().is_some()
    }

    pub async fn send(self, request: TurnRequest) -> AppResult<()> {
        self.start_turn(request).await?;
        self.previews.user_spoke();
        self.selection.set(None);
        Ok(())
    }

    /// Saves what has just been typed or uploaded, so that the model reads it.
    pub async fn settle(self) -> AppResult<()> {
        self.document.get_value().sync().await?;
        self.outbox.send().await?;
        self.uploads_settled().await;
        Ok(())
    }

    pub(super) async fn start_turn(self, mut request: TurnRequest) -> AppResult<()> {
        self.settle().await?;
        // The editor has kept its selection on the passage meanwhile.
        if let Some(selection) = request.selection.as_mut().filter(|selection| selection.is_in_the_editor()) {
            let moved = self.selection.get_untracked().filter(Selection::is_in_the_editor);
            let revision = self.document.read_value().revision_shown().filter(|_| moved.is_some());
            *selection = Selection { revision, ..moved.unwrap_or_else(|| selection.clone()) };
        }
        let thread = self.ensure_thread().await?;
        let open_artifact_id = self.viewer.pick.get_untracked().map(|pick| pick.id);
        let (model, preview) = (self.model.get_untracked(), self.previews.report.get_value());
        send_message(thread, TurnRequest { open_artifact_id, model, preview, ..request }).await
    }

    pub fn show_document(self) {
        self.canvas.show_document();
        self.layout.reveal(Pane::Canvas);
    }

    /// An open source or the comments would cover them.
    pub fn show_side_tabs(self) {
        self.sources.open.set(None);
        self.comments.is_open.set(false);
        self.layout.reveal(Pane::Side);
    }

    /// At the change that a revision made.
    pub fn show_change(self, revision: Option<i32>) {
        self.show_document();
        let Some((thread, revision)) = self.thread.get_untracked().zip(revision) else { return };
        self.tasks.attempt(async move {
            self.document.get_value().sync().await?;
            place_of_change(thread, revision).await.map(|place| self.canvas.sought.set(place))
        });
    }

    pub fn stop(self) {
        if let Some(thread) = self.thread.get_untracked() {
            self.tasks.attempt(stop_turn(thread));
        }
    }
}
