//! `--forecast`, on a machine with no GPU.

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

/// No GPU, and an environment that has no RAPIDS.
fn laptop() -> Sandbox {
    let folder = once("laptop", |folder| drop(venv(folder, &["pandas", "scikit-learn"])));
    let mut sandbox = Sandbox::new();
    sandbox.set("ACCELRUN_PYTHON", folder.join("bin/python"));
    sandbox
}

const SCRIPT: &str = "import numpy as np, pandas as pd\nfrom sklearn import ensemble, linear_model, metrics\n\
                      table = pd.DataFrame({'a': np.arange(30.0), 'k': np.arange(30) % 3})\nlimit = 9\n\
                      X, y = table[['a']].to_numpy(), table.query('a > -@limit')['k'].to_numpy()\n\
                      print(table.groupby('k')['a'].sum().max(), table['a'].expanding().max().size)\n\
                      linear_model.LogisticRegression().fit(X, y).predict(X)\n\
                      linear_model.Ridge(positive=True).fit(X, y).predict(X)\n\
                      ensemble.GradientBoostingClassifier(n_estimators=2).fit(X, y)\n\
                      metrics.log_loss(y, np.eye(3)[y]); linear_model.RANSACRegressor().fit(X, X[:, 0])\n";

#[test]
fn it_says_what_would_run_where_in_every_format_and_installs_nothing() {
    let sandbox = laptop();
    sandbox.write("s.py", SCRIPT);
    let ran = sandbox.run("--forecast --json r.json --html r.html --markdown r.md --junit r.xml s.py").ok();
    assert_eq!(ran.says("Forecast: a GPU is not worth it").says("nothing ran on a GPU").stdout, "155.0 30\n");
    let report = sandbox.json("r.json");
    for (list, function, forecast) in [
        ("calls", "LogisticRegression.fit", "gpu"),
        ("calls", "LogisticRegression.predict", "gpu"),
        ("calls", "Ridge.fit", "fallback"),
        ("calls", "Ridge.predict", "fallback"),
        ("calls", "GroupBy.sum", "no_known_obstacle"),
        ("calls", "NDFrame.expanding", "fallback"),
        ("calls", "GradientBoostingClassifier.fit", "not_accelerated"),
        ("cpu_only", "RANSACRegressor.fit", "not_accelerated"),
    ] {
        assert_eq!(call(&report[list], function)["forecast"], forecast, "{function}");
    }
    assert_eq!(call(&report["calls"], "Ridge.fit")["reasons"], json!(["`positive=True` is not supported"]));
    // These are scikit-learn's own, which cuml.accel leaves alone.
    assert!(
        !["LinearRegression", "Encoder", "Binarizer"]
            .iter()
            .any(|name| report["calls"].to_string().contains(name))
    );
    let range = |end: &str| report["forecast"]["speedup"][end].as_f64().unwrap();
    assert!(range("low") < range("likely") && range("high") / range("low") <= 3.0);
    assert_eq!((&report["device"], environments(&sandbox).len()), (&json!("cpu"), 0));
    for file in ["r.html", "r.md", "r.xml"] {
        assert!(sandbox.read(file).contains("Forecast: "), "{file}");
    }
}

#[test]
fn every_call_of_every_estimator_is_counted_once_though_they_share_methods() {
    let sandbox = laptop();
    let script = "import contextlib, numpy as np\nfrom sklearn.utils import all_estimators\n\
                  X, y = np.random.default_rng(0).random((20, 3)), np.arange(20) % 2\n\
                  calls = {'fit': (X, y), 'predict': (X,), 'score': (X, y), 'fit_transform': (X, y)}\n\
                  for name, cls in all_estimators():\n  with contextlib.suppress(Exception):\n    model = cls()\n    \
                  for method in filter(lambda method: hasattr(model, method), calls):\n      \
                  getattr(model, method)(*calls[method]); print(f'{name}.{method}')\n";
    sandbox.write("s.py", script);
    let made = sandbox.run("--forecast --json r.json s.py").ok().prints("ExtraTreesClassifier.fit\n").stdout;
    let report = sandbox.json("r.json");
    let rows = ["calls", "cpu_only"].map(|list| report[list].as_array().unwrap().as_slice()).concat();
    for function in made.lines() {
        let of_it = rows.iter().filter(|row| row["function"] == function);
        let counts =
            of_it.flat_map(|row| ["gpu_calls", "cpu_calls", "kept_calls"].map(|kind| row[kind].as_u64()));
        assert_eq!(counts.flatten().sum::<u64>(), 1, "{function}");
    }
}

