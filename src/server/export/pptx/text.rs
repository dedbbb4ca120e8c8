//! Markdown as PowerPoint's paragraphs and runs.

use comrak::nodes::{NodeMath, NodeValue, TableAlignment};
use comrak::{Arena, Node};

use super::Sheet;
use super::skeleton::{emu, filled};
use crate::domain::limits::MARKDOWN_DEPTH;
use crate::domain::text::markdown::html::{at_plain_tags, plain_tag};
use crate::domain::text::markdown::{self, plain_text};
use crate::server::export::figure;
use crate::server::export::package::escaped;
use crate::server::render::measure::is_rtl;
use crate::server::render::slides::text::{CODE, GAP, INDENT, Marker, Paragraph, paragraphs};

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub size: f64,
    pub side: Option<TableAlignment>,
    pub is_bold: bool,
    pub is_muted: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_underlined: bool,
    pub is_code: bool,
    /// In thousandths of a percent of the type's size.
    pub raised: i32,
    /// The number of its link's relation.
    pub link: Option<usize>,
}

impl Look {
    pub fn of_size(size: f64) -> Self {
        Self { size, ..Self::default() }
    }

    fn markup(self, tag: &str) -> String {
        let on = |is_on: bool, markup: &'static str| if is_on { markup } else { "" };
        format!(
            "<a:{tag} sz=\"{}\" baseline=\"{}\"{}{}{}{}>{}{}{}</a:{tag}>",
            (self.size * 100.0).round(),
            self.raised,
            on(self.is_bold, " b=\"1\""),
            on(self.is_italic, " i=\"1\""),
            on(self.is_underlined, " u=\"sng\""),
            on(self.is_struck, " strike=\"sngStrike\""),
            if self.is_muted { filled("tx2") } else { String::new() },
            on(self.is_code, "<a:latin typeface=\"Courier New\"/>"),
            self.link.map(|id| format!("<a:hlinkClick r:id=\"rId{id}\"/>")).unwrap_or_default()
        )
    }

    fn runs(self, text: &str) -> String {
        let run = |line: &str| {
            if line.is_empty() {
                String::new()
            } else {
                format!("<a:r>{}<a:t>{}</a:t></a:r>", self.markup("rPr"), escaped(line))
            }
        };
        text.split('\n').map(run).collect::<Vec<_>>().join(&format!("<a:br>{}</a:br>", self.markup("rPr")))
    }
}

fn without_plain_tags(html: &str) -> String {
    at_plain_tags(html).flat_map(|(text, tag)| [text, if matches!(tag, Some(("br", _))) { "\n" } else { "" }]).collect()
}

