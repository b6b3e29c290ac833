//! `accelrun slurm wait`, `logs` and `cancel`. None needs the process that submitted the job.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::{Invocation, run};
use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::output::{Outputs, Stdout};
use crate::settings::cluster::LogOption;
use crate::settings::options::{GateOptions, OutputOptions};
use crate::settings::{self, Settings};
use crate::support::error::{refusal, usage};
use crate::support::ui;
use crate::target::slurm::record::Record;
use crate::target::slurm::state::{self, Standings, State};
use crate::target::slurm::tasks::JobId;
use crate::target::slurm::{logs, outcome, tools};

/// Questions to the controller, which all users share, get rarer up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const TICK: Duration = Duration::from_millis(250);
/// How long NFS may hide a file that another machine has made.
const FILE_DELAY: Duration = Duration::from_secs(60);
const SHOWN_LINES: usize = 15;

#[derive(clap::Args)]
#[group(skip)]
pub struct WaitArgs {
    /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
    job: Option<JobId>,
    #[command(flatten)]
    logs: LogOption,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct LogsArgs {
    /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
    job: Option<JobId>,
    /// Go on printing until the job is over
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    logs: LogOption,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct CancelArgs {
    /// The job, or JOB_TASK for one task of an array
    job: JobId,
}

pub fn log_folder(settings: &Settings) -> Result<PathBuf> {
    let folder = settings.get::<LogOption>()?.log_dir.unwrap_or_else(|| ".".into());
    Ok(std::path::absolute(folder)?.components().collect())
}

/// The job's record, or a blank one for a job that was submitted by hand, and the task that is meant.
pub fn look_up(id: Option<JobId>, invocation: &Invocation) -> Result<(Record, Option<u32>)> {
    let folder = log_folder(&invocation.settings(None)?)?;
    match id {
        Some(id) => Ok((Record::load(id.job).unwrap_or_else(|| Record::new(id.job, &folder)), id.task)),
        None => Record::all()
            .pop()
            .map(|record| (record, None))
            .ok_or_else(|| usage("accelrun has submitted no job yet", "name the job by its number")),
    }
}

pub fn survey(record: &mut Record, task: Option<u32>) -> Result<Standings> {
    narrow(state::survey(record)?, record, task)
}

fn narrow(mut standings: Standings, record: &Record, task: Option<u32>) -> Result<Standings> {
    if standings.is_empty() {
        return Err(state::unknown_job(record));
    }
    standings.retain(|own, _| task.is_none() || *own == task);
    if standings.is_empty() {
        let hint = format!("`accelrun slurm status {}` shows its tasks", record.id);
        return Err(usage(format!("there is no task {}", record.task(task)), hint));
    }
    Ok(standings)
}

/// Returns once the job is over, or `tick` says to stop. A controller that is away is waited for.
fn watch(
    record: &mut Record,
    task: Option<u32>,
    mut tick: impl FnMut(&Record, &Standings) -> Result<bool>,
) -> Result<Standings> {
    let (began, mut is_away, mut standings) = (Instant::now(), false, Standings::new());
    loop {
        match state::survey(record) {
            Ok(all) => (standings, is_away) = (narrow(all, record, task)?, false),
            Err(failure) if tools::find("squeue").is_err() => return Err(failure),
            Err(failure) if !std::mem::replace(&mut is_away, true) => {
                ui::warn(&format!("{failure:#}; trying again"))
            }
            Err(_) => {}
        }
        let is_over = !is_away && standings.values().all(|task| task.state.is_over());
        let next = Instant::now() + (began.elapsed() / 10).clamp(2 * TICK, LONGEST_PAUSE);
        loop {
            if !tick(record, &standings)? || is_over {
                return Ok(standings);
            } else if Instant::now() >= next {
                break;
            }
            // A look at each log of a large array is work for a shared file system.
            std::thread::sleep(TICK * (1 + standings.len() / 10).min(20) as u32);
        }
    }
}

pub fn wait(args: &WaitArgs, invocation: &Invocation) -> Result<Status> {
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

pub fn logs(args: &LogsArgs, invocation: &Invocation) -> Result<Status> {
    let (mut record, task) = look_up(args.job, invocation)?;
    let (mut reader, mut found) = (logs::Reader::default(), false);
    let mut copy = |record: &Record, tasks: Vec<Option<u32>>| -> Result<bool> {
        for log in tasks.iter().filter_map(|task| record.file(*task, "out")) {
            found = true;
            match reader.copy(&log, tasks.len() > 1, &mut std::io::stdout().lock()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(false),
                copied => copied?,
            }
        }
        Ok(true)
    };
    if args.follow {
        watch(&mut record, task, |record, standings| copy(record, standings.keys().copied().collect()))?;
    } else {
        copy(&record, record.tasks().into_iter().filter(|own| task.is_none() || *own == task).collect())?;
    }
    if !found {
        let summary = outcome::summary(&survey(&mut record, task)?);
        ui::status(&format!(
            "job {} has no log in {}: {summary}",
            record.task(task),
            record.folder.display()
        ));
    }
    Ok(Status::SUCCESS)
}

pub fn cancel(args: &CancelArgs, invocation: &Invocation) -> Result<Status> {
    let (mut record, task) = look_up(Some(args.job), invocation)?;
    let standings = survey(&mut record, task)?;
    if standings.values().all(|task| task.state.is_over()) {
        ui::status(&format!("job {} is over already: {}", args.job, outcome::summary(&standings)));
        return Ok(Status::SUCCESS);
    }
    let answer = tools::ask("scancel", record.cluster_option().into_iter().chain([args.job.to_string()]))?;
    if !answer.succeeded() || answer.stderr.contains("error") {
        let hint = format!("`accelrun slurm status {}` shows where it stands", args.job);
        return Err(refusal(format!("cannot cancel job {}: {}", args.job, tools::objection(&answer)), hint));
    }
    if record.submitted.is_some() {
        // Slurm keeps no trace of the tasks of an array that never started.
        for (task, _) in standings.iter().filter(|(_, standing)| standing.state == State::Pending) {
            record.endings.insert(record.task(*task).to_string(), State::Cancelled);
        }
        let _ = record.save();
    }
    ui::status(&format!("cancelled job {}", args.job));
    Ok(Status::SUCCESS)
}
