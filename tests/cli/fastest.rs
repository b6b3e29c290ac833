//! `--fastest` under the real wheels. With no GPU, a call that is sent there comes back as a fallback.

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(
    a_script_keeps_its_estimators_and_a_large_fit_is_sent_to_the_gpu,
    pandas_runs_plain_after_a_run_with_no_large_call
);

fn run(sandbox: &Sandbox, words: &str) -> (Ran, Value) {
    (sandbox.run(&format!("--fastest --json r.json {words}")).ok(), sandbox.json("r.json"))
}

/// By its parameters this fit is long. It ends at once, since its data has only two distinct rows.
const LARGE_FIT: &str = "import numpy, sys\nfrom sklearn.cluster import KMeans\n\
                         def fit(starts): return KMeans(2, init=numpy.eye(2), n_init=starts).fit(numpy.eye(2).repeat(500, 0))\n";

fn a_script_keeps_its_estimators_and_a_large_fit_is_sent_to_the_gpu(sandbox: &Sandbox) {
    let script = "print(fit(1).inertia_)\nmodel = fit(10**7)\n\
                  print(type(model).__module__, model.n_init, model.predict([[0.0, 1.0]]))";
    sandbox.write("s.py", format!("{LARGE_FIT}{script}"));
    let (ran, report) = run(sandbox, "s.py");
    assert_eq!(ran.stdout, "0.0\nsklearn.cluster._kmeans 10000000 [1]\n");
    let fit = call(&report["calls"], "KMeans.fit");
    assert_eq!(
        (&fit["kept_calls"], &fit["cpu_calls"], &report["complete"]),
        (&json!(1), &json!(1), &json!(true))
    );
    assert!(fit["reasons"][0].as_str().unwrap().starts_with("the GPU raised "), "{fit}");
}

#[test]
fn cuml_loads_only_in_the_process_that_has_a_call_for_it() {
    let sandbox = Sandbox::with_rapids();
    let script = "import joblib\ndef loads(starts): fit(starts); return 'cuml' in sys.modules\n\
                  with joblib.Parallel(2) as pool: print([pool([joblib.delayed(loads)(n)]) for n in (1, 10**7)], loads(1))";
    sandbox.write("s.py", format!("{LARGE_FIT}{script}"));
    run(&sandbox, "s.py").0.prints("[[False], [True]] False");
    sandbox.run("--fastest --no-profile s.py").ok().prints("[[False], [True]] False");
}

#[test]
fn the_next_run_loads_cuml_ahead_unless_the_script_could_tell() {
    let sandbox = Sandbox::with_rapids();
    let script = "print('cuml' in sys.modules, fit(1).inertia_, fit(10**7).inertia_)";
    for (prelude, is_ahead) in [("", "True"), ("import os; os.environ['OMP_NUM_THREADS'] = '1'\n", "False")] {
        sandbox.write("s.py", format!("{prelude}{LARGE_FIT}{script}"));
        let [(first, before), (second, after)] = [(); 2].map(|()| run(&sandbox, "s.py"));
        assert_eq!(
            [first.stdout, second.stdout],
            ["False 0.0 0.0\n".to_owned(), format!("{is_ahead} 0.0 0.0\n")]
        );
        assert_eq!(before["totals"]["kept_calls"], after["totals"]["kept_calls"]);
    }
}

#[test]
fn after_a_late_start_cumls_scalers_may_hand_scikit_learn_their_arrays() {
    let sandbox = Sandbox::with_rapids();
    // This setting marks the inside of a cuML call. A real call would need a GPU to get that far.
    let script = "fit(10**7)\nimport cuml, sklearn\ncuml.global_settings._external_output_type = 'numpy'\n\
                  with sklearn.config_context(array_api_dispatch=True): print('allowed')";
    sandbox.write("s.py", format!("{LARGE_FIT}{script}"));
    for _late_and_then_ahead in 0..2 {
        run(&sandbox, "s.py").0.prints("allowed");
    }
}

#[test]
fn where_cuda_cannot_start_the_script_goes_on_and_the_report_says_so() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "0");
    sandbox.write("s.py", format!("{LARGE_FIT}print(fit(10**7).inertia_)"));
    run(&sandbox, "s.py").0.prints("0.0").says("the GPU could not be started").says("CUDA could not start");
}

