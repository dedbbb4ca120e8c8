//! The functions of many rows: aggregates, and windows.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use sqlparser::ast::{
    DuplicateTreatment, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments,
    NamedWindowExpr, OrderByExpr, OrderBySort, WindowFrameBound, WindowFrameUnits, WindowSpec, WindowType,
};

use super::calls::wrong_count;
use super::expressions::{joined, whole};
use super::operators::interval;
use super::probes::About;
use super::scope::{Loose, Scope};
use super::select::direction;
use super::types::{Type, Typed, unified};
use super::{Compiler, refusal, shown, unsupported};
use crate::domain::data::date::DAY;
use crate::domain::error::AppResult;
use crate::server::dataset::engine::{OF_ONE, OF_TWO};

const RANKS: [&str; 5] = ["row_number", "rank", "dense_rank", "percent_rank", "cume_dist"];
const OTHER_WINDOWS: [&str; 6] = ["ntile", "lag", "lead", "first_value", "last_value", "nth_value"];
const AGGREGATES: [&str; 12] = [
    "count",
    "sum",
    "avg",
    "min",
    "max",
    "median",
    "percentile_cont",
    "percentile_disc",
    "mode",
    "string_agg",
    "bool_and",
    "bool_or",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    let statistics = OF_ONE.iter().chain(&OF_TWO).map(|(name, _)| *name);
    RANKS.into_iter().chain(OTHER_WINDOWS).chain(AGGREGATES).chain(statistics)
}

struct Call<'a> {
    name: &'a str,
    arguments: Vec<&'a Expr>,
    is_distinct: bool,
    /// Inside its brackets, or `WITHIN GROUP`.
    orders: &'a [OrderByExpr],
}

impl<'a> Call<'a> {
    fn of(name: &'a str, function: &'a Function) -> AppResult<Self> {
        let mut call = Self { name, arguments: Vec::new(), is_distinct: false, orders: &function.within_group };
        let list = match &function.args {
            _ if function.null_treatment.is_some() || function.parameters != FunctionArguments::None => {
                return Err(unsupported(function));
            }
            FunctionArguments::None => return Ok(call),
            FunctionArguments::List(list) => list,
            FunctionArguments::Subquery(_) => return Err(unsupported(function)),
        };
        call.is_distinct = list.duplicate_treatment == Some(DuplicateTreatment::Distinct);
        for argument in &list.args {
            match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => call.arguments.push(expr),
                FunctionArg::Unnamed(FunctionArgExpr::Wildcard) if name == "count" => {}
                other => return Err(unsupported(&format!("{name}({other})"))),
            }
        }
        for clause in &list.clauses {
            let FunctionArgumentClause::OrderBy(orders) = clause else { return Err(unsupported(clause)) };
            call.orders = orders;
        }
        Ok(call)
    }
}

