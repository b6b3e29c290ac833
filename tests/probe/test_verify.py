"""What `--verify` takes for a difference between two results, and between two fits."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from _accelrun import verify
from _accelrun.routes.polars import verifying as for_polars
from _accelrun.verify import differences, estimators
from sklearn import cluster, datasets, ensemble, linear_model, manifold

TABLE = pd.DataFrame({"k": ["a", "b", None], "x": [1.0, 2.0, np.nan], "t": pd.date_range("2024", periods=3)})
X, Y = datasets.make_blobs(150, 4, random_state=0)
NOISE = np.random.default_rng(0).permutation(X)


@pytest.mark.parametrize(
    ("cpu", "gpu", "how"),
    [
        (TABLE, TABLE.assign(x=TABLE.x + 1e-12), None),
        (TABLE, TABLE.assign(x=TABLE.x + 1e-6), "values"),
        (TABLE, TABLE.assign(x=TABLE.x.fillna(0)), "values"),
        (TABLE, TABLE.assign(k=["a", "c", None]), "values"),
        (TABLE, TABLE.assign(t=TABLE.t + pd.Timedelta(seconds=1)), "values"),
        (TABLE, TABLE.astype({"k": "category"}), "dtype"),
        (TABLE, TABLE[::-1], "order"),
        (TABLE, TABLE.head(2), "shape"),
        (TABLE, TABLE.rename_axis("row"), "values"),
        (TABLE.x, TABLE.x.rename("y"), "values"),
        (TABLE.x, TABLE.x.to_numpy(), "type"),
        ({"a": [1, 2.0]}, {"a": [1, 2.0 + 1e-13]}, None),
        ([1, 2], [1], "shape"),
        ("one\ntwo", "one", "values"),
    ],
)
def test_results(cpu, gpu, how):
    found = differences.between(cpu, gpu)
    assert (found and found.how) == how


def test_endings():
    assert differences.of_endings(KeyError("a"), KeyError("b")) is None
    assert (
        "the CPU raises KeyError, and the accelerator gives"
        in differences.of_endings(KeyError(), None).detail
    )


def test_a_width_a_unit_and_a_kind_of_missing_value_are_differences():
    numbers, times, texts = (
        pd.Series([1]),
        pd.Series([0], dtype="M8[s]"),
        pd.Series(["a", None], dtype=object),
    )
    pairs = (numbers, numbers.astype("int32")), (times, times.astype("M8[ns]")), (texts, texts.fillna(np.nan))
    found = [differences.between(*pair).how for pair in (*pairs, (None, np.nan))]
    assert found == ["dtype", "dtype", "values", "values"]


def test_polars_frames_differ_by_values_order_and_type_but_not_by_rounding():
    cpu, x = pl.DataFrame({"k": ["a", "b", None], "x": [1.0, float("nan"), None]}), pl.col("x")
    others = [cpu.with_columns(change) for change in (x + 1e-12, x + 1, x.fill_null(0), x.cast(pl.Float32))]
    for is_unordered, order in (False, "order"), (True, None):
        found = [
            for_polars.between(pl, cpu, gpu, is_unordered) for gpu in (*others, cpu.reverse(), cpu.head(1))
        ]
        assert [each and each.how for each in found] == [None, "values", "values", "dtype", order, "shape"]


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: ensemble.RandomForestClassifier(5, random_state=seed),
        lambda seed: ensemble.IsolationForest(n_estimators=40, random_state=seed),
        lambda seed: linear_model.Ridge(),
        lambda seed: cluster.KMeans(3, random_state=seed),
        lambda seed: cluster.DBSCAN(2),
        lambda seed: manifold.Isomap(n_neighbors=60),
    ],
)
def test_another_good_fit_is_no_difference_and_a_fit_to_other_data_is(make):
    def difference(model):
        return estimators.of_fits(twin, model, lambda method, rows: getattr(model, method)(rows), X, Y)

    twin = make(0).fit(X, Y)
    assert difference(make(1).fit(X, Y)) is None
    assert difference(make(1).fit(3 * NOISE, Y)).how == "values"


def test_a_models_outputs_and_attributes():
    sparse = scipy.sparse.csr_matrix(X)
    assert estimators.of_outputs("transform", None, X, sparse, sparse * 1.0001) is None
    assert estimators.of_outputs("kneighbors", None, X, (X, Y), (X, Y[::-1])) is None
    assert estimators.of_outputs("predict", None, X, Y, Y[::-1]).how == "values"
    trees = ensemble.RandomForestClassifier(1).fit(X, Y).estimators_
    assert estimators.of_attributes("estimators_", trees, trees) is None
    assert "NaN or unset" in estimators.of_attributes("coef_", X[0], X[0] * np.nan).detail


def test_the_twins_copies_leave_the_scripts_data_and_generators_alone():
    given = {"data": [X], "draws": np.random.default_rng(0)}
    copy = verify.host_copy(given)
    copy["data"][0][:] = 0
    assert X.any() and copy["draws"].random() == given["draws"].random()
    assert verify.random_state().rand() == np.random.rand()
