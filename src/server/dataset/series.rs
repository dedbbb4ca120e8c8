//! Files that follow each other, as `sales-2026-11.xlsx` and `sales-2026-12.xlsx` do, and how a query moves along them.
//! A name is only a hint. So a move is offered and never made unasked, and a new file that gives no sure move is still news.

use super::dated_names::{self, Name};
use super::editions::{Edition, Origin, is_one_name};
use crate::domain::data::dataset::{Dataset, PASTED, UNTITLED};
use crate::domain::data::query::{Later, Source};
use crate::domain::data::table;

/// More files of one series are a year to date, which should gain a month and lose none.
const MOST_THAT_MOVE: usize = 2;

/// Whether it has a name like that of the origin's file, and at least half of its columns.
pub(super) fn is_kin(origin: &Origin, other: &Dataset) -> bool {
    let name = origin.own.map_or(origin.source.file(), |own| &own.name);
    let has_columns = |own: &Dataset| {
        let shared = own.shape.columns.iter().filter(|column| other.shape.column(&column.name).is_some());
        other.shape.sheets.len() > 1 || shared.count() * 2 >= own.shape.columns.len()
    };
    ![PASTED, UNTITLED].contains(&name)
        && Name::of_file(name).words == Name::of_file(&other.name).words
        && origin.own.is_none_or(has_columns)
}

/// The other names like its own that were first uploaded after it, oldest first.
fn new_names<'a>(origin: &Origin<'a>) -> Vec<&'a str> {
    let (mut known, mut new) = (Vec::new(), Vec::new());
    for other in origin.datasets.iter().rev().filter(|other| is_kin(origin, other) && !origin.has_name(other)) {
        if !known.contains(&&other.name) {
            known.push(&other.name);
            new.extend(origin.is_later(other).then_some(&*other.name));
        }
    }
    new
}

/// Files in their order, with the place of the origin's among them.
struct Line<'a> {
    files: Vec<&'a Dataset>,
    at: usize,
}

impl<'a> Line<'a> {
    /// One dataset for each of the uploads that are `alike` and have the origin's table, oldest first.
    fn uploads(origin: &Origin<'a>, own: &'a Dataset, alike: impl Fn(&Dataset) -> bool) -> Vec<&'a Dataset> {
        let others = origin.datasets.iter().rev().filter(|other| alike(other) && origin.could_read(other));
        let mut uploads: Vec<_> = [own].into_iter().chain(others).collect();
        uploads.sort_by_key(|dataset| dataset.upload_id);
        uploads.dedup_by_key(|dataset| dataset.upload_id);
        uploads
    }

    fn of_editions(origin: &Origin<'a>, own: &'a Dataset) -> Self {
        let files = Self::uploads(origin, own, |other| is_one_name(&own.name, &other.name));
        Self { at: files.iter().take_while(|file| file.upload_id < own.upload_id).count(), files }
    }

    /// The newest upload for each date.
    fn of_names(origin: &Origin<'a>, own: &'a Dataset) -> Self {
        let name_of = |file: &&Dataset| Name::of_file(&file.name);
        let mut files = Self::uploads(origin, own, |other| is_kin(origin, other));
        dated_names::sort(&mut files, name_of);
        files.reverse();
        files.dedup_by_key(|file| Name::of_file(&file.name));
        files.reverse();
        Self { at: files.iter().position(|file| name_of(file) == name_of(&own)).unwrap_or(0), files }
    }

    fn later(&self) -> usize {
        self.files.len() - 1 - self.at
    }
}

/// Notes in a new result how many files come after each of its own. A typed query always follows its newest edition.
pub fn place(source: &mut Source, held: &[Dataset]) {
    let of_part = |part: &Source| {
        let origin = Origin::of(part, held);
        let Some(own) = origin.own else { return Later::default() };
        let (editions, names) = (Line::of_editions(&origin, own).later(), Line::of_names(&origin, own).later());
        Later { editions, names, seen_editions: editions, seen_names: new_names(&origin).len() }
    };
    let later: Vec<_> = source.parts().iter().map(of_part).collect();
    if source.query.sql.is_none() {
        source.later = Later { editions: 0, seen_editions: 0, ..later[0] };
    }
    for (input, later) in source.inputs.iter_mut().zip(later) {
        // A stored query goes on calling its file `sales` when that has become `sales_v1`.
        let is_chosen = held.iter().any(|dataset| dataset.id == input.dataset_id && dataset.table == input.table);
        input.later = if is_chosen { later } else { Later { editions: 0, ..later } };
    }
}

/// Where one of a query's tables stands among the files of its series.
pub struct Standing<'a> {
    /// Its query chose this very upload, so a newer one of the same name does not simply replace it.
    pub is_fixed: bool,
    /// The name of the last file that has come since the user chose.
    pub news: Option<&'a str>,
    pub next: Option<Move<'a>>,
}

pub struct Move<'a> {
    pub to: Edition<'a>,
    pub said: String,
}

