//! A script sees what it would see under plain `python`, cold and warm.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(
    a_script_sees_the_same_world,
    modules_code_and_stdin_run_as_they_do_in_python,
    pythons_own_flags_apply_to_the_script,
    endings_are_the_same,
    unusual_scripts_do_not_trip_the_probe,
    the_exit_is_as_orderly,
    nothing_that_was_written_is_lost,
    signals_arrive_once,
    a_terminal_stays_a_terminal,
    a_child_whose_first_thread_has_ended_is_stopped_too,
    nothing_outlives_a_killed_accelrun,
);

const WORLD: &str = r#"
import os, sys, __main__
print(sys.argv, sys.orig_argv[1:], sys.path, os.getcwd(), oct(os.umask(0)), os.environ.get("COLOUR"))
print(globals().get("__file__"), __name__, __package__, __spec__ and __spec__.name, type(__loader__).__name__)
print(sorted(globals()), __main__.__dict__ is globals(), sys.exc_info(), getattr(sys, "customized", None))
print(ascii(sys.stdin.read()), sys.stdout.encoding, sys.stdout.name, sys.stdin.isatty(), end="")
"#;

/// Runs the same words under `python` and under accelrun, and expects the same of both.
#[track_caller]
fn same(sandbox: &Sandbox, accel: &str, words: &[&[u8]], stdin: &str) -> Ran {
    sandbox.write("stdin", stdin);
    let run = |program: &[&OsStr]| {
        let mut command = sandbox.command("sh");
        command
            .args(["-c", r#"umask 027; exec "$@" <stdin"#, "sh"])
            .args(program)
            .args(words.iter().map(|word| OsStr::from_bytes(word)));
        command
            .env("COLOUR", stdin.len().to_string())
            .env("PYTHONPATH", sandbox.path("own"))
            .env("PYTHONWARNINGS", "ignore")
            .ran()
    };
    let (plain, ours) =
        (run(&[RAPIDS.as_os_str()]), run(&[ACCELRUN, "-q", "--accel", accel].map(OsStr::new)));
    assert_eq!(
        (&ours.stdout, &ours.stderr, ours.code, ours.signal),
        (&plain.stdout, &plain.stderr, plain.code, plain.signal),
        "{accel}"
    );
    ours
}

fn pythons_own_flags_apply_to_the_script(sandbox: &Sandbox) {
    sandbox.write("helper.py", "");
    sandbox.write(
        "s.py",
        "'Some words.'\nimport sys, helper\nkept = 42\n\
         print(__debug__, __doc__, sys._xoptions, sys.warnoptions, sys.orig_argv[1:], sys.argv, sys.path[0])\n",
    );
    let words = |line: &'static str| line.split(' ').map(str::as_bytes).collect::<Vec<_>>();
    same(sandbox, "both", &words("-u -B -Xutf8 -Werror s.py -O"), "")
        .prints("True Some words. {'utf8': True}");
    assert!(!sandbox.path("__pycache__").exists());
    sandbox
        .run("-B -W error -c 'import warnings; warnings.warn(\"mine\")' ")
        .exits(1)
        .says("UserWarning: mine");
    same(sandbox, "cudf", &words("-OO -m s"), "").prints("False None");
    for accel in ["cuml", "cudf"] {
        same(sandbox, accel, &words("-i s.py"), "kept + 1\nsys.argv\n").prints("43\n['s.py']");
    }
    same(sandbox, "cudf", &words("-i -c kept=7;1/0"), "kept\nraise SystemExit(3)\n").exits(3).prints("7");
    sandbox.write("typed", "fit()\n");
    sandbox.write("f.py", FALLBACK);
    let typed = std::fs::File::open(sandbox.path("typed")).unwrap();
    sandbox.accelrun(["-i", "f.py"]).stdin(typed).ran().ok().says("0 GPU calls, 1 CPU call");
}

fn a_script_sees_the_same_world(sandbox: &Sandbox) {
    sandbox.write("own/sitecustomize.py", "import sys; sys.customized = True");
    sandbox.write("far away/ré el.py", WORLD);
    std::os::unix::fs::symlink("far away/ré el.py", sandbox.path("link.py")).unwrap();
    sandbox
        .write("cuml.py", "raise SystemExit('the working folder is not on the path of a script elsewhere')");
    for (accel, script) in [("cuml", "link.py"), ("cudf", "./far away/ré el.py"), ("both", "link.py")] {
        same(
            sandbox,
            accel,
            &[script.as_bytes(), b"--", b"-m", b"--profile", b"", b"\xff\xfe", b"-c", b"--=x"],
            accel,
        )
        .prints("True");
    }
}

fn modules_code_and_stdin_run_as_they_do_in_python(sandbox: &Sandbox) {
    sandbox.write("pack/__main__.py", WORLD);
    same(sandbox, "cudf", &[b"-m", b"pack", b"--sort-keys"], "").prints("pack.__main__");
    same(sandbox, "cudf", &[b"./pack"], "").ok();
    same(sandbox, "cudf", &[b"-c", WORLD.as_bytes(), b"a"], "input").ok();
    same(sandbox, "cudf", &[b"-", b"a"], &format!("{WORLD}\n1/0")).exits(1);
    sandbox.run("--accel cudf pytest --version").ok().prints("pytest ");
    let piped = sandbox
        .command("bash")
        .args([
            "-c",
            r#""$0" -c 'import sys, pandas; print(open(sys.argv[1]).read())' <(echo piped)"#,
            ACCELRUN,
        ])
        .ran();
    piped.ok().prints("piped");
}

fn endings_are_the_same(sandbox: &Sandbox) {
    for code in [
        "def f():\n    try: 1/0\n    except Exception as e: raise KeyError('k') from e\nf()",
        "def broken(:",
        "raise SystemExit('a message')",
        "raise KeyboardInterrupt",
        "import atexit, sys\natexit.register(print, 'at exit')\nsys.excepthook = lambda *_: sys.exit(3)\n1/0",
        "import sys\nsys.excepthook = lambda *info: print('hooked', info[2].tb_lineno)\nsys.argv.clear()\n1/0",
    ] {
        sandbox.write("s.py", code);
        assert_ne!(same(sandbox, "cuml", &[b"s.py"], "").code, Some(0));
    }
}

fn unusual_scripts_do_not_trip_the_probe(sandbox: &Sandbox) {
    let case =
        |name| sandbox.write("s.py", std::fs::read(project("tests/data/fidelity").join(name)).unwrap());
    // Even with -q, an incomplete report would say so on stderr.
    for (name, accel, output) in [
        ("mock_json.py", "cudf", "ok"),
        ("atexit_fit.py", "cuml", "True"),
        ("lazy_import_in_child.py", "cudf", "."),
        ("closefds_fork.py", "cudf", "4 ok"),
        ("class_leak.py", "cuml", "freed True"),
    ] {
        case(name);
        same(sandbox, accel, &[b"s.py"], "").ok().prints(output);
    }
    let arguments = "import inspect\nfrom sklearn.naive_bayes import GaussianNB as Model\n\
                     class Own(Model):\n    def fit(self, X, y, z=1): pass\n\
                     print(inspect.getfullargspec(Model.predict), inspect.getfullargspec(Own.fit), inspect.signature(Own().fit))";
    same(sandbox, "cuml", &[b"-c", arguments.as_bytes()], "").ok().prints("['self', 'X']");
    sandbox.write("covered.py", "import pandas\npandas.Series([1]).sum()");
    sandbox.run("--accel both -m coverage run covered.py").ok();
    sandbox
        .command(&*RAPIDS)
        .args(["-m", "coverage", "report"])
        .ran()
        .ok()
        .prints("covered.py")
        .omits("_accelrun");
    // This one replaces PYTHONPATH, so its child is really out of the probe's reach.
    case("popen_path_env.py");
    let ran = sandbox.run("--accel cudf s.py").ok().says("starts a Python without the probe").omits("failed");
    assert_eq!(ran.stdout, "ok\n");
}

fn the_exit_is_as_orderly(sandbox: &Sandbox) {
    let script = "import atexit, gzip, pickle, sys, threading, time\n\
                  class Kept:\n    def __del__(self): print('deleted')\n\
                  class Plain: pass\n\
                  kept, loose, packed = Kept(), open('loose', 'w'), gzip.open('packed', 'wt')\n\
                  loose.write('never flushed'); packed.write('never closed')\n\
                  atexit.register(lambda: print('atexit', len(pickle.dumps(Plain())), sys.argv))\n\
                  threading.Thread(target=lambda: (time.sleep(0.3), print('thread', len(pickle.dumps(Plain()))))).start()\n\
                  sys.exit(7)";
    sandbox.write("s.py", script);
    same(sandbox, "both", &[b"s.py", b"a"], "").exits(7).prints("deleted").prints("thread");
    assert_eq!(sandbox.read("loose"), "never flushed");
    sandbox.command("gzip").args(["-dc", "packed"]).ran().ok().prints("never closed");
}

fn nothing_that_was_written_is_lost(sandbox: &Sandbox) {
    let script = "import gzip, os, subprocess, sys, threading\nimport pandas\n\
                  name = sys.argv[1]\n\
                  if name == 'held': pandas.DataFrame.helper = lambda self: 1\n\
                  loose, packed = open(name, 'w'), gzip.open(name + '.gz', 'wt')\n\
                  loose.write('never flushed'); packed.write('never closed')\n\
                  threading.Thread(target=open(os.pipe()[0]).read, daemon=True).start()";
    sandbox.write("s.py", script);
    let in_child = "-c 'import subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]], check=True)'";
    for start in ["", in_child] {
        for name in ["held", "free"] {
            sandbox.run(&format!("--timeout 4m --accel cudf {start} s.py {name}")).ok().omits("Exception");
            assert_eq!(sandbox.read(name), "never flushed", "{start}");
        }
        // Where pandas holds it, plain Python leaves a compressed file unfinished too.
        sandbox.command("gzip").args(["-dc", "free.gz"]).ran().ok().prints("never closed");
    }
}

fn signals_arrive_once(sandbox: &Sandbox) {
    let script = "import pandas, signal, time\n\
                  def note(number, _): open(signal.Signals(number).name, 'a').write('.')\n\
                  for name in ('INT', 'HUP', 'USR1', 'QUIT', 'WINCH'): signal.signal(getattr(signal, 'SIG' + name), note)\n\
                  print('streams live'); open('ready', 'w').write('.')\n\
                  while True: time.sleep(0.01)";
    sandbox.write("s.py", script);
    // In a session of its own there is no terminal, wherever the tests are run.
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let child = sandbox
        .command("setsid")
        .args([ACCELRUN, "s.py"])
        .stdout(log)
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    awaited(sandbox, "ready");
    assert_eq!(sandbox.read("log"), "streams live\n");
    let names = ["INT", "HUP", "USR1", "QUIT", "WINCH"];
    for name in names {
        kill(format!("-{}", child.id()), name);
        awaited(sandbox, &format!("SIG{name}"));
    }
    kill(child.id(), "TERM");
    assert_eq!(finish(child).says("ended by SIGTERM").signal, Some(15));
    assert_eq!(names.map(|name| sandbox.read(&format!("SIG{name}"))), ["."; 5]);
}

fn a_terminal_stays_a_terminal(sandbox: &Sandbox) {
    let script = "import pandas, sys, time\nprint('tty', sys.stdin.isatty(), sys.stdout.isatty(), input('name? '))\n\
                  try:\n    print('waiting'); time.sleep(200)\n\
                  except KeyboardInterrupt:\n    time.sleep(0.5); print('cleaned up'); raise";
    sandbox.write("s.py", script);
    let mut typist = sandbox.command(&*BARE_PYTHON);
    typist
        .arg(project("tests/data/typist.py"))
        .args(["name? ", "Ada\n", "waiting", "\x03", "--", ACCELRUN, "s.py"]);
    typist
        .ran()
        .prints("tty True True Ada")
        .prints("cleaned up")
        .prints("ended by SIGINT")
        .prints("status -2");
}

fn a_child_whose_first_thread_has_ended_is_stopped_too(sandbox: &Sandbox) {
    let child = "import ctypes, threading, time\n\
                 threading.Thread(target=time.sleep, args=(500,)).start()\n\
                 ctypes.CDLL(None).pthread_exit(None)";
    let script = "import pandas, subprocess, sys, time\nfrom subprocess import DEVNULL\n\
                  child = subprocess.Popen([sys.executable, '-I', 'child.py'], stdout=DEVNULL, stderr=DEVNULL)\n\
                  while ') Z ' not in open(f'/proc/{child.pid}/stat').read(): time.sleep(0.01)\n\
                  print(child.pid)\nimport os; os.kill(os.getpid(), 15)";
    sandbox.write("child.py", child);
    sandbox.write("s.py", script);
    assert!(!is_running(&sandbox.run("s.py").stdout));
}

fn nothing_outlives_a_killed_accelrun(sandbox: &Sandbox) {
    let script = "import os, pandas, subprocess, sys, time\n\
                  stubborn = subprocess.Popen(['sh', '-c', 'trap \"\" TERM; sleep 500'], start_new_session=True)\n\
                  open(sys.argv[1], 'w').write(f'{os.getpid()} {stubborn.pid}')\n\
                  time.sleep(int(sys.argv[2]))";
    sandbox.write("s.py", script);
    let mut killed = sandbox
        .accelrun(["s.py", "killed", "500"])
        .process_group(0)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let pids = awaited(sandbox, "killed");
    killed.kill().and_then(|()| killed.wait()).unwrap();
    eventually("the processes to end", || !pids.split(' ').any(is_running));
    eventually("the temporary files to go", || {
        names_in(&sandbox.root("tmp")).iter().all(|name| name.contains("warm"))
    });
}
