//! Recognises RAPIDS and CUDA packages by their names.

use std::collections::BTreeSet;

use super::table::TABLE;
use crate::config::accelerators::Accelerator;
use crate::config::values::{Cuda, Release};
use crate::discover::python::Python;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::KNOWN_IMPORTS;
use crate::discover::script::lock::Lock;

/// CUDA 12's run-time compiler.
pub const NVRTC: &str = "nvidia-cuda-nvrtc-cu12";

/// The packages that have to share one suffix and one release.
pub const MEMBERS: [&str; 16] = [
    "cudf",
    "cuml",
    "cuvs",
    "dask-cudf",
    "libcudf",
    "libcuml",
    "libcuvs",
    "libkvikio",
    "libnvforest",
    "libraft",
    "librmm",
    "nvforest",
    "pylibcudf",
    "pylibraft",
    "raft-dask",
    "rmm",
];

pub fn cupy(cuda: Cuda) -> String {
    format!("cupy-cuda{}x", cuda.major())
}

/// The suffix of `cuml-cu12`, `nvidia-cublas-cu12` or `cupy-cuda12x`.
pub fn suffix(name: &str) -> Option<Cuda> {
    name.rsplit_once('-')
        .filter(|(_, end)| end.starts_with("cu") && end.len() >= 4)
        .and_then(|(_, end)| end.trim_end_matches('x').parse().ok())
}

/// `cuml` for `cuml-cu12`, and for the bare name that conda's packages and the placeholders have.
pub fn member(name: &str) -> Option<&'static str> {
    MEMBERS.into_iter().find(|member| *member == stem(name))
}

fn stem(name: &str) -> &str {
    name.rsplit_once('-').filter(|_| suffix(name).is_some()).map_or(name, |(stem, _)| stem)
}

/// The module of an accelerator's own package: `cudf_polars` for `cudf-polars-cu12`.
pub fn module(name: &str) -> Option<&'static str> {
    Accelerator::packages().find(|module| *module == stem(name).replace('-', "_"))
}

pub fn is_cupy(name: &str) -> bool {
    name == "cupy" || name.starts_with("cupy-cuda")
}

/// Whether asking for this package chooses a suffix or a release: RAPIDS's own packages do, and CuPy.
pub fn fixes_build(name: &str) -> bool {
    member(name).is_some() || is_cupy(name)
}

/// The accelerator that alone puts bounds on a package.
pub fn bounded_by(name: &str) -> Option<Accelerator> {
    Accelerator::all().find(|accelerator| accelerator.row().bounds.iter().any(|bounded| bounded == name))
}

/// Whether a release's bounds on a package count for a run that uses these GPU modules.
pub fn is_bounded(name: &str, modules: &[&str]) -> bool {
    let is_used = |accelerator: Accelerator| accelerator.package().is_some_and(|own| modules.contains(&own));
    matters_to(name, modules) && bounded_by(name).is_none_or(is_used)
}

/// Of the packages that a release bounds, the optional accelerators rest on the linker alone.
pub fn matters_to(name: &str, modules: &[&str]) -> bool {
    is_linker(name)
        || modules.is_empty()
        || modules.iter().any(|module| Accelerator::engine_of(module).is_none())
}

/// The module of a library that an accelerator stands in for and does not install, such as umap-learn.
pub fn optional_import(name: &str) -> Option<&'static str> {
    let (module, _) = KNOWN_IMPORTS.into_iter().find(|(_, package)| *package == name)?;
    let row = Accelerator::for_import(module)?.row();
    (!row.install.iter().chain(&row.brings).any(|brought| brought == name)).then_some(module)
}

/// Whether a package is an accelerator's own, whatever its suffix.
pub fn is_accelerator(name: &str) -> bool {
    module(name).is_some()
}

/// NCCL, whose wheels for each CUDA write the same file.
pub fn is_nccl(name: &str) -> bool {
    stem(name) == "nvidia-nccl"
}

/// nvJitLink, CUDA's run-time linker.
pub fn is_linker(name: &str) -> bool {
    name.starts_with("nvidia-nvjitlink")
}

/// Whether an installed package does what a requirement asks for. A later nvJitLink links all that
/// an earlier one of the same CUDA does, so it serves the packages that pin the earlier one.
pub fn serves(python: &Python, need: &Requirement) -> bool {
    let is_later = || {
        let installed: pep440_rs::Version = python.version_of(&need.name)?.parse().ok()?;
        let same_cuda = |pinned: &pep440_rs::Version| pinned.release()[0] == installed.release()[0];
        Some(need.specifiers()?.iter().all(|bound| {
            bound.contains(&installed) || (same_cuda(bound.version()) && *bound.version() < installed)
        }))
    };
    python.has(need) || (is_linker(&need.name) && is_later() == Some(true))
}

