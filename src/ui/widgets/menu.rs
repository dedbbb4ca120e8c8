//! A list that drops from an icon, and closes when something in it is chosen.

use leptos::html;
use leptos::prelude::*;

use super::Icon;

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
            on:click=move |_| _ = list.get_untracked().map(|list| list.hide_popover())
        >
            {children()}
        </div>
    }
}
