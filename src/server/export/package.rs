//! An Office file: a zip of parts, which list their types and name each other.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::domain::text::escape_html;

pub const TYPES: &str = "[Content_Types].xml";
pub const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub const OFFICE_TYPE: &str = "application/vnd.openxmlformats-officedocument";
pub const XML: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

#[derive(Default)]
pub struct Package(pub BTreeMap<String, Vec<u8>>);

impl Package {
    /// Of a file that pandoc has written, whose size is bounded.
    pub fn read(bytes: &[u8]) -> ZipResult<Self> {
        let (mut zip, mut parts) = (ZipArchive::new(Cursor::new(bytes))?, BTreeMap::<_, Vec<u8>>::new());
        for nth in 0..zip.len() {
            let mut part = zip.by_index(nth)?;
            let name = part.name()?.into_owned();
            part.read_to_end(parts.entry(name).or_default())?;
        }
        Ok(Self(parts))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(self.0.get(name).map_or(&[], Vec::as_slice)).into_owned()
    }

    pub fn change(&mut self, name: &str, change: impl FnOnce(String) -> String) {
        self.0.insert(name.into(), change(self.text(name)).into());
    }

    pub fn add(&mut self, name: &str, media_type: &str, bytes: impl Into<Vec<u8>>) {
        let entry = format!("<Override PartName=\"/{name}\" ContentType=\"{media_type}\"/></Types>");
        self.change(TYPES, |types| types.replace("</Types>", &entry));
        self.0.insert(name.into(), bytes.into());
    }

    /// Lets the part `from` name a `target` by `id`. `kind` is a relation's last word, or its whole address.
    pub fn relate(&mut self, from: &str, id: &str, kind: &str, target: &str) {
        let mode = if kind == "hyperlink" { " TargetMode=\"External\"" } else { "" };
        let kind = if kind.contains('/') { kind.into() } else { format!("{RELATIONS}/{kind}") };
        let (id, target) = (escape_html(id), escape_html(target));
        let entry = format!("<Relationship Id=\"{id}\" Type=\"{kind}\" Target=\"{target}\"{mode}/>");
        let end = b"</Relationships>";
        let list = self.0.entry(relations_of(from)).or_insert_with(|| {
            format!("{XML}<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\"></Relationships>").into()
        });
        let at = list.windows(end.len()).rposition(|tag| tag == end).unwrap_or(list.len());
        list.splice(at..at, entry.bytes());
    }

    pub fn zipped(self) -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in self.0 {
            let method = if name.contains("/media/") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            zip.write_all(&bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// The name of the part that lists what `part` names.
pub fn relations_of(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
    format!("{folder}_rels/{name}.rels")
}

/// `markup` for the programs that know what the `condition` requires, and `otherwise` for the rest.
pub fn for_office(condition: &str, markup: &str, otherwise: &str) -> String {
    format!(
        "<mc:AlternateContent xmlns:mc=\"http://schemas.openxmlformats.org/markup-compatibility/2006\">\
         <mc:Choice {condition}>{markup}</mc:Choice><mc:Fallback>{otherwise}</mc:Fallback></mc:AlternateContent>"
    )
}

/// XML cannot hold control characters.
pub fn clean(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && !"\n\t".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}'), "")
}

pub fn escaped(text: &str) -> String {
    escape_html(&clean(text))
}
