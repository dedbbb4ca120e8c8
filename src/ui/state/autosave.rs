//! Keeps the editor and the stored document in step. Typing goes out as splices, and each revision comes
//! in as splices, over which unsaved typing is carried.
//!
//! It outlives its page, so that the last keystrokes before leaving a chat are saved too.

use crate::domain::chat::presence::Caret;
use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use parking_lot::{Mutex, MutexGuard};
use send_wrapper::SendWrapper;

use super::stash::{Stash, Unsaved};
use super::thread_slot::ThreadSlot;
use crate::api::document::{catch_up, load_document, save_typing, save_whole_text};
use crate::domain::document::offsets::{self, Change, Ends, Update, editor_offsets};
use crate::domain::document::replica::{News, OutOfStep, Replica, Save};
use crate::domain::document::typing::{Other, Step};
use crate::domain::document::{self, Base, Document, with_line_feeds};
use crate::domain::error::{AppError, AppResult};
use crate::ui::browser;

const SAVE_AFTER: Duration = Duration::from_millis(700);
/// Others see typing only once it is saved.
const SAVE_IN_COMPANY_AFTER: Duration = Duration::from_millis(30);
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
pub enum SaveState {
    Saved,
    Saving,
    /// `is_kept` is whether the browser's storage has the typing.
    Failed {
        cause: AppError,
        is_kept: bool,
    },
}

#[derive(Clone)]
pub struct Autosave {
    /// What the editor shows.
    pub text: ArcRwSignal<String>,
    /// The newest that the server has told of.
    pub stored: ArcRwSignal<Document>,
    pub state: ArcRwSignal<SaveState>,
    slot: ThreadSlot,
    link: Arc<Mutex<Link>>,
    /// Holding it is the right to talk to the server.
    line: Arc<futures::lock::Mutex<()>>,
}

#[derive(Default)]
struct Link {
    replica: Replica,
    /// It has the replica's text at all times.
    editor: Option<SendWrapper<browser::Editor>>,
    /// The server has revisions or marks that have not come.
    is_behind: bool,
    scheduled: bool,
    has_company: bool,
    /// The page has gone. What still fails is left in the stash.
    closed: bool,
    stash: Stash,
}

fn out_of_step(_: OutOfStep) -> AppError {
    AppError::Conflict("The server has another history of this document. Copy your text, and reload the page.".into())
}

impl Autosave {
    pub fn new(slot: ThreadSlot, document: Document) -> Self {
        let autosave = Self {
            text: ArcRwSignal::new(with_line_feeds(&document.content)),
            stored: ArcRwSignal::new(document.clone()),
            state: ArcRwSignal::new(SaveState::Saved),
            slot,
            link: Arc::new(Mutex::new(Link { replica: Replica::new(document), ..Link::default() })),
            line: Arc::default(),
        };
        let this = autosave.clone();
        Effect::new(move |_| {
            this.link().stash.look(&this.slot.storage_name());
            if this.link().stash.left().is_some() {
                this.sync_in(Duration::ZERO);
            }
            let this = this.clone();
            on_cleanup(move || {
                let mut link = this.link();
                (link.closed, link.editor) = (true, None);
            });
        });
        let this = autosave.clone();
        browser::on_window(leptos::ev::pagehide, move |_| _ = this.stash());
        let (this, keeper) = (autosave.clone(), autosave.clone());
        browser::guard_unload_keeping(move || !this.link().replica.is_saved(), move || keeper.stash());
        autosave
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock()
    }

    /// The text may have changed while the editor was loading.
    pub fn attach(&self, editor: SendWrapper<browser::Editor>) {
        let (shown, text) = (editor.text(), self.text.get_untracked());
        self.link().editor = Some(editor);
        if shown != text {
            self.show(&shown, &Other { text, typed: None });
        }
    }

    /// The revision that the editor shows, unless it has unsaved typing.
    pub fn revision_shown(&self) -> Option<i32> {
        let replica = &self.link().replica;
        replica.is_saved().then_some(replica.stored().revision)
    }

    pub fn set_company(&self, has_company: bool) {
        self.link().has_company = has_company;
    }

    /// The editor's selection, unless it has unsaved typing.
    pub fn caret(&self) -> Option<Caret> {
        let (revision, link) = (self.revision_shown()?, self.link());
        let Ends { anchor, head } = serde_json::from_str(&link.editor.as_ref()?.selection()).ok()?;
        let [anchor, head] = [anchor, head].map(|at| offsets::byte_offsets(link.replica.text())(at));
        Some(Caret { revision, anchor, head })
    }

