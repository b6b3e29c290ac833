//! The `Report`, what judges it, and what shows it.

mod advice;
mod changes;
pub mod compare;
mod credentials;
pub mod diff;
mod fastest;
mod forecast;
#[cfg(test)]
mod fuzz;
pub mod gates;
#[cfg(test)]
mod journal_tests;
mod left_the_gpu;
mod listing;
pub mod load;
mod locate;
pub mod of_cells;
mod of_journal;
mod of_run;
pub mod output;
pub mod page;
pub mod render;
pub mod summary;
#[cfg(test)]
mod tests;
mod time;
pub mod verdict;
mod verify;

use std::collections::BTreeMap;

pub use of_journal::Circumstances;
pub use of_run::RunFacts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use time::Time;

use crate::config::accelerators::Accelerator;
use crate::config::values::Cuda;
use crate::discover::gpu::Gpu;
use crate::env::Shadowed;
use crate::plan::Device;
use crate::profile::findings::{Difference, Findings, Unchecked};
use crate::profile::rest::{self, Sampled};
use crate::profile::{Call, Counts, Origin, Place, Profile, Tally, add_distinct, tally};
use crate::spark::logs::Spark;
use crate::spark::report as spark;

/// The version of every JSON document that accelrun writes.
pub const SCHEMA: u32 = 1;
const ONE_RUN_HAD_NO_GPU: &str = "one of the runs did not use a GPU";

/// What ran where. Unknown is null, never 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub schema: u32,
    /// Only under `--forecast`. Nothing then ran on a GPU, and the counts are those that a GPU run would have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<forecast::Forecast>,
    /// Null where a log does not show it.
    pub device: Option<Device>,
    /// Why the run did not use a GPU.
    pub cpu_reason: Option<String>,
    #[serde(default)]
    pub exit: Exit,
    /// False whenever calls may be missing.
    pub complete: bool,
    /// Why it is not complete.
    #[serde(default)]
    pub gaps: Vec<String>,
    /// Of `calls`.
    pub totals: Counts,
    /// The calls of the user's code, in every process: fallbacks first, the slowest first.
    #[serde(with = "tally")]
    #[schemars(with = "Vec<Call>")]
    pub calls: Vec<Call>,
    /// Calls that libraries made on the user's behalf, and calls nested in others.
    #[serde(default, with = "tally")]
    #[schemars(with = "Vec<Call>")]
    pub folded_calls: Vec<Call>,
    /// Estimators that were not accelerated, whoever made them.
    #[serde(default, with = "tally")]
    #[schemars(with = "Vec<Call>")]
    pub cpu_only: Vec<Call>,
    /// The changes to the script that would save most, up to three.
    #[serde(default)]
    pub changes: Vec<changes::Change>,
    /// Where the GPU and the CPU gave different answers, in the order of the source. Null without `--verify`.
    pub differences: Option<Vec<Difference>>,
    /// How many GPU calls were also worked out on the CPU. Null unless every run had `--verify`.
    pub checked_calls: Option<u64>,
    /// The GPU calls that `--verify` had to pass over.
    #[serde(default)]
    pub unchecked: Vec<Unchecked>,
    pub wall_seconds: Option<f64>,
    pub time: Option<Time>,
    /// What is known of `time.other_seconds`, the longest first.
    #[serde(default)]
    pub rest: Vec<Sampled>,
    /// The most that RAPIDS had allocated at once, summed over the processes.
    pub peak_gpu_bytes: Option<u64>,
    /// The GPUs that the run could use. The first is CUDA's device 0.
    #[serde(default)]
    pub gpus: Vec<Gpu>,
    pub driver: Option<String>,
    pub cuda: Option<Cuda>,
    pub release: Option<String>,
    #[serde(default)]
    pub accelerators: Vec<Accelerator>,
    /// Those that `--accel` named. The fallbacks of any but cuDF and cuML fail a gate only if they are here.
    #[serde(default)]
    pub named_accelerators: Vec<Accelerator>,
    /// Of accelrun, Python, and the packages that decide what ran where.
    #[serde(default)]
    pub versions: BTreeMap<String, String>,
    #[serde(default)]
    pub shadowed: Vec<Shadowed>,
    /// The program, and under `--record-arguments` its arguments.
    pub program: Option<Vec<String>>,
    /// What was executed to run it.
    pub command: Option<Vec<String>>,
    /// Whether it was forked from a warm server.
    pub warm: Option<bool>,
    /// Whether `--stock` was set.
    pub stock: Option<bool>,
    /// Whether `--fastest` was set.
    pub fastest: Option<bool>,
    /// The accelerators that `--fastest` left off, since the script's last run had no use for them.
    #[serde(default)]
    pub left_off: Vec<Accelerator>,
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default)]
    pub gates: Vec<gates::Verdict>,
    /// Only a Spark job's report has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spark: Option<Spark>,
    /// The lines of the files and cells that it names, to draw advice from. Only a run has them.
    #[serde(skip)]
    pub sources: BTreeMap<(String, Option<u32>), Vec<String>>,
    /// In a live kernel, the words that stand for "the run's".
    #[serde(skip)]
    pub whose_time: Option<&'static str>,
}

