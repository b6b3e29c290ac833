//! `accelrun slurm status`.

use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::watch;
use crate::cli::Invocation;
use crate::launch::Status;
use crate::report::SCHEMA;
use crate::settings::cluster::LogOption;
use crate::settings::options::JsonOption;
use crate::support::{text, ui};
use crate::target::slurm::outcome;
use crate::target::slurm::record::Record;
use crate::target::slurm::state::{Standing, Standings, State};
use crate::target::slurm::tasks::JobId;

const LISTED: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The job, or JOB_TASK for one task of an array [default: the last 20 submitted]
    job: Option<JobId>,
    #[command(flatten)]
    logs: LogOption,
    #[command(flatten)]
    json: JsonOption,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Jobs")]
pub struct Document {
    schema: u32,
    jobs: Vec<Job>,
}

#[derive(Serialize, JsonSchema)]
struct Job {
    id: u64,
    name: Option<String>,
    /// In RFC 3339.
    submitted: Option<String>,
    /// An array is over once every task is, and completed only if every task has.
    state: State,
    /// One for a job that is no array.
    tasks: Vec<Task>,
}

#[derive(Serialize, JsonSchema)]
struct Task {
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

fn describe(record: &Record, standings: &Standings) -> Job {
    let task = |(index, standing): (&Option<u32>, &Standing)| Task {
        index: *index,
        state: standing.state,
        detail: standing.detail.clone(),
        exit_status: standing.state.is_over().then(|| match outcome::status(standing) {
            Status::Code(code) => code.into(),
            Status::Signal(signal) => 128 + signal,
        }),
        log: record.file(*index, "out"),
        report: record.file(*index, "json"),
    };
    Job {
        id: record.id,
        name: record.name.clone(),
        submitted: record.submitted.and_then(text::timestamp),
        state: standings.values().map(|task| task.state).min().unwrap_or(State::Unknown),
        tasks: standings.iter().map(task).collect(),
    }
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    let outputs = invocation.plain_outputs(&[])?;
    let wanted = match args.job {
        Some(_) => vec![watch::look_up(args.job, invocation)?],
        None => Record::all().into_iter().rev().take(LISTED).rev().map(|record| (record, None)).collect(),
    };
    let (mut jobs, mut rows) = (Vec::new(), Vec::new());
    for (mut record, task) in wanted {
        let standings = watch::survey(&mut record, task)?;
        let job = describe(&record, &standings);
        let (name, submitted) =
            (job.name.clone().unwrap_or_default(), job.submitted.clone().unwrap_or_default());
        rows.push(vec![job.id.to_string(), name, submitted, outcome::summary(&standings)]);
        jobs.push(job);
    }
    let table = if rows.is_empty() {
        ui::status("accelrun has submitted no job yet");
        String::new()
    } else {
        ui::table(&["JOB", "NAME", "SUBMITTED", "STATE"], rows)
    };
    outputs.deliver_plain(&Document { schema: SCHEMA, jobs }, &table)?;
    Ok(Status::SUCCESS)
}
