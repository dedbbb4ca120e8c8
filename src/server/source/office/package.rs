//! The zip of a Word or OpenDocument file: its pictures, and what it has that pandoc passes over.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::prelude::*;
use zip::ZipArchive;

use super::pictures;
use crate::domain::limits;

/// Each with the tags that show it, in Word and in OpenDocument.
const UNREAD: [(&[&str], &str); 3] = [
    (&["<w:txbxContent", "<draw:text-box"], "Text in text boxes and frames may be missing."),
    (
        &["<c:chart ", "<dgm:relIds", "<o:OLEObject", "<draw:object "],
        "Charts, diagrams and embedded objects were left out.",
    ),
    (&["<w:commentReference", "<office:annotation"], "Comments were left out."),
];
const TRACKED: (&[&str], &str) =
    (&["<w:ins ", "<w:del ", "<w:moveTo ", "<text:changed-region"], "Tracked changes were read as accepted.");
const COLOURS: (&[&str], &str) = (&["<w:highlight ", "<w:color w:val=\"FF"], "Colours and highlighting were left out.");
const UNCROPPED: &str =
    "Some pictures that were cropped are now shown whole. Look at them before you share the document.";

/// A web page has none.
pub struct Package(Option<ZipArchive<File>>);

impl Package {
    pub fn open(path: &Path) -> Self {
        Self(File::open(path).ok().and_then(|file| ZipArchive::new(file).ok()))
    }

    fn part(&mut self, name: &str, most: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.as_mut()?.by_name(name).ok()?.take(most as u64 + 1).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn text(&mut self, name: &str) -> String {
        String::from_utf8_lossy(&self.part(name, limits::SOURCE.bytes).unwrap_or_default()).into_owned()
    }

    pub fn picture(&mut self, address: &str) -> Option<Vec<u8>> {
        if let Some(written) = address.strip_prefix("data:") {
            return BASE64_STANDARD.decode(written.split_once(";base64,")?.1).ok();
        }
        [format!("word/{address}"), address.into()].iter().find_map(|name| self.part(name, limits::PICTURE.bytes))
    }

    /// The words that were not read, and what else was not kept.
    pub fn losses(&mut self, has_pictures: bool) -> (Vec<&'static str>, Vec<&'static str>) {
        let body = self.text("word/document.xml") + &self.text("content.xml");
        let present = |(tags, loss): (&[&str], &'static str)| tags.iter().any(|tag| body.contains(tag)).then_some(loss);
        let unread = UNREAD.into_iter().chain([TRACKED]).filter_map(present).collect();
        let margins = (1..=3).flat_map(|nth| [format!("word/header{nth}.xml"), format!("word/footer{nth}.xml")]);
        let has_words =
            |xml: String| ["</w:t>", "<style:header>", "<style:footer>"].iter().any(|tag| xml.contains(tag));
        let has_margins = margins.chain(["styles.xml".into()]).any(|name| has_words(self.text(&name)));
        let changed = [
            has_margins.then_some("Page headers and footers were left out."),
            present(COLOURS),
            (has_pictures && pictures::has_other_crops(&body)).then_some(UNCROPPED),
        ];
        (unread, changed.into_iter().flatten().collect())
    }
}
