//! A Spark job's report, and its own wording: it has operators, not calls, and no times.

use crate::plan::Device;
use crate::profile::{Call, Counts, Engine};
use crate::report::page::{Block, Row, Tone};
use crate::report::{Report, summary};
use crate::spark::logs::{Plugin, Spark, SparkJob};
use crate::support::text;

const ADVICE: [(&[&str], &str); 4] = [
    (&["CollectLimitExec"], "It gathers the few rows of `show` or `take`: `--allow` accepts it in a gate."),
    (
        &["LocalTableScanExec", "RDDScanExec", "ExternalRDDScanExec"],
        "These rows come from the driver or an RDD. Read a large input from Parquet or ORC files.",
    ),
    (&["BatchEvalPythonExec"], "A Python UDF runs row by row. Use the built-in functions of Spark SQL."),
    (
        &["DeserializeToObjectExec", "MapElementsExec", "MapPartitionsExec", "SerializeFromObjectExec"],
        "Functions over rows as objects run on the CPU. Use DataFrame operations.",
    ),
];

pub fn advice(call: &Call) -> Option<String> {
    let fits = |(classes, _): &&(&[&str], &str)| classes.contains(&call.function.as_str());
    ADVICE.iter().find(fits).filter(|_| !call.reasons.is_empty()).map(|(_, text)| (*text).to_owned())
}

pub fn operators(number: Option<u64>, kind: &str) -> String {
    text::count_if_known(number, &format!("{kind}operator"))
}

pub fn counts(counts: &Counts) -> String {
    format!("{}, {}", operators(counts.gpu_calls, "GPU "), operators(counts.cpu_calls, "CPU "))
}

pub fn is_operator(call: &Call) -> bool {
    call.accelerator == Engine::SPARK
}

/// Of two reports that are added up.
pub fn merge(own: Option<Spark>, other: Option<Spark>) -> Option<Spark> {
    let (Some(own), Some(other)) = (own, other) else { return own.or(other) };
    Some(Spark {
        plugin: own.plugin.filter(|_| own.plugin == other.plugin),
        prediction: own.prediction || other.prediction,
        counted_from: own.counted_from.filter(|_| own.counted_from == other.counted_from),
    })
}

impl Report {
    pub fn of_spark(job: SparkJob) -> Self {
        let mut report = Self { spark: Some(job.spark), versions: job.versions, ..Self::new(job.profile) };
        let cpu_reason = match job.spark.plugin {
            Some(Plugin::NotLoaded) => Some("the RAPIDS plugin never loaded"),
            Some(Plugin::Disabled) => Some("spark.rapids.sql.enabled is false"),
            Some(Plugin::ExplainOnly) => Some("the RAPIDS plugin was in explain-only mode"),
            Some(Plugin::Enabled) | None => None,
        };
        report.cpu_reason = cpu_reason.map(str::to_owned);
        report.device = cpu_reason.map(|_| Device::Cpu).or(report.totals.has_gpu().then_some(Device::Gpu));
        if job.spark.plugin == Some(Plugin::ExplainOnly) && !job.spark.prediction {
            report.notes.push("the plugin's prediction is in the driver's log, at the level WARN".to_owned());
        }
        report
    }

    /// Spark's facts, unless Python's calls have been added to its operators.
    pub fn only_spark(&self) -> Option<Spark> {
        self.spark.filter(|_| self.calls.iter().all(is_operator))
    }

    pub fn is_prediction(&self) -> bool {
        self.spark.is_some_and(|spark| spark.prediction)
    }

    /// The percentage of the operators that were on the GPU.
    pub fn operator_share(&self) -> Option<f64> {
        let (gpu, cpu) = (self.totals.gpu_calls? as f64, self.totals.cpu_calls? as f64);
        (gpu + cpu > 0.0).then(|| gpu / (gpu + cpu) * 100.0)
    }

    pub fn spark_verdict(&self, spark: Spark) -> (Tone, String) {
        let (totals, counts) = (&self.totals, counts(&self.totals));
        let tail = if self.calls.is_empty() { String::new() } else { format!(": {counts}") };
        match &self.cpu_reason {
            _ if spark.prediction => {
                (Tone::Caution, format!("A prediction, as explain-only mode runs nothing on a GPU{tail}"))
            }
            Some(_) if spark.plugin == Some(Plugin::NotLoaded) => {
                (Tone::Bad, format!("The RAPIDS plugin never loaded, so nothing ran on the GPU{tail}"))
            }
            Some(reason) => (Tone::Caution, format!("Nothing ran on the GPU, as {reason}{tail}")),
            None if self.calls.is_empty() => (Tone::Caution, "No Spark operators were recorded".to_owned()),
            None if totals.gpu_calls == Some(0) && self.complete => {
                (Tone::Bad, format!("Nothing ran on the GPU{tail}"))
            }
            None => (if totals.has_cpu() || !self.complete { Tone::Caution } else { Tone::Good }, counts),
        }
    }

    pub fn spark_blocks(&self, spark: Spark) -> Vec<Block> {
        let (cpu_title, gpu_title) = match self.device {
            _ if spark.prediction => ("Would stay on the CPU", "Would run on the GPU"),
            Some(Device::Cpu) => ("Ran on the CPU", "Ran on the GPU"),
            _ => ("Fell back to the CPU", "Ran on the GPU"),
        };
        let most_first = |number: fn(&Counts) -> Option<u64>| {
            let mut calls: Vec<_> = self.calls.iter().filter(|call| number(&call.counts) > Some(0)).collect();
            calls.sort_by_key(|call| std::cmp::Reverse(number(&call.counts)));
            calls.into_iter()
        };
        let gpu_row = |call: &Call| Row::new(&call.function, vec![operators(call.counts.gpu_calls, "")]);
        vec![
            Block::rows(cpu_title, Tone::Caution, most_first(|of| of.cpu_calls).map(summary::fallback_row)),
            Block::rows(gpu_title, Tone::Good, most_first(|of| of.gpu_calls).map(gpu_row)),
        ]
    }

    pub fn spark_context(&self) -> impl Iterator<Item = String> {
        let named = [("Spark", "spark"), ("RAPIDS plugin", "rapids-4-spark")].into_iter();
        named.filter_map(|(name, key)| Some(format!("{name} {}", self.versions.get(key)?)))
    }
}
