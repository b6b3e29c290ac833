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

pub fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
