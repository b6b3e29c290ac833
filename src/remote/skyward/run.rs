//! `accelrun skyward`.

use std::io::{IsTerminal, stderr, stdin};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::options::RentOptions;
use super::rental::{self, Rental, Software};
use super::{RentalResult, RentedRun};
use crate::config::listing::{Group, Setting};
use crate::config::values::DeviceChoice;
use crate::discover::script::requirements::Requested;
use crate::discover::script::{Program, ProgramKind};
use crate::env::Environment;
use crate::launch::Status;
use crate::remote::transfer::shipment::{self, Contents, FileOptions, Shipment};
use crate::remote::{Handling, Target};
use crate::report::SCHEMA;
use crate::report::gates::Gates;
use crate::report::output::Outputs;
use crate::run::RunSpec;
use crate::run::conclude::Delivery;
use crate::run::prepare::{Prepared, Purpose};
use crate::support::error::{self, refusal, usage};
use crate::support::{text, ui};

/// With `--fan-out`, these apply to the script here or to the nodes' packages. No other option does.
const USED_BY_FAN_OUT: [&str; 23] = [
    "record-arguments",
    "device",
    "python",
    "with",
    "requirements",
    "lock",
    "cuda",
    "rapids",
    "isolated",
    "in-place",
    "no-install",
    "offline",
    "installer",
    "nvidia-index",
    "timeout",
    "verify",
    "stock",
    "no-profile",
    "unbuffered",
    "optimize",
    "no-bytecode",
    "xoption",
    "warnings",
];

#[derive(Default)]
pub struct OnSkyward {
    pub rent: RentOptions,
    pub files: FileOptions,
}

/// What a run on Skyward would do.
#[derive(Serialize, JsonSchema)]
pub struct SkywardPlan {
    schema: u32,
    /// Whether the script runs on this machine, and only its joblib work on the nodes.
    fan_out: bool,
    rental: Rental,
    software: Software,
    /// What this machine needs to drive Skyward.
    local_requirements: Vec<String>,
    #[serde(flatten)]
    contents: Contents,
}

impl Target for OnSkyward {
    fn handling(&self, setting: &Setting) -> Handling {
        match (shipment::handling(setting), setting.name.as_str()) {
            // It is the interpreter that drives Skyward, and the nodes get its version.
            (_, "python") => Handling::Local,
            (handling, _) if !self.rent.fan_out || handling == Handling::Local => handling,
            (_, "interactive") => {
                Handling::Refused("with --fan-out, the machines are given back before it would prompt")
            }
            (_, "forecast") => Handling::Refused("with --fan-out, the script's work runs on rented GPUs"),
            (_, name) if setting.group == Group::Display || USED_BY_FAN_OUT.contains(&name) => {
                Handling::Local
            }
            _ => Handling::Unused("with --fan-out, Skyward's own plugin runs the batches"),
        }
    }

    fn run(self, mut spec: RunSpec, delivery: &Delivery) -> Result<Status> {
        if !spec.settings.run.forecast.is_on() {
            spec.settings.insist_on_gpu("skyward")?;
        }
        let shipment = Shipment::new(&self, &spec, &self.files, spec.settings.env.python.as_deref())?;
        let plan = self.plan(&spec, &shipment)?;
        if spec.settings.env.dry_run {
            Outputs::plain(&spec.settings, &[])?.deliver_plain(&plan, &plan.styled())?;
            return Ok(Status::SUCCESS);
        }
        ui::say(&plan.styled());
        if !self.rent.yes {
            confirm()?;
        }
        let environment = local_environment(&plan, &spec)?;
        let rented = RentedRun { environment: &environment, rental: &plan.rental, software: &plan.software };
        let (status, is_released) = if self.rent.fan_out {
            match rented.fanned_out(&spec.program, &shipment.needs, &spec.settings.run)? {
                RentalResult::Ran((script, report), is_released) => {
                    (delivery.conclude(report, script), is_released)
                }
                RentalResult::Interrupted(signal) => return Ok(Status::Signal(signal)),
            }
        } else {
            match rented.on_worker(&shipment.binary, &shipment.bundle, &shipment.fetch)? {
                RentalResult::Ran(results, is_released) => (
                    results.conclude(&spec, delivery, &format!("a node of {}", plan.rental.provider))?,
                    is_released,
                ),
                RentalResult::Interrupted(signal) => return Ok(Status::Signal(signal)),
            }
        };
        // A machine that is left running must not pass unnoticed in CI.
        Ok(if status == Status::SUCCESS && !is_released { Status::Code(error::REFUSED) } else { status })
    }
}

impl OnSkyward {
    fn plan(&self, spec: &RunSpec, shipment: &Shipment) -> Result<SkywardPlan> {
        let (rent, env) = (&self.rent, &spec.settings.env);
        let rental = Rental {
            provider: rent.provider.to_ascii_lowercase().replace('-', "_"),
            accelerator: rent.accelerator.0.clone(),
            gpus_per_node: rent.accelerator.1,
            nodes: rent.nodes.unwrap_or(1),
            concurrency: rent.concurrency.unwrap_or(1),
            region: rent.region.clone(),
            spot: rent.spot,
            max_hourly_cost: rent.max_hourly_cost,
            lifetime_seconds: rental::lifetime(spec.settings.run.timeout),
        };
        let mut software = Software::choose(env.cuda, env.rapids)?;
        let mut local_requirements = super::requirements(&rental.provider);
        let contents = if rent.fan_out {
            local_requirements.extend(software.local_requirements());
            plan_fan_out(spec, shipment, &mut software)?
        } else {
            check_fits_one_node(&rental, shipment).map(|()| shipment.contents())?
        };
        Ok(SkywardPlan {
            schema: SCHEMA,
            fan_out: rent.fan_out,
            rental,
            software,
            local_requirements,
            contents,
        })
    }
}

