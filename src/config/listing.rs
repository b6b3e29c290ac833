//! A run's settings one by one, for handing them to an accelrun elsewhere.
//!
//! Each group is taken apart field by field, so a new option does not compile until it is listed here.
//! Its type then says whether it names a file that the run reads or writes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use clap::{ColorChoice, ValueEnum};

use super::Settings;
use super::accelerators::AccelChoice;
use super::cluster::{Runtime, SetupOptions};
use super::forecast::ForecastChoice;
use super::options::{
    DisplayOptions, EnvOptions, GateOptions, JsonOption, OutputOptions, PythonFlags, RunOptions,
};
use super::values::{Cuda, DeviceChoice, IndexChoice, InputPath, InstallerChoice, OutputPath, Release};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Env,
    Run,
    Outputs,
    Gates,
    Display,
    Setup,
}

/// One value of an option.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    On,
    Text(OsString),
    /// A file that the run reads or writes.
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The long flag, without its dashes.
    pub name: String,
    pub group: Group,
    /// Empty where nobody has set it.
    pub values: Vec<Value>,
}

impl Value {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::On | Self::Text(_) => None,
        }
    }
}

impl Setting {
    pub fn flags(&self) -> impl Iterator<Item = OsString> {
        self.values.iter().map(|value| {
            let (equals, value) = match value {
                Value::On => ("", "".as_ref()),
                Value::Text(text) => ("=", text.as_os_str()),
                Value::File(path) => ("=", path.as_os_str()),
            };
            OsString::from_iter(["--".as_ref(), self.name.as_ref(), equals.as_ref(), value])
        })
    }

    pub fn names_files(&self) -> bool {
        self.values.iter().any(|value| value.path().is_some())
    }

    /// The same for an accelrun that is started in another folder.
    pub fn with_absolute_paths(mut self) -> std::io::Result<Self> {
        for value in &mut self.values {
            if let Value::File(path) = value {
                *path = std::path::absolute(&path)?;
            }
        }
        Ok(self)
    }
}

trait Values {
    fn values(&self) -> Vec<Value>;
}

/// Says, for each type, what its values are.
macro_rules! values {
    ($($($kind:ty),+ => |$it:ident| $values:expr;)*) => {$($(
        impl Values for $kind {
            fn values(&self) -> Vec<Value> {
                let $it = self;
                $values
            }
        }
    )+)*};
}

fn text(text: impl Into<OsString>) -> Vec<Value> {
    vec![Value::Text(text.into())]
}

values! {
    bool => |is_on| vec![Value::On; usize::from(*is_on)];
    u8 => |times| vec![Value::On; usize::from(*times)];
    String, PathBuf => |word| text(word);
    ForecastChoice => |choice| choice.card().map_or(choice.is_on().values(), |card| text(card.name));
    IndexChoice => |index| text(index.as_typed());
    Cuda, Release, AccelChoice => |value| text(value.to_string());
    DeviceChoice, InstallerChoice, Runtime, ColorChoice => |choice| text(choice.to_possible_value().unwrap_or_default().get_name());
    Duration => |time| text(humantime::format_duration(*time).to_string().replace(' ', ""));
    // The only number among the options is a percentage, and a bare 0.5 would be refused as unclear.
    f64 => |share| text(format!("{share}%"));
    InputPath, OutputPath => |path| vec![Value::File(path.to_path_buf())];
}

impl<T: Values> Values for Option<T> {
    fn values(&self) -> Vec<Value> {
        self.iter().flat_map(Values::values).collect()
    }
}

impl<T: Values> Values for Vec<T> {
    fn values(&self) -> Vec<Value> {
        self.iter().flat_map(Values::values).collect()
    }
}

/// The fields of a struct as settings. One after `;` is a struct itself, and is listed by another line.
macro_rules! fields {
    ($group:ident, $options:expr => $kind:ident { $($field:ident),* $(; $nested:ident)? }) => {{
        let $kind { $($field,)* $($nested: _)? } = &$options;
        vec![$(Setting { name: stringify!($field).replace('_', "-"), group: Group::$group, values: $field.values() }),*]
    }};
}

impl Settings {
    fn with_defaults(&self) -> Vec<Setting> {
        [
            fields!(Env, self.env => EnvOptions {
                device, accel, python, with, requirements, lock, cuda, rapids, isolated, in_place, no_install,
                offline, installer, nvidia_index, skip_cuda_check, dry_run
            }),
            fields!(Run, self.run => RunOptions {
                timeout, warm, fastest, verify, forecast, stock, own, no_profile, no_managed_memory, spread_workers,
                keep_children, record_arguments, save_notebook;
                python_flags
            }),
            fields!(Run, self.run.python_flags => PythonFlags { unbuffered, interactive, optimize, no_bytecode, xoption, warnings }),
            fields!(Outputs, self.outputs.json => JsonOption { json }),
            fields!(Outputs, self.outputs => OutputOptions { html, junit, markdown; json }),
            fields!(Gates, self.gates => GateOptions { fail_on_fallback, allow, min_gpu_share, baseline, no_gates }),
            fields!(Display, self.display => DisplayOptions { quiet, verbose, color }),
            fields!(Setup, self.setup => SetupOptions { module, conda, container, container_runtime, mount }),
        ]
        .concat()
    }

    /// Every file that the settings have a run read or write.
    pub fn files(&self) -> impl Iterator<Item = (Group, PathBuf)> {
        self.with_defaults().into_iter().flat_map(|Setting { group, values, .. }| {
            values.into_iter().filter_map(move |value| Some((group, value.path()?.to_owned())))
        })
    }

    /// The settings of a run that somebody has set, or that accelrun has changed.
    pub fn listed(&self) -> Vec<Setting> {
        static DEFAULTS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
            Settings::of_flags([""; 0]).map(|none| none.with_defaults()).unwrap_or_default()
        });
        let is_set =
            |setting: &Setting| !DEFAULTS.contains(setting) || self.sources.contains_key(&setting.name);
        self.with_defaults()
            .into_iter()
            .filter(|setting| !setting.values.is_empty() && is_set(setting))
            .collect()
    }
}
