"""LogisticRegression on a sparse matrix, as of a text's terms. The GPU runs scikit-learn's solver.

With so many columns each solver stops at a place of its own, and cuML's weights differ in the second digit.
"""

import sys
from types import SimpleNamespace
from typing import Any

from ....base.traits import count_classes, is_sparse
from ....costs import Parts, Work
from ....entries.cuml import EstimatorCall
from ....request import Request
from ...borrowing import rebound
from . import device, lbfgs
from .base import ThroughCupy

MODULE = "sklearn.linear_model._logistic"
#: A fit is taken to converge in so many rounds.
LIKELY_ROUNDS = 100


def is_sparse_logistic(request: EstimatorCall) -> bool:
    model = request.subject
    is_logistic = request.function == SparseLogistic.functions and is_sparse(request.first)
    return is_logistic and model.solver == "lbfgs" and vars(model).get("n_jobs") in (None, 1)


class SparseLogistic(ThroughCupy):
    functions = "LogisticRegression.fit"
    needs = {
        **ThroughCupy.needs,
        **lbfgs.NEEDS,
        MODULE: "_logistic_regression_path",
    }
    rewrites_as = "the steps of scikit-learn's solver, on CuPy"
    takes_sparse = True
    only = {"verbose": (0,)}

    def is_for(self, request: EstimatorCall) -> bool:
        return is_sparse_logistic(request)

    def refusal(self, request: Request) -> str | None:
        if request.first.dtype == "float32":
            return "with float32, the solver's own rounding decides where it stops"
        return super().refusal(request)

    def work(self, request: EstimatorCall) -> Work:
        data, classes = request.first, count_classes(request.arg("y"))
        rounds = min(request.subject.max_iter, LIKELY_ROUNDS)
        passes = rounds * (classes if classes > 2 else 1)
        bulk = passes * data.shape[0], passes * data.shape[1], passes * data.nnz
        # The solver remembers two vectors for each of its last steps.
        needed = 48 * data.nnz + 8 * classes * (8 * data.shape[0] + (2 * lbfgs.MEMORY + 10) * data.shape[1])
        return Work("sparse logistic", parts=Parts((rounds, data.nnz), (), bulk), gpu_bytes=needed)

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        path = rebound(
            sys.modules[MODULE]._logistic_regression_path, optimize=SimpleNamespace(minimize=_minimize)
        )
        return rebound(request.callee, _logistic_regression_path=path)(model, *args, **kwargs)


def _minimize(loss: Any, start: Any, *, args: tuple[Any, ...], options: dict[str, Any], **_: object) -> Any:
    """Stands in for SciPy's. `loss` is a method of scikit-learn's `LinearModelLoss`."""
    problem = _Problem(loss.__self__.fit_intercept, *args[:4])
    point, result = lbfgs.minimize(problem.evaluate, device.arrays().asarray(start, "float64"), options)
    result.update(x=device.fetch(point.weights), fun=point.loss)
    return result


class _Problem:
    def __init__(self, has_intercept: bool, data: Any, target: Any, weights: Any, penalty: float) -> None:
        xp = device.arrays()
        self._has_intercept, self._penalty = has_intercept, float(penalty)
        self._data, self._transposed = device.sparse_both_ways(data)
        self._target = xp.asarray(target, "float64")[:, None]
        weights = xp.ones(len(target)) if weights is None else xp.asarray(weights, "float64")
        self._shares = (weights / weights.sum())[:, None]

    def evaluate(self, flat: Any) -> lbfgs.Point:
        """The weights have a row for each column and one for the intercept, and a column for each output."""
        xp, columns = device.arrays(), self._data.shape[1]
        weights = flat.reshape(columns + self._has_intercept, -1)
        scores = _product(self._data, weights[:columns]) + (weights[columns] if self._has_intercept else 0.0)
        if weights.shape[1] == 1:
            totals, is_true = xp.logaddexp(0.0, scores), self._target
        else:
            most = scores.max(axis=1, keepdims=True)
            totals = most + xp.log(xp.exp(scores - most).sum(axis=1, keepdims=True))
            is_true = self._target == xp.arange(weights.shape[1])
        losses = self._shares * (totals - (is_true * scores).sum(axis=1, keepdims=True))
        errors = self._shares * (xp.exp(scores - totals) - is_true)
        gradient = xp.empty_like(weights)
        gradient[:columns] = _product(self._transposed, errors) + self._penalty * weights[:columns]
        gradient[columns:] = errors.sum(axis=0)
        loss = losses.sum() + self._penalty / 2 * xp.square(weights[:columns]).sum()
        return lbfgs.Point(flat, float(loss), gradient.ravel())


def _product(matrix: Any, dense: Any) -> Any:
    """The GPU has a quicker way for a single column."""
    return (matrix @ dense[:, 0])[:, None] if dense.shape[1] == 1 else matrix @ dense
