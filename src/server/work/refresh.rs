//! Computing charts, tables and the data of apps again: from newer files, or from a file that is now read in another way.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{artifacts, datasets, figures};
use crate::domain::artifact::{Artifact, Draft, Pick, data};
use crate::domain::data::dataset::{Dataset, Reading, Refreshed, RefreshedAll};
use crate::domain::data::query::{Query, Source};
use crate::domain::data::table::Table;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::domain::project::Role;
use crate::domain::text::{listed, shorten};
use crate::server::app::Caller;
use crate::server::dataset::editions::{self, Edition, Origin};
pub use crate::server::dataset::succession::Answers;
use crate::server::dataset::{read, series, sql, succession};
use crate::server::runtime::internal;
use crate::server::store;

const OUTDATED: &str = "Out of date:";
const TYPED: &str = "has typed numbers, which do not follow newer files";
const MOVED: &str = "It reads other files now,";

/// Reads a dataset's file in another way, and computes again what was made from it. In a task, so that a caller
/// who hangs up leaves no chart with the numbers from before.
pub async fn correct(caller: &Caller, id: DatasetId, thread: Option<ThreadId>, reading: Reading) -> AppResult<Dataset> {
    let caller = caller.clone();
    let correct = async move {
        let dataset = datasets::read_again(&caller, id, thread, reading).await?;
        let made = store::artifacts::made_from(&mut caller.snapshot().await?, &dataset).await?;
        follow_corrections(&caller, made).await.map(|()| dataset)
    };
    tokio::spawn(correct).await.map_err(internal)?
}

/// Commits a write that may have brought hidden artifacts back.
pub(super) async fn commit_and_catch_up(caller: &Caller, mut tx: store::Tx, thread: ThreadId) -> AppResult<()> {
    let revealed = std::mem::take(&mut tx.revealed);
    tx.commit().await?;
    follow_missed_corrections(caller, thread, revealed).await
}

/// For artifacts that are `shown` again, and may have been out of sight while their files were corrected.
pub(super) async fn follow_missed_corrections(
    caller: &Caller,
    thread: ThreadId,
    shown: Vec<ArtifactId>,
) -> AppResult<()> {
    if shown.is_empty() {
        return Ok(());
    }
    let (mut tx, mut behind) = (caller.snapshot().await?, Vec::new());
    let held = store::datasets::of_thread(&mut tx, thread).await?;
    if held.is_empty() {
        return Ok(());
    }
    let is_corrected = |part: &Source| {
        held.iter().find(|own| own.has_id(part.dataset_id)).is_some_and(|own| own.shape.recipe() != part.reading)
    };
    for id in shown {
        let latest = store::artifacts::find(&mut tx, Pick::latest(id)).await?;
        behind.extend(latest.filter(|latest| parts_of(latest).iter().any(is_corrected)).map(|_| id));
    }
    drop(tx);
    let caller = caller.clone();
    tokio::spawn(async move { follow_corrections(&caller, behind).await }).await.map_err(internal)?
}

async fn follow_corrections(caller: &Caller, artifacts: Vec<ArtifactId>) -> AppResult<()> {
    for artifact in artifacts {
        match follow_correction(caller, artifact).await {
            // It has been changed or deleted meanwhile.
            Err(AppError::Conflict(_) | AppError::NotFound(_)) => {}
            outcome => outcome?,
        }
    }
    Ok(())
}

/// One whose query no longer works keeps its numbers, and says so wherever it is shown.
async fn follow_correction(caller: &Caller, id: ArtifactId) -> AppResult<()> {
    let latest = store::artifacts::get(&mut caller.snapshot().await?, Pick::latest(id)).await?;
    let listed = store::datasets::of_thread(&mut caller.snapshot().await?, latest.thread_id).await?;
    let own = |part: &Source| listed.iter().find(|dataset| dataset.has_id(part.dataset_id)).cloned();
    let parts = parts_of(&latest);
    let outcome = match parts.iter().map(own).collect::<Option<Vec<_>>>() {
        Some(_) if parts.is_empty() => return Ok(()),
        Some(read) => computed(caller, &latest, &read).await.map(|payload| as_chosen(&latest, payload, false)),
        None => Err(AppError::invalid("Another file that it reads is no longer in this chat.")),
    };
    let payload = match outcome {
        Err(AppError::Invalid(why) | AppError::TooLarge(why)) => outdated(&latest, &why),
        computed => computed?,
    };
    store_if_changed(caller, &latest, payload, &parts.iter().filter_map(own).collect::<Vec<_>>()).await.map(drop)
}

