//! Makes a `Plan` real: finds an environment that holds what it needs, or builds one.

mod attempts;
mod build;
mod clash;
pub mod conda;
mod failure;
pub mod image;
mod index;
mod installer;
mod kept;
mod layer;
mod nvidia;
mod pip_config;
pub mod resolve;
mod sharing;
pub mod store;
mod tool;
mod uv_config;

use std::path::PathBuf;

use anyhow::Result;
pub use build::RAPIDS_BYTES;
pub use index::{is_reachable, user_indexes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Entry, Lease, Store};
pub use tool::Tool;

use crate::config::options::EnvOptions;
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{self, Cache, Python};
use crate::plan::{Packages, Plan, Rejected};
use crate::support::error::{refusal, usage};
use crate::support::files;

/// A package of the user's that the run sees in another version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shadowed {
    pub package: String,
    pub yours: String,
    pub used: String,
}

impl Shadowed {
    pub fn is_major(&self) -> bool {
        self.yours.split('.').next() != self.used.split('.').next()
    }
}

impl std::fmt::Display for Shadowed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} in place of your {}", self.package, self.used, self.yours)
    }
}

/// Marks the failure of a plan's packages to work together, as against one of the network or the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// No release of RAPIDS would change it.
    Impossible,
    Unsolvable,
    DoesNotImport,
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Impossible | Self::Unsolvable => "the requirements cannot be met",
            Self::DoesNotImport => "the install does not work",
        })
    }
}

pub struct Environment {
    /// The interpreter to run, with all that it sees.
    pub python: Python,
    /// Its folder, where it is in the store.
    pub folder: Option<PathBuf>,
    pub shadowed: Vec<Shadowed>,
    /// Keeps `env prune` away.
    _lease: Option<Lease>,
}

pub struct Provision<'a> {
    pub plan: &'a Plan,
    /// The user's interpreter, without its packages where the run is isolated.
    pub base: &'a Python,
    pub options: &'a EnvOptions,
}

impl Environment {
    /// The user's own, which may be one of the store's that they named with `--python`.
    fn own(python: Python, cache: Cache) -> Self {
        match Entry::at(python.prefix.clone()) {
            entry if entry.manifest.is_some() => Self::stored(&entry, python, cache),
            _ => Self { python, folder: None, shadowed: Vec::new(), _lease: None },
        }
    }

    fn stored(entry: &Entry, python: Python, cache: Cache) -> Self {
        let manifest = entry.manifest.as_ref();
        Self {
            python,
            folder: Some(entry.folder.clone()),
            shadowed: manifest.map(|manifest| manifest.shadowed.clone()).unwrap_or_default(),
            _lease: (cache == Cache::ReadWrite).then(|| entry.lease()).flatten(),
        }
    }

    pub fn lease_file(&self) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(store::LEASE))
    }

    /// Notes that this environment serves the runs whose first plan has this key.
    pub fn stand_in_for(&self, key: String, rejected: &[Rejected]) -> Result<()> {
        let Some(mut entry) = self.folder.clone().map(Entry::at) else { return Ok(()) };
        let Some(mut manifest) = entry.manifest.take() else { return Ok(()) };
        manifest.stands_in_for.insert(key, rejected.to_vec());
        entry.publish(manifest)
    }
}

