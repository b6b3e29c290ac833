//! The frames that the two ends exchange: a kind, a length, and that many bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub const CHUNK: usize = 256 * 1024;
const LARGEST: usize = 16 << 20;
/// Each end shows this often that it is there, and gives the other up after this much silence.
pub const PING: Duration = Duration::from_secs(5);
pub const SILENCE: Duration = Duration::from_secs(120);
/// A signal travels as its place in this list, since its number differs between systems.
pub const SIGNALS: [i32; 14] = {
    use libc::*;
    [
        SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGKILL, SIGSEGV, SIGABRT, SIGBUS,
        SIGILL, SIGFPE, SIGPIPE,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum FrameKind {
    // Both ways.
    Ping = b'.',
    Folder = b'd',
    /// These two hold a path. `Data` follows, and an empty one ends the file.
    File = b'f',
    Executable = b'x',
    Data = b'+',
    /// Out: the files are all there. Back: the run has begun.
    Start = b'!',
    // To the agent.
    Job = b'j',
    /// For the script's stdin. An empty one ends it.
    Input = b'0',
    Signal = b's',
    /// Nobody reads stdout any more.
    StdoutClosed = b'p',
    // From the agent.
    Stdout = b'1',
    Stderr = b'2',
    /// One `Input` has been passed on, so there is room for another.
    Taken = b'<',
    Report = b'r',
    Notebook = b'n',
    End = b'e',
}

const KINDS: [FrameKind; 16] = {
    use FrameKind::*;
    [
        Ping,
        Folder,
        File,
        Executable,
        Data,
        Start,
        Job,
        Input,
        Signal,
        StdoutClosed,
        Stdout,
        Stderr,
        Taken,
        Report,
        Notebook,
        End,
    ]
};

pub fn violation(what: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what.into())
}

pub fn send(to: &mut impl Write, kind: FrameKind, content: &[u8]) -> io::Result<()> {
    if content.len() > LARGEST {
        return Err(violation("a message is too long to send"));
    }
    to.write_all(&[&[kind as u8][..], &(content.len() as u32).to_be_bytes(), content].concat())?;
    to.flush()
}

/// The next frame that is no ping.
pub fn receive(from: &mut impl Read) -> io::Result<(FrameKind, Vec<u8>)> {
    loop {
        let mut head = [0; 5];
        from.read_exact(&mut head)?;
        let [code, length @ ..] = head;
        let length = u32::from_be_bytes(length) as usize;
        let kind = KINDS.into_iter().find(|kind| *kind as u8 == code).filter(|_| length <= LARGEST);
        let kind = kind.ok_or_else(|| violation("something other than accelrun wrote to the connection"))?;
        let mut content = vec![0; length];
        from.read_exact(&mut content)?;
        if kind != FrameKind::Ping {
            return Ok((kind, content));
        }
    }
}

/// All of `source`, and then an empty frame.
pub fn send_all(to: &mut impl Write, kind: FrameKind, mut source: impl Read) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK];
    loop {
        let length = match source.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length?,
        };
        send(to, kind, &buffer[..length])?;
        if length == 0 {
            return Ok(());
        }
    }
}

pub fn send_file(to: &mut impl Write, name: &Path, file: File) -> io::Result<()> {
    let kind = if file.metadata()?.permissions().mode() & 0o100 == 0 {
        FrameKind::File
    } else {
        FrameKind::Executable
    };
    send(to, kind, name.as_os_str().as_bytes())?;
    send_all(to, FrameKind::Data, file)
}

/// Whether there is something to read, or the end, within `limit`.
pub fn is_readable(source: &impl AsFd, limit: Duration) -> io::Result<bool> {
    let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
    let ready = rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(source, PollFlags::IN)], Some(&limit)))?;
    Ok(ready > 0)
}

/// A reader that fails when nothing comes for too long, as when a laptop is closed. It must have no buffer.
pub struct WithTimeout<R>(pub R, pub Option<Duration>);

impl<R: Read + AsFd> Read for WithTimeout<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1 {
            Some(limit) if !is_readable(&self.0, limit)? => {
                Err(io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {} s", limit.as_secs())))
            }
            _ => self.0.read(buffer),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_length_is_checked_before_memory_is_taken() {
        let error = receive(&mut &b"1\xff\xff\xff\xff"[..]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::InvalidData);
    }

    #[test]
    fn a_silent_peer_is_given_up() {
        let (reader, _open) = io::pipe().unwrap();
        let error = receive(&mut WithTimeout(reader, Some(Duration::from_millis(1)))).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    }

    #[test]
    fn fuzz_frames() {
        crate::testing::fuzz::bytes("(?s)[.f\0/]{0,4}.?", &[b".\0\0\0\0f\0\0\0\x04a/.b"], |mut bytes| {
            while let Ok((_, content)) = receive(&mut bytes) {
                let name = crate::remote::transfer::landing::name(&content).unwrap_or_default();
                assert!(name.is_relative() && name.iter().all(|part| part != ".."));
            }
        });
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_frame_arrives_whole_or_not_at_all(kind in 1..KINDS.len(), content: Vec<u8>, cut: usize) {
            let mut bytes = Vec::new();
            send(&mut bytes, FrameKind::Ping, &[]).unwrap();
            send(&mut bytes, KINDS[kind], &content).unwrap();
            prop_assert_eq!(receive(&mut &bytes[..]).unwrap(), (KINDS[kind], content));
            prop_assert!(receive(&mut &bytes[..cut % bytes.len()]).is_err());
        }
    }
}
