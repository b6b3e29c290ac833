//! What keeps answers the same as Python's, as far as it shows with no GPU. `tests/gpu` has the rest.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::json;

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(a_call_that_the_gpu_fails_is_made_on_the_cpu, a_crash_names_the_users_line);

/// A data scientist's own environment. It has no pyarrow, which RAPIDS brings and pandas then uses.
static ANALYST: LazyLock<PathBuf> = LazyLock::new(|| {
    let packages =
        ["pandas<3.1", "scikit-learn<1.10", "numpy<2.5", "seaborn", "statsmodels", "mlflow-skinny"];
    once("analyst", |folder| drop(venv(folder, &packages))).join("bin/python")
});

fn analyst() -> Sandbox {
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_PYTHON", &*ANALYST);
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    sandbox.set("ACCELRUN_CACHE_DIR", shared().join("store"));
    sandbox.set("MLFLOW_DISABLE_TELEMETRY", "true");
    sandbox
}

fn script(name: &str) -> String {
    project("tests/data/answers").join(name).display().to_string()
}

fn plain(sandbox: &Sandbox, name: &str, args: &[&str]) -> String {
    sandbox.command(&*ANALYST).arg(script(name)).args(args).ran().ok().stdout
}

#[test]
fn libraries_and_the_script_get_real_objects() {
    let sandbox = analyst();
    let save = "import collections, pandas, pickle, types\n\
                frames = collections.defaultdict(list, a=[pandas.DataFrame({'a': [1, 2, 3]})])\n\
                pickle.dump(types.SimpleNamespace(frames=frames, maker=pandas.DataFrame), open('held', 'wb'))";
    sandbox.command(&*ANALYST).args(["-c", save]).ran().ok();
    let ran = sandbox.run(&format!("--json r.json {} held", script("libraries.py"))).ok();
    assert_eq!(ran.stdout, plain(&sandbox, "libraries.py", &["held"]));
    let report = sandbox.json("r.json");
    let reason = json!(["a library makes this call, on small data"]);
    assert!(report["folded_calls"].as_array().unwrap().iter().any(|call| call["kept_reasons"] == reason));
    assert_eq!(report["complete"], true);
}

#[test]
fn saved_files_load_with_no_rapids_and_on_another_python() {
    let (theirs, ours) = (analyst(), analyst());
    plain(&theirs, "save.py", &[]);
    let expected = plain(&theirs, "load.py", &[]);
    ours.run(&script("save.py")).ok().omits("pickles a pandas object");
    assert_eq!(plain(&ours, "load.py", &["cloudpickle"]), expected);
    for sandbox in [&ours, &theirs] {
        assert_eq!(sandbox.run(&script("load.py")).ok().stdout, expected);
    }

    let Some(other) = ["3.13", "3.12"].into_iter().filter_map(find_python).find(|it| *it != *SYSTEM_PYTHON)
    else {
        return skip("there is no second Python");
    };
    let freeze = ours.command(&*UV).args(["pip", "freeze", "--python"]).arg(&*ANALYST).ran().ok().stdout;
    let pins = freeze.lines().filter(|pin| pin.starts_with("pandas==") || pin.starts_with("scikit-learn=="));
    let mut load = std::process::Command::new(&*UV);
    load.args(["run", "--quiet", "--no-project", "--python"]).arg(other).current_dir(ours.path(""));
    load.args(pins.map(|pin| format!("--with={pin}"))).arg(script("load.py"));
    assert_eq!(load.ran().ok().stdout, expected);
}

/// `--stock` saves files as every release before the guards did.
#[test]
fn files_saved_by_stock_rapids_get_a_warning_and_still_load() {
    let sandbox = Sandbox::with_rapids();
    let save = "import copy, pickle, joblib, pandas as pd\ntable = pd.DataFrame({'a': [1.0, 2.0]})\n\
                pickle.dump(fit(), open('model', 'wb')); copy.deepcopy(table)\n\
                pickle.dump(table, open('frame', 'wb'))\njoblib.dump([table], 'frames')\ntable.to_pickle('own')";
    sandbox.write("s.py", format!("{FALLBACK}{save}"));
    let ran = sandbox.run("--stock s.py").ok().says("s.py:6 pickles a pandas object");
    ran.says("s.py:7 pickles").says("s.py:8 pickles").omits("s.py:5 pickles");
    let load = "import joblib, pandas as pd, sklearn\n\
                tables = joblib.load('frame'), *joblib.load('frames'), pd.read_pickle('own')\n\
                print(joblib.load('model').predict([[1.5]]), [table['a'].tolist() for table in tables])";
    sandbox.write("load.py", load);
    sandbox.run("load.py").ok().prints("[1.5] [[1.0, 2.0], [1.0, 2.0], [1.0, 2.0]]");
}