impl Provision<'_> {
    fn packages(&self) -> &Packages {
        &self.plan.packages
    }

    fn cache(&self) -> Cache {
        if self.options.dry_run { Cache::ReadOnly } else { Cache::ReadWrite }
    }

    /// Names the needs. The user's packages are not in it: each entry says which it relies on.
    pub fn key(&self) -> String {
        let Packages { missing, constraints, options, stamps, exact, .. } = self.packages();
        let python = self.base;
        let identity = format!(
            "{:?}",
            (
                &python.prefix,
                python.version().to_string(),
                python.markers.platform_machine(),
                &python.sites,
                self.options.isolated,
                exact
            )
        );
        let sources = self
            .packages()
            .all_named()
            .filter(|wanted| !wanted.hashes.is_empty() || wanted.index.is_some() || wanted.editable);
        let sources: Vec<_> = sources.map(|wanted| format!("{} {:?}", wanted.line(), wanted.index)).collect();
        let parts = [&identity].into_iter().chain(missing).chain(constraints).chain(options).chain(stamps);
        files::digest(parts.chain(&sources))
    }

    /// A digest of the indexes and the installer's options that the user's files name, if they name any.
    fn sources(&self) -> Option<String> {
        let indexes = self.packages().all_named().filter_map(|wanted| Some(&wanted.index.as_ref()?.url));
        let named = std::collections::BTreeSet::from_iter(indexes.chain(&self.packages().options));
        (!named.is_empty()).then(|| files::digest(named))
    }

    /// The releases that failed when this plan was last tried, if the one that then worked is still stored.
    pub fn earlier_failures(&self) -> Vec<Rejected> {
        let Some(store) = Store::open().ok().filter(|_| !self.packages().gpu_modules.is_empty()) else {
            return Vec::new();
        };
        let key = self.key();
        if store.entries_for(&key).iter().any(Entry::is_published) {
            return Vec::new();
        }
        let manifests = store.entries_for("").into_iter().filter_map(|entry| entry.manifest);
        let mut fitting = manifests.filter(|manifest| manifest.fits(self.base));
        fitting.find_map(|mut manifest| manifest.stands_in_for.remove(&key)).unwrap_or_default()
    }

    /// The interpreter that an install would leave ready.
    pub fn prospective_python(&self) -> Result<PathBuf> {
        if self.options.in_place {
            return Ok(self.base.executable.clone());
        }
        Ok(Entry::at(Store::open()?.next_folder(&self.key())).python())
    }

    /// An environment that is ready. This touches no network, and starts no Python twice.
    pub fn find(&self) -> Result<Option<Environment>> {
        if self.options.in_place && self.options.isolated {
            return Err(usage("--in-place and --isolated exclude each other", "drop one of the two"));
        }
        if self.packages().missing.is_empty() && !self.options.isolated {
            return Ok(Some(Environment::own(self.base.clone(), self.cache())));
        }
        if self.options.in_place {
            return Ok(None);
        }
        let store = Store::open()?;
        let own = store.entries_for(&self.key()).iter().find_map(|entry| self.reuse(entry));
        Ok(own.or_else(|| store.entries_for("").iter().find_map(|entry| self.share(entry))))
    }

    fn share(&self, entry: &Entry) -> Option<Environment> {
        let python = sharing::python_that_serves(self, entry)?;
        let shadowed = clash::shadowed(self.base, &python);
        Some(Environment { shadowed, ..self.take(entry, python, false)? })
    }

    fn reuse(&self, entry: &Entry) -> Option<Environment> {
        let manifest = entry.manifest.as_ref().filter(|manifest| manifest.fits(self.base))?;
        let limits: Vec<_> =
            self.packages().limits.iter().filter_map(|line| Requirement::parse(line).ok()).collect();
        let is_within_limits = |python: &Python| {
            limits.iter().all(|limit| python.version_of(&limit.name).is_none() || python.has(limit))
        };
        let python = python::inspect(&entry.python(), self.cache())
            .ok()
            .filter(|python| manifest.describes(python) && is_within_limits(python))?;
        let is_as_built = manifest.base_packages == store::digest_packages(self.base);
        if !is_as_built
            && !self.packages().exact
            && !manifest.shadowed.is_empty()
            && !clash::declared(self, &python).is_empty()
        {
            return None;
        }
        self.take(entry, python, is_as_built)
    }

    /// `is_as_built` says that the user's packages are known to be those that it was built over.
    fn take(&self, entry: &Entry, python: Python, is_as_built: bool) -> Option<Environment> {
        let environment = Environment::stored(entry, python, self.cache());
        if !is_as_built && self.cache() == Cache::ReadWrite {
            // A store that cannot be written only lacks the user's newest console scripts.
            let _ = layer::adopt_scripts(&entry.folder, self.base);
        }
        // It may have been removed before the lease was taken.
        entry.is_published().then_some(environment)
    }

    /// `before_install` runs only if something has to be installed.
    pub fn ensure(&self, before_install: impl FnOnce() -> Result<()>) -> Result<Environment> {
        if let Some(environment) = self.find()? {
            return Ok(environment);
        }
        self.check_may_install()?;
        before_install()?;
        let store = Store::open()?;
        let _turn = store.wait_for_turn(&self.key())?;
        if self.options.in_place {
            return Ok(Environment::own(build::in_place(self, &store)?, Cache::ReadWrite));
        }
        if let Some(environment) = self.find()? {
            return Ok(environment);
        }
        let (entry, _building) = build::in_store(self, &store)?;
        Ok(Environment::stored(&entry, python::inspect(&entry.python(), Cache::ReadWrite)?, Cache::ReadWrite))
    }

    pub fn check_may_install(&self) -> Result<()> {
        if !self.options.no_install {
            return Ok(());
        }
        let lacking = if self.packages().missing.is_empty() {
            "an isolated environment".to_owned()
        } else {
            self.packages().missing.join(", ")
        };
        Err(refusal(
            format!("--no-install is set, and this run lacks {lacking}"),
            "prepare it first: `accelrun install`, with the same script and options",
        ))
    }
}
