//! Reads the logs of jobs, which may be huge, and growing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::outcome;
use super::record::JobRecord;
use super::tasks::JobId;
use super::watch::{look_up, survey, watch};
use crate::config::Settings;
use crate::launch::Status;
use crate::support::files::{self, MIB};
use crate::support::ui;

pub fn print(job: Option<JobId>, follow: bool, settings: &Settings) -> Result<Status> {
    let (mut record, task) = look_up(job, settings)?;
    let (mut reader, mut found) = (LogFollower::default(), false);
    let mut copy = |record: &JobRecord, tasks: Vec<Option<u32>>| -> Result<bool> {
        for log in tasks.iter().filter_map(|task| record.file(*task, "out")) {
            found = true;
            match reader.copy(&log, tasks.len() > 1, &mut io::stdout().lock()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(false),
                copied => copied?,
            }
        }
        Ok(true)
    };
    if follow {
        watch(&mut record, task, |record, statuses| copy(record, statuses.keys().copied().collect()))?;
    } else {
        copy(&record, record.tasks().into_iter().filter(|own| task.is_none() || *own == task).collect())?;
    }
    if !found {
        let summary = outcome::summary(&survey(&mut record, task)?);
        ui::status(&format!(
            "job {} has no log in {}: {summary}",
            record.task(task),
            record.folder.display()
        ));
    }
    Ok(Status::SUCCESS)
}

/// The last mebibyte of a log, or nothing.
pub fn end_of(log: &Path) -> String {
    let end = File::open(log).and_then(|file| files::tail(file, MIB)).unwrap_or_default();
    String::from_utf8_lossy(&end).into_owned()
}

/// Copies logs as they are, and remembers how far it has come in each.
#[derive(Default)]
struct LogFollower {
    copied: BTreeMap<PathBuf, u64>,
    last: Option<PathBuf>,
}

impl LogFollower {
    /// Copies what is new. With `titled`, a line names the log whenever it is another than the last.
    fn copy(&mut self, log: &Path, titled: bool, out: &mut impl Write) -> io::Result<()> {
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
