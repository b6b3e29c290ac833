//! Finds upstream's profile tables in any log, and adds them up. The same pass serves Spark's lines.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use regex::bytes::Regex;

pub use super::lines::decoded;
use super::spark::driver::{self, DriverLog};
use super::spark::unpack::DAMAGE;
use super::tables::{Kind, Table, discount_gpu};
use super::{Call, Counts, Engine, Profile, Tally, add_distinct, lines};
use crate::support::text;

const CUML_TITLE: &str = "cuml.accel profile";
const CUDF_TITLE: &str = "Total time elapsed";
const CUML_LOG: &str = "[cuml.accel] ";
const NO_GPU: &str = "Failed to check cudaDevAttrConcurrentManagedAccess";
/// How many `srun` tasks may be in the middle of a table at once.
const MOST_STREAMS: usize = 1024;
/// UTF-8 as Windows PowerShell reads it, through code page 437, before it saves it as UTF-16.
const MANGLED: [(&str, &str); 10] = [
    ("Γöé", "│"),
    ("Γöâ", "┃"),
    ("ΓöÅ", "┏"),
    ("Γöí", "┡"),
    ("Γö£", "├"),
    ("Γöö", "└"),
    ("ΓöÇ", "─"),
    ("Γöü", "━"),
    ("ΓÇª", "…"),
    ("┬╡", "µ"),
];

#[derive(Default)]
struct Tables {
    /// By the label that `srun --label` gives each task's lines.
    open: BTreeMap<Option<u32>, Table>,
    without_gpu: BTreeSet<(Option<u32>, Engine)>,
    calls: Tally,
    /// The rows of line profiles, which serve where cuDF has no table of functions.
    lines: Tally,
    /// What `cuml.accel -v` logs. Unlike the table, it includes workers.
    logged: Tally,
    totals: BTreeMap<Engine, Counts>,
    found: bool,
    profile: Profile,
}

/// Each is None when the log holds nothing of its kind.
pub struct Found {
    pub tables: Option<Profile>,
    pub spark: Option<DriverLog>,
}

#[derive(Default)]
struct Readers {
    tables: Tables,
    spark: DriverLog,
}

impl lines::Reader for Readers {
    fn is_attentive(&self) -> bool {
        self.tables.is_attentive()
    }

    fn line(&mut self, line: &str) {
        if line == DAMAGE.trim() {
            let gap = "the compressed log is cut short or damaged";
            self.tables.gap(gap);
            add_distinct(&mut self.spark.gaps, [gap.to_owned()]);
        }
        self.tables.line(line);
        self.spark.line(line);
    }
}

pub fn scan(input: impl Read) -> io::Result<Found> {
    let signs = ["cuml.accel", CUDF_TITLE, NO_GPU, DAMAGE.trim()].into_iter().chain(driver::SIGNS);
    let signs =
        Regex::new(&signs.map(regex::escape).collect::<Vec<_>>().join("|")).map_err(io::Error::other)?;
    let mut readers = Readers::default();
    lines::scan(input, &signs, &mut readers)?;
    Ok(Found { tables: readers.tables.finish(), spark: readers.spark.finish() })
}

/// None when the log holds nothing of upstream's.
pub fn read(input: impl Read) -> io::Result<Option<Profile>> {
    Ok(scan(input)?.tables)
}

/// The number in `12: text`, which may follow a timestamp.
fn task_label(line: &str) -> Option<u32> {
    line.split_whitespace()
        .take(3)
        .take_while(|word| word.contains(|c: char| c.is_ascii_digit()))
        .find_map(|word| word.strip_suffix(':')?.parse().ok())
}

impl lines::Reader for Tables {
    fn is_attentive(&self) -> bool {
        !self.open.is_empty()
    }

    fn line(&mut self, line: &str) {
        let repaired = line.contains('Γ').then(|| {
            MANGLED.iter().fold(line.to_owned(), |line, (mangled, meant)| line.replace(mangled, meant))
        });
        let line = repaired.as_deref().unwrap_or(line);
        let mut task = task_label(line);
        if line.contains(NO_GPU) && self.without_gpu.len() < MOST_STREAMS {
            self.without_gpu
                .insert((task, if line.contains(CUML_LOG) { Engine::Cuml } else { Engine::Cudf }));
        } else if let Some((_, message)) = line.split_once(CUML_LOG) {
            self.log_line(message.trim());
        } else if line.trim_end().ends_with("cuml.accel line profile") {
            self.found = true;
        } else if line.trim_end().ends_with(CUML_TITLE) || line.contains(CUDF_TITLE) {
            self.close(task);
            if self.open.len() < MOST_STREAMS {
                self.open.insert(
                    task,
                    Table::new(if line.contains(CUDF_TITLE) { Kind::CudfLines } else { Kind::Cuml }),
                );
            }
        } else {
            // The title joined a last line of output that looked like a label, as in `3: done`.
            if task.is_none() && !self.open.contains_key(&None) && self.open.len() == 1 {
                task = self.open.keys().next().copied().flatten();
            }
            if self.open.get_mut(&task).is_some_and(|table| (table.feed(line), table.is_over()).1) {
                self.close(task);
            }
        }
    }
}

