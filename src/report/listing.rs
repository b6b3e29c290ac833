//! The lines of the user's source that a report names, with what ran where beside each, and for how long.

use std::collections::BTreeMap;

use super::Report;
use super::page::{Block, Share, SourceLine, Tone};
use super::summary::cells;
use super::verdict::ending;
use crate::profile::{Origin, Place, Site, as_written};
use crate::support::text;

type Mark<'a> = (&'a Place, (Tone, String));

fn site_marks<'a>(
    report: &Report,
    function: &str,
    site: &'a Site,
    is_cpu_only: bool,
) -> impl Iterator<Item = Mark<'a>> {
    let gpu = report.tense("GPU", "for the GPU");
    let counts = site.counts;
    let why = if is_cpu_only { "not accelerated".to_owned() } else { site.reasons.join("; ") };
    let on_gpu = cells(counts.gpu_calls, counts.gpu_seconds).join(", ");
    let on_cpu = cells(counts.cpu_calls, counts.cpu_seconds).join(", ");
    let kept = cells(counts.kept_calls, counts.kept_seconds).join(", ");
    let why_kept = as_written(&site.kept_reasons).join("; ");
    let how = site.rewritten_as.join("; ");
    let rewritten = cells(counts.rewritten_calls, counts.rewritten_seconds).join(", ");
    let failed = text::count_if_known(counts.failed_calls, "call");
    let marks = [
        counts.has_gpu().then(|| (Tone::Good, format!("{gpu}: {function}, {on_gpu}"))),
        counts.has_cpu().then(|| (Tone::Caution, format!("CPU: {function}, {on_cpu} ({why})"))),
        counts
            .has_rewritten()
            .then(|| (Tone::Good, format!("rewritten: {function}, {rewritten} (as {how})"))),
        (!why_kept.is_empty())
            .then(|| (Tone::Plain, format!("kept on the CPU: {function}, {kept} ({why_kept})"))),
        counts.has_failed().then(|| (Tone::Bad, format!("raised: {function}, {failed}"))),
    ];
    marks.into_iter().flatten().map(|mark| (&site.place, mark))
}

/// The worst come first, since a line takes the colour of its first mark.
fn marks(report: &Report) -> Vec<Mark<'_>> {
    let crash = report.exit.place.as_ref().zip(ending(&report.exit).map(|ending| (Tone::Bad, ending)));
    let mut marks = Vec::from_iter(crash);
    marks.extend(report.changes.iter().map(|change| {
        (
            &change.place,
            (Tone::Caution, format!("{}, {}. {}", change.what, text::seconds(change.seconds), change.advice)),
        )
    }));
    marks.extend(report.differences().iter().filter_map(|difference| {
        let words = format!(
            "differs: {}, {}",
            report.name_at(&difference.function, difference.place.as_ref()),
            difference.extent.detail
        );
        Some((difference.place.as_ref()?, (Tone::Bad, words)))
    }));
    for (calls, is_cpu_only) in [(&report.calls, false), (&report.cpu_only, true)] {
        for call in calls {
            marks
                .extend(call.sites.iter().flat_map(|site| site_marks(report, &call.name, site, is_cpu_only)));
        }
    }
    marks.extend(report.unchecked.iter().filter_map(|unchecked| {
        let words = format!("not checked: {} ({})", unchecked.function, unchecked.reason);
        Some((unchecked.place.as_ref()?, (Tone::Plain, words)))
    }));
    marks
}

/// Each line's time, in the colours of the wall time.
fn shares(report: &Report) -> Vec<(&Place, Share)> {
    let mut shares = Vec::new();
    let calls = report.calls.iter().chain(&report.folded_calls).filter(|call| call.origin != Origin::Nested);
    for Site { place, counts, .. } in calls.flat_map(|call| &call.sites) {
        let parts = [
            ("gpu", "GPU", counts.gpu_seconds),
            ("fallback", "CPU fallback", counts.cpu_seconds),
            ("kept", "kept on the CPU", counts.kept_seconds),
        ];
        shares.extend(
            parts.map(|(kind, label, seconds)| (place, Share::new(kind, label, seconds.unwrap_or_default()))),
        );
    }
    for Site { place, counts, .. } in report.cpu_only.iter().flat_map(|call| &call.sites) {
        shares.push((place, Share::new("only", "not accelerated", counts.cpu_seconds.unwrap_or_default())));
    }
    let sampled = report.rest.iter();
    shares.extend(
        sampled.filter_map(|one| Some((one.place.as_ref()?, Share::new("rest", one.label(), one.seconds)))),
    );
    shares.retain(|(_, share)| share.seconds > 0.0);
    shares
}

/// One for each file or cell.
pub fn blocks(report: &Report) -> Vec<Block> {
    let mut files: BTreeMap<_, BTreeMap<u32, SourceLine>> = BTreeMap::new();
    let marks = marks(report).into_iter().map(|(place, mark)| (place, Some(mark), None));
    for (place, mark, share) in
        marks.chain(shares(report).into_iter().map(|(place, share)| (place, None, Some(share))))
    {
        let line = files
            .entry((place.file.clone(), place.cell))
            .or_default()
            .entry(place.line)
            .or_insert_with(|| {
                let text = place.text.clone().unwrap_or_default();
                SourceLine { number: place.line, text, marks: Vec::new(), shares: Vec::new(), fraction: 0.0 }
            });
        line.marks.extend(mark);
        line.shares.extend(share);
    }
    let seconds = |line: &SourceLine| line.shares.iter().map(|share| share.seconds).sum::<f64>();
    let longest = files.values().flat_map(BTreeMap::values).map(seconds).fold(f64::MIN_POSITIVE, f64::max);
    files
        .values_mut()
        .flat_map(BTreeMap::values_mut)
        .for_each(|line| line.fraction = seconds(line) / longest);
    let title = |(file, cell): (String, Option<u32>)| match cell {
        Some(cell) if file.is_empty() => format!("Cell {cell}"),
        Some(cell) => format!("{file}, cell {cell}"),
        None => file,
    };
    files.into_iter().map(|(key, lines)| Block::Source(title(key), lines.into_values().collect())).collect()
}
