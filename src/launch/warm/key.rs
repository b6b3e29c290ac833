//! A server's name is a hash of everything that cannot change once it has done its imports.
//!
//! The server itself notes which variables Python code reads as it imports, and which files it
//! loads. The key covers what it cannot see: native libraries, and the process's surroundings.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use super::Variables;
use crate::discover::python::{self, Cache};
use crate::launch::Launch;
use crate::support::files;

const READ_NATIVELY: [&str; 39] = [
    "ARROW", "AWS_", "BLIS", "CUDA", "CUDF", "CUFILE", "CUML", "CUPY", "GLIBC", "GOMP", "GOTO", "HOME",
    "JE_", "KMP", "KVIKIO", "LANG", "LC_", "LD_", "LIBCUDF", "MALLOC", "MIMALLOC", "MKL", "NCCL", "NPY",
    "NUMBA", "NUMEXPR", "NVIDIA", "NVTX", "OMP", "OPENBLAS", "OPENSSL", "POLARS", "PYTHON", "RAFT", "RAPIDS",
    "RAYON", "RMM", "TZ", "UCX",
];
/// Lines of /proc/self/status: who the process is, and where it may run.
const STATUS: [&str; 7] = ["Uid", "Gid", "Groups", "Cpus_allowed:", "Mems_allowed:", "CapEff", "NoNewPrivs"];

/// The policy and the I/O class, as `chrt` and `ionice` set them.
#[cfg(target_os = "linux")]
fn scheduling() -> String {
    const OF_A_PROCESS: libc::c_int = 1;
    // SAFETY: both calls only return a number.
    format!("{:?}", unsafe {
        (libc::sched_getscheduler(0), libc::syscall(libc::SYS_ioprio_get, OF_A_PROCESS, 0))
    })
}

#[cfg(not(target_os = "linux"))]
fn scheduling() -> String {
    String::new()
}

pub fn of(launch: &Launch, runtime: &Path, variables: &Variables) -> Result<String> {
    let packages = python::inspect(launch.python, Cache::ReadWrite)?.stamp();
    let read = |name: &str| std::fs::read_to_string(format!("/proc/self/{name}")).unwrap_or_default();
    let status: String =
        read("status").lines().filter(|line| STATUS.iter().any(|start| line.starts_with(start))).collect();
    let namespaces =
        ["mnt", "net", "pid", "user"].map(|kind| std::fs::read_link(format!("/proc/self/ns/{kind}")).ok());
    let priority = rustix::process::getpriority_process(None).ok();
    // A relative entry of PYTHONPATH has been resolved against the working folder.
    let is_relative = |list| std::env::split_paths(list).any(|entry| entry.is_relative());
    let folder = variables
        .get(std::ffi::OsStr::new("PYTHONPATH"))
        .filter(|list| is_relative(*list))
        .map(|_| std::env::current_dir().ok());
    let plan = launch.plan;
    let facts = format!(
        "{:?}",
        (
            launch.python,
            runtime,
            (plan.accelerators_watched(), launch.obstacles),
            &plan.driver,
            // The probe makes its patches as the server imports, and these decide which.
            [launch.records_calls(), launch.options.stock, launch.options.verify, launch.is_fastest()],
            launch.left_off,
            launch.options.python_flags.fixed_at_start(),
            namespaces,
            priority,
            folder
        )
    );
    let own = [facts, packages, status, read("limits"), read("cgroup"), read("oom_score_adj"), scheduling()];
    // Each run opens its own streams.
    let counts = |name: &[u8]| {
        name != b"PYTHONUNBUFFERED" && READ_NATIVELY.iter().any(|start| name.starts_with(start.as_bytes()))
    };
    let native = variables
        .iter()
        .filter(|(name, _)| counts(name.as_bytes()))
        .flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()]);
    Ok(files::digest(own.iter().map(String::as_bytes).chain(native)))
}
