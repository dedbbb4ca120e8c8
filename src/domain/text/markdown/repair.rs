//! Mends models' habits before a reply is parsed, for detection and the transcript alike: a
//! three-backtick `markdown` or `html` fence around other fences, a page, SVG or JSON with no fence at all, and
//! fence markers that are not on a line of their own.

use super::lines;
use crate::domain::artifact::language;

/// The elements in which a page may hold a fence of its own.
const VERBATIM: [(&str, &str); 4] =
    [("<textarea", "</textarea>"), ("<script", "</script>"), ("<pre", "</pre>"), ("<template", "</template>")];

pub struct Repaired {
    pub text: String,
    /// For each pass, last first, the lines that it added, counted from 1.
    added: Vec<Vec<usize>>,
}

impl Repaired {
    /// How many of the reply's own lines come before a line of `text`.
    pub fn original_lines_before(&self, line: usize) -> usize {
        self.added.iter().fold(line, |line, added| line - added.partition_point(|added| *added < line)) - 1
    }
}

/// A line that opens or closes a fence.
#[derive(Clone, Copy)]
pub(super) struct Marker<'a> {
    run: &'a str,
    info: &'a str,
}

impl<'a> Marker<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let line = line.trim();
        let symbol = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = line.trim_start_matches(symbol);
        let run = &line[..line.len() - info.len()];
        (run.len() >= 3 && !(symbol == '`' && info.contains('`'))).then_some(Self { run, info: info.trim() })
    }

    fn closes(self, opener: Self) -> bool {
        self.info.is_empty() && self.run.starts_with(opener.run)
    }

    /// The fence that is open after a line, from the one that was and the line's own marker.
    pub fn open_after(open: Option<Self>, marker: Option<Self>) -> Option<Self> {
        match (open, marker) {
            (Some(opener), Some(marker)) if marker.closes(opener) => None,
            _ => open.or(marker),
        }
    }
}

/// Puts each fence marker at the start of a line of its own, where the parser would miss it otherwise.
fn free_markers(reply: &str) -> (String, Vec<usize>) {
    let source = Source::new(reply);
    let (mut text, mut added) = (String::with_capacity(reply.len()), Vec::new());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    // The open fence, and whether its code stands left of it, outside the list that it is in.
    let mut open: Option<(Marker, bool)> = None;
    let mut wrapped_until = 0;
    for (at, line) in source.lines.iter().enumerate() {
        let in_quote = line.trim_start().starts_with('>');
        let glued = line.split_once("```").filter(|(_, after)| !after.contains('`') && !in_quote);
        match (open, source.markers[at], glued) {
            _ if at < wrapped_until => text.push_str(line),
            (None, Some(marker), _) if let Some(closer) = source.wrapping(at, marker) => {
                wrapped_until = closer.map_or(usize::MAX, |closer| closer + 1);
                text.push_str(line);
            }
            (None, Some(marker), _) => {
                let outdented =
                    source.lines.get(at + 1).is_some_and(|next| !next.trim().is_empty() && indent(next) < indent(line));
                text.push_str(if outdented { line.trim_start() } else { line });
                open = Some((marker, outdented));
            }
            (Some((opener, outdented)), Some(marker), _) if marker.closes(opener) => {
                text.push_str(if outdented { line.trim_start() } else { line });
                open = None;
            }
            (None, None, Some((before, tag)))
                if before.trim_end().ends_with([':', '.', '：']) && language::is_known(tag.trim()) =>
            {
                added.push(at + added.len() + 1);
                text.extend([before, "\n", &line[before.len()..]]);
                open = Some((Marker { run: "```", info: "" }, false));
            }
            (Some((opener, _)), None, Some((code, after)))
                if opener.run == "```"
                    && after.trim().is_empty()
                    && source.next_marker(at).is_none_or(|(_, next)| !next.info.is_empty()) =>
            {
                added.push(at + added.len() + 2);
                text.extend([code, "\n", &line[code.len()..]]);
                open = None;
            }
            _ => text.push_str(line),
        }
    }
    (text, added)
}

