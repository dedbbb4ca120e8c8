//! Reading files that are brought in: zips, and other products' chats, each of which becomes an archive.

pub mod history;
pub mod packed;
