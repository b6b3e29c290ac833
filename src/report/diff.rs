//! What changed between two reports. Lines play no part, so moving code changes nothing.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use wildmatch::WildMatch;

use super::page::{Block, Page, Row, TestCase, Tone};
use super::{Report, SCHEMA, advice, gates, left_the_gpu, summary};
use crate::profile::NOT_REWRITTEN;
use crate::profile::tally::by_function;
use crate::profile::{Call, Engine};
use crate::support::text;

/// A change of time counts from this ratio and this many seconds on.
const NOTABLE_RATIO: f64 = 1.2;
const NOTABLE_SECONDS: f64 = 0.01;

#[derive(Serialize, JsonSchema)]
pub struct Diff {
    pub schema: u32,
    /// Whether the two reports are forecasts.
    pub forecast: bool,
    /// A new fallback, work that has left the GPU, or a new report that is incomplete where the old one was not.
    pub regression: bool,
    /// As they stand in the new report.
    pub new_fallbacks: Vec<Call>,
    /// As they stood in the old one.
    pub cured_fallbacks: Vec<Call>,
    /// What runs on the CPU in place of the old report's GPU calls, though it is no fallback.
    pub left_the_gpu: Vec<Call>,
    /// Functions that accelrun keeps on the CPU now, and did not before.
    pub newly_kept: Vec<Call>,
    pub time_changes: Vec<TimeChange>,
    pub old_wall_seconds: Option<f64>,
    pub new_wall_seconds: Option<f64>,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct TimeChange {
    pub function: String,
    pub name: String,
    pub old_seconds: f64,
    pub new_seconds: f64,
}

/// A report's calls by upstream's functions, which every release names alike.
struct Functions {
    calls: Vec<Call>,
    positions: HashMap<(Engine, String), usize>,
}

impl Functions {
    fn of(calls: &[Call]) -> Self {
        let calls = by_function(calls);
        let positions =
            (0..).zip(&calls).map(|(at, call)| ((call.accelerator, call.function.clone()), at)).collect();
        Self { calls, positions }
    }

    fn same(&self, call: &Call) -> Option<&Call> {
        let position = self.positions.get(&(call.accelerator, call.function.clone()))?;
        self.calls.get(*position).filter(|_| !call.name_is_cut())
    }
}

/// A reason without what varies from run to run. The text of most of cuDF's exceptions holds data.
fn gist(call: &Call, reason: &str) -> String {
    let holds_data =
        call.accelerator.accelerator().is_some_and(|accelerator| accelerator.row().reasons_hold_data);
    let reason = reason.split(NOT_REWRITTEN).next().unwrap_or_default().trim_end();
    let reason = reason.split(advice::TOO_LARGE_FOR_DENSE).next().unwrap_or_default();
    let stable = if holds_data && !reason.starts_with("NotImplementedError") {
        reason.split(':').next().unwrap_or_default()
    } else {
        reason.split(" at 0x").next().unwrap_or_default()
    };
    stable.replace(|c: char| c.is_ascii_digit() || c == '.', "")
}

/// `…` stands for words that were left out of a reason.
fn are_alike(first: &str, second: &str) -> bool {
    let covers = |pattern: &str, text| WildMatch::new(&pattern.replace('…', "*")).matches(text);
    covers(first, second) || covers(second, first)
}

/// Functions that did not fall back before, or not for this reason.
pub fn new_fallbacks<'a>(old: &[Call], new: &'a [Call]) -> Vec<&'a Call> {
    let old = Functions::of(old);
    let is_new = |call: &&Call| {
        let is_known = |before: &Call| {
            before.reasons.is_empty()
                || call.reasons.iter().all(|reason| {
                    before.reasons.iter().any(|known| are_alike(&gist(call, known), &gist(call, reason)))
                })
        };
        call.fell_back() && !old.same(call).is_some_and(|before| before.fell_back() && is_known(before))
    };
    new.iter().filter(is_new).collect()
}