pub fn repair(reply: &str) -> Repaired {
    let (reply, freed) = free_markers(reply);
    let source = Source::new(&reply);
    let lines = &source.lines;
    let mut out = Repaired { text: String::with_capacity(reply.len()), added: vec![Vec::new(), freed] };
    let mut at = 0;
    while at < lines.len() {
        let until = |last: Option<usize>| last.map_or(lines.len(), |last| last + 1);
        let end = if let Some(opener) = source.markers[at] {
            let wrapping = source.wrapping(at, opener);
            let (wraps, closer) = (wrapping.is_some(), wrapping.unwrap_or_else(|| source.closer(at, opener)));
            let wide = if wraps { source.wider_than(at + 1..closer.unwrap_or(lines.len())) } else { String::new() };
            for (index, line) in (at..until(closer)).zip(&lines[at..]) {
                let widened = (wraps && (index == at || Some(index) == closer)).then(|| line.replacen("```", &wide, 1));
                out.text.push_str(widened.as_deref().unwrap_or(line));
            }
            until(closer)
        } else if let Some((language, last)) = source.bare_document(at) {
            let wide = source.wider_than(at..until(last));
            out.add_line(at, &format!("{wide}{language}"));
            out.text.extend(lines[at..until(last)].iter().copied());
            if last.is_some() {
                out.add_line(until(last), &wide);
            }
            until(last)
        } else {
            out.text.push_str(lines[at]);
            at + 1
        };
        at = end;
    }
    out
}

impl Repaired {
    fn add_line(&mut self, originals_before: usize, line: &str) {
        if !self.text.is_empty() && !self.text.ends_with(['\n', '\r']) {
            self.text.push('\n');
        }
        self.text.extend([line, "\n"]);
        let added = &mut self.added[0];
        added.push(originals_before + added.len() + 1);
    }
}

fn is_json(reply: &str) -> bool {
    reply.trim_start().starts_with(['{', '['])
        && reply.contains('"')
        && serde_json::from_str::<serde::de::IgnoredAny>(reply).is_ok()
}

/// The reply's lines, indexed once so that no look-ahead is repeated.
struct Source<'a> {
    lines: Vec<&'a str>,
    markers: Vec<Option<Marker<'a>>>,
    marker_lines: Vec<usize>,
    bare_markers: Vec<usize>,
    html_ends: Vec<usize>,
    svg_ends: Vec<usize>,
    /// Where the whole reply is an object or a list of them, its first line.
    json_start: Option<usize>,
    /// For each of [`VERBATIM`], the last line that closes one.
    verbatim_ends: [Option<usize>; 4],
}

impl<'a> Source<'a> {
    fn new(reply: &'a str) -> Self {
        let lines: Vec<_> = lines(reply).collect();
        let markers: Vec<_> = lines.iter().map(|line| Marker::of(line)).collect();
        let indexes = |wanted: &dyn Fn(usize) -> bool| (0..lines.len()).filter(|index| wanted(*index)).collect();
        Self {
            marker_lines: indexes(&|index| markers[index].is_some()),
            bare_markers: indexes(&|index| {
                markers[index].is_some_and(|marker| marker.run == "```" && marker.info.is_empty())
            }),
            html_ends: indexes(&|index| lines[index].contains("</html>") || lines[index].contains("</HTML>")),
            svg_ends: indexes(&|index| lines[index].trim_end().ends_with("</svg>")),
            json_start: lines.iter().position(|line| !line.trim().is_empty()).filter(|_| is_json(reply)),
            verbatim_ends: VERBATIM.map(|(_, end)| lines.iter().rposition(|line| line.contains(end))),
            lines,
            markers,
        }
    }

    fn next_marker(&self, after: usize) -> Option<(usize, Marker<'a>)> {
        let at = *self.marker_lines.get(self.marker_lines.partition_point(|at| *at <= after))?;
        Some((at, self.markers[at]?))
    }

    fn closer(&self, at: usize, opener: Marker) -> Option<usize> {
        (at + 1..self.lines.len()).find(|index| self.markers[*index].is_some_and(|marker| marker.closes(opener)))
    }

    /// For a fence that may have fences as narrow as itself inside it: its closer, if it has one.
    fn wrapping(&self, at: usize, opener: Marker) -> Option<Option<usize>> {
        match (opener.run, &*opener.info.to_lowercase()) {
            ("```", "markdown" | "md") => Some(self.outer_closer(at)),
            ("```", "html") => self.page_closer(at, opener),
            _ => None,
        }
    }

