//! Whole texts, merged three ways.

use proptest::prelude::*;

use super::{GARDEN, seeded};
use crate::domain::document::alignment::Alignment;
use crate::domain::document::blocks::Syntax;
use crate::domain::document::carry::carry;
use crate::domain::document::merge::{Merged, merge};
use crate::domain::document::revert::revert;
use crate::domain::document::splice::Splice;
use crate::domain::document::{diff, splice};

/// The merged text, with each offer after a `|`.
fn told(Merged { text, conflicts }: Merged) -> String {
    conflicts.iter().for_each(|conflict| assert_eq!(text[conflict.from..conflict.to], conflict.kept));
    conflicts.iter().fold(text, |told, conflict| format!("{told}|{}", conflict.other))
}

#[track_caller]
fn check(rows: &[(&str, &str, &str, &str)]) {
    for (base, person, other, expected) in rows {
        assert_eq!(told(merge(base, person, other, Syntax::Markdown)), *expected);
    }
}

#[test]
fn changes_to_different_words_both_survive() {
    check(&[
        ("a\n\nb\n\nc", "a!\n\nb\n\nc", "a\n\nb\n\nC", "a!\n\nb\n\nC"),
        ("the red fox ran", "the big red fox ran", "the red fox slept", "the big red fox slept"),
        ("one two", "1 two", "one 2", "1 2"),
        ("今日は晴れです", "明日は晴れです", "今日は雨です", "明日は雨です"),
        ("ฉันกินข้าว", "เธอกินข้าว", "ฉันกินปลา", "เธอกินปลา"),
        ("a b\r\nc\r\n", "A b\r\nc\r\n", "a b\r\nc\r\nd\r\n", "A b\r\nc\r\nd\r\n"),
        ("same old", "same new", "same new", "same new"),
    ]);
}

#[test]
fn two_insertions_at_one_place_are_both_kept_and_apart() {
    check(&[
        ("Intro", "Intro and more", "Intro\n\n## Next", "Intro and more\n\n## Next"),
        ("Intro", "Intro\n\nMine", "Intro, longer", "Intro, longer\n\nMine"),
        ("", "Hello", "# Title\n\nText", "Hello\n\n# Title\n\nText"),
        ("", "one", "two", "one\n\ntwo"),
        ("Votes:", "Votes:\n- yes from Bo", "Votes:\n- yes", "Votes:\n- yes from Bo\n- yes"),
        ("Votes:\n", "Votes:\n- yes from Bo\n", "Votes:\n- yes\n", "Votes:\n- yes from Bo\n- yes\n"),
        ("Buy milk", "Now: Buy milk", "- Buy milk", "- Now: Buy milk"),
        ("A.\n\nZ.", "A.\n\nBoth.\n\nZ!", "A.\n\nBoth.\n\nZ.", "A.\n\nBoth.\n\nZ!"),
    ]);
}

#[test]
fn on_the_same_words_the_person_stands_and_the_other_is_offered() {
    check(&[
        ("pay 10 now", "pay 20 now", "pay 30 now!", "pay 20 now!|30"),
        ("It costs 4,000 euros", "It costs 5,000 euros", "It costs 4,500 euros", "It costs 5,000 euros|4,500"),
        ("a\n\nold line\n\nz", "a\n\nold, dear line\n\nz", "a\n\nz", "a\n\nold, dear line\n\nz|"),
        ("a\n\nan old line\n\nz", "a\n\nz", "a\n\nan older line\n\nz", "a\n\nz|an older line"),
        ("- a\n- b c\n- d", "- a\n- b c e\n- d", "- a\n- d", "- a\n- b c e\n- d|"),
    ]);
}

