//! GitHub Actions: annotations on the lines that differ or fell back, and the step's summary.

use std::io::Write;
use std::path::Path;

use super::{clean, markdown};
use crate::profile::Place;
use crate::report::Report;
use crate::report::page::Page;
use crate::support::{files, text, ui};

/// GitHub shows ten of a kind for each step.
const MOST_ANNOTATIONS: usize = 10;
/// GitHub drops a step's whole summary if it is larger.
const SUMMARY_LIMIT: u64 = files::MIB;
const CUT_NOTICE: &str =
    "\n\n**This report was cut to fit GitHub's limit. `--markdown FILE` writes all of it.**\n";

pub fn is_active() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn data(raw: &str) -> String {
    clean(raw).replace('%', "%25")
}

fn property(raw: &str) -> String {
    data(raw).replace(':', "%3A").replace(',', "%2C")
}

fn annotation(level: &str, place: Option<&Place>, title: &str, message: &str) -> String {
    let title = property(title);
    let Some(place) = place else { return format!("::{level} title={title}::{}\n", data(message)) };
    let workspace = files::path_variable("GITHUB_WORKSPACE").unwrap_or_default();
    let absolute = std::path::absolute(&place.file).unwrap_or_default();
    let file = absolute.strip_prefix(&workspace).ok().filter(|path| path.is_relative());
    let file = property(&text::lossy(file.unwrap_or(Path::new(&place.file))));
    // A notebook's lines are not those of its file.
    let (line, within) = match place.cell {
        Some(cell) => (String::new(), format!("cell {cell}, line {}: ", place.line)),
        None => (format!(",line={}", place.line), String::new()),
    };
    format!("::{level} file={file}{line},title={title}::{}\n", data(&(within + message)))
}

pub fn annotations(report: &Report) -> String {
    let differences = report.differences().iter().take(MOST_ANNOTATIONS).map(|difference| {
        let title = format!(
            "{} differs from the CPU",
            report.name_at(&difference.function, difference.place.as_ref())
        );
        annotation("error", difference.place.as_ref(), &title, &difference.extent.detail)
    });
    let causes = report.calls.iter().filter(|call| call.caused_by.is_none());
    let sites = causes.flat_map(|call| {
        call.sites.iter().filter(|site| site.counts.has_cpu()).map(move |site| (call, site))
    });
    let fallbacks = sites.take(MOST_ANNOTATIONS).map(|(call, site)| {
        let title = format!(
            "{} {}",
            call.name,
            report.tense("fell back to the CPU", "would fall back to the CPU, by the forecast")
        );
        annotation(
            "warning",
            Some(&site.place),
            &title,
            &[&site.reasons[..], &call.advice].concat().join(". "),
        )
    });
    let gates = report.gates.iter().filter(|gate| !gate.passed);
    let gates =
        gates.map(|gate| annotation("error", None, &format!("accelrun --{}", gate.gate), &gate.message));
    differences.chain(fallbacks).chain(gates).collect()
}

fn cut_to(summary: String, room: usize) -> std::io::Result<String> {
    if summary.len() <= room {
        return Ok(summary);
    }
    let Some(room) = room.checked_sub(CUT_NOTICE.len()) else {
        return Err(std::io::Error::other("it is full, and GitHub drops a summary over 1 MiB"));
    };
    ui::warn("the step's summary was cut to GitHub's limit of 1 MiB. --markdown FILE has all of it");
    let end = memchr::memrchr(b'\n', &summary.as_bytes()[..room]).unwrap_or_default();
    Ok(summary[..end].to_owned() + CUT_NOTICE)
}

pub fn append_summary(page: &Page) {
    let Some(path) = files::path_variable("GITHUB_STEP_SUMMARY").filter(|_| is_active()) else { return };
    let append = fs_err::OpenOptions::new().append(true).create(true).open(path).and_then(|mut file| {
        let room = SUMMARY_LIMIT.saturating_sub(file.metadata()?.len());
        file.write_all(cut_to(format!("\n{}\n", markdown::render(page)), room as usize)?.as_bytes())
    });
    if let Err(error) = append {
        ui::warn(&format!("cannot add to the step's summary: {error}"));
    }
}
