//! What a report says of `--fastest`: what it did, or that it would have helped.

use std::collections::BTreeMap;

use super::Report;
use super::page::{Block, Row, Tone};
use super::summary::{cells, labelled};
use crate::config::accelerators::Accelerator;
use crate::profile::{Call, Counts};
use crate::support::text;

/// `--fastest` is suggested where it should save this many seconds, and this part of the wall time.
const LEAST_GAIN: (f64, f64) = (0.5, 0.2);
/// The part of a run's start-up that plain Python would not have. The rest is pandas and scikit-learn.
const RAPIDS_SHARE_OF_START: f64 = 0.6;
const NAMES_PER_ROW: usize = 1;

impl Report {
    pub(super) fn is_fastest(&self) -> bool {
        self.fastest == Some(true)
    }

    /// Notes the accelerators that stayed off, and those among them that the run turned out to have work for.
    pub(super) fn add_left_off(&mut self, left_off: &[Accelerator], wanted: &[Accelerator]) {
        for accelerator in left_off {
            let library = &accelerator.row().imports[0];
            self.add_gap(format!("{library} ran as in plain Python, so its calls were not counted"));
            if wanted.contains(accelerator) {
                self.notes.push(format!(
                    "{accelerator} was off, since the last run had no large call. This one had, so the next will use it"
                ));
            }
        }
        self.accelerators.retain(|accelerator| !left_off.contains(accelerator));
        self.left_off = left_off.to_vec();
    }

    /// The verdict of a run in which `--fastest` had no use for the GPU.
    pub(super) fn verdict_without_gpu(&self) -> Option<(Tone, String)> {
        let totals = &self.totals;
        let is_by_choice = totals.has_kept() || !self.left_off.is_empty();
        (self.is_fastest()
            && self.cpu_reason.is_none()
            && is_by_choice
            && !totals.has_gpu()
            && !totals.has_cpu())
        .then(|| (Tone::Plain, "--fastest kept this run on the CPU".to_owned()))
    }

    /// One row for each reason, since there is nothing to do about any single call.
    pub(super) fn kept_by_reason(&self) -> Block {
        let mut reasons: BTreeMap<&[String], Vec<Call>> = BTreeMap::new();
        for call in self.calls.iter().filter(|call| call.was_kept_as_written()) {
            reasons.entry(&call.kept_reasons).or_default().push(call.clone());
        }
        let slowest_first = |a: &Counts, b: &Counts| {
            b.kept_seconds.unwrap_or_default().total_cmp(&a.kept_seconds.unwrap_or_default())
        };
        let mut groups: Vec<_> =
            reasons.into_iter().map(|(why, calls)| (Counts::total(&calls), why, calls)).collect();
        groups.sort_by(|a, b| slowest_first(&a.0, &b.0));
        let rows = groups.into_iter().map(|(total, why, mut calls)| {
            calls.sort_by(|a, b| slowest_first(&a.counts, &b.counts));
            let names = text::first_few(calls.into_iter().map(|call| call.name), NAMES_PER_ROW);
            Row {
                details: labelled("why", why),
                ..Row::in_words(&names, cells(total.kept_calls, total.kept_seconds))
            }
        });
        Block::rows(self.tense("Kept on the CPU", "Would be kept on the CPU"), Tone::Plain, rows)
    }

    /// What to try where the GPU seems to have cost more than it gave.
    pub(super) fn note_on_speed(&self) -> Option<String> {
        let time =
            self.time.filter(|_| self.totals.has_gpu() && !self.is_fastest() && self.forecast.is_none())?;
        if self.whose_time.is_some() {
            return None;
        }
        let warm = if self.warm == Some(true) { "" } else { "--warm cuts it, and " };
        let start = (time.startup_seconds > time.main_thread.total() + time.other_seconds).then(|| {
            format!("start-up ({}) outweighed the work: {warm}", text::seconds(time.startup_seconds))
        });
        let compare = |start: String| start + "`accelrun compare` shows whether the GPU pays";
        let Some(estimate) = time.estimate else { return start.map(compare) };
        let on_gpu = time.main_thread.gpu_seconds + time.workers.gpu_seconds;
        let without_gpu = RAPIDS_SHARE_OF_START * time.startup_seconds + on_gpu - estimate.cpu_seconds;
        let least = LEAST_GAIN.0.max(LEAST_GAIN.1 * self.wall_seconds?);
        // A job with gates wants its calls on the GPU, however small they are.
        if without_gpu.max(estimate.lost_seconds) >= least && self.gates.is_empty() {
            let advice = "--fastest would probably be quicker: it keeps small calls on the CPU";
            return Some(start.unwrap_or_default() + advice);
        }
        start.filter(|_| without_gpu > 0.0).map(compare)
    }
}

#[test]
fn fastest_is_suggested_only_where_it_should_help() {
    use crate::profile::journal::{Estimate, Spent};
    let note = |gpu_seconds: f64, estimate: Option<(f64, f64)>| {
        let time = super::Time {
            startup_seconds: 3.0,
            main_thread: Spent { gpu_seconds, ..Spent::default() },
            estimate: estimate.map(|(cpu_seconds, lost_seconds)| Estimate { cpu_seconds, lost_seconds }),
            ..super::Time::default()
        };
        let totals = Counts { gpu_calls: Some(1), ..Counts::ZERO };
        let report =
            Report { totals, time: Some(time), wall_seconds: Some(3.0 + gpu_seconds), ..Report::default() };
        report
            .note_on_speed()
            .map(|note| ["start-up", "--fastest", "compare"].map(|word| note.contains(word)))
    };
    assert_eq!(note(0.3, Some((25.0, 0.0))), None);
    assert_eq!(note(0.3, Some((0.1, 0.2))), Some([true, true, false]));
    assert_eq!(note(0.3, Some((1.9, 0.0))), Some([true, false, true]));
    assert_eq!(note(12.0, Some((30.0, 9.0))), Some([false, true, false]));
    assert_eq!(note(0.3, None), Some([true, false, true]));
}