#[test]
fn typing_stays_with_its_block_however_the_text_is_restructured() {
    let typed = GARDEN.replace("water tank.", "water tank. Ana will donate the tools.");
    let mine =
        "The budget is 4,000 euros. Most of it goes to soil, timber and a water tank. Ana will donate the tools.";
    let rewrite = |cost: &str| {
        format!(
            "# Garden proposal\n\n## Why\n\nThe lot on Elm Street has stood empty for six years.\n\n## Who\n\n\
             Volunteers meet on Saturdays, and the school helps in spring.\n\n## Cost\n\n{cost}\n\n## Next steps\n\n- Ask the council"
        )
    };
    let light = "We need 4,000 euros. Most of it goes to soil, timber and a water tank.";
    let bullets = "- The budget is 4,000 euros.\n- Most of it goes to soil, timber and a water tank.";
    let heavy = "Soil, timber and a tank take nearly all of the 4,000 euros that we ask for.";
    let terse = "- Total: 4,000 euros\n- Soil and timber\n- Water tank";
    let (retold, and_more) = ("- Total: €4,000\n- Main items: earth, wood", "\n- Order the timber");
    check(&[
        (GARDEN, &typed, &(rewrite(retold) + and_more), &format!("{}{and_more}|{retold}", rewrite(mine))),
        (GARDEN, &typed, &rewrite(light), &rewrite(&format!("{light} Ana will donate the tools."))),
        (GARDEN, &typed, &rewrite(bullets), &rewrite(&format!("{bullets} Ana will donate the tools."))),
        (GARDEN, &typed, &rewrite(heavy), &format!("{}|{heavy}", rewrite(mine))),
        (GARDEN, &typed, &rewrite(terse), &format!("{}|{terse}", rewrite(mine))),
    ]);
}

#[test]
fn a_paragraph_of_the_persons_own_is_no_conflict_with_the_one_above() {
    check(&[
        (
            "# Plan\n\nOld words here.",
            "# Plan\n\nOld words here.\n\nMine.",
            "# Plan\n\nAll different.",
            "# Plan\n\nAll different.\n\nMine.",
        ),
        ("# Plan\n\nOld words here.", "# Plan\n\nOld words here.\n\nMine.", "# Plan", "# Plan\n\nMine."),
    ]);
}

#[test]
fn size_and_line_ends_cause_no_conflict() {
    let rows: String =
        (0..2_500).map(|row| format!("| Acme | order {row} | shipped from the north depot |\n")).collect();
    for base in
        [format!("| Who | What | How |\n|---|---|---|\n{rows}"), format!("```\n{rows}```"), rows.replace('\n', " ")]
    {
        let add_a_word = |text: &str| text.replace("order 1200 |", "order 1200 late |");
        let renamed = base.replace("Acme", "Apex");
        check(&[(&base, &renamed, &add_a_word(&base), &add_a_word(&renamed))]);
        check(&[(&base, &add_a_word(&base), &renamed, &add_a_word(&renamed))]);
    }
    let (typed, edited) = (GARDEN.replace("six", "seven"), GARDEN.replace("Saturday", "Sunday"));
    let both = typed.replace("Saturday", "Sunday");
    check(&[
        (GARDEN, &typed.replace('\n', "\r\n"), &edited, &both.replace('\n', "\r\n")),
        (GARDEN, &typed, &edited.replace('\n', "\r\n"), &both),
    ]);
}

#[test]
fn code_merges_by_line() {
    let base = "fn one() {\n    let total = 1;\n}\n\nfn two() {\n    send(report);\n}\n";
    let by_hand = base.replace("total = 1;", "total = 10;\n    log(total);");
    let reordered = "fn two() {\n    send(report, twice);\n}\n\nfn one() {\n    let total = 1;\n}\n";
    let expected = reordered.replace("total = 1;", "total = 10;\n    log(total);");
    assert_eq!(told(merge(base, &by_hand, reordered, Syntax::Code)), expected);
}

#[test]
fn a_revert_leaves_what_was_typed_since_and_doubles_nothing_that_is_back_already() {
    let (before, after) = ("One stays.\n\nThe second goes away.\n\nThree is red.", "One stays.\n\nThree is blue.");
    for (current, expected) in [
        ("One stays, mine.\n\nThree is blue.", "One stays, mine.\n\nThe second goes away.\n\nThree is red."),
        ("One stays.\n\nThe second goes away.\n\nThree is blue.", before),
        (
            "One stays.\n\nThe second goes away. Or not.\n\nThree is red.",
            "One stays.\n\nThe second goes away. Or not.\n\nThree is red.",
        ),
    ] {
        assert_eq!(told(revert(before, after, current, Syntax::Markdown)), expected);
    }
}

pub fn junk(most: usize) -> impl Strategy<Value = String> {
    const PIECES: [&str; 19] = [
        "a",
        "the",
        "word",
        " ",
        " ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "e\u{301}",
        "👩‍👩‍👧",
        "😀",
        "語",
        ". ",
        "\n- ",
        "\n# ",
        "\n| ",
        "\n```\n",
        "\n---\n",
    ];
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..most).prop_map(|pieces| pieces.concat())
}

