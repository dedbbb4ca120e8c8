//! An xlsx file as a zip: its size once unpacked, and what it holds.

use std::io::{self, Cursor, Read, Write};
use std::sync::LazyLock;

use regex::bytes::RegexSet;

use super::unreadable;
use crate::domain::error::AppResult;
use crate::domain::limits;

/// Each of the first two takes a pass over the sheet, which a workbook with none is spared.
#[derive(Default)]
pub struct Holds {
    pub formulas: bool,
    pub merged_cells: bool,
    pub hidden_rows: bool,
    /// A tag may lie across two writes.
    recent: Vec<u8>,
}

impl Write for Holds {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        static TAGS: LazyLock<Option<RegexSet>> =
            LazyLock::new(|| RegexSet::new(["[/:]f>", "mergeCell", r#"[<:]row [^>]*hidden="[1t]"#]).ok());
        self.recent.drain(..self.recent.len().saturating_sub(200));
        self.recent.extend_from_slice(bytes);
        if let Some(found) = TAGS.as_ref().map(|tags| tags.matches(&self.recent)) {
            self.formulas |= found.matched(0);
            self.merged_cells |= found.matched(1);
            self.hidden_rows |= found.matched(2);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The sizes that it declares refuse it quickly, but they may lie.
pub fn check(bytes: &[u8]) -> AppResult<Holds> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    limits::WORKBOOK.check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let (mut unpacked, mut holds) = (0, Holds::default());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(limits::WORKBOOK.bytes as u64 + 1 - unpacked);
        unpacked += io::copy(&mut part, &mut holds).map_err(unreadable)?;
        limits::WORKBOOK.check(unpacked as usize)?;
    }
    Ok(holds)
}
