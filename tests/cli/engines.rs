//! The boosting libraries and Polars, with their real wheels. With no GPU, each call is offered to it and falls back.

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

/// Runs a script of `tests/data/engines`, and holds its output to plain Python's.
fn as_plain(sandbox: &Sandbox, options: &str, name: &str) -> Value {
    like(&plain(sandbox, name), sandbox, options, name)
}

fn plain(sandbox: &Sandbox, name: &str) -> Ran {
    sandbox.write(name, std::fs::read(project("tests/data/engines").join(name)).unwrap());
    sandbox.command(&*RAPIDS).arg(name).ran().ok()
}

fn like(plain: &Ran, sandbox: &Sandbox, options: &str, name: &str) -> Value {
    let ours = sandbox.run(&format!("-q --json r.json {options} {name}")).ok();
    // With no GPU, `--verify` warns that it had nothing to check.
    let stderr = ours.stderr.split("verify: nothing was checked").next().unwrap();
    assert_eq!((&ours.stdout, stderr), (&plain.stdout, &plain.stderr[..]), "{options}");
    sandbox.json("r.json")
}

fn has_reason(report: &Value, function: &str, field: &str, words: &str) -> bool {
    call(&report["calls"], function)[field].to_string().contains(words)
}

#[test]
fn every_call_of_xgboost_is_offered_to_the_gpu_and_the_device_that_was_used_is_reported() {
    let sandbox = Sandbox::with_rapids();
    let report = as_plain(&sandbox, "", "boosting.py");
    assert_eq!((&report["accelerators"], &report["release"]), (&json!(["xgboost"]), &json!(null)));
    for function in ["XGBClassifier.score", "xgboost.train", "xgboost.cv", "Booster.inplace_predict"] {
        assert!(has_reason(&report, function, "reasons", "found no GPU"), "{function}");
    }
    let in_search = call(&report["calls"], "XGBRegressor.fit");
    assert_eq!((&in_search["cpu_calls"], &in_search["sites"][0]["file"]), (&json!(5), &json!("boosting.py")));
    assert!(has_reason(&report, "XGBRanker.fit", "reasons", "tree_method='exact'"));
    assert!(has_reason(&report, "XGBClassifier.predict", "kept_reasons", "the script asks for the CPU"));
    assert_eq!((&report["totals"]["gpu_calls"], &report["cpu_only"]), (&json!(0), &json!([])));
    let load = "import pickle; model, booster = pickle.load(open('models.pickle', 'rb'))\n\
                print(model.device, 'cuda' in booster.save_config() + model.get_booster().save_config())";
    sandbox.command(&*RAPIDS).args(["-W", "error", "-c", load]).ran().ok().prints("None False");
}

#[test]
fn lightgbm_and_catboost_stay_on_the_cpu_where_the_gpu_does_not_pay_or_fails() {
    let report = as_plain(&Sandbox::with_rapids(), "", "other_boosters.py");
    assert_eq!(
        (&report["accelerators"], &report["release"]),
        (&json!(["lightgbm", "catboost"]), &json!(null))
    );
    for (function, field, words) in [
        ("LGBMRegressor.fit", "kept_reasons", "the CPU is faster"),
        ("CatBoostRegressor.fit", "kept_reasons", "the CPU is faster"),
        ("LGBMClassifier.fit", "reasons", "the GPU raised LightGBMError"),
        ("lightgbm.train", "reasons", "`init_model`"),
        ("lightgbm.cv", "reasons", "its folds"),
        ("LGBMRanker.fit", "kept_reasons", "the script asks for the CPU"),
        ("CatBoostClassifier.fit", "reasons", "the GPU raised CatBoostError"),
        ("catboost.train", "reasons", "`rsm`"),
    ] {
        assert!(
            has_reason(&report, function, field, words),
            "{function}: {}",
            call(&report["calls"], function)
        );
    }
}

#[test]
fn every_lazy_query_is_offered_to_the_gpu_and_eager_work_is_timed() {
    let report = as_plain(&Sandbox::with_rapids(), "", "queries.py");
    assert_eq!(report["accelerators"], json!(["polars"]));
    for words in ["it calls a Python function", "has no `ewm_mean`"] {
        assert!(has_reason(&report, "LazyFrame.collect", "reasons", words), "{:#}", report["calls"]);
    }
    assert!(has_reason(&report, "LazyFrame.collect", "kept_reasons", "the script asks for the CPU"));
    assert!(has_reason(&report, "polars.collect_all", "kept_reasons", "a lazy sink"));
    assert_eq!(call(&report["calls"], "LazyFrame.sink_csv")["sites"][0]["line"], 14);
    assert_eq!(call(&report["cpu_only"], "DataFrame.join")["package"], "polars");
}

