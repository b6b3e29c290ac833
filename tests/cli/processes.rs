//! The script as a process: its group, its signals, and what it leaves running.

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(
    a_script_can_found_a_group_or_a_session,
    what_a_script_leaves_running_goes_on,
    a_timeout_or_a_signal_stops_the_children_unless_they_are_kept,
    a_child_that_holds_the_gpu_is_named,
    a_fork_servers_children_have_the_usual_name,
    the_warnings_of_a_scheduler_reach_the_script,
    exit_handlers_of_c_libraries_run,
);

/// In a session of its own, accelrun has no terminal, wherever the tests are run.
fn without_terminal(sandbox: &Sandbox, words: &[&str]) -> std::process::Command {
    let mut command = sandbox.command("setsid");
    command.arg(ACCELRUN).args(words);
    command
}

fn a_script_can_found_a_group_or_a_session(sandbox: &Sandbox) {
    for call in ["setpgrp", "setsid"] {
        let code = format!("import os, pandas; os.{call}(); print(os.getpgrp() == os.getpid())");
        without_terminal(sandbox, &["-c", &code]).ran().ok().prints("True");
    }
}

/// Starts a child that ends with its work done, once there is a file `go`.
const UPLOAD: &str = "import pandas, subprocess\n\
    upload = 'until [ -e go ] || [ ! -d $PWD ]; do sleep 0.1; done; echo data > uploaded'\n\
    child = subprocess.Popen(upload, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)";

fn what_a_script_leaves_running_goes_on(sandbox: &Sandbox) {
    sandbox.write("s.py", format!("{UPLOAD}\nexit(3)"));
    sandbox.run("s.py").exits(3).omits("left running");
    sandbox.write("go", "");
    assert_eq!(awaited(sandbox, "uploaded"), "data\n");
}

#[test]
fn what_a_notebook_leaves_running_goes_on() {
    let sandbox = Sandbox::with_rapids();
    let cell = serde_json::json!({"cell_type": "code", "id": "a", "metadata": {}, "source": UPLOAD, "outputs": [], "execution_count": null});
    let notebook = serde_json::json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]});
    sandbox.write("n.ipynb", notebook.to_string());
    sandbox.run("--device cpu n.ipynb").ok();
    sandbox.write("go", "");
    assert_eq!(awaited(&sandbox, "uploaded"), "data\n");
}

fn a_timeout_or_a_signal_stops_the_children_unless_they_are_kept(sandbox: &Sandbox) {
    // The script takes TERM as a request, and ends in good order.
    let wait = "import os, signal, sys, time\nsignal.signal(15, lambda *_: sys.exit())\n\
                open(sys.argv[1], 'w').write(f'{os.getpid()} {child.pid}')\ntime.sleep(500)";
    sandbox.write("s.py", format!("{UPLOAD}\n{wait}"));
    for (signal, options) in [("TERM", &[][..]), ("KILL", &["--keep-children"])] {
        let run = start(&mut without_terminal(sandbox, &[options, &["s.py", signal]].concat()));
        let pids = awaited(sandbox, signal);
        let (script, child) = pids.split_once(' ').unwrap();
        kill(run.id(), signal);
        eventually("the script to end", || !is_running(script));
        if options.is_empty() {
            finish(run).ok();
            assert!(!is_running(child));
        } else {
            sandbox.write("go", "");
            assert_eq!(awaited(sandbox, "uploaded"), "data\n");
            finish(run);
        }
    }
}

fn a_child_that_holds_the_gpu_is_named(sandbox: &Sandbox) {
    if sandbox.command("unshare").args(["--mount", "true"]).ran().code != Some(0) {
        return skip("it needs root, to make a /dev of its own");
    }
    let holder = "mount -t tmpfs none /dev && exec 3>/dev/nvidia0 && echo > ready && exec tail -f ready";
    let script = format!(
        "{UPLOAD}\nimport os, time\nquiet = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)\n\
         print(subprocess.Popen(['unshare', '--mount', 'sh', '-c', {holder:?}], **quiet).pid)\n\
         while not os.path.exists('ready'): time.sleep(0.05)\ntime.sleep(0.5)"
    );
    sandbox.write("s.py", script);
    let ran = sandbox.run("s.py").ok();
    let pid = ran.stdout.trim().to_owned();
    sandbox.write("go", "");
    kill(&pid, "TERM");
    ran.says(&format!("holding the GPU: tail (process {pid})")).omits("sh (process");
}

fn a_fork_servers_children_have_the_usual_name(sandbox: &Sandbox) {
    let script = "import multiprocessing\ndef show(): print(open('/proc/self/comm').read())\n\
                  if __name__ == '__main__':\n    import pandas\n    \
                  child = multiprocessing.get_context('forkserver').Process(target=show)\n    \
                  child.start(); child.join(); show()";
    sandbox.write("s.py", script);
    let ran = sandbox.run("s.py").ok();
    let names: Vec<_> = ran.stdout.split_whitespace().collect();
    assert_eq!(names, [names[1]; 2]);
}

