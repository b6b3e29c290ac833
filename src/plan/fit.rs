//! What stands against a build of RAPIDS: the driver, the GPUs, Python, or the user's requirements.

use std::collections::BTreeSet;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;

use super::table::{ReleaseRow, TABLE};
use super::{DECISIVE, Facts, Plan, device, family};
use crate::config::values::{Cuda, Release};
use crate::discover::gpu::{Gpus, MajorMinor};
use crate::discover::python::requirement::{Requirement, allows, bounded};
use crate::support::error::refusal;

/// What the GPUs here allow. Unknown allows everything.
#[derive(Default)]
pub(super) struct Machine {
    driver: Option<MajorMinor>,
    pub capabilities: Vec<MajorMinor>,
}

pub(super) fn machine(facts: &Facts, plan: &Plan) -> Machine {
    // The driver sets no limit for another machine, or where NVIDIA's compatibility package may be in use.
    let is_unchecked = facts.for_elsewhere && facts.installing;
    let trusts_driver = facts.options.cuda.is_some() && facts.options.skip_cuda_check;
    if is_unchecked {
        return Machine::default();
    }
    let others = facts
        .hardware
        .gpus()
        .into_iter()
        .flat_map(|gpus| &gpus.perhaps_visible)
        .filter(|gpu| device::is_supported(gpu));
    Machine {
        driver: plan.driver.as_ref().filter(|_| !trusts_driver).and_then(|driver| driver.parse().ok()),
        capabilities: plan.gpus.iter().chain(others).filter_map(|gpu| gpu.compute_capability).collect(),
    }
}

pub(super) struct Objection {
    /// How many checks the candidate had passed.
    pub stage: u8,
    /// How much the user would have to change: the number of pins, and of decisive ones among them.
    pub cost: (usize, usize),
    pub message: String,
    pub hint: String,
}

fn object(stage: u8, message: String, hint: impl Into<String>) -> Option<Objection> {
    Some(Objection { stage, cost: (0, 0), message, hint: hint.into() })
}

impl Machine {
    pub(super) fn objection(&self, cuda: Cuda, row: &ReleaseRow) -> Option<Objection> {
        let Some(needed) = row.drivers.get(&cuda) else {
            return object(
                0,
                format!("RAPIDS {} has no {cuda} build", row.version),
                "choose another --rapids or --cuda",
            );
        };
        let range = TABLE.capabilities.get(&cuda)?;
        if let Some(level) = self
            .capabilities
            .iter()
            .find(|level| **level < range.lowest || range.below.is_some_and(|below| **level >= below))
        {
            return object(
                1,
                format!("{cuda} has no code for compute capability {level}"),
                "choose another CUDA version with --cuda",
            );
        }
        let driver = self.driver.filter(|driver| driver < needed)?;
        let (stage, needed) =
            (2 + u8::from(*needed == TABLE.lowest_driver()), needed.to_string().replace(".0", ""));
        object(
            stage,
            format!("RAPIDS {} with {cuda} needs driver {needed}, and this one is {driver}", row.version),
            format!(
                "update the NVIDIA driver. If NVIDIA's compatibility package (cuda-compat) is in use, pass --cuda {cuda} --skip-cuda-check"
            ),
        )
    }
}

