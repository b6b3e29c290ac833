//! `accelrun ssh`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Connection, SshOutcome, command_line};
use crate::config::listing::Setting;
use crate::launch::Status;
use crate::remote::transfer::shipment::{self, Contents, FileOptions, Shipment};
use crate::remote::{Handling, Target};
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::run::RunSpec;
use crate::run::conclude::Delivery;
use crate::support::error::usage;
use crate::support::{text, ui};

#[derive(Default)]
pub struct OverSsh {
    pub host: String,
    pub files: FileOptions,
}

/// What a run over ssh would do.
#[derive(Serialize, JsonSchema)]
pub struct SshPlan {
    schema: u32,
    host: String,
    /// What is executed on this machine.
    command: Vec<String>,
    #[serde(flatten)]
    contents: Contents,
}

impl Target for OverSsh {
    fn handling(&self, setting: &Setting) -> Handling {
        shipment::handling(setting)
    }

    fn run(self, mut spec: RunSpec, delivery: &Delivery) -> Result<Status> {
        let host = &self.host;
        if host.is_empty()
            || host.starts_with('-')
            || host.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            return Err(usage(
                format!("`{host}` is not a host"),
                "give a name as ssh takes it; ssh's options go in ~/.ssh/config",
            ));
        }
        // A path that is typed beside HOST is the host's. One in a config file or a variable is not.
        let is_typed = spec.settings.is_typed("python");
        let local = spec.settings.env.python.take_if(|python| text::lossy(python).contains('/') && !is_typed);
        let mut shipment = Shipment::new(&self, &spec, &self.files, local.as_deref())?;
        shipment.bundle.job.expects_pings = true;
        shipment.bundle.warnings.extend(local.map(|_| {
            format!(
                "{} is a path on this machine, so {host} uses its own Python",
                spec.settings.origin("python")
            )
        }));
        if spec.settings.env.dry_run {
            let command = command_line(host).map(str::to_owned).to_vec();
            let head = ui::field("host", host) + &ui::field("command", &text::shell_line(&command));
            let plan = SshPlan { schema: SCHEMA, host: self.host, command, contents: shipment.contents() };
            Outputs::plain(&spec.settings, &[])?.deliver_plain(&plan, &(head + &plan.contents.styled()))?;
            return Ok(Status::SUCCESS);
        }
        shipment.bundle.warnings.iter().for_each(|warning| ui::warn(warning));
        let Shipment { bundle, fetch, binary, .. } = &shipment;
        match (Connection { host, binary, bundle, fetch }).run()? {
            SshOutcome::Ended(results) => results.conclude(&spec, delivery, host),
            SshOutcome::Interrupted(signal) => Ok(Status::Signal(signal)),
        }
    }
}
