//! Which way a page's text runs, as the page is seen.

use super::lines::{Rect, Word};

/// Quarter turns clockwise, about the top left corner.
#[derive(Clone, Copy, Default)]
pub struct Turn(u8);

impl Turn {
    /// The one under which the most words follow the word before them, on its line. Right-to-left script would
    /// pass for text that is upside down, and Chinese may be set in columns, so only Latin letters have a say.
    pub fn of(words: &[Word]) -> Self {
        let is_telling = |word: &Word| word.text.len() > 3 && word.text.is_ascii();
        let in_line = |turn: Self| {
            let follows = |pair: &&[Word]| {
                let (before, after) = (turn.upright(pair[0].rect), turn.upright(pair[1].rect));
                let is_next = (0.0..after.height()).contains(&(after.left - before.right));
                is_next && after.width() > after.height() && (after.bottom - before.bottom).abs() < 1.0
            };
            words.windows(2).filter(|pair| pair.iter().all(is_telling)).filter(follows).count()
        };
        let best = (0..4).rev().map(Self).max_by_key(|turn| in_line(*turn)).unwrap_or_default();
        if in_line(best) * 20 > words.len() { best } else { Self(0) }
    }

    pub fn upright(self, rect: Rect) -> Rect {
        let back = |rect: Rect, _| Rect { left: rect.top, top: -rect.right, right: rect.bottom, bottom: -rect.left };
        (0..self.0).fold(rect, back)
    }

    pub fn degrees(self) -> u16 {
        u16::from(self.0) * 90
    }
}
