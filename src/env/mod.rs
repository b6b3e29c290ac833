//! Makes a `Plan` real: finds an environment that holds what it needs, or builds one.

mod attempts;
mod build;
mod clash;
pub mod conda;
mod index;
mod installer;
mod layer;
mod nvidia;
pub mod store;
mod tool;
mod uv_config;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
pub use build::RAPIDS_BYTES;
pub use index::{is_reachable, user_indexes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Entry, Lease, Store};
pub use tool::Tool;

use crate::python::{self, Cache, Python};
use crate::resolve::{Order, Plan};
use crate::settings::options::EnvOptions;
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

pub struct Environment {
    /// The interpreter to run, with all that it sees.
    pub python: Python,
    /// Its folder, where it is in the store.
    pub folder: Option<PathBuf>,
    pub shadowed: Vec<Shadowed>,
    /// What was installed there.
    added: Vec<String>,
    /// Keeps `env prune` away.
    _lease: Option<Lease>,
}

pub struct Request<'a> {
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
            _ => Self { python, folder: None, shadowed: Vec::new(), added: Vec::new(), _lease: None },
        }
    }

    fn stored(entry: &Entry, python: Python, cache: Cache) -> Self {
        let manifest = entry.manifest.as_ref();
        Self {
            python,
            folder: Some(entry.folder.clone()),
            shadowed: manifest.map(|manifest| manifest.shadowed.clone()).unwrap_or_default(),
            added: manifest.map(|manifest| manifest.installed.keys().cloned().collect()).unwrap_or_default(),
            _lease: (cache == Cache::ReadWrite).then(|| entry.lease()).flatten(),
        }
    }

    /// Every package that the run rests on, whichever layer it is in.
    pub fn pinned(&self, order: &Order) -> BTreeSet<String> {
        let added = self.added.iter().filter_map(|name| python::requirement::Requirement::parse(name).ok());
        self.python.closure(order.roots.iter().cloned().chain(added))
    }
}

impl Request<'_> {
    fn order(&self) -> &Order {
        &self.plan.order
    }

    fn cache(&self) -> Cache {
        if self.options.dry_run { Cache::ReadOnly } else { Cache::ReadWrite }
    }

    /// Names the needs. The user's packages are not in it: each entry says which it relies on.
    fn key(&self) -> String {
        let Order { missing, constraints, options, stamps, exact, .. } = self.order();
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
        files::digest([&identity].into_iter().chain(missing).chain(constraints).chain(options).chain(stamps))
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
        if self.order().missing.is_empty() && !self.options.isolated {
            return Ok(Some(Environment::own(self.base.clone(), self.cache())));
        }
        if self.options.in_place {
            return Ok(None);
        }
        Ok(Store::open()?.entries_for(&self.key()).iter().find_map(|entry| self.reuse(entry)))
    }

    fn reuse(&self, entry: &Entry) -> Option<Environment> {
        let manifest = entry.manifest.as_ref()?;
        if manifest.relies_on.iter().any(|(name, version)| self.base.version_of(name) != version.as_deref()) {
            return None;
        }
        let python = python::inspect(&entry.python(), self.cache())
            .ok()
            .filter(|python| manifest.describes(python))?;
        let is_as_built = manifest.base_packages == store::digest_packages(self.base);
        if !is_as_built
            && !self.order().exact
            && !manifest.shadowed.is_empty()
            && !clash::declared(self.base, &python).is_empty()
        {
            return None;
        }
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
        let lacking = if self.order().missing.is_empty() {
            "an isolated environment".to_owned()
        } else {
            self.order().missing.join(", ")
        };
        Err(refusal(
            format!("--no-install is set, and this run lacks {lacking}"),
            "prepare it first: `accelrun install`, with the same script and options",
        ))
    }
}
