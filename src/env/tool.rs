//! Finds uv or pip.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::config::values::InstallerChoice;
use crate::discover::python::{Python, uv};
use crate::support::error::refusal;
use crate::support::{command, files};

#[derive(Clone, Debug)]
pub enum Tool {
    Uv(PathBuf),
    /// What follows `python` to run pip: `-m pip`, or a path into a wheel or a folder.
    Pip(Vec<OsString>),
}

impl Tool {
    /// `python` is the user's interpreter, with its packages.
    pub fn find(choice: InstallerChoice, python: &Python) -> Result<Self> {
        let uv = || uv::find(Some(&python.executable)).map(Self::Uv);
        let pip = || {
            if command::works(&duct::cmd!(&python.executable, "-c", "import pip").dir("/")) {
                return Some(Self::Pip(vec!["-m".into(), "pip".into()]));
            }
            bundled_pip(python).map(|wheel| Self::Pip(vec![wheel.join("pip").into()]))
        };
        let (found, wanted) = match choice {
            InstallerChoice::Auto => (uv().or_else(pip), "neither uv nor pip"),
            InstallerChoice::Uv => (uv(), "no uv"),
            InstallerChoice::Pip => (pip(), "no pip"),
        };
        let hint = "install uv (https://docs.astral.sh/uv/) or pip (on Debian, `apt install python3-pip`), and leave --installer at auto";
        found.ok_or_else(|| refusal(format!("there is {wanted} for {}", python.executable.display()), hint))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Uv(_) => "uv",
            Self::Pip(_) => "pip",
        }
    }
}

/// The wheel that `ensurepip` would install, or Debian's copy of it.
fn bundled_pip(python: &Python) -> Option<PathBuf> {
    let ask = duct::cmd!(&python.executable, "-I", "-c", "import ensurepip; print(ensurepip.__path__[0])");
    let own = command::ask(&ask, Duration::from_secs(60))
        .ok()
        .filter(command::Answer::succeeded)
        .map(|answer| Path::new(answer.stdout.trim()).join("_bundled"));
    let wheels = own.into_iter().chain(["/usr/share/python-wheels".into()]).flat_map(files::entries);
    wheels
        .filter(|wheel| wheel.file_name().to_string_lossy().starts_with("pip-"))
        .map(|wheel| wheel.path())
        .next()
}
