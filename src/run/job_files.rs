//! accelrun's side inside a job: it leaves a report and its ending, whatever Slurm does to the script.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::{Report, SCHEMA, output};
use crate::support::{command, error, files, offspring, ui};

static WAS_STOPPED: AtomicBool = AtomicBool::new(false);

/// Empty outside a job.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct JobFiles {
    /// Leave the report and the exit status there, under the job's number
    #[arg(long, value_name = "DIR", hide = true)]
    pub job_folder: Option<PathBuf>,

    /// After TERM, give the script this long, and then kill it and report
    #[arg(long, value_name = "SECONDS", hide = true)]
    pub job_grace: Option<u64>,
}

/// The content of a job's `.exit` file: how its accelrun ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ExitFile {
    schema: u32,
    code: Option<u8>,
    signal: Option<i32>,
}

impl ExitFile {
    pub fn status(self) -> Option<Status> {
        let signal = self.signal.filter(|signal| (1..65).contains(signal));
        self.code.map(Status::Code).or(signal.map(Status::Signal)).filter(|_| self.schema == SCHEMA)
    }
}

impl JobFiles {
    pub fn flags(&self) -> Vec<OsString> {
        let folder = self.job_folder.iter().map(|folder| {
            let mut flag = OsString::from("--job-folder=");
            flag.push(folder);
            flag
        });
        folder.chain(self.job_grace.map(|seconds| format!("--job-grace={seconds}").into())).collect()
    }

    fn file(&self, extension: &str) -> Option<PathBuf> {
        let variable = |name| std::env::var(name).ok();
        let id = match variable("SLURM_ARRAY_JOB_ID").zip(variable("SLURM_ARRAY_TASK_ID")) {
            Some((job, task)) => format!("{job}_{task}"),
            None => variable("SLURM_JOB_ID")?,
        };
        let is_number = id.chars().all(|c| c.is_ascii_digit() || c == '_');
        Some(self.job_folder.as_ref().filter(|_| is_number)?.join(format!("accelrun-{id}.{extension}")))
    }

    /// Keeps how the work ended, for when Slurm has forgotten.
    pub fn record(&self, work: impl FnOnce() -> Result<Status>) -> Result<Status> {
        let Some(file) = self.file("exit") else { return work() };
        // A job that was requeued finds those of its last attempt.
        let _ = (std::fs::remove_file(&file), std::fs::remove_file(file.with_extension("json")));
        let result = work();
        let (code, signal) = match &result {
            Ok(Status::Code(code)) => (Some(*code), None),
            Ok(Status::Signal(signal)) => (None, Some(*signal)),
            Err(failure) => (Some(error::status(failure)), None),
        };
        let ending = serde_json::to_vec(&ExitFile { schema: SCHEMA, code, signal })?;
        if let Err(failure) = files::write_atomic(&file, &ending) {
            ui::warn(&failure.to_string());
        }
        result
    }

    /// Runs the script. Once Slurm has told the job to stop, it is no success, however the script ends.
    pub fn supervise(
        &self,
        gates: &Gates,
        script: impl FnOnce() -> Result<(Status, Report)>,
    ) -> Result<(Status, Report)> {
        if let Some(seconds) = self.job_grace {
            kill_after_term(Duration::from_secs(seconds))?;
        }
        let (mut status, mut report) = script()?;
        // Slurm signals a job's processes one by one, so the script may have ended before this one is told.
        let needs_checking = self.job_grace.is_some() && status == Status::SUCCESS;
        if (needs_checking && slurm_is_stopping_the_job()) || WAS_STOPPED.load(Ordering::SeqCst) {
            report.add_gap("the job was stopped before its end");
            if status == Status::SUCCESS {
                status = Status::Signal(libc::SIGTERM);
            }
        }
        if let Some(file) = self.file("json") {
            let mut judged = report.clone();
            gates.judge(&mut judged);
            if let Err(failure) = files::write_atomic(&file, output::json(&judged)?.as_bytes()) {
                ui::warn(&failure.to_string());
            }
        }
        Ok((status, report))
    }
}

/// The controller changes a job's state before any signal is sent. False where it cannot be asked.
fn slurm_is_stopping_the_job() -> bool {
    let Ok(job) = std::env::var("SLURM_JOB_ID") else { return false };
    let question =
        duct::cmd!("squeue", "--noheader", "--all", "--states=all", "--format=%A %T", "--jobs", &job);
    // The number of an array is also that of one of its tasks, for which squeue lists them all.
    let is_stopping = |line: &str| {
        line.split_once(' ').is_some_and(|(id, state)| {
            id == job && ["COMPLETING", "CANCELLED", "TIMEOUT", "PREEMPTED"].contains(&state.trim())
        })
    };
    command::ask(&question, Duration::from_secs(10))
        .is_ok_and(|answer| answer.stdout.lines().any(is_stopping))
}

/// Slurm's KILL would take accelrun along with a script that ignores TERM, and with it the report.
fn kill_after_term(grace: Duration) -> std::io::Result<()> {
    // SAFETY: the handler only stores to an atomic.
    unsafe { signal_hook::low_level::register(libc::SIGTERM, || WAS_STOPPED.store(true, Ordering::SeqCst)) }?;
    let mut terms = signal_hook::iterator::Signals::new([libc::SIGTERM])?;
    std::thread::spawn(move || {
        terms.forever().next();
        std::thread::sleep(grace);
        offspring::kill_descendants();
    });
    Ok(())
}
