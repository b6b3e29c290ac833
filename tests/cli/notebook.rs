//! Notebooks, in a real kernel.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

pub fn notebook(cells: &[&str]) -> String {
    let code = |source: &&str| json!({"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": null});
    let prose = json!({"cell_type": "markdown", "metadata": {}, "source": "import umap"});
    let cells: Vec<_> = std::iter::once(prose).chain(cells.iter().map(code)).collect();
    json!({"cells": cells, "metadata": {"kernelspec": {"name": "someones-own", "display_name": "x", "language": "python"}}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}

#[test]
fn calls_are_reported_by_cell_and_line_and_the_original_is_untouched() {
    let sandbox = Sandbox::with_rapids();
    let fit = "Ridge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0]);";
    let cells = [
        FALLBACK,
        "\n\nimport helper\nfit();",
        &format!("%%time\nx = 1\n{fit}"),
        &format!("!echo from a shell\n%time {fit}"),
        &format!("%%capture\n{fit}"),
        "6 * 7",
    ];
    sandbox.write("in/n.ipynb", notebook(&cells));
    sandbox.write("in/helper.py", "");
    sandbox
        .run("--json r.json --save-notebook out.ipynb in/n.ipynb")
        .ok()
        .prints("from a shell")
        .prints("42")
        .says("in/n.ipynb, cell");
    let report = sandbox.json("r.json");
    let mut sites: Vec<_> = call(&report["calls"], "Ridge.fit")["sites"]
        .as_array()
        .unwrap()
        .iter()
        .map(|site| (site["cell"].as_u64().unwrap(), site["line"].as_u64().unwrap()))
        .collect();
    sites.sort_unstable();
    assert_eq!((sites, &report["accelerators"]), (vec![(1, 2), (3, 3), (4, 2), (5, 2)], &json!(["cuml"])));
    assert_eq!(sandbox.read("in/n.ipynb"), notebook(&cells));
    assert_eq!(sandbox.json("out.ipynb")["cells"][6]["outputs"][0]["data"]["text/plain"], json!(["42"]));
    assert_eq!(names_in(&sandbox.root("tmp")), [""; 0]);
}

#[test]
fn a_failing_cell_or_a_dead_kernel_fails_the_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("raises.ipynb", notebook(&["1/0", "print('too far')"]));
    sandbox
        .run("--device cpu raises.ipynb")
        .exits(1)
        .says("ZeroDivisionError")
        .says("stopped in code cell 1")
        .omits("too far")
        .omits("\x1b");
    sandbox.write("dies.ipynb", notebook(&["import os, pandas\npandas.Series([1])\nos._exit(6)"]));
    sandbox.run("dies.ipynb").exits(6).says("kernel died").says("1 CPU call");
    sandbox.run("raises.ipynb --fail-on-fallback").exits(2).says("takes only parameters");
    sandbox.write("broken.ipynb", "{");
    sandbox.run("broken.ipynb").exits(2).says("not a notebook");
}

#[test]
fn a_signal_stops_the_kernel_and_ends_the_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "n.ipynb",
        notebook(&[
            "import os, time\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\ntime.sleep(500)",
        ]),
    );
    let run = start(&mut sandbox.accelrun(["--device", "cpu", "n.ipynb"]));
    let kernel = awaited(&sandbox, "pid");
    kill(run.id(), "TERM");
    assert_eq!((finish(run).omits("kernel died").signal, is_running(&kernel)), (Some(15), false));
}

