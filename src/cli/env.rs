//! `accelrun env`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::Invocation;
use super::prepare::{Prepared, Purpose};
use super::words::ProgramArgs;
use crate::env::store::{Entry, Store};
use crate::launch::Status;
use crate::launch::warm::registry;
use crate::python::{self, Cache};
use crate::report::SCHEMA;
use crate::settings::options::{EnvOptions, JsonOption};
use crate::settings::values::{self, Cuda};
use crate::support::error::{refusal, usage};
use crate::support::{files, text, ui};
use crate::target::container;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the stored environments
    List(JsonOption),
    /// Print the folder of the environment that a script would use, or of the store
    Path {
        #[command(flatten)]
        program: ProgramArgs,
        #[command(flatten)]
        env: Box<EnvOptions>,
    },
    /// Remove environments
    Remove {
        /// From `accelrun env list`. A beginning that fits only one will do
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Remove every one
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// Remove the environments that are unfinished, broken or long unused
    Prune {
        /// How long is long
        #[arg(long, value_name = "DURATION", default_value = "30d", value_parser = values::duration)]
        unused_for: Duration,
    },
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Environments")]
pub struct Listing {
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

pub fn run(command: Command, invocation: &Invocation) -> Result<Status> {
    let store = Store::open()?;
    let entries = store.entries_for("");
    let of_images: Vec<_> =
        container::stores().flat_map(|root| Store::below(&root).entries_for("")).collect();
    match command {
        Command::List(_) => list(&entries, invocation)?,
        Command::Path { program, .. } => path(program, &store, invocation)?,
        Command::Remove { all: true, .. } => remove(entries.iter().chain(&of_images).collect(), true)?,
        Command::Remove { ids, .. } => {
            remove(ids.iter().map(|id| named(&entries, id)).collect::<Result<_>>()?, true)?
        }
        Command::Prune { unused_for } => {
            let is_unused = |entry: &&Entry| {
                entry.is_abandoned() || (entry.manifest.is_some() && entry.idle_for() > unused_for)
            };
            // Whether an image's environment works shows only inside the image.
            let own = entries.iter().filter(|entry| is_unused(entry) || state(entry) == State::Broken);
            remove(own.chain(of_images.iter().filter(is_unused)).collect(), false)?;
        }
    }
    Ok(Status::SUCCESS)
}

fn list(entries: &[Entry], invocation: &Invocation) -> Result<()> {
    let outputs = invocation.plain_outputs(&[])?;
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
    let listing = Listing { schema: SCHEMA, environments: entries.iter().map(describe).collect() };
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

fn path(program: ProgramArgs, store: &Store, invocation: &Invocation) -> Result<()> {
    let folder = match program.read_optional(&invocation.script_args)? {
        None => files::folder_of(&store.folder).to_owned(),
        Some(program) => {
            let settings = invocation.settings(Some(&program))?;
            let (_active, options) = super::run::place::here(&settings)?;
            // Like a dry run, this may ask about another machine's environment.
            let options = EnvOptions { dry_run: true, ..options };
            let ready = Prepared::new(&settings, options, Some(&program), Purpose::Run)?.request().find()?;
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

fn remove(entries: Vec<&Entry>, must_succeed: bool) -> Result<()> {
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
