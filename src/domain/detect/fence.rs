//! A reply's fenced blocks, each with what the text around it says about it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use comrak::Node;
use comrak::nodes::{NodeCodeBlock, NodeValue};

use crate::domain::language;
use crate::domain::markdown::plain_text;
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
    /// The nearest heading above, or a line of bold text that serves as one.
    pub heading: Rc<str>,
    /// Whether no other fence lies between that heading and this one.
    pub first_under_heading: bool,
    /// The end of the paragraph just before it.
    pub lead_in: String,
}

impl Fence {
    /// With no context. `None` for an indented block.
    pub fn of(code: &NodeCodeBlock) -> Option<Self> {
        let tag = code.info.split([' ', ':', ',', '{']).next().unwrap_or_default();
        code.fenced.then(|| Self {
            // The tag may be a file name.
            language: language::canonical(tag.rsplit('.').next().unwrap_or(tag)),
            info: code.info.clone(),
            code: code.literal.clone(),
            closed: code.closed,
            lines: 0..=0,
            heading: Rc::default(),
            first_under_heading: false,
            lead_in: String::new(),
        })
    }

    pub fn is(&self, language: &str) -> bool {
        self.language.as_deref() == Some(language)
    }

    pub fn is_long(&self) -> bool {
        is_long(&self.code)
    }

    /// Whether it shows what a program printed, which nobody means to keep.
    pub fn is_output(&self) -> bool {
        match self.language.as_deref() {
            Some("console" | "output" | "log" | "logs" | "stdout" | "stderr" | "terminal" | "shell-session" | "pycon") => true,
            None | Some("text") => self.is_announced_as_output() || self.reads_like_a_log(),
            Some("bash") => self.reads_like_a_log(),
            Some(_) => false,
        }
    }

    fn is_announced_as_output(&self) -> bool {
        let before = if self.lead_in.is_empty() && self.first_under_heading { &self.heading } else { &*self.lead_in };
        let sentence = before.rsplit(". ").next().unwrap_or_default().to_lowercase();
        let mut words = sentence.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let says = |wanted: &[&str]| words.clone().any(|word| wanted.contains(&word));
        let of_code = says(&["function", "write", "implementation"]);
        !of_code && words.any(|word| ["output", "outputs", "prints", "log", "logs", "traceback"].contains(&word))
    }

    fn reads_like_a_log(&self) -> bool {
        let lines: Vec<_> = self.code.lines().map(str::trim).filter(|line| !line.is_empty()).take(100).collect();
        let opens_a_session = lines.first().is_some_and(|line| ["$ ", ">>> ", "Traceback ("].iter().any(|start| line.starts_with(start)));
        opens_a_session || lines.iter().filter(|line| is_log_line(line)).count() * 2 > lines.len()
    }
}

pub fn is_long(code: &str) -> bool {
    code.lines().nth(LONG_LINES - 1).is_some() || code.chars().nth(LONG_CHARS - 1).is_some()
}

fn is_log_line(line: &str) -> bool {
    let line = line.trim_start_matches('[');
    let shape: String = line.chars().take(16).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    ["0000-00-00 00:00", "0000-00-00T00:00", "00:00:00", "INFO", "WARN", "ERROR", "DEBUG", "at ", "npm ERR"]
        .iter()
        .any(|start| shape.starts_with(start))
}

pub fn collect(root: Node<'_>) -> Vec<Fence> {
    let mut fences = Vec::new();
    let mut heading = Rc::<str>::default();
    let mut first_under_heading = false;
    let mut paragraph = None;
    for node in root.descendants() {
        let data = node.data();
        match &data.value {
            NodeValue::Paragraph if !is_bold_line(node) => paragraph = Some(node),
            NodeValue::Heading(_) | NodeValue::Paragraph => {
                heading = shorten(&plain_text(node), CONTEXT_CHARS).into();
                (first_under_heading, paragraph) = (true, None);
            }
            NodeValue::CodeBlock(code) => fences.extend(Fence::of(code).map(|fence| Fence {
                lines: data.sourcepos.start.line..=data.sourcepos.end.line,
                heading: heading.clone(),
                first_under_heading: std::mem::take(&mut first_under_heading),
                lead_in: paragraph.take().map(ending).unwrap_or_default(),
                ..fence
            })),
            _ => {}
        }
    }
    fences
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
