//! Where each part of a slide goes, in the largest type that fits.

use super::gather::Gathered;
use super::text::Measured;
use super::{Content, Frame, HEIGHT, Part, Slide, WIDTH};
use crate::server::render::measure;

const MARGIN: f64 = 48.0;
const ACROSS: f64 = WIDTH - 2.0 * MARGIN;
const GAP: f64 = 20.0;
const TITLE: Frame = Frame { x: MARGIN, y: 26.0, width: ACROSS, height: 70.0 };
const FOOT: f64 = HEIGHT - 22.0;
const SIZES: [f64; 8] = [24.0, 22.0, 20.0, 18.0, 16.0, 14.0, 12.0, 10.0];
const LEAST_TO_READ: f64 = 16.0;
const SMALL: f64 = 11.0;
const TABLE_SCALE: f64 = 0.8;
const TEXT_BESIDE: f64 = 350.0;
const LEAST_PICTURE: f64 = 190.0;
const MOST_PICTURES: usize = 3;

pub fn of(mut gathered: Gathered<'_>, is_first: bool) -> Slide<'_> {
    let (title, notes) = (gathered.title.take(), std::mem::take(&mut gathered.notes));
    let is_short = |text: &str| {
        text.len() < 300
            && !text
                .lines()
                .any(|line| line.starts_with(['-', '`', '>']) || line.starts_with("* ") || line.starts_with("1."))
    };
    let is_cover = gathered.pictures.is_empty()
        && match (&title, &gathered.flow[..]) {
            (Some(_), []) => true,
            (Some(_), [Content::Text(text)]) => is_first && is_short(text),
            _ => false,
        };
    let (mut parts, mut overflows) = (Vec::new(), gathered.lacks_rows || gathered.pictures.len() > MOST_PICTURES);
    let mut room = Frame { y: MARGIN, height: FOOT - 14.0 - MARGIN, ..TITLE };
    let opening = title.iter().chain(gathered.flow.iter().filter_map(markdown_of)).next();
    let is_rtl = opening.is_some_and(|text| measure::is_rtl(text));
    if let Some(title) = title {
        let (frame, sizes) = match is_cover {
            true => (Frame { y: 110.0, height: 180.0, ..TITLE }, [44.0, 36.0, 28.0, 20.0]),
            false => (TITLE, [32.0, 28.0, 24.0, 18.0]),
        };
        let measured = Measured::text(&title);
        let size = sizes.into_iter().find(|size| measured.height(*size, frame.width / 1.06) <= frame.height);
        overflows |= size.is_none();
        parts.push(Part { content: Content::Title(title), frame, size: size.unwrap_or(sizes[3]) });
        room = room.below(frame.y + frame.height + 16.0);
    }
    let sources: Vec<_> =
        (1..).zip(&gathered.sources).map(|(number, source)| format!("<sup>{number}</sup> {source}")).collect();
    let sources = (!sources.is_empty()).then(|| {
        // It keeps clear of the slide's number.
        let (text, width) = (sources.join("\n"), ACROSS - MARGIN);
        let height = Measured::text(&text).height(SMALL, width);
        overflows |= height > HEIGHT / 3.0;
        let frame = Frame { x: MARGIN, y: FOOT - height.min(HEIGHT / 3.0), width, height };
        room.height = room.height.min(frame.y - 8.0 - room.y);
        Part { content: Content::Small(text), frame, size: SMALL }
    });
    let (body, fits) = arranged(&gathered, room);
    parts.extend(body);
    for Part { frame, .. } in parts.iter_mut().filter(|_| is_rtl) {
        frame.x = WIDTH - frame.x - frame.width;
    }
    parts.extend(sources);
    Slide { parts, notes, is_cover, overflows: overflows || !fits }
}

fn markdown_of<'a>(content: &'a Content) -> Option<&'a String> {
    if let Content::Text(text) | Content::Table(text) | Content::Small(text) = content { Some(text) } else { None }
}

impl Frame {
    fn below(self, y: f64) -> Self {
        Self { y, height: self.y + self.height - y, ..self }
    }
}