    /// Where carets are in the editor. `None` for one that is not of the stored revision.
    pub fn in_editor(&self, carets: &[Caret]) -> Vec<Option<Ends>> {
        let replica = &self.link().replica;
        let (text, mut offset) = (replica.text(), editor_offsets(replica.text()));
        let mut placed = |at| offset(text.floor_char_boundary(replica.shown_at(at)));
        let ends = |caret: &Caret| {
            (caret.revision == replica.stored().revision)
                .then(|| Ends { anchor: placed(caret.anchor), head: placed(caret.head) })
        };
        carets.iter().map(ends).collect()
    }

    /// The marks and offers, in the text behind the editor.
    pub fn marked(&self) -> Document {
        self.link().replica.shown()
    }

    pub fn typed(&self, changes: Vec<Change>) {
        let mut link = self.link();
        let splices = offsets::splices_of(changes, link.replica.text());
        link.replica.type_in(&splices, browser::random_id);
        let text = with_line_feeds(link.replica.text());
        drop(link);
        self.text.set(text);
        self.save_soon();
    }

    /// Adds blocks at the end, as if they were typed.
    pub fn append(&self, addition: &str) {
        let before = self.text.get_untracked();
        let text = document::append(&before, addition);
        let end = editor_offsets(&before)(before.len());
        self.typed(vec![Change { from: end, to: end, insert: text[before.len()..].into() }]);
        self.show(&before, &Other { text, typed: None });
    }

    fn save_soon(&self) {
        if self.state.get_untracked() == SaveState::Saved {
            self.state.set(SaveState::Saving);
        }
        self.sync_in(self.pause());
    }

    fn pause(&self) -> Duration {
        if self.link().has_company { SAVE_IN_COMPANY_AFTER } else { SAVE_AFTER }
    }

    /// The editor calls back, so the link must be free.
    fn show(&self, before: &str, other: &Other) {
        self.text.set(with_line_feeds(&other.text));
        let editor = self.link().editor.clone();
        if let Some(editor) = editor {
            let selection = serde_json::from_str(&editor.selection()).unwrap_or_default();
            editor.update(&serde_json::json!(Update::of(before, other, selection)).to_string());
        }
    }

    /// Changes the replica, and shows what that did to its text.
    fn change(&self, change: impl FnOnce(&mut Replica) -> Result<Option<Other>, OutOfStep>) -> AppResult<()> {
        let before = self.link().replica.text().to_owned();
        let other = change(&mut self.link().replica).map_err(out_of_step)?;
        other.filter(|other| other.text != before).inspect(|other| self.show(&before, other));
        Ok(())
    }

    fn publish_stored(&self) {
        let stored = self.link().replica.stored().clone();
        if stored != *self.stored.read_untracked() {
            self.stored.set(stored);
        }
    }

    /// Of a revision, from the stream.
    pub fn heard(&self, step: &Step) {
        let is_new = step.revision > self.link().replica.stored().revision;
        let taken = self.change(|replica| replica.take(step));
        self.publish_stored();
        if taken.is_err() || (is_new && !step.typed) {
            self.marks_changed();
        }
    }

    pub fn marks_changed(&self) {
        self.link().is_behind = true;
        // Typing is sent when its timer says so; that round also fetches what is new.
        self.sync_in(Duration::ZERO);
    }

    /// For a change that the server makes to the document: typing goes before it, and its result is fetched.
    pub async fn around(&self, change: impl Future<Output = AppResult<()>>) -> AppResult<()> {
        self.sync().await?;
        change.await?;
        self.link().is_behind = true;
        self.sync().await
    }

    fn sync_in(&self, delay: Duration) {
        if !std::mem::replace(&mut self.link().scheduled, true) {
            let this = self.clone();
            let run = async move {
                this.link().scheduled = false;
                let _ = this.sync().await;
            };
            set_timeout(move || spawn_local(run), delay);
        }
    }

    /// Sends all that has been typed, and takes in what is new.
    pub async fn sync(&self) -> AppResult<()> {
        let _line = self.line.lock().await;
        let outcome = self.exchange().await;
        self.publish_stored();
        // An older stash would only send again what has been saved since.
        let is_stashed = self.link().stash.is_in_use();
        let is_kept = !(is_stashed || outcome.is_err()) || self.stash();
        let mut link = self.link();
        let (is_saved, closed) = (link.replica.is_saved(), link.closed);
        let has_more = link.is_behind || (!closed && link.stash.left().is_some());
        drop(link);
        match &outcome {
            Ok(()) if !is_saved => self.sync_in(self.pause()),
            Ok(()) if has_more => self.sync_in(Duration::ZERO),
            Err(error) if error.can_wait() && !(closed && is_kept) => self.sync_in(RETRY_AFTER),
            _ => {}
        }
        let state = match outcome.clone() {
            Ok(()) if is_saved => SaveState::Saved,
            Ok(()) => SaveState::Saving,
            Err(cause) => SaveState::Failed { cause, is_kept },
        };
        if state != self.state.get_untracked() {
            self.state.set(state);
        }
        outcome
    }

