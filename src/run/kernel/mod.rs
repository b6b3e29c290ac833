//! Live kernels: `accelrun kernel`, the binary's part of `%load_ext accelrun`, and a Jupyter server's kernels.

pub mod spec;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Serialize;
use spec::KernelPlace;

use super::prepare::{Prepared, Purpose};
use super::{dry_run, setup};
use crate::config::Settings;
use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::config::listing::{Group, Setting};
use crate::config::values::DeviceChoice;
use crate::discover::python::Python;
use crate::discover::script::{Needs, Program, ProgramKind, Workers};
use crate::env::{Environment, Shadowed};
use crate::launch::{self, Launch, Status, Variable};
use crate::plan::{Device, Plan};
use crate::report::Circumstances;
use crate::support::error::refusal;
use crate::support::{text, ui};

/// The settings of a run that mean nothing to a kernel.
pub const UNUSED_KEYS: [&str; 6] =
    ["timeout", "warm", "forecast", "keep-children", "save-notebook", "interactive"];

/// `_accelrun.notebooks.kernel.Kernel`.
#[derive(Serialize)]
pub struct KernelConfig<'a> {
    /// It makes the reports.
    binary: PathBuf,
    /// A Python with another `sys.prefix` is none of this run's kernels.
    prefix: &'a Path,
    /// Where `%pip` installs.
    users_python: Option<&'a Path>,
    /// The file whose lock keeps the store's environment from being removed.
    lease: Option<PathBuf>,
    /// What the first cell says.
    notice: Option<String>,
    /// Where RAPIDS is not ready, the arguments with which the first cell has accelrun install it.
    pending: Option<Vec<String>>,
    circumstances: Circumstances,
}

impl<'a> KernelConfig<'a> {
    pub fn new(prepared: &'a Prepared, environment: &'a Environment) -> Result<Self> {
        let Prepared { plan, settings, base, .. } = prepared;
        let reason = plan.cpu_reason.as_ref().filter(|_| plan.warns_of_cpu);
        Ok(Self {
            binary: std::env::current_exe()?,
            prefix: &environment.python.prefix,
            users_python: (!settings.env.isolated).then_some(&base.executable),
            lease: environment.lease_file(),
            notice: reason.map(|reason| format!("this kernel runs on the CPU: {reason}")),
            pending: None,
            circumstances: Circumstances::new(plan, environment, &settings.run, &settings.env.accel),
        })
    }
}

/// A notebook can't be read ahead, so a kernel is ready for pandas, scikit-learn, and what else the user has.
fn needs(settings: &Settings, python: &Python) -> Needs {
    let (accel, mut needs) = (&settings.env.accel, Needs::of_any_script(&settings.env.accel));
    let libraries = Accelerator::all().map(|accelerator| &accelerator.row().imports[0]);
    needs.imports.extend(
        libraries.filter(|name| *accel == AccelChoice::Auto && python.modules.contains(*name)).cloned(),
    );
    needs
}

fn with_ipykernel(settings: &Settings, python: &Python) -> Needs {
    Needs { is_kernel: true, ..needs(settings, python) }
}

/// With those accelerators too that need no package, since `%pip install` may bring their library.
fn widened(prepared: &Prepared) -> Plan {
    let mut plan = prepared.plan.clone();
    if plan.device == Device::Gpu && prepared.settings.env.accel == AccelChoice::Auto {
        plan.accelerators.extend(Accelerator::all().filter(|accelerator| accelerator.package().is_none()));
        plan.accelerators.sort();
        plan.accelerators.dedup();
    }
    plan
}

fn variables(prepared: &Prepared, environment: &Environment, config: &KernelConfig) -> Result<Vec<Variable>> {
    let plan = widened(prepared);
    let launch = Launch {
        plan: &plan,
        python: &environment.python.executable,
        stored: environment.folder.as_deref(),
        base: &prepared.base,
        program: &Program::new(ProgramKind::Module("ipykernel_launcher".to_owned()), Vec::new())?,
        console_script: None,
        options: &prepared.settings.run,
        check_cuda: !prepared.settings.env.skip_cuda_check,
        workers: Workers::Unlikely,
        left_off: &[],
        ahead: &[],
        obstacles: &plan.obstacles(&environment.python, prepared.settings.run.stock),
        stopwatch: false,
        kernels: Some(serde_json::to_string(config)?),
    };
    launch.variables(&launch::lasting_runtime()?, None)
}

