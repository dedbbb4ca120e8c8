//! Where the user writes. The text stays until the server has stored it.

use icondata_lu as icons;
use leptos::ev::{ClipboardEvent, KeyboardEvent};
use leptos::html;
use leptos::prelude::*;

use super::attachments::{AttachButton, StagedFiles, Tray};
use super::unsent::Unsent;
use crate::domain::chat::thread::TurnRequest;
use crate::ui::browser;
use crate::ui::state::uploads::As;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Icon, IconButton, UploadList};

#[component]
pub fn Composer(
    /// The element holds the text, so that what was typed before the wasm arrived is kept.
    field: NodeRef<html::Textarea>,
    tray: Tray,
    #[prop(into)] on_sent: Callback<()>,
) -> impl IntoView {
    let workspace = Workspace::of_page();
    if !workspace.has_model {
        return view! { <NoModel /> }.into_any();
    }
    let unsent = Unsent::new(field, workspace);
    browser::guard_unload(move || !tray.is_empty());
    let (design, sending, error) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(None::<String>));
    let not_ready = browser::not_ready();
    Effect::new(move |_| {
        field
            .get()
            .filter(|_| workspace.thread.get_untracked().is_none() && browser::matches_media("(pointer: fine)"))
            .map(|field| field.focus())
    });

    let send = move || {
        let (Some(field), Some((files, attachments))) = (field.get_untracked(), tray.uploads()) else { return };
        let text = field.value();
        if (text.trim().is_empty() && files.is_empty()) || sending.get_untracked() {
            return;
        }
        sending.set(true);
        unsent.sending();
        workspace.tasks.spawn(async move {
            let (design, selection) = (Some(design.get_untracked()), workspace.selection.get_untracked());
            let sent = workspace
                .send(TurnRequest { text: text.clone(), design, selection, attachments, ..TurnRequest::default() })
                .await;
            if sent.is_ok() {
                tray.remove(&files);
                field.set_value(field.value().strip_prefix(&text).unwrap_or(&field.value()));
                unsent.sent();
                on_sent.run(());
            }
            error.set(sent.err().map(|error| error.to_string()));
            sending.set(false);
        });
    };
    let key = move |event: KeyboardEvent| {
        if browser::sends(&event) {
            event.prevent_default();
            send();
        }
    };
    let paste = move |event: ClipboardEvent| {
        if tray.add(browser::files(pasted_files(&event)), false) {
            event.prevent_default();
        }
    };
    let running = Memo::new(move |_| workspace.is_running());
    let action = move || if running.get() { "Stop" } else { "Send" };
    view! {
        {move || error.get().map(|message| view! { <Banner message /> })}
        <div class="composer edits">
            <AboutSelection /> <UploadList kind=As::Dataset in_chat=true /> <UploadList kind=As::Source in_chat=true /> <StagedFiles tray />
            <textarea
                aria-label="Message"
                placeholder=move || if design.get() { "Describe the page to design…" } else { "Ask for anything…" }
                rows="2"
                node_ref=field
                on:input=move |_| unsent.keep_soon()
                on:keydown=key
                on:paste=paste
            ></textarea> <div class="composer-row">
                <AttachButton tray />
                <button
                    type="button"
                    class="switch"
                    role="switch"
                    title="Ask for one polished, self-contained page"
                    aria-checked=move || design.get().to_string()
                    on:click=move |_| design.set(!design.get_untracked())
                >
                    <Icon icon=icons::LuPalette />
                    "Design mode"
                </button>
                <ModelPicker />
                <Show when=move || running.get()>
                    <IconButton class="send-after" icon=icons::LuListEnd label="Add to the queue" on_press=move |()| send() />
                </Show>
                <button
                    type="button"
                    class="send"
                    class:stop=running
                    aria-label=action
                    title=action
                    disabled=move || not_ready.get() || (sending.get() && !running.get())
                    on:click=move |_| if running.get_untracked() { workspace.stop() } else { send() }
                >
                    <Icon icon=Signal::derive(move || if running.get() { icons::LuSquare } else { icons::LuArrowUp }) />
                </button>
            </div>
        </div>
    }
    .into_any()
}

/// Office programs put a picture of the copied text beside it, which is no file of the user's.
fn pasted_files(event: &ClipboardEvent) -> Option<web_sys::FileList> {
    let data = event.clipboard_data()?;
    let has = |media_type: &str| data.types().includes(&media_type.into(), 0);
    data.files().filter(|_| !(has("text/html") && has("text/plain")))
}

#[component]
fn AboutSelection() -> impl IntoView {
    let selection = Workspace::of_page().selection;
    move || {
        let excerpt = selection.read().as_ref()?.excerpt();
        Some(view! {
            <div class="about-selection">
                <q dir="auto">{excerpt}</q>
                <IconButton icon=icons::LuX label="Leave out the selection" on_press=move |()| selection.set(None) />
            </div>
        })
    }
}

/// A new chat starts with the model that was picked last in this browser.
#[component]
fn ModelPicker() -> impl IntoView {
    let Workspace { models, model, messages, .. } = Workspace::of_page();
    Effect::new(move |_| {
        let remembered = browser::recall("model").filter(|label| models.read_value().contains(label));
        remembered.filter(|_| messages.read_untracked().is_empty()).map(|label| model.set(Some(label)))
    });
    let pick = move |event| {
        let label = event_target_value(&event);
        browser::remember("model", Some(&label));
        model.set(Some(label));
    };
    let option = move |label: String| {
        let value = Some(label.clone());
        view! {
            <option value=label.clone() selected=move || *model.read() == value>
                {label.clone()}
            </option>
        }
    };
    view! {
        <select class="select model-picker" aria-label="Model" title=move || model.get() on:change=pick>
            {models.get_value().into_iter().map(option).collect_view()}
        </select>
    }
}

#[component]
fn NoModel() -> impl IntoView {
    view! {
        <div class="no-model" role="note">
            <h2>
                <Icon icon=icons::LuPlug />
                "Connect a model to chat"
            </h2>
            <p>
                "If you are the admin, add one in Settings, or start Tandem with TANDEM_PROVIDER, TANDEM_BASE_URL and TANDEM_MODEL set. The document works without one."
            </p>
            <a class="button primary" href="/settings">
                "Open Settings"
            </a>
        </div>
    }
}
