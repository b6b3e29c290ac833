//! `accelrun env` and `accelrun warm`: what earlier runs have left, and its removal.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::prepare::{Prepared, Purpose};
use super::setup;
use crate::config::Settings;
use crate::config::values::Cuda;
use crate::discover::python::{self, Cache};
use crate::discover::script::Program;
use crate::env::store::{Entry, Store};
use crate::launch::warm::registry::{self, Description};
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::support::error::{refusal, usage};
use crate::support::{files, text, ui};

#[derive(Serialize, JsonSchema)]
pub struct WarmServers {
    schema: u32,
    servers: Vec<Description>,
}

#[derive(Serialize, JsonSchema)]
pub struct Environments {
    schema: u32,
    environments: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    id: String,
    path: PathBuf,
    state: State,
    /// The interpreter that it is layered over.
    base: Option<PathBuf>,
    python: Option<String>,
    cuda: Option<Cuda>,
    release: Option<String>,
    requirements: Vec<String>,
    bytes: u64,
    /// In RFC 3339.
    last_used: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    Ready,
    Unfinished,
    /// Files are missing from it, or its interpreter is gone.
    Broken,
}

fn state(entry: &Entry) -> State {
    let Some(manifest) = &entry.manifest else { return State::Unfinished };
    let python = python::inspect(&entry.python(), Cache::ReadWrite);
    if python.is_ok_and(|python| manifest.describes(&python)) && manifest.base.exists() {
        State::Ready
    } else {
        State::Broken
    }
}

pub fn prune(unused_for: Duration) -> Result<()> {
    let is_unused =
        |entry: &Entry| entry.is_abandoned() || (entry.manifest.is_some() && entry.idle_for() > unused_for);
    let mut entries = Store::open()?.entries_for("");
    entries.retain(|entry| is_unused(entry) || state(entry) == State::Broken);
    // Whether an image's environment works shows only inside the image.
    entries.extend(Store::entries_of_images().filter(is_unused));
    remove_each(entries.iter().collect(), false)
}

/// With no ids, every environment goes.
pub fn remove(ids: &[String]) -> Result<()> {
    let mut entries = Store::open()?.entries_for("");
    if ids.is_empty() {
        entries.extend(Store::entries_of_images());
        return remove_each(entries.iter().collect(), true);
    }
    remove_each(ids.iter().map(|id| named(&entries, id)).collect::<Result<_>>()?, true)
}

pub fn list_servers(settings: &Settings) -> Result<()> {
    let outputs = Outputs::plain(settings, &[])?;
    let servers: Vec<_> = registry::running().into_iter().map(|(_, description)| description).collect();
    let row = |server: &Description| {
        let accelerators: Vec<_> = server.accelerators.iter().map(ToString::to_string).collect();
        vec![
            server.pid.to_string(),
            server.started.clone(),
            accelerators.join(", "),
            text::lossy(&server.python),
        ]
    };
    let table = ui::table(&["PID", "STARTED", "HOLDS", "PYTHON"], servers.iter().map(row));
    let words = if servers.is_empty() { "no warm server is running\n" } else { &table };
    outputs.deliver_plain(&WarmServers { schema: SCHEMA, servers }, words)
}

pub fn stop_servers() -> Result<()> {
    let stopped = registry::running().iter().map(|(server, _)| server.stop()).count();
    Ok(ui::answer(&format!("stopped {}\n", text::count(stopped as u64, "warm server")))?)
}

