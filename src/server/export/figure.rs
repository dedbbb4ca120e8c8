//! Charts, pictures and links, as the formats that have no HTML need them.

use std::borrow::Cow;

use base64::prelude::*;
use comrak::Node;
use comrak::nodes::NodeValue;

use crate::domain::data::table::Table;
use crate::domain::document::picture;
use crate::domain::text::shorten;
use crate::server::render::{Embeds, Picture};

/// A chart in words, for a reader who cannot see it.
pub fn describe(title: &str, numbers: Option<&Table>) -> String {
    let rows = numbers.into_iter().flat_map(|table| [table.columns.clone()].into_iter().chain(table.shown()));
    let rows: Vec<_> = rows.map(|row| row.join(", ")).collect();
    shorten(format!("Chart: {title}. {}", rows.join("; ")).trim_end(), 2_000)
}

/// The bytes of one that the chat holds, or that is written out in the text. No other address is ever read.
pub fn picture<'a>(node: Node<'_>, embeds: &'a Embeds) -> Option<Cow<'a, [u8]>> {
    if let Some(Picture::Whole(file)) = picture::at(node).and_then(|id| embeds.pictures.get(&id)) {
        return Some(file.bytes.as_slice().into());
    }
    let NodeValue::Image(link) = &node.data().value else { return None };
    BASE64_STANDARD.decode(link.url.strip_prefix("data:image/")?.split_once(";base64,")?.1).ok().map(Into::into)
}

pub struct Bitmap {
    pub ending: &'static str,
    pub width: f64,
    pub height: f64,
}

impl Bitmap {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use imagesize::ImageType::{Gif, Jpeg, Png, Webp};
        let ending = match imagesize::image_type(bytes).ok()? {
            Png => "png",
            Jpeg => "jpeg",
            Gif => "gif",
            Webp => "webp",
            _ => return None,
        };
        let size = imagesize::blob_size(bytes).ok()?;
        Some(Self { ending, width: size.width.max(1) as f64, height: size.height.max(1) as f64 })
    }
}

/// `None` unless a reader may safely follow it.
pub fn address(url: &str) -> Option<String> {
    url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto")).map(Into::into)
}