/// Text goes beside one picture, and above several, or above one where it is too wide to go beside it.
fn arranged<'a>(Gathered { flow, pictures, .. }: &Gathered<'a>, room: Frame) -> (Vec<Part<'a>>, bool) {
    let measure = |content: &Content| match content {
        Content::Table(text) => Measured::table(text),
        other => Measured::text(markdown_of(other).map_or("", String::as_str)),
    };
    let measured: Vec<_> = flow.iter().map(measure).collect();
    // With whether they fit, and where they end.
    let flowed = |size: f64, within: Frame| {
        let (mut parts, mut y, mut fits) = (Vec::new(), within.y, true);
        for (content, measured) in flow.iter().zip(&measured) {
            let (size, gap) = match content {
                Content::Table(_) => ((size * TABLE_SCALE).round(), size * 0.7),
                Content::Small(_) => (SMALL, 6.0),
                _ => (size, size * 0.7),
            };
            let frame = Frame {
                y: if parts.is_empty() { y } else { y + gap },
                height: measured.height(size, within.width),
                ..within
            };
            fits &= measured.fits_across(size, within.width);
            y = frame.y + frame.height;
            parts.push(Part { content: content.clone(), frame, size });
        }
        // Someone will add a line in PowerPoint.
        if let Some(Part { content: Content::Text(_), frame, .. }) = parts.last_mut() {
            frame.height = frame.height.max(within.below(frame.y).height);
        }
        (parts, fits && y <= within.y + within.height, y)
    };
    let beside = |size: f64| {
        let (parts, fits, _) = flowed(size, Frame { width: TEXT_BESIDE, ..room });
        (parts, fits, Frame { x: room.x + TEXT_BESIDE + GAP, width: room.width - TEXT_BESIDE - GAP, ..room })
    };
    let above = |size: f64| {
        let kept = if pictures.is_empty() { 0.0 } else { LEAST_PICTURE + GAP };
        let (mut parts, fits, end) = flowed(size, Frame { height: room.height - kept, ..room });
        if let Some(last) = parts.last_mut().filter(|_| !pictures.is_empty()) {
            last.frame.height = end - last.frame.y;
        }
        (
            parts,
            fits,
            if flow.is_empty() { room } else { room.below((end + GAP).min(room.y + room.height - LEAST_PICTURE)) },
        )
    };
    let goes_beside = pictures.len() == 1 && !flow.is_empty();
    let tried = |sizes: &[f64]| {
        let sides = sizes.iter().filter(|_| goes_beside).map(|size| beside(*size));
        sides.chain(sizes.iter().map(|size| above(*size))).find(|(_, fits, _)| *fits)
    };
    let (readable, too_small) = SIZES.split_at(SIZES.partition_point(|size| *size >= LEAST_TO_READ));
    let fitting = tried(readable);
    let fits = fitting.is_some();
    let (mut parts, _, rest) = fitting.or_else(|| tried(too_small)).unwrap_or_else(|| above(SIZES[SIZES.len() - 1]));
    let width = ((rest.width + GAP) / pictures.len() as f64 - GAP).max(GAP);
    for (nth, (picture, caption)) in pictures.iter().enumerate() {
        parts.extend(captioned(picture, caption, Frame { x: rest.x + nth as f64 * (width + GAP), width, ..rest }));
    }
    (parts, fits)
}

fn captioned<'a>(picture: &Content<'a>, caption: &str, cell: Frame) -> impl Iterator<Item = Part<'a>> {
    let under = Measured::text(caption).height(SMALL, cell.width).min(cell.height / 2.0);
    let mut frame = Frame { height: cell.height - under - 4.0, ..cell };
    if let Content::Chart { drawn, is_titled, .. } = picture {
        (frame.width, frame.height) = drawn.size_on_slide(*is_titled, (frame.width, frame.height));
        frame.x = cell.x + (cell.width - frame.width) / 2.0;
    }
    let words = Frame { y: frame.y + frame.height + 4.0, height: under, ..cell };
    let caption =
        (!caption.is_empty()).then(|| Part { content: Content::Caption(caption.into()), frame: words, size: SMALL });
    [Part { content: picture.clone(), frame, size: SMALL }].into_iter().chain(caption)
}
