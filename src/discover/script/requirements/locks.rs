//! The lock files of other tools: `uv.lock`, which uv reads for us, and `pylock.toml` (PEP 751).

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::text::Role;
use super::{FILE_LIMIT, Pyproject, Requested};
use crate::config::TomlFile;
use crate::discover::python::requirement::{Index, Requirement};
use crate::discover::python::{uv, wheels};
use crate::support::error::{refusal, usage};
use crate::support::{command, files, text, urls};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct UvLock {
    requires_python: Option<VersionSpecifiers>,
    #[serde(default)]
    package: Vec<UvPackage>,
}

#[derive(Deserialize)]
struct UvPackage {
    name: String,
    version: Option<String>,
    source: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Pylock {
    lock_version: String,
    requires_python: Option<VersionSpecifiers>,
    #[serde(default)]
    default_groups: Vec<String>,
    environments: Option<Vec<String>>,
    #[serde(default)]
    packages: Vec<PylockPackage>,
}

#[derive(Deserialize)]
struct PylockPackage {
    name: String,
    version: Option<String>,
    marker: Option<String>,
    index: Option<String>,
    directory: Option<Place>,
    vcs: Option<Place>,
    archive: Option<Place>,
    sdist: Option<Place>,
    #[serde(default)]
    wheels: Vec<Place>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Place {
    url: Option<String>,
    path: Option<PathBuf>,
    subdirectory: Option<String>,
    editable: bool,
    r#type: String,
    commit_id: String,
    hashes: BTreeMap<String, String>,
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    TomlFile { path: path.to_owned(), toml: files::read_text(path, FILE_LIMIT)?, under_tool: false }.parse()
}

/// The index that a lock names, unless it is PyPI, for which the user may have a mirror.
fn other_index(url: &str, name: Option<&String>) -> Option<Index> {
    let name = name.cloned().unwrap_or_else(|| format!("index-{}", files::digest([url])));
    (url.trim_end_matches('/') != urls::PYPI).then(|| Index { name, url: url.to_owned() })
}

impl Requested {
    pub(super) fn read_uv_lock(&mut self, path: &Path) -> Result<()> {
        let lock: UvLock = parse(path)?;
        let folder = files::folder_of(path).canonicalize()?;
        let uv = uv::find(None).ok_or_else(|| {
            refusal(
                format!("only uv reads {}, and there is none", path.display()),
                "install it: `pip install uv`",
            )
        })?;
        let export = duct::cmd!(uv, "export", "--frozen", "--offline", "--no-cache", "--color=never")
            .dir(&folder)
            .env_remove("UV_LOCKED")
            .env_remove("UV_PROJECT");
        let answer = command::ask(&export, Duration::from_secs(60))?;
        if !answer.succeeded() {
            let message = format!("uv cannot read {}: {}", path.display(), answer.stderr.trim());
            return Err(usage(message, "keep it beside its pyproject.toml, and run `uv lock` there"));
        }
        let first = self.preferred.len();
        self.read_lines(&answer.stdout, path, Role::Preferred, &folder, 0)?;
        self.require_python(lock.requires_python);
        // uv's export leaves out which index each package came from.
        let declared = Pyproject::in_folder(&folder).unwrap_or_default().tool.uv.index;
        for pin in &mut self.preferred[first..] {
            let is_pinned =
                |package: &&UvPackage| package.name == pin.name && package.version == pin.version();
            let Some(registry) =
                lock.package.iter().find(is_pinned).and_then(|found| found.source.get("registry"))
            else {
                continue;
            };
            let bare = registry.trim_end_matches('/');
            match declared.iter().find(|index| index.url.trim_end_matches('/') == bare) {
                _ if !registry.contains("://") => {
                    self.options.extend(
                        urls::of_path(&folder.join(registry)).map(|url| format!("--find-links {url}")),
                    );
                }
                Some(index) if index.format.as_deref() == Some("flat") => {
                    self.options.push(format!("--find-links {registry}"))
                }
                Some(index) => pin.index = other_index(registry, index.name.as_ref()),
                // Any other may be a page of links, which the user's own settings name.
                None => pin.index = other_index(registry, None).filter(|_| bare.ends_with("/simple")),
            }
        }
        Ok(())
    }

    pub(super) fn read_pylock(&mut self, path: &Path) -> Result<()> {
        let lock: Pylock = parse(path)?;
        if !lock.lock_version.starts_with("1.") {
            let message = format!("{} is in version {} of its format", path.display(), lock.lock_version);
            return Err(usage(message, "upgrade accelrun"));
        }
        let folder = files::folder_of(path);
        for package in &lock.packages {
            let pin = package.pin(folder, &lock.default_groups).map_err(|problem| {
                usage(
                    format!("{}: cannot use `{}`", path.display(), text::shorten(&package.name, 200)),
                    problem,
                )
            })?;
            let local = package
                .files()
                .filter_map(|file| urls::of_path(files::folder_of(&folder.join(file.path.as_ref()?))));
            self.options.extend(local.map(|url| format!("--find-links {url}")));
            self.prefer(pin);
        }
        if let Some(markers) = lock.environments {
            let machines = markers.iter().map(|marker| Requirement::parse(&format!("any ; {marker}")));
            let invalid =
                |problem| usage(format!("{}: cannot use its `environments`", path.display()), problem);
            self.environments.push((path.to_owned(), machines.collect::<Result<_, _>>().map_err(invalid)?));
        }
        self.require_python(lock.requires_python);
        Ok(())
    }
}

impl PylockPackage {
    fn files(&self) -> impl Iterator<Item = &Place> {
        self.sdist.iter().chain(&self.wheels)
    }

