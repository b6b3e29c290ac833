//! `accelrun slurm`.

mod job;
mod modulefile;
pub mod partitions;
mod start;
pub mod status;
mod watch;

use anyhow::Result;

use super::Invocation;
use crate::launch::Status;
use crate::settings::options::JsonOption;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the partitions, with their GPUs, idle nodes and time limits
    Partitions(JsonOption),
    /// Run a script on a GPU node, with its output here. In an allocation it is a step
    Run(Box<start::RunArgs>),
    /// Queue a script, and print the job's number
    Submit(Box<start::SubmitArgs>),
    /// Show where a job stands, or list the jobs that accelrun has submitted
    Status(status::Args),
    /// Print a job's output
    Logs(watch::LogsArgs),
    /// Wait for a job, show its report, and end with its exit status
    Wait(Box<watch::WaitArgs>),
    /// Cancel a job, or one task of an array
    Cancel(watch::CancelArgs),
    /// Prepare an environment, and write a modulefile for it
    Modulefile(Box<modulefile::Args>),
}

pub fn run(command: Command, invocation: &Invocation) -> Result<Status> {
    match command {
        Command::Partitions(_) => partitions::run(invocation),
        Command::Run(args) => start::run(*args, invocation),
        Command::Submit(args) => start::submit(*args, invocation),
        Command::Status(args) => status::run(&args, invocation),
        Command::Logs(args) => watch::logs(&args, invocation),
        Command::Wait(args) => watch::wait(&args, invocation),
        Command::Cancel(args) => watch::cancel(&args, invocation),
        Command::Modulefile(args) => modulefile::run(*args, invocation),
    }
}
