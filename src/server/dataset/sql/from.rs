//! `FROM`: the tables, and how they are joined.

use sqlparser::ast::{BinaryOperator, Expr, JoinConstraint, JoinOperator, ObjectName, Select, TableFactor};

use super::probes::{Join, Probe};
use super::scope::{Field, ROW_NUMBER, Relation, Scope, seen_as};
use super::select::renamed;
use super::types::{Type, Typed, unified};
use super::{Compiler, refusal, shown, unsupported};
use crate::domain::error::AppResult;

#[derive(Default)]
pub struct From {
    /// With its keyword.
    pub sql: String,
    /// For each relation after the first: how much of `sql` comes before it, its kind of join, and its condition.
    joins: Vec<(usize, &'static str, String)>,
}

fn kind_of(operator: &JoinOperator) -> Option<(&'static str, &JoinConstraint)> {
    Some(match operator {
        JoinOperator::Join(on) | JoinOperator::Inner(on) => ("INNER", on),
        JoinOperator::Left(on) | JoinOperator::LeftOuter(on) => ("LEFT", on),
        JoinOperator::Right(on) | JoinOperator::RightOuter(on) => ("RIGHT", on),
        JoinOperator::FullOuter(on) => ("FULL", on),
        JoinOperator::CrossJoin(on) => ("CROSS", on),
        _ => return None,
    })
}

fn conjuncts(filter: &Expr) -> Vec<&Expr> {
    let (mut open, mut parts) = (vec![filter], Vec::new());
    while let Some(expr) = open.pop() {
        match expr {
            Expr::BinaryOp { left, op: BinaryOperator::And, right } => open.extend([&**left, right]),
            Expr::Nested(inner) => open.push(inner),
            part => parts.push(part),
        }
    }
    parts
}

impl Compiler<'_> {
    pub(super) fn from(&mut self, select: &Select, scope: &mut Scope) -> AppResult<From> {
        let mut from = From::default();
        for listed in &select.from {
            let mut parts = vec![(&listed.relation, "CROSS", &JoinConstraint::None)];
            for join in &listed.joins {
                let (kind, on) = kind_of(&join.join_operator).ok_or_else(|| unsupported(join))?;
                parts.push((&join.relation, kind, on));
            }
            for (table, kind, on) in parts {
                let relation = self.relation(table, scope.outer)?;
                let named = format!("{} AS {}", relation.sql, relation.alias);
                if !relation.name.is_empty() && scope.relations.iter().any(|other| other.name == relation.name) {
                    return Err(refusal(format!("{} is in this FROM twice. Give each an alias.", relation.name)));
                }
                scope.relations.push(relation);
                if scope.relations.len() == 1 {
                    from.sql = format!(" FROM {named}");
                    continue;
                }
                let condition = match on {
                    JoinConstraint::On(condition) => self.condition(condition, scope)?,
                    JoinConstraint::Using(columns) => self.using(columns, kind, scope)?,
                    JoinConstraint::None if kind == "CROSS" => self.joined_by_filter(select, scope),
                    _ => {
                        return Err(refusal(format!(
                            "Say how {} is joined, with ON or USING, or write CROSS JOIN.",
                            shown(table)
                        )));
                    }
                };
                // SQLite would take CROSS as an order to keep.
                let (kind, before) = (if kind == "CROSS" { "INNER" } else { kind }, from.sql.len());
                from.sql +=
                    &format!(" {kind} JOIN {named} ON {}", if *on == JoinConstraint::None { "1" } else { &condition });
                from.joins.push((before, kind, condition));
            }
        }
        Ok(from)
    }

