//! `accelrun slurm cancel`.

use anyhow::Result;

use super::watch::{look_up, survey};
use crate::cli::Invocation;
use crate::launch::Status;
use crate::support::error::refusal;
use crate::support::ui;
use crate::target::slurm::state::State;
use crate::target::slurm::tasks::JobId;
use crate::target::slurm::{outcome, tools};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The job, or JOB_TASK for one task of an array
    job: JobId,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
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
