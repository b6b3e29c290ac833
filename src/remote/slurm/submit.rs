//! `accelrun slurm submit`.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::batch::Batch;
use super::job::{InJob, JobRequest};
use super::record::JobRecord;
use super::tasks::Array;
use super::watch;
use crate::config::Settings;
use crate::config::listing::{Group, Setting};
use crate::discover::script::ProgramKind;
use crate::launch::Status;
use crate::report::output::Stdout;
use crate::run::RunSpec;
use crate::run::handover::Handover;
use crate::support::error::usage;
use crate::support::ui;

#[derive(clap::Args, Clone, Default)]
pub struct BatchOptions {
    /// Wait for the job, show its report, and end with its exit status
    #[arg(id = "slurm_wait", long = "wait")]
    wait: bool,
    /// Run once for each of these numbers, which the script finds in SLURM_ARRAY_TASK_ID: 0-99%10
    #[arg(id = "slurm_array", long = "array", value_name = "TASKS")]
    pub array: Option<Array>,
}

pub fn run(target: InJob, spec: RunSpec, args: &BatchOptions) -> Result<Status> {
    let program = &spec.program;
    if matches!(program.kind, ProgramKind::Stdin(_))
        || program.path().is_some_and(|path| !path.is_file() && !path.is_dir())
    {
        return Err(usage(
            "a batch job cannot read its script from a pipe",
            "save it to a file, or use `accelrun slurm run`",
        ));
    }
    let folder = log_folder(&spec.settings)?;
    let mut job = JobRequest::new("sbatch", target, spec, Some(folder.clone()))?;
    let mut record = JobRecord { name: job.resources.options.job_name.clone(), ..JobRecord::new(0, &folder) };
    if let Some(array) = &args.array {
        record.outputs = kept_for_wait(&job.spec.settings, Group::Outputs)?;
        record.gates = kept_for_wait(&job.spec.settings, Group::Gates)?;
        record.array = Some(array.written.clone());
    }
    let workdir = std::env::current_dir()?;
    let batch =
        |job: &JobRequest| Batch::new(&job.resources, args.array.as_ref(), &workdir, &folder, job.command()?);
    // Whatever can be refused is refused before anything is installed.
    batch(&job)?;
    job.check_container()?;
    let partition = job.resources.settle("sbatch", job.spec.settings.env.cuda)?;
    job.prepare()?;
    job.warn_of_local_files(partition.as_ref());
    let batch = batch(&job)?;
    if job.spec.settings.env.dry_run {
        if !record.outputs.is_empty() || !record.gates.is_empty() {
            ui::warn("an array's gates and files are not in its script: give them to `accelrun slurm wait`");
        }
        return Handover::of_script(batch.script()).show(&job.spec.settings);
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
        return super::wait::finish(record, None, None, Stdout::UsedByScript);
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

/// A group of settings as flags, for a `wait` that may be typed in another folder.
fn kept_for_wait(settings: &Settings, group: Group) -> Result<Vec<String>> {
    let of_group = settings.listed().into_iter().filter(|setting| setting.group == group);
    let absolute = of_group.map(Setting::with_absolute_paths).collect::<Result<Vec<_>, _>>()?;
    let as_text = |flag| {
        std::ffi::OsString::into_string(flag)
            .map_err(|flag| usage(format!("{flag:?} is not UTF-8"), "choose another name"))
    };
    absolute.iter().flat_map(Setting::flags).map(as_text).collect()
}
