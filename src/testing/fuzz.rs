//! One definition of a parser's fuzz test, for two engines.
//!
//! `cargo test` tries a few hundred inputs, the same each time. `tests/fuzz` has bolero hand those to libFuzzer,
//! which goes on from them by coverage. Whatever it finds is kept as a test.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

/// Text that matches `pattern`, alone or spliced into a sample.
fn inputs(pattern: &'static str, samples: Vec<Vec<u8>>) -> BoxedStrategy<Vec<u8>> {
    let alone = pattern.prop_map(String::into_bytes);
    if samples.is_empty() {
        return alone.boxed();
    }
    let edits = vec((any::<Index>(), 0..40_usize, pattern), 1..8);
    let damaged = (select(samples), edits).prop_map(|(mut input, edits)| {
        for (place, length, text) in edits {
            let start = place.index(input.len() + 1);
            input.splice(start..input.len().min(start + length), text.bytes());
        }
        input
    });
    prop_oneof![1 => alone, 3 => damaged].boxed()
}

/// `check` must not panic on any input.
pub fn bytes(pattern: &'static str, samples: &[impl AsRef<[u8]>], check: impl Fn(&[u8])) {
    let samples: Vec<_> = samples.iter().map(|sample| sample.as_ref().to_vec()).collect();
    let tried = std::cell::RefCell::new(samples.clone());
    samples.iter().for_each(|sample| check(sample));
    let outcome = TestRunner::new(super::seeded()).run(&inputs(pattern, samples), |input| {
        check(&input);
        tried.borrow_mut().push(input);
        Ok(())
    });
    outcome.unwrap();
    #[cfg(fuzzing)]
    {
        let corpus = std::env::var("FUZZ_CORPUS").unwrap();
        for (number, seed) in tried.take().iter().enumerate() {
            std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
        let check = std::panic::AssertUnwindSafe(check);
        bolero::check!().for_each(|input| (*check)(input));
    }
}

/// The same for a parser of text that has been decoded.
pub fn text(pattern: &'static str, samples: &[&str], check: impl Fn(&str)) {
    bytes(pattern, samples, |input| check(&String::from_utf8_lossy(input)));
}

/// The same for one that reads a file.
pub fn file(pattern: &'static str, samples: &[&str], check: impl Fn(&std::path::Path)) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    bytes(pattern, samples, |input| {
        std::fs::write(&path, input).unwrap();
        check(&path);
    });
}
