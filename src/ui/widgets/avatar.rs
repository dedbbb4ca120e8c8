//! A person's initials, in their colour.

use leptos::prelude::*;

use crate::domain::project::Person;

/// Their name stands beside it, or is given to what holds it.
#[component]
pub fn Avatar(person: Person, #[prop(into)] colour: Signal<usize>) -> impl IntoView {
    view! { <span class="avatar" data-colour=colour aria-hidden="true" data-initials=person.initials() title=person.name></span> }
}
