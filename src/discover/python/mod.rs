//! Finds an interpreter, and learns what it has installed.

mod facts;
mod find;
pub mod requirement;
pub mod uv;
pub mod wheels;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use facts::{Cache, inspect};
pub use find::{active_environment, find};
use pep440_rs::Version;
use pep508_rs::MarkerEnvironment;
use requirement::Requirement;
use serde::{Deserialize, Serialize};

use crate::support::{files, text, urls};

/// The answers of `inspect.py`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Python {
    pub executable: PathBuf,
    pub markers: MarkerEnvironment,
    pub prefix: PathBuf,
    pub glibc: Option<String>,
    pub free_threaded: bool,
    pub externally_managed: bool,
    /// The versions of conda's packages, many of which Python does not know of.
    pub conda_packages: BTreeMap<String, String>,
    /// Its site-packages folders, in import order.
    pub sites: Vec<PathBuf>,
    /// The rest of `sys.path` outside the standard library: PYTHONPATH and editable installs.
    pub other_paths: Vec<PathBuf>,
    pub script_folders: Vec<PathBuf>,
    /// Paths whose change would change these facts.
    watched: Vec<PathBuf>,
    pub stdlib: BTreeSet<String>,
    /// Top-level names that can be imported, the standard library aside.
    pub modules: BTreeSet<String>,
    /// By normalised name. Of two with one name, the one that an import finds.
    pub packages: BTreeMap<String, Package>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Package {
    pub version: String,
    pub requires: Vec<String>,
    pub location: PathBuf,
    /// Where it came from, if not from an index.
    pub url: Option<String>,
    pub editable: bool,
    pub conda: bool,
    pub scripts: Vec<String>,
}

impl Package {
    /// The version without a local part such as `+cu121`, which no index but its own knows.
    pub fn public_version(&self) -> &str {
        self.version.split('+').next().unwrap_or_default()
    }

    pub fn folder(&self) -> Option<PathBuf> {
        urls::local_path(self.url.as_ref()?).filter(|path| path.is_dir())
    }
}

impl Python {
    pub fn version(&self) -> &Version {
        &self.markers.python_full_version().version
    }

    /// As in `3.12`.
    pub fn minor_version(&self) -> &str {
        &self.markers.python_version().string
    }

    pub fn version_of(&self, package: &str) -> Option<&str> {
        self.packages.get(package).map(|package| package.version.as_str())
    }

    /// Changes when the interpreter or its set of packages does.
    pub fn stamp(&self) -> String {
        let stamp = |path: &PathBuf| {
            if !self.other_paths.contains(path) {
                return files::stamp(path);
            }
            // Scripts write their results into such a folder, so only what can be imported counts.
            let names = files::entries(path).map(|entry| text::lossy(entry.file_name()));
            let is_importable = |name: &String| {
                name != "__pycache__"
                    && (!name.contains('.')
                        || [".py", ".so", "-info"].iter().any(|ending| name.ends_with(ending)))
            };
            files::digest(names.filter(is_importable).collect::<BTreeSet<_>>())
        };
        files::digest(self.watched.iter().chain([&self.executable]).map(stamp))
    }

    /// The same interpreter, as an isolated environment sees it.
    pub fn without_packages(&self) -> Self {
        Self {
            packages: BTreeMap::new(),
            modules: BTreeSet::new(),
            sites: Vec::new(),
            conda_packages: BTreeMap::new(),
            ..self.clone()
        }
    }

    /// What an installed package needs here, with these extras.
    pub fn dependencies(&self, package: &Package, extras: &[String]) -> Vec<Requirement> {
        let all = package.requires.iter().filter(|text| !extras.is_empty() || !text.contains("extra =="));
        all.filter_map(|text| Requirement::parse(text).ok())
            .filter(|need| need.applies(self, extras))
            .collect()
    }

    pub fn has(&self, wanted: &Requirement) -> bool {
        self.packages.get(&wanted.name).is_some_and(|package| match wanted.url() {
            Some(_) if wanted.editable => package.editable && package.folder() == wanted.folder(),
            Some(url) => package.url.as_ref() == Some(&url) && !url.starts_with("file:"),
            None => wanted.accepts(&package.version),
        })
    }

