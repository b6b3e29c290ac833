//! `accelrun kernel`.

use std::ffi::OsString;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::Invocation;
use crate::config::cluster::SetupOptions;
use crate::config::options::{EnvOptions, OutputOptions, RunOptions};
use crate::config::{Layers, Settings};
use crate::launch::{self, Status};
use crate::report::of_cells;
use crate::run::kernel::spec::KernelPlace;
use crate::run::kernel::{self, UNUSED_KEYS};
use crate::support::error::usage;
use crate::support::{text, ui};

#[derive(Subcommand)]
pub enum KernelCommand {
    /// Add a Jupyter kernel that runs this project's cells on the GPU, and get RAPIDS ready for it
    Install {
        #[command(flatten)]
        place: KernelPlace,
        #[command(flatten)]
        options: KernelOptions,
    },
    /// Remove it
    Remove(KernelPlace),
    /// What Jupyter runs. The flags are all of its settings
    #[command(hide = true)]
    Start {
        #[command(flatten)]
        options: KernelOptions,
        #[arg(last = true)]
        kernel_args: Vec<OsString>,
    },
    /// Install what a running kernel lacks
    #[command(hide = true)]
    Prepare {
        #[command(flatten)]
        options: KernelOptions,
        #[arg(long)]
        flags_only: bool,
    },
    /// Print the folder of the probe
    #[command(hide = true)]
    Runtime,
    /// Turn a kernel's records into a report
    #[command(hide = true)]
    Report(OutputOptions),
}

#[derive(Args)]
#[group(skip)]
pub struct KernelOptions {
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    setup: SetupOptions,
}

pub fn dispatch(command: KernelCommand, explicit: &Settings, invocation: &Invocation) -> Result<Status> {
    match command {
        KernelCommand::Install { place, .. } => {
            if let Some(name) = UNUSED_KEYS.into_iter().find(|name| explicit.is_typed(name)) {
                return Err(usage(format!("--{name} means nothing to a kernel"), "drop it"));
            }
            return kernel::install(&invocation.settings_without(None, &UNUSED_KEYS)?, &place);
        }
        KernelCommand::Start { kernel_args, .. } => {
            return kernel::start(&invocation.load(Layers::None)?, &kernel_args);
        }
        KernelCommand::Prepare { flags_only: true, .. } => {
            return kernel::prepare(&invocation.load(Layers::None)?);
        }
        KernelCommand::Prepare { .. } => {
            let ignored = [&UNUSED_KEYS[..], &["isolated", "dry-run"]].concat();
            return kernel::prepare(&invocation.settings_without(None, &ignored)?);
        }
        KernelCommand::Remove(place) => ui::status(&format!("removed {}", place.remove()?.display())),
        KernelCommand::Runtime => ui::answer(&(text::lossy(launch::lasting_runtime()?) + "\n"))?,
        KernelCommand::Report(typed) => of_cells::answer(std::io::stdin(), &typed)?,
    }
    Ok(Status::SUCCESS)
}
