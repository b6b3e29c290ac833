//! Tells the file systems that only this machine sees.

use std::path::{Path, PathBuf};

use super::partitions::Partition;
use crate::support::text;

/// By the numbers that `statfs` gives. One that is not known gets the benefit of the doubt.
const LOCAL: [(u32, &str); 6] = [
    (0xEF53, "ext4"),
    (0x5846_5342, "xfs"),
    (0x9123_683E, "btrfs"),
    (0x0102_1994, "tmpfs"),
    (0x794C_7630, "overlay"),
    (0x2FC1_2FC1, "zfs"),
];

fn local_kind(path: &Path) -> Option<&'static str> {
    let disk = path.ancestors().find_map(|folder| rustix::fs::statfs(folder).ok())?;
    LOCAL.into_iter().find(|(number, _)| *number == disk.f_type as u32).map(|(_, kind)| kind)
}

/// What to tell the user about those of these paths that a job may not find.
pub fn warning(needed: &[(&str, PathBuf)], partition: Option<&Partition>) -> Option<String> {
    let host = text::host_name();
    let is_here = |name: &str| host.split('.').next() == name.split('.').next() || name == "localhost";
    if partition.is_some_and(|partition| partition.nodes.iter().all(|node| is_here(&node.name))) {
        return None;
    }
    let described =
        |(what, path): &(&str, PathBuf)| Some(format!("{what}: {} ({})", path.display(), local_kind(path)?));
    let local: Vec<_> = needed.iter().filter_map(described).collect();
    (!local.is_empty()).then(|| {
        format!(
            "these are on a node-local file system, and the job will not find them unless this machine exports it\n{}",
            local.join("\n")
        )
    })
}
