//! The user's source, with what ran where beside each line.

use std::collections::BTreeMap;

use super::Report;
use super::page::{Block, SourceLine, Tone};
use super::summary::cells;
use crate::profile::Site;
use crate::support::text;

/// Lines of source that are shown around each line with a call.
const CONTEXT: u32 = 40;

fn marks(function: &str, site: &Site, is_cpu_only: bool) -> impl Iterator<Item = (Tone, String)> {
    let counts = site.counts;
    let why = if is_cpu_only { "not accelerated".to_owned() } else { site.reasons.join("; ") };
    let on_gpu = cells(counts.gpu_calls, counts.gpu_seconds).join(", ");
    let on_cpu = cells(counts.cpu_calls, counts.cpu_seconds).join(", ");
    let failed = text::count_if_known(counts.failed_calls, "call");
    let marks = [
        counts.has_gpu().then(|| (Tone::Good, format!("GPU: {function}, {on_gpu}"))),
        counts.has_cpu().then(|| (Tone::Caution, format!("CPU: {function}, {on_cpu} ({why})"))),
        counts.has_failed().then(|| (Tone::Bad, format!("raised: {function}, {failed}"))),
    ];
    marks.into_iter().flatten()
}

/// One for each file or cell.
pub fn blocks(report: &Report) -> Vec<Block> {
    let unmarked = |number, text| SourceLine { number, text, marks: Vec::new() };
    let mut files: BTreeMap<_, BTreeMap<u32, SourceLine>> = BTreeMap::new();
    for (calls, is_cpu_only) in [(&report.calls, false), (&report.cpu_only, true)] {
        for (call, site) in calls.iter().flat_map(|call| call.sites.iter().map(move |site| (call, site))) {
            let key = (site.file.clone(), site.cell);
            let around = (1..)
                .zip(report.sources.get(&key).into_iter().flatten())
                .skip(site.line.saturating_sub(CONTEXT + 1) as usize)
                .take_while(|(number, _)| *number <= site.line.saturating_add(CONTEXT));
            let lines = files.entry(key).or_default();
            for (number, text) in around {
                lines.entry(number).or_insert_with(|| unmarked(number, text.clone()));
            }
            let own = || unmarked(site.line, site.text.clone().unwrap_or_default());
            lines.entry(site.line).or_insert_with(own).marks.extend(marks(&call.function, site, is_cpu_only));
        }
    }
    let title = |(file, cell): (String, Option<u32>)| {
        cell.map_or_else(|| file.clone(), |cell| format!("{file}, cell {cell}"))
    };
    files.into_iter().map(|(key, lines)| Block::Source(title(key), lines.into_values().collect())).collect()
}
