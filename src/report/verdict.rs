//! A report's first lines: how much ran on the GPU, and how the script ended.

use super::page::Tone;
use super::summary::at;
use super::{Exit, Report};
use crate::profile::Counts;
use crate::support::text::{self, count_if_known as calls};

/// As in `2 GPU calls, 1 CPU call`. Kept and rewritten calls are named only where there are some.
pub fn where_they_ran(counts: &Counts) -> String {
    let kept = if counts.has_kept() { format!(", {}", kept(counts)) } else { String::new() };
    let rewritten = counts.rewritten_calls.filter(|number| *number > 0);
    let rewritten = rewritten.map(|number| format!(" ({number} of all these rewritten)")).unwrap_or_default();
    format!(
        "{}, {}{kept}{rewritten}",
        calls(counts.gpu_calls, "GPU call"),
        calls(counts.cpu_calls, "CPU call")
    )
}

pub fn kept(counts: &Counts) -> String {
    format!("{} kept on the CPU", counts.kept_calls.unwrap_or_default())
}

/// Rounded down, so that 100% means all of it.
fn percent(share: f64) -> String {
    if share < 1.0 { "under 1%".to_owned() } else { format!("{}%", share.min(100.0).floor()) }
}

pub fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number).map_or_else(|| format!("signal {number}"), str::to_owned)
}

pub fn ending(exit: &Exit) -> Option<String> {
    Some(match (&exit.exception, exit.signal, exit.code) {
        _ if exit.timed_out => "the script reached its time limit, and was stopped".to_owned(),
        _ if exit.out_of_memory => {
            "the script was killed (SIGKILL) while the system was out of memory".to_owned()
        }
        (_, Some(number), _) => format!("the script was ended by {}{}", signal_name(number), at(&exit.place)),
        (Some(exception), _, Some(code @ 1..)) => {
            format!("the script raised {exception} (exit status {code})")
        }
        (_, _, Some(code @ 1..)) => format!("the script exited with status {code}"),
        _ => return None,
    })
}

impl Report {
    /// The first line with its tone, and the counts where that line leaves them out.
    pub(super) fn verdict(&self) -> (Tone, String, Option<String>) {
        let totals = &self.totals;
        let failed = totals.failed_calls.filter(|number| *number > 0);
        let failed =
            failed.map(|number| format!(", {}", text::count(number, "failed call"))).unwrap_or_default();
        let others =
            self.cpu_only.iter().filter_map(|call| call.counts.cpu_calls).fold(0, u64::saturating_add);
        let others = if others > 0 { format!(", {others} not accelerated") } else { String::new() };
        let counts = where_they_ran(totals) + &others + &failed;
        if let Some(forecast) = &self.forecast {
            let (tone, words) = forecast.verdict(self);
            return (tone, words, Some(format!("it would make {counts}, in {}", forecast.memory())));
        }
        let is_clean = !totals.has_cpu() && !totals.has_failed() && self.complete;
        let tone = if is_clean && self.gpu_share() >= Some(100.0) { Tone::Good } else { Tone::Caution };
        if let Some(share) = self.own_gpu_share().filter(|_| totals.has_gpu()) {
            let memory = self.peak_gpu_bytes.map(|size| format!(", in {} of GPU memory", text::bytes(size)));
            let counts = counts + &memory.unwrap_or_default();
            let whose = self.whose_time.unwrap_or("the run's");
            return (tone, format!("{} of {whose} own time was on the GPU", percent(share)), Some(counts));
        }
        if self.time.is_some() && totals.has_cpu() && totals.gpu_calls == Some(0) {
            return (Tone::Bad, "Nothing of yours ran on the GPU".to_owned(), Some(counts));
        }
        let special =
            self.only_spark().map(|spark| self.spark_verdict(spark)).or_else(|| self.verdict_without_gpu());
        let is_empty = self.calls.is_empty() && !totals.has_gpu() && !totals.has_cpu();
        let (tone, words) = match (special, self.gpu_share()) {
            (Some(verdict), _) => verdict,
            _ if is_empty => (Tone::Caution, self.verdict_without_calls()),
            _ if self.cpu_reason.is_some() && totals.has_rewritten() => {
                let (number, why) = (calls(totals.rewritten_calls, "call"), self.cpu_reason.as_deref());
                (Tone::Plain, format!("Ran on the CPU, with {number} rewritten: {}", why.unwrap_or_default()))
            }
            _ if totals.are_all_kept() => {
                let number = calls(totals.kept_calls, "call");
                (Tone::Caution, format!("{number} kept on the CPU, none on the GPU, and no fallback{failed}"))
            }
            _ if totals.gpu_calls == Some(0) => {
                (Tone::Bad, format!("Nothing of yours ran on the GPU: {counts}"))
            }
            // A log has the time of its calls, and not that of the run.
            (_, Some(share)) => {
                (tone, format!("{counts}; {} of the tracked time was on the GPU", percent(share)))
            }
            _ => (if totals.has_cpu() || !self.complete { Tone::Caution } else { Tone::Good }, counts),
        };
        (tone, words, None)
    }

    fn verdict_without_calls(&self) -> String {
        match &self.cpu_reason {
            Some(reason) => format!("Ran on the CPU: {reason}"),
            None if self.totals.gpu_calls.is_none() => "No calls were recorded".to_owned(),
            None if !self.folded_calls.is_empty() => "No accelerated calls in your own code".to_owned(),
            None if !self.complete => "No accelerated calls were seen".to_owned(),
            None => "No accelerated calls".to_owned(),
        }
    }
}
