//! Merging and review, as examples and as seeded properties.

use fastrand::Rng;

use super::splice::{Mapping, editor_offsets};
use super::*;
use crate::domain::artifact::Author;

/// The merged text, with each offer after a `|`.
fn merged(base: &str, user: &str, other: &str) -> String {
    let Merged { text, conflicts } = merge(base, user, other);
    conflicts.iter().for_each(|conflict| assert_eq!(text[conflict.from..conflict.to], conflict.kept));
    conflicts.iter().fold(text, |told, conflict| format!("{told}|{}", conflict.other))
}

#[test]
fn changes_to_different_words_both_survive() {
    for (base, user, other, expected) in [
        ("a\n\nb\n\nc", "a!\n\nb\n\nc", "a\n\nb\n\nC", "a!\n\nb\n\nC"),
        ("the red fox ran", "the big red fox ran", "the red fox slept", "the big red fox slept"),
        ("one two", "1 two", "one 2", "1 2"),
        ("今日は晴れです", "明日は晴れです", "今日は雨です", "明日は雨です"),
        ("ฉันกินข้าว", "เธอกินข้าว", "ฉันกินปลา", "เธอกินปลา"),
        ("a b\r\nc\r\n", "A b\r\nc\r\n", "a b\r\nc\r\nd\r\n", "A b\r\nc\r\nd\r\n"),
        ("same old", "same new", "same new", "same new"),
    ] {
        assert_eq!(merged(base, user, other), expected);
    }
}

#[test]
fn two_insertions_at_one_place_are_both_kept_and_apart() {
    for (base, user, other, expected) in [
        ("Intro", "Intro and more", "Intro\n\n## Next", "Intro and more\n\n## Next"),
        ("Intro", "Intro\n\nMine", "Intro, longer", "Intro, longer\n\nMine"),
        ("", "Hello", "# Title\n\nText", "Hello\n\n# Title\n\nText"),
        ("", "one", "two", "one two"),
        ("", "a", "apple", "a apple"),
        ("A.", "A. Typed", "A. Typed\n\nMore", "A. Typed\n\nMore"),
    ] {
        assert_eq!(merged(base, user, other), expected);
    }
}

#[test]
fn on_the_same_words_the_user_stands_and_the_other_is_offered() {
    assert_eq!(merged("pay 10 now", "pay 20 now", "pay 30 now!"), "pay 20 now!|30");
    assert_eq!(merged("a\nold line\nz", "a\nold, dear line\nz", "a\nz"), "a\nold, dear line\nz|");
    let base = "Our plan is to open the shop in the spring and to hire two people.\n\nEnd";
    let rewrite = "By autumn the bakery should be running, with the founders alone in charge.\n\nFin";
    let typed = base.replace("the shop", "the small shop");
    assert_eq!(merged(base, &typed, rewrite), typed.replace("End", "Fin|") + rewrite.split('.').next().unwrap());
}

const PIECES: [&str; 14] =
    ["a", "the", "word", " ", " ", " ", "\n", "\n\n", "\r\n", "e\u{301}", "👩‍👩‍👧", "😀", "語", ". "];

fn text(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

/// With a few random stretches replaced.
fn edited(rng: &mut Rng, base: &str) -> String {
    let mut edited = base.to_owned();
    for _ in 0..rng.usize(..4) {
        let start = edited.floor_char_boundary(rng.usize(..=edited.len()));
        let end = edited.floor_char_boundary(start + rng.usize(..30));
        edited.replace_range(start..end, &text(rng, 6));
    }
    edited
}

#[test]
fn splices_rebuild_exactly_and_an_unchanged_side_is_the_identity() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1500 {
        let base = text(&mut rng, 120);
        let changed = if rng.bool() { edited(&mut rng, &base) } else { text(&mut rng, 120) };
        assert_eq!(splice::apply(&base, &diff::splices(&base, &changed)).as_ref(), Some(&changed), "{base:?}");
        let alone = Merged { text: changed.clone(), conflicts: Vec::new() };
        assert_eq!([&merge(&base, &changed, &base), &merge(&base, &base, &changed)], [&alone; 2]);
    }
}

