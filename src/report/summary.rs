//! Puts a report into words: the verdict, what to change, fallbacks by time, and then GPU calls.

use std::collections::BTreeMap;

use super::page::{Block, Page, Row, Shown, TestCase, Tone};
use super::verdict::{ending, kept, where_they_ran};
use super::{Report, spark};
use crate::plan::Device;
use crate::profile::{Call, Counts, Origin, Place, as_written};
use crate::support::text::{self, count_if_known as calls};

pub const SITES_PER_ROW: usize = 3;
/// A reason is said once, at the top, where so many rows share it.
const ROWS_THAT_SHARE: usize = 3;

pub fn cells(number: Option<u64>, seconds: Option<f64>) -> Vec<String> {
    vec![calls(number, "call"), seconds.map_or_else(|| "?".to_owned(), text::seconds)]
}

/// A row's details for the first `most` of these lines.
pub fn lines<'a>(places: impl IntoIterator<Item = &'a Place>, most: usize) -> Vec<(&'static str, String)> {
    let places = Vec::from_iter(places);
    let line = |place: &&Place| {
        format!("{place}  {}", text::shorten(place.text.as_deref().unwrap_or_default(), 100))
    };
    let more = (places.len() > most).then(|| ("and", text::count((places.len() - most) as u64, "more line")));
    places.iter().take(most).map(|place| ("at", line(place))).chain(more).collect()
}

fn places(call: &Call, counts: fn(&Counts) -> bool, most: usize) -> Vec<(&'static str, String)> {
    lines(call.sites.iter().filter(|site| counts(&site.counts)).map(|site| &site.place), most)
}

/// The end of a sentence, where the place is known.
pub fn at(place: &Option<Place>) -> String {
    place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default()
}

pub fn labelled(label: &'static str, texts: &[String]) -> Vec<(&'static str, String)> {
    texts.iter().map(|text| (label, text.clone())).collect()
}

pub fn fallback_row(call: &Call) -> Row {
    let details = [
        labelled("why", &call.reasons),
        places(call, Counts::has_cpu, SITES_PER_ROW),
        labelled("try", &call.advice),
    ]
    .concat();
    let cells = match spark::is_operator(call) {
        true => vec![spark::operators(call.counts.cpu_calls, ""), String::new()],
        false => cells(call.counts.cpu_calls, call.counts.cpu_seconds),
    };
    Row { details, ..Row::new(&call.name, cells) }
}

/// Takes the reason that most of a block's rows give out of them, and returns it with their number.
fn take_shared_reason(block: &mut Block) -> Option<(usize, String)> {
    let Block::Rows { rows, .. } = block else { return None };
    let cause = |why: &str| why.trim_start_matches("the GPU raised ").to_owned();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let details = rows.iter().flat_map(|row| &row.details);
    details
        .filter(|(label, _)| *label == "why")
        .for_each(|(_, why)| *counts.entry(cause(why)).or_default() += 1);
    let (reason, number) = counts.into_iter().max_by_key(|(_, number)| *number)?;
    (number >= ROWS_THAT_SHARE).then(|| {
        rows.iter_mut()
            .for_each(|row| row.details.retain(|(label, text)| *label != "why" || cause(text) != reason));
        (number, reason)
    })
}

/// There is nothing for the user to do about these calls, so one line is enough to name.
pub fn kept_row(call: &Call) -> Row {
    let kept = call.sites.iter().filter(|site| !as_written(&site.kept_reasons).is_empty());
    let details =
        [labelled("why", &as_written(&call.kept_reasons)), lines(kept.map(|site| &site.place), 1)].concat();
    Row { details, ..Row::new(&call.name, cells(call.counts.kept_calls, call.counts.kept_seconds)) }
}

/// The machine and the software, in a line.
pub fn context(report: &Report) -> Vec<String> {
    let gpu = report.gpus.first().map(|gpu| match report.gpus.len() {
        1 => gpu.to_string(),
        count => format!("{gpu} (of {count} GPUs)"),
    });
    let release =
        report.release.as_ref().zip(report.cuda).map(|(release, cuda)| format!("RAPIDS {release} ({cuda})"));
    let parts: Vec<_> = gpu
        .into_iter()
        .chain(release)
        .chain(report.accelerators.iter().map(ToString::to_string))
        .chain((report.stock == Some(true)).then(|| "as it comes (--stock)".to_owned()))
        .chain(report.left_off.iter().map(|off| format!("{off} off, since the last run had no large call")))
        .chain(report.spark_context())
        .collect();
    if parts.is_empty() { Vec::new() } else { vec![parts.join(", ")] }
}