/// Whether a package is of use on a GPU alone.
pub fn needs_gpu(name: &str) -> bool {
    suffix(name).is_some()
        || ["nvidia-", "cuda-", "numba-cuda", "rapids-", "dask-cuda"]
            .iter()
            .any(|start| name.starts_with(start))
}

/// The part of the family among some packages.
#[derive(Debug, Default)]
pub struct Family {
    /// Name and version.
    pub packages: Vec<(String, String)>,
    pub placeholders: Vec<String>,
    pub cupys: Vec<String>,
    pub suffixes: BTreeSet<Cuda>,
    pub releases: BTreeSet<Release>,
}

impl Family {
    pub fn of_lock(lock: &Lock) -> Self {
        Self::among(lock.versions().iter().map(|(name, version)| (*name, version.as_str())))
    }

    pub fn among<'a>(packages: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut family = Self::default();
        for (name, version) in packages {
            match (member(name).or(module(name)), Release::of_version(version)) {
                (Some(_), Some(release)) => {
                    family.packages.push((name.to_owned(), version.to_owned()));
                    family.releases.insert(release);
                    family.suffixes.extend(suffix(name));
                }
                (Some(_), None) => family.placeholders.push(name.to_owned()),
                _ if is_cupy(name) => {
                    family.cupys.push(name.to_owned());
                    family.suffixes.extend(suffix(name));
                }
                _ => {}
            }
        }
        family
    }

    pub fn installed(python: &Python) -> Self {
        let own = python.packages.iter().map(|(name, package)| (name, &package.version));
        // conda's C++ libraries, such as libcudf, are no Python packages.
        let libraries = python
            .conda_packages
            .iter()
            .filter(|(name, _)| name.starts_with("lib") && !python.packages.contains_key(*name));
        let mut family =
            Self::among(own.chain(libraries).map(|(name, version)| (name.as_str(), version.as_str())));
        if family.suffixes.is_empty() && !(family.packages.is_empty() && family.cupys.is_empty()) {
            family.suffixes.extend(
                python.conda_packages.get("cuda-version").and_then(|version| version.parse::<Cuda>().ok()),
            );
        }
        family
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.packages.iter().any(|(name, _)| member(name).or(module(name)) == Some(wanted))
            || (wanted == "cupy" && !self.cupys.is_empty())
    }

    /// The release of cuML or cuDF, which outranks that of a stray library.
    pub fn release(&self) -> Option<Release> {
        let of = |wanted| self.packages.iter().find(|(name, _)| member(name) == Some(wanted));
        Accelerator::all()
            .rev()
            .find_map(|accelerator| of(accelerator.package()?))
            .or(self.packages.first())
            .and_then(|(_, version)| Release::of_version(version))
    }

    pub fn describe(&self) -> String {
        let is_mixed = self.suffixes.len() > 1 || self.releases.len() > 1;
        let all = is_mixed || !self.packages.iter().any(|(name, _)| is_accelerator(name));
        let shown = self
            .packages
            .iter()
            .filter(|(name, _)| all || is_accelerator(name))
            .map(|(name, version)| format!("{name} {version}"));
        shown.chain(self.cupys.iter().filter(|_| all).cloned()).collect::<Vec<_>>().join(", ")
    }
}

/// The suffix of the CUDA libraries that are there for another's sake, such as PyTorch's.
/// NCCL counts only where an install would write over it.
pub fn library_suffix<'a>(
    python: &Python,
    requested: impl Iterator<Item = &'a Requirement>,
    in_place: bool,
) -> Option<Cuda> {
    let of_runtime = |name: &str, version: &str| {
        (name.starts_with("nvidia-cuda-runtime") || (in_place && is_nccl(name)))
            .then(|| suffix(name).or_else(|| version.parse().ok()))?
    };
    let installed = python.packages.iter().filter_map(|(name, package)| of_runtime(name, &package.version));
    let to_come =
        requested.filter(|wanted| wanted.applies(python, &[]) && !python.has(wanted)).filter_map(|wanted| {
            let is_old_torch = wanted.name == "torch" && !wanted.overlaps(&TABLE.torch.cu13);
            of_runtime(&wanted.name, &wanted.version().unwrap_or_default())
                .or(is_old_torch.then_some(Cuda::Cu12))
        });
    to_come.max().or(installed.max())
}
