//! Drives uv or pip.

mod pip;
mod uv;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::failure::InstallerFailure;
use super::{Provision, Tool};
use crate::discover::python::requirement::Requirement;
use crate::plan::family;
use crate::support::urls::IndexUrl;
use crate::support::{command, files, ui};

/// One try at an install. The rest of what it needs is in the plan's `Packages`.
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

type InstallOutcome = Result<Result<(), InstallerFailure>>;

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
        self.provision.packages().options.iter().cloned().chain(nvidia).collect()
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
        Ok(command::follow(&command, self.progress)?.map_err(|output| InstallerFailure::new(&output)))
    }
}
