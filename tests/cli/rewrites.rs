//! Calls that accelrun rewrites, under the real proxies and with no GPU. `tests/probe` holds each to pandas.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const SCRIPT: &str = "import numpy as np, pandas as pd
frame = pd.DataFrame({'x': np.arange(400_000) / 7, 'k': np.arange(400_000) % 3_000})
frame['y'] = frame['x'].apply(lambda x: x * 2 if x > 9 else 0)
seen = []
frame['x'].apply(lambda x: seen.append(x))
spread = frame.groupby('k')['y'].agg(lambda y: y.max() - y.min())
print(type(spread) is pd.Series, spread.sum(), len(seen), seen[:3], len(frame.to_csv()))
";

fn rewritten(report: &serde_json::Value) -> Vec<(u64, String)> {
    let sites = report["calls"].as_array().unwrap().iter().flat_map(|call| call["sites"].as_array().unwrap());
    let mut found: Vec<_> = sites
        .filter(|site| site["rewritten_calls"] == 1)
        .map(|site| (site["line"].as_u64().unwrap(), site["rewritten_as"][0].as_str().unwrap().to_owned()))
        .collect();
    found.sort();
    found
}

#[test]
fn the_report_says_what_was_rewritten_and_why_the_rest_was_not() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("plain.py", SCRIPT);
    let plain = sandbox.command(&*RAPIDS).arg("plain.py").ran().ok().stdout;
    let (ran, whole) = report(&sandbox, "-v", SCRIPT);
    let ran = ran.ok().says("Rewritten").says("as  column operations").omits("the probe failed");
    assert_eq!(ran.stdout, plain);
    assert_eq!(Vec::from_iter(rewritten(&whole).iter().map(|(line, _)| *line)), [3, 6, 7]);
    assert_eq!((&whole["totals"]["rewritten_calls"], &whole["totals"]["kept_calls"]), (&json!(3), &json!(3)));
    let changes = whole["changes"].as_array().unwrap();
    let advised = Vec::from_iter(changes.iter().filter(|change| change["kind"] == "python_function"));
    assert_eq!(advised.len(), 1);
    assert!(advised[0]["advice"].to_string().contains("may change `seen`"), "{advised:?}");

    let (_, verified) = report(&sandbox, "--verify", SCRIPT);
    assert_eq!((&verified["checked_calls"], &verified["differences"]), (&json!(3), &json!([])));
    let (_, foreseen) = report(&sandbox, "--forecast", SCRIPT);
    assert_eq!(rewritten(&foreseen), rewritten(&whole));
    for options in ["--stock", "--device cpu", "--device cpu --fastest"] {
        let (ran, whole) = report(&sandbox, options, SCRIPT);
        assert_eq!((ran.ok().stdout, &whole["totals"]["rewritten_calls"]), (plain.clone(), &json!(0)));
    }
}

#[test]
fn trees_on_one_hot_frames_and_vectorisers_are_rewritten_under_the_proxies() {
    let script = "import pickle, numpy as np, pandas as pd
from sklearn import ensemble, feature_extraction, tree
keys = pd.Series(np.arange(20_000) ** 2 % 797)
flags, labels = pd.get_dummies(keys, prefix='is'), keys % 3
small = tree.DecisionTreeClassifier(max_depth=5, random_state=0).fit(flags, labels)
forest = ensemble.RandomForestClassifier(9, max_depth=9, max_features=0.2, random_state=0).fit(flags, labels)
terms = feature_extraction.text.TfidfVectorizer(ngram_range=(1, 2)).fit_transform(keys.astype(str) + ' of many words' * 9)
tree.DecisionTreeClassifier().fit([[0], [1]], [0, 1])
print(small.tree_.feature, small.feature_names_in_[:2], forest.feature_importances_[:9], repr(terms), terms.sum())
print(pickle.loads(pickle.dumps(forest)).predict_proba(flags).sum(axis=0), forest.feature_names_in_[:2])
";
    let sandbox = Sandbox::with_rapids();
    let (ran, whole) = report(&sandbox, "--verify", script);
    assert_eq!(ran.omits("the probe failed").stdout, sandbox.command(&*RAPIDS).arg("s.py").ran().ok().stdout);
    assert_eq!(Vec::from_iter(rewritten(&whole).iter().map(|(line, _)| *line)), [5, 6, 7]);
    assert_eq!((&whole["checked_calls"], &whole["differences"]), (&json!(3), &json!([])));
    assert_eq!(call(&whole["calls"], "DecisionTreeClassifier.fit")["kept_calls"], 2);
}

