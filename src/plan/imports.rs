//! Which accelerators a script's imports call for.

use super::Facts;
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::values::DeviceChoice;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::{KNOWN_IMPORTS, package_of};

/// The accelerators, and why.
pub(super) fn accelerators(facts: &Facts) -> (Vec<Accelerator>, String) {
    let needs = facts.needs;
    if let AccelChoice::Only(named) = &facts.options.accel {
        return (named.clone(), (facts.origin)("accel"));
    }
    let triggers = Accelerator::all().flat_map(|accelerator| {
        accelerator.row().imports.iter().map(move |module| (module.as_str(), accelerator))
    });
    let mut triggers: Vec<_> = triggers.filter(|(module, _)| needs.imports.contains(*module)).collect();
    let all = |why: &str| {
        let is_imported = |one: &Accelerator| triggers.iter().any(|(_, imported)| imported == one);
        let chosen = Accelerator::all().filter(|one| is_imported(one) || costs_nothing_more(facts, *one));
        (chosen.collect(), format!("all, since {why}"))
    };
    if let Some(why) = &needs.hidden {
        return all(why);
    }
    if triggers.is_empty() {
        let is_native = |module: &String| Accelerator::gpu_modules().any(|known| known == module);
        let is_unknown = |module: &&String| !KNOWN_IMPORTS.iter().any(|(known, _)| known == module);
        return match needs.imports.iter().find(is_unknown) {
            _ if needs.imports.iter().any(is_native) => {
                (Vec::new(), "the script uses the GPU libraries itself".to_owned())
            }
            Some(module) => all(&format!("{module} may use what they accelerate")),
            None if needs.starts_processes => all("the script starts other programs"),
            None if facts.options.device == DeviceChoice::Gpu => {
                all(&format!("{} is set to gpu", (facts.origin)("device")))
            }
            None => (Vec::new(), String::new()),
        };
    }
    if triggers.iter().any(|(_, accelerator)| accelerator.row().optional) {
        triggers.retain(|(module, accelerator)| !uses_only_helpers(facts, module, *accelerator));
    }
    let (modules, mut chosen): (Vec<_>, Vec<_>) = triggers.into_iter().unzip();
    chosen.dedup();
    let mut reason = format!("the script imports {}", modules.join(", "));
    for accelerator in Accelerator::all().filter(|one| !one.row().used_by.is_empty()) {
        if let Some(library) =
            library_that_uses(facts, accelerator).filter(|_| !chosen.contains(&accelerator))
        {
            reason += &format!(", and {library} uses {}", accelerator.row().imports[0]);
            chosen.push(accelerator);
        }
    }
    chosen.sort();
    (chosen, reason)
}

/// Those among them that would change the script's answers, each with why.
pub(super) fn unfit(facts: &Facts, accelerators: &[Accelerator]) -> Vec<(Accelerator, String)> {
    const WHY: &str =
        "the script has its own kind of DataFrame or Series, which would lose its type on the GPU";
    let for_pandas = Accelerator::for_import("pandas").filter(|one| accelerators.contains(one));
    Vec::from_iter(for_pandas.filter(|_| facts.needs.subclasses_a_frame).map(|one| (one, WHY.to_owned())))
}

/// Where the imports are not known, an optional accelerator is chosen only if it needs no install.
fn costs_nothing_more(facts: &Facts, accelerator: Accelerator) -> bool {
    let (row, python) = (accelerator.row(), facts.python);
    let is_there = |module: &String| {
        python.modules.contains(module)
            || facts.requested.all_named().any(|wanted| wanted.name == package_of(module))
    };
    !row.optional || (is_there(&row.imports[0]) && row.package.iter().all(is_there))
}

/// Whether all that the script imports from a library are modules with nothing to accelerate.
fn uses_only_helpers(facts: &Facts, library: &str, accelerator: Accelerator) -> bool {
    let prefix = format!("{library}.");
    let mut used = facts.needs.submodules.iter().filter(|name| name.starts_with(&prefix)).peekable();
    used.peek().is_some() && used.all(|name| accelerator.row().helpers.contains(name))
}

/// An import of the script's whose package needs the accelerator's library, directly or not.
fn library_that_uses<'a>(facts: &Facts<'a>, accelerator: Accelerator) -> Option<&'a str> {
    let library = &accelerator.row().imports[0];
    let uses_it = |module: &&String| {
        let needed = facts.python.closure(Requirement::parse(&package_of(module)));
        *module != library
            && !accelerator.row().helpers.contains(module)
            && (needed.contains(&package_of(library)) || accelerator.row().used_by.contains(module))
    };
    facts.needs.imports.iter().find(uses_it).map(String::as_str)
}
