//! All of a PowerPoint file but its slides: a master with three layouts, a master for notes, and their theme.

use crate::server::export::package::{OFFICE_TYPE, Package, RELATIONS, TYPES, XML, escaped};
use crate::server::render::slides::{Frame, HEIGHT, WIDTH};

const MAIN: &str = "ppt/presentation.xml";
const MASTER: &str = "ppt/slideMasters/slideMaster1.xml";
const NOTES_MASTER: &str = "ppt/notesMasters/notesMaster1.xml";
const COLOURS: &str = "<p:clrMap bg1=\"lt1\" tx1=\"dk1\" bg2=\"lt2\" tx2=\"dk2\" accent1=\"accent1\" accent2=\"accent2\" \
    accent3=\"accent3\" accent4=\"accent4\" accent5=\"accent5\" accent6=\"accent6\" hlink=\"hlink\" folHlink=\"folHlink\"/>";
const NO_INSETS: &str = "lIns=\"0\" tIns=\"0\" rIns=\"0\" bIns=\"0\"";
pub const NUMBER: &str = "type=\"sldNum\" sz=\"quarter\" idx=\"12\"";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Cover,
    Text,
    TitleOnly,
}

impl Layout {
    /// The placeholders for its title and its text.
    pub fn places(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Cover => ("type=\"ctrTitle\"", Some("type=\"subTitle\" idx=\"1\"")),
            Self::Text => ("type=\"title\"", Some("idx=\"1\"")),
            Self::TitleOnly => ("type=\"title\"", None),
        }
    }
}

/// Points in Office's unit.
pub fn emu(points: f64) -> i64 {
    (points * 12_700.0).round() as i64
}

pub fn placed(Frame { x, y, width, height }: Frame) -> String {
    format!(
        "<a:off x=\"{}\" y=\"{}\"/><a:ext cx=\"{}\" cy=\"{}\"/>",
        emu(x),
        emu(y),
        emu(width.max(1.0)),
        emu(height.max(1.0))
    )
}

pub fn filled(colour: &str) -> String {
    format!("<a:solidFill><a:schemeClr val=\"{colour}\"/></a:solidFill>")
}

/// A placeholder, or with none a text box. Without a frame it is where its layout has it.
pub fn shape(id: usize, name: &str, place: Option<&str>, frame: Option<Frame>, text: Option<(&str, &str)>) -> String {
    let kind = match place {
        Some(place) => format!("<p:cNvSpPr><a:spLocks noGrp=\"1\"/></p:cNvSpPr><p:nvPr><p:ph {place}/></p:nvPr>"),
        None => "<p:cNvSpPr txBox=\"1\"/><p:nvPr/>".into(),
    };
    let frame = frame
        .map(|frame| format!("<a:xfrm>{}</a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom>", placed(frame)));
    let text = text.map(|(anchor, body)| {
        let styles = if body.starts_with("<a:lstStyle") { "" } else { "<a:lstStyle/>" };
        format!("<p:txBody><a:bodyPr wrap=\"square\" {NO_INSETS} anchor=\"{anchor}\"><a:normAutofit/></a:bodyPr>{styles}{body}</p:txBody>")
    });
    format!(
        "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"{name} {id}\"/>{kind}</p:nvSpPr><p:spPr>{}</p:spPr>{}</p:sp>",
        frame.unwrap_or_default(),
        text.unwrap_or_default()
    )
}

pub fn slide_number(shown: &str) -> String {
    format!(
        "<a:p><a:fld id=\"{{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}}\" type=\"slidenum\"><a:rPr/><a:t>{shown}</a:t></a:fld></a:p>"
    )
}

/// `root` is the element of a slide, a layout, a master or a page of notes.
pub fn page(root: &str, attributes: &str, shapes: &str, after: &str) -> String {
    let (name, background) = match root {
        "sldMaster" => ("", "<p:bg><p:bgRef idx=\"1001\"><a:schemeClr val=\"bg1\"/></p:bgRef></p:bg>"),
        _ => (attributes.split_once('|').map_or("", |(_, name)| name), ""),
    };
    format!(
        "{XML}<p:{root} {} {}><p:cSld {name}>{background}<p:spTree><p:nvGrpSpPr><p:cNvPr id=\"1\" name=\"\"/><p:cNvGrpSpPr/><p:nvPr/>\
         </p:nvGrpSpPr><p:grpSpPr/>{shapes}</p:spTree></p:cSld>{after}</p:{root}>",
        namespaces(),
        attributes.split('|').next().unwrap_or_default()
    )
}

