//! A `<dialog>` that follows a signal.

use leptos::prelude::*;
use leptos::{ev, html};

/// The dialog that takes this reference is shown, as a modal, while `is_open` holds.
/// Esc calls `dismiss`, which must end that.
pub fn modal(is_open: impl Fn() -> bool + 'static, dismiss: impl Fn() + Copy + 'static) -> NodeRef<html::Dialog> {
    let dialog = NodeRef::<html::Dialog>::new();
    // Not `close`: it comes a frame or more after Esc, when the user may have opened the dialog again.
    let cancel = || ev::Custom::<web_sys::Event>::new("cancel");
    // The listener lasts while the effect holds it as its value.
    Effect::new(move |_| dialog.get().map(|dialog| dialog.on(cancel(), move |_| dismiss())));
    Effect::new(move || match (dialog.get(), is_open()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    dialog
}
