//! What the agent is asked to do, and how it says that it has ended.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::wire::SIGNALS;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::lock::Lock;
use crate::discover::script::requirements::Requested;
use crate::launch::Status;
use crate::run::RunSpec;
use crate::support::text;

/// Both ends have the same version, so a change here or to the flags needs a new version in Cargo.toml.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RemoteRun {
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

impl RemoteRun {
    /// The spec in a form that needs no file of this machine, and a warning for each that is left behind.
    pub fn new(spec: &RunSpec, flags: &[OsString]) -> Result<(Self, Vec<String>)> {
        let env = &spec.settings.env;
        let requested = Requested::of_options(&[], env)?;
        let mut warnings = Vec::new();
        let mut portable = |lines: &mut dyn Iterator<Item = String>| {
            let (local, portable): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains("file:/"));
            warnings.extend(local.iter().map(|line| {
                format!(
                    "`{line}` is on this machine, and is not installed there: name what it needs with --with"
                )
            }));
            portable.iter().map(|line| format!("{line}\n")).collect::<String>()
        };
        // The modules of the project's own folders travel as files.
        let is_sent = |pin: &&Requirement| !pin.editable;
        let named = requested
            .named
            .iter()
            .chain(requested.members.iter().filter(is_sent))
            .map(Requirement::line_with_index);
        let mut lock = env.lock.as_deref().map(Lock::read).transpose()?;
        lock.iter_mut().for_each(|lock| lock.pins.retain(|pin| is_sent(&pin)));
        let has_index = spec.settings.listed().iter().any(|setting| setting.name == "nvidia-index");
        let run = Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            flags: flags.iter().map(text::lossy).collect(),
            variables: Vec::from_iter(
                has_index
                    .then(|| ("ACCELRUN_NVIDIA_INDEX".to_owned(), env.nvidia_index.as_typed().to_owned())),
            ),
            requirements: portable(
                &mut requested.options.iter().cloned().chain(named).chain(requested.unnamed.clone()),
            ),
            preferred: portable(&mut requested.preferred.iter().map(Requirement::line_with_index)),
            constraints: portable(&mut requested.constraints.iter().map(ToString::to_string)),
            lock: lock.map(|lock| lock.text("/".as_ref())),
            saves_notebook: spec.notebook_copy().is_some(),
            ..Self::default()
        };
        Ok((run, warnings))
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RemoteExit {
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

impl RemoteExit {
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
