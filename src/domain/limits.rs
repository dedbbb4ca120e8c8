//! How large and how many things may be. A test keeps `docs/limits.md` in step with this table.

use super::error::{AppError, AppResult};

pub const MB: usize = 1024 * 1024;

#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    pub bytes: usize,
}

macro_rules! limits {
    (
        megabytes { $($(#[$size_note:meta])* $size:ident = $megabytes:literal, $sized:literal;)* }
        counts { $($(#[$count_note:meta])* $count:ident = $most:literal, $counted:literal;)* }
    ) => {
        $($(#[$size_note])* pub const $size: Limit = Limit { what: $sized, bytes: $megabytes * MB };)*
        $($(#[$count_note])* pub const $count: usize = $most;)*

        #[test]
        fn the_manual_has_every_limit() {
            let manual = include_str!("../../docs/limits.md").replace(',', "");
            for row in [$(format!("| {} | {} MB |", $sized, $megabytes),)* $(format!("| {} | {} |", $counted, $most)),*] {
                assert!(manual.contains(&row.replace(',', "")), "docs/limits.md lacks {row}");
            }
        }
    };
}

limits! {
    megabytes {
        REQUEST = 16, "A request";
        MESSAGE = 2, "A message";
        REPLY = 4, "A reply";
        DOCUMENT = 4, "The document";
        PAYLOAD = 4, "An artifact";
        PREVIEW_STORAGE = 1, "A page's stored data";
        /// The most that every hosted provider takes for an image.
        ATTACHMENT = 5, "An attachment";
        DATASET = 100, "A data file";
        WORKBOOK = 600, "A workbook, once unpacked,";
        IMPORT = 2_000, "A file to import";
        ARCHIVE_TEXT = 256, "An archive's thread.json, once unpacked,";
        IMPORTED_CHAT = 32, "One chat of an export";
    }
    counts {
        /// Well under the 128 levels at which a JSON parser stops, with room for what wraps a payload.
        PAYLOAD_DEPTH = 64, "Levels of nesting in a payload";
        /// Sanitising and layout slow down with depth.
        MARKDOWN_DEPTH = 40, "Levels of nesting in markdown";
        TITLE_CHARS = 255, "Characters in a name";
        TYPE_CHARS = 64, "Characters in an artifact's type";
        ATTACHMENTS_PER_MESSAGE = 10, "Attachments of a message";
        /// The brief is in every prompt, so it stays small.
        BRIEF_ITEMS = 100, "Items in the brief";
        BRIEF_TEXT_CHARS = 1_000, "Characters in a part of the brief";
        ARTIFACTS_PER_REPLY = 50, "Artifacts found in a reply";
        REVISABLE_ARTIFACTS = 50, "Newest artifacts that a reply may revise";
        DATASET_ROWS = 2_000_000, "Rows of a dataset";
        DATASET_COLUMNS = 1_000, "Columns of a dataset";
        /// Empty ones count: a small file can describe a huge, sparse table.
        DATASET_CELLS = 100_000_000, "Cells of a dataset";
        QUERY_GROUPS = 250_000, "Groups in a query";
        TABLE_CELLS = 1_000_000, "Cells of a table or a query's result";
        CHART_ROWS = 50_000, "Rows of a chart or a query's result";
        CHART_SERIES = 12, "Series of a chart";
        WRONG_PASSWORDS = 10, "Wrong passwords for an email in a minute";
        /// This and the next three are defaults, which settings change.
        CONNECTIONS = 10_000, "Open connections";
        RUNNING_TURNS = 2_000, "Running turns";
        RUNNING_TURNS_PER_USER = 200, "Running turns of one user";
        MODEL_CALLS_PER_TURN = 50, "Model calls in a turn";
    }
}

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
