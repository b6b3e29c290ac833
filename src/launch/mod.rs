//! Starts the user's program, under the launchers and the probe where the plan says so.

mod command;
pub mod offspring;
pub mod process;
mod runtime;
pub mod warm;

use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

pub use command::{Spec, Variable, console_script};
use offspring::Watchdog;
pub use process::{Ending, Status};

use crate::script::{Kind, Program};
use crate::support::error::refusal;

pub struct Outcome {
    pub ending: Ending,
    pub command: Vec<OsString>,
    pub warm: bool,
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

pub fn run(spec: &Spec, capture: Option<Capture>) -> Result<Outcome> {
    let scratch = spec.needs_runtime().then(runtime::scratch).and_then(Result::ok);
    let folder = scratch.as_ref().map(TempDir::path);
    let watchdog = Watchdog::start(folder);
    let runtime = if spec.needs_runtime() { provide_runtime(folder)? } else { PathBuf::new() };
    if let Some(kernels) = runtime::kernel_folder().filter(|_| spec.has_probe()) {
        // The driver makes the last folder of its cache's path, and none above it.
        let _ = std::fs::create_dir_all(kernels);
    }
    let mut variables: warm::Variables = std::env::vars_os().collect();
    variables.insert(offspring::MARK.into(), watchdog.mark.clone().into());
    for (name, value) in spec.variables(&runtime, folder)? {
        match value {
            Some(value) => variables.insert(name.into(), value),
            None => variables.remove(std::ffi::OsStr::new(name)),
        };
    }
    let streams = streams(spec, capture)?;
    if spec.options.warm
        && let Some(ending) = warm::run(spec, &runtime, &variables, &streams)?
    {
        return Ok(Outcome {
            ending,
            command: spec.warm_command(&runtime),
            warm: true,
            scratch,
            _watchdog: watchdog,
        });
    }
    let words = spec.command(&runtime);
    let mut command = Command::new(&words[0]);
    let [stdin, stdout, stderr] = streams.map(|file| file.map_or_else(Stdio::inherit, Stdio::from));
    command.args(&words[1..]).env_clear().envs(variables).stdin(stdin).stdout(stdout).stderr(stderr);
    let ending = process::run(command, spec.options.timeout)?;
    Ok(Outcome { ending, command: words, warm: false, scratch, _watchdog: watchdog })
}

/// The script's stdin, stdout and stderr, where they are not accelrun's own.
type Streams = [Option<File>; 3];

/// The stdin for a process that is to read a script which came that way.
pub fn script_on_stdin(program: &Program) -> Result<Option<File>> {
    let Kind::Stdin(source) = &program.kind else { return Ok(None) };
    let mut copy = tempfile::tempfile().context("cannot keep the script that came on stdin")?;
    copy.write_all(source).and_then(|()| copy.rewind())?;
    Ok(Some(copy))
}

fn streams(spec: &Spec, capture: Option<Capture>) -> Result<Streams> {
    let mut streams = match capture {
        Some(Capture { stdout, stderr }) => [File::open("/dev/null")?, stdout, stderr].map(Some),
        None => Streams::default(),
    };
    streams[0] = script_on_stdin(spec.program)?.or(streams[0].take());
    Ok(streams)
}

/// Refuses before gigabytes are downloaded for a GPU that cannot be used.
pub fn check_cuda(python: &Path, visible_devices: Option<&str>) -> Result<()> {
    let mut check = duct::cmd!(python, "-I", "-c", runtime::CUDA_CHECK);
    if let Some(list) = visible_devices {
        check = check.env("CUDA_VISIBLE_DEVICES", list);
    }
    match crate::support::command::ask(&check, Duration::from_secs(90)) {
        Ok(answer) if answer.succeeded() && answer.stdout.is_empty() => Ok(()),
        Ok(answer) => Err(cuda_refusal(&answer.complaint())),
        Err(error) => Err(cuda_refusal(&error.to_string())),
    }
}

pub fn cuda_fix(cause: &str) -> &'static str {
    let has = |sign| cause.contains(sign);
    if has("libcuda") && crate::gpu::lacks_cuda_library() {
        "this container has no CUDA driver library: start it with NVIDIA_DRIVER_CAPABILITIES=compute,utility"
    } else if has("libcuda") {
        "install the driver's CUDA library (libcuda1 on Debian), or put its folder on LD_LIBRARY_PATH"
    } else if has("STUB_LIBRARY") {
        "take CUDA's `stubs` folder off LD_LIBRARY_PATH"
    } else if has("OUT_OF_MEMORY") || has("UNAVAILABLE") {
        "another process holds the GPU: `nvidia-smi` shows which"
    } else if has("NO_DEVICE") || has("INVALID_DEVICE") {
        "check CUDA_VISIBLE_DEVICES, and your access to /dev/nvidia*"
    } else if has("NOT_READY") {
        "start the fabric manager: `sudo systemctl start nvidia-fabricmanager`"
    } else if has("MISMATCH") || has("COMPAT") {
        "libcuda does not match the loaded driver: take any cuda-compat folder off LD_LIBRARY_PATH, or reboot"
    } else {
        "reload the driver's memory module (`sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm`), or reboot"
    }
}

pub fn cuda_refusal(cause: &str) -> anyhow::Error {
    let hint = format!("{}. To run without the GPU, pass --device cpu", cuda_fix(cause));
    refusal(format!("nvidia-smi shows a GPU, and CUDA cannot start on it: {cause}"), hint)
}

/// Variables that silently work against acceleration, and how.
const HARMFUL: [(&str, &str); 6] = [
    ("CUDF_PANDAS_FALLBACK_MODE", "turns cudf.pandas off, whatever its value"),
    ("CUDF_PANDAS_FAIL_ON_FALLBACK", "turns a pandas fallback into an exception"),
    ("CUDF_PANDAS_DEBUGGING", "runs every pandas call on the CPU as well"),
    ("NUMBA_DISABLE_CUDA", "keeps cuDF from compiling functions for `apply`"),
    ("RAPIDS_NO_INITIALIZE", "keeps cuDF from setting up its memory pool"),
    ("CUDF_NO_INITIALIZE", "keeps cuDF from setting up its memory pool"),
];

pub fn harmful_variables() -> impl Iterator<Item = (&'static str, &'static str)> {
    // The first counts even when it is 0. The others are off then, or harmless.
    let is_on = |name: &str, value: std::ffi::OsString| {
        name == HARMFUL[0].0 || !["", "0", "false", "False"].iter().any(|off| value == *off)
    };
    HARMFUL
        .into_iter()
        .filter(move |(name, _)| std::env::var_os(name).is_some_and(|value| is_on(name, value)))
}
