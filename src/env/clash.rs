//! What an upper layer does to the packages below it.

use std::path::Path;
use std::time::Duration;

use super::{Provision, Shadowed};
use crate::discover::python::Python;
use crate::discover::python::requirement::Requirement;
use crate::plan::family;
use crate::support::command;

/// A package of the user's that worked, and would not under the layer.
pub struct Clash {
    pub package: String,
    /// The requirement of its own that the layer breaks, if it declares one.
    pub broken: Option<Requirement>,
    pub description: String,
}

pub fn shadowed(base: &Python, layered: &Python) -> Vec<Shadowed> {
    let change = |(name, yours): (&String, &crate::discover::python::Package)| {
        let used = layered.version_of(name).filter(|used| *used != yours.version)?;
        Some(Shadowed { package: name.clone(), yours: yours.version.clone(), used: used.to_owned() })
    };
    base.packages.iter().filter_map(change).collect()
}

fn is_untouched(name: &str, base: &Python, layered: &Python) -> bool {
    base.version_of(name) == layered.version_of(name)
}

/// Whether a requirement of the user's own project has to give way, to RAPIDS or to a lock.
/// `uv add` writes the newest version as the floor, whatever the code needs.
pub fn is_excused(provision: &Provision, package: &str, need: &Requirement) -> bool {
    let packages = provision.packages();
    provision.base.packages.get(package).is_some_and(|package| package.editable)
        && (packages.exact || packages.rules_out(need))
}

pub fn declared(provision: &Provision, layered: &Python) -> Vec<Clash> {
    let base = provision.base;
    let broken = base.all_dependencies().filter(|(name, need)| {
        is_untouched(name, base, layered)
            && base.has(need)
            && !family::serves(layered, need)
            && !is_excused(provision, name, need)
    });
    broken
        .map(|(name, need)| Clash {
            description: format!(
                "your {name} needs {need}, and this run needs {} {}",
                need.name,
                layered.version_of(&need.name).unwrap_or_default()
            ),
            package: name.to_owned(),
            broken: Some(need),
        })
        .collect()
}

/// Extensions built for NumPy 1 break under NumPy 2 without declaring so: only an import shows it.
pub fn undeclared(base: &Python, layered: &Python) -> Vec<Clash> {
    if !shadowed(base, layered).iter().any(|change| change.package == "numpy" && change.is_major()) {
        return Vec::new();
    }
    let imports = |python: &Path, package: &str| {
        let check = duct::cmd!(python, "-c", include_str!("import_extensions.py"), package);
        command::ask(&check, Duration::from_secs(120)).is_ok_and(|answer| answer.succeeded())
    };
    let mut users: Vec<_> = base
        .all_dependencies()
        .filter(|(name, need)| need.name == "numpy" && is_untouched(name, base, layered))
        .map(|(name, _)| name)
        .collect();
    users.dedup();
    let broken = users
        .into_iter()
        .filter(|name| !imports(&layered.executable, name) && imports(&base.executable, name));
    let version = layered.version_of("numpy").unwrap_or_default();
    broken
        .map(|name| Clash {
            package: name.to_owned(),
            broken: None,
            description: format!("your {name} does not import under NumPy {version}, which this run needs"),
        })
        .collect()
}
