//! The report of a run that has just ended.

use std::path::PathBuf;

use super::locate::Locator;
use super::summary::at;
use super::verdict::signal_name;
use super::{Circumstances, Exit, Report, Time};
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::options::RunOptions;
use crate::discover::script::{Program, ProgramKind, package_of};
use crate::env::Environment;
use crate::launch::{Ending, Finished, Status};
use crate::plan::{Device, Plan};
use crate::profile::crash::Crash;
use crate::profile::journal::Journal;
use crate::profile::rest::{Activity, Sampled};
use crate::profile::{Counts, add_distinct, cells};
use crate::support::text;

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
        let (ending, python) = (&finished.ending, &environment.python);
        let cells = finished.scratch.as_ref().map(|folder| cells::read(folder.path()));
        let mut locator = Locator::new(Some(program), cells.unwrap_or_default());
        let circumstances = Circumstances::new(plan, environment, options, facts.accel);
        let (located, findings) = Self::located(circumstances, &mut journal, &mut locator);
        let wall = ending.wall.as_secs_f64();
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
        let recorded = program.recorded_words(options.record_arguments);
        // The command ends with the program's words, unless that is a notebook.
        let is_notebook = matches!(program.kind, ProgramKind::Notebook(..));
        let left_out = if is_notebook { 0 } else { program.words().len() - recorded.len() };
        let command = &finished.command[..finished.command.len() - left_out];
        let mut report = Self {
            exit: Exit { exception: journal.exception.take(), ..Exit::from(ending) },
            wall_seconds: Some(wall),
            time,
            program: Some(recorded),
            command: Some(command.iter().map(text::lossy).collect()),
            warm: Some(finished.warm),
            ..located
        };
        if options.verify {
            report.add_findings(findings);
        }
        let tools = [&python.script_folders[..], std::slice::from_ref(&finished.runtime)].concat();
        report.add_crashes(std::mem::take(&mut journal.crashes), &tools, &mut locator);
        let wanted = std::mem::take(&mut journal.wanted);
        if options.forecast.is_on() {
            // It reads the samples, which are otherwise added last.
            report.rest.clone_from(&journal.samples);
            report.add_forecast(&journal, options.forecast.card());
        }
        report.complete_from(journal, locator);
        if plan.rewritten_on_cpu.is_empty() {
            report.note_accelerators_that_were_off(&plan.accelerators_watched());
        }
        report.notes.extend(ending.word_on_children.clone());
        if report.exit.exception.as_deref() == Some("ModuleNotFoundError") {
            report.notes.push("to have a missing module installed, name its package with --with".to_owned());
        }
        report.admit_blind_spots(facts);
        report.add_left_off(facts.left_off, &wanted);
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
