//! Where a job stands: by the queue, then by accounting, then by what it left behind.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::JobRecord;
use super::tasks::Array;
use super::{logs, tools};
use crate::launch::Status;
use crate::run::job_files::ExitFile;
use crate::support::error::refusal;
use crate::support::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Running,
    Pending,
    Failed,
    TimedOut,
    OutOfMemory,
    NodeFailed,
    Preempted,
    Cancelled,
    /// Slurm has forgotten it, and it left no word of how it ended.
    Unknown,
    Completed,
}

impl State {
    pub fn of_slurm(state: &str) -> Self {
        match state.split([' ', '+']).next().unwrap_or_default() {
            "COMPLETED" => Self::Completed,
            "FAILED" | "SPECIAL_EXIT" => Self::Failed,
            "TIMEOUT" | "DEADLINE" => Self::TimedOut,
            "OUT_OF_MEMORY" => Self::OutOfMemory,
            "NODE_FAIL" | "BOOT_FAIL" => Self::NodeFailed,
            "PREEMPTED" => Self::Preempted,
            "CANCELLED" | "REVOKED" => Self::Cancelled,
            "PENDING" | "REQUEUED" | "REQUEUE_HOLD" | "REQUEUE_FED" | "RESV_DEL_HOLD" => Self::Pending,
            _ => Self::Running,
        }
    }

    pub fn is_over(self) -> bool {
        !matches!(self, Self::Pending | Self::Running)
    }

    /// What follows "job 12".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "running",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::OutOfMemory => "out of memory",
            Self::NodeFailed => "lost with its node",
            Self::Preempted => "preempted",
            Self::Cancelled => "cancelled",
            Self::Unknown => "ended without a trace",
        }
    }
}

#[derive(Clone, Debug)]
pub struct TaskStatus {
    pub state: State,
    /// Why it waits, or where it runs.
    pub detail: Option<String>,
    /// How the job's accelrun ended.
    pub status: Option<Status>,
}

/// By task. A job that is no array has the one task None.
pub type TaskStatuses = BTreeMap<Option<u32>, TaskStatus>;
type Said = BTreeMap<Option<u32>, (State, Option<String>)>;

/// Fails only where Slurm does not answer and the job may still be there. Empty for a job that nobody knows.
pub fn survey(record: &mut JobRecord) -> Result<TaskStatuses> {
    let queue = ask_queue(record);
    record.refresh();
    let mut tasks = record.tasks();
    tasks.extend(queue.iter().flat_map(|said| said.keys()));
    let is_known = |task: &Option<u32>| {
        queue.as_ref().is_ok_and(|said| said.contains_key(task))
            || record.endings.contains_key(&record.task(*task).to_string())
    };
    let needs_accounts = queue.is_ok() && (tasks.is_empty() || !tasks.iter().all(is_known));
    let accounts = if needs_accounts { ask_accounts(record) } else { Said::new() };
    if record.submitted.is_none() {
        tasks.extend(accounts.keys());
    }
    let (mut statuses, known) = (TaskStatuses::new(), record.endings.clone());
    for task in tasks {
        let id = record.task(task).to_string();
        let said = (queue.as_ref().ok().and_then(|said| said.get(&task)).cloned())
            .or_else(|| Some((*record.endings.get(&id)?, None)))
            .or_else(|| accounts.get(&task).filter(|(state, _)| state.is_over()).cloned());
        match &said {
            Some((state, _)) if state.is_over() => record.endings.insert(id, *state),
            _ => record.endings.remove(&id),
        };
        let status =
            said.as_ref().is_none_or(|(state, _)| state.is_over()).then(|| ending(record, task)).flatten();
        let (state, detail) = said.unwrap_or_else(|| (by_files(record, task, status), None));
        statuses.insert(task, TaskStatus { state, detail, status });
    }
    if record.submitted.is_some() && record.endings != known {
        // Without it the files still answer.
        let _ = record.save();
    }
    match queue {
        Err(failure) if statuses.is_empty() || statuses.values().any(|task| task.state == State::Unknown) => {
            Err(failure)
        }
        _ => Ok(statuses),
    }
}

pub fn unknown_job(record: &JobRecord) -> anyhow::Error {
    refusal(
        format!("Slurm knows no job {}, and {} holds no log of it", record.id, record.folder.display()),
        "`accelrun slurm status` lists your jobs; --log-dir says where one that you submitted by hand writes",
    )
}

fn ending(record: &JobRecord, task: Option<u32>) -> Option<Status> {
    serde_json::from_str::<ExitFile>(&files::read_text(&record.file(task, "exit")?, files::MIB).ok()?)
        .ok()?
        .status()
}

fn by_files(record: &JobRecord, task: Option<u32>, status: Option<Status>) -> State {
    let log = record.file(task, "out").map(|log| logs::end_of(&log)).unwrap_or_default();
    let succeeded = status == Some(Status::SUCCESS);
    match (stop_notice(&log), status) {
        // A job that Slurm has started again can succeed, with the earlier notice still in its log.
        (Some((state, may_run_again)), _) if !(succeeded && may_run_again) => state,
        _ if succeeded => State::Completed,
        (_, Some(_)) => State::Failed,
        (_, None) => State::Unknown,
    }
}

