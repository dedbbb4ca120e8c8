//! The rules of a conversation.

pub mod takes;