    fn pin(&self, folder: &Path, groups: &[String]) -> Result<Requirement, String> {
        let marker = self.marker.as_ref().map(|marker| format!(" ; {}", settle_groups(marker, groups)));
        let of_a_file =
            |file: &Place| wheels::version(&file.url.clone().or(file.path.as_ref().map(text::lossy))?);
        let version = self.version.clone().or_else(|| self.files().find_map(of_a_file));
        let version = version.map(|version| format!("=={version}"));
        let mut pin = Requirement::parse(
            &[Some(self.name.clone()), version, marker].into_iter().flatten().collect::<String>(),
        )?;
        if let Some(place) = self.directory.as_ref().or(self.vcs.as_ref()).or(self.archive.as_ref()) {
            pin = pin.at(&place.url(folder)?, place.editable)?;
        }
        let hash_of = |file: &Place| {
            ["sha256", "sha384", "sha512"]
                .iter()
                .find_map(|kind| Some(format!("{kind}:{}", file.hashes.get(*kind)?)))
        };
        pin.hashes = self.files().chain(&self.archive).filter_map(hash_of).collect();
        pin.check_hashes()?;
        // For PyPI's own files, the user may have a mirror.
        let urls = self
            .files()
            .filter_map(|file| file.url.clone())
            .filter(|url| !url.starts_with(urls::PYPIS_FILES));
        pin.files = urls.filter(|_| self.index.is_none()).collect();
        Ok(pin.on_index(self.index.as_ref().and_then(|url| other_index(url, None))))
    }
}

impl Place {
    fn url(&self, folder: &Path) -> Result<String, String> {
        let local = || urls::of_path(&folder.join(self.path.as_ref()?));
        let mut url = self.url.clone().or_else(local).ok_or("its file or folder is not there")?;
        if !self.commit_id.is_empty() {
            url = format!("{}+{url}@{}", self.r#type, self.commit_id);
        }
        Ok(url
            + &self.subdirectory.as_ref().map(|inner| format!("#subdirectory={inner}")).unwrap_or_default())
    }
}

/// Decides a marker's clauses about groups and extras: the default groups are installed, and no extra.
fn settle_groups(marker: &str, groups: &[String]) -> String {
    let clause = regex::Regex::new(r#"['"]([^'"]*)['"]\s+(not\s+)?in\s+(dependency_groups|extras)"#)
        .expect("the pattern is valid");
    let decide = |found: &regex::Captures| {
        let is_in = &found[3] == "dependency_groups" && groups.iter().any(|group| *group == found[1]);
        if is_in == found.get(2).is_none() { "os_name != ''" } else { "os_name == ''" }
    };
    clause.replace_all(marker, decide).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::discover::python::Python;

    const SAMPLE: &str = r#"
lock-version = "1.0"
requires-python = ">=3.12"
default-groups = ["default"]
[[packages]]
name = "alpha"
version = "1.0"
marker = "'default' in dependency_groups and sys_platform == 'linux'"
index = "https://example.org/simple"
wheels = [{ url = "https://example.org/alpha.whl", hashes = { sha256 = "00ff" } }]
[[packages]]
name = "beta"
version = "2.0"
marker = "'plots' in extras"
[[packages]]
name = "gamma"
vcs = { type = "git", url = "https://example.org/gamma", commit-id = "0a1b" }
"#;

    fn read(text: &str) -> Result<Requested> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("pylock.toml"), text).unwrap();
        Requested::gather(&[], &[], &[folder.path().join("pylock.toml")])
    }

    #[test]
    fn a_pylock_gives_the_default_groups_with_their_hashes_and_indexes() {
        let found = read(SAMPLE).unwrap();
        let python = Python::example("3.12", &[]);
        let [alpha] = found.preferred.iter().filter(|pin| pin.applies(&python, &[])).collect::<Vec<_>>()[..]
        else {
            panic!("{found:?}")
        };
        assert_eq!(
            (alpha.version().unwrap(), &alpha.hashes[..]),
            ("1.0".to_owned(), &["sha256:00ff".to_owned()][..])
        );
        assert_eq!(alpha.index.as_ref().unwrap().url, "https://example.org/simple");
        assert_eq!(found.named[0].to_string(), "gamma @ git+https://example.org/gamma@0a1b");
        assert!(
            read(&SAMPLE.replace("\"1.0\"\nreq", "\"2.0\"\nreq"))
                .unwrap_err()
                .to_string()
                .contains("version 2.0")
        );
        assert!(read(&SAMPLE.replace("00ff", "0 --pre")).is_err());
    }

    #[test]
    fn fuzz_pylock() {
        crate::testing::fuzz::text("(in extras|[\\[\\]{}\"'=,\n]|é){0,4}", &[SAMPLE], |text| {
            // A path could lead anywhere on this machine.
            if !text.contains("path") && !text.contains("file") {
                let _ = read(text);
            }
        });
    }
}
