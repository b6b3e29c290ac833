//! One report and one exit status for a job that is over.

use std::collections::BTreeMap;

use super::record::JobRecord;
use super::state::{State, TaskStatus, TaskStatuses};
use super::tasks;
use crate::launch::Status;
use crate::profile::{Counts, Profile};
use crate::report::{Exit, Report, load};
use crate::support::error;

/// What the command ends with on account of this task.
pub fn status(task_status: &TaskStatus) -> Status {
    match (task_status.state, task_status.status) {
        (State::Completed, Some(status)) => status,
        (State::TimedOut, _) => Status::Code(error::TIMED_OUT),
        (State::Failed | State::OutOfMemory, Some(status)) if status != Status::SUCCESS => status,
        _ => Status::Code(error::REFUSED),
    }
}

fn describe(task_status: &TaskStatus) -> String {
    let detail = match (task_status.state, task_status.status) {
        (State::Failed, Some(Status::Code(error::GATE_FAILED))) => {
            Some("a gate or --verify, exit status 123".to_owned())
        }
        (State::Failed, Some(Status::Code(code @ 1..))) => Some(format!("exit status {code}")),
        (State::Failed, Some(Status::Signal(signal))) => Some(format!("signal {signal}")),
        _ => task_status.detail.clone(),
    };
    task_status.state.phrase().to_owned() + &detail.map(|detail| format!(" ({detail})")).unwrap_or_default()
}

/// As in `running (on g1)`, or `tasks 0-7 completed; task 8 timed out`.
pub fn summary(statuses: &TaskStatuses) -> String {
    let mut groups: BTreeMap<_, Vec<u32>> = BTreeMap::new();
    for (task, task_status) in statuses {
        let is_one_of_many = task.is_some() && task_status.state == State::Running;
        let words = if is_one_of_many { State::Running.phrase().to_owned() } else { describe(task_status) };
        groups.entry((task_status.state, words)).or_default().extend(task);
    }
    let group = |((_, words), tasks): ((State, String), Vec<u32>)| match tasks.len() {
        0 => words,
        _ => format!("{} {words}", named(tasks)),
    };
    groups.into_iter().map(group).collect::<Vec<_>>().join("; ")
}

fn named(tasks: Vec<u32>) -> String {
    format!("task{} {}", if tasks.len() == 1 { "" } else { "s" }, tasks::ranges(tasks))
}

/// Merges the reports of all tasks. The result is marked incomplete if any is missing.
pub fn report(record: &JobRecord, statuses: &TaskStatuses) -> Report {
    let (mut reports, mut missing) = (Vec::new(), Vec::new());
    for task in statuses.keys() {
        match record.file(*task, "json").and_then(|file| load::load(&file).ok()) {
            Some(report) => reports.push(report),
            None => missing.push(*task),
        }
    }
    let nothing = || Report { totals: Counts::default(), ..Report::new(Profile::default()) };
    let mut report = Report::merge(reports).unwrap_or_else(nothing);
    if !missing.is_empty() {
        let tasks: Vec<_> = missing.into_iter().flatten().collect();
        let who = if tasks.is_empty() { "the job".to_owned() } else { named(tasks) };
        report.add_gap(format!("{who} left no report"));
        if !report.exit.failed() {
            report.exit = Exit::default();
        }
    }
    let has = |state| statuses.values().any(|task| task.state == state);
    report.exit.timed_out |= has(State::TimedOut);
    report.exit.out_of_memory |= has(State::OutOfMemory) && report.exit.signal == Some(libc::SIGKILL);
    report.notes.push(format!("Slurm job {}: {}", record.id, summary(statuses)));
    report
}
