//! `accelrun slurm`.

use anyhow::Result;

use super::Invocation;
use super::commands::{ResultArgs, ScriptArgs};
use super::words::ProgramArgs;
use crate::config::Settings;
use crate::config::cluster::{LogOption, SetupOptions, SlurmOptions};
use crate::config::options::{EnvOptions, JsonOption};
use crate::launch::Status;
use crate::remote;
use crate::remote::slurm::job::InJob;
use crate::remote::slurm::modulefile::{self, ModulefileOptions};
use crate::remote::slurm::submit::BatchOptions;
use crate::remote::slurm::tasks::JobId;
use crate::remote::slurm::{cancel, logs, overview, status, wait};
use crate::run::Goal;

#[derive(clap::Subcommand)]
pub enum SlurmCommand {
    /// List the partitions, with their GPUs, idle nodes and time limits
    Partitions(JsonOption),
    /// Run a script on a GPU node, with its output here. In an allocation it is a step
    Run(Box<JobArgs>),
    /// Queue a script, and print the job's number
    Submit {
        #[command(flatten)]
        batch: BatchOptions,
        #[command(flatten)]
        logs: LogOption,
        #[command(flatten)]
        job: Box<JobArgs>,
    },
    /// Show where a job stands, or list the jobs that accelrun has submitted
    Status {
        /// The job, or JOB_TASK for one task of an array [default: the last 20 submitted]
        job: Option<JobId>,
        #[command(flatten)]
        logs: LogOption,
        #[command(flatten)]
        json: JsonOption,
    },
    /// Print a job's output
    Logs {
        /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
        job: Option<JobId>,
        /// Go on printing until the job is over
        #[arg(short, long)]
        follow: bool,
        #[command(flatten)]
        logs: LogOption,
    },
    /// Wait for a job, show its report, and end with its exit status
    Wait {
        /// The job, or JOB_TASK for one task of an array [default: the last one submitted]
        job: Option<JobId>,
        #[command(flatten)]
        logs: LogOption,
        #[command(flatten)]
        results: ResultArgs,
    },
    /// Cancel a job, or one task of an array
    Cancel {
        /// The job, or JOB_TASK for one task of an array
        job: JobId,
    },
    /// Prepare an environment, and write a modulefile for it
    Modulefile {
        #[command(flatten)]
        program: ProgramArgs,
        #[command(flatten)]
        options: ModulefileOptions,
        #[command(flatten)]
        env: Box<EnvOptions>,
        #[command(flatten)]
        setup: SetupOptions,
    },
}

#[derive(clap::Args)]
#[group(skip)]
pub struct JobArgs {
    #[command(flatten)]
    slurm: SlurmOptions,
    #[command(flatten)]
    script: ScriptArgs,
    #[command(flatten)]
    setup: SetupOptions,
}

/// `explicit` are the settings of flags and variables alone.
pub fn dispatch(command: SlurmCommand, explicit: &Settings, invocation: &Invocation) -> Result<Status> {
    let start = |batch, job: Box<JobArgs>| {
        remote::execute(
            InJob { batch, is_installed: false },
            invocation.spec(job.script.program, Goal::Report, &[])?,
        )
    };
    match command {
        SlurmCommand::Partitions(_) => overview::run(explicit),
        SlurmCommand::Run(job) => start(None, job),
        SlurmCommand::Submit { batch, job, .. } => start(Some(batch), job),
        SlurmCommand::Status { job: None, .. } => status::run(None, explicit),
        SlurmCommand::Status { job, .. } => status::run(job, &invocation.settings(None)?),
        SlurmCommand::Logs { job, follow, .. } => logs::print(job, follow, &invocation.settings(None)?),
        SlurmCommand::Wait { job, .. } => wait::run(job, &invocation.settings(None)?, explicit),
        SlurmCommand::Cancel { job } => cancel::run(job, &invocation.settings(None)?),
        SlurmCommand::Modulefile { program, options, .. } => {
            let program = program.read_to_prepare(&invocation.script_args)?;
            modulefile::write(&options, &invocation.settings(program.as_ref())?, program.as_ref())
        }
    }
}
