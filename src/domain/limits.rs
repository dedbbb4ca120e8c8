//! How large and how many things may be. A test keeps `docs/limits.md` in step with this table.

use crate::domain::error::{AppError, AppResult};

pub const MB: usize = 1024 * 1024;

#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    pub bytes: usize,
}

/// How long a list that comes whole may grow.
#[derive(Clone, Copy)]
pub struct Length {
    what: &'static str,
    pub most: usize,
    remedy: &'static str,
}

macro_rules! limits {
    (
        megabytes { $($(#[$size_note:meta])* $size:ident = $megabytes:literal, $sized:literal;)* }
        lists { $($list:ident = $longest:literal, $listed:literal, $remedy:literal;)* }
        counts { $($(#[$count_note:meta])* $count:ident = $most:literal, $counted:literal;)* }
    ) => {
        $($(#[$size_note])* pub const $size: Limit = Limit { what: $sized, bytes: $megabytes * MB };)*
        $(pub const $list: Length = Length { what: $listed, most: $longest, remedy: $remedy };)*
        $($(#[$count_note])* pub const $count: usize = $most;)*

        #[test]
        fn the_manual_has_every_limit() {
            let manual = include_str!("../../docs/limits.md").replace(',', "");
            let sizes = [$(format!("| {} | {} MB |", $sized, $megabytes)),*];
            let counts = [$(format!("| {} | {} |", $listed, $longest),)* $(format!("| {} | {} |", $counted, $most)),*];
            for row in sizes.into_iter().chain(counts) {
                assert!(manual.contains(&row.replace(',', "")), "docs/limits.md lacks {row}");
            }
        }
    };
}

limits! {
    megabytes {
        REQUEST = 16, "A request";
        /// Room for the longest message and all its attachments, in base64.
        TURN_REQUEST = 80, "A request that sends a message";
        MESSAGE = 2, "A message";
        REPLY = 4, "A reply";
        DOCUMENT = 4, "The document";
        PAYLOAD = 4, "An artifact";
        APP_DATA = 2, "The data of an app's queries together";
        PREVIEW_STORAGE = 1, "A page's stored data";
        /// The most that every hosted provider takes for an image.
        ATTACHMENT = 5, "An attachment";
        PICTURE = 10, "A picture";
        EXPORTED_PICTURES = 100, "The size of one export's pictures together";
        TEMPLATE = 10, "A Word template";
        TEMPLATE_UNPACKED = 40, "What is used of a Word template, once unpacked,";
        DATASET = 100, "A data file";
        SOURCE = 100, "A source's file";
        SOURCE_UNPACKED = 500, "A source's file, once unpacked,";
        SOURCE_TEXT = 40, "A source's text";
        WORKBOOK = 600, "A workbook, once unpacked,";
        IMPORT = 2_000, "A file to import";
        ARCHIVE_TEXT = 256, "An archive's thread.json, once unpacked,";
        IMPORTED_CHAT = 32, "One chat of an export";
        DOCUMENT_DRAWINGS = 24, "The drawings of one document";
    }
    lists {
        EDITS_PER_CALL = 500, "Edits in one call", "Nothing was changed. Send fewer at a time.";
        CALLS_PER_ANSWER = 100, "Tool calls in one answer of the model", "None of them was run.";
        TURNS_PER_CHAT = 10_000, "Turns in a chat", "Go on in a new chat.";
        ARTIFACTS_PER_CHAT = 5_000, "Artifacts in a chat", "Delete some, or go on in a new chat.";
        VERSIONS = 10_000, "Versions of an artifact", "Copy it into a new one.";
        ARTIFACT_FILES = 60, "Files of an artifact", "Join some of them.";
        APP_QUERIES = 20, "Queries of an app", "Let it work more out from fewer.";
        SLIDES = 300, "Slides in a deck", "Split it into several.";
        DATASETS_PER_CHAT = 200, "Datasets in a chat", "Remove some, or go on in a new chat.";
        SOURCES_PER_CHAT = 200, "Sources in a chat", "Remove some, or go on in a new chat.";
        SOURCE_PAGES = 5_000, "Pages of a source", "Split the file, and add its parts.";
        PICTURES_PER_CHAT = 2_000, "Pictures in a chat", "Go on in a new chat.";
        BRANCHES = 1_000, "Branches of a chat", "Delete some.";
        COMMENTS_PER_CHAT = 2_000, "Comments and replies in a chat", "Delete some that are resolved.";
        WAITING_MESSAGES = 20, "Messages that wait for their turn in a chat", "Send this when some have been answered.";
        PROJECTS = 200, "Projects that one person owns", "Delete or leave some.";
        MEMBERS = 200, "Members of a project", "Remove some.";
        TOKENS = 100, "API tokens of one user", "Revoke some.";
        INVITES = 1_000, "Open invitations", "Revoke some.";
        ACCOUNTS = 10_000, "Accounts", "Ask the admin.";
        MODELS = 200, "Models", "Remove some.";
    }
    counts {
        /// Well under the 128 levels at which a JSON parser stops, with room for what wraps a payload.
        PAYLOAD_DEPTH = 64, "Levels of nesting in a payload";
        /// Sanitising and layout slow down with depth.
        MARKDOWN_DEPTH = 40, "Levels of nesting in markdown";
        TITLE_CHARS = 255, "Characters in a name";
        PERSON_CHARS = 60, "Characters in a person's name";
        COMMENT_CHARS = 10_000, "Characters in a comment, its passage or its suggestion";
        INSTRUCTION_CHARS = 8_000, "Characters in a project's instructions";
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
        SQL_CHARS = 200_000, "Characters of SQL in a query";
        QUERY_SECONDS = 20, "Seconds that a query may run";
        QUERY_MEGABYTES = 512, "Megabytes of memory for a query";
        TABLE_CELLS = 1_000_000, "Cells of a table or a query's result";
        CHART_ROWS = 50_000, "Rows of a chart or a query's result";
        CHART_SERIES = 12, "Series of a chart";
        DOCUMENT_FIGURES = 100, "Charts and tables drawn in one document";
        CHECKED_CITATIONS = 2_000, "Different citations that are checked in one text";
        LIVE_NUMBERS = 2_000, "Different live numbers in one text";
        STEPS_PER_TURN = 500, "Steps after which a turn calls the model no more";
        WRONG_PASSWORDS = 10, "Wrong passwords for an email in a minute";
        KNOWN_BROWSERS = 20, "Browsers that an account remembers";
        STREAMS_PER_USER = 1_000, "Open event streams of one user";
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

impl Length {
    /// `length` includes what is being added.
    pub fn check(self, length: usize) -> AppResult<()> {
        if length <= self.most {
            return Ok(());
        }
        let most = super::text::grouped(&self.most.to_string());
        Err(AppError::TooLarge(format!("{} are limited to {most}. {}", self.what, self.remedy)))
    }
}

/// For a text that someone typed into a box. `what` starts the sentence.
pub fn check_chars(what: &str, text: &str, most: usize) -> AppResult<()> {
    let [count, limit] = [text.chars().count(), most].map(|count| super::text::grouped(&count.to_string()));
    match text.chars().nth(most) {
        Some(_) => Err(AppError::Invalid(format!("{what} can be at most {limit} characters, and this has {count}."))),
        None => Ok(()),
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
