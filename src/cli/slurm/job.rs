//! What `slurm run` and `slurm submit` do on the login node before there is a job.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::prepare::{self, Prepared, Purpose};
use crate::cli::run::forward::{self, Flags};
use crate::cli::run::{self, inside, place};
use crate::gpu::Hardware;
use crate::resolve::family::Family;
use crate::script::requirements::Requested;
use crate::script::{Kind, Program};
use crate::settings::Settings;
use crate::settings::cluster::{PlaceOptions, Runtime, SlurmOptions};
use crate::settings::options::EnvOptions;
use crate::settings::values::DeviceChoice;
use crate::support::error::usage;
use crate::support::{files, text, ui};
use crate::target::container::{image, mounts};
use crate::target::slurm::partitions::Partition;
use crate::target::slurm::request::Request;
use crate::target::slurm::task::Task;
use crate::target::slurm::{storage, tools};

/// What a prepared environment has settled.
const SETTLED: [&str; 7] =
    ["--with", "--requirements", "--lock", "--isolated", "--in-place", "--installer", "--nvidia-index"];

pub struct Job {
    pub program: Program,
    pub settings: Settings,
    pub env: EnvOptions,
    pub place: PlaceOptions,
    pub request: Request,
    pub task: Task,
    /// Of the accelrun in the job, those of `place` aside.
    pub flags: Flags,
    /// What the job's node has to see.
    needed: Vec<(&'static str, PathBuf)>,
}

impl Job {
    /// `tool` is sbatch or srun.
    pub fn new(tool: &str, program: Program, settings: Settings, folder: Option<PathBuf>) -> Result<Self> {
        tools::find(tool)?;
        let (mut env, place): (_, PlaceOptions) = (place::env_options(&settings)?, settings.get()?);
        place::check(&place)?;
        if !forward::wants_json(&settings)? {
            run::check_results(&program, &settings)?;
        }
        Requested::gather(&[], &env.with, &env.requirements)?;
        let mut flags = Flags::of_run(&settings)?;
        let wants_gpu = env.device != DeviceChoice::Cpu;
        if wants_gpu {
            // A job that holds a GPU must not quietly run without it.
            env.device = DeviceChoice::Gpu;
            flags.set("--device", "gpu");
        } else if settings.is_typed("slurm.gpus") {
            return Err(usage(
                format!("{} asks for the CPU, and --gpus for GPUs", settings.origin("device")),
                "drop one of the two",
            ));
        }
        let request = Request::new(slurm_options(tool, &program, &settings)?, wants_gpu);
        let mut needed =
            vec![("the working folder", std::env::current_dir()?), ("accelrun", std::env::current_exe()?)];
        needed.extend(program.path().map(|path| ("the script", path.to_owned())));
        needed.extend(files::store().map(|store| ("the store", store)));
        needed.extend(
            folder.clone().filter(|folder| *folder != needed[0].1).map(|folder| ("the logs", folder)),
        );
        let task = Task { job_folder: folder, job_grace: Some(tools::grace()) };
        flags.0.extend(task.flags());
        Ok(Self { program, settings, env, place, request, task, flags, needed })
    }

    pub fn warn_of_local_files(&self, partition: Option<&Partition>) {
        if let Some(warning) = storage::warning(&self.needed, partition) {
            ui::warn(&warning);
        }
    }

    /// The runtime, if there is an image. It may be installed on the compute nodes alone.
    pub fn check_container(&mut self) -> Result<Option<Runtime>> {
        let Some(name) = &self.place.container else { return Ok(None) };
        let runtime = self.place.runtime.resolve(name, true);
        if image::is_path(name) {
            inside::check_present(name, runtime, &self.env, false)?;
            self.needed.push(("the image", name.into()));
        }
        if runtime == Runtime::Pyxis && !self.env.dry_run {
            runtime.program(false)?;
        }
        for path in mounts::covering(inside::needed_paths(&self.program, &self.settings, &self.task)?)? {
            mounts::nameable(&path, runtime)?;
        }
        Ok(Some(runtime))
    }

