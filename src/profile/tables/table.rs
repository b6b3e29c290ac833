//! Reads one of upstream's profile tables, a line at a time.

use crate::profile::tally::MOST_FUNCTIONS;
use crate::profile::{Call, Counts, Engine, add_distinct};
use crate::support::text;

const BARS: [char; 3] = ['│', '┃', '|'];
const CORNERS: [char; 5] = ['┏', '┡', '├', '└', '┌'];
/// Lines of other output that may come between two of a table's before it counts as cut short.
const PATIENCE: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum TableKind {
    Cuml,
    Cudf,
    /// `cudf.pandas --line-profile`: times by line, with no functions and no counts.
    CudfLines,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Rows,
    /// The box is closed. A list of fallbacks may follow.
    Below,
    List,
    Over,
}

pub struct Table {
    pub kind: TableKind,
    pub rows: Vec<Call>,
    /// The totals that it states.
    stated: Counts,
    part: Part,
    rules: usize,
    misses: usize,
    /// What a CI system or `srun` puts before each line, and the table's own width.
    prefix: String,
    width: usize,
    /// The functions that fell back, with their reasons.
    list: Vec<(String, Vec<String>)>,
    last_listed: String,
}

impl Table {
    pub fn new(kind: TableKind) -> Self {
        let (rows, list, prefix, last_listed) = Default::default();
        Self {
            kind,
            rows,
            stated: Counts::default(),
            part: Part::Rows,
            rules: 0,
            misses: 0,
            prefix,
            width: 0,
            list,
            last_listed,
        }
    }

    pub fn is_over(&self) -> bool {
        self.part == Part::Over || self.misses > PATIENCE
    }

    pub fn is_whole(&self) -> bool {
        let counted = Counts::total(&self.rows);
        let agrees = |stated: Option<u64>, counted: Option<u64>| {
            stated.zip(counted).is_none_or(|(stated, counted)| stated == counted)
        };
        self.part != Part::Rows
            && agrees(self.stated.gpu_calls, counted.gpu_calls)
            && agrees(self.stated.cpu_calls, counted.cpu_calls)
    }

    pub fn engine(&self) -> Engine {
        if self.kind == TableKind::Cuml { Engine::CUML } else { Engine::CUDF }
    }

    pub fn totals(&self) -> Counts {
        let (stated, counted) = (self.stated, Counts::total(&self.rows));
        Counts {
            gpu_calls: stated.gpu_calls.or(counted.gpu_calls),
            gpu_seconds: stated.gpu_seconds.or(counted.gpu_seconds),
            cpu_calls: stated.cpu_calls.or(counted.cpu_calls),
            cpu_seconds: stated.cpu_seconds.or(counted.cpu_seconds),
            ..Counts::NONE_KEPT
        }
    }

    pub fn feed(&mut self, line: &str) {
        match self.part {
            Part::Rows => self.misses = if self.read_box(line) { 0 } else { self.misses + 1 },
            Part::Below if line.contains("Not all ") => self.part = Part::List,
            Part::List => self.read_list(line),
            Part::Below | Part::Over => self.part = Part::Over,
        }
    }

    /// Whether the line was the table's.
    fn read_box(&mut self, line: &str) -> bool {
        if self.kind != TableKind::Cuml && self.rules == 0 && self.read_summary(line) {
            return true;
        }
        let trimmed = line.trim_end();
        let ascii_rule = trimmed.find("+--").filter(|_| trimmed.ends_with("-+"));
        if let Some(start) = trimmed.find(CORNERS).or(ascii_rule) {
            let rule = &trimmed[start..];
            (self.prefix, self.width) = (line[..start].to_owned(), rule.chars().count());
            if rule.starts_with('└') || (rule.starts_with('+') && self.rules > 0) {
                self.part = Part::Below;
            }
            self.rules += 1;
            return true;
        }
        let columns = match self.kind {
            TableKind::Cuml => 5,
            TableKind::Cudf => 7,
            TableKind::CudfLines => 4,
        };
        let Some(bar) = trimmed.chars().last().filter(|last| BARS.contains(last)) else { return false };
        // From the right, since a prefix may hold a bar of its own.
        let mut cells: Vec<_> = trimmed.rsplit(bar).skip(1).map(str::trim).collect();
        if cells.len() <= columns {
            return trimmed.ends_with("-|");
        }
        cells.truncate(columns);
        cells.reverse();
        let is_heading = bar == '┃'
            || cells[1..]
                .iter()
                .any(|cell| cell.starts_with(['G', 'C', 'n']) && self.kind != TableKind::CudfLines);
        if !is_heading && self.rows.len() < MOST_FUNCTIONS {
            self.read_row(&cells);
        }
        true
    }

