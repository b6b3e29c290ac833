//! `accelrun slurm wait`.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::record::JobRecord;
use super::state::{State, TaskStatuses};
use super::tasks::JobId;
use super::watch::{TICK, look_up, survey, watch};
use super::{logs, outcome};
use crate::config::Settings;
use crate::config::listing::Group;
use crate::launch::Status;
use crate::report::output::Stdout;
use crate::run::conclude::Delivery;
use crate::support::ui;

/// How long NFS may hide a file that another machine has made.
const FILE_DELAY: Duration = Duration::from_secs(60);
const SHOWN_LINES: usize = 15;

/// `own` are the settings of flags and variables alone.
pub fn run(job: Option<JobId>, settings: &Settings, own: &Settings) -> Result<Status> {
    let (record, task) = look_up(job, settings)?;
    finish(record, task, Some(own), Stdout::Free)
}

/// Waits, and concludes as a run does. Files and gates that are `typed` replace those of the submission.
pub fn finish(
    mut record: JobRecord,
    task: Option<u32>,
    typed: Option<&Settings>,
    stdout: Stdout,
) -> Result<Status> {
    let kept = Settings::of_flags(record.outputs.iter().chain(&record.gates).filter(|_| task.is_none()))?;
    let says_of = |group| {
        typed.filter(|typed| typed.listed().iter().any(|setting| setting.group == group)).unwrap_or(&kept)
    };
    let delivery =
        Delivery::checked(&says_of(Group::Outputs).outputs, &says_of(Group::Gates).gates, stdout, &[])?;
    let mut said = String::new();
    let mut statuses = watch(&mut record, task, |record, statuses| {
        let summary = outcome::summary(statuses);
        if summary != said && statuses.values().any(|task| !task.state.is_over()) {
            ui::status(&format!("job {}: {summary}", record.id));
            said = summary;
        }
        Ok(true)
    })?;
    let began = Instant::now();
    let lacks_files = |statuses: &TaskStatuses| {
        statuses.values().any(|task| task.state == State::Completed && task.status.is_none())
    };
    while !said.is_empty() && lacks_files(&statuses) && began.elapsed() < FILE_DELAY {
        std::thread::sleep(8 * TICK);
        statuses = survey(&mut record, task)?;
    }
    let failed = statuses.iter().find(|(_, task_status)| outcome::status(task_status) != Status::SUCCESS);
    let status = failed.map_or(Status::SUCCESS, |(_, task_status)| outcome::status(task_status));
    let ending = delivery.conclude(outcome::report(&record, &statuses), status);
    if let Some((task, _)) = failed {
        let untraced = if lacks_files(&statuses) { ", but left no word from accelrun" } else { "" };
        ui::labelled(
            ui::BAD,
            "error",
            &format!("job {}: {}{untraced}", record.id, outcome::summary(&statuses)),
        );
        explain(&record, *task);
    }
    Ok(ending)
}

/// Where there is no report, the end of the log says why.
fn explain(record: &JobRecord, task: Option<u32>) {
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
