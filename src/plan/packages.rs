//! Which packages a run needs, and which of them are missing.

use anyhow::{Result, anyhow};

use super::family::{self, Family};
use super::stack::Stack;
use super::table::TABLE;
use super::{Facts, Packages};
use crate::config::accelerators::Accelerator;
use crate::config::values::Cuda;
use crate::discover::python::requirement::{self, Requirement};
use crate::discover::script::KNOWN_IMPORTS;
use crate::discover::script::lock::Lock;
use crate::support::error::usage;
use crate::support::urls;

const NOTEBOOK_PACKAGES: [&str; 2] = ["ipykernel>=6.20", "nbclient>=0.7"];
/// An older kernel than accelrun would install serves where the user has it. Colab pins one.
const OLDEST_KERNEL: &str = "ipykernel>=6.0";
/// What CuPy loads at run time, and does not depend on.
const CUPY_LIBRARIES: &str = "cublas,cudart,cufft,curand,cusolver,cusparse,nvrtc";

fn parse(text: &str) -> Result<Requirement> {
    Requirement::parse(text).map_err(|problem| anyhow!("invalid requirement `{text}`: {problem}"))
}

pub(super) fn packages(facts: &Facts, stack: Option<&Stack>, warnings: &mut Vec<String>) -> Result<Packages> {
    let (python, requested) = (facts.python, facts.requested);
    let mut asked: Vec<_> = facts.binding().cloned().collect();
    if let Some(bare) = asked.iter().find(|wanted| {
        family::MEMBERS.contains(&wanted.name.as_str()) && wanted.url().is_none() && !python.has(wanted)
    }) {
        let hint = "drop it: accelrun installs the build that fits when the script imports it";
        return Err(usage(format!("`{}` on PyPI is a placeholder, not RAPIDS", bare.name), hint));
    }
    if facts.needs.is_notebook || facts.needs.is_kernel {
        let [kernel, client] = NOTEBOOK_PACKAGES.map(parse);
        let (kernel, oldest) = (kernel?, parse(OLDEST_KERNEL)?);
        let is_pinned = facts.preferred().any(|pin| pin.name == kernel.name) || facts.lock.is_some();
        asked.push(if is_pinned || (python.has(&oldest) && !python.has(&kernel)) { oldest } else { kernel });
        asked.extend(facts.needs.is_notebook.then_some(client?));
        asked.extend(facts.needs.reads_yaml.then(|| parse("pyyaml")).transpose()?);
    }
    let members: Vec<_> =
        requested.members.iter().filter(|member| member.applies(python, &[])).cloned().collect();
    let mut packages = Packages {
        options: requested.options.clone(),
        stamps: requested.stamps.clone(),
        ..Packages::default()
    };
    let mut missing: Vec<_> = asked.iter().filter(|wanted| !python.satisfies(wanted)).cloned().collect();
    let of_project: Vec<_> = facts.preferred().chain(&members).map(Requirement::in_any_version).collect();
    packages.roots = [&asked[..], &of_project].concat();
    for (module, package) in
        KNOWN_IMPORTS.into_iter().filter(|(module, _)| facts.needs.imports.contains(*module))
    {
        let is_there = python.packages.contains_key(package) || python.modules.contains(module);
        let optional = Accelerator::for_import(module).map(Accelerator::row).filter(|row| row.optional);
        // A script may try such an import and do without, and so runs in what was prepared without it.
        let is_asked = asked.iter().chain(&of_project).any(|wanted| wanted.name == package);
        if optional.is_some()
            && (is_asked || (!is_there && (facts.lock.is_some() || facts.extras_refused.is_some())))
        {
            continue;
        }
        let companions = optional.iter().flat_map(|row| &row.companions).map(String::as_str);
        let companions = companions.filter(|name| !is_there || python.packages.contains_key(*name));
        for name in companions.chain([package]) {
            packages.roots.push(parse(name)?);
            if !is_there && !python.packages.contains_key(name) {
                missing.push(parse(name)?);
            }
        }
    }
    if let Some(lock) = facts.lock {
        return locked(facts, lock, stack.is_some(), &[asked, missing, of_project].concat(), packages);
    }
    packages.constraints =
        asked.iter().chain(&requested.constraints).filter_map(Requirement::as_constraint).collect();
    let preferred: Vec<_> = facts.preferred().filter(|pin| !python.satisfies(pin)).collect();
    packages.replaces =
        missing.iter().chain(preferred.iter().copied()).map(|wanted| wanted.name.clone()).collect();
    match stack {
        Some(stack) => add_rapids(facts, stack, &mut missing, &mut packages)?,
        None => {
            let lacking = Accelerator::gpu_modules()
                .filter(|module| facts.needs.imports.contains(*module) && !python.modules.contains(*module));
            warnings.extend(lacking.map(|module| {
                format!("the script imports {module}, which is not installed for a run on the CPU")
            }));
        }
    }
    for pin in preferred {
        if !packages.rules_out(pin) {
            packages.preferred.push(pin.clone());
        } else if !python.packages.contains_key(&pin.name) {
            missing.push(pin.in_any_version());
        }
    }
    // A bare name says nothing that a pin of the same package does not.
    missing.retain(|wanted| {
        wanted.specifiers().is_some()
            || wanted.url().is_some()
            || !wanted.extras.is_empty()
            || packages.preferred.iter().all(|pin| pin.name != wanted.name)
    });
    packages.members = members.into_iter().filter(|member| !python.has(member)).collect();
    packages.replaces.extend(packages.members.iter().map(|member| member.name.clone()));
    packages.replaces.sort();
    packages.replaces.dedup();
    (packages.named, packages.unnamed) = (missing, requested.unnamed.clone());
    packages.missing =
        packages.all_named().map(ToString::to_string).chain(packages.unnamed.iter().cloned()).collect();
    // The same needs in another order are the same environment.
    packages.missing.sort_by_key(|line| {
        (family::member(line.split('=').next().unwrap_or_default()).is_none(), line.clone())
    });
    packages.missing.dedup();
    packages.constraints.sort();
    Ok(packages)
}

