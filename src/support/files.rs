//! Reading files as people save them, and writing them whole or not at all.

use std::fs::{DirEntry, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use super::error::usage;
use super::text;

pub const MIB: u64 = 1 << 20;

/// Reads at most `limit` bytes, and refuses a longer input without reading the rest.
pub fn read_limited(reader: impl Read, name: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > limit {
        let limit = if limit < MIB { format!("{} KiB", limit >> 10) } else { format!("{} MiB", limit / MIB) };
        let message = format!("{name} is larger than {limit}, the limit for a file of its kind");
        return Err(usage(message, "check that this is the file you meant"));
    }
    Ok(bytes)
}

pub fn unreadable(name: &str, error: &io::Error) -> anyhow::Error {
    let hint = match error.kind() {
        io::ErrorKind::OutOfMemory => "free some memory, or raise the limit that `ulimit -v` shows",
        io::ErrorKind::IsADirectory => "name a file in it",
        _ => "check the path and its permissions",
    };
    usage(format!("cannot read {name}: {error}"), hint)
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| unreadable(&text::lossy(path), &error))
}

/// The first bytes of a file, as far as it can be read.
pub fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut head));
    head
}

/// The last bytes of a file, which may be growing.
pub fn tail(mut file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
    file.take(length).read_to_end(&mut tail)?;
    Ok(tail)
}

/// Text with Unix line ends, and with U+FFFD for what can't be read. A byte order mark overrules `encoding`.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> (String, bool) {
    let (text, _, is_damaged) = encoding.decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_limited(open(path)?, &text::lossy(path), limit)
}

pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let (text, is_damaged) = decode(&read(path, limit)?, UTF_8);
    match text.lines().position(|line| is_damaged && line.contains(char::REPLACEMENT_CHARACTER)) {
        None => Ok(text),
        Some(at) => Err(usage(
            format!("{}, line {}: the text is not UTF-8", path.display(), at + 1),
            "save the file as UTF-8",
        )),
    }
}

/// For another program's settings, which that program takes with a stray byte in a comment.
pub fn read_text_lossy(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read(path, limit)?, UTF_8).0)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path, and each that its symbolic links lead on to. The last need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST)
}

/// The file that a write to `path` goes to.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        // The system's word on a loop, or on another user's link in a folder such as /tmp, stands.
        Err(error) if error.kind() != io::ErrorKind::NotFound && path.is_symlink() => Err(error),
        _ => Ok(links(path).last().unwrap_or_default()),
    }
}

/// A temporary file beside `target`, to take its place. A private file stays private when it is replaced.
pub fn draft_for(target: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".accelrun-")
        .permissions(PermissionsExt::from_mode(mode))
        .tempfile_in(folder_of(target))?;
    if let Ok(old) = target.metadata() {
        draft.as_file().set_permissions(PermissionsExt::from_mode(old.mode() & 0o777))?;
    }
    Ok(draft)
}

/// A temporary folder that only this user can enter. The watchdog removes none with another prefix.
pub fn private_folder(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("accelrun-")
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir_in(parent)
}

/// Replaces a file in one step. A symbolic link is written through, and a device or pipe directly.
pub fn write_atomic(path: &Path, content: &[u8]) -> io::Result<()> {
    let write = || {
        // /dev/stderr may lead to a log, which has to be added to.
        let is_stream =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
        if is_stream || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return File::options().append(true).open(path)?.write_all(content);
        }
        let target = destination(path)?;
        let mut file = draft_for(&target, 0o666)?;
        file.write_all(content)?;
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
}

/// Saves an answer for the next run. Without a writable store that run asks again, and no harm is done.
pub fn remember(file: &Path, answer: &impl serde::Serialize) {
    let _ = std::fs::create_dir_all(folder_of(file));
    let _ = serde_json::to_vec(answer).map(|json| write_atomic(file, &json));
}

/// Fails now if `write_atomic` would fail after a long run.
pub fn check_writable(path: &Path, option: &str) -> Result<()> {
    let problem = match (path.metadata(), destination(path).as_deref().map(folder_of)) {
        (Ok(metadata), _) if metadata.is_dir() => Some("it is a folder".to_owned()),
        (Ok(metadata), _) if !metadata.is_file() || path.starts_with("/dev") => None,
        (_, Err(error)) => Some(error.to_string()),
        (_, Ok(folder)) if !folder.is_dir() => Some(format!("there is no folder {}", folder.display())),
        (_, Ok(folder)) => tempfile::tempfile_in(folder).err().map(|error| error.kind().to_string()),
    };
    problem.map_or(Ok(()), |problem| {
        let hint = format!("give {option} a file in a folder that you can write to");
        Err(usage(format!("cannot write {}: {problem}", path.display()), hint))
    })
}

/// Changes whenever the file is replaced or edited, or a folder's entries change.
pub fn stamp(path: &Path) -> String {
    path.metadata().map_or_else(
        |_| "absent".to_owned(),
        |file| format!("{}:{}:{}.{}", file.ino(), file.size(), file.mtime(), file.mtime_nsec()),
    )
}

/// Twelve hex digits that name these parts.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What a folder holds, and nothing where it cannot be read.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = DirEntry> {
    std::fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Every entry below `folder`, but for the folders that `descend` refuses. Links are not followed.
pub fn walk(folder: &Path, descend: &dyn Fn(&Path) -> bool) -> Vec<(PathBuf, std::fs::Metadata)> {
    let all = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
    let wanted = all.filter_entry(|entry| !entry.file_type().is_dir() || descend(entry.path()));
    wanted
        .flatten()
        .filter_map(|entry| Some((entry.path().to_owned(), entry.path().symlink_metadata().ok()?)))
        .collect()
}

/// Whether this folder, or the nearest above it that exists, can be written.
pub fn is_writable(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    nearest.is_some_and(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok())
}

pub fn free_space(path: &Path) -> Option<u64> {
    let disk = path.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok())?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Whether anyone but this user and root can write to a file, its folder, or that of a link on the way.
pub fn others_can_replace(file: &Path) -> bool {
    let me = rustix::process::geteuid().as_raw();
    let folders = links(file).map(|link| folder_of(&link).to_owned());
    folders.chain([file.to_owned()]).filter_map(|path| path.metadata().ok()).any(|found| {
        // A group with the user's own number is the private group that most distributions make.
        let shared_group = found.mode() & 0o020 != 0 && found.gid() != me;
        found.mode() & 0o002 != 0 || shared_group || ![0, me].contains(&found.uid())
    })
}

pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// An XDG base folder. HOME alone is asked for the fallback: a static binary has no user database.
pub fn xdg(variable: &str, in_home: &str) -> Option<PathBuf> {
    path_variable(variable)
        .filter(|path| path.is_absolute())
        .or_else(|| Some(path_variable("HOME")?.join(in_home)))
}

/// Where accelrun keeps everything that it can make again.
pub fn store() -> Option<PathBuf> {
    let folder = path_variable("ACCELRUN_CACHE_DIR")
        .or_else(|| Some(xdg("XDG_CACHE_HOME", ".cache")?.join("accelrun")))?;
    std::path::absolute(folder).ok()
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_nothing_is_guessed() {
    assert_eq!(decode(b"\xff\xfe\xe9\x00\r\x00\n\x00", UTF_8), ("é\n".to_owned(), false));
    assert_eq!(decode(b"caf\xe9\r", UTF_8), ("caf\u{fffd}\n".to_owned(), true));
}
