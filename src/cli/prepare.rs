//! The steps that every command with a script shares: facts, then a plan, then an environment.

use anyhow::Result;

use crate::env::{Environment, Request};
use crate::gpu::{self, Hardware};
use crate::launch;
use crate::python::{self, Cache, Python};
use crate::resolve::{self, Choice, Device, Facts, Plan};
use crate::script::lock::Lock;
use crate::script::requirements::Requested;
use crate::script::{Needs, Program};
use crate::settings::Settings;
use crate::settings::options::EnvOptions;
use crate::settings::values::{AccelChoice, DeviceChoice};
use crate::support::ui;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    /// A run that needs the GPU.
    Compare,
    /// The lock file is written and not read, and the GPU may be another machine's.
    Install,
}

pub struct Prepared {
    pub options: EnvOptions,
    /// The user's interpreter, without its packages where the run is isolated.
    pub base: Python,
    pub plan: Plan,
    purpose: Purpose,
}

/// Asks nvidia-smi while the interpreter is looked up.
pub fn survey(options: &EnvOptions, program: Option<&Program>) -> (Hardware, Result<(Python, String)>) {
    let required = program.and_then(|program| program.metadata.requires_python.as_ref());
    let find = || {
        python::find(
            options.python.as_deref(),
            required,
            if options.dry_run { Cache::ReadOnly } else { Cache::ReadWrite },
        )
    };
    if options.device == DeviceChoice::Cpu {
        return (Hardware::Absent("the GPU was not looked for".to_owned()), find());
    }
    std::thread::scope(|scope| {
        let hardware = scope.spawn(gpu::detect);
        let python = find();
        (hardware.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), python)
    })
}

impl Prepared {
    pub fn new(
        settings: &Settings,
        mut options: EnvOptions,
        program: Option<&Program>,
        purpose: Purpose,
    ) -> Result<Self> {
        if purpose == Purpose::Compare {
            options.device = DeviceChoice::Gpu;
        }
        let (hardware, python) = survey(&options, program);
        Self::from_facts(settings, options, program, purpose, &hardware, python?)
    }

    pub fn from_facts(
        settings: &Settings,
        options: EnvOptions,
        program: Option<&Program>,
        purpose: Purpose,
        hardware: &Hardware,
        (python, reason): (Python, String),
    ) -> Result<Self> {
        let reason = if options.python.is_some() { settings.origin("python") } else { reason };
        let base = if options.isolated { python.without_packages() } else { python };
        let inline = program.map_or(&[][..], |program| &program.metadata.dependencies);
        let requested = Requested::gather(inline, &options.with, &options.requirements)?;
        let lock =
            options.lock.as_deref().filter(|_| purpose != Purpose::Install).map(Lock::read).transpose()?;
        let needs =
            program.map_or_else(|| needs_of_any_script(options.accel), |program| program.needs(&base));
        let mut plan = resolve::resolve(&Facts {
            options: &options,
            origin: &|name| {
                if name == "device" && purpose == Purpose::Compare {
                    "`compare`".to_owned()
                } else {
                    settings.origin(name)
                }
            },
            hardware,
            python: &base,
            needs: &needs,
            requested: &requested,
            lock: lock.as_ref(),
            installing: purpose == Purpose::Install,
        })?;
        plan.choices.insert(
            1,
            Choice {
                what: "python",
                value: format!("{} at {}", base.version(), base.executable.display()),
                reason,
            },
        );
        if plan.device == Device::Gpu && purpose != Purpose::Install {
            plan.warnings.extend(
                launch::harmful_variables().map(|(name, effect)| format!("{name} is set, which {effect}")),
            );
        }
        Ok(Self { options, base, plan, purpose })
    }

    pub fn request(&self) -> Request<'_> {
        Request { plan: &self.plan, base: &self.base, options: &self.options }
    }

    /// Says what the user has to know beforehand, and installs what is missing.
    pub fn environment(&self) -> Result<Environment> {
        let plan = &self.plan;
        for choice in &plan.choices {
            ui::detail(&format!("{} {}: {}", choice.what, choice.value, choice.reason));
        }
        plan.warnings.iter().for_each(|warning| ui::warn(warning));
        match (plan.cpu_reason.as_ref().filter(|_| plan.cpu_is_news), self.purpose) {
            (Some(reason), Purpose::Run | Purpose::Compare) => {
                ui::warn(&format!("running on the CPU: {reason}"))
            }
            (Some(reason), Purpose::Install) => ui::warn(&format!(
                "preparing for the CPU: {reason}. --cuda prepares for another machine's GPU"
            )),
            (None, _) => {}
        }
        let is_for_elsewhere = self.purpose == Purpose::Install && self.options.cuda.is_some();
        let is_checked = plan.device == Device::Gpu && !self.options.skip_cuda_check && !is_for_elsewhere;
        self.request().ensure(|| {
            if is_checked {
                launch::check_cuda(&self.base.executable, plan.visible_devices.as_deref())
            } else {
                Ok(())
            }
        })
    }
}

/// With no script to read: the libraries of the chosen accelerators.
fn needs_of_any_script(accel: AccelChoice) -> Needs {
    let libraries = [("pandas", AccelChoice::Cuml), ("sklearn", AccelChoice::Cudf)];
    let imports = libraries
        .into_iter()
        .filter(|(_, other)| accel != *other)
        .map(|(module, _)| module.to_owned())
        .collect();
    Needs { imports, hidden: Some("no script was named".to_owned()), ..Needs::default() }
}
