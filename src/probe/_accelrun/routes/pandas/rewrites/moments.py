"""`corr` and `skew` of columns with no gaps, from a few sums. cuDF takes some twenty steps for each."""

import importlib
import math
from typing import Any

import numpy as np

from ....base.traits import are_aligned
from ....request import Request
from ....route import Refused, Rewritten

HOW = "sums of the distances from the mean"
#: Below this share of the mean, a column's spread is mostly rounding, and pandas has rules of its own.
LEAST_SPREAD = 1e-6

plc = importlib.import_module("pylibcudf")
_FLOAT = plc.DataType(plc.TypeId.FLOAT64)


def rewrite(call: Request) -> Rewritten:
    ours, count = _Distances(call.data), len(call.data)
    if call.method == "skew":
        cubes = _sum(_product(ours.column, _product(ours.column, ours.column)))
        skew = count * (count - 1) ** 0.5 / (count - 2) * cubes / ours.squares**1.5
        return Rewritten(np.float32(skew) if call.data.dtype == "float32" else np.float64(skew), HOW, True)
    if not are_aligned(call.data, call.first):
        raise Refused("its columns have other labels")
    theirs = _Distances(call.first)
    link = _sum(_product(ours.column, theirs.column)) / math.sqrt(ours.squares) / math.sqrt(theirs.squares)
    return Rewritten(np.clip(link, -1.0, 1.0), HOW, True)


class _Distances:
    """Those of a column's values from their mean."""

    def __init__(self, series: Any) -> None:
        values = plc.unary.cast(series.to_pylibcudf()[0], _FLOAT)
        if values.null_count() or not math.isfinite(mean := _sum(values) / len(series)):
            raise Refused("its column has gaps")
        subtract = plc.binaryop.BinaryOperator.SUB
        self.column = plc.binaryop.binary_operation(values, plc.Scalar.from_py(mean), subtract, _FLOAT)
        self.squares = _sum(_product(self.column, self.column))
        if not max(abs(mean), 1.0) * LEAST_SPREAD < math.sqrt(self.squares / len(series)) < 1e50:
            raise Refused("its column's spread is extreme")


def _product(left: Any, right: Any) -> Any:
    return plc.binaryop.binary_operation(left, right, plc.binaryop.BinaryOperator.MUL, _FLOAT)


def _sum(column: Any) -> float:
    return float(plc.reduce.reduce(column, plc.aggregation.sum(), _FLOAT).to_py())
