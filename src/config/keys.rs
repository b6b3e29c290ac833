//! The table of settings, read off their flags, and the check of one value against it.

use std::error::Error;
use std::ffi::{OsStr, OsString};

use std::sync::LazyLock;

use clap::{Arg, ArgAction, Args, Command, ValueHint};

use super::{Settings, cluster};

/// Settings that can neither run another's code nor overwrite a file.
const HARMLESS: &[&str] = &[
    "accel",
    "allow",
    "baseline",
    "color",
    "cuda",
    "device",
    "fail-on-fallback",
    "fastest",
    "forecast",
    "installer",
    "isolated",
    "min-gpu-share",
    "no-bytecode",
    "no-install",
    "no-managed-memory",
    "no-profile",
    "offline",
    "own",
    "quiet",
    "rapids",
    "skip-cuda-check",
    "slurm.cpus",
    "slurm.gpus",
    "slurm.job-name",
    "slurm.mem",
    "slurm.partition",
    "slurm.time",
    "spread-workers",
    "stock",
    "timeout",
    "unbuffered",
    "verbose",
    "verify",
];

pub struct Key {
    /// As in a config file: `device`, or `slurm.partition`.
    pub name: String,
    pub arg: Arg,
}

pub fn all() -> &'static [Key] {
    static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
        let key = |arg: &Arg| {
            let table = if arg.get_id().as_str().starts_with("slurm_") { "slurm." } else { "" };
            Key { name: format!("{table}{}", arg.get_long().unwrap_or_default()), arg: arg.clone() }
        };
        Settings::augment_args(Command::new("")).get_arguments().map(key).collect()
    });
    &KEYS
}

pub fn truth_of(word: &str) -> Option<bool> {
    match word.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

impl Key {
    pub fn variable(&self) -> String {
        format!("ACCELRUN_{}", self.name.replace(['-', '.'], "_").to_ascii_uppercase())
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.arg.get_action(), ArgAction::SetTrue)
    }

    /// A flag that is repeated to say more, as in `-OO`. A variable or a file gives the number.
    pub fn is_count(&self) -> bool {
        matches!(self.arg.get_action(), ArgAction::Count)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.arg.get_action(), ArgAction::Append)
    }

    /// A single value with commas, which a config file may write as a list. Unlike lists, these do not add up.
    pub fn is_comma_list(&self) -> bool {
        self.name == "accel"
    }

    pub fn is_harmless(&self) -> bool {
        HARMLESS.contains(&self.name.as_str())
    }

    /// Whether this value is a path, which a config file gives relative to itself.
    pub fn names_path(&self, value: &str) -> bool {
        match self.arg.get_value_hint() {
            ValueHint::FilePath | ValueHint::DirPath => value != "-",
            ValueHint::ExecutablePath => value.contains('/') || value.starts_with('.'),
            _ if self.name == "container" => {
                let is_file = cluster::IMAGE_ENDINGS.iter().any(|ending| value.ends_with(ending));
                value.starts_with(['.', '~']) || (is_file && !value.contains("://"))
            }
            _ => self.name == "with" && value.starts_with('.'),
        }
    }

    /// The flag that gives this value, or nothing for a switch that is off.
    pub fn flag(&self, value: &OsStr) -> Option<OsString> {
        let mut flag = OsString::from(format!("--{}", self.arg.get_long()?));
        if self.is_switch() {
            return (value == "true").then_some(flag);
        } else if self.is_count() {
            let times = value.to_str()?.parse().ok().filter(|times| *times > 0)?;
            return Some(format!("-{}", self.arg.get_short()?.to_string().repeat(times)).into());
        }
        flag.push("=");
        flag.push(value);
        Some(flag)
    }

    /// The value in the form that `flag` takes, or what is wrong with it.
    pub fn check(&self, value: &OsStr) -> Result<OsString, String> {
        if self.is_switch() {
            let truth = truth_of(&value.to_string_lossy()).ok_or("expected true or false")?;
            return Ok(truth.to_string().into());
        } else if self.is_count() {
            let is_level = ["0", "1", "2"].iter().any(|level| value == *level);
            return if is_level { Ok(value.to_owned()) } else { Err("expected 0, 1 or 2".to_owned()) };
        }
        let parser = Command::new("").no_binary_name(true).arg(self.arg.clone());
        parser.try_get_matches_from(self.flag(value)).map(|_| value.to_owned()).map_err(|error| {
            let choices: Vec<_> =
                self.arg.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
            match error.source() {
                Some(cause) => cause.to_string(),
                None if choices.is_empty() => "expected a value".to_owned(),
                None => format!("expected one of {}", choices.join(", ")),
            }
        })
    }
}
