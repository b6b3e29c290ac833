"""DecisionTree and GradientBoosting, with scikit-learn's builder of trees replaced."""

import math
import sys
from typing import Any

from ....base.traits import shape_of, some_rows
from ....costs import Parts, Work
from ....request import Request
from ....route import Kept
from ...borrowing import methods_replaced, rebound
from ...real_frames import rewriting
from .. import arrays
from . import growing, nodes
from .base import ThroughCupy, classes_of

#: A cell takes so many of the GPU's bytes, and the search takes so many more.
BYTES_PER_CELL, BYTES_OF_SEARCH = 16, 100 * growing.CELLS_AT_ONCE
#: A tree with no limit ends about so many times deeper than a balanced one, and its rows go about so deep.
DEEPEST, MEAN_DEPTH = 3.0, 1.2
#: The values are looked at in so many rows, unless the fit is too small to matter.
ROWS_SEEN, LEAST_CELLS_SEEN = 200, 10_000
#: scikit-learn draws one number below this for each tree.
_SEEDS = 2**31 - 1
_LIMITS = {
    "criterion": ("gini", "entropy", "log_loss", "squared_error", "friedman_mse", "deprecated"),
    "splitter": ("best",),
    "max_leaf_nodes": (),
    "monotonic_cst": (),
}


class OneTree(ThroughCupy):
    functions = "DecisionTree{Classifier,Regressor}.fit"
    rewrites_as = "scikit-learn's exact search, on CuPy"
    # Other columns would be drawn, and one tree depends too much on which.
    only = {**_LIMITS, "max_features": ()}

    def work(self, request: Request) -> Work:
        classes = classes_of(request)
        return _work(request, 1, classes if classes > 2 or request.subject.criterion != "gini" else 1)

    def answer(self, request: Any, model: Any, /, X: Any, *args: Any, **kwargs: Any) -> Any:
        model._validate_params()
        return _Builder(model, {}).fit(_in_one_block(X), *args, **kwargs)


class BoostedTrees(ThroughCupy):
    functions = "GradientBoosting{Classifier,Regressor}.fit"
    rewrites_as = OneTree.rewrites_as
    only = {**_LIMITS, "warm_start": (False,), "init": ("zero",), "monitor": ()}

    def work(self, request: Request) -> Work:
        model = request.subject
        classes = classes_of(request)
        # Early stopping makes at least so many rounds.
        rounds = min(model.n_estimators, 2 * (model.n_iter_no_change or math.inf))
        return _work(request, rounds * (classes if classes > 2 else 1), 1)

    def answer(self, request: Any, model: Any, /, X: Any, *args: Any, **kwargs: Any) -> Any:
        shared: dict[int, growing.SortedColumns] = {}

        def new_tree(**parameters: Any) -> Any:
            tree = sys.modules["sklearn.tree"].DecisionTreeRegressor(**parameters)
            vars(tree)["fit"] = _Builder(tree, shared).fit
            return tree

        with methods_replaced(
            model, _fit_stage=rebound(type(model)._fit_stage, DecisionTreeRegressor=new_tree)
        ):
            return request.callee(model, _in_one_block(X), *args, **kwargs)


def _in_one_block(data: Any) -> Any:
    if not arrays.is_of_mixed_numbers(data):
        return data
    return type(data)(arrays.stacked(data, sys.modules["numpy"], "float32"), columns=data.columns, copy=False)


class _Builder:
    def __init__(self, model: Any, shared: dict[int, growing.SortedColumns]) -> None:
        """`shared` has the sorted columns of each array, by its `id`."""
        self._model, self._shared = model, shared

    def fit(self, *args: Any, **kwargs: Any) -> Any:
        vars(self._model).pop("fit", None)
        fit = rebound(type(self._model)._fit, DepthFirstTreeBuilder=self._with_limits)
        return fit(self._model, *args, **kwargs)

    def _with_limits(self, _splitter: object, *limits: Any) -> "_Builder":
        to_split, in_a_leaf, weight, depth, self._least_decrease = limits
        by_entropy = self._model.criterion in ("entropy", "log_loss")
        self._rules = growing.Rules(by_entropy, depth, to_split, in_a_leaf, weight, self._model.max_features_)
        return self

    def build(self, tree: Any, data: Any, targets: Any, weights: Any, has_gaps: Any = None) -> None:
        numpy, model = sys.modules["numpy"], self._model
        weights = numpy.ones(len(data)) if weights is None else weights
        if has_gaps is not None and has_gaps.any():
            raise Kept("its data has gaps")
        if targets.shape[1] > 1 or weights.min() < 0 or not weights.any():
            raise Kept("it has several targets, or weights that are not positive")
        if id(data) not in self._shared:
            self._shared[id(data)] = growing.SortedColumns(data)
        seed = sys.modules["sklearn.utils"].check_random_state(model.random_state).randint(0, _SEEDS)
        classes, target = tree.max_n_classes * hasattr(model, "predict_proba"), targets[:, 0]
        random = numpy.random.default_rng(seed)
        levels, leaves = growing.grow(self._shared[id(data)], target, classes, weights, self._rules, random)
        nodes.fill(tree, levels, leaves, target, weights, model.criterion, self._least_decrease)


def _work(request: Request, trees: float, sums: int) -> Work:
    """`sums` is how many running sums a split's gain needs, beside that of the weights."""
    model, (rows, columns) = request.subject, shape_of(request.first)
    used = rows * getattr(model, "subsample", 1.0)
    in_a_leaf = model.min_samples_leaf * (used if isinstance(model.min_samples_leaf, float) else 1)
    balanced = math.log2(used / max(in_a_leaf, 1) + 1)
    levels, depth = (min(model.max_depth or math.inf, times * balanced) for times in (DEEPEST, MEAN_DEPTH))
    tried = {"sqrt": columns**0.5, "log2": math.log2(columns + 1), None: columns}.get(model.max_features)
    tried = tried or model.max_features * (columns if isinstance(model.max_features, float) else 1)
    steps, passes = trees * levels * (1 + used * columns / growing.CELLS_AT_ONCE), trees * used * depth
    # The CPU sorts each column that it tries, which is quick where that has few values.
    sorting = passes * tried * _variety(request.first)
    on_cpu = passes * tried, sorting, sorting * math.log2(used)
    parts = Parts(
        (steps * (sums + 2), rows * columns, rows * trees), (), (passes * columns * (sums + 2),), on_cpu
    )
    needed = rows * columns * BYTES_PER_CELL + min(BYTES_OF_SEARCH, 100 * rows * columns)
    return Work("trees", parts=parts, gpu_bytes=needed)


def _variety(data: Any) -> float:
    """The mean number of bits that it takes to tell a column's values apart, going by a few rows."""
    numpy = sys.modules["numpy"]
    if math.prod(shape_of(data)) < LEAST_CELLS_SEEN:
        return math.log2(ROWS_SEEN)
    with rewriting():
        rows = numpy.asarray(some_rows(data, ROWS_SEEN), "float64")
    distinct = 1 + (numpy.diff(numpy.sort(rows, axis=0), axis=0) != 0).sum(axis=0)
    return float(numpy.log2(distinct).mean())
