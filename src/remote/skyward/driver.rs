//! Runs the Python program that speaks to Skyward, and reads how it went.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::rental::{Rental, Software};
use crate::config::accelerators::AcceleratorRow;
use crate::launch::{self, process};
use crate::report::Exit;
use crate::support::error::{refusal, usage};
use crate::support::signals::{self, Signals};
use crate::support::watchdog::Watchdog;
use crate::support::{command, files, text, ui};

const FILES: [(&str, &str); 3] = [
    ("driver.py", include_str!("python/driver.py")),
    ("_accelrun_fan_out.py", include_str!("python/_accelrun_fan_out.py")),
    ("_accelrun_node.py", include_str!("python/_accelrun_node.py")),
];
/// What the driver is asked to do. The user's words stay data, and never become Python source.
#[derive(Serialize)]
struct DriverInput<'a> {
    rental: &'a Rental,
    software: &'a Software,
    work: &'a Work<'a>,
    quiet: bool,
}

#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "kebab-case")]
pub enum Work<'a> {
    Worker { binary: &'a Path, machine: &'a str, job: &'a Path, command: [&'a str; 2] },
    FanOut { includes: Vec<PathBuf>, timeout: Option<f64>, records: &'a Path, probe: NodeProbe },
}

/// The fields of `_accelrun.base.config.Config` that apply on a node.
#[derive(Serialize)]
pub struct NodeProbe {
    pub accelerators: Vec<&'static AcceleratorRow>,
    pub gpu_packages: Vec<&'static str>,
    pub profile: bool,
    pub stock: bool,
    pub verify: bool,
    /// The user's modules, which Skyward puts among the installed packages.
    pub own: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DriverOutput {
    failure: Option<DriverFailure>,
    /// The signal that stopped the driver.
    pub interrupted: Option<i32>,
    /// The name of a compute that was not seen to be deleted.
    unreleased: Option<String>,
    /// In US dollars, by Skyward's count.
    cost: Option<f64>,
    /// This and the fields below are set only by `--fan-out`, whose script runs here.
    pub exit: Option<Exit>,
    pub wall_seconds: Option<f64>,
    pub batches: u64,
    pub gaps: Vec<String>,
    pub versions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct DriverFailure {
    message: String,
    hint: String,
    is_usage: bool,
}

pub struct Driver<'a> {
    python: &'a Path,
    folder: TempDir,
    _watchdog: Watchdog,
}

impl<'a> Driver<'a> {
    pub fn new(python: &'a Path) -> Result<Self> {
        let folder = files::private_folder(&std::env::temp_dir())?;
        for (name, source) in FILES {
            fs_err::write(folder.path().join(name), source)?;
        }
        launch::write_probe_package(folder.path())?;
        Ok(Self { python, _watchdog: Watchdog::start(Some(folder.path())), folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(
        &self,
        rental: &Rental,
        software: &Software,
        work: &Work,
        python_flags: &[String],
        words: &[OsString],
    ) -> Result<Command> {
        let input = DriverInput { rental, software, work, quiet: ui::is_quiet() };
        fs_err::write(self.path("input.json"), serde_json::to_vec(&input)?)?;
        let mut command = Command::new(self.python);
        command.args(python_flags).arg(self.path("driver.py")).args(words).env("CUML_ACCEL_ENABLED", "0");
        process::set_group(&mut command);
        command::end_with_parent(&mut command, rustix::process::Signal::TERM);
        Ok(command)
    }

    /// Never kills: the driver needs its time to give the machines back, and Skyward's daemon,
    /// which it may have started, has to outlive it in case it could not.
    pub fn wait(&self, child: &mut Child, signals: &mut Signals) -> Result<DriverOutput> {
        let pid = rustix::process::Pid::from_child(child);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            for (signal, from_terminal) in signals.wait(Some(Instant::now() + Duration::from_secs(1)))? {
                if !signals::STOPPING.contains(&signal) {
                    continue;
                }
                ui::status("stopping: the machines are given back before accelrun ends");
                if !from_terminal || signal == libc::SIGHUP {
                    signals::send(pid, signal);
                }
            }
        };
        let said = files::read_text(&self.path("output.json"), 64 * files::MIB).ok();
        let mut output: DriverOutput = said
            .map_or(Ok(DriverOutput::default()), |json| serde_json::from_str(&json))
            .context("cannot read the driver's output")?;
        if let Some(name) = &output.unreleased {
            let sky = text::lossy(self.python.with_file_name("sky"));
            let sky = if Path::new(&sky).exists() { text::quote(&sky) } else { "sky".to_owned() };
            ui::warn(&format!(
                "the compute {name} was not seen to end, and may still cost money: \
                 check `{sky} compute list`, and end it with `{sky} compute delete {name}`"
            ));
        }
        if let Some(cost) = output.cost {
            ui::status(&format!("the rental has ended, and cost ${cost:.2} by Skyward's count"));
        }
        if !status.success() && output.failure.is_none() {
            output.failure = Some(DriverFailure {
                message: format!("the process that drives Skyward ended early ({status})"),
                hint: "any message above says why".to_owned(),
                is_usage: false,
            });
        }
        Ok(output)
    }
}

impl DriverOutput {
    pub fn is_released(&self) -> bool {
        self.unreleased.is_none()
    }

    /// Why there is no result.
    pub fn into_error(self, otherwise: &str) -> anyhow::Error {
        match self.failure {
            Some(DriverFailure { message, hint, is_usage: true }) => usage(message, hint),
            Some(DriverFailure { message, hint, .. }) => refusal(message, hint),
            None => refusal(otherwise, "any message above says why"),
        }
    }
}
