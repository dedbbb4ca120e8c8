//! Reading a whole thread, and writing one.

mod read;
mod write;

pub use read::{read, threads};
pub use write::{Written, fresh_artifact_ids, turns_imported, write};
