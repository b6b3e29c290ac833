"""SVC with more than two classes. As in libsvm, one model is fitted for each pair of classes."""

import importlib
import itertools
import sys
from typing import Any

from ....base.traits import count_classes, shape_of
from ....costs import Parts, Work
from ....entries.cuml import EstimatorCall
from ...borrowing import methods_replaced
from . import device
from .base import ARRAY_API, ThroughCupy, array_api
from .distances import CELLS_AT_ONCE, PAIRWISE


def has_several_classes(request: EstimatorCall) -> bool:
    if type(request.subject).__name__ != "SVC":
        return False
    return (
        count_classes(request.arg("y")) if request.is_fit else len(vars(request.subject).get("classes_", ()))
    ) > 2


class PairsOfClasses(ThroughCupy):
    functions = "SVC.fit"
    needs = {**ThroughCupy.needs, "cuml.svm": "SVC", "sklearn.svm._base": "BaseLibSVM._dense_fit"}
    rewrites_as = "cuML's SVC for each pair of classes"
    only = {
        "kernel": ("rbf",),
        "probability": (False, "deprecated"),
        "max_iter": (-1,),
        "verbose": (False,),
        "sample_weight": (),
    }

    def is_for(self, request: EstimatorCall) -> bool:
        return self.measured_work(request) is not None

    def work(self, request: EstimatorCall) -> Work | None:
        if (classes := count_classes(request.arg("y"))) <= 2:
            return None
        rows, columns = shape_of(request.first)
        pairs = rows**2 * (classes - 1) / classes
        parts = Parts((classes * (classes - 1), rows * (classes - 1)), (), (pairs, pairs * columns))
        return Work("pairs of classes", parts=parts, gpu_bytes=24 * rows * columns + 2e9)

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        with methods_replaced(model, _dense_fit=_fit_pairs):
            return request.callee(model, *args, **kwargs)


def _fit_pairs(model: Any, data: Any, labels: Any, *_: object, **__: object) -> None:
    """libsvm keeps a vector's weights against the other classes in one column, and the vectors by class."""
    numpy, labels = sys.modules["numpy"], labels.astype(int)
    weights, intercepts, rounds = numpy.zeros((len(model.classes_) - 1, len(data))), [], []
    for first, second in itertools.combinations(range(len(model.classes_)), 2):
        rows = numpy.flatnonzero((labels == first) | (labels == second))
        pair = fit_pair(model, data[rows], labels[rows] == first, model.class_weight_[labels[rows]])
        vectors = rows[pair.support_]
        weights[numpy.where(labels[vectors] == first, second - 1, first), vectors] = pair.dual_coef_[0]
        intercepts.append(pair.intercept_.item())
        rounds.append(numpy.asarray(pair.n_iter_).item())
    vectors = numpy.flatnonzero(weights.any(axis=0))
    vectors = vectors[numpy.argsort(labels[vectors], kind="stable")]
    vars(model).update(
        support_=vectors.astype("int32"),
        support_vectors_=data[vectors],
        _n_support=numpy.bincount(labels[vectors], minlength=len(model.classes_)).astype("int32"),
        dual_coef_=numpy.ascontiguousarray(weights[:, vectors]),
        intercept_=numpy.array(intercepts),
        _probA=numpy.empty(0),
        _probB=numpy.empty(0),
        fit_status_=0,
        _num_iter=numpy.array(rounds, "int32"),
    )


def fit_pair(model: Any, data: Any, is_first: Any, weights: Any) -> Any:
    pair = importlib.import_module("cuml.svm").SVC(
        C=model.C, gamma=float(model._gamma), tol=model.tol, output_type="numpy"
    )
    return pair.fit(data, is_first.astype("float64"), sample_weight=weights)


class Votes(ThroughCupy):
    functions = "SVC.{predict,decision_function,score}"
    needs = {**ThroughCupy.needs, **ARRAY_API, "sklearn.svm._base": "BaseLibSVM._dense_predict"}
    rewrites_as, only = "its kernel on CuPy", {"kernel": ("rbf",), "_sparse": (False,)}
    takes_a_fit_from_the_cpu = True

    def is_for(self, request: EstimatorCall) -> bool:
        return has_several_classes(request)

    def work(self, request: EstimatorCall) -> Work:
        (rows, columns), vectors = shape_of(request.first), len(request.subject.support_)
        parts = Parts((1, (rows + vectors) * columns), (), (rows * vectors, rows * vectors * columns))
        return Work("votes", parts=parts, gpu_bytes=32 * (CELLS_AT_ONCE + (rows + vectors) * columns))

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        with methods_replaced(model, _dense_decision_function=_decisions, _dense_predict=_winners):
            return request.callee(model, *args, **kwargs)


def _decisions(model: Any, data: Any) -> Any:
    """A column for each pair of classes, which is positive where the first wins."""
    xp, numpy = device.arrays(), sys.modules["numpy"]
    labels = numpy.repeat(numpy.arange(len(model.classes_)), model._n_support)
    pairs = itertools.combinations(range(len(model.classes_)), 2)
    own = model._dual_coef_
    weights = xp.asarray(
        numpy.array([own[b - 1] * (labels == a) + own[a] * (labels == b) for a, b in pairs]).T
    )
    # Rows that lie far from zero would lose their distances to rounding.
    centre = model.support_vectors_.mean(axis=0)
    rows, vectors, parts = xp.asarray(data - centre), xp.asarray(model.support_vectors_ - centre), []
    step = max(CELLS_AT_ONCE // len(vectors), 1)
    with array_api():
        for start in range(0, len(rows), step):
            parts.append(
                sys.modules[PAIRWISE].rbf_kernel(rows[start : start + step], vectors, model._gamma) @ weights
            )
    return device.fetch(xp.concatenate(parts)) + model._intercept_


def _winners(model: Any, data: Any) -> Any:
    numpy, decisions = sys.modules["numpy"], _decisions(model, data)
    votes = numpy.zeros((len(data), len(model.classes_)))
    for at, (first, second) in enumerate(itertools.combinations(range(len(model.classes_)), 2)):
        votes[:, first] += decisions[:, at] > 0
        votes[:, second] += decisions[:, at] <= 0
    return votes.argmax(axis=1).astype("float64")
