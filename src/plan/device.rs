//! GPU or CPU.

use anyhow::Result;

use super::table::TABLE;
use super::{Device, Facts, Plan};
use crate::config::values::DeviceChoice;
use crate::discover::gpu::{Gpu, Gpus, Hardware, MajorMinor};
use crate::discover::python::Python;
use crate::support::error::refusal;

pub(super) fn choose(facts: &Facts, has_gpu_work: bool, plan: &mut Plan) -> Result<Device> {
    let options = facts.options;
    if facts.forecasts {
        return Ok(use_cpu(plan, "a forecast needs no GPU".to_owned(), false));
    }
    if options.device == DeviceChoice::Cpu {
        return Ok(use_cpu(plan, format!("{} is set to cpu", (facts.origin)("device")), false));
    }
    let is_for_elsewhere = facts.for_elsewhere;
    let (gpus, lacking) = match (unsupported_platform(facts.python), facts.hardware) {
        (Some(why), Hardware::Present(_)) => (None, why),
        (Some(why), _) if is_for_elsewhere => {
            return Err(refusal(why, "prepare the environment on a system like the one that runs it"));
        }
        (_, Hardware::Absent { why, .. }) => (None, why.clone()),
        (_, Hardware::Broken { cause, .. }) if is_for_elsewhere || !has_gpu_work => (None, cause.clone()),
        (_, Hardware::Broken { cause, fix }) => {
            return Err(refusal(cause, format!("{fix}. To run without the GPU, pass --device cpu")));
        }
        (None, Hardware::Present(gpus)) => match unsupported_gpus(gpus) {
            Some(why) => (None, why),
            None => (Some(gpus), String::new()),
        },
    };
    match gpus {
        _ if !has_gpu_work && (gpus.is_some() || is_for_elsewhere) => {
            let why = plan.passed_over.first().map_or(NOTHING_TO_ACCELERATE, |(_, why)| why).to_owned();
            return Ok(use_cpu(plan, why, true));
        }
        Some(gpus) => use_gpus(plan, gpus),
        None if is_for_elsewhere && unsupported_platform(facts.python).is_none() => {
            plan.choose(
                "device",
                "gpu",
                format!("{} plans for another machine; here, {lacking}", (facts.origin)("cuda")),
            );
        }
        None if options.device == DeviceChoice::Gpu => return Err(no_gpu(facts, &lacking)),
        None => {
            plan.lacks_a_gpu = has_gpu_work;
            return Ok(use_cpu(plan, lacking, true));
        }
    }
    plan.device = Device::Gpu;
    Ok(Device::Gpu)
}

fn no_gpu(facts: &Facts, lacking: &str) -> anyhow::Error {
    let who = match facts.compares {
        true => "`compare` needs a GPU".to_owned(),
        false => format!("this run needs a GPU ({} is set to gpu)", (facts.origin)("device")),
    };
    let hint = if facts.in_slurm_job && matches!(facts.hardware, Hardware::Absent { .. }) {
        "this Slurm job was given no GPU. Request one (`--gpus 1`), in a partition that `accelrun slurm partitions` lists with GPUs"
    } else if facts.installing {
        "to install for another machine, name its CUDA with --cuda cu12 or cu13"
    } else if facts.compares {
        "to see what a GPU would gain, run `accelrun --forecast SCRIPT`"
    } else {
        "run `accelrun doctor`, or run on the CPU with `accelrun --device cpu`"
    };
    refusal(format!("{who}, but {lacking}"), hint)
}

const NOTHING_TO_ACCELERATE: &str =
    "the script imports nothing that accelrun accelerates (--accel overrides this)";

fn use_cpu(plan: &mut Plan, reason: String, is_news: bool) -> Device {
    plan.choose("device", "cpu", &reason);
    (plan.cpu_reason, plan.warns_of_cpu) = (Some(reason), is_news);
    Device::Cpu
}

fn use_gpus(plan: &mut Plan, gpus: &Gpus) {
    let (supported, old): (Vec<_>, Vec<_>) = gpus.visible.iter().cloned().partition(is_supported);
    plan.warnings.extend(gpus.warnings.iter().cloned());
    if let Some(old) = old.first() {
        plan.warnings.push(format!("{}, so it is hidden from the script", too_old(old)));
        plan.visible_devices = supported
            .iter()
            .map(|gpu| gpu.uuid.clone())
            .collect::<Option<Vec<_>>>()
            .map(|uuids| uuids.join(","));
    }
    let names: Vec<_> = supported.iter().map(ToString::to_string).collect();
    plan.choose(
        "device",
        "gpu",
        format!("{}, driver {}", names.join(", "), gpus.driver.as_deref().unwrap_or("unknown")),
    );
    (plan.gpus, plan.driver) = (supported, gpus.driver.clone());
}

/// A GPU of unknown capability gets the benefit of the doubt: the CUDA check follows.
pub(super) fn is_supported(gpu: &Gpu) -> bool {
    gpu.compute_capability.is_none_or(|level| level >= TABLE.lowest_capability())
}

fn too_old(gpu: &Gpu) -> String {
    let level = gpu.compute_capability.map(|level| level.to_string()).unwrap_or_default();
    format!("the {gpu} has compute capability {level}, and RAPIDS needs {}", TABLE.lowest_capability())
}

pub fn unsupported_gpus(gpus: &Gpus) -> Option<String> {
    gpus.visible.first().filter(|_| !gpus.visible.iter().any(is_supported)).map(too_old)
}

pub fn unsupported_platform(python: &Python) -> Option<String> {
    let (system, machine) = (python.markers.platform_system(), python.markers.platform_machine());
    let glibc = python.glibc.as_ref().and_then(|version| version.parse::<MajorMinor>().ok());
    Some(match glibc {
        _ if system != "Linux" => format!("RAPIDS needs Linux or WSL2, and this is {system}"),
        _ if !TABLE.machines.iter().any(|known| known == machine) => {
            format!("RAPIDS has no build for {machine}")
        }
        _ if python.markers.platform_release().contains("tegra") => {
            "RAPIDS's wheels do not support Jetson".to_owned()
        }
        Some(version) if version >= TABLE.glibc => return None,
        Some(version) => format!(
            "RAPIDS needs glibc {}, and this system has {version} (a container would do)",
            TABLE.glibc
        ),
        None => "RAPIDS needs glibc, and this Python uses another C library".to_owned(),
    })
}
