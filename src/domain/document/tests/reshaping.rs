//! Keeping and undoing a change of a table's columns, with typing before, during and after it.

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::prelude::*;

use super::merging::{edited, edits};
use super::reviewing::ids;
use super::{document, seeded};
use crate::domain::document::alignment::Alignment;
use crate::domain::document::blocks::{Blocks, Kind, Syntax};
use crate::domain::document::carry::{Carried, carry};
use crate::domain::document::review::Pending;
use crate::domain::document::splice::{self, Splice};
use crate::domain::document::typing::Typing;
use crate::domain::document::{Document, Marking, diff, reshaping, tables};

const BASE: [&str; 3] = ["Task", "Owner", "Cost"];
const SHAPES: [&[&str]; 5] = [
    &["Task", "Due", "Owner", "Cost"],
    &["Task", "Owner", "Cost", "Due"],
    &["Task", "Cost"],
    &["Task", "Cost", "Owner"],
    &["Task", "Due", "Cost"],
];
/// The last row is the one that gets added.
const COLUMNS: [(&str, [&str; 4]); 4] = [
    ("Task", ["Buy soil", "Build beds", "Plant herbs", "Paint fence"]),
    ("Due", ["March", "April", "May", "June"]),
    ("Owner", ["Ana", "Ben", "Cleo", "Dora"]),
    ("Cost", ["400", "900", "150", "77"]),
];

fn column(heading: &str) -> [&'static str; 4] {
    COLUMNS.into_iter().find(|(name, _)| *name == heading).unwrap().1
}

fn row(shape: &[&str], nth: usize) -> String {
    format!("\n| {} |", shape.iter().map(|heading| column(heading)[nth]).collect::<Vec<_>>().join(" | "))
}

fn plan(shape: &[&str]) -> String {
    let rows: String = (0..3).map(|nth| row(shape, nth)).collect();
    format!("# Plan\n\n| {} |\n|{}{rows}\n\nThat is all.", shape.join(" | "), "---|".repeat(shape.len()))
}

/// A row in the middle, one at the end, and words in a cell, each with a word that must not be lost.
fn typings(shape: &[&str]) -> Vec<(Splice, &'static str)> {
    let text = plan(shape);
    let after = |words: &str, typed: &str| {
        let at = text.find(words)? + words.len();
        Some(Splice::new(at..at, typed))
    };
    let rows = [0, 2].map(|nth| (after(&row(shape, nth), &row(shape, 3)), "Paint fence"));
    let cells = ["Ben", "April", "900"].map(|cell| (after(cell, " perhaps"), "perhaps"));
    rows.into_iter().chain(cells).filter_map(|(splice, word)| Some((splice?, word))).collect()
}

/// A row that has no header, or a cell under another's heading.
fn misplaced(text: &str) -> Option<&str> {
    let blocks = Blocks::of(text, Syntax::Markdown);
    let fits = |(heading, cell): (&&str, &&str)| column(heading).iter().any(|own| cell.starts_with(own));
    let is_in_place = |row: usize| {
        let [headings, cells] =
            [tables::around(&blocks, row)?.start, row].map(|nth| tables::cells_of(blocks.block(nth)));
        (headings.len() == cells.len() && headings.iter().zip(&cells).all(fits)).then_some(())
    };
    (0..blocks.count())
        .find(|nth| blocks.kind(*nth) == Kind::Row && is_in_place(*nth).is_none())
        .map(|nth| blocks.block(nth))
}

fn check(text: &str, typed: &str) {
    assert_eq!(misplaced(text), None, "{text}");
    assert!(column("Task")[..3].iter().chain([&typed]).all(|words| text.contains(words)), "{text}");
}

/// With the first table in this shape. Its rows are told by their tasks, and keep what was typed in them.
fn in_shape(text: &str, shape: &[&str]) -> String {
    let blocks = Blocks::of(text, Syntax::Markdown);
    let table = tables::all(&blocks).remove(0);
    let (header, mut lines) = (tables::cells_of(blocks.block(table.start)), vec![shape.join(" | ")]);
    lines.push(vec!["---"; shape.len()].join(" | "));
    for cells in table.clone().skip(1).map(|nth| tables::cells_of(blocks.block(nth))) {
        let nth = column("Task").iter().position(|task| cells[0].starts_with(task)).unwrap();
        let cell =
            |heading: &&str| header.iter().position(|own| own == heading).map_or(column(heading)[nth], |at| cells[at]);
        lines.push(shape.iter().map(cell).collect::<Vec<_>>().join(" | "));
    }
    splice::applied(text, &[Splice::new(blocks.span(&table), format!("| {} |", lines.join(" |\n| ")))])
}

