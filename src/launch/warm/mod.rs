//! `--warm`: a run that is forked from a server which has done the imports. `server.py` is the other side.

mod key;
pub mod registry;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, IoSlice, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use libc::{SIGCHLD, SIGCONT, SIGINT, SIGSTOP, SIGTSTP};
use registry::Server;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::Pid;
use serde::Serialize;
use serde_json::Value;

use super::process::{Children, Deadline, Ending, Status, Stopwatch};
use super::{Launch, Streams};
use crate::discover::script::ProgramKind;
use crate::support::error::refusal;
use crate::support::offspring::{self, Offspring};
use crate::support::process::Process;
use crate::support::signals::{self, Signals};
use crate::support::ui;

/// How long a server may take to answer: one that is still importing, and one that is not.
const STARTING: Duration = Duration::from_secs(120);
const ANSWERING: Duration = Duration::from_secs(5);
/// How often a run is looked at, in case its server does not say that it has ended.
const LOOKING: Duration = Duration::from_secs(1);
const MOST_FILES: usize = 250;

pub type Variables = BTreeMap<OsString, OsString>;

/// `_accelrun.warm.child.Request`.
#[derive(Serialize)]
struct ForkRequest {
    words: Vec<String>,
    folder: String,
    variables: Vec<(String, String)>,
    umask: u32,
    forwarded_signals: Vec<i32>,
    ignored_signals: Vec<i32>,
    /// The number that each attached file is to have.
    files: Vec<RawFd>,
}

impl ForkRequest {
    fn new(launch: &Launch, variables: &Variables) -> Result<Self> {
        let latin1 = |text: &OsStr| text.as_bytes().iter().copied().map(char::from).collect::<String>();
        let files = inherited_files().context("cannot list this run's open files")?;
        ensure!(files.len() <= MOST_FILES, "a warm run can take on at most {MOST_FILES} open files");
        let umask = rustix::process::umask(rustix::fs::Mode::empty());
        rustix::process::umask(umask);
        Ok(Self {
            words: launch.python_words().iter().map(|word| latin1(word)).collect(),
            folder: latin1(std::env::current_dir().context("cannot find the current folder")?.as_os_str()),
            variables: variables.iter().map(|(name, value)| (latin1(name), latin1(value))).collect(),
            umask: umask.bits() as _,
            forwarded_signals: signals::forwarded(),
            ignored_signals: signals::forwarded()
                .into_iter()
                .filter(|signal| signals::is_ignored(*signal))
                .collect(),
            files,
        })
    }
}

/// Why this run cannot be warm.
pub fn obstacle(launch: &Launch) -> Option<&'static str> {
    if launch.plan.accelerators.is_empty() {
        Some("no accelerator is loaded")
    } else if matches!(launch.program.kind, ProgramKind::Notebook(..)) {
        Some("a notebook has a kernel of its own")
    } else if super::runtime::kernel_folder().is_none() {
        Some("the store cannot be written")
    } else if std::env::var_os(crate::config::cluster::INSIDE_CONTAINER).is_some() {
        Some("a server would outlive its container")
    } else {
        std::env::var_os("SLURM_JOB_ID").map(|_| "a server would outlive its Slurm job")
    }
}

/// None where the run has to be cold. Nothing of the script has run then.
pub fn run(
    launch: &Launch,
    runtime: &Path,
    variables: &Variables,
    streams: &Streams,
) -> Result<Option<Ending>> {
    if let Some(why) = obstacle(launch) {
        ui::detail(&format!("running cold: {why}"));
        return Ok(None);
    }
    let stopwatch = Stopwatch::start();
    let (connection, script) = match request(launch, runtime, variables, streams) {
        Ok(run) => run,
        Err(why) => {
            ui::status(&format!("running cold: {why:#}"));
            return Ok(None);
        }
    };
    // While this is open, the server lets no other process have the number of the script or of its group.
    let _numbers = connection.get_ref().try_clone()?;
    // The script may found a group or a session of its own.
    let founders = script.group().and_then(Process::of).into_iter().chain([script.clone()]).collect();
    let offspring = Offspring::Marked { mark: variables.get(OsStr::new(offspring::MARK)).cloned(), founders };
    let mut signals = Signals::catch(&[&[SIGTSTP][..], &signals::rare()].concat())?;
    let (status, timed_out) = follow(connection, &script, &offspring, &mut signals, launch.options.timeout)?;
    let children = Children { offspring, keep: launch.options.keep_children };
    let Some(status) = status else {
        script.signal(libc::SIGKILL);
        children.settle(true);
        return Err(refusal(
            "the warm server died during the run, so the script was stopped",
            "run it again",
        ));
    };
    Ok(Some(stopwatch.stop(status, timed_out, signals.has_had_a_stop(), children)))
}

type Connection = BufReader<UnixStream>;

