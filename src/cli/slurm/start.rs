//! `accelrun slurm run` and `accelrun slurm submit`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::job::Job;
use super::watch;
use crate::cli::Invocation;
use crate::cli::run::forward::{self, Launch};
use crate::cli::run::inside;
use crate::cli::words::ProgramArgs;
use crate::launch::Status;
use crate::report::output::Stdout;
use crate::script::Kind;
use crate::settings::Settings;
use crate::settings::cluster::{LogOption, PlaceOptions, Runtime, SlurmOptions};
use crate::settings::options::{EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::settings::values::DeviceChoice;
use crate::support::error::{self, usage};
use crate::support::{files, text, ui};
use crate::target::slurm::batch::Batch;
use crate::target::slurm::record::Record;
use crate::target::slurm::request::{self, Request};
use crate::target::slurm::state::State;
use crate::target::slurm::tasks::Array;
use crate::target::slurm::{step, tools};

#[derive(clap::Args)]
#[group(skip)]
pub struct RunArgs {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    slurm: SlurmOptions,
    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    place: PlaceOptions,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct SubmitArgs {
    /// Wait for the job, show its report, and end with its exit status
    #[arg(id = "slurm_wait", long = "wait")]
    wait: bool,
    /// Run once for each of these numbers, which the script finds in SLURM_ARRAY_TASK_ID: 0-99%10
    #[arg(id = "slurm_array", long = "array", value_name = "TASKS")]
    array: Option<Array>,
    #[command(flatten)]
    logs: LogOption,
    #[command(flatten)]
    job: RunArgs,
}

pub fn run(args: RunArgs, invocation: &Invocation) -> Result<Status> {
    let program = args.program.read(&invocation.script_args)?;
    let settings = invocation.settings(Some(&program))?;
    let mut job = Job::new("srun", program, settings, None)?;
    let runtime = job.check_container()?;
    let partition = match tools::allocation() {
        Some(id) => {
            job.request = step_request(&job, &id)?;
            None
        }
        None => Some(settle_for_srun(&mut job)?),
    };
    job.prepare(false)?;
    if let Some(partition) = partition {
        job.warn_of_local_files(partition.as_ref());
    }
    let mark =
        format!("accelrun-{}", files::digest([format!("{} {:?}", std::process::id(), SystemTime::now())]));
    let with_terminal = step::is_at_terminal() && !matches!(job.program.kind, Kind::Stdin(_));
    let mut words = vec![OsString::from(tools::find("srun")?)];
    words.extend(step::options(&job.request, &mark, with_terminal).into_iter().map(OsString::from));
    let mut variables = Vec::new();
    match job.place.container.as_ref().filter(|_| runtime == Some(Runtime::Pyxis)) {
        Some(image) => {
            let container = inside::describe(image, Runtime::Pyxis, &job.program, &job.settings, &job.task)?;
            words.extend(container.words()?.into_iter().map(OsString::from));
            words.extend(inside::command(job.flags.clone(), &job.program));
            variables = container.variables();
        }
        None => words.extend(job.command()?),
    }
    if job.env.dry_run {
        Launch::of_command(&words, &variables).show(forward::wants_json(&job.settings)?)?;
        return Ok(Status::SUCCESS);
    }
    let status = forward::start(&words, &variables, &job.program)?;
    let ending = tools::allocation().is_none().then(|| step::ending(&mark)).flatten();
    let Some((id, state)) =
        ending.filter(|(_, state)| state.is_over() && ![State::Completed, State::Failed].contains(state))
    else {
        return Ok(status);
    };
    ui::labelled(ui::BAD, "error", &format!("job {id}: {}", state.phrase()));
    Ok(match (state, status) {
        (State::TimedOut, _) => Status::Code(error::TIMED_OUT),
        (_, Status::Signal(_)) => status,
        _ => Status::Code(error::REFUSED),
    })
}

/// srun's status for a request that Slurm refuses could be the script's, so Slurm is asked first.
fn settle_for_srun(job: &mut Job) -> Result<Option<crate::target::slurm::partitions::Partition>> {
    let is_named = job.request.options.partition.is_some();
    let partition = job.request.settle("srun", job.env.cuda)?;
    match is_named.then(|| job.request.objection("srun")).transpose()?.flatten() {
        Some(objection) => Err(request::rejection(&objection)),
        None => Ok(partition),
    }
}

/// A step has what its allocation has. Only flags narrow that: defaults are meant for new jobs.
fn step_request(job: &Job, allocation: &str) -> Result<Request> {
    let is_typed = |name: &str| job.settings.is_typed(&format!("slurm.{name}"));
    for name in ["partition", "account"].into_iter().filter(|name| is_typed(name)) {
        ui::warn(&format!("--{name} has no effect: this is a step of job {allocation}"));
    }
    let all = job.request.options.clone();
    let inherited_cpus = || std::env::var("SLURM_CPUS_PER_TASK").ok()?.parse().ok();
    let options = SlurmOptions {
        time: all.time.filter(|_| is_typed("time")),
        cpus: all.cpus.filter(|_| is_typed("cpus")).or_else(inherited_cpus),
        mem: all.mem.filter(|_| is_typed("mem")),
        passed_on: if is_typed("slurm-arg") { all.passed_on } else { Vec::new() },
        partition: None,
        account: None,
        ..all
    };
    Ok(Request::new(options, job.env.device != DeviceChoice::Cpu && is_typed("gpus")))
}

pub fn submit(args: SubmitArgs, invocation: &Invocation) -> Result<Status> {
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
        return watch::finish(record, None, None, Stdout::Scripts);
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
