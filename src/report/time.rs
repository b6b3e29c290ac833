//! Where a run's wall time went, and its wording.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Report;
use super::page::{Block, Row, Share, Shown, Tone};
use crate::profile::journal::{Estimate, Journal, Spent};
use crate::profile::rest::{self, Activity, Sampled};
use crate::support::text;

/// The rest is shown in so many named parts.
const PARTS_OF_THE_REST: usize = 4;
/// A shorter part gets no name, since it can be one sample that chanced upon a far briefer step.
const SHORTEST_PART_SECONDS: f64 = 0.02;
/// A line of the rest is shown unasked from this many seconds on, and this part of the run's own time.
const NOTABLE_LINE: (f64, f64) = (0.1, 0.05);

/// The wall time, in parts that add up to it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Time {
    /// Starting Python, RAPIDS and CUDA.
    pub startup_seconds: f64,
    /// The part of that in which the script waited for its workers to start them.
    #[serde(default)]
    pub workers_startup_seconds: f64,
    #[serde(flatten)]
    pub main_thread: Spent,
    pub other_seconds: f64,
    /// Summed over other threads and processes. It overlaps the wall time, and is no part of it.
    pub workers: Spent,
    /// Null with no GPU call, and under `--fastest` or `--stock`.
    pub estimate: Option<Estimate>,
}

fn waiting(samples: &[Sampled]) -> f64 {
    samples.iter().filter(|one| one.activity == Activity::Waiting).map(|one| one.seconds).sum()
}

impl Time {
    /// Takes the workers' start-up out of the samples in which the script waited.
    pub(super) fn of_run(wall: f64, before_script: f64, journal: &mut Journal) -> Self {
        let waited = waiting(&journal.samples);
        let for_workers = rest::covered(std::mem::take(&mut journal.worker_starts)).min(waited);
        for sample in
            journal.samples.iter_mut().filter(|one| one.activity == Activity::Waiting && waited > 0.0)
        {
            sample.seconds *= 1.0 - for_workers / waited;
        }
        let for_workers = for_workers + journal.nursery_seconds;
        let startup = before_script + journal.late_start_seconds + for_workers;
        Self {
            startup_seconds: startup,
            workers_startup_seconds: for_workers,
            main_thread: journal.main_thread,
            other_seconds: (wall - startup - journal.main_thread.total()).max(0.0),
            workers: journal.workers,
            estimate: journal.estimate,
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let spent = |a: Spent, b: Spent| Spent {
            gpu_seconds: a.gpu_seconds + b.gpu_seconds,
            cpu_fallback_seconds: a.cpu_fallback_seconds + b.cpu_fallback_seconds,
            kept_seconds: a.kept_seconds + b.kept_seconds,
            cpu_only_seconds: a.cpu_only_seconds + b.cpu_only_seconds,
        };
        Self {
            startup_seconds: self.startup_seconds + other.startup_seconds,
            workers_startup_seconds: self.workers_startup_seconds + other.workers_startup_seconds,
            main_thread: spent(self.main_thread, other.main_thread),
            other_seconds: self.other_seconds + other.other_seconds,
            workers: spent(self.workers, other.workers),
            estimate: self.estimate.zip(other.estimate).map(|(a, b)| a.plus(b)),
        }
    }
}

impl Report {
    /// The wall time without the start-up.
    pub(super) fn own_seconds(&self) -> Option<f64> {
        self.time.map(|time| time.main_thread.total() + time.other_seconds)
    }

    pub(super) fn waiting_seconds(&self) -> f64 {
        waiting(&self.rest)
    }

    /// The percentage of the run's own time that was on the GPU. A wait counts as the workers' calls do.
    pub(super) fn own_gpu_share(&self) -> Option<f64> {
        let (time, own) = (self.time?, self.own_seconds().filter(|own| *own > 0.0)?);
        let (workers, waited) = (time.workers, self.waiting_seconds());
        let in_workers = workers.gpu_seconds * (waited / workers.total()).min(1.0);
        Some((time.main_thread.gpu_seconds + in_workers) / own * 100.0)
    }