#[test]
fn what_a_meta_estimator_or_a_function_runs_is_counted_as_in_a_real_run() {
    let sandbox = laptop();
    let script = "from sklearn import cluster, ensemble, linear_model, metrics\nX, y = [[0], [1], [2], [3]], [0, 0, 1, 1]\n\
                  ensemble.VotingRegressor([('a', linear_model.Ridge())]).fit(X, y).score(X, y)\n\
                  ensemble.RandomForestRegressor(2, n_jobs=2).fit(X, y).predict(X)\n\
                  cluster.k_means(X, 2); metrics.f1_score(y, y)\n";
    sandbox.write("s.py", script);
    sandbox.run("--forecast --json r.json s.py").ok();
    let report = sandbox.json("r.json");
    assert_eq!(report["totals"]["gpu_calls"], 4);
    assert_eq!(report["cpu_only"].as_array().unwrap().len(), 1);
    assert_eq!(call(&report["cpu_only"], "KMeans.fit")["cpu_calls"], 1);
}

#[test]
fn it_asks_the_guards_and_the_costs_and_follows_workers() {
    let sandbox = laptop();
    let script = "import numpy as np\nfrom sklearn import cluster, decomposition, linear_model, model_selection\n\
                  X = np.eye(2).repeat(500, 0)\ndecomposition.PCA(1, whiten=True).fit(X).transform(X)\n\
                  for starts in (1, 10**7): cluster.KMeans(2, init=np.eye(2), n_init=starts).fit(X)\n\
                  model_selection.cross_val_score(linear_model.Ridge(), X, X[:, 0], cv=2, n_jobs=2)\n";
    sandbox.write("s.py", script);
    let counts = |flags: &str| {
        sandbox.run(&format!("--forecast {flags} --json r.json s.py")).ok();
        let report = sandbox.json("r.json");
        ["PCA.transform", "KMeans.fit", "Ridge.fit"].map(|function| {
            ["gpu_calls", "kept_calls"].map(|kind| call(&report["calls"], function)[kind].as_u64().unwrap())
        })
    };
    assert_eq!(counts(""), [[0, 1], [2, 0], [2, 0]]);
    assert_eq!(counts("--stock"), [[1, 0], [2, 0], [2, 0]]);
    assert_eq!(counts("--fastest"), [[0, 1], [1, 1], [0, 2]]);
}

#[test]
fn the_gates_judge_it_and_a_baseline_has_to_be_of_its_kind() {
    let mut sandbox = laptop();
    sandbox.write("s.py", SCRIPT);
    sandbox.set("GITHUB_ACTIONS", "true");
    let gated = sandbox.run("--forecast --fail-on-fallback --json base.json s.py").exits(123);
    gated.says("by the forecast, would fall back to the CPU: ").says("title=Ridge.fit would fall back");
    sandbox
        .run("--forecast --fail-on-fallback --allow Ridge.fit --allow '*xpanding*' --baseline base.json s.py")
        .ok();
    sandbox.run("report --min-gpu-share 99.9 base.json").exits(123).prints("would be on the GPU");
    sandbox.write("s.py", format!("{SCRIPT}linear_model.Lasso(positive=True).fit(X, y)"));
    sandbox
        .run("--forecast --baseline base.json --json new.json s.py")
        .exits(123)
        .says("new fallbacks: Lasso.fit");
    sandbox.run("diff base.json new.json").exits(123).prints("Regression in the forecast");
    let real = project("tests/data/released/report.json").display().to_string();
    for command in [
        format!("--forecast --baseline {real} s.py"),
        "--baseline base.json s.py".to_owned(),
        format!("report --baseline base.json {real}"),
        format!("diff {real} base.json"),
        format!("report {real} base.json"),
    ] {
        sandbox.run(&command).exits(2).says("one is a forecast, and the other is a real run").omits("155.0");
    }
}

#[test]
fn it_takes_a_gpus_name_and_says_that_its_times_are_scaled() {
    let sandbox = laptop();
    let script = "import numpy as np, sklearn.cluster\n\
                  sklearn.cluster.KMeans(2, init=np.eye(2), n_init=10**7).fit(np.eye(2).repeat(500, 0))";
    let on_gpu =
        |report: &Value| call(&report["calls"], "KMeans.fit")["likely_gpu_seconds"].as_f64().unwrap();
    let (ran, measured) = report(&sandbox, "--forecast=h200", script);
    ran.ok().omits("scaled");
    sandbox.write("accelrun.toml", "forecast = 'Tesla T4'");
    let (ran, scaled) = report(&sandbox, "", script);
    ran.ok().says("the T4's times were not measured");
    assert_eq!([&measured, &scaled].map(|it| &it["forecast"]["scaled_to"]), [&json!(null), &json!("T4")]);
    assert!(on_gpu(&scaled) > on_gpu(&measured));
    sandbox.run("--forecast=off -c pass").ok().omits("Forecast");
    sandbox.run("--forecast=P100 -c pass").exits(2).says("the nearest GPU among T4, L4");
    sandbox.run("--forecast T4 s.py").exits(2).says("did you mean `accelrun --forecast=T4`?");
}

