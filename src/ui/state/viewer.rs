//! Which artifact is open on a page. The URL has it too, so reload, back and forward work.

use leptos::prelude::*;
use send_wrapper::SendWrapper;

use super::dialogs::{Confirmations, Question};
use super::left_edit::LeftEdit;
use super::sharing::Sharing;
use super::tasks::Tasks;
use super::url::UrlQuery;
use crate::api::artifacts::{load_artifact, rename_artifact};
use crate::domain::artifact::{ArtifactView, Pick};
use crate::domain::concern::Lead;
use crate::domain::error::AppResult;
use crate::domain::ids::ArtifactId;
use crate::ui::browser;

/// What the user did, as opposed to what a turn did.
#[derive(Clone, Copy)]
pub enum Choice {
    Opened(ArtifactId),
    /// Closed the panel, to be back where they opened it.
    Dismissed,
    /// Went on to something else.
    Left,
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub pick: RwSignal<Option<Pick>>,
    /// `None` while it loads.
    pub shown: RwSignal<Option<AppResult<ArtifactView>>>,
    pub editing: RwSignal<bool>,
    /// While an edit has unsaved typing, the key under which the browser keeps it.
    pub unsaved_edit: StoredValue<Option<String>>,
    /// Set when the user opened it, and so expects the focus to go there.
    pub opener: RwSignal<Option<SendWrapper<web_sys::HtmlElement>>>,
    /// Whether the next change of URL is a step in the browser's history.
    chosen_by_user: StoredValue<bool>,
    on_choice: StoredValue<Option<Callback<Choice>>>,
    on_rename: StoredValue<Option<Callback<(ArtifactId, String)>>>,
    confirmations: Confirmations,
    pub tasks: Tasks,
}

pub fn pick_in(url: UrlQuery) -> Option<Pick> {
    Some(Pick { id: url.parse("artifact")?, version: url.parse("version") })
}

impl Viewer {
    /// `path` is the page's own. `loaded` saves a request where the page came with its artifact.
    pub fn new(path: Signal<String>, loaded: Option<ArtifactView>) -> Self {
        let url = UrlQuery::new();
        let viewer = Self {
            pick: RwSignal::new(untrack(|| pick_in(url))),
            shown: RwSignal::new(loaded.map(Ok)),
            editing: RwSignal::new(false),
            unsaved_edit: StoredValue::new(None),
            opener: RwSignal::new(None),
            chosen_by_user: StoredValue::new(false),
            on_choice: StoredValue::new(None),
            on_rename: StoredValue::new(None),
            confirmations: Confirmations::of_page(),
            tasks: Tasks::new(),
        };
        provide_context(viewer);
        viewer.mirror_in_url(url, path);
        Effect::new(move |_| {
            let pick = viewer.pick.get().filter(|pick| !viewer.shows(|view| pick.is(&view.artifact)))?;
            // Another version of the same artifact stays up meanwhile, so that its header keeps the focus.
            if !viewer.shows(|view| view.artifact.id == pick.id) {
                viewer.shown.set(None);
            }
            Tasks::new().spawn(async move { viewer.shown.set(Some(load_artifact(pick).await)) });
            Some(())
        });
        // The figures and citations in a text are kept current only while it is open.
        Effect::new(move |_| {
            if viewer.pick.read().is_none() && viewer.shows(|view| view.artifact.prose().is_some()) {
                viewer.shown.set(None);
            }
        });
        viewer.resume_edits();
        Sharing::of_page().on_lead(move |lead| match lead {
            Lead::Artifact(pick) => viewer.open(pick),
            Lead::Drawn(selector, nth) => browser::show_nth(&format!(".panel {selector}"), nth),
            Lead::Document(_) => {}
        });
        viewer
    }

    /// Back, or a link, can end an edit without asking. It goes on when its artifact is next opened.
    fn resume_edits(self) {
        let latest_shown = Memo::new(move |_| match (self.pick.get(), &*self.shown.read()) {
            (Some(pick), Some(Ok(view))) if pick == Pick::latest(view.artifact.id) && pick.is(&view.artifact) => {
                Some(pick.id)
            }
            _ => None,
        });
        Effect::new(move |_| {
            if latest_shown.get().is_some_and(|id| LeftEdit::of(id).is_some()) && !self.editing.get_untracked() {
                self.editing.set(true);
            }
        });
    }

    /// A page lingers while the next one loads, and must leave the URL alone by then.
    fn mirror_in_url(self, url: UrlQuery, path: Signal<String>) {
        Effect::new(move |earlier_path: Option<String>| {
            let (pick, path) = (self.pick.get(), path.get());
            if earlier_path == Some(untrack(|| url.path())) {
                let id = pick.map(|pick| pick.id.to_string()).unwrap_or_default();
                let version = pick.and_then(|pick| pick.version).map(|version| version.to_string()).unwrap_or_default();
                let by_user = self.chosen_by_user.try_update_value(std::mem::take).unwrap_or(false);
                url.go(&path, &[("artifact", id), ("version", version)], !by_user);
            }
            path
        });
        let in_url = Memo::new(move |_| pick_in(url));
        Effect::new(move |seen_before: Option<()>| {
            let pick = in_url.get();
            if seen_before.is_some() && untrack(|| url.path() == path.get() && pick != self.pick.get()) {
                self.editing.set(false);
                self.pick.set(pick);
            }
        });
    }

