//! A deck as a PowerPoint file, with each part where the screen has it. Pandoc is not used for the slides, since it
//! starts a new one after each picture or table.

mod shapes;
mod skeleton;
mod text;

use comrak::Arena;
use comrak::nodes::NodeValue;

use super::package::{OFFICE_TYPE, Package};
use super::pandoc;
use crate::domain::error::AppResult;
use crate::domain::text::markdown;
use crate::server::render::Embeds;
use crate::server::render::slides::{self, Content, Slide};
use crate::server::runtime::internal;
use skeleton::Layout;

/// By their TeX, and whether they stand alone.
type Equations = std::collections::HashMap<(String, bool), pandoc::Equation>;

/// One slide or page of notes, as it is written.
struct Sheet<'a> {
    package: &'a mut Package,
    embeds: &'a Embeds,
    equations: &'a Equations,
    part: String,
    /// Of its shapes and its relations.
    last_id: usize,
    /// A shape with an equation is written twice, since only PowerPoint reads Office's markup for one.
    sets_equations: bool,
    met_equation: bool,
}

pub fn write(title: &str, text: &str, embeds: &Embeds) -> AppResult<Vec<u8>> {
    let slides = slides::laid_out(text, embeds, false);
    let (mut package, equations) = (skeleton::package(title, slides.len()), equations(&slides)?);
    for (number, slide) in (1..).zip(&slides) {
        let (part, notes) =
            (format!("ppt/slides/slide{number}.xml"), format!("ppt/notesSlides/notesSlide{number}.xml"));
        let mut sheet = Sheet {
            package: &mut package,
            embeds,
            equations: &equations,
            part: part.clone(),
            last_id: 2,
            sets_equations: false,
            met_equation: false,
        };
        let (layout, shapes) = sheet.shapes(slide, number)?;
        sheet.part = notes.clone();
        let said = (!slide.notes.is_empty()).then(|| sheet.notes(&slide.notes));
        package.add(&part, &format!("{OFFICE_TYPE}.presentationml.slide+xml"), skeleton::page("sld", "", &shapes, ""));
        package.relate(
            &part,
            "rId1",
            "slideLayout",
            &format!("../slideLayouts/slideLayout{}.xml", layout as usize + 1),
        );
        if let Some(said) = said {
            package.add(
                &notes,
                &format!("{OFFICE_TYPE}.presentationml.notesSlide+xml"),
                skeleton::page("notes", "", &said, ""),
            );
            package.relate(&part, "rId2", "notesSlide", &format!("../notesSlides/notesSlide{number}.xml"));
            package.relate(&notes, "rId1", "notesMaster", "../notesMasters/notesMaster1.xml");
            package.relate(&notes, "rId2", "slide", &format!("../slides/slide{number}.xml"));
        }
    }
    package.zipped().map_err(internal)
}

fn equations(slides: &[Slide]) -> AppResult<Equations> {
    let mut formulas = Vec::new();
    for slide in slides {
        let texts = slide.parts.iter().filter_map(|part| match &part.content {
            Content::Title(text) | Content::Text(text) | Content::Table(text) | Content::Small(text) => Some(text),
            Content::Caption(_) | Content::Chart { .. } | Content::Picture(_) | Content::Diagram(_) => None,
        });
        for text in texts.chain([&slide.notes]) {
            for node in markdown::parse(&Arena::new(), text).descendants() {
                if let NodeValue::Math(math) = &node.data().value {
                    formulas.push((math.literal.clone(), math.display_math));
                }
            }
        }
    }
    let equations =
        pandoc::equations(formulas.iter().map(|(latex, is_display)| pandoc::formula(latex, *is_display)).collect())?;
    Ok(formulas.into_iter().zip(equations).collect())
}

impl Layout {
    fn of(slide: &Slide) -> Self {
        match slide.parts.iter().any(|part| matches!(part.content, Content::Text(_))) {
            _ if slide.is_cover => Self::Cover,
            true => Self::Text,
            false => Self::TitleOnly,
        }
    }
}

impl Sheet<'_> {
    fn next_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    fn relate(&mut self, kind: &str, target: &str) -> usize {
        let id = self.next_id();
        self.package.relate(&self.part, &format!("rId{id}"), kind, target);
        id
    }
}
