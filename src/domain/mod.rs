//! Types and pure rules. Nothing here does IO, and all of it builds for wasm.

pub mod account;
pub mod artifact;
pub mod chart;
pub mod detect;
pub mod document;
pub mod edits;
pub mod error;
pub mod event;
pub mod file_name;
pub mod ids;
pub mod kind;
pub mod language;
pub mod limits;
pub mod markdown;
pub mod message;
pub mod search;
pub mod sentinel;
pub mod text;
pub mod think;
pub mod thread;
