//! Where a run happens: under modules, in a conda environment, or in a container.

use std::path::Path;

use anyhow::Result;

use super::forward::{self, Launch};
use super::inside;
use crate::env::conda;
use crate::gpu;
use crate::resolve::table::{Row, TABLE};
use crate::settings::Settings;
use crate::settings::cluster::{ChannelOptions, PlaceOptions};
use crate::settings::options::EnvOptions;
use crate::settings::values::{Cuda, DeviceChoice};
use crate::support::error::{refusal, usage};
use crate::support::ui;
use crate::target::slurm::activation::Active;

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

/// The part of `accelrun install` that comes before the store. None where nothing is left to do.
pub fn install(settings: &Settings) -> Result<Option<(Active, EnvOptions)>> {
    let (place, mut options): (PlaceOptions, _) = (settings.get()?, env_options(settings)?);
    check(&place)?;
    let active = Active::begin();
    active.load_modules(&place.modules)?;
    if let Some(image) = &place.container {
        return inside::install(image, place.runtime, &options, forward::wants_json(settings)?)
            .map(|()| None);
    }
    let Some(wanted) = &place.conda else { return Ok(Some((active, options))) };
    let existing = conda::find(wanted);
    let is_for_gpu = options.device != DeviceChoice::Cpu;
    if existing.as_ref().is_none_or(|prefix| options.in_place && is_for_gpu && !conda::has_rapids(prefix)) {
        if options.no_install {
            return Err(refusal(
                format!("--no-install is set, and {} is not ready", wanted.display()),
                "drop it",
            ));
        }
        let stack = is_for_gpu.then(|| fitting_stack(&options)).transpose()?;
        let channels = settings.get::<ChannelOptions>()?.channels;
        let order = conda::Order::new(wanted, existing.as_deref(), stack.as_ref(), &options, &channels)?;
        if options.dry_run {
            return Launch::of_line(order.shell_line()).show(forward::wants_json(settings)?).map(|()| None);
        }
        order.run()?;
        ui::status(&format!("the conda environment {} is ready", wanted.display()));
        options.python = None;
    }
    active.activate_conda(&find_conda(wanted)?)?;
    Ok(Some((active, options)))
}

/// The newest RAPIDS for `--cuda`, or for the GPU here, where it brings its own Python.
pub fn fitting_stack(options: &EnvOptions) -> Result<(Cuda, Row)> {
    let hardware = options.cuda.is_none().then(gpu::detect);
    let gpus = hardware.as_ref().and_then(gpu::Hardware::gpus);
    if options.cuda.is_none() && gpus.is_none() {
        let hint = "name the CUDA of the machine that will run it: --cuda cu12 fits most";
        return Err(refusal("there is no GPU here to choose a build of RAPIDS for", hint));
    }
    let driver = gpus.and_then(|gpus| gpus.driver.as_ref()?.parse::<gpu::Level>().ok());
    let fits = |(cuda, row): &(Cuda, Row)| {
        let has_code_for = |level: gpu::Level| {
            let range = TABLE.capabilities.get(cuda);
            range.is_some_and(|range| level >= range.lowest && range.below.is_none_or(|below| level < below))
        };
        options.cuda.is_none_or(|asked| asked == *cuda)
            && row.drivers.get(cuda).is_some_and(|needed| driver.is_none_or(|driver| driver >= *needed))
            && gpus
                .iter()
                .flat_map(|gpus| &gpus.visible)
                .filter_map(|gpu| gpu.compute_capability)
                .all(has_code_for)
    };
    let rows = options.rapids.map_or_else(|| TABLE.rows.clone(), |release| vec![TABLE.row(release)]);
    let mut all =
        rows.iter().flat_map(|row| Cuda::ALL.into_iter().rev().map(move |cuda| (cuda, row.clone())));
    all.find(fits).ok_or_else(|| {
        refusal(
            "no build of RAPIDS fits",
            "choose another --rapids or --cuda; `accelrun doctor` checks the GPU",
        )
    })
}
