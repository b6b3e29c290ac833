//! Catches the signals that are meant for a run, and sends them on.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use rustix::process::{Pid, getpid};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

const FORWARDED: [i32; 8] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
/// Those that ask a program to end.
pub const STOPPING: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
/// The `si_code` of a signal from a terminal, which has sent it to the child as well.
const FROM_KERNEL: i32 = 0x80;

/// The signals that arrive while a child runs.
pub struct Signals(SignalDelivery<UnixStream, WithRawSiginfo>);

impl Signals {
    pub fn catch(also: &[i32]) -> io::Result<Self> {
        // A signal that is ignored, as under nohup, stays so for the child.
        let wanted =
            FORWARDED.iter().chain(also).copied().filter(|signal| !is_ignored(*signal)).chain([SIGCHLD]);
        let (read, write) = UnixStream::pair()?;
        Ok(Self(SignalDelivery::with_pipe(read, write, WithRawSiginfo, wanted)?))
    }

    /// Waits for any. Each comes with whether a terminal sent it.
    pub fn wait(&mut self, deadline: Option<Instant>) -> io::Result<Vec<(i32, bool)>> {
        let left = deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1)));
        self.0.get_read().set_read_timeout(left)?;
        // It only serves to wake up: a time-out or an interruption does as well as a byte.
        let _ = self.0.get_read_mut().read(&mut [0]);
        let arrived = self.0.pending().filter(|signal| signal.si_signo != SIGCHLD);
        Ok(arrived.map(|signal| (signal.si_signo, signal.si_code == FROM_KERNEL)).collect())
    }
}

/// The other signals that end a process by default, and that a scheduler may send as a warning.
pub fn rare() -> Vec<i32> {
    let common = [libc::SIGXCPU, libc::SIGVTALRM, libc::SIGPROF, libc::SIGIO].into_iter();
    #[cfg(target_os = "linux")]
    let common = common.chain([libc::SIGPWR]).chain(libc::SIGRTMIN()..=libc::SIGRTMAX());
    common.collect()
}

/// All that a script can be sent through accelrun.
pub fn forwarded() -> Vec<i32> {
    [&FORWARDED[..], &rare()].concat()
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: an all-zero sigaction is valid, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// None where the process has ended, or its group was founded outside this container.
/// rustix's own functions panic at the second.
pub fn group_of(pid: Pid) -> Option<Pid> {
    // SAFETY: the call touches no memory.
    Pid::from_raw(unsafe { libc::getpgid(pid.as_raw_pid()) }.max(0))
}

pub fn send(pid: Pid, signal: i32, whole_group: bool) {
    // To `kill`, the group of the first process stands for every process there is.
    let is_its_own = |group: &Pid| Some(*group) != group_of(getpid()) && !group.is_init();
    let group = whole_group.then(|| group_of(pid)).flatten().filter(is_its_own);
    // SAFETY: the call touches no memory. It fails where the process has just ended.
    unsafe { libc::kill(group.map_or(pid.as_raw_pid(), |group| -group.as_raw_pid()), signal) };
}
