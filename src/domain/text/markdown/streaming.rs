//! Renders a reply as it grows. Blocks that are complete are rendered once, so a token costs the
//! open block and not the reply.

use comrak::Arena;
use comrak::nodes::NodeCodeBlock;

use super::html::{self, Extras};
use super::repair::repair;
use super::{lines, parse};
use crate::domain::artifact::detect::{Fence, cards};

#[derive(Default)]
pub struct Growing {
    /// The text from the start of the last block on.
    open: String,
}

#[derive(Debug, Default)]
pub struct Rendered {
    /// To add after what was settled before.
    pub settled: String,
    /// To show in place of the last open block.
    pub open: String,
    /// The last long fence in this text. The chat shows a card for it, and the canvas its code.
    pub long_fence: Option<LongFence>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LongFence {
    pub language: Option<String>,
    pub code: String,
}

impl Growing {
    pub fn open_bytes(&self) -> usize {
        self.open.len()
    }

    pub fn push(&mut self, delta: &str) -> Rendered {
        self.open.push_str(delta);
        let settled: String = self.open.drain(..settled_bytes(&self.open)).collect();
        let mut long_fence = None;
        let mut stand_in = |code: &NodeCodeBlock, _| {
            let fence = Fence::of(code).filter(|fence| fence.is_long() && !fence.is_output())?;
            let card = cards::pending(&fence);
            long_fence = Some(LongFence { language: fence.language, code: fence.code });
            Some(card)
        };
        let mut render = |text: &str| html::render(&repair(text).text, Extras::default(), &mut stand_in);
        Rendered { settled: render(&settled), open: render(&self.open), long_fence }
    }
}

/// Up to the last top-level block. Only whole lines count: half of one can read as something else.
fn settled_bytes(text: &str) -> usize {
    let repaired = repair(&text[..text.rfind('\n').map_or(0, |at| at + 1)]);
    let arena = Arena::new();
    let root = parse(&arena, &repaired.text);
    let Some(last) = root.last_child() else { return 0 };
    let before = repaired.original_lines_before(last.data().sourcepos.start.line.max(1));
    lines(text).take(before).map(str::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_cut_gives_the_html_of_the_whole_and_keeps_only_the_last_block_open() {
        let text = "# Tïtle\n\nOne\ntwo\n\n1. a\n\n2. b\n   ```sh\n   ls\n   ```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\
                    ```markdown\n# In\n```sh\nls\n```\n```\n\n<html>\n<p>x</p>\n\n</html>\n\nSetext\n---\n\nGlued:```python\nx\ny\n```\n\n\
                    \\[\nA\n=\n- b\n\\]\n\n:::writing{id=\"1\"}\nHi\n\nBye\n:::\n\n- [x] done\n\nEnd\n";
        let whole = html::render(&repair(text).text, Extras::default(), &mut |_, _| None);
        let chars: Vec<char> = text.chars().collect();
        for size in 1..40 {
            let mut growing = Growing::default();
            let (mut settled, mut open) = (String::new(), String::new());
            for piece in chars.chunks(size) {
                let rendered = growing.push(&String::from_iter(piece));
                settled += &rendered.settled;
                open = rendered.open;
            }
            assert_eq!(settled + &open, whole, "in pieces of {size}");
            assert_eq!(growing.open, "End\n");
        }
    }
}
