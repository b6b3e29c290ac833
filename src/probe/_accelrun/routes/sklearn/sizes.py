"""How much work an estimator's call is, by its parameters and the shape of its data."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ...base.traits import count_classes, is_on_gpu, shape_of
from ...costs import Work
from ...request import Request

IS_A_CLIFF = "with any kernel but `rbf`, the GPU can be many times slower"
#: Up to so many columns, scikit-learn finds neighbours with a tree, and not by trying every pair.
TREE_COLUMNS = 15
#: cuML holds about so many copies of its input.
COPIES = 3
#: A node of a tree takes as long to convert as so many cells take to upload.
CELLS_PER_NODE = 200


class Size(NamedTuple):
    """What a formula knows of a call."""

    model: Any
    fitted: Any
    rows: int
    columns: float
    target: Any


def _cells(size: Size) -> float:
    return size.rows * size.columns


def _gram(size: Size) -> float:
    """Reading the data takes most of the time, until there are so many columns that their products do."""
    return _cells(size) * (1 + min(size.rows, size.columns) / 500)


def _pairs(rows: float, others: float, size: Size) -> float:
    return rows * others * (size.columns + 30)


def _all_pairs(size: Size) -> float:
    return _pairs(size.rows, size.rows, size)


def _depth(forest: Any, rows: float) -> float:
    return min(forest.max_depth or math.inf, 1.3 * math.log2(rows + 1))


def of_trees(size: Size) -> float:
    forest, columns = size.model, size.columns
    tried = {"sqrt": columns**0.5, "log2": math.log2(columns + 1), None: columns}.get(forest.max_features)
    if tried is None:
        tried = forest.max_features * (columns if isinstance(forest.max_features, float) else 1)
    return float(
        size.rows * getattr(forest, "n_estimators", 1) * _depth(forest, size.rows) * max(1, int(tried))
    )


def _k_means(size: Size) -> float:
    starts = size.model.n_init if isinstance(size.model.n_init, int) else 1
    return float(size.rows * (size.columns + 10) * (size.model.n_clusters + 4) * starts)


def _logistic(size: Size) -> float:
    classes = 2 if type(size.model).__name__ == "LinearSVR" else count_classes(size.target)
    return size.rows * (size.columns + 20) * (1 if classes <= 2 else classes / 2)


class Formula(NamedTuple):
    #: The estimators that it is for. The first is the one that is measured.
    estimators: str
    amount: Callable[[Size], float]
    #: "all" for those that run in threads, "n_jobs" for those that ask that parameter, or "one".
    cores: str = "one"
    #: Whether the CPU has a faster method for few columns, which has curves of its own.
    has_tree: bool = False


FITS = [
    Formula("LinearRegression", _gram, "all"),
    Formula("Ridge EmpiricalCovariance LedoitWolf", _gram, "all"),
    Formula("Lasso ElasticNet", _cells),
    Formula("LogisticRegression", _logistic, "all"),
    Formula("LinearSVC LinearSVR", _logistic),
    Formula("SVC SVR", _all_pairs),
    Formula("KernelRidge", lambda size: size.rows**2 * (size.columns + size.rows / 20), "all"),
    Formula("PCA TruncatedSVD IncrementalPCA", _gram, "all"),
    Formula("KMeans", _k_means, "all"),
    Formula("DBSCAN", _all_pairs, "all", has_tree=True),
    Formula("HDBSCAN", _all_pairs),
    Formula("SpectralEmbedding SpectralClustering", _all_pairs),
    Formula("TSNE UMAP", lambda size: size.rows, "all"),
    Formula("RandomForestClassifier RandomForestRegressor", of_trees, "n_jobs"),
    Formula("IsolationForest", lambda size: size.rows * size.model.n_estimators, "n_jobs"),
    Formula("StandardScaler MinMaxScaler MaxAbsScaler", _cells),
    Formula("OneHotEncoder TargetEncoder", _cells),
]
#: For the other methods, such as `predict`.
USES = [
    Formula("Ridge LinearRegression Lasso ElasticNet LogisticRegression LinearSVC LinearSVR", _cells),
    Formula("SVC SVR", lambda size: _pairs(size.rows, len(size.fitted.support_), size)),
    Formula("PCA TruncatedSVD IncrementalPCA KMeans", _gram, "all"),
    Formula(
        "KNeighborsClassifier KNeighborsRegressor NearestNeighbors",
        lambda size: _pairs(size.rows, size.fitted.n_samples_fit_, size),
        "all",
        has_tree=True,
    ),
    Formula("KernelDensity", lambda size: _pairs(size.rows, len(size.fitted.tree_.data), size)),
    Formula(
        "RandomForestClassifier RandomForestRegressor",
        lambda size: size.rows * size.model.n_estimators * _depth(size.model, 1e5),
        "n_jobs",
    ),
    Formula("StandardScaler MinMaxScaler MaxAbsScaler", _cells),
    Formula("OneHotEncoder TargetEncoder", _cells),
]
_FORMULAS = {
    (name, is_fit): formula
    for is_fit, formulas in ((True, FITS), (False, USES))
    for formula in formulas
    for name in formula.estimators.split()
}


def work(call: Request, fitted: Any) -> Work | None:
    """`fitted` has the model's fitted attributes. None where nothing is known of the call's costs."""
    model, is_fit = call.subject, "fit" in call.method
    formula = _FORMULAS.get((type(model).__name__, is_fit))
    data = call.first
    if formula is None:
        return None
    rows, columns = (fitted.n_samples_fit_, fitted.n_features_in_) if data is None else shape_of(data)
    size = Size(model, fitted, rows, columns, call.args[1] if call.args[1:] else call.kwargs.get("y"))
    curve = f"{formula.estimators.split()[0]}.{'fit' if is_fit else 'use'}"
    cores = formula.cores
    if formula.has_tree and columns <= TREE_COLUMNS and model.algorithm != "brute":
        curve, cores = f"{curve} with few columns", "n_jobs"
    threads = {"one": None, "all": -1, "n_jobs": getattr(model, "n_jobs", None) or 1}[cores]
    needed = 8 * (COPIES * rows * columns + (rows**2 if curve == "KernelRidge.fit" else 0))
    on_gpu, model_cells = rows * columns if is_on_gpu(data) else 0, 0 if is_fit else _cells_of(model)
    cliff = IS_A_CLIFF if curve.startswith("SVC") and model.kernel != "rbf" else None
    return Work(
        curve, formula.amount(size), threads, needed + 8 * model_cells, on_gpu, model_cells, cliff=cliff
    )


def _cells_of(model: Any) -> int:
    """The size of what a fitted model has to take to the GPU for each call."""
    learnt = vars(model)
    nodes = sum(tree.tree_.node_count for tree in learnt.get("estimators_", ()))
    rows = learnt.get("n_samples_fit_") or len(learnt.get("support_", ()))
    return int(nodes * CELLS_PER_NODE + rows * learnt.get("n_features_in_", 0))