#[test]
fn no_line_is_lost_to_a_slow_reader_or_from_a_thread() {
    let sandbox = Sandbox::with_rapids();
    let cells = [
        "import threading\ngo = threading.Event()\n\
         late = threading.Thread(target=lambda: (go.wait(), print('late', flush=True)))\nlate.start()",
        "for number in range(20_000): print(f'{number:20}', flush=True)\nopen('printed', 'w').write('.');",
        "go.set(); late.join()",
    ];
    sandbox.write("n.ipynb", notebook(&cells));
    // Nothing is read from the pipe until the kernel has printed it all.
    let run = start(&mut sandbox.accelrun(["--device", "cpu", "--save-notebook", "out.ipynb", "n.ipynb"]));
    awaited(&sandbox, "printed");
    let numbers: String = (0..20_000).map(|number| format!("{number:20}\n")).collect();
    assert!(finish(run).ok().stdout == numbers + "late\n");
    let saved = sandbox.json("out.ipynb");
    let outputs =
        saved["cells"].as_array().unwrap().iter().flat_map(|cell| cell["outputs"].as_array()).flatten();
    let text: String = outputs
        .flat_map(|output| output["text"].as_array().unwrap())
        .map(|line| line.as_str().unwrap())
        .collect();
    assert_eq!(text.lines().count(), 20_001);
}

#[test]
fn what_is_displayed_is_printed_as_text_and_each_line_once() {
    let sandbox = Sandbox::with_rapids();
    let picture = "display({'image/png': '', 'text/plain': '<Figure>'}, raw=True)";
    let shell = "import os, time\nos.system('echo from a child'); time.sleep(0.5)";
    sandbox.write("n.ipynb", notebook(&["display([6 * 7])", picture, picture, shell]));
    let ran = sandbox.run("--device cpu n.ipynb").ok();
    assert_eq!(ran.stdout, "[42]\n<Figure>\n<Figure>\nfrom a child\n");
    assert_eq!(ran.stderr.matches("--save-notebook").count(), 1);
}

#[test]
fn a_childs_output_is_printed_once_and_saved_in_its_cell() {
    let sandbox = Sandbox::with_rapids();
    let child = "import subprocess, sys\nsubprocess.run(['echo', 'from a child'], stdout=sys.stdout);";
    sandbox.write("n.ipynb", notebook(&[child, "import os\nos.write(2, b'from C');"]));
    let ran = sandbox.run("--device cpu --save-notebook out.ipynb n.ipynb").ok();
    assert_eq!((ran.stdout.as_str(), ran.stderr.matches("from C").count()), ("from a child\n", 1));
    let saved = |cell: usize| sandbox.json("out.ipynb")["cells"][cell]["outputs"].clone();
    assert_eq!(saved(1), json!([{"output_type": "stream", "name": "stdout", "text": ["from a child\n"]}]));
    assert_eq!(saved(2), json!([{"output_type": "stream", "name": "stderr", "text": ["from C"]}]));
}

#[test]
fn workers_end_quietly_and_a_cells_child_is_left_running() {
    let sandbox = Sandbox::with_rapids();
    let cell = "import joblib, subprocess\njoblib.Parallel(2)(joblib.delayed(abs)(n) for n in range(4))\n\
                quiet = subprocess.DEVNULL\n\
                print(subprocess.Popen(['sleep', '500'], stdout=quiet, stderr=quiet).pid, end='')";
    sandbox.write("n.ipynb", notebook(&[cell]));
    let ran = sandbox.run("--device cpu n.ipynb").ok().omits("Traceback").omits("Warning");
    assert!(is_running(&ran.stdout));
    kill(&ran.stdout, "KILL");
}

#[test]
fn a_kernel_exits_by_itself_whether_or_not_its_last_cell_fails() {
    let sandbox = Sandbox::with_rapids();
    // The handler that is registered first runs last, after the kernel has closed its sockets.
    let hook = "import atexit, sys\nif '-f' in sys.orig_argv: atexit.register(open, 'exited', 'w')";
    sandbox.write("own/sitecustomize.py", hook);
    for (cell, status) in [("pass", 0), ("1 / 0", 1)].repeat(2) {
        sandbox.write("n.ipynb", notebook(&[cell]));
        let mut run = sandbox.accelrun(["--device", "cpu", "n.ipynb"]);
        run.env("PYTHONPATH", sandbox.path("own")).ran().exits(status);
        std::fs::remove_file(sandbox.path("exited")).unwrap();
    }
}

