//! What `--forecast` concludes from a run on the CPU, and its wording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::Tone;
use super::{Exit, Report};
use crate::config::accelerators::Accelerator;
use crate::config::forecast::Card;
use crate::profile::journal::{Journal, Likely, Spent};
use crate::profile::{Call, Prospect};
use crate::support::text;

/// The range reaches this factor to each side of the likeliest speed-up.
const SPREAD: f64 = 1.65;
/// A GPU is worth it from this speed-up on.
const WORTHWHILE: f64 = 1.2;
/// What each accelerator adds to the start-up, beyond the slowest one's. They share most of their imports.
const FURTHER_START_SECONDS: f64 = 0.4;

/// What a GPU would do for a script that ran on the CPU.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    /// The GPU whose measured costs it goes by. Null where the script has nothing to accelerate.
    pub gpu: Option<String>,
    /// The GPU that `--forecast` named, if that is another. Its times are scaled, and were not measured.
    pub scaled_to: Option<String>,
    /// The release of RAPIDS whose abilities it goes by.
    pub release: Option<String>,
    /// Whether the run, as it is set or with `--fastest`, would likely be 1.2 times faster or more.
    pub worth_it: bool,
    /// The time on the CPU over the time with a GPU. Below 1, the GPU loses.
    pub speedup: Range,
    pub cpu_seconds: f64,
    /// The likeliest wall time with a GPU, as the run is set.
    pub seconds: f64,
    pub seconds_if_fastest: f64,
    /// The GPU memory that its largest call would want, summed over the processes.
    pub gpu_bytes: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    pub low: f64,
    pub likely: f64,
    pub high: f64,
}

impl Forecast {
    fn concluded(self) -> Self {
        let speedup = |seconds: f64| if seconds > 0.0 { self.cpu_seconds / seconds } else { 1.0 };
        let likely = speedup(self.seconds);
        Self {
            worth_it: likely.max(speedup(self.seconds_if_fastest)) >= WORTHWHILE,
            speedup: Range { low: likely / SPREAD, likely, high: likely * SPREAD },
            ..self
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            seconds: self.seconds + other.seconds,
            seconds_if_fastest: self.seconds_if_fastest + other.seconds_if_fastest,
            gpu_bytes: self.gpu_bytes.max(other.gpu_bytes),
            ..self
        }
        .concluded()
    }

    fn needs_fastest(&self) -> bool {
        self.worth_it && self.speedup.likely < WORTHWHILE
    }

    /// A script that fails by its own choice may have done its work, but only a gain shows that it has.
    fn may_lack_work(&self, Exit { exception, signal, timed_out, code, .. }: &Exit) -> bool {
        let has_raised = exception.as_ref().is_some_and(|name| name != "SystemExit");
        has_raised || signal.is_some() || *timed_out || (matches!(code, Some(1..)) && !self.worth_it)
    }

    pub(super) fn verdict(&self, report: &Report) -> (Tone, String) {
        let fallback_seconds = report.totals.cpu_seconds.unwrap_or_default();
        let Range { low, high, .. } = self.speedup;
        let range = match () {
            _ if low >= 1.0 => format!("{} to {} times faster", ratio(low), ratio(high)),
            _ if high <= 1.0 => format!("{} to {} times slower", ratio(1.0 / high), ratio(1.0 / low)),
            _ => format!("{} to {} times as fast", ratio(low), ratio(high)),
        };
        match self.worth_it {
            _ if self.may_lack_work(&report.exit) => {
                (Tone::Bad, "Forecast: none, since the run did not succeed".to_owned())
            }
            _ if !report.complete => {
                (Tone::Bad, "Forecast: none, since not all of the script's calls were seen".to_owned())
            }
            false if fallback_seconds > self.cpu_seconds / 2.0 => (
                Tone::Caution,
                "Forecast: a GPU is not worth it as written (slow calls fall back)".to_owned(),
            ),
            false if !report.totals.has_gpu() => {
                (Tone::Caution, "Forecast: a GPU is not worth it (nothing would run there)".to_owned())
            }
            true if self.needs_fastest() => {
                (Tone::Good, "Forecast: a GPU is worth it, but only with --fastest".to_owned())
            }
            true => (Tone::Good, format!("Forecast: a GPU is worth it (likely {range})")),
            false => (Tone::Caution, format!("Forecast: a GPU is not worth it (likely {range})")),
        }
    }

