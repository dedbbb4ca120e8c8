//! What the tools for text artifacts do for a page or a component: its files and its data.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::arguments::is_blank;
use super::{Output, Scope};
use crate::domain::artifact::detect::revision::{is_abridged, is_abridged_prose};
use crate::domain::artifact::files::{self, File, Files};
use crate::domain::artifact::kind::{Form, Kind};
use crate::domain::artifact::{Artifact, data};
use crate::domain::data::query::{Query, Source};
use crate::domain::document::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::{listed, one_line, shorten};
use crate::server::dataset::editions::is_one_name;
use crate::server::work::figures;

const MOST_NAMED: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct GivenFile {
    #[serde(alias = "name", alias = "filename")]
    path: String,
    #[serde(alias = "code")]
    content: String,
}

/// Some models send JSON as a string, and nothing as "" or null.
fn loose<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        blank if is_blank(&blank) => json!([]),
        Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        value => value,
    })
}

/// A list, or an object from paths to texts.
pub fn files<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<GivenFile>, D::Error> {
    let list = match loose(deserializer)? {
        Value::Object(texts) => {
            texts.into_iter().map(|(path, content)| json!({"path": path, "content": content})).collect()
        }
        list => list,
    };
    Vec::deserialize(list).map_err(D::Error::custom)
}

/// An object from names to queries, or a list of queries with their names. A string is SQL.
pub fn queries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Query)>, D::Error> {
    let wrong = || {
        D::Error::custom(
            "`data` takes a query for each name, as in {\"sales\": \"SELECT * FROM sales\"}, and never rows",
        )
    };
    let with_name = |mut query: Value| Some((query.as_object_mut()?.remove("name")?.as_str()?.to_owned(), query));
    let named: Vec<_> = match loose(deserializer)? {
        Value::Object(named) => named.into_iter().collect(),
        Value::Array(list) => list.into_iter().map(with_name).collect::<Option<_>>().ok_or_else(wrong)?,
        _ => return Err(wrong()),
    };
    let read = |(name, query): (String, Value)| match query.get("query").unwrap_or(&query) {
        Value::String(sql) => Ok((name, Query { sql: Some(sql.clone()), ..Query::default() })),
        typed @ Value::Object(_) => Ok((name, Query::deserialize(typed).map_err(D::Error::custom)?)),
        _ => Err(wrong()),
    };
    named.into_iter().map(read).collect()
}

/// The text that a call gives.
pub struct Given {
    kind: Kind,
    /// It has no name. Empty where the files have all.
    content: String,
    files: Vec<File>,
}

impl Given {
    pub fn of(kind: Kind, mut content: String, given: Vec<GivenFile>) -> AppResult<Self> {
        let mut files: Vec<_> = given.iter().map(|file| File::new(&file.path, &file.content)).collect();
        if let Some(listed) = Files::of(kind, &content).filter(|_| files::is_listed(&content)) {
            files.splice(..0, listed.all);
            content.clear();
        }
        files::check(&files)?;
        // Beside all the files, a model fills it with one of them again, or with a word about them.
        let is_idle = !content.contains('<') || files.iter().any(|file| file.text.trim() == content.trim());
        if content.trim().is_empty() || (!files.is_empty() && is_idle) {
            content.clear();
        }
        Ok(Self { kind, content, files })
    }

    /// For comparing it with earlier artifacts.
    pub fn as_it_is(&self) -> String {
        self.files.iter().fold(self.content.clone(), |text, file| text + &file.text)
    }

    /// The whole text, with those of an `earlier` version's files that it leaves as they are. That `may_stay` whole.
    pub fn over(self, earlier: Option<&Artifact>, may_stay: bool) -> AppResult<String> {
        let Self { kind, content, mut files } = self;
        let old = earlier.and_then(Artifact::files);
        if files.is_empty() && content.is_empty() {
            let empty = || AppError::invalid("`content` is empty. Give the artifact's whole text.");
            return old.filter(|_| may_stay).map(|old| old.content()).ok_or_else(empty);
        }
        let has_parts = Files::of(kind, &content).is_some_and(|own| own.are_several());
        // One file goes on as the start of several, unless these have a start of their own.
        let is_added_to = |old: &Files| {
            let with_these = old.clone().with(files.clone());
            content.is_empty()
                && (with_these.missing().len() < old.missing().len() || Files::gathered(kind, files.clone()).is_err())
        };
        let old = old.filter(|old| old.are_several() || is_added_to(old));
        if files.is_empty() && (old.is_none() || has_parts) {
            // In prose, `# Rest of the year` is no comment.
            let abridges = if kind.facts().form == Form::Prose { is_abridged_prose } else { is_abridged };
            let is_part = earlier.and_then(Artifact::content).is_some_and(|was| abridges(&content, was));
            return if is_part { Err(not_whole("it")) } else { Ok(content) };
        }
        let usual = if kind == Kind::React { "App.jsx" } else { "index.html" };
        let path = old.as_ref().map_or(usual, |old| old.path_for(&content));
        let has_it_already = |file: &File| file.path.rsplit('/').next() == path.rsplit('/').next();
        if !content.is_empty() {
            let path = if files.iter().any(has_it_already) { format!("main-{usual}") } else { path.into() };
            files.insert(0, File::new(&path, &content));
        }
        for file in &files {
            let Some(was) = old.as_ref().and_then(|old| Some(&old.all[old.named(&file.path)?])) else { continue };
            let is_another = file.text == content && was.text.contains('<') && !content.contains('<');
            if is_another || is_abridged(&file.text, &was.text) {
                return Err(not_whole(&was.path));
            }
        }
        let whole = match old {
            Some(old) => old.with(files),
            None => Files::gathered(kind, files)?,
        };
        whole.check().map(|()| whole.content())
    }
}

