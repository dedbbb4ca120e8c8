//! A query: its definitions, its `SELECT`s and how they are combined, its order and its limit.

use std::ops::ControlFlow;

use sqlparser::ast::{
    Cte, Distinct, Expr, GroupByExpr, LimitClause, ObjectName, OrderByExpr, OrderByKind, OrderBySort, Query, Select,
    SelectItem, SelectItemQualifiedWildcardKind, SetExpr, TableAlias, Value, Values, visit_relations,
};

use super::combining::{combined, has_star};
use super::expressions::whole;
use super::probes::About;
use super::scope::{Field, Relation, Scope};
use super::types::{Typed, unified};
use super::{Compiler, Rows, refusal, shown, unsupported};
use crate::domain::error::AppResult;
use crate::server::dataset::names;

/// And its offset.
pub fn limit(query: &Query) -> AppResult<(Option<usize>, usize)> {
    let (limit, offset) = match &query.limit_clause {
        Some(LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
            (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
        }
        Some(other) => return Err(unsupported(other)),
        None => (None, None),
    };
    let fetched = match &query.fetch {
        Some(fetch) if fetch.with_ties || fetch.percent => return Err(unsupported(fetch)),
        Some(fetch) => Some(fetch.quantity.as_ref().map_or(Ok(1), whole)?),
        None => None,
    };
    Ok((limit.map(whole).transpose()?.or(fetched), offset.map_or(Ok(0), whole)?))
}

/// Empty cells come last either way, unless it says otherwise, so that "the largest five" has none.
pub fn direction(order: &OrderByExpr) -> AppResult<String> {
    let way = match &order.options.sort {
        Some(OrderBySort::Using(_)) => return Err(unsupported(order)),
        Some(OrderBySort::Desc) => "DESC",
        Some(OrderBySort::Asc) | None => "ASC",
    };
    Ok(format!("{way} NULLS {}", if order.options.nulls_first == Some(true) { "FIRST" } else { "LAST" }))
}

pub fn renamed(mut fields: Vec<Field>, alias: &TableAlias) -> AppResult<Vec<Field>> {
    if alias.columns.len() > fields.len() {
        return Err(refusal(format!("{} names more columns than there are.", shown(alias))));
    }
    fields.iter_mut().zip(&alias.columns).for_each(|(field, column)| field.name.clone_from(&column.name.value));
    Ok(fields)
}

fn reads(body: &SetExpr, table: &str) -> bool {
    let is_it = |read: &ObjectName| match read.0.last().and_then(|part| part.as_ident()) {
        Some(read) if names::is_same(&read.value, table) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    visit_relations(body, is_it).is_break()
}

/// The column that an `ORDER BY` or `GROUP BY` means by its place, counted from 0.
fn place(expr: &Expr, count: usize) -> AppResult<Option<usize>> {
    match expr {
        Expr::Value(value) if matches!(value.value, Value::Number(..)) => match whole(expr)? {
            place if (1..=count).contains(&place) => Ok(Some(place - 1)),
            place => Err(refusal(format!("There is no column at place {place} of the SELECT."))),
        },
        Expr::Value(_) => {
            Err(refusal(format!("{} is a value, and no column. A name goes in \"double quotes\".", shown(expr))))
        }
        _ => Ok(None),
    }
}

fn output(expr: &Expr, fields: &[Field]) -> AppResult<Option<usize>> {
    let Expr::Identifier(name) = expr else { return place(expr, fields.len()) };
    let alike: Vec<_> =
        (0..fields.len()).filter(|nth| fields[*nth].name.to_lowercase() == name.value.to_lowercase()).collect();
    match alike.iter().find(|nth| fields[**nth].name == name.value).or(alike.first()) {
        Some(&first)
            if alike.iter().any(|nth| {
                fields[*nth].name == fields[first].name && fields[*nth].value.sql != fields[first].value.sql
            }) =>
        {
            Err(refusal(format!(
                "{} can mean several columns of the result. Give them names of their own.",
                shown(expr)
            )))
        }
        found => Ok(found.copied()),
    }
}

fn listed(fields: &[Field]) -> String {
    fields
        .iter()
        .enumerate()
        .map(|(nth, field)| format!("{} AS c{nth}", field.value.sql))
        .collect::<Vec<_>>()
        .join(", ")
}

fn clause(keyword: &str, parts: &[String]) -> String {
    if parts.is_empty() { String::new() } else { format!(" {keyword} {}", parts.join(", ")) }
}

impl Compiler<'_> {
    pub(super) fn query(&mut self, query: &Query, outer: Option<&Scope>) -> AppResult<Rows> {
        let Query { locks, for_clause, settings, format_clause, pipe_operators, .. } = query;
        if !locks.is_empty()
            || for_clause.is_some()
            || settings.is_some()
            || format_clause.is_some()
            || !pipe_operators.is_empty()
        {
            return Err(unsupported(query));
        }
        let visible = self.visible.len();
        for definition in query.with.iter().flat_map(|with| &with.cte_tables) {
            self.define(definition, query.with.as_ref().is_some_and(|with| with.recursive))?;
        }
        let orders = match query.order_by.as_ref().map(|order| &order.kind) {
            Some(OrderByKind::Expressions(orders)) => &orders[..],
            Some(OrderByKind::All(_)) => return Err(unsupported(&"ORDER BY ALL")),
            None => &[],
        };
        let mut rows = match &*query.body {
            SetExpr::Select(select) => self.select(select, orders, outer)?,
            body => {
                let Rows { sql, fields } = self.body(body, outer)?;
                let by_output = |order: &OrderByExpr| {
                    let nth = output(&order.expr, &fields)?
                        .ok_or_else(|| refusal(format!("{} is no column of the result.", shown(&order.expr))))?;
                    Ok(format!("{}{} {}", nth + 1, fields[nth].value.collation(), direction(order)?))
                };
                let orders = orders.iter().map(by_output).collect::<AppResult<Vec<_>>>()?;
                Rows { sql: sql + &clause("ORDER BY", &orders), fields }
            }
        };
        if let (limit, offset) = limit(query)?
            && (limit.is_some() || offset > 0)
        {
            rows.sql += &format!(" LIMIT {} OFFSET {offset}", limit.map_or(-1, |limit| limit as i64));
        }
        self.visible.truncate(visible);
        Ok(rows)
    }

    fn define(&mut self, Cte { alias, query, .. }: &Cte, may_recur: bool) -> AppResult<()> {
        let (own, name) = (self.fresh('w'), &alias.name.value);
        let relation = |fields: &[Field]| {
            let fields = renamed(fields.to_vec(), alias)?;
            AppResult::Ok(Relation {
                name: name.clone(),
                title: name.clone(),
                sql: own.clone(),
                alias: String::new(),
                is_stored: false,
                fields,
            })
        };
        let was_dependent = std::mem::take(&mut self.is_dependent);
        let rows = match &*query.body {
            SetExpr::SetOperation { left, op, set_quantifier, right }
                if may_recur
                    && reads(right, name)
                    && query.with.is_none()
                    && query.order_by.is_none()
                    && limit(query)? == (None, 0) =>
            {
                let first = self.deeper(|compiler| compiler.body(left, None))?;
                self.visible.push(relation(&first.fields)?);
                self.is_dependent = true;
                let further = self.operand(right, None)?;
                self.visible.pop();
                combined(first, (op, set_quantifier), further)?
            }
            _ => self.query(query, None)?,
        };
        self.is_dependent = was_dependent;
        self.visible.push(relation(&rows.fields)?);
        self.definitions.push(format!("{own} AS ({})", rows.sql));
        Ok(())
    }

    fn body(&mut self, body: &SetExpr, outer: Option<&Scope>) -> AppResult<Rows> {
        let enclosed = |Rows { sql, fields }| Rows { sql: format!("SELECT * FROM ({sql})"), fields };
        match body {
            SetExpr::Select(select) => self.select(select, &[], outer),
            SetExpr::Query(query) => self.query(query, outer).map(enclosed),
            SetExpr::Values(values) => self.values(values, outer),
            SetExpr::SetOperation { left: first, op, set_quantifier, right } => {
                let left = self.deeper(|compiler| compiler.body(first, outer))?;
                let rows = self.operand(right, outer)?;
                let rows = self.lined_up(&left.fields, rows, [has_star(first), has_star(right)]);
                combined(left, (op, set_quantifier), rows)
            }
            _ => Err(refusal("A query is one SELECT, which only reads this chat's datasets.")),
        }
    }

    /// SQLite takes every operator from the left, so one on the right needs brackets.
    fn operand(&mut self, body: &SetExpr, outer: Option<&Scope>) -> AppResult<Rows> {
        let Rows { sql, fields } = self.body(body, outer)?;
        Ok(Rows {
            sql: if matches!(body, SetExpr::SetOperation { .. }) { format!("SELECT * FROM ({sql})") } else { sql },
            fields,
        })
    }

    fn values(&mut self, values: &Values, outer: Option<&Scope>) -> AppResult<Rows> {
        let (scope, width) =
            (Scope { outer, ..Scope::default() }, values.rows.first().map_or(0, |row| row.content.len()));
        if width == 0 || values.rows.iter().any(|row| row.content.len() != width) {
            return Err(refusal("Every row of VALUES needs the same number of cells."));
        }
        let (mut rows, mut fields) = (vec![Vec::new(); values.rows.len()], Vec::new());
        for nth in 0..width {
            let (cells, kind) = unified(self.each(values.rows.iter().map(|row| &row.content[nth]), &scope)?)?;
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.sql));
            let name = format!("column{}", nth + 1);
            fields.push(Field::new(&name, Typed::new(&name, kind)));
        }
        let rows: Vec<_> = rows.iter().map(|row| format!("({})", row.join(", "))).collect();
        Ok(Rows { sql: format!("SELECT {} FROM (VALUES {})", listed(&fields), rows.join(", ")), fields })
    }

    fn select(&mut self, select: &Select, orders: &[OrderByExpr], outer: Option<&Scope>) -> AppResult<Rows> {
        check_clauses(select)?;
        let mut scope = Scope { outer, windows: &select.named_window, ..Scope::default() };
        let from = self.from(select, &mut scope)?;
        for item in &select.projection {
            if let SelectItem::ExprWithAlias { expr, alias } = item {
                scope.aliases.push((alias, expr));
            }
        }
        let filter =
            Vec::from_iter(select.selection.as_ref().map(|filter| self.condition(filter, &scope)).transpose()?);
        scope.keys = self.keys(select, &scope)?;
        if scope.aggregates.get() > 0 {
            return Err(refusal("An aggregate cannot stand in WHERE, ON or GROUP BY. Use HAVING, or a subquery."));
        }
        scope.loose.take();

        let fields = self.projection(select, &scope)?;
        let having = Vec::from_iter(select.having.as_ref().map(|filter| self.condition(filter, &scope)).transpose()?);
        let mut sorted = Vec::new();
        for order in orders {
            let (collation, by) = match output(&order.expr, &fields)? {
                Some(nth) => (fields[nth].value.collation(), (nth + 1).to_string()),
                None => self.expr(&order.expr, &scope).map(|value| (value.collation(), value.sql))?,
            };
            let is_shown = by.parse::<usize>().is_ok() || fields.iter().any(|field| field.value.sql == by);
            if !is_shown && select.distinct == Some(Distinct::Distinct) {
                return Err(refusal(format!(
                    "With DISTINCT, {} must be among the columns to order by it.",
                    shown(&order.expr)
                )));
            }
            sorted.push(format!("{by}{collation} {}", direction(order)?));
        }
        let is_grouped = !scope.keys.is_empty() || scope.aggregates.get() > 0 || !having.is_empty();
        if let Some(loose) = scope.loose.borrow().first().filter(|_| is_grouped) {
            let name = super::name(&loose.name);
            return Err(refusal(format!(
                "{name} has many values in a group. Add it to GROUP BY, or put it in an aggregate such as sum({name}) or max({name})."
            )));
        }
        let earlier = self.probes.len();
        self.probe_joins(&from, &scope);
        // An outer sum counts a joined row again only if this passes it on as often as the join made it.
        let merges = is_grouped || select.distinct.is_some();
        for (nth, probe) in self.probes.iter_mut().enumerate() {
            let About::Join(join) = &mut probe.about else { continue };
            let is_passed_on = |own: &(usize, usize)| fields.iter().any(|field| field.value.origin == Some(*own));
            join.right_origins.retain(|own| if is_passed_on(own) { !merges } else { nth < earlier });
        }
        let distinct = if select.distinct == Some(Distinct::Distinct) { "DISTINCT " } else { "" };
        let clauses = [("WHERE", &filter), ("GROUP BY", &scope.keys), ("HAVING", &having), ("ORDER BY", &sorted)];
        let clauses: String = clauses.iter().map(|(keyword, parts)| clause(keyword, parts)).collect();
        Ok(Rows { sql: format!("SELECT {distinct}{}{}{clauses}", listed(&fields), from.sql), fields })
    }

    fn keys(&mut self, select: &Select, scope: &Scope) -> AppResult<Vec<String>> {
        let keys = match &select.group_by {
            GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => keys,
            other => return Err(unsupported(other)),
        };
        let mut written = Vec::new();
        for key in keys {
            let value = match place(key, select.projection.len())?.map(|nth| &select.projection[nth]) {
                Some(SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. }) => {
                    self.aliased(expr, scope)?
                }
                Some(other) => return Err(unsupported(&format!("GROUP BY {other}"))),
                None => self.expr(key, scope)?,
            };
            if let Expr::Identifier(name) = key
                && let Some(renamed) = scope.alias(&name.value)
            {
                let aggregates = scope.aggregates.get();
                let other = self.aliased(renamed, scope)?;
                if scope.aggregates.replace(aggregates) == aggregates && other.sql != value.sql {
                    return Err(refusal(format!(
                        "In GROUP BY, {} can mean the column or the alias. Give the alias another name.",
                        shown(key)
                    )));
                }
            }
            written.push(value.sql);
        }
        Ok(written)
    }

    fn projection(&mut self, select: &Select, scope: &Scope) -> AppResult<Vec<Field>> {
        let mut fields = Vec::new();
        for item in &select.projection {
            let table = match item {
                SelectItem::ExprWithAlias { expr, alias } => {
                    fields.push(Field::new(&alias.value, self.expr(expr, scope)?));
                    continue;
                }
                SelectItem::UnnamedExpr(expr) => {
                    self.check_is_no_column(expr, scope)?;
                    let value = self.expr(expr, scope)?;
                    fields.push(Field::new(heading(expr, scope), value));
                    continue;
                }
                SelectItem::Wildcard(options) if options.to_string().is_empty() => None,
                SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), options)
                    if options.to_string().is_empty() =>
                {
                    name.0.last().and_then(|part| part.as_ident())
                }
                other => return Err(unsupported(other)),
            };
            let before = fields.len();
            for (nth, relation) in scope.relations.iter().enumerate() {
                let is_meant = |field: &&Field| match table {
                    Some(table) => {
                        names::is_same(&relation.name, &table.value)
                            && !field.is_shared
                            && (field.is_open || field.name != super::ROW_NUMBER)
                    }
                    None => field.is_open,
                };
                fields.extend(
                    relation
                        .fields
                        .iter()
                        .filter(is_meant)
                        .map(|field| Field::new(&field.name, self.take(scope, nth, field))),
                );
            }
            if fields.len() == before {
                return Err(refusal(format!("{} names no table of this FROM.", shown(item))));
            }
        }
        if fields.is_empty() { Err(refusal("The SELECT has no columns.")) } else { Ok(fields) }
    }

    /// A query in an expression. It is worked out for each outer row.
    pub(super) fn subquery(&mut self, query: &Query, scope: &Scope) -> AppResult<Rows> {
        let was_dependent = std::mem::replace(&mut self.is_dependent, true);
        let rows = self.query(query, Some(scope));
        self.is_dependent = was_dependent;
        rows
    }

    pub(super) fn one_column(&mut self, query: &Query, scope: &Scope) -> AppResult<Typed> {
        match self.subquery(query, scope)? {
            Rows { sql, fields } if fields.len() == 1 => {
                Ok(Typed { is_percent: fields[0].value.is_percent, ..Typed::new(sql, fields[0].value.kind) })
            }
            _ => Err(refusal(format!("{} must give one column.", shown(query)))),
        }
    }
}

