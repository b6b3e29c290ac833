"""On a real GPU, answers are those of plain Python, and `--verify` tells when they are not."""

import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
sys.path[:0] = [str(PROJECT / "tests/answers"), str(PROJECT / "src/probe")]

import generate  # noqa: E402
import polars_cases  # noqa: E402
from _accelrun.routes.pandas import guards as for_pandas  # noqa: E402
from _accelrun.routes.polars import guards as for_polars  # noqa: E402
from _accelrun.routes.sklearn import guards as for_estimators  # noqa: E402
from hunt import hunt, read  # noqa: E402
from learn_polars import repeats_itself  # noqa: E402

CASES = sorted((PROJECT / "tests/answers/cases").glob("*.txt"))


def wrong(outcomes):
    return {each.source: each.differences for each in outcomes if each.differences}


def release():
    import cudf

    return tuple(map(int, cudf.__version__.split(".")[:2]))


def needed_guards():
    guards = (*for_pandas.every(), *for_estimators.GUARDS, *for_polars.GUARDS)
    return [guard for guard in guards if guard.example and guard.is_needed_in(release())]


@pytest.mark.skipif("release() < (26, 10)", reason="an earlier release may not have the fault yet")
def test_each_guard_is_still_needed():
    """Where this fails, upstream has mended a fault: give that guard a `mended_in`."""
    outcomes = hunt([guard.example for guard in needed_guards()], options=["--stock"])
    assert [each.source for each in outcomes if not each.differences] == []


@pytest.mark.parametrize("rows", [1_000, 300_000])
def test_each_guard_puts_its_example_right(rows):
    assert wrong(hunt([guard.example for guard in needed_guards()], rows)) == {}


def test_cases():
    outcomes = list(hunt([case for file in CASES for case in read(file)]))
    assert wrong(outcomes) == {}
    assert sum(each.gpu_calls > 0 for each in outcomes) > len(outcomes) / 2


@pytest.mark.parametrize(("rows", "count"), [(60, 400), (300_000, 100)])
def test_generated_cases(rows, count):
    assert wrong(hunt(list(generate.cases(0, count)), rows)) == {}


def test_polars_gives_its_own_answers_and_most_come_from_the_gpu():
    sources = [*polars_cases.one_operation_each()[::9], *polars_cases.random_queries(1, 400)]
    outcomes = [each for each in hunt(sources, 2_000) if not each.differences or repeats_itself(each.source)]
    assert wrong(outcomes) == {}
    assert sum(each.gpu_calls > 0 for each in outcomes) > len(outcomes) / 2


def test_verify_says_how_and_where_and_changes_nothing(accelrun):
    code = """
        import pandas as pd
        numbers = pd.Series(range(1000))
        print(numbers.clip(upper=2.5).sum())
        print((numbers / 7).sum().round(3))
        print(len(pd.Series(1, pd.date_range("2024-01-30", periods=900, freq="h")).loc[:"2024-02"]))
        numbers.to_frame("n").to_parquet("numbers.parquet")
    """
    stock = accelrun("--stock", code=code)
    ran = accelrun("--stock", "--verify", code=code, status=123)
    found = {(each["line"], each["kind"]) for each in ran.report["differences"]}
    assert ran.stdout == stock.stdout and {line for line, _ in found} == {4, 6} and (6, "shape") in found
    assert [each["line"] for each in ran.report["unchecked"]] == [7]
    assert accelrun("--verify", code=code).report["differences"] == []


def test_verify_takes_another_good_fit_for_no_difference(accelrun):
    code = """
        from sklearn import cluster, datasets, decomposition, ensemble, linear_model, neighbors
        X, y = datasets.make_blobs(3000, 8, centers=3, random_state=0)
        for model in (cluster.KMeans(3, n_init=5), cluster.DBSCAN(3), decomposition.PCA(2),
                      ensemble.RandomForestClassifier(20), linear_model.LogisticRegression(),
                      linear_model.Ridge(), neighbors.KNeighborsClassifier()):
            model.fit(X, y)
        model.predict(X)
    """
    ran = accelrun("--verify", code=code)
    assert (ran.report["differences"], ran.report["checked_calls"], ran.counts) == ([], 7, (7, 0))


def test_a_call_that_runs_out_of_gpu_memory_is_made_on_the_cpu(accelrun):
    code = """
        import numpy as np, pandas as pd, rmm
        from sklearn.linear_model import Ridge
        column = pd.Series(np.arange(4_000_000))
        little = rmm.mr.LimitingResourceAdaptor(rmm.mr.CudaMemoryResource(), 1 << 20)
        rmm.mr.set_current_device_resource(little)
        print((column * 2).iloc[-1])
        print(Ridge().fit(np.arange(4e6)[:, None], np.arange(4e6)).coef_.round(3))
    """
    ran = accelrun("--no-managed-memory", code=code)
    assert ran.stdout == "7999998\n[1.]\n"
    for name in ("OpsMixin.__mul__", "Ridge.fit"):
        assert "MemoryError" in ran.calls[name]["reasons"][0]


def test_a_large_frame_reaches_cuml_without_leaving_the_gpu(accelrun):
    code = """
        import numpy as np, pandas as pd
        from sklearn.linear_model import Ridge
        table = pd.DataFrame(np.random.rand(300_000, 3), columns=list("abc"))
        features = table[["a", "b"]]
        Ridge().fit(features, table["c"])
        print(type(features._fsproxy_wrapped).__module__[:4], type(table["c"].to_numpy()))
    """
    assert accelrun(code=code).stdout == "cudf <class 'numpy.ndarray'>\n"


def test_a_forests_copy_on_the_cpu_predicts_as_it_does_on_the_gpu(accelrun):
    code = """
        import numpy as np
        from sklearn.ensemble import RandomForestClassifier
        random = np.random.default_rng(0)
        X = random.integers(0, 9, (5000, 4)) / 7
        forest = RandomForestClassifier(10).fit(X, X.sum(axis=1) + random.normal(size=5000) > 2)
        by_trees = np.mean([tree.predict_proba(X) for tree in forest.estimators_], axis=0)
        print(np.allclose(by_trees, forest.predict_proba(X), atol=1e-5))
    """
    assert [accelrun(*options, code=code).stdout for options in ([], ["--stock"])] == ["True\n", "False\n"]


def test_a_model_from_the_gpu_is_saved_plain_and_loads_onto_the_gpu(accelrun):
    save = """
        import pickle
        from sklearn.datasets import make_blobs
        from sklearn.ensemble import RandomForestClassifier
        X, y = make_blobs(500, random_state=0)
        content = pickle.dumps(RandomForestClassifier(5).fit(X, y))
        print([word for word in (b"cuml", b"cloudpickle", b"_accelrun") if word in content])
        print(pickle.loads(content).score(X, y) > 0.9)
    """
    ran = accelrun(code=save)
    assert (ran.stdout, ran.counts) == ("[]\nTrue\n", (2, 0))
