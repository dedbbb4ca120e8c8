//! Putting other tables into a query, and leaving the rest as its writer set it out.

use sqlparser::dialect::PostgreSqlDialect;
use sqlparser::tokenizer::{Location, Token, Tokenizer};

/// Each pair is a table's old name and its new one. `None` where one of these may also mean something else, as the
/// names of the `columns` do.
pub fn with_tables_renamed(sql: &str, names: &[(&str, &str)], columns: &[&str]) -> Option<String> {
    let tokens = Tokenizer::new(&PostgreSqlDialect {}, sql).tokenize_with_location().ok()?;
    let (mut chars, mut reached) = (sql.chars(), Location::new(1, 1));
    let mut up_to = |place: Location| {
        let mut text = String::new();
        while let Some(c) = (reached < place).then(|| chars.next()).flatten() {
            reached = if c == '\n' {
                Location::new(reached.line + 1, 1)
            } else {
                Location::new(reached.line, reached.column + 1)
            };
            text.push(c);
        }
        text
    };
    let mut renamed = String::new();
    for token in tokens {
        let written = up_to(token.span.end);
        let word = if let Token::Word(word) = &token.token { word.value.to_lowercase() } else { String::new() };
        match names.iter().find(|(old, _)| *old == word) {
            Some(_) if columns.iter().any(|column| column.to_lowercase() == word) => return None,
            Some((_, new)) => renamed += &super::name(new),
            None if names.iter().any(|(_, new)| *new == word) => return None,
            None => renamed += &written,
        }
    }
    Some(renamed)
}

#[test]
fn tables_are_renamed_together_and_texts_and_comments_stay() {
    let months = [("m11", "m12"), ("m10", "m11")];
    assert_eq!(
        with_tables_renamed("SELECT M11.n, 'é''m11' -- m10\r\nFROM m11,\n  \"m10\"", &months, &["n"]).unwrap(),
        "SELECT m12.n, 'é''m11' -- m10\r\nFROM m12,\n  m11"
    );
    assert_eq!(with_tables_renamed("SELECT m11 FROM m11", &months, &["M11"]), None);
    assert_eq!(with_tables_renamed("WITH m12 AS (SELECT 1) SELECT * FROM m11, m12", &months, &[]), None);
}
