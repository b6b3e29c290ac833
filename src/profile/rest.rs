//! What is known of a run's time beside its counted calls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Engine, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// In a library that the user's line has called.
    Package,
    Imports,
    /// For other threads or processes.
    Waiting,
    /// In the user's own lines, and in compiled functions that they call directly.
    Own,
    /// In exit handlers, and in taking the interpreter apart. This part is timed, and not sampled.
    Exit,
}

/// Time that the main thread spent in no counted call, as found by sampling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sampled {
    pub activity: Activity,
    /// Null unless the activity is `package`.
    pub package: Option<String>,
    /// Null where none of the user's code was on the stack.
    pub place: Option<Place>,
    pub seconds: f64,
}

impl Sampled {
    pub fn label(&self) -> &str {
        match self.activity {
            Activity::Package => self.package.as_deref().unwrap_or("a library"),
            Activity::Imports => "imports",
            Activity::Waiting => "waiting for workers",
            Activity::Own => "your own code",
            Activity::Exit => "Python's exit",
        }
    }
}

/// Adds up the samples that have the same activity and line, and puts the longest first.
pub fn join(samples: &mut Vec<Sampled>) {
    let key = |one: &Sampled| {
        (
            one.activity,
            one.package.clone(),
            one.place.as_ref().map(|place| (place.file.clone(), place.cell, place.line)),
        )
    };
    samples.sort_by_cached_key(key);
    samples.dedup_by(|next, first| {
        let is_same = key(next) == key(first);
        first.seconds += if is_same { next.seconds } else { 0.0 };
        is_same
    });
    samples.retain(|one| one.seconds > 0.0);
    samples.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
}

/// Something that one line did a number of times, within calls that are counted already.
#[derive(Clone, Debug)]
pub struct Repeated {
    pub place: Place,
    pub times: u64,
    pub seconds: f64,
}

/// The calls from one line that are so small that making them takes longer than their work.
#[derive(Clone, Debug)]
pub struct TinyCalls {
    pub calls: Repeated,
    pub engine: Engine,
    pub are_on_gpu: bool,
}

/// The seconds that at least one of these spans covers. Each is a beginning and a length.
pub fn covered(mut spans: Vec<(f64, f64)>) -> f64 {
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let add = |(sum, reached): (f64, f64), (from, length): (f64, f64)| {
        let end = (from + length).max(reached);
        (sum + end - from.max(reached), end)
    };
    spans.into_iter().fold((0.0, f64::MIN), add).0
}

#[test]
fn spans_that_overlap_count_once() {
    assert_eq!(covered(vec![(10.0, 1.0), (0.0, 2.0), (1.0, 2.0), (1.5, 0.5)]), 4.0);
}