pub type Edits = Vec<(prop::sample::Index, usize, String)>;

pub fn edits() -> impl Strategy<Value = Edits> {
    prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize, junk(6)), 0..4)
}

pub fn edited(base: &str, edits: &Edits) -> String {
    let mut edited = base.to_owned();
    for (at, length, insert) in edits {
        let start = edited.floor_char_boundary(at.index(edited.len() + 1));
        edited.replace_range(start..edited.floor_char_boundary(start + length), insert);
    }
    edited
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn splices_rebuild_exactly(base in junk(120), edits in edits(), unrelated in junk(120)) {
        for changed in [edited(&base, &edits), unrelated] {
            prop_assert_eq!(splice::apply(&base, &diff::splices(&base, &changed)), Some(changed));
        }
    }

    #[test]
    fn no_typed_word_is_lost_in_any_text(
        base in junk(80), mine in edits(), theirs in edits(), unrelated in junk(80), at in any::<prop::sample::Index>(),
    ) {
        let mut typed = edited(&base, &mine);
        typed.insert_str(typed.floor_char_boundary(at.index(typed.len() + 1)), " typed ");
        for other in [edited(&base, &theirs), unrelated] {
            for syntax in [Syntax::Markdown, Syntax::Code] {
                let merged = merge(&base, &typed, &other, syntax);
                prop_assert_eq!(merged.text.matches("typed").count(), 1, "{:?} {:?} {:?}", typed, other, merged);
                told(merged);
            }
        }
    }

    #[test]
    fn no_typed_word_is_lost_in_a_table_whose_columns_change(
        mine in edits(), theirs in edits(), shapes in [0..4_usize, 0..4_usize], at in any::<prop::sample::Index>(),
    ) {
        let tables = [
            "Up\n\n| Région | Cost |\n|---|---|\n| North side | 70 |\n| South side | 50 |\n\nEnd",
            "Up\n\n| Région | Tax | Cost |\n|---|---|---|\n| North side | 1 | 70 |\n| South side | 2 | 50 |\n\nEnd",
            "Up\n\n| Région | Margin |\n|---|---|\n| North side | 42% |\n| South side | 38% |\n\nEnd",
            "Up\n\n| Région | Cost |\n|---|---|\n| North side | 70 |\n| West | 3 |\n| South side | 50 |\n\nEnd",
        ];
        for (mut typed, other) in [
            (edited(tables[shapes[0]], &mine), tables[shapes[1]].to_owned()),
            (tables[shapes[0]].to_owned(), edited(tables[shapes[1]], &theirs)),
        ] {
            typed.insert_str(typed.floor_char_boundary(at.index(typed.len() + 1)), " typed ");
            let merged = merge(tables[0], &typed, &other, Syntax::Markdown);
            prop_assert_eq!(merged.text.matches("typed").count(), 1, "{:?} {:?} {:?}", typed, other, merged);
            told(merged);
        }
    }

    #[test]
    fn edits_that_do_not_overlap_both_survive(words in prop::collection::vec((0..5_usize, 1..6_usize, any::<bool>()), 1..30)) {
        // Base, person, other and the expected merge. Untouched words stand between any two edits.
        let mut texts = [const { String::new() }; 4];
        for (nth, (gap, editor, adds)) in words.into_iter().enumerate() {
            let gap = [" ", ", ", " 😀 ", "\n", "\n\n"][gap];
            let new = if adds { format!("w{nth}é plus{nth}") } else { format!("new{nth}") };
            for (side, text) in texts.iter_mut().enumerate() {
                let word = if editor <= 2 && (side == editor || side == 3) { new.clone() } else { format!("w{nth}é") };
                *text += &format!("before{nth} {word} after{nth}{gap}");
            }
        }
        let [base, person, other, expected] = &texts;
        prop_assert_eq!(&told(merge(base, person, other, Syntax::Markdown)), expected);
    }
}

#[test]
fn equal_lines_under_headings_that_change_places_each_keep_their_typing() {
    let [anna, ben] = ["## Anna\n\nShe paints.\n\n- Paid: no", "## Ben\n\nHe builds things.\n\n- Paid: no"];
    let typed = format!("{anna} (declined)");
    check(&[(
        &[anna, ben].join("\n\n"),
        &[&typed, ben].join("\n\n"),
        &[ben, anna].join("\n\n"),
        &[ben, &typed].join("\n\n"),
    )]);
}

