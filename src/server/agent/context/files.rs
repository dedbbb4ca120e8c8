//! Attached files. Each is shown or left out by itself, whether or not its turn still fits.

use std::collections::HashMap;

use super::BYTES_PER_TOKEN;
use crate::domain::chat::attachment::{Attachment, File};
use crate::domain::chat::message::{Message, Status};
use crate::domain::error::AppResult;
use crate::domain::ids::AttachmentId;
use crate::domain::model::ModelSpec;
use crate::domain::text::escape_html;
use crate::server::store::{Tx, attachments};

/// Hosted providers cap a request's size and its number of images.
const MOST_IMAGES: usize = 12;
pub const MOST_FILES: usize = 60;
/// About what providers count for a large image.
const IMAGE_BYTES: usize = 1_600 * BYTES_PER_TOKEN;

pub struct Files(HashMap<AttachmentId, File>);

impl Files {
    /// The newest that could fit. The images of a turn that failed stay out, because they may be why it did.
    pub async fn load(tx: &mut Tx, history: &[Message], spec: &ModelSpec) -> AppResult<Self> {
        let turns = history.chunk_by(|a, b| a.turn_index == b.turn_index).rev();
        let usable = turns.flat_map(|turn| {
            let has_failed = turn.iter().any(|message| message.status == Status::Failed);
            turn.iter()
                .flat_map(|message| &message.attachments)
                .filter(move |listed| !(has_failed && listed.is_image()))
        });
        let newest: Vec<_> = usable.take(MOST_FILES).collect();
        let (mut files, mut images) = (HashMap::new(), 0);
        for listed in newest {
            images += usize::from(listed.is_image());
            if listed.is_image() && (images > MOST_IMAGES || !spec.takes_image(&listed.media_type)) {
                continue;
            }
            let file = attachments::get(tx, listed.id).await?;
            if listed.is_image() || cost(&file) / BYTES_PER_TOKEN < spec.context_tokens {
                files.insert(listed.id, file);
            }
        }
        Ok(Self(files))
    }

    /// As many of these messages' files as fit in `room` bytes: the smallest first, and of equals the newest.
    pub fn fitting(&self, messages: &[Message], room: usize) -> Shown<'_> {
        let listed = messages.iter().rev().flat_map(|message| &message.attachments);
        let mut candidates: Vec<_> = listed.filter_map(|listed| self.0.get_key_value(&listed.id)).collect();
        candidates.sort_by_key(|(_, file)| cost(file));
        let mut shown = Shown::default();
        for (id, file) in candidates {
            if shown.bytes + cost(file) <= room {
                shown.bytes += cost(file);
                shown.files.insert(*id, file);
            }
        }
        shown
    }
}

fn cost(file: &File) -> usize {
    file.text().map_or(IMAGE_BYTES, str::len)
}

#[derive(Default)]
pub struct Shown<'a> {
    files: HashMap<AttachmentId, &'a File>,
    pub bytes: usize,
}

/// What the user's side says in one message.
#[derive(Default)]
pub struct Question<'a> {
    pub text: String,
    pub images: Vec<&'a File>,
}

impl<'a> Shown<'a> {
    pub fn has(&self, listed: &Attachment) -> bool {
        self.files.contains_key(&listed.id)
    }

    /// One that is left out is named in its place.
    pub fn add(&self, listed: &Attachment, to: &mut Question<'a>) {
        let name = escape_html(&listed.name);
        to.text += &match self.files.get(&listed.id).map(|file| (file, file.text())) {
            Some((_, Some(text))) => format!("<file name=\"{name}\">\n{text}\n</file>\n\n"),
            Some((image, None)) => {
                to.images.push(image);
                format!("<image name=\"{name}\"/>\n\n")
            }
            None => {
                format!("<file name=\"{name}\" note=\"Not shown. If you need it, say that you cannot see it.\"/>\n\n")
            }
        };
    }

    pub fn add_message(&self, message: &Message, to: &mut Question<'a>) {
        message.attachments.iter().for_each(|listed| self.add(listed, to));
        to.text += &message.text;
    }
}