#[test]
fn workers_and_loaded_models_are_still_accelerated() {
    let sandbox = Sandbox::with_rapids();
    let code = "import pickle, joblib, pandas as pd\n\
                from pandas import DataFrame\n\
                def is_accelerated(model, table): \
                return hasattr(model, '_cpu'), hasattr(table, '_fsproxy_slow') and type(table) is DataFrame\n\
                things = fit(), pd.DataFrame({'a': [1]})\n\
                print(is_accelerated(*pickle.loads(pickle.dumps(things))))\n\
                print(joblib.Parallel(2)([joblib.delayed(is_accelerated)(*things)]))";
    sandbox.write("s.py", format!("{FALLBACK}{code}"));
    sandbox.run("s.py").ok().prints("(True, True)\n[(True, True)]\n");
}

#[test]
fn verify_repeats_no_side_effect() {
    let sandbox = analyst();
    let ran = sandbox.run(&format!("--verify {}", script("side_effects.py"))).ok();
    assert_eq!(ran.stdout, plain(&sandbox, "side_effects.py", &[]));
}

#[test]
fn mlflow_records_the_requirements_of_plain_python() {
    let sandbox = analyst();
    let ran = sandbox.run(&script("log_model.py")).ok().prints("scikit-learn==");
    assert_eq!(ran.stdout, plain(&sandbox, "log_model.py", &[]));
}

/// With no GPU, the real cuML raises a CUDA error at each call that it takes.
fn a_call_that_the_gpu_fails_is_made_on_the_cpu(sandbox: &Sandbox) {
    let code = "from sklearn.linear_model import Ridge\n\
                print(Ridge().fit([[1.0], [2.0]], [1.0, 2.0]).predict([[1.5]]))\n\
                Ridge().fit([[1.0], [2.0]], [1.0])";
    sandbox.write("s.py", code);
    let ran = sandbox.run("--json r.json s.py").exits(1).prints("[1.5]");
    ran.says("ValueError: Found input variables with inconsistent numbers").omits("During handling");
    let report = sandbox.json("r.json");
    let fit = call(&report["calls"], "Ridge.fit");
    assert_eq!((&fit["cpu_calls"], &fit["failed_calls"]), (&json!(1), &json!(1)));
    assert!(fit["reasons"][0].as_str().unwrap().starts_with("the GPU raised "), "{fit}");
    assert_eq!(sandbox.run("--stock s.py").exits(1).stdout, "");
}

fn a_crash_names_the_users_line(sandbox: &Sandbox) {
    sandbox.write("s.py", "import ctypes, sklearn\ndef read():\n    ctypes.string_at(0)\nread()");
    let ran = sandbox.run("--json r.json s.py").says("ended by SIGSEGV at s.py:3");
    assert_eq!((ran.signal, &sandbox.json("r.json")["exit"]["place"]["line"]), (Some(11), &json!(3)));
}

#[test]
fn a_kept_call_is_no_fallback_and_says_why() {
    let sandbox = Sandbox::with_rapids();
    sandbox
        .write("s.py", "import pandas\nprint(pandas.date_range('2024-01-01', periods=1, freq='W-WED')[0])");
    sandbox.run("--json r.json s.py").ok().prints("2024-01-03").says("a weekly range starts on another day");
    let report = sandbox.json("r.json");
    let range = call(&report["calls"], "date_range");
    assert_eq!((&range["kept_calls"], &range["cpu_calls"]), (&json!(1), &json!(0)));
    sandbox.run("--stock --json r.json s.py").ok();
    assert_eq!(sandbox.json("r.json")["totals"]["kept_calls"], 0);
}

#[test]
fn a_forest_draws_no_false_alarm_from_treelite_and_its_other_warnings_show() {
    let sandbox = Sandbox::with_rapids();
    let code = "import nvforest, treelite.core\nfrom sklearn.ensemble import ExtraTreesClassifier\n\
                nvforest.load_from_sklearn(ExtraTreesClassifier(2).fit([[0], [1]], [0, 1]), device='cpu')\n\
                treelite.core._warn_callback(b'another warning')";
    sandbox.write("s.py", code);
    sandbox.run("s.py").ok().says("another warning").omits("newer Treelite");
    // When this fails, upstream's two copies of Treelite agree, and the probe's filter can go.
    sandbox.run("--stock s.py").ok().says("newer Treelite");
}

#[test]
fn a_forest_is_exported_just_as_treelite_alone_exports_it() {
    let (sandbox, script) = (Sandbox::with_rapids(), project("tests/data/answers/export_forests.py"));
    let plain = sandbox.command(&*RAPIDS).arg(&script).ran().ok().stdout;
    assert_eq!(sandbox.accelrun([&script]).ran().ok().omits("the probe failed").stdout, plain);
    assert_eq!(plain.lines().count(), 12);
}

