//! The rules of the gates and of `diff`, a row each.

use serde_json::{Value, json};

use super::Report;
use super::diff::Diff;
use super::gates::Gates;
use crate::config::options::GateOptions;

fn on_gpu(function: &str, seconds: f64) -> Value {
    json!({"accelerator": "cudf", "function": function, "gpu_calls": 1, "gpu_seconds": seconds,
           "cpu_calls": 0, "cpu_seconds": 0.0})
}

fn fallback(function: &str, reason: &str) -> Value {
    json!({"accelerator": "cudf", "function": function, "gpu_calls": 0, "gpu_seconds": 0.0,
           "cpu_calls": 1, "cpu_seconds": 1.0, "reasons": [reason]})
}

/// A whole run with three seconds of `merge` on the GPU, and these calls.
fn report(calls: &[Value]) -> Report {
    let calls = [&[on_gpu("merge", 3.0)], calls].concat();
    let total = |key: &str| calls.iter().map(|call| call[key].as_f64().unwrap()).sum::<f64>();
    let totals = json!({"gpu_calls": total("gpu_calls") as u64, "gpu_seconds": total("gpu_seconds"),
                        "cpu_calls": total("cpu_calls") as u64, "cpu_seconds": total("cpu_seconds")});
    let whole = json!({"schema": 1, "device": "gpu", "complete": true, "totals": totals, "calls": calls});
    serde_json::from_value(whole).unwrap()
}

fn passes(mut report: Report, options: GateOptions) -> bool {
    Gates::new(options).unwrap().judge(&mut report)
}

fn no_fallback(allow: &[&str]) -> GateOptions {
    let allow = allow.iter().map(ToString::to_string).collect();
    GateOptions { fail_on_fallback: true, allow, ..GateOptions::default() }
}

fn share(least: f64) -> GateOptions {
    GateOptions { min_gpu_share: Some(least), ..GateOptions::default() }
}

#[test]
fn a_fallback_passes_only_if_it_or_its_cause_is_allowed() {
    let mut follower = fallback("Ridge.predict", "fitted on the CPU");
    follower["caused_by"] = json!("Ridge.fit");
    let run = report(&[fallback("Ridge.fit", "positive"), follower, fallback("Series.map", "a function")]);
    for (allow, expected) in [
        (&[][..], false),
        (&["Ridge.fit"], false),
        (&["Ridge.predict", "Series.*"], false),
        (&["ridge.fit", "Series.*"], false),
        (&["Ridge", "Series.*"], false),
        (&["Ridge.fit", "Series.*"], true),
        (&["*"], true),
    ] {
        assert_eq!(passes(run.clone(), no_fallback(allow)), expected, "{allow:?}");
    }
    assert!(passes(report(&[]), no_fallback(&[])));
}

#[test]
fn the_share_is_of_time_and_its_bound_passes() {
    let run = report(&[fallback("apply", "a function")]);
    assert!(passes(run.clone(), share(75.0)));
    assert!(!passes(run.clone(), share(75.1)));
    assert!(!passes(run, GateOptions { allow: vec!["apply".to_owned()], ..share(80.0) }));
}

#[test]
fn a_run_that_proves_nothing_passes_no_gate_and_is_a_regression() {
    let spoilers: [fn(&mut Report); 5] = [
        |run| run.complete = false,
        |run| run.device = Some(crate::plan::Device::Cpu),
        |run| run.exit.code = Some(1),
        |run| run.exit.timed_out = true,
        |run| run.totals.gpu_calls = Some(0),
    ];
    for (row, spoil) in spoilers.iter().enumerate() {
        let mut run = report(&[]);
        spoil(&mut run);
        assert!(!passes(run.clone(), no_fallback(&["*"])) && !passes(run.clone(), share(0.0)), "row {row}");
        assert!(passes(run.clone(), GateOptions::default()), "row {row}");
        assert!(Diff::between(&report(&[]), &run).regression, "row {row}");
        assert!(!Diff::between(&run, &run).regression, "row {row}");
    }
}

#[test]
fn a_fallback_is_new_for_a_new_function_or_a_new_kind_of_reason() {
    for (before, function, now, is_new) in [
        ("TypeError: 'Ann' is no number", "apply", "TypeError: 'Bob' is no number", false),
        ("NotImplementedError: 3 axes", "apply", "NotImplementedError: 14 axes", false),
        ("NotImplementedError: <f at 0x7f1a>", "apply", "NotImplementedError: <f at 0x5c2b>", false),
        ("NotImplementedError: axis", "apply", "NotImplementedError: raw", true),
        ("TypeError: x", "apply", "ValueError: x", true),
        ("TypeError: x", "map", "TypeError: x", true),
    ] {
        let diff = Diff::between(&report(&[fallback("apply", before)]), &report(&[fallback(function, now)]));
        assert_eq!((diff.regression, diff.new_fallbacks.len()), (is_new, usize::from(is_new)), "{now}");
    }
}

#[test]
fn a_fallback_is_cured_when_it_runs_on_the_gpu_or_a_whole_run_lacks_it() {
    let cured = |new: &Report| Diff::between(&report(&[fallback("apply", "x")]), new).cured_fallbacks.len();
    let cut_short = |calls: &[Value]| Report { complete: false, ..report(calls) };
    assert_eq!(cured(&report(&[])), 1);
    assert_eq!(cured(&cut_short(&[on_gpu("apply", 1.0)])), 1);
    assert_eq!(cured(&cut_short(&[])), 0);
    assert_eq!(cured(&report(&[fallback("apply", "x")])), 0);
}

#[test]
fn a_change_of_time_has_to_be_large_both_ways_and_is_no_regression() {
    for (old, new, changes) in [(1.0, 1.19, 0), (1.0, 1.25, 1), (1.25, 1.0, 1), (0.001, 0.009, 0)] {
        let diff = Diff::between(&report(&[on_gpu("sum", old)]), &report(&[on_gpu("sum", new)]));
        assert_eq!((diff.time_changes.len(), diff.regression), (changes, false), "{old} to {new}");
    }
}
