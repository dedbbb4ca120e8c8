//! The workspace's three panes. None imports another: they meet in `state`.

pub mod canvas;
pub mod chat;
pub mod side;