/// Both `code` and `signal` are null where the ending is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Exit {
    pub code: Option<i32>,
    /// The number of the signal that ended the script.
    pub signal: Option<i32>,
    #[serde(default)]
    pub timed_out: bool,
    /// The script was killed while the kernel was killing for lack of memory.
    #[serde(default)]
    pub out_of_memory: bool,
    /// The type of an uncaught exception.
    pub exception: Option<String>,
    /// The line of the user's code that was running when a crash ended the script.
    pub place: Option<Place>,
}

impl Exit {
    pub fn failed(&self) -> bool {
        self.timed_out || self.signal.is_some() || self.code.is_some_and(|code| code != 0)
    }
}

impl Report {
    pub fn new(profile: Profile) -> Self {
        let mut report = Self {
            schema: SCHEMA,
            gaps: profile.gaps,
            notes: profile.notes,
            cpu_only: profile.cpu_only,
            ..Self::default()
        };
        report.set_calls(profile.calls);
        report.totals = profile.totals.unwrap_or(report.totals);
        report.complete = report.gaps.is_empty();
        report
    }

    fn set_calls(&mut self, mut calls: Vec<Call>) {
        let rank =
            |counts: &Counts| (counts.has_cpu(), counts.cpu_seconds, counts.kept_seconds, counts.gpu_seconds);
        let slowest_first =
            |a: &Counts, b: &Counts| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal);
        for list in [&mut calls, &mut self.cpu_only] {
            list.iter_mut()
                .filter(|call| call.name.is_empty())
                .for_each(|call| call.name.clone_from(&call.function));
            list.sort_by(|a, b| slowest_first(&a.counts, &b.counts));
            list.iter_mut().for_each(|call| call.sites.sort_by(|a, b| slowest_first(&a.counts, &b.counts)));
        }
        (self.calls, self.folded_calls) = calls.into_iter().partition(|call| call.origin == Origin::User);
        advice::annotate(&mut self.calls);
        self.totals = Counts::total(&self.calls);
    }

    pub fn add_gap(&mut self, gap: impl Into<String>) {
        self.complete = false;
        add_distinct(&mut self.gaps, [gap.into()]);
    }

    /// Every line of the user's code that it names.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        let calls = self.calls.iter_mut().chain(&mut self.folded_calls).chain(&mut self.cpu_only);
        calls
            .flat_map(|call| &mut call.sites)
            .map(|site| &mut site.place)
            .chain(self.differences.iter_mut().flatten().flat_map(|difference| &mut difference.place))
            .chain(self.unchecked.iter_mut().flat_map(|unchecked| &mut unchecked.place))
            .chain(self.changes.iter_mut().map(|change| &mut change.place))
            .chain(self.rest.iter_mut().flat_map(|sample| &mut sample.place))
            .chain(&mut self.exit.place)
    }

    /// Whether a fallback of this call counts against a gate.
    pub fn is_gated(&self, call: &Call) -> bool {
        let is_named = |accelerator| self.named_accelerators.contains(&accelerator);
        !call.accelerator.is_optional() || call.accelerator.accelerator().is_some_and(is_named)
    }

    /// The time in estimators that are not accelerated, whoever called them.
    pub fn cpu_only_seconds(&self) -> f64 {
        self.cpu_only.iter().filter_map(|call| call.counts.cpu_seconds).sum()
    }

    /// The percentage of the time in the user's tracked calls and CPU-only estimators that was on the GPU.
    pub fn gpu_share(&self) -> Option<f64> {
        let gpu = self.totals.seconds_on_gpu()?;
        let all = gpu + self.totals.cpu_seconds? + self.totals.kept_seconds? + self.cpu_only_seconds();
        (all > 0.0).then(|| gpu / all * 100.0)
    }

    /// Several runs as one, such as the tasks of an array. What differs between them becomes unknown.
    pub fn merge(reports: Vec<Self>) -> Option<Self> {
        reports.into_iter().reduce(|mut all, next| {
            fn common<T: PartialEq>(own: &mut Option<T>, other: Option<T>) {
                *own = own.take().filter(|own| Some(own) == other.as_ref());
            }
            let checked_calls = all.checked_calls.zip(next.checked_calls).map(|(a, b)| a.saturating_add(b));
            if let Some(differences) = next.differences {
                all.add_findings(Findings { checked_calls: 0, differences, unchecked: next.unchecked });
            }
            all.checked_calls = checked_calls;
            let totals = all.totals.plus(next.totals);
            let calls = [
                std::mem::take(&mut all.calls),
                std::mem::take(&mut all.folded_calls),
                next.calls,
                next.folded_calls,
            ];
            all.cpu_only = all.cpu_only.drain(..).chain(next.cpu_only).collect::<Tally>().calls;
            all.set_calls(calls.into_iter().flatten().collect::<Tally>().calls);
            (all.totals, all.complete) = (totals, all.complete && next.complete);
            if !all.exit.failed() && (next.exit.failed() || next.exit.code.is_none()) {
                all.exit = next.exit;
            }
            all.wall_seconds = all.wall_seconds.zip(next.wall_seconds).map(|(a, b)| a + b);
            all.time = all.time.zip(next.time).map(|(a, b)| a.plus(b));
            all.forecast = all.forecast.zip(next.forecast).map(|(a, b)| a.plus(b));
            all.peak_gpu_bytes = all.peak_gpu_bytes.max(next.peak_gpu_bytes);
            all.rest.extend(next.rest);
            rest::join(&mut all.rest);
            all.changes.extend(next.changes);
            changes::keep_longest(&mut all.changes);
            if all.device != next.device && [all.device, next.device].contains(&Some(Device::Cpu)) {
                all.add_gap(ONE_RUN_HAD_NO_GPU);
            }
            common(&mut all.device, next.device);
            common(&mut all.cpu_reason, next.cpu_reason);
            common(&mut all.driver, next.driver);
            common(&mut all.cuda, next.cuda);
            common(&mut all.release, next.release);
            common(&mut all.program, next.program);
            common(&mut all.command, next.command);
            common(&mut all.warm, next.warm);
            common(&mut all.stock, next.stock);
            common(&mut all.fastest, next.fastest);
            all.spark = spark::merge(all.spark, next.spark);
            all.versions.retain(|name, version| next.versions.get(name) == Some(version));
            add_distinct(&mut all.gaps, next.gaps);
            add_distinct(&mut all.notes, next.notes);
            union(&mut all.gpus, next.gpus);
            union(&mut all.accelerators, next.accelerators);
            union(&mut all.named_accelerators, next.named_accelerators);
            union(&mut all.shadowed, next.shadowed);
            all.gates.clear();
            all
        })
    }
}

fn union<T: PartialEq>(own: &mut Vec<T>, mut other: Vec<T>) {
    other.retain(|item| !own.contains(item));
    own.append(&mut other);
}