#[test]
fn it_rules_out_what_needs_a_gpu_and_compare_points_to_it() {
    let sandbox = laptop();
    for flags in ["--device gpu", "--verify", "--no-profile"] {
        sandbox.run(&format!("--forecast {flags} -c pass")).exits(2).says("drop one of them");
    }
    sandbox.run("compare -c 'import pandas'").exits(125).says("accelrun --forecast SCRIPT");
    sandbox.write("accelrun.toml", "device = 'gpu'\nverify = true");
    sandbox.run("--forecast -c pass").ok().says("nothing would run there");
    sandbox.write("accelrun.toml", "forecast = true");
    sandbox.run("--device gpu -c 'import pandas'").exits(125).says("needs a GPU");
}

#[test]
fn a_loop_of_tiny_calls_and_a_function_in_apply_are_named_with_their_lines() {
    let sandbox = laptop();
    let script = "import pandas as pd, time\ntable = pd.DataFrame({'a': range(500)})\n\
                  for row in range(500):\n    if row:\n        table.loc[row, 'a']\n\
                  for _, row in table.iterrows():\n    row['a']\n\
                  table.head(2).apply(lambda row: time.sleep(0.1), axis=1)\n";
    sandbox.write("s.py", script);
    sandbox.run("--forecast --json r.json s.py").ok().says("What would save most");
    let summary =
        |change: &Value| (change["line"].as_u64().unwrap(), change["kind"].as_str().unwrap().to_owned());
    let mut changes: Vec<_> =
        sandbox.json("r.json")["changes"].as_array().unwrap().iter().map(summary).collect();
    changes.sort();
    assert_eq!(changes, [(3, "tiny_calls".into()), (6, "iterrows".into()), (8, "python_function".into())]);
}

#[test]
fn the_verdict_says_when_the_run_was_cut_short_or_a_fallback_is_in_the_way() {
    let sandbox = laptop();
    sandbox.run("--forecast -c 'import pandas; 1 / 0'").exits(1).says("Forecast: none").omits("worth it");
    sandbox.run("--forecast -c 'import pandas; exit(3)'").exits(3).says("Forecast: none").omits("with a GPU");
    sandbox
        .run("--forecast -c 'import pandas; exit(0)'")
        .ok()
        .says("(nothing would run there)")
        .says("with a GPU");
    sandbox.run("--forecast -c 'import pandas, absent'").exits(1).says("name its package with --with");
    sandbox.run(
        "--forecast --json r.json -c 'import sklearn.linear_model as m; m.Ridge(positive=True).fit([[0], [1]], [0, 1])'",
    );
    sandbox.run("report r.json").ok().prints("(nothing would run there)");
    let mut report = sandbox.json("r.json");
    report["forecast"]["cpu_seconds"] = report["totals"]["cpu_seconds"].clone();
    sandbox.write("r.json", report.to_string());
    sandbox.run("report r.json").ok().prints("not worth it as written");
    (report["exit"]["code"], report["forecast"]["worth_it"]) = (3.into(), true.into());
    sandbox.write("r.json", report.to_string());
    sandbox.run("report r.json").ok().prints("a GPU is worth it").prints("status 3");
}

#[test]
fn each_call_of_a_loop_is_counted_once_whether_it_fails_or_runs_in_a_callback_a_thread_or_a_fork() {
    let sandbox = laptop();
    let script = "import os, threading, pandas as pd\ncolumn = pd.Series(range(90))\n\
                  def walk(*_):\n    for row in [*range(50), -1, *range(49)]:\n        try: column.at[row]\n        \
                  except KeyError: pass\n\
                  walk(); column.head(1).apply(walk)\n\
                  thread = threading.Thread(target=walk); thread.start(); thread.join()\n\
                  if os.fork(): os.wait()\nwalk()\n";
    sandbox.write("s.py", script);
    sandbox.run("--forecast --json r.json s.py").ok();
    let totals = &sandbox.json("r.json")["totals"];
    // Beside three walks, there is `head`. The fork has lost CUDA, and a guard keeps `apply` on the CPU.
    let counts = ["gpu_calls", "cpu_calls", "kept_calls", "failed_calls"].map(|kind| &totals[kind]);
    assert_eq!(counts, [3 * 99 + 1, 99, 1, 4]);
}

