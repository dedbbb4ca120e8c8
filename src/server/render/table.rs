//! A table as HTML that needs no script, as markdown, and as a CSV file.

use serde_json::Value;

use crate::domain::data::table::{Table, text};
use crate::domain::error::AppResult;
use crate::domain::text::markdown::literal;
use crate::domain::text::{counted_large, escape_html};
use crate::server::runtime::internal;

/// `table` may be only the first of `all_rows`.
pub fn html(table: &Table, all_rows: usize, most_rows: usize) -> String {
    let classes: Vec<_> =
        (0..table.columns.len()).map(|nth| if table.is_numeric(nth) { " class=\"number\"" } else { "" }).collect();
    let row = |tag: &str, cells: Vec<String>| {
        let cell = |(text, class): (&String, &&str)| format!("<{tag}{class}>{}</{tag}>", escape_html(text));
        format!("<tr>{}</tr>", cells.iter().zip(&classes).map(cell).collect::<String>())
    };
    let body: String = table.shown().take(most_rows).map(|cells| row("td", cells)).collect();
    let more = all_rows.saturating_sub(most_rows.min(table.rows.len()));
    let more = if more > 0 {
        format!("<p class=\"hint\">And {}.</p>", counted_large(more, "more row"))
    } else {
        String::new()
    };
    format!(
        "<table tabindex=\"0\"><thead>{}</thead><tbody>{body}</tbody></table>{more}",
        row("th", table.columns.clone())
    )
}

pub fn markdown(table: &Table, most_rows: usize) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = (0..table.columns.len()).map(|nth| if table.is_numeric(nth) { "---:" } else { "---" }.into()).collect();
    let rows = table.shown().take(most_rows).map(|row| row.iter().map(|cell| literal(cell)).collect());
    [table.columns.iter().map(|name| literal(name)).collect(), rule].into_iter().chain(rows).map(line).collect()
}

/// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
fn inert(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    format!("{}{text}", if is_formula && !is_number { "'" } else { "" })
}

pub fn csv(table: &Table) -> AppResult<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(table.columns.iter().map(|name| inert(name))).map_err(internal)?;
    for row in &table.rows {
        writer.write_record(row.iter().map(|cell: &Value| inert(&text(cell)))).map_err(internal)?;
    }
    let bytes = writer.into_inner().map_err(internal)?;
    // Without the mark, Excel reads UTF-8 in the machine's own code page.
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}
