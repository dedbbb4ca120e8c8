//! A paragraph's words as markdown, with no more backslashes than keep them text.

use super::Writer;
use super::tree::Inline;
use crate::domain::text::markdown::html::scheme;

/// More backticks than the code has in a row.
pub fn fence_for(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

/// An opening bracket is left bare, because `\[` starts a formula.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_control() || *c == '\t') {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_mark = match c {
            '\\' | '*' | '`' | '$' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '~' => after.starts_with('~') || before.ends_with('~'),
            '<' => after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)),
            '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
            ']' => after.starts_with(['(', ':']),
            '^' => before.ends_with('['),
            _ => false,
        };
        out.extend(is_mark.then_some('\\').into_iter().chain([c]));
    }
    out
}

/// What would start a block.
fn guarded(line: &str) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = rest.len() < line.len() && [". ", ") "].iter().any(|mark| format!("{rest} ").starts_with(mark));
    let is_rule = line.chars().all(|c| "-=|: ".contains(c));
    if is_numbered {
        format!("{}\\{rest}", &line[..line.len() - rest.len()])
    } else if !line.is_empty() && (is_rule || ["#", ">", "- ", "+ ", ":::"].iter().any(|mark| line.starts_with(mark))) {
        format!("\\{line}")
    } else {
        line.into()
    }
}

fn without_brackets(label: &str) -> String {
    label.replace("\\]", "]").replace('[', "&#91;").replace(']', "&#93;")
}

impl Writer {
    pub(super) fn paragraph(&mut self, words: &[Inline]) -> String {
        let text = self.inlines(words);
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(guarded).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn line(&mut self, words: &[Inline], line_break: &str) -> String {
        self.inlines(words).trim().replace('\n', line_break)
    }

    fn inlines(&mut self, inlines: &[Inline]) -> String {
        let (mut text, mut plain) = (String::new(), String::new());
        for (nth, inline) in inlines.iter().enumerate() {
            match inline {
                Inline::Str(word) => plain += word,
                Inline::Space => plain.push(' '),
                other => {
                    text += &escaped(&std::mem::take(&mut plain));
                    let is_glued = match inlines.get(nth + 1) {
                        Some(Inline::Str(next)) => next.starts_with(char::is_alphanumeric),
                        next => matches!(next, Some(Inline::Emph(_) | Inline::Strong(_))),
                    };
                    let written =
                        self.inline(other, is_glued || text.ends_with(|c: char| c.is_alphanumeric() || c == '*'));
                    if written.starts_with('[') && text.ends_with('!') {
                        text.insert(text.len() - 1, '\\');
                    }
                    text += &written;
                }
            }
        }
        text + &escaped(&plain)
    }

    /// Stars do not always work inside a word, so there a style is a tag.
    fn inline(&mut self, inline: &Inline, is_glued: bool) -> String {
        match inline {
            Inline::Emph(words) if is_glued => self.between("<i>", words, "</i>"),
            Inline::Strong(words) if is_glued => self.between("<b>", words, "</b>"),
            Inline::Emph(words) => self.between("*", words, "*"),
            Inline::Strong(words) => self.between("**", words, "**"),
            Inline::Strikeout(words) => self.between("~~", words, "~~"),
            Inline::Underline(words) => self.between("<u>", words, "</u>"),
            Inline::Superscript(words) => self.between("<sup>", words, "</sup>"),
            Inline::Subscript(words) => self.between("<sub>", words, "</sub>"),
            Inline::Quoted(_, words) => self.between("“", words, "”"),
            Inline::SmallCaps(words) | Inline::Span(_, words) => self.inlines(words),
            Inline::LineBreak => "\n".into(),
            Inline::Code(_, code) => {
                let (fence, pad) = (fence_for(code, 1), if code.contains('`') { " " } else { "" });
                format!("{fence}{pad}{}{pad}{fence}", code.replace(char::is_control, " "))
            }
            Inline::Math(kind, latex) => {
                let latex = latex.replace(char::is_control, " ");
                match &*kind.t {
                    "DisplayMath" => format!("$${}$$", latex.trim()),
                    _ if is_glued => format!("\\({}\\)", latex.trim()),
                    _ => format!("${}$", latex.trim()),
                }
            }
            Inline::Link(_, words, target) => self.link(words, &target.0),
            Inline::Image(_, words, target) => self.image(words, target),
            Inline::Note(blocks) => {
                let note = self.blocks(blocks);
                self.notes.push(note);
                format!("[^{}]", self.notes.len())
            }
            Inline::Str(_) | Inline::Space | Inline::Raw(_) => String::new(),
        }
    }

    /// A mark must touch its words, so spaces go outside it.
    fn between(&mut self, opening: &str, words: &[Inline], closing: &str) -> String {
        let styled = |line: &str| match line.trim() {
            "" => line.to_owned(),
            inner => line.replacen(inner, &format!("{opening}{inner}{closing}"), 1),
        };
        self.inlines(words).split('\n').map(styled).collect::<Vec<_>>().join("\n")
    }

    fn link(&mut self, words: &[Inline], address: &str) -> String {
        let label = self.line(words, " ");
        if label.is_empty() || label.contains(super::PICTURE_MARK) {
            return label;
        } else if !matches!(&*scheme(address), "http" | "https" | "mailto") {
            self.changed.insert("Links to places within the file, or to files beside it, became plain text.");
            return label;
        }
        format!("[{}]({})", without_brackets(&label), written_address(address))
    }

    pub(super) fn image(&mut self, words: &[Inline], (address, title): &(String, String)) -> String {
        // Word describes a picture by itself, and that is no caption.
        let is_words_own =
            |text: &String| ["automatically generated", "AI-generated content"].iter().any(|sign| text.contains(sign));
        let caption = Some(self.line(words, " ")).filter(|text| !is_words_own(text)).unwrap_or_default();
        let is_remote = self.with_pictures && matches!(&*scheme(address), "http" | "https");
        match if is_remote {
            Some(written_address(address))
        } else {
            self.picture(address, super::Crop::in_title(title))
        } {
            Some(target) => format!("![{}]({target})", without_brackets(&caption)),
            None => caption,
        }
    }
}

fn written_address(address: &str) -> String {
    let is_barred = |c: char| c.is_ascii_control() || " ()<>\\\"|".contains(c);
    address.chars().map(|c| if is_barred(c) { format!("%{:02X}", c as u8) } else { c.into() }).collect()
}
