//! Reads each command's settings, and calls the function that does its work.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::commands::{Command, EnvCommand, RunArgs, WarmCommand};
use super::{Invocation, completions, kernel, slurm, spark};
use crate::config::Layers;
use crate::discover::script::Program;
use crate::launch::Status;
use crate::remote::container::{self, InContainer};
use crate::remote::skyward::run::OnSkyward;
use crate::remote::ssh::run::OverSsh;
use crate::remote::transfer::{AGENT, agent};
use crate::report::diff::Diff;
use crate::report::load::{load, load_all};
use crate::report::output::{Outputs, Stdout};
use crate::run::conclude::Delivery;
use crate::run::{self, Goal, RunSpec, install, stored};
use crate::support::error::{GATE_FAILED, usage};
use crate::support::{files, text, ui};
use crate::{doctor, remote};

/// These name things of this machine, and so mean nothing to a run that is sent to another.
const SETUP_KEYS: [&str; 3] = ["module", "conda", "container"];

pub fn command(command: Command, invocation: &Invocation) -> Result<Status> {
    // Config files are read later, so for now only flags and variables set verbosity and colour.
    let is_merged = matches!(&command, Command::Run(args) if args.flags_only);
    let explicit = invocation.load(if is_merged { Layers::None } else { Layers::Variables })?;
    let done = |result: Result<()>| result.map(|()| Status::SUCCESS);
    match command {
        Command::Run(args) => args.job.clone().record(|| {
            let program = args.script.program.clone().read(&invocation.script_args)?;
            match run_spec(args, program, explicit, invocation)? {
                spec if spec.settings.setup.container.is_some() => remote::execute(InContainer, spec),
                spec => run::execute(&spec),
            }
        }),
        Command::Install { program, .. } => {
            let program = program.read_to_prepare(&invocation.script_args)?;
            let settings = invocation.settings(program.as_ref())?;
            match &settings.setup.container {
                Some(image) => container::install(image, &settings),
                None => install::run(settings, program.as_ref()),
            }
        }
        Command::Lock { program, upgrade, .. } => {
            let program = program.read_to_prepare(&invocation.script_args)?;
            run::lock::run(invocation.settings(program.as_ref())?, program.as_ref(), upgrade)
        }
        Command::Doctor { .. } => doctor::run(&invocation.settings(None)?),
        Command::Compare { .. } if explicit.is_typed("verify") => Err(usage(
            "--verify would spoil the times that `compare` takes",
            "check the answers in a run of their own: `accelrun --verify SCRIPT`",
        )),
        Command::Compare { .. } if explicit.is_typed("forecast") => Err(usage(
            "`compare` measures on a GPU, and --forecast does without one",
            "for a forecast, run `accelrun --forecast SCRIPT`",
        )),
        Command::Compare { program, rounds, .. } => {
            let mut spec = invocation.spec(program, Goal::Compare(rounds), &["verify", "forecast"])?;
            spec.settings.insist_on_gpu("compare")?;
            run::execute(&spec)
        }
        Command::Report { files, .. } => {
            let inputs: Vec<_> = files.iter().map(PathBuf::as_path).collect();
            let delivery = Delivery::checked(
                &explicit.outputs,
                &invocation.settings(None)?.gates,
                Stdout::Free,
                &inputs,
            )?;
            let report = load_all(&files)?;
            delivery.gates.check_baseline(report.forecast.is_some())?;
            Ok(delivery.conclude(report, Status::SUCCESS))
        }
        Command::Diff { old, new, .. } => {
            let outputs =
                Outputs::check(&invocation.settings(None)?.explicit_outputs(), Stdout::Free, &[&old, &new])?;
            let (old, new) = (load(&old)?, load(&new)?);
            if let Some(mismatch) = old.mismatch(new.forecast.is_some()) {
                let message = format!("these reports can't be compared: {mismatch}");
                return Err(usage(message, "save both with --forecast, or both without it"));
            }
            let diff = Diff::between(&old, &new);
            let page = diff.page();
            outputs.deliver(&diff, &page, &page)?;
            Ok(Status::Code(if diff.regression { GATE_FAILED } else { 0 }))
        }
        Command::Kernel(command) => kernel::dispatch(command, &explicit, invocation),
        Command::Warm(WarmCommand::Status(_)) => done(stored::list_servers(&explicit)),
        Command::Warm(WarmCommand::Stop) => done(stored::stop_servers()),
        Command::Env(EnvCommand::List(_)) => done(stored::list(&explicit)),
        Command::Env(EnvCommand::Path { program, .. }) => {
            done(match program.read_optional(&invocation.script_args)? {
                Some(program) => stored::path(&invocation.settings(Some(&program))?, Some(&program)),
                None => stored::path(&explicit, None),
            })
        }
        Command::Env(EnvCommand::Remove { ids, .. }) => done(stored::remove(&ids)),
        Command::Env(EnvCommand::Prune { unused_for }) => done(stored::prune(unused_for)),
        Command::Slurm(command) => slurm::dispatch(command, &explicit, invocation),
        Command::Ssh { host, .. } if host == AGENT => agent::serve(),
        Command::Ssh { host, script, files } => {
            let is_script = host.ends_with(".py") || host.ends_with(".ipynb");
            if is_script
                && (Path::new(&host).is_file() || script.program.clone().read_optional(&[])?.is_none())
            {
                return Err(usage(
                    "no host was given",
                    format!("name one first: `accelrun ssh HOST {}`", text::quote(&host)),
                ));
            }
            remote::execute(
                OverSsh { host, files },
                invocation.spec(script.program, Goal::Report, &SETUP_KEYS)?,
            )
        }
        Command::Skyward { script, rent, files } => remote::execute(
            OnSkyward { rent, files },
            invocation.spec(script.program, Goal::Report, &SETUP_KEYS)?,
        ),
        Command::Spark(command) => spark::dispatch(command, invocation),
        Command::Completions { shell } => done(ui::answer(&completions::script(shell)).map_err(Into::into)),
    }
}

/// A run that is typed here, or that another accelrun has handed over. `explicit` holds its flags.
fn run_spec(
    args: RunArgs,
    program: Program,
    explicit: crate::config::Settings,
    invocation: &Invocation,
) -> Result<RunSpec> {
    let (settings, goal) = match args.report_to {
        // The project's settings and the script's have come as flags. The host's own still count.
        Some(file) => {
            let (folder, ignored) = (Some(files::folder_of(&file)), &["container", "dry-run"]);
            (invocation.load(Layers::All { inline: None, folder, ignored })?, Goal::SaveReport(file))
        }
        None if args.flags_only => (explicit, Goal::Report),
        None => (invocation.settings(Some(&program))?, Goal::Report),
    };
    Ok(RunSpec { program, settings, goal, job: args.job })
}
