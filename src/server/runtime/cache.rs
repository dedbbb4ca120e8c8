//! Values that cost much to make, kept in bounded memory.

use std::hash::Hash;

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::domain::error::AppResult;

pub struct Cache<K, V>(quick_cache::sync::Cache<K, V, Bytes<V>>);

#[derive(Clone)]
struct Bytes<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for Bytes<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        (size_of::<(K, V)>() + (self.0)(value)) as u64
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// In one shard, since no value can be larger than its shard.
    pub fn new(room: usize, bytes_of: fn(&V) -> usize) -> Self {
        let options =
            OptionsBuilder::new().shards(1).estimated_items_capacity(256).weight_capacity(room as u64).build();
        let (options, hasher) = (options.expect("the options are complete"), DefaultHashBuilder::default());
        Self(quick_cache::sync::Cache::with_options(options, Bytes(bytes_of), hasher, DefaultLifecycle::default()))
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.get(key)
    }

    pub fn put(&self, key: K, value: V) {
        self.0.insert(key, value);
    }

    /// Of those who ask at once, one makes it and the others wait.
    pub async fn get_or_make(&self, key: &K, make: impl Future<Output = AppResult<V>>) -> AppResult<V> {
        self.0.get_or_insert_async(key, make).await
    }
}
