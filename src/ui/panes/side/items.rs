//! The parts of the brief's lists. Each changes one item, so that nobody overwrites another's.

use icondata_lu as icons;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use crate::domain::chat::brief::{Brief, BriefChange, Preference, Strength, Todo};
use crate::domain::error::AppResult;
use crate::domain::limits::BRIEF_TEXT_CHARS;
use crate::ui::browser;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{IconButton, RenameField};

type Sending = std::pin::Pin<Box<dyn Future<Output = AppResult<()>>>>;

/// A brief, and the way to change it.
#[derive(Clone, Copy)]
pub struct Editable {
    pub brief: RwSignal<Brief>,
    send: Callback<BriefChange, Sending>,
    tasks: Tasks,
}

impl Editable {
    pub fn new<F>(brief: RwSignal<Brief>, send: impl Fn(BriefChange) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = AppResult<()>> + 'static,
    {
        Self { brief, send: Callback::new(move |change| Box::pin(send(change)) as Sending), tasks: Tasks::new() }
    }

    pub fn change(self, change: BriefChange) {
        self.tasks.attempt(self.send.run(change));
    }

    /// The item as it is now. One that is being removed keeps its last state.
    fn item<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        first: T,
        find: impl Fn(&Brief) -> Option<&T> + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |last| find(&self.brief.read()).or(last).unwrap_or(&first).clone())
    }
}

#[component]
pub fn Preferences(of: Editable, label: &'static str, add_label: &'static str) -> impl IntoView {
    let row = move |first: Preference| {
        let id = first.id;
        let item = of.item(first, move |brief| brief.preferences.iter().find(|item| item.id == id));
        let is_must = move || item.read().strength == Strength::Must;
        let toggle = move |_| {
            of.change(BriefChange::SetStrength {
                id,
                strength: if is_must() { Strength::Prefer } else { Strength::Must },
            })
        };
        view! {
            <li class="brief-item" class:suggested=move || item.read().suggested>
                <button
                    type="button"
                    class="strength"
                    class:must=is_must
                    title="Switch between Must and Prefer"
                    on:click=toggle
                >
                    {move || if is_must() { "Must" } else { "Prefer" }}
                </button>
                <Words of id text=Signal::derive(move || item.read().text.clone()) />
                <Show when=move || item.read().suggested>
                    <p class="suggestion">
                        "Suggested from your edits"
                        <button
                            type="button"
                            class="button small"
                            on:click=move |_| of.change(BriefChange::Accept { id })
                        >
                            "Accept"
                        </button>
                    </p>
                </Show>
            </li>
        }
    };
    view! {
        <ul class="brief-list" aria-label=label>
            <For each=move || of.brief.read().preferences.clone() key=|item| item.id children=row />
        </ul>
        <Adder
            of
            label=add_label
            change=|text| BriefChange::AddPreference {
                text,
                strength: Strength::Prefer,
                suggested: false,
            }
        />
    }
}

#[component]
pub fn Todos(of: Editable) -> impl IntoView {
    let row = move |first: Todo| {
        let id = first.id;
        let item = of.item(first, move |brief| brief.todos.iter().find(|item| item.id == id));
        let (text, done) = (Signal::derive(move || item.read().text.clone()), move || item.read().done);
        view! {
            <li class="brief-item" class:done=done>
                <input
                    type="checkbox"
                    aria-label=text
                    checked=done
                    prop:checked=done
                    on:change=move |event| {
                        of
                            .change(BriefChange::SetDone {
                                id,
                                done: event_target_checked(&event),
                            })
                    }
                />
                <Words of id text />
            </li>
        }
    };
    view! {
        <ul class="brief-list" aria-label="To do">
            <For each=move || of.brief.read().todos.clone() key=|item| item.id children=row />
        </ul>
        <Adder of label="Add a to-do" change=|text| BriefChange::AddTodo { text, done: false } />
    }
}

#[component]
fn Words(of: Editable, id: u32, text: Signal<String>) -> impl IntoView {
    let editing = RwSignal::new(false);
    let done = move |text: Option<String>| {
        editing.set(false);
        text.into_iter().for_each(|text| of.change(BriefChange::Reword { id, text }));
    };
    let field = move || view! { <RenameField label="Item text" name=text.get_untracked() max_chars=BRIEF_TEXT_CHARS on_done=done /> };
    view! {
        <Show when=move || !editing.get() fallback=field>
            <button type="button" class="item-text" dir="auto" title="Edit" on:click=move |_| editing.set(true)>
                {text}
            </button>
        </Show>
        <IconButton
            icon=icons::LuX
            label=move || format!("Remove {}", text.get())
            on_press=move |()| of.change(BriefChange::Remove { id })
        />
    }
}

/// The text goes back in the field if it cannot be stored.
#[component]
fn Adder(of: Editable, label: &'static str, change: fn(String) -> BriefChange) -> impl IntoView {
    let field = NodeRef::<html::Input>::new();
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked().filter(|field| !field.value().trim().is_empty()) else { return };
        let text = field.value();
        field.set_value("");
        let sending = of.send.run(change(text.clone()));
        of.tasks.attempt(async move { sending.await.inspect_err(|_| field.set_value(&(text + &field.value()))) });
    };
    view! {
        <form class="brief-add" on:submit=add>
            <input
                aria-label=label
                placeholder=label
                dir="auto"
                maxlength=BRIEF_TEXT_CHARS
                disabled=browser::not_ready()
                node_ref=field
            />
        </form>
    }
}
