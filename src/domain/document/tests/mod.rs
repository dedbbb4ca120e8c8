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

#[derive(Clone, Copy, PartialEq)]
enum By {
    Agent,
    Save,
    Typing,
    Undo,
}

/// What an author has written of the last of these revisions.
fn words_of(who: Author, revisions: &[(&str, By)]) -> String {
    let (mut last, mut history) = ("", Vec::new());
    for &(next, by) in revisions {
        let (revision, splices) = (history.len() as i32 + 1, diff::splices(last, next));
        let step = super::typing::Step { revision, splices, typed: by == By::Typing, save_id: None };
        let author = if by == By::Agent { Author::Agent } else { Author::User };
        history.push(authorship::Written { step, author, by: None, restores: None, is_undo: by == By::Undo });
        last = next;
    }
    let (text, spans) = authorship::of(&history).unwrap();
    assert_eq!(spans.iter().map(|span| &text[span.from..span.to]).collect::<String>(), text);
    let own = spans.iter().filter(|span| span.author == who).map(|span| &text[span.from..span.to]);
    own.collect::<String>().trim().into()
}

#[test]
fn each_word_is_its_last_writers_and_a_move_changes_no_author() {
    let revisions = [
        ("apples pears\n\nmy own words", By::Save),
        ("my own words\n\napples 😀 pears three", By::Agent),
        ("my own words\n\napples 😀 pears four", By::Save),
    ];
    assert_eq!(words_of(Author::Agent, &revisions), "😀");
}

#[test]
fn words_that_are_cut_and_pasted_keep_their_author() {
    for (pasted, typed) in [("Mine. The budget is small this year.", "Mine."), ("budget is small this year", "")] {
        let revisions = [
            ("The budget is small this year.\n\nWe rest on Sundays.", By::Agent),
            ("We rest on Sundays.", By::Typing),
            (&format!("We rest on Sundays.\n\n{pasted}"), By::Typing),
        ];
        assert_eq!(words_of(Author::User, &revisions), typed);
    }
}

#[test]
fn an_undone_word_goes_back_to_its_author_though_it_occurs_elsewhere() {
    let revisions = [
        ("We leave on Monday.\n\nThe shop shuts on Monday at six.", By::Agent),
        ("We leave on Friday.\n\nThe shop shuts on Monday at six.", By::Agent),
        ("We leave on Friday.\n\nThe shop shuts on Monday at seven.", By::Agent),
        ("We leave on Monday.\n\nThe shop shuts on Monday at seven.", By::Undo),
    ];
    assert_eq!(words_of(Author::User, &revisions), "");
}

#[test]
fn a_lost_passage_is_found_again_only_once_and_as_whole_words() {
    let back = |quote, text| anchor::brought_back(quote, text, &[splice::Splice::new(0..0, text)]);
    assert_eq!(back("very", "We meet every Saturday."), None);
    assert_eq!(back("very", "Every day is very long."), Some(13..17));
    assert_eq!(back("big", r#"[A](source:1 "x") "a big rise" [B](source:2#page=2 "a big rise")"#), Some(21..24));
    assert_eq!(back("high", "The cost is high, and the risk is high."), None);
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

#[test]
fn a_row_is_added_to_its_table_and_a_table_below_it() {
    let table = "| Month | Sales |\n|---|---|\n| May | 9 |";
    assert_eq!(append(table, "| June | 12 |"), format!("{table}\n| June | 12 |"));
    assert_eq!(append(table, table), format!("{table}\n\n{table}"));
}

#[test]
fn a_paragraph_that_the_agent_moves_in_two_steps_keeps_its_author() {
    let revisions = [
        ("The budget is small this year.\n\nWe rest on Sundays.", By::Save),
        ("We rest on Sundays.", By::Agent),
        ("We rest on Sundays.\n\nThe budget is small this year.", By::Agent),
    ];
    assert_eq!(words_of(Author::Agent, &revisions), "");
}

#[test]
fn sentences_that_the_agent_moves_to_other_blocks_keep_their_author() {
    let [first, second] = [
        "The zone opens in May, once the signs are up in every street.",
        "Fines start in June and go to the buses of the town.",
    ];
    let [one, other] = ["Legal confirmed this on Tuesday", "Finance has not answered us yet"];
    for moved in [
        format!("{first}\n\n{second} {one}. {other}."),
        format!("{first} {other}.\n\n{one}. {second}"),
        format!("{first}\n\n{second}\n\n- {one}.\n- {other}."),
    ] {
        let revisions = [
            (&*format!("{first}\n\n{second}"), By::Agent),
            (&format!("{first} {one}.\n\n{second} {other}."), By::Save),
            (&moved, By::Agent),
        ];
        let own = words_of(Author::User, &revisions);
        assert!(own.contains(one) && own.contains(other) && !own.contains("Fines"), "{own} of {moved}");
    }
}
