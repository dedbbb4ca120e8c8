//! Reads the `content` argument out of a call that is still being written.

use super::Quoting;

#[derive(Default)]
enum State {
    #[default]
    Undecided,
    /// The end of the JSON so far, without its white space.
    Seeking(Quoting, String),
    /// An escape sequence that is not whole yet.
    Content(String),
    /// A body that is the content itself.
    Plain,
    Done,
}

#[derive(Default)]
pub struct DraftReader(State);

impl DraftReader {
    /// The text that this piece of the arguments adds.
    pub fn push(&mut self, piece: &str) -> String {
        let mut out = String::new();
        piece.chars().for_each(|c| self.read(c, &mut out));
        out
    }

    fn read(&mut self, c: char, out: &mut String) {
        match &mut self.0 {
            State::Undecided | State::Seeking(..) if c.is_whitespace() => {}
            State::Undecided if c == '{' => self.0 = State::Seeking(Quoting::default(), String::new()),
            State::Undecided | State::Plain => {
                self.0 = State::Plain;
                out.push(c);
            }
            State::Seeking(quoting, seen) if c == '"' && !quoting.inside && seen.ends_with("\"content\":") => {
                self.0 = State::Content(String::new());
            }
            State::Seeking(quoting, seen) => {
                quoting.step(c);
                seen.push(c);
                seen.drain(..seen.floor_char_boundary(seen.len().saturating_sub(16)));
            }
            State::Content(escape) if !escape.is_empty() || c == '\\' => {
                escape.push(c);
                match serde_json::from_str::<String>(&format!("\"{escape}\"")) {
                    Ok(text) => out.push_str(&text),
                    // A surrogate pair takes twelve.
                    Err(_) if escape.len() == 1 || (escape.starts_with("\\u") && escape.len() < 12) => return,
                    Err(_) => out.push_str(escape),
                }
                escape.clear();
            }
            State::Content(_) if c == '"' => self.0 = State::Done,
            State::Content(_) => out.push(c),
            State::Done => {}
        }
    }
}
