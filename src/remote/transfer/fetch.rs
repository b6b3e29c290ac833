//! The paths that the user wants back, and the only ones that are accepted.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{landing, paths, wire};
use crate::support::error::usage;

pub struct Fetch {
    /// Below the working folder. The empty path is all of it.
    pub paths: Vec<PathBuf>,
    pub destination: PathBuf,
}

impl Fetch {
    /// Fails now on what would lose the results of a long run.
    pub fn new(typed: &[String], destination: Option<PathBuf>) -> Result<Self> {
        let destination = destination.unwrap_or_else(|| ".".into());
        let check = |typed: &String| {
            let path = paths::downward(Path::new(typed)).filter(|path| !typed.is_empty() && !is_git(path));
            let path = path.ok_or_else(|| {
                usage(
                    format!("cannot fetch `{typed}`"),
                    "give --fetch a path below the working folder, without `..` or `.git`",
                )
            })?;
            if let Some(link) = landing::link_on_the_way(&destination, &path) {
                return Err(usage(
                    format!("cannot fetch {typed}: {} is a symbolic link", link.display()),
                    "choose another folder with --fetch-to",
                ));
            }
            let target = destination.join(&path);
            let holder = if target.is_file() { target.parent().unwrap_or(&target) } else { &target };
            let existing = holder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
            tempfile::tempfile_in(existing).map_err(|error| {
                usage(
                    format!("cannot fetch {typed} into {}: {}", existing.display(), error.kind()),
                    "give --fetch-to a folder that you can write to",
                )
            })?;
            Ok(path)
        };
        Ok(Self { paths: typed.iter().map(check).collect::<Result<_>>()?, destination })
    }

    /// The name in a frame, if it was asked for.
    pub fn accept(&self, bytes: &[u8]) -> io::Result<PathBuf> {
        let name = landing::name(bytes)?;
        if is_git(&name) || !self.paths.iter().any(|asked| name.starts_with(asked)) {
            return Err(wire::violation(format!("it sent {}, which was not asked for", name.display())));
        }
        Ok(name)
    }

    pub fn listing(&self) -> Vec<String> {
        let shown = |path: &PathBuf| {
            if path.as_os_str().is_empty() { ".".to_owned() } else { path.display().to_string() }
        };
        self.paths.iter().map(shown).collect()
    }
}

/// git would run what is written there.
pub fn is_git(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}
