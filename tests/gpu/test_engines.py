"""XGBoost and Polars on a real GPU."""

import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SCRIPTS = PROJECT / "tests/data/engines"


@pytest.fixture(params=[False, True], ids=["cold", "warm"])
def warm(request):
    return request.param


def plainly(folder, *words):
    command = [os.environ["ACCELRUN_PYTHON"], "-W", "error::UserWarning", *words]
    variables = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    return subprocess.check_output(command, cwd=folder, env=variables, text=True)


def test_xgboost_runs_on_the_gpu_and_its_models_load_without_one(accelrun, tmp_path):
    ran = accelrun("--verify", SCRIPTS / "boosting.py")
    load = "import pickle; print(pickle.load(open('models.pickle', 'rb'))[0].predict([[0.9] * 5]))"
    assert plainly(tmp_path, "-c", load) == "[1]\n"
    assert ran.stdout == plainly(tmp_path, SCRIPTS / "boosting.py") and "Warning" not in ran.stderr
    assert (ran.counts, ran.calls["XGBRegressor.fit"]["gpu_calls"]) == ((17, 1), 5)
    assert (ran.report["checked_calls"], ran.report["unchecked"]) == (17, [])


def test_lazy_queries_run_on_the_gpu(accelrun, tmp_path):
    ran = accelrun("--verify", "--no-managed-memory", SCRIPTS / "queries.py")
    assert ran.stdout == plainly(tmp_path, SCRIPTS / "queries.py")
    assert (ran.counts, ran.report["checked_calls"]) == ((4, 2), 4)


@pytest.mark.parametrize("warm", [False])
def test_what_the_script_names_stands_and_a_frame_stays_on_the_gpu(accelrun):
    code = """
        import numpy as np, pandas as pd, polars as pl, xgboost as xgb
        X = pd.DataFrame(np.random.default_rng(0).random((1000, 2)), columns=["a", "b"]) * 2
        y = X["a"] > 1
        model = xgb.XGBClassifier(n_estimators=3).fit(X, y, eval_set=[(X, y)], verbose=False)
        print(type(model.predict(X)), type(model.get_booster().inplace_predict(X)), model.score(X, y) > 0.9)
        print(hasattr(X._fsproxy_wrapped, "to_pandas"), xgb.train({}, xgb.DMatrix(X, y), 1).feature_names)
        print(xgb.XGBRegressor(n_estimators=3, device="cuda").fit(X, y).device)
        print(xgb.XGBRegressor(n_estimators=3, device="cpu").fit(X, y).score(X, y) > 0.5)
        print(pl.LazyFrame({"a": [2, 1]}).sort("a").collect(engine="gpu").rows())
    """
    ran = accelrun("--no-managed-memory", "--fail-on-fallback", "--accel", "cudf,xgboost,polars", code=code)
    array = "<class 'numpy.ndarray'>"
    assert ran.stdout == f"{array} {array} True\nTrue ['a', 'b']\ncuda\nTrue\n[(1,), (2,)]\n"
    fits = ran.calls["XGBRegressor.fit"]
    assert (fits["gpu_calls"], fits["kept_calls"], ran.calls["LazyFrame.collect"]["gpu_calls"]) == (1, 1, 1)


@pytest.mark.parametrize("warm", [False])
def test_running_out_of_memory_is_a_fallback(accelrun):
    """One small allocation is refused, so that the test takes little of a GPU that others may share."""
    code = """
        import sys, numpy as np, polars as pl, rmm.mr
        query = pl.LazyFrame({"a": np.arange(100_000)}).sort("a")
        query.collect()
        limited = rmm.mr.LimitingResourceAdaptor(rmm.mr.CudaMemoryResource(), 1000)
        sys.modules["_accelrun.routes.polars.engine"]._memory = limited
        print(query.collect().height)
    """
    ran = accelrun(code=code)
    assert ran.stdout == "100000\n" and "memory" in ran.calls["LazyFrame.collect"]["reasons"][0].lower()


@pytest.mark.parametrize("warm", [False])
def test_three_libraries_give_one_report(accelrun):
    ran = accelrun(PROJECT / "examples/churn.py")
    on_gpu = {call["accelerator"] for call in ran.report["calls"] if call["gpu_calls"]}
    assert on_gpu == {"cudf", "cuml", "xgboost"} and ran.report["complete"]


def test_cumls_own_kernels_compile_though_numba_was_left_for_later(accelrun):
    code = """
        import numpy as np, scipy.sparse, sklearn.metrics.pairwise, sklearn.preprocessing
        import cuml.metrics, cuml.preprocessing
        rows = np.random.default_rng(0).random((50, 4))
        found = cuml.metrics.pairwise_kernels(rows, metric="additive_chi2")
        print(np.allclose(found, sklearn.metrics.pairwise.additive_chi2_kernel(rows)))
        found = cuml.preprocessing.PolynomialFeatures(3).fit_transform(scipy.sparse.csr_matrix(rows))
        print(np.allclose(found.toarray()[:, -1], rows[:, -1] ** 3))
    """
    assert accelrun(code=code).stdout.split() == ["True", "True"]
