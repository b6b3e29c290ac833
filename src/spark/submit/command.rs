//! `accelrun spark submit` and `accelrun spark launch-yt`.

use std::path::PathBuf;

use anyhow::Result;

use super::options::{WorkerOptions, YtOptions};
use super::plan::SparkPlan;
use super::{Submission, SubmitOptions, local_path, run, yt};
use crate::config::Settings;
use crate::launch::Status;
use crate::report::output::{Outputs, Stdout};
use crate::run::conclude::Delivery;
use crate::support::error::usage;
use crate::support::{text, ui};

pub fn submit(options: &SubmitOptions, settings: &Settings) -> Result<Status> {
    let jar = options.plugin.rapids_jar.as_deref().and_then(local_path);
    let inputs = [local_path(&options.job), jar, options.spark.properties_file.clone()];
    let inputs: Vec<_> =
        inputs.iter().flatten().map(PathBuf::as_path).chain(settings.gates.baseline.as_deref()).collect();
    if options.dry_run {
        return show(&Submission::new(options)?.plan, &inputs, settings);
    }
    let delivery = Delivery::checked(&settings.outputs, &settings.gates, Stdout::UsedByScript, &inputs)?;
    let submission = Submission::new(options)?;
    if !delivery.gates.is_empty() && !submission.leaves_evidence() {
        return Err(usage(
            "a gate needs the job's logs, and in cluster mode they stay on the cluster",
            "use --deploy-mode client, or fetch the logs afterwards and give the gate to `accelrun report`",
        ));
    }
    announce(&submission.plan, ui::detail);
    let (ending, report) = submission.run(options, settings.run.timeout)?;
    Ok(delivery.conclude(report, ending.exit_status()))
}

pub fn launch(cluster: &YtOptions, workers: &WorkerOptions, settings: &Settings) -> Result<Status> {
    let plan = yt::launch(cluster, workers)?;
    if settings.env.dry_run {
        return show(&plan, &[], settings);
    }
    if settings.is_typed("json") {
        return Err(usage(
            "a launch has no report to write as JSON",
            "with --dry-run, --json writes the plan",
        ));
    }
    let status = run::plainly(&plan)?;
    if status == Status::SUCCESS {
        let words = text::shell_line(yt::cluster_words(cluster)?);
        ui::status(&format!("run a job on it with `accelrun spark submit {words} JOB`"));
    }
    Ok(status)
}

fn announce(plan: &SparkPlan, say: fn(&str)) {
    plan.choices.iter().for_each(|choice| say(&choice.to_string()));
    plan.warnings.iter().for_each(|warning| ui::warn(warning));
}

/// The reasons go to stderr, so that stdout can be given to a shell.
fn show(plan: &SparkPlan, inputs: &[&std::path::Path], settings: &Settings) -> Result<Status> {
    let outputs = Outputs::plain(settings, inputs)?;
    announce(plan, ui::status);
    outputs.deliver_plain(plan, &plan.pasteable())?;
    Ok(Status::SUCCESS)
}
