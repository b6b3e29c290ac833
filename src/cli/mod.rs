//! The command line: its arguments, and which function each command calls.

mod commands;
mod completions;
mod dispatch;
#[cfg(test)]
mod generated;
mod kernel;
mod slurm;
mod spark;
mod words;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use commands::{Cli, Command};
use words::ProgramArgs;

use crate::config::{Layers, Settings};
use crate::discover::script::Program;
use crate::launch::{Status, UnknownCommand};
use crate::remote::secrets;
use crate::run::{Goal, RunSpec};
use crate::support::error::{self, usage};
use crate::support::{offspring, ui, urls, watchdog};

/// What was typed, for the command that it names.
struct Invocation<'a> {
    matches: &'a ArgMatches,
    /// Everything after SCRIPT.
    script_args: Vec<OsString>,
}

impl Invocation<'_> {
    /// Reads the settings, and sets messages up as they say.
    fn load(&self, sources: Layers) -> Result<Settings> {
        let settings = Settings::load(self.matches, sources)?;
        ui::set_verbosity(settings.display.quiet, settings.display.verbose);
        match settings.display.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        Ok(settings)
    }

    /// The settings from every source.
    fn settings(&self, program: Option<&Program>) -> Result<Settings> {
        self.settings_without(program, &[])
    }

    fn settings_without(&self, program: Option<&Program>, ignored: &[&str]) -> Result<Settings> {
        let (inline, folder) =
            (program.and_then(|program| program.metadata.toml_file.as_ref()), program.map(Program::folder));
        let settings = self.load(Layers::All { inline, folder: folder.as_deref(), ignored })?;
        settings.notice.iter().filter(|_| program.is_some()).for_each(|notice| ui::warn(notice));
        if let Some(name) = program.and_then(words::misplaced_option) {
            ui::status(&format!(
                "--{name} follows the script, so the script gets it. Put accelrun's options before the script"
            ));
        }
        Ok(settings)
    }

    fn spec(&self, program: ProgramArgs, goal: Goal, ignored: &[&str]) -> Result<RunSpec> {
        let program = program.read(&self.script_args)?;
        let settings = self.settings_without(Some(&program), ignored)?;
        Ok(RunSpec { settings, program, goal, job: Default::default() })
    }
}

pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    if args.first().is_some_and(|first| first == watchdog::WATCHDOG) {
        watchdog::keep_watch(&args[1..]);
        return ExitCode::SUCCESS;
    }
    parse_and_run(args).map_or_else(|failure| complain(failure).into(), Status::conclude)
}

fn parse_and_run(mut args: Vec<OsString>) -> Result<Status> {
    offspring::note_inherited_children();
    secrets::reveal(&mut args)?;
    let mut definition = Cli::command();
    let (own, script_args) = words::split(&definition, args);
    let matches = definition.try_get_matches_from_mut(std::iter::once("accelrun".into()).chain(own))?;
    let cli = Cli::from_arg_matches(&matches)?;
    let innermost =
        std::iter::successors(Some(&matches), |outer| outer.subcommand().map(|(_, inner)| inner)).last();
    let invocation = Invocation { matches: innermost.unwrap_or(&matches), script_args };
    dispatch::command(cli.command.unwrap_or(Command::Run(cli.run)), &invocation)
}

/// Prints an error with its hint, and returns its exit status.
fn complain(failure: anyhow::Error) -> u8 {
    if let Some(parse) = failure.downcast_ref::<clap::Error>() {
        let styled = urls::redact(&parse.render().ansi().to_string());
        if parse.use_stderr() {
            ui::say(&styled);
            return error::USAGE;
        }
        return ui::answer(&styled).map_or(error::REFUSED, |()| 0);
    }
    let misspelt = failure.downcast_ref().and_then(|unknown: &UnknownCommand| {
        Some(usage(
            unknown.to_string(),
            format!("did you mean `accelrun {}`?", words::misspelt_command(&unknown.0)?),
        ))
    });
    error::show(&misspelt.unwrap_or(failure))
}
