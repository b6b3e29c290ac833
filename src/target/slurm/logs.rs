//! Reads the logs of jobs, which may be huge, and growing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::support::files::{self, MIB};

/// The last mebibyte of a log, or nothing.
pub fn end_of(log: &Path) -> String {
    let end = File::open(log).and_then(|file| files::tail(file, MIB)).unwrap_or_default();
    String::from_utf8_lossy(&end).into_owned()
}

/// Copies logs as they are, and remembers how far it has come in each.
#[derive(Default)]
pub struct Reader {
    copied: BTreeMap<PathBuf, u64>,
    last: Option<PathBuf>,
}

impl Reader {
    /// Copies what is new. With `titled`, a line names the log whenever it is another than the last.
    pub fn copy(&mut self, log: &Path, titled: bool, out: &mut impl Write) -> io::Result<()> {
        // Opened anew each time: NFS shows another machine's writes only then.
        let mut file = fs_err::File::open(log)?;
        let (size, copied) = (file.metadata()?.len(), self.copied.entry(log.to_owned()).or_default());
        if size < *copied {
            // The job was requeued, and has begun again.
            *copied = 0;
        }
        if size == *copied {
            return Ok(());
        }
        if titled && self.last.as_deref() != Some(log) {
            let gap = if self.last.replace(log.to_owned()).is_some() { "\n" } else { "" };
            writeln!(out, "{gap}==> {} <==", log.file_name().unwrap_or_default().display())?;
        }
        file.seek(SeekFrom::Start(*copied))?;
        *copied += io::copy(&mut file, out)?;
        out.flush()
    }
}
