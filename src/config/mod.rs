//! Merges flags, environment variables, inline metadata and config files into one typed `Settings`.
//!
//! Every source is reduced to the flags that would say the same, so one parser checks them all.

pub mod accelerators;
pub mod cluster;
mod file;
pub mod forecast;
pub mod keys;
pub mod listing;
pub mod options;
pub mod values;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use cluster::{ChannelOptions, LogOption, SetupOptions, SlurmOptions};
pub use file::TomlFile;
use forecast::ForecastChoice;
use keys::Key;
use options::{DisplayOptions, EnvOptions, GateOptions, JsonOption, OutputOptions, RunOptions};
use values::{DeviceChoice, OutputPath};

use crate::support::error::usage;
use crate::support::text;

#[derive(Clone, Debug, PartialEq)]
pub enum SettingSource {
    Flag,
    Variable(String),
    File(PathBuf, usize),
    /// A command that needs this value, such as `compare`.
    Command(&'static str),
}

impl fmt::Display for SettingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("the command line"),
            Self::Variable(name) => f.write_str(name),
            Self::File(path, line) => write!(f, "{}, line {line}", path.display()),
            Self::Command(name) => write!(f, "`{name}`"),
        }
    }
}

/// What one source says about one key.
#[derive(Debug)]
struct Statement {
    name: String,
    values: Vec<OsString>,
    source: SettingSource,
}

/// Which sources count beside the flags.
#[derive(Clone, Copy)]
pub enum Layers<'a> {
    /// The accelrun that started this one has merged them.
    None,
    Variables,
    /// Config files are looked for above `folder`, and failing that above the working one.
    All {
        inline: Option<&'a TomlFile>,
        folder: Option<&'a Path>,
        /// The keys that this command does not act on.
        ignored: &'a [&'a str],
    },
}

/// Every setting, from every source.
#[derive(Args, Clone, Debug)]
pub struct Settings {
    #[command(flatten)]
    pub env: EnvOptions,
    #[command(flatten)]
    pub run: RunOptions,
    #[command(flatten)]
    pub outputs: OutputOptions,
    #[command(flatten)]
    pub gates: GateOptions,
    #[command(flatten)]
    pub display: DisplayOptions,
    #[command(flatten)]
    pub setup: SetupOptions,
    #[command(flatten)]
    pub conda: ChannelOptions,
    #[command(flatten)]
    pub slurm: SlurmOptions,
    #[command(flatten)]
    pub logs: LogOption,
    /// What a run should say of a setting that does not count.
    #[arg(skip)]
    pub notice: Option<String>,
    /// The strongest source of each key that is set.
    #[arg(skip)]
    sources: BTreeMap<String, SettingSource>,
}

const GATES: [&str; 3] = ["fail-on-fallback", "min-gpu-share", "baseline"];

impl Settings {
    pub fn load(matches: &ArgMatches, sources: Layers) -> Result<Self> {
        let keys = keys::all();
        let mut statements: Vec<_> = keys.iter().filter_map(|key| from_flag(key, matches)).collect();
        for key in keys.iter().filter(|_| !matches!(sources, Layers::None)) {
            statements.extend(from_variable(key)?);
        }
        if let Layers::All { inline, folder, ignored } = sources {
            let mut project = folder.map_or(Ok(None), |folder| file::nearest(folder, keys))?;
            if project.is_none() {
                project = file::nearest(Path::new("."), keys)?;
            }
            let inline = inline.map_or(Ok(None), |toml| toml.statements(keys))?;
            statements.extend([inline, project, file::of_user(keys)?].into_iter().flatten().flatten());
            statements.retain(|said| !ignored.contains(&said.name.as_str()));
        }
        apply_no_gates(&mut statements);
        settle_verbosity(&mut statements);
        settle_modules(&mut statements);
        let notice = settle_fastest(&mut statements)?;
        settle_forecast(&mut statements)?;
        let mut settings = Self::of_flags(keys.iter().flat_map(|key| flags_for(key, &statements)))?;
        settings.notice = notice;
        settings.sources = statements.into_iter().rev().map(|said| (said.name, said.source)).collect();
        if settings.run.forecast.is_on() {
            settings.env.device = DeviceChoice::Cpu;
            settings.sources.insert("device".to_owned(), SettingSource::Command("--forecast"));
        }
        // A default interpreter gives way to a conda environment's or an image's own.
        if (settings.setup.conda.is_some() || settings.setup.container.is_some())
            && !settings.is_typed("python")
        {
            settings.env.python = None;
        }
        if settings.is_typed("verify") && settings.is_typed("no-profile") {
            return Err(usage(
                "--verify needs the calls that --no-profile leaves unrecorded",
                "drop one of them",
            ));
        }
        // This is settled here, since an accelrun elsewhere gets every setting as if it were typed.
        settings.run.no_profile &= !settings.run.verify;
        Ok(settings)
    }

