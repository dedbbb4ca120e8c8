//! The columns that a query sees: the dataset's own, with any that are unpivoted turned into two.

use super::typed::Check;
use crate::domain::data::dataset::{Column, ColumnType, Dataset, Format};
use crate::domain::error::{AppError, AppResult};
use crate::server::dataset::names::find;
use crate::server::dataset::sql::{ROW_NUMBER, name, quoted};

pub struct Frame {
    pub columns: Vec<Column>,
    pub unpivoted: Vec<Column>,
    /// The dataset's, in SQL.
    table: String,
}

impl Frame {
    pub fn new(dataset: &Dataset, unpivot: &[String]) -> AppResult<Self> {
        let stored = &dataset.shape.columns;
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
            table: name(&dataset.table),
            unpivoted: long.iter().map(|index| stored[*index].clone()).collect(),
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
        }
        Ok(frame)
    }

    pub fn find(&self, name: &str) -> AppResult<usize> {
        find(&self.columns.iter().map(|column| &*column.name).collect::<Vec<_>>(), name)
    }

    /// A column with no cells at all is typed as text, and may stand among any others.
    fn is_blank(&self, column: &Column) -> bool {
        column.column_type == ColumnType::Text
            && self.columns.last().is_some_and(|value| value.column_type != ColumnType::Text)
    }

    /// What follows `FROM`, with only the columns that are `used`.
    pub fn sql(&self, used: &[usize]) -> String {
        let [.., names, values] = &self.columns[..] else { return self.table.clone() };
        if self.unpivoted.is_empty() {
            return self.table.clone();
        }
        let kept = (0..self.columns.len() - 2).filter(|nth| used.contains(nth));
        let kept: String = kept.map(|nth| format!("wide.{}, ", name(&self.columns[nth].name))).collect();
        let numbered = || (1..).zip(&self.unpivoted);
        let list: Vec<_> = numbered().map(|(nth, column)| format!("({nth}, {})", quoted(&column.name))).collect();
        let arms: String = numbered()
            .filter(|(_, column)| !self.is_blank(column))
            .map(|(nth, column)| format!(" WHEN {nth} THEN wide.{}", name(&column.name)))
            .collect();
        format!(
            "(\n  SELECT {kept}part.heading AS {}, CASE part.nth{arms} END AS {}, wide.{ROW_NUMBER} * {} + part.nth AS {ROW_NUMBER}\n  \
             FROM {} AS wide CROSS JOIN (VALUES {}) AS part (nth, heading)\n) AS unpivoted",
            name(&names.name),
            name(&values.name),
            list.len(),
            self.table,
            list.join(", ")
        )
    }

    pub fn checks(&self) -> impl Iterator<Item = Check> {
        self.unpivoted.iter().filter(|column| self.is_blank(column)).map(|column| Check {
            sql: format!("SELECT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT 1", name(&column.name), self.table),
            refusal: [
                format!("`unpivot` needs columns of one type, and {:?} is text, such as ", column.name),
                ".".into(),
            ],
        })
    }
}
