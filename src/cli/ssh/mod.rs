//! `accelrun ssh`.

mod runner;

use anyhow::Result;
use clap::ValueHint;
use schemars::JsonSchema;
use serde::Serialize;

use super::Invocation;
use super::away::{self, Away, AwayArgs, Cargo, Delivery};
use crate::launch::Status;
use crate::report::SCHEMA;
use crate::settings::Settings;
use crate::settings::options::EnvOptions;
use crate::support::error::usage;
use crate::support::{text, ui};
use crate::target::remote::{AGENT, RUNNER, agent};
use crate::target::ssh::{self, Outcome, Trip};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where to run, as ssh takes it: a name from your ssh config, USER@HOST, or ssh://HOST:PORT
    #[arg(value_hint = ValueHint::Hostname)]
    host: String,
    #[command(flatten)]
    away: AwayArgs,
}

/// What a run over ssh would do.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SshPlan")]
pub struct Document {
    schema: u32,
    host: String,
    /// What is executed on this machine.
    command: Vec<String>,
    #[serde(flatten)]
    cargo: Cargo,
}

pub fn run(Args { host, away: args }: Args, invocation: &Invocation) -> Result<Status> {
    match host.as_str() {
        AGENT => return agent::serve(),
        RUNNER => return runner::run(args.program, invocation),
        _ => check_host(&host, &args)?,
    }
    let program = args.program.clone().read(&invocation.script_args)?;
    let settings = invocation.settings(Some(&program))?;
    let env: EnvOptions = settings.get()?;
    let (local, remote) = match env.python.as_deref() {
        Some(python) if is_for_this_machine(&text::lossy(python), &settings) => (Some(python), None),
        python => (None, python),
    };
    let needs = away::needs(&program, local, env.dry_run);
    let mut away = Away::new(&args, &program, &needs, &settings)?;
    away.bundle.job.expects_pings = true;
    if let Some(python) = remote {
        away.bundle.job.set("--python", python.display());
    }
    away.bundle.warnings.extend(local.map(|_| {
        format!("{} is a path on this machine, so {host} uses its own Python", settings.origin("python"))
    }));
    if env.dry_run {
        let command = ssh::command_line(&host).map(str::to_owned).to_vec();
        let document = Document { schema: SCHEMA, host, command, cargo: away.cargo() };
        let head =
            ui::field("host", &document.host) + &ui::field("command", &text::shell_line(&document.command));
        invocation.plain_outputs(&[])?.deliver_plain(&document, &(head + &document.cargo.styled()))?;
        return Ok(Status::SUCCESS);
    }
    let delivery = Delivery::new(&program, &settings)?;
    away.warn();
    match (Trip { host: &host, binary: &away.binary, bundle: &away.bundle, fetch: &away.fetch }).run()? {
        Outcome::Ended(results) => delivery.conclude(*results, &host),
        Outcome::Interrupted(signal) => Ok(Status::Signal(signal)),
    }
}

fn check_host(host: &str, args: &AwayArgs) -> Result<()> {
    let is_script = host.ends_with(".py") || host.ends_with(".ipynb");
    if is_script
        && (std::path::Path::new(host).is_file() || args.program.clone().read_optional(&[])?.is_none())
    {
        return Err(usage(
            "no host was given",
            format!("name one first: `accelrun ssh HOST {}`", text::quote(host)),
        ));
    }
    if host.is_empty()
        || host.starts_with('-')
        || host.contains(|c: char| c.is_whitespace() || c.is_control())
    {
        return Err(usage(
            format!("`{host}` is not a host"),
            "give a name as ssh takes it; ssh's options go in ~/.ssh/config",
        ));
    }
    Ok(())
}

/// A path that is typed beside HOST is the host's. One in a config file or a variable is not.
fn is_for_this_machine(python: &str, settings: &Settings) -> bool {
    python.contains('/') && !settings.is_typed("python")
}
