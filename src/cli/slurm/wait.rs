//! `accelrun slurm wait`.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::watch::{TICK, look_up, survey, watch};
use crate::cli::{Invocation, run};
use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::output::{Outputs, Stdout};
use crate::settings::cluster::LogOption;
use crate::settings::options::{GateOptions, OutputOptions};
use crate::settings::{self, Settings};
use crate::support::ui;
use crate::target::slurm::record::Record;
use crate::target::slurm::state::{Standings, State};
use crate::target::slurm::tasks::JobId;
use crate::target::slurm::{logs, outcome};

/// How long NFS may hide a file that another machine has made.
const FILE_DELAY: Duration = Duration::from_secs(60);
const SHOWN_LINES: usize = 15;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
    job: Option<JobId>,
    #[command(flatten)]
    logs: LogOption,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    let (record, task) = look_up(args.job, invocation)?;
    finish(record, task, Some(&invocation.explicit()?), Stdout::Ours)
}

/// Waits, and concludes as a run does. Files and gates that are `typed` replace those of the submission.
pub fn finish(
    mut record: Record,
    task: Option<u32>,
    typed: Option<&Settings>,
    stdout: Stdout,
) -> Result<Status> {
    let pick = |typed: Option<Vec<OsString>>, kept: &[String]| {
        let kept = kept.iter().filter(|_| task.is_none()).map(OsString::from).collect();
        typed.filter(|flags| !flags.is_empty()).unwrap_or(kept)
    };
    let gates: GateOptions = settings::parse(pick(typed.map(Settings::flags::<GateOptions>), &record.gates))?;
    let outputs = settings::parse(pick(typed.map(Settings::flags::<OutputOptions>), &record.outputs))?;
    let outputs = Outputs::check(outputs, stdout, gates.baseline.as_deref().as_slice())?;
    let gates = Gates::new(gates)?;
    let mut said = String::new();
    let mut standings = watch(&mut record, task, |record, standings| {
        let summary = outcome::summary(standings);
        if summary != said && standings.values().any(|task| !task.state.is_over()) {
            ui::status(&format!("job {}: {summary}", record.id));
            said = summary;
        }
        Ok(true)
    })?;
    let began = Instant::now();
    let lacks_files = |standings: &Standings| {
        standings.values().any(|task| task.state == State::Completed && task.status.is_none())
    };
    while !said.is_empty() && lacks_files(&standings) && began.elapsed() < FILE_DELAY {
        std::thread::sleep(8 * TICK);
        standings = survey(&mut record, task)?;
    }
    let failed = standings.iter().find(|(_, standing)| outcome::status(standing) != Status::SUCCESS);
    let status = failed.map_or(Status::SUCCESS, |(_, standing)| outcome::status(standing));
    let ending = run::conclude(outcome::report(&record, &standings), status, &gates, &outputs);
    if let Some((task, _)) = failed {
        let untraced = if lacks_files(&standings) { ", but left no word from accelrun" } else { "" };
        ui::labelled(
            ui::BAD,
            "error",
            &format!("job {}: {}{untraced}", record.id, outcome::summary(&standings)),
        );
        explain(&record, *task);
    }
    Ok(ending)
}

/// Where there is no report, the end of the log says why.
fn explain(record: &Record, task: Option<u32>) {
    let Some(log) = record.file(task, "out") else {
        let hint = format!(
            "it wrote no log: it never started, or its node cannot write in {}",
            record.folder.display()
        );
        return ui::labelled(ui::HINT, "hint", &hint);
    };
    if record.file(task, "json").is_none() {
        let end = logs::end_of(&log);
        let lines: Vec<_> = end.lines().collect();
        ui::labelled(
            ui::BOLD,
            "log",
            &format!("it ends with\n{}", lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")),
        );
    }
    ui::labelled(
        ui::HINT,
        "hint",
        &format!("`accelrun slurm logs {}` prints all its output", record.task(task)),
    );
}
