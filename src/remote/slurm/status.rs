//! `accelrun slurm status`.

use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::outcome;
use super::record::JobRecord;
use super::state::{State, TaskStatus, TaskStatuses};
use super::tasks::JobId;
use super::watch;
use crate::config::Settings;
use crate::launch::Status;
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::support::{text, ui};

const LISTED: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct Jobs {
    schema: u32,
    jobs: Vec<ListedJob>,
}

#[derive(Serialize, JsonSchema)]
struct ListedJob {
    id: u64,
    name: Option<String>,
    /// In RFC 3339.
    submitted: Option<String>,
    /// An array is over once every task is, and completed only if every task has.
    state: State,
    /// One for a job that is no array.
    tasks: Vec<ListedTask>,
}

#[derive(Serialize, JsonSchema)]
struct ListedTask {
    /// Null in a job that is no array.
    index: Option<u32>,
    state: State,
    /// Why it waits, or where it runs.
    detail: Option<String>,
    /// What `wait` ends with for it, as a shell shows that. Null until it is over.
    exit_status: Option<i32>,
    log: Option<PathBuf>,
    report: Option<PathBuf>,
}

fn describe(record: &JobRecord, statuses: &TaskStatuses) -> ListedJob {
    let task = |(index, task_status): (&Option<u32>, &TaskStatus)| ListedTask {
        index: *index,
        state: task_status.state,
        detail: task_status.detail.clone(),
        exit_status: task_status.state.is_over().then(|| match outcome::status(task_status) {
            Status::Code(code) => code.into(),
            Status::Signal(signal) => 128 + signal,
        }),
        log: record.file(*index, "out"),
        report: record.file(*index, "json"),
    };
    ListedJob {
        id: record.id,
        name: record.name.clone(),
        submitted: record.submitted.and_then(text::timestamp),
        state: statuses.values().map(|task| task.state).min().unwrap_or(State::Unknown),
        tasks: statuses.iter().map(task).collect(),
    }
}

pub fn run(job: Option<JobId>, settings: &Settings) -> Result<Status> {
    let outputs = Outputs::plain(settings, &[])?;
    let wanted = match job {
        Some(_) => vec![watch::look_up(job, settings)?],
        None => JobRecord::all().into_iter().rev().take(LISTED).rev().map(|record| (record, None)).collect(),
    };
    let (mut jobs, mut rows) = (Vec::new(), Vec::new());
    for (mut record, task) in wanted {
        let statuses = watch::survey(&mut record, task)?;
        let job = describe(&record, &statuses);
        let (name, submitted) =
            (job.name.clone().unwrap_or_default(), job.submitted.clone().unwrap_or_default());
        rows.push(vec![job.id.to_string(), name, submitted, outcome::summary(&statuses)]);
        jobs.push(job);
    }
    let table = if rows.is_empty() {
        ui::status("accelrun has submitted no job yet");
        String::new()
    } else {
        ui::table(&["JOB", "NAME", "SUBMITTED", "STATE"], rows)
    };
    outputs.deliver_plain(&Jobs { schema: SCHEMA, jobs }, &table)?;
    Ok(Status::SUCCESS)
}
