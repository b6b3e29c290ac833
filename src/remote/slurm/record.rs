//! What accelrun remembers of a job that it submitted. Only the login node reads and writes this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::state::State;
use super::tasks::{Array, JobId};
use crate::report::SCHEMA;
use crate::support::{files, text};

/// How far the clocks of a file server and a login node may be apart.
const CLOCK_SLACK: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JobRecord {
    pub schema: u32,
    pub id: u64,
    pub cluster: Option<String>,
    pub name: Option<String>,
    /// Where its logs, reports and endings are.
    pub folder: PathBuf,
    /// As `--array` takes it.
    pub array: Option<String>,
    /// None for a job that was submitted by hand.
    pub submitted: Option<SystemTime>,
    /// The flags for the merged report of an array, with absolute paths.
    pub outputs: Vec<String>,
    pub gates: Vec<String>,
    /// The final states that Slurm was seen to give, by the id of the job or task.
    pub endings: BTreeMap<String, State>,
}

/// Not in the store, which holds only what can be made again.
fn folder() -> Option<PathBuf> {
    Some(files::xdg("XDG_STATE_HOME", ".local/state")?.join("accelrun/jobs-v1"))
}

impl JobRecord {
    pub fn new(id: u64, folder: &Path) -> Self {
        Self { schema: SCHEMA, id, folder: folder.to_owned(), ..Self::default() }
    }

    pub fn load(id: u64) -> Option<Self> {
        Self::read(&folder()?.join(format!("{id}.json")))
    }

    fn read(path: &Path) -> Option<Self> {
        let text = files::read_text(path, 256 * files::MIB).ok()?;
        serde_json::from_str(&text).ok().filter(|record: &Self| record.schema == SCHEMA)
    }

    /// The newest last.
    pub fn all() -> Vec<Self> {
        let entries = folder().into_iter().flat_map(files::entries);
        let mut records: Vec<_> = entries.filter_map(|entry| Self::read(&entry.path())).collect();
        records.sort_by_key(|record| (record.submitted, record.id));
        records
    }

    pub fn save(&self) -> Result<()> {
        let folder = folder().context("HOME is not set")?;
        fs_err::create_dir_all(&folder)?;
        Ok(files::write_atomic(&folder.join(format!("{}.json", self.id)), &serde_json::to_vec_pretty(self)?)?)
    }

    /// Takes in what another accelrun has noted meanwhile, such as a `cancel` during a `wait`.
    pub fn refresh(&mut self) {
        if let Some(saved) = Self::load(self.id).filter(|saved| saved.submitted == self.submitted) {
            self.endings.extend(saved.endings);
        }
    }

    pub fn task(&self, task: Option<u32>) -> JobId {
        JobId { job: self.id, task }
    }

    /// `[None]` for a job that is no array. Of one that was submitted by hand, those that have a log.
    pub fn tasks(&self) -> BTreeSet<Option<u32>> {
        match self.array.as_ref().and_then(|array| array.parse::<Array>().ok()) {
            Some(array) => array.tasks.into_iter().map(Some).collect(),
            None if self.submitted.is_some() => [None].into(),
            None => {
                let logged = |entry: std::fs::DirEntry| {
                    text::lossy(entry.file_name())
                        .strip_prefix("accelrun-")?
                        .strip_suffix(".out")?
                        .parse::<JobId>()
                        .ok()
                };
                let all = files::entries(&self.folder).filter_map(logged);
                all.filter(|id| id.job == self.id).map(|id| id.task).collect()
            }
        }
    }

    pub fn path(&self, task: Option<u32>, extension: &str) -> PathBuf {
        self.folder.join(self.task(task).stem()).with_extension(extension)
    }

    /// The file, if it is this job's. Slurm uses numbers again, and an earlier job may have left it.
    pub fn file(&self, task: Option<u32>, extension: &str) -> Option<PathBuf> {
        let path = self.path(task, extension);
        let written = path.metadata().ok()?.modified().ok()?;
        self.submitted.is_none_or(|submitted| written + CLOCK_SLACK >= submitted).then_some(path)
    }

    /// The option that takes a question to the job's cluster.
    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }
}
