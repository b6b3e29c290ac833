//! The RAPIDS that the user has installed, and what stands in its way.

use std::path::PathBuf;

use super::Check;
use crate::python::Python;
use crate::python::requirement::{allows, bounded};
use crate::resolve::Plan;
use crate::resolve::family::{self, Family};
use crate::resolve::table::TABLE;
use crate::support::{files, text};

/// `effective` is the environment that a run would use, where that is ready.
pub fn examine(python: &Python, plan: Option<&Plan>, effective: &Python) -> Vec<Check> {
    let family = Family::installed(python);
    let pip = |verb: &str, names: &[String]| {
        format!(
            "`{} -m pip {verb} {}`",
            text::quote(&text::lossy(&python.executable)),
            text::shell_line(names)
        )
    };
    let problem = |blocks, detail: String, fix: String| Check::problem("rapids", blocks, detail, fix);
    let mut checks = Vec::new();
    if !family.placeholders.is_empty() {
        checks.push(problem(
            false,
            format!("{}: a placeholder, not RAPIDS", family.placeholders.join(", ")),
            pip("uninstall -y", &family.placeholders),
        ));
    }
    if family.cupys.len() > 1 {
        checks.push(problem(
            true,
            format!("{} overwrite each other's files", family.cupys.join(" and ")),
            pip("uninstall -y", &family.cupys),
        ));
    } else if family.suffixes.len() > 1 || family.releases.len() > 1 {
        let all: Vec<_> =
            family.packages.iter().map(|(name, _)| name.clone()).chain(family.cupys.clone()).collect();
        let what = if family.suffixes.len() > 1 { "CUDA suffixes" } else { "releases" };
        checks.push(problem(
            family.suffixes.len() > 1,
            format!("mixed {what}: {}", family.describe()),
            pip("uninstall -y", &all),
        ));
    }
    if let Some((release, cuda)) =
        family.release().zip(family.suffixes.first()).filter(|_| family.has("cuml"))
    {
        for (name, cap) in TABLE.row(release).caps(*cuda) {
            if let Some(version) = python.version_of(&name).filter(|version| !allows(cap, version)) {
                let fix = pip("install", &[bounded(&name, cap)]);
                checks.push(problem(
                    false,
                    format!("cuML {release} is not known to work with {name} {version}"),
                    fix,
                ));
            }
        }
    }
    for (name, need) in
        python.all_dependencies().filter(|(name, _)| *name == "torch" || family::member(name).is_some())
    {
        if let Some(version) = python
            .version_of(&need.name)
            .filter(|_| !python.has(&need) && (name != "torch" || family::needs_gpu(&need.name)))
        {
            let fix = format!(
                "`accelrun --isolated SCRIPT`, or {}",
                pip("install", &Vec::from_iter(need.as_constraint()))
            );
            checks.push(problem(
                false,
                format!(
                    "{name} needs {}, and {version} is installed",
                    need.as_constraint().unwrap_or_default()
                ),
                fix,
            ));
        }
    }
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

fn shadowing_library() -> Option<PathBuf> {
    let has_it = |folder: &PathBuf| {
        files::entries(folder).any(|entry| text::lossy(entry.file_name()).starts_with("libnvJitLink.so"))
    };
    std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH")?).find(has_it)
}
