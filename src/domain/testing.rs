//! What the unit tests share.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |asked| asked.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A text of fewer than `most` of these pieces.
pub fn jumble(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

/// A test that calls this is marked `#[ignore]`. `scripts/test` runs those where there is a corpus.
pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TANDEM_CORPUS").expect("TANDEM_CORPUS names the corpus's folder")).join(path)
}
