//! Takes out of a reply the calls that a model wrote in its own syntax and that its server did not read:
//! `<tool_call>` tags, and a JSON object in place of an answer. In code they are only quoted.

use serde_json::{Map, Value};

use super::Quoting;
use super::arguments::lenient_json;

const OPENERS: [(&str, &str); 2] = [("<tool_call>", "</tool_call>"), ("<function=", "</function>")];
/// What a server leaves when it has read only a call's start.
const STRAY: &str = "</tool_call>";

#[derive(Debug, PartialEq)]
pub enum Written {
    Text(String),
    /// It has no arguments if they are cut off or malformed. Those from tags are all strings.
    Call {
        name: String,
        arguments: Option<Value>,
    },
}

#[derive(Default)]
enum State {
    /// Nothing but white space has come.
    #[default]
    Start,
    Prose,
    /// It may be the start of a tag.
    Tag,
    /// With its closing tag.
    Call(&'static str),
    /// With how many braces are open.
    Object(Quoting, usize),
}

/// Gives the same result however the text is cut into pieces.
#[derive(Default)]
pub struct CallSplitter {
    tools: Vec<&'static str>,
    /// The tool whose call has just failed, which an object with no name is for.
    retrying: Option<&'static str>,
    state: State,
    held: String,
    /// The backticks just read, and those that opened the code that it is in.
    ticks: usize,
    code: usize,
    has_called: bool,
    out: Vec<Written>,
}

impl CallSplitter {
    pub fn new(tools: Vec<&'static str>, retrying: Option<&'static str>) -> Self {
        Self { tools, retrying, ..Self::default() }
    }

    pub fn push(&mut self, piece: &str) -> Vec<Written> {
        if matches!(self.state, State::Prose) && self.ticks == 0 && !piece.contains(['`', '<', '\n']) {
            return vec![Written::Text(piece.into())];
        }
        piece.chars().for_each(|c| self.read(c));
        std::mem::take(&mut self.out)
    }

    /// `is_cut` is whether the reply ended before the model meant it to.
    pub fn finish(&mut self, is_cut: bool) -> Vec<Written> {
        match self.state {
            State::Call(_) => self.end_call(!is_cut),
            State::Object(..) => self.end_object(false),
            _ => self.release(),
        }
        std::mem::take(&mut self.out)
    }

    fn read(&mut self, c: char) {
        if matches!(self.state, State::Tag) && c == '<' && self.held.trim_end() != OPENERS[0].0 {
            self.release();
        }
        self.held.push(c);
        match &mut self.state {
            State::Start if c.is_whitespace() => {}
            State::Start if c == '{' => self.state = State::Object(Quoting::default(), 1),
            State::Start | State::Prose => {
                if self.is_outside_code(c) && c == '<' {
                    self.held.pop();
                    self.release();
                    (self.held, self.state) = (c.into(), State::Tag);
                } else {
                    self.release();
                }
            }
            State::Tag => self.read_tag(c),
            State::Call(closer) if self.held.ends_with(*closer) => self.end_call(true),
            State::Call(_) => {}
            State::Object(quoting, depth) => {
                quoting.step(c);
                *depth = *depth + usize::from(c == '{' && !quoting.inside) - usize::from(c == '}' && !quoting.inside);
                if *depth == 0 {
                    self.end_object(true);
                }
            }
        }
    }

    fn is_outside_code(&mut self, c: char) -> bool {
        if c == '`' {
            self.ticks += 1;
            return false;
        }
        self.code = match (std::mem::take(&mut self.ticks), self.code) {
            (0, code) => code,
            (ticks, 0) => ticks,
            (ticks, code) if ticks == code || (code >= 3 && ticks > code) => 0,
            (_, code) => code,
        };
        if c == '\n' && self.code < 3 {
            self.code = 0;
        }
        self.code == 0
    }

    /// A tag opens a call when JSON, a function's tag or a tool's name follows it.
    fn read_tag(&mut self, last: char) {
        let [(wrapper, wrapper_end), (function, function_end)] = OPENERS;
        let held = &*self.held;
        if held == function {
            self.state = State::Call(function_end);
        } else if held == STRAY && self.has_called {
            (self.held, self.state) = (String::new(), State::Prose);
        } else if let Some(body) = held.strip_prefix(wrapper).map(str::trim_start) {
            let is_name = self.tools.contains(&body);
            if body.starts_with(['{', '<']) || is_name {
                self.state = State::Call(wrapper_end);
            } else if !self.tools.iter().any(|tool| tool.starts_with(body)) {
                self.is_outside_code(last);
                self.release();
            }
        } else if ![wrapper, function, STRAY].iter().any(|tag| tag.starts_with(held)) {
            self.is_outside_code(last);
            self.release();
        }
    }

