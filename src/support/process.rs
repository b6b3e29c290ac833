//! One process, told apart from any later one that gets the same number.

use rustix::process::Pid;

use super::files;

/// Fields of /proc/PID/stat, counted from the one after the state.
const PARENT: usize = 0;
const GROUP: usize = 1;
const SESSION: usize = 2;
const THREADS: usize = 16;
const START_TIME: usize = 18;
const EXIT_STATUS: usize = 48;

/// A process as it was when it was looked at.
#[derive(Clone, Debug)]
pub struct Process {
    pub pid: Pid,
    /// What /proc/PID/stat held after the process's name.
    stat: String,
}

impl PartialEq for Process {
    fn eq(&self, other: &Self) -> bool {
        (self.pid, self.number(START_TIME)) == (other.pid, other.number(START_TIME))
    }
}

impl Process {
    pub fn of(pid: Pid) -> Option<Self> {
        Self::parse(pid, &String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/stat")).ok()?))
    }

    fn parse(pid: Pid, line: &str) -> Option<Self> {
        Some(Self { pid, stat: line.rsplit_once(") ")?.1.to_owned() })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        files::entries("/proc")
            .filter_map(|entry| Self::of(Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?))
    }

    /// None once its number has been set free. Until its parent has waited for it, it keeps the number.
    pub fn again(&self) -> Option<Self> {
        Self::of(self.pid).filter(|now| now == self)
    }

    fn number(&self, field: usize) -> Option<i64> {
        self.stat.split_whitespace().nth(field + 1)?.parse().ok()
    }

    /// A process shows as a zombie once its first thread has ended, but the others may go on.
    pub fn has_ended(&self) -> bool {
        self.stat.starts_with('Z') && self.number(THREADS) == Some(1)
    }

    /// The wait status of a process that has ended.
    pub fn exit_status(&self) -> Option<i32> {
        self.number(EXIT_STATUS).filter(|_| self.has_ended())?.try_into().ok()
    }

    /// The parent, the group or the session of a process that is still running.
    fn relative(&self, field: usize) -> Option<Pid> {
        // Linux gives -1 as the session of a process that is being reaped.
        Pid::from_raw(self.number(field).filter(|number| *number > 0 && !self.has_ended())?.try_into().ok()?)
    }

    pub fn group(&self) -> Option<Pid> {
        self.relative(GROUP)
    }

    pub fn is_child_of(&self, other: &Self) -> bool {
        self.relative(PARENT) == Some(other.pid)
            && self.number(START_TIME) >= other.number(START_TIME)
            && other.again().is_some()
    }

    /// Whether it is in the group or the session that the other has founded.
    pub fn follows(&self, founder: &Self) -> bool {
        [GROUP, SESSION].into_iter().any(|field| self.relative(field) == Some(founder.pid))
            && founder.again().is_some()
    }

    /// One of its files in /proc.
    pub fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(format!("/proc/{}/{file}", self.pid)).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.read("comm").trim_ascii_end()).into_owned()
    }

    /// `/dev/dxg` is the GPU under WSL.
    pub fn holds_a_gpu(&self) -> bool {
        let mut open = files::entries(format!("/proc/{}/fd", self.pid))
            .filter_map(|entry| entry.path().read_link().ok());
        open.any(|path| {
            path.to_str().is_some_and(|path| path.starts_with("/dev/nvidia") || path == "/dev/dxg")
        })
    }

    /// The descriptor is opened first. If the number is still this process's after that, so is the descriptor.
    pub fn signal(&self, signal: i32) {
        #[cfg(target_os = "linux")]
        if let Ok(held) = rustix::process::pidfd_open(self.pid, rustix::process::PidfdFlags::empty()) {
            if self.again().is_some() {
                // SAFETY: this process has no use of its own for the signals that it sends.
                let _ = rustix::process::pidfd_send_signal(held, unsafe {
                    rustix::process::Signal::from_raw_unchecked(signal)
                });
            }
            return;
        }
        // Linux before 5.3 has no such descriptors.
        if self.again().is_some() {
            super::signals::send(self.pid, signal);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_process_that_is_being_reaped_has_no_relatives() {
        let relative_in = |line, field| Process::parse(Pid::INIT, line).unwrap().relative(field);
        let running = "70 (a) b) S 50 70 60 0 -1";
        assert_eq!(relative_in(running, PARENT), Pid::from_raw(50));
        assert_eq!(relative_in(running, SESSION), Pid::from_raw(60));
        for reaped in ["70 (true) X 0 -1 -1 0 -1", "70 (true) R 0 -1 -1 0 -1"] {
            assert_eq!(relative_in(reaped, PARENT), None);
            assert_eq!(relative_in(reaped, SESSION), None);
        }
    }

    #[test]
    fn a_signal_for_an_earlier_process_of_the_same_number_reaches_nobody() {
        let mut child = std::process::Command::new("sleep").arg("100").spawn().unwrap();
        let now = Process::of(Pid::from_child(&child)).unwrap();
        let mut fields = Vec::from_iter(now.stat.split_whitespace());
        fields[START_TIME + 1] = "1";
        Process { pid: now.pid, stat: fields.join(" ") }.signal(libc::SIGKILL);
        now.signal(libc::SIGTERM);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
    }
}
