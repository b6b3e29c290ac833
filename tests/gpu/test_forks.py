"""A worker that is forked from the script has no GPU, and has to give the same answers without it."""

import pytest

FORKED = ["the process was forked after CUDA had started"]
#: Follows code that defines `work`. It prints what the workers give, and then what the script itself does.
IN_A_POOL = """
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        print(*pool.map(work, [0, 1]))
    print(*map(work, [0, 1]))
"""


@pytest.fixture(params=[False, True], ids=["cold", "warm"])
def warm(request):
    return request.param


def test_it_gets_a_hint(accelrun):
    code = """
        import os
        import pandas as pd
        if os.fork() == 0:
            pd.Series([1, 2]).sum()
            os._exit(0)
        os.wait()
    """
    ran = accelrun(code=code)
    assert ran.counts == (0, 2) and "forkserver" in ran.stderr


def test_it_can_read_the_frames_that_it_inherits(accelrun):
    code = """
    import pandas as pd

    table = pd.DataFrame({"k": [0, 1] * 50, "a": [float(n) for n in range(100)], "t": ["x", "y"] * 50})
    groups, texts, labels = table.groupby("k"), table["t"].str, table.index

    def work(k):
        sums = table[table["k"] == k]["a"].sum(), groups["a"].sum()[k], labels.max()
        return *map(int, sums), texts.upper()[k]
    """
    ran = accelrun(code=code + IN_A_POOL)
    assert ran.stdout == "(2450, 2450, 99, 'X') (2500, 2500, 99, 'Y')\n" * 2
    call = ran.calls["Series.sum"]
    assert (call["gpu_calls"], call["cpu_calls"], call["reasons"]) == (2, 2, FORKED)


@pytest.mark.parametrize(
    "model", ["RandomForestClassifier(5)", "make_pipeline(StandardScaler(), Ridge(1e-6))"]
)
def test_it_can_use_and_refit_the_model_that_it_inherits(accelrun, model):
    code = f"""
    import numpy as np
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    y = np.arange(100) % 2
    X = np.c_[y, y + np.arange(100) / 1000]
    model = {model}.fit(X, y)

    def work(k):
        return [round(float(each[k])) for each in (model.predict(X), model.fit(X, y).predict(X))]
    """
    ran = accelrun(code=code + IN_A_POOL)
    assert ran.stdout == "[0, 0] [1, 1]\n" * 2
    call = ran.calls["Ridge.fit" if "Ridge" in model else "RandomForestClassifier.fit"]
    assert (call["gpu_calls"], call["cpu_calls"], call["reasons"]) == (3, 2, FORKED)


def test_it_can_go_on_with_a_partial_fit(accelrun):
    code = """
    import numpy as np
    from sklearn.preprocessing import StandardScaler

    X = np.arange(100.0).reshape(50, 2)
    scalers = [StandardScaler().partial_fit(X) for _ in range(2)]

    def work(k):
        return round(float(scalers[k].partial_fit(X + 100).mean_[k]))
    """
    ran = accelrun(code=code + IN_A_POOL)
    assert ran.stdout == "99 100\n" * 2
    assert ran.calls["StandardScaler.partial_fit"]["gpu_calls"] == 4
