"""How much work it is to train a LightGBM model, and how many bins it needs."""

import math
import sys
from typing import Any

from ... import accelerator
from ...base.traits import as_list, count_classes, is_frame, is_sparse, kind, shape_of, some_rows
from ...costs import Parts, Work
from ..real_frames import rewriting
from .calls import TrainingCall

DEFAULT_BINS, DEFAULT_LEAVES = 255, 31
#: With early stopping, a fit is taken to end after so many rounds.
LIKELY_ROUNDS = 300
#: A column counts as dense if this share of the rows that are looked at is not 0.
ROWS_SEEN, LEAST_CELLS_SEEN, LEAST_FILLED = 200, 1_000_000, 0.3


def work(request: TrainingCall) -> Work:
    if _is_built(request):
        rows, columns = request.dataset.num_data(), request.dataset.num_feature()
        dense = columns
    else:
        rows, columns = shape_of(request.table)
        dense = columns * _share_dense(request.table)
    trees, depth = _count_trees(request), int(request.parameter("max_depth", -1))
    leaves = min(int(request.parameter("num_leaves", DEFAULT_LEAVES)), 2**depth if depth > 0 else math.inf)
    is_bagged = int(request.parameter("bagging_freq", 0)) > 0
    used = rows * (float(request.parameter("bagging_fraction", 1)) if is_bagged else 1)
    tried = dense * float(request.parameter("feature_fraction", 1))
    splits, passes = trees * leaves, trees * used * math.log2(leaves)
    on_cores = splits * tried, passes, trees * used * dense * is_bagged
    parts = Parts((1, splits, rows * columns), on_cores, (passes * tried,))
    threads, folds = int(request.parameter("num_threads") or -1), request.arg("nfold") or 1
    return Work("lightgbm", threads=threads, gpu_bytes=rows * (columns + 32), times=folds, parts=parts)


def _is_built(request: TrainingCall) -> bool:
    return request.dataset is not None and request.dataset._handle is not None


def _count_trees(request: TrainingCall) -> int:
    rounds = int(request.parameter("num_iterations") or request.arg("num_boost_round"))
    has_stopper = any(hasattr(each, "stopping_rounds") for each in as_list(request.arg("callbacks")))
    if has_stopper or request.parameter("early_stopping_round"):
        rounds = min(rounds, LIKELY_ROUNDS)
    is_classifier = hasattr(type(request.subject), "predict_proba")
    classes = count_classes(accelerator.bare(request.arg("y"))) if is_classifier else 1
    return rounds * (classes if classes > 2 else int(request.parameter("num_class", 1)))


def _share_dense(table: Any) -> float:
    """Of the columns. LightGBM passes over the zeros in the others, and leaves them on the CPU."""
    if is_sparse(table) or math.prod(shape_of(table)) < LEAST_CELLS_SEEN:
        return 1.0
    with rewriting():
        is_filled = sys.modules["numpy"].asarray(some_rows(table, ROWS_SEEN) != 0)
    return float((is_filled.mean(axis=0) > LEAST_FILLED).mean())


def most_bins(request: TrainingCall) -> int:
    """Of any one column, where each category takes a bin."""
    dataset, table = request.dataset, request.table
    if _is_built(request):
        return int(max(map(dataset.feature_num_bin, range(dataset.num_feature()))))
    named = request.arg("categorical_feature") if dataset is None else dataset.categorical_feature
    named, counts = as_list(None if isinstance(named, str) else named), []
    if is_frame(table):
        for at, (label, dtype) in enumerate(table.dtypes.items()):
            if kind(dtype) == "category" or label in named or at in named:
                counts.append(table[label].nunique())
    elif type(table) is sys.modules["numpy"].ndarray:
        counts = [len(sys.modules["numpy"].unique(table[:, at])) for at in named if isinstance(at, int)]
    return max([int(request.parameter("max_bin", DEFAULT_BINS)), *counts])
