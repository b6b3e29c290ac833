//! `--container`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::{Container, mounts};
use crate::config::Settings;
use crate::config::cluster::Runtime;
use crate::config::listing::{Group, Setting};
use crate::config::values::DeviceChoice;
use crate::discover::script::ProgramKind;
use crate::env::store::Store;
use crate::launch::Status;
use crate::remote::slurm::{step, tools};
use crate::remote::{Handling, Target, secrets};
use crate::run::conclude::Delivery;
use crate::run::handover::{self, Handover};
use crate::run::{RunSpec, setup};
use crate::support::error::refusal;
use crate::support::{files, ui};

/// Where Podman learns how to hand a GPU to a container.
const CDI_FOLDERS: [&str; 2] = ["/etc/cdi", "/var/run/cdi"];

pub struct InContainer;

impl Target for InContainer {
    const SHARES_FILES: bool = true;

    fn handling(&self, setting: &Setting) -> Handling {
        if setting.group == Group::Setup {
            Handling::Local
        } else {
            crate::remote::handling_with_shared_files(setting)
        }
    }

    fn run(self, spec: RunSpec, _: &Delivery) -> Result<Status> {
        let settings = &spec.settings;
        let _active = setup::load_modules(&settings.setup)?;
        let (image, in_job) =
            (settings.setup.container.as_deref().unwrap_or_default(), tools::allocation().is_some());
        let runtime = settings.setup.container_runtime.resolve(image, in_job);
        setup::check_image_is_there(image, runtime, &settings.env, true)?;
        if runtime == Runtime::Pyxis && !in_job {
            return Err(refusal(
                "Pyxis runs containers only in a Slurm job",
                "use `accelrun slurm run` or `accelrun slurm submit`",
            ));
        }
        let container = Container::for_run(&spec, image, runtime)?;
        let mut words = vec![OsString::from(&container.program)];
        if runtime == Runtime::Pyxis {
            words.extend(["--overlap", "--nodes=1", "--ntasks=1"].map(OsString::from));
            words.extend(container.terminal.then(|| "--pty".into()));
            // Since Slurm 22.05 a step does not inherit it.
            words.extend(
                std::env::var("SLURM_CPUS_PER_TASK").map(|count| format!("--cpus-per-task={count}").into()),
            );
        }
        words.extend(container.command(&spec)?);
        if settings.env.dry_run {
            return Handover::of_command(&words, &container.variables()).show(settings);
        }
        let variables: Vec<_> = container.variables().into_iter().chain(secrets::hide(&mut words)).collect();
        handover::start(&words, &variables, &spec)
    }
}

impl Container {
    pub fn for_run(spec: &RunSpec, image: &str, runtime: Runtime) -> Result<Self> {
        let options = &spec.settings.env;
        let program = runtime.program(options.dry_run)?;
        let is_usable = |store: &PathBuf| {
            mounts::nameable(store, runtime).is_ok()
                && (options.dry_run || std::fs::create_dir_all(store).is_ok())
        };
        let store = Store::folder_for_image(image).filter(is_usable);
        let mut mounts = mounts::covering(needed_folders(spec)?)?;
        mounts.extend(store.clone().filter(|store| !mounts.iter().any(|mount| store.starts_with(mount))));
        let mut gpu = options.device != DeviceChoice::Cpu;
        if gpu && runtime == Runtime::Podman {
            // Podman does not start with a device that is not there.
            gpu = crate::discover::gpu::detect().gpus().is_some();
            let has_files = |folder| files::entries(folder).next().is_some();
            if gpu && !CDI_FOLDERS.into_iter().any(has_files) {
                ui::warn(
                    "Podman may not know this GPU: `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml` tells it",
                );
            }
        }
        Ok(Self {
            runtime,
            program,
            image: image.to_owned(),
            workdir: std::env::current_dir()?,
            mounts,
            accelrun: std::env::current_exe()?,
            store,
            gpu,
            terminal: step::wants_terminal(&spec.program),
            has_secrets: !options.dry_run && secrets::hide(&mut InContainer.words(spec)).is_some(),
        })
    }

    /// All words after `self.program`. The accelrun inside installs only where the user has asked for packages.
    pub fn command(&self, spec: &RunSpec) -> Result<Vec<OsString>> {
        let mut inside = spec.clone();
        let env = &mut inside.settings.env;
        let asks_for_more = !env.with.is_empty()
            || !env.requirements.is_empty()
            || env.lock.is_some()
            || env.isolated
            || !spec.program.metadata.dependencies.is_empty()
            || matches!(spec.program.kind, ProgramKind::Notebook(..));
        env.no_install |= !asks_for_more;
        Ok(self.words()?.into_iter().map(OsString::from).chain(InContainer.words(&inside)).collect())
    }
}

/// The folders that the run reads and writes, as far as accelrun can know.
pub fn needed_folders(spec: &RunSpec) -> Result<Vec<PathBuf>> {
    let named = spec.settings.files().map(|(_, path)| path);
    Ok(named
        .chain(spec.program.path().map(PathBuf::from))
        .map(|file| files::folder_of(&file).to_owned())
        .chain([std::env::current_dir()?, spec.program.folder()])
        .chain(spec.job.job_folder.clone())
        .chain(spec.settings.setup.mount.clone())
        .collect())
}

/// accelrun fetches no image: they are large, and sites have rules on where and how.
pub fn install(image: &str, settings: &Settings) -> Result<Status> {
    let _active = setup::load_modules(&settings.setup)?;
    let runtime = settings.setup.container_runtime.resolve(image, false);
    if settings.env.dry_run {
        return Handover::of_script(setup::fetch_command(image, runtime, &settings.env, true) + "\n")
            .show(settings);
    }
    setup::check_image_is_there(image, runtime, &settings.env, true)?;
    ui::status("nothing was installed: a run in a container uses the image's packages");
    Ok(Status::SUCCESS)
}
