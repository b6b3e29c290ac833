//! The command line and the variables of a run, as values.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::runtime;
use crate::config::accelerators::{Accelerator, AcceleratorRow};
use crate::config::forecast::Card;
use crate::config::options::RunOptions;
use crate::discover::python::Python;
use crate::discover::script::{Program, ProgramKind, Workers};
use crate::plan::{Device, Plan};
use crate::support::{files, text};

/// Compiled kernels are kept in the store, so that the one folder that a CI job caches has them too.
const KERNEL_CACHES: [(&str, &str); 3] =
    [("CUDA_CACHE_PATH", "cuda"), ("CUPY_CACHE_DIR", "cupy"), ("LIBCUDF_KERNEL_CACHE_PATH", "cudf")];

pub struct Launch<'a> {
    pub plan: &'a Plan,
    pub python: &'a Path,
    /// The environment in the store, where one is used.
    pub stored: Option<&'a Path>,
    /// The user's interpreter, without its packages where the run is isolated.
    pub base: &'a Python,
    pub program: &'a Program,
    /// Where the program is a console script, its file.
    pub console_script: Option<PathBuf>,
    pub options: &'a RunOptions,
    pub check_cuda: bool,
    pub workers: Workers,
    /// Under `--fastest`, the plan's accelerators that stay off.
    pub left_off: &'a [Accelerator],
    /// Under `--fastest`, those that start before the script does.
    pub ahead: &'a [Accelerator],
    /// The optional accelerators whose every call falls back, and why.
    pub obstacles: &'a [(Accelerator, String)],
    /// For a comparison: time estimators on the CPU too, and wait for the GPU before reading the clock.
    pub stopwatch: bool,
    /// Where the program is a live kernel or a server of those, what each is told, as JSON.
    pub kernels: Option<String>,
}

/// `_accelrun.base.config.Config`.
#[derive(Serialize)]
struct ProbeConfig<'a> {
    folder: Option<&'a Path>,
    on_gpu: bool,
    accelerators: Vec<&'a AcceleratorRow>,
    gpu_packages: Vec<&'a str>,
    profile: bool,
    stock: bool,
    fastest: bool,
    left_off: &'a [Accelerator],
    ahead: &'a [Accelerator],
    obstacles: BTreeMap<Accelerator, &'a str>,
    forecast: bool,
    cores: usize,
    gpu_capability: Option<String>,
    gpu_bandwidth: Option<u32>,
    gpu_bytes: Option<u64>,
    release: Option<String>,
    verify: bool,
    user_has_pyarrow: bool,
    users_python: Option<&'a str>,
    managed_memory: bool,
    small_pool: bool,
    check_cuda: bool,
    synchronize: bool,
    expects_workers: bool,
    spawns_a_nursery: bool,
    spread: Vec<&'a str>,
    visible: Option<String>,
    own: &'a [String],
}

