//! Work that a baseline had on the GPU, and that a later run does on the CPU with no fallback to show for it.

use super::Report;
use crate::profile::tally::by_function;
use crate::profile::{Call, Counts};

/// The calls that stand for it. They are the new report's, or the old one's where nothing is seen in their place.
pub fn between(old: &Report, new: &Report) -> Vec<Call> {
    // Where `--fastest` places a call is its own affair.
    if new.is_fastest() || old.is_fastest() {
        return Vec::new();
    }
    let [before, now, only_before, only_now] =
        [&old.calls, &new.calls, &old.cpu_only, &new.cpu_only].map(|calls| by_function(calls));
    let counts_in = |calls: &[Call], call: &Call| {
        let same = calls
            .iter()
            .find(|other| (other.accelerator, &other.function) == (call.accelerator, &call.function));
        same.map_or(Counts::ZERO, |same| same.counts)
    };
    let has_lost_calls = |call: &Call| counts_in(&now, call).gpu_calls < counts_in(&before, call).gpu_calls;
    // Another accelrun may keep other calls, which is no change to the script.
    let is_same_accelrun = old.versions.get("accelrun") == new.versions.get("accelrun");
    let is_kept_now = |call: &&Call| {
        is_same_accelrun
            && has_lost_calls(call)
            && call.counts.kept_calls > counts_in(&before, call).kept_calls
    };
    let mut found = Vec::from_iter(now.iter().filter(is_kept_now).cloned());
    let is_model = |call: &&Call| call.accelerator.has_models();
    let lost = Vec::from_iter(before.iter().filter(is_model).filter(|call| has_lost_calls(call)));
    if lost.is_empty() {
        return found;
    }
    let has_grown = |call: &&Call| call.counts.cpu_calls > counts_in(&only_before, call).cpu_calls;
    found.extend(only_now.iter().filter(has_grown).cloned());
    // An estimator that cuML lacks counts as kept, where a route of accelrun's own does not pay for it.
    let is_new_and_kept = |call: &&Call| {
        let was_made = [&before, &only_before].into_iter().flatten().any(|old| old.function == call.function);
        !was_made && call.counts.kept_calls > Some(0) && !call.counts.has_gpu()
    };
    found.extend(now.iter().filter(is_model).filter(is_new_and_kept).cloned());
    // A run that stopped early may not have reached its models.
    if found.is_empty()
        && !now.iter().any(|call| is_model(&call))
        && !new.exit.failed()
        && new.totals.has_gpu()
    {
        found.extend(lost.into_iter().cloned());
    }
    found
}
