//! `accelrun skyward`.

use std::io::{IsTerminal, stderr, stdin};

use anyhow::Result;
use clap::value_parser;
use schemars::JsonSchema;
use serde::Serialize;

use super::Invocation;
use super::away::{self, Away, AwayArgs, Cargo, Delivery};
use super::prepare::{Prepared, Purpose};
use crate::launch::Status;
use crate::report::SCHEMA;
use crate::report::gates::Gates;
use crate::script::requirements::Requested;
use crate::script::{Kind, Program};
use crate::settings::Settings;
use crate::settings::options::{EnvOptions, RunOptions};
use crate::settings::values::DeviceChoice;
use crate::support::error::{self, refusal, usage};
use crate::support::{text, ui};
use crate::target::skyward::rental::{self, Rental, Software};
use crate::target::skyward::{self, RentalResult, RentedRun};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "What to rent")]
pub struct Args {
    /// Skyward's name for the cloud, such as aws, gcp, runpod or vastai
    #[arg(long, value_name = "NAME")]
    provider: String,

    /// The GPU, such as L4 or A100:2 for two on each node
    #[arg(long, value_name = "GPU[:COUNT]", value_parser = accelerator)]
    accelerator: (String, u16),

    /// Rent only in this region of the provider's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    region: Option<String>,

    /// Rent spot machines, which cost less and can be taken away
    #[arg(long, hide_short_help = true)]
    spot: bool,

    /// Take no offer above this many US dollars an hour for a node
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_hourly_cost: Option<f64>,

    /// Run the script here, and its joblib work (n_jobs) on the nodes
    #[arg(long, conflicts_with_all = ["include", "fetch", "send_binary"])]
    fan_out: bool,

    /// With --fan-out: how many machines [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    nodes: Option<u16>,

    /// With --fan-out: how many batches each works on at a time [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    concurrency: Option<u16>,

    /// Rent without asking
    #[arg(short, long)]
    yes: bool,

    #[command(flatten, next_help_heading = None)]
    away: AwayArgs,
}

/// What a run on Skyward would do.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SkywardPlan")]
pub struct Document {
    schema: u32,
    /// Whether the script runs on this machine, and only its joblib work on the nodes.
    fan_out: bool,
    rental: Rental,
    software: Software,
    /// What this machine needs to drive Skyward.
    local_requirements: Vec<String>,
    #[serde(flatten)]
    cargo: Cargo,
}

fn accelerator(text: &str) -> Result<(String, u16), String> {
    let (name, count) = text.split_once(':').unwrap_or((text, "1"));
    let count = count.parse().ok().filter(|count| *count > 0 && !name.trim().is_empty());
    Ok((
        name.trim().to_owned(),
        count.ok_or("expected a GPU's name and perhaps a count, such as L4 or A100:2")?,
    ))
}

