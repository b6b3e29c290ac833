//! The same script on the CPU and on the GPU: speed-ups with their spread, and where the output differs.

use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use super::page::{Block, Page, Pair, TestCase, Tone};
use super::{Report, SCHEMA, summary};
use crate::profile::{Call, Engine, Origin};
use crate::support::text;

const SHOWN_DIFF_LINES: usize = 40;
/// A first run this many times slower than the median of the others was not like them.
const SLOW_FIRST_RUN: f64 = 1.25;

pub struct Sample {
    pub report: Report,
    pub stdout: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    pub schema: u32,
    /// Timed runs on each side.
    pub runs: usize,
    pub whole_process: Speedup,
    /// Estimator methods that both sides called. A time covers all of a run's calls.
    pub calls: Vec<Speedup>,
    pub same_output: bool,
    /// Where the outputs begin to differ, as the `@@` lines of a unified diff. Only the terminal gets its text.
    pub output_diff: Vec<String>,
    pub warnings: Vec<String>,
    /// The report of the last GPU run.
    pub gpu_report: Report,
}

#[derive(Serialize, JsonSchema)]
pub struct Speedup {
    pub name: String,
    pub cpu_seconds: Spread,
    pub gpu_seconds: Spread,
    /// The CPU's mean time over the GPU's. Below 1, the GPU loses.
    pub speedup: Spread,
    /// Whether any of it ran on the CPU in the GPU's runs too.
    pub used_cpu: bool,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Spread {
    pub mean: f64,
    /// The standard deviation. Null after a single run.
    pub deviation: Option<f64>,
}

impl Spread {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, deviation: (values.len() > 1).then(|| (squares / (count - 1.0)).sqrt()) }
    }

    /// The relative errors of a quotient add in quadrature.
    fn over(self, other: Self) -> Self {
        let mean = self.mean / other.mean;
        Self {
            mean,
            deviation: self
                .deviation
                .zip(other.deviation)
                .map(|(a, b)| mean * (a / self.mean).hypot(b / other.mean)),
        }
    }

    fn words(self, show: impl Fn(f64) -> String) -> String {
        self.deviation
            .map_or_else(|| show(self.mean), |deviation| format!("{} ± {}", show(self.mean), show(deviation)))
    }
}

impl Speedup {
    fn new(name: &str, cpu: &[f64], gpu: &[f64], used_cpu: bool) -> Self {
        let (cpu_seconds, gpu_seconds) = (Spread::of(cpu), Spread::of(gpu));
        Self {
            name: name.to_owned(),
            cpu_seconds,
            gpu_seconds,
            speedup: cpu_seconds.over(gpu_seconds),
            used_cpu,
        }
    }

    fn judgement(&self) -> (Tone, String) {
        let times =
            |ratio: Spread| ratio.words(|value| format!("{value:.*}", if ratio.mean < 10.0 { 2 } else { 1 }));
        let speedup = self.speedup;
        if (speedup.mean - 1.0).abs() <= speedup.deviation.unwrap_or_default() {
            (Tone::Plain, format!("no clear difference ({})", times(speedup)))
        } else if speedup.mean > 1.0 {
            (Tone::Good, format!("{} times faster", times(speedup)))
        } else {
            (Tone::Bad, format!("{} times slower", times(self.gpu_seconds.over(self.cpu_seconds))))
        }
    }

    fn pair(&self) -> Pair {
        let (tone, mut remark) = self.judgement();
        remark.extend(self.used_cpu.then_some(", and not all on the GPU"));
        let bar = |time: Spread| (time.mean, time.words(text::seconds));
        Pair { name: self.name.clone(), tone, remark, cpu: bar(self.cpu_seconds), gpu: bar(self.gpu_seconds) }
    }
}

fn estimator_calls(report: &Report) -> impl Iterator<Item = &Call> {
    report
        .calls
        .iter()
        .chain(&report.cpu_only)
        .filter(|call| call.accelerator == Engine::CUML && call.origin == Origin::User)
}

/// The time in one function in each run, if every run called it.
fn times(samples: &[Sample], function: &str) -> Option<Vec<f64>> {
    let time = |sample: &Sample| {
        let calls = estimator_calls(&sample.report).filter(|call| call.function == function);
        Some(calls.filter_map(|call| call.counts.seconds()).sum()).filter(|sum| *sum > 0.0)
    };
    samples.iter().map(time).collect()
}

