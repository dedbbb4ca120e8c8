//! A list that drops from an icon, and closes when something in it is chosen.

use leptos::html;
use leptos::prelude::*;

use super::Icon;

/// A box to tick, which leaves the list open.
#[component]
pub fn MenuChoice(label: &'static str, is_on: RwSignal<bool>) -> impl IntoView {
    view! {
        <label class="word-choice" on:click=|event| event.stop_propagation()>
            <input type="checkbox" prop:checked=is_on on:change=move |event| is_on.set(event_target_checked(&event)) />
            {label}
        </label>
    }
}

/// `name` is its id and class. `label` names the button, and `list_label` the list.
#[component]
pub fn Menu(
    name: &'static str,
    icon: icondata_core::Icon,
    label: &'static str,
    list_label: &'static str,
    /// The button shows its label beside the icon.
    #[prop(optional)]
    labelled: bool,
    /// Follows whether the list is open.
    #[prop(optional)]
    is_open: RwSignal<bool>,
    children: Children,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    view! {
        <button type="button" class="icon-button" aria-label=label title=label popovertarget=name>
            <Icon icon />
            {labelled.then_some(label)}
        </button>
        <div
            id=name
            class=format!("menu {name}")
            role="group"
            aria-label=list_label
            popover="auto"
            node_ref=list
            on:toggle=move |event| is_open.set(event_target::<web_sys::Element>(&event).matches(":popover-open").unwrap_or(false))
            on:click=move |_| _ = list.get_untracked().map(|list| list.hide_popover())
        >
            {children()}
        </div>
    }
}
