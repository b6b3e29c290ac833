//! What keeps CUDA from starting, or the accelerators from using it, and the fix for each.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::runtime;
use crate::support::command;
use crate::support::error::refusal;

/// Refuses before gigabytes are downloaded for a GPU that cannot be used.
pub fn check_cuda(python: &Path, visible_devices: Option<&str>) -> Result<()> {
    let mut check = duct::cmd!(python, "-I", "-c", runtime::CUDA_CHECK);
    if let Some(list) = visible_devices {
        check = check.env("CUDA_VISIBLE_DEVICES", list);
    }
    match command::ask(&check, Duration::from_secs(90)) {
        Ok(answer) if answer.succeeded() && answer.stdout.is_empty() => Ok(()),
        Ok(answer) => Err(cuda_refusal(&answer.complaint())),
        Err(error) => Err(cuda_refusal(&error.to_string())),
    }
}

pub fn cuda_fix(cause: &str) -> &'static str {
    let has = |sign| cause.contains(sign);
    if has("libcuda") && crate::discover::gpu::lacks_cuda_library() {
        "this container has no CUDA driver library: start it with NVIDIA_DRIVER_CAPABILITIES=compute,utility"
    } else if has("libcuda") {
        "install the driver's CUDA library (libcuda1 on Debian), or put its folder on LD_LIBRARY_PATH"
    } else if has("STUB_LIBRARY") {
        "take CUDA's `stubs` folder off LD_LIBRARY_PATH"
    } else if has("OUT_OF_MEMORY") || has("UNAVAILABLE") {
        "another process holds the GPU: `nvidia-smi` shows which"
    } else if has("NO_DEVICE") || has("INVALID_DEVICE") {
        "check CUDA_VISIBLE_DEVICES, and your access to /dev/nvidia*"
    } else if has("NOT_READY") {
        "start the fabric manager: `sudo systemctl start nvidia-fabricmanager`"
    } else if has("COMPAT") {
        "this GPU cannot use NVIDIA's compatibility package: take the cuda-compat folder off LD_LIBRARY_PATH"
    } else if has("MISMATCH") {
        "libcuda does not match the loaded driver: take any cuda-compat folder off LD_LIBRARY_PATH, or reboot"
    } else {
        "reload the driver's memory module (`sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm`), or reboot"
    }
}

pub fn cuda_refusal(cause: &str) -> anyhow::Error {
    let hint = format!("{}. To run without the GPU, pass --device cpu", cuda_fix(cause));
    refusal(format!("nvidia-smi shows a GPU, and CUDA cannot start on it: {cause}"), hint)
}

/// Variables that silently work against acceleration, and how.
const HARMFUL: [(&str, &str); 6] = [
    ("CUDF_PANDAS_FALLBACK_MODE", "turns cudf.pandas off, whatever its value"),
    ("CUDF_PANDAS_FAIL_ON_FALLBACK", "turns a pandas fallback into an exception"),
    ("CUDF_PANDAS_DEBUGGING", "runs every pandas call on the CPU as well"),
    ("NUMBA_DISABLE_CUDA", "keeps cuDF from compiling functions for `apply`"),
    ("RAPIDS_NO_INITIALIZE", "keeps cuDF from setting up its memory pool, whatever its value"),
    ("CUDF_NO_INITIALIZE", "keeps cuDF from setting up its memory pool, whatever its value"),
];

pub fn harmful_variables() -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_on = |effect: &str, value: std::ffi::OsString| {
        effect.ends_with(", whatever its value")
            || !["", "0", "false", "False"].iter().any(|off| value == *off)
    };
    HARMFUL
        .into_iter()
        .filter(move |(name, effect)| std::env::var_os(name).is_some_and(|value| is_on(effect, value)))
}
