//! `accelrun report`.

use std::path::PathBuf;

use anyhow::Result;

use super::Invocation;
use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::load::load_all;
use crate::report::output::{Outputs, Stdout};
use crate::settings::options::{GateOptions, OutputOptions};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Saved JSON, any log that holds profile tables, or Spark's logs. `-` is stdin, and several add up
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    let gates: GateOptions = invocation.settings(None)?.get()?;
    let inputs: Vec<_> = args.files.iter().chain(&gates.baseline).map(PathBuf::as_path).collect();
    let outputs = Outputs::check(invocation.explicit()?.get()?, Stdout::Ours, &inputs)?;
    let gates = Gates::new(gates)?;
    Ok(super::run::conclude(load_all(&args.files)?, Status::SUCCESS, &gates, &outputs))
}
