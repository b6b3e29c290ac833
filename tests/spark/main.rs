//! `accelrun spark`, over real pyspark and SPYT, and Spark's logs in `accelrun report`.
//!
//! The plugin's jar is in no registry that the tests use. Its side is covered by logs written after
//! its format, and the jobs that really run here are jobs in which it does not load.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod commands;
mod driver_logs;
mod event_logs;
mod jobs;
#[path = "../support/mod.rs"]
mod support;
mod ytsaurus;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use support::Sandbox;

static SPARK: LazyLock<PathBuf> = LazyLock::new(|| {
    let packages = ["pyspark==3.5.7", "ytsaurus-spyt[all]==2.11.2"];
    support::once("spark-3.5.7-spyt-2.11.2", |folder| drop(support::venv(folder, &packages)))
});

fn data(name: &str) -> PathBuf {
    support::project("tests/spark/data").join(name)
}

fn has(program: &str) -> bool {
    let is_there = Path::new("/usr/bin").join(program).exists();
    if !is_there {
        support::skip(&format!("there is no {program}: run tests/spark/setup"));
    }
    is_there
}

/// With pyspark and SPYT on PATH, and a `job.py`.
fn with_spark(mut sandbox: Sandbox) -> Sandbox {
    let path = [sandbox.root("bin"), SPARK.join("bin"), "/usr/bin".into(), "/bin".into()];
    sandbox.set("PATH", std::env::join_paths(path).unwrap());
    sandbox.set("SPARK_LOCAL_IP", "127.0.0.1");
    sandbox.write("job.py", "");
    sandbox
}

fn plan(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let plan = sandbox.run(&format!("spark submit --dry-run --json - {words}")).ok().json();
    serde_json::from_value(plan["command"].clone()).unwrap()
}

/// Each operator's class with its GPU and CPU counts, in order of name.
fn operators(report: &Value) -> String {
    let row = |call: &Value| {
        format!("{} {}/{}", call["function"].as_str().unwrap(), call["gpu_calls"], call["cpu_calls"])
    };
    let mut rows: Vec<_> = report["calls"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows.join(", ")
}

fn reasons(report: &Value, class: &str) -> Vec<String> {
    let call = report["calls"].as_array().unwrap().iter().find(|call| call["function"] == class).unwrap();
    serde_json::from_value(call["reasons"].clone()).unwrap()
}
