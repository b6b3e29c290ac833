//! What the report says of one process, under the real cuML and cuDF.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(every_ending_leaves_its_calls, fallbacks_have_a_reason_and_a_line);

fn every_ending_leaves_its_calls(sandbox: &Sandbox) {
    for (ending, code, signal, words) in [
        ("raise", Some(1), None, "raised ZeroDivisionError"),
        ("exit", Some(3), None, "exited with status 3"),
        ("hard-exit", Some(4), None, "exited with status 4"),
        ("term", None, Some(15), "ended by SIGTERM"),
        ("kill", None, Some(9), "SIGKILL"),
    ] {
        let ran =
            sandbox.run(&format!("--json r.json {} {ending} --cpu-only", workload("ending.py"))).says(words);
        let report = sandbox.json("r.json");
        assert_eq!((ran.code, ran.signal, &ran.stdout[..]), (code, signal, "no newline after this"));
        assert_eq!((&report["exit"]["code"], &report["exit"]["signal"]), (&json!(code), &json!(signal)));
        assert_eq!((&report["totals"]["cpu_calls"], &report["complete"]), (&json!(1), &json!(true)));
    }
}

fn fallbacks_have_a_reason_and_a_line(sandbox: &Sandbox) {
    let script = format!(
        "{FALLBACK}import pandas as pd\ntable = pd.DataFrame({{'a': [1.0, 2.0]}})\n\
         table.T; table.values; table.sum; hasattr(table, 'nothing'); pd.api.types.is_bool_dtype(bool)\n\
         fit().predict(table)\nRidge().fit(table, [1.0, 2.0])\n"
    );
    let (ran, report) = report(sandbox, "--stock -v", &script);
    ran.exits(1).says("so  Ridge.predict").says("CUDA could not start").omits("_accelrun").omits("runpy");
    let names: BTreeSet<_> =
        report["calls"].as_array().unwrap().iter().map(|call| call["function"].as_str().unwrap()).collect();
    assert_eq!(
        Vec::from_iter(names),
        ["DataFrame", "DataFrame.T", "DataFrame.values", "Ridge.fit", "Ridge.predict"]
    );
    assert_eq!((&report["totals"]["gpu_calls"], &report["totals"]["failed_calls"]), (&json!(0), &json!(1)));
    let (frame, fit) = (call(&report["calls"], "DataFrame"), call(&report["calls"], "Ridge.fit"));
    assert_eq!(
        (&frame["sites"][0]["line"], &frame["sites"][0]["text"]),
        (&json!(4), &json!("table = pd.DataFrame({'a': [1.0, 2.0]})"))
    );
    assert!(frame["reasons"][0].as_str().unwrap().to_lowercase().contains("cuda"));
    assert_eq!(
        (&fit["reasons"], &fit["sites"][0]["file"]),
        (&json!(["`positive=True` is not supported"]), &json!("s.py"))
    );
    assert_eq!(call(&report["calls"], "Ridge.predict")["caused_by"], "Ridge.fit");
    assert!(report["folded_calls"].as_array().unwrap().iter().any(|call| call["origin"] == "nested"));
    let parts = ["startup", "gpu", "cpu_fallback", "cpu_only", "other"]
        .map(|part| report["time"][format!("{part}_seconds")].as_f64().unwrap());
    assert!((parts.iter().sum::<f64>() - report["wall_seconds"].as_f64().unwrap()).abs() < 1e-6);
}

#[test]
fn counts_agree_with_upstreams_own_tables() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("fits.py", format!("{FALLBACK}for _ in range(3): fit().score([[1.0], [2.0]], [1.0, 2.0])"));
    for (launcher, script) in [("cudf.pandas", workload("frames.py")), ("cuml.accel", "fits.py".to_owned())] {
        sandbox.write(
            "upstream.log",
            sandbox
                .command(&*RAPIDS)
                .args(["-m", launcher, "--profile", &script])
                .env("COLUMNS", "200")
                .ran()
                .ok()
                .stdout,
        );
        sandbox.run(&format!("--json r.json {script}")).ok();
        let counts = |report: Value| -> BTreeSet<_> {
            report["calls"]
                .as_array()
                .unwrap()
                .iter()
                .map(|call| format!("{} {} {}", call["function"], call["gpu_calls"], call["cpu_calls"]))
                .collect()
        };
        assert_eq!(
            counts(sandbox.json("r.json")),
            counts(sandbox.run("report --json - upstream.log").ok().json())
        );
    }
}