    /// `7 GPU function calls in 0.218 seconds`, which only the profile by function has.
    fn read_summary(&mut self, line: &str) -> bool {
        let Some((before, after)) = line.split_once(" function calls in") else { return false };
        let mut words = before.split_whitespace().rev();
        let (device, calls) = (words.next(), words.next().and_then(|calls| calls.parse().ok()));
        let seconds = after.split_whitespace().next().and_then(number);
        match device {
            Some("GPU") => (self.stated.gpu_calls, self.stated.gpu_seconds) = (calls, seconds),
            Some("CPU") => (self.stated.cpu_calls, self.stated.cpu_seconds) = (calls, seconds),
            _ => return false,
        }
        self.kind = TableKind::Cudf;
        true
    }

    fn read_row(&mut self, cells: &[&str]) {
        let calls = |at: usize| cells[at].parse().ok();
        let counts = |gpu_calls: Option<u64>,
                      gpu_seconds: Option<f64>,
                      cpu_calls: Option<u64>,
                      cpu_seconds: Option<f64>| Counts {
            gpu_calls,
            gpu_seconds: gpu_seconds.or((gpu_calls == Some(0)).then_some(0.0)),
            cpu_calls,
            cpu_seconds: cpu_seconds.or((cpu_calls == Some(0)).then_some(0.0)),
            ..Counts::NONE_KEPT
        };
        let (name, counts) = match self.kind {
            TableKind::Cuml => (cells[0], counts(calls(1), duration(cells[2]), calls(3), duration(cells[4]))),
            TableKind::Cudf => (cells[0], counts(calls(1), number(cells[2]), calls(4), number(cells[5]))),
            TableKind::CudfLines if cells[0].parse::<u32>().is_err() || cells[2..] == ["", ""] => return,
            TableKind::CudfLines => {
                let side = |cell: &str| cell.is_empty().then_some(0);
                (cells[1], counts(side(cells[2]), number(cells[2]), side(cells[3]), number(cells[3])))
            }
        };
        match name {
            "Total" if self.kind == TableKind::Cuml => self.stated = counts,
            "" => {}
            _ => self.rows.push(Call {
                accelerator: self.engine(),
                function: text::shorten(name, 200),
                counts,
                ..Call::default()
            }),
        }
    }

    fn read_list(&mut self, line: &str) {
        let padded = without_prefix(line, &self.prefix);
        let content = padded.trim();
        let bullet = if self.kind == TableKind::Cuml { '*' } else { '-' };
        let after = |mark: char| {
            content
                .strip_prefix(mark)
                .filter(|rest| rest.is_empty() || rest.starts_with(' '))
                .map(|rest| text::shorten(rest.trim(), 300))
        };
        // Every line of cuML's list is padded to the table's width, unless something has trimmed it.
        let was_padded = self.last_listed.ends_with(' ');
        let needed = self.last_listed.chars().count()
            + 1
            + content.split(' ').next().unwrap_or_default().chars().count();
        let is_wrapped = self.kind == TableKind::Cuml
            && !content.is_empty()
            && if was_padded { padded.chars().count() == self.width } else { needed > self.width };
        let has_room = self.list.len() < MOST_FUNCTIONS;
        match (after(bullet), self.list.last_mut()) {
            (Some(name), _) if has_room => self.list.push((name, Vec::new())),
            (_, None) => self.misses += PATIENCE / 10,
            (_, Some((_, reasons))) if after('-').is_some() => add_distinct(reasons, after('-')),
            (_, Some((name, reasons))) if is_wrapped => match reasons.last_mut() {
                Some(reason) => *reason = text::shorten(format!("{reason} {content}").trim(), 300),
                None => *name = text::shorten(&format!("{name}{content}"), 300),
            },
            _ => self.part = Part::Over,
        }
        self.last_listed = padded.to_owned();
    }

