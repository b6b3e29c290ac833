//! Each source of evidence, read into one `Profile`.

pub mod cells;
pub mod crash;
mod endings;
pub mod findings;
pub mod journal;
pub mod lines;
pub mod log;
pub mod rest;
mod tables;
pub mod tally;

use findings::Findings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tally::Tally;

use crate::config::accelerators::Accelerator;

/// A limit that keeps memory constant, whatever a log holds.
const MOST_REASONS: usize = 20;
/// The probe's reason for a call that it has rewritten, and whose work is then the CPU's.
const REWRITTEN_FOR_THE_CPU: &str = "accelrun rewrote it for the CPU";
/// The probe's reason for any other call ends with this and its cause, where a rewrite was considered.
pub const NOT_REWRITTEN: &str = "It was not rewritten, since";

/// The reasons of the calls that were kept as they are written.
pub fn as_written(kept_reasons: &[String]) -> Vec<String> {
    kept_reasons.iter().filter(|why| *why != REWRITTEN_FOR_THE_CPU).cloned().collect()
}

/// What a call went through: an accelerator, or Spark's plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Engine(&'static str);

impl Engine {
    /// These two print tables of their own, which logs hold.
    pub const CUDF: Self = Self("cudf");
    pub const CUML: Self = Self("cuml");
    pub const SPARK: Self = Self("spark");

    fn all() -> impl Iterator<Item = Self> {
        Accelerator::all().map(Self::from).chain([Self::SPARK])
    }

    pub fn accelerator(self) -> Option<Accelerator> {
        Accelerator::named(self.0)
    }

    pub fn is_optional(self) -> bool {
        self.accelerator().is_some_and(|accelerator| accelerator.row().optional)
    }

    pub fn has_models(self) -> bool {
        self.accelerator().is_some_and(|accelerator| accelerator.row().has_models)
    }

    /// Whether it is a call's data that decides if it falls back, so that no forecast can be sure.
    pub fn data_decides(self) -> bool {
        self.accelerator().is_some_and(|accelerator| accelerator.row().data_decides)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::CUML
    }
}

impl From<Accelerator> for Engine {
    fn from(accelerator: Accelerator) -> Self {
        Self(accelerator.into())
    }
}

impl<'de> Deserialize<'de> for Engine {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Self::all()
            .find(|engine| engine.0 == name)
            .ok_or_else(|| serde::de::Error::custom(format!("unknown accelerator `{name}`")))
    }
}

impl JsonSchema for Engine {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Engine".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::all().collect::<Vec<_>>() })
    }
}

/// Who made a call.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The user's code, or a search or pipeline that was given the user's estimator.
    #[default]
    User,
    /// A library, on the user's behalf.
    Library,
    /// Anyone, inside another call whose time includes this one's.
    Nested,
}

/// Unknown is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub gpu_calls: Option<u64>,
    pub gpu_seconds: Option<f64>,
    pub cpu_calls: Option<u64>,
    pub cpu_seconds: Option<f64>,
    /// Calls that accelrun chose to run on the CPU. They are no fallbacks, and are not among the CPU calls.
    #[serde(default = "zero::<u64>")]
    pub kept_calls: Option<u64>,
    #[serde(default = "zero::<f64>")]
    pub kept_seconds: Option<f64>,
    /// Calls that accelrun answered by a route of its own. Each is also among the GPU's calls or the kept ones.
    #[serde(default = "zero::<u64>")]
    pub rewritten_calls: Option<u64>,
    #[serde(default = "zero::<f64>")]
    pub rewritten_seconds: Option<f64>,
    /// Calls that raised. They are neither GPU calls nor CPU calls.
    pub failed_calls: Option<u64>,
    /// Only in a forecast, where `gpu_seconds` were spent on the CPU: what those calls would take on a GPU.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likely_gpu_seconds: Option<f64>,
}

/// A report that lacks a field for kept or rewritten calls is from a release that had none.
fn zero<T: Default>() -> Option<T> {
    Some(T::default())
}

impl Counts {
    /// All that is known beforehand of a run without the probe.
    pub const NONE_KEPT: Self = Self {
        gpu_calls: None,
        gpu_seconds: None,
        cpu_calls: None,
        cpu_seconds: None,
        failed_calls: None,
        ..Self::ZERO
    };

    pub const ZERO: Self = Self {
        gpu_calls: Some(0),
        gpu_seconds: Some(0.0),
        cpu_calls: Some(0),
        cpu_seconds: Some(0.0),
        kept_calls: Some(0),
        kept_seconds: Some(0.0),
        rewritten_calls: Some(0),
        rewritten_seconds: Some(0.0),
        failed_calls: Some(0),
        likely_gpu_seconds: None,
    };

    pub fn plus(self, other: Self) -> Self {
        let calls = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
        let seconds = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        Self {
            gpu_calls: calls(self.gpu_calls, other.gpu_calls),
            gpu_seconds: seconds(self.gpu_seconds, other.gpu_seconds),
            cpu_calls: calls(self.cpu_calls, other.cpu_calls),
            cpu_seconds: seconds(self.cpu_seconds, other.cpu_seconds),
            kept_calls: calls(self.kept_calls, other.kept_calls),
            kept_seconds: seconds(self.kept_seconds, other.kept_seconds),
            rewritten_calls: calls(self.rewritten_calls, other.rewritten_calls),
            rewritten_seconds: seconds(self.rewritten_seconds, other.rewritten_seconds),
            failed_calls: calls(self.failed_calls, other.failed_calls),
            likely_gpu_seconds: self
                .likely_gpu_seconds
                .into_iter()
                .chain(other.likely_gpu_seconds)
                .reduce(|a, b| a + b),
        }
    }

