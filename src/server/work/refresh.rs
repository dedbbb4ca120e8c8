//! Computing charts, tables and the data of apps again: from newer files, or from a file that is now read in another way.

use crate::domain::project::Role;
use serde_json::{Value, json};
use std::collections::HashMap;

use super::{artifacts, datasets, figures};
use crate::domain::artifact::{Artifact, Draft, Pick, data};
use crate::domain::data::dataset::{Dataset, Reading, Refreshed};
use crate::domain::data::query::{Query, Source};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, DatasetId, ThreadId};
use crate::domain::text::listed;
use crate::server::app::Caller;
use crate::server::dataset::editions::{self, Edition, Next, Origin};
use crate::server::runtime::internal;
use crate::server::store;

const OUTDATED: &str = "Out of date:";

/// Reads a dataset's file in another way, and computes again what was made from it. In a task, so that a caller
/// who hangs up leaves no chart with the numbers from before.
pub async fn correct(caller: &Caller, id: DatasetId, thread: Option<ThreadId>, reading: Reading) -> AppResult<Dataset> {
    let caller = caller.clone();
    let correct = async move {
        let dataset = datasets::read_again(&caller, id, thread, reading).await?;
        let made = store::artifacts::made_from(&mut caller.snapshot().await?, &dataset).await?;
        for artifact in made {
            match follow_correction(&caller, artifact).await {
                // It has been changed or deleted meanwhile.
                Err(AppError::Conflict(_) | AppError::NotFound(_)) => {}
                outcome => outcome?,
            }
        }
        Ok(dataset)
    };
    tokio::spawn(correct).await.map_err(internal)?
}

