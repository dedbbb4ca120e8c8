//! A slide's parts as placeholders, text boxes, tables and pictures.

use comrak::Arena;
use comrak::nodes::{NodeValue, TableAlignment};

use super::Sheet;
use super::skeleton::{self, Layout, NUMBER, emu, filled, placed, shape};
use super::text::Look;
use crate::domain::error::AppResult;
use crate::domain::text::markdown::{self, plain_text};
use crate::server::export::figure::{self, Bitmap};
use crate::server::export::package::{escaped, for_office};
use crate::server::render::chart;
use crate::server::render::measure::is_rtl;
use crate::server::render::slides::text::{CELL_PADDING, Measured};
use crate::server::render::slides::{Content, Frame, Part, Slide};

/// Of a chart's picture, to its size on a screen.
const SHARPNESS: f32 = 3.5;

impl Sheet<'_> {
    pub(super) fn shapes(&mut self, slide: &Slide, number: usize) -> AppResult<(Layout, String)> {
        let (layout, mut shapes) = (Layout::of(slide), String::new());
        let (title, mut body) = layout.places();
        for Part { content, frame, size } in &slide.parts {
            let (id, frame, look) = (self.next_id(), *frame, Look::of_size(*size));
            let muted = Look { is_muted: true, ..look };
            let mut boxed = |name: &str, place: Option<&str>, text: &str, look: Look| {
                let anchor = if name == "Title" { "b" } else { "t" };
                self.for_all_readers(|sheet| {
                    shape(id, name, place, Some(frame), Some((anchor, &sheet.paragraphs(text, look))))
                })
            };
            shapes += &match content {
                Content::Title(text) => boxed("Title", Some(title), text, look),
                Content::Text(text) => boxed("Text", body.take(), text, if slide.is_cover { muted } else { look }),
                Content::Small(text) => boxed("Note", None, text, muted),
                Content::Caption(text) => {
                    boxed("Caption", None, text, Look { side: Some(TableAlignment::Center), ..muted })
                }
                Content::Diagram(text) => boxed("Diagram", None, text, Look::of_size(16.0)),
                Content::Table(text) => self.for_all_readers(|sheet| sheet.table(id, text, frame, *size)),
                Content::Chart { title, drawn, is_titled, numbers } => {
                    let picture = chart::png_at(&drawn.on_slide(*is_titled, frame.width), SHARPNESS)?;
                    self.picture(id, &picture, &figure::describe(title, *numbers), frame)
                }
                Content::Picture(text) => {
                    let arena = Arena::new();
                    let root = markdown::parse(&arena, text);
                    let bytes = root.descendants().find_map(|node| figure::picture(node, self.embeds));
                    self.picture(id, &bytes.unwrap_or_default(), &plain_text(root), frame)
                }
            };
        }
        if !slide.is_cover {
            shapes +=
                &shape(2, "Number", Some(NUMBER), None, Some(("b", &skeleton::slide_number(&number.to_string()))));
        }
        Ok((layout, shapes))
    }

    pub(super) fn notes(&mut self, text: &str) -> String {
        skeleton::notes(&self.paragraphs(text, Look::of_size(12.0)), false)
    }

    fn for_all_readers(&mut self, draw: impl Fn(&mut Self) -> String) -> String {
        self.met_equation = false;
        let plain = draw(self);
        if !self.met_equation {
            return plain;
        }
        self.sets_equations = true;
        let set = draw(self);
        self.sets_equations = false;
        // LibreOffice claims the first of these, and then leaves the equations out.
        let condition = "xmlns:a14=\"http://schemas.microsoft.com/office/drawing/2010/main\" \
            xmlns:p15=\"http://schemas.microsoft.com/office/powerpoint/2012/main\" Requires=\"a14 p15\"";
        for_office(condition, &set, &plain)
    }

    /// As large as fits, in the middle of its frame.
    fn picture(&mut self, id: usize, bytes: &[u8], description: &str, within: Frame) -> String {
        let Some(Bitmap { ending, width, height }) = Bitmap::of(bytes) else { return String::new() };
        let scale = (within.width / width).min(within.height / height);
        let (width, height) = (width * scale, height * scale);
        let frame = Frame {
            x: within.x + (within.width - width) / 2.0,
            y: within.y + (within.height - height) / 2.0,
            width,
            height,
        };
        let name = format!("media/image{}.{ending}", self.package.0.len());
        self.package.add(&format!("ppt/{name}"), &format!("image/{ending}"), bytes);
        format!(
            "<p:pic><p:nvPicPr><p:cNvPr id=\"{id}\" name=\"Picture {id}\" descr=\"{}\"/><p:cNvPicPr><a:picLocks noChangeAspect=\"1\"/></p:cNvPicPr>\
             <p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed=\"rId{}\"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>\
             <p:spPr><a:xfrm>{}</a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></p:spPr></p:pic>",
            escaped(description),
            self.relate("image", &format!("../{name}")),
            placed(frame)
        )
    }

    fn table(&mut self, id: usize, text: &str, frame: Frame, size: f64) -> String {
        let (arena, measured) = (Arena::new(), Measured::table(text));
        let root = markdown::parse(&arena, text);
        markdown::align_numbers(root);
        let Some(table) = root.first_child() else { return String::new() };
        let NodeValue::Table(kind) = &table.data().value else { return String::new() };
        let [across, down] = [CELL_PADDING.0, CELL_PADDING.1].map(|padding| emu(padding * size));
        let rule = "<a:lnL><a:noFill/></a:lnL><a:lnR><a:noFill/></a:lnR><a:lnB w=\"9525\"><a:solidFill><a:srgbClr val=\"D0D3DC\"/></a:solidFill></a:lnB>";
        let mut rows = String::new();
        for (nth, (row, height)) in table.children().zip(measured.heights(size, frame.width)).enumerate() {
            rows += &format!("<a:tr h=\"{}\">", emu(height));
            for (cell, side) in row.children().zip(&kind.alignments) {
                rows += &format!(
                    "<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{}</a:txBody>\
                     <a:tcPr marL=\"{across}\" marR=\"{across}\" marT=\"{down}\" marB=\"{down}\">{rule}{}</a:tcPr></a:tc>",
                    self.line(cell, Look { is_bold: nth == 0, side: Some(*side), ..Look::of_size(size) }),
                    if nth == 0 { filled("bg2") } else { "<a:noFill/>".into() }
                );
            }
            rows += "</a:tr>";
        }
        let columns: String = measured
            .widths(size, frame.width)
            .into_iter()
            .map(|width| format!("<a:gridCol w=\"{}\"/>", emu(width)))
            .collect();
        format!(
            "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id=\"{id}\" name=\"Table {id}\"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>\
             <p:xfrm>{}</p:xfrm><a:graphic><a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/table\">\
             <a:tbl><a:tblPr firstRow=\"1\" rtl=\"{}\"/><a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>",
            placed(frame),
            u8::from(is_rtl(&plain_text(table)))
        )
    }
}
