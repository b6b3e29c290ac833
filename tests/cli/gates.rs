//! Gates and `diff`, over what RAPIDS printed on an H100.

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

/// Five GPU calls, and `Ridge.fit` falling back once: 65% of the time is the GPU's.
fn saved(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Value)) {
    let mut report = sandbox.run(&format!("report --json - {}", capture("cuml-estimators.txt"))).ok().json();
    change(&mut report);
    sandbox.write(name, report.to_string());
}

#[test]
fn each_gate_passes_and_fails() {
    let sandbox = Sandbox::new();
    saved(&sandbox, "r.json", |_| {});
    sandbox.run("report --fail-on-fallback r.json").exits(123).prints("fell back to the CPU: Ridge.fit");
    sandbox
        .run("report --fail-on-fallback --allow 'Ridge.*' --allow 'SVC.*' r.json")
        .ok()
        .prints("--allow 'SVC.*' matched no fallback");
    sandbox.run("report --min-gpu-share 65% r.json").ok();
    sandbox.run("report -q --min-gpu-share 66 r.json").exits(123).says("65.2% of the tracked time");
    sandbox.run("report --min-gpu-share 0.9 r.json").exits(2).says("90%");
    saved(&sandbox, "slow.json", |report| {
        report["cpu_only"] =
            json!([{"accelerator": "cuml", "function": "Slow.fit", "cpu_calls": 1, "cpu_seconds": 60.0}])
    });
    sandbox.run("report --min-gpu-share 50 slow.json").exits(123);
}

#[test]
fn work_that_leaves_the_gpu_with_no_fallback_is_a_regression() {
    let sandbox = Sandbox::new();
    saved(&sandbox, "old.json", |_| {});
    let on_gpu = |report: &Value| {
        report["calls"].as_array().unwrap().iter().position(|call| call["cpu_calls"] == 0).unwrap()
    };
    let other =
        json!([{"accelerator": "cuml", "function": "ExtraTrees.fit", "cpu_calls": 1, "cpu_seconds": 1.0}]);
    saved(&sandbox, "added.json", |report| report["cpu_only"] = other.clone());
    saved(&sandbox, "swapped.json", |report| {
        let at = on_gpu(report);
        report["calls"].as_array_mut().unwrap().remove(at);
        report["cpu_only"] = other.clone();
    });
    saved(&sandbox, "kept.json", |report| {
        let at = on_gpu(report);
        (report["calls"][at]["gpu_calls"], report["calls"][at]["kept_calls"]) = (json!(0), json!(1));
    });
    saved(&sandbox, "rewritten.json", |report| {
        let at = on_gpu(report);
        report["calls"][at] = json!({"accelerator": "cuml", "function": "ExtraTrees.fit", "cpu_calls": 0,
            "kept_calls": 1, "rewritten_calls": 1, "rewritten_as": ["a fit on a sparse matrix"]});
    });
    for (new, status) in [("added", 0), ("swapped", 123), ("kept", 123), ("rewritten", 123)] {
        sandbox.run(&format!("diff old.json {new}.json")).exits(status);
        sandbox.run(&format!("report --baseline old.json {new}.json")).exits(status);
    }
    sandbox
        .run("report --baseline old.json swapped.json")
        .prints("work has left the GPU: ExtraTrees.fit")
        .prints("1 not accelerated");
    sandbox.run("report --baseline old.json --allow 'ExtraTrees.*' swapped.json").ok();
}

#[test]
fn no_gates_sets_aside_all_but_the_typed_ones() {
    let mut sandbox = Sandbox::new();
    saved(&sandbox, "r.json", |_| {});
    sandbox
        .write("accelrun.toml", "fail-on-fallback = true\nallow = ['Ridge.*']\nbaseline = 'not-here.json'");
    sandbox.set("ACCELRUN_MIN_GPU_SHARE", "99");
    sandbox.run("--no-gates -c 'print(1)'").ok().prints("1").omits("gate").omits("--allow");
    sandbox
        .run("report --no-gates --fail-on-fallback r.json")
        .ok()
        .prints("nothing fell back that is not allowed");
    sandbox.run("report --no-gates --min-gpu-share 70 r.json").exits(123).prints("70% is required");
    sandbox.set("ACCELRUN_NO_GATES", "1");
    sandbox.run("report r.json").ok().omits("gate");
}