/// The flags that say the same to an accelrun in any folder.
fn flags(settings: &Settings, python: &Path) -> Result<Vec<OsString>> {
    let is_kept = |setting: &Setting| {
        [Group::Env, Group::Run, Group::Setup].contains(&setting.group) && setting.name != "python"
    };
    let mut flags = vec![OsString::from_iter(["--python=".as_ref(), python.as_os_str()])];
    for setting in settings.listed().into_iter().filter(is_kept) {
        flags.extend(setting.with_absolute_paths()?.flags());
    }
    Ok(flags)
}

pub fn install(settings: &Settings, place: &KernelPlace) -> Result<Status> {
    let _active = setup::activate(settings)?;
    place.check_writable()?;
    let mut prepared = Prepared::for_needs(settings, Purpose::LookUp, with_ipykernel)?;
    if !crate::plan::has_probe(&prepared.base) {
        let message = format!(
            "a kernel of accelrun's takes Python 3.10 or later, and this is {}",
            prepared.base.version()
        );
        return Err(refusal(message, "choose another with --python"));
    }
    if settings.env.dry_run {
        return dry_run::show(&prepared, None);
    }
    prepared.environment()?;
    let start = [std::env::current_exe()?.into(), "kernel".into(), "start".into()];
    let folder = place.write(&[&start[..], &flags(settings, &prepared.base.executable)?].concat())?;
    ui::status(&format!("the kernel \"{}\" is ready, in {}", place.title(), folder.display()));
    Ok(Status::SUCCESS)
}

/// Becomes the kernel. Jupyter waits only a minute for that, so RAPIDS is never installed here.
pub fn start(settings: &Settings, kernel_args: &[OsString]) -> Result<Status> {
    let _active = setup::activate(settings)?;
    let mut on_cpu = settings.clone();
    (on_cpu.env.device, on_cpu.env.cuda) = (DeviceChoice::Cpu, None);
    let is_ready = |prepared: &Prepared| prepared.provision().find().is_ok_and(|found| found.is_some());
    let (mut prepared, is_pending) = match Prepared::for_needs(settings, Purpose::Run, with_ipykernel) {
        Ok(prepared) if is_ready(&prepared) => (prepared, false),
        Err(refusal) if settings.env.device == DeviceChoice::Gpu => return Err(refusal),
        _ => (
            Prepared::for_needs(&on_cpu, Purpose::Run, |_, _| Needs { is_kernel: true, ..Needs::default() })?,
            true,
        ),
    };
    let environment = prepared.environment()?;
    let mut config = KernelConfig::new(&prepared, &environment)?;
    if is_pending {
        let words = ["kernel".into(), "prepare".into(), "--flags-only".into()].into_iter();
        config.pending =
            Some(words.chain(flags(settings, &prepared.base.executable)?).map(text::lossy).collect());
    }
    let mut command = Command::new(&environment.python.executable);
    command.args(settings.run.python_flags.words()).args(["-m", "ipykernel_launcher"]).args(kernel_args);
    for (name, value) in variables(&prepared, &environment, &config)? {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Err(command.exec()).with_context(|| format!("cannot start {}", environment.python.executable.display()))
}

/// What a kernel that is running has to take on.
#[derive(Serialize)]
struct Additions<'a> {
    variables: BTreeMap<&'static str, Option<String>>,
    /// The folder of packages that goes on top of its own, and those of its own that this hides.
    site: Option<&'a PathBuf>,
    shadowed: &'a [Shadowed],
}

/// Installs what a running kernel lacks.
pub fn prepare(settings: &Settings) -> Result<Status> {
    let mut prepared = Prepared::for_needs(settings, Purpose::Run, needs)?;
    let environment = prepared.environment()?;
    let variables = variables(&prepared, &environment, &KernelConfig::new(&prepared, &environment)?)?;
    let additions = Additions {
        variables: variables.into_iter().map(|(name, value)| (name, value.map(text::lossy))).collect(),
        site: environment.folder.as_ref().and(environment.python.sites.first()),
        shadowed: &environment.shadowed,
    };
    ui::answer(&serde_json::to_string(&additions)?)?;
    Ok(Status::SUCCESS)
}
