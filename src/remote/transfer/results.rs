//! Takes in what the agent sends. Nothing of it is trusted.

use std::io::{self, Read, Write};
use std::path::Path;

use super::bundle::Bundle;
use super::fetch::Fetch;
use super::remote_run::RemoteExit;
use super::wire::{self, FrameKind};
use super::{landing, paths};
use crate::report::{Report, SCHEMA};
use crate::support::files::MIB;
use crate::support::text;

const DOCUMENT_LIMIT: usize = 256 * MIB as usize;
const MOST_PROBLEMS: usize = 20;

pub struct Results {
    pub end: RemoteExit,
    /// None where the script did not run.
    pub report: Option<Report>,
    pub notebook: Vec<u8>,
    pub fetched: u64,
}

/// What the sending side has to know of.
#[derive(PartialEq)]
pub enum Event {
    Started,
    InputTaken,
    StdoutClosed,
}

/// Passes the script's output on, and writes the fetched files, until the run has ended.
pub fn receive(
    from: &mut impl Read,
    bundle: &Bundle,
    fetch: &Fetch,
    mut tell: impl FnMut(Event),
) -> io::Result<Results> {
    let (mut report, mut notebook, mut problems, mut fetched) = (Vec::new(), Vec::new(), Vec::new(), 0);
    let mut end: RemoteExit = loop {
        match wire::receive(from)? {
            (FrameKind::Start, _) => tell(Event::Started),
            (FrameKind::Taken, _) => tell(Event::InputTaken),
            (FrameKind::Stdout, text) => {
                if io::stdout().write_all(&text).and_then(|()| io::stdout().flush()).is_err() {
                    tell(Event::StdoutClosed);
                }
            }
            (FrameKind::Stderr, text) => drop(io::stderr().write_all(&text)),
            (FrameKind::Report, part) => append(&mut report, &part)?,
            (FrameKind::Notebook, part) => append(&mut notebook, &part)?,
            (kind @ (FrameKind::Folder | FrameKind::File | FrameKind::Executable), name) => {
                let name = fetch.accept(&name)?;
                match landing::land(from, kind, &fetch.destination, &name)? {
                    Ok(()) => fetched += u64::from(kind != FrameKind::Folder),
                    Err(_) if problems.len() >= MOST_PROBLEMS => {}
                    Err(error) => problems.push(format!("{}: {error}", name.display())),
                }
            }
            (FrameKind::End, end) => break parse(&end, "ending")?,
            _ => return Err(wire::violation("it sent a message out of turn")),
        }
    };
    end.problems.truncate(MOST_PROBLEMS);
    end.problems.append(&mut problems);
    let report = (!report.is_empty()).then(|| adopt(&report, &end.root, bundle)).transpose()?;
    Ok(Results { end, report, notebook, fetched })
}

fn append(document: &mut Vec<u8>, part: &[u8]) -> io::Result<()> {
    if document.len() + part.len() > DOCUMENT_LIMIT {
        return Err(wire::violation("it sent a report or a notebook of more than 256 MiB"));
    }
    document.extend(part);
    Ok(())
}

fn parse<T: serde::de::DeserializeOwned>(json: &[u8], what: &str) -> io::Result<T> {
    serde_json::from_slice(json).map_err(|error| {
        wire::violation(format!("its {what} is damaged: {}", text::shorten(&error.to_string(), 200)))
    })
}

/// The report as if it had been made here. Only files that were sent are read for it.
fn adopt(json: &[u8], remote_root: &str, bundle: &Bundle) -> io::Result<Report> {
    let mut report: Report = parse(json, "report")?;
    if report.schema != SCHEMA {
        return Err(wire::violation(format!("its report is in format {}", report.schema)));
    }
    report.gates.clear();
    for place in report.places_mut() {
        let there = Path::new(&place.file);
        let local =
            there.strip_prefix(remote_root).map_or(bundle.here.join(there), |rest| bundle.root.join(rest));
        let local = paths::tidy(&local);
        if !bundle.files.contains_key(&local) {
            continue;
        }
        place.file = text::lossy(local.strip_prefix(&bundle.here).unwrap_or(&local));
    }
    Ok(report)
}
