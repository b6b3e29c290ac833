//! Finds the processes of a run, and ends those that outlast it.

use std::ffi::OsStr;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitOptions, getpid};

use super::files;
use super::signals::send;

/// Every process of a run inherits this variable, with a value of the run's own.
pub const MARK: &str = "_ACCELRUN_ID";
/// How long they get to end by themselves, and then after TERM. Python's resource tracker, for
/// one, needs the time to remove what the workers shared.
const PATIENCE: Duration = Duration::from_secs(1);
const AFTER_TERM: Duration = Duration::from_secs(2);
/// `warm/nursery.py` gives this name to a warm run's helpers.
const WARM_HELPER_NAME: &[u8] = b"python-helper";

fn all_processes() -> impl Iterator<Item = Pid> {
    files::entries("/proc").filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// Fields of /proc/PID/stat, counted from the one after the state.
const PARENT: usize = 0;
const GROUP: usize = 1;
const SESSION: usize = 2;
const THREADS: usize = 16;
const EXIT_STATUS: usize = 48;

/// What /proc/PID/stat holds after the process's name.
struct Stat(String);

impl Stat {
    fn of(pid: Pid) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/stat")).ok()?))
    }

    fn parse(line: &str) -> Option<Self> {
        Some(Self(line.rsplit_once(") ")?.1.to_owned()))
    }

    fn number(&self, field: usize) -> Option<i32> {
        self.0.split_whitespace().nth(field + 1)?.parse().ok()
    }

    /// A process shows as a zombie once its first thread has ended, but the others may go on.
    fn has_ended(&self) -> bool {
        self.0.starts_with('Z') && self.number(THREADS) == Some(1)
    }

    /// The parent, the group or the session of a process that is still running.
    fn relative(&self, field: usize) -> Option<Pid> {
        // Linux gives -1 as the session of a process that is being reaped.
        Pid::from_raw(self.number(field).filter(|number| *number > 0 && !self.has_ended())?)
    }
}

/// Whether this process had children as it started, as it does after `helper & exec accelrun`.
static HAS_INHERITED_CHILDREN: OnceLock<bool> = OnceLock::new();

pub fn note_inherited_children() {
    HAS_INHERITED_CHILDREN.get_or_init(|| !children().is_empty());
}

/// The mark that a process started with.
fn mark_of(pid: Pid) -> Option<Vec<u8>> {
    let (variables, name) = (std::fs::read(format!("/proc/{pid}/environ")).ok()?, format!("{MARK}="));
    variables.split(|byte| *byte == 0).find_map(|entry| Some(entry.strip_prefix(name.as_bytes())?.to_vec()))
}

/// The wait status of a process that has ended, and that its parent has not yet waited for.
pub fn uncollected_status(pid: Pid) -> Option<i32> {
    Stat::of(pid).filter(Stat::has_ended)?.number(EXIT_STATUS)
}

fn parent_of(pid: Pid) -> Option<Pid> {
    Stat::of(pid)?.relative(PARENT)
}

fn children() -> Vec<Pid> {
    let me = getpid();
    match std::fs::read_to_string(format!("/proc/{me}/task/{me}/children")) {
        Ok(list) => list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect(),
        Err(_) => all_processes().filter(|pid| parent_of(*pid) == Some(me)).collect(),
    }
}

fn with_descendants(mut found: Vec<Pid>) -> Vec<Pid> {
    if found.is_empty() {
        return found;
    }
    let family: Vec<_> = all_processes().filter_map(|pid| Some((pid, parent_of(pid)?))).collect();
    while let Some((child, _)) =
        family.iter().find(|(pid, parent)| found.contains(parent) && !found.contains(pid))
    {
        found.push(*child);
    }
    found
}

/// From now on a run's orphans become this process's children. Returns the children that it has already.
pub fn adopt_orphans() -> Vec<Pid> {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
    children()
}

/// At once, and from any thread.
pub fn kill_descendants() {
    for pid in with_descendants(vec![getpid()]).into_iter().skip(1) {
        send(pid, libc::SIGKILL, false);
    }
}

