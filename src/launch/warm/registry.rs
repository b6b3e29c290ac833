//! The user's warm servers: `KEY.socket`, `KEY.json` and, once it has imported, `KEY.ready`.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use rustix::process::Pid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Variables;
use crate::config::accelerators::Accelerator;
use crate::launch::Launch;
use crate::support::process::Process;
use crate::support::{files, offspring, text, ui};

/// Each holds about half a gigabyte. A further one takes the place of the oldest.
const MOST_SERVERS: usize = 4;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Description {
    pub pid: i32,
    pub python: PathBuf,
    pub accelerators: Vec<Accelerator>,
    /// In RFC 3339.
    pub started: String,
}

pub struct Server {
    stem: PathBuf,
}

/// A folder that only this user can enter, which is what keeps others from the sockets.
fn folder() -> PathBuf {
    let parent = files::path_variable("XDG_RUNTIME_DIR")
        .filter(|folder| folder.is_dir())
        .unwrap_or_else(std::env::temp_dir);
    std::path::absolute(&parent)
        .unwrap_or(parent)
        .join(format!("accelrun-warm-v1-{}", rustix::process::geteuid().as_raw()))
}

fn is_private(folder: &Path) -> bool {
    folder.symlink_metadata().is_ok_and(|found| {
        found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0
    })
}

/// The servers that are running, the oldest first.
pub fn running() -> Vec<(Server, Description)> {
    let described = Some(folder())
        .into_iter()
        .filter(|folder| is_private(folder))
        .flat_map(files::entries)
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|kind| kind == "json"));
    let mut servers: Vec<_> = described
        .map(|path| Server { stem: path.with_extension("") })
        .filter_map(|server| server.describe().map(|(found, _)| (server, found)))
        .collect();
    servers.sort_by(|a, b| a.1.started.cmp(&b.1.started));
    servers
}

impl Server {
    pub fn named(key: &str) -> Result<Self> {
        let folder = folder();
        let _ = std::fs::DirBuilder::new().mode(0o700).create(&folder);
        ensure!(is_private(&folder), "{} is not a private folder of yours", folder.display());
        Ok(Self { stem: folder.join(key) })
    }

    fn file(&self, kind: &str) -> PathBuf {
        self.stem.with_extension(kind)
    }

    pub fn is_ready(&self) -> bool {
        self.file("ready").exists()
    }

    /// None unless the process of that number is still this server.
    fn describe(&self) -> Option<(Description, Process)> {
        let description: Description =
            serde_json::from_slice(&std::fs::read(self.file("json")).ok()?).ok()?;
        let process = Process::of(Pid::from_raw(description.pid.max(0))?)?;
        let is_this = |word: &[u8]| word == self.stem.as_os_str().as_encoded_bytes();
        process.read("cmdline").split(|byte| *byte == 0).any(is_this).then_some((description, process))
    }

    /// Stops the server, which first lets the runs under way finish.
    pub fn stop(&self) {
        if let Some((_, process)) = self.describe() {
            process.signal(libc::SIGTERM);
            process.signal(libc::SIGCONT);
        }
        for kind in ["ready", "json", "socket"] {
            let _ = std::fs::remove_file(self.file(kind));
        }
    }

    /// Also says whether the server had to be started. Its socket listens before it has imported
    /// anything, so that clients can wait in line.
    pub fn connect_or_start(
        &self,
        launch: &Launch,
        runtime: &Path,
        variables: &Variables,
    ) -> Result<(UnixStream, bool)> {
        let lock = File::open(files::folder_of(&self.stem))?;
        lock.lock()?;
        if let Ok(connection) = UnixStream::connect(self.file("socket")) {
            return Ok((connection, false));
        }
        self.stop();
        for (oldest, _) in running().iter().rev().skip(MOST_SERVERS - 1) {
            oldest.stop();
        }
        let listener = UnixListener::bind(self.file("socket"))
            .with_context(|| format!("cannot listen at {}", self.file("socket").display()))?;
        let connection = UnixStream::connect(self.file("socket"))?;
        ui::status("starting a warm server; `accelrun warm stop` ends it");
        let mut settings: serde_json::Value =
            serde_json::from_str(&text::lossy(&variables[std::ffi::OsStr::new("_ACCELRUN_RUN")]))?;
        settings["folder"] = serde_json::Value::Null;
        let mut command = Command::new(launch.python);
        command
            .args(launch.options.python_flags.fixed_at_start())
            .arg(runtime.join("warm.py"))
            .arg(&self.stem)
            .env_clear()
            .envs(variables)
            .env_remove(offspring::MARK);
        command
            .env("_ACCELRUN_MAIN", "server")
            .env("_ACCELRUN_RUN", settings.to_string())
            .env("PYTHONUNBUFFERED", "1");
        command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(Stdio::null());
        // SAFETY: the closure makes one system call, and allocates nothing.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let started = text::timestamp(std::time::SystemTime::now()).unwrap_or_default();
        let pid = command.spawn()?.id() as i32;
        let description = Description {
            pid,
            python: launch.python.to_owned(),
            accelerators: launch.plan.accelerators.clone(),
            started,
        };
        files::write_atomic(&self.file("json"), &serde_json::to_vec(&description)?)?;
        Ok((connection, true))
    }
}
