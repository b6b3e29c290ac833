"""Pearson's `corr` of a frame, by products of matrices. pandas goes through its pairs one at a time."""

import functools
from typing import Any

import numpy as np

from ....base.traits import on_host
from ....request import Request
from ....route import Refused, Rewritten
from ... import cores
from . import sides
from .sides import pd

HOW = "products of matrices"
#: So many rows fit the processor's cache.
ROWS_AT_ONCE = 4_000
#: A column's spread over a pair's rows is lost in rounding below this share of its squares there.
LEAST_SHARE = 0.01
#: Below this share of its mean, a column's spread depends on how the mean is rounded.
LEAST_SPREAD = 1e-5


def rewrite(call: Request) -> Rewritten:
    layout = on_host(call.data.head(2)).corr(**call.kwargs)
    frame = on_host(sides.unlabelled(call.data)[list(layout.columns)])
    if not len(layout) or not all(
        isinstance(each, np.dtype) and each.kind in "biuf" for each in frame.dtypes
    ):
        raise Refused("not all of its columns hold plain numbers")
    with np.errstate(all="ignore"):
        means = np.array([_finite_mean(frame[label].to_numpy()[:ROWS_AT_ONCE]) for label in frame.columns])
        parts = cores.slices(len(frame), len(frame) // ROWS_AT_ONCE + 1)
        counts, sums, squares, products = functools.reduce(
            np.add, (_sums(frame.iloc[part], means) for part in parts)
        )
        spreads = squares - sums * sums / counts
        result = (products - sums * sums.T / counts) / np.sqrt(spreads * spreads.T)
        is_sure = spreads > np.maximum(squares * LEAST_SHARE, counts * (means[:, None] * LEAST_SPREAD) ** 2)
        is_sure &= is_sure.T & np.isfinite(spreads * spreads.T) & (spreads * spreads.T > 1e-200)
        is_sure &= (abs(result) < 1 - 1e-9) | np.eye(len(result), dtype=bool)
    np.fill_diagonal(result, 1.0)
    # pandas itself settles the pairs that are constant or in line.
    for first, second in zip(*np.nonzero(np.triu(~is_sure)), strict=True):
        pair = frame.iloc[:, sorted({first, second})]
        result[first, second] = result[second, first] = pair.corr().iloc[0, -1]
    result = np.triu(result) + np.triu(result, 1).T
    return Rewritten(pd.DataFrame(result, layout.index, layout.columns), HOW)


def _finite_mean(values: Any) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.mean(dtype="float64")) if len(finite) else 0.0


def _sums(rows: Any, means: Any) -> Any:
    """In each matrix, row i and column j are about column i, over the rows in which j has a value too."""
    values = rows.to_numpy("float64") - means
    is_present = np.isfinite(values)
    if is_present.all():
        products, ones = values.T @ values, np.ones(len(means))
        by_column = (ones * len(values), values.sum(axis=0), products.diagonal())
        return np.array([*(np.outer(each, ones) for each in by_column), products])
    values, present = np.where(is_present, values, 0.0), is_present.astype("float64")
    return np.array(
        [present.T @ present, values.T @ present, (values * values).T @ present, values.T @ values]
    )