fn add_rapids(
    facts: &Facts,
    stack: &Stack,
    missing: &mut Vec<Requirement>,
    packages: &mut Packages,
) -> Result<()> {
    let Stack { cuda, row, .. } = stack;
    let installed = Family::installed(facts.python);
    for name in installed.packages.iter().map(|(name, _)| name).chain(&installed.cupys) {
        if stack.wanted.contains(&family::member(name).or(family::module(name)).unwrap_or("cupy")) {
            packages.roots.push(parse(name)?);
        }
    }
    let pin = |member: &str| format!("{member}-{cuda}=={}.*", row.version);
    let rows = Accelerator::to_install(|package| stack.missing.contains(&package));
    let rows = rows.into_iter().map(Accelerator::row);
    let fill = |text: &String| {
        text.replace("{cuda}", &cuda.to_string()).replace("{release}", &row.version.to_string())
    };
    let mut added: Vec<_> = rows.clone().flat_map(|row| &row.install).map(fill).collect();
    packages.gpu_modules.extend(rows.clone().filter_map(|row| row.package.as_deref()));
    missing.retain(|wanted| rows.clone().all(|row| !row.brings.contains(&wanted.to_string())));
    // cuDF and cuML bring CuPy, so it is asked for only where neither is installed.
    let lacks_cupy = stack.missing.contains(&"cupy") && rows.clone().all(|row| row.optional);
    let is_cupy_alone = lacks_cupy && added.is_empty();
    if lacks_cupy {
        added.push(family::cupy(*cuda));
        added.extend(
            (*cuda != Cuda::Cu11).then(|| format!("cuda-toolkit[{CUPY_LIBRARIES}]=={}.*", cuda.major())),
        );
        packages.gpu_modules.push("cupy");
        missing.retain(|wanted| wanted.to_string() != "numpy");
    }
    for text in &added {
        packages.roots.push(parse(text)?);
        missing.push(parse(text)?);
    }
    if !added.is_empty() {
        packages.needs_nvidia_index = !row.pypi && !is_cupy_alone;
        // Beside the user's own RAPIDS a later linker would come too late, and a warning says what helps.
        let applies = |name: &String| {
            installed.packages.is_empty()
                || !family::is_linker(name)
                || row.limits(*cuda).all(|(limited, _)| limited != *name)
        };
        let applies = |name: &String| applies(name) && family::matters_to(name, &stack.wanted);
        packages.replaces.extend(super::fit::replaced(facts, *cuda, row).into_iter().filter(applies));
        let limits = row.limits(*cuda).filter(|(name, _)| !is_cupy_alone && applies(name));
        packages.limits.extend(limits.map(|(name, bound)| requirement::bounded(&name, bound)));
        if *cuda == Cuda::Cu12 && stack.capabilities.iter().any(|level| *level >= TABLE.blackwell.capability)
        {
            packages.constraints.push(requirement::bounded(family::NVRTC, &TABLE.blackwell.nvrtc));
            let is_too_old = |version| !requirement::allows(&TABLE.blackwell.nvrtc, version);
            packages.replaces.extend(
                facts
                    .python
                    .version_of(family::NVRTC)
                    .is_some_and(is_too_old)
                    .then(|| family::NVRTC.to_owned()),
            );
        }
    }
    if is_cupy_alone {
        return Ok(());
    }
    // Nothing that is added may pull the family, or what it rests on, out of its bounds.
    packages.constraints.extend(family::MEMBERS.map(pin));
    for (name, bound) in row.bounds(*cuda) {
        let stays = added.is_empty()
            && facts.python.packages.contains_key(&name)
            && !packages.replaces.contains(&name);
        if stays || !family::is_bounded(&name, &stack.wanted) {
            continue;
        }
        let bounded = requirement::bounded(&name, bound);
        if family::bounded_by(&name).is_some() {
            for wanted in missing.iter_mut().filter(|wanted| wanted.to_string() == name) {
                *wanted = parse(&bounded)?;
            }
        }
        if packages.replaces.contains(&name) && family::optional_import(&name).is_some() {
            missing.push(parse(&bounded)?);
        }
        packages.constraints.push(bounded);
    }
    Ok(())
}

