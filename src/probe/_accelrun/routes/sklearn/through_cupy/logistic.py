"""LogisticRegression on a sparse matrix, as of a text's terms. The GPU makes the solver's two products.

With so many columns each solver stops at a place of its own, and cuML's weights differ in the second digit.
"""

import sys
from typing import Any

from ....base.traits import count_classes, is_sparse
from ....costs import Parts, Work
from ....entries.cuml import EstimatorCall
from ...borrowing import rebound
from . import device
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
        "threadpoolctl": "threadpool_limits",
        MODULE: "_logistic_regression_path LinearModelLoss.loss_gradient",
    }
    rewrites_as = "scikit-learn's own solver, with products on CuPy"
    takes_sparse = True

    def is_for(self, request: EstimatorCall) -> bool:
        return is_sparse_logistic(request)

    def work(self, request: EstimatorCall) -> Work:
        data, classes = request.first, count_classes(request.arg("y"))
        rounds = min(request.subject.max_iter, LIKELY_ROUNDS)
        passes = rounds * (classes if classes > 2 else 1)
        parts = Parts(
            (rounds, data.nnz, passes * data.shape[0], passes * data.shape[1]), (), (passes * data.nnz,)
        )
        return Work("sparse logistic", parts=parts, gpu_bytes=48 * data.nnz)

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        path = rebound(sys.modules[MODULE]._logistic_regression_path, LinearModelLoss=_new_loss)
        # The solver's own steps are short, and the idle threads of two BLAS libraries would get in their way.
        with sys.modules["threadpoolctl"].threadpool_limits(1, "blas"):
            return rebound(request.callee, _logistic_regression_path=path)(model, *args, **kwargs)


def _new_loss(**settings: Any) -> Any:
    loss, uploaded = sys.modules[MODULE].LinearModelLoss(**settings), {}

    def loss_gradient(weights: Any, data: Any, *rest: Any) -> Any:
        if id(data) not in uploaded:
            uploaded[id(data)] = _Matrix(*device.sparse_both_ways(data))
        return type(loss).loss_gradient(loss, weights, uploaded[id(data)], *rest)

    vars(loss)["loss_gradient"] = loss_gradient
    return loss


class _Matrix:
    """It lies on the GPU, and its products with NumPy's arrays are NumPy's."""

    #: With this, NumPy leaves a product to `__rmatmul__`.
    __array_ufunc__ = None

    def __init__(self, matrix: Any, transposed: Any) -> None:
        self._matrix, self._transposed, self.shape, self.dtype = (
            matrix,
            transposed,
            matrix.shape,
            matrix.dtype,
        )

    @property
    def T(self) -> "_Matrix":
        return _Matrix(self._transposed, self._matrix)

    def __matmul__(self, other: Any) -> Any:
        return device.fetch(self._matrix @ device.arrays().asarray(other))

    def __rmatmul__(self, other: Any) -> Any:
        return (self.T @ other.T).T
