//! Builds an environment, and publishes it only once it works.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::attempts::{Attempts, Repairs};
use super::store::{self, Entry, Lease, Manifest, Store};
use super::{Misfit, Provision, clash, layer};
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{self, Cache, Python};
use crate::support::error::refusal;
use crate::support::{command, files, text, ui, urls};

/// Room for the environment, and for the wheels while they are unpacked.
pub const RAPIDS_BYTES: u64 = 7_000_000_000;
const OTHER_BYTES: u64 = 100_000_000;

pub fn in_store(provision: &Provision, store: &Store) -> Result<(Entry, Lease)> {
    check_space(provision, &store.folder)?;
    let (mut entry, lease) = store.begin(&provision.key())?;
    let started = Instant::now();
    match fill(provision, &entry).and_then(|manifest| entry.publish(manifest)) {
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

pub fn in_place(provision: &Provision, store: &Store) -> Result<Python> {
    let base = provision.base;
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
    check_space(provision, &base.prefix)?;
    store.with_scratch(|folder| {
        Attempts::run(provision, folder, None, |attempts| {
            attempts.install(&base.executable, &Repairs::default(), &|| Ok(()))
        })
    })?;
    let python = python::inspect(&base.executable, Cache::ReadWrite)?;
    check_imports(provision, &python)?;
    ui::status(&format!("installed into {}", base.prefix.display()));
    for change in clash::shadowed(base, &python) {
        ui::warn(&format!("installed {change}"));
    }
    for clash in clash::declared(provision, &python) {
        ui::warn(&clash.description);
    }
    Ok(python)
}

fn check_space(provision: &Provision, folder: &Path) -> Result<()> {
    let needed = if provision.packages().gpu_modules.is_empty() { OTHER_BYTES } else { RAPIDS_BYTES };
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

fn fill(provision: &Provision, entry: &Entry) -> Result<Manifest> {
    let (base, packages) = (provision.base, provision.packages());
    let fresh = || layer::create(&entry.folder, base);
    let install = |is_self_contained| {
        Attempts::run(provision, &entry.folder, None, |attempts| {
            attempts.installer.is_self_contained = is_self_contained;
            attempts.install_without_clashes(entry, &fresh)
        })
    };
    let mut python = match packages.missing.is_empty() {
        true => fresh().and_then(|()| python::inspect(&entry.python(), Cache::ReadOnly))?,
        false => install(false)?,
    };
    if let Err(failure) = check_imports(provision, &python) {
        let is_users = |name: &String| !python.packages[name].location.starts_with(&entry.folder);
        if packages.exact || !python.closure(packages.roots.iter().cloned()).iter().any(is_users) {
            return Err(failure);
        }
        // A version of the user's can meet every declared bound, and still be too old or damaged.
        ui::status(&format!("{}; trying it with its own copies of your packages", failure.root_cause()));
        python = install(true).map_err(|_| failure)?;
        check_imports(provision, &python)?;
    }
    let site = layer::site_packages(&entry.folder, base);
    let own = python.packages.iter().filter(|(_, package)| package.location.starts_with(&entry.folder));
    let installed: std::collections::BTreeMap<_, _> =
        own.map(|(name, package)| (name.clone(), package.version.clone())).collect();
    let needed = python.closure(
        packages
            .roots
            .iter()
            .cloned()
            .chain(installed.keys().filter_map(|name| Requirement::parse(name).ok())),
    );
    Ok(Manifest {
        format: store::FORMAT,
        base: base.executable.clone(),
        python_version: base.version().to_string(),
        isolated: provision.options.isolated,
        cuda: provision.plan.cuda,
        release: provision.plan.release,
        requirements: packages.missing.iter().map(|line| urls::redact(line)).collect(),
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
        lower: base.sites.clone(),
        sources: provision.sources(),
        base_packages: store::digest_packages(base),
        shadowed: clash::shadowed(base, &python),
        installed,
        stands_in_for: Default::default(),
    })
}

/// The resolver can be content with a set that does not start.
fn check_imports(provision: &Provision, python: &Python) -> Result<()> {
    for module in &provision.packages().gpu_modules {
        let _progress = ui::Progress::start(&format!("checking that {module} imports"));
        let check = duct::cmd!(&python.executable, "-c", format!("import {module}"))
            .dir("/")
            .env("RAPIDS_NO_INITIALIZE", "1")
            .env("CUPY_CACHE_DIR", &python.prefix);
        let answer = command::ask(&check, Duration::from_secs(600))?;
        if !answer.succeeded() {
            let hint = "leave your packages aside with --isolated, and see `accelrun doctor`";
            let message = format!("{module} was installed, and does not import: {}", answer.complaint());
            return Err(refusal(message, hint).context(Misfit::DoesNotImport));
        }
    }
    Ok(())
}
