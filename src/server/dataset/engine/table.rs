//! A dataset as a virtual table, so that SQLite reads the cells where they lie. For a join or a grouping it gives its
//! rows in the order of some columns, which is several times quicker than SQLite's own index or sort.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int};
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConnection, VTabCursor, sqlite3_vtab,
    sqlite3_vtab_cursor,
};
use rusqlite::{Connection, Result};

use super::wire::{self, Cell, Column};

struct Stored {
    declaration: CString,
    columns: Vec<Column>,
    /// The rows' numbers, sorted by the columns that the key lists.
    orders: Mutex<HashMap<String, Arc<Order>>>,
}

#[derive(Default)]
struct Order {
    by: Vec<usize>,
    rows: Vec<u32>,
}

impl Stored {
    fn count(&self) -> usize {
        self.columns[0].count()
    }

    fn order(&self, key: &str) -> Arc<Order> {
        if let Some(known) = self.orders.lock().get(key) {
            return known.clone();
        }
        let by: Vec<usize> = key.split(',').filter_map(|nth| nth.parse().ok()).collect();
        let mut rows: Vec<u32> = (0..self.count() as u32).collect();
        for nth in by.iter().rev() {
            rows = self.columns[*nth].sorted(&rows);
        }
        let order = Arc::new(Order { by, rows });
        self.orders.lock().insert(key.into(), order.clone());
        order
    }

    /// Where in the order the rows are whose first columns have these values. SQLite compares each again.
    fn matching(&self, order: &Order, values: &Filters) -> Range<usize> {
        let mut range = 0..order.rows.len();
        for (nth, value) in order.by.iter().zip(values.iter()) {
            let column = &self.columns[*nth];
            let wanted = match (value, column) {
                (ValueRef::Null, _) => return 0..0,
                (ValueRef::Integer(whole), Column::Numbers(_)) => Cell::Number(whole as f64),
                (ValueRef::Real(number), Column::Numbers(_)) => Cell::Number(number),
                (ValueRef::Text(text), Column::Texts { .. }) => Cell::Text(text),
                // SQLite may convert it.
                _ => break,
            };
            let rows = &order.rows[range.clone()];
            let place = |past: fn(Ordering) -> bool| rows.partition_point(|row| past(column.cell(*row).order(wanted)));
            range = range.start + place(Ordering::is_lt)..range.start + place(Ordering::is_le);
        }
        range
    }
}

pub fn add(db: &Connection, table: &wire::Table, columns: Vec<Column>) -> anyhow::Result<()> {
    const MODULE: Module<Table> = Module::eponymous_only_module();
    let declared = |(nth, is_text): &(usize, bool)| format!("c{nth} {}", if *is_text { "TEXT" } else { "REAL" });
    let names: Vec<_> = table.columns.iter().map(declared).collect();
    let declaration = CString::new(format!("CREATE TABLE x ({})", names.join(", ")))?;
    let stored = Arc::new(Stored { declaration, columns, orders: Mutex::default() });
    Ok(db.create_module(&*format!("d{}", table.dataset), &MODULE, Some(stored))?)
}

#[repr(C)]
struct Table {
    base: sqlite3_vtab,
    stored: Arc<Stored>,
}

#[repr(C)]
struct Cursor {
    base: sqlite3_vtab_cursor,
    stored: Arc<Stored>,
    order: Arc<Order>,
    left: Range<usize>,
}

// SAFETY: it is `repr(C)`, and starts with SQLite's own struct.
unsafe impl<'vtab> VTab<'vtab> for Table {
    type Aux = Arc<Stored>;
    type Cursor = Cursor;

    fn connect(
        _: &mut VTabConnection,
        stored: Option<&Arc<Stored>>,
        _: &[u8],
        _: &[u8],
        _: &[u8],
        _: &[&[u8]],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let stored = stored.cloned().ok_or(rusqlite::Error::InvalidQuery)?;
        Ok((stored.declaration.clone().into(), Self { base: sqlite3_vtab::default(), stored }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        let mut joined = Vec::new();
        for (nth, term) in info.constraints().enumerate() {
            let is_equality = term.is_usable() && term.operator() == IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ;
            // One look for a given value is quicker without an order.
            let is_given = info.rhs_value(nth)?.is_some() || info.is_in_constraint(nth)?;
            if is_equality && !is_given && term.column() >= 0 && info.collation(nth)? == "BINARY" {
                joined.push((nth, term.column()));
            }
        }
        let (mut by, rows) = (Vec::new(), self.stored.count() as f64 + 1.0);
        for (slot, (nth, column)) in (1..).zip(&joined) {
            info.constraint_usage(*nth).set_argv_index(slot);
            by.push(column.to_string());
        }
        if joined.is_empty() && info.order_bys().all(|term| term.column() >= 0 && !term.is_order_by_desc()) {
            by.extend(info.order_bys().map(|term| term.column().to_string()));
            info.set_order_by_consumed(!by.is_empty());
        }
        info.set_idx_str(&by.join(","));
        info.set_estimated_cost(if joined.is_empty() { rows } else { rows.log2() });
        info.set_estimated_rows(if joined.is_empty() { rows as i64 } else { 1 });
        Ok(true)
    }

    fn open(&mut self) -> Result<Cursor> {
        Ok(Cursor {
            base: sqlite3_vtab_cursor::default(),
            stored: self.stored.clone(),
            order: Arc::default(),
            left: 0..0,
        })
    }
}

// SAFETY: as for the table.
unsafe impl VTabCursor for Cursor {
    fn filter(&mut self, _: c_int, key: Option<&str>, values: &Filters<'_>) -> Result<()> {
        self.order = self.stored.order(key.unwrap_or_default());
        self.left = self.stored.matching(&self.order, values);
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.left.start += 1;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.left.is_empty()
    }

    fn column(&self, context: &mut Context, nth: c_int) -> Result<()> {
        let value = match self.stored.columns[nth as usize].cell(self.order.rows[self.left.start]) {
            Cell::Empty => ValueRef::Null,
            Cell::Number(number) => ValueRef::Real(number),
            Cell::Text(text) => ValueRef::Text(text),
        };
        context.set_result(ToSqlOutput::Borrowed(value))
    }

    fn rowid(&self) -> Result<i64> {
        Ok(i64::from(self.order.rows[self.left.start]) + 1)
    }
}
