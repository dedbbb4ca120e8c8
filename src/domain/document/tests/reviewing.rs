//! Keeping and undoing the agent's changes, and settling offers.

use proptest::prelude::*;

use super::merging::{edited, edits, junk};
use super::{GARDEN, document, seeded};
use crate::domain::document::alignment::Alignment;
use crate::domain::document::blocks::Syntax;
use crate::domain::document::carry::{Carried, carry};
use crate::domain::document::splice::Splice;
use crate::domain::document::typing::{Other, Typing};
use crate::domain::document::{Document, Marking, append, diff, review};

pub fn written(old: &str, new: &str) -> Document {
    let mut document = document(old);
    document.write(new.into(), Marking::Review);
    document
}

/// In the order of the text.
pub fn ids(document: &Document) -> Vec<i64> {
    let mut ids = Vec::new();
    for piece in &document.pending {
        ids.extend((!ids.contains(&piece.id)).then_some(piece.id));
    }
    ids
}

pub fn type_after(document: &mut Document, words: &str, typed: &str) {
    let at = document.content.find(words).unwrap() + words.len();
    document.type_in(Typing { splices: vec![Splice::new(at..at, typed)], conflicts: Vec::new() });
}

fn undone(document: &Document, nth: usize) -> Document {
    let mut undone = document.clone();
    undone.review(Some(ids(document)[nth]), false);
    undone
}

#[test]
fn a_row_that_was_set_apart_costs_its_table_nothing_when_the_change_is_undone() {
    let (head, west) = ("| Region | Revenue | Cost |\n|---|---|---|", "\n| West | 44 | 33 |");
    let table = format!("{head}\n| North | 120 | 70 |\n| South | 80 | 50 |");
    for theirs in [
        "| Region | Cost | Revenue |\n|---|---|---|\n| North | 70 | 120 |\n| South | 50 | 80 |",
        "| Region | Revenue | Margin |\n|---|---|---|\n| North | 120 | 42% |\n| South | 80 | 38% |",
    ] {
        let Carried { splices, conflicts } =
            carry(&[Splice::new(table.len()..table.len(), west)], &Alignment::of(&table, theirs, Syntax::Markdown));
        // It was saved after their write, or before it.
        let (mut later, mut earlier) = (written(&table, theirs), document(&(table.clone() + west)));
        later.type_in(Typing { splices, conflicts: conflicts.clone() });
        assert_eq!(later.content, format!("{theirs}\n\n{head}{west}"));
        earlier.write(later.content.clone(), Marking::Review);
        earlier.offer(conflicts);
        for (mut document, undone) in [(later, format!("{table}\n\n{head}{west}")), (earlier, table.clone() + west)] {
            document.review(None, false);
            assert_eq!(document.content, undone);
            document.offers.clone().iter().for_each(|offer| _ = document.settle(offer.id, true));
            assert!(document.content.starts_with(&table), "{}", document.content);
        }
    }
}

#[test]
fn a_change_is_a_pair_a_move_or_a_run() {
    for (old, new, after_each_undo) in [
        (
            "- red\n- green\n- blue",
            "- pink\n- teal\n- navy",
            &["- red\n- teal\n- navy", "- pink\n- green\n- navy", "- pink\n- teal\n- blue"][..],
        ),
        ("It is red. It is warm.", "It is pink. It is cold.", &["It is red. It is warm."]),
        ("One.\n\nTwo.\n\nThree.", "Two.\n\nThree.\n\nOne.\n", &["One.\n\nTwo.\n\nThree."]),
        ("A.\n\nB.", "# Head\n\nA.\n\nNew.\n\nNewer.\n\nB.", &["A.\n\nNew.\n\nNewer.\n\nB.", "# Head\n\nA.\n\nB."]),
        ("- a\n- b\n\nEnd", "- a\n- b\n- c\n\nThe End", &["- a\n- b\n\nThe End", "- a\n- b\n- c\n\nEnd"]),
        // Nobody can say that the new one does not stand for the old.
        ("Gone.\n\nA.\n\nB.", "A.\n\nB.\n\nNew.", &["Gone.\n\nA.\n\nB."]),
        (
            "Pack boots. Bring water bottles along.\n\nEnd.",
            "- Pack boots\n- Bring water bottles along\n\nEnd!",
            &["Pack boots. Bring water bottles along.\n\nEnd!", "- Pack boots\n- Bring water bottles along\n\nEnd."],
        ),
        (
            "The lot is empty and large. Volunteers meet every Saturday.\n\nThe school will help with tools.",
            "The lot is empty and large.\n\nThe school will help with tools. Volunteers meet every Saturday.",
            &["The lot is empty and large. Volunteers meet every Saturday.\n\nThe school will help with tools."],
        ),
    ] {
        let document = written(old, new);
        let results: Vec<_> = (0..review::count(&document.pending)).map(|nth| undone(&document, nth).content).collect();
        assert_eq!(results, after_each_undo);
    }
}

#[test]
fn a_reworded_phrase_is_marked_as_one() {
    let document = written(
        "It has a warm room for us all. It has a cold hall.",
        "It has some warm spot for us all. It has a bright hall.",
    );
    assert_eq!(document.pending.iter().map(|piece| &*piece.before).collect::<Vec<_>>(), ["a warm room", "cold"]);
}