/// Ends every descendant but the `earlier` children. Returns how many had to be told.
pub fn end_all(earlier: &[Pid], be_patient: bool) -> usize {
    // The orphans of inherited children come here too, and only the mark tells the run's own from them.
    let own_mark = mark_of(getpid());
    let is_of_the_run = |pid: Pid| {
        HAS_INHERITED_CHILDREN.get() != Some(&true) || mark_of(pid).is_some_and(|mark| Some(mark) != own_mark)
    };
    end(be_patient, &|| {
        while let Ok(Some(_)) = rustix::process::wait(WaitOptions::NOHANG) {}
        children().into_iter().filter(|pid| !earlier.contains(pid) && is_of_the_run(*pid)).collect()
    })
}

/// Ends a run's processes where they are not this one's descendants: those that carry its mark,
/// and those in one of these groups or sessions.
pub fn end_marked(mark: &OsStr, groups: &[Pid], be_patient: bool) -> usize {
    let is_marked = |pid: Pid| mark_of(pid).is_some_and(|found| found == mark.as_encoded_bytes());
    let is_in_a_group = |stat: Stat| {
        [GROUP, SESSION].into_iter().filter_map(|field| stat.relative(field)).any(|id| groups.contains(&id))
    };
    let is_member = |pid: Pid| !groups.is_empty() && Stat::of(pid).is_some_and(is_in_a_group);
    end(be_patient, &|| all_processes().filter(|pid| is_member(*pid) || is_marked(*pid)).collect())
}

/// Whether the user has left it running. The helpers that multiprocessing, joblib and a warm run start for
/// themselves end with the script, though one that has loaded RAPIDS can be slow to.
fn is_left_running(pid: Pid) -> bool {
    let read = |file| std::fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let (words, name) = (read("cmdline"), read("comm"));
    let words = String::from_utf8_lossy(&words);
    let is_helper = name.trim_ascii_end() == WARM_HELPER_NAME
        || [".forkserver import main", ".resource_tracker import main"]
            .iter()
            .any(|code| words.contains(code));
    // A process loses its command line as it starts to give back its memory.
    !is_helper && !words.is_empty()
}

fn end(be_patient: bool, remaining: &dyn Fn() -> Vec<Pid>) -> usize {
    let are_gone_within = |time: Duration| {
        let deadline = Instant::now() + time;
        while !remaining().is_empty() {
            if Instant::now() >= deadline {
                return false;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
        true
    };
    let tell = |signal| with_descendants(remaining()).into_iter().for_each(|pid| send(pid, signal, false));
    if are_gone_within(if be_patient { PATIENCE } else { Duration::ZERO }) {
        return 0;
    }
    let told = with_descendants(remaining()).into_iter().filter(|pid| is_left_running(*pid)).count();
    tell(libc::SIGTERM);
    // More than one round, for a process that forks as it is killed.
    for _ in 0..3 {
        if are_gone_within(AFTER_TERM) {
            break;
        }
        tell(libc::SIGKILL);
    }
    if be_patient { told } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_is_ending_was_not_left_running() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        let pid = Pid::from_child(&child);
        while uncollected_status(pid).is_none() {
            std::thread::sleep(Duration::from_millis(3));
        }
        assert_eq!((is_left_running(pid), is_left_running(getpid())), (false, true));
        child.wait().unwrap();
    }

    #[test]
    fn a_process_that_is_being_reaped_has_no_relatives() {
        let relative_in = |line, field| Stat::parse(line).unwrap().relative(field);
        let running = "70 (a) b) S 50 70 60 0 -1";
        assert_eq!(relative_in(running, PARENT), Pid::from_raw(50));
        assert_eq!(relative_in(running, SESSION), Pid::from_raw(60));
        for reaped in ["70 (true) X 0 -1 -1 0 -1", "70 (true) R 0 -1 -1 0 -1"] {
            assert_eq!(relative_in(reaped, PARENT), None);
            assert_eq!(relative_in(reaped, SESSION), None);
        }
    }
}