/// Slurm writes `*** JOB 5 ON node CANCELLED AT … DUE TO TIME LIMIT ***` in the log of a job that it stops.
/// Returns the state that this means, and whether Slurm may start such a job again.
fn stop_notice(log: &str) -> Option<(State, bool)> {
    let notice =
        log.lines().rev().find(|line| line.contains("error: *** JOB ") && line.contains(" CANCELLED AT "))?;
    let causes = [
        ("TIME LIMIT", (State::TimedOut, false)),
        ("PREEMPTION", (State::Preempted, true)),
        ("NODE FAILURE", (State::NodeFailed, true)),
        ("REQUEUE", (State::Cancelled, true)),
    ];
    let cause = causes.into_iter().find(|(cause, _)| notice.contains(cause));
    Some(cause.map_or((State::Cancelled, false), |(_, meaning)| meaning))
}

fn ask_queue(record: &JobRecord) -> Result<Said> {
    let job = format!("--jobs={}", record.id);
    let args =
        ["--noheader", "--all", "--array", "--states=all", "--format=%i|%T|%N|%r", &job].map(String::from);
    let answer = tools::ask("squeue", args.into_iter().chain(record.cluster_option()))?;
    if !answer.succeeded() && !answer.stderr.contains("Invalid job id") {
        return Err(tools::unanswered("squeue", &answer.complaint()));
    }
    Ok(parse(&answer.stdout, record.id))
}

/// Empty where the site keeps no accounts.
fn ask_accounts(record: &JobRecord) -> Said {
    let job = format!("--jobs={}", record.id);
    let args = ["--noheader", "--allocations", "--parsable2", "--format=JobID,State", &job].map(String::from);
    let answer = tools::ask("sacct", args.into_iter().chain(record.cluster_option()));
    answer.map(|answer| parse(&answer.stdout, record.id)).unwrap_or_default()
}

/// Lines of `ID|STATE|NODES|REASON`, where ID is `12`, `12_3` or `12_[4-9%2]`.
fn parse(listing: &str, job: u64) -> Said {
    let mut said = Said::new();
    for line in listing.lines() {
        let mut cells = line.splitn(4, '|').map(str::trim);
        let (Some(id), Some(state)) = (cells.next(), cells.next().map(State::of_slurm)) else { continue };
        let tasks: Vec<_> = match id.strip_prefix(&job.to_string()).map(|rest| (rest, rest.strip_prefix('_')))
        {
            Some(("", _)) => vec![None],
            Some((_, Some(list))) => {
                let array = list.trim_matches(['[', ']']).parse::<Array>();
                array.into_iter().flat_map(|array| array.tasks).map(Some).collect()
            }
            _ => continue,
        };
        let detail = match (state, cells.next(), cells.next()) {
            (State::Pending, _, Some(reason)) if reason != "None" => Some(reason.to_owned()),
            (State::Running, Some(nodes), _) if !nodes.is_empty() => Some(format!("on {nodes}")),
            _ => None,
        };
        said.extend(tasks.into_iter().map(|task| (task, (state, detail.clone()))));
    }
    said
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folded_tasks_are_unfolded_and_other_jobs_ignored() {
        let said = parse(
            "CLUSTER: north\n12_0|COMPLETED\n12_[1-2%2]|CANCELLED by 7\n120|FAILED\n12_3|COMPLETING|g1|None",
            12,
        );
        let states: Vec<_> = said.values().map(|(state, _)| *state).collect();
        assert_eq!(states, [State::Completed, State::Cancelled, State::Cancelled, State::Running]);
    }

    #[test]
    fn a_cancelled_job_is_no_success_even_if_its_script_ended_first() {
        let folder = tempfile::tempdir().unwrap();
        let record = JobRecord::new(5, folder.path());
        let state = |cause: &str| {
            let notice =
                format!("slurmstepd: error: *** JOB 5 ON a CANCELLED AT 2026-01-01T00:00:00{cause} ***\n");
            std::fs::write(record.path(None, "out"), notice).unwrap();
            by_files(&record, None, Some(Status::SUCCESS))
        };
        assert_eq!(
            ["", " DUE TO TIME LIMIT", " DUE TO JOB REQUEUE"].map(state),
            [State::Cancelled, State::TimedOut, State::Completed]
        );
    }

    #[test]
    fn fuzz_squeue() {
        crate::testing::fuzz::text(
            "(12|[_|\\[\\]\n%,]|1-3|PENDING|\\PC){0,16}",
            &[
                "12_[1-3%2]|PENDING||Priority\n12|RUNNING|g1|None",
                "error: *** JOB 5 ON a CANCELLED AT 1 DUE TO TIME LIMIT ***",
            ],
            |listing| {
                let _ = (parse(listing, 12), stop_notice(listing));
            },
        );
    }
}
