//! Merging and review, as examples and as seeded properties.

mod losses;
mod merging;
mod reshaping;
mod restructuring;
mod reviewing;
mod typing;

use super::authorship;
use super::mapping::Mapping;
use super::offsets::{byte_offsets, editor_offsets};
use super::*;
use crate::domain::artifact::Author;
use crate::domain::testing::seeded;

const GARDEN: &str = "# Garden proposal

We want to turn the empty lot on Elm Street into a garden. The lot has been unused for six years.

The budget is 4,000 euros. Most of it goes to soil, timber and a water tank.

Volunteers will meet every Saturday. The school has offered to help in spring.";

fn document(content: &str) -> Document {
    Document { content: content.into(), revision: 1, ..Document::default() }
}

#[test]
fn an_addition_starts_its_own_block() {
    assert_eq!(append("", "b"), "b");
    for (content, addition) in [("a", "b"), ("a\n", "b"), ("a\n\n", "b"), ("a\n", "\nb")] {
        assert_eq!(append(content, addition), "a\n\nb");
    }
}

#[test]
fn markdown_marks_are_not_words() {
    assert_eq!(word_count("# It's **bold** - yes\n\n売上"), 5);
}

#[test]
fn each_word_is_its_last_writers_and_a_move_changes_no_author() {
    let (mut last, mut history) = ("", Vec::new());
    for (next, author) in [
        ("apples pears\n\nmy own words", Author::User),
        ("my own words\n\napples 😀 pears three", Author::Agent),
        ("my own words\n\napples 😀 pears four", Author::User),
    ] {
        let step = super::typing::Step {
            revision: history.len() as i32 + 1,
            splices: diff::splices(last, next),
            ..Default::default()
        };
        history.push(authorship::Written { step, author, by: None, restores: None, is_undo: false });
        last = next;
    }
    let (text, spans) = authorship::of(&history).unwrap();
    let by_agent = spans.iter().filter(|span| span.author == Author::Agent).map(|span| &text[span.from..span.to]);
    assert_eq!(by_agent.collect::<String>().trim(), "😀");
    assert_eq!(spans.iter().map(|span| &text[span.from..span.to]).collect::<String>(), text);
}

#[test]
fn the_editor_counts_utf16_and_one_unit_a_line_break() {
    let text = "😀\r\né!";
    assert_eq!([0, 4, 5, 6, 8, 9, 4].map(editor_offsets(text)), [0, 2, 2, 3, 4, 5, 2]);
    assert_eq!([0, 2, 3, 4, 5, 6].map(byte_offsets(text)), [0, 4, 6, 8, 9, 9]);
}

#[test]
fn a_range_takes_in_what_is_typed_inside_it_and_not_at_its_edges() {
    let typed = |at| Mapping::of(&[splice::Splice::new(at..at, "xx")]).range(2..5);
    assert_eq!([2, 3, 5].map(typed), [4..7, 2..7, 2..5]);
}

#[test]
fn what_is_left_out_of_a_difference_starts_and_ends_between_words() {
    use super::diff::{Piece::*, pieces};
    let middle = format!(" stays.\nNext {}", "lengthy ".repeat(20));
    let shown = pieces(&format!("Old{middle}old"), &format!("New{middle}new"), 12);
    assert_eq!(shown[2..5], [Same(" stays.".into()), Skipped, Same("… lengthy ".into())]);
}
