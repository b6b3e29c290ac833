//! The run that the agent starts. It is `accelrun SCRIPT` without its ending: the report is only
//! saved, since it is judged and shown where the command was typed.

use anyhow::{Context, Result};

use crate::cli::prepare::{Prepared, Purpose};
use crate::cli::words::ProgramArgs;
use crate::cli::{Invocation, apply_display, run};
use crate::launch::Status;
use crate::report::output;
use crate::settings::Settings;
use crate::settings::options::JsonOption;
use crate::support::files;

pub fn run(program: ProgramArgs, invocation: &Invocation) -> Result<Status> {
    let program = program.read(&invocation.script_args)?;
    let report_file = invocation.explicit()?.get::<JsonOption>()?.json.context("no --json")?;
    // The project's settings and the script's have come as flags. The host's own still count.
    let settings = Settings::load(invocation.matches, None, Some(files::folder_of(&report_file)))?;
    apply_display(&settings)?;
    let mut prepared = Prepared::new(&settings, settings.get()?, Some(&program), Purpose::Run)?;
    run::check_command(&program, &prepared)?;
    let (environment, options) = (prepared.environment()?, settings.get()?);
    let job =
        run::Job { prepared: &prepared, environment: &environment, program: &program, options: &options };
    let (status, report) = job.execute(&prepared.plan, None)?;
    files::write_atomic(&report_file, output::json(&report)?.as_bytes())?;
    Ok(status)
}
