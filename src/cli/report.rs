//! `accelrun report`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Invocation;
use crate::launch::Status;
use crate::report::Report;
use crate::report::gates::Gates;
use crate::report::load::load;
use crate::report::output::{Outputs, Stdout};
use crate::settings::options::{GateOptions, OutputOptions};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Saved JSON, or any log that holds profile tables. `-` is stdin, and several add up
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
    let reports = args.files.iter().map(|file| load(file)).collect::<Result<_>>()?;
    Ok(super::run::conclude(
        Report::merge(reports).context("no report was given")?,
        Status::SUCCESS,
        &gates,
        &outputs,
    ))
}