#[test]
fn a_time_limit_ends_even_a_script_that_ignores_it() {
    let sandbox = WarmSandbox(Sandbox::with_rapids());
    // Warm, so that the imports are not part of the time that is limited.
    let script = format!(
        "{FALLBACK}import signal, time\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nfit()\ntime.sleep(500)"
    );
    let (ran, report) = report(&sandbox, "--warm --timeout 10s", &script);
    ran.exits(124).says("reached its time limit");
    assert_eq!((&report["exit"]["timed_out"], &report["totals"]["cpu_calls"]), (&json!(true), &json!(1)));
    sandbox.run("--device cpu --timeout 0.2 -c 'import time; time.sleep(500)'").exits(124).says("time limit");
}

#[test]
fn estimators_with_no_gpu_version_are_timed_once() {
    let script = format!(
        "{FALLBACK}from sklearn import ensemble, naive_bayes, pipeline, preprocessing\nX, y = [[1.0], [2.0], [3.0]], [0, 1, 1]\n\
         pipeline.make_pipeline(preprocessing.RobustScaler(), naive_bayes.BernoulliNB()).fit(X, y)\n\
         ensemble.RandomForestClassifier(4, ccp_alpha=0.1, n_jobs=2).fit(X, y)\n"
    );
    let (ran, report) = report(&Sandbox::with_rapids(), "", &script);
    ran.ok();
    let timed: BTreeSet<_> = report["cpu_only"]
        .as_array()
        .unwrap()
        .iter()
        .map(|call| format!("{} {}", call["function"].as_str().unwrap(), call["sites"][0]["line"]))
        .collect();
    assert_eq!(Vec::from_iter(timed), ["BernoulliNB.fit 5", "RobustScaler.fit_transform 5"]);
}

#[test]
fn a_librarys_calls_are_its_own_unless_it_is_the_users() {
    let mut sandbox = Sandbox::with_rapids();
    let code = format!(
        "{FALLBACK}import pandas\ndef work(): fit(); pandas.Series([1])\ndef run(model): model.fit([[1.0], [2.0]], [0, 1])"
    );
    wheel(&mut sandbox, "vendor", "1.0", &[], &code);
    let script = "import vendor\nfrom sklearn.ensemble import RandomForestClassifier as Forest\nvendor.work()\nvendor.run(Forest(1, ccp_alpha=0.1))";
    let functions = |calls: &Value| {
        calls
            .as_array()
            .unwrap()
            .iter()
            .filter(|call| call["origin"] != "nested")
            .map(|call| call["function"].as_str().unwrap().to_owned())
            .collect::<BTreeSet<_>>()
    };
    let (_, theirs) = report(&sandbox, "--accel both --with vendor", script);
    assert_eq!(Vec::from_iter(functions(&theirs["calls"])), ["RandomForestClassifier.fit"]);
    assert_eq!(Vec::from_iter(functions(&theirs["folded_calls"])), ["Ridge.fit", "Series"]);
    let (_, own) = report(&sandbox, "--accel both --with vendor --own vendor", script);
    assert_eq!(functions(&own["calls"]).len(), 3);
    assert!(call(&own["calls"], "Series")["sites"][0]["file"].as_str().unwrap().ends_with("vendor.py"));
}

#[test]
fn records_are_private_and_grow_with_sites_not_with_calls() {
    let script = "import glob, os, pandas as pd\ncolumn = pd.Series([1])\n\
                  for number in range(3000):\n    try: column['key ' * (number % 40) + 'secret value ' * 500]\n    except KeyError: pass\n\
                  for path in glob.glob(os.environ['TMPDIR'] + '/accelrun-*/*.journal'):\n    \
                  print(oct(os.stat(os.path.dirname(path)).st_mode)[-3:], oct(os.stat(path).st_mode)[-3:], os.path.getsize(path))";
    let (ran, report) = report(&Sandbox::with_rapids(), "", script);
    assert_eq!(ran.ok().stdout, "700 600 65536\n");
    let lookups = call(&report["calls"], "Series.__getitem__");
    assert_eq!((&lookups["failed_calls"], lookups["errors"].as_array().unwrap().len()), (&json!(3000), 6));
    assert!(lookups["errors"][0].as_str().unwrap().chars().count() <= 240);
    assert!(!lookups["errors"].to_string().contains("secret"));
}

#[test]
fn no_profile_accelerates_and_claims_nothing() {
    let (ran, report) = report(
        &Sandbox::with_rapids(),
        "--no-profile",
        &format!("{FALLBACK}import cuml.accel\nprint(cuml.accel.is_proxy(fit()))"),
    );
    assert_eq!(ran.ok().stdout, "True\n");
    assert_eq!((&report["complete"], &report["totals"]["gpu_calls"]), (&json!(false), &json!(null)));
}