impl Tables {
    fn log_line(&mut self, message: &str) {
        let Some((function, event)) = message.strip_prefix('`').and_then(|rest| rest.split_once("` ")) else {
            return;
        };
        let counts = |gpu, cpu| Counts { gpu_calls: Some(gpu), cpu_calls: Some(cpu), ..Counts::default() };
        let (counts, reason) = match (event, event.strip_prefix("falling back to CPU: ")) {
            ("ran on GPU", _) => (counts(1, 0), None),
            ("ran on CPU", _) => (counts(0, 1), None),
            (_, Some(reason)) => (counts(0, 0), Some(text::shorten(reason, 300))),
            _ => return,
        };
        self.found = true;
        self.logged.add(Call {
            function: text::shorten(function, 200),
            counts,
            reasons: reason.into_iter().collect(),
            ..Call::default()
        });
    }

    fn gap(&mut self, gap: &str) {
        add_distinct(&mut self.profile.gaps, [gap.to_owned()]);
    }

    fn close(&mut self, task: Option<u32>) {
        let Some(mut table) = self.open.remove(&task) else { return };
        // Other programs print cuDF's title too.
        if table.kind == Kind::CudfLines && table.rows.is_empty() {
            return;
        }
        self.found = true;
        if !table.is_whole() {
            self.gap("a table is cut short");
        }
        table.apply_list();
        let (engine, mut totals) = (table.engine(), table.totals());
        if self.without_gpu.remove(&(task, engine)) {
            self.profile.lacked_gpu = true;
            if engine == Engine::Cudf && totals.has_gpu() {
                self.gap("with no GPU, cuDF's table counts look-ups as GPU calls, and leaves out the CPU work behind them");
            }
            table
                .rows
                .iter_mut()
                .map(|row| &mut row.counts)
                .chain([&mut totals])
                .for_each(|counts| discount_gpu(engine, counts));
        }
        let tally = if table.kind == Kind::CudfLines { &mut self.lines } else { &mut self.calls };
        table.rows.drain(..).for_each(|row| tally.add(row));
        if table.kind != Kind::CudfLines {
            self.totals.entry(engine).and_modify(|sum| *sum = sum.plus(totals)).or_insert(totals);
        }
    }

