//! `accelrun doctor`.

use anyhow::Result;

use super::Invocation;
use super::prepare::{self, Prepared, Purpose};
use crate::doctor::{self, Patient};
use crate::launch::Status;
use crate::settings::options::{EnvOptions, JsonOption};
use crate::settings::values::DeviceChoice;
use crate::support::error::REFUSED;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    json: JsonOption,
}

pub fn run(invocation: &Invocation) -> Result<Status> {
    let settings = invocation.settings(None)?;
    let outputs = invocation.plain_outputs(&[])?;
    let (_active, options) = super::run::place::here(&settings)?;
    // The GPU is looked at even where runs are told to leave it alone.
    let (hardware, python) =
        prepare::survey(&EnvOptions { device: DeviceChoice::Auto, ..options.clone() }, None);
    let prepare = |found: &_| {
        Prepared::from_facts(&settings, options.clone(), None, Purpose::Run, &hardware, Clone::clone(found))
    };
    let prepared = python.as_ref().ok().map(prepare);
    let environment = prepared.iter().flatten().find_map(|prepared| prepared.request().find().ok()?);
    let plan = prepared.map(|prepared| prepared.map(|prepared| prepared.plan));
    let diagnosis = doctor::examine(&Patient {
        options: &options,
        hardware: &hardware,
        python: python.as_ref().map(|found| &found.interpreter),
        plan,
        environment,
    });
    outputs.deliver_plain(&diagnosis, &diagnosis.styled())?;
    Ok(Status::Code(if diagnosis.ok { 0 } else { REFUSED }))
}