#[test]
fn no_figure_comes_to_stand_under_another_column() {
    let head = "| Item | 2026 | 2027 |\n|---|---|---|";
    let table = format!("{head}\n| Tools | 3000 | 500 |\n| Rent | 1200 | 1300 |");
    let turned = "| Item | Tools | Rent |\n|---|---|---|\n| 2026 | 3000 | 1200 |\n| 2027 | 500 | 1300 |";
    let swapped = "| Item | 2027 | 2026 |\n|---|---|---|\n| Tools | 500 | 3000 |\n| Rent | 1300 | 1200 |";
    let wider =
        "| Item | 2025 | 2026 | 2027 |\n|---|---|---|---|\n| Tools | 9 | 3000 | 500 |\n| Rent | 8 | 1200 | 1300 |";
    let (edited, longer) = (table.replace("1200", "1200 (agreed)"), format!("{table}\n| Tea | 50 | 70 |"));
    check(&[
        (&table, &edited, turned, &format!("{edited}|{turned}")),
        (&table, &longer, swapped, &format!("{swapped}\n\n{head}\n| Tea | 50 | 70 ||")),
        (&table, &edited, wider, &wider.replace("1200", "1200 (agreed)")),
        (&table, &longer, wider, &format!("{wider}\n\n{head}\n| Tea | 50 | 70 ||")),
    ]);
    let (list, rows) = (
        "- March: order timber\n- April: build beds",
        "| When | What |\n|---|---|\n| March | order timber |\n| April | build beds |",
    );
    check(&[(list, &list.replace("timber", "timber\n- Dry run"), rows, &format!("{rows}\n\n- Dry run"))]);
}

#[test]
fn a_row_that_is_typed_anywhere_keeps_its_header_when_the_columns_change() {
    let (head, tea) = ("| Item | 2026 | 2027 |\n|---|---|---|", "| Tea | 50 | 70 |");
    let table = format!("{head}\n| Tools | 3000 | 500 |\n| Rent | 1200 | 1300 |\n| Power | 40 | 45 |");
    let shorter =
        "| Item | 2025 | 2026 | 2027 |\n|---|---|---|---|\n| Tools | 9 | 3000 | 500 |\n| Power | 7 | 40 | 45 |";
    let wider = shorter.replace("| Power", "| Rent | 8 | 1200 | 1300 |\n| Power");
    let narrower = "| Item | 2027 |\n|---|---|\n| Tools | 500 |\n| Rent | 1300 |\n| Power | 45 |";
    for theirs in [shorter, &wider, narrower] {
        let alignment = Alignment::of(&table, theirs, Syntax::Markdown);
        for (at, _) in table.match_indices('\n').skip(1) {
            for typed in [Splice::new(at..at, format!("\n{tea}")), Splice::new(at + 1..at + 1, format!("{tea}\n"))] {
                let carried = carry(&[typed], &alignment);
                assert_eq!(splice::applied(theirs, &carried.splices), format!("{theirs}\n\n{head}\n{tea}"), "at {at}");
                assert_eq!(carried.conflicts.len(), 1);
            }
        }
    }
}

#[test]
fn rows_keep_their_header_however_they_were_typed() {
    let (head, tea, oil) = ("| Item | 2026 |\n|---|---|", "| Tea | 50 |", "| Oil | 60 |");
    let table = format!("{head}\n| Tools | 3000 |\n| Rent | 1200 |\n| Power | 40 |");
    let theirs = "| Item | 2025 | 2026 |\n|---|---|---|\n| Tools | 9 | 3000 |\n| Rent | 8 | 1200 |\n| Power | 7 | 40 |";
    let (alignment, rent) = (Alignment::of(&table, theirs, Syntax::Markdown), table.find("| Rent").unwrap());
    let insert = |at, text: String| Splice::new(at..at, text);
    for typed in [
        // From both sides of one line end, over it, into the row below, and in two places.
        vec![insert(rent - 1, format!("\n{tea}")), insert(rent, format!("{oil}\n"))],
        vec![Splice::new(rent - 1..rent, format!("\n{tea}\n{oil}\n"))],
        vec![Splice::new(rent - 2..rent + 1, format!("|\n{tea}\n{oil}\n|"))],
        vec![insert(rent + 2, format!("Tea | 50 |\n{oil}\n| "))],
        vec![insert(head.len(), format!("\n{tea}")), insert(table.len(), format!("\n{oil}"))],
    ] {
        let carried = carry(&typed, &alignment);
        assert_eq!(splice::applied(theirs, &carried.splices), format!("{theirs}\n\n{head}\n{tea}\n{oil}"), "{typed:?}");
        assert_eq!(carried.conflicts.len(), 1);
    }
    let with_a_change = [Splice::new(rent..rent + "| Rent".len(), format!("{tea}\n| Lease"))];
    let merged = splice::applied(theirs, &carry(&with_a_change, &alignment).splices);
    assert_eq!(merged, format!("{}\n\n{head}\n{tea}", theirs.replace("Rent", "Lease")));
}