    fn release(&mut self) {
        self.state = State::Prose;
        match self.out.last_mut() {
            _ if self.held.is_empty() => {}
            Some(Written::Text(text)) => text.push_str(&self.held),
            _ => self.out.push(Written::Text(self.held.clone())),
        }
        self.held.clear();
    }

    fn call(&mut self, name: String, arguments: Option<Value>) {
        self.out.push(Written::Call { name, arguments });
        (self.held, self.state, self.has_called) = (String::new(), State::Start, true);
    }

    fn end_call(&mut self, is_whole: bool) {
        let body = self.held.trim_start_matches(OPENERS[0].0).trim_end_matches(STRAY).trim();
        let (name, arguments) = match body.starts_with('{') {
            true => lenient_json(body, is_whole).and_then(named).unwrap_or_else(|| (self.tool_in(body), None)),
            false => tagged(body),
        };
        self.call(name, arguments.filter(|_| is_whole));
    }

    fn tool_in(&self, json: &str) -> String {
        let start = &json[..json.floor_char_boundary(100)];
        self.tools.iter().find(|tool| start.contains(&format!("\"{tool}\""))).map_or("", |tool| tool).into()
    }

    fn end_object(&mut self, is_whole: bool) {
        let object = lenient_json(self.held.trim(), false).filter(|_| is_whole);
        let is_echo =
            object.as_ref().is_some_and(|object| object["success"].is_boolean() && object["summary"].is_string());
        let call = object.clone().and_then(named).filter(|(name, _)| self.tools.contains(&&**name));
        match (call, self.retrying, self.tool_in(&self.held)) {
            (Some((name, arguments)), ..) => self.call(name, arguments),
            (None, Some(_), _) if is_echo => (self.held, self.state) = (String::new(), State::Start),
            (None, Some(tool), _) => self.call(tool.into(), object),
            (None, None, tool) if object.is_none() && !tool.is_empty() => self.call(tool, None),
            _ => self.release(),
        }
    }
}

/// `{"name": …, "arguments": …}`, as the usual templates spell it.
fn named(call: Value) -> Option<(String, Option<Value>)> {
    let call = call.get("function").filter(|inner| inner.is_object()).unwrap_or(&call);
    let name = ["name", "tool", "function"].into_iter().find_map(|key| call[key].as_str())?;
    let arguments = match ["arguments", "parameters", "args", "input"].into_iter().find_map(|key| call.get(key)) {
        Some(Value::String(json)) => lenient_json(json, false),
        Some(arguments) => Some(arguments.clone()),
        None => (call.as_object()?.len() == 1).then(|| Map::new().into()),
    };
    Some((name.into(), arguments))
}

/// Qwen's `<function=…>` with `<parameter=…>`, Llama's with JSON, and GLM's name with `<arg_key>`.
fn tagged(body: &str) -> (String, Option<Value>) {
    let body = body.strip_prefix(OPENERS[1].0).unwrap_or(body);
    let (name, rest) = body.split_at(body.find(['>', '<', '\n']).unwrap_or(body.len()));
    let rest = rest.trim_start_matches('>').trim_end().trim_end_matches(OPENERS[1].1).trim();
    if rest.starts_with('{') {
        return (name.trim().into(), lenient_json(rest, true));
    }
    let [key, key_end, value, value_end] = match rest.starts_with("<arg_key>") {
        true => ["<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"],
        false => ["<parameter=", ">", "", "</parameter>"],
    };
    let argument = |part: &str| {
        let (name, rest) = part.split_once(key_end)?;
        let text = rest.split_once(value)?.1.rsplit_once(value_end)?.0;
        let text = text.strip_prefix('\n').unwrap_or(text);
        Some((name.trim().to_owned(), text.strip_suffix('\n').unwrap_or(text).into()))
    };
    (name.trim().into(), rest.split(key).skip(1).map(argument).collect::<Option<Map<_, _>>>().map(Value::Object))
}
