//! The Python files that are embedded in the binary, and the folders that a run needs.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use tempfile::TempDir;

use crate::support::{files, text};

pub const CUDA_CHECK: &str = include_str!("../probe/_accelrun/base/cuda.py");
/// The Python files of `src/probe`, as `build.rs` has gathered them.
static PROBE: Dir = include_dir!("$OUT_DIR/probe");

fn files_below(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_below)).collect()
}

/// The probe's folder in the store, where its bytecode lasts between runs. None if the path has a
/// colon, which PYTHONPATH cannot hold.
pub fn folder() -> Option<PathBuf> {
    let named = |file: &'static File| [file.path().as_os_str().as_encoded_bytes(), file.contents()];
    let version = files::digest(files_below(&PROBE).into_iter().flat_map(named));
    Some(files::store()?.join("runtime-v1").join(version)).filter(|folder| !text::lossy(folder).contains(':'))
}

/// Where compiled kernels are kept, if the store can be written.
pub fn kernel_folder() -> Option<PathBuf> {
    Some(files::store()?.join("kernels-v1")).filter(|folder| files::is_writable(folder))
}

/// Whether a folder holds the probe of any release. Each has this file, so that runs can be nested.
pub fn is_runtime(folder: &Path) -> bool {
    folder.join("_accelrun/boot.py").exists()
}

pub fn write(folder: &Path) -> io::Result<()> {
    write_files(files_below(&PROBE), folder)
}

/// Writes the package `_accelrun` into a folder, without the scripts that start it.
pub fn write_probe_package(folder: &Path) -> io::Result<()> {
    write_files(PROBE.dirs().flat_map(files_below).collect(), folder)
}

fn write_files(embedded: Vec<&File>, folder: &Path) -> io::Result<()> {
    for file in embedded {
        let (path, source) = (folder.join(file.path()), file.contents());
        if files::head(&path, source.len() as u64 + 1) != source {
            fs_err::create_dir_all(files::folder_of(&path))?;
            files::write_atomic(&path, source)?;
        }
    }
    Ok(())
}

/// A private folder for the probe's records. It holds two empty files: the probe removes `unstarted`
/// when the script starts, and `intact` when it loses a record.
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
fn the_python_files_are_embedded_as_they_stand_and_nothing_else_is() {
    let contents = |root: &Path, only_python: bool| -> std::collections::BTreeMap<_, _> {
        let found = files::walk(root, &|_| true).into_iter().filter(|(_, metadata)| metadata.is_file());
        found
            .filter(|(path, _)| {
                !only_python
                    || path.extension().is_some_and(|kind| kind == "py" || kind == "json" || kind == "cu")
            })
            .map(|(path, _)| (path.strip_prefix(root).unwrap().to_owned(), std::fs::read(&path).unwrap()))
            .collect()
    };
    let written = tempfile::tempdir().unwrap();
    write(written.path()).unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/probe");
    assert!(contents(written.path(), false) == contents(&source, true));
    assert!(is_runtime(written.path()));
}