#[test]
fn allowing_a_cause_allows_its_consequence() {
    let line =
        format!("report --fail-on-fallback --allow '*.fit' --allow 'DBSCAN.*' {}", capture("cuml-mixed.txt"));
    Sandbox::new().run(&line).ok().prints("gate passed");
}

#[test]
fn no_gate_passes_for_lack_of_evidence() {
    let sandbox = Sandbox::new();
    saved(&sandbox, "whole.json", |_| {});
    saved(&sandbox, "partial.json", |report| report["complete"] = json!(false));
    saved(&sandbox, "killed.json", |report| report["exit"]["signal"] = json!(9));
    for gate in ["--fail-on-fallback --allow '*'", "--min-gpu-share 0", "--baseline whole.json"] {
        sandbox.run(&format!("report {gate} whole.json")).ok();
        sandbox.run(&format!("report {gate} killed.json")).exits(123);
        sandbox.run(&format!("report {gate} partial.json")).exits(123).prints("incomplete");
        sandbox
            .run(&format!("report {gate} {}", capture("cudf-hidden-gpu.txt")))
            .exits(123)
            .prints("no call ran on the GPU");
        sandbox.run(&format!("{gate} -c pass")).exits(123).says("did not use a GPU");
        sandbox.run(&format!("{gate} -c 'raise SystemExit(5)'")).exits(5);
    }
    sandbox.run("report --min-gpu-share 1 whole.json").ok();
    sandbox
        .run(&format!("report --min-gpu-share 1 {}", capture("cuml-mixed.txt")))
        .exits(123)
        .prints("unknown");
}

#[test]
fn diff_and_baseline_see_new_fallbacks_and_ignore_moved_lines() {
    let sandbox = Sandbox::new();
    let at = |line| {
        move |report: &mut Value| {
            report["calls"][0]["sites"] = json!([{"file": "s.py", "line": line, "cpu_calls": 1}])
        }
    };
    saved(&sandbox, "old.json", at(13));
    saved(&sandbox, "moved.json", at(40));
    saved(&sandbox, "other.json", |report| {
        report["calls"][0]["reasons"] = json!(["Sparse inputs are not supported"])
    });
    saved(&sandbox, "cured.json", |report| {
        let fit = &mut report["calls"][0];
        (fit["cpu_calls"], fit["cpu_seconds"], fit["reasons"]) = (json!(0), json!(0.0), json!([]));
    });
    for (old, new, status) in
        [("old", "moved", 0), ("old", "cured", 0), ("cured", "old", 123), ("old", "other", 123)]
    {
        sandbox.run(&format!("diff {old}.json {new}.json")).exits(status);
        sandbox.run(&format!("report --baseline {old}.json {new}.json")).exits(status);
    }
    let diff = sandbox.run("diff --json - old.json cured.json").json();
    assert_eq!(
        (&diff["cured_fallbacks"][0]["function"], &diff["time_changes"][0]["function"]),
        (&json!("Ridge.fit"), &json!("Ridge.fit"))
    );
    sandbox.run("--json cpu.json -c pass").ok();
    sandbox.run("diff old.json cpu.json").exits(123).prints("0 cured").prints("did not use a GPU");
}

#[test]
fn a_bad_baseline_stops_the_run_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("later.json", r#"{"schema": 2}"#);
    sandbox.write("cut.json", r#"{"schema": 1, "calls": ["#);
    for (file, words) in [
        ("missing.json", "cannot read"),
        ("later.json", "upgrade accelrun"),
        ("cut.json", "not a whole accelrun report"),
    ] {
        sandbox
            .run(&format!("--baseline {file} -c 'print(\"it ran\")'"))
            .exits(2)
            .says(words)
            .omits("it ran");
    }
    saved(&sandbox, "r.json", |_| {});
    sandbox.run("--baseline r.json --json ./r.json -c pass").exits(2).says("would overwrite");
}
