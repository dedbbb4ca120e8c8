//! What a person has typed, on its way to the server. The panes use it, and it knows none of them.

pub mod autosave;
pub mod kept;
pub mod left_edit;
pub mod outbox;
mod stash;
pub mod thread_slot;