    pub(super) fn time_blocks(&self) -> Vec<Block> {
        let Some(time) = self.time else { return Vec::new() };
        let [gpu, fallback, kept] = match self.forecast {
            Some(_) => ["would go to the GPU", "would fall back", "would be kept"],
            None => ["GPU calls", "CPU fallback", "kept on the CPU"],
        };
        let calls = |spent: Spent| {
            [
                Share::new("gpu", gpu, spent.gpu_seconds),
                Share::new("fallback", fallback, spent.cpu_fallback_seconds),
                Share::new("kept", kept, spent.kept_seconds),
                Share::new("only", "not accelerated", spent.cpu_only_seconds),
            ]
        };
        let wall = [
            Share::new("startup", "start-up", time.startup_seconds - time.workers_startup_seconds),
            Share::new("startup", "workers' start-up", time.workers_startup_seconds),
        ];
        let wall = wall.into_iter().chain(calls(time.main_thread)).chain([Share::new(
            "rest",
            "the rest",
            time.other_seconds,
        )]);
        let block = |title: &str, shares: Vec<Share>| {
            Block::Shares(title.to_owned(), shares.into_iter().filter(|share| share.seconds > 0.0).collect())
        };
        let wall_title = if self.forecast.is_some() { "Wall time on the CPU" } else { "Wall time" };
        vec![
            self.lines_of_the_rest(),
            block(wall_title, wall.collect()),
            block("The rest", self.parts_of_the_rest(time.other_seconds)),
            block("Meanwhile, in workers", calls(time.workers).into()),
        ]
    }

    /// As in `4.2 s (GPU calls 3.1 s, your own code 1.1 s)`, with what `--verify` has come to.
    pub(super) fn in_one_line(&self) -> Option<String> {
        let wall = self.wall_seconds?;
        let Some(Block::Shares(_, mut shares)) = self.time_blocks().into_iter().nth(1) else { return None };
        let named = self.parts_of_the_rest(self.time?.other_seconds);
        shares.retain(|share| share.kind != "rest" || named.is_empty());
        shares.extend(named);
        let notable = shares.iter().filter(|share| share.seconds >= wall / 100.0);
        let parts =
            Vec::from_iter(notable.map(|share| format!("{} {}", share.label, text::seconds(share.seconds))));
        let verification = self.verification().map(|(_, words)| format!("; {words}"));
        Some(format!("{} ({}){}", text::seconds(wall), parts.join(", "), verification.unwrap_or_default()))
    }

    fn parts_of_the_rest(&self, whole: f64) -> Vec<Share> {
        let mut labels: BTreeMap<&str, f64> = BTreeMap::new();
        self.rest.iter().for_each(|one| *labels.entry(one.label()).or_default() += one.seconds);
        let mut parts = Vec::from_iter(labels);
        parts.retain(|(_, seconds)| *seconds >= SHORTEST_PART_SECONDS);
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let colours = ["rest", "rest-2", "rest-3", "rest-4"];
        let named = parts.into_iter().take(PARTS_OF_THE_REST).zip(colours);
        let mut shares: Vec<_> =
            named.map(|((label, seconds), kind)| Share::new(kind, label, seconds)).collect();
        if !shares.is_empty() {
            let other = whole - shares.iter().map(|share| share.seconds).sum::<f64>();
            shares.push(Share::new("rule", "other", other));
        }
        shares
    }

    /// Imports and waits are left out, since their lines tell nothing.
    fn lines_of_the_rest(&self) -> Block {
        let least = NOTABLE_LINE.0.max(NOTABLE_LINE.1 * self.own_seconds().unwrap_or_default());
        let work = self.rest.iter().filter(|one| matches!(one.activity, Activity::Own | Activity::Package));
        let work: Vec<_> = work.filter_map(|one| Some((one, one.place.as_ref()?))).collect();
        let notable = work.iter().take_while(|(one, _)| one.seconds >= least).count();
        let rows = work.iter().map(|(one, place)| {
            Row::new(&place.to_string(), vec![one.label().to_owned(), text::seconds(one.seconds)])
        });
        let title = "The rest of the time, by line".to_owned();
        Block::Rows { title, tone: Tone::Plain, rows: rows.collect(), shown: Shown::First(notable) }
    }
}
