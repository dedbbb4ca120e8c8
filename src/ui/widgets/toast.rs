//! Tells the user that something they asked for has failed.

use icondata_lu as icons;
use leptos::html;
use leptos::prelude::*;

use super::{Icon, IconButton};
use crate::ui::state::dialogs::Notices;

#[component]
pub fn Toast() -> impl IntoView {
    let Notices(message) = use_context().unwrap_or_default();
    move || {
        let text = message.get()?;
        // As a popover, it is seen above an open dialog too.
        let toast = NodeRef::<html::Div>::new();
        Effect::new(move |_| toast.get().map(|toast| toast.show_popover()));
        Some(view! {
            <div class="toast" role="alert" popover="auto" node_ref=toast>
                <Icon icon=icons::LuCircleAlert />
                <p>{text}</p>
                <IconButton icon=icons::LuX label="Dismiss" on_press=move |()| message.set(None) />
            </div>
        })
    }
}
