//! A `pyproject.toml`, and the `[tool.uv.sources]` that it shares with inline metadata.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pep440_rs::VersionSpecifiers;
use serde::Deserialize;
use serde::de::IgnoredAny;
use wildmatch::WildMatch;

use super::text::Role;
use super::{Requested, UV_INDEX};
use crate::config::TomlFile;
use crate::discover::python::requirement::{Index, Requirement};
use crate::support::error::usage;
use crate::support::{files, text, urls};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Pyproject {
    pub project: Option<ProjectTable>,
    build_system: Option<IgnoredAny>,
    pub tool: Tools,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ProjectTable {
    pub name: String,
    pub dependencies: Vec<String>,
    pub scripts: BTreeMap<String, IgnoredAny>,
    dynamic: Vec<String>,
    pub requires_python: Option<VersionSpecifiers>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tools {
    pub uv: UvTable,
    pub poetry: Option<IgnoredAny>,
    pub pixi: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct UvTable {
    sources: BTreeMap<String, UvSources>,
    pub index: Vec<IndexTable>,
    workspace: Option<Workspace>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum UvSources {
    ByMarker(Vec<UvSource>),
    One(Box<UvSource>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UvSource {
    path: Option<PathBuf>,
    editable: bool,
    url: Option<String>,
    git: Option<String>,
    #[serde(alias = "tag", alias = "branch")]
    rev: Option<String>,
    subdirectory: Option<String>,
    index: Option<String>,
    workspace: bool,
    marker: Option<String>,
    /// These two limit a source to optional dependencies, which are not installed.
    #[serde(alias = "group")]
    extra: Option<String>,
}

#[derive(Deserialize)]
pub struct IndexTable {
    pub name: Option<String>,
    pub url: String,
    pub format: Option<String>,
    #[serde(default)]
    explicit: bool,
    #[serde(default)]
    default: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    members: Vec<String>,
    exclude: Vec<String>,
}

impl Pyproject {
    pub fn read(path: &Path) -> Result<Self> {
        TomlFile::read(path.to_owned(), true)?.parse()
    }

    pub fn in_folder(folder: &Path) -> Option<Self> {
        Self::read(&folder.join("pyproject.toml")).ok()
    }

    pub fn name(&self) -> Option<String> {
        Some(Requirement::parse(&self.project.as_ref()?.name).ok()?.name)
    }

    /// The uv workspace that this folder belongs to, with its root.
    pub fn workspace_of(folder: &Path) -> Option<(&Path, Self)> {
        folder.ancestors().find_map(|root| {
            let pyproject = Self::in_folder(root)?;
            let is_inside = root == folder || pyproject.tool.uv.has_member(root, folder);
            (pyproject.tool.uv.workspace.is_some() && is_inside).then_some((root, pyproject))
        })
    }
}

impl UvTable {
    fn has_member(&self, root: &Path, folder: &Path) -> bool {
        let route = text::lossy(folder.strip_prefix(root).unwrap_or(folder));
        let matches = |globs: &[String]| {
            globs.iter().any(|glob| {
                WildMatch::new(glob.trim_start_matches("./").trim_end_matches('/')).matches(&route)
            })
        };
        self.workspace
            .as_ref()
            .is_some_and(|workspace| matches(&workspace.members) && !matches(&workspace.exclude))
    }

    /// The indexes that any package may come from, as lines of `Requested::options`. Paths start from `folder`.
    pub fn general_indexes(&self, folder: &Path) -> Vec<String> {
        let line = |index: &IndexTable| {
            let url = urls::of_path(&folder.join(&index.url)).unwrap_or_else(|| index.url.clone());
            let name = index.name.as_ref().map(|name| format!("{name}=")).unwrap_or_default();
            match index.format.as_deref() {
                Some("flat") => format!("--find-links {url}"),
                _ => format!("{UV_INDEX}{} {name}{url}", if index.default { "-default" } else { "" }),
            }
        };
        self.index.iter().filter(|index| !index.explicit).map(line).collect()
    }

    /// The requirement as its sources redirect it: once for each, under that source's marker.
    /// Paths start from `folder`.
    pub fn redirect(&self, wanted: Requirement, folder: &Path) -> Result<Vec<Requirement>, String> {
        let is_for_it = |name: &str| Requirement::parse(name).is_ok_and(|named| named.name == wanted.name);
        let sources = match self.sources.iter().find(|(name, _)| is_for_it(name)) {
            Some((_, UvSources::One(source))) => std::slice::from_ref(&**source),
            Some((_, UvSources::ByMarker(sources))) => sources,
            None => &[],
        };
        let (mut found, mut elsewhere) = (Vec::new(), Some(wanted.clone()));
        for source in sources.iter().filter(|source| source.extra.is_none()) {
            let (inside, outside) = wanted.split_by(source.marker.as_deref())?;
            elsewhere = elsewhere.zip(outside).and_then(|(rest, outside)| rest.within(&outside));
            found.push(self.apply(source, inside, folder)?);
        }
        Ok(found.into_iter().chain(elsewhere).collect())
    }

    fn apply(&self, source: &UvSource, wanted: Requirement, folder: &Path) -> Result<Requirement, String> {
        let name = &wanted.name;
        if let Some(named) = &source.index {
            let index = self.index.iter().find(|index| index.name.as_ref() == Some(named));
            let url = &index.ok_or(format!("declare the index `{named}` under [[tool.uv.index]]"))?.url;
            let url = urls::of_path(&folder.join(url)).unwrap_or_else(|| url.clone());
            return Ok(wanted.on_index(Some(Index { name: named.clone(), url })));
        }
        let path = match &source.path {
            _ if source.workspace => {
                Some(member_named(name, folder).ok_or(format!("the workspace has no member {name}"))?)
            }
            path => path.as_ref().map(|path| folder.join(path)),
        };
        let url = match (path, &source.git, &source.url) {
            (Some(path), ..) => {
                urls::of_path(&path).ok_or(format!("there is no file or folder {}", path.display()))?
            }
            (_, Some(git), _) => {
                let rev = source.rev.as_ref().map(|rev| format!("@{rev}")).unwrap_or_default();
                format!("git+{}{rev}", git.trim_start_matches("git+"))
            }
            (.., Some(url)) => url.clone(),
            _ => return Err(format!("give the source of {name} a path, url, git, index or workspace")),
        };
        let inner =
            source.subdirectory.as_ref().map(|inner| format!("#subdirectory={inner}")).unwrap_or_default();
        wanted.at(&format!("{url}{inner}"), source.editable || source.workspace)
    }
}

/// The folder of a package in the workspace that `folder` belongs to.
fn member_named(name: &str, folder: &Path) -> Option<PathBuf> {
    let (root, pyproject) = Pyproject::workspace_of(folder)?;
    let is_visible = |folder: &Path| !text::lossy(folder.file_name().unwrap_or_default()).starts_with('.');
    let manifests =
        files::walk(root, &is_visible).into_iter().filter(|(file, _)| file.ends_with("pyproject.toml"));
    manifests
        .map(|(file, _)| files::folder_of(&file).to_owned())
        .filter(|member| member == root || pyproject.tool.uv.has_member(root, member))
        .find(|member| Pyproject::in_folder(member).and_then(|found| found.name()).as_deref() == Some(name))
}

impl Requested {
    pub(super) fn read_pyproject(&mut self, path: &Path) -> Result<()> {
        let pyproject = Pyproject::read(path)?;
        let folder = files::folder_of(path).canonicalize()?;
        let invalid = |problem: String| usage(format!("cannot use {}", path.display()), problem);
        let is_dynamic = |project: &ProjectTable| project.dynamic.iter().any(|key| key == "dependencies");
        let project = match &pyproject.project {
            Some(project)
                if !is_dynamic(project)
                    && (!project.dependencies.is_empty() || pyproject.tool.poetry.is_none()) =>
            {
                project
            }
            _ if pyproject.tool.poetry.is_some() => return Err(super::poetry_refusal(path)),
            // Only a build can tell what this one depends on.
            _ if pyproject.build_system.is_some() => {
                return self.add("-e .", Role::Named, &folder).map_err(invalid);
            }
            _ => return Err(invalid("list the packages as `dependencies` under [project]".to_owned())),
        };
        self.require_python(project.requires_python.clone());
        // A script can import a flat project as it lies. Code under src/ and entry points need an install.
        if pyproject.build_system.is_some() && (folder.join("src").is_dir() || !project.scripts.is_empty()) {
            self.prefer(Requirement::of_folder(&project.name, &folder, true).map_err(invalid)?);
        }
        self.add_dependencies(&pyproject, &folder, &mut vec![folder.clone()]).map_err(invalid)
    }

    /// `seen` are the folders that have been read, since members of a workspace may depend on each other.
    fn add_dependencies(
        &mut self,
        pyproject: &Pyproject,
        folder: &Path,
        seen: &mut Vec<PathBuf>,
    ) -> Result<(), String> {
        let workspace = Pyproject::workspace_of(folder).filter(|(root, _)| *root != folder);
        self.options.extend(pyproject.tool.uv.general_indexes(folder));
        self.options.extend(workspace.iter().flat_map(|(root, outer)| outer.tool.uv.general_indexes(root)));
        for text in pyproject.project.iter().flat_map(|project| &project.dependencies) {
            let wanted = Requirement::parse(text).map_err(|problem| format!("`{text}`: {problem}"))?;
            let mut redirected = pyproject.tool.uv.redirect(wanted.clone(), folder)?;
            if let Some((root, outer)) = workspace.as_ref().filter(|_| redirected == [wanted.clone()]) {
                redirected = outer.tool.uv.redirect(wanted, root)?;
            }
            for wanted in redirected {
                let inner = wanted.folder().and_then(|folder| Some((Pyproject::in_folder(&folder)?, folder)));
                let is_listed = |inner: &Pyproject| {
                    wanted.extras.is_empty()
                        && inner.project.as_ref().is_some_and(|project| !project.dependencies.is_empty())
                };
                match inner.filter(|(inner, _)| is_listed(inner)) {
                    Some((_, folder)) if seen.contains(&folder) => {}
                    Some((inner, folder)) => {
                        seen.push(folder.clone());
                        self.prefer(wanted);
                        self.add_dependencies(&inner, &folder, seen)?;
                    }
                    // The installer finds out what any other folder depends on.
                    None if wanted.folder().is_some() => self.insist(wanted),
                    None => self.prefer(wanted),
                }
            }
        }
        Ok(())
    }
}
