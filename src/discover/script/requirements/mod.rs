//! The packages that the user asks for: `--with`, `-r` and inline metadata.

mod locks;
mod pyproject;
pub mod text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pep440_rs::VersionSpecifiers;
pub use pyproject::{Pyproject, UvTable};

use crate::config::options::EnvOptions;
use crate::discover::python::Python;
use crate::discover::python::requirement::Requirement;
use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::{text::lossy, text::quote, urls};

pub const FILE_LIMIT: u64 = 16 * MIB;
/// Begins a line of `options` that names one of a project's `[[tool.uv.index]]`, or with `-default` its main one.
pub const UV_INDEX: &str = "--uv-index";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requested {
    pub named: Vec<Requirement>,
    /// Folders, archives and URLs, as lines of a requirements file. Only the installer can name them.
    pub unnamed: Vec<String>,
    /// The packages of a project's own files. They stand for the user's environment, and so give way
    /// to RAPIDS as installed packages do.
    pub preferred: Vec<Requirement>,
    /// The files that `preferred` came from.
    pub project_files: Vec<PathBuf>,
    /// The project's own folders. What they depend on is in `preferred` already.
    pub members: Vec<Requirement>,
    pub constraints: Vec<Requirement>,
    /// Lines for the installer, such as `--index-url`.
    pub options: Vec<String>,
    /// Changes when a local folder or archive does.
    pub stamps: Vec<String>,
    pub requires_python: Option<VersionSpecifiers>,
    /// Each lock that is only for some machines, with a requirement that applies on each of those.
    environments: Vec<(PathBuf, Vec<Requirement>)>,
    files_read: usize,
}

impl Requested {
    pub fn of_options(inline: &[Requirement], options: &EnvOptions) -> Result<Self> {
        let files: Vec<_> = options.requirements.iter().map(|file| file.to_path_buf()).collect();
        Self::gather(inline, &options.with, &files)
    }

    fn gather(inline: &[Requirement], with: &[String], files: &[PathBuf]) -> Result<Self> {
        let mut requested = Self { named: inline.to_vec(), ..Self::default() };
        requested.stamps.extend(inline.iter().filter_map(source_stamp));
        for text in with {
            requested
                .add(text.trim(), text::Role::Named, Path::new(""))
                .map_err(|problem| usage(format!("invalid requirement `{text}` for --with"), problem))?;
        }
        for file in files {
            requested.read(file)?;
        }
        // A flag and a config file may say the same, and that must not make a second environment.
        for list in [
            &mut requested.named,
            &mut requested.preferred,
            &mut requested.members,
            &mut requested.constraints,
        ] {
            drop_repeats(list, Requirement::means);
        }
        for list in [&mut requested.unnamed, &mut requested.options, &mut requested.stamps] {
            drop_repeats(list, String::eq);
        }
        Ok(requested)
    }

    /// As for uv and pip, a file's name says what kind it is.
    fn read(&mut self, path: &Path) -> Result<()> {
        let name = lossy(path.file_name().unwrap_or_default());
        match name.as_str() {
            "pyproject.toml" => self.read_pyproject(path)?,
            "uv.lock" => self.read_uv_lock(path)?,
            _ if name.starts_with("pylock.") && name.ends_with(".toml") => self.read_pylock(path)?,
            "poetry.lock" => return Err(poetry_refusal(path)),
            _ if name.ends_with(".yml") || name.ends_with(".yaml") => return Err(conda_refusal(path)),
            _ => return self.read_text(path),
        }
        self.project_files.push(path.to_owned());
        Ok(())
    }

    /// Adds a package from a project's own file.
    fn prefer(&mut self, requirement: Requirement) {
        self.stamps.extend(source_stamp(&requirement));
        match requirement.url() {
            Some(_) if requirement.folder().is_some() => &mut self.members,
            // A URL has no other version to give way to.
            Some(_) => &mut self.named,
            None => &mut self.preferred,
        }
        .push(requirement);
    }

    pub fn require_python(&mut self, versions: Option<VersionSpecifiers>) {
        let all: Vec<_> = self.requires_python.take().into_iter().chain(versions).flatten().collect();
        self.requires_python = (!all.is_empty()).then(|| all.into_iter().collect());
    }

    pub fn check_environments(&self, python: &Python) -> Result<()> {
        let fits = |machines: &[Requirement]| machines.iter().any(|machine| machine.applies(python, &[]));
        let Some((file, _)) = self.environments.iter().find(|(_, machines)| !fits(machines)) else {
            return Ok(());
        };
        let message = format!("{} has `environments`, and this one is not among them", file.display());
        Err(usage(message, format!("write it again for {}", super::lock::target_of(python))))
    }

    pub fn is_empty(&self) -> bool {
        self.all_named().next().is_none() && self.unnamed.is_empty()
    }

    pub fn editable_folders(&self) -> Vec<PathBuf> {
        self.all_named().filter(|wanted| wanted.editable).filter_map(Requirement::folder).collect()
    }

    pub fn all_named(&self) -> impl Iterator<Item = &Requirement> {
        self.named.iter().chain(&self.preferred).chain(&self.members)
    }
}

fn drop_repeats<T>(list: &mut Vec<T>, is_same: impl Fn(&T, &T) -> bool) {
    for item in std::mem::take(list) {
        if !list.iter().any(|earlier| is_same(earlier, &item)) {
            list.push(item);
        }
    }
}

fn poetry_refusal(path: &Path) -> anyhow::Error {
    usage(
        format!("{} lists its packages in Poetry's own form, which -r does not read", path.display()),
        "run `poetry install` there and drop -r: accelrun then uses that environment",
    )
}

fn conda_refusal(path: &Path) -> anyhow::Error {
    usage(
        format!("{} describes a conda environment, which -r does not install", path.display()),
        format!(
            "make it with `conda env create --prefix ./env --file {}`, and pass `--conda ./env` in place of -r",
            quote(&lossy(path))
        ),
    )
}

/// For a requirement on a local folder or archive: changes when that does.
pub fn source_stamp(requirement: &Requirement) -> Option<String> {
    Some(stamp(&urls::local_path(&requirement.url()?)?, requirement.editable))
}

fn stamp(path: &Path, is_editable: bool) -> String {
    // An editable install follows its source by itself.
    let path = &if is_editable { path.join("pyproject.toml") } else { path.to_owned() };
    let is_source = |folder: &Path| {
        let name = lossy(folder.file_name().unwrap_or_default());
        !name.starts_with('.')
            && !["build", "dist", "__pycache__"].contains(&name.as_str())
            && !folder.join("pyvenv.cfg").exists()
    };
    let is_code = |file: &PathBuf| {
        ["py", "pyx", "toml", "cfg", "c", "h", "cpp", "cu", "rs"]
            .iter()
            .any(|code| file.extension().is_some_and(|found| found == *code))
    };
    let mut sources: Vec<_> =
        files::walk(path, &is_source).into_iter().map(|(file, _)| file).filter(is_code).collect();
    sources.sort();
    files::digest(
        sources
            .iter()
            .map(PathBuf::as_path)
            .chain(path.is_file().then_some(path.as_path()))
            .map(files::stamp),
    )
}
