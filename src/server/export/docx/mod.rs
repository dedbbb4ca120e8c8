//! The document as a Word file, with Word's own headings, lists, tables, links and footnotes.

mod inline;
mod styles;

use std::io::Cursor;

use comrak::nodes::{ListType, NodeValue, TableAlignment};
use comrak::{Arena, Node};
use docx_rs::*;

use inline::Marks;
use styles::{INDENT, RULE, TEXT_WIDTH, TINT};

use super::figure::Placed;
use crate::domain::document::embed;
use crate::domain::error::AppResult;
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::{self, plain_text};
use crate::server::render::{self, Drawing, Embeds, Tally};
use crate::server::runtime::internal;

/// The library keeps the ones below for itself.
const FIRST_LIST: usize = 2;
/// Word opens no table that has more.
const MOST_COLUMNS: usize = 63;

pub fn write(document: &str, embeds: &Embeds) -> AppResult<Vec<u8>> {
    let arena = Arena::new();
    let root = markdown::parse(&arena, document);
    let mut writer = Writer { docx: styles::blank(), tally: embeds.tally(), lists: 0, marker: None };
    writer.children(root, Place::default())?;
    let mut file = Cursor::new(Vec::new());
    writer.docx.build().pack(&mut file).map_err(internal)?;
    Ok(file.into_inner())
}

struct Writer<'a> {
    docx: Docx,
    tally: Tally<'a>,
    lists: usize,
    /// What the next paragraph starts with, being an item's first.
    marker: Option<Marker>,
}

enum Marker {
    InList(usize),
    Task { done: bool },
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    lists: usize,
    quotes: usize,
}

/// A paragraph, and how many characters it has.
type Cell = (Paragraph, usize);

