//! Merges flags, environment variables, inline metadata and config files.
//!
//! Every source is reduced to the flags that would say the same, so one parser checks them all.

pub mod cluster;
mod config;
mod keys;
pub mod options;
pub mod values;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
pub use config::Document;
use keys::Key;

use crate::support::error::usage;
use crate::support::text;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Flag,
    Variable(String),
    File(PathBuf, usize),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("the command line"),
            Self::Variable(name) => f.write_str(name),
            Self::File(path, line) => write!(f, "{}, line {line}", path.display()),
        }
    }
}

#[derive(Debug)]
struct Entry {
    name: String,
    values: Vec<OsString>,
    source: Source,
}

pub struct Settings {
    keys: Vec<Key>,
    /// The strongest first.
    entries: Vec<Entry>,
}

impl Settings {
    /// Config files are looked for above the script's folder, and failing that above the working one.
    pub fn load(
        matches: &ArgMatches,
        inline: Option<&Document>,
        script_folder: Option<&Path>,
    ) -> Result<Self> {
        let mut settings = Self::without_files(matches)?;
        if has_flags_only(matches) {
            return Ok(settings);
        }
        let keys = &settings.keys;
        let mut project = script_folder.map_or(Ok(None), |folder| config::nearest(folder, keys))?;
        if project.is_none() {
            project = config::nearest(Path::new("."), keys)?;
        }
        let inline = inline.map_or(Ok(None), |document| document.entries(keys))?;
        let layers = [inline, project, config::of_user(keys)?];
        settings.entries.extend(layers.into_iter().flatten().flatten());
        settings.apply_no_gates();
        Ok(settings)
    }

    /// Under `no-gates` only typed gates count, and `allow` only for their sake.
    fn apply_no_gates(&mut self) {
        const GATES: [&str; 3] = ["fail-on-fallback", "min-gpu-share", "baseline"];
        let setting = self.entries.iter().find(|entry| entry.name == "no-gates");
        if setting.is_some_and(|entry| entry.values == ["true"]) {
            let keeps_allow = GATES.iter().any(|gate| self.is_typed(gate));
            let is_ignored = |name: &str| GATES.contains(&name) || (name == "allow" && !keeps_allow);
            self.entries.retain(|entry| entry.source == Source::Flag || !is_ignored(&entry.name));
        }
    }

    /// Flags and environment variables alone.
    pub fn without_files(matches: &ArgMatches) -> Result<Self> {
        let keys = keys::all();
        let mut entries: Vec<_> = keys.iter().filter_map(|key| from_flag(key, matches)).collect();
        for key in keys.iter().filter(|_| !has_flags_only(matches)) {
            entries.extend(from_variable(key)?);
        }
        let mut settings = Self { keys, entries };
        settings.apply_no_gates();
        Ok(settings)
    }

    /// The flags that say what all sources together say about a group. Lists add up.
    pub fn flags<T: Args>(&self) -> Vec<OsString> {
        let group = T::augment_args(Command::new(""));
        let mut flags = Vec::new();
        for key in &self.keys {
            if group.get_arguments().any(|arg| arg.get_id() == key.arg.get_id()) {
                let entries = self.entries.iter().filter(|entry| entry.name == key.name);
                let mut entries: Vec<_> = entries.take(if key.is_list() { usize::MAX } else { 1 }).collect();
                if ["warnings", "xoption"].contains(&key.name.as_str()) {
                    // Python lets the last of these win, so the strongest source comes last.
                    entries.reverse();
                }
                let values = entries.iter().flat_map(|entry| &entry.values);
                flags.extend(values.filter_map(|value| key.flag(value)));
            }
        }
        flags
    }

    pub fn get<T: Args>(&self) -> Result<T> {
        parse(self.flags::<T>())
    }

    /// Whether a key was given on the command line.
    pub fn is_typed(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name && entry.source == Source::Flag)
    }

    /// Who set each key that is set, in words.
    pub fn origins(&self) -> std::collections::BTreeMap<String, String> {
        self.entries.iter().map(|entry| (entry.name.clone(), self.origin(&entry.name))).collect()
    }

    /// Who set a key, in words: `--cuda`, `ACCELRUN_CUDA`, or `cuda in FILE, line N`.
    pub fn origin(&self, name: &str) -> String {
        match self.entries.iter().find(|entry| entry.name == name).map(|entry| &entry.source) {
            Some(Source::Variable(variable)) => variable.clone(),
            Some(file @ Source::File(..)) => format!("`{name}` in {file}"),
            Some(Source::Flag) | None => format!("--{}", name.rsplit('.').next().unwrap_or(name)),
        }
    }
}

/// A group of settings from the flags that `Settings::flags` gave.
pub fn parse<T: Args>(flags: Vec<OsString>) -> Result<T> {
    let matches = T::augment_args(Command::new("")).no_binary_name(true).try_get_matches_from(flags)?;
    Ok(T::from_arg_matches(&matches)?)
}

fn has_flags_only(matches: &ArgMatches) -> bool {
    matches!(matches.try_get_one::<bool>(cluster::FLAGS_ONLY), Ok(Some(true)))
}

fn from_flag(key: &Key, matches: &ArgMatches) -> Option<Entry> {
    let id = key.arg.get_id().as_str();
    let values = matches.try_get_raw(id).ok()??.map(ToOwned::to_owned).collect();
    let typed = matches.value_source(id) == Some(ValueSource::CommandLine);
    typed.then(|| Entry { name: key.name.clone(), values, source: Source::Flag })
}

fn from_variable(key: &Key) -> Result<Option<Entry>> {
    let variable = key.variable();
    let Some(value) = std::env::var_os(&variable).filter(|value| !value.is_empty()) else { return Ok(None) };
    let invalid =
        |problem: String| usage(format!("invalid value in {variable}: {}", text::lossy(&value)), problem);
    let words = if key.is_list() {
        let words =
            shlex::split(&text::lossy(&value)).ok_or_else(|| invalid("close the quote".to_owned()))?;
        words.into_iter().map(OsString::from).collect()
    } else {
        vec![value.clone()]
    };
    let values = words.iter().map(|word| key.check(word).map_err(&invalid)).collect::<Result<_>>()?;
    Ok(Some(Entry { name: key.name.clone(), values, source: Source::Variable(variable) }))
}
