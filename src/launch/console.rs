//! Finds console scripts, such as `pytest`.

use std::path::PathBuf;

use anyhow::Result;

use crate::discover::python::Python;
use crate::discover::script::{Program, ProgramKind};
use crate::support::error::usage;
use crate::support::files;

/// Marks the error for a name that is neither a script nor a command. It may be a misspelt one of accelrun's.
#[derive(Debug)]
pub struct UnknownCommand(pub String);

impl std::fmt::Display for UnknownCommand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "there is no script or command `{}`", self.0)
    }
}

/// The Python file behind a console script: the environment's own first, then the PATH's.
/// None for any other kind of program.
pub fn console_script(program: &Program, environment: &Python, base: &Python) -> Result<Option<PathBuf>> {
    let ProgramKind::Command(name) = &program.kind else { return Ok(None) };
    let provides = |python: &&Python| {
        python.packages.values().any(|package| {
            python.sites.first() == Some(&package.location)
                && package.scripts.iter().any(|script| script == name)
        })
    };
    let folders =
        [environment].into_iter().filter(provides).chain([base]).flat_map(|python| &python.script_folders);
    let found = folders
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
        .or_else(|| which::which(name).ok());
    let Some(script) = found else {
        if std::path::Path::new(name).is_dir() {
            return Err(usage(format!("{name} is a folder with no __main__.py"), "name a script in it"));
        }
        return Err(usage(
            "none is installed or on the PATH",
            "check the name. If a package brings the command, install that in your environment, or name it with --with",
        )
        .context(UnknownCommand(name.clone())));
    };
    files::open(&script)?;
    let head = files::head(&script, 1024);
    let head = String::from_utf8_lossy(&head);
    let mut lines = head.lines();
    // Installers start a script through sh where the interpreter's path is long or has spaces.
    let is_python = lines.next().is_some_and(|line| line.starts_with("#!") && line.contains("python"))
        || lines.next().is_some_and(|line| line.contains("'''exec'"));
    if !is_python {
        let hint = if name.starts_with("python") {
            "leave it out: `accelrun script.py`"
        } else {
            "give a Python script, or a module with -m"
        };
        return Err(usage(format!("{} is not a Python script", script.display()), hint));
    }
    Ok(Some(script))
}
