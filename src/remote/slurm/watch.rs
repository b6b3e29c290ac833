//! Finds a job and follows it, without the process that submitted it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::record::JobRecord;
use super::state::{self, TaskStatuses};
use super::tasks::JobId;
use super::tools;
use crate::config::Settings;
use crate::support::error::usage;
use crate::support::ui;

/// Questions to the controller, which all users share, get rarer up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
pub const TICK: Duration = Duration::from_millis(250);

pub fn log_folder(settings: &Settings) -> Result<PathBuf> {
    let folder = settings.logs.log_dir.clone().unwrap_or_else(|| ".".into());
    Ok(std::path::absolute(folder)?.components().collect())
}

/// The job's record, or a blank one for a job that was submitted by hand, and the task that is meant.
pub fn look_up(id: Option<JobId>, settings: &Settings) -> Result<(JobRecord, Option<u32>)> {
    let folder = log_folder(settings)?;
    match id {
        Some(id) => Ok((JobRecord::load(id.job).unwrap_or_else(|| JobRecord::new(id.job, &folder)), id.task)),
        None => JobRecord::all()
            .pop()
            .map(|record| (record, None))
            .ok_or_else(|| usage("accelrun has submitted no job yet", "name the job by its number")),
    }
}

pub fn survey(record: &mut JobRecord, task: Option<u32>) -> Result<TaskStatuses> {
    narrow(state::survey(record)?, record, task)
}

fn narrow(mut statuses: TaskStatuses, record: &JobRecord, task: Option<u32>) -> Result<TaskStatuses> {
    if statuses.is_empty() {
        return Err(state::unknown_job(record));
    }
    statuses.retain(|own, _| task.is_none() || *own == task);
    if statuses.is_empty() {
        let hint = format!("`accelrun slurm status {}` shows its tasks", record.id);
        return Err(usage(format!("there is no task {}", record.task(task)), hint));
    }
    Ok(statuses)
}

/// Returns once the job is over, or `tick` says to stop. A controller that is away is waited for.
pub fn watch(
    record: &mut JobRecord,
    task: Option<u32>,
    mut tick: impl FnMut(&JobRecord, &TaskStatuses) -> Result<bool>,
) -> Result<TaskStatuses> {
    let (began, mut is_away, mut statuses) = (Instant::now(), false, TaskStatuses::new());
    loop {
        match state::survey(record) {
            Ok(all) => (statuses, is_away) = (narrow(all, record, task)?, false),
            Err(failure) if tools::find("squeue").is_err() => return Err(failure),
            Err(failure) if !std::mem::replace(&mut is_away, true) => {
                ui::warn(&format!("{failure:#}; trying again"))
            }
            Err(_) => {}
        }
        let is_over = !is_away && statuses.values().all(|task| task.state.is_over());
        let next = Instant::now() + (began.elapsed() / 10).clamp(2 * TICK, LONGEST_PAUSE);
        loop {
            if !tick(record, &statuses)? || is_over {
                return Ok(statuses);
            } else if Instant::now() >= next {
                break;
            }
            // A look at each log of a large array is work for a shared file system.
            std::thread::sleep(TICK * (1 + statuses.len() / 10).min(20) as u32);
        }
    }
}
