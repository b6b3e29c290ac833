//! The part of a report that `--verify` adds, and its wording.

use std::collections::BTreeMap;

use super::Report;
use super::page::{Block, Row, Shown, TestCase, Tone};
use super::summary::{SITES_PER_ROW, at, labelled, lines};
use crate::plan::Device;
use crate::profile::findings::{Difference, DifferenceKind, Findings, Unchecked};
use crate::profile::{Call, Place, add_distinct};
use crate::support::text;

fn kind(difference: &Difference) -> &'static str {
    match difference.kind {
        DifferenceKind::Values => "values",
        DifferenceKind::Shape => "shape",
        DifferenceKind::Order => "order",
        DifferenceKind::Dtype => "dtype",
        DifferenceKind::Type => "type",
        DifferenceKind::Raised => "raised",
    }
}

fn calls_in<'a>(unchecked: impl IntoIterator<Item = &'a Unchecked>) -> u64 {
    unchecked.into_iter().fold(0, |sum, one| sum.saturating_add(one.calls))
}

impl Report {
    /// Marks the report as verified, and adds to what it has found so far.
    pub fn add_findings(&mut self, mut findings: Findings) {
        findings.differences.extend(self.differences.take().into_iter().flatten());
        findings.unchecked.append(&mut self.unchecked);
        findings.join();
        self.checked_calls =
            Some(findings.checked_calls.saturating_add(self.checked_calls.unwrap_or_default()));
        (self.differences, self.unchecked) = (Some(findings.differences), findings.unchecked);
    }

    /// The name by which a line has called one of upstream's functions.
    pub(super) fn name_at<'a>(&'a self, function: &'a str, place: Option<&Place>) -> &'a str {
        let is_there =
            |call: &&Call| call.sites.iter().any(|site| Some(site.place.key()) == place.map(Place::key));
        self.calls
            .iter()
            .filter(|call| call.function == function)
            .find(is_there)
            .map_or(function, |call| &call.name)
    }

    /// The report as its own user is shown it, with the values that differed.
    pub fn with_values(&self) -> Self {
        let mut shown = self.clone();
        for extent in shown.differences.iter_mut().flatten().map(|difference| &mut difference.extent) {
            extent.detail = extent.with_values.take().unwrap_or(std::mem::take(&mut extent.detail));
        }
        shown
    }

    pub fn differences(&self) -> &[Difference] {
        self.differences.as_deref().unwrap_or_default()
    }

    /// Whether `--verify` found a difference, or had no way to: with no GPU, or with calls that went unseen.
    pub fn fails_verification(&self) -> bool {
        let lacks_evidence = !self.complete || self.device == Some(Device::Cpu);
        self.differences.as_ref().is_some_and(|differences| !differences.is_empty() || lacks_evidence)
    }

    pub(super) fn count_of_differences(&self) -> Option<String> {
        let number = self.differences().len() as u64;
        (number > 0).then(|| format!("{} from the CPU", text::count(number, "difference")))
    }

    /// What came of `--verify`, in a sentence. None where it was not asked for.
    pub(super) fn verification(&self) -> Option<(Tone, String)> {
        self.differences.as_ref()?;
        // Calls that were rewritten for the CPU are checked too.
        let noun = if self.totals.rewritten_calls > Some(0) { "call" } else { "GPU call" };
        let mut counts = format!("{} checked", text::count_if_known(self.checked_calls, noun));
        if !self.unchecked.is_empty() {
            counts += &format!(" ({} not checked)", calls_in(&self.unchecked));
        }
        let doubt = if !self.complete {
            Some("the report is incomplete")
        } else if self.exit.failed() {
            Some("the script failed")
        } else {
            self.checked_calls.is_none().then_some("not every run was verified")
        };
        let doubtful = if self.fails_verification() { Tone::Bad } else { Tone::Caution };
        Some(match (self.count_of_differences(), doubt) {
            (Some(differences), _) => (Tone::Bad, format!("{counts}, with {differences}")),
            _ if self.checked_calls == Some(0) => {
                let why = match doubt {
                    _ if self.device == Some(Device::Cpu) => "the run did not use a GPU",
                    Some(doubt) => doubt,
                    None if self.totals.has_gpu() => "none of your GPU calls could be worked out on the CPU",
                    None => "no call of yours ran on the GPU",
                };
                (doubtful, format!("nothing was checked: {why}"))
            }
            (None, Some(doubt)) => (doubtful, format!("{counts} and no difference seen, but {doubt}")),
            (None, None) => (Tone::Good, format!("{counts}, and the CPU gave the same answers")),
        })
    }

    pub(super) fn differences_block(&self) -> Block {
        let row = |difference: &Difference| Row {
            details: [vec![("how", difference.extent.detail.clone())], lines(&difference.place, 1)].concat(),
            ..Row::new(
                self.name_at(&difference.function, difference.place.as_ref()),
                vec![text::count(difference.calls, "call"), kind(difference).to_owned()],
            )
        };
        let rows = self.differences().iter().map(row).collect();
        Block::Rows { title: "Differs from the CPU".to_owned(), tone: Tone::Bad, rows, shown: Shown::Always }
    }

    /// A row for each function.
    pub(super) fn unchecked_block(&self) -> Block {
        let mut functions: BTreeMap<&str, Vec<&Unchecked>> = BTreeMap::new();
        self.unchecked.iter().for_each(|one| {
            functions.entry(self.name_at(&one.function, one.place.as_ref())).or_default().push(one)
        });
        let rows = functions.into_iter().map(|(function, all)| {
            let mut reasons = Vec::new();
            add_distinct(&mut reasons, all.iter().map(|one| one.reason.clone()));
            let mut places: Vec<_> = all.iter().flat_map(|one| &one.place).collect();
            places.dedup();
            let details = [labelled("why", &reasons), lines(places, SITES_PER_ROW)].concat();
            Row { details, ..Row::new(function, vec![text::count(calls_in(all), "call")]) }
        });
        Block::rows("Not checked", Tone::Plain, rows)
    }

    /// A failure for each difference, and then a case for the whole that lists what was not checked.
    pub(super) fn verify_cases(&self) -> impl Iterator<Item = TestCase> {
        const GROUP: &str = "accelrun.verify";
        let failures = self.differences().iter().map(|difference| {
            let name = format!("{}{} ({})", difference.function, at(&difference.place), kind(difference));
            TestCase::new(GROUP, &name, Some(difference.extent.detail.clone()))
        });
        let whole = self.verification().map(|(tone, words)| {
            let failure = (tone == Tone::Bad).then(|| words.clone());
            let unchecked = self.unchecked.iter();
            let unchecked = unchecked
                .map(|one| format!("; not checked: {}{} ({})", one.function, at(&one.place), one.reason));
            TestCase {
                output: std::iter::once(words).chain(unchecked).collect(),
                ..TestCase::new(GROUP, "verify", failure)
            }
        });
        failures.chain(whole)
    }
}
