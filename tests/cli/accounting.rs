//! A report accounts for the whole script, in names that users know, and says what to change.

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

fn seconds_where(report: &Value, holds: impl Fn(&Value) -> bool) -> f64 {
    let samples = report["rest"].as_array().unwrap().iter().filter(|sample| holds(sample));
    samples.map(|sample| sample["seconds"].as_f64().unwrap()).sum()
}

const DATA: &str =
    "import numpy\nX = numpy.random.default_rng(0).random((60, 3))\ny = (numpy.arange(60) < 20) * 1\n";

#[test]
fn every_estimator_that_is_not_accelerated_is_timed_whoever_made_it() {
    let script = "import catboost, imblearn.under_sampling, lightgbm, xgboost\n\
                  catboost.CatBoostClassifier(2, verbose=0, allow_writing_files=False).fit(X, y).predict(X)\n\
                  lightgbm.LGBMClassifier(n_estimators=2, verbose=-1).fit(X, y)\n\
                  lightgbm.train({'verbose': -1}, lightgbm.Dataset(X, y), 2).predict(X)\n\
                  xgboost.XGBRegressor(n_estimators=2).fit(X, y).score(X, y)\n\
                  xgboost.cv({}, xgboost.DMatrix(X, y), 2, as_pandas=False)\n\
                  imblearn.under_sampling.RandomUnderSampler().fit_resample(X, y)\n";
    let (ran, report) = report(&Sandbox::with_rapids(), "--accel cuml", &format!("{DATA}{script}"));
    ran.ok();
    let row =
        |call: &Value| format!("{} {} {}", call["name"], call["package"], call["cpu_calls"]).replace('"', "");
    let mut rows: Vec<_> = report["cpu_only"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    assert_eq!(
        rows,
        [
            "Booster.predict lightgbm 1",
            "CatBoostClassifier.fit catboost 1",
            "CatBoostClassifier.predict catboost 1",
            "LGBMClassifier.fit lightgbm 1",
            "RandomUnderSampler.fit_resample imblearn 1",
            "XGBRegressor.fit xgboost 1",
            "XGBRegressor.score xgboost 1",
            "lightgbm.train lightgbm 1",
            "xgboost.cv xgboost 1",
        ]
    );
}

#[test]
fn the_users_own_estimator_is_timed_in_workers_too_and_is_saved_plain() {
    let script = "import cloudpickle, inspect\nfrom sklearn import base, ensemble, model_selection, naive_bayes\n\
                  class Mine(base.TransformerMixin, base.BaseEstimator):\n    \
                  def fit(self, X, y=None): self.inner_ = naive_bayes.BernoulliNB().fit(X, y); return self\n    \
                  def transform(self, X): return X\n    def score(self, X, y): return 1.0\n\
                  class Forest(ensemble.ExtraTreesClassifier):\n    def fit(self, X, y): return super().fit(X, y)\n\
                  Mine().fit_transform(X, y); Forest(3).fit(X, y)\n\
                  model_selection.cross_val_score(Mine(), X, y, cv=2, n_jobs=2)\n\
                  print(b'_accelrun' in cloudpickle.dumps(Mine()), inspect.signature(Mine.fit))\n";
    let (ran, report) = report(&Sandbox::with_rapids(), "", &format!("{DATA}{script}"));
    assert_eq!(ran.ok().stdout, "False (self, X, y=None)\n");
    let count = |function| call(&report["cpu_only"], function)["cpu_calls"].as_u64().unwrap();
    assert_eq!(
        ["Mine.fit_transform", "Mine.fit", "Mine.score", "BernoulliNB.fit", "Forest.fit"].map(count),
        [1, 2, 2, 3, 1]
    );
    assert_eq!(report["cpu_only"].as_array().unwrap().len(), 5);
    let time = &report["time"];
    assert!(time["workers_startup_seconds"].as_f64() > Some(0.0), "{time}");
    assert!(time["workers_startup_seconds"].as_f64() < time["startup_seconds"].as_f64(), "{time}");
}

#[test]
fn a_label_encoder_is_listed_when_the_user_calls_it_and_not_when_a_metric_does() {
    let script = "from sklearn import metrics, preprocessing\nmetrics.f1_score(y, y); metrics.log_loss(y, X[:, 0])\n\
                  preprocessing.LabelEncoder().fit_transform(y)\n";
    let (ran, report) = report(&Sandbox::with_rapids(), "--accel xgboost", &format!("{DATA}{script}"));
    ran.ok();
    assert_eq!(report["cpu_only"].as_array().unwrap().len(), 1);
    assert_eq!(call(&report["cpu_only"], "LabelEncoder.fit_transform")["cpu_calls"], 1);
}

#[test]
fn a_timed_estimators_warning_names_the_users_line() {
    let script = "import warnings\nfrom sklearn.base import BaseEstimator\nclass Mine(BaseEstimator):\n    \
                  def fit(self): warnings.warn('the old way', DeprecationWarning, stacklevel=2)\nMine().fit()\n";
    report(&Sandbox::with_rapids(), "", script).0.ok().says("s.py:5: DeprecationWarning: the old way");
}

#[test]
fn the_rest_is_broken_down_by_package_and_line() {
    let script = "import sklearn, subprocess, time\ntime.sleep(0.3)\nimport sched; timer = sched.scheduler()\n\
                  timer.enter(0.3, 0, int); timer.run()\nsubprocess.run(['sleep', '0.3'])\n";
    let (ran, report) = report(&Sandbox::with_rapids(), "-v --html r.html", script);
    ran.ok().says("The rest of the time, by line").says("waiting for workers");
    for (activity, package, line) in
        [("own", json!(null), 2), ("package", json!("sched"), 4), ("waiting", json!(null), 5)]
    {
        let is_it = |one: &Value| {
            one["activity"] == activity && one["package"] == package && one["place"]["line"] == line
        };
        assert!(seconds_where(&report, is_it) > 0.0, "{activity} in {:#}", report["rest"]);
    }
    assert!(seconds_where(&report, |_| true) <= report["time"]["other_seconds"].as_f64().unwrap() + 1e-6);
}

#[test]
fn sampling_is_unseen_by_signals_threads_tracers_profilers_and_forks() {
    let script = "import cProfile, os, pstats, signal, sys, threading, time, warnings\n\
                  print(threading.enumerate()[1:], sys.gettrace(), signal.getitimer(signal.ITIMER_PROF))\n\
                  signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1]); os.kill(os.getpid(), signal.SIGUSR1)\n\
                  time.sleep(0.05); print(signal.sigwait([signal.SIGUSR1]) == signal.SIGUSR1)\n\
                  profile = cProfile.Profile(); profile.runcall(time.sleep, 0.1); print(len(pstats.Stats(profile).stats))\n\
                  warnings.simplefilter('always')\nfor _ in range(20): os.waitpid(os.fork() or os._exit(0), 0)\n";
    let sandbox = Sandbox::new();
    sandbox.write("s.py", script);
    for python in ["3.11", "3.12"].map(find_python) {
        let Some(python) = python else { return skip("it needs Python 3.11 and 3.12") };
        let plain = sandbox.command(&python).arg("s.py").ran().ok();
        let ours = sandbox.accelrun(["-q", "--forecast", "--python"]).arg(&python).arg("s.py").ran().ok();
        assert_eq!((ours.stdout, ours.stderr), (plain.stdout, plain.stderr));
    }
}

#[test]
fn cuml_is_chosen_for_a_library_that_uses_scikit_learn() {
    let mut sandbox = Sandbox::h100();
    wheel(&mut sandbox, "scikit_learn", "1.9.1", &[], "");
    wheel(&mut sandbox, "middle", "1.0", &["scikit-learn"], "");
    wheel(&mut sandbox, "automl", "1.0", &["middle"], "");
    wheel(&mut sandbox, "plots", "1.0", &[], "");
    user_with(&mut sandbox, &["automl", "plots"]);
    for (library, expected) in [
        ("automl", json!(["cudf", "cuml"])),
        ("imblearn", json!(["cudf", "cuml"])),
        ("plots", json!(["cudf"])),
    ] {
        let plan = sandbox.run(&format!("--dry-run --json - -c 'import pandas, {library}'")).ok().json();
        assert_eq!(plan["accelerators"], expected, "{library}");
    }
}

#[test]
fn names_are_those_that_users_type_and_allow_takes_both_spellings() {
    let script = "import pandas as pd\ntable = pd.DataFrame({'a': ['x']})\n\
                  table.to_csv(); table['a'].to_csv(); table['a'] < 'y'; table.loc[0, 'a'] = 'z'; table['a'].str.upper()\n";
    let sandbox = Sandbox::with_rapids();
    let (ran, report) = report(&sandbox, "--stock -v", script);
    ran.ok()
        .says("DataFrame.to_csv")
        .says("Series.to_csv")
        .says("DataFrame.loc[] =")
        .says("Series.str.upper")
        .omits("NDFrame")
        .omits("OpsMixin");
    assert_eq!(call(&report["calls"], "OpsMixin.__lt__")["name"], "Series <");
    let writes = call(&report["calls"], "NDFrame.to_csv");
    assert_eq!((&writes["cpu_calls"], writes["parts"].as_array().unwrap().len()), (&json!(2), 2));
    let offenders = |allow: &str| {
        let gated =
            sandbox.run(&format!("report --fail-on-fallback --json - --allow '{allow}' r.json")).json();
        ["DataFrame.to_csv", "Series.to_csv"]
            .map(|name| gated["gates"][0]["message"].as_str().unwrap().contains(name))
    };
    assert_eq!(["DataFrame.to_*", "NDFrame.to_*"].map(offenders), [[false, true], [false, false]]);
}

#[test]
fn a_pipelines_report_fits_a_screen_and_leads_with_what_to_change() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("p.py", std::fs::read(workload("pipeline.py")).unwrap());
    let ran = sandbox.run("-W ignore --json r.json --html r.html --markdown r.md p.py 100000").ok();
    let lines: Vec<_> = ran.stderr.lines().skip_while(|line| !line.starts_with("accelrun: ")).collect();
    assert!(
        (20..=40).contains(&lines.len()) && lines.iter().all(|line| line.chars().count() <= 80),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.stderr.matches("cudaErrorInsufficientDriver").count(), 1, "{}", ran.stderr);
    let changes = sandbox.json("r.json")["changes"].clone();
    assert!(changes[0]["what"].as_str().unwrap().contains("ExtraTreesClassifier"), "{changes}");
    assert!(sandbox.read("r.md").contains("| `DataFrame.apply` |"));
    assert!(sandbox.read("r.html").matches(r#"class="spent""#).count() > 20);
}
