//! CSV, TSV and their like.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};

use super::number;
use super::row::{Row, Rows, Visitor};
use crate::domain::data::dataset::{NO_SEPARATOR, Shape};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::likeliest_encoding;

/// A tie goes to the later one: a comma is the likeliest to be part of a cell.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// No text holds it, so it separates nothing.
const ONE_COLUMN: u8 = 0;
/// Put after the text. It is a record of its own unless a quote was left open.
const END: &str = "\u{1}end";
const SAMPLE_BYTES: usize = 1 << 20;

pub fn decode<'a>(bytes: &'a [u8], shape: &mut Shape) -> AppResult<Cow<'a, str>> {
    let encoding = match &shape.chosen.encoding {
        Some(label) => Encoding::for_label(label.as_bytes())
            .ok_or_else(|| AppError::Invalid(format!("There is no encoding {label:?}. Try UTF-8 or windows-1252.")))?,
        None => likeliest_encoding(bytes),
    };
    let (text, used, is_damaged) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(AppError::invalid(
            "This file has NUL bytes, so it is not text, or it is UTF-16 with no byte order mark. Save it as UTF-8 CSV or xlsx.",
        ));
    }
    if is_damaged || (used.output_encoding() != UTF_8 && shape.chosen.encoding.is_none()) {
        let damage = if is_damaged { ", and bytes that do not fit it became �" } else { "" };
        shape.warnings.push(format!(
            "The text was read as {}{damage}. If letters look wrong, choose another encoding.",
            used.name()
        ));
    }
    shape.read_as.encoding = Some(used.name().into());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

pub struct Delimited<'a> {
    text: &'a str,
    separator: u8,
}

impl<'a> Delimited<'a> {
    pub fn new(text: &'a str, shape: &mut Shape) -> AppResult<Self> {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let declared = first.trim_matches('"').to_lowercase().strip_prefix("sep=").and_then(|rest| rest.chars().next());
        let text = if declared.is_some() { rest } else { text };
        let separator = match shape.chosen.separator.or(declared) {
            Some(NO_SEPARATOR) => ONE_COLUMN,
            Some(chosen) if chosen.is_ascii() && !matches!(chosen, '"' | '\0') => chosen as u8,
            Some(chosen) => return Err(AppError::Invalid(format!("{chosen:?} cannot be the separator."))),
            None => likeliest_separator(text),
        };
        shape.read_as.separator = Some(if separator == ONE_COLUMN { NO_SEPARATOR } else { separator.into() });
        Ok(Self { text, separator })
    }
}

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source)
}

/// The one that gives the most rows of one length.
fn likeliest_separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    // A heading over `1,5` and `2,25` is one column.
    let lines = || sample.lines().take(200).filter(|line| !line.is_empty());
    let is_number =
        |line: &str| number::is_missing(line) || [b',', b'.'].iter().any(|mark| number::tagged(line, *mark).is_some());
    if lines().next().is_some_and(|heading| !heading.contains(SEPARATORS.map(char::from)))
        && lines().skip(1).all(is_number)
    {
        return ONE_COLUMN;
    }
    let agreeing = |separator: u8| {
        let records = reader(sample.as_bytes(), separator).into_byte_records().take(200).flatten();
        let mut lengths: Vec<_> = records.map(|record| record.len()).collect();
        lengths.sort_unstable();
        let (single, several) = lengths.split_at(lengths.partition_point(|length| *length < 2));
        let most = several.chunk_by(usize::eq).map(<[_]>::len).max().unwrap_or(0);
        if several.len() * 3 < single.len() || several.len() < lengths.len().min(2) { 0 } else { most + several.len() }
    };
    let best = SEPARATORS.map(|separator| (agreeing(separator), separator)).into_iter().max_by_key(|(rows, _)| *rows);
    best.filter(|(rows, _)| *rows > 0).map_or(ONE_COLUMN, |(_, separator)| separator)
}

impl Rows for Delimited<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let text = self.text.as_bytes();
        let mut reader = reader(text.chain(&b"\n"[..]).chain(END.as_bytes()), self.separator);
        let mut row = Row::default();
        loop {
            let ahead = text.get(reader.position().byte() as usize..).unwrap_or_default();
            row.number += 1 + ahead.iter().take_while(|byte| **byte == b'\n').count();
            let read = reader.read_record(&mut row.cells).map_err(|error| AppError::Invalid(error.to_string()))?;
            if !read || row.cells.as_slice() == END {
                return Ok(());
            }
            if row.cells.as_slice().ends_with(END) {
                return Err(AppError::Invalid(format!(
                    "A quotation mark in row {} is never closed, so the file may be cut off. Close or remove it.",
                    row.number
                )));
            }
            if row.visit(visitor)?.is_break() {
                return Ok(());
            }
        }
    }
}
