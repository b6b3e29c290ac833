//! `accelrun slurm cancel`.

use anyhow::Result;

use super::state::State;
use super::tasks::JobId;
use super::watch::{look_up, survey};
use super::{outcome, tools};
use crate::config::Settings;
use crate::launch::Status;
use crate::support::error::refusal;
use crate::support::ui;

pub fn run(job: JobId, settings: &Settings) -> Result<Status> {
    let (mut record, task) = look_up(Some(job), settings)?;
    let statuses = survey(&mut record, task)?;
    if statuses.values().all(|task| task.state.is_over()) {
        ui::status(&format!("job {} is over already: {}", job, outcome::summary(&statuses)));
        return Ok(Status::SUCCESS);
    }
    let answer = tools::ask("scancel", record.cluster_option().into_iter().chain([job.to_string()]))?;
    if !answer.succeeded() || answer.stderr.contains("error") {
        let hint = format!("`accelrun slurm status {}` shows where it stands", job);
        return Err(refusal(format!("cannot cancel job {}: {}", job, tools::objection(&answer)), hint));
    }
    if record.submitted.is_some() {
        // Slurm keeps no trace of the tasks of an array that never started.
        for (task, _) in statuses.iter().filter(|(_, task_status)| task_status.state == State::Pending) {
            record.endings.insert(record.task(*task).to_string(), State::Cancelled);
        }
        let _ = record.save();
    }
    ui::status(&format!("cancelled job {}", job));
    Ok(Status::SUCCESS)
}
