"""Works out the fitted attributes that cuML leaves out. Each function is a guard's `mend` for a fit.

That has to be done at once, while the data is at hand. Nothing tells which attributes a script will read.
"""

import importlib
import sys
from typing import Any

from ...base.traits import major_and_minor
from ...request import Request
from . import arrays as data_as

#: Of standardised columns' products, an eigenvalue below this share of the largest is rounding.
NOISE = 1e-13


def add_singular_values(call: Request, result: Any) -> Any:
    """They follow from the columns' products. Standardising those first keeps the small values exact."""
    numpy, model = sys.modules["numpy"], call.subject
    arrays = data_as.module_for(call.first)
    data = data_as.floats(call.first, arrays)
    weights = data_as.weights(call, len(data), arrays)
    centred = data - (weights @ data / weights.sum() if model.fit_intercept else arrays.zeros(1))
    centred *= arrays.sqrt(weights)[:, None]
    products = data_as.floats(centred.T @ centred, numpy)
    scales = numpy.sqrt(products.diagonal())
    divisors = numpy.where(scales > 0, scales, 1.0)
    values, vectors = numpy.linalg.eigh(products / divisors / divisors[:, None])
    values[values < NOISE * values[-1]] = 0.0
    singular = numpy.linalg.svd(numpy.sqrt(values)[:, None] * vectors.T * scales, compute_uv=False)
    singular = singular[: min(data.shape)].astype(data.dtype)
    # scikit-learn's bound is `tol` from 1.9 on, and follows from the data's size before.
    has_tol = major_and_minor(sys.modules["sklearn"].__version__) >= (1, 9)
    least = model.tol if has_tol else max(data.shape) * numpy.finfo(data.dtype).eps
    vars(model).update(singular_=singular, rank_=(singular > least * singular[0]).sum())
    return result


def add_dual_gap(call: Any, result: Any) -> Any:
    """The elastic net's objective at this fit, less that of its dual at the rescaled residuals."""
    model, arrays = call.subject, data_as.module_of(call.first)
    data, target = data_as.floats(call.first, arrays), data_as.floats(call.arg("y"), arrays)
    rows, coefficients = data.shape[0], arrays.asarray(call.estimator.coef_)
    weights = data_as.weights(call, rows, arrays)
    weights *= rows / weights.sum()
    residuals = target - data @ coefficients - float(call.estimator.intercept_)
    centred = target - (weights @ target / rows if model.fit_intercept else 0.0)
    l1, l2 = (rows * model.alpha * share for share in (model.l1_ratio, 1 - model.l1_ratio))
    slopes = data.T @ (weights * residuals).astype(coefficients.dtype) - l2 * coefficients
    scale = min(1.0, l1 / (float(abs(slopes).max()) or l1))
    squares = weights @ residuals**2 + l2 * coefficients @ coefficients
    gap = (
        (1 + scale**2) / 2 * squares + l1 * abs(coefficients).sum() - scale * (weights * residuals) @ centred
    )
    vars(model)["dual_gap_"] = coefficients.dtype.type(max(float(gap), 0.0) / rows)
    return result


def add_affinity_matrix(call: Request, result: Any) -> Any:
    model, numpy = call.subject, sys.modules["numpy"]
    if model.affinity == "precomputed":
        vars(model)["affinity_matrix_"] = data_as.floats(call.first, numpy)
        return result
    data = data_as.floats(call.first, sys.modules["cupy"])
    rows, each = len(data), model.n_neighbors or max(len(data) // 10, 1)
    # cuML finds neighbours in float32, which has more digits to spare near zero.
    data = data - data.mean(axis=0)
    search = importlib.import_module("cuml.neighbors").NearestNeighbors(n_neighbors=each, output_type="numpy")
    found = numpy.asarray(search.fit(data).kneighbors(data, return_distance=False)).ravel()
    links = numpy.full(len(found), 0.5), found, numpy.arange(rows + 1) * each
    graph = importlib.import_module("scipy.sparse").csr_matrix(links, (rows, rows))
    vars(model)["affinity_matrix_"] = graph + graph.T
    return result


def add_feature_names(call: Request, result: Any) -> Any:
    if all(type(name) is str for name in call.first.columns):
        vars(call.subject)["feature_names_in_"] = sys.modules["numpy"].array(call.first.columns, object)
    return result
