//! The report of a run that has just ended.

use std::path::PathBuf;

use super::locate::Locator;
use super::summary::at;
use super::verdict::signal_name;
use super::{Exit, Report, Time};
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::options::RunOptions;
use crate::discover::script::{Program, package_of};
use crate::env::Environment;
use crate::launch::{Ending, Finished, Status};
use crate::plan::{Device, Plan, family};
use crate::profile::crash::Crash;
use crate::profile::journal::Journal;
use crate::profile::rest::{self, Activity, Sampled};
use crate::profile::{Counts, add_distinct};
use crate::support::text;

const RECORDED_VERSIONS: [&str; 8] =
    ["hdbscan", "numpy", "pandas", "polars", "scikit-learn", "scipy", "umap-learn", "xgboost"];

pub struct RunFacts<'a> {
    pub plan: &'a Plan,
    pub environment: &'a Environment,
    pub program: &'a Program,
    pub options: &'a RunOptions,
    pub finished: &'a Finished,
    pub recorded_calls: bool,
    pub left_off: &'a [Accelerator],
    pub accel: &'a AccelChoice,
}

impl From<&Ending> for Exit {
    fn from(ending: &Ending) -> Self {
        let (code, signal) = match ending.status {
            Status::Code(code) => (Some(code.into()), None),
            Status::Signal(signal) => (None, Some(signal)),
        };
        Self {
            code,
            signal,
            timed_out: ending.timed_out,
            out_of_memory: ending.out_of_memory,
            ..Self::default()
        }
    }
}

impl Report {
    pub fn of_run(facts: &RunFacts, mut journal: Journal) -> Self {
        let RunFacts { plan, environment, program, options, finished, .. } = facts;
        let ending = &finished.ending;
        let mut locator = Locator::new(program);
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
        let python = &environment.python;
        let is_recorded = |name: &str| {
            RECORDED_VERSIONS.contains(&name) || family::is_cupy(name) || family::is_accelerator(name)
        };
        let packages = python
            .packages
            .iter()
            .filter(|(name, _)| is_recorded(name))
            .map(|(name, package)| (name.clone(), package.version.clone()));
        let own =
            [("accelrun", env!("CARGO_PKG_VERSION").to_owned()), ("python", python.version().to_string())];
        let wall = ending.wall.as_secs_f64();
        journal.estimate.take_if(|_| options.stock || options.fastest);
        let time = journal
            .started
            .filter(|_| facts.recorded_calls)
            .and_then(|started| started.duration_since(ending.began).ok())
            .map(|before_script| Time::of_run(wall, before_script.as_secs_f64(), &mut journal));
        let exit = journal.ended.and_then(|ended| (ending.began + ending.wall).duration_since(ended).ok());
        journal.samples.extend(exit.filter(|_| time.is_some()).map(|exit| Sampled {
            activity: Activity::Exit,
            package: None,
            place: None,
            seconds: exit.as_secs_f64(),
        }));
        rest::join(&mut journal.samples);
        let mut report = Self {
            device: Some(plan.device),
            cpu_reason: plan.cpu_reason.clone(),
            exit: Exit { exception: journal.exception.take(), ..Exit::from(ending) },
            wall_seconds: Some(wall),
            time,
            rest: std::mem::take(&mut journal.samples),
            peak_gpu_bytes: journal.gpu_bytes.filter(|_| !options.forecast),
            gpus: plan.gpus.clone(),
            driver: plan.driver.clone(),
            cuda: plan.cuda,
            release: plan.release.map(String::from),
            accelerators: plan.accelerators.clone(),
            named_accelerators: match facts.accel {
                AccelChoice::Only(named) => named.clone(),
                AccelChoice::Auto => Vec::new(),
            },
            versions: own
                .into_iter()
                .map(|(name, version)| (name.to_owned(), version))
                .chain(packages)
                .collect(),
            shadowed: environment.shadowed.clone(),
            program: Some(program.words().iter().map(text::lossy).collect()),
            command: Some(finished.command.iter().map(text::lossy).collect()),
            warm: Some(finished.warm),
            stock: Some(options.stock),
            fastest: Some(options.fastest),
            ..Self::new(profile)
        };
        if options.verify {
            report.add_findings(findings);
        }
        if options.forecast {
            report.add_forecast(&journal);
        }
        let tools = [&python.script_folders[..], std::slice::from_ref(&finished.runtime)].concat();
        report.add_crashes(journal.crashes, &tools, &mut locator);
        for (name, mut place) in journal.stopped_calls {
            place.iter_mut().for_each(|place| locator.locate(place));
            let note = format!(
                "{name}{} was stopped before its end, and is counted where it was running",
                at(&place)
            );
            add_distinct(&mut report.notes, [note]);
        }
        // These allocate by themselves, so the figure would be too low.
        if report.calls.iter().any(|call| call.accelerator.is_optional() && call.counts.has_gpu()) {
            report.peak_gpu_bytes = None;
        }
        report.sources = locator.sources;
        report.find_changes(&journal.tiny_calls, &journal.round_trips);
        if let Some(name) = journal.gpu {
            // CUDA has the last word on which GPU is its first.
            report.gpus.sort_by_key(|gpu| !name.starts_with(&gpu.name));
            if report.gpus.first().is_some_and(|gpu| !name.starts_with(&gpu.name)) {
                report.notes.push(format!("CUDA's first device was the {name}"));
            }
        }
        if let Some(error) = journal.cuda_error {
            report
                .notes
                .insert(0, format!("CUDA could not start, so nothing could run on the GPU ({error})"));
        }
        if plan.rewritten_on_cpu.is_empty() {
            report.note_accelerators_that_were_off(&plan.accelerators_watched());
        }
        report.notes.extend(ending.word_on_strays());
        if report.exit.exception.as_deref() == Some("ModuleNotFoundError") {
            report.notes.push("to have a missing module installed, name its package with --with".to_owned());
        }
        report.admit_blind_spots(facts);
        report.add_left_off(facts.left_off, &journal.wanted);
        report
    }

