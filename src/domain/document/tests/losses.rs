//! Where typing, a later turn and an undo meet, nothing goes unless the person is offered it.

use std::ops::Range;

use proptest::prelude::*;

use super::reviewing::{ids, type_after, written};
use super::{document, seeded};
use crate::domain::document::blocks::Syntax;
use crate::domain::document::conflict::Conflict;
use crate::domain::document::revert::revert;
use crate::domain::document::splice::Splice;
use crate::domain::document::typing::{Other, Typing};
use crate::domain::document::{Document, Marking};

/// The person typed in the old text, and that arrives after the agent's write.
fn typed_meanwhile(old: &str, new: &str, range: Range<usize>, typed: &str) -> Document {
    let mut document = written(old, new);
    let mut typing = Typing { splices: vec![Splice::new(range, typed)], conflicts: Vec::new() };
    typing.carry_over(old, &Other { text: new.into(), typed: None });
    document.type_in(typing);
    document
}

fn all_undone(mut document: Document) -> String {
    document.review(None, false);
    document.content
}

fn with_offers_taken(mut document: Document) -> String {
    document.offers.clone().iter().for_each(|offer| _ = document.settle(offer.id, true));
    document.content
}

#[test]
fn typing_that_stands_against_a_cut_costs_no_paragraph_that_is_like_its_own() {
    let [north, south] = ["North", "South"].map(|office| {
        format!(
            "The {office} office opens on weekdays, answers letters within three working days and closes in August."
        )
    });
    let (old, new) = (format!("{north}\n\n{south}"), "The South office opens on weekdays, answers letters");
    let at = old.rfind(" and closes").unwrap();
    let expected = format!("{north}\n\n{}", south.replace("days and", "days at most and"));
    assert_eq!(all_undone(typed_meanwhile(&old, new, at..at, " at most")), expected);
}

#[test]
fn typing_in_one_of_two_equal_removed_items_costs_the_other_nothing() {
    let old =
        "# North\n\n- Opens on weekdays\n- Closed in August\n\n# South\n\n- Opens on Saturdays\n- Closed in August";
    let new = old.replace("\n- Closed in August", "");
    for at in [old.find("\n\n# South").unwrap(), old.len()] {
        let expected = format!("{} only{}", &old[..at], &old[at..]);
        assert_eq!(all_undone(typed_meanwhile(old, &new, at..at, " only")), expected);
    }
}

#[test]
fn deleting_a_paragraph_leaves_the_cut_above_it_to_be_undone() {
    let old = "The lot is empty and large. It has been unused.\n\nThe budget is 4,000 euros. It is tight.\n\nEnd.";
    let new = "The lot is empty and large.\n\nThe budget is 5,000 euros.\n\nEnd.";
    let gone = old.find("\n\nThe budget").unwrap()..old.find("\n\nEnd").unwrap();
    assert_eq!(
        all_undone(typed_meanwhile(old, new, gone, "")),
        "The lot is empty and large. It has been unused.\n\nEnd."
    );
}

#[test]
fn deleting_a_line_of_code_leaves_the_removal_of_its_neighbour_to_be_undone() {
    let old = "```\nlet a = 1;\ncheck(a);\nlog(a);\nrun(a);\n```";
    for gone in ["log(a);\n", "\nlet a = 1;"] {
        let mut document = written(old, &old.replace("check(a);\n", ""));
        let at = document.content.find(gone).unwrap();
        document.type_in(Typing { splices: vec![Splice::new(at..at + gone.len(), "")], conflicts: Vec::new() });
        assert!(all_undone(document).contains("check(a);"), "{gone}");
    }
}

#[test]
fn a_figure_that_goes_to_another_paragraph_makes_one_change_of_both() {
    let old = "The garden costs 4,000 euros and opens in spring.\n\nThe town pays for the soil and the tank.";
    let moved = "The garden opens in spring.\n\nThe town pays 4,000 for the soil and the tank.";
    assert_eq!(ids(&written(old, moved)).len(), 1);
    assert_eq!(ids(&written(old, &moved.replace("4,000", "2,500"))).len(), 2);
}

#[test]
fn a_revert_brings_back_a_block_though_another_was_typed_in_its_place() {
    for (after, removed, typed) in [
        (
            "| Region | Revenue | Cost |\n|---|---|---|\n| North | 120 | 70 |",
            "| South | 80 | 50 |",
            "| West | 44 | 33 |",
        ),
        ("- Ask the school", "- Order the soil before March", "- Order the timber before March"),
    ] {
        let merged = revert(&format!("{after}\n{removed}"), after, &format!("{after}\n{typed}"), Syntax::Markdown);
        assert!(merged.text.contains(removed) && merged.text.contains(typed), "{merged:?}");
    }
}

#[test]
fn an_offer_does_not_come_to_replace_more_than_it_was_about() {
    let old = "The budget is 4,000 euros for the first year.";
    let at = old.find("4,000").unwrap();
    let mut document = typed_meanwhile(old, &old.replace("4,000", "5,000"), at..at + 5, "4,500");
    let retold = "In its opening season we expect spending of 4,500, mostly on soil and timber.";
    document.write(retold.into(), Marking::Review);
    assert_eq!(with_offers_taken(document), retold.replace("4,500", "5,000"));

    let (above, at) = ("Volunteers will meet every Saturday morning.\n\n", old.len());
    let mut document = typed_meanwhile(old, "Money is short.", at..at, " Or less.");
    document.write(format!("{above}{}", document.content), Marking::Review);
    assert_eq!(document.offers.len(), 1);
    document.write(document.content.replace("\n\n", " "), Marking::Review);
    let joined = document.content.clone();
    assert_eq!(with_offers_taken(document), joined + "\n\nMoney is short.");
}

