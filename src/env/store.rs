//! The folder of environments.
//!
//! An entry is `envs-v1/KEY-N/`: a virtual environment, built where it will stay. Its manifest
//! is written last, and nothing without one is ever used. Builders never share a folder, so where
//! locks do not work the worst that happens is a second copy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Shadowed;
use crate::config::values::{Cuda, Release};
use crate::discover::python::Python;
use crate::plan::Rejected;
use crate::support::error::refusal;
use crate::support::{files, text, ui};

pub const FORMAT: u32 = 1;
const IMAGE_STORES: &str = "containers-v1";
const MANIFEST: &str = "accelrun-env.json";
/// Locked while the entry is in use. It holds the builder's host name, and its time is the last use.
pub(super) const LEASE: &str = "accelrun-env.lease";
/// Another host's lock may be invisible here, so its unfinished entry is left alone for this long.
const FOREIGN_BUILD: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub base: PathBuf,
    pub python_version: String,
    pub isolated: bool,
    pub cuda: Option<Cuda>,
    pub release: Option<Release>,
    pub requirements: Vec<String>,
    /// The packages in the entry itself, and their top-level modules.
    pub installed: BTreeMap<String, String>,
    pub modules: BTreeSet<String>,
    /// The user's version, or lack of one, of each package that the entry needs.
    pub relies_on: BTreeMap<String, Option<String>>,
    /// The user's site folders, which the entry is laid over.
    #[serde(default)]
    pub lower: Vec<PathBuf>,
    /// What `Provision::sources` gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<String>,
    pub base_packages: String,
    pub shadowed: Vec<Shadowed>,
    /// The keys of plans that led here, by failing or by being locked, each with the releases that were given up.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stands_in_for: BTreeMap<String, Vec<Rejected>>,
}

/// What an entry takes on the disk.
#[derive(Default)]
pub struct Size {
    pub own: u64,
    /// By inode, the files that have other names too, as uv links them to its cache. They outlast the entry.
    pub shared: BTreeMap<u64, u64>,
}

impl Manifest {
    /// Whether the user's packages that the entry rests on are still as they were.
    pub fn fits(&self, base: &Python) -> bool {
        self.relies_on.iter().all(|(name, version)| base.version_of(name) == version.as_deref())
    }

    /// False once something has been taken out of the entry.
    pub fn describes(&self, python: &Python) -> bool {
        self.installed.iter().all(|(name, version)| python.version_of(name) == Some(version))
            && self.modules.is_subset(&python.modules)
            && self.lower.iter().all(|site| python.sites.contains(site))
    }
}

pub fn digest_packages(python: &Python) -> String {
    files::digest(python.packages.iter().flat_map(|(name, package)| [name, &package.version]))
}

pub struct Store {
    pub folder: PathBuf,
}

pub struct Entry {
    pub folder: PathBuf,
    pub manifest: Option<Manifest>,
}

