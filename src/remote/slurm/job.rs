//! What `slurm run` and `slurm submit` do on the login node before there is a job.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::partitions::Partition;
use super::resources::Resources;
use super::{storage, tools};
use crate::config::cluster::{Runtime, SetupOptions, SlurmOptions};
use crate::config::listing::{Group, Setting};
use crate::config::values::DeviceChoice;
use crate::discover::script::ProgramKind;
use crate::discover::script::requirements::Requested;
use crate::env::image;
use crate::launch::Status;
use crate::plan::family::Family;
use crate::remote::container::{self, mounts};
use crate::remote::{Handling, Target};
use crate::run::conclude::Delivery;
use crate::run::job_files::JobFiles;
use crate::run::prepare::{self, Prepared, Purpose};
use crate::run::{RunSpec, setup};
use crate::support::error::usage;
use crate::support::{files, text, ui};

/// The settings that an environment has settled once it is installed.
const SETTLED: [&str; 7] =
    ["with", "requirements", "lock", "isolated", "in-place", "installer", "nvidia-index"];

#[derive(Default)]
pub struct InJob {
    /// None for `slurm run`.
    pub batch: Option<super::submit::BatchOptions>,
    /// Whether the login node has prepared the environment.
    pub is_installed: bool,
}

impl InJob {
    pub fn is_array(&self) -> bool {
        self.batch.as_ref().is_some_and(|batch| batch.array.is_some())
    }
}

impl Target for InJob {
    const SHARES_FILES: bool = true;

    fn handling(&self, setting: &Setting) -> Handling {
        match setting.group {
            // The files and the gates are for the one report of all tasks, which `wait` makes.
            Group::Outputs | Group::Gates if self.is_array() => Handling::Local,
            _ if self.is_array() && setting.name == "save-notebook" => {
                Handling::Refused("every task of --array would write the same file")
            }
            _ if self.is_installed && SETTLED.contains(&setting.name.as_str()) => Handling::Local,
            _ => crate::remote::handling_with_shared_files(setting),
        }
    }

    fn run(self, spec: RunSpec, _: &Delivery) -> Result<Status> {
        match self.batch.clone() {
            Some(batch) => super::submit::run(self, spec, &batch),
            None => super::srun::run(JobRequest::new("srun", self, spec, None)?),
        }
    }
}

pub struct JobRequest {
    target: InJob,
    pub spec: RunSpec,
    pub resources: Resources,
    /// What the job's node has to see.
    needed: Vec<(&'static str, PathBuf)>,
}

impl JobRequest {
    /// `tool` is sbatch or srun, and `folder` is where a batch job leaves its files.
    pub fn new(tool: &str, target: InJob, mut spec: RunSpec, folder: Option<PathBuf>) -> Result<Self> {
        tools::find(tool)?;
        let settings = &mut spec.settings;
        setup::check(&settings.setup)?;
        Requested::of_options(&[], &settings.env)?;
        let wants_gpu = settings.env.device != DeviceChoice::Cpu;
        if wants_gpu {
            settings.insist_on_gpu("slurm")?;
        } else if settings.is_typed("slurm.gpus") {
            let message = format!("{} is set to cpu, but --gpus requests GPUs", settings.origin("device"));
            return Err(usage(message, "drop one of the two"));
        }
        let mut needed =
            vec![("the working folder", std::env::current_dir()?), ("accelrun", std::env::current_exe()?)];
        needed.extend(spec.program.path().map(|path| ("the script", path.to_owned())));
        needed.extend(files::store().map(|store| ("the store", store)));
        needed.extend(
            folder.clone().filter(|folder| *folder != needed[0].1).map(|folder| ("the logs", folder)),
        );
        spec.job = JobFiles { job_folder: folder, job_grace: Some(tools::grace()) };
        Ok(Self { target, resources: Resources::new(slurm_options(tool, &spec), wants_gpu), spec, needed })
    }

    pub fn warn_of_local_files(&self, partition: Option<&Partition>) {
        if let Some(warning) = storage::warning(&self.needed, partition) {
            ui::warn(&warning);
        }
    }

