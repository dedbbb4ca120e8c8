//! SQLite, with nothing in it but the cells that it is sent. Its limit on memory is for a whole process, so it runs in a
//! child of our own binary, which reads a job and its cells, and prints the answer.

mod dates;
mod months;
mod scalars;
mod statistics;
mod sum;
mod table;
pub mod wire;

use std::collections::BTreeSet;
use std::io::BufRead;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use dates::{DATE_PARTS, DATE_UNITS};
pub use scalars::IN_HOURS;
pub use statistics::{OF_ONE, OF_TWO};

use crate::domain::limits::{MB, QUERY_MEGABYTES, QUERY_SECONDS};

/// The hidden command that runs [`serve`].
pub const COMMAND: &str = "answer-query";
/// What is left of the memory for our own functions and the answer.
const SPARE_MB: usize = 48;
const PROBE_TIME: Duration = Duration::from_secs(6);

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub tables: Vec<wire::Table>,
    /// The first is the query. The others are about it.
    pub statements: Vec<Statement>,
}

#[derive(Serialize, Deserialize)]
pub struct Statement {
    pub sql: String,
    pub most_rows: usize,
    /// It is given up when it takes long.
    pub is_probe: bool,
    /// It is run only if the query gave this many rows.
    pub at_rows: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Given {
    pub rows: Vec<Vec<Value>>,
    pub total: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// For each statement. A probe that was given up has none.
    pub results: Vec<Option<Given>>,
    pub notes: Vec<String>,
}

/// What our functions have met on their way.
#[derive(Clone, Default)]
struct Notes(Arc<Mutex<BTreeSet<String>>>);

impl Notes {
    fn add(&self, note: &str) {
        let mut notes = self.0.lock();
        if !notes.contains(note) {
            notes.insert(note.into());
        }
    }

    fn withdraw(&self, note: &str) {
        self.0.lock().remove(note);
    }
}

fn failure(why: String) -> rusqlite::Error {
    rusqlite::Error::UserFunctionError(why.into())
}

/// The whole life of the child.
pub fn serve() -> anyhow::Result<()> {
    let answer = answer(&mut std::io::BufReader::with_capacity(MB, std::io::stdin().lock()))?;
    Ok(serde_json::to_writer(std::io::BufWriter::new(std::io::stdout().lock()), &answer)?)
}

/// The inner error is the query's own fault, in words for its writer.
pub fn answer(input: &mut impl BufRead) -> anyhow::Result<Result<Answer, String>> {
    let (started, mut line, notes) = (Instant::now(), String::new(), Notes::default());
    input.read_line(&mut line)?;
    let Job { tables, statements } = serde_json::from_str(&line)?;
    // Under `memdb`, temporary files are memory too. SQLite sorts nearly twice as fast when it takes them for files.
    let mut db = Connection::open("file:query?vfs=memdb")?;
    db.execute_batch(&format!(
        "PRAGMA hard_heap_limit = {}; PRAGMA temp_store = FILE",
        (QUERY_MEGABYTES - SPARE_MB) * MB
    ))?;
    for (table, columns) in tables.iter().zip(wire::read(&tables, input)?) {
        table::add(&db, table, columns)?;
    }
    scalars::add(&db, &notes)?;
    dates::add(&db)?;
    months::add(&db, &notes)?;
    statistics::add(&db)?;
    sum::add(&db)?;
    seal(&mut db)?;

    let (mut answer, mut probes_end) = (Answer { results: Vec::new(), notes: Vec::new() }, None);
    for Statement { sql, most_rows, is_probe, at_rows } in &statements {
        let first = answer.results.first().and_then(Option::as_ref);
        if at_rows.is_some_and(|rows| first.is_none_or(|first| first.total != rows)) {
            answer.results.push(Some(Given::default()));
            continue;
        } else if *is_probe {
            let latest = started + Duration::from_secs(QUERY_SECONDS as u64 - 2);
            let end = *probes_end.get_or_insert(latest.min(Instant::now() + PROBE_TIME));
            db.progress_handler(10_000, Some(move || Instant::now() > end))?;
        }
        match run(&db, sql, *most_rows) {
            Ok(given) => answer.results.push(Some(given)),
            Err(_) if *is_probe => answer.results.push(None),
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::OutOfMemory) => return Err(error.into()),
            Err(error) => return Ok(Err(explained(error))),
        }
        if answer.results.len() == 1 {
            answer.notes = notes.0.lock().iter().cloned().collect();
        }
    }
    Ok(Ok(answer))
}

/// A second line of defence: the statements are our own writing.
fn seal(db: &mut Connection) -> rusqlite::Result<()> {
    db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, (8 * MB) as i32)?;
    db.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Function { function_name: "load_extension" } => Authorization::Deny,
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Function { .. } | AuthAction::Recursive => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }))
}

fn run(db: &Connection, sql: &str, most_rows: usize) -> rusqlite::Result<Given> {
    let mut statement = db.prepare(sql)?;
    let (width, mut given) = (statement.column_count(), Given::default());
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        given.total += 1;
        let cell = |nth| match row.get_ref(nth)? {
            ValueRef::Integer(whole) => Ok(whole.into()),
            ValueRef::Real(number) if number.is_finite() => Ok(number.into()),
            ValueRef::Real(_) => Err(failure("A number in the result is too large to hold.".into())),
            ValueRef::Text(text) => Ok(String::from_utf8_lossy(text).into()),
            ValueRef::Null | ValueRef::Blob(_) => Ok(Value::Null),
        };
        if given.rows.len() < most_rows {
            given.rows.push((0..width).map(cell).collect::<rusqlite::Result<_>>()?);
        }
    }
    Ok(given)
}

/// Without the statement, which is not the one that its writer knows.
fn explained(error: rusqlite::Error) -> String {
    let why = if let rusqlite::Error::SqlInputError { msg, .. } = error { msg } else { error.to_string() };
    match why {
        _ if why.starts_with("misuse of window") => {
            "A window function can stand only in SELECT and ORDER BY. Work it out in a subquery.".into()
        }
        _ if why.ends_with('.') => why,
        _ => format!("The query failed: {why}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_a_select_runs_even_if_it_gets_this_far() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("out.db").display().to_string();
        let others = ["CREATE TABLE t (a)", "PRAGMA temp_store = MEMORY", "SELECT load_extension('none')"];
        for sql in others
            .map(str::to_owned)
            .into_iter()
            .chain([format!("ATTACH '{file}' AS a"), format!("VACUUM INTO '{file}'")])
        {
            let statement = Statement { sql: sql.clone(), most_rows: 1, is_probe: false, at_rows: None };
            let job = serde_json::to_vec(&Job { tables: Vec::new(), statements: vec![statement] }).unwrap();
            assert!(answer(&mut &job[..]).unwrap().is_err_and(|why| why.contains("authoriz")), "{sql}");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
