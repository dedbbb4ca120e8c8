//! An archive as a new thread.

use crate::domain::project::Person;
use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::domain::artifact::{kind, language_of};
use crate::domain::chat::archive::{Archive, Attached, Place, Said, Turn, Wholes};
use crate::domain::chat::message::Role;
use crate::domain::document::splice;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, CommentId, DatasetId, MessageId, SpaceId, ThreadId, UserId};
use crate::domain::text::search;
use crate::server::runtime::off_thread;
use crate::server::store::{Tx, preview_storage, quota};

const BATCH_BYTES: usize = 4 << 20;

/// Rows as JSON, gathered into one statement for each few megabytes of a table.
#[derive(Default)]
struct Batches(Vec<Batch>);

struct Batch {
    table: &'static str,
    columns: String,
    rows: String,
}

impl Batches {
    /// The keys of `row` are its columns.
    fn add(&mut self, table: &'static str, space: SpaceId, mut row: Value) {
        row["space_id"] = json!(space);
        match self.0.last_mut().filter(|last| last.table == table && last.rows.len() < BATCH_BYTES) {
            Some(batch) => batch.rows.extend([",", &row.to_string()]),
            None => {
                let columns: Vec<_> =
                    row.as_object().into_iter().flat_map(|row| row.keys().map(String::as_str)).collect();
                self.0.push(Batch { table, columns: columns.join(", "), rows: row.to_string() });
            }
        }
    }

    async fn insert(self, tx: &mut Tx) -> AppResult<()> {
        let brought = self.0.iter().filter(|batch| !batch.table.ends_with("_words"));
        quota::spend(tx, brought.map(|batch| batch.rows.len()).sum()).await?;
        for Batch { table, columns, rows } in self.0 {
            // A payload may be JSON's null, which a record takes for SQL's.
            let values = columns.replace("payload", "coalesce(payload, 'null')");
            let insert = format!(
                "INSERT INTO {table} ({columns}) SELECT {values} FROM jsonb_populate_recordset(NULL::{table}, ('[' || $1 || ']')::jsonb)"
            );
            sqlx::query(AssertSqlSafe(insert)).bind(rows).execute(tx.db()).await?;
        }
        Ok(())
    }
}

/// As a `tsvector` is written.
fn words(text: &str) -> String {
    search::words(text).iter().map(|word| format!("'{}' ", word.replace('\\', "\\\\").replace('\'', "''"))).collect()
}

async fn fresh_ids(tx: &mut Tx, table: &str, count: usize) -> AppResult<Vec<i64>> {
    let query =
        sqlx::query_scalar("SELECT nextval(pg_get_serial_sequence($1, 'id')) FROM generate_series(1, $2) ORDER BY 1");
    Ok(query.bind(table).bind(count as i64).fetch_all(tx.db()).await?)
}

/// How many turns the user's chat from that origin has, if they have it, also in a project.
pub async fn turns_imported(tx: &mut Tx, origin: &str, own: Option<ThreadId>) -> AppResult<Option<i32>> {
    let query = sqlx::query_scalar(
        "SELECT max(last_turn) FROM threads
         WHERE (space_id = ANY(reach('editor')) AND imported_from = $1 OR id = $2) AND NOT deleted",
    );
    Ok(query.bind(origin).bind(own).fetch_one(tx.db()).await?)
}

pub struct Written {
    pub thread: ThreadId,
    /// The files that are still to be added.
    pub attachments: Vec<(MessageId, Attached)>,
}

pub async fn fresh_artifact_ids(tx: &mut Tx, count: usize) -> AppResult<Vec<ArtifactId>> {
    Ok(fresh_ids(tx, "artifacts", count).await?.into_iter().map(ArtifactId).collect())
}