    fn finish(mut self) -> Option<Profile> {
        while let Some(task) = self.open.keys().next().copied() {
            self.close(task);
        }
        let mut calls = std::mem::take(&mut self.calls.calls);
        let number = |counts: Counts| {
            counts.gpu_calls.unwrap_or_default().saturating_add(counts.cpu_calls.unwrap_or_default())
        };
        let logged = Counts::total(&self.logged.calls);
        if number(logged) > self.totals.get(&Engine::Cuml).copied().map_or(0, number) {
            calls.retain(|call| call.accelerator != Engine::Cuml);
            calls.append(&mut self.logged.calls);
            if self.totals.insert(Engine::Cuml, logged).is_none() {
                self.gap("the log has no table, so the run may have been cut short");
            }
            self.profile.notes.push(
                "the counts are from cuml.accel's log lines, which include workers and have no times"
                    .to_owned(),
            );
        } else if !self.totals.is_empty() {
            self.profile.notes.push(
                "upstream's tables leave out worker processes, and cuML's counts a call that raised"
                    .to_owned(),
            );
        }
        let has_only_lines = !self.totals.contains_key(&Engine::Cudf) && !self.lines.calls.is_empty();
        if has_only_lines {
            self.totals.insert(Engine::Cudf, Counts::total(&self.lines.calls));
            calls.append(&mut self.lines.calls);
        }
        if self.totals.is_empty() || has_only_lines {
            self.gap("a line profile names no functions and counts no calls: use --profile");
        } else if calls.is_empty() {
            self.gap("the table is empty, as it also is when every call was made in a worker process");
        }
        if self.totals.len() > 1 {
            self.profile.notes.push(
                "pandas calls inside an estimator's are in both tables, and so are timed twice".to_owned(),
            );
        }
        if self.calls.overflowed || self.logged.overflowed {
            self.gap("the log has more functions than a report holds");
        }
        let totals = self.totals.into_values().reduce(Counts::plus).unwrap_or_default();
        self.found.then_some(Profile { calls, totals: Some(totals), ..self.profile })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::data;

    fn profile(log: &str) -> Profile {
        read(decoded(log.as_bytes())).unwrap().unwrap()
    }

    fn capture(name: &str) -> String {
        data(&format!("profiles/{name}.txt"))
    }

    fn calls(profile: &Profile) -> (Option<u64>, Option<u64>) {
        profile.totals.map(|totals| (totals.gpu_calls, totals.cpu_calls)).unwrap()
    }

    #[test]
    fn every_capture_gives_its_counts() {
        for (name, gpu, cpu, is_complete) in [
            ("both-mixed", 54, 31, true),
            ("cudf-frames", 7, 3, true),
            ("cudf-frames-200-columns", 7, 3, true),
            ("cudf-hidden-gpu", 0, 10, true),
            ("cuml-ascii", 0, 1, true),
            ("cuml-ending-raise", 1, 1, true),
            ("cuml-estimators", 5, 1, true),
            ("cuml-hidden-gpu", 0, 0, true),
            ("cuml-line-profile", 5, 1, true),
            ("cuml-mixed", 4, 4, true),
            ("cuml-mixed-200-columns", 4, 4, true),
            ("cuml-mixed-40-columns", 4, 4, true),
            ("cuml-mixed-colour", 4, 4, true),
            ("cuml-no-calls", 0, 0, false),
            ("cuml-workers", 0, 0, false),
            ("cuml-workers-verbose", 8, 8, true),
        ] {
            let profile = profile(&capture(name));
            assert_eq!(
                (calls(&profile), profile.gaps.is_empty()),
                ((Some(gpu), Some(cpu)), is_complete),
                "{name}"
            );
        }
        let by_line = profile(&capture("cudf-line-profile"));
        assert_eq!((calls(&by_line), by_line.calls.len(), by_line.gaps.len()), ((None, None), 4, 1));
        assert_eq!(profile(&capture("cuml-hidden-gpu")).totals.unwrap().failed_calls, Some(1));
    }

    #[test]
    fn a_cut_cell_is_unknown_and_cut_names_stay_apart() {
        let mixed = profile(&capture("cuml-mixed"));
        assert_eq!((mixed.calls[1].counts.gpu_seconds, mixed.totals.unwrap().cpu_seconds), (None, None));
        let frames = profile(&capture("cudf-frames"));
        assert_eq!(frames.calls.iter().filter(|call| call.function == "DataFra…").count(), 5);
        assert_eq!(frames.calls[9].function, "DataFrame.to_html");
    }

    #[test]
    fn a_wrapped_reason_is_joined_and_later_output_is_not() {
        let trimmed: String =
            capture("cuml-mixed-40-columns").lines().map(|line| line.trim_end().to_owned() + "\n").collect();
        for log in [capture("cuml-mixed-40-columns"), trimmed] {
            let calls = profile(&(log + "bye\n")).calls;
            assert_eq!(calls[0].reasons, ["`metric='chebyshev'` is not supported"]);
            assert_eq!(
                (&calls[4].function[..], &calls[4].reasons[0][..]),
                ("RandomForestClassifier.predict", "Estimator not fit on GPU")
            );
        }
    }

    #[test]
    fn prefixes_and_encodings_change_nothing() {
        for name in ["both-mixed", "cuml-ascii", "cuml-mixed-40-columns", "cuml-mixed-colour"] {
            let log = capture(name);
            let prefixed = |prefix: &dyn Fn(usize) -> String| {
                log.lines()
                    .enumerate()
                    .map(|(at, line)| format!("{}{line}\n", prefix(at)))
                    .collect::<String>()
            };
            let utf16 = |text: &str| {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
            };
            for variant in [
                format!("\u{feff}{}", log.replace('\n', "\r\n")).into_bytes(),
                utf16(&log),
                log.replace("  ", " \u{a0}").into_bytes(),
                prefixed(&|at| format!("2026-12-25T03:35:{at:02}.1234567Z ")).into_bytes(),
                prefixed(&|at| format!("job | [{}.5s] ", at * 7)).into_bytes(),
                prefixed(&|_| " 12: ".to_owned()).into_bytes(),
                format!("{}{log}", "x".repeat(1 << 20)).into_bytes(),
            ] {
                assert_eq!(
                    read(decoded(&variant[..])).unwrap().unwrap().calls,
                    profile(&log).calls,
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn interleaved_tasks_add_up() {
        let log: String =
            capture("cuml-estimators").lines().map(|line| format!("0: {line}\n1: {line}\n")).collect();
        let profile = profile(&log);
        assert_eq!((calls(&profile), profile.calls.len(), profile.gaps.len()), ((Some(10), Some(2)), 5, 0));
    }

    #[test]
    fn a_table_cut_anywhere_is_incomplete() {
        for name in ["cuml-estimators", "cudf-frames"] {
            let log = capture(name);
            for (end, _) in log[..log.find('└').unwrap()].char_indices() {
                assert!(
                    read(&log.as_bytes()[..end]).unwrap().is_none_or(|profile| !profile.gaps.is_empty()),
                    "{name} cut at {end}"
                );
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_damage_panics(edits in proptest::collection::vec((0usize..6000, 0usize..40, "(│|\\||\n|…|\\* |- |9{20}|1: |\\PC){0,4}"), 0..12)) {
            let mut log = capture("both-mixed").into_bytes();
            for (at, length, text) in edits {
                log.splice(at.min(log.len())..(at + length).min(log.len()), text.bytes());
            }
            read(&log[..]).unwrap();
        }
    }
}
