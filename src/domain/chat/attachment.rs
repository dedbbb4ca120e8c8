//! Images and text files that are sent with a message.

use serde::{Deserialize, Serialize};

use crate::domain::ids::AttachmentId;

const TEXT: &str = "text/plain; charset=utf-8";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    pub media_type: String,
}

impl Attachment {
    pub fn is_image(&self) -> bool {
        self.media_type != TEXT
    }
}

/// As a request carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "an attachment needs `name` and base64 `data`, or the `id` of an earlier one")]
pub enum Upload {
    New { name: String, data: String },
    Again { id: AttachmentId },
}

#[cfg(feature = "ssr")]
pub use file::File;

#[cfg(feature = "ssr")]
mod file {
    use base64::prelude::*;

    use super::TEXT;
    use crate::domain::error::{AppError, AppResult};
    use crate::domain::limits;
    use crate::domain::text::likeliest_encoding;

    #[derive(Clone, sqlx::FromRow)]
    pub struct File {
        pub name: String,
        pub media_type: String,
        /// UTF-8, for text.
        pub bytes: Vec<u8>,
    }

    fn image_type(bytes: &[u8]) -> Option<&'static str> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
            [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
            _ => None,
        }
    }

    impl File {
        pub fn read(name: &str, data: &str) -> AppResult<Self> {
            let bytes = BASE64_STANDARD.decode(data);
            Self::of(name, bytes.map_err(|_| AppError::Invalid(format!("“{name}” is not valid base64.")))?)
        }

        /// Its kind comes from its bytes, whatever its name says.
        pub fn of(name: &str, bytes: Vec<u8>) -> AppResult<Self> {
            let name = limits::title(name)?;
            let refuse = |why: &str| AppError::Invalid(format!("“{name}” {why}"));
            limits::ATTACHMENT.check(bytes.len())?;
            if let Some(media_type) = image_type(&bytes) {
                return Ok(Self { name, media_type: media_type.into(), bytes });
            }
            let is_binary = |c: char| matches!(c, '\0'..='\u{6}' | '\u{10}'..='\u{19}');
            match likeliest_encoding(&bytes).decode(&bytes) {
                (text, ..) if text.is_empty() => Err(refuse("is empty.")),
                (text, _, false) if !text.contains(is_binary) && !text.starts_with("%PDF-") => {
                    limits::ATTACHMENT.check(text.len())?;
                    Ok(Self { name, media_type: TEXT.into(), bytes: text.into_owned().into() })
                }
                _ => Err(refuse("is not a PNG, JPEG, GIF or WebP image, or text. If it is text, save it as UTF-8.")),
            }
        }

        /// For the document. One that says no size could not be placed on a page.
        pub fn picture(name: &str, bytes: Vec<u8>) -> AppResult<Self> {
            let name = limits::title(name)?;
            limits::PICTURE.check(bytes.len())?;
            let has_size = imagesize::blob_size(&bytes).is_ok_and(|size| size.width > 0 && size.height > 0);
            match image_type(&bytes) {
                Some(media_type) if has_size => Ok(Self { name, media_type: media_type.into(), bytes }),
                Some(_) => Err(AppError::Invalid(format!("“{name}” is a damaged picture. Save it again."))),
                None => Err(AppError::Invalid(format!("“{name}” is not a PNG, JPEG, GIF or WebP picture."))),
            }
        }

        pub fn text(&self) -> Option<&str> {
            str::from_utf8(&self.bytes).ok().filter(|_| self.media_type == TEXT)
        }
    }
}
