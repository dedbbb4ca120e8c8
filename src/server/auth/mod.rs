//! How someone proves who they are: passwords, secrets and their storage. It knows no routes and no chats.

pub mod attempts;
pub mod passwords;
pub mod secrets;
pub mod sign_ins;
pub mod vault;