fn namespaces() -> String {
    let base = "http://schemas.openxmlformats.org";
    format!(
        "xmlns:a=\"{base}/drawingml/2006/main\" xmlns:p=\"{base}/presentationml/2006/main\" xmlns:r=\"{RELATIONS}\""
    )
}

fn level(nth: usize, attributes: &str, inner: &str, size: u32, run: &str, colour: &str) -> String {
    let font = "<a:latin typeface=\"+mn-lt\"/><a:ea typeface=\"+mn-ea\"/><a:cs typeface=\"+mn-cs\"/>";
    format!(
        "<a:lvl{nth}pPr {attributes}>{inner}<a:defRPr sz=\"{size}00\" {run}>{}{font}</a:defRPr></a:lvl{nth}pPr>",
        filled(colour)
    )
}

fn master() -> String {
    let (frame, empty) = (|x, y, width, height| Some(Frame { x, y, width, height }), "<a:p/>");
    let number =
        format!("<a:lstStyle>{}</a:lstStyle>{}", level(1, "algn=\"r\"", "", 11, "", "tx2"), slide_number("‹#›"));
    let shapes = [
        shape(2, "Title", Some("type=\"title\""), frame(48.0, 26.0, 864.0, 70.0), Some(("b", empty))),
        shape(3, "Text", Some("type=\"body\" idx=\"1\""), frame(48.0, 112.0, 864.0, 392.0), Some(("t", empty))),
        shape(4, "Number", Some(NUMBER), frame(872.0, 502.0, 40.0, 16.0), Some(("b", &number))),
    ];
    let bullet = "<a:spcBef><a:spcPts val=\"1200\"/></a:spcBef><a:buFont typeface=\"Arial\"/><a:buChar char=\"•\"/>";
    let indents = |nth: usize| format!("marL=\"{}\" indent=\"-{}\"", emu(31.0 * nth as f64), emu(31.0));
    let after = format!(
        "{COLOURS}<p:sldLayoutIdLst>{}</p:sldLayoutIdLst><p:txStyles><p:titleStyle>{}</p:titleStyle><p:bodyStyle>{}</p:bodyStyle>\
         <p:otherStyle>{}</p:otherStyle></p:txStyles>",
        (1..=3)
            .map(|nth: u32| format!("<p:sldLayoutId id=\"{}\" r:id=\"rId{nth}\"/>", (1 << 31) + nth))
            .collect::<String>(),
        level(1, "algn=\"l\"", "<a:buNone/>", 32, "b=\"1\"", "tx1"),
        (1..=9).map(|nth| level(nth, &indents(nth), bullet, 24, "", "tx1")).collect::<String>(),
        level(1, "", "", 18, "", "tx1"),
    );
    page("sldMaster", "", &shapes.concat(), &after)
}

fn layout(layout: Layout) -> String {
    let ((title, text), is_cover) = (layout.places(), layout == Layout::Cover);
    let frame = |y, height| is_cover.then_some(Frame { x: 48.0, y, width: 864.0, height });
    let plain =
        format!("<a:lstStyle>{}</a:lstStyle><a:p/>", level(1, "marL=\"0\" indent=\"0\"", "<a:buNone/>", 24, "", "tx2"));
    let shapes = [
        Some(shape(2, "Title", Some(title), frame(110.0, 180.0), Some(("b", "<a:p/>")))),
        text.map(|text| {
            shape(3, "Text", Some(text), frame(306.0, 150.0), Some(("t", if is_cover { &plain } else { "<a:p/>" })))
        }),
        (!is_cover).then(|| shape(4, "Number", Some(NUMBER), None, Some(("b", &slide_number("‹#›"))))),
    ];
    let attributes = match layout {
        Layout::Cover => "type=\"title\"|name=\"Title Slide\"",
        Layout::Text => "type=\"obj\"|name=\"Title and Content\"",
        Layout::TitleOnly => "type=\"titleOnly\"|name=\"Title Only\"",
    };
    page("sldLayout", attributes, &shapes.into_iter().flatten().collect::<String>(), "")
}

