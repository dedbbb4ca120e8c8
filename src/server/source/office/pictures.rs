//! A draft's pictures as its reader sees them. The file also holds what was cropped off, and where a photo was taken.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, ImageResult, Limits};
use regex::Captures;

use super::readable::pattern;

/// Word gives a crop in these parts of a side.
const WHOLE: u32 = 100_000;
const TITLE: &str = "tandem-crop";
/// As in `js/boot/photo.ts`.
const LONGEST_SIDE: u32 = 2400;
const QUALITY: u8 = 88;
const MOST_PIXEL_BYTES: u64 = 256 << 20;
/// How Exif begins in a JPEG, a PNG and a WebP, and how XMP names a place.
const NOTES: &str = r"(?-u)Exif\x00\x00|eXIf|EXIF|exif:GPS";

/// How much is cut off at the left, the top, the right and the bottom.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Crop([u32; 4]);

impl Crop {
    /// A margin is written as a negative crop, and counts as none.
    fn of(xml: &str) -> Self {
        let area = pattern!(r"<a:srcRect [^>]*>").find(xml).map_or("", |found| found.as_str());
        let side = |name: &str| area.split_once(&format!(" {name}=\""))?.1.split('"').next()?.parse().ok();
        Self(["l", "t", "r", "b"].map(|name| side(name).unwrap_or(0)))
    }

    /// From what [`with_crops_as_titles`] wrote.
    pub fn in_title(title: &str) -> Self {
        let mut sides = title.strip_prefix(TITLE).unwrap_or_default().split_whitespace();
        Self([(); 4].map(|()| sides.next().and_then(|side| side.parse().ok()).unwrap_or(0)))
    }

    fn cut(self, picture: &DynamicImage) -> DynamicImage {
        let kept = |size: u32, before: u32, after: u32| {
            let pixels = |share: u32| (u64::from(size) * u64::from(share.min(WHOLE))).div_ceil(WHOLE.into()) as u32;
            (pixels(before), size.saturating_sub(pixels(before) + pixels(after)))
        };
        let [left, top, right, bottom] = self.0;
        let ((x, width), (y, height)) = (kept(picture.width(), left, right), kept(picture.height(), top, bottom));
        picture.crop_imm(x, y, width, height)
    }
}

/// Pandoc passes on a picture's title, and not its crop. All the pictures of a group would get one title.
pub fn with_crops_as_titles(xml: &str) -> String {
    let titled = |found: &Captures| {
        let (drawing, crop) = (&found[0], Crop::of(&found[0]));
        if crop == Crop::default() || drawing.matches("</pic:pic>").count() != 1 {
            return drawing.to_owned();
        }
        let sides = crop.0.map(|side| side.to_string()).join(" ");
        let rest = pattern!(r#" title="[^"]*"|<a:srcRect [^>]*/>"#).replace_all(drawing, "");
        rest.replacen("<wp:docPr ", &format!("<wp:docPr title=\"{TITLE} {sides}\" "), 1)
    };
    pattern!(r"(?s)<w:drawing>.*?</w:drawing>").replace_all(xml, titled).into()
}

/// Whether a crop is left that is not made: in a group, in an older Word's picture, or in OpenDocument.
pub fn has_other_crops(xml: &str) -> bool {
    let crop = pattern!(concat!(
        r#"<a:srcRect [^>]*="[1-9]|<v:imagedata [^>]*crop(top|bottom|left|right)="[0.]*[1-9]"#,
        r#"|fo:clip="rect\([^)]*[1-9]"#
    ));
    crop.is_match(&with_crops_as_titles(xml))
}

/// One that hides nothing stays as it is. `None` for one that does, and cannot be drawn again.
pub fn as_seen(bytes: Vec<u8>, crop: Crop) -> Option<Vec<u8>> {
    static HAS_NOTES: std::sync::LazyLock<regex::bytes::Regex> =
        std::sync::LazyLock::new(|| regex::bytes::Regex::new(NOTES).expect("it is valid"));
    if crop == Crop::default() && !HAS_NOTES.is_match(&bytes) { Some(bytes) } else { redrawn(&bytes, crop).ok() }
}

fn redrawn(bytes: &[u8], crop: Crop) -> ImageResult<Vec<u8>> {
    let (format, mut out) = (image::guess_format(bytes)?, Vec::new());
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MOST_PIXEL_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    // The decoder turns a printer's colours into a screen's, which their profile would not fit.
    let colours = decoder.icc_profile()?.filter(|profile| profile.get(16..20) == Some(b"RGB "));
    let mut picture = crop.cut(&DynamicImage::from_decoder(decoder)?);
    picture.apply_orientation(orientation);
    if format != ImageFormat::Jpeg {
        return write(&picture, colours, PngEncoder::new(&mut out)).map(|()| out);
    } else if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    write(&picture, colours, JpegEncoder::new_with_quality(&mut out, QUALITY)).map(|()| out)
}

fn write(picture: &DynamicImage, colours: Option<Vec<u8>>, mut encoder: impl ImageEncoder) -> ImageResult<()> {
    colours.map(|profile| encoder.set_icc_profile(profile)).transpose().map_err(image::ImageError::Unsupported)?;
    picture.write_with_encoder(encoder)
}