    pub fn total<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Self {
        calls.into_iter().fold(Self::ZERO, |sum, call| sum.plus(call.counts))
    }

    /// The time of the calls, wherever they ran.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.gpu_seconds? + self.cpu_seconds? + self.kept_seconds?)
    }

    /// The time on the GPU, as measured or as forecast.
    pub fn seconds_on_gpu(&self) -> Option<f64> {
        self.likely_gpu_seconds.or(self.gpu_seconds)
    }

    pub fn has_gpu(&self) -> bool {
        self.gpu_calls.map_or(self.gpu_seconds > Some(0.0), |calls| calls > 0)
    }

    pub fn has_cpu(&self) -> bool {
        self.cpu_calls.map_or(self.cpu_seconds > Some(0.0), |calls| calls > 0)
    }

    pub fn has_kept(&self) -> bool {
        self.kept_calls > Some(0)
    }

    pub fn has_rewritten(&self) -> bool {
        self.rewritten_calls > Some(0)
    }

    /// Whether there are calls, and accelrun kept all that did not raise on the CPU.
    pub fn are_all_kept(&self) -> bool {
        self.has_kept() && !self.has_gpu() && !self.has_cpu()
    }

    pub fn has_failed(&self) -> bool {
        self.failed_calls > Some(0)
    }
}

/// What a GPU run would make of a function's calls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prospect {
    Gpu,
    /// At least one of them would fall back.
    Fallback,
    /// For pandas, where the data decides.
    NoKnownObstacle,
    /// It has no GPU version, or accelrun would keep it on the CPU.
    NotAccelerated,
}

/// All calls of one function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    pub accelerator: Engine,
    /// As in upstream's tables, or the class of a Spark operator. It ends in `…` where a log has cut it.
    pub function: String,
    /// The function as users type it. Where `parts` has several names, it is the first of those.
    #[serde(default)]
    pub name: String,
    /// For an estimator that is not accelerated, its library. The user's own has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// Only under `--forecast`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Prospect>,
    #[serde(default)]
    pub origin: Origin,
    #[serde(flatten)]
    pub counts: Counts,
    /// Why it fell back.
    #[serde(default)]
    pub reasons: Vec<String>,
    /// Why it was kept on the CPU.
    #[serde(default)]
    pub kept_reasons: Vec<String>,
    /// How accelrun rewrote it, each in a few words.
    #[serde(default)]
    pub rewritten_as: Vec<String>,
    /// What its failed calls raised.
    #[serde(default)]
    pub errors: Vec<String>,
    /// The function whose fallback this one's only follows from.
    pub caused_by: Option<String>,
    #[serde(default)]
    pub advice: Vec<String>,
    #[serde(default)]
    pub sites: Vec<Site>,
    /// Where it was called by several names, such as `DataFrame.head` and `Series.head`, the calls of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Call>,
}

impl Call {
    /// Every name that `--allow` knows it by. A log does not tell a frame's method from a column's.
    pub fn names(&self) -> Vec<String> {
        let shared = self.name.strip_prefix("NDFrame.");
        let either =
            shared.into_iter().flat_map(|method| ["DataFrame", "Series"].map(|of| format!("{of}.{method}")));
        [self.function.clone(), self.name.clone()].into_iter().chain(either).collect()
    }

    pub fn fell_back(&self) -> bool {
        self.counts.has_cpu() || !self.reasons.is_empty()
    }

    /// Whether some call was kept on the CPU for another reason than that it was rewritten.
    pub fn was_kept_as_written(&self) -> bool {
        self.counts.has_kept() && (self.kept_reasons.is_empty() || !as_written(&self.kept_reasons).is_empty())
    }

    pub fn name_is_cut(&self) -> bool {
        self.function.ends_with('…')
    }
}

/// A line of the user's code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// Relative to the working folder, where it lies below that. Empty for a cell of a live kernel.
    pub file: String,
    /// In a notebook, the line within the cell.
    pub line: u32,
    /// In a notebook, which code cell, counting from 1. In a live kernel, the number of its prompt.
    pub cell: Option<u32>,
    pub text: Option<String>,
}

impl Place {
    /// As the probe names it, before it is looked up in the source.
    pub fn new(file: String, line: u32) -> Self {
        Self { file, line, ..Self::default() }
    }

    /// Tells places apart, and sorts them in the order of the source.
    pub fn key(&self) -> (&str, Option<u32>, u32) {
        (&self.file, self.cell, self.line)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.cell {
            Some(cell) if self.file.is_empty() => write!(f, "cell {cell}, line {}", self.line),
            Some(cell) => write!(f, "{}, cell {cell}, line {}", self.file, self.line),
            None => write!(f, "{}:{}", self.file, self.line),
        }
    }
}

/// The calls of one function from one line of the user's code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(default)]
    pub reasons: Vec<String>,
    #[serde(default)]
    pub kept_reasons: Vec<String>,
    #[serde(default)]
    pub rewritten_as: Vec<String>,
}

pub fn add_distinct(list: &mut Vec<String>, texts: impl IntoIterator<Item = String>) {
    for text in texts {
        if list.len() < MOST_REASONS && !list.contains(&text) {
            list.push(text);
        }
    }
}

#[derive(Debug, Default)]
pub struct Profile {
    pub calls: Vec<Call>,
    /// Estimators that have no GPU version.
    pub cpu_only: Vec<Call>,
    /// Of the user's calls, where the source states them: a table's cells can be cut and its total whole.
    pub totals: Option<Counts>,
    pub findings: Findings,
    /// Why calls may be missing.
    pub gaps: Vec<String>,
    pub notes: Vec<String>,
    /// Whether the source shows that CUDA did not start.
    pub lacked_gpu: bool,
}
