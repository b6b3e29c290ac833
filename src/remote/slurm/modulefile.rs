//! A modulefile for an environment, in Lua or Tcl.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::Settings;
use crate::config::options::output_path;
use crate::config::values::OutputPath;
use crate::discover::script::Program;
use crate::launch::Status;
use crate::run::prepare::{Prepared, Purpose};
use crate::run::setup;
use crate::support::error::usage;
use crate::support::{files, ui};

#[derive(clap::Args)]
pub struct ModulefileOptions {
    /// The language [default: tcl for a FILE that does not end in .lua, else lua]
    #[arg(id = "modulefile_format", long = "format", value_name = "FORMAT", value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write it there, not to stdout
    #[arg(id = "modulefile_output", short = 'o', long = "output", value_name = "FILE", value_parser = output_path(), value_hint = clap::ValueHint::FilePath)]
    output: Option<OutputPath>,
}

pub fn write(options: &ModulefileOptions, settings: &Settings, program: Option<&Program>) -> Result<Status> {
    if settings.setup.container.is_some() {
        return Err(usage("a modulefile describes an environment, not a container", "drop --container"));
    }
    let format = format(options.format, options.output.as_deref())?;
    let _active = setup::activate(settings)?;
    let mut prepared = Prepared::new(settings, program, Purpose::Install)?;
    let python = prepared.python()?;
    let rapids = prepared.plan.release.zip(prepared.plan.cuda);
    let contents =
        rapids.map_or("no RAPIDS".to_owned(), |(release, cuda)| format!("RAPIDS {release} ({cuda})"));
    let modulefile = Modulefile {
        description: format!("accelrun, with Python {} and {contents}", prepared.base.version()),
        needs: &settings.setup.module,
        python: &python,
        conda: settings.setup.conda.as_deref().map(setup::find_conda).transpose()?,
        accelrun: std::env::current_exe()?,
    };
    let text = modulefile.text(format)?;
    match options.output.as_deref().filter(|_| !settings.env.dry_run) {
        Some(file) => {
            files::write_atomic(file, text.as_bytes())?;
            ui::status(&format!("wrote {}", file.display()));
        }
        None => ui::answer(&text)?,
    }
    Ok(Status::SUCCESS)
}

/// Lmod tells the language by the file's name.
fn format(asked: Option<Format>, output: Option<&Path>) -> Result<Format> {
    let Some(file) = output else { return Ok(asked.unwrap_or(Format::Lua)) };
    files::check_writable(file, "--output")?;
    let named =
        if file.extension().is_some_and(|ending| ending == "lua") { Format::Lua } else { Format::Tcl };
    if asked.is_some_and(|asked| asked != named) {
        let message = format!("a module system would not read {} in that language", file.display());
        return Err(usage(
            message,
            "the name of a Lua modulefile ends in .lua, and that of a Tcl one does not",
        ));
    }
    Ok(named)
}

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