#[test]
fn edits_that_do_not_overlap_both_survive() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let mut texts = [const { String::new() }; 4];
        for nth in 0..rng.usize(1..30) {
            let (word, gap) = (
                format!("w{nth}{}", ["", "e\u{301}", "é"][rng.usize(..3)]),
                [" ", ", ", " 😀 ", "\n", "\r\n\r\n"][rng.usize(..5)],
            );
            // Base, user, other and the expected merge. An untouched word stands between any two edits.
            let editor = rng.usize(1..6);
            let new = [format!("new{nth}"), format!("{word} plus{nth}")][rng.usize(..2)].clone();
            for (side, text) in texts.iter_mut().enumerate() {
                let changes = editor <= 2 && (side == editor || side == 3);
                *text += &format!("{}{gap}anchor{nth}{gap}", if changes { &new } else { &word });
            }
        }
        let [base, user, other, expected] = &texts;
        assert_eq!(&merged(base, user, other), expected);
    }
}

#[test]
fn no_word_that_the_user_typed_is_lost() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let base = text(&mut rng, 80);
        let mut user = edited(&mut rng, &base);
        let typed = ["typed1", "ty\u{301}ped2", "入力"];
        for (word, share) in typed.iter().zip([3, 2, 1]) {
            let room = user.find(" typed1").unwrap_or(user.len()).min(user.find(" ty\u{301}").unwrap_or(usize::MAX));
            user.insert_str(user.floor_char_boundary(rng.usize(..=room) * share / 3), &format!(" {word} "));
        }
        let other = if rng.bool() { edited(&mut rng, &base) } else { text(&mut rng, 80) };
        let text = merge(&base, &user, &other).text;
        assert!(typed.iter().all(|word| text.contains(word)), "{base:?} {user:?} {other:?} gave {text:?}");
    }
}

#[test]
fn undoing_one_change_leaves_the_others_and_later_typing() {
    let old = "Alpha is red. Beta is green. Gamma is blue.";
    let new = "Alpha is pink. Beta is a deep teal. Gamma is navy.";
    let pending = review::after_agent(old, &[], new, 2);
    assert_eq!(review::count(&pending), 3);
    let typed = "So: Alpha is pink. Beta is a MY deep teal. Gamma is navy.";
    let pending = review::follow(&pending, &Mapping::of(&diff::splices(new, typed)));
    let second: Vec<_> = pending.iter().filter(|change| change.id == pending[1].id).cloned().collect();
    let undone = splice::apply(typed, &review::undoing(typed, &second)).unwrap();
    assert_eq!(undone, "So: Alpha is pink. Beta is MY green. Gamma is navy.");
}

#[test]
fn undoing_everything_gives_the_text_before_the_agent() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let accepted = format!("x{}", text(&mut rng, 60));
        let (mut current, mut pending) = (accepted.clone(), Vec::new());
        for revision in 1..4 {
            let next = edited(&mut rng, &current);
            pending = review::after_agent(&current, &pending, &next, revision);
            current = next;
        }
        assert_eq!(splice::apply(&current, &review::undoing(&current, &pending)), Some(accepted));
        let typed = edited(&mut rng, &current);
        let followed = review::follow(&pending, &Mapping::of(&diff::splices(&current, &typed)));
        assert!(splice::apply(&typed, &review::undoing(&typed, &followed)).is_some(), "{current:?} {typed:?}");
    }
}

#[test]
fn each_word_is_its_last_writers() {
    let (mut text, mut spans) = ("", Vec::new());
    for (next, author) in
        [("one two", Author::User), ("one 😀 two three", Author::Agent), ("one 😀 two four", Author::User)]
    {
        spans = authorship::after(&spans, &diff::splices(text, next), author);
        text = next;
    }
    let by_agent: Vec<_> =
        spans.iter().filter(|span| span.author == Author::Agent).map(|span| text[span.from..span.to].trim()).collect();
    assert_eq!(by_agent, ["😀", ""]);
    assert_eq!(spans.iter().map(|span| &text[span.from..span.to]).collect::<String>(), text);
}

#[test]
fn the_editor_counts_utf16_and_one_unit_a_line_break() {
    assert_eq!([0, 4, 5, 6, 8, 9].map(editor_offsets("😀\r\né!")), [0, 2, 2, 3, 4, 5]);
}

#[test]
fn what_is_left_out_of_a_difference_starts_and_ends_between_words() {
    use super::diff::{Piece::*, pieces};
    let middle = format!(" stays.\nNext {}", "lengthy ".repeat(20));
    let shown = pieces(&format!("Old{middle}old"), &format!("New{middle}new"), 12);
    assert_eq!(shown[2..5], [Same(" stays.".into()), Skipped, Same("… lengthy ".into())]);
}