fn outdated(latest: &Artifact, why: &str) -> Value {
    let mut payload = latest.payload.clone();
    for (name, mut source) in data::sources(latest) {
        source.notes.retain(|note| !note.starts_with(OUTDATED));
        source.notes.insert(0, format!("{OUTDATED} its file is now read in a way that this query does not fit. {why}"));
        table_in(&mut payload, name)["source"] = json!(source);
    }
    payload
}

/// A chart's or a table's own has no name.
fn table_in<'a>(payload: &'a mut Value, name: &str) -> &'a mut Value {
    if name.is_empty() { payload } else { &mut payload[data::KEY][name] }
}

/// The next `payload` of `latest`, where `change` gets each source beside the one that it follows.
fn with_sources(latest: &Artifact, mut payload: Value, change: impl Fn(&mut Source, Source)) -> Value {
    for (name, before) in data::sources(latest) {
        let table = table_in(&mut payload, name);
        let Some(mut source) = Source::of(table) else { continue };
        change(&mut source, before);
        table["source"] = json!(source);
    }
    payload
}

/// Each file that it still reads keeps its place in its series. Those that have come since count as new until the user has
/// seen them.
pub fn as_chosen(latest: &Artifact, payload: Value, is_seen: bool) -> Value {
    with_sources(latest, payload, |source, before| {
        let laters = match source.inputs.is_empty() {
            true => vec![(&source.dataset, &mut source.later)],
            false => source.inputs.iter_mut().map(|input| (&input.dataset, &mut input.later)).collect(),
        };
        for ((title, later), was) in laters.into_iter().zip(before.parts()) {
            if *title == was.dataset {
                *later = later.since(was.later, is_seen);
            }
        }
    })
}

/// One for each dataset that its queries read.
fn parts_of(artifact: &Artifact) -> Vec<Source> {
    let mut parts: Vec<Source> = Vec::new();
    for part in data::sources(artifact).iter().flat_map(|(_, source)| source.parts()) {
        match parts.iter_mut().find(|other| other.dataset_id == part.dataset_id) {
            Some(other) => other.query.columns.extend(part.query.column_names()),
            None => parts.push(part),
        }
    }
    parts
}

/// The payload of its next version, from the datasets that are `read` in place of those of [`parts_of`].
async fn computed(caller: &Caller, latest: &Artifact, read: &[Dataset]) -> AppResult<Value> {
    let next: HashMap<_, _> = parts_of(latest).iter().zip(read).map(|(part, next)| (part.dataset_id, next)).collect();
    let mut named = Vec::new();
    for (name, source) in data::sources(latest) {
        let query = query_of(&source, &source.parts().iter().map(|part| next[&part.dataset_id]).collect::<Vec<_>>());
        if name.is_empty() {
            return figures::computed(caller, latest, query).await;
        }
        named.push((name.to_owned(), query));
    }
    let mut payload = latest.payload.clone();
    for (name, table) in figures::app_data(caller, latest.thread_id, named).await? {
        payload[data::KEY][name] = table;
    }
    Ok(payload)
}

/// Its SQL names the datasets that it goes on to, so that whoever changes it next gets the files that they see named.
fn query_of(source: &Source, read: &[&Dataset]) -> Query {
    let mut query = source.query_of(&read.iter().map(|dataset| dataset.id).collect::<Vec<_>>());
    let moved = source.inputs.iter().zip(read).filter(|(input, next)| input.table != next.table);
    let names: Vec<_> = moved.map(|(input, next)| (&*input.table, &*next.table)).collect();
    let read_columns = source.inputs.iter().flat_map(|input| &input.columns).map(String::as_str);
    let columns: Vec<_> = read_columns.chain(source.description.split(", ")).collect();
    if let Some(renamed) = query.sql.as_ref().and_then(|sql| sql::with_tables_renamed(sql, &names, &columns)) {
        query.sql = Some(renamed);
        for (table, _) in &mut query.bound {
            *table = names.iter().find(|(old, _)| old == table).map_or(table.clone(), |(_, new)| (*new).into());
        }
    }
    query
}

