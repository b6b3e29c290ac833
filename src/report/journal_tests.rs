//! From the files that the probe leaves to a report: kept calls, differences and crashes.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::diff::Diff;
use super::gates::Gates;
use super::locate::Locator;
use super::page::{Block, Tone};
use super::{Report, output};
use crate::config::options::GateOptions;
use crate::discover::script::notebook::Notebook;
use crate::discover::script::{Program, ProgramKind};
use crate::profile::journal::{self, Journal};
use crate::profile::rest::Activity;
use crate::testing::{data, journal_record};

fn read(files: &[(&str, Vec<u8>)]) -> Journal {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files.iter().chain(&[("intact", Vec::new())]) {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    journal::read(Some(folder.path()), UNIX_EPOCH + Duration::from_secs(100))
}

/// Each record has a count, and took one second.
fn records(records: &[(Value, u8)]) -> Vec<u8> {
    records.iter().flat_map(|(key, count)| journal_record(&key.to_string(), f64::from(*count), 1.0)).collect()
}

fn call(outcome: &str) -> (Value, u8) {
    let key = json!({"kind": "call", "accelerator": "cudf", "function": "sort", "outcome": outcome, "file": "s.py",
                     "line": 3, "reason": (outcome != "gpu").then_some("ties"), "origin": "user", "worker": false});
    (key, 2)
}

fn difference(file: Option<&str>, largest: f64, count: u8) -> (Value, u8) {
    let key = json!({"kind": "difference", "function": "round", "file": file, "line": 5, "how": "values",
                     "detail": format!("by {largest}"), "differing": 3, "of": 1000, "largest": largest});
    (key, count)
}

fn checked(count: u8) -> (Value, u8) {
    (json!({"kind": "checked"}), count)
}

fn report(of: &[(Value, u8)]) -> Report {
    Report::new(read(&[("1.journal", records(of))]).profile)
}

fn verified(of: &[(Value, u8)]) -> Report {
    let mut profile = read(&[("1.journal", records(of))]).profile;
    let findings = std::mem::take(&mut profile.findings);
    let mut report = Report::new(profile);
    report.add_findings(findings);
    report
}

fn passes(report: &Report, options: GateOptions) -> bool {
    Gates::new(options).unwrap().judge(&mut report.clone())
}

#[test]
fn a_kept_call_is_cpu_time_and_no_fallback() {
    assert_eq!(read(&[("1.journal", records(&[call("kept")]))]).main_thread.kept_seconds, 1.0);
    let (mixed, all_kept) = (report(&[call("gpu"), call("kept")]), report(&[call("kept")]));
    let sort = &mixed.calls[0];
    assert_eq!((sort.counts.kept_calls, sort.counts.cpu_calls, sort.reasons.len()), (Some(2), Some(0), 0));
    assert_eq!([&sort.kept_reasons[..], &sort.sites[0].kept_reasons], [["ties"]; 2]);
    assert_eq!(
        [mixed.page().verdict, all_kept.page().verdict],
        [
            "2 GPU calls, 0 CPU calls, 2 kept on the CPU; 50% of the tracked time was on the GPU",
            "2 calls kept on the CPU, none on the GPU, and no fallback"
        ]
    );
    for run in [&mixed, &all_kept] {
        assert!(passes(run, GateOptions { fail_on_fallback: true, ..GateOptions::default() }));
        assert!(!passes(run, GateOptions { min_gpu_share: Some(51.0), ..GateOptions::default() }));
        let mut of_another_accelrun = report(&[call("gpu")]);
        of_another_accelrun.versions.insert("accelrun".to_owned(), "0.1.0".to_owned());
        let diff = Diff::between(&of_another_accelrun, run);
        assert_eq!(diff.page().verdict, "No regression: 0 new fallbacks, 0 cured, 1 newly kept on the CPU");
        assert!(Diff::between(run, run).newly_kept.is_empty());
    }
}

#[test]
fn a_call_that_was_under_way_is_counted_until_the_next_began_or_the_run_ended() {
    let running = |function: &str, worker: bool, count: f64, since: f64| {
        let key = json!({"kind": "running", "accelerator": "cuml", "function": function, "outcome": "gpu",
                         "origin": "user", "worker": worker});
        journal_record(&key.to_string(), count, since)
    };
    let file = [
        running("outer", false, 1.0, 10.0),
        running("inner", false, 1.0, 32.0),
        running("finished", false, 0.0, 20.0),
        running("elsewhere", true, 1.0, 5.0),
    ];
    let journal = read(&[("1.journal", file.concat())]);
    let calls =
        journal.profile.calls.iter().map(|call| (&call.function[..], call.counts.gpu_seconds.unwrap()));
    assert_eq!(Vec::from_iter(calls), [("inner", 68.0), ("outer", 22.0), ("elsewhere", 0.0)]);
    assert_eq!((journal.main_thread.gpu_seconds, journal.stopped_calls.len()), (90.0, 3));
}

#[test]
fn a_released_report_kept_nothing() {
    let released: Report = serde_json::from_str(&data("released/report.json")).unwrap();
    let merged = Report::merge(vec![released, report(&[call("gpu"), call("kept")])]).unwrap();
    assert_eq!((merged.totals.kept_calls, merged.gpu_share().is_some()), (Some(2), true));
    assert!(merged.differences.is_none());
}

#[test]
fn findings_add_up_by_line_and_the_largest_difference_stands() {
    let unchecked =
        (json!({"kind": "unchecked", "function": "to_csv", "file": "s.py", "line": 9, "reason": "r"}), 1);
    let one = verified(&[
        checked(4),
        difference(Some("s.py"), 0.1, 1),
        difference(None, 0.1, 1),
        unchecked.clone(),
    ]);
    let other = verified(&[
        checked(3),
        difference(Some("s.py"), 0.5, 2),
        difference(Some("died.py"), 9.0, 0),
        unchecked,
    ]);
    let saved = |report| serde_json::from_str::<Report>(&output::json(&report).unwrap()).unwrap();
    let merged = serde_json::to_value(Report::merge(vec![saved(one), saved(other)])).unwrap();
    assert_eq!((&merged["checked_calls"], &merged["unchecked"][0]["calls"]), (&json!(7), &json!(2)));
    assert_eq!(
        merged["differences"],
        json!([
            {"function": "round", "file": null, "line": null, "cell": null, "text": null, "kind": "values",
             "calls": 1, "detail": "3 of 1000 values differ, by up to 0.1", "differing": 3, "of": 1000, "largest": 0.1},
            {"function": "round", "file": "s.py", "line": 5, "cell": null, "text": null, "kind": "values",
             "calls": 3, "detail": "3 of 1000 values differ, by up to 0.5", "differing": 3, "of": 1000, "largest": 0.5}
        ])
    );
}

#[test]
fn all_is_well_only_where_calls_were_checked_in_a_whole_run() {
    let well = || verified(&[call("gpu"), checked(2)]);
    let same = "2 GPU calls checked, and the CPU gave the same answers";
    assert_eq!(well().verification(), Some((Tone::Good, same.to_owned())));
    let mut failed = well();
    failed.exit.code = Some(1);
    for (run, words) in [
        (Report { complete: false, ..well() }, "but the report is incomplete"),
        (failed, "but the script failed"),
        (Report::merge(vec![report(&[call("gpu")]), well()]).unwrap(), "but not every run was verified"),
        (verified(&[call("kept"), checked(0)]), "nothing was checked: no call of yours ran on the GPU"),
        (verified(&[call("gpu")]), "nothing was checked: none of your GPU calls"),
    ] {
        let (tone, said) = run.verification().unwrap();
        assert_eq!(run.fails_verification(), !run.complete);
        let expected = if run.complete { Tone::Caution } else { Tone::Bad };
        assert!(tone == expected && said.contains(words), "{said}");
    }
}

fn crash(name: &str, files: &[&str]) -> Vec<u8> {
    let frames: String = files.iter().map(|file| format!("  File \"{file}\", line 2 in f\n")).collect();
    format!("Fatal Python error: {name}\n\nStack (most recent call first):\n{frames}").into_bytes()
}

fn crashed(kind: ProgramKind, signal: Option<i32>, files: &[(&str, Vec<u8>)]) -> Report {
    let mut report = Report::default();
    report.exit.signal = signal;
    let program = Program::new(kind, Vec::new()).unwrap();
    report.add_crashes(
        read(files).crashes,
        &["/store/runtime".into()],
        &mut Locator::new(Some(&program), Default::default()),
    );
    report
}

#[test]
fn a_crash_names_the_innermost_line_of_the_users() {
    let cells =
        Notebook { code_cells: vec![String::new(), "%%time\na\nboom()".to_owned()], parameters: Vec::new() };
    for (kind, file, place, text) in [
        (ProgramKind::Module("m".into()), "/w/m.py", "/w/m.py:2", None),
        (ProgramKind::Code("a\nboom()".into()), "<string>", "<string>:2", Some("boom()")),
        (ProgramKind::Stdin("a\nboom()".into()), "<stdin>", "<stdin>:2", Some("boom()")),
        (
            ProgramKind::Notebook("n.ipynb".into(), cells),
            "/tmp/1_cell2_after1.py",
            "n.ipynb, cell 2, line 3",
            Some("boom()"),
        ),
    ] {
        let unnamed = if file == "<string>" { "<stdin>" } else { "<string>" };
        let libraries = [
            "/e/site-packages/cudf/a.py",
            "/usr/lib/python3.12/os.py",
            "<frozen runpy>",
            "/store/runtime/a.py",
        ];
        let stack = crash("Segmentation fault", &[&libraries[..], &[unnamed, file, "/w/outer.py"]].concat());
        let report = crashed(kind, Some(libc::SIGSEGV), &[("main.crash", stack), ("7.crash", Vec::new())]);
        assert!(
            report.page().verdict.ends_with(&format!("the script was ended by SIGSEGV at {place}")),
            "{place}"
        );
        assert_eq!((report.exit.place.unwrap().text.as_deref(), report.notes.len()), (text, 0));
    }
}

#[test]
fn the_crash_of_a_fork_or_a_worker_is_a_note() {
    let files = [("7.crash", crash("Bus error", &[])), ("main.crash", crash("Aborted", &["/w/fork.py"]))];
    for signal in [None, Some(libc::SIGTERM)] {
        let report = crashed(ProgramKind::Module("m".into()), signal, &files);
        let notes = [
            "a process of the run was ended by SIGBUS",
            "a process of the run was ended by SIGABRT at /w/fork.py:2",
        ];
        assert_eq!((report.exit.place, report.notes), (None, notes.map(String::from).into()));
    }
}

fn timed(of: &[(Value, u8)], wall: f64) -> (Report, Journal) {
    let mut journal = read(&[("1.journal", records(of))]);
    let time = Some(super::Time::of_run(wall, 1.0, &mut journal));
    let rest = journal.samples.clone();
    (
        Report { time, rest, wall_seconds: Some(wall), ..Report::new(std::mem::take(&mut journal.profile)) },
        journal,
    )
}

fn with(mut record: (Value, u8), field: &str, value: Value) -> (Value, u8) {
    record.0[field] = value;
    record
}

#[test]
fn the_first_line_is_of_the_runs_own_time_and_a_wait_counts_as_the_workers_calls_do() {
    let waits = (json!({"kind": "sample", "activity": "waiting"}), 0);
    let start = (json!({"kind": "late_start", "at": 5.0, "worker": true}), 0);
    let in_worker = |outcome| with(call(outcome), "worker", json!(true));
    let first_line = |of: &[(Value, u8)], wall| timed(of, wall).0.page().verdict;
    assert_eq!(first_line(&[call("gpu")], 11.0), "10% of the run's own time was on the GPU");
    let two_workers = [in_worker("gpu"), in_worker("cpu"), waits.clone(), waits, start.clone(), start];
    let (report, _) = timed(&two_workers, 4.0);
    assert_eq!((report.time.unwrap().startup_seconds, report.own_gpu_share()), (2.0, Some(25.0)));
    let for_nursery = (json!({"kind": "late_start", "at": 5.0, "worker": false, "for_workers": true}), 0);
    let time = timed(&[for_nursery], 4.0).0.time.unwrap();
    assert_eq!((time.startup_seconds, time.workers_startup_seconds), (2.0, 1.0));
}

#[test]
fn a_part_of_the_rest_that_one_sample_could_explain_gets_no_name() {
    let sample = |activity| (json!({"kind": "sample", "activity": activity}), 0);
    let (mut report, _) = timed(&[call("gpu"), sample("own"), sample("waiting")], 4.0);
    report.rest.iter_mut().filter(|one| one.activity == Activity::Waiting).for_each(|one| one.seconds = 0.01);
    let Block::Shares(_, parts) = &report.time_blocks()[2] else { panic!("the rest has no block") };
    assert_eq!(Vec::from_iter(parts.iter().map(|part| &part.label)), ["your own code", "other"]);
}

#[test]
fn an_estimator_on_the_cpu_counts_against_the_share_and_gets_its_counterpart() {
    let boosting = with(
        with(call("cpu_only"), "function", json!("AdaBoostClassifier.fit")),
        "package",
        json!("sklearn"),
    );
    let boosting = with(with(boosting, "accelerator", Value::Null), "line", json!(8));
    let trip = (json!({"kind": "transfer", "file": "s.py", "line": 5}), 1);
    let one_way = (json!({"kind": "transfer", "file": "s.py", "line": 6}), 0);
    let (mut report, journal) = timed(&[call("gpu"), boosting.clone(), boosting, trip, one_way], 5.0);
    report.find_changes(&journal.tiny_calls, &journal.round_trips);
    let changes: Vec<_> =
        report.changes.iter().map(|one| (one.what.as_str(), one.place.line, one.seconds)).collect();
    assert_eq!(
        changes,
        [("`AdaBoostClassifier` on the CPU", 8, 2.0), ("a frame goes to the CPU and back", 5, 1.0)]
    );
    assert!(!passes(&report, GateOptions { min_gpu_share: Some(34.0), ..GateOptions::default() }));
}

#[test]
fn each_cure_for_a_fallback_is_put_at_its_slowest_line_and_costs_what_its_lines_do() {
    let fit = |line: u32, reason: &str| {
        let record = with(with(call("cpu"), "function", json!("Forest.fit")), "line", json!(line));
        with(record, "reason", json!(reason))
    };
    let (warm, pruned) = ("`warm_start=True` is not supported", "`ccp_alpha=0.1` is not supported");
    let fits = [fit(1, warm), fit(2, pruned), fit(3, warm), fit(3, warm), fit(4, "no advice fits this")];
    let (mut report, journal) = timed(&fits, 6.0);
    report.find_changes(&journal.tiny_calls, &journal.round_trips);
    let changes: Vec<_> = report.changes.iter().map(|one| (one.place.line, one.seconds)).collect();
    assert_eq!(changes, [(3, 3.0), (2, 1.0)]);
    assert!(report.changes[0].advice.contains("warm_start") && report.changes[1].advice.contains("prune"));
}
