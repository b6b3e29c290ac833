//! `report` on logs and notebooks that hold upstream's tables.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const GATE: &str = "report --fail-on-fallback --allow '*'";

fn log(name: &str) -> String {
    project("tests/data/logs").join(name).display().to_string()
}

fn counts(sandbox: &Sandbox, file: &str) -> [u64; 2] {
    let report = sandbox.run(&format!("report --json - {file}")).ok().json();
    ["gpu_calls", "cpu_calls"].map(|side| report["totals"][side].as_u64().unwrap())
}

#[test]
fn the_log_of_a_run_that_failed_passes_no_gate() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{GATE} {}", log("crashed.txt"))).exits(123).prints("raised an exception");
    let good = std::fs::read_to_string(capture("cuml-estimators.txt")).unwrap();
    let traceback = "Traceback (most recent call last):\n  File \"t.py\", line 9\nKeyError\n";
    for (text, status) in [
        (format!("{traceback}{good}"), 0),
        (format!("{good}Exception ignored in: <function f>\n{traceback}"), 0),
        (format!("{good}{traceback}"), 123),
        (format!("{good}job.sh: line 3: 70 Segmentation fault  python t.py\n"), 123),
        (format!("{good}job.sh: line 2: 25177 Killed                  python3 t.py\n"), 123),
        (format!("{good}Killed\r\n"), 123),
        (format!("{good}2026-01-01T00:00:00.1234567Z Terminated\n"), 123),
        (format!("Killed  12\nstatus: Terminated\nTerminated contracts\n{good}"), 0),
        (format!("slurmstepd: error: *** JOB 4 ON a CANCELLED AT 2026-01-01T00:00:00 ***\n{good}"), 123),
    ] {
        sandbox.write("log", text);
        sandbox.run(&format!("{GATE} log")).exits(status);
    }
}

#[test]
fn a_run_with_no_gpu_fails_a_gate_and_takes_no_calls_from_another() {
    let sandbox = Sandbox::new();
    let (good, hidden) = (capture("cuml-estimators.txt"), capture("cuml-hidden-gpu.txt"));
    for files in [format!("{good} {hidden}"), format!("{hidden} {good} {good}"), log("two-runs.txt")] {
        sandbox.run(&format!("{GATE} {files}")).exits(123).prints("one of the runs did not use a GPU");
    }
    assert_eq!(counts(&sandbox, &log("two-runs.txt")), [5, 1]);
}

#[test]
fn a_notebooks_saved_table_is_counted_once() {
    let sandbox = Sandbox::new();
    assert_eq!(counts(&sandbox, &log("saved-profile.ipynb")), [5, 1]);
    let mut notebook: serde_json::Value =
        serde_json::from_slice(&std::fs::read(log("saved-profile.ipynb")).unwrap()).unwrap();
    let outputs = notebook["cells"][0]["outputs"].as_array_mut().unwrap();
    outputs.push(json!({"output_type": "error", "ename": "KeyError", "evalue": "", "traceback": []}));
    sandbox.write("raised.ipynb", notebook.to_string());
    sandbox.run(&format!("{GATE} raised.ipynb")).exits(123).prints("a cell raised KeyError");
    sandbox.write("fresh.ipynb", crate::notebook::notebook(&["1"]));
    sandbox.run("report fresh.ipynb").exits(2).says("`accelrun fresh.ipynb`");
}

#[test]
fn a_summary_is_cut_to_what_github_takes() {
    let mut sandbox = Sandbox::new();
    sandbox.set("GITHUB_ACTIONS", "true");
    sandbox.set("GITHUB_STEP_SUMMARY", sandbox.write("summary", "x".repeat((1 << 20) - 300)));
    let report = format!("report {}", capture("both-mixed.txt"));
    sandbox.run(&report).ok().says("summary was cut");
    assert!(sandbox.read("summary").contains("This report was cut"));
    sandbox.run(&report).ok();
    assert!(sandbox.read("summary").len() <= 1 << 20);
}