#[test]
fn each_addition_is_a_change_of_its_own() {
    let mut document = document("My preface.");
    for chapter in ["# One\n\nIt begins.", "# Two\n\nIt goes on.\n", "# Three\n\nIt ends."] {
        document.write(append(&document.content, chapter), Marking::Review);
    }
    document.write(document.content.replace("goes on", "drags"), Marking::Review);
    let added: Vec<_> = document
        .pending
        .iter()
        .map(|piece| document.content[piece.range()].trim())
        .filter(|text| !text.is_empty())
        .collect();
    assert_eq!(added, ["# One\n\nIt begins.", "# Two\n\nIt drags.", "# Three\n\nIt ends."]);
    assert_eq!(review::count(&document.pending), 3);
}

#[test]
fn an_addition_that_was_written_into_is_undone_whole() {
    let mut document = written("Mine.", "Mine.\n\nFirst words.\n\nLast ones.");
    document.write(document.content.replace("Last", "Something between.\n\nLast"), Marking::Review);
    document.review(None, false);
    assert_eq!(document.content, "Mine.");
}

#[test]
fn the_old_text_comes_back_after_the_start_of_the_new_was_deleted() {
    let mut document = written("# Plan\n\nOld words.", "# Plan\n\nSomething else entirely.");
    type_after(&mut document, "Something", " ");
    let at = document.content.find("Something").unwrap();
    document.type_in(Typing { splices: vec![Splice::new(at..at + "Something ".len(), "")], conflicts: Vec::new() });
    assert_eq!(undone(&document, 0).content, "# Plan\n\nOld words.");
}

#[test]
fn an_undo_leaves_later_typing() {
    let mut reworded = written(
        "Alpha is red.\n\nThe beta lamp is green today.",
        "Alpha is pink.\n\nThe beta lamp is a deep teal today.",
    );
    type_after(&mut reworded, "is a ", "MY ");
    assert_eq!(undone(&reworded, 1).content, "Alpha is pink.\n\nThe beta lamp is MY green today.");

    let mut moved = written("Monday is here.\n\nTwo.\n\nThree.", "Two.\n\nThree.\n\nMonday is there.");
    type_after(&mut moved, "Monday is there.", " Mine.");
    assert_eq!(undone(&moved, 0).content, "Monday is here. Mine.\n\nTwo.\n\nThree.");

    let mut rewritten = written("# Plan\n\nOld words.", "# Plan\n\nSomething else.");
    type_after(&mut rewritten, "else.", " Mine.\n\nMy own paragraph.");
    let mut stood = undone(&rewritten, 0);
    assert_eq!(stood.content, rewritten.content);
    stood.settle(stood.offers[0].id, true);
    assert_eq!(stood.content, "# Plan\n\nOld words.\n\nMy own paragraph.");
}

#[test]
fn an_offer_grows_with_the_typing_so_that_taking_it_leaves_one_version() {
    let other = "Soil and timber take nearly all that we ask for.";
    let rewrite = GARDEN.replace("The budget is 4,000 euros. Most of it goes to soil, timber and a water tank.", other);
    let mut document = written(GARDEN, &rewrite);
    let at = GARDEN.find(" Most").unwrap();
    let mut typing = Typing { splices: vec![Splice::new(at..at, " That is che")], conflicts: Vec::new() };
    typing.carry_over(GARDEN, &Other { text: rewrite.clone(), typed: None });
    document.type_in(typing);
    type_after(&mut document, "is che", "ap.");
    type_after(&mut document, "tank.", " Really.");

    let mine = "The budget is 4,000 euros. That is cheap. Most of it goes to soil, timber and a water tank. Really.";
    assert_eq!((&*document.offers[0].conflict.kept, document.pending.len()), (mine, 0));
    document.settle(document.offers[0].id, true);
    assert_eq!(document.content, rewrite);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn undoing_a_write_gives_the_text_before_it(accepted in junk(60), first in edits()) {
        let accepted = format!("x{accepted}");
        let mut document = written(&accepted, &edited(&accepted, &first));
        document.review(None, false);
        prop_assert_eq!(document.content, accepted);
    }

    #[test]
    fn marks_fit_the_text_whatever_happens_to_it(start in junk(60), steps in prop::collection::vec((edits(), 0..5_usize), 1..6)) {
        let mut document = document(&start);
        for (edits, action) in steps {
            let next = edited(&document.content, &edits);
            match action {
                0 => document.type_in(Typing { splices: diff::splices(&document.content, &next), conflicts: Vec::new() }),
                1 => document.review(ids(&document).get(edits.len()).copied(), false),
                2 => document.settle(document.offers.first().map_or(0, |offer| offer.id), true),
                _ => document.write(next, Marking::Review),
            };
            prop_assert!(document.pending.iter().all(|piece| document.content.get(piece.range()).is_some()));
            let kept = |conflict: &super::super::conflict::Conflict| document.content.get(conflict.from..conflict.to) == Some(&conflict.kept);
            prop_assert!(document.offers.iter().all(|offer| kept(&offer.conflict)));
        }
    }
}
