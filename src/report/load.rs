//! Reads a report back: from saved JSON, or from a log.

use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::{Report, SCHEMA};
use crate::config::accelerators::Accelerator;
use crate::discover::script::notebook;
use crate::plan::Device;
use crate::profile::{Engine, Profile, log};
use crate::spark::logs::driver::DriverLog;
use crate::spark::logs::events::{self, EventLog};
use crate::spark::logs::{self as spark, DRIVER_LOG, unpack};
use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::text;

const JSON_LIMIT: u64 = 256 * MIB;
/// How much of a file is looked at to tell what it is.
const HEAD: u64 = 4096;
static NOTEBOOK_KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(cells|nbformat)"\s*:"#).expect("the tests use this pattern"));

/// `-` is stdin.
pub fn load(path: &Path) -> Result<Report> {
    load_all(&[path])
}

/// Several as one. Spark's logs are read together, as one kind has the counts and the other the reasons.
pub fn load_all(paths: &[impl AsRef<Path>]) -> Result<Report> {
    let mut found = Loaded::default();
    paths.iter().try_for_each(|path| found.add_path(path.as_ref()))?;
    let mut reports = found.reports;
    reports.extend(spark::jobs(found.events, found.drivers).into_iter().map(Report::of_spark));
    if reports.iter().any(Report::is_prediction) && !reports.iter().all(Report::is_prediction) {
        return Err(usage(
            "a prediction from explain-only mode cannot be added to what really ran",
            "report each by itself, or compare them with `accelrun diff`",
        ));
    }
    let has_forecast = reports.iter().any(|report| report.forecast.is_some());
    if let Some(mismatch) = reports.iter().find_map(|report| report.mismatch(has_forecast)) {
        return Err(usage(format!("these reports can't be added up: {mismatch}"), "report each by itself"));
    }
    Report::merge(reports).context("no report was given")
}

#[derive(Default)]
struct Loaded {
    reports: Vec<Report>,
    events: Vec<EventLog>,
    drivers: Vec<DriverLog>,
}

fn unreadable(name: &str, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::Unsupported => usage(
            format!("cannot read {name}: {error}"),
            "decompress it first. Spark writes zstd, which accelrun reads, with spark.eventLog.compression.codec=zstd",
        ),
        _ => files::unreadable(name, error),
    }
}

impl Loaded {
    fn add_path(&mut self, path: &Path) -> Result<()> {
        match text::lossy(path) {
            name if name == "-" => self.add(io::stdin().lock(), "stdin"),
            name if path.is_dir() => self.add_folder(path, &name),
            name => self.add(files::open(path)?, &name),
        }
    }

    /// A rolling event log, or a folder of event logs and the `driver.log` that a run keeps beside them.
    fn add_folder(&mut self, folder: &Path, name: &str) -> Result<()> {
        let mut logs = spark::folder::event_logs(folder).map_err(|error| unreadable(name, &error))?;
        let driver_log = Some(folder.join(DRIVER_LOG)).filter(|path| path.is_file());
        if logs.is_empty() && driver_log.is_none() {
            return Err(usage(
                format!("{name} is a folder, and holds no Spark event log"),
                "name the files in it",
            ));
        }
        self.events.append(&mut logs);
        driver_log.map_or(Ok(()), |path| self.add_path(&path))
    }

    fn add(&mut self, input: impl Read, name: &str) -> Result<()> {
        let unreadable = |error| unreadable(name, &error);
        let mut input = log::decoded(unpack::plain(input).map_err(unreadable)?);
        let mut head = Vec::new();
        input.by_ref().take(HEAD).read_to_end(&mut head).map_err(unreadable)?;
        let start = String::from_utf8_lossy(&head).into_owned();
        let whole = head.chain(input);
        if events::is_event_log(&start) {
            self.events.extend(events::read(whole).map_err(unreadable)?);
        } else if start.trim_start().starts_with('{') && NOTEBOOK_KEY.is_match(&start) {
            self.reports.push(from_notebook(&files::read_limited(whole, name, notebook::LIMIT)?, name)?);
        } else if start.trim_start().starts_with('{')
            && ["\"schema\"", "\"accelerators\"", "\"calls\""].iter().any(|key| start.contains(key))
        {
            self.reports.push(from_json(&files::read_limited(whole, name, JSON_LIMIT)?, name)?);
        } else {
            let log::LogFindings { tables, spark } = log::scan(whole).map_err(unreadable)?;
            // A profiled script may start Spark for something else.
            let spark = spark.filter(|log| tables.is_none() || log.has_operators());
            if tables.is_none() && spark.is_none() {
                let hint = "give it a file from `accelrun --json FILE`, or the output of `python -m cuml.accel --profile` or `python -m cudf.pandas --profile`, or a Spark job's driver log or event log";
                return Err(usage(format!("{name} is no saved report, and holds no profile table"), hint));
            }
            self.reports.extend(tables.map(from_tables));
            self.drivers.extend(spark);
        }
        Ok(())
    }
}

fn from_tables(profile: Profile) -> Report {
    let lacked_gpu = profile.lacked_gpu;
    let mut report = Report::new(profile);
    if report.totals.has_gpu() {
        report.device = Some(Device::Gpu);
        if lacked_gpu {
            report.add_gap(super::ONE_RUN_HAD_NO_GPU);
        }
    } else if lacked_gpu {
        (report.device, report.cpu_reason) =
            (Some(Device::Cpu), Some("the log shows that CUDA did not start".to_owned()));
    }
    let is_used = |accelerator: &Accelerator| {
        report.calls.iter().any(|call| call.accelerator == Engine::from(*accelerator))
    };
    report.accelerators = Accelerator::all().filter(is_used).collect();
    report
}

fn from_notebook(bytes: &[u8], name: &str) -> Result<Report> {
    let printed = notebook::printed(bytes).map_err(|error| {
        usage(
            format!("{name} is not a notebook in format 4: {error}"),
            "open it in Jupyter, and save it again",
        )
    })?;
    let tables = log::read(printed.text.as_bytes())?.ok_or_else(|| {
        usage(
            format!("no output in {name} holds a profile table"),
            format!("to run it and get a report, use `accelrun {}`", text::quote(name)),
        )
    })?;
    let mut report = from_tables(tables);
    if let Some(exception) = printed.exception {
        report.add_gap(format!("a cell raised {}", text::shorten(&exception, 100)));
    }
    Ok(report)
}

fn from_json(bytes: &[u8], name: &str) -> Result<Report> {
    #[derive(serde::Deserialize)]
    struct Head {
        schema: u32,
    }
    let damaged = |error: serde_json::Error| {
        usage(
            format!("{name} is not a whole accelrun report: {error}"),
            "save one with `accelrun --json FILE SCRIPT`; a plan or a comparison is no report",
        )
    };
    let Head { schema } = serde_json::from_slice(bytes).map_err(damaged)?;
    if schema != SCHEMA {
        return Err(usage(
            format!("{name} is a report in format {schema}, and this accelrun reads format {SCHEMA}"),
            "upgrade accelrun",
        ));
    }
    serde_json::from_slice(bytes).map_err(damaged)
}
