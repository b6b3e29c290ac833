//! The same run elsewhere. A target carries a `RunSpec` to another accelrun, and brings the report back.
//!
//! None decides about CUDA from the machine that it is typed on: the accelrun where the GPU is does that.

pub mod container;
pub mod secrets;
pub mod skyward;
pub mod slurm;
pub mod ssh;
#[cfg(test)]
mod tests;
pub mod transfer;

use std::ffi::OsString;

use anyhow::Result;

use crate::config::Settings;
use crate::config::listing::Setting;
use crate::launch::Status;
use crate::run::RunSpec;
use crate::run::conclude::Delivery;
use crate::support::error::usage;
use crate::support::ui;

/// What a target does with one setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    /// The far end gets it as a flag. A new option is carried, unless a target says otherwise.
    Carried,
    /// The far end gets it in another form, such as the content of the file that it names.
    Packed,
    /// It is acted on where the command is typed.
    Local,
    /// It has no effect there, for this reason. Where it is typed, a warning says so.
    Unused(&'static str),
    /// It cannot work there, for this reason.
    Refused(&'static str),
}

pub trait Target {
    /// Whether the far end sees this machine's files. Its dry run then prints a command that works as it is.
    const SHARES_FILES: bool = false;

    fn handling(&self, setting: &Setting) -> Handling;

    /// Runs the spec there, or under `--dry-run` shows how it would.
    fn run(self, spec: RunSpec, delivery: &Delivery) -> Result<Status>;

    /// The settings that travel as flags.
    fn flags(&self, settings: &Settings) -> Vec<OsString> {
        let listed = settings.listed();
        listed
            .iter()
            .filter(|setting| self.handling(setting) == Handling::Carried)
            .flat_map(Setting::flags)
            .collect()
    }

    /// What follows `accelrun` at a far end that sees this machine's files.
    fn words(&self, spec: &RunSpec) -> Vec<OsString> {
        [
            vec!["run".into(), "--flags-only".into()],
            self.flags(&spec.settings),
            spec.job.flags(),
            spec.program.words(),
        ]
        .concat()
    }
}

pub fn execute<T: Target>(target: T, spec: RunSpec) -> Result<Status> {
    for setting in spec.settings.listed() {
        let origin = spec.settings.origin(&setting.name);
        match target.handling(&setting) {
            Handling::Refused(why) => {
                return Err(usage(format!("{origin} cannot be used here: {why}"), "drop it"));
            }
            Handling::Unused(why) if spec.settings.is_typed(&setting.name) => {
                ui::warn(&format!("{origin} has no effect: {why}"))
            }
            _ => {}
        }
    }
    let is_for_later = T::SHARES_FILES && !spec.settings.outputs.json.is_stdout();
    let delivery = Delivery::new(&spec, !spec.settings.env.dry_run || is_for_later)?;
    target.run(spec, &delivery)
}

/// For a far end that writes the report's files and judges the gates itself.
fn handling_with_shared_files(setting: &Setting) -> Handling {
    // Only a dry run may ask for JSON on stdout, and that is its own plan.
    let is_plan = setting.name == "json"
        && setting.values.iter().any(|value| value.path().is_some_and(|path| path == "-"));
    if setting.name == "dry-run" || is_plan { Handling::Local } else { Handling::Carried }
}