pub(super) fn package_objection(
    facts: &Facts,
    cuda: Cuda,
    row: &ReleaseRow,
    modules: &[&str],
) -> Option<Objection> {
    let (python, (oldest, newest)) = (facts.python, row.python);
    let version = python.minor_version().parse::<MajorMinor>().ok()?;
    let choose_python = format!("choose another with `--python {}`", oldest.max(MajorMinor(3, 12)));
    if python.free_threaded || python.markers.implementation_name() != "cpython" {
        return object(
            4,
            "RAPIDS has wheels for the standard build of CPython alone".to_owned(),
            choose_python,
        );
    }
    if version < oldest || version > newest {
        let newest = newest.min(TABLE.newest().python.1);
        return object(
            4,
            format!("RAPIDS {} needs Python {oldest} to {newest}, and this is {version}", row.version),
            choose_python,
        );
    }
    let conflicts = conflicts(facts, cuda, row).into_iter().filter(|(wanted, _)| {
        family::member(&wanted.name).is_some() || family::is_bounded(&wanted.name, modules)
    });
    let (pins, bounds): (Vec<_>, Vec<_>) = conflicts.unzip();
    let decisive = pins.iter().filter(|wanted| DECISIVE.contains(&wanted.name.as_str())).count();
    let asked: Vec<_> = pins.iter().map(ToString::to_string).collect();
    let (asked, bounds) = (asked.join(" and "), bounds.join(" and "));
    (!pins.is_empty()).then(|| Objection {
        stage: 5,
        cost: (pins.len(), decisive),
        message: format!("RAPIDS {} needs {bounds}, and you ask for {asked}", row.version),
        hint: format!("no release needs fewer changes: ask for {bounds} instead"),
    })
}

/// The user's binding requirements that a release does not take, each with what it takes.
pub(super) fn conflicts<'a>(
    facts: &'a Facts,
    cuda: Cuda,
    row: &ReleaseRow,
) -> Vec<(&'a Requirement, String)> {
    let own = format!("=={}.*", row.version).parse().unwrap_or_default();
    let asked = facts
        .binding()
        .chain(facts.requested.constraints.iter().filter(|wanted| wanted.applies(facts.python, &[])));
    let conflict = |wanted: &'a Requirement| {
        let bounds =
            row.all_bounds(cuda).filter(|(name, _)| *name == wanted.name).map(|(_, versions)| versions);
        let bounds: VersionSpecifiers = bounds
            .chain(family::member(&wanted.name).map(|_| &own))
            .flat_map(|bound| bound.iter().cloned())
            .collect();
        (!wanted.overlaps(&bounds)).then(|| (wanted, bounded(&wanted.name, &bounds)))
    };
    asked.filter_map(conflict).collect()
}

/// The user's packages that this release does not take, whether they are installed or in a project's files.
pub(super) fn replaced(facts: &Facts, cuda: Cuda, row: &ReleaseRow) -> Vec<String> {
    let imports = &facts.needs.imports;
    let is_brought = |name: &str| family::optional_import(name).is_none_or(|module| imports.contains(module));
    let misfits =
        |name: &str, bound| match facts.preferred().find(|pin| pin.name == name && !facts.python.has(pin)) {
            Some(pin) => !pin.overlaps(bound),
            None => facts.python.version_of(name).is_some_and(|version| !allows(bound, version)),
        };
    let names = row.all_bounds(cuda).filter(|(name, bound)| is_brought(name) && misfits(name, bound));
    names.map(|(name, _)| name).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The newest build for a place that brings its own Python: a conda environment, or an image.
/// `cuda` stands in for GPUs that are elsewhere.
pub fn newest_build(
    cuda: Option<Cuda>,
    release: Option<Release>,
    gpus: Option<&Gpus>,
) -> Result<(Cuda, ReleaseRow)> {
    let machine = match (cuda, gpus) {
        (Some(_), _) => Machine::default(),
        (None, Some(gpus)) => Machine {
            driver: gpus.driver.as_ref().and_then(|driver| driver.parse().ok()),
            capabilities: gpus.visible.iter().filter_map(|gpu| gpu.compute_capability).collect(),
        },
        (None, None) => {
            let hint = "name the CUDA of the machine that will run it: --cuda cu12 fits most";
            return Err(refusal("there is no GPU here to choose a build of RAPIDS for", hint));
        }
    };
    let fitting = |row: ReleaseRow| {
        let mut suffixes =
            Cuda::ALL.into_iter().rev().filter(|suffix| cuda.is_none_or(|asked| asked == *suffix));
        Some((suffixes.find(|suffix| machine.objection(*suffix, &row).is_none())?, row))
    };
    TABLE.rows_for(release).into_iter().find_map(fitting).ok_or_else(|| {
        refusal(
            "no build of RAPIDS fits",
            "choose another --rapids or --cuda; `accelrun doctor` checks the GPU",
        )
    })
}
