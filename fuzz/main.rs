//! libFuzzer's entry point. `scripts/fuzz` builds and runs it.

#![no_main]

static TARGET: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|input: &[u8]| tandem::fuzzed::run(&TARGET, input));
