//! The RAPIDS that the user has installed, and what stands in its way.

use std::path::PathBuf;

use super::Check;
use crate::config::accelerators::Accelerator;
use crate::discover::gpu::MajorMinor;
use crate::discover::python::Python;
use crate::plan::family::Family;
use crate::plan::{Plan, flaws};
use crate::run::prepare::Prepared;
use crate::support::{files, text};

/// `effective` is the environment that a run would use, where that is ready.
pub fn examine(
    python: &Python,
    capabilities: &[MajorMinor],
    plan: Option<&Plan>,
    effective: &Python,
) -> Vec<Check> {
    let family = Family::installed(python);
    let flaws =
        flaws::of_installed(python, capabilities, &Vec::from_iter(Accelerator::gpu_modules())).into_iter();
    let mut checks: Vec<_> =
        flaws.map(|flaw| Check::problem("rapids", flaw.blocks, flaw.detail, flaw.fix)).collect();
    if checks.is_empty() {
        let found = if family.packages.is_empty() {
            "none in your environment".to_owned()
        } else {
            family.describe()
        };
        checks.push(Check::ok("rapids", found));
    }
    let uses_wheels = plan.is_none_or(|plan| plan.cuda.is_some())
        && !effective
            .packages
            .values()
            .any(|package| package.conda && package.location.join("cudf").exists());
    checks.extend(shadowing_library().filter(|_| uses_wheels).map(|folder| {
        let list = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let rest = std::env::join_paths(std::env::split_paths(&list).filter(|entry| *entry != folder))
            .unwrap_or_default();
        let detail = format!(
            "LD_LIBRARY_PATH has a libnvJitLink in {}, which can shadow the one that RAPIDS brings",
            folder.display()
        );
        Check::problem(
            "libraries",
            false,
            detail,
            format!("`export LD_LIBRARY_PATH={}`", text::quote(&text::lossy(rest))),
        )
    }));
    checks
}

/// For each optional accelerator whose library the user has: whether a script that imports it gets the GPU.
pub fn optional_accelerators(prepared: &Prepared) -> Vec<Check> {
    let python = &prepared.base;
    let check = |accelerator: Accelerator| {
        let (name, library) = (accelerator.into(), &accelerator.row().imports[0]);
        let plan = python.modules.contains(library).then(|| prepared.plan_for_import(library).ok())??;
        let obstacle = plan.obstacles(python, false).into_iter().find(|(other, _)| *other == accelerator);
        let cpu_build = format!("{library}-cpu");
        Some(match obstacle {
            Some((_, why)) => {
                Check::problem(name, false, why, "until that is mended, its calls run on the CPU")
            }
            None if python.packages.contains_key(&cpu_build) => {
                let fix = format!(
                    "{}, then {}",
                    python.pip_command("uninstall", &[cpu_build]),
                    python.pip_command("install", std::slice::from_ref(library))
                );
                Check::problem(name, false, format!("this build of {library} has no GPU code"), fix)
            }
            None if plan.accelerators.contains(&accelerator) => {
                Check::ok(name, format!("{library} {} can use the GPU", python.version_of(library)?))
            }
            None => return None,
        })
    };
    Accelerator::all().filter(|accelerator| accelerator.row().optional).filter_map(check).collect()
}

fn shadowing_library() -> Option<PathBuf> {
    let has_it = |folder: &PathBuf| {
        files::entries(folder).any(|entry| text::lossy(entry.file_name()).starts_with("libnvJitLink.so"))
    };
    std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH")?).find(has_it)
}
