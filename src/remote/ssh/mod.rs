//! One run over one connection of the system's ssh.
//!
//! The host's login shell is given the single word `sh`. All else goes through stdin, where no
//! shell splits it again and no other user sees it.

mod conversation;
pub mod run;

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use conversation::{Conversation, Problem};
use libc::{SIGINT, SIGQUIT, SIGTERM};
use rustix::process::{Pid, Signal};

use super::transfer::binary::Binary;
use super::transfer::bundle::Bundle;
use super::transfer::fetch::Fetch;
use super::transfer::results::Results;
use super::transfer::wire::{self, FrameKind};
use crate::launch::process::Deadline;
use crate::support::error::refusal;
use crate::support::signals::{self, Signals};
use crate::support::{command, text, ui};

const TICK: Duration = Duration::from_millis(20);
/// So many Ctrl-Cs stop the wait for a script that ignores them, or for a host that is gone.
const MOST_INTERRUPTS: u32 = 3;
const SSH_FAILED: i32 = 255;

pub struct Connection<'a> {
    pub host: &'a str,
    pub binary: &'a Binary,
    pub bundle: &'a Bundle,
    pub fetch: &'a Fetch,
}

pub enum SshOutcome {
    Ended(Box<Results>),
    /// By this signal, before there was a result.
    Interrupted(i32),
}

/// A terminal would garble the frames, and ssh refuses a command beside a configured one.
pub fn command_line(host: &str) -> [&str; 7] {
    ["ssh", "-T", "-o", "RemoteCommand=none", "--", host, "sh"]
}

impl Connection<'_> {
    pub fn run(&self) -> Result<SshOutcome> {
        let mut signals = Signals::catch(&[])?;
        let mut ssh = self.connect()?;
        let pipes = ssh.stdin.take().zip(ssh.stdout.take()).context("ssh has no pipes")?;
        let (has_started, (outbox, queued)) = (AtomicBool::new(false), mpsc::channel());
        let conversation =
            Conversation { connection: self, has_started: &has_started, outbox: outbox.clone() };
        let pid = Pid::from_child(&ssh);
        let (mut interrupts, mut stopped_by) = (0, None);
        let result = std::thread::scope(|scope| {
            // TERM lets ssh restore a terminal at which it asks for a password.
            let hang_up = move || signals::send(pid, SIGTERM);
            let talk = scope.spawn(move || conversation.hold(pipes, queued, hang_up));
            while !talk.is_finished() {
                for (signal, _) in signals.wait(Some(Instant::now() + TICK)).unwrap_or_default() {
                    let stops = signals::STOPPING.contains(&signal);
                    interrupts += u32::from(signal == SIGINT);
                    stopped_by = stops.then_some(signal).or(stopped_by);
                    if stops && (!has_started.load(Ordering::Relaxed) || interrupts >= MOST_INTERRUPTS) {
                        hang_up();
                    } else if let Some(at) = wire::SIGNALS.iter().position(|known| *known == signal) {
                        let _ = outbox.send(Some((FrameKind::Signal, vec![at as u8])));
                    }
                }
            }
            talk.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        let status = dismiss(&mut ssh)?;
        match (result, stopped_by) {
            (Ok(results), _) => Ok(SshOutcome::Ended(Box::new(results))),
            (Err(_), Some(signal)) => {
                if has_started.into_inner() {
                    ui::warn(&format!(
                        "hung up on {}, which stops the script; no results came back",
                        self.host
                    ));
                }
                Ok(SshOutcome::Interrupted(signal))
            }
            (Err(trouble), None) => Err(self.explain(trouble, status, has_started.into_inner())),
        }
    }

    fn connect(&self) -> Result<Child> {
        let [program, args @ ..] = command_line(self.host);
        ui::detail(&text::shell_line(command_line(self.host)));
        let mut ssh = Command::new(program);
        ssh.args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
        command::end_with_parent(&mut ssh, Signal::KILL);
        // SAFETY: the closure only calls functions that are safe between fork and exec.
        unsafe { ssh.pre_exec(block_keyboard_signals) };
        ssh.spawn().map_err(|error| {
            refusal(format!("cannot start ssh: {error}"), "install an OpenSSH client, and put it on PATH")
        })
    }

    /// ssh's status is never the script's here, so 255 is always its own.
    fn explain(&self, trouble: Problem, ssh: ExitStatus, has_started: bool) -> anyhow::Error {
        let host = self.host;
        let try_it =
            format!("any message above says why; check that `ssh {} sh -c true` works", text::quote(host));
        let is_cut = ssh.code().is_none_or(|code| code == SSH_FAILED);
        let lost = |cause: &str| {
            let hint = if has_started {
                "the host stops the script by itself, and its report and files are lost; run it again"
            } else {
                "the script did not run; try again"
            };
            refusal(format!("lost the connection to {host}{cause}"), hint)
        };
        match trouble {
            Problem::Here(error) => error,
            Problem::NoAnswer if is_cut => {
                refusal(format!("cannot connect to {host}, so the script did not run"), try_it)
            }
            Problem::NoAnswer => refusal(format!("cannot start accelrun on {host} ({ssh})"), try_it),
            Problem::Stream(error) => match error.kind() {
                std::io::ErrorKind::InvalidData => refusal(
                    format!("stopped listening to {host}: {error}"),
                    "check the accelrun on that host, and what its shell starts at login",
                ),
                std::io::ErrorKind::TimedOut => lost(&format!(": {error}")),
                _ if is_cut => lost(""),
                _ if has_started && ssh.success() => lost(", which heard nothing from here for too long"),
                _ => refusal(
                    format!("accelrun on {host} stopped early ({ssh})"),
                    "any message above says why. On the host, ACCELRUN_CACHE_DIR and TMPDIR say where accelrun writes",
                ),
            },
        }
    }
}

/// ssh shares the terminal, to ask for passwords. Ctrl-C is for the script, whose report needs ssh alive.
fn block_keyboard_signals() -> std::io::Result<()> {
    // SAFETY: an all-zero set is valid, and the calls write to nothing else.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&raw mut set);
        libc::sigaddset(&raw mut set, SIGINT);
        libc::sigaddset(&raw mut set, SIGQUIT);
        libc::sigprocmask(libc::SIG_BLOCK, &raw const set, std::ptr::null_mut());
    }
    Ok(())
}

/// Its pipes are closed by now, so it ends by itself, unless the network is gone.
fn dismiss(ssh: &mut Child) -> std::io::Result<ExitStatus> {
    let mut deadline = Deadline::after(Some(wire::PING));
    loop {
        if let Some(status) = ssh.try_wait()? {
            return Ok(status);
        }
        if let Some(signal) = deadline.due() {
            signals::send(Pid::from_child(ssh), signal);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}
