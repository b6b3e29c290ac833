//! Runs the installer until the result fits, changing as little as it can of what the user's scripts see.

use std::path::Path;

use anyhow::Result;

use super::installer::{Installer, Job, Stopped};
use super::store::Entry;
use super::{Request, Tool, clash, layer, uv_config};
use crate::python::requirement::Requirement;
use crate::python::{self, Cache, Python};
use crate::resolve::{DECISIVE, family};
use crate::support::error::refusal;
use crate::support::{files, text, ui};

/// Each round replaces the packages that the one before it broke.
const ROUNDS: usize = 3;

pub struct Attempts<'a> {
    request: &'a Request<'a>,
    pub installer: Installer<'a>,
    nvidia_index: Option<String>,
}

impl Attempts<'_> {
    pub fn run<T>(
        request: &Request,
        folder: &Path,
        work: impl FnOnce(&mut Attempts) -> Result<T>,
    ) -> Result<T> {
        let (options, order) = (request.options, request.order());
        let tool = Tool::find(options.installer, request.base)?;
        let nvidia_index = super::nvidia::index(request)?;
        let working_folder = working_folder(&tool);
        let scratch = files::private_folder(folder)?;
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
            folder: working_folder,
            scratch: scratch.path(),
            progress: &progress,
        };
        installer.refresh_pip(&order.options)?;
        work(&mut Attempts { request, installer, nvidia_index })
    }

    pub fn install_without_clashes(
        &mut self,
        entry: &Entry,
        fresh: &dyn Fn() -> Result<()>,
    ) -> Result<Python> {
        let (base, order) = (self.request.base, self.request.order());
        let (mut copies, mut bounds, mut last) = (Vec::new(), Vec::new(), None);
        for _ in 0..ROUNDS {
            match (self.install(&entry.python(), &copies, &bounds, fresh), &last) {
                (Err(error), Some(_)) if error.downcast_ref::<Unsolvable>().is_some() => break,
                (result, _) => result?,
            }
            layer::join(&entry.folder, base)?;
            let python = python::inspect(&entry.python(), Cache::ReadOnly)?;
            check_not_outranked(&python, &order.roots)?;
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
    pub fn install(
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

/// uv would take its index from any file above the working folder, even one in /tmp.
fn working_folder(tool: &Tool) -> &'static Path {
    let Some(file) = matches!(tool, Tool::Uv(_)).then(uv_config::untrusted_file).flatten() else {
        // Neither installer starts in a folder that has been deleted.
        return Path::new(if std::env::current_dir().is_ok() { "." } else { "/" });
    };
    ui::warn(&format!(
        "ignoring uv's settings in {}: another user can write to that file or its folder. \
         Name your index in UV_DEFAULT_INDEX, or make both yours alone (chmod go-w)",
        file.display()
    ));
    Path::new("/")
}

/// Sets of constraints, from keeping every package of the user's to keeping only their RAPIDS.
fn ways_to_keep(request: &Request, copies: &[String]) -> Vec<Vec<String>> {
    let base = request.base;
    let may_change = |name: &str| {
        request.order().replaces.iter().any(|replaced| replaced == name)
            || copies.iter().any(|copy| copy.split('>').next() == Some(name))
    };
    let pins = |keep: &dyn Fn(&str) -> bool| -> Vec<String> {
        let kept = base.packages.iter().filter(|(name, _)| keep(name) && !may_change(name));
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

/// PYTHONPATH comes before any environment, so a package there cannot be shadowed.
fn check_not_outranked(python: &Python, roots: &[Requirement]) -> Result<()> {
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
    } else if stopped.blames_network() {
        "check the network and your index settings (`accelrun doctor`), then run the same command again"
    } else {
        "mend what the installer names above, or try the other with --installer; -v shows all its output"
    };
    let error = refusal(format!("{tool} failed:\n{}", stopped.0), hint);
    if stopped.is_unsolvable() { error.context(Unsolvable) } else { error }
}
