//! The document's toolbar: formatting, find, the outline, and opening a file.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;

use super::embeds::InsertMenu;
use super::export::ExportButtons;
use crate::domain::document::offsets::editor_offsets;
use crate::domain::document::outline;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::ui::browser;
use crate::ui::deferred::{Parts, deferred};
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{CopyButton, EditorHandle, Icon, IconButton, Tabs};

/// Each with its name in `js/editor/commands.ts`.
const FORMATS: [(&str, &str, icondata_core::Icon); 9] = [
    ("heading", "Heading", icons::LuHeading),
    ("bold", "Bold", icons::LuBold),
    ("italic", "Italic", icons::LuItalic),
    ("code", "Code", icons::LuCode),
    ("link", "Link", icons::LuLink),
    ("bullets", "Bulleted list", icons::LuList),
    ("numbers", "Numbered list", icons::LuListOrdered),
    ("tasks", "Task list", icons::LuListTodo),
    ("quote", "Quote", icons::LuTextQuote),
];

#[component]
pub fn Toolbar(
    editor: EditorHandle,
    text: RwSignal<String>,
    reading: RwSignal<bool>,
    tinted: RwSignal<bool>,
) -> impl IntoView {
    let command = move |(name, label, icon): (&'static str, &'static str, icondata_core::Icon)| {
        view! { <IconButton icon label on_press=move |()| _ = editor.get_untracked().map(|editor| editor.command(name)) /> }
    };
    view! {
        <div class="toolbar document-toolbar">
            <Tabs
                label="Document view"
                options=vec!["Write", "Read"]
                chosen=Signal::derive(move || usize::from(reading.get()))
                on_choose=move |index| reading.set(index == 1)
            />
            <div class="tool-group formats" role="group" aria-label="Format" hidden=reading>
                {FORMATS.map(command)}
                <InsertMenu editor />
            </div>
            <div class="tool-group document-tools" hidden=reading>
                {command(("find", "Find and replace", icons::LuSearch))}
                <Outline editor text />
                <IconButton
                    icon=icons::LuUsers
                    label="Who wrote this"
                    pressed=tinted
                    on_press=move |()| tinted.set(!tinted.get_untracked())
                />
                <OpenFile editor />
            </div>
            <CopyButton label="Copy document" text=move |()| text.get_untracked() />
            <ExportButtons />
        </div>
    }
}

#[component]
fn Outline(editor: EditorHandle, text: RwSignal<String>) -> impl IntoView {
    let (menu, open) = (NodeRef::<html::Nav>::new(), RwSignal::new(false));
    let entries = move |parts: &Parts| {
        let text = text.read();
        let mut offset = editor_offsets(&text);
        let entry = |heading: outline::Heading| {
            let at = offset(heading.at);
            let go = move |_| {
                _ = (
                    menu.get_untracked().map(|menu| menu.hide_popover()),
                    editor.get_untracked().map(|editor| editor.go_to(at)),
                )
            };
            view! {
                <button type="button" dir="auto" data-level=heading.level on:click=go>
                    {heading.text}
                </button>
            }
        };
        let entries: Vec<_> = (parts.headings)(&text).into_iter().map(entry).collect();
        (entries.is_empty().then(|| view! { <p class="hint">"Headings will be listed here."</p> }), entries).into_any()
    };
    let shown = move || {
        open.get().then(|| {
            text.track();
            deferred(entries)
        })
    };
    view! {
        <button type="button" class="icon-button" aria-label="Outline" title="Outline" popovertarget="outline">
            <Icon icon=icons::LuTableOfContents />
        </button>
        <nav
            id="outline"
            class="outline"
            aria-label="Outline"
            popover="auto"
            node_ref=menu
            on:toggle=move |event| {
                open.set(event_target::<web_sys::Element>(&event).matches(":popover-open").unwrap_or(false))
            }
        >
            {shown}
        </nav>
    }
}

/// It replaces the text as typing would, so Undo and the history both lead back.
#[component]
fn OpenFile(editor: EditorHandle) -> impl IntoView {
    let (input, tasks) = (NodeRef::<html::Input>::new(), Tasks::new());
    let chosen = move || {
        let input = input.get_untracked()?;
        let file = input.files()?.get(0)?;
        input.set_value("");
        tasks.attempt(async move {
            text_of(&file).await.map(|text| _ = editor.get_untracked().map(|editor| editor.load(&text)))
        });
        Some(())
    };
    view! {
        <IconButton
            icon=icons::LuFolderOpen
            label="Open a file"
            on_press=move |()| _ = input.get_untracked().map(|input| input.click())
        />
        <input
            type="file"
            accept=".md,.markdown,.txt,text/markdown,text/plain"
            aria-label="File to open"
            hidden
            node_ref=input
            on:change=move |_| _ = chosen()
        />
    }
}

async fn text_of(file: &web_sys::File) -> AppResult<String> {
    limits::DOCUMENT.check(file.size() as usize)?;
    let refused = |why: &str| AppError::Invalid(format!("{} {why} The document was not changed.", file.name()));
    match browser::read_text(file).await.ok().and_then(|text| text.as_string()) {
        None => Err(refused("could not be read.")),
        Some(text) if text.contains(['\0', '\u{fffd}']) => {
            Err(refused("is not UTF-8 text. Save it as UTF-8, and open it again."))
        }
        Some(text) if text.trim().is_empty() => Err(refused("is empty.")),
        Some(text) => Ok(text),
    }
}