/// The archive is checked and renumbered, and its `datasets` are stored. A user has one chat from each `origin`.
pub async fn write(
    tx: &mut Tx,
    mut archive: Archive,
    wholes: Wholes,
    datasets: HashMap<DatasetId, DatasetId>,
    origin: Option<String>,
) -> AppResult<Written> {
    let thread: ThreadId = sqlx::query_scalar("SELECT gen_random_uuid()").fetch_one(tx.db()).await?;
    let messages = fresh_ids(tx, "messages", 2 * archive.all_turns().len()).await?;
    let space = tx.space;
    renumber_people_and_comments(tx, &mut archive).await?;
    let (batches, attachments, storages) = off_thread(move || {
        let mut batches = Batches::default();
        let add = &mut |table, row| batches.add(table, space, row);
        add_thread(add, &archive, thread, origin, wholes);
        let said = said(&archive, &messages);
        add_turns(add, &archive, thread, &archive.turn_indexes()?);
        add_messages(add, thread, &said);
        add_artifacts(add, &archive, thread, &said);
        for person in &archive.people {
            add("names", json!(person));
        }
        for comment in &archive.comments {
            let mut row = json!(comment);
            row["thread_id"] = json!(thread);
            add("comments", row);
        }
        for dataset in &archive.datasets {
            add(
                "thread_datasets",
                json!({"thread_id": thread, "dataset_id": datasets.get(&dataset.id), "turn_index": dataset.turn_index}),
            );
        }
        let files =
            |message: &Message| message.said.attachments.iter().map(|file| (message.id, file.clone())).collect();
        let attachments: Vec<_> = said.iter().flat_map::<Vec<_>, _>(files).collect();
        let storages: Vec<_> =
            archive.artifacts.into_iter().filter_map(|artifact| Some((artifact.id, artifact.storage?))).collect();
        AppResult::Ok((batches, attachments, storages))
    })
    .await??;
    batches.insert(tx).await?;
    for (id, storage) in storages {
        preview_storage::put(tx, id, &storage).await?;
    }
    Ok(Written { thread, attachments })
}

/// An archive could name anyone, so its authors are no accounts here, but for the importer.
async fn renumber_people_and_comments(tx: &mut Tx, archive: &mut Archive) -> AppResult<()> {
    const MARK: &str = " (imported)";
    let mut others: Vec<_> = archive.author_ids().filter_map(|id| *id).filter(|id| *id != tx.user).collect();
    others.sort();
    others.dedup();
    let fresh = sqlx::query_scalar("SELECT gen_random_uuid() FROM generate_series(1, $1)").bind(others.len() as i64);
    let fresh: Vec<UserId> = if others.is_empty() { Vec::new() } else { fresh.fetch_all(tx.db()).await? };
    let mut people: HashMap<_, _> = others.into_iter().zip(fresh).collect();
    archive.author_ids().for_each(|id| *id = id.and_then(|id| people.get(&id).copied()));
    let renamed = |Person { id, name }| Some(Person { id: people.remove(&id)?, name: name.replace(MARK, "") + MARK });
    archive.people = std::mem::take(&mut archive.people).into_iter().filter_map(renamed).collect();

    if !archive.comments.is_empty() {
        let fresh = fresh_ids(tx, "comments", archive.comments.len()).await?.into_iter().map(CommentId);
        let ids: HashMap<_, _> = archive.comments.iter().map(|comment| comment.id).zip(fresh).collect();
        let of_comments =
            archive.comments.iter_mut().flat_map(|own| [&mut own.id].into_iter().chain(&mut own.parent_id));
        of_comments.chain(archive.anchors.iter_mut().map(|anchor| &mut anchor.id)).for_each(|id| *id = ids[id]);
    }
    Ok(())
}

