//! The steps that every command with a script shares: facts, then a plan, then an environment.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::env::{Environment, Misfit, Request};
use crate::gpu::{self, Hardware};
use crate::launch;
use crate::python::requirement::Requirement;
use crate::python::{Cache, Python};
use crate::resolve::{self, Choice, Device, Facts, Plan, Rejected};
use crate::script::interpreter::{self, Interpreter, Question, Standing};
use crate::script::lock::Lock;
use crate::script::project::Project;
use crate::script::requirements::Requested;
use crate::script::{Needs, Program, drift};
use crate::settings::Settings;
use crate::settings::options::EnvOptions;
use crate::settings::values::{AccelChoice, DeviceChoice};
use crate::support::ui;

/// Each is a download of several GB.
const MOST_FAILED_IMPORTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    /// A run that needs the GPU.
    Compare,
    /// The lock file is written and not read, and the GPU may be another machine's.
    Install,
}

/// The user's side of a run.
#[derive(Clone)]
pub struct Found {
    pub interpreter: Interpreter,
    pub requested: Requested,
    project: Option<std::sync::Arc<Project>>,
}

pub struct Prepared {
    pub options: EnvOptions,
    /// The user's interpreter, without its packages where the run is isolated.
    pub base: Python,
    pub plan: Plan,
    pub found: Found,
    purpose: Purpose,
    origins: BTreeMap<String, String>,
    hardware: Hardware,
    needs: Needs,
    lock: Option<Lock>,
}

pub fn find(options: &EnvOptions, program: Option<&Program>) -> Result<Found> {
    let metadata = program.map(|program| program.metadata.clone()).unwrap_or_default();
    let mut requested = Requested::gather(&metadata.dependencies, &options.with, &options.requirements)?;
    requested.require_python(metadata.requires_python);
    // A script that lists its own packages stands alone, and an image brings its own.
    let stands_alone =
        !metadata.dependencies.is_empty() || std::env::var_os(crate::target::container::INSIDE).is_some();
    let folder = program.map_or_else(|| std::env::current_dir().unwrap_or_default(), Program::folder);
    let project = (!stands_alone).then(|| Project::above(&folder)).flatten();
    let interpreter = interpreter::choose(&Question {
        asked: options.python.as_deref(),
        required: requested.requires_python.as_ref(),
        program,
        project: project.as_ref(),
        names_packages: !requested.is_empty() || options.lock.is_some() || options.isolated,
        cache: if options.dry_run { Cache::ReadOnly } else { Cache::ReadWrite },
    })?;
    Ok(Found { interpreter, requested, project: project.map(Into::into) })
}

