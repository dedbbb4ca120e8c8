//! A deck's markdown, cut into slides: `---` parts them, and `Notes:` begins what the speaker says.

use std::collections::HashMap;

use crate::domain::text::markdown;

/// The model is asked for the first, and may translate it all the same.
const NOTE_LABELS: [&str; 14] = [
    "notes",
    "speaker notes",
    "speaker note",
    "speaker's notes",
    "speaker’s notes",
    "presenter notes",
    "sprechernotizen",
    "notes de l'orateur",
    "notes du présentateur",
    "notas del orador",
    "notas do apresentador",
    "演讲者备注",
    "演讲备注",
    "スピーカーノート",
];
/// What Marp and reveal.js take from a comment, beside the keys that begin with `_` or `.`.
const DIRECTIVES: [&str; 9] =
    ["fit", "class", "paginate", "header", "footer", "theme", "color", "backgroundColor", "backgroundImage"];
/// Markdown takes what follows these for HTML, while a slide shows it or has it as its notes.
pub const TAGS: [&str; 7] = ["<!--", "<div", "</div", "<aside", "</aside", "<style", "</style"];
const COMMENT_END: &str = "-->";
/// A slide of this size is past its title, so no line has to read all of it again.
const OPENING_BYTES: usize = 1_000;
/// How far ahead a line is looked for on the same slide.
const SLIDE_LINES: usize = 60;

#[derive(Debug, Default, PartialEq)]
pub struct Written {
    pub body: String,
    pub notes: String,
    /// What follows `[label]:`, by the label in lower case.
    pub definitions: HashMap<String, String>,
}

#[derive(Default)]
pub struct Deck {
    pub slides: Vec<Written>,
    /// Those of all slides, also of one that has nothing else.
    pub definitions: HashMap<String, String>,
}

/// Which headings begin a slide.
#[derive(Clone, Copy, PartialEq)]
enum Headings {
    None,
    /// One like the slide's own title, in its notes, if other notes follow it. A rule was then forgotten.
    AfterNotes,
    All,
}

/// Where the line that is being read goes.
#[derive(Clone, PartialEq)]
enum Within {
    Body,
    /// Up to this mark, or else to the end of the slide.
    Notes(Option<&'static str>),
    Definition(String),
    /// Marp's, which go nowhere.
    Styles,
}

/// Whether some markdown says by its marks that it is several slides.
pub fn is_deck(text: &str) -> bool {
    Deck::cut(text, Headings::None).slides.len() > 1
}

impl Deck {
    /// Where nothing else parts its slides, its headings do.
    pub fn read(text: &str) -> Self {
        Self::cut(text, if is_deck(text) { Headings::AfterNotes } else { Headings::All })
    }

    /// A slide's own comes first, since a model may number each slide's footnotes from 1.
    pub fn definition<'a>(&'a self, slide: &'a Written, label: &str) -> Option<&'a str> {
        let label = label.to_lowercase();
        slide.definitions.get(&label).or(self.definitions.get(&label)).map(String::as_str)
    }

