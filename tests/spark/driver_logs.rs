//! The plugin's explain lines in `accelrun report`.

use serde_json::{Value, json};

use crate::support::{self, Runnable, Sandbox};
use crate::{data, operators, reasons};

const COUNTS: &str = "FileSourceScanExec 1/0, FilterExec 1/0, Levenshtein 0/1, LocalTableScanExec 0/1, \
    ProjectExec 0/1, RangeExec 0/1, ShuffleExchangeExec 2/0, SortMergeJoinExec 1/0";

pub fn log() -> String {
    std::fs::read_to_string(data("driver.log")).unwrap()
}

pub fn explain_only() -> String {
    log().replace("is enabled, to disable GPU support", "is in explain only mode, to disable")
}

fn report(log: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("driver.log", log);
    sandbox.run("report driver.log --json -").ok().json()
}

#[test]
fn every_marker_is_read_and_a_fallback_has_its_root_reason() {
    let report = report(&log());
    assert_eq!(operators(&report), COUNTS);
    let [reason] = &reasons(&report, "ProjectExec")[..] else { panic!("{report}") };
    assert!(reason.starts_with("SoundEx: GPU does not currently support"), "{reason}");
    assert_eq!(
        reasons(&report, "Levenshtein"),
        ["evaluated on the CPU, inside FilterExec: it has no GPU version"]
    );
    assert_eq!(
        report["spark"],
        json!({"plugin": "enabled", "prediction": false, "counted_from": "driver_log"})
    );
    assert_eq!(report["versions"], json!({"rapids-4-spark": "26.10.0", "spark": "3.5.7"}));
    assert_eq!((&report["totals"]["gpu_seconds"], &report["device"]), (&Value::Null, &json!("gpu")));
}

#[test]
fn repeats_prefixes_and_lost_indentation_change_nothing() {
    let each_line = |change: &dyn Fn(&str) -> String| log().lines().map(|line| change(line) + "\n").collect();
    let records = log().replace("\n26/", "\n\u{1}26/");
    let structured = records.split('\u{1}').map(|record| json!({"msg": record}).to_string() + "\n");
    for variant in [
        log().repeat(3),
        each_line(&|line| format!("2026-03-01T09:00:00Z [driver] {line}\r")),
        each_line(&|line| line.trim_start().to_owned()),
        each_line(&|line| json!({"log": line}).to_string()),
        structured.collect(),
    ] {
        assert_eq!(operators(&report(&variant)), COUNTS, "{variant}");
    }
}

#[test]
fn an_overlong_or_broken_expression_keeps_its_reason() {
    for filler in ["x".repeat(1 << 20), "\n".to_owned()] {
        let report = report(&log().replace("soundex(town#1) cannot", &format!("f({filler}) cannot")));
        assert!(reasons(&report, "ProjectExec")[0].ends_with("expressions.SoundEx"));
    }
}

#[test]
fn a_log_of_fallbacks_alone_leaves_the_gpu_unknown() {
    let log = log();
    let lines = log.lines().filter(|line| !line.contains('*') && !line.contains("`ALL`"));
    let report = report(&lines.collect::<Vec<_>>().join("\n"));
    assert_eq!((&report["totals"]["gpu_calls"], &report["complete"]), (&Value::Null, &json!(false)));
}

#[test]
fn a_prediction_is_called_one_and_passes_no_gate() {
    let sandbox = Sandbox::new();
    sandbox.write("guess.log", explain_only());
    sandbox.write("real.log", log());
    sandbox.run("report guess.log --json saved.json").ok();
    assert_eq!(sandbox.json("saved.json")["device"], "cpu");
    let ran = sandbox.run("report saved.json --min-gpu-share 1").exits(123);
    ran.prints("accelrun: A prediction").prints("Would run on the GPU").omits("Ran on the GPU");
    sandbox.run("report guess.log real.log").exits(2).says("cannot be added");
}

#[test]
fn gates_formats_and_diff_work_on_operators() {
    let sandbox = Sandbox::new();
    sandbox.write("old.log", log());
    sandbox.write(
        "new.log",
        log().replace(
            "*Exec <FileSourceScanExec> will run on GPU",
            "!Exec <FileSourceScanExec> cannot run on GPU because <b>",
        ),
    );
    sandbox.run("report old.log --fail-on-fallback --allow '*Exec'").exits(123).prints("CPU: Levenshtein");
    sandbox.run("report old.log --fail-on-fallback --allow '*Exec' --allow Levenshtein").ok();
    sandbox.run("report old.log --min-gpu-share 55").ok().prints("55.5% of the operators");
    sandbox.run("report old.log --min-gpu-share 56").exits(123);
    sandbox.run("report old.log --baseline new.log").ok();
    sandbox.run("report new.log --baseline old.log --html r.html --junit r.xml --markdown r.md").exits(123);
    for file in ["r.html", "r.xml", "r.md"] {
        let page = sandbox.read(file);
        assert!(page.contains("4 GPU operators, 5 CPU operators") && !page.contains("because <b>"), "{page}");
    }
    sandbox.run("diff old.log new.log").exits(123).prints("FileSourceScanExec  1 operator");
}

#[test]
fn one_pass_over_stdin_serves_tables_and_plans() {
    let sandbox = Sandbox::new();
    let table = std::fs::read_to_string(support::project("tests/data/profiles/cuml-estimators.txt")).unwrap();
    let both = std::fs::File::open(sandbox.write("both.log", log() + &table)).unwrap();
    let found = operators(&sandbox.accelrun(["report", "-", "--json", "-"]).stdin(both).ran().ok().json());
    assert!(found.contains("ProjectExec 0/1") && found.contains("Ridge.fit 1/1"), "{found}");
}

#[test]
fn a_log_with_no_plugin_says_so_only_once_spark_has_started() {
    let log = log();
    let plain: Vec<_> = log.lines().filter(|line| line.contains(" INFO ")).collect();
    assert_eq!(report(&plain.join("\n"))["spark"]["plugin"], "not_loaded");
    assert_eq!(report(plain[0])["spark"]["plugin"], Value::Null);
}
