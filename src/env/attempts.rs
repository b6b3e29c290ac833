//! Runs the installer until the result fits, changing as little as it can of what the user's scripts see.

use std::path::Path;

use anyhow::Result;

use super::failure::InstallerFailure;
use super::installer::{Installer, Step};
use super::kept::KeptVersions;
use super::store::Entry;
use super::{Misfit, Provision, Tool, clash, layer};
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{self, Cache, Python};
use crate::plan::family::{self, Family};
use crate::support::error::refusal;
use crate::support::{files, text, ui};

/// Each round replaces the packages that the one before it broke.
const ROUNDS: usize = 3;
/// How many requirements the progress line names.
const NAMED: usize = 6;

type Attempt<'a> = &'a dyn Fn(&Installer, &Step) -> Result<Result<(), InstallerFailure>>;

pub struct Attempts<'a> {
    provision: &'a Provision<'a>,
    pub installer: Installer<'a>,
}

/// What the rounds have learnt: the user's packages that need a copy, and what their local ones ask for.
#[derive(Default)]
pub struct Repairs {
    copies: Vec<Requirement>,
    bounds: Vec<String>,
}

impl Attempts<'_> {
    pub fn run<T>(
        provision: &Provision,
        folder: &Path,
        instead_of_installing: Option<&str>,
        work: impl FnOnce(&mut Attempts) -> Result<T>,
    ) -> Result<T> {
        let packages = provision.packages();
        let tool = Tool::find(provision.options.installer, provision.base)?;
        let nvidia_index =
            packages.needs_nvidia_index.then(|| super::nvidia::index(provision)).transpose()?.flatten();
        let scratch = files::private_folder(folder)?;
        let what = match packages.missing.len() {
            count if packages.exact => text::count(count as u64, "locked package"),
            count if count > NAMED + 1 => {
                format!("{} and {} more", packages.missing[..NAMED].join(" "), count - NAMED)
            }
            _ => packages.missing.join(" "),
        };
        let size = if packages.gpu_modules.is_empty() { "" } else { " (a few GB, once)" };
        let progress = ui::Progress::start(&match instead_of_installing {
            Some(step) => format!("{step} with {}", tool.name()),
            None => format!("installing {what} with {}{size}", tool.name()),
        });
        let mut installer = Installer::new(tool, provision, scratch.path(), &progress)?;
        installer.nvidia_index = nvidia_index;
        work(&mut Attempts { provision, installer })
    }

    pub fn install_without_clashes(
        &mut self,
        entry: &Entry,
        fresh: &dyn Fn() -> Result<()>,
    ) -> Result<Python> {
        let (base, packages) = (self.provision.base, self.provision.packages());
        let (mut repairs, mut last) = (Repairs::default(), None);
        for _ in 0..ROUNDS {
            match (self.install(&entry.python(), &repairs, fresh), &last) {
                (Err(error), Some(_)) if error.downcast_ref::<Misfit>().is_some() => break,
                (result, _) => result?,
            }
            layer::join(&entry.folder, base)?;
            let python = python::inspect(&entry.python(), Cache::ReadOnly)?;
            check_not_outranked(&python, &packages.roots)?;
            let mut clashes = clash::declared(self.provision, &python);
            clashes.extend(clash::undeclared(base, &python));
            last = clashes.first().map(|clash| clash.description.clone());
            if clashes.is_empty() {
                return Ok(python);
            } else if packages.exact {
                break;
            }
            for clash in clashes {
                // A package that came from no index is not looked for on one: its name may be a stranger's there.
                let from_index = base.packages.get(&clash.package).filter(|package| package.url.is_none());
                match (from_index, clash.broken) {
                    (Some(package), broken) => {
                        ui::status(&format!("{}; looking for a copy that fits", clash.description));
                        let operator = if broken.is_some() { ">=" } else { ">" };
                        repairs.copies.extend(Requirement::parse(&format!(
                            "{}{operator}{}",
                            clash.package,
                            package.public_version()
                        )));
                    }
                    (None, Some(broken)) => repairs.bounds.extend(broken.as_constraint()),
                    (None, None) => return Err(clash_refusal(&clash.description)),
                }
            }
        }
        Err(clash_refusal(&last.unwrap_or_default()))
    }

    pub fn install(
        &mut self,
        python: &Path,
        repairs: &Repairs,
        fresh: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        self.until_it_works(python, repairs, &|installer, step| {
            fresh().and_then(|()| installer.install(step))
        })?;
        self.keep_nccl_whole(python)
    }

    /// XGBoost may bring NCCL for another CUDA, which writes over the one that cuML loads. XGBoost itself
    /// loads NCCL only to train on several GPUs.
    fn keep_nccl_whole(&self, executable: &Path) -> Result<()> {
        let python = python::inspect(executable, Cache::ReadOnly)?;
        let Some(cuda) = Family::installed(&python).suffixes.first().copied() else { return Ok(()) };
        let builds = python.packages.iter().filter(|(name, _)| family::is_nccl(name));
        let (own, others): (Vec<_>, Vec<_>) =
            builds.partition(|(name, _)| family::suffix(name) == Some(cuda));
        let is_in_the_way = others.iter().any(|(_, other)| other.location.starts_with(&python.prefix));
        let Some((name, package)) = own.first().filter(|_| is_in_the_way) else { return Ok(()) };
        let outcome = self.installer.reinstall(executable, &format!("{name}=={}", package.version))?;
        outcome.map_err(|failure| failure.into_error(self.provision, self.installer.tool.name()))
    }

    /// Takes a pre-release only where nothing else will do, and NVIDIA's index only where the user's fail.
    pub fn until_it_works(&mut self, python: &Path, repairs: &Repairs, attempt: Attempt) -> Result<()> {
        let provision = self.provision;
        let Err(mut failure) = self.keeping_most(python, repairs, attempt)? else { return Ok(()) };
        if failure.lacks_prerelease() && !std::mem::replace(&mut self.installer.may_take_prereleases, true) {
            let Err(again) = self.keeping_most(python, repairs, attempt)? else { return Ok(()) };
            failure = again;
        }
        if self.installer.nvidia_index.is_none() && (failure.is_unsolvable() || failure.blames_network()) {
            self.installer.nvidia_index = super::nvidia::index(provision)?;
            if self.installer.nvidia_index.is_some() {
                ui::status("your indexes did not suffice; trying NVIDIA's beside them");
                if self.keeping_most(python, repairs, attempt)?.is_ok() {
                    return Ok(());
                }
            }
        }
        Err(failure.into_error(provision, self.installer.tool.name()))
    }

    /// Begins with all of the user's versions, and lets go of those that the installer blames.
    fn keeping_most(
        &self,
        python: &Path,
        repairs: &Repairs,
        attempt: Attempt,
    ) -> Result<Result<(), InstallerFailure>> {
        let packages = self.provision.packages();
        let mut kept = KeptVersions::everything(self.provision, &repairs.copies);
        if self.installer.is_self_contained {
            kept.release_installed();
        }
        loop {
            let preferred =
                packages.preferred.iter().map(|pin| match kept.preferred().any(|held| held == pin) {
                    true => pin.as_its_file(self.provision.base),
                    false => pin.in_any_version(),
                });
            let named: Vec<_> =
                packages.named.iter().chain(&repairs.copies).cloned().chain(preferred).collect();
            let held = if packages.exact { Vec::new() } else { kept.constraints() };
            let constraints = [&packages.constraints[..], &packages.limits, &repairs.bounds, &held].concat();
            match attempt(&self.installer, &Step { python, named: &named, constraints: &constraints })? {
                Err(failure) if failure.is_unsolvable() && !packages.exact && kept.loosen(&failure) => {}
                outcome => return Ok(outcome),
            }
        }
    }
}

/// PYTHONPATH comes before any environment, so a package there cannot be shadowed.
fn check_not_outranked(python: &Python, roots: &[Requirement]) -> Result<()> {
    let closure = python.closure(roots.iter().cloned());
    let inner = python.all_dependencies().filter(|(name, _)| closure.contains(*name)).map(|(_, need)| need);
    for need in roots
        .iter()
        .cloned()
        .chain(inner)
        .filter(|need| need.url().is_none() && !family::serves(python, need))
    {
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
