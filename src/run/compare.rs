//! `accelrun compare`.

use std::fs::File;

use anyhow::{Context, Result};

use super::ReadyRun;
use crate::launch::{Capture, Status};
use crate::plan::Plan;
use crate::report::compare::{Comparison, Sample};
use crate::report::output::Outputs;
use crate::support::files::{self, MIB};
use crate::support::{text, ui};

/// How much of the end of a run's output is compared, and of its errors is shown.
const OUTPUT_LIMIT: u64 = 8 * MIB;
const ERROR_LIMIT: u64 = 4096;

#[derive(clap::Args, Clone, Copy)]
pub struct Rounds {
    /// Timed runs on each side
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Untimed runs on each side before those, which fill caches and compile kernels
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u16,
}

pub fn run(ready: &ReadyRun, args: Rounds, outputs: &Outputs) -> Result<Status> {
    let prepared = ready.prepared;
    let (warmup, rounds) = (usize::from(args.warmup), usize::from(args.warmup) + usize::from(args.runs));
    ui::warn(&format!("the script will run {} times, with all its side effects", 2 * rounds));
    let on_cpu = prepared.plan.on_cpu("it is the CPU's side of a comparison");
    let (mut cpu, mut gpu) = (Vec::new(), Vec::new());
    // The sides take turns, so that a machine that gets busier slows both.
    for round in 0..rounds {
        for (side, plan, samples) in [("CPU", &on_cpu, &mut cpu), ("GPU", &prepared.plan, &mut gpu)] {
            let name = if round < warmup {
                format!("{side} warm-up")
            } else {
                format!("{side} run {} of {}", round - warmup + 1, args.runs)
            };
            match sample(ready, plan, &name)? {
                Ok(sample) => samples.extend((round >= warmup).then_some(sample)),
                Err(status) => return Ok(status),
            }
        }
    }
    let mut comparison = Comparison::new(&cpu, &gpu).context("nothing was timed")?;
    let shown = comparison.page();
    // What the script prints is the user's data.
    comparison.output_diff.retain(|line| line.starts_with("@@"));
    outputs.deliver(&comparison, &shown, &comparison.page())?;
    Ok(Status::SUCCESS)
}

/// One run, or the status of one that failed.
fn sample(ready: &ReadyRun, plan: &Plan, name: &str) -> Result<Result<Sample, Status>> {
    ui::status(name);
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let result =
        ready.launch(plan, Some(Capture { stdout: stdout.try_clone()?, stderr: stderr.try_clone()? }));
    if !matches!(result, Ok((Status::SUCCESS, _))) {
        ui::say(
            &tail(stderr, ERROR_LIMIT)?
                .lines()
                .map(|line| format!("{}\n", text::printable(line)))
                .collect::<String>(),
        );
    }
    let (status, report) = result?;
    if status != Status::SUCCESS {
        ui::labelled(ui::BAD, "error", &format!("nothing was compared: the {name} failed"));
        return Ok(Err(status));
    }
    Ok(Ok(Sample { report, stdout: tail(stdout, OUTPUT_LIMIT)? }))
}

fn tail(file: File, limit: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::tail(file, limit)?).into_owned())
}
