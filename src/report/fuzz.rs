//! Whatever a file holds, it is refused, or it gives a report that can be judged, shown and saved.

use super::diff::Diff;
use super::gates::Gates;
use super::render::terminal::Terminal;
use super::render::{github, html, junit, markdown};
use super::{Report, load, output};
use crate::config::options::GateOptions;
use crate::testing::{data, fuzz};

fn survives(pattern: &'static str, samples: &[&str]) {
    let options = GateOptions { fail_on_fallback: true, min_gpu_share: Some(50.0), ..GateOptions::default() };
    let gates = Gates::new(options).unwrap();
    fuzz::file(pattern, samples, |path| {
        let Ok(single) = load::load(path) else { return };
        let mut report = Report::merge(vec![single.clone(), single.clone()]).unwrap();
        gates.judge(&mut report);
        for page in [report.page(), Diff::between(&single, &report).page()] {
            Terminal { width: 80, everything: true }.render(&page);
            let _ = (markdown::render(&page), html::render(&page).unwrap(), junit::render(&page).unwrap());
        }
        github::annotations(&report);
        serde_json::from_str::<Report>(&output::json(&report).unwrap()).unwrap();
    });
}

#[test]
fn fuzz_profile_tables() {
    let names = [
        "both-mixed",
        "cuml-mixed-40-columns",
        "cuml-ascii",
        "cudf-hidden-gpu",
        "cudf-line-profile",
        "cuml-workers-verbose",
    ];
    let samples = names.map(|name| data(&format!("profiles/{name}.txt")));
    survives("(│|\\||\n|…|\\* |- |9{20}|1: |\\PC){0,4}", &samples.each_ref().map(String::as_str));
}

#[test]
fn fuzz_saved_report() {
    let mut report: serde_json::Value = serde_json::from_str(&data("released/report.json")).unwrap();
    for list in ["calls", "folded_calls"] {
        report[list].as_array_mut().unwrap().truncate(2);
    }
    let released = report.to_string();
    let found = r#"[{"function":"f","file":"s.py","line":1,"kind":"order","calls":1,"detail":"d","largest":0.5,"reason":"r"}]"#;
    for list in ["differences", "unchecked"] {
        report[list] = serde_json::from_str(found).unwrap();
    }
    survives("(9{19}|e308|-|null|é){0,2}", &[&released, &report.to_string()]);
}

#[test]
fn fuzz_spark_driver_log() {
    let pieces = "([*!@#$^](Exec)? <Sort> |run on GPU because |; |GpuOverrides|\\{|é|\n){0,4}";
    survives(pieces, &[&data("../spark/data/driver.log")]);
}

#[test]
fn fuzz_spark_event_log() {
    let sample = r#"{"Event":"SparkListenerLogStart","Spark Version":"3.5.7"}
{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{"spark.plugins":"com.nvidia.spark.SQLPlugin"}}
{"Event":"SparkListenerSQLExecutionStart","executionId":0,"description":"show at a.py:7","sparkPlanInfo":{"nodeName":"GpuSort","children":[{"nodeName":"ReusedExchange","children":[{"nodeName":"Scan csv"}]},{"nodeName":"AdaptiveSparkPlan","simpleString":"AdaptiveSparkPlan isFinalPlan=false","children":[{"nodeName":"Filter"}]}]}}
{"Event":"SparkListenerJobEnd","Job Result":{"Exception":{"Message":"aborted"}}}
{"Event":"SparkListenerApplicationEnd"}"#;
    survives("(\"nodeName\":|[\"\\\\{}\\[\\]:,é\n]){0,3}", &[sample]);
}
