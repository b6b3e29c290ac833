//! The accelrun that is carried to the other machine.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::error::{refusal, usage};
use crate::support::files;

pub struct Binary {
    pub path: PathBuf,
    pub size: u64,
    /// As `uname -m` says it. None where it is no program for Linux.
    pub machine: Option<&'static str>,
}

impl Binary {
    /// The one that the user names, or else this one.
    pub fn choose(named: Option<&Path>) -> Result<Self> {
        let path = named.map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))?;
        let (file, head) = (files::open(&path)?, files::head(&path, 20));
        let machine = match head.strip_prefix(b"\x7fELF").and_then(|rest| rest.get(14..)) {
            Some([0x3e, 0]) => Some("x86_64"),
            Some([0xb7, 0]) => Some("aarch64"),
            _ => None,
        };
        if named.is_some() && machine.is_none() {
            return Err(usage(
                format!("{} is not a program for Linux on x86_64 or aarch64", path.display()),
                format!("give --send-binary a Linux build of accelrun {}", env!("CARGO_PKG_VERSION")),
            ));
        }
        Ok(Self { size: file.metadata()?.len(), path, machine })
    }

    pub fn does_not_fit(&self, place: &str) -> anyhow::Error {
        refusal(
            format!("{} cannot run on {place}", self.path.display()),
            format!(
                "name a build of accelrun {} for that machine with --send-binary",
                env!("CARGO_PKG_VERSION")
            ),
        )
    }
}
