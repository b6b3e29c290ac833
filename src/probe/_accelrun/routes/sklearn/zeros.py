"""Dense data that is mostly zeros, as one-hot columns are, and what it means for trees."""

import importlib
import sys
from typing import Any

from ...base import config
from ...base.traits import is_frame, on_host, some_rows
from ...costs import Work, cores_used
from ...request import Request
from ...route import Refused
from ..real_frames import rewriting
from . import sizes

LEAST_CELLS, ROWS_SEEN = 1_000_000, 500
#: Where no more than this share is filled, a split parts only a few rows from the rest.
MOST_FILLED = 0.02
#: Trees then grow as deep as they may. From this depth on, that is a cliff.
DEEP = 24
#: A sparse matrix is used where it should take no more than this share of the time.
MOST_TIME = 0.75


def _share_filled(request: Request) -> float:
    """Going by rows that are evenly spread. Data that is small, or not all plain numbers, counts as full."""
    data, numpy = request.first, sys.modules["numpy"]
    is_dense = is_frame(data) or (type(data) is numpy.ndarray and data.ndim == 2)
    if not is_dense or data.size < LEAST_CELLS:
        return 1.0
    with rewriting():
        rows = some_rows(data, ROWS_SEEN)
        types = set(rows.dtypes) if is_frame(rows) else {rows.dtype}
        if not all(isinstance(each, numpy.dtype) and each.kind in "biuf" for each in types):
            return 1.0
        return float((numpy.asarray(rows, "float64") != 0).mean())


def grows_deep(request: Request) -> bool:
    deepest = min(request.subject.max_depth or DEEP, request.subject.max_leaf_nodes or DEEP)
    return deepest >= DEEP and _share_filled(request) <= MOST_FILLED


def work(request: Request) -> Work | None:
    """Of a fit of trees, for each core that it uses. None unless a sparse matrix would be quicker.

    In a sparse matrix each node has to search each column for its rows, so deep trees can take ten times
    longer. The share of the time is fitted to depths of 3 to 14, with 2% to 6% filled, and errs high.
    """
    model = request.subject
    if (model.max_depth or DEEP) >= DEEP or _share_filled(request) * (6 + model.max_depth**2 / 3) > MOST_TIME:
        return None
    rows, columns = request.first.shape
    threads = cores_used(getattr(model, "n_jobs", None) or 1, config.current.cores)
    return Work("trees on zeros", sizes.of_trees(sizes.Size(model, model, rows, columns, None)) / threads)


def first_row(data: Any) -> Any:
    return on_host(data.iloc[:1]) if is_frame(data) else data[:1]


def as_sparse(data: Any) -> Any:
    """In float32 and by columns, as trees take it."""
    numpy, sparse = sys.modules["numpy"], importlib.import_module("scipy.sparse")
    with rewriting(), numpy.errstate(over="ignore"):
        if is_frame(data):
            columns = [column.to_numpy() for _, column in on_host(data).items()]
            rows = [numpy.flatnonzero(column != 0) for column in columns]
            values = [column[at].astype("float32") for column, at in zip(columns, rows, strict=True)]
            starts = numpy.cumsum([0, *map(len, rows)])
            parts = numpy.concatenate(values), numpy.concatenate(rows), starts
        else:
            at = numpy.divmod(numpy.flatnonzero(data != 0), data.shape[1])
            parts = data[at].astype("float32"), at  # type: ignore[assignment]
    if not numpy.isfinite(parts[0]).all():
        raise Refused("its data has gaps or infinities")
    return sparse.csc_matrix(parts, data.shape)
