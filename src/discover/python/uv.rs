//! Finds uv.

use std::path::{Path, PathBuf};

use crate::support::command;

/// The one on the PATH, or beside accelrun, whose wheel brings it along, or beside `python`.
pub fn find(python: Option<&Path>) -> Option<PathBuf> {
    let beside = || {
        let own = std::env::current_exe().ok();
        own.as_deref()
            .into_iter()
            .chain(python)
            .map(|program| program.with_file_name("uv"))
            .find(|uv| uv.is_file())
    };
    which::which("uv").ok().filter(|uv| command::works(&duct::cmd!(uv, "--version"))).or_else(beside)
}
