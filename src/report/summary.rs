//! Puts a report into words: the verdict first, then differences, then fallbacks by time, then GPU calls.

use super::page::{Block, Page, Row, Share, Shown, TestCase, Tone};
use super::{Exit, Report, spark};
use crate::plan::Device;
use crate::profile::{Call, Counts, Origin, Place};
use crate::support::text::{self, count_if_known as calls};

pub const SITES_PER_ROW: usize = 3;

pub fn cells(number: Option<u64>, seconds: Option<f64>) -> Vec<String> {
    vec![calls(number, "call"), seconds.map_or_else(|| "?".to_owned(), text::seconds)]
}

/// As in `2 GPU calls, 1 CPU call`. Kept calls are named only where there are some.
fn where_they_ran(counts: &Counts) -> String {
    let kept = if counts.has_kept() { format!(", {}", kept(counts)) } else { String::new() };
    format!("{}, {}{kept}", calls(counts.gpu_calls, "GPU call"), calls(counts.cpu_calls, "CPU call"))
}

fn kept(counts: &Counts) -> String {
    format!("{} kept on the CPU", counts.kept_calls.unwrap_or_default())
}

/// A row's details for the first `most` of these lines.
pub fn lines<'a>(places: impl IntoIterator<Item = &'a Place>, most: usize) -> Vec<(&'static str, String)> {
    let places = Vec::from_iter(places);
    let line = |place: &&Place| {
        format!("{place}  {}", text::shorten(place.text.as_deref().unwrap_or_default(), 100))
    };
    let more = (places.len() > most)
        .then(|| format!("and {}", text::count((places.len() - most) as u64, "more line")));
    places.iter().take(most).map(line).chain(more).map(|line| ("at", line)).collect()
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
    Row { details, ..Row::new(&call.function, cells) }
}

/// There is nothing for the user to do about these calls, so one line is enough to name.
pub fn kept_row(call: &Call) -> Row {
    let details = [labelled("why", &call.kept_reasons), places(call, Counts::has_kept, 1)].concat();
    Row { details, ..Row::new(&call.function, cells(call.counts.kept_calls, call.counts.kept_seconds)) }
}

pub fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number).map_or_else(|| format!("signal {number}"), str::to_owned)
}

