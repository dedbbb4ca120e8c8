//! Reading tool calls while a model writes them.

mod arguments;
mod draft;
mod fences;
mod written;

pub use arguments::read_arguments;
pub use draft::DraftReader;
pub use fences::{FenceSplitter, FencedCall, Heard};
pub use written::{CallSplitter, Written};

/// Follows whether JSON that is read a character at a time is inside a string.
#[derive(Default)]
struct Quoting {
    inside: bool,
    escaped: bool,
}

impl Quoting {
    fn step(&mut self, c: char) {
        self.inside ^= c == '"' && !self.escaped;
        self.escaped = self.inside && c == '\\' && !self.escaped;
    }
}

#[cfg(test)]
mod tests;