/// One whose query no longer works keeps its numbers, and says so wherever it is shown.
async fn follow_correction(caller: &Caller, id: ArtifactId) -> AppResult<()> {
    let latest = store::artifacts::get(&mut caller.snapshot().await?, Pick::latest(id)).await?;
    let listed = store::datasets::of_thread(&mut caller.snapshot().await?, latest.thread_id).await?;
    let own = |part: &Source| listed.iter().find(|dataset| dataset.has_id(part.dataset_id)).cloned();
    let parts = parts_of(&latest);
    let outcome = match parts.iter().map(own).collect::<Option<Vec<_>>>() {
        Some(_) if parts.is_empty() => return Ok(()),
        Some(read) => computed(caller, &latest, &read).await,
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
        let table = if name.is_empty() { &mut payload } else { &mut payload[data::KEY][name] };
        table["source"] = json!(source);
    }
    payload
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
    let next: HashMap<_, _> =
        parts_of(latest).iter().zip(read).map(|(part, next)| (part.dataset_id, next.id)).collect();
    let mut named = Vec::new();
    for (name, source) in data::sources(latest) {
        let query = source.query_of(&source.parts().iter().map(|part| next[&part.dataset_id]).collect::<Vec<_>>());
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

/// Runs its query on the next edition of each dataset that it reads, or on one that is `picked` in its place. Where
/// later files of other names could be meant, it `may_ask`, and otherwise keeps to its own.
pub async fn refresh(caller: &Caller, id: ArtifactId, picked: &[DatasetId], may_ask: bool) -> AppResult<Refreshed> {
    let mut tx = caller.begin().await?;
    let latest = store::artifacts::get(&mut tx, Pick::latest(id)).await?;
    store::threads::enter(&mut tx, latest.thread_id, Role::Editor).await?;
    let parts = parts_of(&latest);
    if parts.is_empty() {
        return Err(AppError::invalid("This artifact was not made from a dataset."));
    }
    let held = store::datasets::of_thread(&mut tx, latest.thread_id).await?;
    drop(tx);
    // What one of its tables stands for is no edition of another.
    let candidates = |part: &Source| -> Vec<_> {
        let own = Origin::of(part, &held);
        let is_others = |dataset: &Dataset| {
            parts.iter().any(|other| Origin::of(other, &held).has_name(dataset) || dataset.has_id(other.dataset_id))
        };
        held.iter()
            .filter(|dataset| own.has_name(dataset) || dataset.has_id(part.dataset_id) || !is_others(dataset))
            .cloned()
            .collect()
    };
    let candidates: Vec<_> = parts.iter().map(candidates).collect();
    let origins: Vec<_> = parts.iter().zip(&candidates).map(|(part, datasets)| Origin::of(part, datasets)).collect();
    let mut picked = picked
        .iter()
        .map(|id| held.iter().find(|dataset| dataset.has_id(*id)).ok_or_else(|| AppError::not_found("dataset")))
        .collect::<AppResult<Vec<_>>>()?;
    let mut editions = Vec::new();
    for origin in &origins {
        let is_offered =
            |dataset: &&Dataset| parts.len() == 1 || origin.choices().iter().any(|(id, _)| *id == dataset.id);
        editions.push(match (picked.iter().position(is_offered).map(|nth| picked.remove(nth)), origin.next()) {
            (Some(dataset), _) => origin.picked(dataset),
            (None, _) if origins.iter().any(|other| origin.is_other_edition(other)) => {
                return Err(AppError::invalid(
                    "This query compares editions of one file, so it is not refreshed. Change its tables under Query.",
                ));
            }
            (None, Next::Is(edition)) => edition,
            (None, Next::MayBe(own)) if !may_ask => Edition::Dataset(own),
            (None, Next::MayBe(own)) => {
                return Ok(Refreshed::Asks {
                    why: format!("There is no newer {}.", own.name),
                    choices: origin.choices(),
                });
            }
            (None, Next::Unknown(why)) => {
                return match (origin.choices(), origin.own) {
                    (choices, None) if choices.is_empty() => Err(AppError::NotFound(format!("{why} Upload it again."))),
                    (choices, _) if may_ask => Ok(Refreshed::Asks { why, choices }),
                    (_, None) => Err(AppError::NotFound(format!("{why} Upload it again, or give a dataset_id."))),
                    (_, Some(_)) => Err(AppError::Conflict(format!("{why} Give the dataset_id of the one to use."))),
                };
            }
        });
    }
    if let Some(unused) = picked.first() {
        return Err(AppError::Invalid(format!(
            "{} cannot take the place of any table that this query reads.",
            unused.title()
        )));
    }
    let mut read = Vec::new();
    for ((origin, edition), part) in origins.iter().zip(editions).zip(&parts) {
        read.push(as_corrected(caller, latest.thread_id, origin, edition, &part.query).await?);
    }
    let payload = computed(caller, &latest, &read).await?;
    store_if_changed(caller, &latest, payload, &read).await
}

/// The end of a sentence about an artifact whose numbers are not those of the `held` datasets.
pub(super) fn why_behind(artifact: &Artifact, held: &[Dataset]) -> Option<String> {
    if data::sources(artifact).iter().flat_map(|(_, source)| &source.notes).any(|note| note.starts_with(OUTDATED)) {
        return Some("no longer fits how its file is read".into());
    }
    let parts = parts_of(artifact);
    let origins: Vec<_> = parts.iter().map(|part| Origin::of(part, held)).collect();
    let compares_editions = origins.iter().any(|origin| origins.iter().any(|other| origin.is_other_edition(other)));
    parts.iter().zip(&origins).filter(|_| !compares_editions).find_map(|(part, origin)| match origin.next() {
        Next::Is(Edition::Dataset(own)) if own.has_id(part.dataset_id) => None,
        Next::Is(Edition::Dataset(newer) | Edition::Within(newer)) => {
            Some(format!("is behind the newer {}", newer.name))
        }
        Next::Unknown(_) if origin.own.is_some() => Some("is behind a newer file".into()),
        Next::MayBe(_) | Next::Unknown(_) => None,
    })
}

/// Refreshes all that has a query, and gives a line for each outcome. None is guessed at: what needs a choice is named.
pub async fn refresh_all(caller: &Caller, thread: ThreadId) -> AppResult<Vec<String>> {
    let (mut changed, mut same, mut lines) = (0, 0, Vec::new());
    let mut tx = caller.snapshot().await?;
    store::threads::enter(&mut tx, thread, Role::Editor).await?;
    let queried = store::artifacts::with_queries(&mut tx, thread).await?;
    drop(tx);
    for (id, title) in queried {
        let title = title.unwrap_or_else(|| format!("Artifact {id}"));
        match refresh(caller, id, &[], true).await {
            Ok(Refreshed::Changed) => changed += 1,
            Ok(Refreshed::Same(_)) => same += 1,
            Ok(Refreshed::Asks { why, .. }) => {
                lines.push(format!("{title} was not refreshed. {why} Open it to choose a file."))
            }
            Err(error) => lines.push(format!("{title} was not refreshed. {error}")),
        }
    }
    lines.insert(0, format!("{changed} refreshed, {same} up to date."));
    Ok(lines)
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
            let table = if name.is_empty() { &mut payload } else { &mut payload[data::KEY][name] };
            table["source"].take();
            said.push((source.description, source.notes));
        }
        (payload, said, is_of_these)
    };
    shown(now) == shown(before)
}
