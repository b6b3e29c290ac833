//! What was decided for a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::accelerators::Accelerator;
use crate::config::values::{Cuda, Release};
use crate::discover::gpu::Gpu;
use crate::discover::python::requirement::Requirement;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Gpu,
    #[default]
    Cpu,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Choice {
    pub what: &'static str,
    pub value: String,
    pub reason: String,
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}: {}", self.what, self.value, self.reason)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub device: Device,
    /// Why the CPU, where that is the device.
    pub cpu_reason: Option<String>,
    /// Whether the user would have expected a GPU, and so has to be told.
    pub warns_of_cpu: bool,
    /// Whether a GPU would have been used, had there been one.
    pub lacks_a_gpu: bool,
    pub cuda: Option<Cuda>,
    pub release: Option<Release>,
    pub accelerators: Vec<Accelerator>,
    /// Under `--forecast`, those that a GPU run would use.
    pub foreseen: Vec<Accelerator>,
    /// Under `--fastest` with no GPU, those whose library's calls are still rewritten where that pays.
    pub rewritten_on_cpu: Vec<Accelerator>,
    /// The optional accelerators that were called for and can't be had, each with why.
    pub passed_over: Vec<(Accelerator, String)>,
    /// The accelerators that would change this script's answers, each with why.
    pub unfit: Vec<(Accelerator, String)>,
    /// The newest CUDA that the driver runs, where that is known.
    pub newest_cuda: Option<Cuda>,
    /// Whether the launchers of this release take their flag to profile.
    pub has_profiler: bool,
    pub gpus: Vec<Gpu>,
    pub driver: Option<String>,
    /// A new CUDA_VISIBLE_DEVICES, which hides the GPUs that RAPIDS does not support.
    pub visible_devices: Option<String>,
    pub packages: Packages,
    /// The user's packages that an install is known to shadow, each with its version.
    pub will_shadow: Vec<String>,
    pub choices: Vec<Choice>,
    pub warnings: Vec<String>,
}

/// What the environment has to gain.
#[derive(Clone, Debug, Default)]
pub struct Packages {
    /// Lines of a requirements file. Empty where nothing is missing.
    pub missing: Vec<String>,
    /// This field and the next three split `missing` by how strictly it is held. These are met as they stand.
    pub named: Vec<Requirement>,
    pub unnamed: Vec<String>,
    /// A project's pins, which give way where RAPIDS cannot be installed beside them.
    pub preferred: Vec<Requirement>,
    /// A project's own folders, to be installed without their dependencies.
    pub members: Vec<Requirement>,
    /// All that the run needs by name, missing or not.
    pub roots: Vec<Requirement>,
    pub constraints: Vec<String>,
    /// More constraints, which an environment has to meet but is not named after.
    pub limits: Vec<String>,
    /// Lines for the installer, from the user's requirements files.
    pub options: Vec<String>,
    /// Changes when a local source among `missing` does.
    pub stamps: Vec<String>,
    /// Whether `missing` are a lock's pins, to be installed as they stand.
    pub exact: bool,
    /// The user's packages that are known not to fit.
    pub replaces: Vec<String>,
    /// The GPU packages among `missing`, by the modules that then have to import.
    pub gpu_modules: Vec<&'static str>,
    /// Whether PyPI lacks the wheels.
    pub needs_nvidia_index: bool,
}

/// A build of RAPIDS that was planned, and turned out not to install or not to import.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejected {
    pub cuda: Cuda,
    pub release: Release,
    pub why: String,
}

impl Packages {
    /// Those of `missing` whose names are known.
    pub fn all_named(&self) -> impl Iterator<Item = &Requirement> {
        self.named.iter().chain(&self.preferred).chain(&self.members)
    }

    pub fn bounds(&self) -> impl Iterator<Item = Requirement> {
        self.constraints.iter().chain(&self.limits).filter_map(|line| Requirement::parse(line).ok())
    }

    /// The names of the packages that are bounded for the sake of the RAPIDS that is to be installed.
    pub fn bounded(&self) -> impl Iterator<Item = String> {
        let is_users = |bound: &Requirement| {
            self.roots.iter().any(|root| root.as_constraint() == Some(bound.to_string()))
        };
        let is_ours =
            move |bound: &Requirement| super::family::member(&bound.name).is_some() || !is_users(bound);
        self.bounds().filter(|_| !self.gpu_modules.is_empty()).filter(is_ours).map(|bound| bound.name)
    }

    /// Whether a requirement conflicts with the constraints of these packages.
    pub fn rules_out(&self, wanted: &Requirement) -> bool {
        let is_about_it = |line: &&String| line.starts_with(&wanted.name);
        let lines = self.constraints.iter().chain(&self.limits).filter(is_about_it);
        let bounds =
            lines.filter_map(|line| Requirement::parse(line).ok()).filter(|bound| bound.name == wanted.name);
        let all: Vec<_> = bounds.flat_map(|bound| bound.specifiers().cloned()).flatten().collect();
        !wanted.overlaps(&all.into_iter().collect())
    }
}

impl Plan {
    pub fn choose(&mut self, what: &'static str, value: impl ToString, reason: impl Into<String>) {
        self.choices.push(Choice { what, value: value.to_string(), reason: reason.into() });
    }

    /// Those that the run uses or that its forecast is about, and then those that were passed over.
    pub fn accelerators_watched(&self) -> Vec<Accelerator> {
        if !self.rewritten_on_cpu.is_empty() {
            return self.rewritten_on_cpu.clone();
        }
        let chosen = if self.device == Device::Gpu { &self.accelerators } else { &self.foreseen };
        chosen.iter().copied().chain(self.passed_over.iter().map(|(accelerator, _)| *accelerator)).collect()
    }

    /// Whether the probe has calls to route.
    pub fn watches_calls(&self) -> bool {
        self.device == Device::Gpu || !self.rewritten_on_cpu.is_empty()
    }

    /// The same environment, with the accelerators off.
    pub fn on_cpu(&self, reason: &str) -> Self {
        Self { cpu_reason: Some(reason.to_owned()), packages: self.packages.clone(), ..Self::default() }
    }
}