impl Compiler<'_> {
    pub(super) fn function(&mut self, function: &Function, scope: &Scope) -> AppResult<Typed> {
        let written = function.name.to_string().to_lowercase();
        let name = match &*written {
            "mean" => "avg",
            "stdev" => "stddev",
            "every" => "bool_and",
            "group_concat" => "string_agg",
            name => name,
        };
        // Around an aggregate, `coalesce` fills in none of its rows.
        let fills = ["coalesce", "ifnull"].contains(&name) || (self.expects_gaps && names().all(|known| known != name));
        let outer = std::mem::replace(&mut self.expects_gaps, fills);
        let value = self.called(name, function, scope);
        self.expects_gaps = outer;
        value
    }

    fn called(&mut self, name: &str, function: &Function, scope: &Scope) -> AppResult<Typed> {
        let call = Call::of(name, function)?;
        if names().all(|known| known != name) {
            let value = self.scalar(name, &call.arguments, scope)?;
            let is_plain =
                function.over.is_none() && function.filter.is_none() && !call.is_distinct && call.orders.is_empty();
            return if is_plain {
                Ok(value)
            } else {
                Err(refusal(format!("{name} is no aggregate. Put the aggregate and its OVER inside it.")))
            };
        }
        let (loose, aggregates) = (scope.loose.borrow().len(), scope.aggregates.get());
        let is_window = RANKS.contains(&name) || OTHER_WINDOWS.contains(&name);
        let mut value = if is_window { self.window_call(&call, scope)? } else { self.aggregate(&call, scope)? };
        if !(is_window || call.is_distinct || ["min", "max"].contains(&name)) {
            scope
                .weighed
                .borrow_mut()
                .push(only_relation(&scope.loose.borrow()[loose..]).filter(|_| function.over.is_none()));
        }
        if !is_window && name != "count" {
            self.check_cells(name, loose, scope)?;
        }
        if let Some(filter) = &function.filter {
            value.sql += &format!(" FILTER (WHERE {})", self.condition(filter, scope)?);
        }
        match &function.over {
            Some(window) => {
                let (over, key) = self.window(window, scope)?;
                value.sql += &format!(" OVER ({over})");
                let may_be_month = |key: &Typed| {
                    // Who reaches for the key itself is measuring the steps.
                    matches!(key.kind, Type::Date { .. } | Type::Text)
                        && !value.sql.starts_with(&format!("{name}({},", key.sql))
                };
                if let Some(Typed { sql: key, .. }) =
                    key.filter(may_be_month).filter(|_| ["lag", "lead"].contains(&name))
                {
                    let id = BuildHasherDefault::<DefaultHasher>::default().hash_one(&over) >> 1;
                    value.sql = format!("watch_steps({}, {id}, {key}, lag({key}) OVER ({over}))", value.sql);
                }
            }
            None if is_window => return Err(refusal(format!("{name} needs OVER (ORDER BY …)."))),
            None if scope.aggregates.replace(aggregates + 1) > aggregates => {
                return Err(refusal(format!(
                    "{} has an aggregate inside an aggregate. Add OVER (), or use a subquery.",
                    shown(function)
                )));
            }
            None => scope.loose.borrow_mut().truncate(loose),
        }
        Ok(Typed::new(format!("({})", value.sql), value.kind))
    }

    /// Of the columns that an aggregate has just named.
    fn check_cells(&mut self, name: &str, from: usize, scope: &Scope) -> AppResult<()> {
        let named = &scope.loose.borrow()[from..];
        let mut columns = named
            .iter()
            .filter_map(|loose| loose.origin)
            .map(|(dataset, nth)| &self.datasets[dataset].shape.columns[nth]);
        if let Some(column) = columns.find(|column| !column.mixed_units.is_empty()) {
            return Err(refusal(format!(
                "There is no {name} of {:?}, which mixes {}. It can be allowed under the file in the Data tab.",
                column.name,
                column.mixed_units.join(" and ")
            )));
        }
        let Some(summed) = only_relation(named).filter(|_| name == "sum") else { return Ok(()) };
        scope.summed.borrow_mut().push(summed);
        // The join may be in a query that this one reads.
        for probe in self.probes.iter_mut().filter(|_| !scope.relations[summed].is_stored) {
            let About::Join(join) = &mut probe.about else { continue };
            let is_of_right = |loose: &Loose| loose.origin.is_some_and(|own| join.right_origins.contains(&own));
            join.is_right_summed |= named.iter().all(is_of_right);
        }
        Ok(())
    }

    fn aggregate(&mut self, call: &Call, scope: &Scope) -> AppResult<Typed> {
        let Call { name, arguments, is_distinct, orders } = call;
        let (name, distinct) = (*name, if *is_distinct { "DISTINCT " } else { "" });
        arguments.iter().try_for_each(|argument| self.check_is_no_column(argument, scope))?;
        let is_among = |statistics: &[(&str, _)]| statistics.iter().any(|(known, _)| *known == name);
        let (function, written, kind) = match (name, &arguments[..], orders) {
            ("count", [], []) => (name, "*".into(), Type::Number),
            ("count", [of], []) => (name, self.expr(of, scope)?.sql, Type::Number),
            ("min" | "max", [of], []) => {
                self.expr(of, scope).map(|value| (name, format!("{}{}", value.sql, value.collation()), value.kind))?
            }
            ("min" | "max", [_, _, ..], _) => {
                return Err(refusal(format!("{name} takes one column. For several values, use least or greatest.")));
            }
            ("bool_and", [of], []) => ("min", self.condition(of, scope)?, Type::Boolean),
            ("bool_or", [of], []) => ("max", self.condition(of, scope)?, Type::Boolean),
            ("mode", [], [OrderByExpr { expr: of, .. }]) | ("mode", &[of], []) => {
                self.expr(of, scope).map(|value| ("commonest", value.sql, value.kind))?
            }
            ("median", [of], []) => {
                self.measurable(of, scope).map(|value| ("quantile_cont", format!("{}, 0.5", value.sql), value.kind))?
            }
            ("percentile_cont" | "percentile_disc", &[share], [OrderByExpr { expr: of, .. }])
            | ("percentile_cont" | "percentile_disc", &[of, share], []) => {
                let (value, share) = (self.measurable(of, scope)?, self.typed(share, Type::Number, scope)?.sql);
                let function = if name == "percentile_cont" { "quantile_cont" } else { "quantile_disc" };
                if orders.iter().any(|order| order.options.sort == Some(OrderBySort::Desc)) {
                    return Err(refusal(format!("Order {name} from the lowest up, and give 1 less the share.")));
                }
                (function, format!("{}, {share}", value.sql), value.kind)
            }
            ("string_agg", [of, between @ ..], _) if between.len() < 2 => {
                let between = between
                    .first()
                    .map(|between| self.typed(between, Type::Text, scope))
                    .transpose()?
                    .map_or("','".into(), |text| text.sql);
                let (text, (orders, _)) = (self.expr(of, scope)?.as_text(), self.orders(orders, scope)?);
                // SQLite takes no separator beside DISTINCT, so each text brings its own.
                let sql = match is_distinct {
                    true => format!(
                        "replace(replace(group_concat(DISTINCT {text} || char(1){orders}) || ',', char(1) || ',', char(1)), char(1), {between})"
                    ),
                    false => return Ok(Typed::new(format!("group_concat({text}, {between}{orders})"), Type::Text)),
                };
                return Ok(Typed::new(format!("left_part({sql}, length({sql}) - length({between}))"), Type::Text));
            }
            (_, [of], []) if ["sum", "avg"].contains(&name) || is_among(&OF_ONE) => {
                (name, self.typed(of, Type::Number, scope)?.sql, Type::Number)
            }
            (_, [y, x], []) if is_among(&OF_TWO) => (
                name,
                joined(&[self.typed(y, Type::Number, scope)?, self.typed(x, Type::Number, scope)?]),
                Type::Number,
            ),
            _ => return Err(wrong_count(name, arguments.len())),
        };
        Ok(Typed::new(format!("{function}({distinct}{written})"), kind))
    }

    fn measurable(&mut self, expr: &Expr, scope: &Scope) -> AppResult<Typed> {
        let value = self.expr(expr, scope)?;
        if matches!(value.kind, Type::Date { .. }) { Ok(value) } else { value.into_a(Type::Number, expr) }
    }

    fn window_call(&mut self, Call { name, arguments, .. }: &Call, scope: &Scope) -> AppResult<Typed> {
        let (written, kind) = match (*name, &arguments[..]) {
            (_, []) if RANKS.contains(name) => (String::new(), Type::Number),
            ("ntile", [count]) => (whole(count)?.to_string(), Type::Number),
            ("first_value" | "last_value", [of]) => self.expr(of, scope).map(|value| (value.sql, value.kind))?,
            ("lag" | "lead" | "nth_value", [of, rest @ ..]) if rest.len() <= 2 => {
                let (values, kind) = unified(self.each([*of].into_iter().chain(rest.get(1).copied()), scope)?)?;
                let count = rest.first().map_or(Ok(1), |count| whole(count))?.to_string();
                let mut written: Vec<_> = values.into_iter().map(|value| value.sql).collect();
                written.insert(1, count);
                (written.join(", "), kind)
            }
            _ => return Err(wrong_count(name, arguments.len())),
        };
        Ok(Typed::new(format!("{name}({written})"), kind))
    }

    /// With their keys.
    fn orders(&mut self, orders: &[OrderByExpr], scope: &Scope) -> AppResult<(String, Vec<Typed>)> {
        let values = self.each(orders.iter().map(|order| &order.expr), scope)?;
        let keys: Vec<_> = values.into_iter().map(|(value, _)| value).collect();
        // After a date or a month's number, a month's name decides nothing. After a year it does.
        let watched = |(nth, key): (usize, &Typed)| match key.kind {
            Type::Text if keys[..nth].iter().all(|earlier| earlier.sql.contains("date_part('year'")) => {
                format!("watch_order({}){}", key.sql, key.collation())
            }
            _ => key.sql.clone() + key.collation(),
        };
        let written = keys
            .iter()
            .enumerate()
            .map(watched)
            .zip(orders)
            .map(|(key, order)| Ok(format!("{key} {}", direction(order)?)));
        let written = written.collect::<AppResult<Vec<_>>>()?.join(", ");
        Ok((if written.is_empty() { written } else { format!(" ORDER BY {written}") }, keys))
    }

    /// With the key that orders it, if it has only one.
    fn window(&mut self, window: &WindowType, scope: &Scope) -> AppResult<(String, Option<Typed>)> {
        let WindowSpec { partition_by, order_by, window_frame, .. } = written_out(window, scope)?;
        let parts: Vec<_> = self.each(&partition_by, scope)?.into_iter().map(|(value, _)| value).collect();
        let (orders, mut keys) = self.orders(&order_by, scope)?;
        let (kind, key) = (keys.first().map(|key| key.kind), keys.pop().filter(|_| keys.is_empty()));
        let mut sql = if parts.is_empty() { orders } else { format!("PARTITION BY {}{orders}", joined(&parts)) };
        let Some(frame) = window_frame else { return Ok((sql, key)) };
        let distance = |by: &Expr| match (frame.units, kind, by) {
            (WindowFrameUnits::Range, Some(Type::Date { .. }), Expr::Interval(by)) => match interval(by)? {
                (0.0, seconds) => Ok(format!("{seconds:?}")),
                _ => Err(refusal(
                    "A RANGE cannot be in months, which differ in length. Give days, or group by month and use ROWS.",
                )),
            },
            (WindowFrameUnits::Range, Some(Type::Date { .. }), days) => Ok(format!("{:?}", whole(days)? as f64 * DAY)),
            (WindowFrameUnits::Range, Some(Type::Text), _) => {
                Err(refusal("A RANGE needs an order by a number or a date. Use ROWS."))
            }
            _ => Ok(whole(by)?.to_string()),
        };
        let bound = |bound: &WindowFrameBound| match bound {
            WindowFrameBound::Preceding(Some(by)) => distance(by).map(|by| format!("{by} PRECEDING")),
            WindowFrameBound::Following(Some(by)) => distance(by).map(|by| format!("{by} FOLLOWING")),
            fixed => Ok(fixed.to_string()),
        };
        let end = frame.end_bound.as_ref().unwrap_or(&WindowFrameBound::CurrentRow);
        sql += &format!(" {} BETWEEN {} AND {}", frame.units, bound(&frame.start_bound)?, bound(end)?);
        Ok((sql, key))
    }
}

fn only_relation(named: &[Loose]) -> Option<usize> {
    named.first().map(|first| first.relation).filter(|first| named.iter().all(|loose| loose.relation == *first))
}

/// With the parts of the named window that it builds on.
fn written_out(window: &WindowType, scope: &Scope) -> AppResult<WindowSpec> {
    let mut own = match window {
        WindowType::WindowSpec(spec) => spec.clone(),
        WindowType::NamedWindow(name) => WindowSpec {
            window_name: Some(name.clone()),
            partition_by: Vec::new(),
            order_by: Vec::new(),
            window_frame: None,
        },
    };
    for _ in 0..=scope.windows.len() {
        let Some(name) = own.window_name.take() else { return Ok(own) };
        let named = scope.windows.iter().find(|named| named.0.value.eq_ignore_ascii_case(&name.value));
        let Some(NamedWindowExpr::WindowSpec(base)) = named.map(|named| &named.1) else { break };
        own.window_name.clone_from(&base.window_name);
        own.partition_by.splice(..0, base.partition_by.clone());
        own.order_by.splice(..0, base.order_by.clone());
        own.window_frame = own.window_frame.or(base.window_frame.clone());
    }
    Err(refusal(format!("{} names a window that the query does not define.", shown(window))))
}