fn locked(
    facts: &Facts,
    lock: &Lock,
    on_gpu: bool,
    needed: &[Requirement],
    packages: Packages,
) -> Result<Packages> {
    let python = facts.python;
    let locations: Vec<_> = lock.pins.iter().filter_map(Requirement::url).collect();
    let unnamed = facts
        .requested
        .unnamed
        .iter()
        .filter(|line| !locations.iter().any(|url| urls::same_place(url, line)));
    let mut unpinned = needed
        .iter()
        .filter(|wanted| !lock.provides(wanted))
        .map(ToString::to_string)
        .chain(unnamed.cloned());
    if let Some(wanted) = unpinned.next() {
        let hint = super::fixed::how_to_write_again(lock, facts.options, None, "");
        return Err(usage(format!("the lock file does not pin {wanted}, which this run needs"), hint));
    }
    let is_needed =
        |pin: &&Requirement| on_gpu || !family::needs_gpu(&pin.name) || lock.also_on_cpu.contains(&pin.name);
    let pins = lock.pins.iter().filter(|pin| pin.applies(python, &[])).filter(is_needed);
    let is_there = |pin: &Requirement| {
        python.has(pin)
            || (pin.url().is_some()
                && python
                    .packages
                    .get(&pin.name)
                    .is_some_and(|package| package.editable && package.url == pin.url()))
    };
    // A lock holds no secret, so a URL is taken as the user gives it, unless the lock adds a commit.
    let with_secrets = |pin: &Requirement| {
        let is_it = |wanted: &&Requirement| {
            wanted.url().zip(pin.url()).is_some_and(|(own, locked)| urls::without_secrets(&own) == locked)
        };
        needed.iter().find(is_it).unwrap_or(pin).clone()
    };
    let missing: Vec<_> = pins.clone().filter(|pin| !is_there(pin)).map(with_secrets).collect();
    let brings = |module: &str| missing.iter().any(|pin| family::module(&pin.name) == Some(module));
    Ok(Packages {
        gpu_modules: Accelerator::to_install(brings).into_iter().filter_map(Accelerator::package).collect(),
        missing: missing.iter().map(ToString::to_string).collect(),
        named: missing,
        roots: pins.cloned().collect(),
        exact: true,
        stamps: lock.stamps.clone(),
        ..packages
    })
}
