//! `--container`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use super::forward::{self, Flags, Launch};
use super::place;
use crate::cli::prepare::Prepared;
use crate::launch::Status;
use crate::resolve::table::TABLE;
use crate::script::{Kind, Program};
use crate::settings::Settings;
use crate::settings::cluster::{PlaceOptions, Runtime};
use crate::settings::options::{EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::settings::values::{Cuda, DeviceChoice};
use crate::support::error::refusal;
use crate::support::{files, ui};
use crate::target::container::{self, Container, image, mounts};
use crate::target::slurm::task::Task;
use crate::target::slurm::{step, tools};

/// Where Podman learns how to hand a GPU to a container.
const CDI_FOLDERS: [&str; 2] = ["/etc/cdi", "/var/run/cdi"];

pub fn run(image: &str, program: &Program, settings: &Settings, task: &Task) -> Result<Status> {
    let (place, options): (PlaceOptions, EnvOptions) = (settings.get()?, settings.get()?);
    let as_json = forward::wants_json(settings)?;
    if !as_json {
        super::check_results(program, settings)?;
    }
    let in_job = tools::allocation().is_some();
    let runtime = place.runtime.resolve(image, in_job);
    check_present(image, runtime, &options, true)?;
    if runtime == Runtime::Pyxis && !in_job {
        return Err(refusal(
            "Pyxis runs containers only in a Slurm job",
            "use `accelrun slurm run` or `accelrun slurm submit`",
        ));
    }
    let container = describe(image, runtime, program, settings, task)?;
    let mut words = vec![OsString::from(&container.program)];
    if runtime == Runtime::Pyxis {
        words.extend(["--overlap", "--nodes=1", "--ntasks=1"].map(OsString::from));
        words.extend(container.terminal.then(|| "--pty".into()));
        // Since Slurm 22.05 a step does not inherit it.
        words.extend(
            std::env::var("SLURM_CPUS_PER_TASK").map(|count| format!("--cpus-per-task={count}").into()),
        );
    }
    let mut flags = Flags::of_run(settings)?;
    flags.0.extend(task.flags());
    words.extend(container.words()?.into_iter().map(OsString::from).chain(command(flags, program)));
    if options.dry_run {
        Launch::of_command(&words, &container.variables()).show(as_json)?;
        return Ok(Status::SUCCESS);
    }
    forward::start(&words, &container.variables(), program)
}

/// The words of the accelrun inside. It installs only where the user has asked for more packages.
pub fn command(mut flags: Flags, program: &Program) -> Vec<OsString> {
    let asks_for_more = flags.has(&["--with", "--requirements", "--lock", "--isolated"])
        || !program.metadata.dependencies.is_empty()
        || matches!(program.kind, Kind::Notebook(..));
    if !asks_for_more {
        flags.switch_on("--no-install");
    }
    flags.command(program)
}

pub fn describe(
    image: &str,
    runtime: Runtime,
    program: &Program,
    settings: &Settings,
    task: &Task,
) -> Result<Container> {
    let options: EnvOptions = settings.get()?;
    let launcher = runtime.program(options.dry_run)?;
    let is_usable = |store: &PathBuf| {
        mounts::nameable(store, runtime).is_ok()
            && (options.dry_run || std::fs::create_dir_all(store).is_ok())
    };
    let store = container::store_of(image).filter(is_usable);
    let mut mounts = mounts::covering(needed_paths(program, settings, task)?)?;
    mounts.extend(store.clone().filter(|store| !mounts.iter().any(|mount| store.starts_with(mount))));
    let mut gpu = options.device != DeviceChoice::Cpu;
    if gpu && runtime == Runtime::Podman {
        // Podman does not start with a device that is not there.
        gpu = crate::gpu::detect().gpus().is_some();
        let has_files = |folder| files::entries(folder).next().is_some();
        if gpu && !CDI_FOLDERS.into_iter().any(has_files) {
            ui::warn(
                "Podman may not know this GPU: `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml` tells it",
            );
        }
    }
    Ok(Container {
        runtime,
        program: launcher,
        image: image.to_owned(),
        workdir: std::env::current_dir()?,
        mounts,
        accelrun: std::env::current_exe()?,
        store,
        gpu,
        terminal: step::is_at_terminal() && !matches!(program.kind, Kind::Stdin(_)),
    })
}

/// The folders that the run reads and writes, as far as accelrun can know.
pub fn needed_paths(program: &Program, settings: &Settings, task: &Task) -> Result<Vec<PathBuf>> {
    let (env, run, outputs, gates): (EnvOptions, RunOptions, OutputOptions, GateOptions) =
        (settings.get()?, settings.get()?, settings.get()?, settings.get()?);
    let named = [
        outputs.json.json,
        outputs.html,
        outputs.junit,
        outputs.markdown,
        gates.baseline,
        env.lock,
        run.save_notebook,
    ];
    let all = named.into_iter().flatten().chain(env.requirements).chain(program.path().map(PathBuf::from));
    let folders = all.map(|file| files::folder_of(&file).to_owned());
    let mounts = settings.get::<PlaceOptions>()?.mounts;
    Ok(folders
        .chain([std::env::current_dir()?, program.folder()])
        .chain(task.job_folder.clone())
        .chain(mounts)
        .collect())
}

/// `gpu_is_here` is false on a login node, whose own GPU says nothing about the job's.
fn fetch_command(image: &str, runtime: Runtime, options: &EnvOptions, gpu_is_here: bool) -> String {
    let widest = EnvOptions { cuda: options.cuda.or(Some(Cuda::Cu12)), ..options.clone() };
    let fitting = gpu_is_here.then(|| place::fitting_stack(options).ok()).flatten();
    let (cuda, row) = fitting
        .or_else(|| place::fitting_stack(&widest).ok())
        .unwrap_or((Cuda::Cu12, TABLE.newest().clone()));
    image::fetch_command(runtime, &image::of_rapids(cuda, row.version), Some(image))
}

pub fn check_present(image: &str, runtime: Runtime, options: &EnvOptions, gpu_is_here: bool) -> Result<()> {
    if !image::is_missing(image, runtime) {
        return Ok(());
    }
    let fetch = fetch_command(image, runtime, options, gpu_is_here);
    Err(refusal(format!("there is no image {image}"), format!("this fetches the image of RAPIDS: {fetch}")))
}

/// accelrun fetches no image: they are large, and sites have rules on where and how.
pub fn install(image: &str, runtime: Runtime, options: &EnvOptions, as_json: bool) -> Result<()> {
    let runtime = runtime.resolve(image, false);
    if options.dry_run {
        return Launch::of_line(fetch_command(image, runtime, options, true)).show(as_json);
    }
    check_present(image, runtime, options, true)?;
    ui::status("nothing was installed: a run in a container uses the image's packages");
    Ok(())
}

/// Inside a container, where the usual advice to run `accelrun install` would not help.
pub fn check_image_suffices(prepared: &Prepared) -> Result<()> {
    let plan = &prepared.plan;
    let runtime = std::env::var(container::INSIDE).ok().and_then(|name| Runtime::from_str(&name, true).ok());
    let Some(runtime) = runtime.filter(|_| prepared.options.no_install && !plan.order.missing.is_empty())
    else {
        return Ok(());
    };
    let hint = match plan.cuda.zip(plan.release).filter(|_| !plan.order.gpu_modules.is_empty()) {
        Some((cuda, release)) => {
            let fetch = image::fetch_command(runtime, &image::of_rapids(cuda, release), None);
            format!("this fetches the image of RAPIDS that fits the GPU: {fetch}")
        }
        None => "use an image that has it, or add it over this one with --with".to_owned(),
    };
    Err(refusal(format!("the image lacks {}", plan.order.missing.join(", ")), hint))
}
