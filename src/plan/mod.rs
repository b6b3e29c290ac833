//! From facts to a `Plan`, with a reason for each choice. Nothing here touches the system.

mod decided;
mod device;
pub mod family;
mod fit;
mod fixed;
pub mod flaws;
mod packages;
mod stack;
pub mod table;
#[cfg(test)]
mod tests;

use anyhow::Result;
pub use decided::{Choice, Device, Packages, Plan, Rejected};
pub use device::{unsupported_gpus, unsupported_platform};
pub use fit::newest_build;
pub use stack::DECISIVE;

use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::options::EnvOptions;
use crate::config::values::DeviceChoice;
use crate::discover::gpu::Hardware;
use crate::discover::python::Python;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::lock::Lock;
use crate::discover::script::requirements::Requested;
use crate::discover::script::{KNOWN_IMPORTS, Needs, package_of};

pub struct Facts<'a> {
    pub options: &'a EnvOptions,
    /// Who set an option, in words.
    pub origin: &'a dyn Fn(&str) -> String,
    pub hardware: &'a Hardware,
    /// With the packages that the run may see.
    pub python: &'a Python,
    pub needs: &'a Needs,
    pub requested: &'a Requested,
    pub lock: Option<&'a Lock>,
    /// Whether `--cuda` stands in for the GPU of another machine.
    pub for_elsewhere: bool,
    /// Whether the environment is only being prepared.
    pub installing: bool,
    /// Whether the run stays on the CPU to forecast a GPU's.
    pub forecasts: bool,
    /// Whether it is `compare` that asks for the GPU.
    pub compares: bool,
    pub rejected: &'a [Rejected],
}

impl Facts<'_> {
    /// The requirements that have to be met as they stand. A project that pins RAPIDS has chosen its release.
    fn binding(&self) -> impl Iterator<Item = &Requirement> {
        let of_project = self.requested.preferred.iter().filter(|pin| family::fixes_build(&pin.name));
        self.requested.named.iter().chain(of_project).filter(|wanted| wanted.applies(self.python, &[]))
    }

    /// Those that give way to RAPIDS, as installed packages do.
    fn preferred(&self) -> impl Iterator<Item = &Requirement> {
        self.requested
            .preferred
            .iter()
            .filter(|pin| !family::fixes_build(&pin.name) && pin.applies(self.python, &[]))
    }

    /// A package as the user has it, or as their project's files do.
    pub fn users_version(&self, name: &str) -> String {
        match self.preferred().find(|pin| pin.name == name && !self.python.has(pin)) {
            Some(pin) => pin.as_constraint().unwrap_or_default().replace("==", " "),
            None => format!("{name} {}", self.python.version_of(name).unwrap_or_default()),
        }
    }
}

pub fn resolve(facts: &Facts) -> Result<Plan> {
    let mut plan = Plan::default();
    let (accelerators, reason) = accelerators(facts);
    let mut wanted: Vec<_> = accelerators.iter().map(|accelerator| accelerator.package()).collect();
    wanted.extend(family::gpu_modules().filter(|module| facts.needs.imports.contains(*module)));
    wanted.sort_unstable();
    wanted.dedup();
    let names: Vec<_> = accelerators.iter().map(ToString::to_string).collect();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let stack = match device::choose(facts, !wanted.is_empty(), &mut plan)? {
        Device::Cpu if facts.forecasts => {
            plan.choose("forecast for", names, reason);
            plan.foreseen = accelerators;
            None
        }
        Device::Cpu => None,
        Device::Gpu => {
            plan.choose("accelerators", names, reason);
            plan.accelerators = accelerators;
            Some(stack::choose(facts, &wanted, &mut plan)?)
        }
    };
    plan.packages = packages::packages(facts, stack.as_ref(), &mut plan.warnings)?;
    let is_users = |name: &&String| {
        let is_pinned = facts.preferred().any(|pin| pin.name == **name && plan.packages.rules_out(pin));
        is_pinned || facts.python.packages.contains_key(*name)
    };
    plan.will_shadow =
        plan.packages.replaces.iter().filter(is_users).map(|name| facts.users_version(name)).collect();
    if let Some(stack) = stack.filter(|_| facts.lock.is_none()) {
        let flaws = flaws::of_installed(facts.python, &stack.capabilities, &wanted);
        let is_mended = |flaw: &flaws::Flaw| {
            flaw.package.as_ref().is_some_and(|name| plan.packages.replaces.contains(name))
        };
        let lasting: Vec<_> = flaws
            .iter()
            .filter(|flaw| !is_mended(flaw))
            .map(|flaw| format!("{}. To mend it: {}", flaw.detail, flaw.fix))
            .collect();
        plan.warnings.extend(lasting);
    }
    Ok(plan)
}

/// An import of the script's whose package needs the accelerator's library, directly or not.
fn library_that_uses<'a>(facts: &Facts<'a>, accelerator: Accelerator) -> Option<&'a str> {
    let wanted = package_of(&accelerator.row().imports[0]);
    let uses_it = |module: &&String| {
        let needed = facts.python.closure(Requirement::parse(&package_of(module)));
        needed.contains(&wanted) || accelerator.row().used_by.contains(module)
    };
    facts.needs.imports.iter().find(uses_it).map(String::as_str)
}

/// The accelerators that the imports call for, and why.
fn accelerators(facts: &Facts) -> (Vec<Accelerator>, String) {
    let (needs, all) = (facts.needs, facts.options.accel.candidates());
    if facts.options.accel != AccelChoice::Auto {
        return (all, (facts.origin)("accel"));
    } else if let Some(why) = &needs.hidden {
        return (all, format!("all, since {why}"));
    }
    let triggers = all.iter().flat_map(|accelerator| {
        accelerator.row().imports.iter().map(move |module| (module.as_str(), *accelerator))
    });
    let (modules, mut chosen): (Vec<_>, Vec<_>) =
        triggers.filter(|(module, _)| needs.imports.contains(*module)).unzip();
    chosen.dedup();
    if !chosen.is_empty() {
        let mut reason = format!("the script imports {}", modules.join(", "));
        for accelerator in all.iter().filter(|one| !one.row().used_by.is_empty()) {
            if let Some(library) =
                library_that_uses(facts, *accelerator).filter(|_| !chosen.contains(accelerator))
            {
                reason += &format!(", and {library} uses {}", accelerator.row().imports[0]);
                chosen.push(*accelerator);
            }
        }
        chosen.sort();
        return (chosen, reason);
    }
    let is_native = |module: &&String| family::gpu_modules().any(|known| known == *module);
    let why =
        match needs.imports.iter().find(|module| !KNOWN_IMPORTS.iter().any(|(known, _)| known == module)) {
            _ if needs.imports.iter().any(|module| is_native(&module)) => {
                return (Vec::new(), "the script uses the GPU libraries itself".to_owned());
            }
            Some(module) => format!("{module} may use what they accelerate"),
            None if needs.starts_processes => "the script starts other programs".to_owned(),
            None if facts.options.device == DeviceChoice::Gpu => {
                format!("{} asks for the GPU", (facts.origin)("device"))
            }
            None => return (Vec::new(), String::new()),
        };
    (all, format!("all, since {why}"))
}
