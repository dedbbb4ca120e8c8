//! A JSON list of any length, an item at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::UNKNOWN;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;

/// Takes an item's text, and how many bytes have been read.
pub type Take<'a> = &'a mut dyn FnMut(&str, usize) -> AppResult<()>;

/// An item is held whole, so the reading ends at one of this size.
const LARGEST_ITEM: usize = 4 * limits::IMPORTED_CHAT.bytes;

#[derive(Default)]
struct Position {
    read: Cell<usize>,
    item_start: Cell<usize>,
}

impl Position {
    fn is_too_far(&self) -> bool {
        self.read.get() - self.item_start.get() > LARGEST_ITEM
    }
}

struct Counted<'a, R>(R, &'a Position);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.1.is_too_far() { 0 } else { self.0.read(buffer)? };
        self.1.read.update(|read| read + count);
        Ok(count)
    }
}

struct Items<'a, 'b> {
    take: Take<'b>,
    position: &'a Position,
    refusal: &'a mut Option<AppError>,
}

impl<'de> Visitor<'de> for Items<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of chats")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            self.position.item_start.set(self.position.read.get());
            (self.take)(item.get(), self.position.read.get())
                .map_err(|error| A::Error::custom(self.refusal.insert(error)))?;
        }
        Ok(())
    }
}

/// An object in place of the list is its one item.
pub fn each(input: &mut dyn Read, take: Take) -> AppResult<()> {
    let (position, mut refusal) = (Position::default(), None);
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(Counted(input, &position));
    let mut text = BufReader::new(text);
    let opening = text.fill_buf().map_err(super::broken)?.trim_ascii_start().first().copied();
    let outcome = match opening {
        Some(b'[') => serde_json::Deserializer::from_reader(text).deserialize_seq(Items {
            take,
            position: &position,
            refusal: &mut refusal,
        }),
        Some(b'{') => serde_json::Deserializer::from_reader(text).into_iter::<Box<RawValue>>().try_for_each(|item| {
            let item = item?;
            position.item_start.set(position.read.get());
            take(item.get(), position.read.get()).map_err(|error| serde_json::Error::custom(refusal.insert(error)))
        }),
        Some(_) => return Err(AppError::invalid(UNKNOWN)),
        None => return Err(AppError::invalid("The file is empty.")),
    };
    outcome.map_err(|error| match refusal {
        Some(refusal) => refusal,
        None if position.is_too_far() => limits::IMPORTED_CHAT.exceeded(),
        None if error.is_eof() => AppError::invalid("The file is cut short. Download it again."),
        None => AppError::Invalid(format!("The file is not valid JSON in UTF-8: {error}.")),
    })
}