pub fn ending(exit: &Exit) -> Option<String> {
    Some(match (&exit.exception, exit.signal, exit.code) {
        _ if exit.timed_out => "the script reached its time limit, and was stopped".to_owned(),
        _ if exit.out_of_memory => {
            "the script was killed (SIGKILL) while the system was out of memory".to_owned()
        }
        (_, Some(number), _) => format!("the script was ended by {}{}", signal_name(number), at(&exit.place)),
        (Some(exception), _, Some(code @ 1..)) => {
            format!("the script raised {exception} (exit status {code})")
        }
        (_, _, Some(code @ 1..)) => format!("the script exited with status {code}"),
        _ => return None,
    })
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
    fn verdict(&self) -> (Tone, String) {
        if let Some(spark) = self.only_spark() {
            return self.spark_verdict(spark);
        }
        if let Some(verdict) = self.verdict_without_gpu() {
            return verdict;
        }
        let totals = &self.totals;
        let failed = totals
            .failed_calls
            .filter(|number| *number > 0)
            .map(|number| format!(", {}", text::count(number, "failed call")));
        let failed = failed.unwrap_or_default();
        let counts = where_they_ran(totals) + &failed;
        let is_empty = self.calls.is_empty() && !totals.has_gpu() && !totals.has_cpu();
        match (&self.cpu_reason, self.gpu_share()) {
            (Some(reason), _) if is_empty => (Tone::Caution, format!("Ran on the CPU: {reason}")),
            _ if is_empty && totals.gpu_calls.is_none() => {
                (Tone::Caution, "No calls were recorded".to_owned())
            }
            _ if is_empty && !self.folded_calls.is_empty() => {
                (Tone::Caution, "No accelerated calls in your own code".to_owned())
            }
            _ if is_empty && !self.complete => (Tone::Caution, "No accelerated calls were seen".to_owned()),
            _ if is_empty => (Tone::Caution, "No accelerated calls".to_owned()),
            _ if totals.are_all_kept() => {
                let number = calls(totals.kept_calls, "call");
                (Tone::Caution, format!("{number} kept on the CPU, none on the GPU, and no fallback{failed}"))
            }
            _ if totals.gpu_calls == Some(0) => {
                (Tone::Bad, format!("Nothing of yours ran on the GPU: {counts}"))
            }
            (_, Some(share)) => {
                let is_all = share >= 100.0 && !totals.has_cpu() && !totals.has_failed() && self.complete;
                // Rounded down, so that 100% means all of it.
                let share = if share < 1.0 { "under 1".to_owned() } else { share.floor().to_string() };
                (
                    if is_all { Tone::Good } else { Tone::Caution },
                    format!("{counts}; {share}% of the tracked time was on the GPU"),
                )
            }
            _ => (if totals.has_cpu() || !self.complete { Tone::Caution } else { Tone::Good }, counts),
        }
    }

    fn fallback_rows(&self) -> impl Iterator<Item = Row> {
        self.calls.iter().filter(|call| call.fell_back() && call.caused_by.is_none()).map(|cause| {
            let mut row = fallback_row(cause);
            let effects = self.calls.iter().filter(|call| call.caused_by.as_ref() == Some(&cause.function));
            let effects = effects.map(|call| {
                format!(
                    "{}, {}: {}",
                    call.function,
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
        let kept = self.calls.iter().filter(|call| call.counts.has_kept());
        Block::rows("Kept on the CPU", Tone::Plain, kept.map(kept_row))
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
            Row { details, ..Row::new(&call.function, cells) }
        });
        let title = format!("Made by libraries, or inside other calls: {}", where_they_ran(&totals));
        Block::Rows { title, tone: Tone::Plain, rows: rows.collect(), shown: Shown::OnRequest }
    }

    fn blocks(&self) -> Vec<Block> {
        if let Some(spark) = self.only_spark() {
            return self.spark_blocks(spark);
        }
        let failed = self.calls.iter().filter(|call| call.counts.has_failed()).map(|call| Row {
            details: [labelled("why", &call.errors), places(call, Counts::has_failed, SITES_PER_ROW)]
                .concat(),
            ..Row::new(&call.function, vec![calls(call.counts.failed_calls, "call")])
        });
        let cpu_only = self.cpu_only.iter().map(fallback_row);
        let mut on_gpu: Vec<_> = self.calls.iter().filter(|call| call.counts.has_gpu()).collect();
        on_gpu.sort_by(|a, b| {
            b.counts.gpu_seconds.unwrap_or_default().total_cmp(&a.counts.gpu_seconds.unwrap_or_default())
        });
        let mut blocks = vec![
            self.differences_block(),
            self.unchecked_block(),
            Block::rows("Fell back to the CPU", Tone::Caution, self.fallback_rows()),
            Block::rows("Not accelerated", Tone::Caution, cpu_only),
            Block::rows("Raised an exception", Tone::Bad, failed),
            self.kept_block(),
            Block::rows(
                "Ran on the GPU",
                Tone::Good,
                on_gpu.iter().map(|call| {
                    Row::new(&call.function, cells(call.counts.gpu_calls, call.counts.gpu_seconds))
                }),
            ),
            self.folded_block(),
        ];
        blocks.extend(self.time_blocks());
        blocks.extend(super::listing::blocks(self));
        blocks
    }

    fn time_blocks(&self) -> Vec<Block> {
        let Some(time) = self.time else { return Vec::new() };
        let share = |kind, label, seconds| Share { kind, label, seconds };
        let calls = |spent: crate::profile::journal::Spent| {
            [
                share("gpu", "GPU calls", spent.gpu_seconds),
                share("fallback", "CPU fallback", spent.cpu_fallback_seconds),
                share("kept", "kept on the CPU", spent.kept_seconds),
                share("only", "not accelerated", spent.cpu_only_seconds),
            ]
        };
        let wall = [share("startup", "start-up", time.startup_seconds)]
            .into_iter()
            .chain(calls(time.main_thread))
            .chain([share("rest", "the rest", time.other_seconds)]);
        let block = |title: &str, shares: Vec<Share>| {
            Block::Shares(title.to_owned(), shares.into_iter().filter(|share| share.seconds > 0.0).collect())
        };
        vec![block("Wall time", wall.collect()), block("Meanwhile, in workers", calls(time.workers).into())]
    }

    fn remarks(&self) -> Vec<(Tone, &'static str, String)> {
        let mut remarks = Vec::from_iter(self.verification().map(|(tone, words)| (tone, "verify", words)));
        let is_plain_cpu_run =
            self.device == Some(Device::Cpu) && self.command.is_some() && self.spark.is_none();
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
                false => where_they_ran(&counts),
            };
            let details = [
                fallback_row(call).details,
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
        let (mut tone, mut verdict) = self.verdict();
        if let Some(differences) = self.count_of_differences() {
            (tone, verdict) = (Tone::Bad, format!("{differences}; {verdict}"));
        }
        if let Some(ending) = ending(&self.exit) {
            (tone, verdict) = (Tone::Bad, format!("{verdict}; {ending}"));
        }
        Page {
            tone,
            context: context(self),
            blocks: self.blocks(),
            remarks: self.remarks(),
            checks: self.checks(&verdict),
            verdict,
        }
    }
}
