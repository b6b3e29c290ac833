//! Which of the host's paths a container sees.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::config::cluster::Runtime;
use crate::support::error::usage;

/// Mounted over the image's own, these would break it.
const SYSTEM: [&str; 10] =
    ["/", "/bin", "/etc", "/lib", "/lib64", "/opt", "/usr", "/usr/bin", "/usr/lib", "/usr/local"];

/// The fewest mounts that show all of these, both by the names given and where their links lead.
pub fn covering(needed: impl IntoIterator<Item = PathBuf>) -> Result<Vec<PathBuf>> {
    let mut paths = BTreeSet::new();
    for path in needed {
        let named = std::path::absolute(&path)?;
        if named.starts_with("/proc") || (named.starts_with("/dev") && !named.starts_with("/dev/shm")) {
            continue;
        }
        paths.insert(
            path.canonicalize().map_err(|error| {
                usage(format!("cannot mount {}: {error}", path.display()), "check the path")
            })?,
        );
        paths.extend(
            Some(named.components().collect())
                .filter(|named: &PathBuf| !named.components().any(|part| part == Component::ParentDir)),
        );
    }
    if let Some(path) = paths.iter().find(|path| SYSTEM.iter().any(|system| Path::new(system) == *path)) {
        return Err(usage(
            format!("this run needs {} mounted, which would hide the image's own", path.display()),
            "work in another folder, and keep the script and the reports there",
        ));
    }
    let is_outermost = |path: &&PathBuf| !path.ancestors().skip(1).any(|outer| paths.contains(outer));
    Ok(paths.iter().filter(is_outermost).cloned().collect())
}

/// No runtime has a way to quote these in a list of mounts.
pub fn nameable(path: &Path, runtime: Runtime) -> Result<&str> {
    let own = match runtime {
        Runtime::Pyxis => " \"'\\#$",
        Runtime::Auto | Runtime::Apptainer => "\"\\$`",
        Runtime::Charliecloud => "$",
        Runtime::Podman => "",
    };
    let is_special = |c: char| c.is_control() || ":,".contains(c) || own.contains(c);
    path.to_str().filter(|path| !path.contains(is_special)).ok_or_else(|| {
        usage(
            format!("{} cannot mount {path:?}", runtime.name()),
            format!("use a path of plain UTF-8, without any of these: ':,{own}'"),
        )
    })
}
