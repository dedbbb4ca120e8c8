//! The page and the named styles of a Word file. Lengths are in twentieths of a point, and sizes in halves.

use docx_rs::*;

const PAGE: (u32, u32) = (11_906, 16_838);
const MARGIN: i32 = 1_304;
pub const TEXT_WIDTH: usize = PAGE.0 as usize - 2 * MARGIN as usize;
pub const INDENT: i32 = 400;
pub const RULE: &str = "D0D3DC";
pub const TINT: &str = "F3F4F7";
const MUTED: &str = "5C6370";

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

fn paragraph(id: &str, name: &str, before: u32, after: u32) -> Style {
    let spacing = LineSpacing::new().before(before).after(after);
    Style::new(id, StyleType::Paragraph).name(name).based_on("Normal").line_spacing(spacing)
}

fn with(mut style: Style, change: impl FnOnce(ParagraphProperty) -> ParagraphProperty) -> Style {
    style.paragraph_property = change(style.paragraph_property);
    style
}

fn border(side: ParagraphBorderPosition, size: usize) -> ParagraphBorders {
    ParagraphBorders::with_empty().set(ParagraphBorder::new(side).size(size).space(8).color(RULE))
}

pub fn blank() -> Docx {
    let headings = [36, 29, 25, 23, 22, 22].into_iter().enumerate().map(|(level, size)| {
        let style = paragraph(&format!("Heading{}", level + 1), &format!("heading {}", level + 1), 300, 100);
        with(style.size(size).bold().outline_lvl(level).next("BodyText"), |lines| lines.keep_next(true))
    });
    let others = [
        paragraph("BodyText", "Body Text", 60, 120),
        paragraph("ListParagraph", "List Paragraph", 0, 60),
        paragraph("TableText", "Table Text", 0, 0).size(20),
        paragraph("Caption", "caption", 80, 200).size(18).color(MUTED),
        paragraph("FootnoteText", "footnote text", 0, 40).size(18),
        with(paragraph("Figure", "Figure", 120, 0), |lines| lines.keep_next(true)),
        with(paragraph("Quote", "Quote", 60, 120).color(MUTED), |lines| {
            lines.set_borders(border(ParagraphBorderPosition::Left, 18))
        }),
        with(paragraph("Rule", "Rule", 0, 160).size(4), |lines| {
            lines.set_borders(border(ParagraphBorderPosition::Bottom, 6))
        }),
        with(paragraph("Code", "Code", 80, 160).fonts(font("Consolas")).size(19), |lines| {
            lines.shading(Shading::new().fill(TINT))
        }),
        Style::new("CodeText", StyleType::Character).name("Code Text").fonts(font("Consolas")).size(20),
        Style::new("Hyperlink", StyleType::Character).name("Hyperlink").color("3F4BC0").underline("single"),
        {
            let mut mark = Style::new("FootnoteReference", StyleType::Character).name("footnote reference");
            mark.run_property = mark.run_property.vert_align(VertAlignType::SuperScript);
            mark
        },
    ];
    let page = Docx::new()
        .page_size(PAGE.0, PAGE.1)
        .page_margin(PageMargin::new().top(MARGIN).right(MARGIN).bottom(MARGIN).left(MARGIN))
        .default_fonts(font("Calibri"))
        .default_size(22)
        .default_line_spacing(LineSpacing::new().line(264).line_rule(LineSpacingType::Auto));
    headings.chain(others).fold(page, Docx::add_style)
}

/// A list of its own, so that its numbers start afresh. With no `start`, it has bullets.
pub fn list(id: usize, start: Option<usize>) -> (AbstractNumbering, Numbering) {
    let level = |depth: usize| {
        let (format, text) = match start {
            Some(_) => ("decimal", format!("%{}.", depth + 1)),
            None => ("bullet", ["•", "◦", "▪"][depth % 3].into()),
        };
        Level::new(
            depth,
            Start::new(start.unwrap_or(1)),
            NumberFormat::new(format),
            LevelText::new(text),
            LevelJc::new("left"),
        )
        .indent(
            Some(INDENT * (depth as i32 + 1)),
            Some(SpecialIndentType::Hanging(INDENT * 3 / 4)),
            None,
            None,
        )
    };
    ((0..9).map(level).fold(AbstractNumbering::new(id), AbstractNumbering::add_level), Numbering::new(id, id))
}