    /// Whether it is installed, and so is all that its extras add.
    pub fn satisfies(&self, wanted: &Requirement) -> bool {
        let extras_present =
            |package| self.dependencies(package, &wanted.extras).iter().all(|need| self.has(need));
        self.has(wanted)
            && (wanted.extras.is_empty() || self.packages.get(&wanted.name).is_some_and(extras_present))
    }

    /// The installed packages that these need, directly or not, themselves included.
    pub fn closure(&self, roots: impl IntoIterator<Item = Requirement>) -> BTreeSet<String> {
        let mut pending: Vec<_> = roots.into_iter().collect();
        let mut seen = BTreeSet::new();
        while let Some(wanted) = pending.pop() {
            if let Some(package) = self.packages.get(&wanted.name)
                && seen.insert((wanted.name.clone(), wanted.extras.clone()))
            {
                pending.extend(self.dependencies(package, &wanted.extras));
            }
        }
        seen.into_iter().map(|(name, _)| name).collect()
    }

    /// Whether an installed package has this top-level module.
    pub fn provides_module(&self, name: &str, module: &str) -> bool {
        let Some(package) = self.packages.get(name) else { return false };
        let start = format!("{}-", name.replace('-', "_"));
        let is_its_own =
            |entry: &std::fs::DirEntry| text::lossy(entry.file_name()).to_lowercase().starts_with(&start);
        let lists =
            files::entries(&package.location).filter(is_its_own).map(|entry| entry.path().join("RECORD"));
        let mut lists = lists.filter_map(|list| std::fs::read_to_string(list).ok());
        let is_listed =
            lists.any(|list| list.lines().any(|line| line.split(['/', '.']).next() == Some(module)));
        let has_source = |folder: PathBuf| {
            [folder.join("src"), folder]
                .iter()
                .any(|root| root.join(module).is_dir() || root.join(format!("{module}.py")).exists())
        };
        is_listed || package.folder().is_some_and(has_source)
    }

    /// The command with which the user changes this environment's packages. `uv venv` brings no pip.
    pub fn pip_command(&self, verb: &str, packages: &[String]) -> String {
        let (python, packages) = (text::quote(&text::lossy(&self.executable)), text::shell_line(packages));
        match (self.packages.contains_key("pip"), verb) {
            (true, "uninstall") => format!("`{python} -m pip uninstall -y {packages}`"),
            (true, _) => format!("`{python} -m pip {verb} {packages}`"),
            (false, _) => format!("`uv pip {verb} {packages} --python {python}`"),
        }
    }

    /// Every dependency of an installed package, with the name of that package.
    pub fn all_dependencies(&self) -> impl Iterator<Item = (&str, Requirement)> {
        self.packages.iter().flat_map(|(name, package)| {
            self.dependencies(package, &[]).into_iter().map(move |need| (name.as_str(), need))
        })
    }

    #[cfg(test)]
    pub fn example(version: &str, packages: &[(&str, &str)]) -> Self {
        let full = format!("{version}.1");
        let markers = pep508_rs::MarkerEnvironmentBuilder {
            implementation_name: "cpython",
            implementation_version: &full,
            os_name: "posix",
            platform_machine: "x86_64",
            platform_python_implementation: "CPython",
            platform_release: "6.1",
            platform_system: "Linux",
            platform_version: "",
            python_full_version: &full,
            python_version: version,
            sys_platform: "linux",
        };
        let package = |version: &str| Package { version: version.to_owned(), ..Package::default() };
        Self {
            executable: "/usr/bin/python3".into(),
            markers: markers.try_into().unwrap(),
            prefix: "/usr".into(),
            glibc: Some("2.36".into()),
            free_threaded: false,
            externally_managed: false,
            conda_packages: BTreeMap::new(),
            sites: Vec::new(),
            other_paths: Vec::new(),
            script_folders: Vec::new(),
            watched: Vec::new(),
            stdlib: ["os", "sys", "subprocess", "importlib"].map(String::from).into(),
            modules: BTreeSet::new(),
            packages: packages.iter().map(|(name, version)| (name.to_string(), package(version))).collect(),
        }
    }
}