fn receive(connection: &mut Connection) -> io::Result<Value> {
    let mut line = String::new();
    connection.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Has a server fork the run's process, which then waits for the go-ahead.
fn request(
    launch: &Launch,
    runtime: &Path,
    variables: &Variables,
    streams: &Streams,
) -> Result<(Connection, Process)> {
    let request = ForkRequest::new(launch, variables)?;
    let server = Server::named(&key::of(launch, runtime, variables)?)?;
    // A server may find its imports stale, or end while this run waits in line. The second try starts a new one.
    for is_last_try in [false, true] {
        let (socket, is_new) = server.connect_or_start(launch, runtime, variables)?;
        let mut connection = BufReader::new(socket);
        let mut exchange = || {
            connection.get_ref().set_read_timeout(Some(if server.is_ready() {
                ANSWERING
            } else {
                STARTING
            }))?;
            receive(&mut connection)?;
            connection.get_ref().set_read_timeout(Some(ANSWERING))?;
            connection.get_ref().set_write_timeout(Some(ANSWERING))?;
            submit(connection.get_ref(), &request, streams)?;
            receive(&mut connection)
        };
        match exchange() {
            Ok(answer) if answer == "stale" => {}
            Ok(answer) => {
                match answer.as_i64().and_then(|pid| Process::of(Pid::from_raw(pid.try_into().ok()?)?)) {
                    Some(script) => return Ok((connection, script)),
                    None => bail!("the warm server cannot take on this run's open files"),
                }
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                server.stop();
                bail!("the warm server was stuck, and has been stopped");
            }
            Err(_) => ensure!(!is_new && !is_last_try, "the warm server ended without an answer"),
        }
    }
    bail!("the warm server's imports keep going stale")
}

fn submit(mut socket: &UnixStream, request: &ForkRequest, streams: &Streams) -> io::Result<()> {
    let replaced = |number: RawFd| streams.get(number as usize)?.as_ref().map(AsRawFd::as_raw_fd);
    // SAFETY: each is open in this process, and nothing closes it while it is borrowed here.
    let files: Vec<_> = request
        .files
        .iter()
        .map(|number| unsafe { BorrowedFd::borrow_raw(replaced(*number).unwrap_or(*number)) })
        .collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FILES))];
    let mut attachments = SendAncillaryBuffer::new(&mut space);
    if !attachments.push(SendAncillaryMessage::ScmRights(&files)) {
        return Err(io::Error::other("too many open files"));
    }
    rustix::net::sendmsg(socket, &[IoSlice::new(b".")], &mut attachments, SendFlags::empty())?;
    socket.write_all((serde_json::to_string(request)? + "\n").as_bytes())
}

/// The files that a child would inherit, such as a shell's `<(command)`.
fn inherited_files() -> io::Result<Vec<RawFd>> {
    let listed: Vec<RawFd> = std::fs::read_dir("/proc/self/fd")?
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: asking for the flags of a number does no harm, whether or not it is still open.
    Ok(listed.into_iter().filter(|number| unsafe { libc::fcntl(*number, libc::F_GETFD) } == 0).collect())
}

/// Gives the go-ahead, and passes signals on until the run's status comes. None if it never does.
fn follow(
    mut connection: Connection,
    script: &Process,
    offspring: &Offspring,
    signals: &mut Signals,
    limit: Option<Duration>,
) -> io::Result<(Option<Status>, bool)> {
    let signal_group = |signal| {
        script.signal(signal);
        offspring.signal_beside(script.pid, signal);
    };
    connection.get_ref().set_read_timeout(None)?;
    // If the server has just died, the reader finds that out.
    let _ = connection.get_ref().write_all(b".");
    let (sender, ending) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let _ = sender.send(
            receive(&mut connection).ok().and_then(|status| Some(Status::of_wait(status.as_i64()? as i32))),
        );
        let _ = signal_hook::low_level::raise(SIGCHLD);
    });
    let mut deadline = Deadline::after(limit);
    loop {
        if let Ok(status) = ending.try_recv() {
            return Ok((status, deadline.passed));
        }
        // A server that has been stopped never tells.
        if let Some(status) = script.again().and_then(|now| now.exit_status()) {
            return Ok((Some(Status::of_wait(status)), deadline.passed));
        }
        let next_look = deadline.next.into_iter().chain([Instant::now() + LOOKING]).min();
        if let Some(signal) = deadline.due() {
            script.signal(signal);
        }
        // The run is in the server's session, so what a terminal sends has reached only this process.
        for (signal, from_terminal) in signals.wait(next_look)? {
            if signal == SIGTSTP {
                signal_group(SIGSTOP);
                signal_hook::low_level::raise(SIGSTOP)?;
                signal_group(SIGCONT);
            } else if from_terminal || signal == SIGINT {
                signal_group(signal);
            } else {
                script.signal(signal);
            }
        }
    }
}
