//! Carries the script's streams between its pipes and the connection.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::ChildStdin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use super::TICK;
use crate::remote::transfer::wire::{self, FrameKind, WithTimeout};

/// The way back, for any thread. A frame is one write, so frames never mix.
#[derive(Clone)]
pub struct SharedWriter(pub Arc<Mutex<File>>);

impl Write for SharedWriter {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(frame).map(|()| frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl SharedWriter {
    pub fn keep_pinging(&self) {
        let mut line = self.clone();
        thread::spawn(move || {
            while wire::send(&mut line, FrameKind::Ping, &[]).is_ok() {
                thread::sleep(wire::PING);
            }
        });
    }
}

pub enum Instruction {
    Signal(i32),
    CloseStdout,
    Abandon,
}

/// Input waits in a queue, so that a script that reads none does not hold up a signal.
pub fn listen(
    mut input: WithTimeout<File>,
    stdin: ChildStdin,
    line: SharedWriter,
    orders: mpsc::Sender<Instruction>,
) {
    let (queue, queued) = mpsc::channel();
    thread::spawn(move || feed(&queued, stdin, line));
    thread::spawn(move || {
        while let Ok((kind, content)) = wire::receive(&mut input) {
            let signal = content.first().and_then(|at| wire::SIGNALS.get(usize::from(*at)));
            match (kind, signal) {
                (FrameKind::Input, _) => drop(queue.send(content)),
                (FrameKind::Signal, Some(signal)) => drop(orders.send(Instruction::Signal(*signal))),
                (FrameKind::StdoutClosed, _) => drop(orders.send(Instruction::CloseStdout)),
                _ => break,
            }
        }
        let _ = orders.send(Instruction::Abandon);
    });
}

fn feed(queued: &mpsc::Receiver<Vec<u8>>, mut stdin: ChildStdin, mut line: SharedWriter) -> io::Result<()> {
    for part in queued.iter().take_while(|part| !part.is_empty()) {
        stdin.write_all(&part)?;
        wire::send(&mut line, FrameKind::Taken, &[])?;
    }
    Ok(())
}

/// Until the pipe ends, or is empty after the run has: a warm server may hold it open.
pub fn pump(
    mut pipe: impl Read + AsFd,
    kind: FrameKind,
    mut line: SharedWriter,
    has_ended: &AtomicBool,
    is_unwanted: &AtomicBool,
) -> io::Result<()> {
    let mut buffer = vec![0; wire::CHUNK];
    while !is_unwanted.load(Ordering::Relaxed) {
        let had_ended = has_ended.load(Ordering::Relaxed);
        if wire::is_readable(&pipe, TICK)? {
            match pipe.read(&mut buffer)? {
                0 => break,
                // Without a connection the pipe is still emptied, so that the script can clean up.
                length => drop(wire::send(&mut line, kind, &buffer[..length])),
            }
        } else if had_ended {
            break;
        }
    }
    Ok(())
}
