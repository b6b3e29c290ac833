//! Finds console scripts, such as `pytest`.

use std::path::PathBuf;

use anyhow::Result;

use crate::python::Python;
use crate::support::error::usage;
use crate::support::files;

/// The Python file behind a console script: the environment's own first, then the PATH's.
pub fn console_script(name: &str, environment: &Python, base: &Python) -> Result<PathBuf> {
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
            format!("there is no script or command `{name}`"),
            "check the name. If a package brings the command, install that in your environment, or name it with --with",
        ));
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
    Ok(script)
}
