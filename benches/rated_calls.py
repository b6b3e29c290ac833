"""The calls that `rates.py` times. For each route they lie on both sides of where it begins to pay."""

import functools
import importlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

#: A call's name, and a function that gets its data ready and gives the call.
Case = tuple[str, Callable[[], Callable[[], object]]]
K, M = 1_000, 1_000_000


def _from(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


@functools.cache
def _numbers() -> Any:
    return np.random.default_rng(0).standard_normal(120 * M, "float32")


def table(rows: int, columns: int, classes: int = 2, flags: bool = False) -> tuple[Any, Any]:
    """With no classes, the target is a count. With `flags`, all columns but five are 0 or 1."""
    data = _numbers()[: rows * columns].reshape(rows, columns).astype("float64")
    signal = data[:, :20].sum(axis=1) * 0.3 + data[:, 0] * data[:, 1] + _numbers()[-rows:]
    if flags:
        data[:, 5:] = data[:, 5:] > 2
    if not classes:
        return data, np.exp(signal / 4).round()
    return data, np.digitize(signal, np.quantile(signal[:10_000], np.arange(1, classes) / classes))


def fits(path: str, shared: dict[str, Any], *cases: tuple[Any, ...]) -> Iterator[Case]:
    """Each case has the arguments of `table`, and last of all parameters of its own."""

    def prepare(shape: list[Any], own: dict[str, Any]) -> Callable[[], object]:
        model, (data, target) = _from(path)(**shared | own), table(*shape)
        if count := len(own.get("cat_features", ())):
            data = _from("pandas.DataFrame")(data)
            for column in range(count):
                data[column] = (data[column].abs() * 30).astype(int)
        return lambda: model.fit(data, target)

    for *shape, own in cases:
        yield f"{path.rpartition('.')[2]} {shape} {own}", partial(prepare, shape, own)


def boosting_in_lightgbm() -> Iterator[Case]:
    bagged = {"subsample": 0.7, "subsample_freq": 1}
    yield from fits(
        "lightgbm.LGBMClassifier", {"n_estimators": 60, "verbose": -1},
        (20 * K, 20, {}), (20 * K, 500, {}), (100 * K, 100, {"num_leaves": 127}), (200 * K, 60, {}),
        (400 * K, 20, {"num_leaves": 63}), (400 * K, 200, {}), (M, 10, {}), (M, 60, bagged),
        (M, 100, {"colsample_bytree": 0.3}), (2 * M, 60, {}), (300 * K, 300, 2, True, {}),
        (200 * K, 60, {"n_estimators": 300}), (M, 60, {"n_estimators": 5}),
        (400 * K, 20, {"n_estimators": 200}),
    )  # fmt: skip


def boosting_in_catboost() -> Iterator[Case]:
    yield from fits(
        "catboost.CatBoostClassifier", {"iterations": 100, "verbose": 0, "allow_writing_files": False},
        (10 * K, 20, {"iterations": 400}), (20 * K, 300, {}), (50 * K, 40, {"depth": 10}), (200 * K, 60, {}),
        (M, 10, {}), (M, 60, {}), (100 * K, 30, 5, {}), (400 * K, 20, {"cat_features": [0, 1, 2]}),
        (20 * K, 20, {"cat_features": [0, 1, 2], "iterations": 200}),
        (150 * K, 20, {"cat_features": [0, 1, 2, 3, 4], "iterations": 200}),
        (500 * K, 60, {"iterations": 10}), (100 * K, 40, {"iterations": 600}),
    )  # fmt: skip


def one_tree() -> Iterator[Case]:
    yield from fits(
        "sklearn.tree.DecisionTreeClassifier", {},
        (2 * K, 10, {}), (20 * K, 10, {}), (100 * K, 20, {}), (10 * K, 300, {}),
        (20 * K, 10, {"max_depth": 4}),
        (300 * K, 20, {"max_depth": 6}), (M, 4, {"max_depth": 8}), (50 * K, 20, 8, {"min_samples_leaf": 20}),
        (100 * K, 300, 2, True, {"max_depth": 8}), (20 * K, 100, 2, True, {}),
        (50 * K, 20, {"criterion": "entropy"}),
    )  # fmt: skip


def boosted_trees() -> Iterator[Case]:
    yield from fits(
        "sklearn.ensemble.GradientBoostingClassifier", {"n_estimators": 10},
        (K, 10, {}), (10 * K, 10, {}), (10 * K, 100, {}), (100 * K, 20, {}), (30 * K, 20, {"max_depth": 7}),
        (10 * K, 20, 4, {}), (200 * K, 45, 2, True, {"subsample": 0.5, "max_features": "sqrt"}),
        (50 * K, 200, 2, True, {}), (500 * K, 4, {}), (100 * K, 100, {"max_features": "sqrt"}),
    )  # fmt: skip


def histograms() -> Iterator[Case]:
    yield from fits(
        "sklearn.ensemble.HistGradientBoostingClassifier", {"max_iter": 30, "early_stopping": False},
        (20 * K, 20, {}), (20 * K, 300, {}), (200 * K, 60, {}), (400 * K, 20, {"max_leaf_nodes": 127}),
        (M, 10, {}), (M, 60, {}), (300 * K, 200, {}), (4 * M, 20, {}), (200 * K, 45, 2, True, {}),
        (200 * K, 60, {"max_iter": 150}), (M, 60, {"max_iter": 3}), (M, 20, {"max_iter": 120}),
    )  # fmt: skip


def networks() -> Iterator[Case]:
    yield from fits(
        "sklearn.neural_network.MLPClassifier", {"max_iter": 3},
        (2 * K, 10, {}), (50 * K, 20, {}), (50 * K, 10, {"hidden_layer_sizes": 10}), (10 * K, 784, 10, {}),
        (50 * K, 22, {"hidden_layer_sizes": (128, 64), "batch_size": 512}),
        (10 * K, 20, {"hidden_layer_sizes": (20, 20, 20), "batch_size": 32}),
        (10 * K, 100, {"hidden_layer_sizes": (512, 512)}), (100 * K, 50, {"batch_size": 10 * K}),
    )  # fmt: skip


def mixtures() -> Iterator[Case]:
    yield from fits(
        "sklearn.mixture.GaussianMixture", {"n_components": 4, "max_iter": 10, "tol": 0, "random_state": 0},
        (2 * K, 4, {}), (20 * K, 4, {}), (20 * K, 16, {"n_components": 10}), (200 * K, 16, {}),
        (500 * K, 2, {}),
        (20 * K, 128, {}), (200 * K, 16, {"covariance_type": "diag"}),
        (20 * K, 200, {"covariance_type": "diag"}),
    )  # fmt: skip


def array_api() -> Iterator[Case]:
    shapes = (10 * K, 10), (100 * K, 20), (M, 5), (20 * K, 400), (M, 40)
    yield from fits("sklearn.naive_bayes.GaussianNB", {}, *((*shape, {}) for shape in shapes))
    for path in ("PoissonRegressor", "RidgeCV"):
        yield from fits(f"sklearn.linear_model.{path}", {}, *((*shape, 0, {}) for shape in shapes))
    yield from fits("sklearn.linear_model.RidgeCV", {}, (200 * K, 50, 0, {"alphas": list(range(1, 21))}))


def sparse_logistic() -> Iterator[Case]:
    def prepare(rows: int, terms: int, each: int, classes: int) -> Callable[[], object]:
        places = (np.random.default_rng(0).random(rows * each) ** 4 * terms).astype("int32")
        parts = np.full(len(places), each**-0.5), places, np.arange(rows + 1, dtype="int32") * each
        data = _from("scipy.sparse.csr_matrix")(parts, (rows, terms))
        data.sum_duplicates()
        model = _from("sklearn.linear_model.LogisticRegression")(C=100, tol=0, max_iter=20)
        return lambda: model.fit(data, places[::each] % classes)

    shapes = (K, K, 20, 2), (20 * K, 200 * K, 50, 2), (100 * K, 20 * K, 100, 2), (500 * K, K, 5, 2)
    for shape in (*shapes, (30 * K, 10 * K, 100, 8), (5 * K, 2 * K, 200, 3)):
        yield f"LogisticRegression {shape}", partial(prepare, *shape)


def distances() -> Iterator[Case]:
    def prepare(name: str, rows: int, columns: int) -> Callable[[], object]:
        data, labels = table(rows, columns, 5)
        function, args = _from(f"sklearn.metrics.{name}"), (data, labels)[: 1 + ("silhouette" in name)]
        return lambda: function(*args)

    for name in ("pairwise.euclidean_distances", "pairwise.cosine_similarity", "silhouette_score"):
        for shape in ((K, 10), (4 * K, 16), (4 * K, 2 * K), (10 * K, 16), (10 * K, 768)):
            yield f"{name} {shape}", partial(prepare, name, *shape)


def support_vectors() -> Iterator[Case]:
    shapes = (K, 10, 3), (4 * K, 10, 3), (2 * K, 20, 10), (4 * K, 400, 4), (12 * K, 20, 5), (8 * K, 20, 15)
    yield from fits("sklearn.svm.SVC", {}, *((*shape, {}) for shape in shapes))

    def prepare(fitted: int, rows: int, columns: int) -> Callable[[], object]:
        model, data = _from("sklearn.svm.SVC")().fit(*table(fitted, columns, 4)), table(rows, columns)[0]
        return lambda: model.predict(data)

    for shape in ((200, 200, 10), (K, K, 10), (K, 30 * K, 10), (K, 5 * K, 400), (3 * K, 5 * K, 50)):
        yield f"SVC.predict {shape}", partial(prepare, *shape)


def preparing() -> Iterator[Case]:
    def prepare(
        path: str, options: dict[str, Any], method: str, form: str, rows: int
    ) -> Callable[[], object]:
        data = table(rows, 6)[0]
        data[data > 1.7] = np.nan
        data = _from("pandas.DataFrame")(data)
        if form == "flags":
            data = (table(rows, 30)[0] > 1).astype("float32")
        elif form != "numbers":
            data = data.round(1).astype("category").apply(lambda column: column.cat.rename_categories(str))
            data = (
                data.to_numpy() if form == "objects" else data.astype({0: "str"} if form == "mixed" else form)
            )
        model = _from(f"sklearn.{path}")(**options).fit(data)
        return lambda: getattr(model, method)(data)

    cases = [
        ("impute.SimpleImputer", {"strategy": "median"}, ("fit", "fit_transform"), ("numbers",)),
        *(
            ("impute.SimpleImputer", {"strategy": strategy}, ("fit", "transform"), ("str", "mixed"))
            for strategy in ("constant", "most_frequent")
        ),
        ("preprocessing.OneHotEncoder", {}, ("fit", "transform"), ("str", "category", "objects", "flags")),
    ]
    for path, options, methods, forms in cases:
        for rest in itertools.product(methods, forms, (12 * K, 400 * K)):
            yield f"{path} {options} {rest}", partial(prepare, path, options, *rest)


def graphs() -> Iterator[Case]:
    def prepare(name: str, nodes: int, edges: int, options: dict[str, Any]) -> Callable[[], object]:
        ends = (np.random.default_rng(0).random((2, edges)) ** 2 * nodes).astype(int)
        ends, function = ends[:, ends[0] != ends[1]], _from(f"networkx.{name}")
        if name == "from_pandas_edgelist":
            frame = _from("pandas.DataFrame")(
                {"source": ends[0], "target": ends[1], "a": 1.0, "b": 2, "c": 3}
            )
            return lambda: function(frame, **options)
        graph = _from("networkx.Graph")(ends.T.tolist())
        return lambda: function(graph, **options)

    sizes = (K, 3 * K), (2 * K, 50 * K), (50 * K, 100 * K), (20 * K, 200 * K)
    cases: list[tuple[Any, ...]] = [
        (name, *size, {}) for name in ("pagerank", "triangles", "core_number") for size in sizes
    ]
    cases += [
        ("from_pandas_edgelist", *size, {"edge_attr": named})
        for size in sizes[1::2]
        for named in (None, "a", True)
    ]
    cases += [("clustering", *size, {}) for size in sizes[:3]]
    samples = (
        (300, K, None),
        (K, 4 * K, None),
        (K, 30 * K, 200),
        (20 * K, 30 * K, 40),
        (50 * K, 300 * K, 8),
        (10 * K, 50 * K, 80),
    )
    cases += [("betweenness_centrality", *size, {"k": count}) for *size, count in samples]
    small = (400, 800), (300, 6 * K), (K, 30 * K), (3 * K, 5 * K), (2 * K, 15 * K), (K, 3 * K)
    cases += [("closeness_centrality", *size, {}) for size in small]
    cases += [("eigenvector_centrality", *size, {"max_iter": 1000}) for size in (small[0], *sizes)]
    for case in cases:
        yield " ".join(map(str, case)), partial(prepare, *case)

    def closeness(maker: str, *args: Any) -> Callable[[], object]:
        return partial(_from("networkx.closeness_centrality"), _from(f"networkx.{maker}")(*args))

    # These have long paths, or fall into many pieces.
    for case in (
        ("grid_2d_graph", 40, 40),
        ("grid_2d_graph", 4, 450),
        ("gnm_random_graph", 20 * K, 6 * K, 0),
    ):
        yield f"closeness_centrality {case}", partial(closeness, *case)


GROUPS = {
    "lightgbm": boosting_in_lightgbm,
    "catboost": boosting_in_catboost,
    **{each.__name__: each for each in (one_tree, boosted_trees, histograms, networks, mixtures, array_api)},
    **{each.__name__: each for each in (sparse_logistic, distances, support_vectors, preparing, graphs)},
}
