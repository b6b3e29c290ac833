//! However a run ends, nothing of it stays on the host.

use std::process::Stdio;

use super::pair::Pair;
use crate::process::{Running, is_empty};
use crate::support::{eventually, is_running, kill};

const WAITS: &str = "import os, subprocess, time
child = subprocess.Popen(['sleep', '600'], start_new_session=True)
try:
    print(os.getpid(), child.pid)
    time.sleep(600)
finally:
    open('checkpoint', 'w')";

fn waiting(pair: &Pair, prelude: &str) -> (Running, String) {
    pair.laptop.write("main.py", format!("{prelude}\n{WAITS}"));
    // Input that the script never reads must not be in a signal's way.
    let endless = Stdio::from(std::fs::File::open("/dev/zero").unwrap());
    let mut run = Running::start(pair.command("--json r.json --fetch checkpoint main.py").stdin(endless));
    let pids = run.line();
    assert!(pids.split(' ').all(is_running));
    (run, pids)
}

fn nothing_stays(pair: &Pair, pids: &str) {
    eventually("the script to end", || !pids.split(' ').any(is_running));
    eventually("its folder to go", || is_empty(&pair.host.root("tmp")));
}

#[test]
fn ctrl_c_reaches_the_script_and_its_results_still_come_back() {
    let pair = pair!();
    let (run, pids) = waiting(&pair, "");
    run.press_ctrl_c();
    assert_eq!(run.finish().says("KeyboardInterrupt").signal, Some(libc::SIGINT));
    assert_eq!(pair.laptop.json("r.json")["exit"]["signal"], libc::SIGINT);
    assert!(pair.laptop.path("checkpoint").exists());
    nothing_stays(&pair, &pids);
}

#[test]
fn the_third_ctrl_c_ends_a_script_that_will_not_stop() {
    let pair = pair!();
    let stubborn = "import signal\nsignal.signal(2, lambda *_: os.write(1, b'no\\n'))\nsignal.signal(15, signal.SIG_IGN)";
    let (mut run, pids) = waiting(&pair, stubborn);
    for _ in 0..2 {
        run.press_ctrl_c();
        assert_eq!(run.line(), "no");
    }
    run.press_ctrl_c();
    assert_eq!(run.finish().says("hung up on box").signal, Some(libc::SIGINT));
    nothing_stays(&pair, &pids);
}

#[test]
fn other_signals_are_passed_on() {
    let pair = pair!();
    let (mut run, pids) =
        waiting(&pair, "import signal\nsignal.signal(signal.SIGUSR1, lambda *_: os.write(1, b'usr1\\n'))");
    kill(run.child.id(), "USR1");
    assert_eq!(run.line(), "usr1");
    kill(run.child.id(), "TERM");
    assert_eq!(run.finish().signal, Some(libc::SIGTERM));
    nothing_stays(&pair, &pids);
}

#[test]
fn a_lost_connection_ends_the_run_and_says_so() {
    let pair = pair!();
    let (run, pids) = waiting(&pair, "");
    pair.cut_the_line();
    run.finish().exits(125).says("lost the connection to box");
    nothing_stays(&pair, &pids);
}

#[test]
fn killing_accelrun_here_ends_the_run_there() {
    let pair = pair!();
    let (run, pids) = waiting(&pair, "");
    kill(run.child.id(), "KILL");
    run.finish();
    nothing_stays(&pair, &pids);
}

#[test]
fn the_scripts_status_is_the_commands() {
    let pair = pair!();
    pair.run("-c 1/0").exits(1).says("ZeroDivisionError");
    pair.run("-c 'exit(125)'").exits(125).omits("error:");
    assert_eq!(pair.run("-c 'import os; os.kill(os.getpid(), 9)'").signal, Some(libc::SIGKILL));
    pair.run("--timeout 0.2 -c 'import time; time.sleep(600)'").exits(124);
    pair.run("--device gpu -c pass").exits(125).says("the run on box ended without a report");
}

#[test]
fn a_reader_that_leaves_breaks_the_scripts_pipe() {
    let pair = pair!();
    let mut run = pair.start("-c 'while True: print(1)'");
    assert_eq!(run.line(), "1");
    run.stop_reading().exits(1).says("BrokenPipeError");
}
