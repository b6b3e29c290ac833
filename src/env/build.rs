//! Installs what a plan lacks, changing as little as it can of what the user's scripts see.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::installer::{Installer, Job, Stopped, Tool};
use super::store::{self, Entry, Lease, Manifest, Store};
use super::{Request, clash, index, layer};
use crate::python::requirement::Requirement;
use crate::python::{self, Cache, Python};
use crate::resolve::{DECISIVE, family};
use crate::support::error::refusal;
use crate::support::{command, files, text, ui};

/// Room for the environment, and for the wheels while they are unpacked.
pub const RAPIDS_BYTES: u64 = 7_000_000_000;
const OTHER_BYTES: u64 = 100_000_000;
/// Each round replaces the packages that the one before it broke.
const ROUNDS: usize = 3;

pub fn in_store(request: &Request, store: &Store) -> Result<(Entry, Lease)> {
    check_space(request, &store.folder)?;
    let (mut entry, lease) = store.begin(&request.key())?;
    let started = Instant::now();
    match fill(request, &entry).and_then(|manifest| entry.publish(manifest)) {
        Ok(()) => {
            let manifest = entry.manifest.as_ref();
            let count =
                text::count(manifest.map_or(0, |manifest| manifest.installed.len()) as u64, "package");
            ui::status(&format!(
                "installed {count} in {}, into {}",
                text::seconds(started.elapsed().as_secs_f64()),
                entry.folder.display()
            ));
            for change in manifest.into_iter().flat_map(|manifest| &manifest.shadowed) {
                ui::status(&format!("runs will see {change}"));
            }
            Ok((entry, lease))
        }
        Err(error) => {
            drop(lease);
            let _ = entry.remove();
            Err(error)
        }
    }
}

pub fn in_place(request: &Request, store: &Store) -> Result<Python> {
    let base = request.base;
    let is_allowed = ["PIP_BREAK_SYSTEM_PACKAGES", "UV_BREAK_SYSTEM_PACKAGES", "COLAB_RELEASE_TAG"]
        .iter()
        .any(|name| files::path_variable(name).is_some());
    if base.externally_managed && !is_allowed {
        let message = format!(
            "{} is managed by the system, which forbids installing into it",
            base.executable.display()
        );
        return Err(refusal(
            message,
            "drop --in-place, use a virtual environment, or set PIP_BREAK_SYSTEM_PACKAGES=1",
        ));
    }
    check_space(request, &base.prefix)?;
    // An entry that is never published is scratch space that the next install clears away.
    let (scratch, lease) = store.begin("scratch")?;
    let result = Session::run(request, &scratch.folder, |session| {
        session.installer.break_system_packages = base.externally_managed;
        session.install(&base.executable, &[], &[], &|| Ok(()))
    });
    drop(lease);
    let _ = scratch.remove();
    result?;
    let python = python::inspect(&base.executable, Cache::ReadWrite)?;
    check_imports(request, &python)?;
    ui::status(&format!("installed into {}", base.prefix.display()));
    for change in clash::shadowed(base, &python) {
        ui::warn(&format!("installed {change}"));
    }
    for clash in clash::declared(base, &python) {
        ui::warn(&clash.description);
    }
    Ok(python)
}

fn check_space(request: &Request, folder: &Path) -> Result<()> {
    let needed = if request.order().gpu_modules.is_empty() { OTHER_BYTES } else { RAPIDS_BYTES };
    match files::free_space(folder) {
        Some(free) if free < needed => Err(refusal(
            format!(
                "this install needs about {}, and {} has {} free",
                text::bytes(needed),
                folder.display(),
                text::bytes(free)
            ),
            "free some space (`accelrun env prune`), or set ACCELRUN_CACHE_DIR to a larger disk",
        )),
        _ => Ok(()),
    }
}

fn fill(request: &Request, entry: &Entry) -> Result<Manifest> {
    let (base, order) = (request.base, request.order());
    let fresh = || layer::create(&entry.folder, base);
    let python = if order.missing.is_empty() {
        fresh().and_then(|()| python::inspect(&entry.python(), Cache::ReadOnly))?
    } else {
        Session::run(request, &entry.folder, |session| session.install_without_clashes(entry, &fresh))?
    };
    check_imports(request, &python)?;
    let site = layer::site_packages(&entry.folder, base);
    let own = python.packages.iter().filter(|(_, package)| package.location.starts_with(&entry.folder));
    let installed: std::collections::BTreeMap<_, _> =
        own.map(|(name, package)| (name.clone(), package.version.clone())).collect();
    let needed = python.closure(
        order.roots.iter().cloned().chain(installed.keys().filter_map(|name| Requirement::parse(name).ok())),
    );
    Ok(Manifest {
        format: store::FORMAT,
        base: base.executable.clone(),
        python_version: base.version().to_string(),
        isolated: request.options.isolated,
        cuda: request.plan.cuda,
        release: request.plan.release,
        requirements: order.missing.iter().map(|line| text::redact(line)).collect(),
        modules: python
            .modules
            .iter()
            .filter(|module| site.join(module).is_dir() || site.join(format!("{module}.py")).exists())
            .cloned()
            .collect(),
        relies_on: needed
            .into_iter()
            .map(|name| (name.clone(), base.version_of(&name).map(str::to_owned)))
            .collect(),
        base_packages: store::digest_packages(base),
        shadowed: clash::shadowed(base, &python),
        installed,
    })
}

