//! `accelrun SCRIPT`.

pub mod forward;
pub mod inside;
mod job;
pub mod place;

use std::path::PathBuf;

use anyhow::Result;
pub use job::Job;

use super::prepare::{Prepared, Purpose};
use super::words::{self, ProgramArgs};
use super::{Invocation, plan};
use crate::launch::{self, Status};
use crate::python::Python;
use crate::report::Report;
use crate::report::gates::Gates;
use crate::report::output::{Outputs, Stdout};
use crate::report::render::github;
use crate::script::{Kind, Program};
use crate::settings::Settings;
use crate::settings::cluster::{FLAGS_ONLY, PlaceOptions};
use crate::settings::options::{EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::support::error::{self, usage};
use crate::support::{files, ui};
use crate::target::slurm::task::Task;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    env: Box<EnvOptions>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
    #[command(flatten)]
    place: Box<PlaceOptions>,
    #[command(flatten)]
    task: Task,
    /// Read no config file and no ACCELRUN_ setting: the accelrun that started this one has
    #[arg(id = FLAGS_ONLY, long = "flags-only", hide = true)]
    flags_only: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
    args.task.record(|| run_program(args.program.read(&invocation.script_args)?, &args.task, invocation))
}

fn run_program(program: Program, task: &Task, invocation: &Invocation) -> Result<Status> {
    let settings = invocation.settings(Some(&program))?;
    let place: PlaceOptions = settings.get()?;
    let _active = place::activate(&place)?;
    if let Some(image) = &place.container {
        return inside::run(image, &program, &settings, task);
    }
    let (env, options): (EnvOptions, RunOptions) = (place::env_options(&settings)?, settings.get()?);
    if env.dry_run {
        let prepared = Prepared::new(&settings, env, Some(&program), Purpose::Run)?;
        check_command(&program, &prepared)?;
        return plan::show(&prepared, Some((&program, &options)), invocation);
    }
    let (outputs, gates) = check_results(&program, &settings)?;
    let mut prepared = Prepared::new(&settings, env, Some(&program), Purpose::Run)?;
    check_command(&program, &prepared)?;
    inside::check_image_suffices(&prepared)?;
    let environment = prepared.environment()?;
    let job = Job { prepared: &prepared, environment: &environment, program: &program, options: &options };
    let (status, report) = task.supervise(&gates, || job.execute(&prepared.plan, None))?;
    let is_uneventful = prepared.plan.cpu_reason.is_some()
        && !prepared.plan.cpu_is_news
        && report.notes.is_empty()
        && gates.is_empty();
    if is_uneventful && !ui::is_verbose() && !report.exit.timed_out {
        // The user asked for the CPU, and got it.
        ui::set_verbosity(true, false);
    }
    Ok(conclude(report, status, &gates, &outputs))
}

/// Finds out before the run whether its results can be written and judged.
pub fn check_results(program: &Program, settings: &Settings) -> Result<(Outputs, Gates)> {
    let (env, options, gates): (EnvOptions, RunOptions, GateOptions) =
        (settings.get()?, settings.get()?, settings.get()?);
    let inputs: Vec<_> = program
        .path()
        .into_iter()
        .chain(gates.baseline.as_deref())
        .chain(env.lock.as_deref())
        .chain(options.save_notebook.as_deref())
        .chain(env.requirements.iter().map(PathBuf::as_path))
        .collect();
    let outputs = Outputs::check(settings.get()?, Stdout::Scripts, &inputs)?;
    if let (Some(copy), Kind::Notebook(..)) = (&options.save_notebook, &program.kind) {
        files::check_writable(copy, "--save-notebook")?;
    } else if settings.is_typed("save-notebook") {
        return Err(usage("--save-notebook is for notebooks, and this is a script", "drop it"));
    }
    if options.python_flags.interactive && matches!(program.kind, Kind::Notebook(..)) {
        let message =
            format!("{} asks for a prompt, and a notebook has none", settings.origin("interactive"));
        return Err(usage(message, "drop it, or open the notebook in Jupyter"));
    }
    Ok((outputs, Gates::new(gates)?))
}

/// Judges and delivers a report, and gives the status that the whole command ends with.
pub fn conclude(mut report: Report, script: Status, gates: &Gates, outputs: &Outputs) -> Status {
    let passed = gates.judge(&mut report);
    let delivered = outputs.deliver(&report, &report.page()).map_err(|failure| super::complain(&failure));
    if github::is_active() {
        ui::say(&github::annotations(&report));
    }
    match delivered {
        _ if script != Status::SUCCESS => script,
        Err(status) => Status::Code(status),
        Ok(()) if passed => Status::SUCCESS,
        Ok(()) => Status::Code(error::GATE_FAILED),
    }
}

/// A mistyped command must not cost an install.
pub fn check_command(program: &Program, prepared: &Prepared) -> Result<()> {
    let options = &prepared.options;
    let may_be_installed =
        !options.with.is_empty() || !options.requirements.is_empty() || options.lock.is_some();
    if may_be_installed { Ok(()) } else { console_script(program, &prepared.base, &prepared.base).map(drop) }
}

pub fn console_script(program: &Program, environment: &Python, base: &Python) -> Result<Option<PathBuf>> {
    let Kind::Command(name) = &program.kind else { return Ok(None) };
    let suggest = |failure| match words::misspelt_command(name).filter(|_| which::which(name).is_err()) {
        Some(meant) => usage(
            format!("there is no script or command `{name}`"),
            format!("did you mean `accelrun {meant}`?"),
        ),
        None => failure,
    };
    launch::console_script(name, environment, base).map(Some).map_err(suggest)
}