fn not_whole(name: &str) -> AppError {
    AppError::Invalid(format!(
        "Nothing was changed, since that is not the whole of {name}. Write it out in full, with no comment in place of \
         a part, or call edit_artifact. An app's other files go in `files`."
    ))
}

/// With a `path`, the edits are looked for in that file alone.
pub fn edited(content: &str, files: Option<Files>, path: Option<&str>, edits: &[Edit]) -> AppResult<String> {
    let Some((mut files, path)) = files.filter(Files::are_several).zip(path.filter(|path| !path.is_empty())) else {
        return edits::apply(content, edits);
    };
    let Some(nth) = files.named(path) else {
        let paths: Vec<_> = files.all.into_iter().map(|file| file.path).collect();
        return Err(AppError::Invalid(format!(
            "It has no file “{}”. Its files are {}. To add one, call create_artifact with its artifact_id and `files`.",
            shorten(&one_line(path), 80),
            listed(&paths)
        )));
    };
    files.all[nth].text = edits::apply(&files.all[nth].text, edits)?;
    files.check().map(|()| files.content())
}

/// Runs the queries, and keeps what is still used of the `earlier` version's.
pub async fn add_data(
    scope: &Scope<'_>,
    output: &mut Output,
    queries: Vec<(String, Query)>,
    earlier: Option<&Artifact>,
) -> AppResult<()> {
    let Some(draft) = &mut output.artifact else { return Ok(()) };
    let has_new = !queries.is_empty();
    if has_new {
        let tables = figures::app_data(scope.caller, scope.thread, queries).await?;
        let outlines: Map<_, _> = tables.iter().map(|(name, table)| (name.clone(), data::outline(table))).collect();
        let said: Vec<_> = tables.iter().map(|(name, table)| format!("{name} ({})", data::describe(table))).collect();
        output.summary += &format!(" It reads {}.", listed(&said));
        (draft.payload[data::KEY], output.data) = (tables.into(), Some(outlines.into()));
    }
    let Some(earlier) = earlier else { return Ok(()) };
    let tables = draft.payload[data::KEY].as_object().into_iter().flatten();
    let given: BTreeMap<_, _> = tables.filter_map(|(name, table)| Some((name.clone(), Source::of(table)?))).collect();
    let read: Vec<_> = given.values().flat_map(Source::parts).collect();
    data::carry(earlier, &mut draft.payload, has_new);
    let (mut outdated, mut moves) = (Vec::new(), BTreeSet::new());
    for (name, before) in data::sources(earlier) {
        match given.get(name) {
            Some(now) if now.dataset != before.dataset => {
                _ = moves.insert(format!("{} in place of {}", now.dataset, before.dataset))
            }
            None if draft.payload[data::KEY].get(name).is_some() => {
                outdated.extend(caught_up(&before, &read).map(|query| (name.to_owned(), query)))
            }
            _ => {}
        }
    }
    if !moves.is_empty() {
        output.summary += &format!(" It now reads {}.", listed(&Vec::from_iter(moves)));
    }
    for (name, table) in figures::app_data(scope.caller, scope.thread, outdated).await? {
        output.summary += &format!(" {name} was computed again from the same upload.");
        draft.payload[data::KEY][name] = table;
    }
    Ok(())
}

/// The query of a result that is kept, if the others have `read` a newer upload of one of its files. An app must not mix
/// the two, unless a query chose its upload.
fn caught_up(kept: &Source, read: &[Source]) -> Option<Query> {
    let (parts, is_newest) = (kept.parts(), |part: &Source| part.later.editions == 0);
    let next = |own: &Source| {
        let is_newer = |other: &&Source| {
            is_one_name(other.file(), own.file()) && other.dataset == own.dataset && other.dataset_id > own.dataset_id
        };
        read.iter().filter(is_newer).find(|other| is_newest(own) && is_newest(other)).unwrap_or(own).dataset_id
    };
    let ids: Vec<_> = parts.iter().map(next).collect();
    parts.iter().zip(&ids).any(|(part, id)| part.dataset_id != *id).then(|| kept.query_of(&ids))
}

/// Says what its code asks for in vain. It is stored all the same, so that only that has to be sent.
pub async fn checked(scope: &Scope<'_>, mut output: Output) -> AppResult<Output> {
    let check = move || {
        let Some(draft) = &output.artifact else { return output };
        let files = Kind::of(&draft.artifact_type).zip(draft.payload["content"].as_str());
        let Some(files) = files.and_then(|(kind, content)| Files::of(kind, content)) else { return output };
        let asks = |(from, specifier)| format!("{specifier} (in {from})");
        let missing: Vec<_> = files.missing().into_iter().take(MOST_NAMED).map(asks).collect();
        let lacking =
            data::lacking(&draft.payload).into_iter().take(MOST_NAMED).map(|name| format!("tandem.data.{name}"));
        let lacking: Vec<_> = lacking.collect();
        for (what, lacked, argument) in [("file", missing, "files"), ("query", lacking, "data")] {
            if !lacked.is_empty() {
                output.summary += &format!(" It has no {what} for {}.", listed(&lacked));
                output.data.get_or_insert_default()[format!("{argument}_to_add")] = format!(
                    "Call create_artifact with this artifact_id, empty content and only the missing `{argument}`."
                )
                .into();
            }
        }
        output
    };
    scope.caller.compute(check).await
}
