//! What is wrong with a RAPIDS that the user has installed. A plan warns of it, and `doctor` lists it.

use super::family::{self, Family};
use super::table::TABLE;
use crate::config::values::Cuda;
use crate::discover::gpu::MajorMinor;
use crate::discover::python::Python;
use crate::discover::python::requirement::{allows, bounded};

pub struct Flaw {
    /// Whether nothing can run on this set.
    pub blocks: bool,
    pub detail: String,
    pub fix: String,
    /// The package that would mend it in another version, where it is a single one.
    pub package: Option<String>,
}

/// `capabilities` are those of the GPUs that the set would run on, and `modules` the GPU modules in use.
pub fn of_installed(python: &Python, capabilities: &[MajorMinor], modules: &[&str]) -> Vec<Flaw> {
    let family = Family::installed(python);
    let mut flaws = mixtures(python, &family);
    if family.packages.is_empty() {
        return flaws;
    }
    let set = Installed { python, family: &family };
    flaws.extend(set.out_of_bounds(modules));
    set.add_unmet_needs(&mut flaws);
    flaws.extend(
        capabilities
            .iter()
            .find(|level| **level >= TABLE.blackwell.capability)
            .and_then(|level| set.too_old_for(*level)),
    );
    flaws
}

fn mixtures(python: &Python, family: &Family) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut remove = |blocks, detail, names: &[String]| {
        flaws.push(Flaw { blocks, detail, fix: change(python, "uninstall", names), package: None });
    };
    if !family.placeholders.is_empty() {
        remove(
            false,
            format!("{}: a placeholder, not RAPIDS", family.placeholders.join(", ")),
            &family.placeholders,
        );
    }
    if family.cupys.len() > 1 {
        remove(true, format!("{} overwrite each other's files", family.cupys.join(" and ")), &family.cupys);
    } else if family.suffixes.len() > 1 || family.releases.len() > 1 {
        let all: Vec<_> =
            family.packages.iter().map(|(name, _)| name.clone()).chain(family.cupys.clone()).collect();
        let what = if family.suffixes.len() > 1 { "CUDA suffixes" } else { "releases" };
        remove(family.suffixes.len() > 1, format!("mixed {what}: {}", family.describe()), &all);
    }
    flaws
}

/// The command that changes these packages, with the tool that installed them.
fn change(python: &Python, verb: &str, packages: &[String]) -> String {
    let is_condas = |text: &String| {
        python.conda_packages.contains_key(text.split(['<', '>', '=']).next().unwrap_or_default())
    };
    if !packages.iter().any(is_condas) {
        return python.pip_command(verb, packages);
    }
    let prefix = crate::support::text::lossy(&python.prefix);
    let words = ["conda", verb, "--prefix", &prefix].into_iter().chain(packages.iter().map(String::as_str));
    format!("`{}`", crate::support::text::shell_line(words))
}

struct Installed<'a> {
    python: &'a Python,
    family: &'a Family,
}

impl Installed<'_> {
    fn needs_other(&self, name: &str, wanted: String, detail: String) -> Flaw {
        Flaw {
            blocks: false,
            detail,
            fix: change(self.python, "install", &[wanted]),
            package: Some(name.to_owned()),
        }
    }

    /// The bounds that RAPIDS does not declare, and so no installer has kept.
    fn out_of_bounds(&self, modules: &[&str]) -> Vec<Flaw> {
        let Some((release, cuda)) = self.family.release().zip(self.family.suffixes.first()) else {
            return Vec::new();
        };
        let row = TABLE.row(release);
        let in_use: Vec<_> = modules.iter().copied().filter(|module| self.family.has(module)).collect();
        let bounds = row.own_bounds(*cuda).filter(|(name, _)| family::is_bounded(name, &in_use));
        let flaw = |(name, bound): (String, _)| {
            let version = self.python.version_of(&name).filter(|version| !allows(bound, version))?;
            let detail = format!("RAPIDS {release} is not known to work with {name} {version}");
            Some(self.needs_other(&name, bounded(&name, bound), detail))
        };
        bounds.filter_map(flaw).collect()
    }

    /// A package that has a flaw already gets no second one.
    fn add_unmet_needs(&self, flaws: &mut Vec<Flaw>) {
        let python = self.python;
        let watched =
            python.packages.iter().filter(|(name, _)| *name == "torch" || family::member(name).is_some());
        let needs = watched.flat_map(|(name, package)| {
            python.dependencies(package, &[]).into_iter().map(move |need| (name, need))
        });
        for (name, need) in needs.filter(|(name, need)| *name != "torch" || family::needs_gpu(&need.name)) {
            let is_new = flaws.iter().all(|flaw| flaw.package.as_ref() != Some(&need.name));
            if let Some((version, wanted)) = python.version_of(&need.name).zip(need.as_constraint())
                && is_new
                && !family::serves(python, &need)
            {
                flaws.push(self.needs_other(
                    &need.name,
                    wanted.clone(),
                    format!("{name} needs {wanted}, and {version} is installed"),
                ));
            }
        }
    }

    fn too_old_for(&self, capability: MajorMinor) -> Option<Flaw> {
        let blackwell = &TABLE.blackwell;
        if let Some(release) = self.family.release().filter(|release| *release < blackwell.release) {
            return Some(Flaw {
                blocks: true,
                detail: format!(
                    "RAPIDS {release} has no code for compute capability {capability}, which came with {}",
                    blackwell.release
                ),
                fix: "get a newer one beside it with --isolated".to_owned(),
                package: None,
            });
        }
        let by_wheel = self.python.version_of(family::NVRTC).map(|version| (family::NVRTC, version));
        let by_conda = || Some(("cuda-nvrtc", self.python.conda_packages.get("cuda-nvrtc")?.as_str()));
        let (name, version) =
            by_wheel.or_else(by_conda).filter(|(_, version)| !allows(&blackwell.nvrtc, version))?;
        let detail = format!("{name} {version} cannot compile for compute capability {capability}");
        self.family
            .suffixes
            .contains(&Cuda::Cu12)
            .then(|| self.needs_other(name, bounded(name, &blackwell.nvrtc), detail))
    }
}
