//! Which packages a run needs, and which of them are missing.

use anyhow::{Result, anyhow};

use super::family::{self, Family};
use super::stack::Stack;
use super::{Facts, Order};
use crate::python::requirement::{self, Requirement};
use crate::script::lock::Lock;
use crate::settings::values::Cuda;
use crate::support::error::usage;

/// The only imports that a package is inferred from. Any other guess could install a stranger's.
const KNOWN: [(&str, &str); 7] = [
    ("hdbscan", "hdbscan"),
    ("matplotlib", "matplotlib"),
    ("numpy", "numpy"),
    ("pandas", "pandas"),
    ("scipy", "scipy"),
    ("sklearn", "scikit-learn"),
    ("umap", "umap-learn"),
];
const NOTEBOOK_PACKAGES: [&str; 2] = ["ipykernel>=6.20", "nbclient>=0.7"];
/// What CuPy loads at run time, and does not depend on.
const CUPY_LIBRARIES: &str = "cublas,cudart,cufft,curand,cusolver,cusparse,nvrtc";

pub(super) fn known(module: &str) -> Option<&'static str> {
    KNOWN.iter().find(|(known, _)| *known == module).map(|(_, package)| *package)
}

fn parse(text: &str) -> Result<Requirement> {
    Requirement::parse(text).map_err(|problem| anyhow!("invalid requirement `{text}`: {problem}"))
}

pub(super) fn order(facts: &Facts, stack: Option<&Stack>, warnings: &mut Vec<String>) -> Result<Order> {
    let (python, requested) = (facts.python, facts.requested);
    let mut asked: Vec<_> =
        requested.named.iter().filter(|wanted| wanted.applies(python, &[])).cloned().collect();
    if let Some(bare) = asked.iter().find(|wanted| {
        family::MEMBERS.contains(&wanted.name.as_str()) && wanted.url().is_none() && !python.has(wanted)
    }) {
        let hint = "drop it: accelrun installs the build that fits when the script imports it";
        return Err(usage(format!("`{}` on PyPI is a placeholder, not RAPIDS", bare.name), hint));
    }
    if requested.had_hashes {
        warnings.push("the hashes in the requirements are not checked".to_owned());
    }
    if facts.needs.is_notebook {
        asked.extend(NOTEBOOK_PACKAGES.map(parse).into_iter().collect::<Result<Vec<_>>>()?);
    }
    let mut order =
        Order { options: requested.options.clone(), stamps: requested.stamps.clone(), ..Order::default() };
    let mut missing: Vec<_> = asked.iter().filter(|wanted| !python.satisfies(wanted)).cloned().collect();
    order.roots.clone_from(&asked);
    for (module, package) in KNOWN.into_iter().filter(|(module, _)| facts.needs.imports.contains(*module)) {
        order.roots.push(parse(package)?);
        if !python.packages.contains_key(package) && !python.modules.contains(module) {
            missing.push(parse(package)?);
        }
    }
    if let Some(lock) = facts.lock {
        return locked(facts, lock, stack.is_some(), &[asked, missing].concat(), order);
    }
    order.constraints =
        asked.iter().chain(&requested.constraints).filter_map(Requirement::as_constraint).collect();
    order.replaces = missing.iter().map(|wanted| wanted.name.clone()).collect();
    match stack {
        Some(stack) => add_rapids(facts, stack, &mut missing, &mut order)?,
        None => {
            let lacking = ["cudf", "cuml", "cupy"]
                .into_iter()
                .filter(|module| facts.needs.imports.contains(*module) && !python.modules.contains(*module));
            warnings.extend(lacking.map(|module| {
                format!("the script imports {module}, which is not installed for a run on the CPU")
            }));
        }
    }
    order.missing =
        missing.iter().map(ToString::to_string).chain(requested.unnamed.iter().cloned()).collect();
    // The same needs in another order are the same environment.
    order.missing.sort_by_key(|line| {
        (family::member(line.split('=').next().unwrap_or_default()).is_none(), line.clone())
    });
    order.missing.dedup();
    order.constraints.sort();
    Ok(order)
}

