//! What the command palette offers for a query: actions, chats and artifacts.

use icondata_lu as icons;
use leptos::prelude::*;

use super::{open_example, switch_theme};
use crate::api::artifacts::find_artifacts;
use crate::api::threads::list_threads;
use crate::domain::artifact::kind;
use crate::domain::document::finding::Passage;
use crate::domain::error::AppResult;
use crate::ui::browser;
use crate::ui::state::layout::{Pane, SideTab};
use crate::ui::state::palette::Palette;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Icon, passage};

/// Few, so that chats are in sight below them.
const MOST_ACTIONS: usize = 4;
const MOST_CHATS: usize = 6;

#[derive(Clone, PartialEq)]
enum Action {
    Visit(String),
    Example,
    Theme,
    Shortcuts,
    Write,
    Document,
    Side(SideTab),
}

#[derive(Clone, PartialEq)]
struct Choice {
    icon: icondata_core::Icon,
    name: String,
    /// What kind of thing it is.
    hint: &'static str,
    action: Action,
    found: Option<Passage>,
}

fn actions(query: &str, in_chat: bool) -> Vec<Choice> {
    let visit = |path: &str| Action::Visit(path.into());
    let of_chat = [
        (icons::LuMessageSquare, "Write a message", Action::Write),
        (icons::LuFileText, "Edit the document", Action::Document),
        (icons::LuTarget, "Show the brief", Action::Side(SideTab::Brief)),
        (icons::LuBookOpen, "Search this chat's sources", Action::Side(SideTab::Sources)),
        (icons::LuFileSpreadsheet, "Show this chat's data", Action::Side(SideTab::Data)),
        (icons::LuHistory, "Show this chat's history", Action::Side(SideTab::History)),
    ];
    let anywhere = [
        (icons::LuSquarePen, "New chat", visit("/")),
        (icons::LuShapes, "Artifacts", visit("/artifacts")),
        (icons::LuSettings, "Settings", visit("/settings")),
        (icons::LuKeyboard, "Keyboard shortcuts", Action::Shortcuts),
        (icons::LuStar, "Starred messages", visit("/library")),
        (icons::LuFolder, "Projects", visit("/projects")),
        (icons::LuInbox, "Inbox", visit("/inbox")),
        (icons::LuSunMoon, "Switch theme", Action::Theme),
        (icons::LuCompass, "Open the example", Action::Example),
    ];
    let all = anywhere.into_iter().chain(of_chat.into_iter().filter(|_| in_chat));
    let choice =
        |(icon, name, action): (_, &str, _)| Choice { icon, name: name.into(), hint: "Action", action, found: None };
    all.filter(|(_, name, _)| fits(name, query)).take(MOST_ACTIONS).map(choice).collect()
}

fn fits(name: &str, query: &str) -> bool {
    query.split_whitespace().all(|word| name.to_lowercase().contains(&word.to_lowercase()))
}

async fn search(query: String) -> AppResult<Vec<Choice>> {
    let (mut chats, artifacts) =
        futures::try_join!(list_threads(None, query.clone(), None), find_artifacts(query.clone()))?;
    chats.items.sort_by_cached_key(|chat| !fits(&chat.title, &query));
    let chats = chats.items.into_iter().take(MOST_CHATS).map(|chat| Choice {
        icon: icons::LuMessageSquare,
        action: Action::Visit(chat.path()),
        name: chat.title,
        hint: "Chat",
        found: chat.passage,
    });
    let artifacts = artifacts.into_iter().map(|artifact| Choice {
        icon: kind::icon(&artifact.artifact_type),
        name: artifact.name(),
        action: Action::Visit(format!("/c/{}?artifact={}", artifact.thread_id, artifact.id)),
        hint: "Artifact",
        found: None,
    });
    Ok(chats.chain(artifacts).collect())
}

fn act(action: Action, palette: Palette, workspace: Option<Workspace>) {
    palette.open.set(false);
    let focus = |selector| browser::focus_soon(document().document_element(), selector);
    match (action, workspace) {
        (Action::Visit(path), _) => palette.url.visit(path),
        (Action::Example, _) => open_example(palette.tasks, palette.url),
        (Action::Theme, _) => _ = switch_theme(),
        (Action::Shortcuts, _) => palette.sheet_open.set(true),
        (Action::Write, Some(workspace)) => {
            workspace.layout.reveal(Pane::Chat);
            focus(".composer textarea");
        }
        (Action::Document, Some(workspace)) => {
            workspace.show_document();
            focus(".document .cm-content");
        }
        (Action::Side(tab), Some(workspace)) => {
            workspace.show_side_tabs();
            workspace.side_tab.set(tab);
            focus(".side-pane .pane-head [aria-pressed=true]");
        }
        (_, None) => {}
    }
}

#[component]
pub fn Choices(palette: Palette) -> impl IntoView {
    let (Palette { query, marked, entered, .. }, workspace) = (palette, use_context::<Workspace>());
    // With the query that it answers.
    let found = RwSignal::new(None::<(String, AppResult<Vec<Choice>>)>);
    Effect::new(move |_| {
        let (query, tasks) = (query.get(), Tasks::new());
        let is_typed = !query.is_empty();
        let find = async move { found.set(Some((query.clone(), search(query).await))) };
        if is_typed { tasks.after_pause(find) } else { tasks.spawn(find) }
    });
    let current = Memo::new(move |_| found.get().filter(|(asked, _)| *asked == *query.read()).map(|(_, found)| found));
    let choices = Memo::new(move |_| {
        let found = current.get().and_then(Result::ok).unwrap_or_default();
        [actions(&query.read(), workspace.is_some()), found].concat()
    });
    Effect::new(move |_| {
        let (choices, nth) = (choices.get(), marked.get());
        let wrapped = nth.checked_rem_euclid(choices.len() as isize).unwrap_or(0);
        if wrapped != nth {
            marked.set(wrapped);
        } else if let Some(choice) = choices.get(nth as usize).filter(|_| entered.get()) {
            entered.set(false);
            act(choice.action.clone(), palette, workspace);
        } else if let Some(row) = document().get_element_by_id(&format!("palette-choice-{nth}")) {
            row.scroll_into_view_with_bool(false);
        }
    });
    let row = move |(nth, Choice { icon, name, hint, action, found }): (isize, Choice)| {
        view! {
            <li
                role="option"
                id=format!("palette-choice-{nth}")
                aria-selected=move || (marked.get() == nth).to_string()
                on:click=move |_| act(action.clone(), palette, workspace)
            >
                <Icon icon />
                <span dir="auto">{name} {found.map(passage)}</span>
                <small>{hint}</small>
            </li>
        }
    };
    let note = move || match current.get() {
        Some(Err(error)) => error.to_string(),
        _ if !choices.read().is_empty() => String::new(),
        Some(_) => "Nothing matches. Try other words.".into(),
        None => "Searching…".into(),
    };
    view! {
        <ul id="palette-choices" role="listbox" aria-label="Choices">
            {move || (0..).zip(choices.get()).map(row).collect_view()}
        </ul>
        <p role="status">{note}</p>
    }
}