/// Adds a row under one of the first table's, or words to its last cell, or deletes it.
fn typing_in(text: &str, how: usize, place: usize, mark: usize) -> Splice {
    let blocks = Blocks::of(text, Syntax::Markdown);
    let table = tables::all(&blocks).remove(0);
    let Range { start, end } = blocks.list[table.start + 1 + place % (table.len() - 1)].range;
    let added = row(&tables::cells_of(blocks.block(table.start)), 3).replace("fence", &format!("fence no{mark}"));
    match how {
        0 if table.len() > 3 => Splice::new(start - 1..end, ""),
        1 => Splice::new(end - 2..end - 2, format!(" note{mark}")),
        _ => Splice::new(end..end, added),
    }
}

/// After any change is undone, and then after the rest are.
fn check_undos(document: &Document, typed: &str) {
    check(&document.content, typed);
    let drawn: BTreeSet<_> =
        reshaping::in_cells(&document.content, &document.pending).iter().map(|mark| mark.id).collect();
    assert_eq!(drawn, ids(document).into_iter().collect());
    for id in ids(document) {
        let mut undone = document.clone();
        for id in [Some(id), None] {
            undone.review(id, false);
            check(&undone.content, typed);
        }
    }
}

fn reshaped(shape: &[&str]) -> Document {
    let mut document = document(&plan(&BASE));
    document.write(plan(shape), Marking::Review);
    document
}

#[test]
fn it_is_one_change_that_is_drawn_on_the_cells_that_differ() {
    for shape in SHAPES {
        let mut document = reshaped(shape);
        assert_eq!(ids(&document).len(), 1, "{shape:?}");
        document.review(None, false);
        assert_eq!(document.content, plan(&BASE));
    }
    let mut document = reshaped(SHAPES[0]);
    document.type_in(Typing { splices: vec![typings(SHAPES[0]).remove(2).0], conflicts: Vec::new() });
    let marks = reshaping::in_cells(&document.content, &document.pending);
    let words = marks.iter().map(|mark| document.content[mark.range()].trim_matches(['|', ' ', '-', '\n']));
    assert_eq!(words.filter(|words| !words.is_empty()).collect::<Vec<_>>(), ["Due", "March", "April", "May"]);
}

#[test]
fn a_reordering_is_drawn_on_the_headings_that_moved_and_the_cells_that_changed() {
    let mut document = document(&plan(&BASE));
    document.write(plan(SHAPES[3]).replace("150", "175"), Marking::Review);
    let marks = reshaping::in_cells(&document.content, &document.pending);
    let drawn: Vec<_> = marks.iter().map(|mark| [&*mark.before, &document.content[mark.range()]]).collect();
    assert_eq!(drawn, [["", "Cost"], ["", "Owner"], ["150", "175"]]);

    document.write(document.content.replace(&row(SHAPES[3], 1), ""), Marking::Review);
    let marks = reshaping::in_cells(&document.content, &document.pending);
    assert!(marks.iter().any(|mark| mark.before.contains("Build beds")), "a row that is gone shows: {marks:?}");
}

#[test]
fn a_row_that_is_offered_goes_with_its_columns() {
    let (base, gone) = (plan(&BASE), row(&BASE, 1));
    let at = base.find(&gone).unwrap();
    for shape in SHAPES {
        let mut document = reshaped(shape);
        let theirs = plan(shape);
        let Carried { splices, conflicts } =
            carry(&[Splice::new(at..at + gone.len(), "")], &Alignment::of(&base, &theirs, Syntax::Markdown));
        document.type_in(Typing { splices, conflicts });
        document.review(None, false);
        document.offers.clone().iter().for_each(|offer| _ = document.settle(offer.id, true));
        assert_eq!(misplaced(&document.content), None);
    }
}

#[test]
fn what_was_typed_meanwhile_stays_under_its_heading() {
    let base = plan(&BASE);
    for (shape, (splice, typed)) in
        SHAPES.iter().flat_map(|shape| typings(&BASE).into_iter().map(move |one| (shape, one)))
    {
        let mine = splice::applied(&base, std::slice::from_ref(&splice));
        let Carried { splices, conflicts } = carry(&[splice], &Alignment::of(&base, &plan(shape), Syntax::Markdown));
        let (mut saved_later, mut saved_first) = (reshaped(shape), document(&mine));
        saved_later.type_in(Typing { splices, conflicts: conflicts.clone() });
        check_undos(&saved_later, typed);

        saved_first.write(saved_later.content, Marking::Review);
        saved_first.offer(conflicts);
        check_undos(&saved_first, typed);
        if let Some(offer) = saved_first.offers.first().filter(|offer| offer.conflict.is_of_strays()) {
            saved_first.settle(offer.id, true);
        }
        saved_first.review(None, false);
        assert_eq!(saved_first.content, mine);
    }
}