    /// Prepares the environment here where that needs no GPU, since compute nodes are often offline.
    pub fn prepare(&mut self, is_array: bool) -> Result<()> {
        let is_decided = self.place.container.is_none()
            && (self.env.cuda.is_some() || self.env.device == DeviceChoice::Cpu);
        let active = place::activate(&PlaceOptions { conda: None, ..self.place.clone() });
        let active = match active {
            Err(failure) if !is_decided => {
                ui::warn(&format!(
                    "{failure:#}\nthe job will fail, unless its node has other modules than this one"
                ));
                return Ok(());
            }
            active => active?,
        };
        if let Some(wanted) = &mut self.place.conda {
            *wanted = place::find_conda(wanted)?;
            active.activate_conda(wanted)?;
        }
        if self.place.container.is_some() {
            return Ok(());
        }
        let no_gpu = EnvOptions { device: DeviceChoice::Cpu, ..self.env.clone() };
        let (_, found) = prepare::survey(&no_gpu, Some(&self.program));
        if !is_decided {
            let python = found?.interpreter.python;
            if !self.env.no_install && (self.env.isolated || Family::installed(&python).packages.is_empty()) {
                self.say_that_the_job_installs(is_array);
            }
            self.needed.push(("the interpreter", python.executable));
            return Ok(());
        }
        let python = self.install(found?)?;
        self.flags.remove(&SETTLED);
        self.flags.set("--python", &python);
        self.flags.switch_on("--no-install");
        if !files::store().is_some_and(|store| python.starts_with(store)) {
            self.needed.push(("the interpreter", python));
        }
        Ok(())
    }

    /// The interpreter of the environment, which a dry run only names.
    fn install(&self, found: prepare::Found) -> Result<PathBuf> {
        // Planned as a dry run is, for another machine. Unlike `install`, that reads the lock file.
        let options = EnvOptions { dry_run: true, skip_cuda_check: true, ..self.env.clone() };
        let elsewhere = Hardware::Absent("the GPU is the job's".to_owned());
        let mut prepared = Prepared::from_facts(
            &self.settings,
            options,
            Some(&self.program),
            Purpose::Run,
            &elsewhere,
            found,
        )?;
        run::check_command(&self.program, &prepared)?;
        prepared.options.dry_run = self.env.dry_run;
        if !self.env.dry_run {
            return Ok(prepared.environment()?.python.executable);
        }
        let request = prepared.request();
        if let Some(ready) = request.find()? {
            return Ok(ready.python.executable);
        }
        request.check_may_install()?;
        ui::warn(&format!(
            "this needs an environment that is not there yet, with {}\n\
             without --dry-run it is installed first; by hand, run `accelrun install` with the same options",
            text::shell_line(&prepared.plan.order.missing)
        ));
        request.prospective_python()
    }

    fn say_that_the_job_installs(&self, is_array: bool) {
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

    /// accelrun and its words, in the job.
    pub fn command(&self) -> Result<Vec<std::ffi::OsString>> {
        let mut flags = self.flags.clone();
        flags.0.extend(self.settings.flags::<PlaceOptions>());
        if let Some(prefix) = &self.place.conda {
            flags.set("--conda", prefix);
        }
        Ok([vec![std::env::current_exe()?.into()], flags.command(&self.program)].concat())
    }
}

/// With Slurm's own variables as the weakest source, so that they are checked like the others.
fn slurm_options(tool: &str, program: &Program, settings: &Settings) -> Result<SlurmOptions> {
    let mut options: SlurmOptions = settings.get()?;
    let prefix = if tool == "sbatch" { "SBATCH" } else { "SLURM" };
    let default = |name| std::env::var(format!("{prefix}_{name}")).ok().filter(|value| !value.is_empty());
    options.partition = options.partition.or_else(|| default("PARTITION"));
    options.time = options.time.or_else(|| default("TIMELIMIT")?.parse().ok());
    let name = match &program.kind {
        Kind::File(path) | Kind::Notebook(path, _) => path.file_name().map(text::lossy),
        Kind::Module(name) | Kind::Command(name) => Some(name.clone()),
        Kind::Code(_) | Kind::Stdin(_) => None,
    };
    options.job_name.get_or_insert_with(|| {
        name.map_or("accelrun".to_owned(), |name| name.replace(char::is_control, "_"))
    });
    Ok(options)
}