#[test]
fn a_rapids_that_cannot_start_is_not_blamed_on_the_script() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.write("own/rmm.py", "raise ImportError('a broken install')");
    sandbox.set("PYTHONPATH", sandbox.path("own"));
    sandbox
        .run("-c 'import pandas'")
        .exits(125)
        .says("a broken install")
        .says("RAPIDS failed to start")
        .says("accelrun doctor");
    sandbox.write("own/rmm.py", "import os; os.abort()");
    sandbox.run("--json r.json -c 'import pandas'").exits(125).says("Python was ended by SIGABRT");
    let report = sandbox.json("r.json");
    assert_eq!((&report["exit"]["signal"], &report["complete"]), (&json!(6), &json!(false)));
}

#[test]
fn what_the_users_callback_does_is_theirs_and_is_not_timed_twice() {
    let script = format!(
        "{FALLBACK}import os, pandas, subprocess, sys\nfrom sklearn.linear_model import Lars\n\
         def train(_): fit(); Lars().fit([[1.0], [2.0]], [1.0, 2.0])\npandas.DataFrame().pipe(train)\n\
         os.environ['OMP_NUM_THREADS'] = '1'\nsubprocess.run([sys.executable, '-I', '-c', 'pass'])"
    );
    let (ran, report) = report(&Sandbox::with_rapids(), "", &script);
    ran.ok().says("set OMP_NUM_THREADS after").says("incomplete: s.py:8 starts a Python without the probe");
    assert_eq!(call(&report["calls"], "Ridge.fit")["cpu_calls"], 1);
    assert_eq!(call(&report["cpu_only"], "Lars.fit")["sites"][0]["line"], 5);
}

#[test]
fn an_estimator_is_the_users_whoever_calls_it_and_whatever_a_library_has_made() {
    let mut sandbox = Sandbox::with_rapids();
    let code = "from sklearn import clone, linear_model\ndata = [[1.0], [2.0]], [1.0, 2.0]\n\
                def run(model):\n    clone(linear_model.Ridge(positive=True)).fit(*data)\n    clone(model).fit(*data)";
    wheel(&mut sandbox, "vendor", "1.0", &[], code);
    let script = "import pandas, vendor\nfrom sklearn.linear_model import Ridge\nmodel = Ridge(positive=True)\n\
                  vendor.run(model)\npandas.DataFrame({'a': [1.0, 2.0]}).pipe(model.fit, [1.0, 2.0])";
    for mode in ["", "--stock", "--forecast"] {
        let (_, report) = report(&sandbox, &format!("{mode} --with vendor"), script);
        let fits =
            ["calls", "folded_calls"].map(|list| call(&report[list], "Ridge.fit")["cpu_calls"].as_u64());
        assert_eq!(fits, [Some(2), Some(1)], "{mode}");
    }
}

#[test]
fn workers_that_have_lost_the_probe_make_the_report_incomplete() {
    let script = "import multiprocessing, os, pandas\nif __name__ == '__main__':\n    os.environ['PYTHONPATH'] = 'src'\n    \
                  child = multiprocessing.get_context('spawn').Process(); child.start(); child.join()";
    report(&Sandbox::with_rapids(), "", script)
        .0
        .ok()
        .says("incomplete: s.py:4 starts workers without the probe");
}

/// The hooks of one module work together, and so do all that pickle. Only others are broken in the same run.
fn one_of_each_job(hooks: BTreeSet<String>) -> Vec<String> {
    let job = |hook: &str| match hook.split(':').next().unwrap() {
        module if module.ends_with("pickling") || module.ends_with("saving") => "saving".to_owned(),
        module => module.to_owned(),
    };
    let mut jobs = BTreeSet::new();
    // A report lists only its first gaps.
    hooks.into_iter().filter(|hook| jobs.insert(job(hook))).take(12).collect()
}

