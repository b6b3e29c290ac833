//! A modulefile for an environment, in Lua or Tcl.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::error::usage;
use crate::support::files;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For Lmod
    Lua,
    /// For Environment Modules and Lmod
    Tcl,
}

pub struct Modulefile<'a> {
    pub description: String,
    /// The modules that the interpreter needs.
    pub needs: &'a [String],
    pub python: &'a Path,
    pub conda: Option<PathBuf>,
    pub accelrun: PathBuf,
}

impl Modulefile<'_> {
    pub fn text(&self, format: Format) -> Result<String> {
        let mut steps = vec![("whatis", "module-whatis", vec![self.description.as_str()])];
        steps.extend(self.needs.iter().map(|name| ("load", "module load", vec![name.as_str()])));
        // Last, so that whatever else is in accelrun's folder hides nothing.
        steps.push(("append_path", "append-path", vec!["PATH", plain(files::folder_of(&self.accelrun))?]));
        steps.push(("prepend_path", "prepend-path", vec!["PATH", plain(files::folder_of(self.python))?]));
        steps.push(("setenv", "setenv", vec!["ACCELRUN_PYTHON", plain(self.python)?]));
        if let Some(prefix) = &self.conda {
            steps.push(("setenv", "setenv", vec!["CONDA_PREFIX", plain(prefix)?]));
        }
        let line = |(lua, tcl, values): (&str, &str, Vec<&str>)| match format {
            Format::Lua => format!("{lua}(\"{}\")\n", values.join("\", \"")),
            Format::Tcl => format!("{tcl} {{{}}}\n", values.join("} {")),
        };
        let head = if format == Format::Lua { "--" } else { "#%Module1.0\n#" };
        Ok(format!("{head} Written by `accelrun slurm modulefile`.\n")
            + &steps.into_iter().map(line).collect::<String>())
    }
}

/// Module systems translate and evaluate their files in several layers, not all of which quote.
fn plain(path: &Path) -> Result<&str> {
    let is_special = |c: char| c.is_control() || "\"\\{}[]$`:;".contains(c);
    path.to_str().filter(|path| !path.contains(is_special)).ok_or_else(|| {
        usage(
            format!("a modulefile cannot safely name {path:?}"),
            "use a path without double quotes, brackets, braces, `$`, `:`, `;` or backslashes",
        )
    })
}
