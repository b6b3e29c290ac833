//! Event logs in `accelrun report`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Runnable, Sandbox};
use crate::{driver_logs, has, operators, reasons};

const COUNTS: &str = "FileSourceScanExec 1/0, ProjectExec 0/1, ShuffleExchangeExec 1/0";
const END: &str = "{\"Event\":\"SparkListenerApplicationEnd\"}\n";

fn node(name: &str, children: &[String]) -> String {
    let short = name.split(" isFinalPlan").next().unwrap();
    format!(
        r#"{{"nodeName":"{short}","simpleString":"{name}","children":[{}],"metadata":{{}}}}"#,
        children.join(",")
    )
}

fn chain(names: &[&str]) -> String {
    names.iter().rev().fold(Vec::new(), |children, name| vec![node(name, &children)]).remove(0)
}

fn plan_event(kind: &str, id: u32, plan: &str) -> String {
    let class = "org.apache.spark.sql.execution.ui.SparkListenerSQL";
    format!("{{\"Event\":\"{class}{kind}\",\"executionId\":{id},\"sparkPlanInfo\":{plan}}}\n")
}

fn start(mode: &str) -> String {
    let properties =
        json!({"spark.plugins": "a.B, com.nvidia.spark.SQLPlugin", "spark.rapids.sql.mode": mode});
    let events = [
        json!({"Event": "SparkListenerLogStart", "Spark Version": "3.5.7"}),
        json!({"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": properties}),
    ];
    events.map(|event| event.to_string() + "\n").concat()
}

fn first_plan() -> String {
    plan_event(
        "ExecutionStart",
        0,
        &chain(&["AdaptiveSparkPlan isFinalPlan=false", "Project", "Exchange", "Scan csv "]),
    )
}

fn last_plan() -> String {
    let exchange = chain(&["GpuColumnarExchange", "GpuCoalesceBatches", "GpuScan csv "]);
    let stages =
        [node("ShuffleQueryStage", std::slice::from_ref(&exchange)), node("ReusedExchange", &[exchange])];
    let project = node("WholeStageCodegen (1)", &[node("Project", &[node("GpuColumnarToRow", &stages)])]);
    plan_event("AdaptiveExecutionUpdate", 0, &node("AdaptiveSparkPlan isFinalPlan=true", &[project]))
}

fn log() -> String {
    let view = plan_event("ExecutionStart", 1, &chain(&["Execute CreateViewCommand"]));
    [start("executeOnGPU"), first_plan(), last_plan(), view, END.to_owned()].concat()
}

fn report(log: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("events", log);
    sandbox.run("report events --json -").ok().json()
}

#[track_caller]
fn lacks(report: &Value, words: &str) {
    assert!(report["complete"] == false && report["gaps"].to_string().contains(words), "{report}");
}

fn zstd(text: &str) -> Vec<u8> {
    let sandbox = Sandbox::new();
    Command::new("zstd").arg(sandbox.write("text", text)).ran().ok();
    std::fs::read(sandbox.path("text.zst")).unwrap()
}

#[test]
fn the_last_plan_counts_without_its_wrappers_and_reuses() {
    let report = report(log());
    assert_eq!((operators(&report).as_str(), &report["complete"]), (COUNTS, &json!(true)));
}

#[test]
fn a_driver_log_beside_it_gives_reasons_and_no_second_count() {
    let sandbox = Sandbox::new();
    sandbox.write("events", log());
    sandbox.write("driver.log", driver_logs::log());
    let report = sandbox.run("report driver.log events --json -").ok().json();
    assert_eq!(operators(&report), COUNTS.replace("Project", "Levenshtein 0/1, Project"));
    assert!(reasons(&report, "ProjectExec")[0].starts_with("SoundEx: "));
}

#[test]
fn in_explain_only_mode_the_prediction_is_the_drivers() {
    let sandbox = Sandbox::new();
    sandbox
        .write("events", start("explainOnly") + &plan_event("ExecutionStart", 0, &chain(&["Range"])) + END);
    sandbox
        .run("report events")
        .ok()
        .prints("Nothing ran on the GPU, as the RAPIDS plugin was in explain-only");
    sandbox.write("excerpt.log", driver_logs::log().split_once("[Stage").unwrap().1);
    sandbox.run("report events excerpt.log").ok().prints("A prediction").prints("5 GPU operators, 4 CPU");
}

