//! The private folder of one job: what is put in it, what runs in it, and what is taken from it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::support::{files, text};
use crate::target::remote::bundle::is_clutter;
use crate::target::remote::job::{End, Job};
use crate::target::remote::wire::{self, Kind};
use crate::target::remote::{RUNNER, fetch, landing, paths};

const REPORT: &str = "report.json";
const NOTEBOOK: &str = "executed.ipynb";

pub struct Workspace {
    folder: TempDir,
    root: PathBuf,
    working: PathBuf,
    /// Of the files as they came.
    stamps: BTreeMap<PathBuf, String>,
}

impl Workspace {
    pub fn new(job: &Job) -> Result<Self> {
        let folder = std::env::temp_dir()
            .canonicalize()
            .and_then(|parent| files::private_folder(&parent))
            .context("cannot make a folder for the run; TMPDIR on that machine says where")?;
        // The settings come merged, so the search for a project's config ends here.
        let config = folder.path().join("accelrun.toml");
        fs_err::write(&config, "")?;
        let root = folder.path().join("files");
        let working = root.join(landing::name(job.folder.as_bytes())?);
        Ok(Self { folder, root, working, stamps: BTreeMap::new() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn fill(&mut self, from: &mut impl Read) -> Result<()> {
        loop {
            match wire::receive(from)? {
                (Kind::Start, _) => return Ok(()),
                (kind @ (Kind::Folder | Kind::File | Kind::Executable), name) => {
                    let name = landing::name(&name)?;
                    let path = self.root.join(&name);
                    landing::land(from, kind, &self.root, &name)?
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    self.stamps.insert(path.clone(), files::stamp(&path));
                }
                _ => bail!("a message came out of turn"),
            }
        }
    }

    pub fn command(&self, job: &Job) -> Result<Command> {
        let flag = |option: &str, name: &str| {
            OsString::from_iter([option.as_ref(), self.path().join(name).as_os_str()])
        };
        let attach = |option: &str, name: &str, content: &str| {
            fs_err::write(self.path().join(name), content).map(|()| flag(option, name))
        };
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["ssh", RUNNER]).args(job.flags.iter().map(|flag| expand_home(flag)));
        command
            .arg(flag("--json=", REPORT))
            .args(job.saves_notebook.then(|| flag("--save-notebook=", NOTEBOOK)));
        if !job.requirements.is_empty() || !job.constraints.is_empty() {
            fs_err::write(self.path().join("constraints.txt"), &job.constraints)?;
            let lines = format!("-c constraints.txt\n{}", job.requirements);
            command.arg(attach("--requirements=", "requirements.txt", &lines)?);
        }
        if let Some(lock) = &job.lock {
            command.arg(attach("--lock=", "lock.txt", lock)?);
        }
        if !job.import_paths.is_empty() {
            let own = files::path_variable("PYTHONPATH");
            let sent = job.import_paths.iter().map(|path| paths::tidy(&self.working.join(path)));
            command.env(
                "PYTHONPATH",
                std::env::join_paths(sent.chain(own.iter().flat_map(std::env::split_paths)))?,
            );
        }
        command.args(&job.words).envs(job.variables.iter().cloned());
        command.current_dir(&self.working).env("PWD", &self.working);
        Ok(command)
    }

    pub fn send_results(&self, job: &Job, mut end: End, to: &mut impl Write) -> io::Result<End> {
        for (name, kind) in [(REPORT, Kind::Report), (NOTEBOOK, Kind::Notebook)] {
            if let Ok(file) = File::open(self.path().join(name)) {
                wire::send_all(to, kind, file)?;
            }
        }
        for path in self.to_fetch(job, &mut end) {
            let name = paths::route(&self.working, &path);
            if path.is_dir() {
                wire::send(to, Kind::Folder, name.as_os_str().as_bytes())?;
                continue;
            }
            match File::open(&path) {
                Ok(file) => wire::send_file(to, &name, file)?,
                Err(error) => end.problems.push(format!("{}: {error}", name.display())),
            }
        }
        Ok(End { root: text::lossy(&self.root), ..end })
    }

    /// What the run made or changed. A file that it left alone may have been edited at home meanwhile.
    fn to_fetch(&self, job: &Job, end: &mut End) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        for asked in &job.fetch {
            let path = self.working.join(asked);
            if !path.exists() {
                end.problems.push(format!("{}: the run did not make it", asked.display()));
                continue;
            }
            let below = files::walk(&path, &|folder| !is_clutter(folder)).into_iter().map(|(entry, _)| entry);
            for entry in below.filter(|entry| !is_clutter(entry)).chain([path]) {
                let name = paths::route(&self.working, &entry);
                if !entry.is_file() && !entry.is_dir()
                    || entry.is_dir() && entry.is_symlink() && name != *asked
                {
                    end.left_out.push(text::lossy(&name));
                } else if !fetch::is_git(&name) && self.stamps.get(&entry) != Some(&files::stamp(&entry)) {
                    found.insert(entry);
                }
            }
        }
        found
    }
}

/// No shell of this machine has seen the flags.
fn expand_home(flag: &str) -> OsString {
    match (flag.strip_prefix("--python=~/"), files::path_variable("HOME")) {
        (Some(rest), Some(home)) => OsString::from_iter(["--python=".as_ref(), home.join(rest).as_os_str()]),
        _ => flag.into(),
    }
}
