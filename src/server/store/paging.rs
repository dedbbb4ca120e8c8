//! Keyset paging: a cursor holds the sort key of a page's last row.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::domain::error::{AppError, AppResult};
use crate::domain::page::Page;

pub fn key_of<K: DeserializeOwned>(cursor: Option<&str>) -> AppResult<Option<K>> {
    let read = |cursor| serde_json::from_slice(&hex::decode(cursor).ok()?).ok();
    let cursor = cursor.filter(|cursor| !cursor.is_empty());
    cursor
        .map(|cursor| read(cursor).ok_or_else(|| AppError::invalid("That is not a cursor from this list.")))
        .transpose()
}

/// The `LIMIT` for a page: one row more, to learn whether another page follows.
pub fn limit(size: usize) -> i64 {
    i64::try_from(size).unwrap_or(i64::MAX).saturating_add(1)
}

pub fn page<T, K: Serialize>(mut items: Vec<T>, size: usize, key: impl Fn(&T) -> K) -> Page<T> {
    let more = items.len() > size;
    items.truncate(size);
    let next = items.last().filter(|_| more).map(|last| hex::encode(serde_json::json!(key(last)).to_string()));
    Page { items, next }
}
