//! Labelled form fields.

use leptos::prelude::*;

#[component]
pub fn Check(
    #[prop(into)] label: String,
    checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <label>
            <input
                type="checkbox"
                prop:checked=checked
                on:change=move |event| on_change.run(event_target_checked(&event))
            />
            {label}
        </label>
    }
}

/// A list of `(value, text)` to pick from. It shows `chosen`, whatever was picked, until that changes.
pub fn select<T: Clone + PartialEq + Send + Sync + 'static>(
    label: impl Into<String>,
    options: Vec<(T, String)>,
    chosen: impl Fn() -> T + Send + Sync + 'static,
    on_choose: impl Fn(T) + 'static,
) -> AnyView {
    let (values, texts): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    let values = StoredValue::new(values);
    let chosen = Signal::derive(move || values.read_value().iter().position(|value| *value == chosen()));
    let choose = move |index: usize| _ = values.with_value(|values| values.get(index).cloned()).map(&on_choose);
    select_by_index(label.into(), texts, chosen, Box::new(choose))
}

fn select_by_index(
    label: String,
    texts: Vec<String>,
    chosen: Signal<Option<usize>>,
    on_choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let option = move |(index, text): (usize, String)| {
        view! {
            <option value=index prop:selected=move || chosen.get() == Some(index)>
                {text}
            </option>
        }
    };
    view! {
        <select
            class="select"
            aria-label=label
            on:change=move |event| _ = event_target_value(&event).parse().map(&on_choose)
        >
            {texts.into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// A [`select`] with its label in sight.
pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(T, String)>,
    chosen: impl Fn() -> T + Send + Sync + 'static,
    on_choose: impl Fn(T) + 'static,
) -> AnyView {
    let select = select(label, options, chosen, on_choose);
    view! { <label class="field">{label} {select}</label> }.into_any()
}

#[component]
pub fn TextField(
    label: &'static str,
    value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="field">
            {label} <input dir="auto" prop:value=value on:input=move |event| on_input.run(event_target_value(&event)) />
        </label>
    }
}
