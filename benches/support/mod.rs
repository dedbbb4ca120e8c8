//! What the benchmarks that run the real server share. Each uses only part of it.

#![allow(dead_code, unused_imports)]

#[path = "../../tests/api/harness/mod.rs"]
pub mod harness;
pub mod history;
pub mod load;

use std::time::{Duration, Instant};

const RUNS: usize = 15;

/// With `TANDEM_BENCH=large`, a job is ten times its usual size, or as large as the limits allow.
pub fn size(usual: usize, large: usize) -> usize {
    if std::env::var("TANDEM_BENCH").is_ok_and(|size| size == "large") { large } else { usual }
}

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
