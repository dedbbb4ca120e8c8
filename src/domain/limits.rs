//! How large things may be. `docs/configuration.md` lists these for users.

use super::error::{AppError, AppResult};

const MB: usize = 1024 * 1024;

#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    pub bytes: usize,
}

pub const REQUEST: Limit = Limit { what: "A request", bytes: 16 * MB };
pub const MESSAGE: Limit = Limit { what: "A message", bytes: 2 * MB };
pub const REPLY: Limit = Limit { what: "A reply", bytes: 4 * MB };
pub const DOCUMENT: Limit = Limit { what: "The document", bytes: 4 * MB };
pub const PAYLOAD: Limit = Limit { what: "An artifact", bytes: 4 * MB };
pub const PREVIEW_STORAGE: Limit = Limit { what: "A page's stored data", bytes: MB };
/// The most that every hosted provider takes for an image.
pub const ATTACHMENT: Limit = Limit { what: "An attachment", bytes: 5 * MB };
pub const DATASET: Limit = Limit { what: "A data file", bytes: 100 * MB };
pub const WORKBOOK: Limit = Limit { what: "A workbook, once unpacked,", bytes: 600 * MB };
pub const IMPORT: Limit = Limit { what: "A file to import", bytes: 2000 * MB };
pub const ARCHIVE_TEXT: Limit = Limit { what: "An archive's thread.json, once unpacked,", bytes: 256 * MB };
pub const IMPORTED_CHAT: Limit = Limit { what: "One chat of an export", bytes: 32 * MB };

pub const DATASET_ROWS: usize = 2_000_000;
pub const DATASET_COLUMNS: usize = 1_000;
/// Empty ones count: a small file can describe a huge, sparse table.
pub const DATASET_CELLS: usize = 100_000_000;
pub const QUERY_GROUPS: usize = 250_000;
/// In a query's result, and in a `table`.
pub const TABLE_CELLS: usize = 1_000_000;
pub const ATTACHMENTS_PER_MESSAGE: usize = 10;
pub const TITLE_CHARS: usize = 255;
pub const TYPE_CHARS: usize = 64;
pub const MODEL_CALLS_PER_TURN: usize = 12;
pub const ARTIFACTS_PER_REPLY: usize = 50;
/// How many of a chat's newest artifacts a reply may revise.
pub const REVISABLE_ARTIFACTS: usize = 50;
/// Also the most that a query gives.
pub const CHART_ROWS: usize = 50_000;
pub const CHART_SERIES: usize = 12;
/// Well under the 128 levels at which a JSON parser stops, with room for what wraps a payload.
pub const PAYLOAD_DEPTH: usize = 64;

impl Limit {
    pub fn check(self, bytes: usize) -> AppResult<()> {
        if bytes > self.bytes { Err(self.exceeded()) } else { Ok(()) }
    }

    pub fn exceeded(self) -> AppError {
        AppError::TooLarge(format!("{} can be at most {} MB.", self.what, self.bytes / MB))
    }
}

/// A title or name that someone typed, on one line.
pub fn title(text: &str) -> AppResult<String> {
    let title = super::text::one_line(text);
    match title.chars().count() {
        0 => Err(AppError::invalid("A name cannot be empty.")),
        1..=TITLE_CHARS => Ok(title),
        _ => Err(AppError::Invalid(format!("A name can be at most {TITLE_CHARS} characters."))),
    }
}

/// As [`title`], where a blank one means none.
pub fn optional_title(text: Option<&str>) -> AppResult<Option<String>> {
    text.filter(|text| !text.trim().is_empty()).map(title).transpose()
}
