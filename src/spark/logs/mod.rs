//! Spark's two kinds of evidence, read into a `Profile` whose calls are the operators of query plans.
//!
//! An event log has the plans that ran, and no reasons. A driver log has the plugin's reasons, for
//! plans that adaptive execution may have changed since.

pub mod driver;
pub mod events;
pub mod folder;
mod names;
mod plan;
#[cfg(test)]
mod tests;
pub mod unpack;

use std::collections::BTreeMap;

use driver::DriverLog;
use events::EventLog;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::profile::{Call, Counts, Engine, Profile, Tally, add_distinct};

pub const PLUGIN_CLASS: &str = "com.nvidia.spark.SQLPlugin";
/// The name under which a run keeps the driver's log, beside the event log.
pub const DRIVER_LOG: &str = "driver.log";

/// What the RAPIDS plugin did in a job.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Plugin {
    Enabled,
    /// It only said what it would do.
    ExplainOnly,
    Disabled,
    NotLoaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    EventLog,
    DriverLog,
}

/// What only a Spark job's report has. Its calls are operators, which have no times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spark {
    /// Null where the logs do not show it, or differ.
    pub plugin: Option<Plugin>,
    /// The counts say what would run on a GPU. Nothing did.
    pub prediction: bool,
    pub counted_from: Option<Source>,
}

/// One application, as its logs show it.
#[derive(Debug, Default)]
pub struct SparkJob {
    pub spark: Spark,
    pub profile: Profile,
    pub versions: BTreeMap<String, String>,
}

fn operators(name: &str, gpu: u64, cpu: u64) -> Call {
    Call {
        accelerator: Engine::SPARK,
        function: name.to_owned(),
        counts: Counts { gpu_calls: Some(gpu), cpu_calls: Some(cpu), ..Counts::NONE_KEPT },
        ..Call::default()
    }
}

fn total(calls: &[Call]) -> Counts {
    calls.iter().fold(operators("", 0, 0).counts, |sum, call| sum.plus(call.counts))
}

/// Driver logs that come with event logs are taken to be of the same jobs, so nothing counts twice.
pub fn jobs(mut events: Vec<EventLog>, drivers: Vec<DriverLog>) -> Vec<SparkJob> {
    let (predictions, others): (Vec<_>, Vec<_>) =
        drivers.into_iter().partition(|log| log.plugin == Some(Plugin::ExplainOnly));
    // An excerpt of a driver log may lack the line that gives the mode.
    let only_explains =
        !events.is_empty() && events.iter().all(|log| log.plugin == Some(Plugin::ExplainOnly));
    let (mut alone, others) = match only_explains || events.is_empty() {
        true => (predictions.into_iter().chain(others).collect(), Vec::new()),
        false => (predictions, others),
    };
    if only_explains {
        alone.retain(DriverLog::has_operators);
        alone.iter_mut().for_each(|log| log.plugin = Some(Plugin::ExplainOnly));
    }
    if !alone.is_empty() {
        events.retain(|log| log.plugin != Some(Plugin::ExplainOnly));
    }
    let explained: Vec<_> = others.iter().flat_map(|log| log.operators.calls.iter().cloned()).collect();
    let explained: Tally = explained.into_iter().collect();
    let mut bridged: Vec<_> = others.iter().flat_map(|log| log.bridged.calls.iter().cloned()).collect();
    let counted = events.into_iter().map(|log| {
        let mut job = log.into_job();
        if job.spark.plugin == Some(Plugin::Enabled) {
            job.explain(&explained.calls, std::mem::take(&mut bridged));
        }
        for (name, version) in others.iter().flat_map(|log| &log.versions) {
            job.versions.entry(name.clone()).or_insert_with(|| version.clone());
        }
        job
    });
    counted.chain(alone.into_iter().map(DriverLog::into_job)).collect()
}

impl SparkJob {
    fn explain(&mut self, explained: &[Call], bridged: Vec<Call>) {
        let profile = &mut self.profile;
        for call in profile.calls.iter_mut().filter(|call| call.counts.has_cpu()) {
            let same = explained.iter().find(|other| other.function == call.function);
            add_distinct(&mut call.reasons, same.into_iter().flat_map(|other| other.reasons.clone()));
        }
        if profile.calls.iter().any(|call| call.counts.has_cpu() && call.reasons.is_empty()) {
            profile.notes.push(match explained {
                [] => "an event log holds no reasons: they are in the driver's log, at the level WARN",
                _ => "the driver's log has no reason for some operators that the event log shows on the CPU",
            }.to_owned());
        }
        profile.calls.extend(bridged.into_iter().collect::<Tally>().calls);
        profile.totals = profile.totals.map(|_| total(&profile.calls));
    }
}