    fn cut(text: &str, headings: Headings) -> Self {
        let (mut deck, mut slide, mut within, mut fence) =
            (Self::default(), Written::default(), Within::Body, None::<&str>);
        let lines: Vec<_> = markdown::lines(without_front_matter(unfenced(text))).collect();
        let last_comment_end = lines.iter().rposition(|line| line.contains(COMMENT_END));
        for (nth, line) in lines.iter().map(|line| line.trim_end_matches(['\r', '\n'])).enumerate() {
            let (trimmed, was_fenced) = (line.trim(), fence.is_some());
            fence = fence_after(trimmed, fence);
            if matches!(within, Within::Definition(_)) && !line.starts_with(['\t', ' ']) {
                within = Within::Body;
            }
            let is_commented_out = within == Within::Notes(Some(COMMENT_END)) && Some(nth) <= last_comment_end;
            let below = || {
                lines[nth + 1..].iter().take(SLIDE_LINES).map(|line| line.trim_end()).filter(|line| !line.is_empty())
            };
            let is_plain = !was_fenced && within == Within::Body;
            let (line, comments) = if is_plain { without_comments(line) } else { (line.into(), String::new()) };
            let mut line = &*line;
            if within == Within::Styles || (is_plain && trimmed.starts_with("<style")) {
                within = if line.contains("</style>") { Within::Body } else { Within::Styles };
                continue;
            } else if is_plain
                && nth > 0
                && slide.is_underlined(lines[nth - 1], line)
                && below().next().is_some_and(|next| !next.starts_with('#'))
            {
                slide.body = format!("# {}\n", slide.body.trim().trim_start_matches("# "));
                continue;
            } else if !was_fenced && !is_commented_out {
                let is_heading = ["# ", "## "].into_iter().any(|marks| match headings {
                    _ if !line.starts_with(marks) => false,
                    Headings::AfterNotes => {
                        within == Within::Notes(None)
                            && slide.body.trim_start().starts_with(marks)
                            && below().take_while(|line| !is_rule(line)).any(|line| labelled(line).is_some())
                    }
                    _ => headings == Headings::All,
                });
                let is_next = is_heading && slide.has_more_than_headings() && labelled(line).is_none();
                let numbered = numbered_title(line);
                if is_rule(line) || is_next || numbered.is_some() {
                    deck.slides.push(std::mem::take(&mut slide));
                    within = Within::Body;
                }
                slide.notes += &comments;
                let is_first = within == Within::Body && slide.is_blank();
                if let Some(title) = numbered.or(bold_line(line).filter(|_| is_first && labelled(line).is_none())) {
                    slide
                        .body
                        .extend(Some(title).filter(|title| !title.is_empty()).map(|title| format!("# {title}\n")));
                    continue;
                } else if is_rule(line) || is_layout(line.trim()) {
                    continue;
                } else if let Some((label, rest)) = definition(line) {
                    slide.definitions.insert(label.clone(), rest.into());
                    within = if within == Within::Body { Within::Definition(label) } else { within };
                    continue;
                } else if within == Within::Body
                    && let Some((before, after, end)) = start_of_notes(line, is_first)
                {
                    if is_among_items(line, below().next()) {
                        slide.notes.extend([after, "\n\n"]);
                        continue;
                    }
                    slide.body.extend([before, "\n"]);
                    (line, within) = (after, Within::Notes(end));
                }
            }
            match &within {
                Within::Body | Within::Styles => slide.body.extend([line, "\n"]),
                Within::Definition(label) => slide.definitions.entry(label.clone()).or_default().extend([" ", trimmed]),
                Within::Notes(Some(COMMENT_END)) if is_directive(line) && !line.contains(COMMENT_END) => {}
                Within::Notes(end) => match end.and_then(|end| line.split_once(end)) {
                    Some((said, after)) => {
                        slide.notes.extend([said.trim(), "\n\n"]);
                        slide.body.extend([after, "\n"]);
                        within = Within::Body;
                    }
                    None => slide.notes.extend([line, "\n"]),
                },
            }
        }
        deck.slides.push(slide);
        for slide in &mut deck.slides {
            (slide.body, slide.notes) = (slide.body.trim_matches(['\n', ' ']).into(), slide.notes.trim().into());
            deck.definitions.extend(slide.definitions.clone());
        }
        deck.slides.retain(|slide| !slide.body.is_empty() || !slide.notes.is_empty());
        deck
    }
}

impl Written {
    fn is_blank(&self) -> bool {
        self.body.len() < OPENING_BYTES && self.body.trim().is_empty()
    }

    /// Whether `line` makes a title of the slide's only line. Three dashes alone always part slides.
    fn is_underlined(&self, above: &str, line: &str) -> bool {
        let line = line.trim_end();
        let is_long_rule = line.len() > 3 && (is_rule(line) || line.bytes().all(|byte| byte == b'='));
        let is_title = || {
            bold_line(above).is_some() || (above.starts_with(char::is_alphanumeric) && above.trim() == self.body.trim())
        };
        is_long_rule && self.body.len() < OPENING_BYTES && self.body.trim().lines().count() == 1 && is_title()
    }