/// The picture of the slide, and the words under it. Only their master says where they are.
pub fn notes(paragraphs: &str, is_master: bool) -> String {
    let frame = |y, height| is_master.then_some(Frame { x: 54.0, y, width: 432.0, height });
    let picture = shape(2, "Slide", Some("type=\"sldImg\" idx=\"2\""), frame(54.0, 243.0), None);
    picture + &shape(3, "Notes", Some("type=\"body\" idx=\"1\""), frame(324.0, 342.0), Some(("t", paragraphs)))
}

pub fn package(title: &str, slides: usize) -> Package {
    let (mut package, open) = (Package::default(), "http://schemas.openxmlformats.org/package/2006");
    let types = format!(
        "{XML}<Types xmlns=\"{open}/content-types\"><Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/></Types>"
    );
    package.0.insert(TYPES.into(), types.into());
    let kind = |name: &str| format!("{OFFICE_TYPE}.presentationml.{name}+xml");
    let core = format!(
        "{XML}<cp:coreProperties xmlns:cp=\"{open}/metadata/core-properties\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>{}</dc:title></cp:coreProperties>",
        escaped(title)
    );
    package.add("docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml", core);
    package.relate("", "rId1", "officeDocument", MAIN);
    package.relate("", "rId2", &format!("{open}/relationships/metadata/core-properties"), "docProps/core.xml");

    let listed: String =
        (1..=slides).map(|number| format!("<p:sldId id=\"{}\" r:id=\"rId{}\"/>", 255 + number, 10 + number)).collect();
    let main = format!(
        "{XML}<p:presentation {}><p:sldMasterIdLst><p:sldMasterId id=\"2147483648\" r:id=\"rId1\"/></p:sldMasterIdLst>\
         <p:notesMasterIdLst><p:notesMasterId r:id=\"rId2\"/></p:notesMasterIdLst><p:sldIdLst>{listed}</p:sldIdLst>\
         <p:sldSz cx=\"{}\" cy=\"{}\"/><p:notesSz cx=\"6858000\" cy=\"9144000\"/></p:presentation>",
        namespaces(),
        emu(WIDTH),
        emu(HEIGHT)
    );
    package.add(MAIN, &kind("presentation.main"), main);
    package.add("ppt/presProps.xml", &kind("presProps"), format!("{XML}<p:presentationPr {}/>", namespaces()));
    package.relate(MAIN, "rId1", "slideMaster", "slideMasters/slideMaster1.xml");
    package.relate(MAIN, "rId2", "notesMaster", "notesMasters/notesMaster1.xml");
    package.relate(MAIN, "rId3", "theme", "theme/theme1.xml");
    package.relate(MAIN, "rId4", "presProps", "presProps.xml");
    (1..=slides).for_each(|number| {
        package.relate(MAIN, &format!("rId{}", 10 + number), "slide", &format!("slides/slide{number}.xml"))
    });

    package.add(MASTER, &kind("slideMaster"), master());
    package.add(NOTES_MASTER, &kind("notesMaster"), page("notesMaster", "", &notes("<a:p/>", true), COLOURS));
    for (nth, master) in (1..).zip([MASTER, NOTES_MASTER]) {
        package.add(
            &format!("ppt/theme/theme{nth}.xml"),
            &format!("{OFFICE_TYPE}.theme+xml"),
            include_str!("theme.xml"),
        );
        package.relate(master, "rId9", "theme", &format!("../theme/theme{nth}.xml"));
    }
    for (nth, own) in (1..).zip([Layout::Cover, Layout::Text, Layout::TitleOnly]) {
        let part = format!("ppt/slideLayouts/slideLayout{nth}.xml");
        package.add(&part, &kind("slideLayout"), layout(own));
        package.relate(&part, "rId1", "slideMaster", "../slideMasters/slideMaster1.xml");
        package.relate(MASTER, &format!("rId{nth}"), "slideLayout", &format!("../slideLayouts/slideLayout{nth}.xml"));
    }
    package
}
