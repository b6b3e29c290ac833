//! The way that a call takes, under the real wheels. `tests/probe` has the rest, with a stand-in route.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

#[test]
fn a_route_is_off_where_upstream_has_renamed_what_it_needs() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("PYTHONPATH", project("tests/data/renamed"));
    let script = format!(
        "{FALLBACK}import pandas, polars\n\
         print(fit().coef_, pandas.Series([2, 1]).sort_values().sum(), polars.LazyFrame({{'a': 1}}).collect().item())"
    );
    for names in
        ["_slow_arg _call_gpu_method translate_ir", "_fast_slow_function_call _call_method Translator"]
    {
        sandbox.set("RENAMED", names);
        let (ran, report) = report(&sandbox, "", &script);
        assert_eq!((&ran.ok().stdout[..], &report["complete"]), ("[0.33333333] 3 1\n", &json!(true)));
        for (function, name) in ["Series.sum", "Ridge.fit", "LazyFrame.collect"].iter().zip(names.split(' '))
        {
            let reason = call(&report["calls"], function)["reasons"][0].to_string();
            assert!(reason.contains("this release of") && reason.contains(name), "{reason}");
        }
    }
    let (ran, _) = report(&sandbox, "--stock", &script);
    ran.ok()
        .prints(" 3 1\n")
        .says("incomplete: pandas's calls are not recorded")
        .says("scikit-learn's calls are not");
}

#[test]
fn a_call_that_follows_a_kept_one_is_reported_for_itself() {
    let script = "import numpy\nfrom sklearn.linear_model import Lasso\nX, model = numpy.eye(3), Lasso()\n\
                  model.fit(X, X[:, :1]).predict(X)\nmodel.set_params(positive=True).fit(X, X[0]).score(X, X[0])\n";
    let (ran, report) = report(&Sandbox::with_rapids(), "", script);
    ran.ok();
    let counts =
        |function| ["kept_calls", "cpu_calls"].map(|kind| call(&report["calls"], function)[kind].clone());
    assert_eq!(["Lasso.fit", "Lasso.predict", "Lasso.score"].map(counts), [[1, 1], [1, 0], [0, 1]]);
}

#[test]
fn no_exception_of_a_signal_handler_is_lost() {
    let sandbox = Sandbox::with_rapids();
    let script = project("tests/data/fidelity/alarms.py");
    for options in ["", "--verify"] {
        let ran = sandbox.run(&format!("--json r.json {options} {}", script.display())).ok();
        let report = sandbox.json("r.json");
        assert_eq!((&ran.stdout[..], &report["gaps"]), ("{'Timeout': 200}\n", &json!([])));
        assert!(report["differences"].as_array().is_none_or(Vec::is_empty));
    }
}

#[test]
fn a_call_that_is_running_when_the_run_is_stopped_is_in_the_report() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas, time\ndef wait(_): time.sleep(0.5); open('waiting', 'w').write('.'); time.sleep(500)\n\
                  pandas.Series([1]).map(wait)\n";
    sandbox.write("s.py", script);
    for signal in ["TERM", "INT"] {
        let run = start(&mut sandbox.accelrun(["--json", "r.json", "s.py"]));
        awaited(&sandbox, "waiting");
        kill(run.id(), signal);
        finish(run).says("Series.map at s.py:3 was stopped before its end");
        let report = sandbox.json("r.json");
        assert_eq!(call(&report["calls"], "Series.map")["cpu_calls"], 1, "{signal}");
        assert!(report["time"]["cpu_fallback_seconds"].as_f64() >= Some(0.5), "{signal}");
        std::fs::remove_file(sandbox.path("waiting")).unwrap();
    }
}

#[test]
fn each_name_is_wrapped_once_and_upstreams_profilers_still_see_the_calls() {
    let sandbox = Sandbox::with_rapids();
    for options in ["--verify", "--fastest", "--forecast"] {
        let script = project("tests/data/hooks/wrapped_twice.py");
        assert_eq!(sandbox.run(&format!("{options} {}", script.display())).ok().stdout, "True []\n");
    }
    let script = format!(
        "{FALLBACK}import cudf.pandas, cuml.accel, pandas\n\
         with cudf.pandas.Profiler() as frames, cuml.accel.profile():\n    pandas.Series([1]).sum(); fit()\n\
         print(sorted(frames.per_function_stats))"
    );
    report(&sandbox, "", &script).0.ok().prints("'Series.sum'").prints("`positive=True` is not supported");
}

#[test]
fn cudfs_own_switch_against_fallbacks_still_holds() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("CUDF_PANDAS_FAIL_ON_FALLBACK", "1");
    sandbox.run("-c 'import pandas; pandas.Series([1])'").exits(1).says("FallbackError");
}

#[test]
fn the_probe_can_start_in_a_process_that_is_running_already() {
    let sandbox = Sandbox::with_rapids();
    sandbox.run("--json r.json -c 'import os, pandas, sklearn; open(\"settings\", \"w\").write(os.environ[\"_ACCELRUN_RUN\"])'").ok();
    let late = "import sys, tempfile\nsys.path.append(sys.argv[1])\nfrom _accelrun import start\n\
                from _accelrun.record import snapshot\nstart.late(open('settings').read(), folder=tempfile.mkdtemp())\n\
                import pandas\nfrom sklearn.linear_model import Ridge\n\
                pandas.Series([1]).sum(); Ridge(positive=True).fit([[1.0]], [1.0])\n\
                for each in snapshot.take():\n    if each['kind'] == 'call': print(each['function'], each['reason'])";
    for (before, why) in [
        ("", "Series DynamicLibNotFoundError"),
        (
            "import cudf.pandas; cudf.pandas.install(); import pandas, cuml.accel; cuml.accel.install()",
            "Series Dyn",
        ),
        ("import pandas, sklearn.linear_model", "Series.sum pandas was imported before its accelerator"),
    ] {
        let mut python = sandbox.command(&*RAPIDS);
        python.args(["-B", "-c", &format!("{before}\n{late}")]).arg(project("src/probe"));
        python.ran().ok().prints(why).prints("Ridge.fit `positive=True` is not supported");
    }
}