impl Comparison {
    /// None without a run on each side.
    pub fn new(cpu: &[Sample], gpu: &[Sample]) -> Option<Self> {
        let (last_cpu, last_gpu) = (cpu.last()?, gpu.last()?);
        let walls = |samples: &[Sample]| {
            samples.iter().filter_map(|sample| sample.report.wall_seconds).collect::<Vec<_>>()
        };
        let speedup = |call: &Call| {
            let used_cpu = estimator_calls(&last_gpu.report).any(|other| {
                other.function == call.function && (other.counts.has_cpu() || other.counts.has_kept())
            });
            Some(Speedup::new(
                &call.function,
                &times(cpu, &call.function)?,
                &times(gpu, &call.function)?,
                used_cpu,
            ))
        };
        let diff = TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&last_cpu.stdout, &last_gpu.stdout);
        let diff = diff.unified_diff().context_radius(1).header("CPU", "GPU").to_string();
        let mut warnings = Vec::new();
        for (side, samples) in [("CPU", cpu), ("GPU", gpu)] {
            let mut later = walls(samples);
            let first = later.remove(0);
            later.sort_by(f64::total_cmp);
            if later.get(later.len() / 2).is_some_and(|median| first > SLOW_FIRST_RUN * median) {
                warnings.push(format!(
                    "the first timed {side} run was much slower than the rest ({}): raise --warmup",
                    text::seconds(first)
                ));
            }
            if samples.windows(2).any(|pair| pair[0].stdout != pair[1].stdout) {
                warnings.push(format!("the output differs between {side} runs too: the script prints times, or sets no random seed"));
            }
        }
        // Under `--fastest`, a run with no GPU call is as it should be.
        if !last_gpu.report.is_fastest() {
            let lack = super::gates::lack_of_evidence(&last_gpu.report);
            warnings.extend(lack.map(|lack| format!("in the GPU's runs, {lack}")));
            if last_gpu.report.totals.are_all_kept() {
                warnings.push("in the GPU's runs, all of your calls were kept on the CPU".to_owned());
            }
        }
        Some(Self {
            schema: SCHEMA,
            runs: gpu.len(),
            whole_process: Speedup::new("the whole process", &walls(cpu), &walls(gpu), false),
            calls: estimator_calls(&last_cpu.report).filter_map(speedup).collect(),
            same_output: last_cpu.stdout == last_gpu.stdout,
            output_diff: diff.lines().take(SHOWN_DIFF_LINES).map(|line| text::shorten(line, 200)).collect(),
            warnings,
            gpu_report: last_gpu.report.clone(),
        })
    }

    pub fn page(&self) -> Page {
        let (tone, words) = self.whole_process.judgement();
        let is_unused = self.gpu_report.verdict_without_gpu().is_some();
        let verdict = match tone {
            _ if is_unused => format!("--fastest kept this script on the CPU. Against plain Python: {words}"),
            Tone::Good => format!("The GPU wins: the whole process is {words}"),
            Tone::Bad => format!("The GPU loses: the whole process is {words}"),
            _ => format!("Between the CPU and the GPU there is {words}"),
        };
        let mut context = summary::context(&self.gpu_report);
        context.push(match self.runs {
            1 => "one timed run on each side".to_owned(),
            runs => format!("mean ± standard deviation of {runs} runs on each side"),
        });
        let mut remarks: Vec<_> =
            self.warnings.iter().map(|warning| (Tone::Caution, "warning", warning.clone())).collect();
        if let Some(time) = self.gpu_report.time.filter(|_| tone != Tone::Good && !is_unused) {
            remarks.push((
                Tone::Plain,
                "note",
                format!(
                    "starting RAPIDS and CUDA took {} of each GPU run",
                    text::seconds(time.startup_seconds)
                ),
            ));
        }
        remarks.extend(self.same_output.then(|| (Tone::Good, "output", "the same on both sides".to_owned())));
        let pairs = std::iter::once(&self.whole_process).chain(&self.calls).map(Speedup::pair).collect();
        Page {
            tone,
            lead: Vec::new(),
            context,
            blocks: vec![
                Block::Pairs("Time".to_owned(), pairs),
                self.gpu_report.kept_block(),
                Block::Listing("Where the outputs differ".to_owned(), self.output_diff.clone()),
            ],
            remarks,
            checks: vec![TestCase {
                output: verdict.clone(),
                ..TestCase::new("compare", "the script ran on both sides", None)
            }],
            verdict,
        }
    }
}

#[test]
fn a_ratio_carries_both_spreads() {
    let speedup = Speedup::new("", &[9.0, 11.0], &[2.0, 2.0], false);
    assert_eq!(speedup.judgement().1, "5.00 ± 0.71 times faster");
    assert_eq!(Speedup::new("", &[1.0], &[4.0], false).judgement().1, "4.00 times slower");
    assert!(
        Speedup::new("", &[1.0, 3.0], &[2.1, 2.1], false).judgement().1.starts_with("no clear difference")
    );
}