/// A column keeps its own spelling, and anything else is headed as it was written.
fn heading(expr: &Expr, scope: &Scope) -> String {
    let field = match expr {
        Expr::Identifier(name) => scope.field(None, &name.value).ok().flatten(),
        Expr::CompoundIdentifier(parts) if parts.len() == 2 => {
            scope.field(Some(&parts[0].value), &parts[1].value).ok().flatten()
        }
        _ => None,
    };
    field.map_or_else(
        || crate::domain::text::shorten(&expr.to_string().replace('"', ""), 60),
        |(_, field)| field.name.clone(),
    )
}

fn check_clauses(select: &Select) -> AppResult<()> {
    let Select {
        top,
        exclude,
        into,
        prewhere,
        qualify,
        lateral_views,
        connect_by,
        cluster_by,
        distribute_by,
        sort_by,
        ..
    } = select;
    let lists = lateral_views.len() + connect_by.len() + cluster_by.len() + distribute_by.len() + sort_by.len();
    if qualify.is_some() || matches!(select.distinct, Some(Distinct::On(_))) {
        Err(refusal("Tandem's SQL has no QUALIFY or DISTINCT ON. Filter on row_number() OVER (…) in an outer query."))
    } else if into.is_some() {
        Err(refusal("A query only reads. Leave out INTO."))
    } else if top.is_some() || exclude.is_some() || prewhere.is_some() || lists > 0 {
        Err(unsupported(select))
    } else {
        Ok(())
    }
}
