//! GitHub Actions: annotations on the lines that fell back, and the step's summary.

use std::io::Write;
use std::path::Path;

use super::{clean, markdown};
use crate::report::Report;
use crate::report::page::Page;
use crate::support::{files, text, ui};

/// GitHub shows ten of a kind for each step.
const MOST_ANNOTATIONS: usize = 10;

pub fn is_active() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn data(raw: &str) -> String {
    clean(raw).replace('%', "%25")
}

fn property(raw: &str) -> String {
    data(raw).replace(':', "%3A").replace(',', "%2C")
}

pub fn annotations(report: &Report) -> String {
    let workspace = files::path_variable("GITHUB_WORKSPACE").unwrap_or_default();
    let causes = report.calls.iter().filter(|call| call.caused_by.is_none());
    let sites = causes.flat_map(|call| {
        call.sites.iter().filter(|site| site.counts.has_cpu()).map(move |site| (call, site))
    });
    let fallbacks = sites.take(MOST_ANNOTATIONS).map(|(call, site)| {
        let absolute = std::path::absolute(&site.file).unwrap_or_default();
        let file = property(&text::lossy(
            absolute
                .strip_prefix(&workspace)
                .ok()
                .filter(|path| path.is_relative())
                .unwrap_or(Path::new(&site.file)),
        ));
        // A notebook's lines are not those of its file.
        let (line, place) = match site.cell {
            Some(cell) => (String::new(), format!("cell {cell}, line {}: ", site.line)),
            None => (format!(",line={}", site.line), String::new()),
        };
        let (title, message) = (
            property(&format!("{} fell back to the CPU", call.function)),
            [&site.reasons[..], &call.advice].concat().join(". "),
        );
        format!("::warning file={file}{line},title={title}::{}\n", data(&(place + &message)))
    });
    let gates = report.gates.iter().filter(|gate| !gate.passed).map(|gate| {
        format!("::error title={}::{}\n", property(&format!("accelrun --{}", gate.gate)), data(&gate.message))
    });
    fallbacks.chain(gates).collect()
}

pub fn append_summary(page: &Page) {
    let Some(path) = files::path_variable("GITHUB_STEP_SUMMARY").filter(|_| is_active()) else { return };
    let append = fs_err::OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .and_then(|mut file| writeln!(file, "\n{}", markdown::render(page)));
    if let Err(error) = append {
        ui::warn(&format!("cannot add to the step's summary: {error}"));
    }
}
