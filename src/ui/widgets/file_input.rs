//! The browser's dialog for choosing files, which any button can open.

use leptos::html;
use leptos::prelude::*;

use crate::ui::browser;

#[derive(Clone, Copy, Default)]
pub struct FileDialog(NodeRef<html::Input>);

impl FileDialog {
    pub fn open(self) {
        if let Some(input) = self.0.get_untracked() {
            input.click();
        }
    }
}

/// It is emptied after each choice, so that the same file can be chosen again.
#[component]
pub fn FileInput(
    dialog: FileDialog,
    label: &'static str,
    #[prop(optional)] accept: Option<&'static str>,
    #[prop(optional)] multiple: bool,
    #[prop(into)] on_choose: Callback<Vec<web_sys::File>>,
) -> impl IntoView {
    let chosen = move |_| {
        let Some(input) = dialog.0.get_untracked() else { return };
        let files = browser::files(input.files());
        input.set_value("");
        on_choose.run(files);
    };
    view! { <input type="file" aria-label=label accept=accept multiple=multiple hidden node_ref=dialog.0 on:change=chosen /> }
}
