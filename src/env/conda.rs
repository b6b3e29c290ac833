//! Finds conda environments, and makes one of RAPIDS with conda, mamba or micromamba.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::options::EnvOptions;
use crate::config::values::{Cuda, Release};
use crate::discover::gpu::MajorMinor;
use crate::plan::table::ReleaseRow;
use crate::support::error::{refusal, usage};
use crate::support::{command, files, text, ui};

const CHANNELS: [&str; 2] = ["rapidsai", "conda-forge"];

/// Every release has builds for it.
const PYTHON: MajorMinor = MajorMinor(3, 12);

/// The installed tools. Shell integration hides them behind functions, and names them in variables.
fn tools() -> impl Iterator<Item = PathBuf> {
    let named = ["MAMBA_EXE", "CONDA_EXE"].into_iter().filter_map(files::path_variable);
    let on_path = ["mamba", "conda", "micromamba"].into_iter().filter_map(|name| which::which(name).ok());
    named.filter(|tool| tool.is_file()).chain(on_path)
}

fn is_prefix(wanted: &Path) -> bool {
    text::lossy(wanted).contains('/') || text::lossy(wanted).starts_with('.')
}

fn is_environment(folder: &Path) -> bool {
    folder.join("conda-meta").is_dir()
}

fn listed_by(tool: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Listing {
        envs: Vec<PathBuf>,
    }
    let answer = command::ask(&duct::cmd!(tool, "env", "list", "--json"), Duration::from_secs(120));
    let listing = answer.ok().and_then(|answer| serde_json::from_str::<Listing>(&answer.stdout).ok());
    listing.map(|listing| listing.envs).unwrap_or_default()
}

/// The folder of an environment that is given by its name or its prefix.
pub fn find(wanted: &Path) -> Option<PathBuf> {
    if is_prefix(wanted) {
        return std::path::absolute(wanted).ok().filter(|folder| is_environment(folder));
    }
    let is_wanted = |folder: &PathBuf| {
        let is_base = wanted == Path::new("base") && folder.join("envs").is_dir();
        (folder.ends_with(wanted) || is_base) && is_environment(folder)
    };
    // The registry answers where no tool is on the PATH, as in a job that starts with a bare environment.
    let registered = || {
        let registry = files::path_variable("HOME")?.join(".conda/environments.txt");
        files::read_text(&registry, files::MIB).ok()?.lines().map(PathBuf::from).find(is_wanted)
    };
    tools().flat_map(|tool| listed_by(&tool)).find(is_wanted).or_else(registered)
}

pub fn has_rapids(prefix: &Path) -> bool {
    files::entries(prefix.join("conda-meta"))
        .any(|record| text::lossy(record.file_name()).starts_with("cudf-"))
}

fn cuda_range(cuda: Cuda, release: Release) -> &'static str {
    match cuda {
        Cuda::Cu11 => ">=11.4,<12",
        Cuda::Cu12 if release < (Release { year: 25, month: 12 }) => ">=12.0,<13",
        Cuda::Cu12 => ">=12.2,<13",
        Cuda::Cu13 => ">=13.0,<14",
    }
}

/// The command that makes an environment, or adds RAPIDS to one.
pub struct CondaCommand {
    words: Vec<String>,
    /// The CUDA that the solver is told the driver has, since a login node has no driver.
    driver: Option<String>,
    wanted: PathBuf,
}

