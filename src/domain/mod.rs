//! Types and pure rules. Nothing here does IO, and all of it builds for wasm.

pub mod account;
pub mod artifact;
pub mod chat;
pub mod concern;
pub mod data;
pub mod document;
pub mod error;
pub mod ids;
pub mod inbox;
pub mod limits;
pub mod model;
pub mod page;
pub mod project;
pub mod share;
pub mod source;
#[cfg(test)]
pub mod testing;
pub mod text;