    fn relation(&mut self, table: &TableFactor, outer: Option<&Scope>) -> AppResult<Relation> {
        let own = self.fresh('r');
        let (mut relation, alias) = match table {
            TableFactor::Table { name, alias, args: None, sample: None, version: None, .. } if name.0.len() == 1 => {
                (self.named(name.0[0].as_ident().map_or("", |name| &name.value), &own)?, alias)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => {
                let rows = self.query(subquery, outer)?;
                let title = alias.as_ref().map_or("the subquery".into(), |alias| alias.name.value.clone());
                let (sql, fields) = (format!("({})", rows.sql), seen_as(&own, &rows.fields));
                (Relation { name: String::new(), title, sql, alias: own, is_stored: false, fields }, alias)
            }
            TableFactor::Table { name, args: None, sample: None, .. } => return Err(self.no_table(&name.to_string())),
            other => return Err(unsupported(other)),
        };
        if let Some(alias) = alias {
            (relation.name, relation.fields) = (alias.name.value.clone(), renamed(relation.fields, alias)?);
        }
        Ok(relation)
    }

    fn named(&mut self, name: &str, alias: &str) -> AppResult<Relation> {
        if let Some(defined) = self.visible.iter().rfind(|defined| defined.name.to_lowercase() == name.to_lowercase()) {
            return Ok(Relation { alias: alias.into(), fields: seen_as(alias, &defined.fields), ..defined.clone() });
        }
        let by_table = self.datasets.iter().position(|dataset| dataset.table == name.to_lowercase());
        let index = by_table.ok_or_else(|| self.no_table(name))?;
        if self.read.iter().all(|(read, _)| *read != index) {
            self.read.push((index, Default::default()));
        }
        let dataset = &self.datasets[index];
        let field = |(nth, column): (usize, &crate::domain::data::dataset::Column)| {
            Field::new(
                &column.name,
                Typed {
                    origin: Some((index, nth)),
                    is_percent: column.unit.as_deref() == Some("%"),
                    ..Typed::new(format!("{alias}.c{nth}"), Type::of(column))
                },
            )
        };
        let number =
            Field { is_open: false, ..Field::new(ROW_NUMBER, Typed::new(format!("{alias}.rowid"), Type::Number)) };
        let fields = dataset.shape.columns.iter().enumerate().map(field).chain([number]).collect();
        Ok(Relation {
            name: dataset.table.clone(),
            title: dataset.table.clone(),
            sql: format!("d{index}"),
            alias: alias.into(),
            is_stored: true,
            fields,
        })
    }

    fn no_table(&self, name: &str) -> crate::domain::error::AppError {
        let known: Vec<_> =
            self.datasets.iter().take(30).map(|dataset| format!("{} ({})", dataset.table, dataset.title())).collect();
        refusal(match known.is_empty() {
            true => "This chat has no dataset. The user can drop a spreadsheet on the chat.".into(),
            false => format!("There is no table {}. This chat has {}.", shown(&name), known.join(", ")),
        })
    }

    /// The two columns then go by one name.
    fn using(&mut self, columns: &[ObjectName], kind: &str, scope: &mut Scope) -> AppResult<String> {
        let (mut equal, last) = (Vec::new(), scope.relations.len() - 1);
        for name in columns.iter().filter_map(|name| name.0.last()?.as_ident()) {
            let written = Expr::Identifier(name.clone());
            let mut side = |relations: std::ops::Range<usize>| {
                let part = Scope { relations: scope.relations[relations].into(), ..Scope::default() };
                self.column(None, name, &part).map(|value| (value, &written))
            };
            let (values, both) = unified(vec![side(0..last)?, side(last..last + 1)?])?;
            let [left, right] = [&values[0].sql, &values[1].sql];
            equal.push(format!("{left} = {right}"));
            let merged = match kind {
                "FULL" => Typed::new(format!("coalesce({left}, {right})"), both),
                "RIGHT" => values[1].clone(),
                _ => values[0].clone(),
            };
            for relation in &mut scope.relations {
                let Some(at) =
                    relation.fields.iter().position(|field| field.is_open && [left, right].contains(&&field.value.sql))
                else {
                    continue;
                };
                let is_left = relation.fields[at].value.sql == *left;
                relation.fields[at].is_open = is_left && merged.sql == *left;
                if is_left && merged.sql != *left {
                    relation
                        .fields
                        .insert(at, Field { is_shared: true, ..Field::new(&relation.fields[at].name, merged.clone()) });
                }
            }
        }
        Ok(format!("({})", equal.join(" AND ")))
    }

    /// For counting a join that is written as `FROM a, b WHERE a.k = b.k`.
    fn joined_by_filter(&mut self, select: &Select, scope: &Scope) -> String {
        let (mut conditions, last) = (vec!["1".to_owned()], scope.relations.len() - 1);
        for part in select.selection.iter().flat_map(conjuncts).filter(|part| matches!(part, Expr::BinaryOp { .. })) {
            let (before, probes, aggregates) = (scope.loose.borrow().len(), self.probes.len(), scope.aggregates.get());
            let condition = self.condition(part, scope);
            let named: Vec<_> = scope.loose.borrow_mut().drain(before..).map(|loose| loose.relation).collect();
            conditions.extend(condition.ok().filter(|_| named.contains(&last) && named.iter().any(|nth| *nth < last)));
            self.probes.truncate(probes);
            scope.aggregates.set(aggregates);
        }
        conditions.join(" AND ")
    }

    /// A subquery's name is often one letter, which tells a reader of the result nothing.
    fn title_of(&self, Relation { title, is_stored, fields, .. }: &Relation) -> String {
        let mut tables = fields.iter().filter_map(|field| Some(&self.datasets[field.value.origin?.0].table));
        match tables.next().filter(|first| !is_stored && tables.all(|other| other == *first)) {
            Some(table) => format!("{title} (from {table})"),
            None => title.clone(),
        }
    }

    pub(super) fn probe_joins(&mut self, from: &From, scope: &Scope) {
        for (nth, (before, kind, condition)) in (1..).zip(&from.joins).filter(|_| !self.is_dependent) {
            let titles: Vec<_> = scope.relations[..nth].iter().map(|relation| self.title_of(relation)).collect();
            let (left, right) = (titles.join(" with "), &scope.relations[nth]);
            let is_right_summed = scope.summed.borrow().contains(&nth);
            let weighed = scope.weighed.borrow();
            let may_sum_left = weighed.is_empty() || weighed.iter().any(|only| *only != Some(nth));
            let right_origins = right.fields.iter().filter_map(|field| field.value.origin).collect();
            let join = Join { left, right: self.title_of(right), kind, may_sum_left, is_right_summed, right_origins };
            self.probes.push(Probe::of_join(&from.sql[..*before], right, condition, join));
        }
    }
}