/// `tests/data/hooks/sitecustomize.py` finds the hooks and breaks them. A new hook that the script
/// beside it does not reach fails this test.
#[test]
fn a_fault_in_any_hook_leaves_the_script_as_it_is_and_the_report_incomplete() {
    let mut sandbox = Sandbox::with_rapids();
    for (from, to) in [("script.py", "script.py"), ("sitecustomize.py", "own/sitecustomize.py")] {
        sandbox.write(to, std::fs::read(project("tests/data/hooks").join(from)).unwrap());
    }
    sandbox.set("PYTHONPATH", sandbox.path("own"));
    sandbox.set("HOOKS", sandbox.path(""));
    sandbox.set("ACCELRUN_ACCEL", "both");
    sandbox.set("PYTHONWARNINGS", "ignore");
    sandbox.set("PYTHONUNBUFFERED", "1");
    let sandbox = WarmSandbox(sandbox);
    let names = |file| sandbox.read(file).lines().map(str::to_owned).collect::<BTreeSet<_>>();
    let (mut tried, mut plain_runs) = (BTreeSet::new(), std::collections::HashMap::new());
    // The cheapest way to reach a hook comes first. A warm run skips those that run as RAPIDS loads.
    for (options, part) in [
        ("--warm", "main"),
        ("--warm --verify", "main"),
        ("", "main"),
        ("--warm", "fork-server"),
        ("", "fork-server"),
        ("--fastest", "small"),
        ("--forecast", "small"),
        ("--accel xgboost,lightgbm,catboost,polars", "engines"),
        ("--forecast --accel networkx", "graphs"),
    ] {
        let run_plain = || sandbox.command(&*RAPIDS).args(["script.py", part]).ran().prints("called");
        let plain = plain_runs.entry(part).or_insert_with(run_plain);
        let gaps_with = |broken: &str| {
            sandbox.write("broken", broken);
            sandbox.write("reached", "");
            let ran = sandbox.run(&format!("-q --json r.json {options} script.py {part}"));
            // With no hook to divert it, cuML's own log goes to stdout.
            let stdout: String =
                ran.stdout.split_inclusive('\n').filter(|line| !line.starts_with("[cuml.accel]")).collect();
            // accelrun's own lines follow the script's.
            let stderr = ran.stderr.split("incomplete: ").next().unwrap().split("verify: ").next().unwrap();
            assert_eq!(
                (&stdout, stderr, ran.code),
                (&plain.stdout, &plain.stderr[..], plain.code),
                "{broken}"
            );
            let report = sandbox.json("r.json");
            let is_whole = broken.is_empty() && report["left_off"] == json!([]);
            assert_eq!(report["complete"], is_whole, "{broken}: {}", report["gaps"]);
            report["gaps"].to_string()
        };
        if !options.is_empty() {
            // This run starts the warm server, or is remembered. Later runs reach other hooks than it does.
            gaps_with("");
        }
        gaps_with("");
        let reachable = names("reached");
        while !reachable.is_subset(&tried) {
            let mut broken = one_of_each_job(&reachable - &tried);
            let gaps = gaps_with(&broken.join("\n"));
            // One fault can keep another hook from being called, which then waits for a later run.
            let reached = names("reached");
            broken.retain(|hook| reached.contains(hook));
            assert!(!broken.is_empty(), "{gaps}");
            for hook in broken {
                let gap = format!("failed in {} (RuntimeError: unexpected)", hook.replace(':', "."));
                assert!(gaps.contains(&gap), "{hook}: {gaps}");
                tried.insert(hook);
            }
        }
    }
    // Most hooks of these modules run only on a GPU, under pandas 2, or in a live kernel.
    let is_out_of_reach = |hook: &String| {
        ["polars.corrections:", "pandas.views:", "notebooks.live:"].iter().any(|module| hook.contains(module))
    };
    let missed: Vec<_> = (&names("all") - &tried).into_iter().filter(|hook| !is_out_of_reach(hook)).collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn the_script_enters_the_probe_only_through_its_entries_and_hooks() {
    let script = "import os, sys, script\nfrom _accelrun.record import ownership\nentered = set()\n\
                  def ours(frame): return ownership.is_probe(frame.f_code.co_filename)\n\
                  def watch(frame, event, _):\n    \
                  if event == 'call' and ours(frame):\n        caller = frame.f_back\n        \
                  while caller.f_code.co_filename.startswith(('<string', '<frozen', os.path.dirname(os.__file__))): caller = caller.f_back\n        \
                  if not ours(caller): entered.add(os.path.basename(frame.f_globals['__file__']))\n\
                  sys.setprofile(watch); script.use_libraries(); sys.setprofile(None)\nprint(sorted(entered - {'imports.py'}))";
    let sandbox = Sandbox::with_rapids();
    sandbox.write("script.py", std::fs::read(project("tests/data/hooks/script.py")).unwrap());
    // pickle asks two small classes of `pickling.py` for their saved form, which is a constant.
    // `module_names.py` only looks up a caller's frame.
    // `attributes.py` has a `__setattr__` that only chooses between two others, and calls a hook.
    // `unpickling.py` only puts a subclass of pickle's unpickler in the place of its own.
    report(&sandbox, "--accel both", script)
        .0
        .ok()
        .prints("\n['attributes.py', 'cudf.py', 'function.py', 'hooks.py', 'module_names.py', 'pickling.py', 'unpickling.py']\n");
}
