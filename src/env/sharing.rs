//! Finds a stored environment that was installed for other needs, and serves these too.

use super::store::{Entry, Manifest};
use super::{Provision, clash};
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{self, Python};
use crate::plan::family;

/// The entry's interpreter, if a run would get from it what it would get from an install of its own.
pub fn python_that_serves(provision: &Provision, entry: &Entry) -> Option<Python> {
    let (base, packages) = (provision.base, provision.packages());
    let is_comparable = |manifest: &&Manifest| {
        // Anything else installs quickly, and should be the newest that fits.
        let is_for_rapids = manifest.cuda.is_some() && (packages.exact || !packages.gpu_modules.is_empty());
        let has_same_base =
            manifest.base == base.executable && manifest.python_version == base.version().to_string();
        // Only an install tells what an unnamed package is, or brings a copied folder up to date.
        let is_copied = |wanted: &Requirement| !wanted.editable && wanted.folder().is_some();
        let can_be_checked = packages.unnamed.is_empty() && !packages.all_named().any(is_copied);
        (is_for_rapids || manifest.stands_in_for.contains_key(&provision.key()))
            // The same name and version can be another package on another index.
            && manifest.sources == provision.sources()
            && has_same_base
            && can_be_checked
            && (provision.options.isolated || manifest.lower == base.sites)
    };
    let manifest = entry.manifest.as_ref().filter(is_comparable)?;
    let python =
        python::inspect(&entry.python(), provision.cache()).ok().filter(|it| manifest.describes(it))?;
    let serves = if packages.exact {
        has_the_pins(provision, &python)
    } else {
        meets_the_plan(provision, manifest, &python)
    };
    serves.then_some(python)
}

fn has_the_pins(provision: &Provision, python: &Python) -> bool {
    let (base, pins) = (provision.base, &provision.packages().roots);
    let is_expected = |name: &String| {
        let is_users = base.version_of(name) == python.version_of(name);
        pins.iter().any(|pin| pin.name == *name) || is_users || family::needs_gpu(name) || name == "accelrun"
    };
    pins.iter().all(|pin| python.has(pin)) && python.packages.keys().all(is_expected)
}

fn meets_the_plan(provision: &Provision, manifest: &Manifest, python: &Python) -> bool {
    let (base, packages) = (provision.base, provision.packages());
    let bounds = Vec::from_iter(packages.bounds());
    let of_rapids = manifest.installed.keys().filter(|name| family::needs_gpu(name));
    let of_rapids = of_rapids.filter_map(|name| Requirement::parse(name).ok());
    let needed = python.closure(packages.roots.iter().cloned().chain(of_rapids));
    let needs = python
        .all_dependencies()
        .filter(|(name, need)| needed.contains(*name) && !clash::is_excused(provision, name, need))
        .map(|(_, need)| need);
    let needs = Vec::from_iter(needs.chain(bounds.iter().cloned()));
    // One of the user's packages may be hidden only where it would not do.
    let must_be_hidden = |name: &String| {
        let is_unfit = needs.iter().any(|need| need.name == *name && !base.has(need));
        is_unfit || packages.replaces.contains(name) || family::needs_gpu(name)
    };
    let holds = |need: &Requirement| python.version_of(&need.name).is_none() || family::serves(python, need);
    manifest.isolated == provision.options.isolated
        && packages.all_named().all(|wanted| python.satisfies(wanted))
        && needed.iter().all(|name| python.packages.contains_key(name))
        && needs.iter().all(holds)
        && manifest.installed.keys().all(|name| needed.contains(name))
        && clash::shadowed(base, python).iter().all(|change| must_be_hidden(&change.package))
        && clash::declared(provision, python).is_empty()
}