/// The resolver can be content with a set that does not start.
fn check_imports(request: &Request, python: &Python) -> Result<()> {
    for module in &request.order().gpu_modules {
        let _progress = ui::Progress::start(&format!("checking that {module} imports"));
        let check = duct::cmd!(&python.executable, "-c", format!("import {module}"))
            .dir("/")
            .env("RAPIDS_NO_INITIALIZE", "1")
            .env("CUPY_CACHE_DIR", &python.prefix);
        let answer = command::ask(&check, Duration::from_secs(600))?;
        if !answer.succeeded() {
            let hint = "try --isolated or another --rapids, and see `accelrun doctor`";
            return Err(refusal(
                format!("{module} was installed, and does not import: {}", answer.complaint()),
                hint,
            ));
        }
    }
    Ok(())
}

struct Session<'a> {
    request: &'a Request<'a>,
    installer: Installer<'a>,
    nvidia_index: Option<String>,
}

impl Session<'_> {
    fn run<T>(request: &Request, folder: &Path, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let (options, order) = (request.options, request.order());
        let tool = Tool::find(options.installer, request.base)?;
        let nvidia_index = nvidia_index(request)?;
        let scratch = tempfile::Builder::new()
            .prefix("scratch")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(folder)?;
        let what = if order.exact {
            text::count(order.missing.len() as u64, "locked package")
        } else {
            order.missing.join(" ")
        };
        let size = if order.gpu_modules.is_empty() { "" } else { " (a few GB, once)" };
        let progress = ui::Progress::start(&format!("installing {what} with {}{size}", tool.name()));
        let mut installer = Installer {
            tool,
            base: request.base,
            offline: options.offline,
            cuda: request.plan.cuda,
            break_system_packages: false,
            scratch: scratch.path(),
            progress: &progress,
        };
        installer.refresh_pip(&order.options)?;
        work(&mut Session { request, installer, nvidia_index })
    }

    fn install_without_clashes(&mut self, entry: &Entry, fresh: &dyn Fn() -> Result<()>) -> Result<Python> {
        let (base, order) = (self.request.base, self.request.order());
        let (mut copies, mut bounds, mut last) = (Vec::new(), Vec::new(), None);
        for _ in 0..ROUNDS {
            match (self.install(&entry.python(), &copies, &bounds, fresh), &last) {
                (Err(error), Some(_)) if error.downcast_ref::<Unsolvable>().is_some() => break,
                (result, _) => result?,
            }
            layer::join(&entry.folder, base)?;
            let python = python::inspect(&entry.python(), Cache::ReadOnly)?;
            check_not_outranked(&python, order.roots.iter())?;
            let mut clashes = clash::declared(base, &python);
            clashes.extend(clash::undeclared(base, &python));
            last = clashes.first().map(|clash| clash.description.clone());
            if clashes.is_empty() {
                return Ok(python);
            } else if order.exact {
                break;
            }
            for clash in clashes {
                // A package that came from no index is not looked for on one: its name may be a stranger's there.
                let from_index = base.packages.get(&clash.package).filter(|package| package.url.is_none());
                match (from_index, clash.broken) {
                    (Some(package), broken) => {
                        ui::status(&format!("{}; looking for a copy that fits", clash.description));
                        copies.push(format!(
                            "{}{}{}",
                            clash.package,
                            if broken.is_some() { ">=" } else { ">" },
                            package.public_version()
                        ));
                    }
                    (None, Some(broken)) => bounds.extend(broken.as_constraint()),
                    (None, None) => return Err(clash_refusal(&clash.description)),
                }
            }
        }
        Err(clash_refusal(&last.unwrap_or_default()))
    }

    /// Tries the strictest constraints first, and NVIDIA's index before going without it.
    fn install(
        &mut self,
        python: &Path,
        copies: &[String],
        bounds: &[String],
        fresh: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let (request, order) = (self.request, self.request.order());
        let requirements = [&order.missing, copies].concat();
        let mut attempts = if order.exact { vec![Vec::new()] } else { ways_to_keep(request, copies) };
        attempts.dedup();
        loop {
            let options: Vec<_> = order
                .options
                .iter()
                .cloned()
                .chain(self.nvidia_index.iter().map(|url| format!("--extra-index-url {url}")))
                .collect();
            let mut stopped = Stopped(String::new());
            for kept in &attempts {
                fresh()?;
                let job = Job {
                    requirements: &requirements,
                    constraints: &[&order.constraints, bounds, kept].concat(),
                    options: &options,
                    exact: order.exact,
                };
                match self.installer.install(python, &job, !request.options.in_place)? {
                    Ok(()) => return Ok(()),
                    Err(failure) => stopped = failure,
                }
                if !stopped.is_unsolvable() {
                    break;
                }
            }
            if order.needs_nvidia_index || self.nvidia_index.take().is_none() {
                return Err(explain(&stopped, request, self.installer.tool.name()));
            }
            ui::status("the install failed with NVIDIA's index; trying without it");
        }
    }
}

