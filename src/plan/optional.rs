//! The optional accelerators, which never stop a run and never change the user's version of their library.

use anyhow::Result;
use pep440_rs::VersionSpecifiers;

use super::family::{self, Family};
use super::table::{ReleaseRow, TABLE};
use super::{Device, Facts, Plan, device, plan_for};
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::values::Cuda;
use crate::discover::gpu::MajorMinor;
use crate::discover::python::Python;
use crate::discover::python::requirement::{Requirement, allows, bounded};

/// Why an accelerator with a package of its own can't join the others, if it can't.
pub(super) fn objection(
    facts: &Facts,
    engine: Accelerator,
    others: &[Accelerator],
) -> Result<Option<String>> {
    if device::choose(facts, true, &mut Plan::default())? == Device::Cpu {
        let fits_none = facts.forecasts && TABLE.rows.iter().all(|row| misfit(facts, engine, row).is_some());
        return Ok(misfit(facts, engine, TABLE.newest()).filter(|_| fits_none));
    }
    let plan =
        |accelerators: &[Accelerator]| plan_for(facts, accelerators.to_vec(), String::new(), Vec::new());
    let without = plan(others)?;
    // Unless it is named, it has no say in the release that the others get.
    let release = without.release.filter(|_| facts.options.accel == AccelChoice::Auto);
    if let Some(why) = release.and_then(|release| misfit(facts, engine, &TABLE.row(release))) {
        return Ok(Some(why));
    }
    Ok(match plan(&[others, &[engine]].concat()) {
        Err(refusal) => Some(refusal.to_string()),
        Ok(with) if with.installs_optional() => facts.extras_refused.map(|why| format!("{engine} {why}")),
        Ok(_) => None,
    })
}

/// Why this release's build of the accelerator does not take the user's version of its library.
pub(super) fn misfit(facts: &Facts, engine: Accelerator, row: &ReleaseRow) -> Option<String> {
    let (library, release) = (&engine.row().imports[0], row.version);
    if !TABLE.knows(release) && Family::installed(facts.python).has(engine.package()?) {
        return None;
    }
    let Some(versions) = row.engines.get(library) else {
        return Some(format!("accelrun knows of no {engine} for RAPIDS {release}"));
    };
    let theirs = version_outside(facts, library, versions)?;
    Some(format!("{engine} {release} needs {}, and you have {theirs}", bounded(library, versions)))
}

/// The library as the user has it or asks for it, where that is not among these versions.
fn version_outside(facts: &Facts, library: &str, versions: &VersionSpecifiers) -> Option<String> {
    let python = facts.python;
    let asked =
        facts.lock.into_iter().flat_map(|lock| &lock.pins).chain(facts.binding()).chain(facts.preferred());
    let asked: Vec<_> = asked
        .chain(&facts.requested.constraints)
        .filter(|pin| pin.name == library && !python.has(pin))
        .collect();
    match python.version_of(library) {
        _ if !asked.is_empty() => asked.iter().find(|pin| !pin.overlaps(versions)).map(ToString::to_string),
        Some(version) => (!allows(versions, version)).then(|| format!("{library} {version}")),
        None => python.modules.contains(library).then(|| format!("another build of {library}")),
    }
}

/// The newest CUDA that a driver runs.
pub(super) fn newest_cuda(driver: &str) -> Option<Cuda> {
    let driver: MajorMinor = driver.parse().ok()?;
    let needs = TABLE.rows.iter().flat_map(|row| &row.drivers);
    needs.filter(|(_, needed)| **needed <= driver).map(|(cuda, _)| *cuda).max()
}

/// The bounds that give a library with CUDA built in a wheel that this CUDA's driver runs.
pub(super) fn wheel_limits(facts: &Facts, cuda: Cuda, to_install: &[Requirement]) -> Vec<String> {
    let limits = TABLE.built_in.get(&cuda).into_iter().flatten().filter(|(name, versions)| {
        to_install.iter().any(|wanted| wanted.name == **name && wanted.url().is_none())
            && version_outside(facts, name, versions).is_none()
    });
    limits
        .filter(|_| facts.extras_refused.is_none())
        .map(|(name, versions)| bounded(name, versions))
        .collect()
}

impl Plan {
    /// Whether it installs anything that only an optional accelerator needs.
    pub fn installs_optional(&self) -> bool {
        self.packages.gpu_modules.iter().any(|module| Accelerator::engine_of(module).is_some())
    }

    /// The accelerators whose every call will fall back in this environment, and why.
    pub fn obstacles(&self, python: &Python, is_stock: bool) -> Vec<(Accelerator, String)> {
        let too_new = |accelerator: &Accelerator| {
            let (library, runs) = (&accelerator.row().imports[0], self.newest_cuda?);
            let needs = python.dependencies(python.packages.get(library)?, &[]);
            let built =
                needs.iter().filter_map(|need| family::suffix(&need.name)).find(|built| *built > runs)?;
            let older = TABLE.built_in.get(&runs).and_then(|libraries| libraries.get(library));
            let why = format!(
                "{library} {} is built for CUDA {}, which driver {} can't run. Update the driver{}",
                python.version_of(library)?,
                built.major(),
                self.driver.as_ref()?,
                older.map_or_else(String::new, |older| format!(
                    ", or pass --with '{}'",
                    bounded(library, older)
                ))
            );
            Some((*accelerator, why))
        };
        let optional = self.accelerators.iter().filter(|accelerator| accelerator.row().optional);
        let unfit = self.unfit.iter().filter(|_| !is_stock);
        optional.filter_map(too_new).chain(self.passed_over.iter().chain(unfit).cloned()).collect()
    }
}