impl Writer<'_> {
    fn change(&mut self, change: impl FnOnce(Docx) -> Docx) {
        self.docx = change(std::mem::take(&mut self.docx));
    }

    fn add(&mut self, paragraph: Paragraph) {
        self.change(|docx| docx.add_paragraph(paragraph));
    }

    fn start(&mut self, style: &str, place: Place) -> Paragraph {
        let (paragraph, left) = (Paragraph::new().style(style), INDENT * (place.lists + place.quotes) as i32);
        let hanging = Some(SpecialIndentType::Hanging(INDENT * 3 / 4));
        match self.marker.take() {
            Some(Marker::InList(id)) => paragraph
                .numbering(NumberingId::new(id), IndentLevel::new((place.lists - 1).min(8)))
                .indent(Some(left), hanging, None, None),
            Some(Marker::Task { done }) => paragraph
                .indent(Some(left), hanging, None, None)
                .add_run(Marks::default().run(if done { "☑\t" } else { "☐\t" })),
            None if left > 0 => paragraph.indent(Some(left), None, None, None),
            None => paragraph,
        }
    }

    fn children(&mut self, parent: Node<'_>, place: Place) -> AppResult<()> {
        parent.children().try_for_each(|node| self.block(node, Place { depth: place.depth + 1, ..place }))
    }

    fn block(&mut self, node: Node<'_>, place: Place) -> AppResult<()> {
        let body = match place {
            Place { quotes: 1.., .. } => "Quote",
            Place { lists: 1.., .. } => "ListParagraph",
            _ => "BodyText",
        };
        let is_embed =
            |inner: Node| matches!(&inner.data().value, NodeValue::Image(link) if link.url.starts_with(embed::SCHEME));
        let is_gap = |inner: Node| matches!(inner.data().value, NodeValue::LineBreak);
        let paragraph = match &node.data().value {
            _ if place.depth > MARKDOWN_DEPTH => {
                Some(self.start(body, place).add_run(Marks::default().run(&plain_text(node))))
            }
            NodeValue::BlockQuote => return self.children(node, Place { quotes: place.quotes + 1, ..place }),
            NodeValue::List(list) => {
                return self.list(node, (list.list_type == ListType::Ordered).then_some(list.start), place);
            }
            NodeValue::FootnoteDefinition(_) | NodeValue::LinkReferenceDefinition(_) => return Ok(()),
            NodeValue::ThematicBreak(_) => Some(self.start("Rule", place)),
            NodeValue::CodeBlock(code) => {
                Some(self.start("Code", place).add_run(Marks::default().run(code.literal.trim_end())))
            }
            NodeValue::HtmlBlock(html) => Some(Marks::default().html(self.start(body, place), html.literal.trim_end())),
            NodeValue::Heading(heading) => {
                Some(Marks::default().fill(self.start(&format!("Heading{}", heading.level), place), node))
            }
            NodeValue::Table(table) => {
                self.written_table(node, &table.alignments);
                None
            }
            _ if node.children().all(|inner| is_embed(inner) || is_gap(inner)) => None,
            _ => Some(Marks::default().fill(self.start(body, place), node)),
        };
        paragraph.into_iter().for_each(|paragraph| self.add(paragraph));
        let placed: Vec<_> = node.descendants().filter_map(|inner| Placed::at(inner, &mut self.tally)).collect();
        placed.into_iter().try_for_each(|placed| self.figure(placed))
    }

    fn list(&mut self, node: Node<'_>, start: Option<usize>, place: Place) -> AppResult<()> {
        let id = FIRST_LIST + self.lists;
        self.lists += 1;
        let (levels, numbering) = styles::list(id, start);
        self.change(|docx| docx.add_abstract_numbering(levels).add_numbering(numbering));
        let place = Place { lists: place.lists + 1, ..place };
        for item in node.children() {
            self.marker = Some(match &item.data().value {
                NodeValue::TaskItem(task) => Marker::Task { done: task.symbol.is_some() },
                _ => Marker::InList(id),
            });
            self.children(item, place)?;
            if self.marker.is_some() {
                let empty = self.start("ListParagraph", place);
                self.add(empty);
            }
        }
        // Items sit close together, and what follows a list needs the space of a paragraph.
        if place.lists == 1
            && let Some(DocumentChild::Paragraph(last)) = self.docx.document.children.last_mut()
        {
            last.property.line_spacing = Some(LineSpacing::new().after(160));
        }
        Ok(())
    }

    fn figure(&mut self, Placed { title, note, drawing }: Placed) -> AppResult<()> {
        match drawing {
            Some(Drawing::Chart { drawn, .. }) => {
                let picture = inline::picture(render::chart::png(&drawn.standalone)?);
                self.add(picture.into_iter().fold(Paragraph::new().style("Figure"), Paragraph::add_run));
            }
            Some(Drawing::Table { first: data, .. }) => {
                let right: Vec<_> = (0..data.columns.len()).map(|nth| data.is_numeric(nth)).collect();
                let row = |texts: Vec<String>, is_head| {
                    let cell = |(text, right): (String, &bool)| {
                        let side = if *right { AlignmentType::Right } else { AlignmentType::Left };
                        (Paragraph::new().align(side).add_run(Marks::heavy(is_head).run(&text)), text.chars().count())
                    };
                    texts.into_iter().zip(&right).map(cell).collect()
                };
                let body = data.shown().map(|cells| row(cells, false));
                self.table([row(data.columns.clone(), true)].into_iter().chain(body).collect());
            }
            Some(Drawing::Unfit(_)) | None => {}
        }
        let caption = Paragraph::new().style("Caption").add_run(Marks::heavy(true).run(&title));
        self.add(caption.add_run(Marks::default().run(&format!(" {note}"))));
        Ok(())
    }

    fn written_table(&mut self, node: Node<'_>, alignments: &[TableAlignment]) {
        let row = |(nth, row): (usize, Node<'_>)| {
            let cell = |(cell, alignment): (Node<'_>, &TableAlignment)| {
                let side = match alignment {
                    TableAlignment::Right => AlignmentType::Right,
                    TableAlignment::Center => AlignmentType::Center,
                    TableAlignment::Left | TableAlignment::None => AlignmentType::Left,
                };
                (Marks::heavy(nth == 0).fill(Paragraph::new().align(side), cell), plain_text(cell).chars().count())
            };
            row.children().zip(alignments).map(cell).collect()
        };
        self.table(node.children().enumerate().map(row).collect());
        // Word would join it to a table that follows.
        self.add(Paragraph::new().style("TableText"));
    }

    /// The first row is the header. Columns share the page by the length of their texts.
    fn table(&mut self, mut rows: Vec<Vec<Cell>>) {
        let columns = rows.first().map_or(0, Vec::len).min(MOST_COLUMNS);
        let rest: Vec<_> = rows.iter_mut().map(|row| row.split_off(columns.min(row.len()))).collect();
        let longest = |nth: usize| rows.iter().filter_map(|row| row.get(nth)).map(|cell| cell.1).max().unwrap_or(0);
        let wanted: Vec<_> = (0..columns).map(|nth| 300 + 115 * longest(nth).clamp(4, 45)).collect();
        let total = wanted.iter().sum::<usize>().max(TEXT_WIDTH);
        let widths: Vec<_> = wanted.iter().map(|width| width * TEXT_WIDTH / total).collect();
        let row = |(nth, cells): (usize, Vec<Cell>)| {
            let cell = |((paragraph, _), width): (Cell, &usize)| {
                let cell = TableCell::new()
                    .width(*width, WidthType::Dxa)
                    .add_paragraph(paragraph.style("TableText").keep_next(nth == 0));
                if nth == 0 { cell.shading(Shading::new().fill(TINT)) } else { cell }
            };
            TableRow::new(cells.into_iter().zip(&widths).map(cell).collect()).cant_split()
        };
        use TableBorderPosition::{Bottom, InsideH, InsideV, Left, Right, Top};
        let borders =
            [Top, Left, Bottom, Right, InsideH, InsideV].map(|side| TableBorder::new(side).color(RULE).size(4));
        let table = Table::new(rows.into_iter().enumerate().map(row).collect())
            .set_borders(borders.into_iter().fold(TableBorders::with_empty(), TableBorders::set))
            .margins(TableCellMargins::new().margin(50, 100, 50, 100))
            .layout(TableLayoutType::Fixed)
            .width(widths.iter().sum(), WidthType::Dxa)
            .set_grid(widths);
        self.change(|docx| docx.add_table(table));
        if rest.iter().any(|row| !row.is_empty()) {
            self.add(Paragraph::new().style("TableText"));
            self.table(rest);
        }
    }
}
