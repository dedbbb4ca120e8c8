//! What the page knows, and what a person has typed on its way to the server. It draws nothing, and knows no pane.

pub mod autosave;
pub mod canvas;
pub mod comments;
pub mod data;
pub mod dialogs;
pub mod kept;
pub mod later;
mod latest;
pub mod layout;
pub mod left_edit;
pub mod outbox;
pub mod palette;
mod previews;
pub mod sharing;
pub mod sign_in;
pub mod sources;
mod stash;
mod stream;
pub mod surroundings;
pub mod tasks;
pub mod team;
pub mod thread_slot;
mod updates;
pub mod uploads;
pub mod url;
pub mod viewer;
pub mod workspace;