#[test]
fn a_forked_worker_would_fall_back_and_a_spawned_one_would_not() {
    let sandbox = laptop();
    let script = "import multiprocessing, sys\nfrom sklearn.linear_model import Ridge\n\
                  def fit(): Ridge().fit([[0], [1]], [0, 1])\n\
                  if __name__ == '__main__':\n    \
                  worker = multiprocessing.get_context(sys.argv[1]).Process(target=fit)\n    \
                  worker.start(); worker.join()\n";
    sandbox.write("s.py", script);
    sandbox.run("--forecast --fail-on-fallback s.py fork").exits(123).says("forked after CUDA");
    sandbox.run("--forecast --fail-on-fallback s.py spawn").ok().omits("forked");
}

#[test]
fn the_time_in_a_function_that_gives_an_argument_is_the_scripts_own() {
    let sandbox = laptop();
    let script = "import time, numpy as np, pandas as pd\ntable = pd.DataFrame({'a': np.arange(2e6)})\n\
                  table.loc[lambda frame: time.sleep(2) or frame['a'] > 5]\n\
                  table.assign(b=lambda frame: time.sleep(2) or 1)\n";
    sandbox.write("s.py", script);
    sandbox.run("--forecast --json r.json s.py").ok();
    let report = sandbox.json("r.json");
    assert!(report["totals"]["gpu_seconds"].as_f64().unwrap() < 2.0);
    assert_eq!(report["forecast"]["worth_it"], false);
}

#[test]
fn each_way_to_write_a_pandas_call_is_foreseen() {
    let sandbox = laptop();
    let script = "import math, re, numpy as np, pandas as pd\n\
                  table = pd.DataFrame({'a': [1.0, 4.0], 't': ['x', 'y'], 'd': np.array([0, 1], 'M8[s]')})\n\
                  a, t, d, least = table['a'], table['t'], table['d'], 2\n\
                  print(len(table.query('a > @least')))\n\
                  d.dt.year\n\
                  np.sqrt(a)\n\
                  table.assign(b=lambda frame: frame['a'].cumsum())\n\
                  table.loc[lambda frame: frame['a'].notna()]\n\
                  t.apply(lambda text: re.sub('x', '', text))\n\
                  a.apply(lambda number: math.sqrt(number))\n\
                  d.dt.date\n";
    sandbox.write("s.py", script);
    assert_eq!(sandbox.run("--forecast --json r.json s.py").ok().stdout, "1\n");
    let report = sandbox.json("r.json");
    for (name, line, kind) in [
        ("query", 4, "gpu_calls"),
        ("year", 5, "gpu_calls"),
        ("__array_ufunc__", 6, "gpu_calls"),
        ("assign", 7, "gpu_calls"),
        ("cumsum", 7, "gpu_calls"),
        ("__getitem__", 8, "gpu_calls"),
        ("notna", 8, "gpu_calls"),
        ("apply", 9, "kept_calls"),
        ("apply", 10, "gpu_calls"),
        ("date", 11, "cpu_calls"),
    ] {
        let calls = report["calls"].as_array().unwrap().iter();
        let named = calls.filter(|call| call["function"].as_str().unwrap().ends_with(name));
        let mut sites = named.flat_map(|call| call["sites"].as_array().unwrap());
        assert!(sites.any(|site| site["line"] == line && site[kind] == 1), "{name} on line {line}");
    }
}

#[test]
fn its_knowledge_of_cuml_holds_against_the_real_wheels() {
    let sandbox = Sandbox::with_rapids();
    let mut pytest = sandbox.command(&*RAPIDS);
    pytest.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]).arg(project("tests/forecast"));
    pytest.ran().ok().prints(" passed");
}

#[test]
fn its_knowledge_of_cudf_is_what_the_real_wheels_give() {
    let sandbox = Sandbox::with_rapids();
    let learnt = sandbox.command(&*RAPIDS).arg(project("tests/forecast/learn_cudf.py")).ran().ok().stdout;
    let file = project("src/probe/_accelrun/routes/pandas/support.json");
    assert!(learnt == std::fs::read_to_string(file).unwrap(), "run tests/forecast/learn_cudf.py again");
}
