//! Finds event logs on disk: single files, and the folders that rolling logs are.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::events::{self, EventLog};
use super::unpack::plain;

/// Those of a rolling log's folder, or of every log in a folder such as `spark.eventLog.dir`.
pub fn event_logs(folder: &Path) -> io::Result<Vec<EventLog>> {
    if Rolled::find(folder)?.is_some() {
        return read(folder);
    }
    let logs = entries(folder)?.iter().map(|path| read(path)).collect::<io::Result<Vec<_>>>()?;
    Ok(logs.into_iter().flatten().collect())
}

/// Nothing for a path that is no event log.
pub fn read(path: &Path) -> io::Result<Vec<EventLog>> {
    if path.is_file() {
        let (mut text, mut head) = (plain(fs_err::File::open(path)?)?, Vec::new());
        text.by_ref().take(events::HEAD).read_to_end(&mut head)?;
        let is_event_log = events::is_event_log(&String::from_utf8_lossy(&head));
        return if is_event_log { events::read(head.chain(text)) } else { Ok(Vec::new()) };
    }
    let rolled = if path.is_dir() { Rolled::find(path)? } else { None };
    let Some(rolled) = rolled else { return Ok(Vec::new()) };
    let mut logs = events::read(rolled.text())?;
    for log in logs.iter_mut().filter(|_| rolled.has_holes) {
        log.gap("files of the rolling event log are missing, or were compacted");
    }
    Ok(logs)
}

/// The files of a rolling event log, in order.
struct Rolled {
    files: Vec<PathBuf>,
    /// Whether some were removed, or compacted by the history server.
    has_holes: bool,
}

/// What a folder holds, by name, without the checksums that Hadoop hides there.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

impl Rolled {
    /// None for a folder with no file named `events_N_…`.
    fn find(folder: &Path) -> io::Result<Option<Self>> {
        let number = |path: &Path| -> Option<u64> {
            path.file_name()?.to_str()?.strip_prefix("events_")?.split('_').next()?.parse().ok()
        };
        let mut numbered: Vec<_> =
            entries(folder)?.into_iter().filter_map(|path| Some((number(&path)?, path))).collect();
        numbered.sort();
        let has_holes = numbered.iter().zip(1..).any(|((number, path), expected)| {
            *number != expected || path.extension().is_some_and(|ending| ending == "compact")
        });
        let files: Vec<_> = numbered.into_iter().map(|(_, path)| path).collect();
        Ok((!files.is_empty()).then_some(Self { files, has_holes }))
    }

    /// All as one text, with one file open at a time.
    fn text(&self) -> impl Read + '_ {
        Joined { waiting: self.files.iter(), current: Box::new(io::empty()) }
    }
}

struct Joined<'a> {
    waiting: std::slice::Iter<'a, PathBuf>,
    current: Box<dyn Read>,
}

impl Read for Joined<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.current.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let Some(path) = self.waiting.next() else { return Ok(0) };
            self.current = Box::new(plain(fs_err::File::open(path)?)?.chain(&b"\n"[..]));
        }
    }
}
