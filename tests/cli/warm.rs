//! What is particular to `--warm`. Most of its behaviour is tested beside the cold run's.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use crate::support::*;
use crate::tools::*;

fn sandbox() -> WarmSandbox {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("ACCELRUN_WARM", "1");
    sandbox.set("ACCELRUN_ACCEL", "cudf");
    WarmSandbox(sandbox)
}

fn servers(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("warm status --json -").ok().json()["servers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|server| server["pid"].to_string())
        .collect()
}

const PARENT: &str = "-c 'import os; print(os.getppid())'";

#[test]
fn one_private_server_gives_each_run_a_fresh_start() {
    let sandbox = sandbox();
    sandbox.write("s.py", "import helper, numpy, random, pandas\nprint(helper.WORD, hasattr(pandas, 'mark'))\npandas.mark = 1\nprint(random.random())\nprint(numpy.random.rand())");
    sandbox.write("helper.py", "WORD = 'first'");
    let first = sandbox.run("s.py").ok().says("starting a warm server").prints("first False");
    sandbox.write("helper.py", "WORD = 'and second'");
    let second = sandbox.run("s.py").ok().omits("starting").prints("and second False");
    assert!(first.stdout.lines().zip(second.stdout.lines()).all(|(a, b)| a != b));
    let [pid] = &servers(&sandbox)[..] else { panic!("expected one server") };
    sandbox.run(PARENT).prints(pid);
    let folder = sandbox.root("tmp").join(&names_in(&sandbox.root("tmp"))[0]);
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    sandbox.run("warm stop").ok().prints("stopped 1 warm server");
    eventually("the server to end", || !is_running(pid));
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.run(PARENT).ok().says("running cold").says("not a private folder");
}

#[test]
fn runs_overlap_and_outlast_a_stop() {
    let sandbox = sandbox();
    sandbox.write("s.py", "import os, sys, time\nopen(sys.argv[1], 'w').write('.')\nwhile not os.path.exists('go'): time.sleep(0.01)\nsys.exit(int(sys.argv[1]))");
    let runs = ["3", "4"].map(|status| start(&mut sandbox.accelrun(["s.py", status])));
    assert_eq!(
        (awaited(&sandbox, "3"), awaited(&sandbox, "4"), servers(&sandbox).len()),
        (".".into(), ".".into(), 1)
    );
    sandbox.run("warm stop").ok();
    sandbox.write("go", "");
    assert_eq!(runs.map(|run| finish(run).code), [Some(3), Some(4)]);
}

#[test]
fn what_the_imports_rest_on_never_goes_stale() {
    let mut sandbox = sandbox();
    // pandas imports this if it is there, which makes it one of the server's imports.
    let write = |sandbox: &Sandbox, word| {
        sandbox.write(
            "own/bottleneck.py",
            format!("import os\n__version__ = '9'\nWORD = '{word}' + os.environ.get('FLAVOUR', '')"),
        )
    };
    write(&sandbox, "a");
    sandbox.0.set("PYTHONPATH", sandbox.path("own"));
    let show =
        |sandbox: &Sandbox| sandbox.run("-c 'import sys; print(sys.modules[\"bottleneck\"].WORD)'").ok();
    show(&sandbox).prints("a\n");
    sandbox.0.set("UNREAD", "1");
    show(&sandbox).omits("starting");
    sandbox.0.set("FLAVOUR", "-mint");
    show(&sandbox).prints("a-mint");
    write(&sandbox, "edited");
    show(&sandbox).prints("edited-mint");
    sandbox.0.set("OPENBLAS_NUM_THREADS", "1");
    show(&sandbox).says("starting a warm server");
}

#[test]
fn a_run_is_scheduled_as_it_was_started_and_tells_of_lost_output() {
    let sandbox = sandbox();
    sandbox.run(PARENT).ok();
    let show = "import os; print(os.sched_getscheduler(0) == os.SCHED_BATCH)";
    sandbox.command("chrt").args(["--batch", "0", ACCELRUN, "-c", show]).ran().ok().prints("True");
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut buffered = sandbox.accelrun(["-c", "print(1)"]);
    buffered.env("PYTHONUNBUFFERED", "").stdout(full).ran().exits(120).says("No space left");
}

#[test]
fn a_dead_or_stuck_server_costs_no_run() {
    let sandbox = sandbox();
    let dead = sandbox.run(PARENT).ok().stdout;
    kill(&dead, "KILL");
    eventually("the server to die", || !is_running(&dead));
    let stuck = sandbox.run(PARENT).ok().says("starting a warm server").stdout;
    kill(&stuck, "STOP");
    sandbox.run(PARENT).ok().says("running cold: the warm server was stuck");
    eventually("the stuck server to end", || !is_running(&stuck));
}

#[test]
fn a_run_that_waits_for_a_server_as_it_ends_starts_another() {
    let sandbox = sandbox();
    let pid = sandbox.run(PARENT).ok().stdout;
    let folder = sandbox.root("tmp").join(&names_in(&sandbox.root("tmp"))[0]);
    let socket = folder.join(names_in(&folder).iter().find(|name| name.ends_with(".socket")).unwrap());
    sandbox.run("warm stop").ok();
    eventually("the server to end", || !is_running(&pid));
    // Listening in the server's place lets the test end it at the right moment.
    let listener = UnixListener::bind(&socket).unwrap();
    let run = start(&mut sandbox.accelrun(["-c", "import os; print(os.getppid())"]));
    let waiting = listener.accept().unwrap();
    std::fs::remove_file(socket).unwrap();
    drop(waiting);
    let ran = finish(run).ok().says("starting a warm server").omits("running cold");
    assert_eq!(servers(&sandbox), [ran.stdout.trim()]);
}

#[test]
fn a_run_with_too_many_open_files_is_cold_and_says_why() {
    let sandbox = sandbox();
    let shell = "for n in $(seq 300); do exec {file}</dev/null; done; exec \"$0\" -c 'print(42)'";
    let ran = sandbox.command("bash").args(["-c", shell, ACCELRUN]).ran().ok().prints("42");
    ran.says("running cold: a warm run can take on at most 250 open files").omits("starting a warm server");
}

#[test]
fn a_server_ends_when_idle_and_never_starts_in_a_slurm_job() {
    let mut sandbox = sandbox();
    sandbox.0.set("ACCELRUN_WARM_IDLE_SECONDS", "0.5");
    let pid = sandbox.run(PARENT).ok().stdout;
    eventually("the idle server to end", || !is_running(&pid));
    sandbox.0.set("SLURM_JOB_ID", "7");
    sandbox.run(&format!("-v {PARENT}")).ok().says("running cold").omits("starting a warm server");
}