    fn has_more_than_headings(&self) -> bool {
        let is_heading = |line: &str| line.starts_with('#') || line.trim().is_empty();
        !self.notes.is_empty() || self.body.len() >= OPENING_BYTES || !self.body.lines().all(is_heading)
    }
}

/// The marks of the fence that is open after this line.
fn fence_after<'a>(line: &'a str, open: Option<&'a str>) -> Option<&'a str> {
    let marks = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
    match open {
        Some(opening) => Some(opening).filter(|opening| !(line == marks && marks.starts_with(opening))),
        None => Some(marks).filter(|marks| marks.len() >= 3 && !line[marks.len()..].contains(['`', '~'])),
    }
}

/// A model may put the whole deck in a fence.
pub fn unfenced(text: &str) -> &str {
    let inner = || {
        let (opening, rest) = text.trim().strip_prefix("```")?.split_once('\n')?;
        let is_markdown = ["markdown", "md", "marp", "slides"].contains(&opening.trim_start_matches('`').trim());
        Some(rest.strip_suffix("```").filter(|_| is_markdown)?.trim_end_matches('`'))
    };
    inner().unwrap_or(text)
}

/// What follows the number in `## Slide 2: Rain`.
fn numbered_title(line: &str) -> Option<&str> {
    let heading = line.strip_prefix('#').map(|rest| rest.trim_start_matches(['#', ' ']));
    let heading = heading.map(|text| bold_line(text).unwrap_or(text)).or(bold_line(line))?;
    let number = heading.strip_prefix("Slide ").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    Some(rest.strip_prefix([':', '.', '-', '–', '—']).or(rest.is_empty().then_some(rest))?.trim())
}

fn bold_line(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix("**")?.strip_suffix("**").filter(|words| !words.contains("**"))
}

/// Marp's columns, which Tandem lays out by itself.
fn is_layout(line: &str) -> bool {
    let is_div = |tag: &str| tag.trim_start().starts_with("<div") || tag.trim() == "</div";
    line.ends_with('>') && line.split_terminator('>').all(is_div)
}

fn is_rule(line: &str) -> bool {
    line.trim_end().len() >= 3 && line.trim_end().bytes().all(|byte| byte == b'-')
}

/// Settings for Marp and its kin, which models write at the top.
fn without_front_matter(text: &str) -> &str {
    let is_setting = |line: &&str| {
        let is_key = |key: &str| key.starts_with(|c: char| c.is_ascii_lowercase() || c == '_') && !key.contains(' ');
        line.trim().is_empty()
            || line.starts_with([' ', '\t'])
            || line.split_once(':').is_some_and(|(key, _)| is_key(key))
    };
    let mut lines = markdown::lines(text.trim_start());
    let Some(opening) = lines.next().filter(|first| is_rule(first)) else { return text };
    let settings: Vec<_> = lines.take_while(|line| !is_rule(line)).collect();
    match settings.first().is_none_or(|first| !first.trim().is_empty()) && settings.iter().all(is_setting) {
        true => &text.trim_start()[opening.len() + settings.concat().len()..],
        false => text,
    }
}

fn definition(line: &str) -> Option<(String, &str)> {
    let (label, rest) = line.strip_prefix('[')?.split_once("]: ")?;
    let is_one = !label.contains(['[', ']']) && (label.starts_with('^') || rest.trim().starts_with("http"));
    is_one.then(|| (label.to_lowercase(), rest.trim()))
}

fn comment_start(line: &str) -> Option<(&str, &str)> {
    line.split_once("<!--").filter(|(before, _)| before.matches('`').count() % 2 == 0)
}

/// The line without the comments that end in it, and what they have for the speaker.
fn without_comments(line: &str) -> (String, String) {
    let (mut kept, mut said, mut rest) = (String::new(), String::new(), line);
    while let Some((before, after)) = comment_start(rest)
        && let Some((comment, after)) = after.split_once(COMMENT_END)
    {
        kept += before;
        if !is_directive(comment) {
            said.extend([labelled(comment).unwrap_or(comment).trim(), "\n\n"]);
        }
        rest = if kept.trim().is_empty() || kept.ends_with(' ') { after.trim_start() } else { after };
    }
    (kept + rest, said)
}

fn is_directive(comment: &str) -> bool {
    let key = comment.split(':').next().unwrap_or_default().trim();
    DIRECTIVES.contains(&key) || (key.starts_with(['_', '.']) && !key.contains(' ') && comment.contains(':'))
}

/// What is still the slide's, what is the speaker's, and the mark that ends that.
fn start_of_notes(line: &str, is_first: bool) -> Option<(&str, &str, Option<&'static str>)> {
    if let Some((before, after)) = comment_start(line) {
        return Some((before, labelled(after).unwrap_or(after), Some(COMMENT_END)));
    } else if let Some(after) = line.trim_start().strip_prefix("<aside class=\"notes\">") {
        return Some(("", after, Some("</aside>")));
    } else if line.strip_prefix(":::").is_some_and(|rest| ["notes", "{.notes}"].contains(&rest.trim())) {
        return Some(("", "", Some(":::")));
    }
    // A slide may have the title "Notes".
    let is_title = is_first && line.trim_matches([' ', '#', '*']).eq_ignore_ascii_case("notes");
    labelled(line).filter(|_| !is_title).map(|after| ("", after, None))
}

/// Whether `- Notes: …` is one item of the slide's list, which goes on after it.
fn is_among_items(line: &str, next: Option<&str>) -> bool {
    let is_in_list =
        ["- ", "* ", "+ "].iter().any(|mark| line.starts_with(mark) && next.is_some_and(|next| next.starts_with(mark)));
    is_in_list && labelled(line).is_some_and(|said| !said.is_empty()) && !line.contains("<!--")
}

/// What follows a label for notes, however that is set off.
fn labelled(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
    let set_off = || {
        // As in `Speaker notes (2 min):` and `Speaker notes – …`. A slide may well say `Notes – a history`.
        let (label, rest) = line.split_at(line.find(['(', '–', '—']).filter(|at| *at > 1).or(line.find(" - "))?);
        let rest = rest.strip_prefix('(').and_then(|aside| aside.split_once(')')).map_or(rest, |(_, rest)| rest);
        let rest = rest.trim_start_matches(['*', '_', ' ']);
        let said = rest.strip_prefix([':', '：', '-', '–', '—']).or(rest.trim().is_empty().then_some(""))?;
        let is_sure = rest.starts_with([':', '：']) || label.matches(char::is_alphabetic).count() != "notes".len();
        said_after(label, said, label).filter(|_| is_sure && !label.contains([':', '：']))
    };
    set_off().or_else(|| said_after(label, rest, line))
}

fn said_after<'a>(label: &str, rest: &'a str, line: &str) -> Option<&'a str> {
    // A row of accounts may be named so.
    if label.contains('|') || (label == line && line.contains(char::is_numeric)) {
        return None;
    }
    let rest = if label.contains(['(', '[']) { rest.trim_end_matches([')', ']', '*', '_', ' ']) } else { rest };
    let is_item = label.trim_start().starts_with(['-', '+']) || label.trim_start().starts_with("* ");
    let label = label.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    if is_item && label == "notes" && !line.contains(':') {
        return None;
    }
    NOTE_LABELS.contains(&&*label).then(|| rest.trim_start_matches(['*', '_']).trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<(String, String)> {
        Deck::read(text).slides.into_iter().map(|slide| (slide.body, slide.notes)).collect()
    }

    #[test]
    fn a_row_named_notes_stays_in_its_table() {
        let text = "# Debt\n| Kind | 2025 |\n|---|---|\n| Notes | 1,200 |\n| Loans | 300 |";
        assert_eq!(cut(text), [(text.into(), String::new())]);
    }

    #[test]
    fn a_rule_parts_slides_but_not_in_code_or_in_a_table() {
        let text = "---\nmarp: true\n---\n# One\r\nWords\r\n---\r\n\n```yaml\n---\nNotes: code\n```\n\n---\n\n---\n| a |\n| --- |\n---\n";
        let bodies: Vec<_> = cut(text).into_iter().map(|slide| slide.0).collect();
        assert_eq!(bodies, ["# One\nWords", "```yaml\n---\nNotes: code\n```", "| a |\n| --- |"]);
        assert_eq!(cut("---\nWelcome: all\n---\nB").len(), 2);
    }

    #[test]
    fn notes_are_found_in_the_ways_that_models_write_them() {
        for notes in [
            "Notes: Say it.",
            "**Speaker notes:** Say it.",
            "> *Notes*:\nSay it.",
            "<!-- Say it. -->",
            "<!-- Notes:\nSay it.\n-->",
            "::: notes\nSay it.\n:::",
            "### Speaker Notes\nSay it.",
            "**Notes**\nSay it.",
            "- Notes: Say it.",
            "*(Notes: Say it.)*",
            "🎤 [Speaker notes: Say it.]",
            "Notes：Say it.",
            "Speaker notes (2 min): Say it.",
            "**Notes (1:30):** Say it.",
            "### Speaker notes (2 min)\nSay it.",
            "Speaker Notes – Say it.",
            "**Speaker notes** - Say it.",
            "**演讲者备注：** Say it.",
            "<aside class=\"notes\">\nSay it.\n</aside>",
            "::: {.notes}\nSay it.\n:::",
            "<!-- _class: lead --> <!-- Say it. -->",
            "<!--\npaginate: true\nSay it.\n-->",
        ] {
            assert_eq!(
                cut(&format!("# A\n{notes}\n---\nB")),
                [("# A".into(), "Say it.".into()), ("B".into(), String::new())],
                "{notes}"
            );
        }
        assert_eq!(cut("Note: provisional, `<!--`"), [("Note: provisional, `<!--`".into(), String::new())]);
    }

    #[test]
    fn a_list_goes_on_after_an_item_for_the_speaker() {
        assert_eq!(cut("- Up\n- Notes: unaudited\n- Down"), [("- Up\n- Down".into(), "unaudited".into())]);
        assert_eq!(cut("A\nSpeaker notes: (Pause.)")[0].1, "(Pause.)");
        assert_eq!(cut("- Up\n- Notes:\n- Smile")[0].1, "- Smile");
        for text in ["Notes – a history", "Notes (and coins) in use", "Speaker notes (new) are here"] {
            assert_eq!(cut(text), [(text.into(), String::new())]);
        }
    }

    #[test]
    fn slides_that_are_commented_out_are_not_shown() {
        assert_eq!(cut("A\n<!--\nB\n---\nC\n-->\n---\nD"), [("A".into(), "B\n---\nC".into()), ("D".into(), "".into())]);
        assert_eq!(cut("A <!-- never closed\n---\nB").len(), 2);
    }

    #[test]
    fn a_deck_is_read_alike_however_a_model_parts_and_titles_its_slides() {
        for text in [
            "# A\n- a\nNotes: Hi\n# B\n- b",
            "## Slide 1: A\n- a\nNotes: Hi\n\n## Slide 2 – B\n- b",
            "**Slide 1: A**\n- a\nNotes: Hi\n---\n**Slide 2**\n**B**\n- b",
            "**Slide 1: A**\n==========\n- a\nNotes: Hi\n\n**Slide 2: B**\n----------\n- b",
            "---\nmarp: true\nstyle: |\n  h1 { color: red }\n\n  p { margin: 0 }\n---\n# A\n- a\nNotes: Hi\n---\n# B\n- b",
            "## Slide 1: A <!-- Hi -->\n- a\n---\n# <!-- fit --> B\n- b",
            "```markdown\n# A\n- a\nNotes: Hi\n---\n# B\n- b\n```\n",
            "<style scoped>\nh1 { color: red }\n</style>\n# A\n<div class=\"columns\"> <div>\n- a\n</div></div>\nNotes: Hi\n---\n# B\n- b",
        ] {
            assert_eq!(cut(text), [("# A\n- a".into(), "Hi".into()), ("# B\n- b".into(), "".into())], "{text}");
        }
        assert_eq!(
            cut("# Notes\n- Notes\n- Slide 2: later"),
            [("# Notes\n- Notes\n- Slide 2: later".into(), "".into())]
        );
        assert!(!is_deck("# A\nText\n## B\nText"));
    }

    #[test]
    fn a_title_ends_the_notes_before_it_where_a_rule_was_forgotten() {
        assert_eq!(cut("# T\n---\n# A\nNotes: Hi\n\n# B\n- b\nNotes: Bye")[2], ("# B\n- b".into(), "Bye".into()));
        assert_eq!(cut("# T\n---\n# A\nNotes: Hi\n# If asked\nNo")[1].1, "Hi\n# If asked\nNo");
        assert_eq!(cut("Questions?\n-----\n# Appendix\n-----\n> Words\n-----\nEnd").len(), 4);
    }

    #[test]
    fn a_comment_after_a_row_leaves_its_table_whole() {
        assert_eq!(cut("| a |\n|---|\n| 1 |<!-- Hi -->\n| 2 |"), [("| a |\n|---|\n| 1 |\n| 2 |".into(), "Hi".into())]);
    }

    #[test]
    fn definitions_hold_for_the_whole_deck() {
        let deck = Deck::read("A[^N]\n---\nB\n\n[^n]: First\n  second.\n[site]: https://example.com\n[Aside]: stays");
        assert_eq!((&*deck.definitions["^n"], &*deck.definitions["site"]), ("First second.", "https://example.com"));
        assert_eq!(deck.slides[1].body, "B\n\n[Aside]: stays");
    }
}