impl CondaCommand {
    /// `stack` is None for the CPU. `existing` is the environment's folder, if it has one.
    pub fn new(
        wanted: &Path,
        existing: Option<&Path>,
        stack: Option<&(Cuda, ReleaseRow)>,
        options: &EnvOptions,
        channels: &[String],
    ) -> Result<Self> {
        let tool = tools().next().ok_or_else(|| {
            refusal(
                "there is no conda, mamba or micromamba on PATH",
                "install one, or load its module: --module miniforge",
            )
        })?;
        let verb = if existing.is_some() { "install" } else { "create" };
        let mut words = vec![text::lossy(tool), verb.to_owned(), "--yes".to_owned()];
        words.push(match existing {
            Some(prefix) => format!("--prefix={}", prefix.display()),
            None if is_prefix(wanted) => format!("--prefix={}", check_free(wanted)?.display()),
            None => format!("--name={}", wanted.display()),
        });
        words.extend(options.offline.then(|| "--offline".to_owned()));
        words.push("--override-channels".to_owned());
        let defaults = CHANNELS.map(String::from);
        let channels = if channels.is_empty() { &defaults } else { channels };
        words.extend(channels.iter().map(|channel| format!("--channel={channel}")));
        if existing.is_none() {
            words.push(format!("python={}", python_version(options, stack.map(|(_, row)| row))?));
        }
        words.extend(stack.into_iter().flat_map(|(cuda, row)| rapids_specs(*cuda, row, &options.accel)));
        let driver = stack.map(|(cuda, _)| format!("{}.99", cuda.major()));
        Ok(Self { words, driver, wanted: wanted.to_owned() })
    }

    pub fn shell_line(&self) -> String {
        let variable = self.driver.as_ref().map(|version| format!("CONDA_OVERRIDE_CUDA={version} "));
        variable.unwrap_or_default() + &text::shell_line(&self.words)
    }

    pub fn run(&self) -> Result<()> {
        ui::detail(&self.shell_line());
        let progress =
            ui::Progress::start(&format!("preparing the conda environment {}", self.wanted.display()));
        let mut install = duct::cmd(&self.words[0], &self.words[1..]);
        if let Some(version) = &self.driver {
            install = install.env("CONDA_OVERRIDE_CUDA", version);
        }
        command::follow(&install, &progress, &std::convert::identity)?.map_err(|said| {
            refusal(
                format!("{} failed:\n{}", self.words[0], command::abridged(&said)),
                "--conda-channel names a mirror, --rapids another release, and --dry-run prints the command",
            )
        })
    }
}

/// With `--yes`, conda would delete whatever is in the way.
fn check_free(prefix: &Path) -> Result<PathBuf> {
    let is_empty = std::fs::read_dir(prefix).is_ok_and(|mut entries| entries.next().is_none());
    if prefix.symlink_metadata().is_ok() && !is_empty {
        let message = format!("{} exists, and is no conda environment", prefix.display());
        return Err(usage(message, "give --conda a new folder"));
    }
    Ok(std::path::absolute(prefix)?)
}

fn python_version(options: &EnvOptions, row: Option<&ReleaseRow>) -> Result<String> {
    let Some(asked) = options.python.as_ref().map(text::lossy) else { return Ok(PYTHON.to_string()) };
    let is_version = asked.split('.').all(|number| number.parse::<u16>().is_ok());
    match (asked.parse::<MajorMinor>().ok().filter(|_| is_version), row) {
        (None, _) => {
            Err(usage("a new conda environment brings its own Python", "give --python a version: 3.12"))
        }
        (Some(version), Some(row)) if version < row.python.0 || version > row.python.1 => Err(refusal(
            format!("RAPIDS {} has no build for Python {version}", row.version),
            format!("pass --python {PYTHON}"),
        )),
        _ => Ok(asked),
    }
}

fn rapids_specs(cuda: Cuda, row: &ReleaseRow, accel: &AccelChoice) -> Vec<String> {
    let needed = Accelerator::all()
        .filter(|one| accel.candidates().iter().any(|chosen| chosen == one || chosen.brings(*one)));
    let modules: Vec<_> = needed.clone().filter_map(Accelerator::package).collect();
    let spec = |one: Accelerator| match one.package() {
        Some(module) => format!("{}={}", module.replace('_', "-"), row.version),
        None => one.row().imports[0].clone(),
    };
    let mut specs: Vec<_> = needed.map(spec).collect();
    specs.extend(row.caps_for(cuda, &modules));
    specs.push(format!("cuda-version{}", cuda_range(cuda, row.version)));
    specs
}
