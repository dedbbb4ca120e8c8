//! Text mode: takes the fences whose language is a tool's name out of a reply as it streams.

use super::Quoting;

#[derive(Debug, PartialEq)]
pub enum Heard {
    Text(String),
    Opened(&'static str),
    /// More of the call that was opened last.
    Body(String),
}

#[derive(Debug, PartialEq)]
pub struct FencedCall {
    pub tool: &'static str,
    pub body: String,
    pub closed: bool,
    /// A bare fence comes after it, so the one that closed it may have opened a code block in its text.
    pub may_go_on: bool,
}

/// Counts the fences that are open. One with a language opens another, and a bare one closes.
#[derive(Clone, Copy, Default)]
struct Nesting {
    ticks: usize,
    depth: usize,
}

impl Nesting {
    fn step(&mut self, ticks: usize, has_language: bool) {
        match self.depth {
            0 => *self = Self { ticks, depth: 1 },
            _ if ticks < self.ticks => {}
            _ if has_language => self.depth += 1,
            _ => self.depth -= 1,
        }
    }
}

enum State {
    /// The server was asked for this tool's arguments alone, and may or may not comply.
    Expecting(&'static str),
    Prose,
    /// Before the first character of a call's body.
    Opening,
    Json(Quoting),
    /// A body that is not JSON, such as a document's own markdown.
    Plain,
}

/// Gives the same result however the text is cut into pieces.
pub struct FenceSplitter {
    tools: Vec<&'static str>,
    state: State,
    nesting: Nesting,
    /// Backticks and the word after them, until it is plain what they are.
    held: String,
    heard: Vec<Heard>,
    pub calls: Vec<FencedCall>,
}

impl FenceSplitter {
    pub fn new(tools: Vec<&'static str>, expecting: Option<&'static str>) -> Self {
        let state = expecting.map_or(State::Prose, State::Expecting);
        Self { tools, state, nesting: Nesting::default(), held: String::new(), heard: Vec::new(), calls: Vec::new() }
    }

    pub fn push(&mut self, piece: &str) -> Vec<Heard> {
        piece.chars().for_each(|c| self.read(c));
        std::mem::take(&mut self.heard)
    }

    pub fn finish(&mut self) -> Vec<Heard> {
        self.settle();
        std::mem::take(&mut self.heard)
    }

    fn read(&mut self, c: char) {
        if !self.held.is_empty() {
            let after_ticks = self.held.ends_with('`');
            let in_word = (c.is_alphanumeric() || c == '_') && !matches!(self.state, State::Json(_));
            if self.held.len() < 80 && (in_word || (after_ticks && matches!(c, '`' | ' '))) {
                return self.held.push(c);
            }
            self.settle();
        }
        match &mut self.state {
            State::Expecting(_) | State::Opening if c.is_whitespace() => {}
            State::Expecting(tool) => {
                let tool = *tool;
                if c == '{' {
                    self.open(tool, 3)
                } else {
                    self.state = State::Prose
                }
                self.read(c);
            }
            State::Opening => {
                self.state = if c == '{' { State::Json(Quoting::default()) } else { State::Plain };
                self.read(c);
            }
            State::Json(quoting) if quoting.inside || c != '`' => {
                quoting.step(c);
                self.pass(c.encode_utf8(&mut [0; 4]));
            }
            _ if c == '`' => self.held.push(c),
            _ => self.pass(c.encode_utf8(&mut [0; 4])),
        }
    }

    fn settle(&mut self) {
        let held = std::mem::take(&mut self.held);
        let word = held.trim_start_matches('`');
        let (ticks, word) = (held.len() - word.len(), word.trim());
        if ticks < 3 {
            return self.pass(&held);
        }
        if self.nesting.depth == 0
            && let Some(tool) = self.tools.iter().find(|tool| tool.eq_ignore_ascii_case(word))
        {
            return self.open(tool, ticks);
        }
        if self.nesting.depth == 0 && word.is_empty() && ticks >= self.nesting.ticks {
            self.calls.last_mut().into_iter().for_each(|call| call.may_go_on = true);
        }
        self.nesting.step(ticks, !word.is_empty());
        match (&self.state, self.calls.last_mut()) {
            (State::Json(_) | State::Plain, Some(call)) if self.nesting.depth == 0 => {
                call.closed = true;
                self.state = State::Prose;
            }
            _ => self.pass(&held),
        }
    }

    fn open(&mut self, tool: &'static str, ticks: usize) {
        self.nesting = Nesting { ticks, depth: 1 };
        self.state = State::Opening;
        self.calls.push(FencedCall { tool, body: String::new(), closed: false, may_go_on: false });
        self.heard.push(Heard::Opened(tool));
    }

    fn pass(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let call = self.calls.last_mut().filter(|call| !call.closed);
        let in_call = call.map(|call| call.body.push_str(text)).is_some();
        match (self.heard.last_mut(), in_call) {
            (Some(Heard::Body(last)), true) | (Some(Heard::Text(last)), false) => last.push_str(text),
            (_, true) => self.heard.push(Heard::Body(text.into())),
            (_, false) => self.heard.push(Heard::Text(text.into())),
        }
    }
}
