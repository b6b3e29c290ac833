//! `accelrun spark`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Invocation;
use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::output::{Outputs, Stdout};
use crate::settings::options::{GateOptions, JsonOption, OutputOptions};
use crate::settings::values;
use crate::support::error::usage;
use crate::support::{text, ui};
use crate::target::spark::options::{PluginOptions, SparkOptions, WorkerOptions, YtOptions};
use crate::target::spark::plan::Plan;
use crate::target::spark::{Request, Submission, local_path, run, yt};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a PySpark job, and report which operators used the GPU
    Submit(Box<SubmitArgs>),
    /// Start a standalone Spark cluster with GPUs on YTsaurus
    LaunchYt(Box<LaunchArgs>),
}

// These two are the common settings of the same names.
#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
struct DryRun {
    /// Print a command that can be pasted, and run nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
struct Timeout {
    /// Stop the job after this long, with status 124
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    timeout: Option<Duration>,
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
    timeout: Timeout,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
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

pub fn run(command: Command, invocation: &Invocation) -> Result<Status> {
    match command {
        Command::Submit(args) => submit(*args, invocation),
        Command::LaunchYt(args) => launch(&args, invocation),
    }
}

fn submit(args: SubmitArgs, invocation: &Invocation) -> Result<Status> {
    let settings = invocation.settings(None)?;
    let (DryRun { dry_run }, Timeout { timeout }) = (settings.get()?, settings.get()?);
    let as_text = |word: &std::ffi::OsString| {
        let broken =
            || usage(format!("the argument `{}` is not UTF-8", text::lossy(word)), "Java would garble it");
        word.to_str().map(str::to_owned).ok_or_else(broken)
    };
    let arguments = invocation.script_args.iter().map(as_text).collect::<Result<_>>()?;
    let request =
        Request { job: args.script, arguments, spark: args.spark, plugin: args.plugin, yt: args.yt, dry_run };
    let gates: GateOptions = settings.get()?;
    let jar = request.plugin.rapids_jar.as_deref().and_then(local_path);
    let inputs =
        [local_path(&request.job), jar, request.spark.properties_file.clone(), gates.baseline.clone()];
    let inputs: Vec<_> = inputs.iter().flatten().map(PathBuf::as_path).collect();
    if dry_run {
        return show(&Submission::new(&request)?.plan, &inputs, invocation);
    }
    let outputs = Outputs::check(settings.get()?, Stdout::Scripts, &inputs)?;
    let gates = Gates::new(gates)?;
    let submission = Submission::new(&request)?;
    if !gates.is_empty() && !submission.leaves_evidence() {
        return Err(usage(
            "a gate needs the job's logs, and in cluster mode they stay on the cluster",
            "use --deploy-mode client, or fetch the logs afterwards and give the gate to `accelrun report`",
        ));
    }
    announce(&submission.plan, ui::detail);
    let (ending, report) = submission.run(&request, timeout)?;

    Ok(super::run::conclude(report, ending.exit_status(), &gates, &outputs))
}

fn launch(args: &LaunchArgs, invocation: &Invocation) -> Result<Status> {
    let DryRun { dry_run } = invocation.settings(None)?.get()?;
    let plan = yt::launch(&args.yt, &args.workers)?;
    if dry_run {
        return show(&plan, &[], invocation);
    }
    if args.json.json.is_some() {
        return Err(usage(
            "a launch has no report to write as JSON",
            "with --dry-run, --json writes the plan",
        ));
    }
    let status = run::plainly(&plan)?;
    if status == Status::SUCCESS {
        let cluster = text::shell_line(yt::cluster_words(&args.yt)?);
        ui::status(&format!("run a job on it with `accelrun spark submit {cluster} JOB`"));
    }
    Ok(status)
}

fn announce(plan: &Plan, say: fn(&str)) {
    plan.choices
        .iter()
        .for_each(|choice| say(&format!("{} {}: {}", choice.what, choice.value, choice.reason)));
    plan.warnings.iter().for_each(|warning| ui::warn(warning));
}

/// The reasons go to stderr, so that stdout can be given to a shell.
fn show(plan: &Plan, inputs: &[&std::path::Path], invocation: &Invocation) -> Result<Status> {
    let outputs = invocation.plain_outputs(inputs)?;
    announce(plan, ui::status);
    outputs.deliver_plain(plan, &plan.pasteable())?;
    Ok(Status::SUCCESS)
}