fn check_fits_one_node(rental: &Rental, shipment: &Shipment) -> Result<()> {
    if rental.nodes > 1 || rental.concurrency > 1 {
        Err(usage(
            "the script runs once, on one node, so --nodes and --concurrency would buy nothing",
            "pass --fan-out to spread its joblib work",
        ))
    } else if shipment.binary.machine.is_none() {
        Err(shipment.binary.does_not_fit("a Linux node"))
    } else if shipment.bundle.size() > super::LARGEST_BUNDLE {
        Err(refusal(
            format!("{} is too much to send through Skyward", text::bytes(shipment.bundle.size())),
            "keep it under 512 MiB, and let the script read large data from object storage",
        ))
    } else {
        Ok(())
    }
}

fn plan_fan_out(spec: &RunSpec, shipment: &Shipment, software: &mut Software) -> Result<Contents> {
    let RunSpec { program, settings, .. } = spec;
    if !matches!(program.kind, ProgramKind::File(_) | ProgramKind::Module(_)) {
        return Err(usage(
            "--fan-out runs a Python file or a module",
            "give it one of those, or leave it out",
        ));
    }
    let requested = Requested::of_options(&program.metadata.dependencies, &settings.env)?;
    if let Some(line) = requested.unnamed.iter().chain(&requested.options).next() {
        return Err(Software::cannot_install(line));
    }
    let pins: Vec<_> = requested.preferred.iter().filter(|pin| software.can_take(pin)).collect();
    pins.into_iter().chain(&requested.named).try_for_each(|requirement| software.add(requirement))?;
    software.scikit_learn = None;
    let mut contents = shipment.contents();
    let script = program.path().and_then(|path| path.canonicalize().ok());
    let script = script.map(|path| text::lossy(shipment.bundle.route(&path)));
    contents.files.retain(|file| Some(&file.path) != script.as_ref());
    (contents.options, contents.requirements, contents.warnings) = Default::default();
    if !Gates::new(settings.gates.clone())?.is_empty() {
        contents.warnings.push("the gates will fail: a report of --fan-out is never complete".to_owned());
    }
    Ok(contents)
}

/// The environment on this machine: Skyward, and with --fan-out all that the script needs.
fn local_environment(plan: &SkywardPlan, spec: &RunSpec) -> Result<Environment> {
    let (mut program, mut settings) = (spec.program.clone(), spec.settings.clone());
    let env = &mut settings.env;
    if !plan.fan_out {
        program = Program::new(ProgramKind::Code("".into()), Vec::new())?;
        (env.with, env.requirements, env.lock) = Default::default();
    }
    let own = spec.program.metadata.requires_python.iter().map(ToString::to_string);
    program.metadata.requires_python =
        Some(own.chain([super::PYTHON.to_owned()]).collect::<Vec<_>>().join(",").parse()?);
    (env.device, env.cuda, env.rapids) = (DeviceChoice::Cpu, None, None);
    env.with.extend(plan.local_requirements.iter().cloned());
    let mut prepared = Prepared::new(&settings, Some(&program), Purpose::Run).map_err(|failure| {
        failure.context("cannot prepare this machine for Skyward, which needs Python 3.12 or later")
    })?;
    plan.software.check_python(prepared.base.minor_version())?;
    prepared.environment()
}

fn confirm() -> Result<()> {
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Err(usage(
            "renting costs money, and there is no terminal to ask at",
            "pass --yes to rent what is shown above",
        ));
    }
    ui::say(&ui::paint(ui::BOLD, "Rent this? [y/N] "));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    if ["y", "yes"].contains(&answer.trim().to_ascii_lowercase().as_str()) {
        return Ok(());
    }
    Err(refusal("nothing was rented", "answer y, or pass --yes"))
}

impl SkywardPlan {
    fn styled(&self) -> String {
        let Self { rental, software, .. } = self;
        let scikit_learn = software.scikit_learn.as_deref().unwrap_or("as on this machine");
        let mode = if self.fan_out {
            format!("here, with its joblib work on the nodes, {} at a time on each", rental.concurrency)
        } else {
            "on the node".to_owned()
        };
        let lines = [
            ui::field("rent", &rental.summary()),
            ui::field("price", &rental.price()),
            ui::field(
                "until",
                &format!(
                    "the run ends; most providers' nodes stop after {}",
                    text::seconds(rental.lifetime_seconds as f64)
                ),
            ),
            ui::field("plugins", &format!("cuML for {}, scikit-learn {scikit_learn}", software.cuda)),
            ui::field("install", &text::shell_line(&software.packages)),
            ui::field("here", &text::shell_line(&self.local_requirements)),
            ui::field("script", &mode),
        ];
        lines.concat() + &self.contents.styled()
    }
}
