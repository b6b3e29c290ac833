//! Where a report goes and what judges it: checked before the work, and applied after it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Goal, RunSpec};
use crate::config::listing::Group;
use crate::config::options::{GateOptions, OutputOptions};
use crate::discover::script::ProgramKind;
use crate::launch::Status;
use crate::report::Report;
use crate::report::gates::Gates;
use crate::report::output::{Outputs, Stdout};
use crate::report::render::github;
use crate::support::error::{self, usage};
use crate::support::{files, ui};

pub struct Delivery {
    pub outputs: Outputs,
    pub gates: Gates,
    /// `--verify` fails only the run that it has checked. Like a failed gate, it does not fail a later look at the report.
    heeds_verification: bool,
}

impl Delivery {
    /// Finds out before a run whether its results can be written and judged, if it `will_run`.
    pub fn new(spec: &RunSpec, will_run: bool) -> Result<Self> {
        let RunSpec { program, settings, goal, .. } = spec;
        let is_notebook = matches!(program.kind, ProgramKind::Notebook(..));
        match &settings.run.save_notebook {
            _ if !will_run || matches!(goal, Goal::Compare(_)) => {}
            Some(copy) if is_notebook => files::check_writable(copy, "--save-notebook")?,
            Some(_) if settings.is_typed("save-notebook") => {
                return Err(usage("--save-notebook is for notebooks, and this is a script", "drop it"));
            }
            _ => {}
        }
        if settings.run.python_flags.interactive && is_notebook {
            let message = format!(
                "{} shows Python's prompt, which a notebook does not have",
                settings.origin("interactive")
            );
            return Err(usage(message, "drop it, or open the notebook in Jupyter"));
        }
        let others = settings.files().filter(|(group, _)| *group != Group::Outputs);
        let others: Vec<_> = others.map(|(_, path)| path).collect();
        let in_use: Vec<_> = others.iter().map(PathBuf::as_path).chain(program.path()).collect();
        match goal {
            Goal::Report if will_run => {
                let delivery =
                    Self::checked(&settings.outputs, &settings.gates, Stdout::UsedByScript, &in_use)?;
                delivery.gates.check_baseline(settings.run.forecast.is_on())?;
                Ok(Self { heeds_verification: true, ..delivery })
            }
            Goal::Compare(_) => {
                Self::checked(&settings.explicit_outputs(), &GateOptions::default(), Stdout::Free, &in_use)
            }
            _ => Self::checked(&OutputOptions::default(), &GateOptions::default(), Stdout::Free, &[]),
        }
    }

    /// `in_use` are the other files of the command, which no output may replace.
    pub fn checked(
        outputs: &OutputOptions,
        gates: &GateOptions,
        stdout: Stdout,
        in_use: &[&Path],
    ) -> Result<Self> {
        let in_use = [in_use, gates.baseline.as_deref().as_slice()].concat();
        Ok(Self {
            outputs: Outputs::check(outputs, stdout, &in_use)?,
            gates: Gates::new(gates.clone())?,
            heeds_verification: false,
        })
    }

    /// Judges and delivers a report, and gives the status that the whole command ends with.
    pub fn conclude(&self, mut report: Report, script: Status) -> Status {
        let passed =
            self.gates.judge(&mut report) && !(self.heeds_verification && report.fails_verification());
        let delivered = self
            .outputs
            .deliver(&report, &report.with_values().page(), &report.page())
            .map_err(|failure| error::show(&failure));
        if github::is_active() {
            ui::say(&github::annotations(&report));
        }
        match delivered {
            _ if script != Status::SUCCESS => script,
            Err(status) => Status::Code(status),
            Ok(()) if passed => Status::SUCCESS,
            Ok(()) => Status::Code(error::GATE_FAILED),
        }
    }
}
