//! The steps that every command with a script shares: facts, then a plan, then an environment.

use std::rc::Rc;

use anyhow::Result;

use crate::config::Settings;
use crate::config::accelerators::AccelChoice;
use crate::config::cluster::INSIDE_CONTAINER;
use crate::config::options::EnvOptions;
use crate::config::values::DeviceChoice;
use crate::discover::gpu::{self, Hardware};
use crate::discover::project::Project;
use crate::discover::project::drift;
use crate::discover::project::interpreter::{self, Interpreter, InterpreterQuery, ProjectEnvUse};
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{Cache, Python};
use crate::discover::script::lock::Lock;
use crate::discover::script::requirements::Requested;
use crate::discover::script::{Needs, Program};
use crate::env::{Environment, Misfit, Provision, resolve};
use crate::launch;
use crate::plan::{Choice, Device, Facts, Plan, Rejected};
use crate::support::ui;

/// Each is a download of several GB.
const MOST_FAILED_IMPORTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    Install,
    /// The lock file is written and not read.
    Lock,
    /// A run on a cluster's node, which is prepared on the login node.
    Job,
    /// Only the environment's folder is wanted.
    LookUp,
}

/// The user's side of a run.
#[derive(Clone)]
pub struct UserEnvironment {
    pub interpreter: Interpreter,
    pub requested: Requested,
    project: Option<Rc<Project>>,
}

pub struct Prepared<'a> {
    pub settings: &'a Settings,
    /// The user's interpreter, without its packages where the run is isolated.
    pub base: Python,
    pub plan: Plan,
    pub found: UserEnvironment,
    purpose: Purpose,
    hardware: Hardware,
    pub needs: Needs,
    lock: Option<Lock>,
    /// As in `Facts`.
    extras_refused: Option<String>,
    is_for_whole_project: bool,
}

pub fn find(options: &EnvOptions, program: Option<&Program>) -> Result<UserEnvironment> {
    let metadata = program.map(|program| program.metadata.clone()).unwrap_or_default();
    let mut requested = Requested::of_options(&metadata.dependencies, options)?;
    requested.require_python(metadata.requires_python);
    requested.options.extend(metadata.indexes);
    // A script that lists its own packages stands alone, and an image brings its own.
    let stands_alone = !metadata.dependencies.is_empty() || std::env::var_os(INSIDE_CONTAINER).is_some();
    let folder = program.map_or_else(|| std::env::current_dir().unwrap_or_default(), Program::folder);
    let project = (!stands_alone).then(|| Project::above(&folder)).flatten();
    let names_packages = !requested.is_empty() || options.lock.is_some() || options.isolated;
    requested.options.extend(
        project
            .iter()
            .flat_map(Project::indexes)
            .filter(|line| !requested.options.contains(line))
            .collect::<Vec<_>>(),
    );
    let interpreter = interpreter::choose(&InterpreterQuery {
        asked: options.python.as_deref(),
        required: requested.requires_python.as_ref(),
        program,
        project: project.as_ref(),
        names_packages,
        cache: if options.dry_run { Cache::ReadOnly } else { Cache::ReadWrite },
    })?;
    Ok(UserEnvironment { interpreter, requested, project: project.map(Into::into) })
}

/// Asks nvidia-smi while the interpreter is looked up.
pub fn survey(options: &EnvOptions, program: Option<&Program>) -> (Hardware, Result<UserEnvironment>) {
    if options.device == DeviceChoice::Cpu {
        return (Hardware::absent("the GPU was not looked for"), find(options, program));
    }
    std::thread::scope(|scope| {
        let hardware = scope.spawn(gpu::detect);
        let found = find(options, program);
        (hardware.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), found)
    })
}

impl<'a> Prepared<'a> {
    pub fn new(settings: &'a Settings, program: Option<&Program>, purpose: Purpose) -> Result<Self> {
        let (hardware, found) = match purpose {
            Purpose::Job => (Hardware::absent("the GPU is the job's"), find(&settings.env, program)),
            _ => survey(&settings.env, program),
        };
        Self::from_facts(settings, program, purpose, &hardware, found?)
    }

    /// For a live kernel, which has no program to read.
    pub fn for_needs(
        settings: &'a Settings,
        purpose: Purpose,
        needs: fn(&Settings, &Python) -> Needs,
    ) -> Result<Self> {
        let (hardware, found) = survey(&settings.env, None);
        Self::with_needs(settings, None, purpose, &hardware, found?, |python, _| needs(settings, python))
    }

    pub fn from_facts(
        settings: &'a Settings,
        program: Option<&Program>,
        purpose: Purpose,
        hardware: &Hardware,
        found: UserEnvironment,
    ) -> Result<Self> {
        Self::with_needs(settings, program, purpose, hardware, found, |python, own| match program {
            Some(program) => program.needs(python, own),
            None => Needs::of_any_script(&settings.env.accel),
        })
    }

