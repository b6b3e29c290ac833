//! Cleans up after an accelrun that was killed.

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::getpid;

use super::offspring::Offspring;

/// The first argument that makes accelrun a watchdog.
pub const WATCHDOG: &str = "--internal-watchdog";

/// A second accelrun that waits on a pipe, and cleans up if the first dies without dismissing it.
pub struct Watchdog {
    pub mark: String,
    process: Option<Child>,
}

impl Watchdog {
    pub fn start(scratch: Option<&Path>) -> Self {
        let mark = format!("{}-{:?}", getpid(), std::time::UNIX_EPOCH.elapsed().unwrap_or_default());
        let mut command = Command::new("/proc/self/exe");
        command.arg0("accelrun").args([WATCHDOG, &mark]).args(scratch).process_group(0).current_dir("/");
        let process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Self { mark, process }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // One that was killed has been reaped already, and its number may be another's by now.
        if let Some(process) = &mut self.process
            && let Ok(None) = process.try_wait()
        {
            let _ = (process.kill(), process.wait());
        }
    }
}

/// The watchdog's whole life. `args` are the run's mark, and its folder if it has one.
pub fn keep_watch(args: &[OsString]) {
    let Some(mark) = args.first() else { return };
    let _ = std::io::stdin().read(&mut [0]);
    Offspring::Marked { mark: Some(mark.clone()), founders: Vec::new() }.end();
    let is_scratch = |folder: &&OsString| {
        Path::new(folder).file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"accelrun-"))
    };
    if let Some(scratch) = args.get(1).filter(is_scratch) {
        let _ = std::fs::remove_dir_all(scratch);
    }
}
