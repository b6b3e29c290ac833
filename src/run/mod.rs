//! A run as a value, and the one function that executes it: here, for `compare`, and at every far end.

pub mod activation;
pub mod compare;
pub mod conclude;
pub mod dry_run;
pub mod handover;
pub mod install;
pub mod job_files;
pub mod kernel;
pub mod lock;
mod memory;
pub mod prepare;
pub mod setup;
pub mod stored;

use std::path::{Path, PathBuf};

use anyhow::Result;
use conclude::Delivery;
use job_files::JobFiles;
use kernel::KernelConfig;
use memory::{Learnt, Memory};
use prepare::{Prepared, Purpose};

use crate::config::Settings;
use crate::discover::script::{Program, ProgramKind, Workers};
use crate::env::Environment;
use crate::launch::{self, Capture, Launch, Status};
use crate::plan::{Device, Plan};
use crate::profile::journal::{self, Journal};
use crate::report::{Report, RunFacts, output, verdict};
use crate::support::error::{self, refusal};
use crate::support::{files, signals, text, ui};

/// All that is asked of a run.
#[derive(Clone)]
pub struct RunSpec {
    pub program: Program,
    pub settings: Settings,
    pub goal: Goal,
    pub job: JobFiles,
}

#[derive(Clone)]
pub enum Goal {
    /// Run once, judge the report, and deliver it.
    Report,
    /// Run once, and only save the report: it is judged and shown where the command was typed.
    SaveReport(PathBuf),
    Compare(compare::Rounds),
}

impl RunSpec {
    /// Where the executed notebook goes. A config's `save-notebook` means nothing to a script.
    pub fn notebook_copy(&self) -> Option<&Path> {
        self.settings
            .run
            .save_notebook
            .as_deref()
            .filter(|_| matches!(self.program.kind, ProgramKind::Notebook(..)))
    }
}

pub fn execute(spec: &RunSpec) -> Result<Status> {
    let RunSpec { program, settings, goal, job } = spec;
    let _active = setup::activate(settings)?;
    // Whatever can be refused is refused before anything is installed.
    let delivery = Delivery::new(spec, !settings.env.dry_run)?;
    let mut prepared = Prepared::new(settings, Some(program), Purpose::Run)?;
    if settings.env.dry_run {
        return dry_run::show(&prepared, Some(program));
    }
    setup::check_image_suffices(&prepared)?;
    let environment = prepared.environment()?;
    let ready = ReadyRun { prepared: &prepared, environment: &environment, program };
    let once = || job.supervise(&delivery.gates, || ready.launch(&prepared.plan, None));
    match goal {
        Goal::Compare(rounds) => compare::run(&ready, *rounds, &delivery.outputs),
        Goal::SaveReport(file) => {
            let (status, report) = once()?;
            files::write_atomic(file, output::json(&report)?.as_bytes())?;
            Ok(status)
        }
        Goal::Report => {
            let (status, report) = once()?;
            let is_as_asked = prepared.plan.cpu_reason.is_some()
                && !prepared.plan.warns_of_cpu
                && !settings.run.forecast.is_on();
            if (is_as_asked || program.serves_kernels())
                && report.notes.is_empty()
                && delivery.gates.is_empty()
                && !ui::is_verbose()
                && !report.exit.timed_out
            {
                // The user asked for the CPU and got it, or has seen each report under its cell.
                ui::set_verbosity(true, false);
            }
            Ok(delivery.conclude(report, status))
        }
    }
}

/// A program whose environment is ready.
pub struct ReadyRun<'a> {
    prepared: &'a Prepared<'a>,
    environment: &'a Environment,
    program: &'a Program,
}

impl ReadyRun<'_> {
    /// Runs it once, up to its report. A run whose output is captured is one of a comparison.
    fn launch(&self, plan: &Plan, capture: Option<Capture>) -> Result<(Status, Report)> {
        let Self { prepared, environment, program } = *self;
        let is_fastest =
            prepared.settings.run.fastest && plan.device == Device::Gpu && !program.serves_kernels();
        let memory = is_fastest.then(|| Memory::of(program, &prepared.needs, plan)).flatten();
        let Learnt { unused: mut left_off, ahead, .. } =
            memory.as_ref().map(Memory::recall).unwrap_or_default();
        left_off.retain(|accelerator| plan.accelerators.contains(accelerator));
        let has_kernels = program.serves_kernels()
            && crate::plan::has_probe(&prepared.base)
            && !prepared.settings.run.forecast.is_on();
        let kernels = has_kernels.then(|| KernelConfig::new(prepared, environment)).transpose()?;
        let launch = Launch {
            plan,
            python: &environment.python.executable,
            stored: environment.folder.as_deref(),
            base: &prepared.base,
            program,
            console_script: launch::console_script(program, &environment.python, &prepared.base)?,
            options: &prepared.settings.run,
            check_cuda: !prepared.settings.env.skip_cuda_check,
            workers: if prepared.needs.waits_for_any_child {
                Workers::Unlikely
            } else {
                prepared.needs.workers
            },
            left_off: &left_off,
            ahead: &ahead,
            obstacles: &plan.obstacles(&environment.python, prepared.settings.run.stock),
            stopwatch: capture.is_some(),
            kernels: kernels.map(|config| serde_json::to_string(&config)).transpose()?,
        };
        let finished = launch::run(&launch, capture)?;
        let ending = &finished.ending;
        let journal = match launch.has_probe() {
            true => journal::read(
                finished.scratch.as_ref().map(|folder| folder.path()),
                ending.began + ending.wall,
            ),
            false => Journal::default(),
        };
        let is_stop = |signal| signal == libc::SIGKILL || signals::STOPPING.contains(&signal);
        let was_stopped =
            ending.timed_out || matches!(ending.status, Status::Signal(signal) if is_stop(signal));
        let failed_to_start = launch.has_entry() && !journal.has_started && !was_stopped;
        if let Some(cause) = journal.cuda_error.as_ref().filter(|_| failed_to_start && launch.check_cuda) {
            return Err(launch::cuda_refusal(cause));
        }
        if let Some(memory) = memory.filter(|_| !failed_to_start) {
            memory.learn(plan, &journal, ending.exit_status());
        }
        let facts = RunFacts {
            left_off: &left_off,
            accel: &prepared.settings.env.accel,
            plan,
            environment,
            program,
            options: launch.options,
            finished: &finished,
            recorded_calls: launch.records_calls(),
        };
        let mut report = Report::of_run(&facts, journal);
        if failed_to_start {
            let status = error::show(&start_failure(environment, ending.status));
            // The report's files are still written, and the terminal has been told all there is.
            ui::set_verbosity(true, false);
            report.gaps.insert(0, "RAPIDS failed to start, so the script did not run".to_owned());
            (report.complete, report.exit.code) = (false, report.exit.code.and(Some(status.into())));
            return Ok((Status::Code(status), report));
        }
        Ok((ending.exit_status(), report))
    }
}

fn start_failure(environment: &Environment, status: Status) -> anyhow::Error {
    let how = match status {
        Status::Signal(signal) => format!(" (Python was ended by {})", verdict::signal_name(signal)),
        Status::Code(_) => String::new(),
    };
    let place = text::lossy(&environment.python.prefix);
    refusal(
        format!("RAPIDS failed to start in {place}{how}, so the script did not run"),
        "`accelrun doctor` may say why. --isolated gets a fresh RAPIDS, and --device cpu runs without one",
    )
}
