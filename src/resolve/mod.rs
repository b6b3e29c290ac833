//! From facts to a `Plan`, with a reason for each choice. Nothing here touches the system.

pub mod accelerator;
mod device;
pub mod family;

mod fit;
mod fixed;
mod packages;
mod plan;
mod stack;
pub mod table;
#[cfg(test)]
mod tests;

use anyhow::Result;
pub use device::{unsupported_gpus, unsupported_platform};
pub use fit::newest_build;
pub use plan::{Accelerator, Choice, Device, Order, Plan};
pub use stack::DECISIVE;

use crate::gpu::Hardware;
use crate::python::Python;
use crate::script::Needs;
use crate::script::lock::Lock;
use crate::script::requirements::Requested;
use crate::settings::options::EnvOptions;
use crate::settings::values::{AccelChoice, DeviceChoice};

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
    /// Whether the environment is only being prepared, perhaps for another machine.
    pub installing: bool,
}

pub fn resolve(facts: &Facts) -> Result<Plan> {
    let mut plan = Plan::default();
    let (accelerators, reason) = accelerators(facts);
    let mut wanted: Vec<_> = accelerators.iter().map(|accelerator| accelerator.package()).collect();
    wanted
        .extend(["cudf", "cuml", "cupy"].into_iter().filter(|module| facts.needs.imports.contains(*module)));
    wanted.sort_unstable();
    wanted.dedup();
    let stack = match device::choose(facts, !wanted.is_empty(), &mut plan)? {
        Device::Cpu => None,
        Device::Gpu => {
            let names: Vec<_> = accelerators.iter().map(ToString::to_string).collect();
            plan.choose(
                "accelerators",
                if names.is_empty() { "none".to_owned() } else { names.join(", ") },
                reason,
            );
            plan.accelerators = accelerators;
            Some(stack::choose(facts, &wanted, &mut plan)?)
        }
    };
    plan.order = packages::order(facts, stack.as_ref(), &mut plan.warnings)?;
    Ok(plan)
}

/// The accelerators that the imports call for, and why.
fn accelerators(facts: &Facts) -> (Vec<Accelerator>, String) {
    use Accelerator::{Cudf, Cuml};
    let needs = facts.needs;
    match facts.options.accel {
        AccelChoice::Cuml => return (vec![Cuml], (facts.origin)("accel")),
        AccelChoice::Cudf => return (vec![Cudf], (facts.origin)("accel")),
        AccelChoice::Both => return (vec![Cudf, Cuml], (facts.origin)("accel")),
        AccelChoice::Auto => {}
    }
    if let Some(why) = &needs.hidden {
        return (vec![Cudf, Cuml], format!("both, since {why}"));
    }
    let triggers = [("pandas", Cudf), ("sklearn", Cuml), ("umap", Cuml), ("hdbscan", Cuml)];
    let (modules, mut chosen): (Vec<_>, Vec<_>) =
        triggers.into_iter().filter(|(module, _)| needs.imports.contains(*module)).unzip();
    chosen.dedup();
    if !chosen.is_empty() {
        return (chosen, format!("the script imports {}", modules.join(", ")));
    }
    let is_native = |module: &&String| ["cudf", "cuml", "cupy"].contains(&module.as_str());
    let why = match needs.imports.iter().find(|module| packages::known(module).is_none()) {
        _ if needs.imports.iter().any(|module| is_native(&module)) => {
            return (Vec::new(), "the script uses the GPU libraries itself".to_owned());
        }
        Some(module) => format!("{module} may use pandas or scikit-learn"),
        None if needs.starts_processes => "the script starts other programs".to_owned(),
        None if facts.options.device == DeviceChoice::Gpu => {
            format!("{} asks for the GPU", (facts.origin)("device"))
        }
        None => return (Vec::new(), String::new()),
    };
    (vec![Cudf, Cuml], format!("both, since {why}"))
}
