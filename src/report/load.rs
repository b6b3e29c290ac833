//! Reads a report back: from saved JSON, or from a log.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::{Report, SCHEMA};
use crate::profile::{Engine, log};
use crate::resolve::{Accelerator, Device};
use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::text;

const JSON_LIMIT: u64 = 256 * MIB;
/// How much of a file is looked at to tell what it is.
const HEAD: u64 = 4096;

/// `-` is stdin.
pub fn load(path: &Path) -> Result<Report> {
    match text::lossy(path) {
        name if name == "-" => read(std::io::stdin().lock(), "stdin"),
        name => read(files::open(path)?, &name),
    }
}

fn read(input: impl Read, name: &str) -> Result<Report> {
    let mut input = log::decoded(input);
    let mut head = Vec::new();
    input.by_ref().take(HEAD).read_to_end(&mut head).map_err(|error| files::unreadable(name, &error))?;
    let start = String::from_utf8_lossy(&head).into_owned();
    let whole = head.chain(input);
    if start.trim_start().starts_with('{')
        && ["\"schema\"", "\"accelerators\"", "\"calls\""].iter().any(|key| start.contains(key))
    {
        return from_json(&files::read_limited(whole, name, JSON_LIMIT)?, name);
    }
    let profile = log::read(whole).map_err(|error| files::unreadable(name, &error))?.ok_or_else(|| {
        let hint = "give it a file from `accelrun --json FILE`, or the output of `python -m cuml.accel --profile` or `python -m cudf.pandas --profile`";
        usage(format!("{name} is no saved report, and holds no profile table"), hint)
    })?;
    let lacked_gpu = profile.lacked_gpu;
    let mut report = Report::new(profile);
    if report.totals.has_gpu() {
        report.device = Some(Device::Gpu);
    } else if lacked_gpu {
        (report.device, report.cpu_reason) =
            (Some(Device::Cpu), Some("the log shows that CUDA did not start".to_owned()));
    }
    let is_used = |accelerator: &Accelerator| {
        report.calls.iter().any(|call| call.accelerator == Engine::from(*accelerator))
    };
    report.accelerators = [Accelerator::Cudf, Accelerator::Cuml].into_iter().filter(is_used).collect();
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
