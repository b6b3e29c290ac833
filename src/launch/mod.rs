//! Starts the user's program, under the launchers and the probe where the plan says so.

mod command;
mod console;
mod cuda;

pub mod process;
mod runtime;

pub mod warm;

use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
pub use command::{Launch, Variable, cores};
pub use console::{UnknownCommand, console_script};
pub use cuda::{check_cuda, cuda_fix, cuda_refusal, harmful_variables};
pub use process::{Ending, Status};
pub use runtime::write_probe_package;
use tempfile::TempDir;

use crate::discover::script::{Program, ProgramKind};
use crate::support::error::refusal;
use crate::support::offspring;
use crate::support::watchdog::Watchdog;

pub struct Finished {
    pub ending: Ending,
    pub command: Vec<OsString>,
    pub warm: bool,
    /// Where the embedded Python files were. It is empty where none was needed.
    pub runtime: PathBuf,
    /// Where the probe wrote. None without a probe, or where no folder could be made.
    pub scratch: Option<TempDir>,
    _watchdog: Watchdog,
}

/// Files that take the script's output in place of accelrun's own streams.
pub struct Capture {
    pub stdout: File,
    pub stderr: File,
}

/// Where the embedded Python files will be.
pub fn runtime_folder() -> PathBuf {
    runtime::folder().unwrap_or_else(|| std::env::temp_dir().join("accelrun-RUN/runtime"))
}

/// The same, written. A kernel outlives the accelrun that has started it, and so needs them in the store.
pub fn lasting_runtime() -> Result<PathBuf> {
    provide_runtime(None).map_err(|failure| {
        refusal(format!("{failure:#}"), "set ACCELRUN_CACHE_DIR to a folder that you can write to")
    })
}

fn provide_runtime(scratch: Option<&Path>) -> Result<PathBuf> {
    let mut failure = std::io::Error::other("there is neither a store nor a temporary folder");
    for folder in runtime::folder().into_iter().chain(scratch.map(|scratch| scratch.join("runtime"))) {
        match runtime::write(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) => failure = error,
        }
    }
    Err(failure).context("cannot write accelrun's Python files")
}

pub fn run(launch: &Launch, capture: Option<Capture>) -> Result<Finished> {
    let scratch = launch.needs_runtime().then(runtime::scratch).and_then(Result::ok);
    let folder = scratch.as_ref().map(TempDir::path);
    let watchdog = Watchdog::start(folder);
    let runtime = if launch.needs_runtime() { provide_runtime(folder)? } else { PathBuf::new() };
    if let Some(kernels) = runtime::kernel_folder().filter(|_| launch.has_probe()) {
        // The driver makes the last folder of its cache's path, and none above it.
        let _ = std::fs::create_dir_all(kernels);
    }
    let mut variables: warm::Variables = std::env::vars_os().collect();
    if launch.options.keep_children {
        // The watchdog ends whatever has the mark.
        variables.remove(std::ffi::OsStr::new(offspring::MARK));
    } else {
        variables.insert(offspring::MARK.into(), watchdog.mark.clone().into());
    }
    for (name, value) in launch.variables(&runtime, folder)? {
        match value {
            Some(value) => variables.insert(name.into(), value),
            None => variables.remove(std::ffi::OsStr::new(name)),
        };
    }
    let streams = streams(launch, capture)?;
    if launch.options.warm
        && launch.kernels.is_none()
        && let Some(ending) = warm::run(launch, &runtime, &variables, &streams)?
    {
        return Ok(Finished {
            ending,
            command: launch.warm_command(&runtime),
            warm: true,
            runtime,
            scratch,
            _watchdog: watchdog,
        });
    }
    let words = launch.command(&runtime);
    let mut command = Command::new(&words[0]);
    let [stdin, stdout, stderr] = streams.map(|file| file.map_or_else(Stdio::inherit, Stdio::from));
    command.args(&words[1..]).env_clear().envs(variables).stdin(stdin).stdout(stdout).stderr(stderr);
    let ending = process::run(command, launch.options.timeout, launch.options.keep_children)?;
    Ok(Finished { ending, command: words, warm: false, runtime, scratch, _watchdog: watchdog })
}

/// The script's stdin, stdout and stderr, where they are not accelrun's own.
type Streams = [Option<File>; 3];

/// The stdin for a process that is to read a script which came that way.
pub fn script_on_stdin(program: &Program) -> Result<Option<File>> {
    let ProgramKind::Stdin(source) = &program.kind else { return Ok(None) };
    let mut copy = tempfile::tempfile().context("cannot keep the script that came on stdin")?;
    copy.write_all(source).and_then(|()| copy.rewind())?;
    Ok(Some(copy))
}

fn streams(launch: &Launch, capture: Option<Capture>) -> Result<Streams> {
    let mut streams = match capture {
        Some(Capture { stdout, stderr }) => [File::open("/dev/null")?, stdout, stderr].map(Some),
        None => Streams::default(),
    };
    streams[0] = script_on_stdin(launch.program)?.or(streams[0].take());
    Ok(streams)
}
