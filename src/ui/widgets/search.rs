//! A search box.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;

use super::Icon;
use crate::ui::state::tasks::Tasks;

/// Searches when typing pauses.
#[component]
pub fn SearchField(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_search: Callback<String>,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let typed = RwSignal::new(None);
    Effect::new(move |_| typed.get().map(|text| Tasks::new().after_pause(async move { on_search.run(text) })));
    // Back and forward change the value from outside. While the user types, the box is ahead of it.
    Effect::new(move |_| {
        let (value, input) = (value.get(), input.get());
        input.filter(|input| !input.matches(":focus").unwrap_or(false)).map(|input| input.set_value(&value))
    });
    view! {
        <label class="search">
            <Icon icon=icons::LuSearch />
            <input
                type="search"
                aria-label=label
                placeholder=label
                value=value.get_untracked()
                node_ref=input
                on:input=move |event| typed.set(Some(event_target_value(&event)))
            />
        </label>
    }
}
