//! The Python files that are embedded in the binary, and the folders that a run needs.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::support::{files, text};

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("python/", $name)))),*] };
}

pub const CUDA_CHECK: &str = include_str!("python/_accelrun/cuda.py");
const FILES: &[(&str, &str)] = embed![
    "entry.py",
    "notebook.py",
    "sitecustomize.py",
    "warm.py",
    "_accelrun/__init__.py",
    "_accelrun/accelerators.py",
    "_accelrun/boot.py",
    "_accelrun/calls.py",
    "_accelrun/children.py",
    "_accelrun/config.py",
    "_accelrun/cuda.py",
    "_accelrun/cudf_probe.py",
    "_accelrun/cuml_probe.py",
    "_accelrun/estimators.py",
    "_accelrun/flags.py",
    "_accelrun/hooks.py",
    "_accelrun/imports.py",
    "_accelrun/journal.py",
    "_accelrun/kernel.py",
    "_accelrun/main.py",
    "_accelrun/open_files.py",
    "_accelrun/ownership.py",
    "_accelrun/preload.py",
    "_accelrun/program.py",
    "_accelrun/server.py",
    "_accelrun/sites.py",
    "_accelrun/tables.py",
    "_accelrun/warm_child.py",
    "_accelrun/worker.py",
];

/// Their place in the store, where Python's bytecode for them lasts. PYTHONPATH can't hold a colon.
pub fn folder() -> Option<PathBuf> {
    let version = files::digest(FILES.iter().map(|(_, source)| source));
    Some(files::store()?.join("runtime-v1").join(version)).filter(|folder| !text::lossy(folder).contains(':'))
}

/// Where compiled kernels are kept, if the store can be written.
pub fn kernel_folder() -> Option<PathBuf> {
    Some(files::store()?.join("kernels-v1")).filter(|folder| files::is_writable(folder))
}

pub fn is_runtime(folder: &Path) -> bool {
    folder.join("_accelrun/boot.py").exists()
}

pub fn write(folder: &Path) -> io::Result<()> {
    for (name, source) in FILES {
        let path = folder.join(name);
        if files::head(&path, source.len() as u64 + 1) != source.as_bytes() {
            fs_err::create_dir_all(files::folder_of(&path))?;
            files::write_atomic(&path, source.as_bytes())?;
        }
    }
    Ok(())
}

/// A private folder on this node, holding the markers that the probe removes to send a signal.
pub fn scratch() -> io::Result<TempDir> {
    let make = |parent: PathBuf| {
        let folder = files::private_folder(&std::path::absolute(parent)?)?;
        ["intact", "unstarted"]
            .iter()
            .try_for_each(|marker| std::fs::write(folder.path().join(marker), ""))?;
        Ok(folder)
    };
    make(std::env::temp_dir()).or_else(|error: io::Error| {
        ["/dev/shm", "/tmp"].into_iter().find_map(|parent| make(parent.into()).ok()).ok_or(error)
    })
}

#[test]
fn every_python_file_is_embedded() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/launch/python");
    for (path, _) in files::walk(&root, &|_| true)
        .iter()
        .filter(|(path, _)| path.extension().is_some_and(|kind| kind == "py"))
    {
        assert!(FILES.iter().any(|(name, _)| root.join(name) == *path), "{}", path.display());
    }
}
