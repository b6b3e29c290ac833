//! The release table, `releases.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pep440_rs::VersionSpecifiers;
use serde::Deserialize;

use super::family;
use crate::config::values::{Cuda, Release};
use crate::discover::gpu::MajorMinor;
use crate::discover::python::requirement::bounded;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReleaseTable {
    pub glibc: MajorMinor,
    pub machines: Vec<String>,
    pub capabilities: BTreeMap<Cuda, Capabilities>,
    pub blackwell: Blackwell,
    pub torch: Torch,
    pub built_in: BTreeMap<Cuda, BTreeMap<String, VersionSpecifiers>>,
    next: Next,
    /// The newest first.
    #[serde(rename = "release")]
    pub rows: Vec<ReleaseRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capabilities {
    pub lowest: MajorMinor,
    pub below: Option<MajorMinor>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blackwell {
    pub capability: MajorMinor,
    pub release: Release,
    pub nvrtc: VersionSpecifiers,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Torch {
    pub cu13: VersionSpecifiers,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Next {
    version: Release,
    python: MajorMinor,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReleaseRow {
    pub version: Release,
    pub drivers: BTreeMap<Cuda, MajorMinor>,
    pub python: (MajorMinor, MajorMinor),
    pub profile: bool,
    pub pypi: bool,
    accepts: BTreeMap<String, VersionSpecifiers>,
    caps: BTreeMap<String, VersionSpecifiers>,
    #[serde(default)]
    limits: BTreeMap<String, VersionSpecifiers>,
    #[serde(default)]
    pub engines: BTreeMap<String, VersionSpecifiers>,
}

pub static TABLE: LazyLock<ReleaseTable> =
    LazyLock::new(|| toml::from_str(include_str!("releases.toml")).expect("the unit tests read this table"));

impl ReleaseTable {
    pub fn newest(&self) -> &ReleaseRow {
        &self.rows[0]
    }

    pub fn oldest(&self) -> &ReleaseRow {
        &self.rows[self.rows.len() - 1]
    }

    pub fn knows(&self, version: Release) -> bool {
        self.rows.iter().any(|row| row.version == version)
    }

    /// A release outside the table is taken to need what its nearest neighbour does, bounds aside.
    pub fn row(&self, version: Release) -> ReleaseRow {
        let nearest = self.rows.iter().find(|row| row.version <= version).unwrap_or(self.oldest()).clone();
        if nearest.version == version {
            return nearest;
        }
        let oldest = if version >= self.next.version { self.next.python } else { nearest.python.0 };
        let none = BTreeMap::new;
        ReleaseRow {
            version,
            python: (oldest, MajorMinor(u32::MAX, 0)),
            accepts: none(),
            caps: none(),
            limits: none(),
            ..nearest
        }
    }

    /// The one that is asked for, or all.
    pub fn rows_for(&self, asked: Option<Release>) -> Vec<ReleaseRow> {
        asked.map_or_else(|| self.rows.clone(), |version| vec![self.row(version)])
    }

    pub fn lowest_capability(&self) -> MajorMinor {
        self.capabilities.values().map(|range| range.lowest).min().unwrap_or(MajorMinor(0, 0))
    }

    pub fn lowest_driver(&self) -> MajorMinor {
        self.rows.iter().flat_map(|row| row.drivers.values()).copied().min().unwrap_or(MajorMinor(0, 0))
    }
}

impl ReleaseRow {
    pub fn caps(&self, cuda: Cuda) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
        named_for(&self.caps, cuda)
    }

    /// The versions of scikit-learn that cuML is known to work with.
    pub fn scikit_learn(&self) -> Option<&VersionSpecifiers> {
        self.caps.get("scikit-learn")
    }

    /// The caps on what always comes with these GPU modules, for an install that conda or Skyward makes.
    pub fn caps_for(&self, cuda: Cuda, modules: &[&str]) -> Vec<String> {
        let is_brought =
            |name: &str| family::bounded_by(name).is_some() && family::optional_import(name).is_none();
        let caps = self.caps(cuda).filter(|(name, _)| is_brought(name) && family::is_bounded(name, modules));
        caps.map(|(name, cap)| bounded(&name, cap)).collect()
    }

    pub fn limits(&self, cuda: Cuda) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
        named_for(&self.limits, cuda)
    }

    /// The bounds that upstream does not declare, and so no installer keeps by itself.
    pub fn own_bounds(&self, cuda: Cuda) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
        self.caps(cuda).chain(self.limits(cuda))
    }

    pub fn all_bounds(&self, cuda: Cuda) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
        self.bounds(cuda).chain(self.limits(cuda))
    }

    /// Upstream's bounds and the caps together.
    pub fn bounds(&self, cuda: Cuda) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
        named_for(&self.accepts, cuda).chain(self.caps(cuda))
    }
}

fn named_for(
    bounds: &BTreeMap<String, VersionSpecifiers>,
    cuda: Cuda,
) -> impl Iterator<Item = (String, &VersionSpecifiers)> {
    let applies = move |name: &String| family::suffix(name).is_none_or(|suffix| suffix == cuda);
    // From CUDA 13 on, NVIDIA's own packages have no suffix.
    let name = move |name: &String| {
        if name == "cupy" { family::cupy(cuda) } else { name.trim_end_matches("-cu13").to_owned() }
    };
    bounds.iter().filter(move |(key, _)| applies(key)).map(move |(key, versions)| (name(key), versions))
}

#[test]
fn the_table_runs_from_new_to_old_and_caps_scikit_learn() {
    assert!(TABLE.rows.is_sorted_by(|newer, older| newer.version > older.version));
    for row in &TABLE.rows {
        assert!(!row.caps["scikit-learn"].contains(&"1.10".parse().unwrap()), "{}", row.version);
        assert!(row.drivers.keys().all(|cuda| TABLE.capabilities.contains_key(cuda)));
    }
}
