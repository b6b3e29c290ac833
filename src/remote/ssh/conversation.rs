//! What is said over the connection: the greeting, the binary if it is missing, and then frames.

use std::io::{self, IsTerminal, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use rustix::process::getpid;

use super::Connection;
use crate::remote::transfer::results::{self, Event, Results};
use crate::remote::transfer::wire::{self, FrameKind, WithTimeout};
use crate::remote::transfer::{AGENT, agent};
use crate::support::signals::group_of;
use crate::support::{files, text, ui};

const START: &str = include_str!("start.sh");
const MISSING: &str = "accelrun: missing on ";
/// How much a login may print before the greeting.
const CHATTER_LIMIT: u64 = files::MIB;
/// How many parts of stdin may be on their way.
const WINDOW: usize = 8;

/// A frame to send, or None at the end.
type Message = Option<(FrameKind, Vec<u8>)>;

pub enum Problem {
    /// The host's sh never spoke.
    NoAnswer,
    Stream(io::Error),
    Here(anyhow::Error),
}

pub struct Conversation<'a> {
    pub connection: &'a Connection<'a>,
    pub has_started: &'a AtomicBool,
    pub outbox: Sender<Message>,
}

impl Conversation<'_> {
    pub fn hold(
        self,
        (mut to, mut from): (ChildStdin, ChildStdout),
        queued: Receiver<Message>,
        hang_up: impl Fn(),
    ) -> Result<Results, Problem> {
        self.greet(&mut to, &mut from)?;
        let Connection { host, bundle, fetch, .. } = *self.connection;
        let files = text::count(bundle.files.len() as u64, "file");
        ui::status(&format!("running on {host}, with {files} ({})", text::bytes(bundle.size())));
        thread::scope(|scope| {
            let speaker = scope.spawn(move || bundle.send(&mut to).and_then(|()| relay(&queued, &mut to)));
            let mut room = None;
            let heard =
                results::receive(&mut WithTimeout(from, Some(wire::SILENCE)), bundle, fetch, |event| {
                    match event {
                        Event::Started => {
                            if !self.has_started.swap(true, Ordering::Relaxed) && bundle.input.is_none() {
                                room = Some(forward_stdin(self.outbox.clone()));
                            }
                        }
                        Event::InputTaken => drop(room.as_ref().map(Receiver::try_recv)),
                        Event::StdoutClosed => {
                            drop(self.outbox.send(Some((FrameKind::StdoutClosed, Vec::new()))))
                        }
                    }
                });
            let _ = self.outbox.send(None);
            // Unless ssh has ended the stream, the speaker may be stuck in a write to it.
            if heard.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof) {
                hang_up();
            }
            match (heard, speaker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))) {
                (Err(_), Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                    Err(Problem::Here(error.into()))
                }
                (heard, _) => heard.map_err(Problem::Stream),
            }
        })
    }

    fn greet(&self, to: &mut ChildStdin, from: &mut ChildStdout) -> Result<(), Problem> {
        let Connection { host, binary, .. } = *self.connection;
        let script = format!("{START}start {} {} {AGENT}\n", env!("CARGO_PKG_VERSION"), binary.size);
        // A failure to connect shows as the end of the answer.
        let _ = to.write_all(script.as_bytes());
        let platform = match await_greeting(from) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Err(Problem::NoAnswer),
            answer => answer.map_err(Problem::Stream)?,
        };
        let Some(platform) = platform else { return Ok(()) };
        if binary.machine.is_none_or(|machine| platform != format!("Linux {machine}")) {
            return Err(Problem::Here(binary.does_not_fit(&format!("{host}, which is {platform}"))));
        }
        let _progress =
            ui::Progress::start(&format!("copying accelrun to {host} ({})", text::bytes(binary.size)));
        let mut file = files::open(&binary.path).map_err(Problem::Here)?;
        match io::copy(&mut file, to).and_then(|_| await_greeting(from)) {
            Ok(None) => Ok(()),
            Ok(Some(_)) => Err(Problem::Stream(wire::violation("it asked for accelrun twice"))),
            Err(error) => Err(Problem::Stream(error)),
        }
    }
}

/// Passes over what the login prints. Gives the host's platform where it has no accelrun yet.
fn await_greeting(from: &mut impl Read) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    // Byte by byte, since frames follow at once.
    for _ in 0..CHATTER_LIMIT {
        let mut byte = [0];
        from.read_exact(&mut byte)?;
        if byte != *b"\n" {
            line.extend(byte);
            continue;
        }
        let said = String::from_utf8_lossy(&std::mem::take(&mut line)).into_owned();
        match said.strip_prefix(MISSING) {
            Some(platform) => return Ok(Some(text::shorten(platform, 80))),
            None if said == agent::GREETING => return Ok(None),
            None if said.is_empty() => {}
            None => ui::detail(&said),
        }
    }
    Err(wire::violation("its login prints without end"))
}

fn relay(queued: &Receiver<Message>, to: &mut ChildStdin) -> io::Result<()> {
    loop {
        match queued.recv_timeout(wire::PING) {
            Ok(Some((kind, content))) => wire::send(to, kind, &content)?,
            Err(RecvTimeoutError::Timeout) => wire::send(to, FrameKind::Ping, &[])?,
            Ok(None) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Each part takes a place in the returned queue, which is freed when the script has been given it.
fn forward_stdin(outbox: Sender<Message>) -> Receiver<()> {
    let (places, room) = mpsc::sync_channel(WINDOW);
    thread::spawn(move || {
        let (mut stdin, mut buffer) = (io::stdin(), vec![0; wire::CHUNK]);
        // A job in the background would be stopped for reading the terminal.
        let is_ours = !stdin.is_terminal() || rustix::termios::tcgetpgrp(&stdin).ok() == group_of(getpid());
        while places.send(()).is_ok() {
            let length = if is_ours { stdin.read(&mut buffer).unwrap_or(0) } else { 0 };
            if outbox.send(Some((FrameKind::Input, buffer[..length].to_vec()))).is_err() || length == 0 {
                break;
            }
        }
    });
    room
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn the_greeting_is_found_after_any_chatter(chatter: Vec<u8>) {
            let stream = [&chatter, format!("\n{}\nframes", agent::GREETING).as_bytes()].concat();
            let mut rest = &stream[..];
            proptest::prop_assert_eq!(await_greeting(&mut rest).unwrap(), None);
            proptest::prop_assert_eq!(rest, b"frames");
        }
    }
}