#[test]
fn imputers_and_encoders_are_rewritten_in_a_pipeline_and_give_frames_that_mix() {
    let script = "import numpy as np, pandas as pd
from sklearn import compose, impute, pipeline, preprocessing
at = np.arange(200_000)
frame = pd.DataFrame({'x': np.where(at % 9, at / 7, np.nan), 'k': pd.Series(at % 5).map({1: 'a', 2: 'b'})})
labels = impute.SimpleImputer(strategy='constant'), preprocessing.OneHotEncoder(sparse_output=False)
steps = (impute.SimpleImputer(strategy='median'), ['x']), (pipeline.make_pipeline(*labels), ['k'])
prepared = compose.make_column_transformer(*steps).set_output(transform='pandas').fit_transform(frame)
print(type(prepared) is pd.DataFrame, prepared.join(frame).iloc[:9].to_csv())
";
    let sandbox = Sandbox::with_rapids();
    let (ran, whole) = report(&sandbox, "", script);
    assert_eq!(ran.omits("the probe failed").stdout, sandbox.command(&*RAPIDS).arg("s.py").ran().ok().stdout);
    let counts = ["SimpleImputer", "OneHotEncoder"]
        .map(|name| call(&whole["calls"], &format!("{name}.fit_transform"))["rewritten_calls"].as_u64());
    assert_eq!(counts, [Some(2), Some(1)]);
}

#[test]
fn with_no_gpu_only_fastest_rewrites() {
    let mut sandbox = Sandbox::new();
    sandbox.set("ACCELRUN_PYTHON", &*RAPIDS);
    let (plain, whole) = report(&sandbox, "", SCRIPT);
    assert_eq!(rewritten(&whole), []);
    let (ran, whole) = report(&sandbox, "--fastest", SCRIPT);
    assert_eq!(ran.ok().says("Ran on the CPU, with 3 calls rewritten").stdout, plain.stdout);
    assert_eq!((&whole["device"], rewritten(&whole).len()), (&json!("cpu"), 3));
}

#[test]
fn a_loop_that_has_left_the_gpu_is_still_counted_call_by_call() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas as pd\nframe, total = pd.DataFrame({'a': range(2000)}), 0\n\
                  for row in range(2100):\n    try: total += frame.at[row, 'a']\n    except KeyError: pass\nprint(total)";
    let (ran, whole) = report(&sandbox, "-v", script);
    ran.ok().prints("1999000").says("repeated small calls");
    let reads = call(&whole["calls"], "_AtIndexer.__getitem__");
    let count = |name: &str| reads[name].as_u64().unwrap();
    assert_eq!((count("kept_calls") + count("cpu_calls"), count("failed_calls")), (2000, 100));
    assert!(count("kept_calls") > 1000);
}

#[test]
fn numba_is_loaded_only_once_cudf_compiles() {
    let script = "import sys, pandas as pd, cudf
print('numba' in sys.modules, cudf.core.dataframe.queryutils.query_parser('a > 1')['colnames'])
print(sys.modules['numba.cuda'].cudadrv.driver._memory_manager.__name__)
";
    let (ran, _) = report(&Sandbox::with_rapids(), "--accel cudf", script);
    assert_eq!(ran.ok().stdout, "False ['a']\nRMMNumbaManager\n");
}

#[test]
fn cuml_does_without_numba_until_one_of_its_kernels_is_used() {
    let script = "import sys, sklearn.ensemble, sklearn.kernel_ridge, sklearn.preprocessing
kernels = sys.modules['cuml.thirdparty_adapters.sparsefuncs_fast']
print('numba' in sys.modules, kernels.perform_expansion.py_func.__name__)
print(type(kernels._deg2_column).__name__, kernels.cuda is sys.modules['numba.cuda'])
";
    let (ran, _) = report(&Sandbox::with_rapids(), "", script);
    assert_eq!(ran.ok().stdout, "False perform_expansion\nCUDADispatcher True\n");
}

#[test]
fn a_frame_is_not_uploaded_to_be_described_and_a_call_keeps_nothing_of_its_callers_alive() {
    let script = "import gc, sys, weakref, numpy as np, pandas as pd
frame, uploads = pd.DataFrame({'fit': [1, 2], 'x': [3, 4]}, ['nnz', 'b']), []
column = frame['x']
if cudf := sys.modules.get('cudf'):
    cudf.from_pandas = cudf.DataFrame.from_pandas = uploads.append
    for kind in (pd.DataFrame, pd.Series): kind._fsproxy_slow_to_fast = uploads.append
for data, name in ((frame, 'nnz'), (column, 'fit'), (frame, '__array_namespace__')):
    try: getattr(data, name)
    except AttributeError as error: print(error)
print(list(frame.columns), frame.shape, column.ndim, len(uploads), frame.fit.name, column.nnz)
def work():
    own = np.ones(9)
    return pd.DataFrame, hasattr(frame, 'toarray'), weakref.ref(own)
gc.disable()
print(work()[2]())
";
    let sandbox = Sandbox::with_rapids();
    let (ran, _) = report(&sandbox, "", script);
    assert_eq!(ran.ok().stdout, sandbox.command(&*RAPIDS).arg("s.py").ran().ok().stdout);
}
