//! Whether a query has turned a fraction into percent itself.

use std::ops::ControlFlow;

use sqlparser::ast::{BinaryOperator, Expr, SelectItem, Visit, visit_expressions};

/// Where a query multiplies by 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hundredfold {
    InColumn,
    /// A column may have it from an inner query.
    Elsewhere,
    Nowhere,
}

/// Of one query.
#[derive(Default)]
pub struct Scaling {
    columns: Vec<String>,
    is_inside: bool,
}

impl Scaling {
    pub fn of(sql: Option<&str>) -> Self {
        let Some(Ok(query)) = sql.filter(|sql| sql.contains('*')).map(super::parse) else { return Self::default() };
        let scaled = |item: &SelectItem| match item {
            SelectItem::ExprWithAlias { expr, alias } if scales(expr) => Some(alias.value.clone()),
            _ => None,
        };
        let select = query.body.as_select();
        Self {
            columns: select.iter().flat_map(|select| &select.projection).filter_map(scaled).collect(),
            is_inside: scales(&query.with) || select.is_none_or(|select| scales(&select.from)) && scales(&query.body),
        }
    }

    pub fn of_column(&self, name: &str) -> Hundredfold {
        match self.columns.iter().any(|column| column.eq_ignore_ascii_case(name)) {
            true => Hundredfold::InColumn,
            false if self.is_inside => Hundredfold::Elsewhere,
            false => Hundredfold::Nowhere,
        }
    }
}

/// `round(x * 100) / 100` does not.
fn scales(part: &impl Visit) -> bool {
    let is_hundred =
        |expr: &Expr| expr.to_string().split("::").next().and_then(|digits| digits.parse().ok()) == Some(100.0);
    let mut times = 0;
    _ = visit_expressions(part, |expr| {
        times += match expr {
            Expr::BinaryOp { left, op: BinaryOperator::Multiply, right } if is_hundred(left) || is_hundred(right) => 1,
            Expr::BinaryOp { op: BinaryOperator::Divide, right, .. } if is_hundred(right) => -1,
            _ => 0,
        };
        ControlFlow::<()>::Continue(())
    });
    times > 0
}

#[test]
fn a_factor_of_100_is_found_in_its_column_or_in_an_inner_query() {
    for (sql, expected) in [
        (r#"SELECT round((n - o) / o * 100, 1) AS "Growth" FROM t"#, Hundredfold::InColumn),
        ("SELECT 100.0::numeric * n / o AS growth FROM t", Hundredfold::InColumn),
        ("WITH g AS (SELECT 100 * n / o AS g FROM t) SELECT g AS Growth FROM g", Hundredfold::Elsewhere),
        ("SELECT g AS Growth FROM (SELECT 100 * n / o AS g FROM t) inner_one", Hundredfold::Elsewhere),
        ("SELECT n / o AS Growth, n * 100 AS Cents FROM t", Hundredfold::Nowhere),
        ("SELECT round(n / o * 100) / 100 AS Growth FROM t", Hundredfold::Nowhere),
    ] {
        assert_eq!(Scaling::of(Some(sql)).of_column("Growth"), expected, "{sql}");
    }
}