    /// `needs` is given the user's interpreter, and the folders of their own packages.
    fn with_needs(
        settings: &'a Settings,
        program: Option<&Program>,
        purpose: Purpose,
        hardware: &Hardware,
        found: UserEnvironment,
        needs: impl FnOnce(&Python, &[std::path::PathBuf]) -> Needs,
    ) -> Result<Self> {
        let (options, python) = (&settings.env, &found.interpreter.python);
        let base = if options.isolated { python.without_packages() } else { python.clone() };
        let lock =
            options.lock.as_deref().filter(|_| purpose != Purpose::Lock).map(Lock::read).transpose()?;
        let mut own = found.requested.editable_folders();
        own.extend(
            lock.iter()
                .flat_map(|lock| &lock.pins)
                .filter(|pin| pin.editable)
                .filter_map(Requirement::folder),
        );
        let needs = match (program, &lock) {
            (None, Some(lock)) if options.accel == AccelChoice::Auto => needs(&base, &own).within(lock),
            _ => needs(&base, &own),
        };
        found.requested.check_environments(&base)?;
        let hardware = hardware.clone();
        let mut prepared = Self {
            settings,
            base,
            plan: Plan::default(),
            found,
            purpose,
            hardware,
            needs,
            lock,
            extras_refused: None,
            is_for_whole_project: false,
        };
        prepared.plan = prepared.plan_without(&[])?;
        // A mistyped command must not cost an install.
        if let Some(program) =
            program.filter(|_| prepared.found.requested.is_empty() && prepared.lock.is_none())
        {
            launch::console_script(program, &prepared.base, &prepared.base)
                .inspect_err(|_| prepared.announce_interpreter())?;
        }
        prepared.skip_earlier_failures();
        prepared.widen_to_the_project();
        if options.no_install
            && purpose != Purpose::Lock
            && prepared.provision().find().is_ok_and(|found| found.is_none())
        {
            prepared.do_without_extras("is not installed, and this run installs nothing".to_owned());
        }
        Ok(prepared)
    }

    fn runs_nothing(&self) -> bool {
        matches!(self.purpose, Purpose::Install | Purpose::Lock)
    }

    /// Where RAPIDS has yet to be installed, it is planned for all of a project's scripts.
    fn widen_to_the_project(&mut self) {
        let is_open = self.lock.is_none()
            && self.settings.env.accel == AccelChoice::Auto
            && !self.settings.env.in_place;
        if !is_open || self.found.project.is_none() || self.plan.packages.gpu_modules.is_empty() {
            return;
        }
        if self.purpose == Purpose::Lock || self.provision().find().is_ok_and(|found| found.is_none()) {
            self.is_for_whole_project = true;
            match self.plan_without(&[]) {
                Ok(plan) => self.plan = plan,
                Err(_) => self.is_for_whole_project = false,
            }
            self.skip_earlier_failures();
        }
    }

    fn skip_earlier_failures(&mut self) {
        let rejected = self.provision().earlier_failures();
        if let Some(plan) = (!rejected.is_empty()).then(|| self.plan_without(&rejected).ok()).flatten() {
            self.plan = plan;
        }
    }

    /// Plans again, with nothing added for the optional accelerators. Returns whether that changes the plan.
    fn do_without_extras(&mut self, why: String) -> bool {
        self.extras_refused = Some(why);
        let Ok(plan) = self.plan_without(&[]) else { return false };
        let is_other = plan.packages.missing != self.plan.packages.missing;
        self.plan = plan;
        self.skip_earlier_failures();
        is_other
    }

    /// Whether `--cuda` stands in for the GPU of another machine. For a run that starts here, it does not.
    fn is_for_elsewhere(&self) -> bool {
        let options = &self.settings.env;
        options.cuda.is_some() && (self.purpose != Purpose::Run || options.dry_run)
    }

    /// The plan for a script that imports this library alone.
    pub fn plan_for_import(&self, library: &str) -> Result<Plan> {
        self.plan_for(&Needs { imports: [library.to_owned()].into(), ..Needs::default() }, &[])
    }

    fn plan_without(&self, rejected: &[Rejected]) -> Result<Plan> {
        self.plan_for(&self.needs, rejected)
    }

    fn plan_for(&self, needs: &Needs, rejected: &[Rejected]) -> Result<Plan> {
        let origin = |name: &str| self.settings.origin(name);
        let mut plan = crate::plan::resolve(&Facts {
            options: &self.settings.env,
            origin: &origin,
            for_elsewhere: self.is_for_elsewhere(),
            hardware: &self.hardware,
            python: &self.base,
            needs,
            requested: &self.found.requested,
            lock: self.lock.as_ref(),
            installing: self.runs_nothing(),
            for_whole_project: self.is_for_whole_project,
            forecasts: self.settings.run.forecast.is_on(),
            rewrites_anywhere: self.settings.run.fastest && !self.settings.run.stock,
            compares: self.settings.is_set_by("device", "compare"),
            in_slurm_job: std::env::var_os("SLURM_JOB_ID").is_some(),
            rejected,
            extras_refused: self.extras_refused.as_deref(),
        })?;
        let Interpreter { python, reason, project_env } = &self.found.interpreter;
        let reason = match project_env {
            _ if self.settings.env.python.is_some() => origin("python"),
            ProjectEnvUse::PassedOver(notice) => format!("{reason}: {notice}"),
            _ => reason.clone(),
        };
        let value = format!("{} at {}", python.version(), python.executable.display());
        plan.choices.insert(1, Choice { what: "python", value, reason });
        if plan.device == Device::Gpu && !self.runs_nothing() {
            plan.warnings.extend(
                launch::harmful_variables().map(|(name, effect)| format!("{name} is set, which {effect}")),
            );
        }
        Ok(plan)
    }

