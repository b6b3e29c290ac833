//! Where a run happens: under modules, in a conda environment, or in a container.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::activation::Active;
use super::prepare::Prepared;
use crate::config::Settings;
use crate::config::cluster::{INSIDE_CONTAINER, Runtime, SetupOptions};
use crate::config::options::EnvOptions;
use crate::config::values::Cuda;
use crate::discover::gpu;
use crate::env::{conda, image};
use crate::plan::table::{ReleaseRow, TABLE};
use crate::support::error::{refusal, usage};

pub fn check(setup: &SetupOptions) -> Result<()> {
    if setup.conda.is_some() && setup.container.is_some() {
        return Err(usage("--conda and --container exclude each other", "drop one of the two"));
    }
    Ok(())
}

/// Loads the modules, for as long as the result lives.
pub fn load_modules(setup: &SetupOptions) -> Result<Active> {
    check(setup)?;
    let active = Active::begin();
    active.load_modules(&setup.module)?;
    Ok(active)
}

/// Loads the modules and activates the conda environment, for work that is done in this process.
pub fn activate(settings: &Settings) -> Result<Active> {
    let active = load_modules(&settings.setup)?;
    if settings.setup.container.is_some() {
        return Err(usage(
            format!("{} names a container, which this command does not enter", settings.origin("container")),
            "run the command inside the container, or set the container for runs alone with --container",
        ));
    }
    if let Some(wanted) = &settings.setup.conda {
        active.activate_conda(&find_conda(wanted)?)?;
    }
    Ok(active)
}

pub fn find_conda(wanted: &Path) -> Result<PathBuf> {
    conda::find(wanted).ok_or_else(|| {
        refusal(
            format!("there is no conda environment {}", wanted.display()),
            "`conda env list` shows yours, and `accelrun install --conda NAME` makes one; a prefix has a slash in it",
        )
    })
}

/// The newest RAPIDS for `--cuda`, or for the GPU here, where it brings its own Python.
pub fn fitting_stack(options: &EnvOptions) -> Result<(Cuda, ReleaseRow)> {
    let hardware = options.cuda.is_none().then(gpu::detect);
    crate::plan::newest_build(options.cuda, options.rapids, hardware.as_ref().and_then(gpu::Hardware::gpus))
}

/// `gpu_is_here` is false on a login node, whose own GPU says nothing about the job's.
pub fn fetch_command(image: &str, runtime: Runtime, options: &EnvOptions, gpu_is_here: bool) -> String {
    let widest = EnvOptions { cuda: options.cuda.or(Some(Cuda::Cu12)), ..options.clone() };
    let fitting = gpu_is_here.then(|| fitting_stack(options).ok()).flatten();
    let (cuda, row) =
        fitting.or_else(|| fitting_stack(&widest).ok()).unwrap_or((Cuda::Cu12, TABLE.newest().clone()));
    image::fetch_command(runtime, &image::of_rapids(cuda, row.version), Some(image))
}

pub fn check_image_is_there(
    image: &str,
    runtime: Runtime,
    options: &EnvOptions,
    gpu_is_here: bool,
) -> Result<()> {
    if !image::is_missing(image, runtime) {
        return Ok(());
    }
    let fetch = fetch_command(image, runtime, options, gpu_is_here);
    Err(refusal(format!("there is no image {image}"), format!("this fetches the image of RAPIDS: {fetch}")))
}

/// Inside a container, where the usual advice to run `accelrun install` would not help.
pub fn check_image_suffices(prepared: &Prepared) -> Result<()> {
    let plan = &prepared.plan;
    let runtime = std::env::var(INSIDE_CONTAINER).ok().and_then(|name| Runtime::from_str(&name, true).ok());
    let Some(runtime) =
        runtime.filter(|_| prepared.settings.env.no_install && !plan.packages.missing.is_empty())
    else {
        return Ok(());
    };
    let hint = match plan.cuda.zip(plan.release).filter(|_| !plan.packages.gpu_modules.is_empty()) {
        Some((cuda, release)) => {
            let fetch = image::fetch_command(runtime, &image::of_rapids(cuda, release), None);
            format!("this fetches the image of RAPIDS that fits the GPU: {fetch}")
        }
        None => "use an image that has it, or add it over this one with --with".to_owned(),
    };
    Err(refusal(format!("the image lacks {}", plan.packages.missing.join(", ")), hint))
}
