//! The few changes to a script that would save most of its time.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{Block, Row, Tone};
use super::summary::lines;
use super::{Report, advice};
use crate::config::accelerators::Accelerator;
use crate::profile::rest::{Activity, Repeated, TinyCalls};
use crate::profile::{Call, Counts, Engine, NOT_REWRITTEN, Place, Site};
use crate::support::text;

const MOST_CHANGES: usize = 3;
/// A change is named from this many seconds on, and this part of the run's own time.
const LEAST_GAIN: (f64, f64) = (0.02, 0.01);
const LEAST_CALLS_OF_A_LOOP: u64 = 100;
/// The packages whose sampled time is the cost of making calls, and not work of its own.
const OVERHEAD: [&str; 4] = ["accelrun", "cudf", "nvtx", "pandas"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    TinyCalls,
    Iterrows,
    PythonFunction,
    RoundTrip,
    GpuCounterpart,
    Fallback,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: ChangeKind,
    #[serde(flatten)]
    pub place: Place,
    /// What the code takes as it is, and so the most that the change can save.
    pub seconds: f64,
    pub what: String,
    pub advice: String,
}

fn change(kind: ChangeKind, place: &Place, seconds: f64, what: String, advice: &str) -> Change {
    Change { kind, place: place.clone(), seconds, what, advice: advice.to_owned() }
}

fn seconds(counts: &Counts) -> f64 {
    [counts.seconds_on_gpu(), counts.cpu_seconds, counts.kept_seconds].into_iter().flatten().sum()
}

fn method(call: &Call) -> &str {
    call.function.rsplit('.').next().unwrap_or_default()
}

/// What the lines of one loop add up to.
#[derive(Default)]
struct Loop {
    header: Place,
    calls: u64,
    seconds: f64,
    has_frames: bool,
    uses_gpu: bool,
    /// The method that walks the rows, if one does.
    walks_with: Option<String>,
}

/// Keeps the longest changes, and one for each line.
pub fn keep_longest(changes: &mut Vec<Change>) {
    changes.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let mut kept: Vec<Change> = Vec::new();
    for change in changes.drain(..) {
        if kept.len() < MOST_CHANGES && kept.iter().all(|known| known.place.key() != change.place.key()) {
            kept.push(change);
        }
    }
    *changes = kept;
}

impl Report {
    pub(super) fn find_changes(&mut self, tiny_calls: &[TinyCalls], round_trips: &[Repeated]) {
        let mut found = [self.python_functions(), self.loops(tiny_calls), self.counterparts()].concat();
        // A fallback and its copies are the cost of what is on that line, where that has been named.
        for other in self.fallbacks().into_iter().chain(round_trips.iter().filter_map(round_trip)) {
            if found.iter().all(|known| known.place.key() != other.place.key()) {
                found.push(other);
            }
        }
        let least = LEAST_GAIN.0.max(LEAST_GAIN.1 * self.own_seconds().unwrap_or_default());
        found.retain(|change| change.seconds >= least);
        keep_longest(&mut found);
        self.changes = found;
    }

    /// The outermost loop that a line is in, going by indentation. With none, it is the line itself.
    fn loop_around(&self, place: &Place) -> Place {
        let source = self.sources.get(&(place.file.clone(), place.cell));
        let above = source.and_then(|lines| lines.get(..place.line as usize)).unwrap_or_default();
        let (mut found, mut depth) = (place.clone(), usize::MAX);
        for (index, line) in above.iter().enumerate().rev() {
            let code = line.trim_start();
            let indent = line.len() - code.len();
            if code.is_empty() || code.starts_with(['#', ')', ']']) || indent >= depth {
                continue;
            }
            depth = indent;
            if code.starts_with("for ") || code.starts_with("while ") {
                (found.line, found.text) = (index as u32 + 1, Some(super::locate::shown(code)));
            }
            if depth == 0 || code.starts_with("def ") {
                break;
            }
        }
        found
    }

    fn loops(&self, tiny_calls: &[TinyCalls]) -> Vec<Change> {
        let mut loops: BTreeMap<(String, Option<u32>, u32), Loop> = BTreeMap::new();
        let mut add = |place: &Place, seconds: f64, note: &dyn Fn(&mut Loop)| {
            let header = self.loop_around(place);
            let found = loops.entry((header.file.clone(), header.cell, header.line)).or_default();
            (found.header, found.seconds) = (header, found.seconds + seconds);
            note(found);
        };
        for tiny in tiny_calls {
            add(&tiny.calls.place, tiny.calls.seconds, &|found| {
                found.calls = found.calls.saturating_add(tiny.calls.times);
                found.has_frames |= tiny.engine.data_decides();
                found.uses_gpu |= tiny.are_on_gpu;
            });
        }
        for call in self.calls.iter().filter(|call| ["iterrows", "itertuples"].contains(&method(call))) {
            for site in call.sites.iter().filter(|site| !site.counts.has_rewritten()) {
                add(&site.place, seconds(&site.counts), &|found| {
                    found.walks_with = Some(method(call).to_owned())
                });
            }
        }
        for sample in &self.rest {
            let is_overhead = OVERHEAD.contains(&sample.label()) || sample.activity == Activity::Own;
            sample.place.iter().filter(|_| is_overhead).for_each(|place| add(place, sample.seconds, &|_| {}));
        }
        loops.into_values().filter_map(|found| self.advice_on(found)).collect()
    }