    pub fn provision(&self) -> Provision<'_> {
        Provision { plan: &self.plan, base: &self.base, options: &self.settings.env }
    }

    /// The interpreter of the environment, once that is installed. A dry run only names it.
    pub fn python(&mut self) -> Result<std::path::PathBuf> {
        let ready =
            if self.settings.env.dry_run { self.provision().find()? } else { Some(self.environment()?) };
        ready.map_or_else(|| self.provision().prospective_python(), |ready| Ok(ready.python.executable))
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
        matches!(self.found.interpreter.project_env, ProjectEnvUse::Found | ProjectEnvUse::Chosen)
            && !self.settings.env.isolated
    }

    /// The lock of all that the run needs. In a project's own environment, it has all of that one's packages.
    pub fn resolve(&self, kept: &[Requirement]) -> Result<Lock> {
        self.announce();
        let own =
            self.base.packages.keys().filter(|name| self.is_in_projects_environment() && *name != "accelrun");
        let lock =
            resolve::lock(&self.provision(), &self.found.requested, &Vec::from_iter(own.cloned()), kept)?;
        drift::of_new_lock(&self.found.requested, &lock, &self.base)
            .iter()
            .for_each(|warning| ui::warn(warning));
        Ok(lock)
    }

    fn announce_interpreter(&self) {
        match &self.found.interpreter.project_env {
            ProjectEnvUse::Found => {
                ui::status(&format!("using the project's environment, {}", self.base.prefix.display()))
            }
            ProjectEnvUse::PassedOver(notice) => ui::status(notice),
            ProjectEnvUse::Plain | ProjectEnvUse::Chosen => {}
        }
    }

    fn announce(&self) {
        let plan = &self.plan;
        self.announce_interpreter();
        plan.choices.iter().for_each(|choice| ui::detail(&choice.to_string()));
        plan.warnings.iter().for_each(|warning| ui::warn(warning));
        match (plan.cpu_reason.as_ref().filter(|_| plan.warns_of_cpu), self.purpose) {
            (Some(reason), Purpose::Run | Purpose::Job | Purpose::LookUp) => {
                ui::warn(&format!("running on the CPU: {reason}"))
            }
            (Some(reason), Purpose::Install | Purpose::Lock) => ui::warn(&format!(
                "preparing for the CPU: {reason}. --cuda prepares for another machine's GPU"
            )),
            (None, _) => {}
        }
    }

    /// Goes on to the next release where one does not install or does not import. The first failure is
    /// the one to show, should none work.
    fn first_that_works(&mut self) -> Result<Environment> {
        let is_for_elsewhere = self.is_for_elsewhere();
        let is_checked =
            self.plan.device == Device::Gpu && !self.settings.env.skip_cuda_check && !is_for_elsewhere;
        let visible = self.plan.visible_devices.as_deref();
        let check = || if is_checked { launch::check_cuda(&self.base.executable, visible) } else { Ok(()) };
        let first = match self.provision().ensure(check) {
            Ok(environment) => return Ok(environment),
            Err(failure) => failure,
        };
        let why = crate::support::urls::redact(&first.root_cause().to_string());
        let may_do_without = self.plan.installs_optional() && self.purpose != Purpose::Install;
        if may_do_without && self.do_without_extras(format!("could not be installed ({why})")) {
            self.announce();
            return self.first_that_works();
        }
        let (key, mut rejected, mut failed_imports, mut latest) =
            (self.provision().key(), Vec::new(), 0, None);
        loop {
            let failure: &anyhow::Error = latest.as_ref().unwrap_or(&first);
            let why = match failure.downcast_ref() {
                Some(Misfit::Unsolvable) => "it cannot be installed beside your requirements".to_owned(),
                Some(Misfit::DoesNotImport) if !self.settings.env.in_place => {
                    failed_imports += 1;
                    failure.root_cause().to_string()
                }
                Some(_) => return Err(first),
                None => return Err(latest.unwrap_or(first)),
            };
            let Some((cuda, release)) = self.plan.cuda.zip(self.plan.release) else { return Err(first) };
            rejected.push(Rejected { cuda, release, why: crate::support::urls::redact(&why) });
            let next = self.plan_without(&rejected).ok().filter(|_| failed_imports < MOST_FAILED_IMPORTS);
            let Some((next, plan)) = next.and_then(|plan| Some((plan.release?, plan))) else {
                return Err(first);
            };
            ui::status(&format!("RAPIDS {release} does not serve, so {next} is tried: {why}"));
            self.plan = plan;
            match self.provision().ensure(|| Ok(())) {
                Ok(environment) => return environment.stand_in_for(key, &rejected).map(|()| environment),
                Err(failure) => latest = Some(failure),
            }
        }
    }
}
