//! How an import is going, or how it went.

use serde::{Deserialize, Serialize};

use crate::domain::ids::ThreadId;

const MOST_LISTED: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ImportReport {
    /// The first thread that it made: for an archive, the only one.
    pub id: Option<ThreadId>,
    pub running: bool,
    /// How much of the file has been read, from 0 to 1.
    pub progress: f64,
    pub imported: usize,
    pub already_here: usize,
    pub artifacts: usize,
    /// Chats and parts of chats that were left out: the first 1,000.
    pub skipped: Vec<Skipped>,
    pub skipped_count: usize,
    /// Why it stopped early.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Skipped {
    pub chat: String,
    pub why: String,
}

impl ImportReport {
    pub fn skip(&mut self, chat: &str, why: impl ToString) {
        self.skipped_count += 1;
        if self.skipped.len() < MOST_LISTED {
            self.skipped.push(Skipped { chat: chat.into(), why: why.to_string() });
        }
    }
}
