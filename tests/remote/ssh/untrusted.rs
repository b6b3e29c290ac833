//! A host whose accelrun answers with frames of the test's making.

use std::os::unix::fs::symlink;

use super::pair::{Pair, write_program};
use crate::process::is_empty;

const REPORT: &str = r#""schema": 1, "complete": true, "totals": {}, "device": "cpu""#;
const END: &str = r#"{"code": 0, "root": "/nowhere", "problems": []}"#;

fn answer_with(pair: &Pair, frames: &[(u8, &str)]) {
    let mut bytes = b"accelrun: ready\n".to_vec();
    for (kind, content) in frames {
        bytes.extend([&[*kind][..], &(content.len() as u32).to_be_bytes(), content.as_bytes()].concat());
    }
    let answer = pair.host.write("answer", bytes);
    let version = env!("CARGO_PKG_VERSION");
    let code = format!(
        "[ $1 = --version ] && exec echo accelrun {version}\ncat {}; cat >/dev/null",
        answer.display()
    );
    write_program(&pair.host.root("bin/accelrun"), &code);
}

fn send_file(pair: &Pair, name: &str) {
    let report = format!("{{{REPORT}, \"calls\": []}}");
    answer_with(pair, &[(b'r', &report), (b'f', name), (b'+', "sent"), (b'+', ""), (b'e', END)]);
}

#[test]
fn only_what_was_asked_for_lands() {
    let pair = pair!();
    send_file(&pair, "out/good");
    pair.run("--fetch out -c pass").ok();
    assert_eq!(pair.laptop.read("out/good"), "sent");
    let absolute = pair.laptop.root("home/stray");
    for name in
        ["../home/stray", "out/../../home/stray", absolute.to_str().unwrap(), "outer", "out/.git/config"]
    {
        send_file(&pair, name);
        pair.run("--fetch out -c pass").exits(125).says("stopped listening to box");
    }
    assert!(is_empty(&pair.laptop.root("home")));
    assert!(!pair.laptop.path("outer").exists() && !pair.laptop.path("out/.git").exists());
}

#[test]
fn nothing_is_written_through_a_link() {
    let pair = pair!();
    pair.laptop.write("out/keep", "");
    symlink(pair.laptop.root("home"), pair.laptop.path("out/link")).unwrap();
    send_file(&pair, "out/link/stray");
    pair.run("--fetch out -c pass").exits(125).says("is a symbolic link");
    pair.run("--fetch out/link/stray -c pass").exits(2).says("is a symbolic link");
    assert!(is_empty(&pair.laptop.root("home")));
}

#[test]
fn a_file_that_is_cut_short_replaces_nothing() {
    let pair = pair!();
    pair.laptop.write("model", "old");
    answer_with(&pair, &[(b'f', "model"), (b'+', "half"), (b'e', END)]);
    pair.run("--fetch model -c pass").exits(125).says("cut short");
    assert_eq!(
        (pair.laptop.read("model").as_str(), pair.laptop.path("").read_dir().unwrap().count()),
        ("old", 1)
    );
}

#[test]
fn a_report_neither_reads_files_here_nor_passes_gates_nor_steers_the_terminal() {
    let pair = pair!();
    pair.laptop.write("private.py", "never sent");
    let call = r#"{"accelerator": "cuml", "function": "\u001b[2J", "cpu_calls": 1, "sites": [{"file": "private.py", "line": 1, "cpu_calls": 1}]}"#;
    let gate = r#"{"gate": "made-up", "passed": true, "message": ""}"#;
    answer_with(
        &pair,
        &[(b'r', &format!("{{{REPORT}, \"calls\": [{call}], \"gates\": [{gate}]}}")), (b'e', END)],
    );
    pair.run("--html r.html -c pass").ok().omits("made-up").omits("\x1b");
    let page = pair.laptop.read("r.html");
    assert!(page.contains("private.py") && !page.contains("never sent"));
}

#[test]
fn a_damaged_or_missing_report_is_no_success() {
    let pair = pair!();
    answer_with(&pair, &[(b'r', &"[".repeat(10_000)), (b'e', END)]);
    pair.run("-c pass").exits(125).says("report is damaged");
    answer_with(&pair, &[(b'e', END)]);
    pair.run("-c pass").exits(125).says("without a report");
    answer_with(&pair, &[(b'?', "")]);
    pair.run("-c pass").exits(125).says("something other than accelrun");
}
