//! The user's versions that an install tries to keep, and which of them go first when it cannot.

use super::Provision;
use super::failure::InstallerFailure;
use crate::discover::python::requirement::Requirement;
use crate::plan::{DECISIVE, family};

/// After this many tries, only what may never give way is kept.
const MOST_TRIES: usize = 12;

/// In the order in which they give way.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Kind {
    Installed,
    /// What one of the user's packages asks of another.
    Declared,
    /// A pin of the project's own files.
    Preferred,
    /// By how much the package decides a script's answers.
    Decisive(usize),
    Rapids,
}

struct Hold {
    kind: Kind,
    wanted: Requirement,
    is_projects: bool,
}

pub struct Kept<'a> {
    provision: &'a Provision<'a>,
    holds: Vec<Hold>,
    tries: usize,
}

impl<'a> Kept<'a> {
    /// Everything but the packages that are known to need another version, and those in `copies`.
    pub fn everything(provision: &'a Provision, copies: &[Requirement]) -> Self {
        let (base, packages) = (provision.base, provision.packages());
        let may_change = |name: &str| {
            packages.replaces.iter().any(|replaced| replaced == name)
                || copies.iter().any(|copy| copy.name == name)
        };
        let kind_of =
            |name: &str, otherwise| match DECISIVE.iter().rev().position(|decisive| *decisive == name) {
                Some(weight) => Kind::Decisive(weight),
                None if family::member(name).is_some() && family::suffix(name).is_some() => Kind::Rapids,
                None => otherwise,
            };
        let installed =
            base.packages.iter().filter(|(name, _)| !may_change(name)).filter_map(|(name, package)| {
                let wanted = Requirement::parse(&format!("{name}=={}", package.public_version())).ok()?;
                Some(Hold { kind: kind_of(name, Kind::Installed), wanted, is_projects: false })
            });
        let declared = base
            .all_dependencies()
            .filter(|(name, need)| {
                !may_change(name) && base.has(need) && !super::clash::is_excused(provision, name, need)
            })
            .map(|(_, wanted)| Hold { kind: Kind::Declared, wanted, is_projects: false });
        let preferred = packages.preferred.iter().map(|wanted| Hold {
            kind: kind_of(&wanted.name, Kind::Preferred),
            wanted: wanted.clone(),
            is_projects: true,
        });
        Self { provision, holds: installed.chain(declared).chain(preferred).collect(), tries: 0 }
    }

    /// Lets the installed packages go, but for those that decide a script's answers.
    pub fn release_installed(&mut self) {
        self.holds.retain(|hold| hold.kind != Kind::Installed);
    }

    pub fn constraints(&self) -> Vec<String> {
        let lines = self.holds.iter().filter_map(|hold| hold.wanted.as_constraint());
        lines.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The project's pins that still stand.
    pub fn preferred(&self) -> impl Iterator<Item = &Requirement> {
        self.holds.iter().filter(|hold| hold.is_projects).map(|hold| &hold.wanted)
    }

    /// Lets go of the least valued of those that the installer blames. False where nothing is left to let go.
    pub fn loosen(&mut self, failure: &InstallerFailure) -> bool {
        self.tries += 1;
        // A project's pin gives way to RAPIDS alone. One that no index has is an error.
        let may_go = |hold: &Hold| {
            hold.kind != Kind::Rapids
                && (!hold.is_projects
                    || self
                        .provision
                        .packages()
                        .bounded()
                        .any(|name| name != hold.wanted.name && failure.names(&name)))
        };
        let is_blamed = |hold: &Hold| may_go(hold) && failure.names(&hold.wanted.name);
        let least = self.holds.iter().filter(|hold| is_blamed(hold)).map(|hold| hold.kind).min();
        let before = self.holds.len();
        let holds = std::mem::take(&mut self.holds).into_iter();
        let holds = match least.filter(|_| self.tries < MOST_TRIES) {
            Some(least) => holds.filter(|hold| hold.kind != least || !is_blamed(hold)).collect(),
            None => holds.filter(|hold| hold.kind == Kind::Rapids || hold.is_projects).collect(),
        };
        self.holds = holds;
        self.holds.len() < before
    }
}