#[test]
fn what_may_be_missing_is_admitted() {
    let unfinished = report(start("") + &first_plan());
    assert_eq!(operators(&unfinished), "");
    lacks(&unfinished, "left out 3 operators");
    lacks(&unfinished, "has no end");
    lacks(&report(last_plan() + END), "start of the event log is missing");
    lacks(&report(start("") + &last_plan()[..200] + "\n" + END), "damaged or cut short");
    let job_end = |message: &str| {
        let event =
            json!({"Event": "SparkListenerJobEnd", "Job Result": {"Exception": {"Message": message}}});
        report(format!("{}{event}\n", log()))
    };
    lacks(&job_end("Job aborted: GPU OutOfMemory\n at x"), "Job aborted: GPU OutOfMemory\"");
    lacks(&job_end("Job 0 cancelled because SparkContext was shut down"), "a query failed");
    assert_eq!(job_end("Job 3 cancelled as it is not needed")["complete"], true);
}

#[test]
fn plans_may_be_deep_and_events_long_within_limits() {
    let deep = |depth| {
        let plan = r#"{"nodeName":"GpuProject","children":["#.repeat(depth) + &"]}".repeat(depth);
        report(start("") + &plan_event("ExecutionStart", 0, &plan) + END)
    };
    assert_eq!(operators(&deep(1000)), "ProjectExec 1000/0");
    lacks(&deep(100_000), "levels deep");
    let long = plan_event("ExecutionStart", 7, &format!("\"{}\"", "x".repeat(65 << 20)));
    let report = report(start("") + &long + &last_plan() + END);
    assert_eq!(operators(&report), COUNTS);
    lacks(&report, "more than 64 MiB");
}

#[test]
fn zstd_is_read_across_frames_and_up_to_a_cut() {
    if !has("zstd") {
        return;
    }
    let frames: Vec<u8> = log().split_inclusive('\n').flat_map(zstd).collect();
    let whole = report(&frames);
    assert_eq!((operators(&whole).as_str(), &whole["complete"]), (COUNTS, &json!(true)));
    // One frame of several blocks, whose last is lost.
    let tasks = (0..9000).map(|id| format!("{{\"Event\":\"SparkListenerTaskEnd\",\"Task ID\":{id}}}\n"));
    let frame = zstd(&(log().replace(END, "") + &tasks.collect::<String>() + END));
    let cut = report(&frame[..frame.len() - 20]);
    assert_eq!(operators(&cut), COUNTS);
    lacks(&cut, "has no end");
    lacks(&report([zstd(&driver_logs::log()), b"junk".into()].concat()), "compressed log is cut short");
}

#[test]
fn a_rolling_log_is_read_in_order_of_number() {
    let sandbox = Sandbox::new();
    sandbox.write("all/eventlog_v2_a/appstatus_a", "");
    for number in 1..=10 {
        let events = match number {
            1 => start(""),
            9 => first_plan(),
            10 => last_plan() + END,
            _ => String::new(),
        };
        sandbox.write(&format!("all/eventlog_v2_a/events_{number}_a"), events);
    }
    let read = |path: &str| sandbox.run(&format!("report {path} --json -")).ok().json();
    assert_eq!(operators(&read("all/eventlog_v2_a")), COUNTS);
    sandbox.write("all/another-application", log());
    let both = read("all");
    assert_eq!((&both["totals"]["gpu_calls"], &both["complete"]), (&json!(4), &json!(true)));
    std::fs::remove_file(sandbox.path("all/eventlog_v2_a/events_5_a")).unwrap();
    lacks(&read("all"), "rolling event log are missing");
}

#[test]
fn other_codecs_and_other_folders_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("app.lz4", "LZ4Block\x25");
    sandbox.write("folder/notes.txt", "hello");
    sandbox.run("report app.lz4").exits(2).says("compressed with lz4").says("codec=zstd");
    sandbox.run("report folder").exits(2).says("holds no Spark event log");
}
