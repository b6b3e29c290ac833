//! The steps from the probe's records to a report that a run and a live kernel share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Report;
use super::locate::Locator;
use super::summary::at;
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::options::RunOptions;
use crate::config::values::Cuda;
use crate::discover::gpu::Gpu;
use crate::env::{Environment, Shadowed};
use crate::plan::{Device, Plan, family};
use crate::profile::findings::Findings;
use crate::profile::journal::Journal;
use crate::profile::{add_distinct, rest};

const RECORDED_VERSIONS: [&str; 11] = [
    "catboost",
    "hdbscan",
    "lightgbm",
    "networkx",
    "numpy",
    "pandas",
    "polars",
    "scikit-learn",
    "scipy",
    "umap-learn",
    "xgboost",
];

/// What a report says that is known before anything runs. `Report` explains the fields.
#[derive(Serialize, Deserialize)]
pub struct Circumstances {
    device: Device,
    cpu_reason: Option<String>,
    gpus: Vec<Gpu>,
    driver: Option<String>,
    cuda: Option<Cuda>,
    release: Option<String>,
    accelerators: Vec<Accelerator>,
    named_accelerators: Vec<Accelerator>,
    versions: BTreeMap<String, String>,
    shadowed: Vec<Shadowed>,
    stock: bool,
    fastest: bool,
    /// For a live kernel.
    pub(super) records_calls: bool,
}

impl Circumstances {
    pub fn new(plan: &Plan, environment: &Environment, options: &RunOptions, accel: &AccelChoice) -> Self {
        let python = &environment.python;
        let is_recorded = |name: &str| {
            RECORDED_VERSIONS.contains(&name) || family::is_cupy(name) || family::is_accelerator(name)
        };
        let packages = python.packages.iter().filter(|(name, _)| is_recorded(name));
        let packages = packages.map(|(name, package)| (name.clone(), package.version.clone()));
        let own =
            [("accelrun", env!("CARGO_PKG_VERSION").to_owned()), ("python", python.version().to_string())];
        Self {
            device: plan.device,
            cpu_reason: plan.cpu_reason.clone(),
            gpus: plan.gpus.clone(),
            driver: plan.driver.clone(),
            cuda: plan.cuda,
            release: plan.release.map(String::from),
            accelerators: plan.accelerators.clone(),
            named_accelerators: match accel {
                AccelChoice::Only(named) => named.clone(),
                AccelChoice::Auto => Vec::new(),
            },
            versions: own
                .into_iter()
                .map(|(name, version)| (name.to_owned(), version))
                .chain(packages)
                .collect(),
            shadowed: environment.shadowed.clone(),
            stock: options.stock,
            fastest: options.fastest,
            records_calls: plan.watches_calls() && !options.no_profile,
        }
    }
}

impl Report {
    /// A report with the journal's calls, and what `--verify` has found. Every line gets the user's name for it.
    pub(super) fn located(
        of: Circumstances,
        journal: &mut Journal,
        locator: &mut Locator,
    ) -> (Self, Findings) {
        let mut profile = std::mem::take(&mut journal.profile);
        for calls in [&mut profile.calls, &mut profile.cpu_only] {
            *calls = locator.locate_calls(std::mem::take(calls));
        }
        let mut findings = std::mem::take(&mut profile.findings);
        findings.places_mut().flatten().for_each(|place| locator.locate(place));
        let places = journal.samples.iter_mut().flat_map(|sample| &mut sample.place);
        let repeated =
            journal.tiny_calls.iter_mut().map(|tiny| &mut tiny.calls).chain(&mut journal.round_trips);
        places.chain(repeated.map(|one| &mut one.place)).for_each(|place| locator.locate(place));
        journal.estimate.take_if(|_| of.stock || of.fastest);
        let report = Self {
            device: Some(of.device),
            cpu_reason: of.cpu_reason,
            gpus: of.gpus,
            driver: of.driver,
            cuda: of.cuda,
            release: of.release,
            accelerators: of.accelerators,
            named_accelerators: of.named_accelerators,
            versions: of.versions,
            shadowed: of.shadowed,
            stock: Some(of.stock),
            fastest: Some(of.fastest),
            ..Self::new(profile)
        };
        (report, findings)
    }

    /// Adds the rest of the journal, once the report has its time.
    pub(super) fn complete_from(&mut self, mut journal: Journal, mut locator: Locator) {
        rest::join(&mut journal.samples);
        self.rest = journal.samples;
        for (name, mut place) in journal.stopped_calls {
            place.iter_mut().for_each(|place| locator.locate(place));
            let note = format!(
                "{name}{} was stopped before its end, and is counted where it was running",
                at(&place)
            );
            add_distinct(&mut self.notes, [note]);
        }
        // These allocate by themselves, so the figure would be too low.
        let has_own_memory =
            self.calls.iter().any(|call| call.accelerator.is_optional() && call.counts.has_gpu());
        self.peak_gpu_bytes = journal.gpu_bytes.filter(|_| self.forecast.is_none() && !has_own_memory);
        self.sources = locator.sources;
        self.find_changes(&journal.tiny_calls, &journal.round_trips);
        if let Some(name) = journal.gpu {
            // CUDA has the last word on which GPU is its first.
            self.gpus.sort_by_key(|gpu| !name.starts_with(&gpu.name));
            if self.gpus.first().is_some_and(|gpu| !name.starts_with(&gpu.name)) {
                self.notes.push(format!("CUDA's first device was the {name}"));
            }
        }
        if let Some(error) = journal.cuda_error {
            self.notes.insert(0, format!("CUDA could not start, so nothing could run on the GPU ({error})"));
        }
    }
}
