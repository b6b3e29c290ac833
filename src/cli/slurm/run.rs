//! `accelrun slurm run`.

use std::ffi::OsString;
use std::time::SystemTime;

use anyhow::Result;

use super::job::Job;
use crate::cli::Invocation;
use crate::cli::run::forward::{self, Launch};
use crate::cli::run::inside;
use crate::cli::words::ProgramArgs;
use crate::launch::Status;
use crate::script::Kind;
use crate::settings::cluster::{PlaceOptions, Runtime, SlurmOptions};
use crate::settings::options::{EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::settings::values::DeviceChoice;
use crate::support::{error, files, ui};
use crate::target::slurm::request::{self, Request};
use crate::target::slurm::state::State;
use crate::target::slurm::{step, tools};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub program: ProgramArgs,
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

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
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
