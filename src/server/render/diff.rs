//! What differs between two versions: of an artifact by line, and of the document by word.

use std::time::{Duration, Instant};

use similar::TextDiff;

use super::link_names;
use crate::domain::artifact::files::File;
use crate::domain::artifact::{Artifact, DiffLine, data};
use crate::domain::data::query::Source;
use crate::domain::data::table;
use crate::domain::document::diff::{self, Piece};
use crate::domain::document::tables;

const CONTEXT_LINES: usize = 3;
const NO_SETTINGS: [&str; 4] = ["data", "columns", "rows", "source"];

pub fn of_documents(old: &str, new: &str, context: usize) -> Vec<Piece> {
    let named = link_names::in_both([old, new]);
    // As a paragraph, a row is still paired by itself.
    let plain = named.each_ref().map(|text| tables::in_words(text, "\n"));
    // Where only a table's marks differ, they are what there is to see.
    let [old, new] = if plain[0] == plain[1] { named } else { plain };
    diff::pieces(&old, &new, context)
}

/// File by file, where either has several.
pub fn of_versions(old: &Artifact, new: &Artifact) -> Vec<Vec<DiffLine>> {
    let (mut old, new, deadline) = (texts(old), texts(new), Instant::now() + Duration::from_secs(1));
    let (are_named, mut all) = (old.len() + new.len() > 2, Vec::new());
    // Where it starts has a name only once there are several.
    if new.iter().all(|file| file.path != old[0].path) && old.iter().all(|file| file.path != new[0].path) {
        old[0].path.clone_from(&new[0].path);
    }
    let gone = old.iter().filter(|file| new.iter().all(|other| other.path != file.path));
    for path in new.iter().chain(gone).map(|file| &file.path) {
        let [old, new] =
            [&old, &new].map(|all| all.iter().find(|file| file.path == *path).map_or("", |file| &file.text));
        let mut hunks = hunks(old, new, deadline);
        if let Some(first) = hunks.first_mut().filter(|_| are_named) {
            first.insert(0, DiffLine { old: None, new: None, text: path.clone() });
        }
        all.append(&mut hunks);
    }
    all
}

/// Its files, and its data with a row on each line.
fn texts(artifact: &Artifact) -> Vec<File> {
    let whole = || vec![File::new("", &of_figure(artifact).unwrap_or_else(|| artifact.source()))];
    let mut all = artifact.files().map_or_else(whole, |files| files.all);
    for (name, table) in data::tables(artifact) {
        let rows = [&table["columns"]].into_iter().chain(table["rows"].as_array().into_iter().flatten());
        all.push(File { path: format!("tandem.data.{name}"), text: rows.map(|row| format!("{row}\n")).collect() });
    }
    all
}

/// A chart's or a table's settings, rows and query, each on lines of its own.
fn of_figure(artifact: &Artifact) -> Option<String> {
    let table = artifact.kind().filter(|kind| kind.is_data()).and_then(|_| artifact.cells())?;
    let mut lines = vec![format!("kind: {}", artifact.artifact_type.replace('_', " "))];
    let settings = artifact.payload.as_object()?.iter().filter(|(key, _)| !NO_SETTINGS.contains(&key.as_str()));
    lines.extend(settings.map(|(key, value)| format!("{}: {}", key.replace('_', " "), table::text(value))));
    lines.push(table.columns.join(" | "));
    lines.extend(table.rows.iter().map(|row| row.iter().map(table::text).collect::<Vec<_>>().join(" | ")));
    if let Some(source) = Source::of(&artifact.payload) {
        lines.push(source.caption());
        lines.extend(source.query.sql.into_iter().chain(source.notes));
    }
    Some(lines.join("\n") + "\n")
}

/// Past its deadline the diff is coarser, and still right.
fn hunks(old: &str, new: &str, deadline: Instant) -> Vec<Vec<DiffLine>> {
    let diff = TextDiff::configure().deadline(deadline).diff_lines(old, new);
    let line = |change: similar::Change<&str>| DiffLine {
        old: change.old_index().map(|index| index + 1),
        new: change.new_index().map(|index| index + 1),
        text: change.value().trim_end_matches(['\r', '\n']).to_owned(),
    };
    let hunk = |ops: &Vec<_>| ops.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect();
    diff.grouped_ops(CONTEXT_LINES).iter().map(hunk).collect()
}

#[test]
fn a_table_is_compared_by_its_cells() {
    let old = "Sales\n\n| Shop | Sold |\n|---|---|\n| Quay | 4 |\n| Mill | 9 |\n\n```\n| a |\n```";
    let read = |new: &str| {
        let words = |piece| match piece {
            Piece::Same(text) => text,
            Piece::Removed(text) => format!("[-{text}]"),
            Piece::Added(text) => format!("[+{text}]"),
            Piece::Skipped => "…".into(),
        };
        of_documents(old, new, 400).into_iter().map(words).collect::<String>().replace("\n\n", "\n")
    };
    assert_eq!(read(&old.replace('4', "5")), "Sales\nShop · Sold\nQuay · [-4][+5]\nMill · 9\n\n```\n| a |\n```");
    assert!(read(&old.replace("Mill", "**Mill** Lane")).replace(['[', '+', ']'], "").contains("**Mill** Lane · 9"));
    assert!(read(&old.replace("---|\n", "--:|\n")).contains("[+"));
}
