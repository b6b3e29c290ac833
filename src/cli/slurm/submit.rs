//! `accelrun slurm submit`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::job::Job;
use super::watch;
use crate::cli::Invocation;
use crate::cli::run::forward::{self, Launch};
use crate::launch::Status;
use crate::report::output::Stdout;
use crate::script::Kind;
use crate::settings::Settings;
use crate::settings::cluster::LogOption;
use crate::settings::options::{GateOptions, OutputOptions};
use crate::support::error::usage;
use crate::support::{text, ui};
use crate::target::slurm::batch::Batch;
use crate::target::slurm::record::Record;
use crate::target::slurm::tasks::Array;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Wait for the job, show its report, and end with its exit status
    #[arg(id = "slurm_wait", long = "wait")]
    wait: bool,
    /// Run once for each of these numbers, which the script finds in SLURM_ARRAY_TASK_ID: 0-99%10
    #[arg(id = "slurm_array", long = "array", value_name = "TASKS")]
    array: Option<Array>,
    #[command(flatten)]
    logs: LogOption,
    #[command(flatten)]
    job: super::run::Args,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
    let program = args.job.program.read(&invocation.script_args)?;
    if matches!(program.kind, Kind::Stdin(_))
        || program.path().is_some_and(|path| !path.is_file() && !path.is_dir())
    {
        return Err(usage(
            "a batch job cannot read its script from a pipe",
            "save it to a file, or use `accelrun slurm run`",
        ));
    }
    let settings = invocation.settings(Some(&program))?;
    let folder = log_folder(&settings)?;
    let mut job = Job::new("sbatch", program, settings, Some(folder.clone()))?;
    let mut record = Record { name: job.request.options.job_name.clone(), ..Record::new(0, &folder) };
    if let Some(array) = &args.array {
        keep_results_for_merging(&mut job, &mut record, array)?;
    }
    let workdir = std::env::current_dir()?;
    let batch = |job: &Job| Batch::new(&job.request, args.array.as_ref(), &workdir, &folder, job.command()?);
    // Whatever can be refused is refused before anything is installed.
    batch(&job)?;
    job.check_container()?;
    let partition = job.request.settle("sbatch", job.env.cuda)?;
    job.prepare(args.array.is_some())?;
    job.warn_of_local_files(partition.as_ref());
    let batch = batch(&job)?;
    if job.env.dry_run {
        if !record.outputs.is_empty() || !record.gates.is_empty() {
            ui::warn("an array's gates and files are not in its script: give them to `accelrun slurm wait`");
        }
        Launch::of_script(batch.script()).show(forward::wants_json(&job.settings)?)?;
        return Ok(Status::SUCCESS);
    }
    record.submitted = Some(SystemTime::now());
    (record.id, record.cluster) = batch.submit()?;
    if let Err(failure) = record.save() {
        ui::warn(&format!("cannot keep a record of the job ({failure:#}): give `wait` its options again"));
    }
    let id = record.id;
    ui::answer(&format!("{id}\n"))?;
    let log = folder.join(format!("accelrun-{id}{}.out", if args.array.is_some() { "_*" } else { "" }));
    ui::status(&format!(
        "submitted job {id}; its output goes to {}",
        log.strip_prefix(&workdir).unwrap_or(&log).display()
    ));
    if args.wait {
        ui::status(&format!(
            "waiting; the job goes on without this command, and `accelrun slurm wait {id}` resumes"
        ));
        return super::wait::finish(record, None, None, Stdout::Scripts);
    }
    let does = if args.array.is_some() {
        "merges the reports, judges any gates and writes any files"
    } else {
        "shows its report"
    };
    ui::status(&format!("`accelrun slurm wait {id}` {does}"));
    Ok(Status::SUCCESS)
}

/// Slurm accepts a job whose log it cannot write, and fails it without a word.
fn log_folder(settings: &Settings) -> Result<PathBuf> {
    let folder = watch::log_folder(settings)?;
    tempfile::tempfile_in(&folder).map_err(|error| {
        let problem =
            if folder.exists() { error.kind().to_string() } else { "there is no such folder".to_owned() };
        usage(
            format!("cannot write the job's log in {}: {problem}", folder.display()),
            "create it, or choose another with --log-dir",
        )
    })?;
    Ok(folder)
}

/// The files and the gates are for the one report of all tasks, which `wait` makes.
fn keep_results_for_merging(job: &mut Job, record: &mut Record, array: &Array) -> Result<()> {
    if job.flags.has(&["--save-notebook"]) {
        return Err(usage("every task would write the same --save-notebook", "drop it, or --array"));
    }
    let (outputs, gates) = (job.settings.flags::<OutputOptions>(), job.settings.flags::<GateOptions>());
    job.flags.0.retain(|flag| !outputs.contains(flag) && !gates.contains(flag));
    let kept = |flag: OsString| -> Result<String> {
        let flag = flag
            .into_string()
            .map_err(|flag| usage(format!("{flag:?} is not UTF-8"), "choose another name"))?;
        Ok(match flag.split_once('=') {
            Some((name, path)) if !["--allow", "--min-gpu-share"].contains(&name) => {
                format!("{name}={}", text::lossy(std::path::absolute(path)?))
            }
            _ => flag,
        })
    };
    record.outputs = outputs.into_iter().map(kept).collect::<Result<_>>()?;
    record.gates = gates.into_iter().map(kept).collect::<Result<_>>()?;
    record.array = Some(array.written.clone());
    Ok(())
}