impl Report {
    fn fallback_rows(&self) -> impl Iterator<Item = Row> {
        self.calls.iter().filter(|call| call.fell_back() && call.caused_by.is_none()).map(|cause| {
            let mut row = fallback_row(cause);
            let effects = self.calls.iter().filter(|call| call.caused_by.as_ref() == Some(&cause.function));
            let effects = effects.map(|call| {
                format!(
                    "{}, {}: {}",
                    call.name,
                    cells(call.counts.cpu_calls, call.counts.cpu_seconds).join(", "),
                    call.reasons.join("; ")
                )
            });
            row.details.extend(effects.map(|effect| ("so", effect)));
            row
        })
    }

    pub fn kept_block(&self) -> Block {
        if self.is_fastest() {
            return self.kept_by_reason();
        }
        let kept = self.calls.iter().filter(|call| call.was_kept_as_written());
        Block::rows(
            self.tense("Kept on the CPU", "Would be kept on the CPU"),
            Tone::Plain,
            kept.map(kept_row),
        )
    }

    fn rewritten_block(&self) -> Block {
        let row = |call: &Call| Row {
            details: [labelled("as", &call.rewritten_as), places(call, Counts::has_rewritten, 1)].concat(),
            ..Row::new(&call.name, cells(call.counts.rewritten_calls, call.counts.rewritten_seconds))
        };
        let rewritten = self.calls.iter().filter(|call| call.counts.has_rewritten());
        Block::rows(self.tense("Rewritten", "Would be rewritten"), Tone::Good, rewritten.map(row))
    }

    fn folded_block(&self) -> Block {
        let totals = Counts::total(&self.folded_calls);
        let rows = self.folded_calls.iter().map(|call| {
            let origin = if call.origin == Origin::Nested { "inside another call" } else { "by a library" };
            let mut cells =
                vec![calls(call.counts.gpu_calls, "GPU call"), calls(call.counts.cpu_calls, "CPU call")];
            cells.extend(totals.has_kept().then(|| kept(&call.counts)));
            cells.push(origin.to_owned());
            let details = [labelled("why", &call.reasons), labelled("why", &call.kept_reasons)].concat();
            Row { details, ..Row::new(&call.name, cells) }
        });
        let title = format!("Made by libraries, or inside other calls: {}", where_they_ran(&totals));
        Block::Rows { title, tone: Tone::Plain, rows: rows.collect(), shown: Shown::OnRequest }
    }

    fn gpu_blocks(&self) -> [Block; 2] {
        let mut on_gpu: Vec<_> = self.calls.iter().filter(|call| call.counts.has_gpu()).collect();
        on_gpu.sort_by(|a, b| {
            b.counts.gpu_seconds.unwrap_or_default().total_cmp(&a.counts.gpu_seconds.unwrap_or_default())
        });
        let row = |call: &Call| {
            let mut cells = cells(call.counts.gpu_calls, call.counts.gpu_seconds);
            cells.extend(
                call.counts
                    .likely_gpu_seconds
                    .into_iter()
                    .flat_map(|likely| ["→".to_owned(), text::seconds(likely)]),
            );
            Row::new(&call.name, cells)
        };
        let is_open = |call: &&Call| self.forecast.is_some() && call.accelerator.data_decides();
        let (open, certain): (Vec<_>, Vec<_>) = on_gpu.into_iter().partition(is_open);
        [
            Block::rows(
                self.tense("Ran on the GPU", "Would run on the GPU"),
                Tone::Good,
                certain.into_iter().map(row),
            ),
            Block::rows("Should run on the GPU, if the data allows", Tone::Good, open.into_iter().map(row)),
        ]
    }