    /// The runtime, if there is an image. It may be installed on the compute nodes alone.
    pub fn check_container(&mut self) -> Result<Option<Runtime>> {
        let settings = &self.spec.settings;
        let Some(name) = &settings.setup.container else { return Ok(None) };
        let runtime = settings.setup.container_runtime.resolve(name, true);
        if image::is_path(name) {
            setup::check_image_is_there(name, runtime, &settings.env, false)?;
            self.needed.push(("the image", name.into()));
        }
        if runtime == Runtime::Pyxis && !settings.env.dry_run {
            runtime.program(false)?;
        }
        for path in mounts::covering(container::needed_folders(&self.spec)?)? {
            mounts::nameable(&path, runtime)?;
        }
        Ok(Some(runtime))
    }

    /// Prepares the environment here where that needs no GPU, since compute nodes are often offline.
    pub fn prepare(&mut self) -> Result<()> {
        let RunSpec { program, settings, .. } = &mut self.spec;
        let env = &settings.env;
        let is_decided =
            settings.setup.container.is_none() && (env.cuda.is_some() || env.device == DeviceChoice::Cpu);
        let active = match setup::load_modules(&SetupOptions { conda: None, ..settings.setup.clone() }) {
            Err(failure) if !is_decided => {
                ui::warn(&format!(
                    "{failure:#}\nthe job will fail, unless its node has other modules than this one"
                ));
                return Ok(());
            }
            active => active?,
        };
        if let Some(wanted) = &mut settings.setup.conda {
            *wanted = setup::find_conda(wanted)?;
            active.activate_conda(wanted)?;
        }
        if settings.setup.container.is_some() {
            return Ok(());
        } else if !is_decided {
            let python = prepare::find(env, Some(program))?.interpreter.python;
            if !env.no_install && (env.isolated || Family::installed(&python).packages.is_empty()) {
                say_that_the_job_installs(self.target.is_array());
            }
            self.needed.push(("the interpreter", python.executable));
            return Ok(());
        }
        let mut prepared = Prepared::new(settings, Some(program), Purpose::Job)?;
        if env.dry_run && prepared.provision().find()?.is_none() {
            prepared.provision().check_may_install()?;
            ui::warn(&format!(
                "this needs an environment that is not there yet, with {}\n\
                 without --dry-run it is installed first; by hand, run `accelrun install` with the same options",
                text::shell_line(&prepared.plan.packages.missing)
            ));
        }
        let python = prepared.python()?;
        if !files::store().is_some_and(|store| python.starts_with(store)) {
            self.needed.push(("the interpreter", python.clone()));
        }
        (settings.env.python, settings.env.no_install, self.target.is_installed) = (Some(python), true, true);
        Ok(())
    }

    /// accelrun and its words, in the job.
    pub fn command(&self) -> Result<Vec<OsString>> {
        Ok([vec![std::env::current_exe()?.into()], self.target.words(&self.spec)].concat())
    }
}

fn say_that_the_job_installs(is_array: bool) {
    let instead = "--cuda cu12 or cu13 prepares it here instead";
    if is_array {
        ui::warn(&format!(
            "unless the store has RAPIDS for their GPU, the tasks install it: that needs a network, \
             and where file locks do not work each makes a copy. {instead}"
        ));
    } else {
        ui::status(&format!(
            "unless the store has RAPIDS for its GPU, the job installs it, which needs a network. {instead}"
        ));
    }
}

/// With Slurm's own variables as the weakest source, so that they are checked like the others.
fn slurm_options(tool: &str, spec: &RunSpec) -> SlurmOptions {
    let mut options = spec.settings.slurm.clone();
    let prefix = if tool == "sbatch" { "SBATCH" } else { "SLURM" };
    let default = |name| std::env::var(format!("{prefix}_{name}")).ok().filter(|value| !value.is_empty());
    options.partition = options.partition.or_else(|| default("PARTITION"));
    options.time = options.time.or_else(|| default("TIMELIMIT")?.parse().ok());
    let name = match &spec.program.kind {
        ProgramKind::File(path) | ProgramKind::Notebook(path, _) => path.file_name().map(text::lossy),
        ProgramKind::Module(name) | ProgramKind::Command(name) => Some(name.clone()),
        ProgramKind::Code(_) | ProgramKind::Stdin(_) => None,
    };
    options.job_name.get_or_insert_with(|| {
        name.map_or("accelrun".to_owned(), |name| name.replace(char::is_control, "_"))
    });
    options
}
