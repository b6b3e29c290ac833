//! The command line: a file for each command, wiring the other modules together.

mod away;
mod compare;
mod completions;
mod diff;
mod doctor;
mod env;
#[cfg(test)]
mod generated;
mod install;
mod plan;
mod prepare;
mod report;
mod run;
mod skyward;
mod slurm;
mod spark;
mod ssh;
mod warm;
mod words;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::launch::Status;
use crate::report::output::{Outputs, Stdout};
use crate::script::Program;
use crate::settings::Settings;
use crate::settings::options::{DisplayOptions, OutputOptions};
use crate::support::{error, text, ui, watchdog};

const EXAMPLES: &str = "\
Examples:
  accelrun train.py --epochs 3     run it, and report what used the GPU
  accelrun --warm train.py         the same, without RAPIDS's start-up from the second run on
  accelrun --dry-run train.py      show what would be installed, and why
  accelrun compare train.py        time it on the CPU and on the GPU";

/// Run an unchanged pandas or scikit-learn script on an NVIDIA GPU, and see what ran where
#[derive(Parser)]
#[command(
    name = "accelrun",
    version,
    override_usage = "accelrun [OPTIONS] SCRIPT [ARGS]...\n       accelrun COMMAND ...",
    help_template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{EXAMPLES}\n\n{{all-args}}"),
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    args_override_self = true,
    disable_help_subcommand = true,
    max_term_width = 110
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
    #[command(flatten)]
    display: DisplayOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script; the default
    Run(run::Args),
    /// Prepare the environment, and run nothing
    Install(install::Args),
    /// Check the GPU, the driver and the packages
    Doctor(doctor::Args),
    /// Time a script on the CPU and on the GPU
    Compare(compare::Args),
    /// Show saved reports, or the profile tables in logs
    Report(report::Args),
    /// Show new and cured fallbacks between two reports
    Diff(diff::Args),
    /// See or stop the servers behind --warm
    #[command(subcommand)]
    Warm(warm::Command),
    /// List and remove stored environments
    #[command(subcommand)]
    Env(env::Command),
    /// Run on a Slurm cluster
    #[command(subcommand)]
    Slurm(slurm::Command),
    /// Run on another machine, over ssh
    Ssh(ssh::Args),
    /// Run on a GPU rented through Skyward
    Skyward(skyward::Args),
    /// Run a PySpark job with the RAPIDS plugin
    #[command(subcommand)]
    Spark(spark::Command),
    /// Print a shell's completion script
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// What was typed, for the command that it names.
pub struct Invocation<'a> {
    matches: &'a ArgMatches,
    /// Everything after SCRIPT.
    script_args: Vec<OsString>,
}

impl Invocation<'_> {
    /// Settings from every source, with messages set up as they say.
    fn settings(&self, program: Option<&Program>) -> Result<Settings> {
        let (inline, folder) =
            (program.and_then(|program| program.metadata.document.as_ref()), program.map(Program::folder));
        let settings = Settings::load(self.matches, inline, folder.as_deref())?;
        apply_display(&settings)?;
        Ok(settings)
    }

    /// Settings from flags and variables. Output files come from here for all but a run, whose
    /// report a config file means.
    fn explicit(&self) -> Result<Settings> {
        Settings::without_files(self.matches)
    }

    /// For an answer that has no form but JSON and its own text. No output may replace one of `inputs`.
    fn plain_outputs(&self, inputs: &[&Path]) -> Result<Outputs> {
        let options = OutputOptions { json: self.explicit()?.get()?, ..OutputOptions::default() };
        Outputs::check(options, Stdout::Ours, inputs)
    }
}

fn apply_display(settings: &Settings) -> Result<()> {
    let display: DisplayOptions = settings.get()?;
    ui::set_verbosity(display.quiet, display.verbose);
    match display.color {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
    Ok(())
}

pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    if args.first().is_some_and(|first| first == watchdog::WATCHDOG) {
        watchdog::keep_watch(&args[1..]);
        return ExitCode::SUCCESS;
    }
    dispatch(args).map_or_else(|failure| complain(&failure).into(), Status::conclude)
}

/// Prints an error with its hint, and returns its exit status.
fn complain(failure: &anyhow::Error) -> u8 {
    if let Some(parse) = failure.downcast_ref::<clap::Error>() {
        let styled = text::redact(&parse.render().ansi().to_string());
        if parse.use_stderr() {
            ui::say(&styled);
            return error::USAGE;
        }
        return ui::answer(&styled).map_or(error::REFUSED, |()| 0);
    }
    ui::labelled(ui::BAD, "error", &format!("{failure:#}"));
    if let Some(hint) = error::hint(failure) {
        ui::labelled(ui::HINT, "hint", &hint);
    }
    error::status(failure)
}

fn dispatch(args: Vec<OsString>) -> Result<Status> {
    let mut definition = Cli::command();
    let (own, script_args) = words::split(&definition, args);
    let matches = definition.try_get_matches_from_mut(std::iter::once("accelrun".into()).chain(own))?;
    let cli = Cli::from_arg_matches(&matches)?;
    let innermost =
        std::iter::successors(Some(&matches), |outer| outer.subcommand().map(|(_, inner)| inner)).last();
    let invocation = Invocation { matches: innermost.unwrap_or(&matches), script_args };
    apply_display(&invocation.explicit()?)?;
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(args, &invocation),
        Command::Install(args) => install::run(args, &invocation),
        Command::Doctor(_) => doctor::run(&invocation),
        Command::Compare(args) => compare::run(args, &invocation),
        Command::Report(args) => report::run(&args, &invocation),
        Command::Diff(args) => diff::run(&args, &invocation),
        Command::Warm(command) => warm::run(&command, &invocation),
        Command::Env(command) => env::run(command, &invocation),
        Command::Slurm(command) => slurm::run(command, &invocation),
        Command::Ssh(args) => ssh::run(args, &invocation),
        Command::Skyward(args) => skyward::run(args, &invocation),
        Command::Spark(command) => spark::run(command, &invocation),
        Command::Completions { shell } => {
            ui::answer(&completions::script(shell))?;
            Ok(Status::SUCCESS)
        }
    }
}
