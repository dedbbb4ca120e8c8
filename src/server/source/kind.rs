//! What a file is, by its bytes, and whether that is what its name says.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::{Held, refusal};
use crate::domain::error::AppResult;
use crate::domain::limits;
use crate::domain::source::SourceKind;
use crate::server::runtime::{internal, off_thread};

pub const TAKEN: &str = "a PDF, Word, OpenDocument, EPUB, HTML, markdown or text file";
pub const LOCKED: &str = "is locked by a password. Save a copy without one, and add that.";
const CUT_OFF: &str = "is cut off: its end is missing. Download or save it again.";
const HEAD_BYTES: usize = 1_024;

pub async fn of(file: &Held, name: &str) -> AppResult<SourceKind> {
    let (bytes, named) = (tokio::fs::read(file.path()).await.map_err(internal)?, SourceKind::named(name));
    let kind = off_thread(move || by_bytes(&bytes, named)).await??;
    match named {
        Some(named) if named.is_text() && kind.is_text() => Ok(named),
        Some(named) if named != kind => Err(refusal(format!(
            "is not what its name says: it is {}, and not {}. Give it the right ending, or download it again.",
            described(kind),
            described(named)
        ))),
        _ => Ok(kind),
    }
}

fn described(kind: SourceKind) -> &'static str {
    match kind {
        SourceKind::Pdf => "a PDF",
        SourceKind::Word => "a Word file",
        SourceKind::OpenDocument => "an OpenDocument file",
        SourceKind::Epub => "an EPUB",
        SourceKind::Html => "a web page",
        SourceKind::Markdown | SourceKind::Text => "plain text",
    }
}

fn last_place(bytes: &[u8], sought: &[u8]) -> Option<usize> {
    bytes.windows(sought.len()).rposition(|window| window == sought)
}

fn by_bytes(bytes: &[u8], named: Option<SourceKind>) -> AppResult<SourceKind> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let opening = String::from_utf8_lossy(head).to_lowercase();
    let is_named_text = named.is_some_and(SourceKind::is_text);
    match bytes {
        [] => Err(refusal("is empty.")),
        [b'P', b'K', 3, 4, ..] => zipped(bytes),
        [0xd0, 0xcf, 0x11, 0xe0, ..] if last_place(bytes, b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k").is_some() => {
            Err(refusal(LOCKED))
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(refusal("is in the old format of Office 2003. Save it as .docx or PDF.")),
        _ if opening.starts_with("{\\rtf") => Err(refusal("is in Rich Text Format. Save it as .docx or PDF.")),
        _ if opening.starts_with("%pdf-") || (opening.contains("%pdf-") && !is_named_text) => whole_pdf(bytes),
        [0x89, b'P', b'N', b'G', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'G', b'I', b'F', b'8', ..]
        | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', ..] => {
            Err(refusal("is a picture, which has no text to read. Put it in the document, or attach it to a message."))
        }
        _ if opening.contains("<html") || opening.contains("<!doctype html") => Ok(SourceKind::Html),
        _ if named.is_some() && !is_named_text && head.contains(&0) => Err(refusal(format!(
            "is not what its name says, nor any other kind that Tandem reads. A source is {TAKEN}."
        ))),
        _ => Ok(SourceKind::Text),
    }
}

/// Poppler would read what there is of one that is cut off, and say nothing.
fn whole_pdf(bytes: &[u8]) -> AppResult<SourceKind> {
    match last_place(bytes, b"%%EOF") {
        Some(end) if last_place(&bytes[end..], b" obj").is_none() => Ok(SourceKind::Pdf),
        _ => Err(refusal(CUT_OFF)),
    }
}

fn zipped(bytes: &[u8]) -> AppResult<SourceKind> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| refusal(CUT_OFF))?;
    let sizes = (0..zip.len()).filter_map(|nth| Some(zip.by_index_raw(nth).ok()?.size() as usize));
    limits::SOURCE_UNPACKED.check(sizes.fold(0, usize::saturating_add))?;
    let mut part = |name: &str| {
        let mut text = Vec::new();
        zip.by_name(name).ok()?.take(limits::MB as u64).read_to_end(&mut text).ok()?;
        Some(String::from_utf8_lossy(&text).into_owned())
    };
    let types = part("mimetype").or_else(|| part("[Content_Types].xml")).unwrap_or_default();
    if part("META-INF/manifest.xml").is_some_and(|manifest| manifest.contains("encryption-data")) {
        Err(refusal(LOCKED))
    } else if part("META-INF/rights.xml").is_some() {
        Err(refusal("is locked by copy protection."))
    } else if types.contains("wordprocessingml") {
        Ok(SourceKind::Word)
    } else if types.contains("opendocument.text") {
        Ok(SourceKind::OpenDocument)
    } else if types.contains("epub+zip") {
        Ok(SourceKind::Epub)
    } else if types.contains("presentation") {
        Err(refusal("holds slides. Save it as a PDF, and add that."))
    } else if types.contains("spreadsheet") {
        Err(refusal("is a spreadsheet. Add it in the Data tab."))
    } else {
        Err(refusal(format!("is a zip, and not {TAKEN}. Unpack it, and add what it holds.")))
    }
}