    /// Gives the rows their reasons. The list names the rows with CPU calls in order and in full,
    /// which also restores a cut name beyond doubt.
    pub fn apply_list(&mut self) {
        let fits = |row: &Call, name: &str| {
            row.function.strip_suffix('…').map_or(row.function == name, |start| name.starts_with(start))
        };
        let list = std::mem::take(&mut self.list);
        let mut fallen: Vec<_> = self.rows.iter_mut().filter(|row| row.counts.cpu_calls != Some(0)).collect();
        if fallen.len() == list.len() && fallen.iter().zip(&list).all(|(row, (name, _))| fits(row, name)) {
            for (row, (name, reasons)) in fallen.into_iter().zip(list) {
                (row.function, row.reasons) = (name, reasons);
            }
            return;
        }
        for (name, reasons) in list {
            if let Some(row) = fallen.iter_mut().find(|row| row.function == name) {
                row.reasons = reasons;
            }
        }
    }
}

/// With no GPU, what cuML counts as a GPU call has crashed, and what cuDF does was a look-up.
pub fn discount_gpu(engine: Engine, counts: &mut Counts) {
    if engine == Engine::CUML {
        counts.failed_calls = counts.gpu_calls;
    }
    (counts.gpu_calls, counts.gpu_seconds) = (Some(0), Some(0.0));
}

/// Takes off a prefix like the sample, in which any number may stand for any other.
fn without_prefix<'a>(line: &'a str, sample: &str) -> &'a str {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut line, mut sample) = (line, sample);
    while let Some(next) = sample.chars().next() {
        let number = sample.trim_start();
        if number.starts_with(is_digit) && line.trim_start().starts_with(is_digit) {
            (line, sample) =
                (line.trim_start().trim_start_matches(is_digit), number.trim_start_matches(is_digit));
        } else {
            line = &line[line.chars().next().map_or(0, char::len_utf8)..];
            sample = &sample[next.len_utf8()..];
        }
    }
    line
}

fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|value: &f64| (0.0..1e12).contains(value))
}

/// `0s`, `12µs`, `83.3ms`, `1m5.2s` or `1h0m12.3s`. Without its last unit, a cell has been cut.
fn duration(cell: &str) -> Option<f64> {
    let rest = cell.strip_suffix('s')?;
    // Whatever an encoding has made of the µ.
    if let Some(micro) = rest.strip_suffix(['µ', 'μ', 'u', '?', '\u{fffd}']) {
        return Some(number(micro)? / 1e6);
    } else if let Some(milli) = rest.strip_suffix('m') {
        return Some(number(milli)? / 1e3);
    }
    let (hours, rest) = rest.split_once('h').unwrap_or(("0", rest));
    let (minutes, seconds) = rest.split_once('m').unwrap_or(("0", rest));
    Some(number(hours)? * 3600.0 + number(minutes)? * 60.0 + number(seconds)?)
}

#[test]
fn durations_need_their_unit() {
    let cells = ["0s", "12µs", "83.5ms", "5s", "1m5.5s", "1h0m12.5s", "151.4…", "1m…", "", "nans"];
    let expected =
        [Some(0.0), Some(12e-6), Some(0.0835), Some(5.0), Some(65.5), Some(3612.5), None, None, None, None];
    assert_eq!(cells.map(duration), expected);
}
