//! The commands, and the arguments that each takes. The groups of settings in them only declare flags:
//! `config` reads their values, together with those of variables and files.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueHint};

use super::words::ProgramArgs;
use super::{kernel, slurm, spark};
use crate::config::cluster::{ChannelOptions, SetupOptions};
use crate::config::options::{
    DisplayOptions, EnvOptions, GateOptions, JsonOption, OutputOptions, RunOptions,
};
use crate::config::values;
use crate::remote::skyward::options::RentOptions;
use crate::remote::transfer::shipment::FileOptions;
use crate::run::compare::Rounds;
use crate::run::job_files::JobFiles;

const EXAMPLES: &str = "\
Examples:
  accelrun train.py --epochs 3     run it, and report what used the GPU
  accelrun --forecast train.py     with no GPU: would one be worth it?
  accelrun --fastest train.py      keep small calls on the CPU, where they finish sooner
  accelrun --dry-run train.py      show what would be installed, and why
  accelrun compare train.py        time it on the CPU and on the GPU";

/// Run an unchanged pandas or scikit-learn script on an NVIDIA GPU, and see what ran where
#[derive(Parser)]
#[command(
    name = "accelrun",
    version,
    override_usage = "accelrun [OPTIONS] SCRIPT [ARGS]...\n       accelrun COMMAND ...",
    help_template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{EXAMPLES}\n\n{{all-args}}"),
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    args_override_self = true,
    disable_help_subcommand = true,
    max_term_width = 110
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    display: DisplayOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a script; the default
    Run(RunArgs),
    /// Prepare the environment, and run nothing
    Install {
        #[command(flatten)]
        program: ProgramArgs,
        #[command(flatten)]
        env: EnvOptions,
        #[command(flatten)]
        json: JsonOption,
        #[command(flatten)]
        setup: SetupOptions,
        #[command(flatten)]
        channels: ChannelOptions,
    },
    /// Write a lock file of exact versions and hashes, and install nothing
    Lock {
        #[command(flatten)]
        program: ProgramArgs,
        /// Move to the newest versions that fit. Otherwise those in the file are kept where they can be
        #[arg(long)]
        upgrade: bool,
        #[command(flatten)]
        env: EnvOptions,
    },
    /// Check the GPU, the driver and the packages
    Doctor {
        #[command(flatten)]
        env: EnvOptions,
        #[command(flatten)]
        json: JsonOption,
    },
    /// Time a script on the CPU and on the GPU
    Compare {
        #[command(flatten)]
        program: ProgramArgs,
        #[command(flatten)]
        rounds: Rounds,
        #[command(flatten)]
        env: EnvOptions,
        #[command(flatten)]
        run: RunOptions,
        #[command(flatten)]
        outputs: OutputOptions,
    },
    /// Show saved reports, or the profile tables in logs
    Report {
        /// Saved JSON, any log that holds profile tables, or Spark's logs. `-` is stdin, and several add up
        #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        results: ResultArgs,
    },
    /// Show new and cured fallbacks between two reports
    Diff {
        /// The earlier report or log
        #[arg(value_hint = ValueHint::FilePath)]
        old: PathBuf,
        /// The later one
        #[arg(value_hint = ValueHint::FilePath)]
        new: PathBuf,
        #[command(flatten)]
        outputs: OutputOptions,
    },
    /// Add or remove a Jupyter kernel
    #[command(subcommand)]
    Kernel(kernel::KernelCommand),
    /// See or stop the servers behind --warm
    #[command(subcommand)]
    Warm(WarmCommand),
    /// List and remove stored environments
    #[command(subcommand)]
    Env(EnvCommand),
    /// Run on a Slurm cluster
    #[command(subcommand)]
    Slurm(slurm::SlurmCommand),
    /// Run on another machine, over ssh
    Ssh {
        /// Where to run, as ssh takes it: a name from your ssh config, USER@HOST, or ssh://HOST:PORT
        #[arg(value_hint = ValueHint::Hostname)]
        host: String,
        #[command(flatten)]
        files: FileOptions,
        #[command(flatten)]
        script: ScriptArgs,
    },
    /// Run on a GPU rented through Skyward
    Skyward {
        #[command(flatten)]
        rent: RentOptions,
        #[command(flatten)]
        files: FileOptions,
        #[command(flatten)]
        script: ScriptArgs,
    },
    /// Run a PySpark job with the RAPIDS plugin
    #[command(subcommand)]
    Spark(spark::SparkCommand),
    /// Print a shell's completion script
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[group(skip)]
pub struct ResultArgs {
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

// What every command that runs a script takes, wherever it runs it.
#[derive(Args)]
#[group(skip)]
pub struct ScriptArgs {
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    results: ResultArgs,
}

#[derive(Args)]
#[group(skip)]
pub struct RunArgs {
    #[command(flatten)]
    pub script: ScriptArgs,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    pub job: JobFiles,
    /// Read no config file and no ACCELRUN_ setting: the accelrun that started this one has
    #[arg(long, hide = true)]
    pub flags_only: bool,
    /// Only save the report there, for the accelrun on another machine that has sent this run
    #[arg(long, value_name = "FILE", hide = true)]
    pub report_to: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum WarmCommand {
    /// List your warm servers
    Status(JsonOption),
    /// End your warm servers. Runs under way finish first
    Stop,
}

#[derive(Subcommand)]
pub enum EnvCommand {
    /// List the stored environments
    List(JsonOption),
    /// Print the folder of the environment that a script would use, or of the store
    Path {
        #[command(flatten)]
        program: ProgramArgs,
        #[command(flatten)]
        env: Box<EnvOptions>,
    },
    /// Remove environments
    Remove {
        /// From `accelrun env list`. A beginning that fits only one will do
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Remove every one
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// Remove the environments that are unfinished, broken or long unused
    Prune {
        /// How long is long
        #[arg(long, value_name = "DURATION", default_value = "30d", value_parser = values::duration)]
        unused_for: Duration,
    },
}