async fn store_if_changed(
    caller: &Caller,
    latest: &Artifact,
    payload: Value,
    read: &[Dataset],
) -> AppResult<Refreshed> {
    if is_same(&Artifact { payload: payload.clone(), ..latest.clone() }, latest, read) {
        return Ok(Refreshed::Same(listed(&read.iter().map(Dataset::title).collect::<Vec<_>>())));
    }
    let next = |latest: Artifact| Ok(Draft { payload, ..latest.into_draft() });
    artifacts::add_version(caller, latest.id, Some(latest.version), next).await.map(|_| Refreshed::Changed)
}

/// Runs its query on the next edition of each dataset that it reads, or on the one that the user has chosen in its place.
pub async fn refresh(caller: &Caller, id: ArtifactId, answers: Answers<'_>) -> AppResult<Refreshed> {
    match try_to_refresh(caller, id, answers).await {
        // A correction or a colleague may have added a version meanwhile.
        Err(AppError::Conflict(_)) => try_to_refresh(caller, id, answers).await,
        outcome => outcome,
    }
}

async fn try_to_refresh(caller: &Caller, id: ArtifactId, answers: Answers<'_>) -> AppResult<Refreshed> {
    let mut tx = caller.begin().await?;
    let latest = store::artifacts::get(&mut tx, Pick::latest(id)).await?;
    store::threads::enter(&mut tx, latest.thread_id, Role::Editor).await?;
    let parts = parts_of(&latest);
    if parts.is_empty() {
        return Err(AppError::invalid("This artifact was not made from a dataset."));
    }
    let held = store::datasets::of_thread(&mut tx, latest.thread_id).await?;
    drop(tx);
    let editions = match succession::next(&parts, &held, answers)? {
        Ok(editions) => editions,
        Err(question) => return Ok(question),
    };
    let mut read = Vec::new();
    for (edition, part) in editions.into_iter().zip(&parts) {
        read.push(as_corrected(caller, latest.thread_id, &Origin::of(part, &held), edition, &part.query).await?);
    }
    check_apart(&parts, &read)?;
    let payload = as_chosen(&latest, computed(caller, &latest, &read).await?, answers.are_given());
    store_if_changed(caller, &latest, with_sources(&latest, payload, note_dates), &read).await
}

/// The note lasts until someone changes the query.
fn note_dates(source: &mut Source, before: Source) {
    let has_moved = source.dataset != before.dataset || before.notes.iter().any(|note| note.starts_with(MOVED));
    if has_moved && let Some(date) = series::date_in(source) {
        source.notes.insert(0, format!("{MOVED} and its query still says “{}”.", shorten(&date, 40)));
    }
}

/// A sum over both would count its rows twice, and a comparison would find no change.
fn check_apart(parts: &[Source], read: &[Dataset]) -> AppResult<()> {
    for (nth, dataset) in read.iter().enumerate() {
        if let Some(earlier) = read[..nth].iter().position(|other| other.id == dataset.id) {
            let (one, other) = (&parts[earlier].dataset, &parts[nth].dataset);
            return Err(AppError::Invalid(format!(
                "{} cannot stand for both {one} and {other}. Change its tables under Query.",
                dataset.title()
            )));
        }
    }
    Ok(())
}

/// The end of a sentence about an artifact whose numbers are not those of the `held` datasets.
pub(super) fn why_behind(artifact: &Artifact, held: &[Dataset]) -> Option<String> {
    if data::sources(artifact).iter().flat_map(|(_, source)| &source.notes).any(|note| note.starts_with(OUTDATED)) {
        return Some("no longer fits how its file is read".into());
    }
    let (parts, has_numbers) = (parts_of(artifact), |table: Table| table.rows.iter().flatten().any(Value::is_number));
    if parts.is_empty() && series::has_moved_on(held) && artifact.cells().is_some_and(has_numbers) {
        return Some(TYPED.into());
    }
    succession::why_behind(&parts, held)
}

