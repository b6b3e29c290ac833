//! The user's source, with what ran where beside each line.

use std::collections::BTreeMap;

use super::Report;
use super::page::{Block, SourceLine, Tone};
use super::summary::{cells, ending};
use crate::profile::{Place, Site};
use crate::support::text;

/// Lines of source that are shown around each line with a call.
const CONTEXT: u32 = 40;

type Mark<'a> = (&'a Place, (Tone, String));

fn site_marks<'a>(function: &str, site: &'a Site, is_cpu_only: bool) -> impl Iterator<Item = Mark<'a>> {
    let counts = site.counts;
    let why = if is_cpu_only { "not accelerated".to_owned() } else { site.reasons.join("; ") };
    let on_gpu = cells(counts.gpu_calls, counts.gpu_seconds).join(", ");
    let on_cpu = cells(counts.cpu_calls, counts.cpu_seconds).join(", ");
    let kept = cells(counts.kept_calls, counts.kept_seconds).join(", ");
    let why_kept = site.kept_reasons.join("; ");
    let failed = text::count_if_known(counts.failed_calls, "call");
    let marks = [
        counts.has_gpu().then(|| (Tone::Good, format!("GPU: {function}, {on_gpu}"))),
        counts.has_cpu().then(|| (Tone::Caution, format!("CPU: {function}, {on_cpu} ({why})"))),
        counts.has_kept().then(|| (Tone::Plain, format!("kept on the CPU: {function}, {kept} ({why_kept})"))),
        counts.has_failed().then(|| (Tone::Bad, format!("raised: {function}, {failed}"))),
    ];
    marks.into_iter().flatten().map(|mark| (&site.place, mark))
}

/// The worst come first, since a line takes the colour of its first mark.
fn marks(report: &Report) -> Vec<Mark<'_>> {
    let crash = report.exit.place.as_ref().zip(ending(&report.exit).map(|ending| (Tone::Bad, ending)));
    let mut marks = Vec::from_iter(crash);
    marks.extend(report.differences().iter().filter_map(|difference| {
        let words = format!("differs: {}, {}", difference.function, difference.extent.detail);
        Some((difference.place.as_ref()?, (Tone::Bad, words)))
    }));
    for (calls, is_cpu_only) in [(&report.calls, false), (&report.cpu_only, true)] {
        for call in calls {
            marks.extend(call.sites.iter().flat_map(|site| site_marks(&call.function, site, is_cpu_only)));
        }
    }
    marks.extend(report.unchecked.iter().filter_map(|unchecked| {
        let words = format!("not checked: {} ({})", unchecked.function, unchecked.reason);
        Some((unchecked.place.as_ref()?, (Tone::Plain, words)))
    }));
    marks
}

/// One for each file or cell.
pub fn blocks(report: &Report) -> Vec<Block> {
    let unmarked = |number, text| SourceLine { number, text, marks: Vec::new() };
    let mut files: BTreeMap<_, BTreeMap<u32, SourceLine>> = BTreeMap::new();
    for (place, mark) in marks(report) {
        let key = (place.file.clone(), place.cell);
        let around = (1..)
            .zip(report.sources.get(&key).into_iter().flatten())
            .skip(place.line.saturating_sub(CONTEXT + 1) as usize)
            .take_while(|(number, _)| *number <= place.line.saturating_add(CONTEXT));
        let lines = files.entry(key).or_default();
        for (number, text) in around {
            lines.entry(number).or_insert_with(|| unmarked(number, text.clone()));
        }
        let own = || unmarked(place.line, place.text.clone().unwrap_or_default());
        lines.entry(place.line).or_insert_with(own).marks.push(mark);
    }
    let title = |(file, cell): (String, Option<u32>)| {
        cell.map_or_else(|| file.clone(), |cell| format!("{file}, cell {cell}"))
    };
    files.into_iter().map(|(key, lines)| Block::Source(title(key), lines.into_values().collect())).collect()
}
