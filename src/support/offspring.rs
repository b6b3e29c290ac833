//! Finds the processes of a run, and ends them.

use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getpid};

use super::process::Process;

/// Every process of a run inherits this variable, with a value of the run's own.
pub const MARK: &str = "_ACCELRUN_ID";
/// How long they get to end after a signal.
const GRACE: Duration = Duration::from_secs(2);
/// `warm/nursery.py` gives this name to a warm run's helpers.
const WARM_HELPER_NAME: &str = "python-helper";

/// Whether this process had children as it started, as it does after `helper & exec accelrun`.
static HAS_INHERITED_CHILDREN: OnceLock<bool> = OnceLock::new();

pub fn note_inherited_children() {
    HAS_INHERITED_CHILDREN.get_or_init(|| !children().is_empty());
}

/// How a run's processes are known.
pub enum Offspring {
    /// They descend from this process, though not from these children, which it had before.
    Descendants { earlier: Vec<Process> },
    /// They carry this mark, or are in a group or a session that one of these has founded.
    Marked { mark: Option<OsString>, founders: Vec<Process> },
}

impl Offspring {
    /// From now on a run's orphans become this process's children.
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        Self::Descendants { earlier: children() }
    }

    /// Those that are running.
    pub fn all(&self) -> Vec<Process> {
        with_descendants(match self {
            Self::Descendants { earlier } => {
                // The orphans of inherited children come here too, and only the mark tells the run's own from them.
                let own_mark = Process::of(getpid()).as_ref().and_then(mark_of);
                let is_of_the_run = |child: &Process| {
                    HAS_INHERITED_CHILDREN.get() != Some(&true)
                        || mark_of(child).is_some_and(|mark| Some(mark) != own_mark)
                };
                children()
                    .into_iter()
                    .filter(|child| !earlier.contains(child) && is_of_the_run(child))
                    .collect()
            }
            Self::Marked { mark, founders } => {
                let mark = mark.as_deref().map(OsStr::as_encoded_bytes);
                let is_of_the_run = |process: &Process| {
                    founders.iter().any(|founder| process == founder || process.follows(founder))
                        || (mark.is_some() && mark_of(process).as_deref() == mark)
                };
                Process::all().filter(|process| !process.has_ended() && is_of_the_run(process)).collect()
            }
        })
    }

    /// Sends what a terminal would send to the others in the script's group.
    pub fn signal_beside(&self, script: Pid, signal: i32) {
        let all = self.all();
        let group = all.iter().find(|process| process.pid == script).and_then(Process::group);
        let others = all.iter().filter(|process| process.pid != script && process.group() == group);
        others.for_each(|process| process.signal(signal));
    }

    /// Those that the user has left running. The helpers that multiprocessing, joblib and a warm run start for
    /// themselves end with the script, though one that has loaded RAPIDS can be slow to.
    pub fn left_running(&self) -> Vec<Process> {
        let is_users = |process: &Process| {
            let words = String::from_utf8_lossy(&process.read("cmdline")).into_owned();
            let is_helper = process.name() == WARM_HELPER_NAME
                || [".forkserver import main", ".resource_tracker import main"]
                    .iter()
                    .any(|code| words.contains(code));
            // A process loses its command line as it starts to give back its memory.
            !is_helper && !words.is_empty()
        };
        self.all().into_iter().filter(is_users).collect()
    }

    /// Sends TERM, and then KILL: more than once, for a process that forks as it is killed.
    pub fn end(&self) {
        for signal in [libc::SIGTERM, libc::SIGKILL, libc::SIGKILL, libc::SIGKILL] {
            self.all().iter().for_each(|process| process.signal(signal));
            let deadline = Instant::now() + GRACE;
            while Instant::now() < deadline {
                if self.all().is_empty() {
                    return;
                }
                std::thread::sleep(Duration::from_millis(3));
            }
        }
    }
}

/// The mark that a process started with.
fn mark_of(process: &Process) -> Option<Vec<u8>> {
    let (variables, name) = (process.read("environ"), format!("{MARK}="));
    variables.split(|byte| *byte == 0).find_map(|entry| Some(entry.strip_prefix(name.as_bytes())?.to_vec()))
}

/// Those of this process that are running.
fn children() -> Vec<Process> {
    let Some(me) = Process::of(getpid()) else { return Vec::new() };
    let candidates: Vec<_> = match std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", me.pid)) {
        Ok(list) => {
            list.split_whitespace().filter_map(|pid| Process::of(Pid::from_raw(pid.parse().ok()?)?)).collect()
        }
        Err(_) => Process::all().collect(),
    };
    candidates.into_iter().filter(|process| process.is_child_of(&me)).collect()
}

fn with_descendants(mut found: Vec<Process>) -> Vec<Process> {
    if found.is_empty() {
        return found;
    }
    let mut others = Vec::from_iter(Process::all().filter(|process| !found.contains(process)));
    let mut next = 0;
    while let Some(parent) = found.get(next).cloned() {
        found.extend(others.extract_if(.., |process| process.is_child_of(&parent)));
        next += 1;
    }
    found
}

/// At once, and from any thread.
pub fn kill_descendants() {
    let all = with_descendants(Vec::from_iter(Process::of(getpid())));
    all.iter().skip(1).for_each(|process| process.signal(libc::SIGKILL));
}
