//! A command that another program is to carry on with, such as srun's or conda's: shown, or started.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::RunSpec;
use crate::config::Settings;
use crate::launch::{self, Status, Variable, process};
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::support::{text, ui, urls};

/// What accelrun would start, where the plan is made by another accelrun or another program.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "Launch")]
pub struct Handover {
    schema: u32,
    /// The same for a shell, or the batch script.
    script: String,
    /// Null where there is only a script.
    command: Option<Vec<String>>,
    /// The variables that the command gets, or loses where null.
    variables: BTreeMap<&'static str, Option<String>>,
}

impl Handover {
    pub fn of_script(script: String) -> Self {
        Self { schema: SCHEMA, script, ..Self::default() }
    }

    pub fn of_command(words: &[OsString], variables: &[Variable]) -> Self {
        let removed =
            variables.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| format!("-u {name}"));
        let set = variables
            .iter()
            .filter_map(|(name, value)| Some(format!("{name}={}", text::bash_word(value.as_ref()?))));
        let head = (!variables.is_empty()).then(|| "env".to_owned()).into_iter().chain(removed).chain(set);
        let line: Vec<_> = head.chain(words.iter().map(|word| text::bash_word(word))).collect();
        Self {
            command: Some(words.iter().map(text::lossy).collect()),
            variables: variables
                .iter()
                .map(|(name, value)| (*name, value.as_ref().map(text::lossy)))
                .collect(),
            ..Self::of_script(line.join(" ") + "\n")
        }
    }

    pub fn show(&self, settings: &Settings) -> Result<Status> {
        let outputs = Outputs::plain(settings, &[])?;
        let shown = urls::redact(&self.script);
        if shown != self.script && !outputs.takes_stdout() {
            ui::warn(
                "the credentials and queries of URLs are shown as ****: put them back before you run this",
            );
        }
        outputs.deliver_plain(self, &shown)?;
        Ok(Status::SUCCESS)
    }
}

/// Runs a launcher to its end. A script that came on stdin goes on that way.
pub fn start(words: &[OsString], variables: &[Variable], spec: &RunSpec) -> Result<Status> {
    ui::detail(Handover::of_command(words, variables).script.trim_end());
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(copy) = launch::script_on_stdin(&spec.program)? {
        command.stdin(copy);
    }
    Ok(process::run(command, None, spec.settings.run.keep_children)?.status)
}
