"""Trains a LightGBM model on the CPU as well, and compares the two."""

import copy
import functools
from typing import Any

from ... import verify
from ...base.hooks import call_within
from ...base.traits import as_list, some_rows
from ...verify import scores
from ...verify.differences import Difference
from ...verify.estimators import ROWS_TRIED
from ..real_frames import with_real_frames
from . import opencl
from .calls import TrainingCall


def twin(request: TrainingCall) -> verify.Twin:
    own = [request.parameter("objective"), *map(request.arg, ("feval", "eval_metric", "folds"))]
    callbacks = as_list(request.arg("callbacks"))
    if not verify.is_inert(own) or any(type(each).__module__ != "lightgbm.callback" for each in callbacks):
        raise verify.Unchecked(verify.RUNS_OWN_CODE)
    if request.names_gpu:
        raise verify.Unchecked("the script has chosen the device")
    # One of LightGBM's own callbacks writes to a dict of the script's.
    callbacks = [copy.copy(each) for each in callbacks if not hasattr(each, "eval_result")]
    model = () if request.subject is None else (copy.copy(request.subject),)
    args, kwargs = request.given
    call = functools.partial(request.callee, *model, *args, **{**kwargs, "callbacks": callbacks})
    run = functools.partial(
        call_within, opencl.quietly(everything=True), with_real_frames(call, fetches=True)
    )
    if request.method == "cv":
        return verify.Twin(run, scores.of_histories)
    if request.table is None:
        raise verify.Unchecked("its `Dataset` has let go of its rows")
    return verify.Twin(run, functools.partial(_compare, some_rows(request.table, ROWS_TRIED)))


def _compare(rows: Any, *fits: Any) -> Difference | None:
    return scores.of_predictions(*(getattr(each, "booster_", each).predict(rows) for each in fits))