    /// A marker is the page's own text in an element that goes on after it, or in which a fence was opened.
    fn page_closer(&self, at: usize, opener: Marker) -> Option<Option<usize>> {
        let (mut inside, mut has_inner_fence, mut wraps) = (None::<usize>, false, false);
        for (index, line) in self.lines.iter().enumerate().skip(at + 1) {
            if self.markers[index].is_some_and(|marker| marker.closes(opener)) {
                let goes_on = |kind: usize| {
                    let starts_anew = self.next_marker(index).is_some_and(|(_, next)| next.info == "html");
                    self.verbatim_ends[kind].is_some_and(|end| end > index) && !starts_anew
                };
                if !inside.is_some_and(|kind| std::mem::take(&mut has_inner_fence) || goes_on(kind)) {
                    return wraps.then_some(Some(index));
                }
                wraps = true;
                continue;
            }
            let opened = |kind: usize| Some((line.rfind(VERBATIM[kind].0)?, kind));
            let (from, kind) = inside.map(|kind| (0, kind)).or_else(|| (0..4).filter_map(opened).max()).unzip();
            inside = kind.filter(|kind| !line[from.unwrap_or(0)..].contains(VERBATIM[*kind].1));
            has_inner_fence = inside.is_some() && (has_inner_fence || line.contains("```"));
        }
        wraps.then_some(None)
    }

    /// Where the writer meant a `markdown` fence to end: past the fences inside it.
    fn outer_closer(&self, opener: usize) -> Option<usize> {
        let mut at = opener + 1;
        while at < self.lines.len() {
            if let Some(marker) = self.markers[at] {
                if marker.run == "```" && marker.info.is_empty() && !self.opens_untagged(at) {
                    return Some(at);
                }
                at = self.closer(at, marker)?;
            }
            at += 1;
        }
        None
    }

    /// A bare marker opens an inner fence when text follows at once, as an opener's does, and the
    /// very next marker closes it with one more to spare for the outer fence.
    fn opens_untagged(&self, at: usize) -> bool {
        let later = &self.bare_markers[self.bare_markers.partition_point(|bare| *bare <= at)..];
        let [closer, _, ..] = *later else { return false };
        let blank = |index: usize| self.lines[index].trim().is_empty();
        let leads_in = self.lines[closer - 1].trim_end().ends_with(':');
        !blank(at + 1) && !blank(closer - 1) && !leads_in && self.markers[at + 1..closer].iter().all(Option::is_none)
    }

    /// The language and last line (none when it is cut off) of a page or SVG that starts here.
    fn bare_document(&self, at: usize) -> Option<(&'static str, Option<usize>)> {
        let line = self.lines[at].trim_start_matches(' ');
        if self.json_start == Some(at) {
            return Some(("json", Some(self.lines.len() - 1)));
        }
        let starts = |tag: &str| line.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
        if self.lines[at].len() - line.len() > 3 {
            return None;
        }
        let (language, ends) = if starts("<!doctype html") || starts("<html>") || starts("<html ") {
            ("html", &self.html_ends)
        } else if starts("<svg ") {
            ("svg", &self.svg_ends)
        } else {
            return None;
        };
        let last = ends.get(ends.partition_point(|end| *end < at)).copied();
        // A page's script may hold a fence of its own, but an end inside the next fence is not this one's.
        let crosses = |(marker_at, marker): (usize, Marker)| {
            last.is_none_or(|last| last > marker_at && (language == "svg" || marker.info == "html"))
        };
        if self.next_marker(at).is_some_and(crosses) {
            return None;
        }
        // A sentence about the tag goes on in words; a document goes on in tags.
        let next_is_tag = self.lines[at + 1..]
            .iter()
            .map(|line| line.trim())
            .find(|line| !line.is_empty())
            .is_some_and(|line| line.starts_with('<'));
        (last == Some(at) || (line.trim_end().ends_with('>') && next_is_tag) || (language == "svg" && last.is_some()))
            .then_some((language, last))
    }

    fn wider_than(&self, inside: std::ops::Range<usize>) -> String {
        "`".repeat(self.markers[inside].iter().flatten().map(|marker| marker.run.len() + 1).max().unwrap_or(3))
    }
}