#[test]
fn a_changed_cell_stays_under_its_heading_when_the_columns_change() {
    let head = "| Item | 2026 |\n|---|---|";
    let table = format!("{head}\n| Tools and parts | 3000 |\n| Rent of the hall | 1200 |");
    let edited = table.replace("1200", "1250");
    for rent in ["| Rent of the hall | 1100 | 1300 |\n", "| Lease | 7 | 8 |\n", ""] {
        let theirs = format!("| Item | 2025 | 2026 |\n|---|---|---|\n| Tools and parts | 9 | 3000 |\n{rent}");
        let theirs = theirs.trim_end();
        check(&[(&table, &edited, theirs, &format!("{theirs}\n\n{head}\n| Rent of the hall | 1250 ||"))]);
    }
    // Which of two equal figures is the old one, only the header tells.
    for header in ["2025 | 2026", "2026 | 2027"] {
        let theirs = format!(
            "| Item | {header} |\n|---|---|---|\n| Tools and parts | 3000 | 3000 |\n| Rent of the hall | 1200 | 1200 |"
        );
        let woven = theirs.replace("1200 | 1200", if header.ends_with('6') { "1200 | 1250" } else { "1250 | 1200" });
        let merged = told(merge(&table, &edited, &theirs, Syntax::Markdown));
        assert!([woven, format!("{theirs}\n\n{head}\n| Rent of the hall | 1250 ||")].contains(&merged), "{merged}");
    }
}

#[test]
fn a_table_whose_header_was_changed_stands_whole_where_the_other_rows_would_not_fit() {
    let table = "Costs\n\n| Item | 2026 |\n|---|---|\n| Tools | 3000 |\n| Rent | 1200 |";
    let wider = "Costs\n\n| Item | 2025 | 2026 |\n|---|---|---|\n| Tools | 9 | 3000 |\n| Rent | 8 | 1200 |";
    let (longer, renamed) = (format!("{table}\n| Tea | 50 |"), table.replace("2026", "Next year"));
    let offered = |text: &str| text.replace("Costs\n\n", "|");
    check(&[
        (table, wider, &longer, &format!("{wider}{}", offered(&longer))),
        (table, &renamed, wider, &format!("{renamed}{}", offered(wider))),
        (table, &renamed, &longer, &longer.replace("2026", "Next year")),
        (table, wider, &table.replace("Tools", "Tools too"), &wider.replace("Tools", "Tools too")),
    ]);
}

#[test]
fn a_column_with_another_name_and_other_cells_is_another_column() {
    let head = "| Region | Cost |\n|---|---|";
    let table = format!("{head}\n| North side | 70 |\n| South side | 50 |");
    let (longer, spend) = (format!("{table}\n| West | 33 |"), table.replace("Cost", "Spend"));
    check(&[(&table, &longer, &spend, &longer.replace("Cost", "Spend"))]);
    for [north, south] in [["42%", "38%"], ["50", "30"], ["50", "70"], ["70", "30"]] {
        let replaced = &format!("| Region | Profit |\n|---|---|\n| North side | {north} |\n| South side | {south} |");
        let apart = |row: &str| format!("{replaced}\n\n{head}\n{row}|");
        check(&[
            (&table, &longer, replaced, &apart("| West | 33 |")),
            (&table, &table.replace("50", "50 est."), replaced, &apart("| South side | 50 est. |")),
            (&table, &spend, replaced, &format!("{spend}|{replaced}")),
        ]);
    }
}
