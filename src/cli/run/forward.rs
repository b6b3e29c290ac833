//! The command line of an accelrun that runs elsewhere on this one's behalf, and its start.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::place;
use crate::launch::{self, Status, Variable, process};
use crate::report::{SCHEMA, output};
use crate::script::Program;
use crate::settings::Settings;
use crate::settings::options::{DisplayOptions, EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::support::{text, ui};

/// Settings from every source, merged, each as `--name` or `--name=value`.
#[derive(Clone)]
pub struct Flags(pub Vec<OsString>);

impl Flags {
    pub fn of_run(settings: &Settings) -> Result<Self> {
        let groups = [
            settings.flags::<EnvOptions>(),
            settings.flags::<RunOptions>(),
            settings.flags::<OutputOptions>(),
            settings.flags::<GateOptions>(),
            settings.flags::<DisplayOptions>(),
        ];
        let mut flags = Self(groups.concat());
        flags.remove(&["--dry-run", "--warm"]);
        flags.0.retain(|flag| flag != "--json=-");
        if place::overrules_python(settings)? {
            flags.remove(&["--python"]);
        }
        Ok(flags)
    }

    fn is_among(flag: &OsString, names: &[&str]) -> bool {
        names.contains(&text::lossy(flag).split('=').next().unwrap_or_default())
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.0.iter().any(|flag| Self::is_among(flag, names))
    }

    pub fn remove(&mut self, names: &[&str]) {
        self.0.retain(|flag| !Self::is_among(flag, names));
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) {
        self.remove(&[name]);
        self.0.push([name.as_ref(), value.as_ref()].join("=".as_ref()));
    }

    pub fn switch_on(&mut self, name: &str) {
        self.remove(&[name]);
        self.0.push(name.into());
    }

    /// What follows `accelrun`.
    pub fn command(self, program: &Program) -> Vec<OsString> {
        [vec!["run".into(), "--flags-only".into()], self.0, program.words()].concat()
    }
}

/// Whether a dry run is to answer in JSON. A file given to `--json` is for the run's report.
pub fn wants_json(settings: &Settings) -> Result<bool> {
    let is_stdout = settings.flags::<OutputOptions>().contains(&"--json=-".into());
    Ok(is_stdout && settings.get::<EnvOptions>()?.dry_run)
}

/// What accelrun would start, where the plan is made by another accelrun or another program.
#[derive(Default, Serialize, JsonSchema)]
pub struct Launch {
    schema: u32,
    /// The same for a shell, or the batch script.
    script: String,
    /// Null where there is only a script.
    command: Option<Vec<String>>,
    /// The variables that the command gets, or loses where null.
    variables: BTreeMap<&'static str, Option<String>>,
}

impl Launch {
    pub fn of_script(script: String) -> Self {
        Self { schema: SCHEMA, script, ..Self::default() }
    }

    pub fn of_line(line: String) -> Self {
        Self::of_script(line + "\n")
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
            ..Self::of_line(line.join(" "))
        }
    }

    pub fn show(&self, as_json: bool) -> Result<()> {
        if as_json {
            return Ok(ui::answer(&output::json(self)?)?);
        }
        let shown = text::redact(&self.script);
        if shown != self.script {
            ui::warn(
                "the credentials and queries of URLs are shown as ****: put them back before you run this",
            );
        }
        Ok(ui::answer(&shown)?)
    }
}

/// Runs a launcher to its end. A script that came on stdin goes on that way.
pub fn start(words: &[OsString], variables: &[Variable], program: &Program) -> Result<Status> {
    ui::detail(Launch::of_command(words, variables).script.trim_end());
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(copy) = launch::script_on_stdin(program)? {
        command.stdin(copy);
    }
    Ok(process::run(command, None)?.status)
}
