//! Helpers for the unit tests.

pub mod fuzz;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. Set PROPTEST_RNG_SEED and PROPTEST_CASES to explore further.
pub fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(2610), ..config },
        RngSeed::Fixed(_) => config,
    }
}

/// A record as the probe writes it into a journal.
pub fn journal_record(key: &str, count: f64, seconds: f64) -> Vec<u8> {
    let padding = vec![0; key.len().next_multiple_of(8) - key.len()];
    let length = (key.len() as u64).to_le_bytes();
    [&length[..], &count.to_ne_bytes(), &seconds.to_ne_bytes(), key.as_bytes(), &padding].concat()
}

pub fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
