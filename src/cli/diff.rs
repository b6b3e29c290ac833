//! `accelrun diff`.

use std::path::PathBuf;

use anyhow::Result;

use super::Invocation;
use crate::launch::Status;
use crate::report::diff::Diff;
use crate::report::load::load;
use crate::report::output::{Outputs, Stdout};
use crate::settings::options::OutputOptions;
use crate::support::error::GATE_FAILED;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The earlier report or log
    #[arg(value_hint = clap::ValueHint::FilePath)]
    old: PathBuf,
    /// The later one
    #[arg(value_hint = clap::ValueHint::FilePath)]
    new: PathBuf,
    #[command(flatten)]
    outputs: OutputOptions,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    invocation.settings(None)?;
    let outputs = Outputs::check(invocation.explicit()?.get()?, Stdout::Ours, &[&args.old, &args.new])?;
    let diff = Diff::between(&load(&args.old)?, &load(&args.new)?);
    outputs.deliver(&diff, &diff.page())?;
    Ok(Status::Code(if diff.regression { GATE_FAILED } else { 0 }))
}