#[test]
fn what_is_added_afterwards_stays_under_its_heading() {
    for shape in SHAPES {
        for (splice, typed) in typings(shape) {
            let (mut by_hand, mut by_model) = (reshaped(shape), reshaped(shape));
            by_hand.type_in(Typing { splices: vec![splice], conflicts: Vec::new() });
            check_undos(&by_hand, typed);
            by_model.write(by_hand.content, Marking::Review);
            check_undos(&by_model, "");
        }
    }
}

#[test]
fn what_is_typed_over_or_deleted_afterwards_stays_so_when_it_is_undone() {
    for shape in SHAPES {
        // A table whose columns were reordered stays as the person has it.
        let undone = if shape == SHAPES[3] { shape } else { &BASE };
        let changes =
            |shape| [("900".into(), "1250"), ("150".into(), "15"), ("Build".into(), "Make"), (row(shape, 1), "")];
        for ((was, now), (old, _)) in changes(shape).into_iter().zip(changes(undone)) {
            let mut document = reshaped(shape);
            let at = document.content.find(&was).unwrap();
            for splice in [Splice::new(at..at + was.len(), ""), Splice::new(at..at, now)] {
                document.type_in(Typing { splices: vec![splice], conflicts: Vec::new() });
            }
            let marks = reshaping::in_cells(&document.content, &document.pending);
            let is_theirs = |mark: &Pending| ["900", "150", "Build"].iter().any(|word| mark.before.contains(word));
            assert!(!marks.is_empty() && !marks.iter().any(is_theirs), "{shape:?} {was}: {marks:?}");
            document.review(None, false);
            assert_eq!(document.content, plan(undone).replace(&old, now));
            assert_eq!(document.offers.is_empty(), undone == BASE);
        }
    }
}

#[test]
fn a_cursor_goes_with_its_cell_when_the_columns_are_reordered() {
    let [old, new] = [&BASE[..], SHAPES[3]].map(|shape| plan(shape).replace("Cleo", "Ben"));
    let mapping = Alignment::of(&old, &new, Syntax::Markdown).mapping();
    let reworded = Alignment::of(&old, &new.replace("150", "175"), Syntax::Markdown).mapping();
    assert_eq!(reworded.after_previous(old.find("150").unwrap() + 3), new.find("150").unwrap() + 3);
    for ((was, _), (now, _)) in old.match_indices("Ben").zip(new.match_indices("Ben")) {
        assert_eq!([0, 1, 3].map(|into| mapping.after_previous(was + into)), [now, now + 1, now + 3]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_order_of_writing_and_reviewing_puts_a_cell_under_another_heading(
        steps in prop::collection::vec((0..7_usize, 0..SHAPES.len(), 0..6_usize), 1..6),
    ) {
        let (mut document, mut story) = (document(&plan(&BASE)), String::new());
        for (mark, (action, how, place)) in steps.into_iter().enumerate() {
            let (text, chosen) = (document.content.clone(), ids(&document).into_iter().cycle().nth(place));
            let typing = typing_in(&text, how, place, mark);
            match action {
                0 | 1 => document.write(in_shape(&text, SHAPES[how]), Marking::Review),
                2 => document.write(splice::applied(&text, &[typing]), Marking::Review),
                3 | 4 => document.type_in(Typing { splices: vec![typing], conflicts: Vec::new() }),
                5 => document.review(chosen, false),
                _ => document.review(chosen, true),
            };
            story += &format!("\n{action}: {}", document.content);
            for id in ids(&document).into_iter().map(Some).chain([None]) {
                let mut undone = document.clone();
                undone.review(id, false);
                prop_assert_eq!(misplaced(&undone.content), None, "{}\nundone: {}", story, undone.content);
            }
        }
    }

    #[test]
    fn it_is_undone_exactly_and_drawn_within_the_text(
        shapes in [0..SHAPES.len(), 0..SHAPES.len()], tables in 1..3_usize, theirs in edits(), mine in edits(),
    ) {
        let [old, new] = shapes.map(|nth| [plan(&BASE), plan(SHAPES[nth])][2 - tables..].join("\n\n"));
        let mut document = document(&old);
        document.write(edited(&new, &theirs), Marking::Review);
        let mut undone = document.clone();
        undone.review(None, false);
        prop_assert_eq!(undone.content, old);

        let splices = diff::splices(&document.content, &edited(&document.content, &mine));
        document.type_in(Typing { splices, conflicts: Vec::new() });
        let marks = reshaping::in_cells(&document.content, &document.pending);
        prop_assert!(marks.iter().all(|mark| document.content.get(mark.range()).is_some()));
        document.review(None, false);
        prop_assert!(document.pending.is_empty());
    }
}