#[test]
fn a_warm_runs_first_group_keeps_its_number_when_the_script_leaves_it() {
    let sandbox = WarmSandbox(Sandbox::with_rapids());
    let script = "import os, pandas\ngroup = os.getpgrp(); os.setpgrp()\nprint(os.path.exists(f'/proc/{group}'), group)";
    let ran = sandbox.accelrun(["--warm", "-c", script]).ran().ok();
    let founder = format!("/proc/{}", ran.stdout.strip_prefix("True ").unwrap().trim());
    eventually("the server to set the number free", || !std::path::Path::new(&founder).exists());
}

fn the_warnings_of_a_scheduler_reach_the_script(sandbox: &Sandbox) {
    let numbers = [libc::SIGXCPU, libc::SIGPWR, libc::SIGRTMIN()];
    let script = format!(
        "import pandas, signal, time\n\
         for number in {numbers:?}: signal.signal(number, lambda number, _: open(str(number), 'w').write('.'))\n\
         open('ready', 'w').write('.')\nwhile True: time.sleep(0.01)"
    );
    let run = start(&mut without_terminal(sandbox, &["-c", &script]));
    awaited(sandbox, "ready");
    for number in numbers.map(|number| number.to_string()) {
        kill(run.id(), &number);
        awaited(sandbox, &number);
    }
    kill(run.id(), "TERM");
    assert_eq!(finish(run).signal, Some(15));
}

fn exit_handlers_of_c_libraries_run(sandbox: &Sandbox) {
    let script = "import ctypes, pandas\nlibc = ctypes.CDLL(None)\nlibc.strdup.restype = ctypes.c_void_p\n\
                  libc['__cxa_atexit'](libc.puts, ctypes.c_void_p(libc.strdup(b'from C')), None)\nexit(4)";
    sandbox.accelrun(["-c", script]).env("PYTHONUNBUFFERED", "").ran().exits(4).prints("from C");
}

#[test]
fn ctrl_c_reaches_the_script_where_the_group_was_founded_outside_a_container() {
    let sandbox = Sandbox::new();
    if sandbox.command("unshare").args(["--pid", "--fork", "--mount-proc", "true"]).ran().code != Some(0) {
        return skip("it needs root, to make a process namespace");
    }
    let script =
        "import os, time\nprint(os.getpgid(os.getppid()))\nos.kill(os.getppid(), 2); time.sleep(200)";
    let mut unshare = sandbox.command("setsid");
    unshare.args(["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", "\"$@\"; exit", "sh", ACCELRUN]);
    let ran = unshare.args(["--device", "cpu", "-c", script]).ran();
    assert_eq!(ran.says("KeyboardInterrupt").exits(130).stdout, "0\n");
}

#[test]
fn a_helper_from_before_accelrun_is_left_alone() {
    let sandbox = Sandbox::new();
    // The helper's own child is orphaned while the script runs, and so is adopted by accelrun.
    let shell = "(until [ -e started ]; do sleep 0.05; done; sleep 500 & echo $! > helper) >/dev/null 2>&1 &\n\
                 exec \"$0\" --device cpu s.py";
    let script = "import os, subprocess, time\nopen('started', 'w')\n\
                  print(subprocess.Popen(['sleep', '500']).pid)\n\
                  while not os.path.exists('helper'): time.sleep(0.05)\ntime.sleep(0.3)\nos.kill(os.getpid(), 15)";
    sandbox.write("s.py", script);
    let ran = sandbox.command("sh").args(["-c", shell, ACCELRUN]).ran();
    let helper = sandbox.read("helper");
    assert_eq!((is_running(&helper), is_running(&ran.stdout)), (true, false));
    kill(helper, "TERM");
}

#[test]
fn a_run_ends_even_while_its_warm_server_is_stopped() {
    let sandbox = WarmSandbox(Sandbox::with_rapids());
    let server = sandbox.run("--warm -c 'import os, pandas; print(os.getppid())'").ok().stdout;
    let stop = format!("import os, pandas, signal, time\nos.kill({}, signal.SIGSTOP)", server.trim());
    let has_stopped_it = |limit: &str, ending: &str, status| {
        let script = format!("{stop}\nprint('stopped', flush=True)\n{ending}");
        let ran = sandbox.accelrun(["--warm", "--timeout", limit, "-c", &script]).ran();
        kill(&server, "CONT");
        ran.exits(status).omits("starting a warm server").omits("running cold").stdout == "stopped\n"
    };
    assert!(has_stopped_it("4m", "exit(7)", 7));
    // On a busy machine, a short limit can pass before the script has stopped the server.
    assert!(["1", "8", "64"].into_iter().any(|limit| has_stopped_it(limit, "time.sleep(500)", 124)));
}

#[test]
fn a_command_of_the_users_own_environment_sees_what_the_store_has_added() {
    let mut sandbox = Sandbox::with_rapids();
    wheel(&mut sandbox, "own", "1.0", &[], "");
    wheel(&mut sandbox, "added", "1.0", &[], "");
    let python = user_with(&mut sandbox, &["own"]);
    let child =
        format!("import subprocess; subprocess.run([{python:?}, '-c', 'import own, added; print(42)'])");
    sandbox.accelrun(["--forecast", "--with", "added", "-c", &child]).ran().ok().prints("42");
}
