//! Builds a sheet from known sales, dresses it as people do, and checks that each region's sum is right or that
//! a question was asked, with an answer that makes it right.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::xlsx::workbook;
use super::*;
use crate::domain::testing::seeded;

const REGIONS: [&str; 4] = ["North", "South", "East", "West"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    Suffix,
    Word(&'static str),
    Empty,
    /// In a workbook, a formula under a label that says nothing.
    Formula,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Writing {
    Plain,
    Grouped,
    Continental,
    Booked,
    Flagged,
    Wide,
    Percent,
    Euros,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Regions {
    OnEachRow,
    /// Merged down, in a workbook.
    Once,
}

#[derive(Clone, Debug)]
struct Dress {
    subtotals: Option<Label>,
    grand_total: Option<Label>,
    totals_first: bool,
    writing: Writing,
    regions: Regions,
    is_workbook: bool,
    stores_values: bool,
    has_title: bool,
    has_gaps: bool,
    has_second_table: bool,
}

fn dresses() -> impl Strategy<Value = Dress> {
    use Writing::*;
    let words = ["Subtotal", "Summe", "Total sales", "Итого", "合計"].map(Label::Word);
    let label = || {
        prop::option::of(prop::sample::select([&words[..], &[Label::Suffix, Label::Empty, Label::Formula]].concat()))
    };
    let writing = prop::sample::select(vec![Plain, Grouped, Continental, Booked, Flagged, Wide, Percent, Euros]);
    (label(), label(), writing, any::<[bool; 7]>()).prop_map(|(subtotals, grand_total, writing, flags)| Dress {
        subtotals,
        grand_total,
        totals_first: flags[0],
        writing,
        regions: if flags[1] { Regions::Once } else { Regions::OnEachRow },
        is_workbook: flags[2],
        stores_values: flags[3],
        has_title: flags[4],
        has_gaps: flags[5],
        has_second_table: flags[6],
    })
}

struct Sheet<'a> {
    dress: &'a Dress,
    lines: Vec<[String; 3]>,
    merged: Vec<String>,
}

impl Sheet<'_> {
    fn written(&self, cents: i64) -> String {
        let (plain, size) = (format!("{:.2}", cents as f64 / 100.0), cents.abs());
        let grouped = format!("{}.{:02}", crate::domain::text::grouped(&(size / 100).to_string()), size % 100);
        let sign = if cents < 0 { "-" } else { "" };
        match (self.dress.writing, self.dress.is_workbook) {
            (Writing::Percent, true) => format!("{}@0%", cents as f64 / 1e4),
            (Writing::Euros, true) => format!("{plain}@[$€-407]0.00"),
            (Writing::Plain, _) | (Writing::Grouped | Writing::Continental, true) => plain,
            (Writing::Grouped, _) => format!("{sign}{grouped}"),
            (Writing::Continental, _) => {
                format!("{sign}{}", grouped.replace(',', "'").replace('.', ",").replace('\'', "."))
            }
            (Writing::Booked, _) => format!("{grouped} {}", if cents < 0 { "DR" } else { "CR" }),
            (Writing::Flagged, _) => format!("{plain} p"),
            (Writing::Wide, _) => plain.chars().filter_map(|c| char::from_u32(u32::from(c) + 0xfee0)).collect(),
            (Writing::Percent, _) => format!("{plain}%"),
            (Writing::Euros, _) => format!("{plain} €"),
        }
    }

    fn push(&mut self, cells: [&str; 3]) {
        self.lines.push(cells.map(Into::into));
    }

    /// `rows` are those of its details, counted from 1.
    fn total(&self, label: Label, name: &str, cents: i64, rows: &[usize]) -> [String; 3] {
        let value = self.written(cents);
        let (number, format) = value.split_at(value.find('@').unwrap_or(value.len()));
        match label {
            Label::Suffix => [format!("{name} Total"), String::new(), value],
            Label::Word(word) => [String::new(), word.into(), value],
            Label::Formula if self.dress.is_workbook && number.parse::<f64>().is_ok() => {
                let cells: Vec<_> = rows.iter().map(|row| format!("C{row}")).collect();
                let stored = if self.dress.stores_values { format!(">{number}") } else { String::new() };
                [name.into(), "Together".into(), format!("=SUM({}){stored}{format}", cells.join(","))]
            }
            Label::Empty | Label::Formula => [name.into(), String::new(), value],
        }
    }

    /// Makes room for a total, and gives its place.
    fn room(&mut self, is_wanted: bool) -> Option<usize> {
        is_wanted.then(|| self.push(["", "", ""])).map(|()| self.lines.len() - 1)
    }

    fn build(mut self, sales: &[Vec<i64>]) -> Vec<u8> {
        let dress = self.dress;
        if dress.has_title {
            self.push(["Sales of the year", "", ""]);
            self.push(["", "", ""]);
        }
        self.push(["Region", "Shop", "Sales"]);
        let (top, mut all_rows) = (self.room(dress.grand_total.is_some() && dress.totals_first), Vec::new());
        for (region, amounts) in REGIONS.iter().zip(sales) {
            let above = self.room(dress.subtotals.is_some() && dress.totals_first);
            let rows: Vec<_> = (self.lines.len() + 1..).take(amounts.len()).collect();
            for (nth, cents) in amounts.iter().enumerate() {
                let region = if nth == 0 || dress.regions == Regions::OnEachRow { region } else { "" };
                self.push([region, &format!("Shop {}", rows[nth]), &self.written(*cents)]);
            }
            self.merged
                .extend((dress.regions == Regions::Once).then(|| format!("A{}:A{}", rows[0], rows[rows.len() - 1])));
            if let Some((label, at)) =
                dress.subtotals.and_then(|label| Some((label, above.or_else(|| self.room(true))?)))
            {
                self.lines[at] = self.total(label, region, amounts.iter().sum(), &rows);
            }
            self.room(dress.has_gaps);
            all_rows.extend(rows);
        }
        if let Some((label, at)) = dress.grand_total.and_then(|label| Some((label, top.or_else(|| self.room(true))?))) {
            let name = if label == Label::Suffix { "Grand" } else { "" };
            self.lines[at] = self.total(label, name, sales.iter().flatten().sum(), &all_rows);
        }
        if dress.has_second_table {
            [["", "", ""], ["Staff", "", ""], ["Office", "People", "Desks"], ["North", "4", "5"], ["South", "7", "9"]]
                .into_iter()
                .for_each(|cells| self.push(cells));
        }
        let text = |separator: &str| self.lines.iter().map(|cells| cells.join(separator) + "\n").collect::<String>();
        if dress.is_workbook { workbook(&text("|"), &self.merged) } else { text(";").into() }
    }
}

/// In cents: the whole, and then each region's.
fn sums(table: &Value) -> Vec<i64> {
    let (regions, amounts) = (column_of(table, "Region"), column_of(table, "Sales"));
    let of = |region: Option<&str>| {
        let rows = regions.iter().zip(&amounts).filter(|(own, _)| region.is_none_or(|region| **own == region));
        (rows.filter_map(|(_, amount)| amount.as_f64()).sum::<f64>() * 100.0).round() as i64
    };
    [None].into_iter().chain(REGIONS.map(Some)).map(of).collect()
}

#[test]
fn each_sum_is_right_or_a_question_makes_it_so() {
    let amounts = prop::collection::vec(
        prop_oneof![1..500_000_i64, -50_000..-1_i64, (1..40_i64).prop_map(|whole| whole * 100)],
        2..6,
    );
    let mut runner = TestRunner::new(seeded(256));
    let (asked, all) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome = runner.run(&(prop::collection::vec(amounts, 2..=4), dresses()), |(sales, dress)| {
        let file = Sheet { dress: &dress, lines: Vec::new(), merged: Vec::new() }.build(&sales);
        let each = (0..REGIONS.len()).map(|nth| sales.get(nth).map_or(0, |amounts| amounts.iter().sum()));
        let wanted: Vec<i64> = [sales.iter().flatten().sum()].into_iter().chain(each).collect();
        let (shape, table) = read_as(&file, Reading::default()).unwrap();
        // Only a label that a text file gives once leaves these sheets open.
        let may_ask = dress.regions == Regions::Once && !dress.is_workbook;
        all.set(all.get() + usize::from(!may_ask));
        if sums(&table) != wanted {
            asked.set(asked.get() + usize::from(!may_ask));
            prop_assert!(shape.questions().next().is_some(), "{:?} in silence: {table}", shape.warnings);
            let choices = shape.questions().map(|question| question.answers[1].choice.clone());
            let (shape, table) = read_as(&file, choices.fold(Reading::default(), Reading::with)).unwrap();
            prop_assert!(sums(&table) == wanted || shape.questions().next().is_some(), "{:?}: {table}", shape.warnings);
        }
        Ok(())
    });
    assert!(outcome.is_ok(), "{}", outcome.unwrap_err());
    assert!(asked.get() * 20 <= all.get(), "asking is no way to pass: {asked:?} of {all:?}");
}
