//! Finds a job and follows it, without the process that submitted it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::Invocation;
use crate::settings::Settings;
use crate::settings::cluster::LogOption;
use crate::support::error::usage;
use crate::support::ui;
use crate::target::slurm::record::Record;
use crate::target::slurm::state::{self, Standings};
use crate::target::slurm::tasks::JobId;
use crate::target::slurm::tools;

/// Questions to the controller, which all users share, get rarer up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
pub const TICK: Duration = Duration::from_millis(250);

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
pub fn watch(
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
