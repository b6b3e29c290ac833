//! `accelrun install`.

use anyhow::Result;

use super::prepare::{Prepared, Purpose};
use super::run::forward::{self, Launch};
use super::run::{inside, place};
use super::words::ProgramArgs;
use super::{Invocation, plan};
use crate::env::conda;
use crate::launch::Status;
use crate::script::lock::Lock;
use crate::settings::Settings;
use crate::settings::cluster::{ChannelOptions, PlaceOptions};
use crate::settings::options::{EnvOptions, JsonOption};
use crate::settings::values::DeviceChoice;
use crate::support::error::refusal;
use crate::support::{files, text, ui};
use crate::target::activation::Active;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    json: JsonOption,
    #[command(flatten)]
    place: PlaceOptions,
    #[command(flatten)]
    channels: ChannelOptions,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
    let program = args.program.read_to_prepare(&invocation.script_args)?;
    let settings = invocation.settings(program.as_ref())?;
    let Some((_active, env)) = prepare_place(&settings)? else { return Ok(Status::SUCCESS) };
    let mut prepared = Prepared::new(&settings, env.clone(), program.as_ref(), Purpose::Install)?;
    if let Some(program) = &program {
        super::run::check_command(program, &prepared)?;
    }
    if prepared.options.dry_run {
        return plan::show(&prepared, None, invocation);
    }
    let lock = env.lock.as_deref();
    if let Some(path) = lock {
        Lock::check_replaceable(path)?;
    }
    let environment = prepared.environment()?;
    if let Some(path) = lock {
        let lock = prepared.lock_of(&environment);
        files::write_atomic(path, lock.text(&environment.python, files::folder_of(path)).as_bytes())?;
        ui::status(&format!("wrote {} to {}", text::count(lock.pins.len() as u64, "pin"), path.display()));
    }
    if invocation.explicit()?.get::<JsonOption>()?.json.is_some() {
        let after = Prepared::new(&settings, env, program.as_ref(), Purpose::Install)?;
        return plan::show(&after, None, invocation);
    }
    ui::answer(&format!("{}\n", environment.python.executable.display()))?;
    Ok(Status::SUCCESS)
}

/// What comes before the store. None where nothing is left to do.
fn prepare_place(settings: &Settings) -> Result<Option<(Active, EnvOptions)>> {
    let (place, mut options): (PlaceOptions, _) = (settings.get()?, place::env_options(settings)?);
    place::check(&place)?;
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
        let stack = is_for_gpu.then(|| place::fitting_stack(&options)).transpose()?;
        let channels = settings.get::<ChannelOptions>()?.channels;
        let order = conda::Order::new(wanted, existing.as_deref(), stack.as_ref(), &options, &channels)?;
        if options.dry_run {
            return Launch::of_line(order.shell_line()).show(forward::wants_json(settings)?).map(|()| None);
        }
        order.run()?;
        ui::status(&format!("the conda environment {} is ready", wanted.display()));
        options.python = None;
    }
    active.activate_conda(&place::find_conda(wanted)?)?;
    Ok(Some((active, options)))
}
