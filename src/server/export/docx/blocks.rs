//! Paragraphs, lists, code and figures.

use comrak::Node;
use comrak::nodes::{ListType, NodeList, NodeValue};
use serde_json::{Value, json};

use super::inlines::{Line, clean, words};
use super::{Tree, bare, no_attributes, styled, tables, tag};
use crate::domain::document::embed;
use crate::domain::error::AppResult;
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::plain_text;
use crate::server::export::figure::Placed;
use crate::server::render::{self, Drawing};

fn paragraph(inlines: Vec<Value>) -> Value {
    tag("Para", inlines.into())
}

fn is_embed_or_gap(node: Node<'_>) -> bool {
    match &node.data().value {
        NodeValue::Image(link) => link.url.strip_prefix(embed::SCHEME).and_then(embed::target).is_some(),
        other => matches!(other, NodeValue::LineBreak),
    }
}

impl<'a> Tree<'a> {
    pub(super) fn blocks(&mut self, parent: Node<'a>, depth: usize) -> AppResult<Vec<Value>> {
        let mut blocks = Vec::new();
        for node in parent.children() {
            match &node.data().value {
                _ if depth > MARKDOWN_DEPTH => blocks.push(paragraph(words(&plain_text(node)))),
                NodeValue::BlockQuote => blocks.push(tag("BlockQuote", self.blocks(node, depth + 1)?.into())),
                NodeValue::List(list) => blocks.push(self.list(node, list, depth + 1)?),
                NodeValue::FootnoteDefinition(_) | NodeValue::LinkReferenceDefinition(_) => {}
                _ => {
                    blocks.extend(self.leaf(node, depth + 1)?);
                    // A chart or table cannot stand inside a line, so it follows the block that embeds it.
                    let placed: Vec<_> =
                        node.descendants().filter_map(|inner| Placed::at(inner, &mut self.tally)).collect();
                    for placed in placed {
                        blocks.extend(self.figure(placed)?);
                    }
                }
            }
        }
        Ok(blocks)
    }

    fn leaf(&mut self, node: Node<'a>, depth: usize) -> AppResult<Vec<Value>> {
        let block = match &node.data().value {
            NodeValue::ThematicBreak(_) => styled("Rule", vec![paragraph(words("\u{a0}"))]),
            NodeValue::CodeBlock(code) => tag("CodeBlock", json!([no_attributes(), clean(code.literal.trim_end())])),
            NodeValue::HtmlBlock(html) => {
                let mut line = Line::default();
                line.add_html(html.literal.trim_end());
                paragraph(line.inlines)
            }
            NodeValue::Heading(heading) => {
                tag("Header", json!([heading.level, no_attributes(), self.inlines(node, depth)?]))
            }
            NodeValue::Table(table) => return self.written_table(node, &table.alignments, depth),
            _ if node.children().all(is_embed_or_gap) => return Ok(Vec::new()),
            _ => return self.paragraph(node, depth),
        };
        Ok(vec![block])
    }

    /// A picture that is alone in one has its caption under it.
    fn paragraph(&mut self, node: Node<'a>, depth: usize) -> AppResult<Vec<Value>> {
        let alone = node.first_child().filter(|only| only.next_sibling().is_none());
        let Some(picture) = alone.map(|only| self.picture(only)).transpose()?.flatten() else {
            return Ok(vec![paragraph(self.inlines(node, depth)?)]);
        };
        let caption = Some(words(&plain_text(node))).filter(|caption| !caption.is_empty());
        let caption = caption.map(|caption| styled("Caption", vec![paragraph(caption)]));
        Ok([styled("Figure", vec![paragraph(vec![picture])])].into_iter().chain(caption).collect())
    }

    fn list(&mut self, node: Node<'a>, list: &NodeList, depth: usize) -> AppResult<Value> {
        let (mut items, mut are_plain_tasks) = (Vec::new(), true);
        for item in node.children() {
            let mut blocks = self.blocks(item, depth)?;
            let mark = match &item.data().value {
                NodeValue::TaskItem(task) => Some(if task.symbol.is_some() { "☑\u{2002}" } else { "☐\u{2002}" }),
                _ => None,
            };
            if blocks.first().is_none_or(|first| first["t"] != "Para") {
                blocks.insert(0, paragraph(words("\u{a0}")));
            }
            if let Some((mark, inlines)) = mark.zip(blocks[0]["c"].as_array_mut()) {
                inlines.splice(..0, words(mark));
            }
            are_plain_tasks &= mark.is_some() && blocks.len() == 1;
            items.push(blocks);
        }
        if are_plain_tasks && node.parent().is_some_and(|parent| parent.parent().is_none()) {
            return Ok(styled("Task", items.concat()));
        }
        if list.tight {
            items.iter_mut().for_each(|blocks| blocks[0]["t"] = "Plain".into());
        }
        Ok(match list.list_type {
            ListType::Bullet => tag("BulletList", json!(items)),
            ListType::Ordered => tag("OrderedList", json!([[list.start, bare("Decimal"), bare("Period")], items])),
        })
    }

    fn figure(&mut self, Placed { title, note, drawing }: Placed) -> AppResult<Vec<Value>> {
        let mut blocks = match drawing {
            Some(Drawing::Chart { drawn, .. }) => {
                let picture = self.image(&render::chart::png(&drawn.standalone)?, &title)?;
                vec![styled("Figure", vec![paragraph(picture.into_iter().collect())])]
            }
            Some(Drawing::Table { first, .. }) => tables::of_data(first),
            Some(Drawing::Unfit(_)) | None => Vec::new(),
        };
        let caption = [vec![tag("Strong", words(&title).into())], words(&format!(" {note}"))].concat();
        blocks.push(styled("Caption", vec![paragraph(caption)]));
        Ok(blocks)
    }
}
