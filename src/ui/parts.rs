//! Which component each deferred part is. It lies above them all, so that `deferred` can lie below.

use leptos::prelude::*;

use crate::domain::document::outline;
use crate::ui::deferred::{self, Parts, Source};
use crate::ui::panel::ArtifactPanel;
use crate::ui::panes::{chat, side};
use crate::ui::{comments, data, last_look, moving, nav, pages, share, sources};

fn parts() -> Parts {
    Parts {
        login: || pages::LoginPage().into_any(),
        settings: || pages::SettingsPage().into_any(),
        gallery: || pages::GalleryPage().into_any(),
        library: || pages::LibraryPage().into_any(),
        projects: || pages::ProjectsPage().into_any(),
        project: || pages::ProjectPage().into_any(),
        inbox: || pages::InboxPage().into_any(),
        comments: || comments::CommentsPanel().into_any(),
        move_dialog: |thread| view! { <moving::MoveDialog thread /> }.into_any(),
        waiting_messages: |field| view! { <chat::WaitingMessages field /> }.into_any(),
        preview: || pages::PreviewPage().into_any(),
        history: || pages::HistoryPage().into_any(),
        compare: || pages::ComparePage().into_any(),
        chat_list: || nav::ChatList().into_any(),
        shortcuts: || nav::Shortcuts().into_any(),
        palette: |palette| view! { <nav::Choices palette /> }.into_any(),
        running_message: || chat::RunningMessage().into_any(),
        model_saw: |thread, turn_index| view! { <chat::ModelSaw thread turn_index /> }.into_any(),
        artifact_panel: |viewer| view! { <ArtifactPanel viewer /> }.into_any(),
        data_tab: || data::DataTab().into_any(),
        dataset: || data::OpenDataset().into_any(),
        sources_tab: || sources::SourcesTab().into_any(),
        source_reader: || sources::Reader().into_any(),
        recent_history: |thread| view! { <side::RecentHistory thread /> }.into_any(),
        share_form: |shared, version| view! { <share::ShareForm shared version /> }.into_any(),
        last_look: |shared, version| view! { <last_look::LastLook shared version /> }.into_any(),
        headings: outline::headings,
    }
}

#[cfg(feature = "split")]
#[leptos::wasm_split::wasm_split(rest, wasm_split_path = ::leptos::wasm_split, fallible)]
fn fetch() -> Result<Parts, leptos::wasm_split::SplitLoaderError> {
    Ok(parts())
}

pub fn offer() {
    #[cfg(feature = "split")]
    deferred::take_from(Source::Fetched(|| Box::pin(async { fetch().await.ok() })));
    #[cfg(not(feature = "split"))]
    deferred::take_from(Source::AtHand(parts));
}
