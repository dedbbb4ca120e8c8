//! A draft's pictures come in as they are seen, and bring nothing else along.

use std::io::Cursor;

use base64::prelude::*;
use image::{ImageFormat, Rgb, RgbImage};

use super::drafts::import;
use super::pandoc;
use crate::harness::{chat, unzip, zipped};

const WHERE: &[u8] = b"taken at the harbour";

/// 40 by 20 pixels, of which the left half is black and the right white.
fn halves(format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(40, 20, |x, _| Rgb([if x < 20 { 0 } else { 255 }; 3])).write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Of a Word file that shows the picture once for each of `settings`: the pictures that came in, and the warnings.
async fn opened(picture: &[u8], kind: &str, settings: &[&str]) -> (Vec<Vec<u8>>, String) {
    let markdown = format!("![](data:image/{kind};base64,{} \"Roof\")\n\n", BASE64_STANDARD.encode(picture));
    let mut parts = unzip(&pandoc(markdown.repeat(settings.len()).as_bytes(), &["--from=markdown", "--to=docx"]));
    let xml = String::from_utf8(parts["word/document.xml"].clone()).unwrap();
    let set =
        xml.split("<a:stretch").zip(settings.iter().map(|setting| format!("{setting}<a:stretch")).chain(["".into()]));
    parts.insert(
        "word/document.xml".into(),
        set.map(|(before, setting)| before.to_owned() + &setting).collect::<String>().into(),
    );

    let (_app, user, thread) = chat().await;
    let (answer, mut pictures) = (import(&user, &thread, "a.docx", zipped(parts)).await.ok(), Vec::new());
    for link in answer["content"].as_str().unwrap().split("(file:").skip(1) {
        pictures.push(user.download(&format!("{thread}/files/{}", link.split(')').next().unwrap())).await.1);
    }
    (pictures, answer["warnings"].to_string())
}

/// With whether its first pixel is light.
fn size(file: &[u8]) -> (u32, u32, bool) {
    let picture = image::load_from_memory(file).unwrap().into_luma8();
    (picture.width(), picture.height(), picture[(0, 0)][0] > 128)
}

#[tokio::test]
async fn what_word_has_cropped_off_stays_out() {
    let crops = [r#"<a:srcRect l="50000" b="25000"/>"#, r#"<a:srcRect t="-900" r="50000"/>"#, "<a:srcRect/>"];
    for (format, kind) in [(ImageFormat::Png, "png"), (ImageFormat::Jpeg, "jpeg")] {
        let (pictures, warnings) = opened(&halves(format), kind, &crops).await;
        let sizes: Vec<_> = pictures.iter().map(|file| size(file)).collect();
        assert_eq!((&sizes[..], &*warnings), (&[(20, 15, true), (20, 20, false), (40, 20, false)][..], "[]"));
    }
    let older = r#"<v:imagedata xmlns:v="urn:schemas-microsoft-com:vml" croptop="9000f"/>"#;
    assert!(opened(&halves(ImageFormat::Png), "png", &[older]).await.1.contains("now shown whole"));
}

#[tokio::test]
async fn a_photo_comes_upright_and_without_the_cameras_notes() {
    // One entry, which says that the photo is to be turned by a quarter.
    let notes = [b"Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0", WHERE].concat();
    let mut photo = halves(ImageFormat::Jpeg);
    photo.splice(2..2, [&[0xff, 0xe1, 0, notes.len() as u8 + 2], &notes[..]].concat());
    let (pictures, _) = opened(&photo, "jpeg", &[""]).await;
    assert_eq!(size(&pictures[0]), (20, 40, false));
    assert!(!pictures[0].windows(WHERE.len()).any(|bytes| bytes == WHERE));
}
