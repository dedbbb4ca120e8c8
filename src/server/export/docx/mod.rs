//! Markdown as a Word file. Pandoc writes it, in the page and the styles of the two files beside this one.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::pandoc;
use crate::domain::error::AppResult;
use crate::server::render::Embeds;
use crate::server::runtime::internal;

pub fn write(document: &str, embeds: &Embeds) -> AppResult<Vec<u8>> {
    let template = template().map_err(internal)?;
    pandoc::convert(document, embeds, "docx", &[("template.docx", &template)], &["--reference-doc=template.docx"])
}

/// Pandoc takes the parts that this lacks from its own.
fn template() -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in
        [("word/styles.xml", include_str!("styles.xml")), ("word/document.xml", include_str!("page.xml"))]
    {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(xml.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
