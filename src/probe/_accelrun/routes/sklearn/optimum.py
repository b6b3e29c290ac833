"""Tells whether a linear model's fit has reached the optimum of scikit-learn's objective.

cuML's solvers can stop far from it, as with columns in their own units, and say nothing.
"""

import importlib
import sys
from typing import Any

from ...base.traits import is_sparse
from . import arrays as data_as

#: A fit has stopped short if changing one coefficient would lower its loss by more than this share.
MOST_GAIN = 1e-5


def is_missed(call: Any, _result: object) -> bool:
    return not largest_gain(call) <= MOST_GAIN


def largest_gain(call: Any) -> float:
    """One Newton step for each coefficient, as if its column were centred."""
    model, arrays = call.subject, data_as.module_for(call.first)
    data = data_as.floats(call.first, arrays)
    coefficients = arrays.atleast_2d(arrays.asarray(call.estimator.coef_, "float64")).T
    intercepts = arrays.asarray(call.estimator.intercept_, "float64")
    scores = data @ coefficients.astype(data.dtype if data.dtype.kind == "f" else "float64") + intercepts
    weights = data_as.weights(call, data.shape[0], arrays)[:, None]
    if hasattr(model, "C"):
        is_of_class, weights = _classes(call, weights, arrays)
        terms = _logistic if type(model).__name__ == "LogisticRegression" else _squared_hinge
        loss, slopes, bends = terms(scores, is_of_class[:, -scores.shape[1] :], arrays)
        penalty = 0.0 if getattr(model, "penalty", "") is None else 1 / model.C
    else:
        slopes = scores - data_as.floats(call.arg("y"), arrays).reshape(len(scores), -1)
        # Only a lasso and an elastic net weigh their penalty against the mean loss, and not the sum.
        penalty = getattr(model, "alpha", 0.0) * (weights.sum() if hasattr(model, "l1_ratio") else 1.0)
        loss, bends = slopes**2 / 2, 1.0
    l1, l2 = penalty * _share_of_l1(model), penalty * (1 - _share_of_l1(model))
    slopes, bend = weights * slopes, (weights * bends).sum(axis=0) + 1e-300
    means, squares = _moments(data)
    means = means * bool(model.fit_intercept)
    of_intercept = slopes.sum(axis=0) * bool(model.fit_intercept)
    if model.fit_intercept and getattr(model, "solver", "liblinear") == "liblinear" and hasattr(model, "C"):
        # liblinear penalises the intercept too.
        scale = model.intercept_scaling
        of_intercept = _penalised(of_intercept, intercepts, l1 / scale, l2 / scale**2, arrays)
    gradient = _penalised(data.T @ slopes - means * of_intercept, coefficients, l1, l2, arrays)
    spreads = arrays.maximum(squares - means**2, 1e-15 * squares) + 1e-300
    gain = max((gradient**2 / (bend * spreads + l2)).max(), (of_intercept**2 / bend).max()) / 2
    objective = (weights * loss).sum() + l2 * (coefficients**2).sum() / 2 + l1 * abs(coefficients).sum()
    return float(gain / objective)


def _penalised(gradient: Any, values: Any, l1: float, l2: float, arrays: Any) -> Any:
    """At 0, the penalty on a value's size takes up as much of the gradient as it can."""
    at_zero = gradient - arrays.clip(gradient, -l1, l1)
    return arrays.where(values == 0, at_zero, gradient + l2 * values + l1 * arrays.sign(values))


def _share_of_l1(model: Any) -> float:
    named = getattr(model, "penalty", None)
    return float(named == "l1" if named in ("l1", "l2") else getattr(model, "l1_ratio", 0.0) or 0.0)


def _moments(data: Any) -> tuple[Any, Any]:
    """The mean of each column, and that of its squares, each as a column."""
    if is_sparse(data):
        data = data.astype("float64")
        means = (data.mean(axis=0), data.power(2).mean(axis=0))
        return tuple(sys.modules["numpy"].asarray(each).reshape(-1, 1) for each in means)
    mean = data.mean(axis=0, dtype="float64")[:, None]
    return mean, data.var(axis=0, dtype="float64")[:, None] + mean**2


def _classes(call: Any, weights: Any, arrays: Any) -> tuple[Any, Any]:
    """A column of truth values for each class, and the rows' weights with their classes' weights in them."""
    numpy = sys.modules["numpy"]
    classes = numpy.asarray(call.estimator.classes_)
    codes = numpy.searchsorted(classes, numpy.ravel(data_as.on_host(call.arg("y"))))
    chosen, codes = call.subject.class_weight, arrays.asarray(codes)
    if chosen == "balanced":
        totals = arrays.bincount(codes, weights[:, 0])
        weights = weights * (totals.mean() / totals)[codes, None]
    elif chosen is not None:
        weigh = importlib.import_module("sklearn.utils.class_weight").compute_class_weight
        weights = weights * arrays.asarray(weigh(chosen, classes=classes, y=classes))[codes, None]
    return codes[:, None] == arrays.arange(len(classes)), weights


def _logistic(scores: Any, is_of_class: Any, arrays: Any) -> tuple[Any, Any, Any]:
    """Each row's loss, and the loss's first and second derivative by each of the row's scores."""
    if scores.shape[1] == 1:
        total = arrays.logaddexp(0.0, scores)
    else:
        highest = scores.max(axis=1, keepdims=True)
        total = highest + arrays.log(arrays.exp(scores - highest).sum(axis=1, keepdims=True))
    chances = arrays.exp(scores - total)
    loss = total - (scores * is_of_class).sum(axis=1, keepdims=True)
    return loss, chances - is_of_class, chances * (1 - chances)


def _squared_hinge(scores: Any, is_of_class: Any, arrays: Any) -> tuple[Any, Any, Any]:
    signs = 2.0 * is_of_class - 1
    shortfall = arrays.maximum(1 - signs * scores, 0.0)
    return shortfall**2, -2 * signs * shortfall, 2.0 * (shortfall > 0)
