//! `accelrun install`.

use std::path::Path;

use anyhow::Result;

use super::handover::Handover;
use super::prepare::{Prepared, Purpose};
use super::{dry_run, setup};
use crate::config::Settings;
use crate::config::values::DeviceChoice;
use crate::discover::python::Python;
use crate::discover::script::Program;
use crate::discover::script::lock::Lock;
use crate::env::conda::{self, CondaCommand};
use crate::launch::Status;
use crate::support::error::refusal;
use crate::support::{files, text, ui};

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
    let mut prepared = Prepared::new(&settings, program, Purpose::Install)?;
    if settings.env.dry_run {
        return dry_run::show(&prepared, None);
    }
    settings.env.lock.as_deref().map(Lock::check_replaceable).transpose()?;
    let environment = prepared.environment()?;
    if let Some(program) = program.filter(|_| settings.env.isolated) {
        warn_of_imports_left_out(program, &prepared, &environment.python);
    }
    if let Some(path) = settings.env.lock.as_deref() {
        let lock = prepared.lock_of(&environment);
        files::write_atomic(path, lock.text(Some(&environment.python), files::folder_of(path)).as_bytes())?;
        ui::status(&format!("wrote {} to {}", text::count(lock.pins.len() as u64, "pin"), path.display()));
    }
    if settings.explicit_outputs().json.json.is_some() {
        return dry_run::show(&Prepared::new(&settings, program, Purpose::Install)?, None);
    }
    ui::answer(&format!("{}\n", environment.python.executable.display()))?;
    Ok(Status::SUCCESS)
}

/// A lock that lacks one of the user's packages would otherwise fail only in the job that reads it.
fn warn_of_imports_left_out(program: &Program, prepared: &Prepared, isolated: &Python) {
    let (own, needs) = (&prepared.found.interpreter.python, &prepared.needs);
    // The imports of an editable package were followed into its source, and so are not among `imports`.
    let is_from_source = |name: &String| {
        let roots = needs.roots.iter().filter(|root| **root != program.folder());
        roots
            .map(|root| root.join(name))
            .any(|start| needs.files.iter().any(|file| file.with_extension("").starts_with(&start)))
    };
    let left_out = own.modules.difference(&isolated.modules);
    let left_out = Vec::from_iter(
        left_out.filter(|name| needs.imports.contains(*name) || is_from_source(name)).cloned(),
    );
    if !left_out.is_empty() {
        ui::warn(&format!(
            "--isolated leaves out {}, which the script imports. Name your packages with --with, \
             or with -r and a file such as uv.lock",
            left_out.join(", ")
        ));
    }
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
