"""The entry for real functions, over the real pandas, scikit-learn, XGBoost and Polars."""

import sys

import pytest
from conftest import PROJECT

PLAIN_PANDAS = """
    import asyncio, inspect, sys, threading, warnings, pandas as pd
    from sklearn.base import BaseEstimator

    names = {thread.ident: thread.name for thread in threading.enumerate()}
    print([names[number] for number in sys._current_frames()])
    print(inspect.getfullargspec(pd.DataFrame.head).args, inspect.signature(pd.Series([1]).round))

    class Served(BaseEstimator):
        async def predict(self): return 1
    print(inspect.iscoroutinefunction(Served().predict), asyncio.run(Served().predict()))

    table, least = pd.DataFrame({"a": [1, 2, 3], "t": list("xyx")}), 1
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        table["t"].str.contains("(x)")
        table.loc[lambda frame: frame["t"].str.contains("(x)"), "a"] = 5
    print([(each.filename[-4:], each.lineno) for each in shown])
    print(table.query("a > @least").assign(b=lambda rows: rows.eval("a + 1")).groupby("t")["b"].sum())
"""


def test_a_forecast_leaves_threads_signatures_and_warnings_as_they_are(probed, python, run):
    assert probed(PLAIN_PANDAS, accelerators=["cudf"], forecast=True) == python("s.py").stdout
    counted = {(name, line) for name, line in run.calls("name", "line")}
    assert {("Series.str.contains", 17), ("DataFrame.loc[] =", 17), ("SeriesGroupBy.sum", 19)} <= counted


def test_a_forecast_runs_under_pythons_tracer(probed, tmp_path):
    script = "import pandas; print(pandas.Series([1, 2]).sum())"
    words = [
        "-m",
        "trace",
        "--count",
        "--missing",
        "-C",
        str(tmp_path),
        f"--ignore-dir={sys.prefix}:{sys.base_prefix}",
    ]
    assert probed(script, *words, accelerators=["cudf"], forecast=True) == "3\n"


def test_pandas_that_is_left_off_is_watched_for_inputs_and_large_calls(probed, run, tmp_path):
    (tmp_path / "in.csv").write_text("a\n1\n")
    script = """
        import numpy, pandas
        pandas.read_csv("in.csv")
        pandas.Series(numpy.zeros(200_000_000, "i1"), copy=False).groupby(level=0)
    """
    probed(script, accelerators=["cudf"], fastest=True, left_off=["cudf"])
    assert ([each["bytes"] for each in run.records("input")], run.texts("wanted")) == ([4], ["cudf"])
    assert run.records("call") == []


ESTIMATORS = """
    import numpy as np
    from sklearn import base, cluster, decomposition, ensemble, linear_model, model_selection, neighbors, svm

    class Mine(base.TransformerMixin, base.BaseEstimator):
        def fit(self, X, y=None): self.inner_ = linear_model.Ridge().fit(X, y); return self
        def transform(self, X): return X

    X, y = np.random.default_rng(0).random((30, 3)), np.arange(30) % 3
    Mine().fit_transform(X, y)
    models = svm.SVC(), linear_model.LogisticRegression(), ensemble.RandomForestClassifier(2)
    for model in (*models, cluster.KMeans(2)):
        model.fit(X, y).predict(X=X)
    neighbors.NearestNeighbors().fit(X).kneighbors()
    pca = decomposition.PCA(2, whiten=True).fit(X); pca.transform(X); pca.score(X)
    cluster.k_means(X, 2)
    model_selection.cross_val_score(linear_model.Lasso(positive=True), X, y, cv=2)
"""


def test_estimators_are_foreseen_and_the_others_timed(probed, run):
    probed(ESTIMATORS, accelerators=["cuml"], forecast=True)
    assert set(run.calls("function", "outcome")) >= {
        ("Mine.fit_transform", "cpu_only"),
        ("Ridge.fit", "gpu"),
        ("SVC.fit", "kept"),
        ("SVC.predict", "kept"),
        ("RandomForestClassifier.predict", "gpu"),
        ("PCA.transform", "kept"),
        ("PCA.score", "cpu"),
        ("KMeans.fit", "cpu_only"),
        ("Lasso.score", "cpu"),
    }


def test_with_cuml_missing_a_call_that_pays_is_made_on_the_cpu_and_says_why(probed, run):
    script = """
        import numpy, sklearn.cluster
        model = sklearn.cluster.KMeans(2, init=numpy.eye(2), n_init=10**7)
        print(model.fit(numpy.eye(2).repeat(500, 0)).inertia_)
    """
    assert probed(script, accelerators=["cuml"], fastest=True) == "0.0\n"
    assert run.calls("outcome", "reason") == [
        ("cpu", "cuml could not start (ModuleNotFoundError: No module named 'cuml')")
    ]


@pytest.mark.parametrize("mode", [{"verify": True}, {"forecast": True}])
@pytest.mark.parametrize(("name", "script"), [("xgboost", "boosting.py"), ("polars", "queries.py")])
def test_with_no_gpu_the_other_engines_give_plain_pythons_output(probed, python, run, name, script, mode):
    source = (PROJECT / "tests/data/engines" / script).read_text().replace("n_jobs=2", "n_jobs=1")
    assert probed(source, accelerators=[name], **mode) == python("s.py", OMP_NUM_THREADS="1").stdout
    assert (("gpu",) in run.calls("outcome")) == ("forecast" in mode) and len(run.calls("outcome")) > 7


def test_threads_predict_with_one_booster_at_the_same_time(probed):
    script = """
        import threading, numpy, xgboost
        from concurrent.futures import ThreadPoolExecutor

        class Meeting(numpy.ndarray):
            @property
            def __array_interface__(self):
                both.wait()
                return numpy.asarray(self).__array_interface__

        both = threading.Barrier(2, timeout=100)
        booster = xgboost.train({}, xgboost.DMatrix(numpy.eye(2), [0, 1]), 1)
        with ThreadPoolExecutor(2) as pool:
            print(len(list(pool.map(booster.inplace_predict, [numpy.eye(2).view(Meeting)] * 2))))
    """
    assert probed(script, accelerators=["xgboost"]) == "2\n"


@pytest.mark.parametrize("mode", [{}, {"forecast": True}])
def test_a_function_that_polars_calls_as_it_plans_runs_as_often_as_in_plain_python(probed, python, mode):
    script = """
        import pickle, polars as pl

        def step(query, schema): print("columns", list(schema)); return query
        def upper(name): print("name", name); return name.upper()
        def schema(): print("schema"); return pl.Schema({"a": pl.Int64})
        def refuse(query, schema): print("refusing"); raise KeyError

        query = pl.LazyFrame({"a": [1], "s": [{"x": 1}]}).pipe_with_schema(step)
        renamed = pl.col("a").name.map(function=upper), pl.col("s").name.map_fields(upper)
        pl.concat([query, query]).select(renamed).collect()
        pl.defer(lambda: pl.DataFrame({"a": [1]}), schema=schema).collect()
        query.select(pl.col("a").map_batches(lambda column: print("batch") or column)).collect()
        try:
            query.pipe_with_schema(refuse).collect()
        except Exception as error:
            print(type(error), b"_accelrun" in pickle.dumps(query))
    """
    assert probed(script, accelerators=["polars"], **mode) == python("s.py").stdout != ""