    pub fn of_flags(flags: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self> {
        let matches =
            Self::augment_args(Command::new("")).no_binary_name(true).try_get_matches_from(flags)?;
        Ok(Self::from_arg_matches(&matches)?)
    }

    /// Whether a key was given on the command line.
    pub fn is_typed(&self, name: &str) -> bool {
        self.sources.get(name) == Some(&SettingSource::Flag)
    }

    pub fn is_set_by(&self, name: &str, command: &'static str) -> bool {
        self.sources.get(name) == Some(&SettingSource::Command(command))
    }

    /// Who set a key, in words: `--cuda`, `ACCELRUN_CUDA`, or `cuda in FILE, line N`.
    pub fn origin(&self, name: &str) -> String {
        match self.sources.get(name) {
            Some(file @ SettingSource::File(..)) => format!("`{name}` in {file}"),
            Some(SettingSource::Flag) | None => format!("--{}", name.rsplit('.').next().unwrap_or(name)),
            Some(source) => source.to_string(),
        }
    }

    /// For a command that is pointless without a GPU, and so must not quietly run on the CPU.
    pub fn insist_on_gpu(&mut self, command: &'static str) -> Result<()> {
        if self.env.device == DeviceChoice::Cpu {
            let message = format!("{} is set to cpu, but `{command}` needs a GPU", self.origin("device"));
            return Err(usage(message, "pass --device gpu, or run it here with `accelrun SCRIPT`"));
        }
        self.env.device = DeviceChoice::Gpu;
        self.sources.insert("device".to_owned(), SettingSource::Command(command));
        Ok(())
    }

    /// The output files of a command that is no run. Those in a config file are meant for a run's report.
    pub fn explicit_outputs(&self) -> OutputOptions {
        let own = |name, path: &Option<OutputPath>| {
            path.clone().filter(|_| !matches!(self.sources.get(name), Some(SettingSource::File(..))))
        };
        let OutputOptions { json: JsonOption { json }, html, junit, markdown } = &self.outputs;
        OutputOptions {
            json: JsonOption { json: own("json", json) },
            html: own("html", html),
            junit: own("junit", junit),
            markdown: own("markdown", markdown),
        }
    }
}

/// The flags that say what all sources together say about a key. Lists add up.
fn flags_for(key: &Key, statements: &[Statement]) -> Vec<OsString> {
    let about_it = statements.iter().filter(|said| said.name == key.name);
    let mut counted: Vec<_> = about_it.take(if key.is_list() { usize::MAX } else { 1 }).collect();
    if ["warnings", "xoption", "module"].contains(&key.name.as_str()) {
        // The last of these wins, so the strongest source comes last.
        counted.reverse();
    }
    counted.iter().flat_map(|said| &said.values).filter_map(|value| key.flag(value)).collect()
}

/// Under `no-gates` only typed gates count, and `allow` only for their sake.
fn apply_no_gates(statements: &mut Vec<Statement>) {
    if statements.iter().find(|said| said.name == "no-gates").is_some_and(|said| said.values == ["true"]) {
        let is_gate = |said: &Statement| GATES.contains(&said.name.as_str());
        let keeps_allow = statements.iter().any(|said| is_gate(said) && said.source == SettingSource::Flag);
        statements.retain(|said| {
            said.source == SettingSource::Flag || !(is_gate(said) || (said.name == "allow" && !keeps_allow))
        });
    }
}

/// Of `quiet` and `verbose`, the one from the stronger source counts. Typed together, they cancel.
fn settle_verbosity(statements: &mut Vec<Statement>) {
    let is_either = |said: &Statement| ["quiet", "verbose"].contains(&said.name.as_str());
    let strongest = statements.iter().find(|said| is_either(said) && said.values == ["true"]);
    if let Some(name) = strongest.map(|said| said.name.clone()) {
        let is_on =
            statements.iter().find(|said| said.name == name).is_some_and(|said| said.values == ["true"]);
        statements.retain(|said| {
            !is_on || !is_either(said) || said.name == name || said.source == SettingSource::Flag
        });
    }
}

/// A module, such as `python/3.12`, replaces another version of itself that a weaker source names.
fn settle_modules(statements: &mut [Statement]) {
    let family = |module: &OsString| text::lossy(module).split('/').next().unwrap_or_default().to_owned();
    let mut named = Vec::new();
    for said in statements.iter_mut().filter(|said| said.name == "module") {
        said.values.retain(|module| !named.contains(&family(module)));
        named.extend(said.values.iter().map(family));
    }
}

/// `--fastest` rules out `--stock` and the gates. The typed one wins, and otherwise `--fastest` gives way.
/// Returns the notice of that.
fn settle_fastest(statements: &mut Vec<Statement>) -> Result<Option<String>> {
    let in_force = |name: &str| {
        let said =
            statements.iter().find(|said| said.name == name).filter(|said| said.values != ["false"])?;
        Some((said.name.clone(), said.source.clone()))
    };
    let Some((_, ours)) = in_force("fastest") else { return Ok(None) };
    let rivals: Vec<_> = GATES.into_iter().chain(["stock"]).filter_map(in_force).collect();
    let typed = rivals.iter().find(|(_, source)| *source == SettingSource::Flag);
    match (ours == SettingSource::Flag, typed, rivals.first()) {
        (_, _, None) => Ok(None),
        (true, Some((name, _)), _) => {
            let why = if name == "stock" { "leaves to RAPIDS" } else { "wants on the GPU" };
            Err(usage(format!("--fastest moves calls that --{name} {why}"), "drop one of them"))
        }
        (true, None, _) => {
            statements
                .retain(|said| said.name != "allow" && rivals.iter().all(|(name, _)| *name != said.name));
            Ok(None)
        }
        (false, _, Some((name, theirs))) => {
            statements.retain(|said| said.name != "fastest");
            Ok(typed.is_none().then(|| format!("`fastest` ({ours}) gives way to `{name}` ({theirs})")))
        }
    }
}

/// A forecast runs on the CPU, and needs the calls. A setting that is typed against it wins over one that is not.
fn settle_forecast(statements: &mut Vec<Statement>) -> Result<()> {
    let is_on = |value: &OsString| text::lossy(value).parse().is_ok_and(ForecastChoice::is_on);
    let ours =
        statements.iter().find(|said| said.name == "forecast").filter(|said| said.values.iter().any(is_on));
    let Some(is_typed) = ours.map(|said| said.source == SettingSource::Flag) else { return Ok(()) };
    let is_rival = |said: &Statement| match said.name.as_str() {
        "device" => said.values.iter().any(|value| value.eq_ignore_ascii_case("gpu")),
        name => ["verify", "no-profile"].contains(&name) && said.values == ["true"],
    };
    match statements.iter().find(|said| is_rival(said) && said.source == SettingSource::Flag) {
        Some(rival) if is_typed => {
            let conflict = match rival.name.as_str() {
                "device" => "uses no GPU, and --device gpu asks for one",
                "verify" => "makes no GPU call for --verify to check",
                _ => "needs the calls that --no-profile leaves unrecorded",
            };
            return Err(usage(format!("--forecast {conflict}"), "drop one of them"));
        }
        Some(_) => statements.retain(|said| said.name != "forecast"),
        None => statements.retain(|said| !is_rival(said) && said.name != "warm"),
    }
    Ok(())
}

fn from_flag(key: &Key, matches: &ArgMatches) -> Option<Statement> {
    let id = key.arg.get_id().as_str();
    let values = matches.try_get_raw(id).ok()??.map(ToOwned::to_owned).collect();
    let typed = matches.value_source(id) == Some(ValueSource::CommandLine);
    typed.then(|| Statement { name: key.name.clone(), values, source: SettingSource::Flag })
}

fn from_variable(key: &Key) -> Result<Option<Statement>> {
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
    Ok(Some(Statement { name: key.name.clone(), values, source: SettingSource::Variable(variable) }))
}
