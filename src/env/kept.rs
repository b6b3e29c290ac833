//! The user's versions that an install tries to keep, and which of them go first when it cannot.

use super::Provision;
use super::failure::InstallerFailure;
use crate::discover::python::requirement::Requirement;
use crate::plan::{DECISIVE, family};

/// After this many tries, only what may never give way is kept.
const MOST_TRIES: usize = 12;

/// In the order in which they give way.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Priority {
    Installed,
    /// What one of the user's packages asks of another.
    Declared,
    /// A pin of the project's own files.
    Preferred,
    /// By how much the package decides a script's answers.
    Decisive(usize),
    Rapids,
}

struct KeptVersion {
    priority: Priority,
    wanted: Requirement,
    is_projects: bool,
}

pub struct KeptVersions<'a> {
    provision: &'a Provision<'a>,
    versions: Vec<KeptVersion>,
    tries: usize,
}

impl<'a> KeptVersions<'a> {
    /// Everything but the packages that are known to need another version, and those in `copies`.
    pub fn everything(provision: &'a Provision, copies: &[Requirement]) -> Self {
        let (base, packages) = (provision.base, provision.packages());
        let may_change = |name: &str| {
            packages.replaces.iter().any(|replaced| replaced == name)
                || copies.iter().any(|copy| copy.name == name)
        };
        let kind_of =
            |name: &str, otherwise| match DECISIVE.iter().rev().position(|decisive| *decisive == name) {
                Some(weight) => Priority::Decisive(weight),
                None if family::member(name).is_some() && family::suffix(name).is_some() => Priority::Rapids,
                None => otherwise,
            };
        let installed =
            base.packages.iter().filter(|(name, _)| !may_change(name)).filter_map(|(name, package)| {
                let wanted = Requirement::parse(&format!("{name}=={}", package.public_version())).ok()?;
                Some(KeptVersion { priority: kind_of(name, Priority::Installed), wanted, is_projects: false })
            });
        let declared = base
            .all_dependencies()
            .filter(|(name, need)| {
                !may_change(name) && base.has(need) && !super::clash::is_excused(provision, name, need)
            })
            .map(|(_, wanted)| KeptVersion { priority: Priority::Declared, wanted, is_projects: false });
        let preferred = packages.preferred.iter().map(|wanted| KeptVersion {
            priority: kind_of(&wanted.name, Priority::Preferred),
            wanted: wanted.clone(),
            is_projects: true,
        });
        Self { provision, versions: installed.chain(declared).chain(preferred).collect(), tries: 0 }
    }

    /// Lets the installed packages go, but for those that decide a script's answers.
    pub fn release_installed(&mut self) {
        self.versions.retain(|kept| kept.priority != Priority::Installed);
    }

    pub fn constraints(&self) -> Vec<String> {
        let lines = self.versions.iter().filter_map(|kept| kept.wanted.as_constraint());
        lines.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The project's pins that still stand.
    pub fn preferred(&self) -> impl Iterator<Item = &Requirement> {
        self.versions.iter().filter(|kept| kept.is_projects).map(|kept| &kept.wanted)
    }

    /// Drops the lowest priority among those that the installer's error names. Returns false if none is left.
    pub fn loosen(&mut self, failure: &InstallerFailure) -> bool {
        self.tries += 1;
        // A project's pin gives way to RAPIDS alone. One that no index has is an error.
        let may_go = |kept: &KeptVersion| {
            kept.priority != Priority::Rapids
                && (!kept.is_projects
                    || self
                        .provision
                        .packages()
                        .bounded()
                        .any(|name| name != kept.wanted.name && failure.names(&name)))
        };
        let is_blamed = |kept: &KeptVersion| may_go(kept) && failure.names(&kept.wanted.name);
        let least = self.versions.iter().filter(|kept| is_blamed(kept)).map(|kept| kept.priority).min();
        let before = self.versions.len();
        let versions = std::mem::take(&mut self.versions).into_iter();
        let versions = match least.filter(|_| self.tries < MOST_TRIES) {
            Some(least) => versions.filter(|kept| kept.priority != least || !is_blamed(kept)).collect(),
            None => versions.filter(|kept| kept.priority == Priority::Rapids || kept.is_projects).collect(),
        };
        self.versions = versions;
        self.versions.len() < before
    }
}
