//! One execution of a program in its environment, up to its report.

use anyhow::Result;

use super::console_script;
use crate::cli::prepare::Prepared;
use crate::env::Environment;
use crate::launch::{self, Capture, Spec, Status};
use crate::profile::journal::{self, Journal};
use crate::report::{Report, RunFacts};
use crate::resolve::Plan;
use crate::script::Program;
use crate::settings::options::RunOptions;
use crate::support::error::refusal;
use crate::support::{signals, text};

pub struct Job<'a> {
    pub prepared: &'a Prepared,
    pub environment: &'a Environment,
    pub program: &'a Program,
    pub options: &'a RunOptions,
}

impl Job<'_> {
    /// A run whose output is captured is one of a comparison.
    pub fn execute(&self, plan: &Plan, capture: Option<Capture>) -> Result<(Status, Report)> {
        let Self { prepared, environment, program, options } = *self;
        let spec = Spec {
            plan,
            python: &environment.python.executable,
            stored: environment.folder.as_deref(),
            program,
            console_script: console_script(program, &environment.python, &prepared.base)?,
            options,
            check_cuda: !prepared.options.skip_cuda_check,
            stopwatch: capture.is_some(),
        };
        let outcome = launch::run(&spec, capture)?;
        let ending = &outcome.ending;
        let journal = if spec.has_probe() {
            journal::read(outcome.scratch.as_ref().map(|folder| folder.path()))
        } else {
            Journal::default()
        };
        let is_stop = |signal| signal == libc::SIGKILL || signals::STOPPING.contains(&signal);
        let was_stopped =
            ending.timed_out || matches!(ending.status, Status::Signal(signal) if is_stop(signal));
        if spec.has_probe() && !journal.has_started && !was_stopped {
            return Err(match &journal.cuda_error {
                Some(cause) if spec.check_cuda => launch::cuda_refusal(cause),
                _ => refusal(
                    format!(
                        "RAPIDS failed to start in {}, so the script did not run",
                        text::lossy(&environment.python.prefix)
                    ),
                    "`accelrun doctor` may say why. --isolated gets a fresh RAPIDS, and --device cpu runs without one",
                ),
            });
        }

        let facts =
            RunFacts { plan, environment, program, outcome: &outcome, recorded_calls: spec.records_calls() };
        Ok((ending.exit_status(), Report::of_run(&facts, journal)))
    }
}
