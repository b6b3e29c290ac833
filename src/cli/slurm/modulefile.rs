//! `accelrun slurm modulefile`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::Invocation;
use crate::cli::prepare::{Prepared, Purpose};
use crate::cli::run::place;
use crate::cli::words::ProgramArgs;
use crate::launch::Status;
use crate::settings::cluster::PlaceOptions;
use crate::settings::options::{EnvOptions, output_path};
use crate::support::error::usage;
use crate::support::{files, ui};
use crate::target::slurm::modulefile::{Format, Modulefile};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// The language [default: tcl for a FILE that does not end in .lua, else lua]
    #[arg(id = "modulefile_format", long = "format", value_name = "FORMAT", value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write it there, not to stdout
    #[arg(id = "modulefile_output", short = 'o', long = "output", value_name = "FILE", value_parser = output_path(), value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    place: PlaceOptions,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
    let program = args.program.read_to_prepare(&invocation.script_args)?;
    let settings = invocation.settings(program.as_ref())?;
    let place: PlaceOptions = settings.get()?;
    if place.container.is_some() {
        return Err(usage("a modulefile describes an environment, not a container", "drop --container"));
    }
    let format = format(args.format, args.output.as_ref())?;
    let _active = place::activate(&place)?;
    let mut prepared =
        Prepared::new(&settings, place::env_options(&settings)?, program.as_ref(), Purpose::Install)?;
    let is_dry = prepared.options.dry_run;
    let ready = if is_dry { prepared.request().find()? } else { Some(prepared.environment()?) };
    let python =
        ready.map_or_else(|| prepared.request().prospective_python(), |ready| Ok(ready.python.executable))?;
    let rapids = prepared.plan.release.zip(prepared.plan.cuda);
    let contents =
        rapids.map_or("no RAPIDS".to_owned(), |(release, cuda)| format!("RAPIDS {release} ({cuda})"));
    let modulefile = Modulefile {
        description: format!("accelrun, with Python {} and {contents}", prepared.base.version()),
        needs: &place.modules,
        python: &python,
        conda: place.conda.as_deref().map(place::find_conda).transpose()?,
        accelrun: std::env::current_exe()?,
    };
    let text = modulefile.text(format)?;
    match args.output.filter(|_| !is_dry) {
        Some(file) => {
            files::write_atomic(&file, text.as_bytes())?;
            ui::status(&format!("wrote {}", file.display()));
        }
        None => ui::answer(&text)?,
    }
    Ok(Status::SUCCESS)
}

/// Lmod tells the language by the file's name.
fn format(asked: Option<Format>, output: Option<&PathBuf>) -> Result<Format> {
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
