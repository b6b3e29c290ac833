//! `accelrun warm`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::Invocation;
use crate::launch::Status;
use crate::launch::warm::registry::{self, Description};
use crate::report::SCHEMA;
use crate::settings::options::JsonOption;
use crate::support::{text, ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List your warm servers
    Status(JsonOption),
    /// End your warm servers. Runs under way finish first
    Stop,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WarmServers")]
pub struct Listing {
    schema: u32,
    servers: Vec<Description>,
}

pub fn run(command: &Command, invocation: &Invocation) -> Result<Status> {
    let (servers, descriptions): (Vec<_>, Vec<_>) = registry::running().into_iter().unzip();
    if let Command::Stop = command {
        servers.iter().for_each(registry::Server::stop);
        ui::answer(&format!("stopped {}\n", text::count(servers.len() as u64, "warm server")))?;
        return Ok(Status::SUCCESS);
    }
    let outputs = invocation.plain_outputs(&[])?;
    let row = |server: &Description| {
        let accelerators: Vec<_> = server.accelerators.iter().map(ToString::to_string).collect();
        vec![
            server.pid.to_string(),
            server.started.clone(),
            accelerators.join(", "),
            text::lossy(&server.python),
        ]
    };
    let table = ui::table(&["PID", "STARTED", "HOLDS", "PYTHON"], descriptions.iter().map(row));
    let words = if servers.is_empty() { "no warm server is running\n" } else { &table };
    outputs.deliver_plain(&Listing { schema: SCHEMA, servers: descriptions }, words)?;
    Ok(Status::SUCCESS)
}