fn add_rapids(facts: &Facts, stack: &Stack, missing: &mut Vec<Requirement>, order: &mut Order) -> Result<()> {
    let Stack { cuda, row, .. } = stack;
    let installed = Family::installed(facts.python);
    for name in installed.packages.iter().map(|(name, _)| name).chain(&installed.cupys) {
        if stack.wanted.contains(&family::member(name).unwrap_or("cupy")) {
            order.roots.push(parse(name)?);
        }
    }
    let pin = |member: &str| format!("{member}-{cuda}=={}.*", row.version);
    // cuML brings cuDF, and cuDF brings CuPy.
    let (added, module, brought): (Vec<String>, _, &[&str]) = if stack.missing.contains(&"cuml") {
        (vec![pin("cuml"), "scikit-learn".to_owned()], "cuml", &["numpy", "pandas", "scipy"])
    } else if stack.missing.contains(&"cudf") {
        (vec![pin("cudf")], "cudf", &["numpy", "pandas"])
    } else if stack.missing.contains(&"cupy") {
        let toolkit =
            (*cuda != Cuda::Cu11).then(|| format!("cuda-toolkit[{CUPY_LIBRARIES}]=={}.*", cuda.major()));
        (std::iter::once(family::cupy(*cuda)).chain(toolkit).collect(), "cupy", &["numpy"])
    } else {
        (Vec::new(), "", &[])
    };
    missing.retain(|wanted| !brought.contains(&wanted.to_string().as_str()));
    for text in &added {
        order.roots.push(parse(text)?);
        missing.push(parse(text)?);
    }
    if !added.is_empty() {
        order.gpu_modules.push(module);
        order.needs_nvidia_index = !row.pypi && module != "cupy";
        order.replaces.extend(super::fit::replaced(facts, *cuda, row));
        order.constraints.extend(stack.needs_new_nvrtc.then(|| "nvidia-cuda-nvrtc-cu12>=12.8".to_owned()));
    }
    if module == "cupy" {
        return Ok(());
    }
    // Nothing that is added may pull the family, or what it rests on, out of its bounds.
    order.constraints.extend(family::MEMBERS.map(pin));
    let uses_cuml = stack.wanted.contains(&"cuml");
    for (name, bound) in row.bounds(*cuda) {
        let is_for_cuml =
            ["scikit-learn", "umap-learn", "hdbscan", "scipy", "joblib"].contains(&name.as_str());
        let stays =
            added.is_empty() && facts.python.packages.contains_key(&name) && !order.replaces.contains(&name);
        if stays || (is_for_cuml && !uses_cuml) {
            continue;
        }
        let bounded = requirement::bounded(&name, bound);
        if is_for_cuml {
            for wanted in missing.iter_mut().filter(|wanted| wanted.to_string() == name) {
                *wanted = parse(&bounded)?;
            }
        }
        if uses_cuml && order.replaces.contains(&name) && ["umap-learn", "hdbscan"].contains(&name.as_str()) {
            missing.push(parse(&bounded)?);
        }
        order.constraints.push(bounded);
    }
    Ok(())
}

fn locked(facts: &Facts, lock: &Lock, on_gpu: bool, needed: &[Requirement], order: Order) -> Result<Order> {
    let python = facts.python;
    let locations: Vec<_> = lock.pins.iter().filter_map(Requirement::url).collect();
    // A pin adds the commit to a repository's URL, and leaves out credentials and extras.
    let name_of = |url: &str| {
        url.split(['[', '#'])
            .next()
            .unwrap_or_default()
            .rsplit("://")
            .next()
            .unwrap_or_default()
            .split('/')
            .skip(1)
            .collect::<String>()
            .split('@')
            .next()
            .map(str::to_owned)
    };
    let unnamed = facts
        .requested
        .unnamed
        .iter()
        .filter(|line| !locations.iter().any(|url| name_of(url) == name_of(line)));
    let mut unpinned = needed
        .iter()
        .filter(|wanted| !lock.provides(wanted))
        .map(ToString::to_string)
        .chain(unnamed.cloned());
    if let Some(wanted) = unpinned.next() {
        let hint = "write it again with `accelrun install --lock FILE SCRIPT`";
        return Err(usage(format!("the lock file does not pin {wanted}, which this run needs"), hint));
    }
    let pins =
        lock.pins.iter().filter(|pin| pin.applies(python, &[]) && (on_gpu || !family::needs_gpu(&pin.name)));
    let is_there = |pin: &Requirement| {
        python.has(pin)
            || (pin.url().is_some()
                && python
                    .packages
                    .get(&pin.name)
                    .is_some_and(|package| package.editable && package.url == pin.url()))
    };
    let missing: Vec<_> = pins.clone().filter(|pin| !is_there(pin)).collect();
    let brings = |module: &&str| missing.iter().any(|pin| family::member(&pin.name) == Some(module));
    Ok(Order {
        gpu_modules: ["cuml", "cudf"].into_iter().find(brings).into_iter().collect(),
        missing: missing.iter().map(ToString::to_string).collect(),
        roots: pins.cloned().collect(),
        exact: true,
        stamps: lock.stamps.clone(),
        ..order
    })
}
