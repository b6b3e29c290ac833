//! The same run elsewhere. A target carries a `RunSpec` to another accelrun, and brings the report back.
//!
//! None decides about CUDA from the machine that it is typed on: the accelrun where the GPU is does that.

pub mod container;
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
pub enum Fate {
    /// The far end gets it as a flag. That is the fate of a new option, unless a target says otherwise.
    Carried,
    /// The far end gets it in another form, such as the content of the file that it names.
    Packed,
    /// It is acted on where the command is typed.
    AtHome,
    /// It has no effect there, for this reason. Where it is typed, a warning says so.
    Unused(&'static str),
    /// It cannot work there, for this reason.
    Refused(&'static str),
}

pub trait Target {
    fn fate(&self, setting: &Setting) -> Fate;

    /// Runs the spec there, or under `--dry-run` shows how it would.
    fn run(self, spec: RunSpec, delivery: &Delivery) -> Result<Status>;

    /// The settings that travel as flags.
    fn flags(&self, settings: &Settings) -> Vec<OsString> {
        let listed = settings.listed();
        listed.iter().filter(|setting| self.fate(setting) == Fate::Carried).flat_map(Setting::flags).collect()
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

pub fn execute(target: impl Target, spec: RunSpec) -> Result<Status> {
    for setting in spec.settings.listed() {
        let origin = spec.settings.origin(&setting.name);
        match target.fate(&setting) {
            Fate::Refused(why) => {
                return Err(usage(format!("{origin} cannot be used here: {why}"), "drop it"));
            }
            Fate::Unused(why) if spec.settings.is_typed(&setting.name) => {
                ui::warn(&format!("{origin} has no effect: {why}"))
            }
            _ => {}
        }
    }
    let delivery = Delivery::new(&spec)?;
    target.run(spec, &delivery)
}

/// For a far end that writes the report's files and judges the gates itself.
fn fate_on_shared_files(setting: &Setting) -> Fate {
    // Only a dry run may ask for JSON on stdout, and that is its own plan.
    let is_plan = setting.name == "json"
        && setting.values.iter().any(|value| value.path().is_some_and(|path| path == "-"));
    if setting.name == "dry-run" || is_plan { Fate::AtHome } else { Fate::Carried }
}
