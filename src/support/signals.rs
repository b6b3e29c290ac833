//! Catches the signals that are meant for a run, and sends them on.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use rustix::process::Pid;
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

const FORWARDED: [i32; 8] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
/// Those that ask a program to end.
pub const STOPPING: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
/// The `si_code` of a signal from a terminal, which has sent it to the child as well.
const FROM_KERNEL: i32 = 0x80;

/// The signals that arrive while a child runs.
pub struct Signals {
    delivery: SignalDelivery<UnixStream, WithRawSiginfo>,
    has_had_a_stop: bool,
}

impl Signals {
    pub fn catch(also: &[i32]) -> io::Result<Self> {
        // A signal that is ignored, as under nohup, stays so for the child.
        let wanted =
            FORWARDED.iter().chain(also).copied().filter(|signal| !is_ignored(*signal)).chain([SIGCHLD]);
        let (read, write) = UnixStream::pair()?;
        Ok(Self {
            delivery: SignalDelivery::with_pipe(read, write, WithRawSiginfo, wanted)?,
            has_had_a_stop: false,
        })
    }

    /// Whether Ctrl-C or TERM has come. HUP and QUIT have other uses, in a program that handles them.
    pub fn has_had_a_stop(&mut self) -> bool {
        self.take_pending();
        self.has_had_a_stop
    }

    /// Waits for any. Each comes with whether a terminal sent it.
    pub fn wait(&mut self, deadline: Option<Instant>) -> io::Result<Vec<(i32, bool)>> {
        let left = deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1)));
        self.delivery.get_read().set_read_timeout(left)?;
        // It only serves to wake up: a time-out or an interruption does as well as a byte.
        let _ = self.delivery.get_read_mut().read(&mut [0]);
        Ok(self.take_pending())
    }

    fn take_pending(&mut self) -> Vec<(i32, bool)> {
        let arrived = self.delivery.pending().filter(|signal| signal.si_signo != SIGCHLD);
        let arrived = Vec::from_iter(arrived.map(|signal| (signal.si_signo, signal.si_code == FROM_KERNEL)));
        self.has_had_a_stop |= arrived.iter().any(|(signal, _)| [SIGINT, SIGTERM].contains(signal));
        arrived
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

/// Only for a child that has not been waited for, which keeps its number. Any other is a `Process`.
pub fn send(pid: Pid, signal: i32) {
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(pid.as_raw_pid(), signal) };
}
