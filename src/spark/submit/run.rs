//! Runs a plan, and makes a report of what the job's logs show.

use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::plan::{Script, SparkPlan};
use super::{Submission, SubmitOptions};
use crate::launch::{Ending, Status, process};
use crate::profile::{Counts, Profile, add_distinct, log};
use crate::report::{Exit, Report};
use crate::spark::logs::driver::DriverLog;
use crate::spark::logs::events::EventLog;
use crate::spark::logs::{self as spark, DRIVER_LOG, Plugin, SparkJob};
use crate::support::watchdog::Watchdog;
use crate::support::{offspring, text, ui};

const STARVED: &[u8] = b"Initial job has not accepted any resources";
const STARVED_HINT: &str = "Spark is waiting for an executor with a free GPU. A standalone worker offers its \
    GPUs only with spark.worker.resource.gpu.amount and spark.worker.resource.gpu.discoveryScript";

fn command(plan: &SparkPlan, watchdog: &Watchdog) -> Command {
    let mut command = Command::new(&plan.command[0]);
    command.args(&plan.command[1..]).env(offspring::MARK, &watchdog.mark);
    ui::detail(&text::shell_line(plan.without_secrets()));
    command
}

/// For a command that leaves nothing to report on.
pub fn plainly(plan: &SparkPlan) -> Result<Status> {
    let watchdog = Watchdog::start(None);
    Ok(process::run(command(plan, &watchdog), None, false)?.status)
}

/// Passes the driver's log on as it is read.
struct Relay<R> {
    driver: R,
    copy: Option<fs_err::File>,
    may_starve: bool,
}

impl<R: Read> Read for Relay<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.driver.read(buffer)?;
        let fresh = &buffer[..length];
        // Neither a closed stderr nor a full disk may stop the job.
        let _ = io::stderr().write_all(fresh);
        if let Some(Err(error)) = self.copy.as_mut().map(|copy| copy.write_all(fresh)) {
            ui::warn(&format!("the copy of the driver's log ends here: {error}"));
            self.copy = None;
        }
        if self.may_starve && memchr::memmem::find(fresh, STARVED).is_some() {
            ui::labelled(ui::HINT, "hint", STARVED_HINT);
            self.may_starve = false;
        }
        Ok(length)
    }
}

/// Removes the run's folder, however the run ends.
struct Scratch<'a>(&'a Path);

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.0);
    }
}

impl Submission {
    /// Returns the folder if it is to be removed afterwards.
    fn prepare(&self) -> Result<Option<Scratch<'_>>> {
        let (folder, is_kept) = (&self.logs.folder, self.logs.is_kept);
        let made = std::fs::DirBuilder::new()
            .recursive(is_kept)
            .mode(if is_kept { 0o777 } else { 0o700 })
            .create(folder);
        made.with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let scratch = (!is_kept).then(|| Scratch(folder));
        if let Some(Script { path, content }) = &self.plan.script {
            fs_err::write(path, content)?;
            fs_err::set_permissions(path, PermissionsExt::from_mode(0o755))?;
        }
        Ok(scratch)
    }

    pub fn run(&self, request: &SubmitOptions, limit: Option<Duration>) -> Result<(Ending, Report)> {
        let logs = &self.logs;
        let scratch = self.prepare()?;
        let watchdog = Watchdog::start(scratch.as_ref().map(|scratch| scratch.0));
        let earlier = logs.listing();
        let copy = logs.is_kept.then(|| fs_err::File::create(logs.folder.join(DRIVER_LOG))).transpose()?;
        let (driver, writer) = io::pipe()?;
        let mut command = command(&self.plan, &watchdog);
        command.stderr(writer);
        let relay = Relay { driver, copy, may_starve: !self.only_explains };
        let (ending, scanned) = std::thread::scope(|scope| {
            let reader = scope.spawn(|| log::scan(relay));
            let ending = process::run(command, limit, false);
            (ending, reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let ending = ending?;
        let mut notes = Vec::from_iter(logs.lack.clone());
        let events = logs.collect(&earlier).unwrap_or_else(|error| {
            notes.push(format!("cannot read the event log: {error}"));
            Vec::new()
        });
        if logs.is_kept {
            notes.push(format!("the logs are in {}", logs.folder.display()));
        }
        let mut report = self.report(events, scanned.ok().and_then(|found| found.spark));
        add_distinct(&mut report.notes, notes);
        self.describe_run(&mut report, request, &ending);
        Ok((ending, report))
    }

    fn report(&self, events: Vec<EventLog>, mut driver: Option<DriverLog>) -> Report {
        // A log level above WARN hides the line that gives the mode.
        if let Some(driver) = driver.as_mut().filter(|log| self.only_explains && log.plugin.is_none()) {
            driver.plugin = driver.has_operators().then_some(Plugin::ExplainOnly);
        }
        let jobs = spark::jobs(events, driver.into_iter().collect());
        Report::merge(jobs.into_iter().map(Report::of_spark).collect()).unwrap_or_else(|| {
            let gap = match self.logs.has_driver {
                true => "no log shows that a Spark application started",
                false => {
                    "the driver ran on the cluster: fetch its log or its event log for `accelrun report`"
                }
            };
            let profile =
                Profile { totals: Some(Counts::default()), gaps: vec![gap.to_owned()], ..Profile::default() };
            Report::of_spark(SparkJob { profile, ..SparkJob::default() })
        })
    }

    fn describe_run(&self, report: &mut Report, request: &SubmitOptions, ending: &Ending) {
        report.exit = Exit::from(ending);
        report.wall_seconds = Some(ending.wall.as_secs_f64());
        let recorded = if request.record_arguments { &request.arguments[..] } else { &[] };
        report.program = Some([&request.job].into_iter().chain(recorded).cloned().collect());
        let mut command = self.plan.without_secrets();
        command.truncate(command.len() - request.arguments.len() + recorded.len());
        report.command = Some(command);
        report.versions.insert("accelrun".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        report.versions.entry("spark".to_owned()).or_insert_with(|| self.spark_version.clone());
        if let Some(gpus) = &self.hardware {
            (report.gpus, report.driver) = (gpus.visible.clone(), gpus.driver.clone());
        }
        report.cuda = self.plan.cuda.filter(|_| report.totals.has_gpu() && !report.is_prediction());
        let was_stopped = ending.timed_out || !matches!(ending.status, Status::Code(..=128));
        if was_stopped {
            report.add_gap("the job was stopped, so operators of its last plans may not have run");
        }
        if was_stopped && !self.logs.has_driver {
            report
                .notes
                .push("only the submission was stopped: the job may still run on the cluster".to_owned());
        }
        let here = std::env::current_dir().unwrap_or_default();
        for place in report.places_mut() {
            let file = Path::new(&place.file);
            place.file = text::lossy(file.strip_prefix(&here).unwrap_or(file));
        }
    }
}
