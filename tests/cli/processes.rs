//! The script as a process: its group, its signals, and what it leaves running.

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(
    a_script_can_found_a_group_or_a_session,
    what_is_stopped_is_always_told_of_and_can_be_kept,
    a_fork_server_that_is_slow_to_end_draws_no_warning,
    a_fork_that_is_left_running_is_counted_alone,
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

fn what_is_stopped_is_always_told_of_and_can_be_kept(sandbox: &Sandbox) {
    let script = "import pandas, subprocess\nupload = 'until [ -e go ]; do sleep 0.1; done; echo data > uploaded'\n\
                  subprocess.Popen(upload, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)";
    sandbox.write("s.py", script);
    sandbox.run("-q s.py").ok().says("warning: stopped").says("--keep-children");
    sandbox.run("--keep-children s.py").ok().omits("left running");
    sandbox.write("go", "");
    assert_eq!(awaited(sandbox, "uploaded"), "data\n");
}

fn a_fork_server_that_is_slow_to_end_draws_no_warning(sandbox: &Sandbox) {
    sandbox.write("slow.py", "import atexit, time\natexit.register(time.sleep, 30)");
    let script = "import multiprocessing\ndef show(): print(open('/proc/self/comm').read())\n\
                  if __name__ == '__main__':\n    import pandas\n    \
                  context = multiprocessing.get_context('forkserver'); context.set_forkserver_preload(['slow'])\n    \
                  child = context.Process(target=show); child.start(); child.join(); show()";
    sandbox.write("s.py", script);
    let ran = sandbox.run("s.py").ok().omits("left running");
    let names: Vec<_> = ran.stdout.split_whitespace().collect();
    assert_eq!(names, [names[1]; 2]);
}

fn a_fork_that_is_left_running_is_counted_alone(sandbox: &Sandbox) {
    // A warm run that mentions multiprocessing has a helper, which lasts as long as the fork does.
    sandbox.write("s.py", "import multiprocessing, os, pandas, time\nif os.fork() == 0: time.sleep(500)");
    sandbox.run("s.py").ok().says("stopped 1 process that");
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
                  while not os.path.exists('helper'): time.sleep(0.05)\ntime.sleep(0.3)";
    sandbox.write("s.py", script);
    let ran = sandbox.command("sh").args(["-c", shell, ACCELRUN]).ran().ok().says("stopped 1 process");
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