#[test]
fn an_addition_that_was_typed_in_does_not_take_the_place_of_a_far_removal() {
    let mut document = written("Gone.\n\nA.\n\nB.", "A.\n\nB.\n\nNew.");
    type_after(&mut document, "New.", " Mine.");
    assert_eq!(all_undone(document), "Gone.\n\nA.\n\nB.\n\nNew. Mine.");
}

const OFFICES: [&str; 6] = ["Northern", "Southern", "Eastern", "Western", "Central", "Harbour"];

fn office(name: &str, how: usize) -> Option<String> {
    Some(match how {
        0 => return None,
        1 => format!("The {name} office opens on weekdays, answers letters"),
        2 => format!("{name}: weekday hours, quick replies, shut for the summer."),
        3 => format!("The {name} office opens on Mondays, answers letters within three working days."),
        _ => format!(
            "The {name} office opens on weekdays, answers letters within three working days and closes in August."
        ),
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn of_blocks_that_differ_in_one_word_an_undo_loses_none(
        fates in prop::collection::vec((0..6_usize, prop::option::weighted(0.2, 0..6_usize), any::<bool>()), 6),
        gap in prop::sample::select(&["\n\n", "\n- "][..]),
    ) {
        let joined = |blocks: Vec<String>| blocks.iter().fold("# Offices".to_owned(), |above, block| above + gap + block);
        let old = joined(OFFICES.iter().filter_map(|name| office(name, 5)).collect());
        let mut new: Vec<_> = fates.iter().enumerate().map(|(nth, (how, place, _))| (place.unwrap_or(nth), office(OFFICES[nth], *how))).collect();
        new.sort_by_key(|(place, _)| *place);
        let new = joined(new.into_iter().filter_map(|(_, block)| block).collect());
        let places = old.match_indices(" and closes").zip(&fates).filter(|(_, fate)| fate.2);
        let splices: Vec<_> = places.map(|((at, _), _)| Splice::new(at..at, " at most")).collect();

        let (mut document, typed) = (written(&old, &new), splices.len());
        let mut typing = Typing { splices, conflicts: Vec::new() };
        typing.carry_over(&old, &Other { text: new, typed: None });
        document.type_in(typing);
        let text = all_undone(document);
        prop_assert!(OFFICES.iter().all(|name| text.matches(name).count() == 1), "{}", text);
        prop_assert_eq!(text.matches(" at most").count(), typed, "{}", text);
    }
}

#[test]
fn a_figure_that_is_typed_over_in_a_changed_block_is_not_joined_to_the_old_one() {
    let old = "Intro.\n\nThe budget is 4,000 euros and we will not exceed it.\n\nEnd.";
    let mut document = document(old);
    document.write(old.replace("The budget", "- The budget"), Marking::Review);
    let at = document.content.find("4,000").unwrap();
    document.type_in(Typing { splices: vec![Splice::new(at..at + 5, "250")], conflicts: Vec::new() });
    document.review(None, false);
    assert_eq!(document.content, old.replace("4,000", "250"));
}

#[test]
fn a_second_offer_for_a_block_leaves_the_first() {
    let mut document = document("Mine.");
    for other in ["A colleague's words.", "The model's words.", "The model's words."] {
        document.offer(vec![Conflict {
            from: 0,
            to: 5,
            kept: "Mine.".into(),
            other: other.into(),
            was: "Old.".into(),
        }]);
    }
    let offered: Vec<_> = document.offers.iter().map(|offer| &offer.conflict.other).collect();
    assert_eq!(offered, ["The model's words.", "A colleague's words."]);
}

#[test]
fn a_digit_that_is_typed_in_the_agents_figure_is_not_joined_to_the_old_one() {
    let old = "The budget is 4,000 euros.";
    for (range, typed) in [(16..17, "8"), (16..19, "800")] {
        let mut document = written(old, "The budget is 4,500 euros.");
        document.type_in(Typing { splices: vec![Splice::new(range, typed)], conflicts: Vec::new() });
        document.review(None, false);
        assert_eq!(document.content, "The budget is 4,800 euros.");
        assert_eq!(with_offers_taken(document), old);
    }
}

#[test]
fn a_paragraph_that_stands_against_an_undo_keeps_its_footnote() {
    let (old, paragraph, note) =
        ("We met in May.", "The Chamber asks for three years.[^1]", "[^1]: Its letter,\n    page 2.");
    let new = format!("{old}\n\n{paragraph}\n\nOthers agree.[^2]\n\n{note}\n\n[^2]: Minutes.");
    let mut document = written(old, &new);
    type_after(&mut document, "Chamber", " of Trade");
    let wanted = format!("{old}\n\n{}\n\n{note}", paragraph.replace("Chamber", "Chamber of Trade"));
    assert_eq!(revert(old, &new, &document.content, Syntax::Markdown).text, wanted);
    assert_eq!(all_undone(document), wanted);
}