pub fn list(settings: &Settings) -> Result<()> {
    let (outputs, entries) = (Outputs::plain(settings, &[])?, Store::open()?.entries_for(""));
    let describe = |entry: &Entry| {
        let (manifest, size) = (entry.manifest.as_ref(), entry.size());
        Listed {
            id: entry.id(),
            path: entry.folder.clone(),
            state: state(entry),
            base: manifest.map(|manifest| manifest.base.clone()),
            python: manifest.map(|manifest| manifest.python_version.clone()),
            cuda: manifest.and_then(|manifest| manifest.cuda),
            release: manifest.and_then(|manifest| manifest.release).map(String::from),
            requirements: manifest.map(|manifest| manifest.requirements.clone()).unwrap_or_default(),
            bytes: size.own + size.shared.values().sum::<u64>(),
            last_used: entry.last_used().and_then(text::timestamp),
        }
    };
    let listing = Environments { schema: SCHEMA, environments: entries.iter().map(describe).collect() };
    let row = |listed: &Listed| {
        let (state, day) = (
            format!("{:?}", listed.state).to_lowercase(),
            listed.last_used.as_deref().and_then(|time| time.get(..10)),
        );
        let holds = text::shorten(&listed.requirements.join(" "), 60);
        vec![
            listed.id.clone(),
            state,
            listed.python.clone().unwrap_or_default(),
            text::bytes(listed.bytes),
            day.unwrap_or_default().to_owned(),
            holds,
        ]
    };
    let table =
        ui::table(&["ID", "STATE", "PYTHON", "SIZE", "USED", "HOLDS"], listing.environments.iter().map(row));
    outputs.deliver_plain(&listing, if entries.is_empty() { "no environments are stored\n" } else { &table })
}

pub fn path(settings: &Settings, program: Option<&Program>) -> Result<()> {
    let folder = match program {
        None => files::folder_of(&Store::open()?.folder).to_owned(),
        Some(_) => {
            let _active = setup::activate(settings)?;
            let ready = Prepared::new(settings, program, Purpose::LookUp)?.provision().find()?;
            ready
                .ok_or_else(|| {
                    refusal(
                        "this script has no environment yet",
                        "make it with `accelrun install`, with the same script and options",
                    )
                })?
                .python
                .prefix
        }
    };
    Ok(ui::answer(&format!("{}\n", folder.display()))?)
}

fn named<'a>(entries: &'a [Entry], id: &str) -> Result<&'a Entry> {
    let fitting: Vec<_> = entries
        .iter()
        .filter(|entry| !id.is_empty() && (entry.id().starts_with(id) || entry.folder.as_os_str() == id))
        .collect();
    match (fitting.iter().find(|entry| entry.id() == id), &fitting[..]) {
        (Some(entry), _) | (None, [entry]) => Ok(entry),
        (None, others) => Err(usage(
            format!("`{id}` fits {}", text::count(others.len() as u64, "environment")),
            "take an ID from `accelrun env list`",
        )),
    }
}

fn remove_each(entries: Vec<&Entry>, must_succeed: bool) -> Result<()> {
    let (mut busy, mut linked) = (Vec::new(), BTreeMap::new());
    for entry in &entries {
        let size = entry.size();
        if !entry.remove()? {
            busy.push(entry.id());
            continue;
        }
        let servers =
            registry::running().into_iter().filter(|(_, server)| server.python.starts_with(&entry.folder));
        servers.for_each(|(server, _)| server.stop());
        ui::answer(&format!(
            "removed {}, which freed {}\n",
            text::printable(&entry.id()),
            text::bytes(size.own)
        ))?;
        linked.extend(size.shared);
    }
    if !linked.is_empty() {
        let uv = python::uv::find(None).filter(|uv| which::which("uv").ok().as_ref() != Some(uv));
        ui::answer(&format!(
            "another {} is also in uv's cache: `{} cache clean` frees what no environment still uses\n",
            text::bytes(linked.values().sum()),
            uv.map_or("uv".to_owned(), |uv| text::quote(&text::lossy(uv)))
        ))?;
    }
    let in_use = format!("in use, and so kept: {}", busy.join(", "));
    match busy.is_empty() {
        true if entries.is_empty() => ui::answer("nothing to remove\n")?,
        true => {}
        false if must_succeed => return Err(refusal(in_use, "try again when the run has ended")),
        false => ui::answer(&format!("{in_use}\n"))?,
    }
    Ok(())
}
