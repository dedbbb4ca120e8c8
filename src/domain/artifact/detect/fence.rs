//! A reply's fenced blocks, each with what the text around it says about it.

use std::ops::RangeInclusive;

use comrak::Node;
use comrak::nodes::{NodeCodeBlock, NodeValue};

use crate::domain::artifact::language;
use crate::domain::text::markdown::{lines, plain_text};
use crate::domain::text::shorten;

const LONG_LINES: usize = 15;
const LONG_CHARS: usize = 800;
/// How much of a heading or lead-in is read.
const CONTEXT_CHARS: usize = 400;

pub struct Fence {
    pub language: Option<String>,
    pub info: String,
    pub code: String,
    pub closed: bool,
    pub lines: RangeInclusive<usize>,
    /// The heading, or line of bold text, just above it and its own.
    pub heading: String,
    /// The end of the paragraph just before it.
    pub lead_in: String,
}

impl Default for Fence {
    fn default() -> Self {
        let [info, code, heading, lead_in] = Default::default();
        Self { language: None, info, code, closed: true, lines: 0..=0, heading, lead_in }
    }
}

impl Fence {
    /// With no context. `None` for an indented block.
    pub fn of(code: &NodeCodeBlock) -> Option<Self> {
        let tag = code.info.split([' ', ':', ',', '{']).next().unwrap_or_default();
        code.fenced.then(|| Self {
            language: language::canonical(tag)
                .or_else(|| language::of_file(tag))
                .or_else(|| language_in_comment(&code.literal)),
            info: code.info.clone(),
            code: code.literal.clone(),
            closed: code.closed,
            ..Self::default()
        })
    }

    pub fn is(&self, language: &str) -> bool {
        self.language.as_deref() == Some(language)
    }

    pub fn is_long(&self) -> bool {
        self.code.lines().nth(LONG_LINES - 1).is_some() || self.code.chars().nth(LONG_CHARS - 1).is_some()
    }

    /// Whether it shows what a program printed, which nobody means to keep.
    pub fn is_output(&self) -> bool {
        match self.language.as_deref() {
            Some(
                "console" | "output" | "log" | "logs" | "stdout" | "stderr" | "terminal" | "shell-session" | "pycon",
            ) => true,
            None | Some("text") => self.is_announced_as_output() || self.reads_like_a_log(),
            Some("bash") => self.reads_like_a_log(),
            Some(_) => false,
        }
    }

    /// Whether it is offered in place of something else.
    pub fn is_alternative(&self) -> bool {
        let said = format!("{} {}", self.heading, self.lead_in).to_lowercase();
        said.trim_start().starts_with("or ")
            || ["alternativ", "instead", "if you prefer", "if you'd rather"].iter().any(|sign| said.contains(sign))
    }

    fn is_announced_as_output(&self) -> bool {
        let before = if self.lead_in.is_empty() { &self.heading } else { &self.lead_in };
        let sentence = before.rsplit(". ").next().unwrap_or_default().to_lowercase();
        let mut words = sentence.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let says = |wanted: &[&str]| words.clone().any(|word| wanted.contains(&word));
        let of_code = says(&["function", "write", "implementation"]);
        !of_code && words.any(|word| ["output", "outputs", "prints", "log", "logs", "traceback"].contains(&word))
    }

    fn reads_like_a_log(&self) -> bool {
        let lines: Vec<_> = self.code.lines().map(str::trim).filter(|line| !line.is_empty()).take(100).collect();
        let opens_a_session =
            lines.first().is_some_and(|line| ["$ ", ">>> ", "Traceback ("].iter().any(|start| line.starts_with(start)));
        opens_a_session || lines.iter().filter(|line| is_log_line(line)).count() * 2 > lines.len()
    }
}

/// From a first line such as `# traefik.yml`.
fn language_in_comment(code: &str) -> Option<String> {
    let (mark, name) = code.lines().next()?.trim_end().split_once(' ')?;
    language::of_file(name).filter(|_| matches!(mark, "#" | "//" | "--") && !name.contains(' '))
}

fn is_log_line(line: &str) -> bool {
    let line = line.trim_start_matches('[');
    let shape: String = line.chars().take(16).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    ["0000-00-00 00:00", "0000-00-00T00:00", "00:00:00", "INFO", "WARN", "ERROR", "DEBUG", "at ", "npm ERR"]
        .iter()
        .any(|start| shape.starts_with(start))
}

/// `source` is what `root` was parsed from.
pub fn collect(root: Node<'_>, source: &str) -> Vec<Fence> {
    let source_lines: Vec<_> = if source.contains('\r') { lines(source).collect() } else { Vec::new() };
    let mut fences = Vec::new();
    let (mut heading, mut paragraph, mut paragraphs_since_heading) = (None, None, 0);
    for node in root.descendants() {
        let data = node.data();
        match &data.value {
            NodeValue::Paragraph if !is_bold_line(node) => {
                (paragraph, paragraphs_since_heading) = (Some(node), paragraphs_since_heading + 1)
            }
            NodeValue::Heading(_) | NodeValue::Paragraph => {
                (heading, paragraph, paragraphs_since_heading) = (Some(node), None, 0)
            }
            NodeValue::CodeBlock(code) => fences.extend(Fence::of(code).map(|fence| {
                let (first, last) = (data.sourcepos.start.line, data.sourcepos.end.line);
                let heading = heading.take().filter(|_| paragraphs_since_heading <= 2);
                Fence {
                    code: with_line_endings_of(source_lines.get(first..).unwrap_or_default(), fence.code),
                    lines: first..=last,
                    heading: heading.map(|heading| shorten(&plain_text(heading), CONTEXT_CHARS)).unwrap_or_default(),
                    lead_in: paragraph.take().map(ending).unwrap_or_default(),
                    ..fence
                }
            })),
            _ => {}
        }
    }
    fences
}

/// The parser makes every line ending a line feed.
fn with_line_endings_of(source: &[&str], code: String) -> String {
    if source.is_empty() {
        return code;
    }
    let endings = source.iter().map(|line| &line[line.trim_end_matches(['\r', '\n']).len()..]);
    code.split_terminator('\n')
        .zip(endings)
        .flat_map(|(line, ending)| [line, if ending.is_empty() { "\n" } else { ending }])
        .collect()
}

fn ending(paragraph: Node<'_>) -> String {
    let text = plain_text(paragraph);
    text[text.ceil_char_boundary(text.len().saturating_sub(CONTEXT_CHARS))..].to_owned()
}

fn is_bold_line(paragraph: Node<'_>) -> bool {
    let mut parts = paragraph.children();
    parts.next().is_some_and(|first| matches!(first.data().value, NodeValue::Strong(_)))
        && parts.all(|rest| rest.data().value.text().is_some_and(|text| text.trim() == ":"))
}
