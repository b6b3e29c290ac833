//! Finds Slurm's commands, and asks them questions.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::support::command::{self, Answer};
use crate::support::error::refusal;
use crate::support::text;

/// A busy controller keeps its clients waiting for a long time.
pub const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Slurm's own default, in seconds.
const KILL_WAIT: u64 = 30;

pub fn find(name: &str) -> Result<PathBuf> {
    which::which(name).map_err(|_| {
        refusal(
            format!("there is no {name} on PATH"),
            "run this on a cluster's login node; some need `module load slurm` first",
        )
    })
}

/// The user's defaults for a command, such as SQUEUE_PARTITION, would filter its answer.
pub fn ask<S: AsRef<OsStr>>(name: &str, args: impl IntoIterator<Item = S>) -> Result<Answer> {
    let mut question = duct::cmd(find(name)?, args.into_iter().map(|arg| arg.as_ref().to_owned()));
    let defaults = format!("{}_", name.to_ascii_uppercase());
    for (variable, _) in
        std::env::vars_os().filter(|(variable, _)| text::lossy(variable).starts_with(&defaults))
    {
        question = question.env_remove(variable);
    }
    command::ask(&question, TIME_LIMIT).map_err(|error| unanswered(name, &error.to_string()))
}

pub fn unanswered(name: &str, cause: &str) -> anyhow::Error {
    refusal(
        format!("{name} failed: {cause}"),
        "`scontrol ping` tells whether Slurm is up; try again when it is",
    )
}

/// Everything that Slurm said against a request: a site's own reason comes before the last line.
pub fn objection(answer: &Answer) -> String {
    let bare = |line: &str| line.split_once("error: ").map_or(line, |(_, rest)| rest).trim().to_owned();
    let lines: Vec<_> = answer.stderr.lines().map(bare).filter(|line| !line.is_empty()).take(10).collect();
    if lines.is_empty() { answer.complaint() } else { lines.join("\n") }
}

/// The seconds that a script gets after TERM. The rest, until Slurm kills the job, is for the report.
pub fn grace() -> u64 {
    let config = ask("scontrol", ["show", "config"]).map(|answer| answer.stdout).unwrap_or_default();
    let seconds = |line: &str| line.strip_prefix("KillWait")?.split_whitespace().nth(1)?.parse::<u64>().ok();
    let kill_wait = config.lines().find_map(seconds).unwrap_or(KILL_WAIT);
    kill_wait.saturating_sub(10).max(kill_wait / 3)
}

pub fn has_pyxis() -> bool {
    ask("srun", ["--help"]).is_ok_and(|answer| answer.stdout.contains("--container-image"))
}

/// The job that this process is a part of.
pub fn allocation() -> Option<String> {
    std::env::var("SLURM_JOB_ID").ok().filter(|id| id.parse::<u64>().is_ok())
}