impl Diff {
    pub fn between(old: &Report, new: &Report) -> Self {
        let [before, now, only_before, only_now] =
            [&old.calls, &new.calls, &old.cpu_only, &new.cpu_only].map(|calls| Functions::of(calls));
        let new_fallbacks: Vec<_> = new_fallbacks(&old.calls, &now.calls).into_iter().cloned().collect();
        let left_the_gpu = left_the_gpu::between(old, new);
        let (lacked, lacks) = (gates::lack_of_evidence(old), gates::lack_of_evidence(new));
        // A function that is absent from an incomplete or failed run may only not have been reached.
        let is_cured = |call: &&Call| {
            call.fell_back()
                && now.same(call).map_or(lacks.is_none() && !call.name_is_cut(), |now| {
                    !now.fell_back() && now.counts.has_gpu()
                })
        };
        let is_newly_kept = |call: &&Call| {
            call.counts.has_kept() && !before.same(call).is_some_and(|before| before.counts.has_kept())
        };
        let pairs = [(&before, &now), (&only_before, &only_now)]
            .into_iter()
            .flat_map(|(old, new)| new.calls.iter().filter_map(|call| Some((old.same(call)?, call))));
        let changes = pairs.filter_map(|(before, now)| {
            Some(TimeChange {
                function: now.function.clone(),
                name: now.name.clone(),
                old_seconds: before.counts.seconds()?,
                new_seconds: now.counts.seconds()?,
            })
        });
        let mut time_changes: Vec<_> = changes.filter(TimeChange::is_notable).collect();
        time_changes.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let remarks = [("old", &lacked), ("new", &lacks)]
            .into_iter()
            .filter_map(|(which, lack)| Some(format!("in the {which} report, {}", lack.as_ref()?)));
        Self {
            schema: SCHEMA,
            forecast: new.forecast.is_some(),
            regression: new_fallbacks.iter().any(|call| new.is_gated(call))
                || !left_the_gpu.is_empty()
                || (lacks.is_some() && lacked.is_none()),
            new_fallbacks,
            left_the_gpu,
            cured_fallbacks: before.calls.iter().filter(is_cured).cloned().collect(),
            newly_kept: now.calls.iter().filter(is_newly_kept).cloned().collect(),
            time_changes,
            old_wall_seconds: old.wall_seconds,
            new_wall_seconds: new.wall_seconds,
            notes: remarks.collect(),
        }
    }

    pub fn page(&self) -> Page {
        let count = |calls: &[Call], noun| text::count(calls.len() as u64, noun);
        let mut counts =
            format!("{}, {} cured", count(&self.new_fallbacks, "new fallback"), self.cured_fallbacks.len());
        if !self.left_the_gpu.is_empty() {
            counts += &format!(", and work has left the GPU for {}", count(&self.left_the_gpu, "function"));
        } else if !self.newly_kept.is_empty() {
            counts += &format!(", {} newly kept on the CPU", self.newly_kept.len());
        }
        let judgement = if self.regression { "Regression" } else { "No regression" };
        let verdict = format!("{judgement}{}: {counts}", if self.forecast { " in the forecast" } else { "" });
        let row = |name: &str, old: f64, new: f64| {
            Row::new(name, vec![text::seconds(old), "→".to_owned(), text::seconds(new)])
        };
        let whole = self
            .old_wall_seconds
            .zip(self.new_wall_seconds)
            .map(|(old, new)| Row { is_code: false, ..row("the whole run", old, new) });
        let times =
            self.time_changes.iter().map(|change| row(&change.name, change.old_seconds, change.new_seconds));
        Page {
            tone: if self.regression { Tone::Bad } else { Tone::Good },
            lead: Vec::new(),
            context: Vec::new(),
            blocks: vec![
                Block::rows("New fallbacks", Tone::Bad, self.new_fallbacks.iter().map(summary::fallback_row)),
                Block::rows(
                    "No longer on the GPU",
                    Tone::Bad,
                    self.left_the_gpu.iter().map(|call| Row::new(&call.name, Vec::new())),
                ),
                Block::rows(
                    "Cured fallbacks",
                    Tone::Good,
                    self.cured_fallbacks.iter().map(|call| Row::new(&call.name, Vec::new())),
                ),
                Block::rows(
                    "Newly kept on the CPU",
                    Tone::Plain,
                    self.newly_kept.iter().map(summary::kept_row),
                ),
                Block::rows("Time, from one run each", Tone::Plain, whole.into_iter().chain(times)),
            ],
            remarks: self.notes.iter().map(|note| (Tone::Caution, "note", note.clone())).collect(),
            checks: vec![TestCase::new("diff", "no regression", self.regression.then(|| verdict.clone()))],
            verdict,
        }
    }
}

impl TimeChange {
    fn size(&self) -> f64 {
        (self.new_seconds - self.old_seconds).abs()
    }

    fn is_notable(&self) -> bool {
        self.size() >= NOTABLE_SECONDS
            && self.old_seconds.max(self.new_seconds)
                >= NOTABLE_RATIO * self.old_seconds.min(self.new_seconds)
    }
}
