"""`--fastest` on a real GPU."""

import pytest


@pytest.fixture(params=[False, True], ids=["cold", "warm"])
def warm(request):
    return request.param


def test_a_large_fit_comes_back_into_the_scripts_own_estimator(accelrun):
    code = """
        import pickle
        from sklearn.datasets import make_classification
        from sklearn.ensemble import RandomForestClassifier
        X, y = make_classification(100_000, 30, random_state=0)
        forest = RandomForestClassifier(60, max_depth=10)
        assert forest.fit(X[:100], y[:100]) is forest and forest.fit(X, y) is forest
        print(type(forest).__module__, forest.score(X[:500], y[:500]) > 0.8, b"cuml" in pickle.dumps(forest))
    """
    ran = accelrun("--fastest", code=code)
    fits = ran.calls["RandomForestClassifier.fit"]
    assert ran.stdout == "sklearn.ensemble._forest True False\n"
    assert (fits["gpu_calls"], fits["kept_calls"], ran.report["complete"]) == (1, 1, True)


def test_a_model_from_the_cpu_answers_a_large_query_on_the_gpu(accelrun):
    code = """
        import numpy as np
        from sklearn.neighbors import NearestNeighbors
        rows = np.random.default_rng(0).random((200_000, 64))
        found = NearestNeighbors(n_neighbors=1).fit(rows).kneighbors(rows, return_distance=False)
        print((found[:, 0] == np.arange(200_000)).all())
    """
    ran = accelrun("--fastest", code=code)
    assert (ran.stdout, ran.counts) == ("True\n", (1, 0))


def test_a_large_frame_goes_to_the_gpu_in_every_run(accelrun):
    code = """
        import numpy as np, pandas as pd
        table = pd.DataFrame(np.arange(40_000_000).reshape(-1, 4) % 1001, columns=list("abcd"))
        print(table.sort_values(["a", "b"]).iloc[-1, 0], pd.Series([1, 2]).sum())
    """
    for _ in range(2):
        ran = accelrun("--fastest", code=code)
        assert (ran.stdout, ran.report["left_off"]) == ("1000 3\n", [])
        assert (ran.calls["DataFrame.sort_values"]["gpu_calls"], ran.calls["Series.sum"]["kept_calls"]) == (
            1,
            1,
        )


def test_xgboost_need_not_earn_the_start_that_scikit_learn_has_made(accelrun):
    code = """
        import numpy as np
        from sklearn.cluster import KMeans
        from xgboost import XGBRegressor
        X = np.random.default_rng(0).random((1_000_000, 64), dtype="float32")
        XGBRegressor(n_jobs=2).fit(X[:20_000, :20], X[:20_000, 0])
        KMeans(500, max_iter=20).fit(X)
        XGBRegressor(n_jobs=2).fit(X[:20_000, :20], X[:20_000, 0])
    """
    fits = accelrun("--fastest", code=code).calls["XGBRegressor.fit"]
    assert (fits["kept_calls"], fits["gpu_calls"]) == (1, 1)
