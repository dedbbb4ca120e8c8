//! A chat: its messages and events, its brief, its takes and branches, and its archive.

#[cfg(feature = "ssr")]
pub mod archive;
pub mod attachment;
pub mod branch;
pub mod brief;
#[cfg(feature = "ssr")]
pub mod calls;
pub mod comment;
pub mod event;
pub mod history;
pub mod import;
pub mod message;
pub mod opening;
pub mod presence;
pub mod sentinel;
pub mod takes;
pub mod think;
pub mod thread;
