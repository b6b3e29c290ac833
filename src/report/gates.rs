//! Judges the calls of the user's code. No gate passes for lack of evidence.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::{Report, diff, left_the_gpu, load};
use crate::config::options::GateOptions;
use crate::plan::Device;
use crate::profile::Call;
use crate::support::error::usage;
use crate::support::text;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// The gate's option, without its dashes.
    pub gate: String,
    pub passed: bool,
    pub message: String,
}

pub struct Gates {
    options: GateOptions,
    baseline: Option<Report>,
}

const UNUSED_ALLOW: &str = "matched no fallback";

impl Gates {
    /// Reads the baseline now, so that a bad one stops a run before it starts.
    pub fn new(options: GateOptions) -> Result<Self> {
        Ok(Self { baseline: options.baseline.as_deref().map(load::load).transpose()?, options })
    }

    /// A baseline is compared only with its own kind.
    pub fn check_baseline(&self, is_forecast: bool) -> Result<()> {
        let Some(mismatch) = self.baseline.as_ref().and_then(|baseline| baseline.mismatch(is_forecast))
        else {
            return Ok(());
        };
        let flag = if is_forecast { "--forecast " } else { "" };
        Err(usage(
            format!("the baseline can't be compared with this run: {mismatch}"),
            format!("save one of the same kind: `accelrun {flag}--no-gates --json FILE SCRIPT`"),
        ))
    }

    pub fn is_empty(&self) -> bool {
        !self.options.fail_on_fallback && self.options.min_gpu_share.is_none() && self.baseline.is_none()
    }

    /// Records the verdicts in the report, and returns whether all passed.
    pub fn judge(&self, report: &mut Report) -> bool {
        let globs: Vec<_> = self.options.allow.iter().map(|glob| WildMatch::new(glob)).collect();
        // Allowing a fallback allows what only follows from it.
        let allows = |glob: &WildMatch, call: &Call| {
            call.names().iter().chain(&call.caused_by).any(|name| glob.matches(name))
        };
        let offends = |call: &&Call| call.fell_back() && !globs.iter().any(|glob| allows(glob, call));
        let none_of = |offenders: Vec<&Call>, problem: &str, fine: &str| {
            let (gated, others): (Vec<_>, Vec<_>) =
                offenders.into_iter().partition(|call| report.is_gated(call));
            match (&gated[..], &others[..]) {
                ([], []) => Ok(fine.to_owned()),
                ([], _) => Ok(format!("{fine}, apart from what --accel does not name: {}", list(&others))),
                _ => Err(format!("{problem}: {}", list(&gated))),
            }
        };
        let left = self
            .baseline
            .as_ref()
            .map(|baseline| left_the_gpu::between(baseline, report))
            .unwrap_or_default();
        let mut results = Vec::new();
        if self.options.fail_on_fallback {
            let fine = report.tense("nothing fell back", "nothing is known to fall back").to_owned()
                + if globs.is_empty() { "" } else { " that is not allowed" };
            let problem = report.tense("fell back to the CPU", "would fall back to the CPU");
            results.push((
                "fail-on-fallback",
                none_of(report.calls.iter().filter(offends).collect(), problem, &fine),
            ));
        }
        if let Some(least) = self.options.min_gpu_share {
            let (share, whole) = match report.only_spark() {
                Some(_) => (report.operator_share(), "the operators were"),
                None => {
                    (report.gpu_share(), report.tense("the tracked time was", "the tracked time would be"))
                }
            };
            let said = |share: f64| {
                format!("{}% of {whole} on the GPU, and {least}% is required", (share * 10.0).floor() / 10.0)
            };
            results.push((
                "min-gpu-share",
                match share {
                    Some(share) if share >= least => Ok(said(share)),
                    Some(share) => Err(said(share)),
                    None if report.only_spark().is_some() => {
                        Err("the GPU's share of the operators is unknown".to_owned())
                    }
                    None => Err("the GPU's share of the time is unknown".to_owned()),
                },
            ));
        }
        if let Some(baseline) = &self.baseline {
            let fallbacks = diff::new_fallbacks(&baseline.calls, &report.calls).into_iter().filter(offends);
            let fallbacks = none_of(fallbacks.collect(), "new fallbacks", "no new fallback");
            let left =
                Vec::from_iter(left.iter().filter(|call| !globs.iter().any(|glob| allows(glob, call))));
            let problem = format!("work has left the GPU: {}", list(&left));
            results.push((
                "baseline",
                match fallbacks {
                    _ if left.is_empty() => fallbacks,
                    Ok(_) => Err(problem),
                    Err(fallbacks) => Err(format!("{fallbacks}; {problem}")),
                },
            ));
        }
        let lack = lack_of_evidence(report);
        let verdicts = results.into_iter().map(|(gate, result)| {
            let result = match (&lack, result) {
                (Some(lack), Err(problem)) if report.totals.has_cpu() && !report.is_prediction() => {
                    Err(format!("{lack}; {problem}"))
                }
                (Some(lack), _) => Err(lack.clone()),
                (None, result) => result,
            };
            Verdict {
                gate: gate.to_owned(),
                passed: result.is_ok(),
                message: report.tense("", "by the forecast, ").to_owned()
                    + &result.unwrap_or_else(|problem| problem),
            }
        });
        let verdicts: Vec<_> = verdicts.collect();
        let unused = globs.iter().zip(&self.options.allow).filter(|(glob, _)| {
            !report.calls.iter().filter(|call| call.fell_back()).chain(&left).any(|call| allows(glob, call))
        });
        let unused: Vec<_> = unused.map(|(_, text)| format!("--allow '{text}' {UNUSED_ALLOW}")).collect();
        if !self.is_empty() {
            report.gates = verdicts;
            report.notes.retain(|note| !note.ends_with(UNUSED_ALLOW));
        }
        crate::profile::add_distinct(&mut report.notes, unused);
        self.is_empty() || report.gates.iter().all(|verdict| verdict.passed)
    }
}

pub fn lack_of_evidence(report: &Report) -> Option<String> {
    if report.is_prediction() {
        Some("the counts are a prediction, and nothing ran on a GPU".to_owned())
    } else if report.device == Some(Device::Cpu) && report.forecast.is_none() {
        Some("the run did not use a GPU".to_owned())
    } else if !report.complete {
        Some(format!(
            "the profile is incomplete ({})",
            report.gaps.first().map_or("calls may be missing", String::as_str)
        ))
    } else if let Some(ending) = super::verdict::ending(&report.exit) {
        Some(ending)
    } else if !report.totals.has_gpu() && !report.totals.are_all_kept() {
        Some(report.tense("no call ran on the GPU", "no call would run on the GPU").to_owned())
    } else {
        None
    }
}

fn list(calls: &[&Call]) -> String {
    const SHOWN: usize = 8;
    let name = |call: &&Call| match call.sites.iter().find(|site| site.counts.has_cpu()) {
        Some(site) => format!("{} ({})", call.name, site.place),
        None => call.name.clone(),
    };
    text::first_few(calls.iter().map(name), SHOWN)
}
