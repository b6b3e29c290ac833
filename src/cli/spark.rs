//! `accelrun spark`.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use super::Invocation;
use super::commands::ResultArgs;
use crate::config::options::JsonOption;
use crate::config::values;
use crate::launch::Status;
use crate::spark::submit::options::{PluginOptions, SparkOptions, WorkerOptions, YtOptions};
use crate::spark::submit::{SubmitOptions, command};
use crate::support::error::usage;
use crate::support::text;

#[derive(clap::Subcommand)]
pub enum SparkCommand {
    /// Run a PySpark job, and report which operators used the GPU
    Submit(Box<SubmitArgs>),
    /// Start a standalone Spark cluster with GPUs on YTsaurus
    LaunchYt(Box<LaunchArgs>),
}

// These are the common settings of the same names.
#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
struct DryRun {
    /// Print a command that can be pasted, and run nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
struct Running {
    /// Stop the job after this long, with status 124
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    timeout: Option<Duration>,
    /// Put the job's arguments in saved reports
    #[arg(long, hide_short_help = true)]
    record_arguments: bool,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "accelrun spark submit [OPTIONS] JOB [ARGS]...")]
pub struct SubmitArgs {
    /// A PySpark script, here or at a URL such as yt:///. All that follows is its own
    #[arg(value_name = "JOB", value_hint = clap::ValueHint::FilePath)]
    script: String,
    #[command(flatten)]
    spark: SparkOptions,
    #[command(flatten)]
    plugin: PluginOptions,
    #[command(flatten)]
    yt: YtOptions,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    results: ResultArgs,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct LaunchArgs {
    #[command(flatten)]
    yt: YtOptions,
    #[command(flatten)]
    workers: WorkerOptions,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    json: JsonOption,
}

pub fn dispatch(command: SparkCommand, invocation: &Invocation) -> Result<Status> {
    let settings = invocation.settings(None)?;
    let as_text = |word: &OsString| {
        let broken =
            || usage(format!("the argument `{}` is not UTF-8", text::lossy(word)), "Java would garble it");
        word.to_str().map(str::to_owned).ok_or_else(broken)
    };
    match command {
        SparkCommand::Submit(args) => {
            let SubmitArgs { script: job, spark, plugin, yt, .. } = *args;
            let arguments = invocation.script_args.iter().map(as_text).collect::<Result<_>>()?;
            command::submit(
                &SubmitOptions {
                    job,
                    arguments,
                    spark,
                    plugin,
                    yt,
                    dry_run: settings.env.dry_run,
                    record_arguments: settings.run.record_arguments,
                },
                &settings,
            )
        }
        SparkCommand::LaunchYt(args) => command::launch(&args.yt, &args.workers, &settings),
    }
}
