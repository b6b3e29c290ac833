//! Drives uv or pip.

mod pip;
mod uv;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::InstallerFailure;
use super::{Provision, Tool};
use crate::discover::python::requirement::Requirement;
use crate::discover::script::requirements::UV_INDEX;
use crate::plan::family;
use crate::support::error::refusal;
use crate::support::urls::IndexUrl;
use crate::support::{command, files, ui};

/// One try at an install. The rest of what it needs is in the plan's `Packages`.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub python: &'a Path,
    pub named: &'a [Requirement],
    pub constraints: &'a [String],
}

pub struct Installer<'a> {
    pub tool: Tool,
    provision: &'a Provision<'a>,
    pub nvidia_index: Option<IndexUrl>,
    pub may_take_prereleases: bool,
    /// Whether to install also what the user's own environment has.
    pub is_self_contained: bool,
    /// Private, since index URLs hold credentials. pip unpacks wheels here too, as TMPDIR is often small.
    scratch: &'a Path,
    /// Where it runs, and so where uv begins to look for settings.
    folder: PathBuf,
    progress: &'a ui::Progress,
}

/// One package of a resolution. One that comes from an address may have no version.
pub struct Resolved {
    pub name: String,
    pub version: String,
    pub url: Option<String>,
    pub hashes: Vec<String>,
}

type Outcome<T> = Result<Result<T, InstallerFailure>>;
type InstallOutcome = Outcome<()>;

impl<'a> Installer<'a> {
    pub fn new(
        tool: Tool,
        provision: &'a Provision,
        scratch: &'a Path,
        progress: &'a ui::Progress,
    ) -> Result<Self> {
        // Neither installer starts in a folder that has been deleted.
        let here = std::env::current_dir()
            .ok()
            .filter(|_| !matches!(tool, Tool::Uv(_)) || uv::may_read_settings_here());
        if matches!(tool, Tool::Pip(_))
            && provision.packages().options.iter().any(|line| line.starts_with(UV_INDEX))
        {
            return Err(refusal(
                "your project has an index of its own for uv, and pip could take a public package in place of one from there",
                "install uv (`pip install uv`), and leave --installer at auto",
            ));
        }
        let mut installer = Self {
            tool,
            provision,
            nvidia_index: None,
            may_take_prereleases: false,
            is_self_contained: false,
            scratch,
            folder: here.unwrap_or_else(|| "/".into()),
            progress,
        };
        installer.refresh_pip()?;
        Ok(installer)
    }

    pub fn install(&self, step: &Step) -> InstallOutcome {
        match &self.tool {
            Tool::Pip(words) => self.with_pip(words, step),
            Tool::Uv(uv) => self.with_uv(uv, step),
        }
    }

    /// Every package that the step needs, whatever is installed. The versions of `preferred` stay where they fit.
    pub fn resolve_all(&self, step: &Step, preferred: &[Requirement]) -> Outcome<Vec<Resolved>> {
        let packages = self.provision.packages();
        // Only so does the answer have a name for each editable package.
        let unnamed = packages.unnamed.iter().map(|line| line.trim_start_matches("-e ").to_owned());
        let wanted = Vec::from_iter(step.named.iter().map(ToString::to_string).chain(unnamed));
        let preferred = Vec::from_iter(preferred.iter().filter_map(Requirement::as_constraint));
        match &self.tool {
            _ if wanted.is_empty() => Ok(Ok(Vec::new())),
            Tool::Pip(words) => self.resolve_with_pip(words, step, &wanted, &preferred),
            Tool::Uv(uv) => self.resolve_with_uv(uv, step, &wanted, &preferred),
        }
    }

    /// Writes one package's files again, over whatever has taken their place.
    pub fn reinstall(&self, python: &Path, pin: &str) -> InstallOutcome {
        match &self.tool {
            Tool::Pip(words) => self.reinstall_with_pip(words, python, pin),
            Tool::Uv(uv) => self.reinstall_with_uv(uv, python, pin),
        }
    }

    /// The flags that both installers take.
    fn common_flags(&self) -> Vec<OsString> {
        // RAPIDS's source packages are stubs that download a wheel from elsewhere, or placeholders.
        let members = self
            .provision
            .plan
            .cuda
            .iter()
            .flat_map(|cuda| family::MEMBERS.map(|member| format!("{member}-{cuda}")));
        members.map(|member| format!("--only-binary={member}").into()).collect()
    }

    fn breaks_system_packages(&self) -> Option<OsString> {
        (self.provision.options.in_place && self.provision.base.externally_managed)
            .then(|| "--break-system-packages".into())
    }

    /// The lines of a requirements file that name indexes.
    fn index_options(&self) -> Vec<String> {
        let nvidia =
            self.nvidia_index.iter().map(|url| format!("--extra-index-url {}", url.with_credentials()));
        let own = self.provision.packages().options.iter().filter(|line| !line.starts_with(UV_INDEX));
        own.cloned().chain(nvidia).collect()
    }

    fn write<S: AsRef<str>>(&self, name: &str, lines: impl IntoIterator<Item = S>) -> Result<OsString> {
        let path = self.scratch.join(name);
        let text: String = lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect();
        fs_err::create_dir_all(files::folder_of(&path))?;
        files::write_atomic(&path, text.as_bytes())?;
        Ok(path.into())
    }

    fn run(&self, command: &duct::Expression) -> InstallOutcome {
        let command = command.dir(&self.folder).env("TMPDIR", self.scratch);
        let hidden = self.paths_of_indexes();
        let hide = |line: String| hidden.iter().fold(line, |line, part| line.replace(part, "/****"));
        Ok(command::follow(&command, self.progress, &hide)?.map_err(|output| InstallerFailure::new(&output)))
    }

    /// The parts of the indexes' paths that are long enough to be a token, which some hosts put there.
    fn paths_of_indexes(&self) -> Vec<String> {
        const SHORTEST_TOKEN: usize = 6;
        let packages = self.provision.packages();
        let configured = super::user_indexes(self.provision.base, matches!(self.tool, Tool::Uv(_)));
        let configured = configured.iter().chain(&self.nvidia_index).map(IndexUrl::with_credentials);
        let named = packages.all_named().filter_map(|wanted| Some(wanted.index.as_ref()?.url.as_str()));
        let all = configured.chain(named).chain(packages.options.iter().map(String::as_str));
        let paths = all
            .filter(|url| !url.contains("file://"))
            .filter_map(|url| url.split_once("://")?.1.split_once('/'));
        let parts = paths.flat_map(|(_, path)| path.split(['/', '?']));
        parts
            .filter(|part| part.len() >= SHORTEST_TOKEN && *part != "simple")
            .map(|part| format!("/{part}"))
            .collect()
    }
}