fn dollars(text: &str) -> Result<f64, String> {
    let price = text
        .trim()
        .trim_start_matches('$')
        .parse()
        .ok()
        .filter(|price: &f64| price.is_finite() && *price > 0.0);
    price.ok_or_else(|| "expected a price such as 2.50".to_owned())
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Status> {
    let program = args.away.program.clone().read(&invocation.script_args)?;
    let settings = invocation.settings(Some(&program))?;
    let env: EnvOptions = settings.get()?;
    if env.device == DeviceChoice::Cpu {
        return Err(usage(
            format!("{} asks for the CPU, and this command rents a GPU", settings.origin("device")),
            "pass --device gpu, or run it here with `accelrun SCRIPT`",
        ));
    }
    let needs = away::needs(&program, env.python.as_deref(), env.dry_run);
    let mut away = Away::new(&args.away, &program, &needs, &settings)?;
    let document = plan(&args, &program, &settings, &mut away)?;
    if env.dry_run {
        invocation.plain_outputs(&[])?.deliver_plain(&document, &document.styled())?;
        return Ok(Status::SUCCESS);
    }
    let delivery = Delivery::new(&program, &settings)?;
    ui::say(&document.styled());
    if !args.yes {
        confirm()?;
    }
    let environment = prepare(&document, &program, &settings)?.environment()?;
    let lease =
        RentedRun { environment: &environment, rental: &document.rental, software: &document.software };
    let (status, is_released) = if args.fan_out {
        match lease.fanned_out(&program, &needs, &settings.get()?)? {
            RentalResult::Ran((script, report), is_released) => {
                (super::run::conclude(report, script, &delivery.gates, &delivery.outputs), is_released)
            }
            RentalResult::Interrupted(signal) => return Ok(Status::Signal(signal)),
        }
    } else {
        match lease.on_worker(&away.binary, &away.bundle, &away.fetch)? {
            RentalResult::Ran(results, is_released) => {
                (delivery.conclude(results, &format!("a node of {}", document.rental.provider))?, is_released)
            }
            RentalResult::Interrupted(signal) => return Ok(Status::Signal(signal)),
        }
    };
    // A machine that is left running must not pass unnoticed in CI.
    Ok(if status == Status::SUCCESS && !is_released { Status::Code(error::REFUSED) } else { status })
}

fn plan(args: &Args, program: &Program, settings: &Settings, away: &mut Away) -> Result<Document> {
    let env: EnvOptions = settings.get()?;
    let rental = Rental {
        provider: args.provider.to_ascii_lowercase().replace('-', "_"),
        accelerator: args.accelerator.0.clone(),
        gpus_per_node: args.accelerator.1,
        nodes: args.nodes.unwrap_or(1),
        concurrency: args.concurrency.unwrap_or(1),
        region: args.region.clone(),
        spot: args.spot,
        max_hourly_cost: args.max_hourly_cost,
        lifetime_seconds: rental::lifetime(settings.get::<RunOptions>()?.timeout),
    };
    let mut software = Software::choose(env.cuda, env.rapids)?;
    let mut local_requirements = skyward::requirements(&rental.provider);
    let cargo = if args.fan_out {
        local_requirements.extend(software.local_requirements());
        plan_fan_out(program, settings, away, &mut software)?
    } else {
        plan_worker(&rental, away)?
    };
    Ok(Document { schema: SCHEMA, fan_out: args.fan_out, rental, software, local_requirements, cargo })
}

fn plan_worker(rental: &Rental, away: &mut Away) -> Result<Cargo> {
    if rental.nodes > 1 || rental.concurrency > 1 {
        return Err(usage(
            "the script runs once, on one node, so --nodes and --concurrency would buy nothing",
            "pass --fan-out to spread its joblib work",
        ));
    }
    if away.binary.machine.is_none() {
        return Err(away.binary.does_not_fit("a Linux node"));
    }
    if away.bundle.size() > skyward::LARGEST_BUNDLE {
        return Err(refusal(
            format!("{} is too much to send through Skyward", text::bytes(away.bundle.size())),
            "keep it under 512 MiB, and let the script read large data from object storage",
        ));
    }
    // Nobody pays for a GPU to run on its machine's CPU.
    away.bundle.job.set("--device", "gpu");
    Ok(away.cargo())
}

fn plan_fan_out(
    program: &Program,
    settings: &Settings,
    away: &Away,
    software: &mut Software,
) -> Result<Cargo> {
    if !matches!(program.kind, Kind::File(_) | Kind::Module(_)) {
        return Err(usage(
            "--fan-out runs a Python file or a module",
            "give it one of those, or leave it out",
        ));
    }
    if settings.get::<RunOptions>()?.python_flags.interactive {
        return Err(usage("with --fan-out, the machines are given back before -i would prompt", "drop -i"));
    }
    let env: EnvOptions = settings.get()?;
    let requested = Requested::gather(&program.metadata.dependencies, &env.with, &env.requirements)?;
    if let Some(line) = requested.unnamed.iter().chain(&requested.options).next() {
        return Err(Software::cannot_install(line));
    }
    let pins = requested.preferred.iter().filter(|pin| software.can_take(pin)).cloned();
    for requirement in pins.chain(requested.named.clone()).collect::<Vec<_>>() {
        software.add(&requirement)?;
    }
    software.scikit_learn = None;
    let mut cargo = away.cargo();
    let script = program.path().and_then(|path| path.canonicalize().ok());
    let script = script.map(|path| text::lossy(away.bundle.route(&path)));
    cargo.files.retain(|file| Some(&file.path) != script.as_ref());
    (cargo.options, cargo.requirements, cargo.warnings) = Default::default();
    if !Gates::new(settings.get()?)?.is_empty() {
        cargo.warnings.push("the gates will fail: a report of --fan-out is never complete".to_owned());
    }
    Ok(cargo)
}

/// The environment on this machine: Skyward, and with --fan-out all that the script needs.
fn prepare(document: &Document, program: &Program, settings: &Settings) -> Result<Prepared> {
    let env: EnvOptions = settings.get()?;
    let own = program.metadata.requires_python.iter().map(ToString::to_string);
    let python = own.chain([skyward::PYTHON.to_owned()]).collect::<Vec<_>>().join(",");
    let (mut program, mut options) = if document.fan_out {
        (program.clone(), env)
    } else {
        let options = EnvOptions { with: Vec::new(), requirements: Vec::new(), lock: None, ..env };
        (Program::new(Kind::Code("".into()), Vec::new())?, options)
    };
    program.metadata.requires_python = Some(python.parse()?);
    (options.device, options.cuda, options.rapids) = (DeviceChoice::Cpu, None, None);
    options.with.extend(document.local_requirements.iter().cloned());
    let prepared = Prepared::new(settings, options, Some(&program), Purpose::Run).map_err(|failure| {
        failure.context("cannot prepare this machine for Skyward, which needs Python 3.12 or later")
    })?;
    document.software.check_python(prepared.base.minor_version())?;
    Ok(prepared)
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

impl Document {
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
        lines.concat() + &self.cargo.styled()
    }
}
