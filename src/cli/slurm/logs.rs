//! `accelrun slurm logs`.

use std::io::ErrorKind;

use anyhow::Result;

use super::watch::{look_up, survey, watch};
use crate::cli::Invocation;
use crate::launch::Status;
use crate::settings::cluster::LogOption;
use crate::support::ui;
use crate::target::slurm::record::Record;
use crate::target::slurm::tasks::JobId;
use crate::target::slurm::{logs, outcome};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
    job: Option<JobId>,
    /// Go on printing until the job is over
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    logs: LogOption,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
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
