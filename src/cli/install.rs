//! `accelrun install`.

use anyhow::Result;

use super::prepare::{Prepared, Purpose};
use super::run::place;
use super::words::ProgramArgs;
use super::{Invocation, plan};
use crate::launch::Status;
use crate::resolve::lock::Lock;
use crate::settings::cluster::{ChannelOptions, PlaceOptions};
use crate::settings::options::{EnvOptions, JsonOption};

use crate::support::{files, text, ui};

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
    let Some((_active, env)) = place::install(&settings)? else { return Ok(Status::SUCCESS) };
    let prepared = Prepared::new(&settings, env.clone(), program.as_ref(), Purpose::Install)?;
    if let Some(program) = &program {
        super::run::check_command(program, &prepared)?;
    }
    if prepared.options.dry_run {
        return plan::show(&prepared, None, invocation);
    }
    let lock = prepared.options.lock.as_deref();
    if let Some(path) = lock {
        Lock::check_replaceable(path)?;
    }
    let environment = prepared.environment()?;
    if let Some(path) = lock {
        let pinned = environment.pinned(&prepared.plan.order);
        files::write_atomic(path, Lock::text(&environment.python, &pinned).as_bytes())?;
        ui::status(&format!("wrote {} to {}", text::count(pinned.len() as u64, "pin"), path.display()));
    }
    if invocation.explicit()?.get::<JsonOption>()?.json.is_some() {
        let after = Prepared::new(&settings, env, program.as_ref(), Purpose::Install)?;
        return plan::show(&after, None, invocation);
    }
    ui::answer(&format!("{}\n", environment.python.executable.display()))?;
    Ok(Status::SUCCESS)
}
