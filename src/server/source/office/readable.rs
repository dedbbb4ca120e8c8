//! A copy of a Word file without what pandoc would misread.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::domain::limits;

pub const HIDDEN: &str = "<w:vanish/>";
const TEXTS: [&str; 3] = ["word/document.xml", "word/footnotes.xml", "word/endnotes.xml"];

pub fn copy(from: &Path, to: &Path) -> ZipResult<()> {
    let (mut original, mut copy) = (ZipArchive::new(File::open(from)?)?, ZipWriter::new(File::create(to)?));
    for nth in 0..original.len() {
        let part = original.by_index(nth)?;
        let name = part.name()?.into_owned();
        if TEXTS.contains(&&*name) && part.size() <= limits::SOURCE.bytes as u64 {
            let (size, mut xml) = (part.size(), String::new());
            part.take(size).read_to_string(&mut xml)?;
            copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            copy.write_all(as_it_is_seen(&xml).as_bytes())?;
        } else {
            copy.raw_copy_file(part)?;
        }
    }
    copy.finish().map(drop)
}

/// Pandoc drops the words of a simple field, such as a caption's number, and shows hidden ones. It also hands the
/// captions that count tables to the tables in turn, whichever they stand beside.
fn as_it_is_seen(xml: &str) -> String {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?w:fldSimple\b[^>]*>").expect("it is valid"));
    let is_hidden = |run: &str| run.contains(HIDDEN) && run.ends_with("</w:t></w:r>") && !run.contains("<w:fldChar");
    let seen = xml.split_inclusive("</w:r>").map(|piece| {
        let run = piece.rfind("<w:r>").max(piece.rfind("<w:r "));
        run.filter(|start| is_hidden(&piece[*start..])).map_or(piece, |start| &piece[..start])
    });
    FIELD.replace_all(&seen.collect::<String>(), "").replace("SEQ Table", "SEQ T")
}
