//! From facts to a `Plan`, with a reason for each choice. Nothing here touches the system.

mod decided;
mod device;
pub mod family;
mod fit;
mod fixed;
pub mod flaws;
mod imports;
mod optional;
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

use crate::config::accelerators::Accelerator;
use crate::config::options::EnvOptions;
use crate::config::values::DeviceChoice;
use crate::discover::gpu::{Hardware, MajorMinor};
use crate::discover::python::Python;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::lock::{self, Lock};
use crate::discover::script::requirements::Requested;
use crate::discover::script::{Needs, package_of};
use crate::support::error::refusal;

const OLDEST_PYTHON_OF_PROBE: MajorMinor = MajorMinor(3, 10);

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
    /// Whether calls may be rewritten even with no GPU, as under `--fastest`.
    pub rewrites_anywhere: bool,
    /// Whether it is `compare` that asks for the GPU.
    pub compares: bool,
    pub in_slurm_job: bool,
    pub rejected: &'a [Rejected],
    /// Whether RAPIDS is installed for all of the user's libraries, so that a project's scripts can share it.
    pub for_whole_project: bool,
    /// Why nothing may be installed for an optional accelerator, in words that follow its name.
    pub extras_refused: Option<&'a str>,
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

/// Whether the probe runs on this Python.
pub fn has_probe(python: &Python) -> bool {
    python.minor_version().parse::<MajorMinor>().is_ok_and(|version| version >= OLDEST_PYTHON_OF_PROBE)
}

pub fn resolve(facts: &Facts) -> Result<Plan> {
    check_lock_fits(facts)?;
    let (chosen, reason) = imports::accelerators(facts);
    let (engines, mut accelerators): (Vec<_>, Vec<_>) =
        chosen.into_iter().partition(|one| one.row().optional && one.package().is_some());
    let mut passed_over = Vec::new();
    for engine in engines {
        match optional::objection(facts, engine, &accelerators)? {
            Some(why) => passed_over.push((engine, why)),
            None => accelerators.push(engine),
        }
    }
    accelerators.sort();
    plan_for(facts, accelerators, reason, passed_over)
}

fn check_lock_fits(facts: &Facts) -> Result<()> {
    let own = lock::target_of(facts.python);
    let Some((lock, made_for)) = facts.lock.and_then(|lock| Some((lock, lock.made_for.as_ref()?))) else {
        return Ok(());
    };
    if *made_for == own {
        return Ok(());
    }
    let python = format!(" --python {}", facts.python.minor_version());
    Err(refusal(
        format!("the lock file is for {made_for}, and this is {own}"),
        format!(
            "name that Python with --python, or {}",
            fixed::how_to_write_again(lock, facts.options, None, &python)
        ),
    ))
}

fn plan_for(
    facts: &Facts,
    accelerators: Vec<Accelerator>,
    reason: String,
    passed_over: Vec<(Accelerator, String)>,
) -> Result<Plan> {
    let mut plan = Plan { passed_over, unfit: imports::unfit(facts, &accelerators), ..Plan::default() };
    let mut wanted: Vec<_> = accelerators.iter().filter_map(|accelerator| accelerator.package()).collect();
    wanted.extend(Accelerator::gpu_modules().filter(|module| facts.needs.imports.contains(*module)));
    if facts.for_whole_project && !wanted.is_empty() {
        let rows = Accelerator::all().map(Accelerator::row).filter(|row| !row.optional);
        let is_users = |name: &String| {
            facts.python.modules.contains(name)
                || facts.requested.all_named().any(|it| it.name == package_of(name))
        };
        wanted.extend(rows.filter(|row| is_users(&row.imports[0])).filter_map(|row| row.package.as_deref()));
    }
    wanted.sort_unstable();
    wanted.dedup();
    let names: Vec<_> = accelerators.iter().map(ToString::to_string).collect();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let stack = match device::choose(facts, !wanted.is_empty() || !accelerators.is_empty(), &mut plan)? {
        Device::Cpu if facts.forecasts => {
            plan.choose("forecast for", names, reason);
            plan.foreseen = accelerators;
            None
        }
        Device::Cpu => {
            let may_rewrite = facts.rewrites_anywhere
                && has_probe(facts.python)
                && facts.options.device != DeviceChoice::Cpu;
            plan.rewritten_on_cpu =
                accelerators.into_iter().filter(|one| may_rewrite && one.row().rewrites).collect();
            None
        }
        Device::Gpu => {
            plan.choose("accelerators", names, reason);
            plan.accelerators = accelerators;
            // --cuda speaks for another machine's driver, or for NVIDIA's compatibility package.
            let asked = facts.options.cuda.filter(|_| facts.for_elsewhere || facts.options.skip_cuda_check);
            plan.newest_cuda = asked.or_else(|| optional::newest_cuda(plan.driver.as_ref()?));
            let left =
                |(one, why): &(Accelerator, String)| format!("{} stays on the CPU: {why}", one.row().name);
            plan.warnings.extend(plan.passed_over.iter().map(left));
            (!wanted.is_empty()).then(|| stack::choose(facts, &wanted, &mut plan)).transpose()?
        }
    };
    plan.packages = packages::packages(facts, stack.as_ref(), &mut plan.warnings)?;
    if let Some(cuda) = plan.cuda.or(plan.newest_cuda).filter(|_| facts.lock.is_none()) {
        let limits = optional::wheel_limits(facts, cuda, &plan.packages.named);
        plan.packages.limits.extend(limits);
    }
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