#[test]
fn a_model_whose_name_leads_to_its_proxy_is_saved_and_loaded_with_its_private_attributes() {
    let sandbox = Sandbox::with_rapids();
    let load = "import cloudpickle, pandas, pickle\nmodel = pickle.load(open('model', 'rb'))\n\
                print(model.predict([[1.0]]), model._limit, len(cloudpickle.dumps(pandas.DataFrame.fillna)) > 0)";
    let save = "import pickle, sklearn.kernel_ridge as ridges\nmodel = ridges.KernelRidge().fit([[1.0]], [2.0])\n\
                model._limit = 3\npickle.dump(model, open('model', 'wb'))";
    sandbox.write("s.py", format!("{save}\n{load}"));
    sandbox.run("s.py").ok().prints("[1.] 3 True").omits("incomplete");
    sandbox.command(&*RAPIDS).args(["-c", load]).ran().ok().prints("[1.] 3 True");
}

#[test]
fn a_subclass_of_a_frame_keeps_its_type_and_its_metadata() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas as pd, pickle\nclass Weights(pd.DataFrame):\n    _metadata = ['unit']\n    \
                  _constructor = property(lambda self: Weights)\n\
                  frame = Weights({'a': [1]}); frame.unit = 'kg'\n\
                  print(type(frame.head()).__name__, frame.head().unit, pickle.loads(pickle.dumps(frame)).unit)";
    sandbox.write("s.py", script);
    for options in ["", "--fastest", "--accel both"] {
        sandbox.run(&format!("{options} s.py")).ok().prints("Weights kg kg").omits("the probe failed");
    }
    sandbox.run("s.py").says("its own kind of DataFrame");
}

#[test]
fn what_a_script_attaches_to_a_frame_stays_with_it() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pickle, cloudpickle, joblib, pandas as pd
from sklearn import base, model_selection
frame, other = pd.DataFrame({'a': [1, 2, 3, 4]}), pd.Series([1], ['x'])
frame.name, frame.log, frame.source, other.x, other.columns = 'train', 0, other, 5, ['y']
frame.log = log = []
if hasattr(frame, '_fsproxy_wrapped'):
    # A trip to the GPU and back leaves a new object.
    frame._fsproxy_wrapped = frame._fsproxy_wrapped.copy()
frame['name'] = 0; frame.name += 'ing'; frame.a = [4, 3, 2, 1]
print(frame.name, frame.log is log, frame.source is other, other.to_dict(), other.columns, frame.to_dict('list'))
print(frame.pipe(lambda it: it.name), hasattr(frame.copy(), 'log'), hasattr(pickle.loads(pickle.dumps(frame)), 'log'))
del frame.log
nested = pd.DataFrame({('a', 'b'): [1]})
print(hasattr(frame, 'log'), hasattr(nested, 'c'), hasattr(nested.assign(c=1), 'c'))
nested['c'] = 2; print(nested.c.tolist())
class Unit: factor = 3
frame.attrs.update(unit=Unit(), convert=lambda value: value * 2)
def look(table): return type(table) is pd.DataFrame, table.attrs['convert'](table.attrs['unit'].factor), len(table)
class Looker(base.BaseEstimator):
    def fit(self, X, y=None): return self
    def score(self, X, y=None): return look(X)[1]
print(look(pickle.loads(cloudpickle.dumps(frame))), look(*joblib.Parallel(2)([joblib.delayed(lambda it: it)(frame)])))
print(model_selection.cross_val_score(Looker(), frame, cv=2, n_jobs=2), sorted(frame.attrs))
other.attrs['unit'] = 'kg'
pickle.dump(other, open('saved', 'wb'))
";
    sandbox.write("s.py", script);
    let expected = sandbox.command(&*RAPIDS).arg("s.py").ran().ok().prints("training True True").stdout;
    assert_eq!(sandbox.run("--accel cudf s.py").ok().omits("the probe failed").stdout, expected);
    let load = "import pickle, sys; print(pickle.load(open('saved', 'rb')).attrs, 'cudf' in sys.modules)";
    sandbox.command(&*RAPIDS).args(["-c", load]).ran().ok().prints("{'unit': 'kg'} False");
}

#[test]
fn a_chained_assignment_draws_pandass_warning_and_no_other_write_does() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas as pd, warnings\nframe = pd.DataFrame({'a': [1.0, None]})\n\
                  with warnings.catch_warnings(record=True) as seen:\n    \
                  frame['a'][0] = 2\n    frame['a'].fillna(0, inplace=True)\n    frame[frame.a > 0].loc[0, 'a'] = 3\n    \
                  parts = {'a': frame['a']}\n    parts['a'][0] = 4\n    frame.loc[frame['a'] > 0, 'a'] = 5\n\
                  print([(each.category.__name__, each.lineno, str(each.message)) for each in seen], frame, parts)";
    sandbox.write("s.py", script);
    let plain = sandbox.command(&*RAPIDS).arg("s.py").ran().ok().stdout;
    assert_eq!(sandbox.run("s.py").ok().omits("the probe failed").stdout, plain);
    assert_eq!(plain.matches("ChainedAssignmentError").count(), 3);
}