type Add<'a> = &'a mut dyn FnMut(&'static str, Value);

fn add_thread(add: Add, archive: &Archive, thread: ThreadId, origin: Option<String>, wholes: Wholes) {
    let Archive { title, pinned, brief, created_at, updated_at, pending, offers, revisions, turns, .. } = archive;
    add(
        "threads",
        json!({
            "id": thread, "title": title, "title_words": words(title.as_deref().unwrap_or_default()), "pinned": pinned,
            "last_turn": turns.len(), "brief": brief, "created_at": created_at, "updated_at": updated_at, "imported_from": origin,
        }),
    );
    add(
        "documents",
        json!({"thread_id": thread, "revision": revisions.len(), "pending": pending, "offers": offers, "anchors": archive.anchors}),
    );
    for (number, revision) in (1..).zip(revisions) {
        let (removed, inserted) = splice::sizes(&revision.splices);
        add(
            "document_revisions",
            json!({
                "thread_id": thread, "revision": number, "author": revision.author, "author_id": revision.author_id, "typed": revision.typed,
                "restores": revision.restores, "removed": removed, "inserted": inserted,
                "cause": revision.cause, "splices": revision.splices, "whole": wholes.get(&number), "created_at": revision.created_at,
            }),
        );
    }
}

fn add_turns(add: Add, archive: &Archive, thread: ThreadId, indexes: &BTreeMap<i32, i32>) {
    let shown = archive.turns.iter().map(|turn| (turn, true));
    for (turn, shown) in shown.chain(archive.hidden_turns.iter().map(|turn| (turn, false))) {
        let Place { turn: number, parent, chosen, reworded } = turn.place;
        add(
            "turns",
            json!({
                "thread_id": thread, "turn": number, "turn_index": indexes.get(&number), "parent": parent, "chosen": chosen,
                "shown": shown, "author_id": turn.author_id, "reworded": reworded, "effects": turn.effects,
                "revision_before": turn.revision_before, "brief_before": turn.brief_before,
                "status": turn.status, "error": turn.error, "design": turn.design,
                "selection": turn.selection, "report": turn.report, "seen": turn.seen,
                "lease_until": turn.started_at, "started_at": turn.started_at, "finished_at": turn.finished_at,
            }),
        );
    }
}

struct Message<'a> {
    id: MessageId,
    turn: &'a Turn,
    role: Role,
    said: &'a Said,
}

/// `ids` has two for each turn.
fn said<'a>(archive: &'a Archive, ids: &[i64]) -> Vec<Message<'a>> {
    let both = |turn: &'a Turn| [(turn, Role::User, &turn.question), (turn, Role::Assistant, &turn.reply)];
    let said = archive.all_turns().into_iter().flat_map(both).zip(ids);
    said.map(|((turn, role, said), id)| Message { id: MessageId(*id), turn, role, said }).collect()
}

fn add_messages(add: Add, thread: ThreadId, messages: &[Message]) {
    for Message { id, turn, role, said: Said { text, reasoning, steps, starred, .. } } in messages {
        add(
            "messages",
            json!({
                "id": id, "thread_id": thread, "turn": turn.place.turn, "role": role, "text": text, "reasoning": reasoning,
                "steps": steps, "starred": starred, "created_at": turn.started_at,
            }),
        );
    }
    for Message { id, said, .. } in messages {
        add("message_words", json!({"message_id": id, "words": words(&said.text)}));
    }
}

fn add_artifacts(add: Add, archive: &Archive, thread: ThreadId, messages: &[Message]) {
    let replies = messages.iter().filter(|message| message.role == Role::Assistant);
    let replies: HashMap<_, _> = replies.map(|reply| (reply.turn.place.turn, reply.id)).collect();
    let artifacts = || {
        archive
            .artifacts
            .iter()
            .filter_map(|artifact| Some((artifact, artifact.versions.first()?, artifact.versions.last()?)))
    };
    for (artifact, first, last) in artifacts() {
        add(
            "artifacts",
            json!({
                "id": artifact.id, "thread_id": thread, "turn_index": first.turn_index, "artifact_type": last.artifact_type,
                "title": artifact.title, "language": language_of(&last.payload), "version": artifact.versions.len(),
                "written_title": artifact.written_title, "hidden": artifact.hidden, "created_at": first.created_at, "updated_at": last.created_at,
            }),
        );
    }
    for (artifact, ..) in artifacts() {
        for (number, version) in (1..).zip(&artifact.versions) {
            let reply = version.ordinal.and(version.turn).and_then(|turn| replies.get(&turn));
            add(
                "artifact_versions",
                json!({
                    "artifact_id": artifact.id, "version": number, "artifact_type": version.artifact_type, "payload": version.payload,
                    "title": version.title, "language": language_of(&version.payload), "author": version.author, "turn_index": version.turn_index,
                    "author_id": version.author_id, "turn": version.turn, "effect": version.effect, "message_id": reply, "ordinal": version.ordinal, "body_key": version.body_key, "created_at": version.created_at,
                }),
            );
        }
    }
    for (artifact, _, last) in artifacts() {
        let text = kind::search_text(artifact.title.as_deref(), &last.payload);
        add("artifact_words", json!({"artifact_id": artifact.id, "words": words(&text)}));
    }
}