    /// `causes` gains each reason that many rows share.
    fn blocks(&self, causes: &mut Vec<String>) -> Vec<Block> {
        if let Some(spark) = self.only_spark() {
            return self.spark_blocks(spark);
        }
        let title = self.tense("Fell back to the CPU", "Would fall back to the CPU");
        let (mut fallbacks, mut kept) =
            (Block::rows(title, Tone::Caution, self.fallback_rows()), self.kept_block());
        for (block, happened) in [
            (&mut fallbacks, self.tense("fell back", "would fall back")),
            (&mut kept, self.tense("were kept on the CPU", "would be kept on the CPU")),
        ] {
            let shared = take_shared_reason(block);
            causes.extend(
                shared.map(|(rows, why)| format!("{rows} functions {happened} for one reason: {why}")),
            );
        }
        let failed = self.calls.iter().filter(|call| call.counts.has_failed()).map(|call| Row {
            details: [labelled("why", &call.errors), places(call, Counts::has_failed, SITES_PER_ROW)]
                .concat(),
            ..Row::new(&call.name, vec![calls(call.counts.failed_calls, "call")])
        });
        let cpu_only = self.cpu_only.iter().map(fallback_row);
        let mut blocks = vec![
            self.differences_block(),
            self.unchecked_block(),
            self.changes_block(),
            fallbacks,
            Block::rows("Not accelerated", Tone::Caution, cpu_only),
            Block::rows("Raised an exception", Tone::Bad, failed),
            kept,
            self.rewritten_block(),
        ];
        blocks.extend(self.gpu_blocks());
        blocks.push(self.folded_block());
        blocks.extend(self.time_blocks());
        blocks.extend(super::listing::blocks(self));
        blocks
    }

    fn remarks(&self) -> Vec<(Tone, &'static str, String)> {
        let mut remarks = Vec::from_iter(self.verification().map(|(tone, words)| (tone, "verify", words)));
        let is_plain_cpu_run = self.device == Some(Device::Cpu)
            && self.command.is_some()
            && self.spark.is_none()
            && self.forecast.is_none();
        remarks.extend(
            self.gaps
                .iter()
                .filter(|_| !is_plain_cpu_run)
                .map(|gap| (Tone::Caution, "incomplete", gap.clone())),
        );
        remarks.extend(self.shadowed.iter().filter(|change| change.is_major()).map(|change| {
            (Tone::Caution, "warning", format!("this run used {change}, which can change results"))
        }));
        remarks.extend(self.note_on_speed().map(|note| (Tone::Plain, "note", note)));
        remarks.extend(self.notes.iter().map(|note| (Tone::Plain, "note", note.clone())));
        remarks.extend(self.gates.iter().map(|verdict| {
            let (tone, label) =
                if verdict.passed { (Tone::Good, "gate passed") } else { (Tone::Bad, "gate failed") };
            (tone, label, format!("--{}: {}", verdict.gate, verdict.message))
        }));
        remarks
    }

    /// Only the script, a difference and the gates can fail, as only they decide the exit status.
    fn checks(&self, verdict: &str) -> Vec<TestCase> {
        let script = TestCase {
            seconds: self.wall_seconds,
            output: verdict.to_owned(),
            ..TestCase::new("accelrun", "script", ending(&self.exit))
        };
        let gates = self.gates.iter().map(|gate| TestCase {
            output: gate.message.clone(),
            ..TestCase::new("accelrun.gates", &gate.gate, (!gate.passed).then(|| gate.message.clone()))
        });
        let calls = self.calls.iter().map(|call| {
            let counts = call.counts;
            let head = match spark::is_operator(call) {
                true => spark::counts(&counts),
                false => self.tense("", "forecast: ").to_owned() + &where_they_ran(&counts),
            };
            let details = [
                fallback_row(call).details,
                labelled("rewritten as", &call.rewritten_as),
                labelled("kept", &call.kept_reasons),
                places(call, Counts::has_kept, 1),
            ];
            let details = details.concat().into_iter().map(|(label, text)| format!("{label}: {text}"));
            TestCase {
                seconds: counts.seconds(),
                output: std::iter::once(head).chain(details).collect::<Vec<_>>().join("; "),
                ..TestCase::new("accelrun.calls", &call.function, None)
            }
        });
        std::iter::once(script).chain(self.verify_cases()).chain(gates).chain(calls).collect()
    }

    pub fn page(&self) -> Page {
        let (mut tone, mut verdict, counts) = self.verdict();
        if let Some(differences) = self.count_of_differences() {
            (tone, verdict) = (Tone::Bad, format!("{differences}; {verdict}"));
        }
        if let Some(ending) = ending(&self.exit) {
            (tone, verdict) = (Tone::Bad, format!("{verdict}; {ending}"));
        }
        let checks =
            self.checks(&counts.iter().fold(verdict.clone(), |all, counts| format!("{all}; {counts}")));
        let mut lead = Vec::from_iter(counts);
        let blocks = self.blocks(&mut lead);
        Page {
            tone,
            lead,
            context: self.forecast.as_ref().map_or_else(|| context(self), |forecast| forecast.context(self)),
            blocks,
            remarks: self.remarks(),
            checks,
            verdict,
        }
    }
}
