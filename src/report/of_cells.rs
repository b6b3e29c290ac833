//! The report of a live kernel's cell, or of all its cells so far, in the forms that Jupyter shows.

use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use super::locate::Locator;
use super::output::{Outputs, Stdout};
use super::page::Tone;
use super::render::html;
use super::render::terminal::Terminal;
use super::{Circumstances, Report};
use crate::config::options::OutputOptions;
use crate::plan::Device;
use crate::profile::{cells, journal};
use crate::support::ui;

const PLAIN_WIDTH: usize = 100;

/// What `notebooks/reports.py` asks for.
#[derive(Deserialize)]
struct Asked {
    folder: PathBuf,
    /// For one cell, a folder with the journals as they were before it.
    earlier: Option<PathBuf>,
    /// The time of the cell, or of all cells. Idle time is no part of it.
    seconds: f64,
    verifies: bool,
    circumstances: Circumstances,
}

fn report(asked: Asked) -> Report {
    let Asked { folder, earlier, seconds, verifies, circumstances } = asked;
    let mut journal = journal::read_so_far(&folder, earlier.as_deref());
    let mut cells = cells::read(&folder);
    cells.values_mut().for_each(|cell| cell.notebook.clear());
    let mut locator = Locator::new(None, cells);
    let has_calls = circumstances.records_calls;
    let (mut report, findings) = Report::located(circumstances, &mut journal, &mut locator);
    report.whose_time = Some(if earlier.is_some() { "the cell's" } else { "the cells'" });
    report.wall_seconds = Some(seconds);
    report.time = has_calls.then(|| super::Time::of_run(seconds, 0.0, &mut journal));
    report.accelerators.retain(|used| {
        report
            .calls
            .iter()
            .chain(&report.folded_calls)
            .any(|call| call.accelerator.accelerator() == Some(*used))
    });
    if verifies || !findings.differences.is_empty() {
        report.add_findings(findings);
    }
    if earlier.is_none() {
        report.add_crashes(std::mem::take(&mut journal.crashes), &[], &mut locator);
    }
    if !has_calls {
        let is_on_cpu = report.device == Some(Device::Cpu);
        report.add_gap(if is_on_cpu { "calls are not recorded on the CPU" } else { "--no-profile is set" });
    }
    report.complete_from(journal, locator);
    report
}

/// Prints one output of a cell, as JSON. `files` also get the report.
pub fn answer(question: impl Read, files: &OutputOptions) -> Result<()> {
    let asked: Asked = serde_json::from_reader(question)?;
    let (outputs, is_of_a_cell) =
        (Outputs::check(files, Stdout::UsedByScript, &[])?, asked.earlier.is_some());
    let report = report(asked);
    outputs.save(&report, &report.page())?;
    let page = report.with_values().page();
    let whole = Terminal { width: PLAIN_WIDTH, everything: !is_of_a_cell }.render(&page);
    let whole = anstream::adapter::strip_str(whole.trim_end()).to_string();
    let needs_reading = !is_of_a_cell || page.remarks.iter().any(|(tone, ..)| *tone == Tone::Bad);
    let line = format!("accelrun: {}", report.in_one_line().unwrap_or_else(|| page.verdict.clone()));
    let html = html::render_for_a_cell(&page, &line, needs_reading)?;
    let plain = if needs_reading { whole } else { line };
    Ok(ui::answer(&serde_json::json!({ "text/plain": plain, "text/html": html }).to_string())?)
}
