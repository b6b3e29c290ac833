//! `accelrun install`.

use std::path::Path;

use anyhow::Result;

use super::handover::Handover;
use super::prepare::{Prepared, Purpose};
use super::{dry_run, setup};
use crate::config::Settings;
use crate::config::values::DeviceChoice;
use crate::discover::gpu;
use crate::discover::script::Program;
use crate::discover::script::lock::Lock;
use crate::env::conda::{self, CondaCommand};
use crate::launch::Status;
use crate::plan::family::Family;
use crate::support::error::refusal;
use crate::support::ui;

pub fn run(mut settings: Settings, program: Option<&Program>) -> Result<Status> {
    let active = setup::load_modules(&settings.setup)?;
    if let Some(wanted) = settings.setup.conda.clone() {
        if let Some(command) = conda_command(&wanted, &settings)? {
            if settings.env.dry_run {
                return Handover::of_script(command.shell_line() + "\n").show(&settings);
            }
            command.run()?;
            ui::status(&format!("the conda environment {} is ready", wanted.display()));
            settings.env.python = None;
        }
        active.activate_conda(&setup::find_conda(&wanted)?)?;
    }
    let mut key_without_lock = None;
    if let Some(path) = settings.env.lock.as_deref().filter(|path| path.symlink_metadata().is_err()) {
        let prepared = Prepared::new(&settings, program, Purpose::Lock)?;
        if settings.env.dry_run {
            return dry_run::show(&prepared, None);
        }
        Lock::check_replaceable(path)?;
        super::lock::write(&prepared, program, path, &[])?;
        key_without_lock = Some(prepared.provision().key());
    }
    // With no GPU here, as in the build of an image, the lock's RAPIDS is installed all the same.
    if let Some(path) = settings.env.lock.as_deref().filter(|_| settings.env.device != DeviceChoice::Cpu) {
        let locked = Family::of_lock(&Lock::read(path)?).suffixes.first().copied();
        settings.env.cuda = settings.env.cuda.or_else(|| locked.filter(|_| gpu::detect().gpus().is_none()));
    }
    let mut prepared = Prepared::new(&settings, program, Purpose::Install)?;
    if settings.env.dry_run {
        return dry_run::show(&prepared, None);
    }
    let environment = prepared.environment()?;
    if let Some(key) = key_without_lock.filter(|_| !settings.env.no_install) {
        environment.stand_in_for(key, &[])?;
    }
    if settings.explicit_outputs().json.json.is_some() {
        return dry_run::show(&Prepared::new(&settings, program, Purpose::Install)?, None);
    }
    ui::answer(&format!("{}\n", environment.python.executable.display()))?;
    Ok(Status::SUCCESS)
}

/// None where the conda environment is ready as it is.
fn conda_command(wanted: &Path, settings: &Settings) -> Result<Option<CondaCommand>> {
    let (options, existing) = (&settings.env, conda::find(wanted));
    let is_for_gpu = options.device != DeviceChoice::Cpu;
    if existing.as_ref().is_some_and(|prefix| !options.in_place || !is_for_gpu || conda::has_rapids(prefix)) {
        return Ok(None);
    } else if options.no_install {
        return Err(refusal(
            format!("--no-install is set, and {} is not ready", wanted.display()),
            "drop it",
        ));
    }
    let stack = is_for_gpu.then(|| setup::fitting_stack(options)).transpose()?;
    CondaCommand::new(wanted, existing.as_deref(), stack.as_ref(), options, &settings.conda.channels)
        .map(Some)
}
