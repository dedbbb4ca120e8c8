//! Turns a fenced call's body into arguments. Slips of form are mended; missing text never is.

use serde_json::{Value, json};

use super::{FencedCall, Quoting};

/// `sole` is the tool's one required argument, if it has only one: the body may be that alone.
/// `cut` is whether the reply ended at the length limit.
pub fn read_arguments(call: &FencedCall, sole: Option<&str>, cut: bool) -> Option<Value> {
    let body = call.body.trim();
    let arguments = match (body.chars().next(), sole) {
        (Some('{'), _) => lenient_json(body, call.closed)?,
        _ if cut && !call.closed => return None,
        (None, _) => json!({}),
        (_, Some("content")) if call.may_go_on => return None,
        (_, Some("content")) => json!({"content": format!("{}\n", unwrapped(body))}),
        (_, Some(name)) => json!({name: lenient_json(body, call.closed)?}),
        (_, None) => return None,
    };
    let wrapped = ["arguments", "parameters", call.tool].into_iter().find_map(|key| arguments[key].as_object());
    Some(wrapped.map_or_else(|| arguments.clone(), |inner| inner.clone().into()))
}

/// Small models copy the prompt's tags from around the document.
fn unwrapped(body: &str) -> &str {
    let tags = [("<workspace>", "</workspace>"), ("<document>", "</document>")];
    tags.into_iter().fold(body, |body, (opening, closing)| {
        let body = body.strip_prefix(opening).unwrap_or(body);
        body.strip_suffix(closing).filter(|rest| !rest.contains(opening)).unwrap_or(body).trim()
    })
}

/// JSON5, with raw line breaks and stray backslashes in strings. A model that closed its fence has
/// finished, so the brackets that it forgot are added.
pub(super) fn lenient_json(body: &str, closed: bool) -> Option<Value> {
    let (mut quoting, mut mended, mut open) = (Quoting::default(), String::new(), Vec::new());
    for (at, c) in body.char_indices() {
        if quoting.escaped && (!"\"'\\/bfnrtu".contains(c) || is_tex(body, at)) {
            mended.push('\\');
        }
        match c {
            '\n' if quoting.inside => mended.push_str("\\n"),
            '\r' if quoting.inside => mended.push_str("\\r"),
            c => mended.push(c),
        }
        match c {
            _ if quoting.inside => {}
            '{' => open.push('}'),
            '[' => open.push(']'),
            '}' | ']' => _ = open.pop(),
            _ => {}
        }
        if open.len() > crate::domain::limits::PAYLOAD_DEPTH {
            return None;
        }
        quoting.step(c);
    }
    if closed && !quoting.inside {
        mended.extend(open.iter().rev());
    }
    json5::from_str(&mended).ok()
}

/// Whether what follows a backslash is a command of a formula, though it starts as one of JSON's escapes does.
fn is_tex(body: &str, at: usize) -> bool {
    let (before, rest) = (&body[body.floor_char_boundary(at.saturating_sub(200))..at], &body[at..]);
    let is_in_a_formula = || ["$", r"\(", r"\["].iter().any(|mark| before.contains(mark));
    const COMMANDS: [&str; 12] =
        ["nabla", "neq", "rho", "right", "rightarrow", "tan", "tau", "text", "textbf", "theta", "tilde", "times"];
    let word = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    (word.len() > 1 && word.starts_with(['b', 'f'])) || (COMMANDS.contains(&word) && is_in_a_formula())
}