/// Held for as long as the entry is needed.
pub struct Lease(#[expect(dead_code, reason = "the open file holds the lock")] File);

impl Store {
    pub fn open() -> Result<Self> {
        let root = files::store().ok_or_else(|| {
            refusal(
                "there is no place for environments: HOME is not set",
                "set ACCELRUN_CACHE_DIR to a folder",
            )
        })?;
        Ok(Self::below(&root))
    }

    /// An image has a store of its own, since its interpreters have the same paths as those of the host.
    pub fn folder_for_image(image: &str) -> Option<PathBuf> {
        let path = Path::new(image).canonicalize().ok().filter(|_| super::image::is_path(image));
        Some(
            files::store()?
                .join(IMAGE_STORES)
                .join(files::digest([path.map_or(image.to_owned(), text::lossy)])),
        )
    }

    pub fn entries_of_images() -> impl Iterator<Item = Entry> {
        let roots = files::store().into_iter().flat_map(|store| files::entries(store.join(IMAGE_STORES)));
        roots.flat_map(|root| Self::below(&root.path()).entries_for(""))
    }

    fn below(root: &Path) -> Self {
        Self { folder: root.join(format!("envs-v{FORMAT}")) }
    }

    pub fn entries_for(&self, start: &str) -> Vec<Entry> {
        let matching = files::entries(&self.folder).filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(start)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
        });
        let mut entries: Vec<_> = matching.map(|entry| Entry::at(entry.path())).collect();
        entries.sort_by(|a, b| a.folder.cmp(&b.folder));
        entries
    }

    /// Lets one process at a time build for a key.
    pub fn wait_for_turn(&self, key: &str) -> Result<Lease> {
        let open = || {
            fs_err::create_dir_all(&self.folder)?;
            fs_err::OpenOptions::new().append(true).create(true).open(self.folder.join(format!("{key}.lock")))
        };
        let file = open().context("cannot write to the store")?.into_parts().0;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let _progress = ui::Progress::start("waiting for another accelrun to finish this environment");
            file.lock()?;
        }
        Ok(Lease(file))
    }

    pub fn next_folder(&self, key: &str) -> PathBuf {
        let numbered = |number: u64| self.folder.join(format!("{key}-{number}"));
        (1..).map(numbered).find(|folder| folder.symlink_metadata().is_err()).unwrap_or_default()
    }

    /// An entry that is never published is scratch space. The next install clears away one that is left.
    pub fn with_scratch<T>(&self, work: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let (scratch, lease) = self.begin("scratch")?;
        let result = work(&scratch.folder);
        drop(lease);
        let _ = scratch.remove();
        result
    }

    /// A new, unpublished entry. What killed builders have left is cleared away first.
    pub fn begin(&self, key: &str) -> Result<(Entry, Lease)> {
        for entry in self.entries_for("").iter().filter(|entry| entry.is_abandoned()) {
            let _ = entry.remove();
        }
        fs_err::create_dir_all(&self.folder).context("cannot write to the store")?;
        let folder = loop {
            let folder = self.next_folder(key);
            match fs_err::create_dir(&folder) {
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
                created => break created.map(|()| folder)?,
            }
        };
        // The lease appears already locked, so that no other builder takes the entry for abandoned.
        let pending = folder.join("lease");
        let lease =
            fs_err::write(&pending, text::host_name()).and_then(|()| File::open(&pending)).and_then(|file| {
                let _ = file.try_lock_shared();
                fs_err::rename(&pending, folder.join(LEASE)).map(|()| Lease(file))
            });
        let lease = lease.inspect_err(|_| drop(std::fs::remove_dir_all(&folder)))?;
        Ok((Entry { folder, manifest: None }, lease))
    }
}

impl Entry {
    pub fn at(folder: PathBuf) -> Self {
        let manifest =
            std::fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { folder, manifest }
    }

    pub fn id(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn python(&self) -> PathBuf {
        self.folder.join("bin/python")
    }

    pub fn is_published(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    pub fn publish(&mut self, manifest: Manifest) -> Result<()> {
        files::write_atomic(&self.folder.join(MANIFEST), &serde_json::to_vec_pretty(&manifest)?)?;
        self.manifest = Some(manifest);
        Ok(())
    }

    /// Marks the entry as in use, as far as the file system lets it.
    pub fn lease(&self) -> Option<Lease> {
        let file = File::open(self.folder.join(LEASE)).ok()?;
        let _ = (file.lock_shared(), file.set_modified(SystemTime::now()));
        Some(Lease(file))
    }

    pub fn last_used(&self) -> Option<SystemTime> {
        self.folder.join(LEASE).metadata().or_else(|_| self.folder.metadata()).ok()?.modified().ok()
    }

    pub fn idle_for(&self) -> Duration {
        self.last_used().and_then(|time| time.elapsed().ok()).unwrap_or_default()
    }

    fn lock_alone(&self) -> Result<Option<File>, TryLockError> {
        // NFS grants an exclusive lock only on a file that is open for writing.
        let Ok(file) = File::options().append(true).open(self.folder.join(LEASE)) else { return Ok(None) };
        file.try_lock().map(|()| Some(file))
    }

    /// Whether its builder is known to be gone.
    pub fn is_abandoned(&self) -> bool {
        let is_local =
            || std::fs::read_to_string(self.folder.join(LEASE)).is_ok_and(|name| name == text::host_name());
        self.manifest.is_none()
            && (self.idle_for() > FOREIGN_BUILD || (is_local() && matches!(self.lock_alone(), Ok(Some(_)))))
    }

    pub fn size(&self) -> Size {
        let mut size = Size::default();
        for (_, file) in files::walk(&self.folder, &|_| true).iter().filter(|(_, file)| file.is_file()) {
            match file.nlink() {
                1 => size.own += file.len(),
                _ => drop(size.shared.insert(file.ino(), file.len())),
            }
        }
        size
    }

    /// Returns false, and removes nothing, while the entry is in use.
    pub fn remove(&self) -> Result<bool> {
        let lock = self.lock_alone();
        if let Err(TryLockError::WouldBlock) = lock {
            return Ok(false);
        }
        // The manifest goes first: a removal that is cut short leaves an unfinished entry.
        let _ = std::fs::remove_file(self.folder.join(MANIFEST));
        drop(lock);
        match fs_err::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(true),
        }
    }
}
