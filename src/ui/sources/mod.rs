//! Sources: their tab, and the page of one beside the text.

mod quoting;
mod reader;
mod tab;

pub use reader::Reader;
pub use tab::SourcesTab;
