//! The GPU, the system, and the variables that work against acceleration.

use super::Check;
use crate::config::options::EnvOptions;
use crate::config::values::DeviceChoice;
use crate::discover::gpu::Hardware;
use crate::discover::python::Python;
use crate::plan;

pub fn hardware(hardware: &Hardware, options: &EnvOptions) -> Vec<Check> {
    let needs_gpu = options.device == DeviceChoice::Gpu;
    let gpus = match hardware {
        Hardware::Absent { why, is_hidden: true } => {
            return vec![Check::problem("gpu", needs_gpu, why, "`unset CUDA_VISIBLE_DEVICES`")];
        }
        Hardware::Absent { why, .. } => {
            return vec![Check::problem(
                "gpu",
                needs_gpu,
                why,
                "use a machine on which `nvidia-smi` shows a GPU. Here, `accelrun --forecast SCRIPT` predicts the gain",
            )];
        }
        Hardware::Broken { cause, fix } => {
            return vec![Check::problem("driver", options.device != DeviceChoice::Cpu, cause, fix)];
        }
        Hardware::Present(gpus) => gpus,
    };
    let mut cards: Vec<_> = gpus
        .visible
        .iter()
        .map(|gpu| {
            let memory = gpu.memory_mib.map(|size| format!(", {:.0} GiB", size as f64 / 1024.0));
            let level = gpu.compute_capability.map(|level| format!(", compute capability {level}"));
            format!("{gpu}{}{}", memory.unwrap_or_default(), level.unwrap_or_default())
        })
        .collect();
    cards.sort();
    let kinds = cards
        .chunk_by(|a, b| a == b)
        .map(|same| if same.len() > 1 { format!("{} × {}", same.len(), same[0]) } else { same[0].clone() });
    let mut checks = vec![match plan::unsupported_gpus(gpus) {
        Some(why) => Check::problem("gpu", needs_gpu, why, "use a newer GPU; on Kaggle, choose the T4"),
        None => Check::ok("gpu", kinds.collect::<Vec<_>>().join("; ")),
    }];
    checks.extend(gpus.warnings.iter().map(|warning| {
        Check::problem("gpu", false, warning, "`nvidia-smi -L` lists the GPUs that answer, with their UUIDs")
    }));
    checks.push(Check::ok("driver", gpus.driver.as_deref().unwrap_or("of unknown version")));
    checks
}

pub fn platform(python: &Python) -> Check {
    let markers = &python.markers;
    match plan::unsupported_platform(python) {
        Some(why) => Check::problem("platform", false, why, "use a RAPIDS container, or another machine"),
        None => Check::ok(
            "platform",
            format!(
                "{} {}, glibc {}",
                markers.platform_system(),
                markers.platform_machine(),
                python.glibc.as_deref().unwrap_or_default()
            ),
        ),
    }
}

pub fn variables() -> Vec<Check> {
    let mut checks: Vec<_> = crate::launch::harmful_variables()
        .map(|(name, effect)| {
            Check::problem("variables", false, format!("{name} {effect}"), format!("`unset {name}`"))
        })
        .collect();
    if std::env::var("ACCELRUN_DEVICE").is_ok_and(|device| device.eq_ignore_ascii_case("cpu")) {
        checks.push(Check::problem(
            "variables",
            false,
            "ACCELRUN_DEVICE sends every run to the CPU",
            "`unset ACCELRUN_DEVICE`",
        ));
    }
    if checks.is_empty() {
        checks.push(Check::ok("variables", "no variable of this shell turns the GPU off"));
    }
    checks
}
