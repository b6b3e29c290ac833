//! `accelrun slurm`.

mod cancel;
mod job;
mod logs;
mod modulefile;
pub mod partitions;
mod run;
pub mod status;
mod submit;
mod wait;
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
    Run(Box<run::Args>),
    /// Queue a script, and print the job's number
    Submit(Box<submit::Args>),
    /// Show where a job stands, or list the jobs that accelrun has submitted
    Status(status::Args),
    /// Print a job's output
    Logs(logs::Args),
    /// Wait for a job, show its report, and end with its exit status
    Wait(Box<wait::Args>),
    /// Cancel a job, or one task of an array
    Cancel(cancel::Args),
    /// Prepare an environment, and write a modulefile for it
    Modulefile(Box<modulefile::Args>),
}

pub fn run(command: Command, invocation: &Invocation) -> Result<Status> {
    match command {
        Command::Partitions(_) => partitions::run(invocation),
        Command::Run(args) => run::run(*args, invocation),
        Command::Submit(args) => submit::run(*args, invocation),
        Command::Status(args) => status::run(&args, invocation),
        Command::Logs(args) => logs::run(&args, invocation),
        Command::Wait(args) => wait::run(&args, invocation),
        Command::Cancel(args) => cancel::run(&args, invocation),
        Command::Modulefile(args) => modulefile::run(*args, invocation),
    }
}