/// What a reader of its figures should know. That a limit cut its rows, or that a file's totals are left out, is as meant.
pub(super) fn warnings(artifact: &Artifact) -> Vec<String> {
    let notes = data::sources(artifact).into_iter().flat_map(|(_, source)| source.notes);
    let is_usual = |note: &str| note.starts_with(sql::probes::OF_A_LIMIT) || read::is_of_total_rows(note);
    let misdated = series::misdated(&artifact.name(), &parts_of(artifact))
        .map(|period| format!("Its title names another {period} than its files do."));
    notes.filter(|note| !note.starts_with(OUTDATED) && !is_usual(note)).chain(misdated).collect()
}

/// Refreshes all that has a query, and gives a line for each outcome. None is guessed at: what needs a choice is named.
pub async fn refresh_all(caller: &Caller, thread: ThreadId, moves_on: Option<bool>) -> AppResult<RefreshedAll> {
    let (mut changed, mut same, mut waiting) = (0, 0, 0);
    let (mut failures, mut lines, mut offers, mut told) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut tx = caller.snapshot().await?;
    store::threads::enter(&mut tx, thread, Role::Editor).await?;
    let queried = store::artifacts::with_queries(&mut tx, thread).await?;
    drop(tx);
    for (id, title) in queried {
        let title = title.unwrap_or_else(|| format!("Artifact {id}"));
        match refresh(caller, id, Answers { picked: &[], moves_on, may_ask: true }).await {
            Ok(Refreshed::Changed) => {
                changed += 1;
                let now = store::artifacts::get(&mut caller.snapshot().await?, Pick::latest(id)).await?;
                let new: Vec<_> = warnings(&now).into_iter().filter(|note| !told.contains(note)).collect();
                lines.extend(new.iter().map(|note| format!("{title}: {note}")));
                told.extend(new);
            }
            Ok(Refreshed::Same(_)) => same += 1,
            Ok(Refreshed::Offers(own)) => {
                waiting += 1;
                offers.extend(own);
            }
            Ok(Refreshed::Asks { why, .. }) => {
                failures.push(format!("{title} was not refreshed. {why} Open it to choose a file."))
            }
            Err(error) => failures.push(format!("{title} was not refreshed. {error}")),
        }
    }
    let others = [(waiting, "waiting for your answer"), (failures.len(), "not refreshed")];
    let others: String =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!(", {count} {how}")).collect();
    lines.splice(..0, [format!("{changed} refreshed, {same} up to date{others}.")].into_iter().chain(failures));
    offers.sort();
    offers.dedup();
    Ok(RefreshedAll { lines, offers })
}

/// The edition as a dataset, with the user's corrections applied again.
async fn as_corrected(
    caller: &Caller,
    thread: ThreadId,
    origin: &Origin<'_>,
    edition: Edition<'_>,
    query: &Query,
) -> AppResult<Dataset> {
    let Reading { sheet, table, .. } = origin.recipe.clone();
    let dataset = match edition {
        Edition::Dataset(dataset) => dataset.clone(),
        Edition::Within(file) => {
            datasets::add_part(caller, thread, file.id, Reading { sheet, table, ..Reading::default() }).await?
        }
    };
    if !editions::lacks(&dataset.shape, &origin.recipe) {
        return Ok(dataset);
    }
    let permit = datasets::turn_to_read(caller).await?;
    let file = store::datasets::file(&mut caller.begin().await?, dataset.id).await?;
    let (shape, recipe, names) = (dataset.shape.clone(), origin.recipe.clone(), query.column_names());
    let reading = permit.run(move || editions::corrected(&file, &shape, &recipe, &names)).await?;
    if reading == dataset.shape.chosen {
        return Ok(dataset);
    }
    datasets::read_again(caller, dataset.id, Some(thread), reading).await
}

/// Whether they show the same, from the same datasets. How those were read shows only in the numbers and notes.
fn is_same(now: &Artifact, before: &Artifact, read: &[Dataset]) -> bool {
    let shown = |artifact: &Artifact| {
        let is_of_these = parts_of(artifact).iter().zip(read).all(|(part, dataset)| dataset.has_id(part.dataset_id));
        let (mut payload, mut said) = (artifact.payload.clone(), Vec::new());
        for (name, source) in data::sources(artifact) {
            table_in(&mut payload, name)["source"].take();
            let later: Vec<_> = source.parts().iter().map(|part| part.later).collect();
            said.push((source.description, source.notes, later));
        }
        (payload, said, is_of_these)
    };
    shown(now) == shown(before)
}