#[test]
fn exit_gives_a_notebook_the_status_that_it_gives_a_script() {
    let sandbox = Sandbox::with_rapids();
    for (call, status, message) in [
        ("exit(3)", 3, ""),
        ("quit(-1)", 255, ""),
        ("exit('too few rows')", 1, "too few rows"),
        ("exit(keep_kernel=True)", 0, ""),
    ] {
        sandbox.write("n.ipynb", notebook(&[call, "print('next cell')"]));
        let ran = sandbox.run("--device cpu n.ipynb").exits(status).says(message).omits("warning");
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn sys_exit_gives_a_notebook_the_status_that_it_gives_a_script() {
    let sandbox = Sandbox::with_rapids();
    for (argument, status) in [("", 0), ("0", 0), ("3", 3), ("-1", 255), ("'0'", 1)] {
        let cell = format!("import sys\nprint('before')\nsys.exit({argument})");
        sandbox.write("n.ipynb", notebook(&[&cell, "print('next cell')"]));
        assert_eq!(sandbox.run("--device cpu n.ipynb").exits(status).omits("warning:").stdout, "before\n");
    }
    for start in ["%%time", "await __import__('asyncio').sleep(0)"] {
        sandbox.write("n.ipynb", notebook(&[&format!("{start}\nraise SystemExit(4)")]));
        sandbox.run("n.ipynb").exits(4).omits("Traceback");
    }
}

#[test]
fn the_time_between_cells_is_the_kernels_and_no_wait_for_workers() {
    let sandbox = Sandbox::with_rapids();
    // While a cell awaits, the kernel idles just as it does between two cells.
    let cells =
        ["import asyncio\nawait asyncio.sleep(1)", "import subprocess\nsubprocess.run(['sleep', '0.3']);"];
    sandbox.write("n.ipynb", notebook(&cells));
    sandbox.run("--forecast --json r.json n.ipynb").ok();
    let report = sandbox.json("r.json");
    let rest = report["rest"].as_array().unwrap();
    let of_kernel = rest.iter().find(|one| one["package"] == "ipykernel" && one["place"].is_null());
    assert!(of_kernel.is_some_and(|one| one["seconds"].as_f64() > Some(0.5)), "{rest:#?}");
    assert!(rest.iter().any(|one| one["activity"] == "waiting" && one["place"]["cell"] == 2), "{rest:#?}");
}

#[test]
fn exit_ends_a_notebook_and_what_is_printed_on_the_way_out_shows() {
    let sandbox = Sandbox::with_rapids();
    let cell = "import atexit, threading\natexit.register(print, 'handler')\n\
                threading.Thread(target=lambda: (threading.main_thread().join(), print('thread'))).start()\nexit()";
    sandbox.write("n.ipynb", notebook(&[cell, "print('next cell')"]));
    assert_eq!(sandbox.run("--device cpu n.ipynb").ok().omits("warning").stdout, "thread\nhandler\n");
}

#[test]
fn a_kernel_that_has_to_be_stopped_gets_a_warning() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("n.ipynb", notebook(&["import threading\nthreading.Timer(500, print).start()"]));
    sandbox.run("--device cpu n.ipynb").ok().says("had not ended 10 s after the last cell");
}

#[test]
fn a_notebook_stops_quietly_and_is_saved_once_its_reader_has_gone() {
    let sandbox = Sandbox::with_rapids();
    let cell = "import time\nwhile True: print('more', flush=True); time.sleep(0.05)";
    sandbox.write("n.ipynb", notebook(&[cell]));
    let mut run = start(&mut sandbox.accelrun(["--device=cpu", "--save-notebook=out.ipynb", "n.ipynb"]));
    drop(run.stdout.take());
    assert_eq!(finish(run).omits("Traceback").signal, Some(13));
    assert_eq!(sandbox.json("out.ipynb")["cells"][1]["outputs"][0]["text"][0], "more\n");
}

#[test]
fn parameters_follow_the_tagged_cell_and_leave_the_cells_their_numbers() {
    let sandbox = Sandbox::with_rapids();
    let cells = ["alpha, name, more = 1, 'a', None", &format!("{FALLBACK}fit()\nprint((alpha, name, more))")];
    let mut tagged: serde_json::Value = serde_json::from_str(&notebook(&cells)).unwrap();
    tagged["cells"][1]["metadata"]["tags"] = json!(["parameters"]);
    sandbox.write("n.ipynb", tagged.to_string());
    sandbox.write("values.yaml", "alpha: 9\nmore: {days: [2026-01-02, .inf]}");
    sandbox
        .run("--json r.json --save-notebook out.ipynb n.ipynb -p alpha 0.5 -r name \"7'); exit(\" -f values.yaml -p beta 1")
        .ok()
        .prints("(0.5, \"7'); exit(\", {'days': ['2026-01-02', inf]})")
        .says("does not mention `beta`");
    assert_eq!(call(&sandbox.json("r.json")["calls"], "Ridge.fit")["sites"][0]["cell"], 2);
    assert_eq!(sandbox.json("out.ipynb")["cells"][2]["metadata"]["tags"], json!(["injected-parameters"]));
    assert!(!sandbox.read("r.json").contains("/ipykernel_"), "a file of the kernel is taken for the user's");
    sandbox.run("--device cpu out.ipynb -p name True").ok().prints("(1, True, None)");
    sandbox.run("n.ipynb -p alpha").exits(2).says("-p lacks a value");
    sandbox.run("n.ipynb -p alpha=1 2").exits(2).says("two words");
    sandbox.run("n.ipynb out.ipynb").exits(2).says("--save-notebook");
    sandbox.run("n.ipynb -y '[1'").exits(2).says("is not YAML").omits("RAPIDS failed");
}

#[test]
fn a_json_file_of_parameters_is_read_as_json_in_any_locale() {
    let mut sandbox = Sandbox::with_rapids();
    for (name, value) in [("LC_ALL", "C"), ("PYTHONUTF8", "0")] {
        sandbox.set(name, value);
    }
    sandbox.write("n.ipynb", notebook(&["print(ascii((rate, city)))"]));
    sandbox.write("p.json", r#"{"rate": 1e-05, "city": "Zürich \ud83c\udfd4"}"#);
    sandbox.run("--device cpu n.ipynb -f p.json").ok().prints(r"(1e-05, 'Z\xfcrich \U0001f3d4')");
}

#[test]
fn the_kernels_complaint_of_a_closed_socket_is_left_out_and_its_others_show() {
    let sandbox = Sandbox::with_rapids();
    let cell = "import logging, zmq\nfor number in zmq.ENOTSOCK, zmq.EINVAL:\n    \
                logging.getLogger('tornado.general').error('failed', exc_info=zmq.ZMQError(number))";
    sandbox.write("n.ipynb", notebook(&[cell]));
    sandbox.run("--device cpu n.ipynb").ok().says("Invalid argument").omits("non-socket");
}

#[test]
fn a_notebook_that_is_not_utf_8_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("n.ipynb", notebook(&["print('café')"]).chars().map(|c| c as u8).collect::<Vec<_>>());
    sandbox.run("n.ipynb").exits(2).says("n.ipynb, line 1: the text is not UTF-8");
}

#[test]
fn a_full_disk_under_the_saved_notebook_is_named() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "n.ipynb",
        notebook(&["import os, resource\nresource.prlimit(os.getppid(), resource.RLIMIT_FSIZE, (9, 9))"]),
    );
    sandbox
        .run("--device cpu --save-notebook out.ipynb n.ipynb")
        .exits(125)
        .says("cannot write out.ipynb")
        .omits("Traceback");
}