/// Sets of constraints, from keeping every package of the user's to keeping only their RAPIDS.
fn ways_to_keep(request: &Request, copies: &[String]) -> Vec<Vec<String>> {
    let base = request.base;
    let may_change = |name: &str| {
        request.order().replaces.iter().any(|replaced| replaced == name)
            || copies.iter().any(|copy| copy.split('>').next() == Some(name))
    };
    let pins = |keep: &dyn Fn(&str) -> bool| -> Vec<String> {
        let kept = base
            .packages
            .iter()
            .filter(|(name, package)| keep(name) && package.url.is_none() && !may_change(name));
        let valid = kept.filter_map(|(name, package)| {
            Requirement::parse(&format!("{name}=={}", package.public_version())).ok()
        });
        valid.map(|pin| pin.to_string()).collect()
    };
    let is_rapids = |name: &str| family::member(name).is_some() && family::suffix(name).is_some();
    let decisive = pins(&|name| is_rapids(name) || DECISIVE.contains(&name));
    let declared = base
        .all_dependencies()
        .filter(|(name, need)| !may_change(name) && base.has(need))
        .filter_map(|(_, need)| need.as_constraint());
    vec![pins(&|_| true), decisive.iter().cloned().chain(declared).collect(), decisive, pins(&is_rapids)]
}

fn nvidia_index(request: &Request) -> Result<Option<String>> {
    let (url, order) = (&request.options.nvidia_index, request.order());
    let why_not = match index_problem(request) {
        _ if order.gpu_modules.is_empty() => return Ok(None),
        None => return Ok(Some(url.clone())),
        Some(problem) => problem,
    };
    // With `none`, the user's own index may well be a mirror that has everything.
    if url != "none" && order.needs_nvidia_index {
        let release = request.plan.release.map(|release| release.to_string()).unwrap_or_default();
        return Err(refusal(
            format!("RAPIDS {release} is only on NVIDIA's index, and {why_not}"),
            "name a mirror with --nvidia-index, or choose --rapids 25.10 or later",
        ));
    } else if url != "none" {
        ui::status(&format!("{why_not}; going on without it"));
    }
    Ok(None)
}

fn index_problem(request: &Request) -> Option<String> {
    let url = &request.options.nvidia_index;
    match url.as_str() {
        "none" => Some("it is turned off".to_owned()),
        _ if request.options.offline || request.order().gpu_modules.is_empty() => None,
        _ => {
            index::is_reachable(url, request.base).err().map(|why| format!("{url} cannot be reached ({why})"))
        }
    }
}

/// PYTHONPATH comes before any environment, so a package there cannot be shadowed.
fn check_not_outranked<'a>(python: &Python, mut needed: impl Iterator<Item = &'a Requirement>) -> Result<()> {
    let roots: Vec<_> = needed.by_ref().cloned().collect();
    let closure = python.closure(roots.iter().cloned());
    let inner = python.all_dependencies().filter(|(name, _)| closure.contains(*name)).map(|(_, need)| need);
    for need in roots.iter().cloned().chain(inner).filter(|need| need.url().is_none() && !python.has(need)) {
        if let Some(package) =
            python.packages.get(&need.name).filter(|package| !python.sites.contains(&package.location))
        {
            let message =
                format!("this run needs {need}, and PYTHONPATH puts version {} first", package.version);
            return Err(refusal(message, format!("take {} off PYTHONPATH", package.location.display())));
        }
    }
    Ok(())
}

fn clash_refusal(description: &str) -> anyhow::Error {
    refusal(
        format!("{description}; no version suits both"),
        "leave your packages aside with --isolated, or choose another --rapids",
    )
}

/// Marks a failure to resolve, as against one of the network or the disk.
#[derive(Debug)]
struct Unsolvable;

impl std::fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the requirements cannot be met")
    }
}

fn explain(stopped: &Stopped, request: &Request, tool: &str) -> anyhow::Error {
    let hint = if request.options.offline {
        "--offline allows only what is cached: run `accelrun install` once with a network"
    } else if stopped.0.contains("No space left") || stopped.0.contains("quota exceeded") {
        "free some space, or move ACCELRUN_CACHE_DIR and the installer's own cache to a larger disk"
    } else if request.order().needs_nvidia_index && request.options.nvidia_index == "none" {
        "this release is only on NVIDIA's index: set --nvidia-index, or choose --rapids 25.10 or later"
    } else if stopped.is_unsolvable() {
        "check the names and versions that you asked for, and that the index can be reached; --isolated or another --rapids may help"
    } else {
        "check the network and your index settings (`accelrun doctor`), then run the same command again"
    };
    let error = refusal(format!("{tool} failed:\n{}", stopped.0), hint);
    if stopped.is_unsolvable() { error.context(Unsolvable) } else { error }
}
