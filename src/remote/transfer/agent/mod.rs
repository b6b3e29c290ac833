//! The far end: takes a job on stdin, runs it in a folder of its own, and answers on stdout.

mod relay;
mod workspace;

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use relay::{Instruction, SharedWriter};
use rustix::process::{Pid, Signal};
use workspace::Workspace;

use super::remote_run::{RemoteExit, RemoteRun};
use super::wire::{self, FrameKind, WithTimeout};
use crate::launch::Status;
use crate::launch::process::Deadline;
use crate::support::signals::{self, Signals};
use crate::support::watchdog::Watchdog;
use crate::support::{command, offspring};

/// The line that tells the other end that frames follow.
pub const GREETING: &str = "accelrun: ready";
const TICK: Duration = Duration::from_millis(50);

pub fn serve() -> Result<Status> {
    let mut input = WithTimeout(File::from(io::stdin().as_fd().try_clone_to_owned()?), None);
    let mut line = SharedWriter(Arc::new(Mutex::new(File::from(io::stdout().as_fd().try_clone_to_owned()?))));
    io::Write::write_all(&mut line, format!("\n{GREETING}\n").as_bytes())?;
    line.keep_pinging();
    let (kind, job) = wire::receive(&mut input).context("no job came")?;
    ensure!(kind == FrameKind::Job, "no job came");
    let job: RemoteRun = serde_json::from_slice(&job).context("the two accelruns differ")?;
    let version = env!("CARGO_PKG_VERSION");
    ensure!(job.version == version, "accelrun {} sent a job to accelrun {version}", job.version);
    input.1 = job.expects_pings.then_some(wire::SILENCE);

    let mut workspace = Workspace::new(&job)?;
    let watchdog = Watchdog::start(Some(workspace.path()));
    workspace.fill(&mut input)?;
    let mut command = workspace.command(&job)?;
    command.env(offspring::MARK, &watchdog.mark);
    // With the other end gone there is nobody to answer.
    if let Some(status) = supervise(command, input, &mut line)? {
        let end = workspace.send_results(&job, RemoteExit::of(status), &mut line)?;
        drop(workspace);
        wire::send(&mut line, FrameKind::End, &serde_json::to_vec(&end)?)?;
    }
    Ok(Status::SUCCESS)
}

/// Runs the command to its end. None where the connection was lost, which ends it.
fn supervise(
    mut command: Command,
    input: WithTimeout<File>,
    line: &mut SharedWriter,
) -> Result<Option<Status>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    command::end_with_parent(&mut command, Signal::KILL);
    let mut signals = Signals::catch(&[])?;
    let mut child = command.spawn().context("cannot start accelrun")?;
    wire::send(line, FrameKind::Start, &[])?;
    let (pid, (orders, ordered)) = (Pid::from_child(&child), mpsc::channel());
    let (has_ended, is_stdout_closed, never) =
        (AtomicBool::new(false), AtomicBool::new(false), AtomicBool::new(false));
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    relay::listen(input, stdin.context("no stdin")?, line.clone(), orders);
    let mut farewell: Option<Deadline> = None;
    let mut wait = || loop {
        if let Some(status) = child.try_wait()? {
            return io::Result::Ok(status);
        }
        let own = signals.wait(Some(Instant::now() + TICK))?.into_iter();
        let own = own.filter(|(signal, _)| [libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(signal));
        for order in own.map(|(signal, _)| Instruction::Signal(signal)).chain(ordered.try_iter()) {
            match order {
                Instruction::Signal(signal) => signals::send(pid, signal),
                Instruction::CloseStdout => is_stdout_closed.store(true, Ordering::Relaxed),
                Instruction::Abandon => farewell = Some(Deadline::after(Some(Duration::ZERO))),
            }
        }
        if let Some(signal) = farewell.as_mut().and_then(Deadline::due) {
            signals::send(pid, signal);
        }
    };
    let (out, err) = (line.clone(), line.clone());
    let status = std::thread::scope(|scope| {
        scope.spawn(|| {
            stdout.map(|pipe| relay::pump(pipe, FrameKind::Stdout, out, &has_ended, &is_stdout_closed))
        });
        scope.spawn(|| stderr.map(|pipe| relay::pump(pipe, FrameKind::Stderr, err, &has_ended, &never)));
        let status = wait();
        has_ended.store(true, Ordering::Relaxed);
        status
    })?;
    Ok(farewell.is_none().then(|| Status::of_wait(status.into_raw())))
}