    pub(super) fn context(&self, report: &Report) -> Vec<String> {
        let has_verdict = report.complete && !self.may_lack_work(&report.exit);
        let Some(gpu) = self.gpu.as_ref().filter(|_| has_verdict) else { return Vec::new() };
        let basis = self.release.as_ref().map_or("timings".to_owned(), |release| format!("RAPIDS {release}"));
        let mut times = format!(
            "{} here, about {} with a GPU",
            text::seconds(self.cpu_seconds),
            text::seconds(self.seconds)
        );
        if self.seconds_if_fastest * WORTHWHILE < self.seconds {
            times += &format!(", or {} with --fastest", text::seconds(self.seconds_if_fastest));
        }
        let scaled = self.scaled_to.iter().map(|card| {
            format!("the {card}'s times were not measured: they are scaled by its memory bandwidth")
        });
        [times, format!("nothing ran on a GPU: this goes by {basis} on an {gpu}")]
            .into_iter()
            .chain(scaled)
            .collect()
    }

    pub(super) fn memory(&self) -> String {
        let size = match self.gpu_bytes {
            ..100_000_000 => "under 100 MB".to_owned(),
            size => format!("about {}", text::bytes(size)),
        };
        match self.scaled_to.as_deref().and_then(Card::named).filter(|card| card.bytes() < self.gpu_bytes) {
            Some(card) => {
                format!("{size} of GPU memory, where the {} has {}", card.name, text::bytes(card.bytes()))
            }
            None => format!("{size} of GPU memory"),
        }
    }
}

fn ratio(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 9.95))
}

fn prospect(call: &Call) -> Prospect {
    match () {
        _ if call.fell_back() => Prospect::Fallback,
        _ if !call.counts.has_gpu() => Prospect::NotAccelerated,
        _ if call.accelerator.data_decides() => Prospect::NoKnownObstacle,
        _ => Prospect::Gpu,
    }
}

impl Report {
    pub(super) fn add_forecast(&mut self, journal: &Journal, card: Option<Card>) {
        let outlook = &journal.outlook;
        let (wall, waited) = (self.wall_seconds.unwrap_or_default(), self.waiting_seconds());
        let start = |is_started: &dyn Fn(&Accelerator) -> bool| {
            let starts = outlook.start_seconds.iter().filter(|(one, _)| is_started(one));
            starts
                .map(|(_, seconds)| *seconds)
                .reduce(|a, b| a.max(b) + FURTHER_START_SECONDS)
                .unwrap_or_default()
        };
        let with_gpu = |start: f64, workers_start: f64, likely: fn(Likely) -> f64| {
            let seen = |spent: Spent| spent.total() - spent.cpu_only_seconds;
            // Workers run side by side on the CPU, and partly take turns on the GPU.
            let side_by_side = (journal.workers.total() / waited).clamp(1.0, f64::MAX);
            let change = likely(outlook.workers) - seen(journal.workers);
            let in_workers = match seen(journal.workers) > 0.0 && waited > 0.0 {
                true => workers_start + change / side_by_side,
                false => 0.0,
            };
            wall + start + likely(outlook.main_thread) - seen(journal.main_thread) + in_workers
        };
        let (all, wanted) = (start(&|_| true), start(&|one| journal.wanted.contains(one)));
        let workers_gain = outlook.workers.seconds_if_fastest * WORTHWHILE < journal.workers.gpu_seconds;
        let seconds_if_fastest =
            with_gpu(wanted, if workers_gain { wanted } else { 0.0 }, |of| of.seconds_if_fastest);
        let forecast = Forecast {
            gpu: outlook.gpu.clone(),
            scaled_to: card
                .filter(|_| outlook.gpu.as_deref().is_some_and(|gpu| Card::named(gpu) != card))
                .map(|card| card.name.to_owned()),
            release: outlook.release.clone(),
            worth_it: false,
            speedup: Range::default(),
            cpu_seconds: wall,
            seconds: if self.is_fastest() { seconds_if_fastest } else { with_gpu(all, all, |of| of.seconds) },
            seconds_if_fastest,
            gpu_bytes: journal.gpu_bytes.unwrap_or_default(),
        };
        self.forecast = Some(forecast.concluded());
        self.calls
            .iter_mut()
            .chain(&mut self.folded_calls)
            .for_each(|call| call.forecast = Some(prospect(call)));
        self.cpu_only.iter_mut().for_each(|call| call.forecast = Some(Prospect::NotAccelerated));
    }

    /// The first words where it reports on a real run, and the second in a forecast.
    pub(super) fn tense<'a>(&self, real: &'a str, forecast: &'a str) -> &'a str {
        if self.forecast.is_some() { forecast } else { real }
    }

    /// Why it can't be compared with another report, or added to it, if it can't.
    pub fn mismatch(&self, is_forecast: bool) -> Option<&'static str> {
        (self.forecast.is_some() != is_forecast).then_some("one is a forecast, and the other is a real run")
    }
}
