//! Word, OpenDocument, EPUB and HTML as Tandem's markdown. Pandoc reads them, sandboxed, so it opens no other file
//! and no address. Pictures are taken from the package here, because pandoc would write them where the file says.

mod blocks;
mod clauses;
mod hidden;
mod inlines;
mod package;
mod pictures;
mod readable;
mod tree;

use std::collections::{BTreeSet, HashMap};

use super::{FILE, Held, refusal};
use crate::domain::chat::attachment::File;
use crate::domain::error::AppResult;
use crate::domain::ids::PictureId;
use crate::domain::limits;
use crate::domain::source::SourceKind;
use crate::server::runtime::child::Program;
use crate::server::runtime::off_thread;
use package::Package;
use pictures::Crop;
use tree::{Block, Meta, Whole};

const PANDOC: Program =
    Program { name: "pandoc", package: "pandoc", job: "Reading this file", seconds: 120, megabytes: 2048 };

const PICTURES_LEFT_OUT: &str = "Pictures that are not inside the file, are over 10 MB, or are not PNG, JPEG, GIF or WebP \
    were left out. So was a GIF or WebP that is cropped or has a camera's notes.";

/// A picture's number stands between two of these, which no text has.
const PICTURE_MARK: char = '\0';

#[derive(Default)]
pub struct Draft {
    pub(super) markdown: String,
    pub pictures: Vec<File>,
    /// Words of the file that it lacks.
    pub unread: Vec<String>,
    /// What else could not be kept.
    pub changed: Vec<String>,
}

impl Draft {
    /// `ids` has one for each of its pictures.
    pub fn markdown(&self, ids: &[PictureId]) -> String {
        let id = |number: &str| Some(ids.get(number.parse::<usize>().ok()?)?.to_string());
        let part = |(nth, part): (usize, &str)| if nth % 2 == 0 { part.into() } else { id(part).unwrap_or_default() };
        self.markdown.split(PICTURE_MARK).enumerate().map(part).collect()
    }
}

struct Writer {
    package: Package,
    with_pictures: bool,
    pictures: Vec<File>,
    /// By their addresses and crops. One that cannot be kept has no number.
    numbers: HashMap<(String, Crop), Option<usize>>,
    notes: Vec<String>,
    changed: BTreeSet<&'static str>,
}

/// A file that `is_draft` becomes the document, and keeps its pictures. Any other is a source.
pub(super) async fn read(file: &Held, kind: SourceKind, is_draft: bool) -> AppResult<Draft> {
    let format = match kind {
        SourceKind::Word => "docx",
        SourceKind::OpenDocument => "odt",
        SourceKind::Epub => "epub-native_divs",
        _ => "html-native_divs",
    };
    let arguments = ["--sandbox", "--quiet", "--data-dir=.", "--from", format, "--to=json", FILE];
    let (path, damaged) = (file.path(), || refusal("is damaged. Save it again."));
    let copy = (kind == SourceKind::Word).then(Held::empty).transpose()?;
    let mut changed = BTreeSet::new();
    if let Some([from, to]) = copy.as_ref().map(|copy| [file, copy].map(Held::path)) {
        changed = off_thread(move || readable::copy(&from, &to, !is_draft)).await?.map_err(|_| damaged())?;
    }
    let json = PANDOC.attempt(copy.as_ref().unwrap_or(file).folder(), &arguments).await?.map_err(|_| damaged())?;
    off_thread(move || {
        let whole: Whole =
            serde_json::from_slice(&json).map_err(|_| refusal("has lists or tables nested too deeply to be read."))?;
        drop(json);
        let (with_pictures, (pictures, numbers, notes)) = (is_draft, Default::default());
        let mut writer = Writer { package: Package::open(&path), with_pictures, pictures, numbers, notes, changed };
        let markdown = writer.whole(with_front(whole, kind));
        limits::SOURCE_TEXT.check(markdown.len())?;
        let (unread, of_the_package) = writer.package.losses(!writer.pictures.is_empty());
        let changed = of_the_package.into_iter().chain(writer.changed).map(Into::into).collect();
        Ok(Draft { markdown, pictures: writer.pictures, unread: unread.into_iter().map(Into::into).collect(), changed })
    })
    .await?
}

/// Pandoc lifts a title and the lines under it out of the text.
fn with_front(Whole { mut meta, blocks }: Whole, kind: SourceKind) -> Vec<Block> {
    fn as_blocks(meta: Meta) -> Vec<Block> {
        match meta {
            Meta::Inlines(words) => vec![Block::Para(words)],
            Meta::Blocks(blocks) => blocks,
            Meta::List(items) => items.into_iter().flat_map(as_blocks).collect(),
            Meta::Other(_) => Vec::new(),
        }
    }
    let mut field = |name: &str| meta.remove(name).map(as_blocks).unwrap_or_default();
    let as_heading =
        |block| if let Block::Para(words) = block { Block::Header(1, Default::default(), words) } else { block };
    let mut front: Vec<_> = field("title").into_iter().map(as_heading).collect();
    if kind == SourceKind::Word {
        front.extend(["subtitle", "author", "date", "abstract"].into_iter().flat_map(field));
    } else if blocks.iter().any(|block| matches!(block, Block::Header(1, ..))) {
        front.clear();
    }
    front.into_iter().chain(blocks).collect()
}

impl Writer {
    fn whole(&mut self, blocks: Vec<Block>) -> String {
        let mut text = self.blocks(&blocks);
        for (number, note) in (1..).zip(&self.notes) {
            text += &format!("\n\n{}", blocks::hanging(&format!("[^{number}]: "), 4, note));
        }
        text + "\n"
    }

    /// Its target in markdown.
    fn picture(&mut self, address: &str, crop: Crop) -> Option<String> {
        let key = (address.to_owned(), crop);
        if !self.with_pictures {
            return None;
        } else if !self.numbers.contains_key(&key) {
            let held: usize = self.pictures.iter().map(|file| file.bytes.len()).sum();
            let bytes = self.package.picture(address).filter(|_| held < limits::SOURCE.bytes);
            let file = bytes.and_then(|bytes| File::picture("Picture", pictures::as_seen(bytes, crop)?).ok());
            self.numbers.insert(key.clone(), file.as_ref().map(|_| self.pictures.len()));
            self.pictures.extend(file);
        }
        let target = self.numbers[&key].map(|number| format!("file:{PICTURE_MARK}{number}{PICTURE_MARK}"));
        if target.is_none() {
            self.changed.insert(PICTURES_LEFT_OUT);
        }
        target
    }
}
