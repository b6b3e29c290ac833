//! Writes the files that the other end sends: plain files and folders, below one folder.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::paths;
use super::wire::{self, FrameKind};
use crate::support::files;

/// The name in a frame, if it stays below its folder.
pub fn name(bytes: &[u8]) -> io::Result<PathBuf> {
    let path = Path::new(OsStr::from_bytes(bytes));
    paths::downward(path)
        .ok_or_else(|| wire::violation(format!("it sent {}, which is outside the folder", path.display())))
}

/// The first symbolic link on the way from `root` to `name`. Writing through one could land anywhere.
pub fn link_on_the_way(root: &Path, name: &Path) -> Option<PathBuf> {
    let steps = name.ancestors().filter(|step| !step.as_os_str().is_empty());
    steps.map(|step| root.join(step)).find(|step| step.is_symlink())
}

/// Takes one folder or file off the stream. The outer error is the stream's, and the inner one the
/// disk's, after which the stream is still good.
pub fn land(from: &mut impl Read, kind: FrameKind, root: &Path, name: &Path) -> io::Result<io::Result<()>> {
    let target = root.join(name);
    let clear = link_on_the_way(root, name)
        .map_or(Ok(()), |link| Err(io::Error::other(format!("{} is a symbolic link", link.display()))));
    if kind == FrameKind::Folder {
        return Ok(clear.and_then(|()| std::fs::create_dir_all(&target)));
    }
    let mut draft = clear.and_then(|()| begin(&target, kind));
    loop {
        match wire::receive(from)? {
            (FrameKind::Data, data) if data.is_empty() => break,
            (FrameKind::Data, data) => {
                draft = draft.and_then(|mut file| file.write_all(&data).map(|()| file))
            }
            _ => return Err(wire::violation("a file was cut short")),
        }
    }
    Ok(draft.and_then(|file| file.persist(&target).map(drop).map_err(|failure| failure.error)))
}

fn begin(target: &Path, kind: FrameKind) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(files::folder_of(target))?;
    files::draft_for(target, if kind == FrameKind::Executable { 0o777 } else { 0o666 })
}