impl Sheet<'_> {
    pub(super) fn paragraphs(&mut self, text: &str, look: Look) -> String {
        let arena = Arena::new();
        let all = paragraphs(markdown::parse(&arena, text));
        let written: String =
            all.iter().enumerate().map(|(nth, paragraph)| self.paragraph(paragraph, look, nth == 0)).collect();
        if written.is_empty() { "<a:p/>".into() } else { written }
    }

    pub(super) fn line(&mut self, node: Node<'_>, look: Look) -> String {
        self.paragraph(&Paragraph { node, depth: 0, marker: Marker::None, is_quoted: false }, look, true)
    }

    fn paragraph(
        &mut self,
        &Paragraph { node, depth, marker, is_quoted }: &Paragraph,
        look: Look,
        is_first: bool,
    ) -> String {
        let look = Look { is_muted: look.is_muted || is_quoted, ..look };
        let (runs, is_rtl) = match &node.data().value {
            NodeValue::CodeBlock(code) => {
                (Look { is_code: true, size: look.size * CODE, ..look }.runs(code.literal.trim_end()), false)
            }
            NodeValue::HtmlBlock(html) => (look.runs(without_plain_tags(&html.literal).trim()), false),
            other => {
                let look = Look { is_bold: look.is_bold || matches!(other, NodeValue::Heading(_)), ..look };
                (self.runs(node, look, 0), is_rtl(&plain_text(node)))
            }
        };
        let sign = |sign: char| format!("<a:buFont typeface=\"Arial\"/><a:buChar char=\"{sign}\"/>");
        let bullet = match marker {
            Marker::None => "<a:buNone/>".into(),
            Marker::Bullet => sign('•'),
            Marker::Task(is_done) => sign(if is_done { '☑' } else { '☐' }),
            Marker::Number(start) => {
                format!("<a:buAutoNum type=\"arabicPeriod\" startAt=\"{}\"/>", start.clamp(1, 32_767))
            }
        };
        // At the level of its list, a paragraph with no number would start the count again.
        let level = if marker == Marker::None && !is_quoted { depth } else { depth.saturating_sub(1) };
        let side = match look.side {
            Some(TableAlignment::Center) => "ctr",
            side if side == Some(TableAlignment::Right) || is_rtl => "r",
            _ => "l",
        };
        format!(
            "<a:p><a:pPr marL=\"{}\" lvl=\"{}\" indent=\"{}\" algn=\"{side}\" rtl=\"{}\"><a:spcBef><a:spcPts val=\"{}\"/></a:spcBef>{bullet}</a:pPr>{runs}{}</a:p>",
            emu(depth.min(9) as f64 * INDENT * look.size),
            level.min(8),
            if marker == Marker::None { 0 } else { -emu(INDENT * look.size) },
            u8::from(is_rtl),
            if is_first { 0.0 } else { (GAP * look.size * 100.0).round() },
            look.markup("endParaRPr")
        )
    }

    fn runs(&mut self, parent: Node<'_>, mut look: Look, depth: usize) -> String {
        let mut runs = String::new();
        for node in parent.children() {
            runs += &match &node.data().value {
                _ if depth > MARKDOWN_DEPTH => look.runs(&plain_text(node)),
                NodeValue::Text(text) => look.runs(text),
                NodeValue::LineBreak => look.runs("\n"),
                NodeValue::Code(code) => Look { is_code: true, ..look }.runs(&code.literal),
                NodeValue::Math(math) => self.equation(math, look),
                NodeValue::Strong(_) => self.runs(node, Look { is_bold: true, ..look }, depth + 1),
                NodeValue::Emph(_) => self.runs(node, Look { is_italic: true, ..look }, depth + 1),
                NodeValue::Strikethrough(_) => self.runs(node, Look { is_struck: true, ..look }, depth + 1),
                NodeValue::TableCell => self.runs(node, look, depth + 1) + &look.runs("\t"),
                NodeValue::Link(link) | NodeValue::Image(link) => {
                    let address = figure::address(&link.url);
                    let look = Look { link: address.as_ref().map(|address| self.relate("hyperlink", address)), ..look };
                    if node.first_child().is_some() {
                        self.runs(node, look, depth + 1)
                    } else {
                        look.runs(&address.unwrap_or_default())
                    }
                }
                NodeValue::HtmlInline(html) => match plain_tag(html) {
                    None => look.runs(html),
                    Some(("br", _)) => look.runs("\n"),
                    Some((tag, is_on)) => {
                        match tag {
                            "sup" => look.raised = 30_000 * i32::from(is_on),
                            "sub" => look.raised = -25_000 * i32::from(is_on),
                            "i" => look.is_italic = is_on,
                            "u" => look.is_underlined = is_on,
                            _ => look.is_bold = is_on,
                        }
                        continue;
                    }
                },
                _ => self.runs(node, look, depth + 1),
            };
        }
        runs
    }

    fn equation(&mut self, math: &NodeMath, look: Look) -> String {
        let Some(equation) = self.equations.get(&(math.literal.clone(), math.display_math)) else {
            return look.runs(&math.literal);
        };
        self.met_equation |= equation.markup.is_some();
        let Some(markup) = equation.markup.as_ref().filter(|_| self.sets_equations) else {
            return look.runs(&equation.plain);
        };
        let font =
            format!("<a:rPr sz=\"{}\"><a:latin typeface=\"Cambria Math\"/></a:rPr><m:t>", (look.size * 100.0).round());
        let markup = markup.replace("<m:t>", &font);
        let markup = if math.display_math { format!("<m:oMathPara>{markup}</m:oMathPara>") } else { markup };
        format!("<a14:m xmlns:m=\"http://schemas.openxmlformats.org/officeDocument/2006/math\">{markup}</a14:m>")
    }
}
