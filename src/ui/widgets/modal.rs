//! A `<dialog>` that follows a signal.

use leptos::html;
use leptos::prelude::*;

/// The dialog that takes this reference is shown, as a modal, while `is_open` holds.
/// Its `on:cancel` must end that. `close` will not do: it comes a frame or more after Esc, when the
/// user may have opened the dialog again.
pub fn modal(is_open: impl Fn() -> bool + 'static) -> NodeRef<html::Dialog> {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), is_open()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    dialog
}