#[test]
fn both_work_in_every_mode() {
    let sandbox = WarmSandbox(Sandbox::with_rapids());
    for (name, function, prospect, why) in [
        ("boosting.py", "xgboost.train", "gpu", "would not win back"),
        ("queries.py", "LazyFrame.sink_csv", "no_known_obstacle", "CPU is faster"),
    ] {
        let plain = plain(&sandbox, name);
        let fastest = like(&plain, &sandbox, "--fastest", name);
        assert!(has_reason(&fastest, function, "kept_reasons", why), "{:#}", fastest["calls"]);
        assert_eq!(
            call(&like(&plain, &sandbox, "--forecast", name)["calls"], function)["forecast"],
            prospect
        );
        sandbox.run(&format!("-q --warm --timeout 3m {name}")).ok();
        let warm = like(&plain, &sandbox, "--warm --verify", name);
        assert_eq!(
            (&warm["warm"], &warm["complete"], &warm["differences"]),
            (&json!(true), &json!(true), &json!([]))
        );
        assert_eq!(call(&warm["calls"], function)["cpu_calls"], 1);
    }
}

#[test]
fn xgboost_takes_frames_that_cudf_pandas_has_left_on_the_host() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas as pd, xgboost as xgb\n\
                  X = pd.DataFrame({'a': [1.0, 2, 3, 4], 'b': pd.Categorical(list('xyxy'))}); y = pd.Series([0, 0, 1, 1])\n\
                  model = xgb.XGBClassifier(n_estimators=2, enable_categorical=True).fit(X, y, eval_set=[(X, y)])\n\
                  print(model.predict(X), model.score(X, y), model.feature_names_in_, xgb.DMatrix(X[['a']], label=y).num_row())\n";
    sandbox.write("s.py", script);
    let plain = sandbox.command(&*RAPIDS).arg("s.py").ran().ok().stdout;
    for options in ["", "--fastest"] {
        assert_eq!(sandbox.run(&format!("{options} s.py")).ok().stdout, plain);
    }
}

#[test]
fn their_fallbacks_fail_a_gate_only_where_accel_names_them() {
    let sandbox = Sandbox::with_rapids();
    let data = "import numpy, xgboost\nX = numpy.eye(4)\nxgboost.XGBRegressor(n_estimators=1).fit(X, X[0])\n";
    sandbox.write("s.py", data);
    sandbox.run("--forecast --json base.json s.py").ok();
    sandbox.write("s.py", format!("{data}xgboost.XGBRegressor(tree_method='exact').fit(X, X[0])\n"));
    for gate in ["--fail-on-fallback", "--baseline base.json"] {
        sandbox.run(&format!("--forecast --json r.json {gate} s.py")).ok().says("what --accel does not name");
        sandbox.run("diff base.json r.json").ok();
        sandbox.run(&format!("--forecast --json r.json --accel xgboost {gate} s.py")).exits(123);
        sandbox.run(&format!("report {gate} r.json")).exits(123);
    }
}

#[test]
fn a_wheel_that_cannot_use_the_gpu_is_a_fallback_with_its_reason() {
    let script = "import numpy, xgboost; xgboost.train({}, xgboost.DMatrix(numpy.eye(2), [0, 1]), 1)";
    let Some(python) = find_python("3.12") else { return skip("it needs Python 3.12") };
    for (package, driver, reason) in [
        ("xgboost-cpu", "580.178.04", "no GPU code"),
        ("xgboost==3.4.1", "570.86", "built for CUDA 13, which driver 570.86 can't run"),
    ] {
        let mut sandbox = Sandbox::with_gpu("NVIDIA H100", "9.0", driver);
        sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
        sandbox.command(&*UV).args(["venv", "--python"]).arg(&python).ran().ok();
        sandbox.command(&*UV).args(["pip", "install", package]).ran().ok();
        sandbox.set("ACCELRUN_PYTHON", sandbox.path(".venv/bin/python"));
        sandbox.accelrun(["-c", script]).ran().ok().says(reason).omits("installing");
        sandbox.run("doctor --offline").prints(reason);
    }
}

#[test]
fn a_polars_that_no_engine_fits_stays_as_it_is_on_the_cpu() {
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    sandbox.set("ACCELRUN_PYTHON", venv(&sandbox.root("own"), &["polars>=2", "xgboost-cpu"]));
    let script = "import polars; polars.LazyFrame({'a': [1]}).collect(); print(polars.__version__[0])";
    let versions = "needs polars>=1.35,<1.45, and you have polars 2.";
    sandbox.accelrun(["-c", script]).ran().ok().says("running on the CPU").says(versions).prints("2");
    sandbox
        .accelrun(["--json", "r.json", "-c", &format!("import xgboost; {script}")])
        .ran()
        .ok()
        .omits("installing");
    assert!(has_reason(&sandbox.json("r.json"), "LazyFrame.collect", "reasons", versions));
    sandbox.run("doctor --offline").prints(versions);
}

#[test]
fn an_engine_that_the_script_names_stands_and_follows_no_managed_memory() {
    let sandbox = Sandbox::with_rapids();
    let script = "import os, polars as pl\nquery = pl.LazyFrame({'a': [1.0]}).select(pl.col('a').interpolate())\n\
                  print(query.collect(engine=pl.GPUEngine(executor='in-memory')).height, os.environ['POLARS_GPU_ENABLE_CUDA_MANAGED_MEMORY'])\n\
                  query.collect(engine=pl.GPUEngine(executor='in-memory', raise_on_fail=True))\n";
    sandbox.write("s.py", script);
    sandbox.run("--no-managed-memory --json r.json s.py").exits(1).prints("1 0").says("ComputeError");
    assert!(has_reason(&sandbox.json("r.json"), "LazyFrame.collect", "reasons", "has no `interpolate`"));
}
