"""`sum` and `mean` along the rows, added up in NumPy's order.

A last digit matters here: such a total often becomes a model's column, and decides which rows tie.
"""

import functools
import itertools
import operator
from typing import Any

from ....base.traits import is_on_gpu
from ....request import Request
from ....route import Rewritten
from . import sides

#: Along memory, NumPy keeps so many running sums.
LANES = 8


def rewrite(call: Request) -> Rewritten:
    return Rewritten(of_rows(call.data, call.method), "sums of whole columns", is_on_gpu(call.data))


def of_rows(frame: Any, method: str) -> Any:
    columns = [column.rename(None) for _, column in sides.unlabelled(frame).items()]
    gappy = [column.hasnans for column in columns]
    filled = [column.fillna(0.0) if has else column for column, has in zip(columns, gappy, strict=True)]
    # pandas fills the gaps in a copy, and the rows of that lie along memory.
    result = 0.0 + (_in_lanes if any(gappy) else _in_turn)(filled)
    if method == "mean":
        gaps = (column.isna().astype("float64") for column in itertools.compress(columns, gappy))
        result = result / (len(columns) - sum(gaps))
    return sides.labelled_like(result, frame, None)


def _in_turn(columns: list[Any]) -> Any:
    return functools.reduce(operator.add, columns)


def _in_lanes(columns: list[Any]) -> Any:
    if not (whole := len(columns) // LANES * LANES):
        return _in_turn(columns)
    sums = [_in_turn(columns[lane:whole:LANES]) for lane in range(LANES)]
    while len(sums) > 1:
        sums = list(map(operator.add, sums[::2], sums[1::2]))
    return _in_turn([*sums, *columns[whole:]])
