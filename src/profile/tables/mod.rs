//! Follows upstream's profile tables through the lines of a log, and adds them up.

mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use table::discount_gpu;
use table::{Table, TableKind};

use super::{Call, Counts, Engine, Profile, Tally, add_distinct, lines};
use crate::support::text;

const CUML_TITLE: &str = "cuml.accel profile";
const CUDF_TITLE: &str = "Total time elapsed";
const CUML_LOG: &str = "[cuml.accel] ";
const NO_GPU: &str = "Failed to check cudaDevAttrConcurrentManagedAccess";
/// Outside a table, every line that matters holds one of these.
pub const SIGNS: [&str; 3] = ["cuml.accel", CUDF_TITLE, NO_GPU];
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
pub(super) struct Tables {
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
            // A run says this as it starts, so a table that is still open is an earlier run's.
            self.close(task);
            self.without_gpu
                .insert((task, if line.contains(CUML_LOG) { Engine::CUML } else { Engine::CUDF }));
        } else if let Some((_, message)) = line.split_once(CUML_LOG) {
            self.log_line(message.trim());
        } else if line.trim_end().ends_with("cuml.accel line profile") {
            self.found = true;
        } else if line.trim_end().ends_with(CUML_TITLE) || line.contains(CUDF_TITLE) {
            self.close(task);
            if self.open.len() < MOST_STREAMS {
                self.open.insert(
                    task,
                    Table::new(if line.contains(CUDF_TITLE) {
                        TableKind::CudfLines
                    } else {
                        TableKind::Cuml
                    }),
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
        let counts = |gpu, cpu| Counts { gpu_calls: Some(gpu), cpu_calls: Some(cpu), ..Counts::NONE_KEPT };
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

    pub(super) fn has_begun(&self) -> bool {
        self.found || !self.open.is_empty()
    }

    pub(super) fn gap(&mut self, gap: &str) {
        add_distinct(&mut self.profile.gaps, [gap.to_owned()]);
    }

    fn close(&mut self, task: Option<u32>) {
        let Some(mut table) = self.open.remove(&task) else { return };
        // Other programs print cuDF's title too.
        if table.kind == TableKind::CudfLines && table.rows.is_empty() {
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
            if engine == Engine::CUDF && totals.has_gpu() {
                self.gap("with no GPU, cuDF's table counts look-ups as GPU calls, and leaves out the CPU work behind them");
            }
            table
                .rows
                .iter_mut()
                .map(|row| &mut row.counts)
                .chain([&mut totals])
                .for_each(|counts| discount_gpu(engine, counts));
        }
        let tally = if table.kind == TableKind::CudfLines { &mut self.lines } else { &mut self.calls };
        table.rows.drain(..).for_each(|row| tally.add(row));
        if table.kind != TableKind::CudfLines {
            self.totals.entry(engine).and_modify(|sum| *sum = sum.plus(totals)).or_insert(totals);
        }
    }

    pub(super) fn finish(mut self) -> Option<Profile> {
        while let Some(task) = self.open.keys().next().copied() {
            self.close(task);
        }
        let mut calls = std::mem::take(&mut self.calls.calls);
        let number = |counts: Counts| {
            counts.gpu_calls.unwrap_or_default().saturating_add(counts.cpu_calls.unwrap_or_default())
        };
        let logged = Counts::total(&self.logged.calls);
        if number(logged) > self.totals.get(&Engine::CUML).copied().map_or(0, number) {
            calls.retain(|call| call.accelerator != Engine::CUML);
            calls.append(&mut self.logged.calls);
            if self.totals.insert(Engine::CUML, logged).is_none() {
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
        let has_only_lines = !self.totals.contains_key(&Engine::CUDF) && !self.lines.calls.is_empty();
        if has_only_lines {
            self.totals.insert(Engine::CUDF, Counts::total(&self.lines.calls));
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