/// A variable to set, or to remove.
pub type Variable = (&'static str, Option<OsString>);

/// The cores that a run may use, within its affinity and its container's quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Launch<'_> {
    pub fn has_probe(&self) -> bool {
        self.has_calls_to_see() || self.kernels.is_some()
    }

    fn has_calls_to_see(&self) -> bool {
        self.plan.watches_calls() || self.stopwatch || self.options.forecast.is_on()
    }

    /// Whether the probe runs the program. A server of kernels only hands it on to those.
    pub fn has_entry(&self) -> bool {
        self.has_probe() && self.kernels.is_none()
    }

    fn only_rewrites(&self) -> bool {
        !self.plan.rewritten_on_cpu.is_empty()
    }

    pub fn is_fastest(&self) -> bool {
        self.options.fastest && self.plan.watches_calls()
    }

    /// Whether a cold run has a second process load RAPIDS for its workers. That takes a core and some memory.
    fn spawns_a_nursery(&self) -> bool {
        let options = self.options;
        let is_ordinary =
            !(options.stock || options.fastest || options.forecast.is_on() || options.spread_workers)
                && options.python_flags.words().is_empty()
                && !matches!(self.program.kind, ProgramKind::Notebook(..));
        self.workers == Workers::Likely && is_ordinary && self.plan.device == Device::Gpu && cores() > 1
    }

    pub fn needs_runtime(&self) -> bool {
        self.has_probe() || matches!(self.program.kind, ProgramKind::Notebook(..))
    }

    pub fn records_calls(&self) -> bool {
        self.has_calls_to_see() && (self.stopwatch || !self.options.no_profile)
    }

    /// False only where the store's layer adds pyarrow to a pandas of the user's that has done without.
    fn user_has_pyarrow(&self) -> bool {
        let has = |package| self.base.packages.contains_key(package);
        self.stored.is_none() || has("pyarrow") || !has("pandas")
    }

    /// Those that the probe watches. One that was passed over is among them, so that its calls are reported.
    pub(super) fn rows(&self) -> Vec<&'static AcceleratorRow> {
        self.plan.accelerators_watched().into_iter().map(Accelerator::row).collect()
    }

    fn python_flags(&self) -> Vec<OsString> {
        self.options.python_flags.words().into_iter().map(OsString::from).collect()
    }

    /// What would follow a plain `python`.
    pub fn python_words(&self) -> Vec<OsString> {
        [self.python_flags(), self.program_words()].concat()
    }

    fn program_words(&self) -> Vec<OsString> {
        let mut words = self.program.words();
        match (&self.program.kind, &self.console_script) {
            (ProgramKind::Notebook(..), _) => words = vec!["-m".into(), "ipykernel_launcher".into()],
            (_, Some(script)) => words[0] = script.into(),
            _ => {}
        }
        words
    }

    pub fn command(&self, runtime: &Path) -> Vec<OsString> {
        let mut command = vec![OsString::from(self.python)];
        if let ProgramKind::Notebook(path, _) = &self.program.kind {
            let copy = self.options.save_notebook.as_deref().unwrap_or(Path::new(""));
            command.extend([
                runtime.join("notebook.py").into(),
                path.into(),
                copy.into(),
                self.python.into(),
            ]);
        }
        command.extend(self.python_flags());
        if self.has_entry() {
            // Under `--fastest` the adapters load what they need, and when.
            let rows =
                if self.is_fastest() || self.options.forecast.is_on() { Vec::new() } else { self.rows() };
            let rows: Vec<_> = rows.into_iter().filter(|row| row.launcher.is_some()).collect();
            let launchers = rows.iter().filter_map(|row| row.launcher.as_ref());
            command.extend(launchers.flat_map(|launcher| ["-m".into(), launcher.into()]));
            if let [AcceleratorRow { flags: Some(flags), .. }] = rows[..] {
                // The launcher would print its table ahead of the prompt of `-i`.
                let has_table = self.plan.has_profiler && !self.options.python_flags.interactive;
                command.extend((has_table && self.records_calls()).then(|| (&flags.profile).into()));
                command.extend(self.options.no_managed_memory.then(|| (&flags.no_managed_memory).into()));
            }
            command.extend([runtime.join("entry.py").into(), "--".into()]);
        }
        [command, self.program_words()].concat()
    }

    /// The command that a report shows for a warm run: the server's, and then what its fork ran.
    pub fn warm_command(&self, runtime: &Path) -> Vec<OsString> {
        [vec![self.python.into(), runtime.join("warm.py").into(), "--".into()], self.python_words()].concat()
    }

    /// The variables that differ from accelrun's own.
    pub fn variables(&self, runtime: &Path, scratch: Option<&Path>) -> Result<Vec<Variable>> {
        let own = std::env::var_os;
        let prepend = |first: PathBuf, name| {
            let rest = own(name).filter(|list| !list.is_empty());
            let rest = rest
                .iter()
                .flat_map(std::env::split_paths)
                .filter(|entry| name != "PYTHONPATH" || !runtime::is_runtime(entry));
            std::env::join_paths(std::iter::once(first).chain(rest)).ok().or_else(|| own(name))
        };
        let mut variables: Vec<Variable> = Vec::new();
        if let ProgramKind::Notebook(_, notebook) = &self.program.kind {
            variables
                .push(("_ACCELRUN_PARAMETERS", Some(serde_json::to_string(&notebook.parameters)?.into())));
        }
        // This would load cuML in every child process. The probe loads it only in those that need it.
        if self.has_probe() || own("CUML_ACCEL_ENABLED").is_some() {
            variables.push(("CUML_ACCEL_ENABLED", Some("0".into())));
        }
        // Output that waits in a buffer is late in a CI log, and lost when a job is killed.
        if !std::io::stdout().is_terminal() && own("PYTHONUNBUFFERED").is_none() {
            variables.push(("PYTHONUNBUFFERED", Some("1".into())));
        }
        let bin = files::folder_of(self.python);
        let finds_this_python = || which::which("python").is_ok_and(|found| files::folder_of(&found) == bin);
        if self.stored.is_some()
            || (self.has_probe() && !finds_this_python() && bin.with_file_name("pyvenv.cfg").exists())
        {
            variables.push(("PATH", prepend(bin.to_owned(), "PATH")));
        }
        if !self.has_probe() {
            variables.extend(own("_ACCELRUN_RUN").map(|_| ("_ACCELRUN_RUN", None)));
            return Ok(variables);
        }
        // CuPy does not even import without a cache that it can write to, which by default is in the home.
        let homeless = || {
            scratch.filter(|_| !files::path_variable("HOME").is_some_and(|home| files::is_writable(&home)))
        };
        let kernels = runtime::kernel_folder().or_else(|| homeless().map(Path::to_owned));
        if let Some(kernels) = kernels.filter(|_| self.plan.device == Device::Gpu) {
            let unset = KERNEL_CACHES.into_iter().filter(|(name, _)| own(name).is_none());
            variables.extend(unset.map(|(name, folder)| (name, Some(kernels.join(folder).into()))));
        }
        let memory_mode = own("CUDF_PANDAS_RMM_MODE").map(text::lossy);
        if self.options.no_managed_memory && memory_mode.as_ref().is_none_or(|mode| mode.contains("managed"))
        {
            variables.push(("CUDF_PANDAS_RMM_MODE", Some("pool".into())));
        }
        // A script can name an engine that the plan does not have, so every row's variables are set.
        let unmanaged = Accelerator::all().flat_map(|accelerator| &accelerator.row().unmanaged);
        let unmanaged = unmanaged.filter(|_| self.options.no_managed_memory);
        variables.extend(unmanaged.map(|(name, value)| (name.as_str(), Some(value.into()))));
        variables.extend(
            self.plan.visible_devices.as_ref().map(|list| ("CUDA_VISIBLE_DEVICES", Some(list.into()))),
        );
        let spread =
            self.plan.gpus.iter().filter(|_| self.options.spread_workers && self.plan.gpus.len() > 1);
        let (gpu, foreseen) = (self.plan.gpus.first(), self.options.forecast.card());
        let config = ProbeConfig {
            folder: scratch,
            on_gpu: self.plan.device == Device::Gpu,
            accelerators: self.rows(),
            gpu_packages: Accelerator::packages().collect(),
            profile: self.records_calls(),
            stock: self.options.stock,
            fastest: self.is_fastest() || (self.options.fastest && self.options.forecast.is_on()),
            left_off: if self.only_rewrites() { &self.plan.rewritten_on_cpu } else { self.left_off },
            ahead: self.ahead,
            obstacles: self.obstacles.iter().map(|(accelerator, why)| (*accelerator, why.as_str())).collect(),
            forecast: self.options.forecast.is_on(),
            cores: cores(),
            gpu_capability: gpu.and_then(|gpu| gpu.compute_capability).map(|number| number.to_string()),
            gpu_bandwidth: foreseen.or_else(|| Card::named(&gpu?.name)).map(|card| card.bandwidth),
            gpu_bytes: foreseen
                .map(Card::bytes)
                .or_else(|| Some(gpu?.memory_mib?.saturating_mul(files::MIB))),
            release: self.plan.release.map(String::from),
            verify: self.options.verify,
            user_has_pyarrow: self.user_has_pyarrow(),
            users_python: self.base.executable.to_str().filter(|_| self.stored.is_some()),
            managed_memory: !self.options.no_managed_memory,
            small_pool: memory_mode.is_none(),
            check_cuda: self.check_cuda,
            synchronize: self.stopwatch,
            expects_workers: self.workers != Workers::Unlikely,
            spawns_a_nursery: self.spawns_a_nursery(),
            spread: spread.filter_map(|gpu| gpu.uuid.as_deref()).collect(),
            visible: self
                .plan
                .visible_devices
                .clone()
                .or_else(|| own("CUDA_VISIBLE_DEVICES").map(text::lossy)),
            own: &self.options.own,
        };
        variables.push(("PYTHONPATH", prepend(runtime.to_owned(), "PYTHONPATH")));
        variables.push(("_ACCELRUN_RUN", Some(serde_json::to_string(&config)?.into())));
        // A child waits for these imports. They have a variable of their own, so that it need not load
        // `json` as it starts. Every row's are listed, since unaccelerated estimators are timed too.
        let imports: Vec<_> = Accelerator::all()
            .map(Accelerator::row)
            .flat_map(|row| row.imports.iter().chain(&row.package))
            .cloned()
            .collect();
        variables.push(("_ACCELRUN_IMPORTS", Some(imports.join(" ").into())));
        let is_layered =
            self.stored.is_some_and(|folder| folder != self.base.prefix) && !self.base.packages.is_empty();
        let pythons = [self.base.prefix.as_os_str(), self.python.as_os_str()].join("\n".as_ref());
        variables.push(("_ACCELRUN_PYTHONS", is_layered.then_some(pythons)));
        // A notebook's main process is its kernel, which notebook.py marks.
        let is_main = self.has_entry() && !matches!(self.program.kind, ProgramKind::Notebook(..));
        variables.extend(is_main.then(|| ("_ACCELRUN_MAIN", Some("1".into()))));
        variables.extend(self.kernels.as_ref().map(|config| ("_ACCELRUN_KERNEL", Some(config.into()))));
        Ok(variables)
    }
}