    fn advice_on(&self, found: Loop) -> Option<Change> {
        const WHOLE_COLUMNS: &str = "Work on whole columns.";
        const FASTEST: &str = "`--fastest` keeps such calls on the CPU.";
        if let Some(method) = &found.walks_with {
            let what = format!("`{method}` goes through the rows one by one");
            return Some(change(ChangeKind::Iterrows, &found.header, found.seconds, what, WHOLE_COLUMNS));
        }
        let advice = [(found.has_frames, WHOLE_COLUMNS), (found.uses_gpu && !self.is_fastest(), FASTEST)];
        let advice: Vec<_> =
            advice.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text).collect();
        (found.calls >= LEAST_CALLS_OF_A_LOOP && !advice.is_empty()).then(|| {
            let what = format!("a loop of {} tiny calls", found.calls);
            change(ChangeKind::TinyCalls, &found.header, found.seconds, what, &advice.join(" "))
        })
    }

    fn python_functions(&self) -> Vec<Change> {
        const ADVICE: &str = "Use column arithmetic, `where`, `.str`, `.dt` or a built-in aggregation.";
        let sites = self.calls.iter().flat_map(|call| call.sites.iter().map(move |site| (call, site)));
        let given_a_function = sites.filter(|(call, site)| match method(call) {
            "apply" | "applymap" => call.accelerator == Engine::CUDF,
            "agg" | "aggregate" | "filter" | "map" | "transform" => {
                call.accelerator == Engine::CUDF
                    && site.place.text.as_ref().is_some_and(|text| text.contains("lambda"))
            }
            _ => false,
        });
        given_a_function
            .filter(|(_, site)| !site.counts.has_rewritten())
            .map(|(call, site)| {
                let what = format!("a Python function in `{}`", call.name);
                let mut reasons = site.reasons.iter().chain(&site.kept_reasons);
                let why =
                    reasons.find_map(|why| why.find(NOT_REWRITTEN).map(|at| format!("{}. ", &why[at..])));
                let advice = why.unwrap_or_default() + ADVICE;
                change(ChangeKind::PythonFunction, &site.place, seconds(&site.counts), what, &advice)
            })
            .collect()
    }

    /// One for each class or package, at its slowest line.
    fn counterparts(&self) -> Vec<Change> {
        // The user's own estimator may have any name.
        let sites = self.cpu_only.iter().filter(|call| call.package.is_some()).flat_map(|call| {
            // Work on frames is told apart by its library, and an estimator by its class.
            let of_frames =
                |package: &&str| Accelerator::for_import(package).is_some_and(|one| one.row().data_decides);
            let class = call
                .package
                .as_deref()
                .filter(of_frames)
                .or(call.function.split('.').next())
                .unwrap_or_default();
            call.sites.iter().map(move |site| (class, &site.place, seconds(&site.counts)))
        });
        let mut found: BTreeMap<&str, (f64, Change)> = BTreeMap::new();
        for (subject, place, seconds) in sites {
            let Some(advice) = advice::counterpart(subject) else { continue };
            let new =
                || change(ChangeKind::GpuCounterpart, place, 0.0, format!("`{subject}` on the CPU"), advice);
            let (longest, known) = found.entry(subject).or_insert_with(|| (0.0, new()));
            known.seconds += seconds;
            if seconds > *longest {
                (*longest, known.place) = (seconds, place.clone());
            }
        }
        found.into_values().map(|(_, change)| change).collect()
    }

    /// One for each function and cure, at its slowest line. It costs what the lines with that cure do.
    fn fallbacks(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for call in self.calls.iter().filter(|call| !method(call).starts_with("to_")) {
            let fallen = |site: &Site| site.counts.cpu_seconds.unwrap_or_default();
            let effects = self.calls.iter().filter(|other| other.caused_by.as_ref() == Some(&call.function));
            let effects: f64 = effects.filter_map(|effect| effect.counts.cpu_seconds).sum();
            for cure in &call.advice {
                let is_cured = |reason: &String| advice::on_fallback(&call.function, reason) == Some(cure);
                let sites = call.sites.iter().filter(|site| site.reasons.iter().any(is_cured));
                let Some(slowest) = sites.clone().max_by(|a, b| fallen(a).total_cmp(&fallen(b))) else {
                    continue;
                };
                // Nothing tells which fit a later call follows from, so those count only if all are cured.
                let is_all =
                    sites.clone().count() == call.sites.iter().filter(|site| site.counts.has_cpu()).count();
                let seconds = sites.map(fallen).sum::<f64>() + if is_all { effects } else { 0.0 };
                let what = format!("`{}` falls back", call.name);
                changes.push(change(ChangeKind::Fallback, &slowest.place, seconds, what, cure));
            }
        }
        changes
    }

    pub(super) fn changes_block(&self) -> Block {
        let row = |change: &Change| Row {
            details: [lines([&change.place], 1), vec![("try", change.advice.clone())]].concat(),
            ..Row::in_words(&change.what, vec![text::seconds(change.seconds)])
        };
        Block::rows("What would save most", Tone::Plain, self.changes.iter().map(row)).whole()
    }
}

fn round_trip(trip: &Repeated) -> Option<Change> {
    const ADVICE: &str = "Do the steps that need the CPU together, last, or on fewer columns.";
    let what = "a frame goes to the CPU and back".to_owned();
    (trip.times > 0).then(|| change(ChangeKind::RoundTrip, &trip.place, trip.seconds, what, ADVICE))
}