/// For each of the tables that one artifact reads. Those of one series move together, by as many files as have come.
pub fn standings<'a>(origins: &[Origin<'a>]) -> Vec<Standing<'a>> {
    let standing = |origin: &Origin<'a>| {
        let is_fixed = origin.source.later.editions > 0 || origins.iter().any(|other| origin.is_other_edition(other));
        let is_in_series = |its| if is_fixed { origin.has_name(its) } else { is_kin(origin, its) };
        let is_member = |other: &&Origin<'a>| std::ptr::eq(*other, origin) || other.own.is_some_and(is_in_series);
        let members: Vec<_> = origins.iter().filter(is_member).collect();
        let news = members.iter().find_map(|member| news(member, is_fixed));
        let Some(mut moves) = news.and_then(|_| moves(&members, is_fixed)) else {
            return Standing { is_fixed, news, next: None };
        };
        let next = moves.swap_remove(members.iter().take_while(|other| !std::ptr::eq(**other, origin)).count());
        Standing { is_fixed, news: news.filter(|_| next.is_some()), next }
    };
    origins.iter().map(standing).collect()
}

fn news<'a>(origin: &Origin<'a>, is_fixed: bool) -> Option<&'a str> {
    let Later { seen_editions, seen_names, .. } = origin.source.later;
    match origin.own.filter(|_| is_fixed) {
        Some(own) => (Line::of_editions(origin, own).later() > seen_editions).then_some(&own.name),
        None => new_names(origin).into_iter().skip(seen_names).next_back(),
    }
}

/// One for each of the `members` of a series that gets another file. `None` unless some do, and all can safely.
fn moves<'a>(members: &[&Origin<'a>], is_fixed: bool) -> Option<Vec<Option<Move<'a>>>> {
    let line_of = if is_fixed { Line::of_editions } else { Line::of_names };
    let owns: Vec<_> = members.iter().map(|member| member.own).collect::<Option<_>>()?;
    let lines: Vec<_> = members.iter().zip(&owns).map(|(member, own)| line_of(member, own)).collect();
    let behind = |member: &Origin| if is_fixed { member.source.later.editions } else { member.source.later.names };
    let steps = members.iter().zip(&lines).map(|(member, line)| line.later().saturating_sub(behind(member))).min()?;
    let (mut moves, mut distances) = (Vec::new(), Vec::new());
    for ((member, own), line) in members.iter().zip(owns).zip(lines) {
        let to = *line.files.get(line.at + steps)?;
        let months = |file: &Dataset| Name::of_file(&file.name).months();
        distances.push(months(to).zip(months(own)).map(|(to, from)| to.abs_diff(from)));
        let said = match is_fixed {
            true => format!("Upload {} of {} in place of upload {}", line.at + steps + 1, own.name, line.at + 1),
            false => format!("{} in place of {}", to.name, own.name),
        };
        let is_other = if is_fixed { steps > 0 } else { to.name != own.name };
        let picked = member.picked(to);
        let is_another_table = matches!(picked, Edition::Dataset(next)
            if member.recipe.table.is_some() && next.shape.read_as.table != member.recipe.table);
        if is_other && (is_another_table || !has_its_sheet(own, to)) {
            return None;
        }
        moves.push(is_other.then_some(Move { to: picked, said }));
    }
    // Otherwise a comparison with last year would become one with last month.
    let is_even = distances.iter().all(|distance| *distance == distances[0]);
    let may_move = is_even && (is_fixed || steps == 0 || members.len() <= MOST_THAT_MOVE);
    (may_move && moves.iter().any(Option::is_some)).then_some(moves)
}

/// A sheet that is named after its period may still be there, and be the wrong one. If it was the first or the last, and
/// has a new one beyond it, that may be its successor under any name.
fn has_its_sheet(own: &Dataset, next: &Dataset) -> bool {
    let (were, are) = (&own.shape.sheets, &next.shape.sheets);
    let is_passed = |sheet: &String| {
        let ends = [(were.first(), are.first()), (were.last(), are.last())];
        ends.into_iter().any(|(was, is)| was == Some(sheet) && is.is_some_and(|is| !were.contains(is)))
    };
    let is_lasting = |sheet: &String| are.contains(sheet) && !Name::of(sheet).has_date() && !is_passed(sheet);
    were.len().max(are.len()) <= 1 || own.shape.read_as.sheet.as_ref().is_some_and(is_lasting)
}

/// A label, a heading or a filter with a date in it, which no move changes.
pub fn date_in(source: &Source) -> Option<String> {
    let in_sql = source.query.sql.iter().flat_map(|sql| sql.split('\'').skip(1).step_by(2)).map(str::to_owned);
    let in_filters = source.query.filters.iter().flat_map(|filter| filter.operands()).map(table::text);
    let headings = source.query.sql.iter().flat_map(|_| source.description.split(", ")).map(str::to_owned);
    in_sql.chain(in_filters).chain(headings).find(|text| Name::of(text).has_date())
}

/// "month" or "quarter", if a title names one, and the files that it is made from are all named after others.
pub fn misdated(title: &str, parts: &[Source]) -> Option<&'static str> {
    let month_of = |part: &Source| Name::of_file(part.file()).month_of_year();
    let months: Vec<_> = parts.iter().filter_map(month_of).collect();
    if !months.is_empty() && Name::of_title(title).month_of_year().is_some_and(|month| !months.contains(&month)) {
        return Some("month");
    }
    let quarters: Vec<_> = parts.iter().flat_map(|part| dated_names::quarters(part.file())).collect();
    let named = dated_names::quarters(title);
    (!quarters.is_empty() && !named.is_empty() && named.iter().all(|own| !quarters.contains(own))).then_some("quarter")
}

/// Whether a file has come that follows another of the chat's.
pub fn has_moved_on(held: &[Dataset]) -> bool {
    let mut uploads = std::collections::HashMap::new();
    held.iter().any(|file| *uploads.entry(Name::of_file(&file.name).words).or_insert(file.upload_id) != file.upload_id)
}
