//! What the agent is asked to do, and how it says that it has ended.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::wire::SIGNALS;
use crate::launch::Status;
use crate::python::requirement::Requirement;
use crate::script::requirements::{FILE_LIMIT, Requested};
use crate::settings::Settings;
use crate::settings::options::{EnvOptions, RunOptions};
use crate::support::{files, text};

/// Both ends have the same version, so this is never stored, and never read by another.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Job {
    pub version: String,
    /// The working folder, below the root of the files.
    pub folder: OsString,
    pub flags: Vec<String>,
    /// Settings that may hold credentials, which other users could read in a command line.
    pub variables: Vec<(String, String)>,
    /// The text of the files that `--requirements` and `--lock` are given.
    pub requirements: String,
    /// The pins of a project's own files, which give way to RAPIDS.
    pub preferred: String,
    pub constraints: String,
    pub lock: Option<String>,
    pub saves_notebook: bool,
    /// More folders to import from, starting from the working folder.
    pub import_paths: Vec<OsString>,
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub fetch: Vec<PathBuf>,
    /// Whether silence means that the connection is lost.
    pub expects_pings: bool,
}

/// These name files of this machine, or travel another way.
const NOT_FORWARDED: [&str; 7] =
    ["--dry-run", "--lock", "--nvidia-index", "--python", "--requirements", "--save-notebook", "--with"];

impl Job {
    /// The merged settings, in a form that needs no file of this machine.
    pub fn of_settings(settings: &Settings, warnings: &mut Vec<String>) -> Result<Self> {
        let env: EnvOptions = settings.get()?;
        let all = [settings.flags::<EnvOptions>(), settings.flags::<RunOptions>()].concat();
        let all: Vec<_> = all.iter().map(text::lossy).collect();
        let index = all.iter().find_map(|flag| flag.strip_prefix("--nvidia-index="));
        let variables = index.map(|url| ("ACCELRUN_NVIDIA_INDEX".to_owned(), url.to_owned()));
        let is_forwarded =
            |flag: &String| !NOT_FORWARDED.contains(&flag.split('=').next().unwrap_or_default());
        let requested = Requested::gather(&[], &env.with, &env.requirements)?;
        let named = requested.named.iter().chain(&requested.members).map(Requirement::line);
        let lines = requested.options.iter().cloned().chain(named).chain(requested.unnamed.iter().cloned());
        let (local, portable): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains("file:/"));
        warnings.extend(local.iter().map(|line| {
            format!("`{line}` is on this machine, and is not installed there: name what it needs with --with")
        }));
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            variables: variables.into_iter().collect(),
            flags: all.into_iter().filter(is_forwarded).collect(),
            requirements: portable.iter().map(|line| format!("{line}\n")).collect(),
            preferred: requested.preferred.iter().map(|pin| format!("{}\n", pin.line())).collect(),
            constraints: requested.constraints.iter().map(|line| format!("{line}\n")).collect(),
            lock: env.lock.as_deref().map(read_lock).transpose()?,
            ..Self::default()
        })
    }

    pub fn set(&mut self, option: &str, value: impl std::fmt::Display) {
        let start = format!("{option}=");
        self.flags.retain(|flag| !flag.starts_with(&start));
        self.flags.push(format!("{start}{value}"));
    }
}

fn read_lock(path: &Path) -> Result<String> {
    crate::script::lock::Lock::read(path)?;
    files::read_text(path, FILE_LIMIT)
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct End {
    /// As a shell shows it.
    pub code: u8,
    /// A place in `SIGNALS`.
    pub signal: Option<usize>,
    /// Where the files were.
    pub root: String,
    /// What was to be fetched, and could not be.
    pub problems: Vec<String>,
    /// Links to folders, and special files, which are never fetched.
    #[serde(default)]
    pub left_out: Vec<String>,
}

impl End {
    pub fn of(status: Status) -> Self {
        let (code, signal) = match status {
            Status::Code(code) => (code, None),
            Status::Signal(signal) => (128 | signal as u8, SIGNALS.iter().position(|known| *known == signal)),
        };
        Self { code, signal, ..Self::default() }
    }

    /// The other end can name only a signal that ends a process.
    pub fn status(&self) -> Status {
        self.signal
            .and_then(|at| SIGNALS.get(at))
            .map_or(Status::Code(self.code), |signal| Status::Signal(*signal))
    }
}
