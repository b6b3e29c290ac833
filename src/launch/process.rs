//! Runs a child to its end: its signals, its time limit, and whatever it leaves running.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGKILL, SIGTERM};
use rustix::process::{Pid, Signal, WaitOptions};

use crate::support::offspring::Offspring;
use crate::support::process::Process;
use crate::support::signals::{self, Signals, send};
use crate::support::{command, error};

/// Between the TERM and the KILL of a time limit.
const GRACE: Duration = Duration::from_secs(5);
/// With one of these a script ends by itself.
const CRASHES: [i32; 5] = [libc::SIGSEGV, libc::SIGABRT, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Code(u8),
    Signal(i32),
}

impl Status {
    pub const SUCCESS: Self = Self::Code(0);

    pub fn of_wait(status: i32) -> Self {
        if libc::WIFSIGNALED(status) {
            Self::Signal(libc::WTERMSIG(status))
        } else {
            Self::Code(libc::WEXITSTATUS(status) as u8)
        }
    }

    /// Ends this process by the same signal, so that a shell sees what it would see of Python.
    pub fn conclude(self) -> std::process::ExitCode {
        match self {
            Self::Code(code) => code.into(),
            Self::Signal(signal) => {
                use rustix::process::{Resource, Rlimit, setrlimit};
                // The child's core dump is the one worth keeping.
                let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
                // SAFETY: neither call touches memory, and no other thread is running.
                unsafe { (libc::signal(signal, libc::SIG_DFL), libc::raise(signal)) };
                (128 + signal as u8).into()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub status: Status,
    pub timed_out: bool,
    pub out_of_memory: bool,
    pub began: SystemTime,
    pub wall: Duration,
    /// What the user should know of the processes that it left running.
    pub word_on_children: Option<String>,
}

impl Ending {
    /// What accelrun ends with on account of the script.
    pub fn exit_status(&self) -> Status {
        if self.timed_out { Status::Code(error::TIMED_OUT) } else { self.status }
    }
}

/// Started with a run, to give its `Ending`.
pub struct Stopwatch {
    began: SystemTime,
    clock: Instant,
    memory_kills: Option<u64>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { memory_kills: memory_kills(), began: SystemTime::now(), clock: Instant::now() }
    }

    /// `was_told_to_stop` says that a signal has asked accelrun to end.
    pub fn stop(self, status: Status, timed_out: bool, was_told_to_stop: bool, children: Children) -> Ending {
        let wall = self.clock.elapsed();
        let was_killed = status == Status::Signal(SIGKILL) && !timed_out;
        let out_of_memory = was_killed && memory_kills() > self.memory_kills;
        let was_stopped = timed_out
            || was_told_to_stop
            || matches!(status, Status::Signal(signal) if !CRASHES.contains(&signal));
        let word_on_children = children.settle(was_stopped);
        Ending { status, timed_out, out_of_memory, began: self.began, wall, word_on_children }
    }
}

/// The processes that a script has started.
pub struct Children {
    pub offspring: Offspring,
    /// They go on even where the script was stopped.
    pub keep: bool,
}

impl Children {
    /// They are stopped with the script, and are otherwise left, as Python leaves them.
    pub fn settle(self, was_stopped: bool) -> Option<String> {
        if was_stopped && !self.keep {
            self.offspring.end();
            return None;
        }
        let holders = self.offspring.left_running().into_iter().filter(Process::holds_a_gpu);
        let names =
            Vec::from_iter(holders.map(|process| format!("{} (process {})", process.name(), process.pid)));
        (!names.is_empty())
            .then(|| format!("left running by the script, and holding the GPU: {}", names.join(", ")))
    }
}

/// Sends TERM at the time limit, and KILL a little later.
pub struct Deadline {
    pub next: Option<Instant>,
    pub passed: bool,
}

impl Deadline {
    pub fn after(limit: Option<Duration>) -> Self {
        Self { next: limit.map(|limit| Instant::now() + limit), passed: false }
    }

    /// The signal that is due now.
    pub fn due(&mut self) -> Option<i32> {
        self.next.filter(|next| Instant::now() >= *next)?;
        self.next = (!self.passed).then(|| Instant::now() + GRACE);
        Some(if std::mem::replace(&mut self.passed, true) { SIGKILL } else { SIGTERM })
    }
}

/// How many processes the kernel has killed for memory since it started.
fn memory_kills() -> Option<u64> {
    std::fs::read_to_string("/proc/vmstat")
        .ok()?
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// At a terminal a child shares this process group, to read keys and get Ctrl-C. Elsewhere it has its
/// own, so that a signal to this group reaches it once, not directly and again from here.
/// Returns whether it has its own.
pub fn set_group(command: &mut Command) -> bool {
    let own_group = std::fs::File::open("/dev/tty").is_err();
    if own_group {
        // SAFETY: the function only makes system calls.
        unsafe { command.pre_exec(join_new_group) };
    }
    own_group
}

/// Another process founds the group, since its leader could not call `setsid`.
fn join_new_group() -> io::Result<()> {
    // SAFETY: the new process ends at once. One that has ended still counts until it is waited for.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(libc::setpgid(0, 0)),
            -1 => return Err(io::Error::last_os_error()),
            founder => {
                libc::setpgid(founder, founder);
                libc::setpgid(0, founder);
                libc::waitpid(founder, std::ptr::null_mut(), 0);
            }
        }
    }
    Ok(())
}

pub fn run(mut command: Command, limit: Option<Duration>, keep_children: bool) -> io::Result<Ending> {
    let own_group = set_group(&mut command);
    command::end_with_parent(&mut command, Signal::KILL);
    let offspring = Offspring::adopt();
    let mut signals = Signals::catch(&signals::rare())?;
    let stopwatch = Stopwatch::start();
    let child = command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot start {}: {error}", command.get_program().display()))
    })?;
    let pid = Pid::from_child(&child);
    let mut deadline = Deadline::after(limit);
    let status = loop {
        match rustix::process::wait(WaitOptions::NOHANG)? {
            Some((ended, status)) if ended == pid => break Status::of_wait(status.as_raw()),
            Some(_) => continue,
            None => {}
        }
        if let Some(signal) = deadline.due() {
            send(pid, signal);
        }
        for (signal, from_terminal) in signals.wait(deadline.next)? {
            // A hang-up reaches only the session's leader, which may be this process.
            if !from_terminal || own_group || signal == SIGHUP || signal == SIGALRM {
                send(pid, signal);
            }
            if own_group && signal == SIGINT {
                offspring.signal_beside(pid, signal);
            }
        }
    };
    let children = Children { offspring, keep: keep_children };
    Ok(stopwatch.stop(status, deadline.passed, signals.has_had_a_stop(), children))
}
