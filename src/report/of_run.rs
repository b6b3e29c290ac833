//! The report of a run that has just ended.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Exit, Report, Time};
use crate::discover::script::{Program, ProgramKind, SOURCE_LIMIT, notebook};
use crate::env::Environment;
use crate::launch::{Ending, Finished, Status};
use crate::plan::{Device, Plan, family};
use crate::profile::journal::Journal;
use crate::profile::{Call, Counts, Tally};
use crate::support::{files, text};

const RECORDED_VERSIONS: [&str; 6] = ["hdbscan", "numpy", "pandas", "scikit-learn", "scipy", "umap-learn"];
const LONGEST_SOURCE_LINE: usize = 200;

pub struct RunFacts<'a> {
    pub plan: &'a Plan,
    pub environment: &'a Environment,
    pub program: &'a Program,
    pub finished: &'a Finished,
    pub recorded_calls: bool,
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
            exception: None,
        }
    }
}

impl Report {
    pub fn of_run(facts: &RunFacts, mut journal: Journal) -> Self {
        let RunFacts { plan, environment, program, finished, .. } = facts;
        let ending = &finished.ending;
        let mut sources = BTreeMap::new();
        let mut profile = std::mem::take(&mut journal.profile);
        for calls in [&mut profile.calls, &mut profile.cpu_only] {
            *calls = locate(std::mem::take(calls), program, &mut sources);
        }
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
        let startup = journal
            .started
            .filter(|_| facts.recorded_calls)
            .and_then(|started| started.duration_since(ending.began).ok());
        let mut report = Self {
            device: Some(plan.device),
            cpu_reason: plan.cpu_reason.clone(),
            exit: Exit { exception: journal.exception, ..Exit::from(ending) },
            wall_seconds: Some(wall),
            time: startup.map(|startup| Time {
                startup_seconds: startup.as_secs_f64(),
                main_thread: journal.main_thread,
                other_seconds: (wall - startup.as_secs_f64() - journal.main_thread.total()).max(0.0),
                workers: journal.workers,
            }),
            gpus: plan.gpus.clone(),
            driver: plan.driver.clone(),
            cuda: plan.cuda,
            release: plan.release.map(String::from),
            accelerators: plan.accelerators.clone(),
            versions: own
                .into_iter()
                .map(|(name, version)| (name.to_owned(), version))
                .chain(packages)
                .collect(),
            shadowed: environment.shadowed.clone(),
            program: Some(program.words().iter().map(text::lossy).collect()),
            command: Some(finished.command.iter().map(text::lossy).collect()),
            warm: Some(finished.warm),
            sources,
            ..Self::new(profile)
        };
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
        let timed_for = report.cpu_only.first().and_then(|call| call.accelerator.accelerator());
        if let Some(off) =
            timed_for.filter(|off| !plan.accelerators.is_empty() && !plan.accelerators.contains(off))
        {
            report.notes.push(format!("scikit-learn was used with {off} off: pass --accel both"));
        }
        if ending.strays > 0 {
            report.notes.push(format!(
                "stopped {} that the script left running",
                text::count(ending.strays as u64, "process")
            ));
        }
        report.admit_blind_spots(facts);
        report
    }

    fn admit_blind_spots(&mut self, RunFacts { plan, recorded_calls, .. }: &RunFacts) {
        let unprofiled = plan
            .accelerators
            .iter()
            .find(|accelerator| accelerator.row().flags.is_some() && !plan.has_profiler);
        if plan.device == Device::Cpu && !recorded_calls {
            self.totals = Counts { gpu_calls: Some(0), gpu_seconds: Some(0.0), ..Counts::default() };
            self.add_gap("calls are not recorded on the CPU");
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

/// A file's lines, as a report shows them.
pub fn source_lines(source: &str) -> Vec<String> {
    source.lines().map(|line| text::shorten(&line.replace('\t', "    "), LONGEST_SOURCE_LINE)).collect()
}

type SourceFiles = BTreeMap<(String, Option<u32>), Vec<String>>;

/// Gives each site the name that the user knows its file by, and the text of its line.
fn locate(calls: Vec<Call>, program: &Program, sources: &mut SourceFiles) -> Vec<Call> {
    let here = std::env::current_dir().unwrap_or_default();
    let main_file = program.path().map(|path| here.join(path));
    let mut tally = Tally::default();
    for mut call in calls {
        let mut sites = std::mem::take(&mut call.sites);
        for site in &mut sites {
            let path = Path::new(&site.file).to_owned();
            let mut known = program
                .source
                .as_ref()
                .filter(|_| site.file.starts_with('<') || Some(&path) == main_file.as_ref());
            if let (ProgramKind::Notebook(file, notebook), Some((cell, line))) =
                (&program.kind, notebook::place(&site.file, site.line))
            {
                known = (cell as usize).checked_sub(1).and_then(|index| notebook.code_cells.get(index));
                (site.file, site.cell, site.line) = (text::lossy(here.join(file)), Some(cell), line);
            }
            let shown: std::path::PathBuf = Path::new(&site.file).components().collect();
            site.file = text::lossy(shown.strip_prefix(&here).unwrap_or(&shown));
            let lines = sources.entry((site.file.clone(), site.cell)).or_insert_with(|| {
                let source = known
                    .cloned()
                    .or_else(|| path.is_file().then(|| files::read_text(&path, SOURCE_LIMIT).ok())?);
                source_lines(&source.unwrap_or_default())
            });
            site.text = (site.line as usize)
                .checked_sub(1)
                .and_then(|index| lines.get(index))
                .map(|line| line.trim().to_owned());
        }
        // Added apart, so that two names for one line become one site.
        let more = Call { counts: Counts::ZERO, sites, ..call.clone() };
        tally.add(call);
        if !more.name_is_cut() {
            tally.add(more);
        }
    }
    tally.calls
}
