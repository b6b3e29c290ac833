//! One definition of a parser's fuzz test, for two engines.
//!
//! `cargo test` tries a few hundred inputs, the same each time. `tests/fuzz` hands those to libFuzzer,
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
    #[cfg(libfuzzer)]
    libfuzzer::explore(&tried.take(), &check);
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

#[cfg(libfuzzer)]
mod libfuzzer {
    use std::cell::Cell;
    use std::ffi::{CString, c_char, c_int};

    type Callback = extern "C" fn(*const u8, usize) -> c_int;

    unsafe extern "C" {
        fn LLVMFuzzerRunDriver(argc: *mut c_int, argv: *mut *const *const c_char, run: Callback) -> c_int;
    }

    thread_local!(static CHECK: Cell<*const ()> = const { Cell::new(std::ptr::null()) });

    extern "C" fn run<F: Fn(&[u8])>(data: *const u8, length: usize) -> c_int {
        // SAFETY: `explore` has stored an `F` that outlives the driver, which passes a whole buffer.
        unsafe { (*CHECK.get().cast::<F>())(std::slice::from_raw_parts(data, length)) };
        0
    }

    /// Ends the process: with 0 when the time is up, and otherwise with a find.
    pub fn explore<F: Fn(&[u8])>(seeds: &[Vec<u8>], check: &F) {
        let (corpus, options) =
            (std::env::var("FUZZ_CORPUS").unwrap(), std::env::var("FUZZ_OPTIONS").unwrap());
        for (number, seed) in seeds.iter().enumerate() {
            std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
        let finds = format!("-artifact_prefix={corpus}-");
        let words = ["fuzz", &corpus, &finds].into_iter().chain(options.split(' '));
        let words: Vec<_> = words.map(|word| CString::new(word).unwrap()).collect();
        let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        CHECK.set(std::ptr::from_ref(check).cast());
        // SAFETY: the list has as many words as it says, and outlives the call.
        unsafe { LLVMFuzzerRunDriver(&mut (words.len() as c_int), &mut pointers.as_ptr(), run::<F>) };
    }
}
