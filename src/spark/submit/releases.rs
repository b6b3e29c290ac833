//! The plugin's releases, and what each supports.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::installation::Installation;
use super::options::Arch;
use crate::config::values::{Cuda, Release};
use crate::discover::gpu::MajorMinor;

pub static RELEASES: LazyLock<Vec<PluginRow>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        release: Vec<PluginRow>,
    }
    toml::from_str::<File>(include_str!("plugin.toml")).map(|file| file.release).unwrap_or_default()
});

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PluginRow {
    pub version: String,
    pub spark: Vec<String>,
    #[serde(rename = "scala-2.13")]
    first_with_scala_213: String,
    pub capability: MajorMinor,
    x86_64: BTreeMap<Cuda, String>,
    arm64: BTreeMap<Cuda, String>,
}

/// The three numbers that a version begins with.
pub fn numbers(version: &str) -> Option<[u32; 3]> {
    let mut parts = version.split(['.', '-', '+']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

impl PluginRow {
    pub fn release(&self) -> Option<Release> {
        Release::of_version(&self.version)
    }

    pub fn of(release: Release) -> Option<&'static Self> {
        RELEASES.iter().find(|row| row.release() == Some(release))
    }

    /// The row whose jars are named as this release's are.
    pub fn like(release: Release) -> Option<&'static Self> {
        RELEASES.iter().rev().find(|row| row.release() >= Some(release)).or(RELEASES.first())
    }

    pub fn supports(&self, spark: &Installation) -> bool {
        let Some(version @ [major, minor, patch]) = numbers(&spark.version) else { return false };
        let holds = |range: &String| {
            let Some([range_major, range_minor, first]) = numbers(range) else { return false };
            let last = range.split_once('-').and_then(|(_, last)| last.parse().ok()).unwrap_or(first);
            (range_major, range_minor) == (major, minor) && (first..=last).contains(&patch)
        };
        let has_scala = match spark.scala.as_str() {
            "2.12" => major < 4,
            "2.13" => Some(version) >= numbers(&self.first_with_scala_213),
            _ => false,
        };
        has_scala && self.spark.iter().any(holds)
    }

    pub fn classifiers(&self, arch: Arch) -> &BTreeMap<Cuda, String> {
        match arch {
            Arch::X86_64 => &self.x86_64,
            Arch::Arm64 => &self.arm64,
        }
    }

    /// The CUDA of the jar that has no classifier.
    pub fn plain_cuda(&self) -> Option<Cuda> {
        self.x86_64.iter().find(|(_, classifier)| classifier.is_empty()).map(|(cuda, _)| *cuda)
    }
}

#[test]
fn the_table_is_whole_and_in_order() {
    assert!(RELEASES.len() >= 3 && RELEASES.is_sorted_by(|a, b| a.release() > b.release()));
    for row in &*RELEASES {
        assert!(row.plain_cuda().is_some() && row.spark.iter().all(|range| numbers(range).is_some()));
    }
}
