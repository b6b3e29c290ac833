//! Arranges for the job's logs, and finds its event log afterwards.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Builder, local_path};
use crate::spark::logs::events::{EventLog, RUN_KEY};
use crate::spark::logs::folder;
use crate::support::error::usage;
use crate::support::text;

const ENABLED: &str = "spark.eventLog.enabled";
const DIR: &str = "spark.eventLog.dir";

pub struct Logs {
    /// The run's own folder.
    pub folder: PathBuf,
    pub is_kept: bool,
    /// Whether the driver runs here, and so logs to accelrun's stderr.
    pub has_driver: bool,
    /// The folder on this machine that the event log goes to.
    pub events: Option<PathBuf>,
    /// Why there is none.
    pub lack: Option<String>,
}

/// A name that no other run has. The watchdog removes only folders whose names begin so.
pub fn run_folder(kept_below: Option<&Path>) -> Result<PathBuf> {
    let random = RandomState::new().hash_one(std::process::id()) >> 16;
    let folder = match kept_below {
        Some(parent) => {
            let now = text::timestamp(std::time::SystemTime::now()).unwrap_or_default();
            parent.join(format!("{}-{:06x}", now.replace([':', '-'], ""), random >> 24))
        }
        None => std::env::temp_dir().join(format!("accelrun-spark-{random:012x}")),
    };
    Ok(std::path::absolute(folder)?)
}

fn name_of(folder: &Path) -> String {
    text::lossy(folder.file_name().unwrap_or_default())
}

impl Builder<'_> {
    pub(super) fn arrange_logs(&mut self) -> Result<Logs> {
        let has_driver = !self.is_cluster_mode();
        // A folder that the site names and does not log to need not exist.
        let theirs = self.conf.chosen(DIR).or(self.conf.get(DIR).filter(|_| self.conf.is(ENABLED, "true")));
        let theirs = theirs.map(str::to_owned);
        if has_driver || theirs.is_some() {
            self.conf.require(ENABLED, "true");
        }
        let events = match theirs {
            _ if !has_driver && theirs.is_none() => {
                Err(format!("{DIR} names no folder that the driver could log to"))
            }
            _ if !self.conf.is(ENABLED, "true") => Err(format!("{ENABLED} is false")),
            Some(dir) => match local_path(&dir).filter(|path| path.is_dir()) {
                Some(path) => {
                    self.conf.set(RUN_KEY, &name_of(&self.folder));
                    Ok(path)
                }
                None if has_driver && dir.starts_with("file:") => {
                    return Err(usage(
                        format!("{DIR} is {dir}, which is no folder"),
                        "make it: Spark does not",
                    ));
                }
                None => Err(format!("the event log goes to {dir}, which is no folder on this machine")),
            },
            None => {
                // With no scheme it would be a path in the cluster's file system.
                self.conf.set(DIR, &format!("file://{}", escaped(&self.folder)));
                self.conf.require("spark.eventLog.compression.codec", "zstd");
                Ok(self.folder.clone())
            }
        };
        match &events {
            Ok(path) => {
                self.choose("events", &text::lossy(path), "the report counts the operators in the event log")
            }
            Err(lack) => self.choose("events", "not read", lack),
        }
        let is_kept = self.request.plugin.keep_logs.is_some();
        Ok(Logs {
            folder: self.folder.clone(),
            is_kept,
            has_driver,
            lack: events.clone().err(),
            events: events.ok(),
        })
    }
}

/// As the path of a URL, which Java reads strictly.
fn escaped(path: &Path) -> String {
    let escape = |byte: &u8| match byte.is_ascii_alphanumeric() || b"/-_.".contains(byte) {
        true => char::from(*byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.as_os_str().as_encoded_bytes().iter().map(escape).collect()
}

impl Logs {
    pub fn is_in(&self, folder: &Path) -> bool {
        self.events.as_deref() == Some(folder)
    }

    /// What the event logs' folder holds now.
    pub fn listing(&self) -> BTreeSet<PathBuf> {
        self.events.iter().flat_map(|events| folder::entries(events).unwrap_or_default()).collect()
    }

    /// This run's event logs. In a shared folder, other jobs' have appeared meanwhile.
    pub fn collect(&self, earlier: &BTreeSet<PathBuf>) -> io::Result<Vec<EventLog>> {
        let is_own = |log: &EventLog| self.is_in(&self.folder) || log.run == Some(name_of(&self.folder));
        let (mut own, mut failure) = (Vec::new(), None);
        for path in self.listing().difference(earlier) {
            match folder::read(path) {
                Ok(logs) => own.extend(logs.into_iter().filter(is_own)),
                Err(error) => failure = Some(error),
            }
        }
        failure.filter(|_| own.is_empty()).map_or(Ok(own), Err)
    }
}
