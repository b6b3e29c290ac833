"""`describe` of a frame, with one column in each thread. Only those that it describes are fetched."""

from typing import Any

import numpy as np

from ....base.traits import on_host
from ....request import Request
from ....route import Rewritten
from ... import cores
from . import sides
from .sides import pd

HOW = "one column on each core"
_USUAL_ROWS = ["count", "mean", "std", "min", "25%", "50%", "75%", "max"]


def rewrite(call: Request) -> Rewritten:
    frame, percentiles = sides.unlabelled(call.data), call.arg("percentiles")
    first_rows = on_host(frame.head(2))
    is_usual = (
        not call.args and not call.kwargs and set(map(str, first_rows.dtypes)) <= {"float64", "int64", "str"}
    )
    labels = first_rows.select_dtypes("number").columns if is_usual else []
    if not len(labels):
        layout = first_rows.describe(*call.args, **call.kwargs)
        labels, rows = layout.columns, layout.index
    else:
        rows = pd.Index(_USUAL_ROWS)

    def described(column: Any) -> Any:
        if percentiles is None and column.dtype in ("float64", "int64"):
            with np.errstate(all="raise"):
                return pd.Series(_of_numbers(column.to_numpy()), _USUAL_ROWS, "float64").reindex(rows)
        return column.describe(percentiles).reindex(rows)

    columns = [on_host(frame[label]) for label in labels]
    result = pd.concat(list(cores.in_threads(described, columns)), axis=1)
    result.columns = labels
    return Rewritten(result, HOW)


def _of_numbers(values: Any) -> list[Any]:
    """The steps of pandas, without those that hold the GIL."""
    is_gap = np.isnan(values)
    present, filled = values[~is_gap], np.where(is_gap, 0.0, values)
    if not (count := len(present)):
        return [0, *[np.nan] * 7]
    mean = filled.sum() / count
    squares = np.where(is_gap, 0.0, (mean - filled) ** 2)
    spread = np.sqrt(squares.sum() / (count - 1)) if count > 1 else np.nan
    return [count, mean, spread, present.min(), *np.quantile(present, [0.25, 0.5, 0.75]), present.max()]