/// Asks nvidia-smi while the interpreter is looked up.
pub fn survey(options: &EnvOptions, program: Option<&Program>) -> (Hardware, Result<Found>) {
    if options.device == DeviceChoice::Cpu {
        return (Hardware::Absent("the GPU was not looked for".to_owned()), find(options, program));
    }
    std::thread::scope(|scope| {
        let hardware = scope.spawn(gpu::detect);
        let found = find(options, program);
        (hardware.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), found)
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
        let (hardware, found) = survey(&options, program);
        Self::from_facts(settings, options, program, purpose, &hardware, found?)
    }

    pub fn from_facts(
        settings: &Settings,
        options: EnvOptions,
        program: Option<&Program>,
        purpose: Purpose,
        hardware: &Hardware,
        found: Found,
    ) -> Result<Self> {
        let python = &found.interpreter.python;
        let base = if options.isolated { python.without_packages() } else { python.clone() };
        let lock =
            options.lock.as_deref().filter(|_| purpose != Purpose::Install).map(Lock::read).transpose()?;
        let own = found.requested.all_named().chain(lock.iter().flat_map(|lock| &lock.pins));
        let own: Vec<_> = own.filter(|wanted| wanted.editable).filter_map(Requirement::folder).collect();
        let needs =
            program.map_or_else(|| needs_of_any_script(options.accel), |program| program.needs(&base, &own));
        let mut origins = settings.origins();
        origins.extend((purpose == Purpose::Compare).then(|| ("device".to_owned(), "`compare`".to_owned())));
        let hardware = hardware.clone();
        let mut prepared =
            Self { options, base, plan: Plan::default(), found, purpose, origins, hardware, needs, lock };
        prepared.plan = prepared.plan_without(&[])?;
        let rejected = prepared.request().earlier_failures();
        if let Some(plan) = (!rejected.is_empty()).then(|| prepared.plan_without(&rejected).ok()).flatten() {
            prepared.plan = plan;
        }
        Ok(prepared)
    }

    fn plan_without(&self, rejected: &[Rejected]) -> Result<Plan> {
        let origin = |name: &str| self.origins.get(name).cloned().unwrap_or_else(|| format!("--{name}"));
        let mut plan = resolve::resolve(&Facts {
            options: &self.options,
            origin: &origin,
            hardware: &self.hardware,
            python: &self.base,
            needs: &self.needs,
            requested: &self.found.requested,
            lock: self.lock.as_ref(),
            installing: self.purpose == Purpose::Install,
            rejected,
        })?;
        let Interpreter { python, reason, standing } = &self.found.interpreter;
        let reason = match standing {
            _ if self.options.python.is_some() => origin("python"),
            Standing::PassedOver(notice) => format!("{reason}: {notice}"),
            _ => reason.clone(),
        };
        let value = format!("{} at {}", python.version(), python.executable.display());
        plan.choices.insert(1, Choice { what: "python", value, reason });
        if plan.device == Device::Gpu && self.purpose != Purpose::Install {
            plan.warnings.extend(
                launch::harmful_variables().map(|(name, effect)| format!("{name} is set, which {effect}")),
            );
        }
        Ok(plan)
    }

    pub fn request(&self) -> Request<'_> {
        Request { plan: &self.plan, base: &self.base, options: &self.options }
    }

    /// Says what the user has to know beforehand, and installs what is missing.
    pub fn environment(&mut self) -> Result<Environment> {
        self.announce();
        let environment = self.first_that_works()?;
        let lock = self.found.project.as_ref().and_then(|project| project.lock.as_ref());
        let is_projects = self.is_in_projects_environment();
        drift::warnings(&self.found.requested, lock, &environment.python, is_projects.then_some(&self.base))
            .iter()
            .for_each(|warning| ui::warn(warning));
        Ok(environment)
    }

    fn is_in_projects_environment(&self) -> bool {
        matches!(self.found.interpreter.standing, Standing::Found | Standing::Chosen)
            && !self.options.isolated
    }

    /// The lock of an environment. In a project's own, it covers all of the project's packages.
    pub fn lock_of(&self, environment: &Environment) -> Lock {
        let own =
            self.base.packages.keys().filter(|name| self.is_in_projects_environment() && *name != "accelrun");
        environment.lock(&self.plan.order, &self.found.requested, own.cloned())
    }

    fn announce(&self) {
        let plan = &self.plan;
        match &self.found.interpreter.standing {
            Standing::Found => {
                ui::status(&format!("using the project's environment, {}", self.base.prefix.display()))
            }
            Standing::PassedOver(notice) => ui::status(notice),
            Standing::Plain | Standing::Chosen => {}
        }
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
    }

    /// Goes on to the next release where one does not install or does not import. The first failure is
    /// the one to show, should none work.
    fn first_that_works(&mut self) -> Result<Environment> {
        let is_for_elsewhere = self.purpose == Purpose::Install && self.options.cuda.is_some();
        let is_checked =
            self.plan.device == Device::Gpu && !self.options.skip_cuda_check && !is_for_elsewhere;
        let visible = self.plan.visible_devices.as_deref();
        let check = || if is_checked { launch::check_cuda(&self.base.executable, visible) } else { Ok(()) };
        let first = match self.request().ensure(check) {
            Ok(environment) => return Ok(environment),
            Err(failure) => failure,
        };
        let (key, mut rejected, mut failed_imports, mut latest) = (self.request().key(), Vec::new(), 0, None);
        loop {
            let failure: &anyhow::Error = latest.as_ref().unwrap_or(&first);
            let why = match failure.downcast_ref() {
                Some(Misfit::Unsolvable) => "it cannot be installed beside your requirements".to_owned(),
                Some(Misfit::DoesNotImport) if !self.options.in_place => {
                    failed_imports += 1;
                    failure.root_cause().to_string()
                }
                Some(_) => return Err(first),
                None => return Err(latest.unwrap_or(first)),
            };
            let Some((cuda, release)) = self.plan.cuda.zip(self.plan.release) else { return Err(first) };
            rejected.push(Rejected { cuda, release, why: crate::support::text::redact(&why) });
            let next = self.plan_without(&rejected).ok().filter(|_| failed_imports < MOST_FAILED_IMPORTS);
            let Some((next, plan)) = next.and_then(|plan| Some((plan.release?, plan))) else {
                return Err(first);
            };
            ui::status(&format!("RAPIDS {release} does not serve, so {next} is tried: {why}"));
            self.plan = plan;
            match self.request().ensure(|| Ok(())) {
                Ok(environment) => return environment.stand_in_for(key, &rejected).map(|()| environment),
                Err(failure) => latest = Some(failure),
            }
        }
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