    fn shows(self, test: impl FnOnce(&ArtifactView) -> bool) -> bool {
        matches!(&*self.shown.read_untracked(), Some(Ok(view)) if test(view))
    }

    pub fn on_choice(self, listener: impl Fn(Choice) + Send + Sync + 'static) {
        self.on_choice.set_value(Some(Callback::new(listener)));
    }

    /// For a list that shows titles.
    pub fn keep_titles(self, listener: impl Fn(ArtifactId, String) + Send + Sync + 'static) {
        self.on_rename.set_value(Some(Callback::new(move |(id, title)| listener(id, title))));
    }

    pub fn open(self, pick: Pick) {
        let opener = browser::focused().filter(|focused| !focused.matches(".panel *").unwrap_or(false));
        self.after_edit(move || {
            if let Some(opener) = opener {
                self.opener.set(Some(SendWrapper::new(opener)));
            }
            self.choose(Some(pick), Choice::Opened(pick.id));
        });
    }

    pub fn close(self, how: Choice) {
        self.after_edit(move || {
            self.choose(None, how);
            let opener = self.opener.try_update(Option::take).flatten().filter(|_| matches!(how, Choice::Dismissed));
            // Once the opener can be seen again.
            request_animation_frame(move || {
                if let Some(opener) = opener {
                    _ = opener.focus();
                }
            });
        });
    }

    fn choose(self, pick: Option<Pick>, choice: Choice) {
        self.chosen_by_user.set_value(true);
        self.pick.set(pick);
        self.on_choice.get_value().inspect(|listener| listener.run(choice));
    }

    /// Ends any edit, asking first if that would lose typing, and then goes on.
    pub fn after_edit(self, then: impl FnOnce() + 'static) {
        let go_on = move || {
            if self.editing.get_untracked() {
                self.editing.set(false);
            }
            then();
        };
        let Some(key) = self.unsaved_edit.get_value().filter(|_| self.editing.get_untracked()) else { return go_on() };
        let question = Question {
            title: "Discard your edit?",
            detail: "It has not been saved as a version.".into(),
            action: "Discard",
        };
        self.tasks.spawn(async move {
            if self.confirmations.ask(question).await {
                self.unsaved_edit.set_value(None);
                browser::remember(&key, None);
                go_on();
            }
        });
    }

    /// Shows what the stream brought, with no request.
    pub fn show(self, view: ArtifactView) {
        self.opener.set(None);
        self.pick.set(Some(Pick::latest(view.artifact.id)));
        self.shown.set(Some(Ok(view)));
    }

    pub fn hide(self) {
        self.pick.set(None);
    }

    /// Takes in a new version of the open artifact. Says whether it is now on show.
    pub fn follow(self, new: ArtifactView) -> bool {
        if !self
            .shows(|view| view.artifact.id == new.artifact.id && view.artifact.latest_version < new.artifact.version)
        {
            return self.shows(|view| view.artifact.id == new.artifact.id)
                && self.pick.get_untracked().is_some_and(|pick| pick.is(&new.artifact));
        }
        let follows = self.pick.get_untracked() == Some(Pick::latest(new.artifact.id)) && !self.editing.get_untracked();
        if let Some(Ok(shown)) = &mut *self.shown.write() {
            if follows {
                *shown = new;
            } else {
                (shown.artifact.latest_version, shown.versions) = (new.artifact.latest_version, new.versions);
            }
        }
        follows
    }

    /// After a change made in the panel.
    pub async fn show_latest(self, id: ArtifactId) -> AppResult<()> {
        let view = load_artifact(Pick::latest(id)).await?;
        if self.pick.get_untracked().is_some_and(|pick| pick.id == id) {
            self.editing.set(false);
            self.pick.set(Some(Pick::latest(id)));
            self.shown.set(Some(Ok(view)));
        }
        Ok(())
    }

    pub async fn rename(self, id: ArtifactId, title: String) -> AppResult<()> {
        let version = rename_artifact(id, title.clone()).await?;
        self.renamed(id, version, title);
        Ok(())
    }

    /// Here or elsewhere. Earlier versions keep the title they had.
    pub fn renamed(self, id: ArtifactId, version: i32, title: String) {
        let is_outdated =
            |view: &ArtifactView| Pick::at(id, version).is(&view.artifact) && view.artifact.name() != title;
        if self.shows(is_outdated)
            && let Some(Ok(shown)) = &mut *self.shown.write()
        {
            shown.artifact.title = Some(title.clone());
        }
        // Cards are the server's HTML.
        let card = format!(".card[data-artifact='{id}'][data-version='{version}'] .card-title");
        document().query_selector(&card).ok().flatten().inspect(|card| card.set_text_content(Some(&title)));
        self.on_rename.get_value().inspect(|listener| _ = listener.try_run((id, title)));
    }

    /// It was deleted, or hidden with its take. An edit with typing in it stays open.
    pub fn gone(self, id: ArtifactId) {
        let has_typing = self.editing.get_untracked() && self.unsaved_edit.read_value().is_some();
        if self.pick.get_untracked().is_some_and(|pick| pick.id == id) && !has_typing {
            self.editing.set(false);
            self.hide();
        }
    }
}
