//! All that is sent: the script, its local modules, its settings and the `--include` paths.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::fetch::Fetch;
use super::paths;
use super::remote_run::RemoteRun;
use super::wire::{self, FrameKind};
use crate::discover::script::{self, Needs, Program};
use crate::support::error::usage;
use crate::support::{files, text};

/// The files keep their places relative to each other and to the working folder.
pub struct Bundle {
    pub job: RemoteRun,
    /// The folder that holds them all.
    pub root: PathBuf,
    pub here: PathBuf,
    /// Absolute paths, each with its size.
    pub files: BTreeMap<PathBuf, u64>,
    folders: BTreeSet<PathBuf>,
    /// The script, where it came on stdin.
    pub input: Option<Vec<u8>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SentFile {
    /// From the working folder.
    pub path: String,
    pub bytes: u64,
}

impl Bundle {
    pub fn gather(
        job: RemoteRun,
        program: &Program,
        needs: &Needs,
        include: &[PathBuf],
        fetch: &Fetch,
    ) -> Result<Self> {
        let here = std::env::current_dir()?;
        let mut bundle = Self {
            job,
            root: here.clone(),
            folders: [here.clone()].into(),
            here,
            files: BTreeMap::new(),
            input: None,
            warnings: Vec::new(),
        };
        bundle.add_program(program)?;
        for path in needs.files.iter().chain(include) {
            bundle.add(path)?;
        }
        // A script that writes out/model.pkl counts on the folder that it has here.
        let outputs = fetch.paths.iter().flat_map(|path| path.ancestors()).map(|path| bundle.here.join(path));
        bundle.folders.extend(outputs.filter(|path| path.is_dir()).collect::<Vec<_>>());
        let parents = bundle.files.keys().map(|file| files::folder_of(file));
        let places = parents.chain(bundle.folders.iter().map(PathBuf::as_path));
        bundle.root = places.fold(bundle.here.clone(), |root, place| paths::shared_start(&root, place));
        let elsewhere = needs.roots.iter().filter(|root| **root != program.folder());
        bundle.job.import_paths = elsewhere.map(|root| bundle.route(root).into()).collect();
        bundle.job.folder = paths::route(&bundle.root, &bundle.here).into();
        bundle.job.fetch = fetch.paths.clone();
        Ok(bundle)
    }

    /// The way there from the working folder, which is the same on both machines.
    pub fn route(&self, path: &Path) -> PathBuf {
        paths::route(&self.here, &paths::tidy(&self.here.join(path)))
    }

    fn add_program(&mut self, program: &Program) -> Result<()> {
        self.job.words = program.words();
        if let script::ProgramKind::Stdin(source) = &program.kind {
            self.input = Some(source.clone());
        }
        let Some(path) = program.path() else { return Ok(()) };
        // Python looks for modules beside the file that a link leads to.
        let real = path.canonicalize().ok().filter(|real| real.is_file() || real.is_dir());
        let real = real.ok_or_else(|| {
            usage(
                format!("{} is not a file that can be sent", path.display()),
                "give `-` to read the script from stdin",
            )
        })?;
        if real.is_dir() {
            self.folders.insert(real.clone());
        } else {
            self.add(&real)?;
        }
        let route = self.route(&real);
        if paths::downward(path).as_ref() != Some(&route) {
            let is_plain = !text::lossy(&route).starts_with('-');
            self.job.words[0] = if is_plain { route } else { Path::new(".").join(route) }.into();
        }
        Ok(())
    }

    /// A link is followed where it is named, and not where it is found in a folder.
    fn add(&mut self, named: &Path) -> Result<()> {
        let path = paths::tidy(&self.here.join(named));
        let found = path.metadata().map_err(|error| files::unreadable(&text::lossy(named), &error))?;
        if found.is_file() {
            return self.add_file(path, found.len());
        }
        if !found.is_dir() {
            return Err(usage(
                format!("{} is neither a file nor a folder", named.display()),
                "copy its content to a file",
            ));
        }
        let mut left_out = Vec::new();
        for (entry, found) in files::walk(&path, &|folder| !is_clutter(folder)) {
            if found.is_file() {
                self.add_file(entry, found.len())?;
            } else if !found.is_dir() {
                left_out.push(entry);
            } else {
                self.add_folder(entry)?;
            }
        }
        if let Some(first) = left_out.iter().min() {
            self.warnings.push(format!(
                "not sending {} in {}, such as {}: --include follows a link that it is given by name",
                text::count(left_out.len() as u64, "link or special file"),
                named.display(),
                self.route(first).display()
            ));
        }
        self.add_folder(path)
    }

    fn add_file(&mut self, path: PathBuf, size: u64) -> Result<()> {
        files::open(&path)?;
        self.files.insert(path, size);
        Ok(())
    }

    fn add_folder(&mut self, path: PathBuf) -> Result<()> {
        path.read_dir().map_err(|error| files::unreadable(&text::lossy(&path), &error))?;
        self.folders.insert(path);
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.files.values().sum()
    }

    pub fn listing(&self) -> Vec<SentFile> {
        self.files
            .iter()
            .map(|(path, size)| SentFile { path: text::lossy(self.route(path)), bytes: *size })
            .collect()
    }

    pub fn send(&self, to: &mut impl Write) -> io::Result<()> {
        wire::send(to, FrameKind::Job, &serde_json::to_vec(&self.job)?)?;
        for folder in &self.folders {
            wire::send(to, FrameKind::Folder, paths::route(&self.root, folder).as_os_str().as_bytes())?;
        }
        for path in self.files.keys() {
            wire::send_file(to, &paths::route(&self.root, path), fs_err::File::open(path)?.into())?;
        }
        wire::send(to, FrameKind::Start, &[])?;
        self.input.as_deref().map_or(Ok(()), |script| wire::send_all(to, FrameKind::Input, script))
    }
}

/// A folder that nobody means when they name the one above it.
pub fn is_clutter(folder: &Path) -> bool {
    folder.ends_with(".git") || folder.ends_with("__pycache__") || folder.join("pyvenv.cfg").exists()
}