    async fn exchange(&self) -> AppResult<()> {
        self.take_over_unsaved().await?;
        let sealed: Vec<_> = self.link().replica.seal().iter().map(|save| save.save_id.clone()).collect();
        for save_id in sealed {
            // The stream may have confirmed it meanwhile.
            let save = self.link().replica.first().filter(|first| first.save_id == save_id).cloned();
            if let Some(save) = save {
                self.send(save).await?;
            }
        }
        if std::mem::take(&mut self.link().is_behind) {
            let (thread, revision) = (self.slot.ensure().await?, self.link().replica.stored().revision);
            self.take_in(catch_up(thread, revision).await.inspect_err(|_| self.link().is_behind = true)?)?;
        }
        Ok(())
    }

    async fn send(&self, save: Save) -> AppResult<()> {
        let (base, save_id) = (self.link().replica.stored().revision, save.save_id.clone());
        let answer = save_typing(self.slot.ensure().await?, base, save).await;
        if matches!(answer, Err(AppError::TooLarge(_) | AppError::Invalid(_))) {
            self.link().replica.refused();
        }
        self.take_in(answer?)?;
        self.change(|replica| Ok(replica.answered(&save_id)))
    }

    fn take_in(&self, News { steps, marks }: News) -> AppResult<()> {
        steps.iter().try_for_each(|step| self.change(|replica| replica.take(step)))?;
        let mut link = self.link();
        link.is_behind |= marks.is_some_and(|marks| !link.replica.take_marks(marks));
        Ok(())
    }

    /// Says whether all that is unsaved is kept.
    fn stash(&self) -> bool {
        let link = &mut *self.link();
        if link.replica.is_saved() {
            link.stash.clear();
            return true;
        }
        let unsaved = Unsaved::Saves { revision: link.replica.stored().revision, saves: link.replica.seal().to_vec() };
        link.stash.keep(&self.slot.storage_name(), &unsaved)
    }

    /// What another tab has left, once this one has no typing of its own.
    async fn take_over_unsaved(&self) -> AppResult<()> {
        let is_free = || self.revision_shown().is_some() && !self.link().closed;
        let left = self.link().stash.left();
        match left.filter(|_| is_free()) {
            None => {}
            Some((key, Unsaved::Saves { revision, saves })) => match self.replica_with(revision, saves).await? {
                Some(_) if !is_free() => {}
                Some(replica) => {
                    self.link().is_behind |= replica.stored().revision < self.stored.read_untracked().revision;
                    self.link().stash.take_over(key);
                    let text = replica.text().to_owned();
                    self.change(|own| {
                        *own = replica;
                        Ok(Some(Other { text, typed: None }))
                    })?;
                    self.state.set(SaveState::Saving);
                }
                None => self.link().stash.pass_over(&key),
            },
            Some((key, Unsaved::Whole { text, mut base, unanswered })) => {
                let thread = self.slot.ensure().await?;
                for text in unanswered.into_iter().chain([text]) {
                    save_whole_text(thread, text.clone(), std::mem::replace(&mut base, Base::Text(text))).await?;
                }
                self.link().stash.take_over(key);
                self.link().is_behind = true;
            }
        }
        Ok(())
    }

    /// The present document, with saves that were made from an earlier revision. `None` if it never had that one.
    async fn replica_with(&self, revision: i32, saves: Vec<Save>) -> AppResult<Option<Replica>> {
        let stored = self.stored.get_untracked();
        if revision == stored.revision {
            return Ok(Replica::with_saves(stored, saves));
        }
        let thread = self.slot.ensure().await?;
        let mut replica = match load_document(thread, revision).await {
            Err(AppError::NotFound(_)) => None,
            earlier => Replica::with_saves(earlier?, saves),
        };
        if let Some(replica) = &mut replica {
            let News { steps, marks } = catch_up(thread, revision).await?;
            steps.iter().try_for_each(|step| replica.take(step).map(drop)).map_err(out_of_step)?;
            marks.map(|marks| replica.take_marks(marks));
        }
        Ok(replica)
    }
}