    fn note_accelerators_that_were_off(&mut self, on: &[Accelerator]) {
        for package in self.cpu_only.iter().filter_map(|call| call.package.as_deref()) {
            if let Some(off) =
                Accelerator::for_import(package).filter(|off| !on.is_empty() && !on.contains(off))
            {
                let (library, with_it) = (package_of(package), AccelChoice::only(&[on, &[off]].concat()));
                add_distinct(
                    &mut self.notes,
                    [format!("{library} was used with {off} off: pass --accel {with_it}")],
                );
            }
        }
    }

    pub(super) fn add_crashes(&mut self, crashes: Vec<Crash>, tools: &[PathBuf], locator: &mut Locator) {
        // The script's forks write to its file too, and its own crash comes last.
        let fatal =
            crashes.iter().rposition(|crash| crash.in_main_file && Some(crash.signal) == self.exit.signal);
        for (position, crash) in crashes.into_iter().enumerate() {
            let mut place = crash.frames.into_iter().find(|frame| locator.is_users(&frame.file, tools));
            place.iter_mut().for_each(|place| locator.locate(place));
            if Some(position) == fatal {
                self.exit.place = place;
            } else {
                let note =
                    format!("a process of the run was ended by {}{}", signal_name(crash.signal), at(&place));
                add_distinct(&mut self.notes, [note]);
            }
        }
    }

    fn admit_blind_spots(&mut self, RunFacts { plan, recorded_calls, options, .. }: &RunFacts) {
        let unprofiled = plan
            .accelerators
            .iter()
            .find(|accelerator| accelerator.row().flags.is_some() && !plan.has_profiler && options.stock);
        if plan.device == Device::Cpu && !recorded_calls {
            self.totals = Counts { gpu_calls: Some(0), gpu_seconds: Some(0.0), ..Counts::NONE_KEPT };
            self.add_gap("calls are not recorded on the CPU");
        } else if !plan.rewritten_on_cpu.is_empty() {
            self.add_gap("on the CPU, only rewritten calls are recorded");
        } else if !recorded_calls {
            self.totals = Counts::default();
            self.add_gap("--no-profile is set");
        } else if let Some(accelerator) = unprofiled {
            self.totals = Counts::default();
            // This explains whatever the probe has said of its missing hooks, and so comes first.
            self.complete = false;
            self.gaps.insert(
                0,
                format!(
                    "RAPIDS {} has no --profile, so the calls of {accelerator} are not recorded",
                    self.release.as_deref().unwrap_or_default()
                ),
            );
        } else if plan.device == Device::Gpu && plan.accelerators.is_empty() {
            self.totals = Counts::default();
            self.add_gap("direct calls to cuML, cuDF and CuPy are not recorded");
        }
    }
}
