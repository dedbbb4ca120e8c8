//! What the benchmarks that run the real server share. Each uses only part of it.

#![allow(dead_code, unused_imports)]

#[path = "../../tests/api/harness/mod.rs"]
pub mod harness;
pub mod history;
pub mod load;

use std::time::{Duration, Instant};

const RUNS: usize = 15;

pub async fn median(mut work: impl AsyncFnMut()) -> Duration {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        work().await;
        times.push(start.elapsed());
    }
    times.sort();
    times[RUNS / 2]
}