fn pandas_runs_plain_after_a_run_with_no_large_call(sandbox: &Sandbox) {
    let script = "import os, sys, numpy, pandas, helper\n\
                  rows = int(os.environ.get('ROWS', 1))\n\
                  pandas.read_csv('in.csv')\npandas.Series(numpy.zeros(rows, 'i1')).groupby(level=0)\n\
                  print(hasattr(pandas.DataFrame, '_fsproxy_slow'))\nsys.exit(int(os.environ.get('STATUS', 0)))\n";
    let is_accelerated = |args: &str| run(sandbox, &format!("s.py {args}")).0.stdout == "True\n";
    let with = |name: &str, value: &str| sandbox.accelrun(["--fastest", "s.py"]).env(name, value).ran();
    for (name, content) in [("s.py", script), ("helper.py", ""), ("in.csv", "secret\n1\n")] {
        sandbox.write(name, content);
    }
    with("STATUS", "3").exits(3);
    assert_eq!([is_accelerated(""), is_accelerated("")], [true, false]);
    let report = sandbox.json("r.json");
    assert_eq!((&report["left_off"], &report["complete"]), (&json!(["cudf"]), &json!(false)));
    assert!(is_accelerated("--token=secret"));
    for entry in std::fs::read_dir(sandbox.root("store").join("scripts-v1")).unwrap() {
        assert!(!std::fs::read_to_string(entry.unwrap().path()).unwrap().contains("secret"));
    }
    for (name, content) in
        [("in.csv", "secret\n1\n2\n"), ("helper.py", "pass"), ("s.py", &format!("{script}pass"))]
    {
        sandbox.write(name, content);
        assert_eq!([is_accelerated(""), is_accelerated("")], [true, false], "{name}");
    }
    with("ROWS", "200000000").ok().prints("False").says("the next will use it");
    with("ROWS", "1").ok().prints("True");
}

#[test]
fn compare_takes_it() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("s.py", format!("{FALLBACK}print(fit().coef_)"));
    let ran = sandbox.run("compare --fastest --runs 1 --warmup 0 --json r.json s.py").ok();
    ran.prints("--fastest kept this script on the CPU").omits("in the GPU's runs");
    assert_eq!(sandbox.json("r.json")["calls"][0]["name"], "Ridge.fit");
}

#[test]
fn it_rules_out_stock_and_the_gates_and_the_typed_one_wins() {
    let sandbox = Sandbox::new();
    sandbox.run("--json base.json -c pass").ok();
    for (flag, key) in [
        ("--stock", "stock = true"),
        ("--fail-on-fallback", "fail-on-fallback = true"),
        ("--min-gpu-share 50", "min-gpu-share = 50"),
        ("--baseline base.json", "baseline = 'base.json'"),
    ] {
        let outcome = |config: &str, flags: &str| {
            sandbox.write("accelrun.toml", config);
            let ran = sandbox.run(&format!("{flags} --json r.json -c pass"));
            let report = sandbox.json("r.json");
            let has_rival = report["stock"] == true || report["gates"] != json!([]);
            (report["fastest"] == true, has_rival, ran.stderr.contains("gives way"))
        };
        sandbox.run(&format!("--fastest {flag} -c pass")).exits(2).says("drop one of them");
        if flag.contains("baseline") {
            // A run on the CPU is no baseline, so only the cases in which it is not read can be tried.
            assert_eq!(outcome(key, "--fastest"), (true, false, false));
            continue;
        }
        assert_eq!(outcome(key, "--fastest"), (true, false, false), "{key}");
        assert_eq!(outcome("fastest = true", flag), (false, true, false), "{key}");
        assert_eq!(outcome(&format!("fastest = true\n{key}"), ""), (false, true, true), "{key}");
    }
}

#[test]
fn the_watch_on_plain_pandas_leaves_its_warnings_and_pickles_as_they_are() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas, pickle, warnings\nwith warnings.catch_warnings(record=True) as shown:\n    \
                  pandas.Series(['a']).str.contains('(a)')\n\
                  print([(each.filename[-4:], each.lineno) for each in shown])\n\
                  print(pickle.loads(pickle.dumps(pandas.io.parsers.readers.read_csv)) is pandas.read_csv)";
    sandbox.write("s.py", script);
    run(&sandbox, "s.py");
    assert_eq!(run(&sandbox, "s.py").0.stdout, "[('s.py', 3)]\nTrue\n");
}
