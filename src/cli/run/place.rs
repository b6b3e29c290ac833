//! Where a run happens: under modules, in a conda environment, or in a container.

use std::path::Path;

use anyhow::Result;

use crate::env::conda;
use crate::gpu;
use crate::resolve::table::Row;
use crate::settings::Settings;
use crate::settings::cluster::PlaceOptions;
use crate::settings::options::EnvOptions;
use crate::settings::values::Cuda;
use crate::support::error::{refusal, usage};
use crate::target::activation::Active;

pub fn check(place: &PlaceOptions) -> Result<()> {
    if place.conda.is_some() && place.container.is_some() {
        return Err(usage("--conda and --container exclude each other", "drop one of the two"));
    }
    Ok(())
}

/// Loads the modules, and activates the conda environment, for as long as the result lives.
pub fn activate(place: &PlaceOptions) -> Result<Active> {
    check(place)?;
    let active = Active::begin();
    active.load_modules(&place.modules)?;
    if let Some(wanted) = &place.conda {
        active.activate_conda(&find_conda(wanted)?)?;
    }
    Ok(active)
}

/// For the commands that know no containers: the modules and the conda environment of a run.
pub fn here(settings: &Settings) -> Result<(Active, EnvOptions)> {
    let place: PlaceOptions = settings.get()?;
    if place.container.is_some() {
        let message =
            format!("{} names a container, which this command does not enter", settings.origin("container"));
        return Err(usage(
            message,
            "run the command inside the container, or set the container for runs alone with --container",
        ));
    }
    Ok((activate(&place)?, env_options(settings)?))
}

pub fn find_conda(wanted: &Path) -> Result<std::path::PathBuf> {
    conda::find(wanted).ok_or_else(|| {
        refusal(
            format!("there is no conda environment {}", wanted.display()),
            "`conda env list` shows yours, and `accelrun install --conda NAME` makes one; a prefix has a slash in it",
        )
    })
}

/// Whether `python` is a mere default, which gives way to a conda environment's or an image's own.
pub fn overrules_python(settings: &Settings) -> Result<bool> {
    let place: PlaceOptions = settings.get()?;
    Ok((place.conda.is_some() || place.container.is_some()) && !settings.is_typed("python"))
}

pub fn env_options(settings: &Settings) -> Result<EnvOptions> {
    let mut options: EnvOptions = settings.get()?;
    if overrules_python(settings)? {
        options.python = None;
    }
    Ok(options)
}

/// The newest RAPIDS for `--cuda`, or for the GPU here, where it brings its own Python.
pub fn fitting_stack(options: &EnvOptions) -> Result<(Cuda, Row)> {
    let hardware = options.cuda.is_none().then(gpu::detect);
    crate::resolve::newest_build(
        options.cuda,
        options.rapids,
        hardware.as_ref().and_then(gpu::Hardware::gpus),
    )
}
