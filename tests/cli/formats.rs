//! Each format, and what must never get through any of them.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const HOSTILE: &str = "::error::<script>x</script> | `a` [b](c) \u{1b}[31m\u{9b} ]]> ##[error] 100%\n::stop-commands::x https://me:secret@host/ \u{fffe}";

#[test]
fn the_terminal_report_leads_with_its_verdict() {
    insta::assert_snapshot!(
        Sandbox::new().run(&format!("report {}", capture("cuml-mixed-200-columns.txt"))).ok().stdout
    );
}

#[test]
fn differences_come_first_and_kept_calls_have_a_block_of_their_own() {
    let mut sandbox = Sandbox::new();
    let kept = json!({"gpu_calls": 4, "gpu_seconds": 3.0, "cpu_calls": 0, "cpu_seconds": 0.0, "kept_calls": 2, "kept_seconds": 1.0});
    let with = |more: serde_json::Value| {
        json!(
            kept.as_object()
                .unwrap()
                .clone()
                .into_iter()
                .chain(more.as_object().unwrap().clone())
                .collect::<serde_json::Map<_, _>>()
        )
    };
    let why = ["on the GPU, ties come out in another order"];
    let site = |line| {
        with(json!({"file": "s.py", "line": line, "text": "df.sort_values('a')", "kept_reasons": why}))
    };
    let report = json!({
        "schema": 1, "device": "gpu", "complete": true, "stock": true, "accelerators": ["cudf"], "totals": kept,
        "calls": [with(json!({"accelerator": "cudf", "function": "DataFrame.sort_values", "kept_reasons": why, "sites": [site(3), site(4)]}))],
        "folded_calls": [with(json!({"accelerator": "cudf", "function": "Series.sum", "origin": "library", "kept_reasons": ["the data is small"]}))],
        "checked_calls": 3,
        "differences": [{"function": "Series.round", "file": "s.py", "line": 7, "text": "s.round(2)", "kind": "values", "calls": 2, "detail": "3 of 1,000 values differ"}],
        "unchecked": [{"function": "DataFrame.to_csv", "file": "s.py", "line": 9, "text": "df.to_csv('o')", "calls": 1, "reason": "it writes a file"}],
    });
    sandbox.write("r.json", report.to_string());
    sandbox.set("GITHUB_ACTIONS", "true");
    // Like a gate that failed in the run, a difference does not fail a later look at its report.
    let ran = sandbox.run("report -v --html o.html --junit o.xml --markdown o.md r.json").ok();
    let ran = ran
        .says("::error file=s.py,line=7,title=Series.round differs from the CPU::3 of 1,000 values differ");
    insta::assert_snapshot!(ran.stdout);
    for (file, words) in [
        ("o.html", "differs: Series.round, 3 of 1,000"),
        ("o.html", "kept on the CPU: DataFrame.sort_values, 2 calls"),
        ("o.html", "not checked: DataFrame.to_csv (it writes a file)"),
        ("o.md", "### Differs from the CPU"),
        ("o.md", "### Kept on the CPU"),
        ("o.xml", r#"<failure message="3 of 1,000 values differ""#),
        ("o.xml", "2 kept on the CPU; kept: on the GPU, ties"),
    ] {
        assert!(sandbox.read(file).contains(words), "{file} lacks {words}");
    }
    sandbox.run("report -q r.json").ok().says("how 3 of 1,000 values differ").omits("Kept on the CPU");
}

#[test]
fn every_capture_can_be_reported_from_a_file_or_stdin() {
    let sandbox = Sandbox::new();
    for name in names_in(&project("tests/data/profiles")) {
        let from_stdin =
            sandbox.accelrun(["report", "-"]).stdin(std::fs::File::open(capture(&name)).unwrap()).ran().ok();
        assert_eq!(
            sandbox.run(&format!("report --json r.json {}", capture(&name))).ok().stdout,
            from_stdin.stdout
        );
        assert_eq!(sandbox.run("report --json - r.json").ok().json(), sandbox.json("r.json"), "{name}");
    }
    sandbox.run(&format!("report {}", capture("cuml-no-calls.txt"))).prints("accelrun: No accelerated calls");
    sandbox
        .run(&format!("report {0} {0}", capture("cuml-estimators.txt")))
        .prints("10 GPU calls, 2 CPU calls");
    sandbox.run(&format!("report {}", workload("frames.py"))).exits(2).says("holds no profile table");
}

#[test]
fn text_stays_text_in_every_format() {
    let mut sandbox = Sandbox::new();
    let site = json!({"file": HOSTILE, "line": 1, "text": HOSTILE, "cpu_calls": 1, "reasons": [HOSTILE]});
    let calls = json!([{"accelerator": "cuml", "function": HOSTILE, "cpu_calls": 1, "reasons": [HOSTILE], "sites": [site]}]);
    let mut report = json!({"schema": 1, "complete": true, "totals": {"cpu_calls": 1}, "calls": calls, "notes": [HOSTILE]});
    let found = json!([{"function": HOSTILE, "file": HOSTILE, "line": 1, "text": HOSTILE, "calls": 1, "kind": "values", "detail": HOSTILE, "reason": HOSTILE}]);
    (report["differences"], report["unchecked"]) = (found.clone(), found);
    (report["calls"][0]["kept_calls"], report["calls"][0]["kept_reasons"]) = (json!(1), json!([HOSTILE]));
    report["exit"] = json!({"signal": 11, "place": site});
    sandbox.write("r.json", report.to_string());
    sandbox.set("GITHUB_ACTIONS", "true");
    sandbox.set("GITHUB_STEP_SUMMARY", sandbox.write("summary.md", "earlier\n"));
    let ran = sandbox
        .run("report --fail-on-fallback --json o.json --junit o.xml --markdown o.md --html o.html r.json")
        .exits(123);
    let files = ["o.json", "o.xml", "o.md", "o.html", "summary.md"].map(|name| sandbox.read(name));
    for output in files.iter().chain([&ran.stdout, &ran.stderr]) {
        assert!(
            output.contains("script") && !output.contains(['\u{1b}', '\u{9b}']) && !output.contains("secret"),
            "{output}"
        );
    }
    assert!(
        files[1..].iter().all(|markup| !markup.contains("<script>"))
            && !files[2].contains("[b](c)")
            && files[4].starts_with("earlier\n")
    );
    let commands: Vec<_> = ran
        .stdout
        .lines()
        .chain(ran.stderr.lines())
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect();
    assert_eq!(
        commands.iter().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        ["::error", "::warning", "::error"]
    );
    assert!(commands.iter().all(|line| line.contains("100%25") && !line.contains("##[")));
    let parse = "import xml.etree.ElementTree as x; print([case.get('name')[-16:] for case in x.parse('o.xml').iter('testcase') if len(case.findall('failure'))])";
    sandbox
        .command(&*BARE_PYTHON)
        .args(["-c", parse])
        .ran()
        .prints(":1 (values)', 'verify', 'fail-on-fallback']");
}

#[test]
fn a_failing_run_writes_every_file_and_each_document_fits_its_schema() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("GITHUB_ACTIONS", "true");
    sandbox.write("src/s.py", format!("{FALLBACK}fit()\n# a line with no call\nraise SystemExit(3)"));
    sandbox
        .run("--json report.json --html r.html --junit r.xml src/s.py")
        .exits(3)
        .says("::warning file=src/s.py,line=2,title=Ridge.fit fell back");
    assert!(
        sandbox.read("r.html").contains("def fit(")
            && !sandbox.read("r.html").contains("# a line with no call")
            && sandbox.read("r.xml").contains("exited with status 3")
    );
    for line in [
        "--dry-run --json plan.json src/s.py",
        "diff --json diff.json report.json report.json",
        "env list --json env-list.json",
        "warm status --json warm-status.json",
    ] {
        sandbox.run(line).ok();
    }
    sandbox.run("doctor --offline --json doctor.json");
    let validate = "import json, jsonschema, sys\nfor name in sys.argv[2:]: jsonschema.validate(*(json.load(open(f'{folder}/{name}.json')) for folder in ('.', sys.argv[1])))";
    let documents = ["report", "plan", "diff", "env-list", "warm-status", "doctor"];
    sandbox.command(&*RAPIDS).args(["-c", validate]).arg(project("docs/schemas")).args(documents).ran().ok();
}

#[test]
fn colour_comes_only_when_asked_for_or_at_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("report {}", capture("cuml-mixed-colour.txt"))).omits("\x1b");
    sandbox.run(&format!("report --color always {}", capture("cuml-mixed.txt"))).prints("\x1b[");
}

#[test]
fn a_stream_that_leads_to_a_log_is_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "earlier\n");
    sandbox.command("sh").args(["-c", r#""$0" --json /dev/stderr -c pass 2>>log"#, ACCELRUN]).ran().ok();
    assert!(sandbox.read("log").starts_with("earlier\n") && sandbox.read("log").contains("\"schema\""));
    sandbox.run("--json /dev/stdout -c pass").exits(2).says("stdout is the script's");
}
