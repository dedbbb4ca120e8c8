//! The columns that a query sees: the dataset's own, with any that are unpivoted turned into two.

use crate::domain::data::cells::Cells;
use crate::domain::data::dataset::{Column, ColumnType, Format};
use crate::domain::error::{AppError, AppResult};

#[derive(Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Empty,
    Number(f64),
    Text(&'a str),
}

enum Place {
    Stored(usize),
    /// The name of an unpivoted column.
    Name,
    Value,
}

pub struct Frame {
    pub columns: Vec<Column>,
    places: Vec<Place>,
    pub unpivoted: Vec<(usize, String)>,
}

pub struct Row<'a> {
    frame: &'a Frame,
    chunk: &'a [Cells],
    index: usize,
    /// Which of the unpivoted columns it stands for.
    nth: usize,
}

impl Frame {
    pub fn new(stored: &[Column], unpivot: &[String]) -> AppResult<Self> {
        let names: Vec<_> = stored.iter().map(|column| &*column.name).collect();
        let mut long = Vec::new();
        for given in unpivot {
            match given.split_once("..").filter(|_| !names.contains(&&**given)) {
                Some((first, last)) => long.extend(find(&names, first)?..=find(&names, last)?),
                None => long.push(find(&names, given)?),
            }
        }
        long.sort_unstable();
        long.dedup();
        let kept = || (0..stored.len()).filter(|index| !long.contains(index));
        let mut frame = Self {
            columns: kept().map(|index| stored[index].clone()).collect(),
            places: kept().map(Place::Stored).collect(),
            unpivoted: long.iter().map(|index| (*index, stored[*index].name.clone())).collect(),
        };
        if !unpivot.is_empty() {
            // A column with no cells at all is typed as text.
            let typed: Vec<_> = long
                .iter()
                .map(|index| &stored[*index])
                .filter(|column| column.column_type != ColumnType::Text)
                .collect();
            if long.is_empty() || typed.iter().any(|column| column.column_type != typed[0].column_type) {
                return Err(AppError::invalid(
                    "`unpivot` needs columns of one type, and a run goes from left to right.",
                ));
            }
            let is_taken = |name: &str| frame.columns.iter().any(|column| column.name.eq_ignore_ascii_case(name));
            let [name, value] =
                ["name", "value"].map(|name| if is_taken(name) { format!("{name} 2") } else { name.into() });
            let mut value = Column::plain(value, typed.first().map_or(Format::Text, |column| column.format));
            value.unit = typed.first().and_then(|first| first.unit.clone());
            value.unit.take_if(|unit| typed.iter().any(|column| column.unit.as_ref() != Some(unit)));
            value.mixed_units = typed.iter().map(|column| &column.mixed_units).max().cloned().unwrap_or_default();
            frame.columns.extend([Column::plain(name, Format::Text), value]);
            frame.places.extend([Place::Name, Place::Value]);
        }
        Ok(frame)
    }

    pub fn find(&self, name: &str) -> AppResult<usize> {
        find(&self.columns.iter().map(|column| &*column.name).collect::<Vec<_>>(), name)
    }

    /// The stored columns behind these.
    pub fn behind(&self, columns: impl Iterator<Item = usize>) -> Vec<usize> {
        let stored = columns
            .filter_map(|column| if let Place::Stored(index) = self.places[column] { Some(index) } else { None });
        stored.chain(self.unpivoted.iter().map(|(index, _)| *index)).collect()
    }

    pub fn rows<'a>(&'a self, chunk: &'a [Cells]) -> AppResult<impl Iterator<Item = Row<'a>>> {
        let is_text = self.columns.last().is_some_and(|value| value.column_type == ColumnType::Text);
        if let Some((_, name)) =
            self.unpivoted.iter().find(|(index, _)| !is_text && chunk[*index].texts.iter().any(Option::is_some))
        {
            return Err(AppError::Invalid(format!("`unpivot` needs columns of one type, and {name:?} is text.")));
        }
        let (count, each) = (chunk.iter().map(Cells::count).max().unwrap_or(0), self.unpivoted.len().max(1));
        Ok((0..count).flat_map(move |index| (0..each).map(move |nth| Row { frame: self, chunk, index, nth })))
    }
}

impl<'a> Row<'a> {
    pub fn cell(&self, column: usize) -> Cell<'a> {
        let cells = match self.frame.places[column] {
            Place::Stored(index) => &self.chunk[index],
            Place::Value => &self.chunk[self.frame.unpivoted[self.nth].0],
            Place::Name => return Cell::Text(&self.frame.unpivoted[self.nth].1),
        };
        match cells.numbers.get(self.index) {
            Some(number) => number.map_or(Cell::Empty, Cell::Number),
            None => cells.texts[self.index].as_deref().map_or(Cell::Empty, Cell::Text),
        }
    }
}

/// Without its case, spaces and underscores.
pub fn bare(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '(', ')'], "")
}

/// A name that differs only in spelling is taken where it can mean one column. Otherwise the error has the nearest.
pub fn find(names: &[&str], given: &str) -> AppResult<usize> {
    let wanted = bare(given);
    let alike: Vec<_> = (0..names.len()).filter(|index| bare(names[*index]) == wanted).collect();
    if let Some(index) = names.iter().position(|name| *name == given).or((alike.len() == 1).then(|| alike[0])) {
        return Ok(index);
    }
    let nearness = |name: &str| strsim::jaro_winkler(&bare(name), &wanted) + f64::from(bare(name).contains(&wanted));
    let mut nearest: Vec<_> = names.iter().map(|name| (nearness(name), format!("{name:?}"))).collect();
    nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest: Vec<_> = nearest.into_iter().take(5).map(|(_, name)| name).collect();
    Err(AppError::Invalid(format!("There is no column {given:?}. The nearest are {}.", nearest.join(", "))))
}
