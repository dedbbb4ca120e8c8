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

pub fn hundredfold(sql: &str, column: &str) -> Hundredfold {
    let Ok(query) = super::parse(sql) else { return Hundredfold::Nowhere };
    let is_own = |item: &SelectItem| match item {
        SelectItem::ExprWithAlias { expr, alias } => alias.value.eq_ignore_ascii_case(column) && scales(expr),
        _ => false,
    };
    let items = query.body.as_select().map_or(&[][..], |select| &select.projection);
    if items.iter().any(is_own) {
        Hundredfold::InColumn
    } else if scales(&query.with)
        || query.body.as_select().is_none_or(|select| scales(&select.from)) && scales(&query.body)
    {
        Hundredfold::Elsewhere
    } else {
        Hundredfold::Nowhere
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
        assert_eq!(hundredfold(sql, "Growth"), expected, "{sql}");
    }
}
