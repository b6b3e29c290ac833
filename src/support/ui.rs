//! accelrun's own voice. Everything here goes to stderr, except `answer`.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicI8, Ordering};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::{text, urls};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default().bold();

static VERBOSITY: AtomicI8 = AtomicI8::new(0);

pub fn set_verbosity(quiet: bool, verbose: bool) {
    VERBOSITY.store(i8::from(verbose) - i8::from(quiet), Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    VERBOSITY.load(Ordering::Relaxed) < 0
}

pub fn is_verbose() -> bool {
    VERBOSITY.load(Ordering::Relaxed) > 0
}

/// One line of anybody's text, in a style.
pub fn paint(style: Style, words: &str) -> String {
    format!("{style}{}{style:#}", text::printable(&urls::redact(words)))
}

/// One line of a plan: a label, and its value in a column.
pub fn field(label: &str, value: &str) -> String {
    format!("{} {}\n", paint(BOLD, &format!("{label:12}")), paint(Style::new(), value))
}

/// Prints text that is already safe and styled. A closed stderr is nobody's error.
pub fn say(styled: &str) {
    let _ = anstream::stderr().write_all(styled.as_bytes());
}

pub fn labelled(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(|line| paint(Style::new(), line)).collect();
    say(&format!("{style}{label}:{style:#} {}\n", lines.join("\n  ")));
}

pub fn status(message: &str) {
    if !is_quiet() {
        labelled(BOLD, "accelrun", message);
    }
}

pub fn detail(message: &str) {
    if is_verbose() {
        labelled(DIM, "accelrun", message);
    }
}

pub fn warn(message: &str) {
    labelled(CAUTION, "warning", message);
}

/// Says that something is ignored since others can replace the file that it comes from, and what to do instead.
pub fn warn_of_shared_file(ignored: &str, file: impl std::fmt::Display, instead: &str) {
    warn(&format!(
        "ignoring {ignored}: another user owns, or can write to, {file} or its folder. \
         {instead}, or make both yours alone (chown \"$USER\", chmod go-w)"
    ));
}

/// Prints a command's result on stdout. A reader that has gone away is no error.
pub fn answer(styled: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout();
    match stdout.write_all(styled.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => {
            result.map_err(|error| io::Error::new(error.kind(), format!("cannot write to stdout: {error}")))
        }
    }
}

/// The width to wrap a report at. A log gets 80 columns.
pub fn width(stream: impl std::os::fd::AsFd) -> usize {
    terminal_size::terminal_size_of(stream).map_or(80, |(width, _)| usize::from(width.0).clamp(40, 120))
}

/// Rows of cells in aligned columns, with no borders and nothing cut.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    if !header.is_empty() {
        table.set_header(header.to_vec());
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| text::printable(&urls::redact(cell)).into_owned()));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// A long step: a spinner on a terminal, and one plain line elsewhere.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn start(step: &str) -> Self {
        if is_quiet() || is_verbose() || !io::stderr().is_terminal() {
            status(step);
            return Self(None);
        }
        let bar = ProgressBar::new_spinner().with_prefix(text::printable(&urls::redact(step)).into_owned());
        if let Ok(style) = ProgressStyle::with_template("{spinner} {prefix} [{elapsed}] {wide_msg:.dim}") {
            bar.set_style(style);
        }
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(Some(bar))
    }

    pub fn update(&self, line: &str) {
        match &self.0 {
            Some(bar) => bar.set_message(text::printable(&urls::redact(line.trim())).into_owned()),
            None => detail(line),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
