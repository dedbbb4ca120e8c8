//! What a name means at one place in a query.

use std::cell::{Cell, RefCell};

use sqlparser::ast::{Expr, Ident, NamedWindowDefinition};

use super::types::Typed;
use super::{Compiler, refusal};
use crate::domain::error::AppResult;
use crate::server::dataset::names;

/// A row's place in its file, from 1. `*` leaves it out.
pub const ROW_NUMBER: &str = "_row";

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub value: Typed,
    /// Whether it can be named without its table, and is among `*`. Of two that `USING` joins, one is.
    pub is_open: bool,
    /// It stands for both of those, and so belongs to no table.
    pub is_shared: bool,
}

impl Field {
    pub fn new(name: impl Into<String>, value: Typed) -> Self {
        Self { name: name.into(), value, is_open: true, is_shared: false }
    }
}

#[derive(Clone)]
pub struct Relation {
    /// The writer's name for it.
    pub name: String,
    /// What notes call it.
    pub title: String,
    /// A table's name in SQLite, or a query in brackets.
    pub sql: String,
    pub alias: String,
    pub is_stored: bool,
    pub fields: Vec<Field>,
}

/// A column that was named, and that no aggregate or group has covered yet.
pub struct Loose {
    pub name: String,
    pub relation: usize,
    pub origin: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub outer: Option<&'a Scope<'a>>,
    pub relations: Vec<Relation>,
    pub aliases: Vec<(&'a Ident, &'a Expr)>,
    pub windows: &'a [NamedWindowDefinition],
    /// What it is grouped by, as SQLite's.
    pub keys: Vec<String>,
    pub loose: RefCell<Vec<Loose>>,
    pub aggregates: Cell<usize>,
    /// The relations of which a sum takes cells, and of no other.
    pub summed: RefCell<Vec<usize>>,
    /// For each aggregate in which a repeated row would count, the relation that it takes cells of, if that is only one.
    pub weighed: RefCell<Vec<Option<usize>>>,
    /// An alias's own expression sees no aliases.
    pub is_in_alias: Cell<bool>,
}

impl Scope<'_> {
    /// An exact name wins over one that differs in its case, spaces or underscores.
    pub fn field(&self, table: Option<&str>, name: &str) -> AppResult<Option<(usize, &Field)>> {
        let relations = self.relations.iter().enumerate();
        let within = relations.filter(|(_, relation)| table.is_none_or(|table| names::is_same(&relation.name, table)));
        let fields = within.flat_map(|(nth, relation)| relation.fields.iter().map(move |field| (nth, field)));
        let fields =
            fields.filter(
                |(_, field)| if table.is_some() { !field.is_shared } else { field.is_open || field.name == ROW_NUMBER },
            );
        let mut alike: Vec<_> = fields.filter(|(_, field)| names::is_same(&field.name, name)).collect();
        for is_better in [|field: &Field, name: &str| field.name == name, |field: &Field, _: &str| field.is_open] {
            if alike.iter().any(|(_, field)| is_better(field, name)) {
                alike.retain(|(_, field)| is_better(field, name));
            }
        }
        match alike[..] {
            [] => Ok(None),
            [(_, field)] if field.name == ROW_NUMBER && !field.is_open && name != ROW_NUMBER => Ok(None),
            [only] => Ok(Some(only)),
            [(first, _), (second, _), ..] => Err(refusal(format!(
                "{name:?} can mean several columns. Name its table, as in {0}.{2} or {1}.{2}.",
                self.relations[first].name,
                self.relations[second].name,
                super::name(name)
            ))),
        }
    }

    pub fn alias(&self, name: &str) -> Option<&Expr> {
        let mut aliases = self.aliases.iter().filter(|_| !self.is_in_alias.get());
        aliases.find(|(alias, _)| alias.value.to_lowercase() == name.to_lowercase()).map(|(_, expr)| *expr)
    }
}

impl Compiler<'_> {
    pub(super) fn column(&mut self, table: Option<&Ident>, name: &Ident, scope: &Scope) -> AppResult<Typed> {
        let table = table.map(|table| &*table.value);
        for level in std::iter::successors(Some(scope), |level| level.outer) {
            if let Some((relation, field)) = level.field(table, &name.value)? {
                return Ok(self.take(level, relation, field));
            } else if let Some(expr) =
                level.alias(&name.value).filter(|_| table.is_none() && std::ptr::eq(level, scope))
            {
                return self.aliased(expr, scope);
            }
        }
        let relations = || std::iter::successors(Some(scope), |level| level.outer).flat_map(|level| &level.relations);
        let meant: Vec<_> =
            relations().filter(|relation| table.is_none_or(|table| names::is_same(&relation.name, table))).collect();
        if let Some(table) = table.filter(|_| meant.is_empty()) {
            let known: Vec<_> = relations().map(|relation| &*relation.name).collect();
            return Err(refusal(format!("There is no table {table:?} at this place. There is {}.", known.join(", "))));
        }
        let known: Vec<_> = meant
            .iter()
            .flat_map(|relation| &relation.fields)
            .filter(|field| field.name != ROW_NUMBER)
            .map(|field| &*field.name)
            .collect();
        let hint = if name.quote_style.is_some() { " Text goes in 'single quotes'." } else { "" };
        Err(refusal(format!("{}{hint}", names::unknown(&known, &name.value))))
    }

    pub(super) fn aliased(&mut self, expr: &Expr, scope: &Scope) -> AppResult<Typed> {
        let was = scope.is_in_alias.replace(true);
        let value = self.expr(expr, scope);
        scope.is_in_alias.set(was);
        value
    }

    /// Notes that the column is read.
    pub(super) fn take(&mut self, scope: &Scope, relation: usize, field: &Field) -> Typed {
        let origin = field.value.origin;
        if let Some((dataset, column)) = origin {
            self.read
                .iter_mut()
                .filter(|(read, _)| *read == dataset)
                .for_each(|(_, columns)| _ = columns.insert(column));
        }
        if !scope.keys.contains(&field.value.sql) {
            scope.loose.borrow_mut().push(Loose { name: field.name.clone(), relation, origin });
        }
        field.value.clone()
    }
}

/// A query's columns, as the one around it sees them.
pub fn seen_as(alias: &str, fields: &[Field]) -> Vec<Field> {
    let seen = |(nth, field): (usize, &Field)| {
        Field::new(
            &field.name,
            Typed {
                origin: field.value.origin,
                is_percent: field.value.is_percent,
                ..Typed::new(format!("{alias}.c{nth}"), field.value.kind)
            },
        )
    };
    fields.iter().enumerate().map(seen).collect()
}
