//! `accelrun slurm run`.

use std::ffi::OsString;
use std::time::SystemTime;

use anyhow::Result;

use super::job::JobRequest;
use super::resources::{self, Resources};
use super::state::State;
use super::{step, tools};
use crate::config::cluster::{Runtime, SlurmOptions};
use crate::config::values::DeviceChoice;
use crate::launch::Status;
use crate::remote::container::Container;
use crate::remote::secrets;
use crate::run::handover::{self, Handover};
use crate::support::{error, files, ui};

pub fn run(mut job: JobRequest) -> Result<Status> {
    let runtime = job.check_container()?;
    let partition = match tools::allocation() {
        Some(id) => {
            job.resources = step_request(&job, &id)?;
            None
        }
        None => Some(settle_for_srun(&mut job)?),
    };
    job.prepare()?;
    if let Some(partition) = partition {
        job.warn_of_local_files(partition.as_ref());
    }
    let mark =
        format!("accelrun-{}", files::digest([format!("{} {:?}", std::process::id(), SystemTime::now())]));
    let with_terminal = step::wants_terminal(&job.spec.program);
    let mut words = vec![OsString::from(tools::find("srun")?)];
    words.extend(step::options(&job.resources, &mark, with_terminal).into_iter().map(OsString::from));
    let mut variables = Vec::new();
    match job.spec.settings.setup.container.as_ref().filter(|_| runtime == Some(Runtime::Pyxis)) {
        Some(image) => {
            let container = Container::for_run(&job.spec, image, Runtime::Pyxis)?;
            words.extend(container.command(&job.spec)?);
            variables = container.variables();
        }
        None => words.extend(job.command()?),
    }
    if job.spec.settings.env.dry_run {
        return Handover::of_command(&words, &variables).show(&job.spec.settings);
    }
    variables.extend(secrets::hide(&mut words));
    let status = handover::start(&words, &variables, &job.spec)?;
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
fn settle_for_srun(job: &mut JobRequest) -> Result<Option<super::partitions::Partition>> {
    let is_named = job.resources.options.partition.is_some();
    let partition = job.resources.settle("srun", job.spec.settings.env.cuda)?;
    match is_named.then(|| job.resources.objection("srun")).transpose()?.flatten() {
        Some(objection) => Err(resources::rejection(&objection)),
        None => Ok(partition),
    }
}

/// A step has what its allocation has. Only flags narrow that: defaults are meant for new jobs.
fn step_request(job: &JobRequest, allocation: &str) -> Result<Resources> {
    let is_typed = |name: &str| job.spec.settings.is_typed(&format!("slurm.{name}"));
    for name in ["partition", "account"].into_iter().filter(|name| is_typed(name)) {
        ui::warn(&format!("--{name} has no effect: this is a step of job {allocation}"));
    }
    let all = job.resources.options.clone();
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
    Ok(Resources::new(options, job.spec.settings.env.device != DeviceChoice::Cpu && is_typed("gpus")))
}
